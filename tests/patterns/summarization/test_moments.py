"""Variance and Covariance."""

import math
import re
import statistics
from datetime import datetime, timedelta
from fractions import Fraction

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mrcore as mr
from mrpatterns.summarization import Covariance, Summarize, Variance
from tests.patterns.summarization.reference import (
    BY,
    brief,
    mixed,
    one,
    roughly,
    run,
    summarized,
    tables,
)
from tests.support import engines, shared

METHODS = ["schubert-gertz", "chan", "two-pass"]
NIST = ["Lew", "Lottery", "Mavro", "Michelso", "PiDigits", *(f"NumAcc{n}" for n in range(1, 5))]
NUMBERS = st.integers(-(10**4), 10**4).map(lambda n: 1e9 + n / 10)
WEIGHTS = st.integers(0, 12).map(lambda n: n / 4)
OPTIONS = st.fixed_dictionaries(
    {"by": BY, "weight": st.sampled_from([None, "w"]), "ddof": st.integers(0, 2)}
)


def moments(rows, x, y, weight):
    """The count, the weight, the mean of x, and Σw(x − mean)(y − mean), in exact arithmetic."""
    rows = [(row[weight] if weight else 1, row[x], row[y]) for row in rows]
    rows = [list(map(Fraction, row)) for row in rows if None not in row]
    if not (total := sum(w for w, _, _ in rows)):
        return len(rows), 0, None, 0
    mean_x, mean_y = (sum(row[0] * row[at] for row in rows) / total for at in (1, 2))
    return len(rows), total, float(mean_x), sum(w * (a - mean_x) * (b - mean_y) for w, a, b in rows)


@pytest.mark.slow
@pytest.mark.parametrize("method", METHODS)
@brief
@given(tables(x=NUMBERS, w=WEIGHTS), OPTIONS, engines())
def test_variance_equals_exact_arithmetic(method, records, options, engine):
    def summary(rows):
        count, total, mean, squares = moments(rows, "x", "x", options["weight"])
        variance = float(squares / (total - options["ddof"])) if total > options["ddof"] else None
        return {
            "count": count,
            "mean": mean,
            "variance": variance,
            "std": variance and variance**0.5,
        }

    got = run(Variance("x", method=method, **options), records, engine)
    assert got == roughly(summarized(records, options["by"], summary), 1e-12)


@pytest.mark.slow
@pytest.mark.parametrize("method", METHODS[:2])
@brief
@given(tables(x=NUMBERS, y=st.integers(-5, 5), w=WEIGHTS), OPTIONS, engines())
def test_covariance_equals_exact_arithmetic(method, records, options, engine):
    def summary(rows):
        rows = [row for row in rows if None not in (row["x"], row["y"])]
        count, total, _, xy = moments(rows, "x", "y", options["weight"])
        xx, yy = (moments(rows, name, name, options["weight"])[3] for name in "xy")
        return {
            "count": count,
            "covariance": float(xy / (total - options["ddof"]))
            if total > options["ddof"]
            else None,
            "correlation": xy / math.sqrt(xx * yy) if xx and yy else None,
        }

    got = run(Covariance("x", "y", method=method, **options), records, engine)
    assert got == roughly(summarized(records, options["by"], summary))


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("value", [-0.00179999999, 0.011, 1e300, 2**63 - 1])
def test_a_constant_has_a_variance_of_exactly_zero(method, value):
    records = mr.from_records([{"x": value, "w": (1 + i % 7) / 10} for i in range(1000)], 7)
    for weight in None, "w":
        [got] = records | Variance("x", weight=weight, method=method)
        assert got == {"count": 1000, "mean": float(value), "variance": 0, "std": 0}


@pytest.mark.parametrize("method", METHODS)
def test_awkward_values(method):
    pattern, day = Variance("x", method=method), timedelta(days=1)
    assert one(pattern, [2**62 + 1, 2**62 + 2, 2**62 + 3], 2)["variance"] == 1
    assert one(pattern, [-(2**63), 2**63 - 1], 2)["variance"] == 2.0**127
    assert one(pattern, [datetime(2020, 1, d) for d in (1, 2, 3)], 2) == {
        "count": 3,
        "mean": datetime(2020, 1, 2),
        "variance": 86400.0**2,
        "std": day,
    }
    for column in [math.inf, 1.0, None], [None, 1.0, math.inf]:
        got = one(pattern, column, 3)
        assert got["mean"] == math.inf
        assert math.isnan(got["variance"])
    [got] = mixed([1, 2], [None], [4.5]) | pattern
    assert got["variance"] == pytest.approx(3.25)


def test_a_light_outlier_does_not_cost_the_rest_their_precision():
    records = [{"x": 1e15, "w": 1e-40}] + [{"x": x, "w": 1.0} for x in (0.1, 0.2, 0.3)]
    [got] = mr.from_records(records) | Variance("x", weight="w")
    assert got["variance"] == pytest.approx(
        float(moments(records, "x", "x", "w")[3] / 2), rel=1e-12
    )


def test_two_passes_over_a_group_larger_than_memory():
    column = [1e9 + i / 7 for i in range(5000)]
    with mr.Engine(backend="inline", memory="20KB"):
        got = one(Variance("x", method="two-pass"), column, 3)
    assert got["variance"] == pytest.approx(statistics.variance(column), rel=1e-13)


@pytest.mark.parametrize("weight", [-1, math.nan, math.inf])
def test_a_bad_weight_is_an_error(weight):
    with pytest.raises(mr.Error, match="Weights must be finite and at least 0, but 'w' has"):
        (mr.from_records([{"x": 1, "w": weight}]) | Variance("x", weight="w")).collect()


@pytest.mark.parametrize("splits", [1, 7, 100])
@pytest.mark.parametrize("name", NIST)
def test_nists_univariate_sets(name, splits):
    lines = shared("nist", f"{name}.dat").read_text().splitlines()
    column = list(map(float, " ".join(lines[60:]).split()))
    mean, std = (float(re.search(rf" {s}: +(\S+)", "\n".join(lines))[1]) for s in ("ybar", "s"))
    got = one(Variance("x"), column, splits)
    exact = statistics.stdev(column)  # in fractions, rounded once
    assert got["std"] == pytest.approx(exact, rel=1e-14, abs=0)
    # Storing the data as doubles already moves the deviation, and NIST prints 15 digits.
    assert abs(got["std"] - std) <= abs(exact - std) + 1e-14 * std
    assert got["std"] == pytest.approx(std, rel=1e-8, abs=0)
    assert got["mean"] == pytest.approx(mean, rel=1e-14, abs=0)


@pytest.mark.parametrize("splits", [1, 7, 100])
def test_norriss_certified_slope(splits):
    rows = map(str.split, shared("nist", "Norris.dat").read_text().splitlines()[60:96])
    data = mr.from_records([{"y": float(y), "x": float(x)} for y, x in rows], splits)
    [both], [x] = data | Covariance("x", "y"), data | Variance("x")
    assert both["covariance"] / x["variance"] == pytest.approx(1.00211681802045, rel=1e-14, abs=0)
    assert both["correlation"] ** 2 == pytest.approx(0.999993745883712, rel=1e-14, abs=0)


@pytest.mark.parametrize("odd", [0.5, None, math.inf])
@pytest.mark.parametrize("method", ["schubert-gertz", "chan"])
def test_large_batches_combined_in_the_mapper_give_the_same_figures(method, odd, monkeypatch):
    rng = np.random.default_rng(0)
    x = [*(1e9 + rng.random(59_999)), odd]
    table = pa.table({"k": rng.integers(0, 7, 60_000), "x": x, "y": rng.integers(0, 9, 60_000)})
    summaries = {"v": Variance("x", method=method), "c": Covariance("y", "x", method=method)}

    def run():
        engine = mr.Engine(backend="inline", split_size="1GB")
        return engine.run(mr.from_arrow(table) | Summarize(summaries, by="k"))

    fast = run()
    monkeypatch.setattr("mrcore.api.aggregator.LARGE_BATCH", 10**9)
    for ours, theirs in zip(fast.outputs[0], run().outputs[0], strict=True):
        assert ours == pytest.approx(theirs, rel=1e-11, nan_ok=True)
    assert fast.counters["mrcore"]["MAP_OUTPUT_RECORDS"] == (60_000 if odd == math.inf else 7)


@pytest.mark.parametrize(
    "kind",
    [pa.int16(), pa.uint64(), pa.decimal128(24, 3), pa.timestamp("ns"), pa.duration("s")],
    ids=str,
)
def test_the_mapper_combines_values_of_every_type_with_nulls(kind, monkeypatch):
    rng = np.random.default_rng(0)
    keys = rng.integers(0, 7, 60_000)
    x = pa.array(rng.integers(0, 9999, 60_000), mask=(rng.random(60_000) < 0.2) | (keys == 3))
    job = mr.from_arrow(pa.table({"k": keys, "x": x.cast(kind)})) | Variance("x", by="k")
    engine = mr.Engine(backend="inline", split_size="1GB")
    fast = engine.run(job)
    monkeypatch.setattr("mrcore.api.aggregator.LARGE_BATCH", 10**9)
    ours, theirs = (run.outputs[0].to_arrow() for run in (fast, engine.run(job)))
    assert ours.schema == theirs.schema
    assert ours["count"] == theirs["count"]
    for name in "mean", "variance":
        plain = pa.int64() if pa.types.is_temporal(ours[name].type) else pa.float64()
        a, b = (table[name].cast(plain).fill_null(-1).to_pylist() for table in (ours, theirs))
        assert a == pytest.approx(b, rel=1e-11)
    assert fast.counters["mrcore"]["MAP_OUTPUT_RECORDS"] == 7


def test_a_subclass_with_a_map_of_its_own_is_not_bypassed():
    class Doubled(Variance):
        def map(self, batch):
            return super().map(pa.record_batch({"x": batch["x"].to_numpy() * 2}))

    with mr.Engine(backend="inline", split_size="1GB"):
        (result,) = mr.from_arrow(pa.table({"x": np.ones(60_000)})) | Doubled("x")
    assert result["mean"] == 2
