"""The rules for values, where jobs meet them: constants, `types=`, skipping and summaries."""

import datetime as dt
import json
import pickle
import statistics
from decimal import Decimal
from fractions import Fraction
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mrcore as mr
from mrcore import field, when
from mrpatterns.organization import Partition
from mrpatterns.summarization import Average, Covariance, Median, Sum, Variance
from tests.core.test_expression import values
from tests.core.values.awkward import EXACT
from tests.support import engines

a, parse = field("a"), mr.Expression.parse
PRICES = pa.array([Decimal("0.10"), Decimal("19.99"), None], pa.decimal128(10, 2))
LEVELS = pa.array([0.1, 7.3, None], pa.float32())


@pytest.fixture(autouse=True)
def inline():
    with mr.Engine(backend="inline"):
        yield


def read_back(dataset):
    return [record["a"] for record in dataset]


def test_constants_take_the_type_beside_them_wherever_they_stand():
    assert values(a.fill_null(0.35), a=PRICES)[2] == Decimal("0.35")
    assert values(when(a > 1, a).otherwise(0.35), a=PRICES)[::2] == [Decimal("0.35")] * 2
    assert values(a * when(a > 1, 0.1).otherwise(0.3), a=PRICES)[1] == Decimal("1.999")
    assert values(a.fill_null(0).isin([7.3, 0]), a=LEVELS) == [False, True, True]
    assert values(a.fill_null(0), a=pa.array([2**64 - 1, None], pa.uint64())) == [2**64 - 1, 0]
    assert values(parse("a == 7 + 0.3"), a=LEVELS) == [False, True, None]
    assert values(a.contains(7.3), a=pa.ListArray.from_arrays([0, 2], LEVELS)) == [True]
    long = pickle.loads(pickle.dumps(parse("a == -12345678901234567.89")))
    assert values(long, a=[Decimal("-12345678901234567.89")]) == [True]
    times = pa.array([0, 1], pa.timestamp("ns"))
    for moment in "1970-01-01T00:00:00.000000001", np.datetime64(1, "ns"):
        assert values(a == moment, a=times) == values(a.isin([moment]), a=times) == [False, True]
    assert values(a == np.datetime64("1970-01-01"), a=times) == [True, False]


def test_a_choice_never_rounds_an_integer():
    for expression in a.fill_null(0.5), when(a > 0, a).otherwise(0.5):
        assert values(expression, a=[2**60, None]) == [2**60, 0.5]
        with pytest.raises(mr.Error, match="9007199254740993 cannot be double"):
            values(expression, a=[2**53 + 1, None])


@pytest.mark.parametrize("column", [PRICES, LEVELS], ids=["decimal", "float32"])
def test_a_split_is_not_skipped_for_the_rounding_of_its_range(column, tmp_path):
    pq.write_table(pa.table({"a": column}), tmp_path / "a.parquet", row_group_size=1)
    for condition in a == 0.1, a <= 0.1, a.isin([0.1]):
        assert mr.read(tmp_path / "a.parquet").filter(condition).count() == 1


@pytest.mark.parametrize("kind", [pa.decimal128(3, 2), pa.float32(), pa.float64()], ids=str)
def test_a_bound_of_partitions_means_what_it_does_in_a_filter(kind):
    batch = pa.record_batch({"a": pa.array(["0.69", "0.7", None]).cast(kind)})
    assert Partition(by="a", bounds=[0.7]).by_range(batch, 2).tolist() == [0, 1, 1]


def test_strict_false_gives_null_also_from_text():
    lines = ["7", "-", "31/01/2024", "30/02/2024", None]
    assert values(parse("a.cast(int, strict=False)"), a=lines) == [7, None, None, None, None]
    for format, day in ("%d/%m/%Y", dt.datetime(2024, 1, 31)), ("%b %Y", None):
        lenient = parse(repr(a.strptime(format, strict=False)))
        assert lenient.infallible and values(lenient, a=lines) == [None, None, day, None, None]
    assert values(a.cast([int], strict=False), a=[["1"], ["2", "x"], ["3"]]) == [[1], None, [3]]
    assert values(parse('a.cast("decimal(3, 1)", strict=False)'), a=[0.5, 0.25]) == [0.5, None]


def test_a_number_is_a_time_only_with_its_unit():
    for kind in "timestamp", dt.datetime, "duration":
        with pytest.raises(mr.Error, match=r'cast\("\w+\[s\]"\)'):
            values(a.cast(kind), a=[1717200000])
    assert values(a.cast("timestamp[s]").year(), a=[1717200000]) == [2024]
    assert values(a.cast("timestamp[us]").year(), a=[1717200000 * 10**6]) == [2024]


def in_parquet(value, kind, folder):
    pq.write_table(pa.table({"a": [value]}), folder / "a.parquet")
    return mr.read(folder / "a.parquet", types={"a": kind})


def in_delta(value, kind, folder):
    mr.from_records([{"a": value}]).write(folder / "table", format="delta")
    return mr.read(folder / "table", types={"a": kind})


def in_csv(value, kind, folder):
    (folder / "a.csv").write_text(f"a,b\n{value},x\n")
    return mr.read(folder / "a.csv", types={"a": kind})


def in_json(value, kind, folder):
    (folder / "a.jsonl").write_text(json.dumps({"a": value}, default=str) + "\n")
    return mr.read(folder / "a.jsonl", types={"a": kind})


def in_row_xml(value, kind, folder):
    (folder / "a.xml").write_text(f'<rows>\n<row a="{value}" />\n</rows>\n')
    return mr.read(folder / "a.xml", format="rows", types={"a": kind})


def in_xml(value, kind, folder):
    (folder / "a.xml").write_text(f"<all><one><a>{value}</a><b>x</b></one></all>")
    return mr.read(folder / "a.xml", format="xml", row="one", types={"a": kind})


def in_folder(value, kind, folder):
    (place := folder / "all" / f"a={value}".replace(":", "%3A")).mkdir(parents=True)
    pq.write_table(pa.table({"b": [1]}), place / "part.parquet")
    return mr.read(folder / "all", types={"a": kind})


def in_map(value, kind, folder):
    return mr.from_records([{"a": value}]).map(dict, types={"a": kind})


def in_source(value, kind, folder):
    class Typed(mr.Source):
        schema = mr.from_records([]).map(dict, types={"a": kind}).to_arrow().schema

        def splits(self, size):
            return [None]

        def read(self, split, fields):
            yield pa.record_batch({"a": [value]})

    return mr.read(Typed())


@pytest.mark.parametrize(
    "place",
    [in_parquet, in_delta, in_csv, in_json, in_xml, in_row_xml, in_folder, in_map, in_source],
)
def test_types_gives_the_exact_value_or_refuses_in_every_format(place, tmp_path_factory):
    refused = [
        (dt.datetime(2024, 1, 1, 5), "date"),
        (1e300, pa.float32()),
        (0.125, pa.decimal128(10, 2)),
        (str(2**128 + 1), pa.decimal128(10, 2)),
        (5, bool),
        (2.5, int),
        (300, pa.int8()),
        ("0x10", int),
        ("0xFFFFFFFFFFFFFFFF", int),
        ("1e999", float),
        ("2024-05-06T07:08:09.5", "timestamp[s]"),
        (1717200000, "timestamp"),
    ]
    for value, kind in refused:
        with pytest.raises(mr.Error):
            print(value, place(value, kind, tmp_path_factory.mktemp("types")).collect())
    kept = [
        (Decimal("19.99"), float, 19.99),
        (19.99, pa.decimal128(38, 18), Decimal("19.99")),
        ("+22", int, 22),
        ("2024-05-06T07:08:09Z", "timestamp", dt.datetime(2024, 5, 6, 7, 8, 9)),
        ("2024-05-06T07:08:09+02:00", "timestamp[s]", dt.datetime(2024, 5, 6, 5, 8, 9)),
        (2**53 + 1, float, 2.0**53),
        (7, pa.decimal128(3, 2), Decimal(7)),
        (1717200000, "timestamp[s]", dt.datetime(2024, 6, 1)),
    ]
    for value, kind, expected in kept:
        assert read_back(place(value, kind, tmp_path_factory.mktemp("types"))) == [expected]


@pytest.mark.parametrize("zone", ["Europe/Oslo", "America/Sao_Paulo", "Australia/Lord_Howe"])
@pytest.mark.parametrize("year", [1916, 2018, 2045, 2400])
def test_a_zones_clock_is_that_of_zoneinfo_all_year(zone, year):
    start = dt.datetime(year, 1, 1, tzinfo=dt.UTC)
    moments = [start + dt.timedelta(minutes=170 * n) for n in range(3100)]
    local = [moment.astimezone(ZoneInfo(zone)) for moment in moments]
    column = pa.array(moments, pa.timestamp("us", zone))
    assert values(a.strftime("%j %H:%M"), a=column) == [x.strftime("%j %H:%M") for x in local]
    midnights = [x.replace(hour=0, minute=0, second=0, fold=0).timestamp() for x in local]
    assert values(a.truncate("day").cast(int) // 10**6, a=column) == midnights


def test_the_repeated_hour_is_two_times():
    first = dt.datetime(2024, 10, 27, 2, 30, tzinfo=ZoneInfo("Europe/Oslo"))
    second = first.replace(fold=1)
    column = pa.array([first, second], pa.timestamp("us", "Europe/Oslo"))
    for condition in a == second, a.isin([second]), a > first:
        assert values(condition, a=column) == [False, True]


def test_dictionary_columns_come_in_as_their_values():
    words = ["x", None, "y", "x"]
    for kind in pl.Categorical, pl.Enum(["y", "x"]):
        assert read_back(mr.from_arrow(pl.DataFrame({"a": words}, {"a": kind}))) == words
        assert read_back(mr.from_arrow(pl.DataFrame({"a": [words]}, {"a": pl.List(kind)}))) == [
            words
        ]
    assert read_back(mr.from_arrow(pd.DataFrame({"a": pd.Categorical(words)}))) == words
    bins = mr.from_arrow(pd.DataFrame({"a": pd.cut([1, 5], [0, 3, 10])}))
    assert read_back(bins) == [{"left": 0, "right": 3}, {"left": 3, "right": 10}]


@given(
    st.lists(st.integers(-9999, 9999), min_size=2, max_size=12),
    st.sampled_from([0, 10**14, 2**62, -(10**20)]),
    engines(),
)
def test_summaries_of_decimals_round_only_at_the_end(cents, offset, engine):
    prices = [Decimal(offset + n).scaleb(-2, EXACT) for n in cents]
    exact = list(map(Fraction, prices))
    records = mr.from_arrow(pa.table({"a": pa.array(prices, pa.decimal128(38, 2))}))
    variance = pytest.approx(float(statistics.variance(exact)), rel=1e-12, abs=1e-20)
    with engine:
        [total] = (records | Sum("a")).with_fields(rest=field("sum") - field("sum") / 4)
        assert (total["sum"], total["rest"]) == (sum(exact), sum(exact) * 3 / 4)
        assert (records | Average("a")).collect()[0]["mean"] == float(statistics.mean(exact))
        median = (records | Median("a")).collect()[0]["median"]
        assert median == pytest.approx(
            float(statistics.median(exact)), rel=3e-16 * bool(offset), abs=0
        )
        for method in "chan", "two-pass":
            assert (records | Variance("a", method=method)).collect()[0]["variance"] == variance
        assert (records | Covariance("a", "a")).collect()[0]["covariance"] == variance


@pytest.mark.parametrize("extension", ["csv", "jsonl"])
@pytest.mark.parametrize("kind", [pa.decimal128(38, 18), pa.decimal256(60, 30)], ids=str)
def test_small_decimals_are_written_in_full_and_read_back_exactly(extension, kind, tmp_path):
    texts = ["0", "-0.000000012", "0.000000000000000001", "-12345.285714285714285714"]
    given = [Decimal(text) for text in texts]
    mr.from_arrow(pa.table({"a": pa.array(given, kind)})).write(file := tmp_path / f"a.{extension}")
    assert all(f"{value:.{kind.scale}f}" in file.read_text() for value in given)
    assert read_back(mr.read(file)) == given


def test_decimals_of_whole_hundreds_are_written_in_full(tmp_path):
    hundreds = pa.array([Decimal("-12E2"), Decimal("0E2")], pa.decimal128(5, -2))
    mr.from_arrow(pa.table({"a": hundreds})).write(tmp_path / "a.csv")
    assert (tmp_path / "a.csv").read_text().split() == ["a", "-1200", "0"]


@given(st.lists(st.tuples(st.integers(-(10**36), 10**36), st.integers(0, 9)), min_size=1))
def test_the_mean_of_long_decimals_is_the_nearest_float(rows):
    halfway = (2**53 + 1) * 10**18  # between two floats
    rows = [*rows, (halfway, 10), (halfway, 11), (halfway, 11), (halfway + 1, 11), (1, 12), (0, 12)]
    column = pa.array([Decimal(f"{n}E-18") for n, _ in rows], pa.decimal128(38, 18))
    data = mr.from_arrow(pa.table({"a": column, "k": [key for _, key in rows]}))
    for record in data | Average("a", by="k"):
        exact = statistics.mean(Fraction(n, 10**18) for n, key in rows if key == record["k"])
        assert record["mean"] == float(exact)


@pytest.mark.parametrize("splits", [1, 2])
def test_a_large_integer_among_floats_is_refused_alike_on_any_splits(splits):
    places = mr.from_records([{"at": 0}, {"at": 1}], splits)
    with pytest.raises(mr.Error, match=r"'a'.* past 2\*\*53.* float to accept"):
        places.map(lambda record: {"a": [2**53 + 1, 0.5][record["at"]]}).to_arrow()


@pytest.mark.parametrize(
    ("texts", "kind"), [(["19.90", "5.00"], Decimal), (["1.10", "1.9"], str), (["01.50"], str)]
)
def test_folders_that_write_decimals_alike_give_decimals(texts, kind, tmp_path):
    for text in texts:
        (tmp_path / f"a={text}").mkdir()
        (tmp_path / f"a={text}" / "part.csv").write_text("n\n1\n")
    assert read_back(mr.read(tmp_path)) == [kind(text) for text in texts]
