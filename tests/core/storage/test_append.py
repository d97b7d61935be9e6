"""A folder grows, or has some partitions replaced, whole or not at all."""

import dataclasses
import shutil
import threading
from pathlib import Path

import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mrcore as mr
from mrcore.formats.files.manifest import Manifest
from mrcore.formats.writing import open_sink
from mrcore.stores import lease
from mrcore.stores.storage import Location
from tests.core.storage.direct import read, write
from tests.support import engines, key_order

A, B = pa.table({"k": ["a", "b"], "n": [1, 2]}), pa.table({"k": ["b", "c"], "n": [3, 4]})


def written(path, table, **options):
    """A job that has written its records, and the call that commits it."""
    sink = open_sink(path, **options)
    sink.begin(table.schema, None)
    receipt = sink.write(iter(table.to_batches()), table.schema, 0)
    return lambda: sink.commit([receipt])


def numbers(path):
    return [record["n"] for record in read(path)]


def assert_no_litter(root):
    parts = Manifest.load(Location.of(f"{root.url}/out")).parts
    assert sorted(root.files()) == sorted(["out/_SUCCESS", *(f"out/{p.path}" for p in parts)])


KEYS = st.sampled_from(["a", "A", "c#", "é", "", None])
RECORDS = st.lists(st.fixed_dictionaries({"k": KEYS, "n": st.integers(0, 9)}), max_size=6)
MODES = st.sampled_from([{"append": True}, {"overwrite": "partitions"}, {"overwrite": True}])


@pytest.mark.slow
@given(
    history=st.lists(st.tuples(MODES, RECORDS), min_size=2, max_size=4),
    format=st.sampled_from(["parquet", "csv", "jsonl"]),
    key=st.sampled_from(["k", None]),
    engine=engines(),
)
def test_any_history_of_writes_gives_what_lists_do(root, history, format, key, engine):
    Location.of(path := f"{root.url}/out").remove()
    expected = []
    for mode, records in history:
        if mode.get("overwrite") == "partitions" and key:
            expected = [old for old in expected if old["k"] not in [new["k"] for new in records]]
        elif mode.get("overwrite") is True:
            expected = []
        else:
            mode = {"append": True}
        expected = sorted(expected + records, key=lambda record: key_order(key and record[key]))
        with engine:
            mr.from_arrow(pa.Table.from_pylist(records, A.schema)).write(path, format, key, **mode)
            assert mr.read(path).collect() == expected
        assert_no_litter(root)


@pytest.mark.parametrize("key", ["k", None])
@pytest.mark.parametrize("exists", [True, False])
def test_two_appends_at_once_both_land(root, key, exists):
    path = f"{root.url}/out"
    if exists:
        write(path, A.slice(0, 0), partition_by=key)
    commits = [written(path, table, append=True, partition_by=key) for table in (A, B)]
    for commit in commits:
        commit()
    assert numbers(path) == [1, 2, 3, 4]
    assert_no_litter(root)


def test_many_appends_on_threads_all_land(tmp_path):
    def append(n):
        write(tmp_path / "out", {"n": [n]}, append=True)

    threads = [threading.Thread(target=append, args=[n]) for n in range(12)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert sorted(numbers(tmp_path / "out")) == list(range(12))


def test_an_append_that_an_overwrite_overtakes_lands_after_it_or_is_refused(root):
    write(path := f"{root.url}/out", A)
    commit = written(path, A, append=True)
    write(path, B, overwrite=True)
    if "://" in path:
        with pytest.raises(mr.Error, match="Another job"):
            commit()
    else:
        commit()
    assert numbers(path) == ([3, 4] if "://" in path else [3, 4, 1, 2])
    assert_no_litter(root)


def test_two_first_appends_that_disagree_do_not_mix(root):
    path = f"{root.url}/out"
    commit = written(path, A, append=True, partition_by="k")
    write(path, B, append=True)
    with pytest.raises(mr.Error, match="another layout"):
        commit()
    assert numbers(path) == [3, 4]


@pytest.mark.parametrize("kind", [pa.int8(), pa.float32()])
def test_parts_do_not_join_a_folder_that_has_got_other_types_meanwhile(root, kind):
    path = f"{root.url}/out"
    commit = written(path, pa.table({"n": [2**40 + 1]}), append=True)
    write(path, pa.table({"n": pa.array([1], kind)}), append=True)
    with pytest.raises(mr.Error, match="another layout"):
        commit()
    assert numbers(path) == [1]
    assert_no_litter(root)


def test_a_field_of_nulls_may_get_its_type_from_another_append_meanwhile(root):
    path = f"{root.url}/out"
    commit = written(path, pa.table({"k": [None], "n": [0]}), append=True)
    write(path, A, append=True)
    commit()
    assert numbers(path) == [1, 2, 0]


@pytest.mark.parametrize("mode", [{}, {"append": True}, {"overwrite": True}])
def test_a_write_to_one_partition_deletes_no_part_of_the_whole(root, mode):
    path = f"{root.url}/out"
    write(path, A, partition_by="k")
    with pytest.raises(mr.Error, match=r"is a partition of|not part of an output"):
        write(f"{path}/k=a", pa.table({"n": [9]}), **mode)
    write(f"{path}/k=z", pa.table({"n": [9]}), **mode)
    assert numbers(path) == [1, 2, 9]


def test_the_marker_of_a_killed_job_expires_and_a_slow_job_loses_its_turn(monkeypatch, tmp_path):
    monkeypatch.setattr(lease, "SECONDS", 0.1)
    path = f"memory://{tmp_path}/out"
    with lease.Lease(Location.of(path).store, Location.of(path).path) as slow:
        write(path, A, append=True)
        with pytest.raises(mr.Error, match="took over"):
            slow.renew()
    assert numbers(path) == [1, 2]


@pytest.mark.parametrize(
    ("records", "options", "message"),
    [
        ({"k": ["x"], "m": [1]}, {}, "have a field 'm'"),
        ({"k": ["x"], "n": ["1"]}, {}, "string in the records and int8"),
        ({"k": ["x"], "n": [1.5]}, {}, "double in the records"),
        ({"k": ["x"], "n": [300]}, {}, "cannot be int8"),
        ({"k": ["x"], "n": [1]}, {"format": "csv"}, r"Give write\(format='parquet'"),
        ({"k": ["x"], "n": [1]}, {"partition_by": "n"}, "partitioned by k"),
    ],
)
def test_records_that_do_not_fit_are_refused(root, records, options, message):
    write(path := f"{root.url}/out", {"k": ["a"], "n": pa.array([1], pa.int8())}, partition_by="k")
    with pytest.raises(mr.Error, match=message):
        write(path, records, append=True, **options)
    assert read(path) == [{"k": "a", "n": 1}]
    assert_no_litter(root)


@pytest.mark.parametrize("format", ["parquet", "csv", "jsonl"])
def test_fields_may_be_absent_reordered_or_at_last_known(root, format):
    path = f"{root.url}/out"
    with mr.Engine(backend="inline"):
        for records in [], [{"n": 1, "late": None}], [{"late": "x", "n": 2}], [], [{"n": 3}]:
            mr.from_records(records).write(path, format, append=True)
    assert read(path) == [{"n": 1, "late": None}, {"n": 2, "late": "x"}, {"n": 3, "late": None}]


@pytest.mark.parametrize("format", ["parquet", "csv", "jsonl"])
def test_a_partitioned_folder_may_start_with_no_records_and_no_fields(tmp_path, format):
    def add(records):
        mr.from_records(records).write(tmp_path / "out", format, partition_by="k", append=True)
        return mr.read(tmp_path / "out").collect()

    with mr.Engine(backend="inline"):
        with pytest.raises(mr.Error, match="takes every field"):
            add([{"k": None}])
        assert add([]) == add([]) == []
        assert add(A.to_pylist()) == add([]) == A.to_pylist()


def test_other_options_and_other_programs_outputs_are_refused(tmp_path):
    write(tmp_path / "csv", A, format="csv", delimiter=";")
    with pytest.raises(mr.Error, match="other options"):
        write(tmp_path / "csv", A, format="csv", append=True)
    write(tmp_path / "hadoop", {"line": ["a"]}, hadoop=True)
    with pytest.raises(mr.Error, match="another program's"):
        write(tmp_path / "hadoop", {"line": ["b"]}, format="text", append=True)


def test_a_folder_that_has_lost_a_part_is_not_added_to(root):
    write(path := f"{root.url}/out", A)
    root.fs.rm(f"{root.path}/{root.files()[-1]}")
    with pytest.raises(mr.Error, match="lost its part"):
        write(path, B, append=True)


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("out.csv", {"append": True}, "Only a folder"),
        ("out", {"append": True, "hadoop": True}, "Only a folder"),
        ("out", {"append": True, "overwrite": True}, "not both"),
        ("out", {"append": "no"}, "True or False"),
        ("out", {"overwrite": "partition"}, 'or "partitions"'),
        ("out", {"overwrite": "partitions"}, "needs partition_by"),
    ],
)
def test_a_mode_that_makes_no_sense_is_refused(tmp_path, name, options, message):
    with pytest.raises((ValueError, TypeError, mr.Error), match=message):
        write(tmp_path / name, A, **options)


@pytest.mark.parametrize("name", ["days", "buckets"])
def test_a_folder_of_the_first_release_can_be_appended_to(tmp_path, name):
    shutil.copytree(Path(__file__).parent / "version-1" / name, tmp_path / name)
    with mr.Engine(backend="inline"):
        before = mr.read(tmp_path / name).collect()
        mr.read(tmp_path / name).write(tmp_path / name, append=True)
        after = mr.read(tmp_path / name)
        assert sorted(after.collect(), key=str) == sorted(before * 2, key=str)
    assert mr.plan.layout_of(after) is None  # its parts are no longer buckets


def test_parts_that_the_first_release_kept_in_two_folders_survive_in_one(tmp_path):
    write(tmp_path / "out", {"k": ["", None], "n": [1, 2]}, partition_by="k")
    manifest = Manifest.load(Location.of(tmp_path / "out"))
    paths = ["k=/part-00000.parquet", "k=__HIVE_DEFAULT_PARTITION__/part-00000.parquet"]
    (tmp_path / "out" / "k=").mkdir()
    for at, (part, path) in enumerate(zip(manifest.parts, paths, strict=True)):
        (tmp_path / "out" / part.path).rename(tmp_path / "out" / path)
        manifest.parts[at] = dataclasses.replace(part, path=path)
    (tmp_path / "out" / "_SUCCESS").write_bytes(manifest.encode())
    write(tmp_path / "out", B, append=True)
    assert numbers(tmp_path / "out") == [1, 3, 4, 2]


def test_a_run_that_resumes_after_its_commit_appends_nothing(root, tmp_path):
    path, engine = f"{root.url}/out", mr.Engine(backend="inline")
    for table in A, A, B:
        engine.run(mr.from_arrow(table).sink(path, append=True), checkpoint=tmp_path)
    assert numbers(path) == [1, 2, 3, 4]
    assert_no_litter(root)
