"""Python gets back what Python gave, and no answer depends on where the batches end."""

import datetime
from collections import Counter, OrderedDict, namedtuple
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from zoneinfo import ZoneInfo

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import mrcore as mr
from mrcore import field
from mrpatterns.meta import Iterate
from mrpatterns.summarization import Count, Sum

Point = namedtuple("Point", "x y")
OSLO, TOKYO = ZoneInfo("Europe/Oslo"), ZoneInfo("Asia/Tokyo")


@dataclass
class Box:
    content: object


@pytest.fixture(autouse=True)
def inline():
    with mr.Engine(backend="inline", attempts=1):
        yield


ATOMS = (
    st.none()
    | st.booleans()
    | st.sampled_from([0, 7, -(2**63), 2**53 + 1, 2**70, 0.5, -0.0, 1.0, float("nan")])
    | st.sampled_from(["", "ale", "é\0", "\ud800", b"", b"\xff"])
    | st.sampled_from(list(map(Decimal, ["1.5", "1.50", "-0.0", "1E+3", "NaN", "22.5"])))
    | st.sampled_from([Fraction(1, 3), np.float32(0.1), datetime.date.min, datetime.timedelta.max])
    | st.datetimes(timezones=st.sampled_from([None, OSLO, TOKYO, datetime.UTC]))
)
VALUES = st.recursive(
    ATOMS,
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.lists(inner, max_size=3).map(tuple)
        | st.dictionaries(st.sampled_from(["a", "b", 1]), inner)
        | st.builds(Point, inner, inner)
        | st.builds(Box, inner)
        | st.builds(Counter, st.text("ab", max_size=3))
        | st.builds(OrderedDict, a=inner)
    ),
    max_leaves=5,
)
LIKE_VALUES = st.sampled_from(
    [
        st.none() | st.integers(0, 3) | st.just(0.5),
        st.lists(st.none() | st.integers(0, 3), max_size=2),
        st.tuples(st.integers(0, 3) | st.just(0.5), st.none() | st.integers(0, 3)),
        st.lists(st.tuples(st.just("d"), st.none() | st.integers(0, 3)), max_size=2),
        st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3) | st.just(0.5)), max_size=2),
        st.dictionaries(st.sampled_from("ab"), st.tuples(st.just(1), st.sampled_from([1, 0.5]))),
        st.sampled_from(list(map(Decimal, ["1.5", "1.25", "100.5"]))),
        st.none() | st.fixed_dictionaries({"a": st.sampled_from([None, 1, 0.5]), "0": st.just("")}),
        st.lists(st.fixed_dictionaries({"a": st.none() | st.just(1)}), max_size=2),
        st.fixed_dictionaries({"a": st.lists(st.just(1), max_size=1), "b": st.just({"c": 1})}),
    ]
)
ENGINES = st.builds(
    mr.Engine,
    backend=st.just("inline"),
    memory=st.sampled_from([300, 5000, None]),
    rewrite=st.booleans(),
)


def records_of(values):
    record = st.dictionaries(st.sampled_from("xyz"), values)
    return st.lists(record, min_size=1, max_size=6)


def made(records, splits):
    """The records, as a function gives them."""
    places = mr.from_records([{"at": at} for at in range(len(records))], splits)
    return places.map(lambda place: records[place["at"]])


class Passing(mr.Job):
    partitions = 1

    def map(self, record):
        yield 0, record

    def reduce(self, key, records):
        return records


def both_ways(data):
    return data.union(data.filter(lambda record: False))


WAYS = [
    lambda data: data.map(dict),
    lambda data: data.flat_map(lambda record: [record]),
    lambda data: data.filter(lambda record: True),
    lambda data: data.with_fields(extra=lambda record: (1, "a")).drop("extra"),
    lambda data: data.with_fields(old=1).rename({"old": "new"}).drop("new"),
    lambda data: data.limit(100),
    lambda data: data.cache(),
    lambda data: data.repartition(3),
    lambda data: data | Passing(),
    lambda data: data | Iterate(lambda each: each.map(dict), rounds=2),
    both_ways,
]


@settings(max_examples=3 * settings().max_examples)
@given(
    records_of(VALUES) | LIKE_VALUES.flatmap(records_of),
    st.lists(st.sampled_from(WAYS), max_size=3),
    st.integers(1, 6),
    ENGINES,
)
def test_the_next_step_and_collect_get_what_python_gave(records, ways, splits, engine):
    with engine:
        data = made(records, splits)
        for way in ways:
            data = way(data)
        seen = data.map(lambda record: {"as text": repr(record)}).collect()
        collected = data.collect()
    assert [record["as text"] for record in seen] == list(map(repr, records))
    names = dict.fromkeys(name for record in records for name in record)
    assert repr(collected) == repr([{name: each.get(name) for name in names} for each in records])


@given(st.lists(VALUES, min_size=2, max_size=6), st.integers(1, 3))
def test_from_records_and_their_unions_keep_every_value(values, splits):
    records = [{"x": value} for value in values]
    halves = mr.from_records(records[:1]).union(mr.from_records(records[1:], splits))
    assert repr(mr.from_records(records, splits).collect()) == repr(records)
    assert repr(halves.collect()) == repr(halves.map(dict).collect()) == repr(records)


TYPED_USES = [
    lambda data: data,
    lambda data: data.limit(2),
    lambda data: data.filter(lambda record: not isinstance(record.get("x"), float)),
    lambda data: data.with_fields(null=field("x").is_null()),
    lambda data: data.with_fields(text=field("x").cast(str)),
    lambda data: data.with_fields(first=field("x")[0]),
    lambda data: data.with_fields(a=field("x")["a"]),
    lambda data: data.explode("x"),
    lambda data: data.map(lambda record: record | {"last": 0}),
]


@settings(max_examples=5 * settings().max_examples)
@given(LIKE_VALUES.flatmap(records_of), st.sampled_from(TYPED_USES), ENGINES)
def test_the_typed_result_is_the_same_wherever_batches_end(records, use, engine):
    def result(splits):
        try:
            table = use(made(records, splits)).to_arrow()
        except mr.Error:
            return "refused"
        return table.schema.names, table.schema.types, table.to_pylist()

    whole = result(1)
    with engine:
        assert result(len(records)) == whole


@pytest.mark.parametrize("splits", [1, 2])
@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ([(1, 2), (3, 4)], [[1, 2], [3, 4]]),
        ([("a",), ("b", "c")], [["a"], ["b", "c"]]),
        ([(7, 0.5), (8, 1)], [{"0": 7, "1": 0.5}, {"0": 8, "1": 1.0}]),
        ([[("d", 3)], [("e", None)]], [[{"0": "d", "1": 3}], [{"0": "e", "1": None}]]),
        ([Point(1, 2), None], [{"x": 1, "y": 2}, None]),
        ([{"a": 1}, {"b": "x"}], [{"a": 1, "b": None}, {"a": None, "b": "x"}]),
    ],
)
def test_a_file_gets_typed_columns(values, expected, splits, tmp_path):
    made([{"x": value} for value in values], splits).write(tmp_path / "out")
    assert repr([record["x"] for record in mr.read(tmp_path / "out")]) == repr(expected)


@pytest.mark.parametrize("splits", [1, 2])
@pytest.mark.parametrize(
    ("values", "way_out"),
    [
        ([{1}, {2}], "Drop the field first"),
        ([1, "a"], "Give it one type"),
        ([(1, 0.5), (1, 2, 3)], "Give them one length"),
        ([2**70, 1], "types="),
        ([{1: 2}, {}], "To store it as a map"),
    ],
)
def test_what_fits_no_type_is_refused_only_where_a_type_is_needed(
    values, way_out, splits, tmp_path
):
    data = made([{"n": 1, "odd": value} for value in values], splits)
    with pytest.raises(mr.Error, match=f"Field 'odd'.*{way_out}"):
        data.write(tmp_path / "out")
    assert (data | Sum("n")).collect() == [{"sum": 2}]
    assert (data.filter(field("n") > 0) | Count()).collect() == [{"count": 2}]
    assert [record["odd"] for record in data.with_fields(m=field("n") + 1)] == values


@pytest.mark.parametrize("splits", [1, 2])
def test_a_value_that_is_filtered_out_needs_no_type(splits):
    kept = made([{"x": "n/a"}, {"x": 1}], splits).filter(lambda record: record["x"] != "n/a")
    assert kept.to_arrow() == kept.cache().to_arrow() == pa.table({"x": [1]})


def test_a_value_that_cannot_be_pickled_names_its_field():
    with pytest.raises(mr.Error, match="Field 'lazy' holds a generator"):
        made([{"lazy": (n for n in "ab")}], 1).collect()


def test_an_expression_takes_each_value_in_its_own_type():
    times = [datetime.datetime(2024, 1, 1, 9, tzinfo=zone) for zone in (OSLO, TOKYO)]
    data = made([{"t": times[0], "n": 1, "d": {"a": 1}}, {"t": times[1], "n": 0.5, "d": {}}], 1)
    data = data.with_fields(t=field("t").hour(), n=field("n").cast(str), d=field("d")["a"])
    assert data.collect() == [{"t": 9, "n": "1", "d": 1}, {"t": 9, "n": "0.5", "d": None}]


@pytest.mark.parametrize(
    "start", [list, dict, set, Counter, bytearray, lambda: [[]], lambda: ([],)]
)
def test_a_value_is_taken_as_it_is_when_it_is_given(start):
    def growing(*_):
        value = start()
        inner = value[0] if value else value
        for n in range(3):
            yield {"x": value}
            if isinstance(inner, list | bytearray):
                inner.append(n)
            else:
                inner.update({n: 1})

    class Growing(Passing):
        reduce = growing

    class Source(mr.Source):
        def splits(self, size):
            return [0]

        read = growing

    expected = [repr(record) for record in growing()]
    one = mr.from_records([{}])
    for data in (
        one.flat_map(growing),
        one | Growing(),
        mr.from_records(growing()),
        mr.read(Source()),
    ):
        assert list(map(repr, data)) == expected


def test_a_map_is_a_dict_that_is_stored_as_a_map_again():
    table = pa.table({"m": pa.array([[("a", 1)], []], pa.map_(pa.string(), pa.int64()))})
    data = mr.from_arrow(table)
    assert [(type(record["m"]), record["m"]) for record in data] == [(dict, {"a": 1}), (dict, {})]
    assert (data | Passing()).to_arrow() == table
    assert data.map(lambda record: {"a": record["m"].get("a")}).collect() == [{"a": 1}, {"a": None}]


def test_exploding_keeps_the_items_as_they_are():
    data = made([{"x": [("d", 1), ("e", 0.5)]}, {"x": ({1}, None)}], 1).explode("x")
    assert repr([record["x"] for record in data]) == "[('d', 1), ('e', 0.5), {1}, None]"


def test_views_show_any_value(capsys):
    data = made([{"x": {1}}, {"y": (1, "a"), "x": 2}], 2)
    data.show()
    for text in capsys.readouterr().out, str(mr.trace(Passing(), data)):
        assert "{1}" in text
        assert "#python" not in text
    assert "#python" not in mr.from_records([{"x": (1, "a")}])._repr_html_()


def test_a_limit_keeps_declared_types_even_of_nulls():
    class Declaring(Passing):
        types = pa.schema({"x": pa.float64()})

    data = made([{"x": None}, {"x": 1}], 1)
    for declared in data.map(dict, types={"x": float}), data | Declaring():
        assert declared.with_fields(y=field("x")).limit(1).schema.types == [pa.float64()] * 2
