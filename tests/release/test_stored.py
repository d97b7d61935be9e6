"""What each release stored still opens, whole."""

import json
import shutil
from operator import itemgetter
from pathlib import Path

import pytest

import mrcore as mr
from mrpatterns.filtering import BloomFilter, BloomFiltering
from mrpatterns.joins import Bucket, CompositeJoin
from tests.release import STORED, stored
from tests.release.stored import KEYS, LATE_SALES, SALES, SQUARES


@pytest.fixture(params=STORED, ids=lambda folder: folder.name, autouse=True)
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


@pytest.mark.parametrize("release", STORED[1:], ids=lambda folder: folder.name, indirect=True)
@pytest.mark.parametrize(("path", "format"), [("appended", "parquet"), ("delta", "delta")])
def test_an_appended_output_remembers_its_run_ids(path, format):
    assert by_n(mr.read(path)) == SALES + LATE_SALES
    for run_id in "first", "second", "third":
        stored.append(LATE_SALES, path, run_id, format=format)
    assert by_n(mr.read(path)) == SALES + LATE_SALES * 2


@pytest.mark.parametrize("release", STORED[1:], ids=lambda folder: folder.name, indirect=True)
@pytest.mark.parametrize("path", ["appended", "delta"])
def test_an_output_takes_upserts_and_new_fields_and_still_knows_its_run_ids(path):
    mended = {"n": 2, "day": None, "tag": "mended", "note": "late"}
    mr.from_records([mended]).write(path, upsert="n", new_fields=True)
    stored.append(SALES, path, "first")
    old = [sale | {"note": None} for sale in SALES + LATE_SALES]
    assert by_n(mr.read(path)) == [old[0], mended, *old[2:]]


@pytest.mark.parametrize("release", STORED[1:], ids=lambda folder: folder.name, indirect=True)
@pytest.mark.parametrize("format", ["parquet", "delta"])
def test_an_appending_step_goes_on_with_the_new_files(format, request):
    output = f"loads/{format}"
    stored.arrive(2)
    if request.node.callspec.params["release"].name == "0.2.0":  # its outputs name no inputs
        with pytest.raises(mr.Error, match=r"limit\(0\)"):
            stored.load(format)
        mr.read("loads/inbox/1.csv", new_for=output).limit(0).write(output, append=True)
        Path(f"loads/flow/.steps/{format}.json").unlink()
    assert [stored.load(format), stored.load(format)] == [[format], []]
    assert by_n(mr.read(output)) == [{"n": 1}, {"n": 2}]
