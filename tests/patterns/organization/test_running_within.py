import math
from datetime import date, timedelta
from decimal import Decimal

import duckdb
import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mrcore as mr
from mrpatterns.organization import Running, Window
from mrpatterns.stackexchange import Site
from tests.support import engines, key_order, site_folder

PLAIN = {
    "sum": sum,
    "count": len,
    "mean": lambda values: float(sum(values)) / len(values),
    "min": min,
    "max": max,
}
SCALES = [
    (st.integers(-9, 9), st.integers(0, 6)),
    (st.sampled_from([0.0, 0.5, 1.0, 3.0, math.inf, math.nan]), st.sampled_from([0, 0.5, 2])),
    (
        st.dates(date(2020, 1, 1), date(2020, 1, 9)),
        st.integers(0, 99).map(timedelta(hours=1).__mul__),
    ),
]
VALUES = [st.integers(-9, 9), st.sampled_from([0.5, -2.0]), st.sampled_from([Decimal("1.25")])]


@st.composite
def cases(draw):
    times, distances = draw(st.sampled_from(SCALES))
    values = draw(st.sampled_from(VALUES))
    rows = st.tuples(st.integers(0, 1), times | st.none(), st.integers(0, 1), values | st.none())
    rows = draw(st.lists(rows, min_size=draw(st.sampled_from([1, 20])), max_size=40))
    records = [dict(zip("gtuxn", [*row, at], strict=True)) for at, row in enumerate(rows)]
    return records, draw(distances)


@given(cases(), st.sampled_from([None, "g"]), st.booleans(), st.booleans(), engines())
def test_it_equals_plain_python(case, by, descending, breaks_ties, engine):
    records, within = case

    def covers(record, other):
        now, then = record["t"], other["t"]
        if by and record[by] != other[by]:
            return False
        if key_order(now) == key_order(then):
            return not breaks_ties or other["u"] <= record["u"]
        return None not in (now, then) and (then > now) == descending and abs(now - then) <= within

    def summaries(record):
        values = [other["x"] for other in records if covers(record, other)]
        values = [value for value in values if value is not None]
        return {how: f(values) if values or how == "count" else None for how, f in PLAIN.items()}

    window = Window(
        {how: Running("x", how, within=within) for how in PLAIN},
        by=by,
        order_by=["t", "u"][: 1 + breaks_ties],
        descending=[descending, False][: 1 + breaks_ties],
    )
    with engine:
        found = (mr.from_records(records, splits=3) | window).select("n", *PLAIN)
        found = {record.pop("n"): record for record in found}
    assert found == {record["n"]: pytest.approx(summaries(record)) for record in records}


@pytest.mark.parametrize("site", ["sample", "ai-2016"])
@pytest.mark.parametrize("by", [None, "VoteTypeId"])
def test_a_weeks_votes_are_as_in_duckdb(site, by):
    votes = Site(site_folder(site)).votes.to_arrow()
    week = Running("PostId", "sum", within=timedelta(days=7))
    with mr.Engine(backend="inline", partitions=3, memory="200KB"):
        found = mr.from_arrow(votes) | Window({"n": week}, by=by, order_by="CreationDate")
        found = {vote["Id"]: vote["n"] for vote in found.select("Id", "n")}
    query = f"""select Id, sum(PostId) over (
        partition by {by or 1} order by CreationDate range interval 7 days preceding) from votes"""
    assert found == dict(duckdb.sql(query).fetchall())


def test_a_huge_float_that_has_left_the_window_leaves_no_trace():
    records = mr.from_records({"t": t, "x": x} for t, x in enumerate([math.inf, 1e300, 1.0, 2.0]))
    sums = records | Window({"sum": Running("x", "sum", within=1)}, order_by="t")
    assert [record["sum"] for record in sums] == [math.inf, math.inf, 1e300, 3]


def test_ties_may_outgrow_memory():
    records = mr.from_arrow(pa.table({"g": np.zeros(30_000), "t": np.repeat([1, 2, 3], 10_000)}))
    window = Window({"n": Running("t", "count", within=1)}, by="g", order_by="t")
    with mr.Engine(backend="inline", memory="200KB"):
        assert (records | window).to_arrow()["n"].to_pylist() == [10_000] * 10_000 + [
            20_000
        ] * 20_000


def test_mistakes_are_named():
    with pytest.raises(ValueError, match="not both"):
        Running("x", "sum", rows=2, within=2)
    with pytest.raises(ValueError, match="within must be 0 or more"):
        Running("x", "sum", within=-1)
    with pytest.raises(ValueError, match="order_by"):
        Window({"n": Running("x", "sum", within=1)})
    days = mr.from_records([{"day": date(2020, 1, 1)}])
    with pytest.raises(mr.Error, match="within= takes a number for numbers, and a timedelta"):
        (days | Window({"n": Running("day", "count", within=7)}, order_by="day")).collect()
