"""Stored buckets join with no shuffle, and never wrongly."""

import json
import shutil
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import mrcore as mr
from mrcore import plan
from mrpatterns.joins import Bucket, CompositeJoin, Join
from mrpatterns.joins.bucket import layout
from tests.patterns.joins.reference import HOWS, bag, nested_loops, records, run, shuffled

LEFT = pa.table({"k": [n % 20 or None for n in range(60)], "n": range(60)})
RIGHT = pa.table({"id": [float(n) for n in range(10, 30)], "m": range(20)})
INNER = bag(nested_loops(LEFT, RIGHT, ["k"], ["id"], "inner"))


@pytest.fixture
def store(tmp_path):
    def stored(table, on, buckets):
        path = tmp_path / f"{on}-{buckets}"
        run((mr.from_arrow(table) | Bucket(on, buckets)).sink(path))
        return mr.read(path)

    return stored


@pytest.mark.parametrize("how", HOWS)
@pytest.mark.parametrize(("join", "buckets"), [(CompositeJoin, 3), (Join, 25)])
def test_stored_buckets_join_with_no_shuffle(store, how, join, buckets):
    joined = join("k", "id", how=how)(store(LEFT, "k", buckets), store(RIGHT, "id", buckets))
    done = run(joined, partitions=2, split_size=64)
    assert [(stage.tasks, stage.records_shuffled) for stage in done.stages] == [(buckets, 0)]
    assert bag(done.outputs[0]) == bag(nested_loops(LEFT, RIGHT, ["k"], ["id"], how))


def test_the_result_is_bucketed_for_the_next_join(store):
    join, right = CompositeJoin("k", "id", how="semi"), store(RIGHT, "id", 3)
    done = run(join(join(store(LEFT, "k", 3), right), right))
    assert (shuffled(done), done.outputs[0].count()) == (0, 30)


def test_unlike_buckets_are_bucketed_again(store):
    left, right = store(LEFT, "k", 5), store(RIGHT, "id", 3)
    for other in (right, store(RIGHT, "m", 5), mr.from_arrow(RIGHT)):
        done = run(CompositeJoin("k", "id")(left, other))
        assert (shuffled(done), bag(done.outputs[0])) == (len(RIGHT), INNER)


def test_a_changed_key_is_bucketed_again(store):
    left = store(LEFT, "k", 3).with_fields(k=mr.field("k") + 1)
    joined = CompositeJoin("k", "id")(left, store(RIGHT, "id", 3))
    expected = nested_loops(left.to_arrow(), RIGHT, ["k"], ["id"], "inner")
    assert bag(records(joined)) == bag(expected)


def edit_manifest(folder, edit):
    manifest = json.loads((folder / "_SUCCESS").read_text())
    edit(manifest)
    (folder / "_SUCCESS").write_text(json.dumps(manifest))


def reverse_rows(folder):
    part = folder / "part-00001.parquet"
    pq.write_table(pq.read_table(part).sort_by([("k", "descending")]), part)


@pytest.mark.parametrize(
    ("alter", "message"),
    [
        (reverse_rows, "has changed"),
        (lambda folder: (folder / "part-00001.parquet").unlink(), "part-00001"),
        (lambda folder: edit_manifest(folder, lambda m: m["parts"].reverse()), "key of another"),
        (lambda folder: edit_manifest(folder, lambda m: m["parts"].pop()), "differ in their"),
    ],
)
def test_altered_buckets_are_an_error(store, tmp_path, alter, message):
    store(LEFT, "k", 3)
    alter(tmp_path / "k-3")
    with pytest.raises(mr.Error, match=message):
        records(CompositeJoin("k", "id")(mr.read(tmp_path / "k-3"), store(RIGHT, "id", 3)))


@pytest.mark.parametrize("claim", [{"version": 2}, {"buckets": "3"}, {"buckets": 0}, {"salt": 1}])
def test_a_layout_that_is_not_understood_is_not_used(store, tmp_path, claim):
    store(LEFT, "k", 3)
    edit_manifest(tmp_path / "k-3", lambda manifest: manifest["layout"].update(claim))
    done = run(CompositeJoin("k", "id")(mr.read(tmp_path / "k-3"), store(RIGHT, "id", 3)))
    assert (shuffled(done), bag(done.outputs[0])) == (57, INNER)


@pytest.mark.parametrize(
    ("buckets", "batches", "message"),
    [(1, [[2, 1]], "not sorted"), (1, [[1, 3], [], [2]], "not sorted"), (2, [[1]], "1, not 2")],
)
def test_a_false_claim_is_caught_as_the_records_pass(buckets, batches, message):
    def make(task, _):
        return (pa.record_batch({"k": pa.array(keys, pa.int64())}) for keys in batches)

    made = plan.map_partitions(make, mr.from_arrow(LEFT))
    claimed = plan.annotate(made, layout=layout(["k"], buckets))
    with pytest.raises(mr.Error, match=message):
        records(CompositeJoin("k")(claimed, claimed))


def test_buckets_stored_by_version_1_still_join_with_new_ones(store, tmp_path):
    old = shutil.copytree(Path(__file__).parent / "version-1", tmp_path / "old")
    keys = pa.table({"k": range(12), "tag": [f"tag-{n % 5}" for n in range(12)]})
    done = run(CompositeJoin(["k", "tag"])(mr.read(old), store(keys, ["k", "tag"], 3)))
    assert shuffled(done) == 0
    assert sorted(record["square"] for record in done.outputs[0]) == [n * n for n in range(12)]
