"""`Join` picks by what its right side decodes to."""

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given

import mrcore as mr
from mrcore import field
from mrpatterns.filtering import TopK
from mrpatterns.joins import Join, join
from tests.support import engines

LEFT = mr.from_records([{"k": 7}, {"k": 999}, {"k": 3}])
WIDE = pa.table({"k": np.arange(1000), "text": ["x" * 1000] * 1000})


@pytest.fixture(autouse=True)
def small(monkeypatch):
    monkeypatch.setattr(join, "SMALL", 100_000)
    with mr.Engine(backend="inline"):
        yield


def ran(joined, **options):
    run = mr.Engine(backend="inline", **options).run(joined)
    replicated = any("replicated join" in stage.name for stage in run.stages)
    return run, replicated


@pytest.mark.parametrize("name", ["right.parquet", "right.jsonl.zst"])
@pytest.mark.parametrize("types", [None, {"k": int}])
def test_a_side_that_is_small_only_on_disk_is_not_replicated(tmp_path, name, types):
    mr.from_arrow(WIDE).write(tmp_path / name)
    right = mr.read(tmp_path / name, types=types)
    assert mr.plan.source_size(right) < join.SMALL
    run, replicated = ran(Join("k")(LEFT, right))
    assert not replicated
    assert sorted(record["k"] for record in run.outputs[0]) == [3, 7, 999]


@pytest.mark.parametrize(
    "cut", [lambda data: data | TopK(5, "k"), lambda data: data.filter(field("k") > 994)]
)
def test_what_little_is_left_of_a_large_source_is_replicated_and_read_once(cut):
    run, replicated = ran(Join("k", how="left")(LEFT, cut(mr.from_arrow(WIDE))))
    assert replicated
    assert [record["k"] for record in run.outputs[0]] == [7, 999, 3]
    assert sum(stage.records_in for stage in run.stages) < 1100


def test_measuring_a_large_side_stops_early():
    run, _ = ran(Join("k")(mr.from_arrow(WIDE), mr.from_arrow(WIDE)), split_size=50_000)
    assert run.stages[0].records_in < 200


def test_the_python_behind_a_large_side_runs_once():
    right = mr.from_arrow(WIDE).map(lambda record: mr.increment("calls", "map") or record)
    run, replicated = ran(Join("k")(LEFT, right), split_size=50_000)
    assert (replicated, run.counters["calls"]) == (False, {"map": 1000})


def test_a_semi_join_measures_only_the_key():
    assert ran(Join("k", how="semi")(LEFT, mr.from_arrow(WIDE)))[1]


@given(engines())
def test_a_side_at_the_limit_gets_the_same_pick_from_any_engine(shape):
    sides = [mr.from_records({"k": k} for k in range(count)) for count in (10, 11)]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(join, "SMALL", 80)
        runs = [shape.run(Join("k")(LEFT, side)) for side in sides]
    assert ["replicated join" in run.stages[-1].name for run in runs] == [True, False]
