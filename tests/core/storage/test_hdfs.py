"""What can be shown of HDFS with no cluster. tests/hadoop has the rest."""

import contextlib
import http.server
import itertools
import json
import socket
import sys
import threading

import pytest
from hypothesis import given
from hypothesis import strategies as st

import mrcore as mr
from mrcore.formats.files.splits import _cuts
from mrcore.plan import Location
from mrcore.stores.hadoop_settings import new_files
from mrpatterns.meta import Workflow


def test_without_the_extra_the_message_names_it(monkeypatch):
    def no_libhdfs(url, **options):
        raise OSError("Unable to load libhdfs")

    monkeypatch.setitem(sys.modules, "hdfs_native", None)
    monkeypatch.setattr("fsspec.core.url_to_fs", no_libhdfs)
    with pytest.raises(mr.Error, match=r"pip install 'mrpatterns\[hdfs\]'"):
        mr.read("hdfs://127.0.0.1:8020/posts")


def test_a_user_in_the_url_is_refused():
    with pytest.raises(ValueError, match="HADOOP_USER_NAME"):
        Location.of("hdfs://ann@127.0.0.1:8020/posts")


@pytest.fixture
def no_settings(monkeypatch):
    monkeypatch.delenv("HADOOP_CONF_DIR", raising=False)
    monkeypatch.delenv("HADOOP_HOME", raising=False)


@pytest.mark.parametrize("url", ["hdfs:///posts", "hdfs:/posts", "hdfs://127.0.0.1/posts"])
def test_a_url_that_names_no_namenode_is_refused_with_the_way_out(no_settings, url):
    with pytest.raises(mr.Error, match="Write hdfs://host:port/path, or set HADOOP_CONF_DIR"):
        mr.read(url)


@pytest.mark.timeout(30)  # the client's own patience lasts longer
def test_a_namenode_that_is_not_there_is_named(no_settings, monkeypatch):
    monkeypatch.setattr("mrcore.stores.remote.PAUSES", ())
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = f"hdfs://127.0.0.1:{closed.getsockname()[1]}/posts"
        with pytest.raises(mr.InputError, match=f"{url}: .*Connection refused"):
            mr.read(url, storage_options={"dfs.client.failover.sleep.base.millis": 100})


@pytest.mark.parametrize(
    ("name", "value"),
    [("dfs.replication", "0"), ("dfs.blocksize", "big"), ("fs.permissions.umask-mode", "u=all")],
)
def test_a_setting_that_is_not_understood_is_named(name, value):
    with pytest.raises(mr.Error, match=f"{name} is '{value}'"):
        new_files({name: value})


def test_a_store_can_hold_no_checkpoint_or_workflow():
    with pytest.raises(ValueError, match="on a disk or on HDFS"):
        mr.Engine(backend="inline").run(mr.from_records([{"n": 1}]), checkpoint="memory://run")
    with pytest.raises(ValueError, match="on a disk or on HDFS"):
        Workflow("memory://flow")


@given(st.integers(1, 500), st.integers(1, 200), st.integers(1, 200))
def test_a_piece_is_within_one_block_or_is_whole_blocks(length, size, block):
    edges = [0, *_cuts(length, size, block), length]
    for start, stop in itertools.pairwise(edges):
        assert 0 < stop - start <= size
        whole = start % block == 0 and (stop % block == 0 or stop == length)
        assert whole or start // block == (stop - 1) // block


class NameNodes(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked += 1
        if self.server.role == "broken":
            return
        self.send_response(403 if self.server.role == "standby" else 200)
        self.end_headers()
        block = {"offset": 0, "length": 7, "hosts": ["node1", "node2"]}
        self.wfile.write(json.dumps({"BlockLocations": {"BlockLocation": [block]}}).encode())

    def log_message(self, *_):
        pass


def test_blocks_come_from_the_active_namenode_and_a_broken_one_is_asked_once(caplog):
    servers, settings = {}, {}
    with contextlib.ExitStack() as stack:
        for role in "broken", "standby", "active":
            server = stack.enter_context(http.server.HTTPServer(("127.0.0.1", 0), NameNodes))
            server.role, server.asked, servers[role] = role, 0, server
            threading.Thread(target=server.serve_forever, args=[0.01]).start()
            stack.callback(server.shutdown)
            settings[f"dfs.namenode.http-address.lake.{role}"] = f"127.0.0.1:{server.server_port}"
        for name in "a", "b":
            blocks = Location.of(f"hdfs://lake/{name}", settings).blocks()
            assert blocks == [(0, 7, ("node1", "node2"))]
    assert [server.asked for server in servers.values()] == [1, 2, 2]
    assert caplog.text.count("does not answer") == 1
