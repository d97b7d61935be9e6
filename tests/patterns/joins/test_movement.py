"""What each strategy shuffles, holds and reads."""

import numpy as np
import pyarrow as pa
import pytest

import mrcore as mr
from mrcore import plan
from mrpatterns.joins import BloomJoin, Bucket, Join, ReduceSideJoin, ReplicatedJoin, SkewJoin
from mrpatterns.stackexchange import Site
from tests.patterns.joins.reference import (
    HOWS,
    STRATEGIES,
    bag,
    nested_loops,
    records,
    run,
    shuffled,
)
from tests.support import SAMPLE


def keyed(keys, name="n", **more):
    return mr.from_arrow(pa.table({"k": keys, name: np.arange(len(keys)), **more}))


def test_replicated_joins_in_a_row_are_one_map_that_keeps_the_left_order():
    left, first, second = keyed([3, 1, 2] * 50), keyed([1, 2, 3], "a"), keyed([3, 2, 1], "b")
    done = run(ReplicatedJoin("k")(ReplicatedJoin("k")(left, first), second), split_size=500)
    assert shuffled(done) == 0
    assert [stage.records_out for stage in done.stages] == [3, 3, 150]
    assert [record["n"] for record in done.outputs[0]] == list(range(150))


def test_the_replicated_side_is_indexed_once_for_all_tasks():
    class Watched(ReplicatedJoin):
        def setup(self, right):
            index = super().setup(right)
            sizes.append(len(index.records))
            return index

    sizes = []
    done = run(Watched("k")(keyed([1, 2] * 100), keyed([1, 2, 3], "m")), split_size=500)
    assert done.stages[-1].tasks > 3
    assert sizes.count(3) == 1


def test_a_side_over_the_budget_is_refused_by_name_but_not_when_join_picks_it():
    left, right = keyed([5]), keyed(np.arange(1000), "m")
    with pytest.raises(mr.Error, match="Use ReduceSideJoin"):
        records(ReplicatedJoin("k")(left, right), memory=3000)
    assert records(Join("k")(left, right), memory=3000) == [{"k": 5, "n": 0, "m": 5}]


def test_null_keys_are_shuffled_only_where_they_are_kept():
    left, right = keyed([1, None, None]), keyed([1, 1, None], "m")
    counts = {how: shuffled(run(ReduceSideJoin("k", how=how)(left, right))) for how in HOWS[:5]}
    assert counts == {"inner": 3, "left": 5, "right": 4, "full": 6, "semi": 2}


@pytest.mark.parametrize("how", HOWS)
@pytest.mark.parametrize("swap", [False, True])
def test_a_bloom_join_shuffles_under_a_tenth_where_one_in_a_hundred_match(how, swap):
    # The side with fewer records has the larger source, as a filtered table often has.
    few = keyed(np.arange(50_000) * 100, "m").filter(mr.field("m") < 200)
    sides = [keyed(np.arange(20_000)), few][:: -1 if swap else 1]
    bloom, plain = (run(join("k", how=how)(*sides)) for join in (BloomJoin, ReduceSideJoin))
    assert shuffled(bloom) < shuffled(plain) / 10
    found, expected = (done.outputs[0].to_arrow().sort_by("k") for done in (bloom, plain))
    assert found == expected


@pytest.mark.parametrize(
    ("how", "hot", "swap"),
    [(how, 7, False) for how in HOWS] + [("full", 7, True), ("left", None, False)],
)
def test_a_skew_join_keeps_reducers_under_twice_the_mean(how, hot, swap):
    keys = [hot if n % 2 else n % 3000 for n in range(30_000)]
    sides = [keyed(keys), keyed(np.arange(5, 4000), "m")][:: -1 if swap else 1]
    skew, plain = (
        run(join("k", how=how)(*sides), partitions=16) for join in (SkewJoin, ReduceSideJoin)
    )
    assert max(plain.stages[-1].loads) > 2 * np.mean(plain.stages[-1].loads)
    assert max(skew.stages[-1].loads) < 1.5 * np.mean(skew.stages[-1].loads)
    assert shuffled(skew) < shuffled(plain) + 2 * 20_000 + 100
    found, expected = (done.outputs[0].to_arrow() for done in (skew, plain))
    order = [(name, "ascending") for name in found.schema.names]
    assert found.sort_by(order) == expected.sort_by(order)


def test_a_skew_join_draws_the_same_sample_however_it_is_split():
    keys = np.random.default_rng(0).zipf(1.5, 50_000)
    joined = SkewJoin("k")(keyed(keys), keyed(np.arange(100), "m"))
    whole, split = (run(joined, partitions=8, split_size=size) for size in (None, 100_000))
    assert whole.outputs[0].to_arrow() == split.outputs[0].to_arrow()


@pytest.mark.parametrize("how", HOWS)
@pytest.mark.parametrize("sizes", [(40, 1), (1, 40), (12, 12)])
def test_a_key_beyond_the_budget_gives_the_same_records_in_the_same_order(how, sizes):
    def side(size, own, name):
        keys = [1] + [2, own, None] * size + [9]
        return pa.table({"k": keys, name: [f"{n:0400}" for n in range(len(keys))]})

    left, right = side(sizes[0], 3, "l"), side(sizes[1], 4, "r")
    joined = ReduceSideJoin("k", how=how)(mr.from_arrow(left), mr.from_arrow(right))
    done = run(joined, memory=4000)
    only_keys = how in ("semi", "anti") and sizes[0] == 1  # of the right side, and so little
    assert ("SPILLED_RECORDS" in done.counters["mrcore"]) != only_keys
    assert done.outputs[0].collect() == records(joined)
    assert bag(done.outputs[0]) == bag(nested_loops(left, right, ["k"], ["k"], how))


def peak_and_batches(dataset, memory):
    """The most that Arrow held while the records were made, and the bytes of each batch."""
    before, held, sizes = pa.total_allocated_bytes(), [], []

    def watch(task, batches):
        for batch in batches:
            held.append(pa.total_allocated_bytes() - before)
            sizes.append(batch.nbytes)
        yield plan.batch_of({})

    run(plan.map_partitions(watch, dataset), memory=memory)
    return max(held), sizes


@pytest.mark.slow
@pytest.mark.parametrize("swap", [False, True])
def test_a_key_many_times_the_budget_is_never_held_whole(swap):
    hot = keyed([1] * 12_000, text=["x" * 1000] * 12_000)
    sides = [hot, keyed([1, 1], "m")][:: -1 if swap else 1]
    peak, sizes = peak_and_batches(ReduceSideJoin("k")(*sides), memory=1 << 20)
    assert sum(sizes) > 24_000_000
    assert peak < 2 << 20


@pytest.mark.parametrize("strategy", [ReduceSideJoin, ReplicatedJoin, SkewJoin])
@pytest.mark.parametrize("wrap", [str, lambda text: [{"text": text}]])
def test_one_large_record_with_many_matches_comes_in_small_batches(strategy, wrap):
    right = keyed(np.arange(1000), "m", about=[wrap("x" * 20_000)] + [wrap("")] * 999)
    _, sizes = peak_and_batches(strategy("k")(keyed([0] * 500), right), memory=1 << 20)
    assert sum(sizes) > 10_000_000
    assert max(sizes) < 100_000


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_only_the_fields_that_are_used_are_read(strategy):
    site = Site(SAMPLE)
    joined = strategy("UserId", "Id", how="left")(site.comments, site.users)
    narrow = joined.select("Score", "CreationDate_right")
    text = str(narrow.explain())
    if strategy is Join:  # its first passes measure all of the right side, up to a fixed size
        text = text.rpartition("whether this is over")[2]
    assert "CreationDate" in text
    assert "AboutMe" not in text
    assert "Text" not in text
    assert not [stage for stage in run(narrow).stages if "the fields of" in stage.name]


def test_filters_on_either_side_run_before_the_shuffle():
    joined = ReduceSideJoin("k")(keyed(np.arange(100)), keyed(np.arange(100), "m"))
    done = run(joined.filter(mr.field("n") < 10).filter(mr.field("m") < 5))
    assert (shuffled(done), done.outputs[0].count()) == (15, 5)


class Sized(mr.Source):
    """No records, but it claims a size."""

    schema = pa.schema({"k": pa.int64()})

    def __init__(self, megabytes):
        self.size = megabytes << 20

    def splits(self, size):
        return [None]

    def read(self, split, fields):
        return []


@pytest.mark.parametrize(
    ("sizes", "buckets", "how", "pick", "reason"),
    [
        ((900, 16), (0, 0), "left", "ReplicatedJoin", "the right side is"),
        ((1, 850), (0, 0), "inner", "ReplicatedJoin", "the left side is"),
        ((900, 16), (0, 0), "full", "ReduceSideJoin", "how='full'"),
        ((2000, 8500), (0, 0), "inner", "ReduceSideJoin", "no side"),
        ((90_000, 5000), (0, 0), "semi", "BloomJoin", "a filter"),
        ((90_000, 5000), (0, 0), "anti", "ReduceSideJoin", "no side"),
        ((1, 1), (4, 4), "inner", "CompositeJoin", "4 buckets"),
        ((900, 800), (4, 0), "full", "CompositeJoin", "larger side is bucketed"),
    ],
)
def test_join_explains_a_pick_that_no_engine_changes(sizes, buckets, how, pick, reason):
    sides = [mr.read(Sized(size)) for size in sizes]
    sides = [side | Bucket("k", n) if n else side for side, n in zip(sides, buckets, strict=True)]
    for memory in (300, "8GB"):
        with mr.Engine(backend="inline", memory=memory):
            text = " ".join(str(Join("k", how=how)(*sides).explain()).split())
        assert f"Join picked {pick}: " in text
        assert reason in text


def test_worker_processes_give_what_one_process_gives():
    left, right = keyed([1] * 50 + list(range(50))), keyed(np.arange(0, 90, 3), "m")
    joins = [strategy("k", how="left")(left, right).map(dict) for strategy in STRATEGIES]
    with mr.Engine(workers=2, partitions=3, split_size=600) as engine:
        found = [output.collect() for output in engine.run(*joins).outputs]
    assert found == [records(joined, partitions=3) for joined in joins]
