"""Finding input files: folders, globs, URLs, pipes and compression."""

import bz2
import gzip
import io
import lzma
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pyarrow as pa
import pytest

from mrcore.errors import InputError
from mrcore.formats.reading import open_source
from tests.core.storage.direct import read, write

PACKERS = {
    "gz": gzip.compress,
    "bz2": bz2.compress,
    "xz": lzma.compress,
    "zst": lambda content: pa.compress(content, "zstd", asbytes=True),
}


@pytest.fixture
def folder(tmp_path):
    for name in ["b.txt", "a.TXT", "sub/c.txt", "_x.txt", ".y.txt", "_tmp/z.txt", "sub/.d/e.txt"]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(name + "\n")
    return tmp_path


def lines(paths, **options):
    return [record["line"] for record in read(paths, **options)]


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ("", ["a.TXT", "b.txt", "sub/c.txt"]),
        ("*", ["a.TXT", "b.txt", "sub/c.txt"]),
        ("**", ["a.TXT", "b.txt", "sub/c.txt"]),
        ("*.txt", ["b.txt"]),
        ("**/*.txt", ["b.txt", "sub/c.txt"]),
        ("_*.txt", ["_x.txt"]),
        ("_x.txt", ["_x.txt"]),
        ("_tmp", ["_tmp/z.txt"]),
    ],
)
def test_each_visible_file_is_read_once_in_name_order(folder, root, pattern, expected):
    if "://" in root.url:
        root.fs.put(f"{folder}/", f"{root.path}/", recursive=True)
    assert lines(f"{root.url if '://' in root.url else folder}/{pattern}") == expected


def test_a_list_keeps_its_order_and_its_repeats(folder):
    assert lines([folder / "b.txt", folder / "sub", folder / "b.txt"]) == [
        "b.txt",
        "sub/c.txt",
        "b.txt",
    ]


def test_brackets_in_a_real_name_are_not_a_glob(tmp_path):
    (tmp_path / "[1]").mkdir()
    (tmp_path / "[1]" / "a[2].txt").write_text("x")
    assert lines(tmp_path / "[1]" / "a[2].txt") == lines(tmp_path / "[1]" / "*.txt") == ["x"]


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("absent.csv", "no such file"),
        ("*.csv", "no files to read"),
        ("empty", "no files to read"),
        ("notes.md", "Give format="),
        ("site.7z", "unpack it"),
        ("mixed", "this is .*, but .* is"),
        ("broken", "gone.txt: there is no such file"),
    ],
)
def test_paths_that_cannot_be_read_say_why(tmp_path, name, message):
    for made in ["empty", "mixed", "broken"]:
        (tmp_path / made).mkdir()
    for made in ["notes.md", "site.7z", "mixed/a.txt", "mixed/b.jsonl"]:
        (tmp_path / made).write_text("{}")
    (tmp_path / "broken/gone.txt").symlink_to(tmp_path / "nowhere")
    with pytest.raises(InputError, match=message):
        open_source(tmp_path / name)


def test_bad_arguments_are_refused(folder):
    for options in [{"format": "xls"}, {"on_error": "ignore"}, {"compression": "rar"}]:
        with pytest.raises(ValueError, match=next(iter(options.values()))):
            open_source(folder, **options)
    with pytest.raises(TypeError, match=r"no option 'sep'.*delimiter"):
        open_source(folder, "csv", sep=";")
    with pytest.raises(ValueError, match="no path"):
        open_source([])
    with pytest.raises(TypeError, match="Give a path"):
        open_source(io.StringIO("a,b"))


@pytest.mark.parametrize("extension", PACKERS)
def test_compressed_files_are_read_through_all_their_members(tmp_path, extension):
    path = tmp_path / f"a.TXT.{extension.upper()}"
    path.write_bytes(PACKERS[extension](b"one\n") + PACKERS[extension](b"two\n"))
    assert lines(path, size=4) == ["one", "two"]


@pytest.mark.parametrize("extension", PACKERS)
def test_an_archive_cut_at_any_byte_or_damaged_is_an_error(tmp_path, extension):
    path, packed = tmp_path / f"a.txt.{extension}", PACKERS[extension](b"one\ntwo\n" * 9)
    damaged = [b"plain text, long enough for any header\n", packed[:4] + bytes(9) + packed[14:]]
    for content in [packed[:length] for length in range(len(packed))] + damaged:
        path.write_bytes(content)
        with pytest.raises(InputError, match="cut short or damaged"):
            read(path)


def test_standard_input_is_spooled_privately_and_read_again(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(gzip.compress(b"a\nb\n"))))
    source = open_source("-", "text", compression="gzip")
    for _ in range(2):
        assert sum(len(b) for split in source.splits(1) for b in source.read(split, None)) == 2
    assert os.stat(source.files[0].location.parent.path).st_mode & 0o077 == 0
    assert source.version() is None


def test_a_named_pipe_is_read(tmp_path):
    os.mkfifo(tmp_path / "pipe.txt")
    threading.Thread(target=(tmp_path / "pipe.txt").write_text, args=["a\nb"]).start()
    assert lines(tmp_path / "pipe.txt") == ["a", "b"]


def test_a_web_server_without_ranges_is_read_and_its_query_stays_secret():
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200 if self.path.startswith("/a.txt") else 404)
            self.send_header("Content-Length", "40")
            self.end_headers()
            self.wfile.write(b"one\n" * 10 if self.command == "GET" else b"")

        do_HEAD = do_GET

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}"
        try:
            assert lines(f"{url}/a.txt?key=hush", size=8) == ["one"] * 10
            with pytest.raises(InputError, match="no such file") as error:
                read(f"{url}/b.txt?key=hush")
        finally:
            server.shutdown()
    assert "hush" not in str(error.value)


def test_the_version_follows_the_content(root):
    path = f"{root.url}/a.parquet"
    write(path, {"a": [1]})
    before = open_source(path).version()
    assert before == open_source(path).version() is not None
    write(path, {"a": [2]}, overwrite=True)
    assert open_source(path).version() not in (before, None)


def test_a_local_job_imports_neither_fsspec_nor_pandas(tmp_path):
    (tmp_path / "Posts.xml").write_text('<posts>\n<row Id="1" Body="a" />\n</posts>')
    script = """
import sys, mrcore as mr
for name in ["out", "a.parquet", "a.jsonl", "a.csv", "a.xml"]:
    mr.read("Posts.xml").write(name)
print(mr.read("out").count(), {"fsspec", "pandas"} & set(sys.modules))
"""
    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True)
    assert done.stdout == b"1 set()\n", done.stderr.decode()
