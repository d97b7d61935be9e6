"""Loops: their answers beside NumPy and networkx, what each round costs, and resuming."""

import gc
import logging
import math
from pathlib import Path

import nbformat
import networkx as nx
import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import mrcore as mr
from mrcore import field
from mrpatterns.filtering import Distinct
from mrpatterns.joins import Join, ReduceSideJoin
from mrpatterns.meta import Iterate, Workflow
from mrpatterns.organization import TotalOrderSort
from mrpatterns.stackexchange import Site
from mrpatterns.summarization import Average, Count, MinMaxCount, Sum, Summarize
from tests.support import ROOT, SAMPLE, engines, shared

NODES = 5
EDGES = st.lists(st.tuples(*[st.integers(0, NODES - 1)] * 2), min_size=1, max_size=8)
few = settings(max_examples=max(settings().max_examples // 10, 2))


@pytest.fixture(autouse=True)
def engine():
    with mr.Engine(backend="inline") as engine:
        yield engine


def edges_of(pairs):
    return mr.from_records({"src": src, "dst": dst} for src, dst in pairs)


def nodes_of(names):
    return mr.from_records({"node": name} for name in names)


def from_the_notebook(name, **replacements):
    """One of the tutorial's functions, so that what it teaches is what is tested."""
    cells = nbformat.read(ROOT / "notebooks" / "9-iteration.ipynb", as_version=4).cells
    (source,) = (cell.source for cell in cells if cell.source.startswith(f"def {name}("))
    patterns = [Average, Count, Distinct, Iterate, Join, MinMaxCount, Sum, Summarize]
    names = {each.__name__: each for each in patterns} | {"np": np, "field": field} | replacements
    exec(source, names)
    return names[name]


pagerank, components = from_the_notebook("pagerank"), from_the_notebook("components")


@few
@given(EDGES, engines(), st.sampled_from([Join, ReduceSideJoin]))
def test_pagerank_with_dangling_nodes_is_what_numpy_gives(pairs, shape, join):
    moves = np.zeros((NODES, NODES))
    np.add.at(moves, tuple(zip(*pairs, strict=True)), 1)
    moves[moves.sum(axis=1) == 0] = 1
    expected = np.full(NODES, 1 / NODES)
    for _ in range(3):
        expected = 0.15 / NODES + 0.85 * expected @ (moves / moves.sum(axis=1, keepdims=True))
    with shape:
        function = from_the_notebook("pagerank", Join=join)
        ranks = function(nodes_of(range(NODES)), edges_of(pairs), 3).to_arrow()
    assert ranks.sort_by("node")["rank"].to_pylist() == pytest.approx(expected, rel=1e-12)


@few
@given(EDGES, engines())
def test_connected_components_are_those_of_networkx(pairs, shape):
    graph = nx.Graph(pairs)
    with shape:
        found = {r["node"]: r["label"] for r in components(edges_of(pairs), [])}
    assert found == {node: min(some) for some in nx.connected_components(graph) for node in some}


@pytest.mark.parametrize("name", ["sample", "ai-2016"])
def test_the_linked_posts_of_a_site_fall_into_the_components_of_networkx(name):
    links = Site(SAMPLE if name == "sample" else shared("stackexchange", name)).post_links
    edges = links.select("PostId", "RelatedPostId").rename(
        {"PostId": "src", "RelatedPostId": "dst"}
    )
    graph = nx.Graph([(edge["src"], edge["dst"]) for edge in edges])
    found = {r["node"]: r["label"] for r in components(edges, [])}
    assert found == {node: min(some) for some in nx.connected_components(graph) for node in some}


@few
@given(st.integers(0, 99), st.sampled_from([None, 200]))
def test_k_means_is_what_numpy_gives(seed, split_size):
    points = np.random.default_rng(seed).normal([[0, 0], [3, 1], [9, 9]] * 10)
    expected, before = points[:3] / 2, None
    start = mr.from_records({"x": x, "y": y} for x, y in expected)
    while not np.array_equal(expected, before):
        clusters = np.linalg.norm(points[:, None] - expected, axis=2).argmin(axis=1)
        means = [points[clusters == at].mean(axis=0) for at in np.unique(clusters)]
        expected, before = np.array(means), expected
    with mr.Engine(backend="inline", split_size=split_size):
        data = mr.from_records({"x": x, "y": y} for x, y in points)
        found = from_the_notebook("k_means")(data, start).collect()
    assert np.allclose(sorted([c["x"], c["y"]] for c in found), sorted(expected.tolist()))


def halve(numbers):
    return numbers.with_fields(n=field("n") // 2)


def test_until_gets_each_round_and_running_out_of_rounds_is_a_warning(caplog):
    seen = []

    def same(before, after):
        seen.append((before.head()[0]["n"], after.head()[0]["n"]))
        return len(set(seen[-1])) == 1

    five = mr.from_records([{"n": 5}])
    assert (five | Iterate(halve, 4, same)).collect() == [{"n": 0}]
    assert (seen, caplog.text) == ([(5, 2), (2, 1), (1, 0), (0, 0)], "")
    assert (five | Iterate(halve, 2, same)).collect() == [{"n": 1}]
    assert "after round 2" in caplog.text
    assert (five | Iterate(halve, 0)).collect() == [{"n": 5}]


def test_nothing_runs_before_an_action_and_loops_nest():
    calls = []
    inner = Iterate(lambda numbers: calls.append(1) or halve(numbers), 2)
    looped = (mr.from_records([{"n": 640}]) | Iterate(inner, 3)).with_fields(m=field("n") + 1)
    looped.explain(), looped._repr_html_()
    assert calls == []
    assert looped.collect() == [{"n": 10, "m": 11}]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((Count, 1), "step is"),
        ((halve, -1), "rounds must"),
        ((halve, 1.5), "rounds must"),
        ((halve, 1, True), "until is"),
        ((lambda numbers: None, 1), "must return a Dataset"),
        ((halve, 2, lambda before, after: after), "not a Dataset"),
        ((halve, 2, lambda before, after: None), "not None"),
    ],
)
def test_a_mistake_is_named(arguments, message):
    with pytest.raises((TypeError, ValueError), match=message):
        (mr.from_records([{"n": 1}]) | Iterate(*arguments)).collect()


def test_a_failure_says_which_round_it_was_in():
    with pytest.raises(mr.JobError, match="in round 3"):
        inverse = lambda numbers: halve(numbers).map(lambda r: r | {"inverse": 1 / r["n"]})  # noqa: E731
        (mr.from_records([{"n": 4}]) | Iterate(inverse, 9)).collect()


class Ring(mr.Source):
    """The edges of a ring. It counts its reads."""

    schema, python = pa.schema({"src": pa.int64(), "dst": pa.int64()}), False

    def __init__(self, count, size=0):
        self.count, self.size, self.reads = count, size, 0

    def splits(self, size):
        return [None]

    def read(self, split, fields):
        self.reads += 1
        nodes = np.arange(self.count)
        yield pa.record_batch({"src": nodes, "dst": (nodes + 1) % self.count})


def walk_along(edges, join):
    def step(walkers):
        return join("node", "src")(walkers, edges).select("dst").rename({"dst": "node"})

    return step


@pytest.mark.parametrize("join", [Join, ReduceSideJoin])
@pytest.mark.parametrize("small", [0, 1 << 20])
def test_the_edges_are_read_once_and_shuffled_at_most_once(engine, monkeypatch, join, small):
    monkeypatch.setattr("mrpatterns.joins.join.SMALL", small)
    ring = Ring(100)
    run = engine.run(nodes_of([0]) | Iterate(walk_along(mr.read(ring), join), 6))
    assert run.outputs[0].collect() == [{"node": 6}]
    assert ring.reads == 1
    assert sum(stage.records_shuffled for stage in run.stages) <= 100 + 6


def test_python_and_first_passes_outside_the_step_run_once(engine):
    parsed = mr.read(Ring(20)).map(lambda edge: mr.increment("calls", "parse") or edge)
    edges = parsed | TotalOrderSort("dst")
    start = edges.select("src").rename({"src": "node"}) | Distinct()

    def step(walkers):
        assert edges.count() == 20
        return walk_along(edges, ReduceSideJoin)(walkers)

    run = engine.run(start | Iterate(step, 4))
    assert run.counters["calls"] == {"parse": 20}
    assert run.outputs[0].count() == 20


def test_a_loop_that_another_reads_and_that_is_an_output_too_runs_once(engine):
    calls = []
    inner = mr.from_records([{"n": 8}]) | Iterate(lambda n: calls.append(1) or halve(n), 2)
    outer = mr.from_records([{"n": 0}]) | Iterate(lambda numbers: numbers.union(inner), 2)
    run = engine.run(outer, inner)
    assert [[r["n"] for r in output] for output in run.outputs] == [[0, 2, 2], [2]]
    assert len(calls) == 2


def test_what_a_step_changes_from_round_to_round_is_not_reused():
    edges, numbers = mr.read(Ring(10)), iter(range(1, 99))

    def step(walkers):
        longer = edges.with_fields(dst=(field("src") + next(numbers)) % 10)
        return walk_along(longer.filter(field("src") >= 0), ReduceSideJoin)(walkers)

    assert (nodes_of([0]) | Iterate(step, 3)).collect() == [{"node": 1 + 2 + 3}]


def test_a_lost_file_of_what_the_rounds_share_is_made_again(tmp_path):
    ring, rounds = Ring(100), []

    def lose_the_edges(before, after):
        rounds.append(1)
        for file in tmp_path.rglob("store-*") if len(rounds) == 2 else ():
            if file.stat().st_size > 1600:
                file.unlink()
        return len(rounds) == 4

    with mr.Engine(backend="inline", work_dir=tmp_path):
        walk = Iterate(walk_along(mr.read(ring), ReduceSideJoin), 9, lose_the_edges)
        assert (nodes_of([0]) | walk).collect() == [{"node": 4}]
    assert ring.reads == 2


def with_iterate(engine, start, step, after_round):
    engine.run(start | Iterate(step, 100, until=lambda before, after: after_round(None)))


def with_runs(engine, dataset, step, after_round):
    for _ in range(100):
        run = engine.run(step(dataset))
        dataset = run.outputs[0]
        after_round(run)


def with_caches(engine, dataset, step, after_round):
    for _ in range(100):
        dataset = step(dataset).cache()
        after_round(engine.run(dataset))


@pytest.mark.slow
@pytest.mark.parametrize("loop", [with_iterate, with_runs, with_caches])
def test_round_100_costs_what_round_2_does(tmp_path, loop, monkeypatch):
    started, costs = [], []
    submit = mr.Engine(backend="inline")._backend.submit
    engine = mr.Engine(backend="inline", work_dir=tmp_path)
    monkeypatch.setattr(engine._backend, "submit", lambda *task: started.append(1) or submit(*task))

    def step(values):
        return values.union(values) | Distinct("k")  # by its sources, it would double each round

    def after_round(run):
        measured = len(costs) in (1, 99)
        files = [path for path in tmp_path.rglob("*") if path.is_file()] if measured else []
        disk = sum(path.stat().st_size for path in files)
        costs.append((len(started), disk, pa.total_allocated_bytes()))
        started.clear()
        return len(costs) == 100

    gc.collect()
    gc.disable()  # nothing may wait for a collection to be freed
    try:
        with engine:
            loop(engine, mr.from_records({"k": k} for k in range(50)), step, after_round)
    finally:
        gc.enable()
    (tasks, disk, memory), last = costs[1], costs[99]
    assert (last[0], last[1]) == (tasks, disk) > (0, 0)
    assert last[2] <= memory


def test_the_run_and_the_progress_show_the_rounds(capsys):
    counted = lambda numbers: halve(numbers).map(lambda r: mr.increment("calls", "step") or r)  # noqa: E731
    looped = mr.from_records([{"n": 1 << 20}]) | Iterate(counted, 12)
    run = mr.Engine(backend="inline", progress=True).run(looped)
    assert [stage.round for stage in run.stages] == [None, *range(1, 13)]
    assert run.counters["calls"] == {"step": 12}
    title, _, *rows = repr(run).splitlines()[:-2]
    assert "12 rounds" in title
    labels = ["1", "round 1", "round 2", "round 3", "round 4", "rounds 5-9", "round 10"]
    assert [row.strip().split("  ")[0] for row in rows][:7] == labels
    assert "rounds 5-9" in run._repr_html_()
    assert capsys.readouterr().err.splitlines()[-1].startswith("round 12 ")


def test_a_workflow_resumes_a_loop_from_its_last_round(tmp_path, caplog):
    log = str(tmp_path / "rounds")

    def step(walkers):
        (walker,) = walkers
        with open(log, "a") as file:
            file.write(str(walker["node"] + 1))
        if Path(log).read_text() == "1234":
            raise KeyboardInterrupt
        assert len(list((tmp_path / ".work").glob("*/*/loop-*"))) <= 1
        moved = walk_along(edges, ReduceSideJoin)(walkers)
        return moved.map(lambda walker: mr.increment("calls", "step") or walker)

    def run():
        flow = Workflow(tmp_path)
        looped = nodes_of([0]) | Iterate(step, 6)
        flow.step("walk", looped.with_fields(root=lambda r: math.sqrt(r["node"])), version=1)
        return flow.run()

    edges = edges_of((node, node + 1) for node in range(9))
    with pytest.raises(KeyboardInterrupt):
        run()
    with caplog.at_level(logging.INFO):
        done = run()
    assert Path(log).read_text() == "1234456"
    assert "resumes after its round 3" in caplog.text
    assert done.outputs["walk"].collect() == [{"node": 6, "root": math.sqrt(6)}]
    assert done.runs["walk"].counters["calls"] == {"step": 6}
    assert run().ran == []


def test_a_workflow_reruns_a_loop_only_when_its_step_or_its_data_change(tmp_path):
    def ran(pairs, rounds):
        flow = Workflow(tmp_path)
        flow.step("ranks", pagerank(nodes_of(range(3)), edges_of(pairs), rounds))
        return bool(flow.run().ran)

    runs = [ran([(0, 1)], 1), ran([(0, 1)], 1), ran([(0, 2)], 1), ran([(0, 2)], 2)]
    assert runs == [True, False, True, True]
