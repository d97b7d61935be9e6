"""Count, Sum and Average."""

import math
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from fractions import Fraction

import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mrcore as mr
from mrpatterns.summarization import Average, Count, Sum
from tests.patterns.summarization.reference import (
    BY,
    brief,
    mixed,
    one,
    roughly,
    run,
    summarized,
    tables,
    values,
)
from tests.support import engines

BIG = 2**63 - 1
DURATIONS = st.timedeltas(timedelta(days=-(10**6)), timedelta(days=10**6))
DECIMALS = st.decimals(-(10**20), 10**20, places=3)


@brief
@given(tables(), BY, engines())
def test_count_equals_plain_python(records, by, engine):
    expected = summarized(records, by, lambda rows: {"count": len(rows)})
    assert run(Count(by=by), records, engine) == expected


@brief
@given(
    st.sampled_from([st.integers(-(2**57), 2**57), st.booleans(), DURATIONS, DECIMALS]).flatmap(
        lambda kind: tables(x=kind)
    ),
    BY,
    engines(),
)
def test_sum_is_exact(records, by, engine):
    def total(rows):
        found = values(rows)
        return {"sum": sum(found[1:], found[0]) if found else None}

    assert run(Sum("x", by=by), records, engine) == summarized(records, by, total)


@brief
@given(tables(x=st.floats(-1e3, 1e3)) | tables(x=st.integers(-BIG - 1, BIG)), BY, engines())
def test_average_equals_exact_arithmetic(records, by, engine):
    def mean(rows):
        found = list(map(Fraction, values(rows)))
        return {"mean": float(sum(found) / len(found)) if found else None, "count": len(found)}

    assert run(Average("x", by=by), records, engine) == roughly(summarized(records, by, mean))


@brief
@given(tables(x=st.datetimes()), BY, engines())
def test_the_average_timestamp_is_right_to_the_microsecond(records, by, engine):
    def mean(rows):
        epoch, found = datetime(1970, 1, 1), values(rows)
        total = sum((moment - epoch for moment in found), timedelta())
        return {"mean": epoch + total / len(found) if found else None, "count": len(found)}

    assert run(Average("x", by=by), records, engine) == summarized(records, by, mean)


@pytest.mark.parametrize(
    ("column", "mean"),
    [
        ([timedelta(days=10**8)] * 3, timedelta(days=10**8)),
        ([date(2020, 1, 1), date(2020, 1, 2)], datetime(2020, 1, 1, 12)),
        ([datetime(2020, 1, d, tzinfo=UTC) for d in (1, 3)], datetime(2020, 1, 2, tzinfo=UTC)),
        ([time(9), time(10)], time(9, 30)),
        ([Decimal("0.5"), Decimal("1.25")], 0.875),
        ([True, False, False, None, False], 0.25),
        ([1.0, math.inf], math.inf),
    ],
)
def test_average_takes_every_type_that_has_one(column, mean):
    assert one(Average("x"), column, splits=2)["mean"] == mean


@pytest.mark.parametrize("splits", [1, 2, 3, 5])
def test_a_total_that_fits_does_not_depend_on_the_splits(splits):
    assert one(Sum("x"), [BIG, BIG, BIG, -BIG, -BIG], splits) == {"sum": BIG}
    assert one(Sum("x"), [-BIG, -BIG, -1, BIG], splits) == {"sum": -BIG - 1}


@pytest.mark.parametrize(
    "column", [[BIG, 1], [-BIG, -2], [timedelta(days=10**8)] * 2, [Decimal("9" * 38)] * 2]
)
def test_a_total_that_does_not_fit_is_an_error(column):
    with pytest.raises(mr.Error, match="sum of 'x' does not fit"):
        one(Sum("x"), column, splits=2)


def test_narrow_and_unsigned_types_do_not_wrap():
    small = pa.table({"x": pa.array([127, 127], pa.int8())})
    large = pa.table({"x": pa.array([2**64 - 1] * 2, pa.uint64())})
    assert (mr.from_arrow(small) | Sum("x")).collect() == [{"sum": 254}]
    assert (mr.from_arrow(large) | Average("x")).collect() == [{"mean": 2.0**64, "count": 2}]


def test_integers_floats_and_nulls_from_different_tasks_add_up():
    dataset = mixed([2**40, -1], [None], [0.5])
    assert (dataset | Sum("x")).collect() == [{"sum": 2**40 - 0.5}]
    assert (dataset | Average("x")).collect() == [{"mean": (2**40 - 0.5) / 3, "count": 3}]


def test_timestamps_have_no_sum():
    with pytest.raises(mr.Error, match="'x' is timestamp"):
        one(Sum("x"), [datetime(2020, 1, 1)])


def test_a_column_that_is_text_for_one_cell_points_to_nulls(tmp_path):
    (path := tmp_path / "a.csv").write_text("x\n2\nnone\n4\n")
    with pytest.raises(mr.Error, match=r"line 3: .*nulls=\['none'\]"):
        (mr.read(path) | Sum("x")).collect()
    assert (mr.read(path, nulls=["none"]) | Sum("x")).collect() == [{"sum": 6}]


@pytest.mark.parametrize("largest", [999, 10**18 - 1, 10**33])
def test_decimal_totals_stay_exact_as_they_outgrow_their_type(largest, monkeypatch):
    monkeypatch.setattr("mrcore.engine.shuffle.combining.TRIAL_RECORDS", 10)
    monkeypatch.setattr("mrcore.engine.shuffle.combining.CHUNK", 1)
    digits = [largest if n % 7 else -largest // 3 for n in range(600)]
    column = pa.array([Decimal(f"{n}e-2") for n in digits], pa.decimal128(len(str(largest)), 2))
    table = pa.table({"k": [n % 3 for n in range(600)], "x": column})
    with mr.Engine(backend="inline", memory="20KB", split_size="8KB"):
        found = (mr.from_arrow(table) | Sum("x", by="k")).collect()
    assert [r["sum"] for r in found] == [Decimal(f"{sum(digits[k::3])}e-2") for k in range(3)]
