"""Plans that are long, wide or sized by their records, and side inputs among several runs."""

import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mrcore as mr
from mrcore import field, plan
from mrcore.engine.run import side_inputs as sides
from mrpatterns.joins import Join, ReplicatedJoin
from mrpatterns.summarization import Sum
from tests.support import engines


@pytest.fixture(autouse=True)
def engine():
    with mr.Engine(backend="inline") as engine:
        yield engine


STEPS = {
    "map": lambda data: data,
    "python": lambda data: data.map(dict),
    "filter": lambda data: data.filter(field("k") > 0),
    "union": lambda data: data.union(mr.from_records([{"k": 0, "v": -999}])),
    "shuffle": lambda data: (data | Sum("v", by="k")).rename({"sum": "v"}),
    "limit": lambda data: data.limit(1),
    "defer": lambda data: plan.defer(lambda stored: stored, data, like=data),
    "cache": lambda data: data.cache(),
    "self-join": lambda data: Join("k")(data, data).select("k", "v"),
    "replicated self-join": lambda data: ReplicatedJoin("k")(data, data).select("k", "v"),
}


def chain(name, length):
    data = mr.from_records([{"k": 1, "v": 0}])
    for _ in range(length):
        data = STEPS[name](data)
        data = data if name == "union" else data.with_fields(v=field("v") + 1)
    return data


def calls_in(function):
    """How many Python functions it calls: a measure of work that no other load changes."""
    calls = 0

    def count(frame, event, argument):
        nonlocal calls
        calls += event == "call"

    function()  # what a first call imports is not its work
    sys.setprofile(count)
    try:
        function()
    finally:
        sys.setprofile(None)
    return calls


@pytest.mark.slow
@pytest.mark.parametrize("name", STEPS)
def test_planning_and_running_take_work_in_step_with_the_length_of_a_plan(name):
    def job(length):
        data = chain(name, length)
        assert data.collect()[0]["v"] == (0 if name == "union" else length)

    # Up to a fixed length, filters move past each other, and cheap steps are repeated, not stored.
    short = 24 if name in ("filter", "replicated self-join") else 8
    assert calls_in(lambda: job(3 * short)) < 3.3 * calls_in(lambda: job(short))


@pytest.mark.parametrize(("name", "length"), [("map", 1100), ("python", 200)])
def test_no_plan_is_too_deep_for_the_stack(name, length):
    data = chain(name, length)
    with ThreadPoolExecutor(1) as threads, mr.Engine(backend=threads):  # which pickles its tasks
        assert data.head(1) == [{"k": 1, "v": length}]
        assert "stage 1" in data.explain()._repr_html_()


def test_a_wide_plan_takes_work_in_step_with_its_fields():
    def job(count):
        names = [f"c{at}" for at in range(count)]
        data = mr.from_arrow(pa.table(dict.fromkeys(names, np.arange(3))))
        data = data.select(*names[::-1]).rename({name: name.upper() for name in names})
        assert plan.shuffle(data, "C0").select(*data.schema.names[1:]).count() == 3

    assert calls_in(lambda: job(500)) < 11 * calls_in(lambda: job(50))


def test_a_field_that_a_source_does_not_declare_is_looked_for_only_by_the_run(tmp_path):
    (path := tmp_path / "a.csv").write_text("Score,Title\n1,ale\n")
    posts = mr.read(path, types={"Score": int})
    path.rename(tmp_path / "away")
    titles, absent = posts.select("Title"), posts.select("Body")
    assert "after a pass to find its fields" in titles.explain()
    (tmp_path / "away").rename(path)
    assert titles.collect() == [{"Title": "ale"}]
    with pytest.raises(mr.Error, match="no field 'Body'"):
        absent.count()
    with pytest.raises(mr.Error, match="Did you mean 'Score'"):
        posts.select("Scoer")


VALUES = {
    "n": st.none() | st.integers(0, 9) | st.floats(0, 9),
    "text": st.none() | st.text("aé", max_size=9),
    "flag": st.booleans(),
    "list": st.lists(st.none() | st.integers(0, 9), max_size=3),
    "nested": st.lists(st.fixed_dictionaries({}, optional={"a": st.just("x"), "b": st.just(1)})),
}


@given(st.lists(st.fixed_dictionaries({}, optional=VALUES), max_size=6), engines())
def test_a_stored_result_has_a_size_that_no_split_changes(records, shape):
    def size(engine, splits):
        numbers = mr.from_records(({"at": at} for at in range(len(records))), splits)
        made = numbers.map(lambda number: number | records[number["at"]])
        return plan.source_size(engine.run(made).outputs[0])

    assert size(shape, max(len(records), 1)) == size(mr.Engine(backend="inline"), 1)


def test_a_size_is_what_the_records_decode_to_and_a_source_counts_once(engine, tmp_path):
    data = mr.from_arrow(pa.table({"k": range(1000), "text": ["x" * 96] * 1000}))
    kept = data.filter(field("k") < 10)
    stored, written = engine.run(kept, kept.sink(tmp_path / "out")).outputs
    assert plan.source_size(stored) == plan.source_size(written) == 10 * (8 + 4 + 96)
    assert plan.source_size(ReplicatedJoin("k")(data, kept)) == plan.source_size(data)
    assert plan.source_size(data.union(data)) == 2 * plan.source_size(data)


@given(engines(), st.sampled_from([79, 80]))
def test_measuring_gives_the_size_or_none_whatever_the_splits(shape, at_most):
    numbers, sizes = mr.from_records({"n": n} for n in range(10)), []
    with shape:
        planned = plan.measure(
            lambda size: sizes.append(size) or numbers, numbers, at_most=at_most, like=numbers
        )
        assert planned.count() == 10
    assert sizes == [80 if at_most == 80 else None]


def with_side(name, loads, wait=lambda: None):
    def load(batches):
        loads.append(name)

    def mapper(task, batches, side):
        wait()
        return batches

    data = mr.from_records([{"n": n} for n in range(5)], splits=5)
    return plan.map_partitions(mapper, data, sides=[data], prepare=load, python=False, infer=False)


def test_runs_that_take_turns_each_load_their_side_once():
    loads, turns = [], threading.Barrier(2)
    datasets = [with_side(name, loads, lambda: turns.wait(60)) for name in "ab"]
    with ThreadPoolExecutor(2) as threads:
        list(threads.map(mr.Engine(backend="inline").run, datasets))
    assert sorted(loads) == ["a", "b"]
    assert not sides._passes


def test_a_worker_keeps_the_sides_of_live_runs_and_drops_the_others(tmp_path):
    def note(name):
        def load(batches):
            with open(tmp_path / "loads", "a") as file:
                file.write(name)

        return load

    def held(task, batches, side):
        from mrcore.engine.run import side_inputs as sides

        yield plan.batch_of({"passes": np.array([len(sides._passes)])})

    def dataset(name):
        data = mr.from_records([{"n": n} for n in range(8)], splits=8)
        return plan.map_partitions(held, data, sides=[data], prepare=note(name))

    with mr.Engine(1) as engine, ThreadPoolExecutor(2) as threads:
        list(threads.map(engine.run, map(dataset, "ab")))
        assert {record["passes"] for record in dataset("c")} == {1}
    assert sorted((tmp_path / "loads").read_text()) == ["a", "b", "c"]


def test_a_lost_result_that_a_deferred_function_reads_is_made_again(tmp_path):
    lost = []

    def double(stored):
        for file in [] if lost else tmp_path.rglob("store-*"):
            lost.append(file.unlink())
        return mr.from_records(stored.collect() * 2)

    with mr.Engine(backend="inline", work_dir=tmp_path):
        assert plan.defer(double, mr.from_records([{"n": 1}])).collect() == [{"n": 1}] * 2
    assert lost
