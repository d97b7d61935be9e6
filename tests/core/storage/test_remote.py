"""A failure of transport or permission is named, retried if it may pass, and never skipped."""

import gzip
import io
import itertools
import os
import tarfile
import uuid

import fsspec
import pyarrow as pa
import pyarrow.fs
import pyarrow.parquet as pq
import pytest
from fsspec.implementations.arrow import ArrowFSWrapper

import mrcore as mr
from mrcore.engine.run import settings
from mrcore.stores import remote
from mrcore.stores.staging import Staging
from mrcore.stores.storage import Location
from mrpatterns.summarization import Count
from tests.core.storage.faulty_store import serving

pytest.importorskip("s3fs", reason="s3fs is not installed")

RECORDS = [{"line": f"line {n}"} for n in range(300)]
TEXT = "".join(f"{record['line']}\n" for record in RECORDS).encode()


@pytest.fixture(scope="module")
def server():
    with serving() as store, pytest.MonkeyPatch.context() as patch:
        patch.setenv("AWS_EC2_METADATA_DISABLED", "true")
        patch.setattr(remote, "PAUSES", (0, 0, 0))
        yield store


@pytest.fixture
def store(server):
    parquet = io.BytesIO()
    pq.write_table(pa.Table.from_pylist(RECORDS), parquet)
    server.objects = {
        "a.txt": TEXT,
        "a.txt.gz": gzip.compress(TEXT),
        "a.parquet": parquet.getvalue(),
    }
    server.fault, server.headers, server.sent = lambda verb, key: None, {}, 0
    with mr.Engine(backend="inline"):
        yield server


def opened(store, scheme, name, **options):
    if scheme == "http":
        return mr.read(f"{store.url}/data/{name}", **options)
    return mr.read(f"s3://data/{name}", storage_options=store.s3_options, **options)


@pytest.mark.parametrize("status", [401, 403, 429, 503])
def test_a_web_servers_refusal_is_named(store, status):
    asked = []
    store.fault = lambda verb, key: asked.append(verb) or status
    with pytest.raises(mr.InputError, match=f"the server answered {status} [A-Z]") as error:
        opened(store, "http", "a.txt?key=hush")
    assert "hush" not in str(error.value)
    assert asked.count("GET") == (1 if status < 429 else 4)


@pytest.mark.parametrize("name", ["a.txt", "a.txt.gz", "a.parquet"])
@pytest.mark.parametrize(("scheme", "trouble"), [("http", 503), ("http", "cut"), ("s3", 503)])
def test_a_failure_that_passes_is_retried(store, scheme, name, trouble):
    troubles = itertools.cycle([trouble, trouble, None, None, None])
    store.fault = lambda verb, key: next(troubles)
    assert opened(store, scheme, name).collect() == RECORDS


@pytest.mark.parametrize("name", ["a.txt.gz", "a.parquet"])
@pytest.mark.parametrize("early", [True, False])
@pytest.mark.parametrize(
    ("scheme", "trouble", "message"),
    [("http", 503, "503"), ("http", "cut", "Payload"), ("s3", "ExpiredToken", "ExpiredToken")],
)
def test_a_failure_that_lasts_is_not_skipped_as_bad_data(
    store, scheme, name, early, trouble, message
):
    dataset = None if early else opened(store, scheme, name, on_error="skip")
    store.fault = lambda verb, key: trouble if verb == "RANGE" else None
    with pytest.raises(mr.InputError, match=message) as error:
        (opened(store, scheme, name, on_error="skip") if early else dataset).collect()
    assert "damaged" not in str(error.value)


def test_a_file_that_is_gone_is_not_skipped_as_bad_data(tmp_path):
    mr.from_records(RECORDS).write(tmp_path / "a.parquet")
    dataset = mr.read(tmp_path / "a.parquet", on_error="skip")
    (tmp_path / "a.parquet").unlink()
    with pytest.raises(mr.InputError, match="no such file"):
        dataset.collect()


@pytest.mark.parametrize("scheme", ["http", "s3"])
def test_an_object_that_is_replaced_during_a_run_is_an_error(store, scheme):
    def replace(batch):
        store.objects["a.txt"] = TEXT.upper() if len(batch) else TEXT
        return batch

    with pytest.raises(mr.InputError, match="changed during the run"):
        opened(store, scheme, "a.txt").map_batches(replace).collect()


def test_one_object_needs_no_leave_to_list_and_is_fetched_about_once(store):
    store.objects["big.txt"] = (b"x" * 999 + b"\n") * 8000
    store.fault = lambda verb, key: 403 if verb == "LIST" else None
    with mr.Engine(backend="inline", split_size=1_000_000):
        assert opened(store, "s3", "big.txt").count() == 8000
    assert store.sent < 1.2 * 8_000_000


@pytest.mark.parametrize("name", ["a.txt.gz", "a.txt"])
def test_gzip_as_the_content_encoding_is_unpacked_once(store, name):
    store.objects[name], store.headers = gzip.compress(TEXT), {"Content-Encoding": "gzip"}
    found = opened(store, "http", name, filename="url").collect()
    assert found == [record | {"url": f"{store.url}/data/{name}"} for record in RECORDS]


def test_a_download_has_no_time_limit_but_silence_has(store):
    timeout = Location.of(store.url).store.fs.client_kwargs["timeout"]
    assert timeout.total is None and timeout.sock_read


def test_an_overwrite_whose_deletes_are_refused_fails(store):
    def write(records):
        options = {"storage_options": store.s3_options, "overwrite": True}
        mr.from_records(records).write("s3://data/out", **options)

    write(RECORDS)
    [old] = [key for key in store.objects if key.startswith("out/part")]
    store.fault = lambda verb, key: 403 if (verb, key) == ("DELETE", old) else None
    with pytest.raises(mr.Error, match=f"refused to delete 1 .*{old[4:]}"):
        write(RECORDS[:1])
    store.fault = lambda verb, key: None
    write(RECORDS[:2])
    assert old not in store.objects
    assert opened(store, "s3", "out").collect() == RECORDS[:2]


@pytest.mark.parametrize("scheme", ["memory", "tar"])
def test_two_readers_never_share_a_handle(tmp_path, scheme):
    (tmp_path / "a.txt").write_bytes(content := os.urandom(100_000))
    with tarfile.open(tmp_path / "a.tar", "w") as archive:
        archive.add(tmp_path / "a.txt", "a.txt")
    url = f"tar://a.txt::{tmp_path}/a.tar" if scheme == "tar" else f"memory://{uuid.uuid4()}"
    if scheme == "memory":
        Location.of(url).write(content)
    location = Location.of(url)
    with location.open() as one, location.open() as other:
        start = one.read(50_000)
        if scheme == "tar":  # as another thread might, between a seek and a read
            location.store.fs.fo.close()
        assert (other.read(), start + one.read()) == (content, content)


def test_a_work_dir_may_be_on_a_file_system_of_pyarrows(tmp_path):
    class Wrapped(ArrowFSWrapper):
        protocol, root_marker = "wrapped", ""

        def __init__(self):
            super().__init__(
                pyarrow.fs.SubTreeFileSystem(str(tmp_path), pyarrow.fs.LocalFileSystem())
            )

    fsspec.register_implementation("wrapped", Wrapped, clobber=True)
    with mr.Engine(backend="inline", work_dir="wrapped://work"):
        assert (mr.from_records(RECORDS * 2, splits=2) | Count(by="line")).count() == len(RECORDS)


@pytest.mark.timeout(20)
def test_a_path_with_no_folder_above_it_is_an_error_and_no_endless_loop(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(os, "makedirs", lambda path, **_: os.stat(path))
    with pytest.raises(mr.Error, match="Cannot write"):
        Staging(Location("Z:\\gone\\out"))


@pytest.mark.parametrize(("quota", "limited"), [("100000 100000", True), ("max 100000", False)])
def test_a_containers_quota_limits_the_cores(tmp_path, monkeypatch, quota, limited):
    (tmp_path / "cpu.max").write_text(quota)
    monkeypatch.setattr(settings, "_QUOTAS", [tmp_path / "cpu.max"])
    monkeypatch.setattr("loky.cpu_count", lambda: 1)
    monkeypatch.setattr(os, "sched_getaffinity", lambda pid: range(64), raising=False)
    assert settings.cores() == (1 if limited else 64)
