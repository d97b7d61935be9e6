"""An output on HDFS appears by a rename, whole or not at all."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import mrcore as mr
from mrcore.stores.hdfs import Hdfs
from mrpatterns.filtering import BloomFilter
from tests.core.storage.commit_machine import check_commits
from tests.hadoop.daemons import write_settings
from tests.hadoop.hdfs.files import (
    client_and_path,
    dataset,
    files,
    names,
    numbers_in,
    put,
    records,
)


@pytest.mark.parametrize("name", ["a.parquet", "a.csv.gz", "a.jsonl.zst", "a.xml", "c#/folder"])
def test_what_is_written_is_read_back_and_replaced_only_if_asked(hdfs_dir, name):
    url = f"{hdfs_dir}/new/{name}"
    dataset(0, 10).write(url)
    with pytest.raises(mr.Error, match="already exists"):
        dataset(5, 9).write(url)
    assert mr.read(url).collect() == records(0, 10)
    mr.read(url).filter(mr.field("n") > 4).write(url, overwrite=True)
    assert mr.read(url).collect() == records(5, 10)
    assert not [name for name in files(hdfs_dir) if ".mrcore" in name]


def test_nothing_shows_until_the_commit_and_a_retry_leaves_no_part(hdfs_dir):
    seen = []

    def fails_once(record):
        seen.append([name for name in names(hdfs_dir) if not name.startswith(".")])
        assert len(seen) != 4
        return record

    dataset(0, 4).map(fails_once).write(f"{hdfs_dir}/out")
    assert len(seen) > 4 and not any(seen)
    assert names(hdfs_dir) == ["out"]
    assert names(f"{hdfs_dir}/out") == ["_SUCCESS", "part-00000.parquet", "part-00001.parquet"]


@pytest.mark.parametrize("mode", [{"overwrite": True}, {"append": True}])
def test_a_failed_job_changes_nothing(hdfs_dir, mode):
    dataset(0, 6).write(f"{hdfs_dir}/out")
    before = files(hdfs_dir)
    failing = dataset(6, 12).map(lambda record: record | {"k": 1 // (11 - record["n"])})
    for url in f"{hdfs_dir}/out", f"{hdfs_dir}/another/out":
        with pytest.raises(mr.JobError):
            failing.write(url, **mode)
    assert (names(hdfs_dir), files(hdfs_dir)) == (["out"], before)


def test_hadoop_reads_our_output(hdfs, hdfs_dir):
    mr.from_records([{"line": "a"}, {"line": "é"}], splits=2).write(hdfs_dir, hadoop=True)
    assert names(hdfs_dir) == ["_SUCCESS", "part-00000", "part-00001"]
    assert hdfs.hadoop("fs", "-cat", f"{hdfs_dir}/part-*", encoding="utf-8").stdout == "a\né\n"


@pytest.mark.parametrize("format", ["parquet", "delta"])
def test_records_are_appended_and_partitions_replaced(hdfs_dir, format):
    url = f"{hdfs_dir}/out"
    dataset(0, 6).write(url, format, partition_by="k", append=True)
    for _ in range(2):
        mr.Engine.current().run(dataset(6, 9).sink(url, append=True), run_id="once")
    assert numbers_in(url) == list(range(9))
    mr.from_records([{"n": 30, "k": 0}]).write(url, overwrite="partitions")
    assert numbers_in(url) == [1, 2, 4, 5, 7, 8, 30]
    if format == "parquet":
        assert len(names(f"{url}/k=0")) == 1
    assert names(hdfs_dir) == ["out"]


def test_jobs_that_append_at_once_take_turns(hdfs_dir):
    together = threading.Barrier(4)

    def append(first):
        with mr.Engine(backend="inline"):
            together.wait()
            dataset(first, first + 5).write(f"{hdfs_dir}/out", append=True)

    with ThreadPoolExecutor(4) as threads:
        list(threads.map(append, range(0, 20, 5)))
    assert numbers_in(f"{hdfs_dir}/out") == list(range(20))


@pytest.mark.parametrize("format", ["parquet", "delta"])
def test_jobs_that_overlap_or_fail_leave_what_the_model_does(hdfs_dir, format, tmp_path):
    check_commits(hdfs_dir, format, tmp_path, share=1 / 10, steps=10)


def cut_off_at_rename(monkeypatch, sign):
    """From that rename on, the writer can do nothing but free its lock, as if it were killed."""
    move, remove, dead = Hdfs.mv, Hdfs.rm, []

    def mv(self, source, target, **options):
        if sign in source or (dead and ".lock" not in source):
            dead.append(True)
            raise OSError("cut off")
        move(self, source, target, **options)

    def rm(self, path, recursive=False):
        if dead and ".lock" not in path:
            raise OSError("cut off")
        remove(self, path, recursive)

    monkeypatch.setattr(Hdfs, "mv", mv)
    monkeypatch.setattr(Hdfs, "rm", rm)


@pytest.mark.parametrize("path", ["/data/out", "/data", "/data/o*"])
def test_a_read_puts_back_what_an_overwrite_had_moved(hdfs_dir, monkeypatch, path):
    dataset(0, 6).write(f"{hdfs_dir}/data/out")
    with monkeypatch.context() as patch, pytest.raises(Exception, match="cut off"):
        cut_off_at_rename(patch, ".swap/new")
        dataset(6, 9).write(f"{hdfs_dir}/data/out", overwrite=True)
    assert "out" not in names(f"{hdfs_dir}/data")
    assert numbers_in(hdfs_dir + path) == list(range(6))


def test_the_parts_of_an_append_that_was_cut_short_do_not_count(hdfs_dir, monkeypatch):
    url = f"{hdfs_dir}/out"
    dataset(0, 6).write(url)
    with monkeypatch.context() as patch, pytest.raises(Exception, match="cut off"):
        cut_off_at_rename(patch, "/list-")
        dataset(6, 9).write(url, append=True)
    assert (len(names(url)), numbers_in(url)) == (5, list(range(6)))
    dataset(6, 9).write(url, append=True)
    assert (len(names(url)), numbers_in(url)) == (5, list(range(9)))


def test_other_files_are_never_deleted_and_permissions_stay(hdfs_dir):
    client, path = client_and_path(url := f"{hdfs_dir}/out")
    dataset(0, 6).write(url)
    client.set_permission(path, 0o750)
    dataset(0, 3).write(url, overwrite=True)
    assert client.get_file_info(path).permission == 0o750
    put(f"{url}/notes.txt", b"mine")
    with pytest.raises(mr.Error, match=r"notes\.txt"):
        dataset(0, 6).write(url, overwrite=True)


def test_new_files_follow_the_clusters_settings_and_the_options(hdfs_dir, tmp_path, monkeypatch):
    site = {"fs.permissions.umask-mode": "027", "dfs.blocksize": "1m", "dfs.replication": 3}
    monkeypatch.setenv("HADOOP_CONF_DIR", str(write_settings(tmp_path, hdfs_site=site)))
    dataset(0, 6).write(f"{hdfs_dir}/out", storage_options={"dfs.replication": 1})
    client, path = client_and_path(f"{hdfs_dir}/out")
    part = client.get_file_info(f"{path}/part-00000.parquet")
    assert (part.permission, part.blocksize, part.replication) == (0o640, 1 << 20, 1)
    assert client.get_file_info(path).permission == 0o750


def test_a_name_that_hdfs_refuses_is_reported_in_the_namenodes_words(hdfs_dir):
    with pytest.raises(mr.Error, match=r"Cannot write to \S+/a:b: Invalid path name .*/a:b$"):
        dataset(0, 6).write(f"{hdfs_dir}/a:b")
    assert names(hdfs_dir) == []


def test_a_refusal_and_a_full_quota_are_named(hdfs, hdfs_dir, monkeypatch):
    hdfs.hadoop("dfsadmin", "-setSpaceQuota", "1k", hdfs_dir)
    with pytest.raises(mr.Error, match=r"quota of .* is exceeded") as caught:
        dataset(0, 6).write(f"{hdfs_dir}/out")
    assert ".java" not in str(caught.value)
    monkeypatch.setenv("HADOOP_USER_NAME", "guest")
    with pytest.raises(mr.Error, match=r"Cannot write to .*Permission denied: user=guest"):
        dataset(0, 6).write(f"{hdfs_dir}/out")
    assert names(hdfs_dir) == []


def test_a_bloom_filter_is_saved_and_loaded(hdfs_dir):
    url = f"{hdfs_dir}/c#/seen.bloom"
    for first in 0, 100:
        BloomFilter.from_dataset(dataset(first, first + 5), "n").save(url, overwrite=True)
    loaded = BloomFilter.load(url)
    assert (101 in loaded, 1 in loaded, files(hdfs_dir)) == (True, False, ["c#/seen.bloom"])
