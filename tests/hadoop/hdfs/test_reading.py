import gzip
import itertools
import json

import pytest

import mrcore as mr
from mrcore.formats.files.splits import pieces_of
from mrcore.formats.reading import open_source
from mrcore.plan import Location
from mrpatterns.stackexchange import read_table
from tests.hadoop.hdfs.files import client_and_path, put, records
from tests.support import SAMPLE

BLOCK = 8192
RECORDS = records(0, 2000)
LINES = "".join(json.dumps(record) + "\n" for record in RECORDS).encode()


@pytest.mark.parametrize("split_size", [3000, BLOCK, 20_000])
def test_splits_follow_blocks(hdfs_dir, split_size):
    url = put(f"{hdfs_dir}/a.jsonl", LINES, block_size=BLOCK)
    pieces = [piece for split in open_source(url).splits(split_size) for piece in pieces_of(split)]
    assert len(pieces) > 2
    for piece in pieces:
        stop = piece.stop or len(LINES)
        assert stop - piece.start <= split_size
        within_one_block = piece.start // BLOCK == (stop - 1) // BLOCK
        assert within_one_block or piece.start % BLOCK == (piece.stop or 0) % BLOCK == 0
    with mr.Engine(backend="inline", split_size=split_size):
        assert mr.read(url).collect() == RECORDS


def test_a_dump_is_read_across_its_blocks(hdfs_dir):
    url = put(f"{hdfs_dir}/Posts.xml", (SAMPLE / "Posts.xml").read_bytes(), block_size=1 << 17)
    with mr.Engine(backend="inline", split_size=1 << 17):
        assert mr.read(url).collect() == mr.read(SAMPLE / "Posts.xml").collect()
        assert read_table(url).collect() == read_table(SAMPLE / "Posts.xml").collect()


def test_webhdfs_says_which_hosts_hold_each_block(hdfs, hdfs_dir, monkeypatch):
    url = put(f"{hdfs_dir}/a b#c%41?.jsonl", LINES, block_size=BLOCK)
    edges = [*range(0, len(LINES), BLOCK), len(LINES)]
    expected = [(start, stop, ("127.0.0.1",) * 2) for start, stop in itertools.pairwise(edges)]
    monkeypatch.delenv("HADOOP_HOME", raising=False)
    monkeypatch.delenv("HADOOP_CONF_DIR", raising=False)
    assert Location.of(url).blocks() == []
    option = {"dfs.namenode.http-address": hdfs.web_url.removeprefix("http://")}
    assert Location.of(url, option).blocks() == expected
    monkeypatch.setenv("HADOOP_CONF_DIR", str(hdfs.conf))
    assert Location.of(url).blocks() == expected
    source = open_source(url)
    assert source.preferred_hosts(source.splits(BLOCK)) == [["127.0.0.1"]] * len(expected)


def test_the_default_file_system_and_a_name_service_are_found(hdfs, hdfs_dir, monkeypatch):
    path = client_and_path(put(f"{hdfs_dir}/a.jsonl", LINES))[1]
    service = {
        "dfs.ha.namenodes.lake": "a",
        "dfs.namenode.rpc-address.lake.a": hdfs.url.removeprefix("hdfs://"),
        "dfs.namenode.http-address.lake.a": hdfs.web_url.removeprefix("http://"),
    }
    assert mr.read(f"hdfs://lake{path}", storage_options=service).collect() == RECORDS
    assert len(Location.of(f"hdfs://lake{path}", service).blocks()) == 1
    monkeypatch.setenv("HADOOP_CONF_DIR", str(hdfs.conf))
    assert mr.read(f"hdfs://{path}").collect() == mr.read(f"hdfs:{path}").collect() == RECORDS
    assert len(Location.of(f"hdfs://{path}").blocks()) == 1


@pytest.mark.parametrize("name", ["c#", "why?", "a;b", "50%25", "two words", "Côte d’Ivoire"])
def test_a_name_is_taken_as_it_is_written(hdfs_dir, name):
    url = put(f"{hdfs_dir}/{name}/{name}.jsonl", LINES)
    assert mr.read(url).count() == mr.read(f"{hdfs_dir}/{name}").count() == len(RECORDS)


def test_folders_and_globs_skip_hidden_names(hdfs_dir):
    put(f"{hdfs_dir}/day=1/a.jsonl", b'{"n": 1}\n')
    put(f"{hdfs_dir}/day=2/a.jsonl.gz", gzip.compress(b'{"n": 2}\n'))
    put(f"{hdfs_dir}/day=2/empty.jsonl", b"")
    put(f"{hdfs_dir}/_temporary/a.jsonl", b'{"n": 3}\n')
    both = [{"n": 1, "day": 1}, {"n": 2, "day": 2}]
    for path in "", "/", "/day=*", "/*/a.*", "/**/*.jsonl*":
        assert mr.read(hdfs_dir + path).collect() == both


def test_what_is_absent_is_named(hdfs_dir):
    put(f"{hdfs_dir}/a.jsonl", LINES)
    for path in "b.jsonl", "no/b.jsonl":
        with pytest.raises(mr.InputError, match=f"{hdfs_dir}/{path}.*no such file"):
            mr.read(f"{hdfs_dir}/{path}")


@pytest.mark.parametrize("path", ["", "/*/*.jsonl", "/private/a.jsonl"])
def test_a_folder_that_may_not_be_listed_is_never_left_out(hdfs_dir, monkeypatch, path):
    put(f"{hdfs_dir}/public/a.jsonl", LINES)
    put(f"{hdfs_dir}/private/a.jsonl", LINES)
    client, folder = client_and_path(hdfs_dir)
    client.set_permission(f"{folder}/private", 0o700)
    monkeypatch.setenv("HADOOP_USER_NAME", "guest")
    with pytest.raises(mr.InputError, match="Permission denied: user=guest") as caught:
        mr.read(hdfs_dir + path, on_error="skip")
    assert ".java" not in str(caught.value)


def test_a_file_that_is_replaced_during_a_run_is_noticed(hdfs_dir):
    url = put(f"{hdfs_dir}/a.jsonl", b'{"n": 1}\n')
    replacing = mr.read(url).map(lambda record: put(url, b'{"n": 2}\n') and record)
    with pytest.raises(mr.InputError, match="changed during the run"):
        replacing.collect()


@pytest.mark.parametrize("name", ["a.jsonl", "a.csv", "a.txt"])
def test_a_file_that_is_being_written_is_not_taken_for_a_short_one(hdfs_dir, name):
    url = put(f"{hdfs_dir}/{name}", b'{"n": 1}\n')
    with Location.of(url).open("ab"), pytest.raises(mr.InputError, match="still being written"):
        mr.read(url, on_error="skip").collect()
