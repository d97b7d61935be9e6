"""Values pass through Python unchanged, and the splits never decide their type."""

import datetime
import pickle
import uuid
from decimal import Decimal

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

import mrcore as mr
from mrpatterns.filtering import BloomFilter, Distinct
from mrpatterns.joins import BloomJoin, ReduceSideJoin, ReplicatedJoin, SkewJoin
from mrpatterns.summarization import Sum

NANOS = [1_600_000_000_000_000_001, 1_600_000_000_000_000_002, -1, 1000]
SCALARS = [
    pa.array([-128, 127], pa.int8()),
    pa.array([0, 2**32 - 1], pa.uint32()),
    pa.array([1, 2**64 - 1], pa.uint64()),
    pa.array([0.1, float("inf")], pa.float32()),
    pa.array([True, False]),
    pa.array(["", "é\0"]),
    pa.array([b"ab", b"\0\xff"], pa.binary(2)),
    pa.array([Decimal("1.50"), Decimal("-0.01")], pa.decimal128(12, 2)),
    pa.array([Decimal(10**60), Decimal(0)], pa.decimal256(70, 5)),
    pa.array([-719162, 2932896], pa.date32()),
    pa.array([0, 86_400_000], pa.date64()),
    pa.array([0, 86_399], pa.time32("s")),
    pa.array([1001, 1002, 86_399_999_999_999, 2000], pa.time64("ns")),
    pa.array([-1, 1_600_000_000], pa.timestamp("s")),
    pa.array([-1, 1_600_000_000_001], pa.timestamp("ms")),
    pa.array(NANOS, pa.timestamp("ns")),
    pa.array(NANOS, pa.timestamp("ns", "Asia/Kolkata")),
    # The hour that comes twice when the clocks go back.
    pa.array([1_603_585_800, 1_603_589_400], pa.timestamp("s", "Europe/Paris")),
    pa.array(NANOS, pa.duration("ns")),
    pa.array([-1, 5], pa.duration("s")),
]
NOT_KEYS = [
    pa.array([pa.MonthDayNano([1, 2, 3]), pa.MonthDayNano([0, 0, -1])]),
    pa.array([uuid.UUID(int=1).bytes, uuid.UUID(int=2).bytes], pa.uuid()),
    pa.array(["{}", "[1]"], pa.json_()),
    pa.array([[(1, "a"), (1, None)], []], pa.map_(pa.int16(), pa.string())),
]


def nestings(column):
    """The column with a null, alone and inside a list, a struct and a map."""
    column = pa.concat_arrays([column, pa.nulls(1, column.type)])
    size = len(column)
    offsets, absent = pa.array([0, 0, 0, 1, size], pa.int32()), pa.array([True] + [False] * 3)
    return [
        column,
        pa.ListArray.from_arrays(offsets, column, mask=absent),
        pa.StructArray.from_arrays([column], ["x"], mask=pa.array(np.arange(size) == size - 1)),
        pa.MapArray.from_arrays(offsets, list(map(str, range(size))), column, mask=absent),
    ]


def each(columns):
    return pytest.mark.parametrize("column", columns, ids=lambda column: str(column.type))


def one_by_one(column):
    """A dataset of the column, with a split for each value."""
    first, *rest = (mr.from_arrow(pa.table({"x": column[n : n + 1]})) for n in range(len(column)))
    return first.union(*rest)


@pytest.fixture(autouse=True)
def inline():
    with mr.Engine(backend="inline", attempts=1):
        yield


class Passing(mr.Job):
    def map(self, record):
        yield 0, record

    def reduce(self, key, records):
        return records


@each(SCALARS + NOT_KEYS)
def test_an_identity_map_changes_neither_values_nor_types(column):
    for nested in nestings(column):
        table = pa.table({"x": nested})
        assert mr.from_arrow(table).map(lambda record: record).to_arrow() == table
        assert one_by_one(nested).flat_map(lambda record: [dict(record)]).to_arrow() == table
        assert mr.from_arrow(table).map(dict, types=table.schema).to_arrow() == table


@each(SCALARS + NOT_KEYS)
def test_values_survive_a_job_and_a_trip_through_collect(column):
    for nested in nestings(column):
        table = pa.table({"x": nested})
        typed = Passing()
        typed.types = table.schema
        assert (mr.from_arrow(table) | typed).to_arrow() == table
        if column.type == pa.uint64() and nested.type != column.type:
            continue  # inside a list, a struct or a map, it must be declared
        if "map<" in str(nested.type):
            continue  # `collect` gives a plain dict, which is a map only if it is declared one
        again = mr.from_records(pickle.loads(pickle.dumps(mr.from_arrow(table).collect())))
        assert again.to_arrow().cast(table.schema) == table


@each(SCALARS)
def test_distinct_values_are_distinct_keys_in_order(column):
    class Keys(mr.Job):
        partitions, types = 1, pa.schema({"x": column.type})

        def map(self, record):
            yield (record["x"], "rest"), None

        def reduce(self, key, values):
            yield {"x": key[0]}

    table = pa.table({"x": column})
    assert (one_by_one(column).union(one_by_one(column)) | Keys()).to_arrow() == table.sort_by("x")
    lists = pa.ListArray.from_arrays(list(range(len(column) + 1)), column)
    assert (mr.from_arrow(pa.table({"x": lists})) | Distinct()).count() == len(column)


def test_numpys_nanoseconds_are_keys_like_pandas():
    class Times(mr.Job):
        def map(self, record):
            yield (np.datetime64(record["n"], "ns"), 0), 1
            yield (pd.Timestamp(record["n"]), 0), 1

        def reduce(self, key, ones):
            yield {"count": sum(ones)}

    counts = mr.from_records({"n": n} for n in NANOS) | Times()
    assert counts.collect() == [{"count": 2}] * len(NANOS)


def test_a_stored_hash_still_ignores_nanoseconds():
    bloom = BloomFilter(capacity=10)
    bloom.add([datetime.datetime(1970, 1, 1)])
    assert [pd.Timestamp(1)] in bloom


@pytest.mark.parametrize("splits", [1, 3])
@pytest.mark.parametrize(
    ("column", "change", "kind"),
    [
        (pa.array([1, -2, 3], pa.int8()), abs, pa.int64()),
        (pa.array([1, 2, 3], pa.int8()), lambda x: x * 100, pa.int64()),
        (pa.array([None, 2, None], pa.int8()), lambda x: x and str(x), pa.string()),
        (pa.array([1, 2, 3], pa.float32()), lambda x: x if x < 3 else 0.1, pa.float64()),
        (pa.array([b"a", b"b", b"c"], pa.binary(1)), lambda x: x.strip(b"b"), pa.binary()),
        (
            pa.array([[], [1], []], pa.list_(pa.int8())),
            lambda x: x and ["a"],
            pa.list_(pa.string()),
        ),
        (
            pa.array([[], [1], [2]], pa.list_(pa.int8())),
            lambda x: x.extend(x and [x[0] * 100]) or x,
            pa.list_(pa.int64()),
        ),
    ],
)
def test_a_changed_field_gets_the_type_of_its_new_values(column, change, kind, splits):
    dataset = one_by_one(column) if splits > 1 else mr.from_arrow(pa.table({"x": column}))
    changed = dataset.map(lambda record: {"x": change(record["x"])}).to_arrow()
    assert changed == pa.table({"x": pa.array(map(change, column.to_pylist()), kind)})


@pytest.mark.parametrize("splits", [1, 2, 4])
@pytest.mark.parametrize("prices", [["1.5", "1.25", "1E+3", "0.001"], ["1.5", 2, "0.25", 2**62]])
def test_decimals_of_any_scale_and_integers_add_up_whatever_the_splits(prices, splits):
    prices = [Decimal(price) if isinstance(price, str) else price for price in prices]
    places = mr.from_records([{"at": at} for at in range(4)], splits)
    dataset = places.map(lambda record: {"price": prices[record["at"]]})
    assert [record["price"] for record in dataset] == prices
    assert (dataset | Sum("price")).collect() == [{"sum": sum(prices)}]


@pytest.mark.parametrize("join", [ReduceSideJoin, ReplicatedJoin, BloomJoin, SkewJoin])
def test_a_decimal_key_joins_an_integer_one(join):
    decimals = mr.from_records({"a": Decimal(n) / 2} for n in range(-20, 20))
    integers = mr.from_records({"b": n} for n in [*range(-5, 30), 2**63 - 1])
    with mr.Engine(backend="inline", partitions=3):
        for sides, on in ((decimals, integers), "ab"), ((integers, decimals), "ba"):
            pairs = [(record["a"], record["b"]) for record in join(*on)(*sides)]
            assert sorted(pairs) == [(n, n) for n in range(-5, 10)]


def test_from_arrow_holds_the_records_as_they_were():
    values = np.arange(4)
    lists = pa.ListArray.from_arrays([0, 1, 2, 3, 4], pa.array(values))
    dataset = mr.from_arrow(pa.table({"n": values, "list": lists}))
    values[0] = 99
    assert dataset.head(1) == [{"n": 0, "list": [0]}]


@pytest.mark.parametrize(
    ("value", "kind", "expected"),
    [
        ({1: 2}, dict[int, float], {1: 2.0}),
        ([("a", [1]), ["b", None]], dict[str, list[int]], {"a": [1], "b": None}),
        ([{"a": {}}], list[dict[str, dict[str, int]]], [{"a": {}}]),
        ({"m": {"a": 1}}, pa.struct({"m": pa.map_(pa.string(), pa.int8())}), {"m": {"a": 1}}),
    ],
)
def test_a_dict_is_a_map_where_types_say_so(value, kind, expected):
    mapped = mr.from_records([{}]).map(lambda record: {"x": value}, types={"x": kind})
    assert mapped.collect() == [{"x": expected}]


@pytest.mark.parametrize(
    ("value", "kind", "message"),
    [
        ({None: 1}, dict[str, int], "cannot be None"),
        ({"a": 1.5}, dict[str, int], "cannot be map"),
        ({"a": 7}, dict[str, bool], "cannot be map"),
        (["ab"], dict[str, str], "takes a dict or a list"),
        ({1: 2}, None, "To store it as a map"),
    ],
)
def test_what_does_not_fit_a_map_is_refused(value, kind, message):
    mapped = mr.from_records([{}]).map(lambda record: {"x": value}, types=kind and {"x": kind})
    with pytest.raises(mr.Error, match=message):
        mapped.to_arrow()


def test_a_map_explodes_into_its_entries():
    stripes = mr.from_records([{"n": 0}, {"n": 2}]).map(
        lambda record: {"x": dict.fromkeys("ab"[: record["n"]], 1)}, types={"x": dict[str, int]}
    )
    entries = [{"x": {"key": key, "value": 1}} for key in "ab"]
    assert stripes.explode("x").collect() == entries
    assert mr.from_arrow(stripes.to_arrow()).explode("x", True).collect() == [{"x": None}, *entries]


def test_numpy_arrays_are_lists_but_a_mask_is_never_dropped():
    vectors = mr.from_records([{"x": np.ones(2, np.float32)}, {"x": None}])
    assert vectors.to_arrow()["x"].to_pylist() == [[1.0, 1.0], None]
    assert vectors.schema.types == [pa.list_(pa.float32())]
    with pytest.raises(mr.Error, match="Give it one type"):
        mr.from_records([{"x": np.ma.array([1, 2], mask=[False, True])}]).to_arrow()
