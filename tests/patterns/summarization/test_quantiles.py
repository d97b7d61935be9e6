"""Median and Quantiles."""

import math
import random
import statistics
from datetime import datetime, timedelta

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mrcore as mr
from mrcore.engine.shuffle import grouping
from mrpatterns.summarization import Median, Quantiles
from tests.patterns.summarization.reference import (
    BY,
    brief,
    mixed,
    one,
    run,
    summarized,
    tables,
    values,
)
from tests.support import engines


@brief
@given(tables(x=st.integers(-5, 5)), BY, engines())
def test_median_equals_plain_python(records, by, engine):
    def summary(rows):
        found = values(rows)
        return {"median": statistics.median(found) if found else None, "count": len(found)}

    assert run(Median("x", by=by), records, engine) == summarized(records, by, summary)


@brief
@given(
    tables(x=st.floats(-1e9, 1e9)), st.lists(st.floats(0, 1), min_size=1, max_size=4), BY, engines()
)
def test_quantiles_equal_numpys_to_the_bit(records, q, by, engine):
    def summary(rows):
        found = values(rows)
        return {"quantiles": np.quantile(found, q).tolist() if found else None, "count": len(found)}

    assert run(Quantiles("x", q, by=by), records, engine) == summarized(records, by, summary)


def test_values_travel_as_runs(inline):
    scores = mr.from_records({"x": x} for x in [2, 3, 3, 3, 2, 4, 5, 2, 1, 2])
    done = inline.run(scores | Median("x"))
    assert done.outputs[0].collect() == [{"median": 2.5, "count": 10}]
    assert sum(stage.records_shuffled for stage in done.stages) == 5


def test_a_group_larger_than_memory_is_never_loaded_whole(monkeypatch):
    passes, pieces = [], grouping._LargeGroup.pieces
    monkeypatch.setattr(grouping._LargeGroup, "records", property(pytest.fail))
    monkeypatch.setattr(grouping._LargeGroup, "pieces", lambda g: passes.append(g) or pieces(g))
    rng, q = random.Random(0), [0, 0.1, 0.5, 0.999, 1]
    column = [rng.random() for _ in range(6000)]
    with mr.Engine(backend="inline", memory="20KB"):
        got = one(Quantiles("x", q), [None, *column], splits=4)
    assert got == {"quantiles": np.quantile(column, q).tolist(), "count": 6000}
    assert passes


@pytest.mark.parametrize(
    ("column", "median"),
    [
        ([datetime(1, 1, 1), datetime(1, 1, 2)], datetime(1, 1, 1, 12)),
        ([timedelta(days=-(10**8)), timedelta(days=10**8)], timedelta()),
        ([2**63 - 1, 2**63 - 3], 2.0**63),
        ([-1.7e308, 1.7e308], 0),
        ([1, math.inf], math.inf),
        ([math.inf, math.inf, 1], math.inf),
        ([math.nan, 1, 2], 2),
    ],
)
def test_awkward_values(column, median):
    assert one(Median("x"), column, splits=2)["median"] == median


def test_integers_floats_and_nulls_from_different_tasks_are_ranked_together():
    assert (mixed([1, 9], [None], [1.0, 2.5]) | Median("x")).collect() == [
        {"median": 1.75, "count": 4}
    ]


@pytest.mark.parametrize("memory", ["64MB", "300KB"], ids=["by selection", "by sorting"])
@pytest.mark.parametrize("kind", [pa.float64(), pa.int32(), pa.uint64(), pa.decimal128(38, 2)])
def test_selection_and_sorting_give_numpys_quantiles(kind, memory):
    rng, shares = np.random.default_rng(1), [0.99, 0, 0.5, 0.5001, 1]
    keys, x = rng.zipf(2, 60_000) % 40, rng.integers(0, 30_000, 60_000)
    records = mr.from_arrow(pa.table({"k": keys, "x": pa.array(x).cast(kind)}))
    engine = mr.Engine(backend="inline", memory=memory, split_size="200KB")
    done = engine.run(records | Quantiles("x", shares, by="k"))
    assert bool(done.counters["mrcore"].get("SPILLED_RECORDS")) == (memory == "300KB")
    found = done.outputs[0].collect()
    assert [record["k"] for record in found] == list(range(40))
    for record in found:
        assert record["quantiles"] == pytest.approx(np.quantile(x[keys == record["k"]], shares))


def test_a_subclass_with_its_own_reducer_still_gets_merged_runs_in_order():
    class Runs(Median):
        def reduce(self, groups):
            return {"values": groups.lists("value"), "counts": groups.lists("count")}

    [record] = mr.from_records([{"x": x} for x in [3, 1, 3, 2, 1, 3]], 3) | Runs("x")
    assert record == {"values": [1, 2, 3], "counts": [2, 1, 3]}
