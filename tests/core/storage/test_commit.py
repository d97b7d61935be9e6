"""An output is whole or absent, and replaces only what it may."""

import contextlib
import os

import fsspec
import pyarrow as pa
import pytest

from mrcore.errors import Error, InputError
from mrcore.formats.writing import open_sink
from tests.core.storage.direct import read, tree, write

TABLE = pa.table({"k": ["a", "b"], "n": [1, 2]})
SHAPES = [("out.parquet", {}), ("out", {}), ("out", {"partition_by": "k"})]
shapes = pytest.mark.parametrize(("name", "options"), SHAPES)


def begun(path, **options):
    sink = open_sink(path, **options)
    sink.begin(TABLE.schema, None)
    return sink


def attempt(sink, batches=None):
    return sink.write(iter(batches or TABLE.to_batches()), TABLE.schema, 0)


def failing():
    yield from TABLE.to_batches()
    raise RuntimeError("lost")


@shapes
def test_nothing_can_be_read_before_the_commit(root, name, options):
    attempt(begun(f"{root.url}/{name}", **options))
    with pytest.raises(InputError):
        read(f"{root.url}/{name}")


@shapes
def test_only_the_winning_attempt_is_left(root, name, options):
    sink = begun(f"{root.url}/{name}", **options)
    with pytest.raises(RuntimeError):
        attempt(sink, failing())
    attempt(sink)
    sink.commit([attempt(sink)])
    with pytest.raises(Error, match="the job has ended"):
        attempt(sink)
    assert read(f"{root.url}/{name}") == TABLE.to_pylist()
    assert len(root.files()) == SHAPES.index((name, options)) + 1


@shapes
def test_a_copy_still_writing_at_the_commit_leaves_nothing(root, name, options):
    sink = begun(f"{root.url}/{name}", **options)
    winner = attempt(sink)

    def slow():
        yield from TABLE.to_batches()
        sink.commit([winner])

    with pytest.raises((Error, FileNotFoundError)):
        attempt(sink, slow())
    assert len(root.files()) == SHAPES.index((name, options)) + 1


@shapes
def test_abort_leaves_nothing(root, name, options):
    sink = begun(f"{root.url}/new/deep/{name}", **options)
    attempt(sink)
    sink.abort()
    sink.abort()
    assert root.files() == []
    assert "://" in root.url or os.listdir(root.path) == []


@shapes
def test_the_old_output_stays_until_the_new_is_complete(root, name, options):
    path, old = f"{root.url}/{name}", [{"k": "z", "n": 9}]
    write(path, pa.Table.from_pylist(old), **options)
    before = root.files()
    with pytest.raises(Error, match="overwrite=True"):
        begun(path, **options)
    sink = begun(path, overwrite=True, **options)
    attempt(sink)
    assert read(path) == old
    sink.abort()
    assert (read(path), root.files()) == (old, before)
    write(path, TABLE, overwrite=True, **options)
    assert read(path) == TABLE.to_pylist()
    assert len(root.files()) == SHAPES.index((name, options)) + 1


@shapes
def test_of_two_jobs_the_second_to_finish_is_refused(root, name, options):
    path = f"{root.url}/{name}"
    late = begun(path, **options)
    receipt = attempt(late)
    write(path, TABLE.slice(1), **options)
    with pytest.raises(Error, match="already exists"):
        late.commit([receipt])
    assert read(path) == TABLE.slice(1).to_pylist()


@shapes
def test_an_output_that_no_task_wrote_is_an_error(root, name, options):
    with pytest.raises(Error, match="given up"):
        begun(f"{root.url}/{name}", **options).commit([])
    assert root.files() == []


def test_two_jobs_that_overwrite_never_leave_a_broken_output(root):
    late = begun(f"{root.url}/out", overwrite=True)
    receipt = attempt(late)
    write(f"{root.url}/out", TABLE, overwrite=True)
    with contextlib.suppress(Error):
        late.commit([receipt])
    assert read(f"{root.url}/out") == TABLE.to_pylist()


@pytest.mark.parametrize("name", ["thesis.txt", "part-00007.parquet", ".git/HEAD"])
@pytest.mark.parametrize("was_output", [False, True])
def test_a_users_file_is_never_deleted(root, name, was_output):
    if was_output:
        write(f"{root.url}/out", TABLE)
    with fsspec.open(f"{root.url}/out/{name}", "wb") as file:
        file.write(b"mine")
    with pytest.raises(Error, match="not part of an output"):
        write(f"{root.url}/out", TABLE, overwrite=True)
    assert f"out/{name}" in root.files()


def test_a_file_and_a_folder_never_replace_each_other(tmp_path):
    (tmp_path / "out").write_text("mine")
    (tmp_path / "out.csv").mkdir()
    for name, message in [("out", "is a file"), ("out.csv", "is a folder"), ("out/x", "Cannot")]:
        with pytest.raises(Error, match=message):
            write(tmp_path / name, TABLE, overwrite=True)
    assert tree(tmp_path) == ["out"]


def test_what_a_killed_job_left_does_not_block_the_next(root):
    attempt(begun(f"{root.url}/out"))
    write(f"{root.url}/out", TABLE)
    assert read(f"{root.url}/out") == TABLE.to_pylist()
    assert len([name for name in root.files() if name.startswith("out/")]) == 2


def test_a_failed_swap_puts_the_old_folder_back(tmp_path, monkeypatch):
    write(tmp_path / "out", TABLE)
    rename = os.rename
    monkeypatch.setattr("mrcore.stores.disk.Disk.exchange", lambda *_: False)

    def full_disk(source, target):
        if source.endswith(".swap/new"):
            raise OSError(28, "No space left on device")
        rename(source, target)

    monkeypatch.setattr(os, "rename", full_disk)
    with pytest.raises(Error, match="No space left"):
        write(tmp_path / "out", TABLE.slice(1), overwrite=True)
    assert read(tmp_path / "out") == TABLE.to_pylist()
    assert os.listdir(tmp_path) == ["out"]


@pytest.mark.parametrize("name", ["out", "out.jsonl"])
def test_links_and_permissions_survive_an_overwrite(tmp_path, name):
    write(tmp_path / "real" / name, TABLE)
    (tmp_path / "real" / name).chmod(0o700)
    (tmp_path / name).symlink_to(tmp_path / "real" / name)
    write(tmp_path / name, TABLE.slice(1), overwrite=True)
    assert len(read(tmp_path / "real" / name)) == 1
    assert (tmp_path / name).stat().st_mode & 0o777 == 0o700


def test_a_hadoop_folder_has_every_part_and_an_empty_marker(root):
    none = pa.table({"line": pa.array([], pa.binary())})
    for parts in [[none] * 4, [none, {"line": [b"a\t\xff"]}, none]]:
        write(f"{root.url}/out.txt", *parts, hadoop=True, overwrite=True)
    contents = {name: root.fs.cat(f"{root.path}/{name}") for name in root.files()}
    assert contents == {
        "out.txt/_SUCCESS": b"",
        "out.txt/part-00000": b"",
        "out.txt/part-00001": b"a\t\xff\n",
        "out.txt/part-00002": b"",
    }
    assert read(f"{root.url}/out.txt", types={"line": bytes}) == [{"line": b"a\t\xff"}]


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("a.csv", {"partition_by": "k"}, "no extension"),
        ("a", {"partition_by": ["k", "k"]}, "distinct"),
        ("a", {"format": "xls"}, "not a format"),
        ("a.gz", {}, r"Give write\(format="),
        ("a.csv", {"compression": "gzip"}, "name of one file"),
        ("a", {"compression": "rar"}, "snappy"),
        ("a.csv", {"sep": ";"}, "no option 'sep'"),
        ("a.csv", {"delimiter": "ab"}, "cannot separate"),
        ("a.xml", {"row": "a b"}, "XML allows"),
    ],
)
def test_bad_arguments_are_refused_at_once(tmp_path, name, options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        open_sink(tmp_path / name, **options)
