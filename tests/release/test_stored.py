"""What each release stored still opens, whole."""

import json
import shutil
from operator import itemgetter
from pathlib import Path

import pytest

import mrcore as mr
from mrpatterns.filtering import BloomFilter, BloomFiltering
from mrpatterns.joins import Bucket, CompositeJoin
from tests.release import RELEASES, stored
from tests.release.stored import KEYS, LATE_SALES, SALES, SQUARES


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name, autouse=True)
def release(request, tmp_path, monkeypatch):
    """Each test runs in a copy of the release's files."""
    monkeypatch.chdir(shutil.copytree(request.param / "stored", tmp_path / "stored"))
    with mr.Engine(backend="inline"):
        yield


def by_n(dataset):
    return sorted(dataset, key=itemgetter("n"))


def test_partition_folders_give_their_values_back():
    assert by_n(mr.read("partitioned")) == SALES
    for sale in SALES:
        assert mr.read("partitioned").filter(mr.field("tag") == sale["tag"]).collect() == [sale]


def test_buckets_join_with_new_ones_and_need_no_shuffle():
    (mr.from_records(SQUARES).drop("square") | Bucket(["k", "tag"], 3)).write("new")
    run = mr.Engine.current().run(CompositeJoin(["k", "tag"])(mr.read("buckets"), mr.read("new")))
    assert sorted(run.outputs[0], key=itemgetter("k")) == SQUARES
    assert not any(stage.bytes_shuffled for stage in run.stages)


def test_keys_hash_as_they_did():
    hashes = {repr(key): list(mr.plan.hash_key(key)) for key in KEYS}
    assert hashes == json.loads(Path("hashes.json").read_text())


@pytest.mark.parametrize("key", KEYS, ids=repr)
def test_a_bloom_file_holds_its_keys(key):
    bloom = BloomFilter.load("keys.bloom")
    assert key in bloom and "another" not in bloom
    if key != 2**63:  # no field of records has a type for it
        assert (mr.from_records([{"k": key}]) | BloomFiltering("k", "keys.bloom")).count() == 1


def test_a_workflow_goes_on_in_its_folder():
    assert mr.read("workflow/sum").collect() == [{"sum": 6}]
    assert stored.workflow("workflow").run().outputs["sum"].collect() == [{"sum": 6}]
    assert stored.workflow("workflow").run().ran == []
    assert not Path("workflow/.replaced").exists()


def test_an_unfinished_run_ends_with_the_right_records():
    totals = sorted(stored.run_totals("checkpoint").outputs[0], key=itemgetter("odd"))
    assert totals == [{"odd": 0, "total": 2}, {"odd": 1, "total": 4}]


@pytest.mark.parametrize("release", RELEASES[1:], ids=lambda folder: folder.name, indirect=True)
@pytest.mark.parametrize(("path", "format"), [("appended", "parquet"), ("delta", "delta")])
def test_an_appended_output_remembers_its_run_ids(path, format):
    assert by_n(mr.read(path)) == SALES + LATE_SALES
    for run_id in "first", "second", "third":
        stored.append(LATE_SALES, path, run_id, format=format)
    assert by_n(mr.read(path)) == SALES + LATE_SALES * 2
