import itertools
import math

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mrcore as mr
from mrcore import plan
from mrcore.arrays.kernels.numbering import KeyTable
from mrcore.engine.plan import stages
from mrcore.engine.shuffle import combining, exchange, files, merge
from tests.support import comparable, engines, key_order

KEYS = st.sampled_from([None, math.nan, -0.0, 0.0, 1.0, 2.5, -1.0])


def numbered(keys, splits=None):
    records = [{"key": key, "at": at} for at, key in enumerate(keys)]
    return records, mr.from_records(records, splits)


@given(st.lists(KEYS, max_size=60), engines())
def test_one_partition_is_a_stable_sort(keys, engine):
    records, dataset = numbered(keys)
    with engine:
        result = plan.shuffle(dataset, "key", partitions=1).collect()
    assert comparable(result) == comparable(sorted(records, key=lambda r: key_order(r["key"])))


@given(st.lists(KEYS, max_size=60), engines())
def test_each_key_reaches_one_reducer_whole(keys, engine):
    records, dataset = numbered(keys)

    def lists(task, batches):
        for groups in plan.grouped(batches, ["key"]):
            yield plan.batch_of({"all": groups.lists("at")})

    with engine:
        result = plan.map_partitions(
            lists, plan.shuffle(dataset, "key"), reads=["key", "at"]
        ).collect()
    expected = {}
    for record in records:
        expected.setdefault(key_order(record["key"]), []).append(record["at"])
    assert sorted(record["all"] for record in result) == sorted(expected.values())


@given(st.lists(KEYS, max_size=60), engines())
def test_a_combiner_ends_by_seeing_all_of_each_key(keys, engine):
    records, dataset = numbered(keys)
    with engine:
        result = plan.shuffle(dataset, "key", combine=lambda groups: groups.head(2)).collect()
    in_order = sorted(records, key=lambda r: key_order(r["key"]))
    groups = itertools.groupby(in_order, lambda r: key_order(r["key"]))
    expected = [record["at"] for _, group in groups for record in itertools.islice(group, 2)]
    assert sorted(record["at"] for record in result) == sorted(expected)


def test_more_runs_than_the_fan_in_are_merged_in_passes(monkeypatch):
    widths, merge_runs = [], merge._merge
    monkeypatch.setattr(
        merge, "_merge", lambda s, order: widths.append(len(s)) or merge_runs(s, order)
    )
    keys = np.random.default_rng(0).integers(0, 50, 4000).tolist()
    records, dataset = numbered(keys, splits=100)
    run = mr.Engine(backend="inline", memory=3000).run(plan.shuffle(dataset, "key"))
    assert run.outputs[0].collect() == sorted(records, key=lambda record: record["key"])
    assert max(widths) == merge.FAN_IN
    assert len(widths) == 3  # two groups of runs, then what those gave and the last buffer
    assert 1.9 * 4000 < run.counters["mrcore"]["SPILLED_RECORDS"] <= 2 * 4000


@pytest.mark.parametrize(
    "keys",
    [
        np.zeros(30_000, int),
        np.arange(30_000)[::-1],
        np.arange(30_000) % 3,
        np.random.default_rng(0).integers(0, 10_000, 30_000),
    ],
    ids=["one key", "runs apart", "long ties", "runs that overlap"],
)
def test_runs_of_many_frames_merge_in_stable_order(keys):
    table = pa.table({"key": keys, "at": np.arange(len(keys))})
    shuffled = plan.shuffle(mr.from_arrow(table), "key", partitions=1)
    run = mr.Engine(backend="inline", memory="150KB").run(shuffled)
    assert run.counters["mrcore"]["SPILLED_RECORDS"] > len(keys) / 2
    in_order = [record["at"] for record in run.outputs[0].collect()]
    assert in_order == np.argsort(keys, kind="stable").tolist()


def test_one_key_beyond_memory_comes_in_pieces():
    def pieces(task, batches):
        for groups in plan.grouped(batches, ["key"]):
            sizes = [piece.records.nbytes for piece in groups.pieces()]
            yield pa.record_batch({"bytes": [sum(sizes)], "largest": [max(sizes)]})

    dataset = mr.from_arrow(pa.table({"key": np.zeros(200_000, int)}))
    with mr.Engine(backend="inline", memory="100KB"):
        (result,) = plan.map_partitions(pieces, plan.shuffle(dataset, "key")).collect()
    assert result["bytes"] == 1_600_000
    assert result["largest"] < 50_000


def test_many_mappers_and_reducers_are_gathered_in_between(monkeypatch):
    _, dataset = numbered([n % 17 for n in range(500)], splits=100)
    engine = mr.Engine(backend="inline", partitions=5)
    direct = engine.run(plan.shuffle(dataset, "key"))
    monkeypatch.setattr(stages, "MAX_SEGMENTS", 100)
    gathered = engine.run(plan.shuffle(dataset, "key"))
    assert [stage.tasks for stage in gathered.stages] == [100, 10, 5]
    assert gathered.outputs[0].collect() == direct.outputs[0].collect()


def test_a_range_partitioner_sends_nulls_to_the_last_partition():
    ranges = plan.RangePartitioner(["key"], pa.record_batch({"key": [1, 3]}))
    assert ranges(pa.record_batch({"key": [0.5, 1, 2, 3, None]}), 3).tolist() == [0, 1, 1, 2, 2]


def test_a_partition_out_of_range_is_an_error():
    shuffled = plan.shuffle(numbered([1])[1], "key", partitioner=lambda batch, n: [n])
    with mr.Engine(backend="inline"), pytest.raises(mr.Error, match="partitioner must give"):
        shuffled.collect()


@pytest.mark.parametrize("values", [[2**63 - 1, 1], [-(2**63), -1], [2**62] * 4])
def test_integer_sums_never_wrap(values):
    with pytest.raises(mr.Error, match="64-bit"):
        plan.Groups(pa.record_batch({"n": values}), []).sum("n")


def test_a_combiner_that_keeps_many_records_does_linear_work():
    dataset = mr.from_arrow(pa.table({"n": np.arange(20_000)}))
    seen = []

    def keep(groups):
        seen.append(len(groups.records))
        return groups.head(15_000)

    with mr.Engine(backend="inline", memory="12KB"):
        result = plan.shuffle(dataset, None, combine=keep, python=False).to_arrow()
    assert result["n"].to_pylist() == list(range(15_000))
    assert sum(seen) < 8 * 20_000


class Counts(mr.Aggregator):
    """A user's own, whose states start in narrower types than they are combined to."""

    python = False

    def map(self, batch):
        return {"flags": batch["n"].is_valid(), "small": np.full(len(batch), 100, np.int8)}

    def combine(self, groups):
        return {"flags": groups.total("flags"), "small": groups.sum("small")}


@given(engines())
def test_a_state_may_start_in_a_narrower_type_than_it_is_combined_to(engine):
    with engine:
        result = (mr.from_records([{"n": 1}] * 50) | Counts()).collect()
    assert result == [{"flags": 50, "small": 5000}]


def test_a_combiner_that_turns_flags_into_counts_is_refused():
    def total(groups):
        return plan.batch_of({"flag": groups.total("flag")})

    flags = mr.from_records([{"flag": True}] * 3)
    with mr.Engine(backend="inline"), pytest.raises(mr.Error, match="flags in field 'flag'"):
        plan.shuffle(flags, None, combine=total, python=False).collect()


def test_an_empty_batch_does_not_end_the_combining():
    def with_gaps(task, batches):
        for batch in batches:
            yield from (
                part for at in range(len(batch)) for part in (batch[at : at + 1], batch[:0])
            )

    records = plan.map_partitions(with_gaps, mr.from_records([{"key": key} for key in "abca"]))
    with mr.Engine(backend="inline", memory=1):
        unique = plan.shuffle(records, "key", combine=lambda groups: groups.keys).collect()
    assert unique == [{"key": key} for key in "abc"]


def test_a_mapper_hashes_each_record_once_however_often_it_combines(monkeypatch):
    def total(groups):
        calls.append(len(groups))
        return plan.with_columns(groups.keys, {"n": groups.total("n")})

    calls, hashed, number = [], [], KeyTable.number
    monkeypatch.setattr(KeyTable, "number", lambda t, b: hashed.append(len(b)) or number(t, b))
    table = pa.table({"key": np.arange(100_000) % 500, "n": np.ones(100_000, int)})
    shuffled = plan.shuffle(mr.from_arrow(table), "key", combine=total, python=False)
    run = mr.Engine(backend="inline", split_size="1GB", memory="1MB").run(shuffled)
    assert len(calls) > 4
    assert (sum(hashed), run.stages[0].records_shuffled) == (100_000, 500)
    assert set(run.outputs[0].to_arrow()["n"].to_pylist()) == {200}


def test_combining_stops_where_it_saves_nothing_and_the_answer_stands():
    keys = np.append(np.arange(400_000), np.zeros(1000, int))
    seen = []

    def total(groups):
        seen.append(len(groups))
        return plan.with_columns(groups.keys, {"n": groups.total("n")})

    table = pa.table({"key": keys, "n": np.ones(len(keys), int)})
    run = mr.Engine(backend="inline", split_size="1GB").run(
        plan.shuffle(mr.from_arrow(table), "key", combine=total, python=False)
    )
    assert run.stages[0].records_shuffled == len(keys)
    result = run.outputs[0].to_arrow()
    assert np.array_equal(result["key"], np.arange(400_000))
    assert np.array_equal(result["n"], np.bincount(keys))


@pytest.mark.parametrize(("distinct", "seldom"), [(200_000, 1), (190_000, 1), (100_000, 0), (9, 0)])
@pytest.mark.parametrize("mappers", [2, 50])
def test_a_sample_shows_whether_keys_repeat_within_or_between_mappers(distinct, seldom, mappers):
    table = pa.table({"key": np.arange(200_000) % distinct, "same": pa.repeat("ale", 200_000)})
    batches = table.to_batches(200_000 // mappers)
    assert combining.keys_seldom_repeat(batches, ["same", "key"]) == seldom


@pytest.mark.parametrize("memory", ["512MB", "8MB"])
def test_a_reducer_that_skips_early_combining_still_combines_the_few_repeats(memory):
    def total(groups):
        return plan.with_columns(groups.keys, {"n": groups.total("n")})

    keys = np.arange(200_000) * 7 % 199_000
    table = pa.table({"key": keys, "n": np.ones(len(keys), int)})
    with mr.Engine(backend="inline", split_size="1MB", memory=memory):
        totals = plan.shuffle(mr.from_arrow(table), "key", combine=total, python=False).to_arrow()
    assert np.array_equal(totals["key"], np.arange(199_000))
    assert np.array_equal(totals["n"], np.bincount(keys))


def test_a_summary_by_many_fields_gets_reducers_for_its_records_however_they_are_packed(tmp_path):
    fields = {name: np.zeros(1_000_000, np.int8) for name in "abcdef"}
    pq.write_table(pa.table(fields), tmp_path / "packed.parquet")
    packed = mr.read(tmp_path / "packed.parquet")

    def reducers(by):
        return plan.shuffle(packed, list(by), combine=lambda g: g.keys)._node.default_partitions

    assert [reducers("a"), reducers("ab"), reducers("abcdef")] == [1, 1, 2]


@pytest.mark.parametrize(("memory", "on_disk"), [("64MB", False), ("100KB", True)])
def test_a_local_shuffle_skips_the_disk_only_if_it_fits(memory, on_disk, monkeypatch):
    written, write_file = [], exchange.write_file
    monkeypatch.setattr(exchange, "write_file", lambda *a: written.append(a) or write_file(*a))
    monkeypatch.setattr(files, "_held_sizes", {})  # an earlier test's shuffle may still be held
    dataset = mr.from_arrow(pa.table({"n": np.arange(50_000)[::-1]}))
    with mr.Engine(backend="inline", memory=memory):
        result = plan.shuffle(dataset, "n").to_arrow()
    assert np.array_equal(result["n"], np.arange(50_000))
    assert bool(written) == on_disk
    assert not files._held_sizes, "the room is given back when the run ends"
