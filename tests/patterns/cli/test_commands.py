"""The commands other than `run`."""

import gzip
import os
import shlex
import zlib
from pathlib import Path

import py7zr
import pytest

from mrpatterns.stackexchange import Site


def test_help_and_version(cli):
    text = cli("--help").out
    for command in ("run", "list", "generate", "convert", "cache", "streaming", "bloom"):
        assert f" {command} " in text
    assert cli("--version").out.startswith("mrpatterns ")
    assert "-numReduceTasks N" in cli("streaming", "-help").out


def test_a_site_is_generated_packed_converted_and_cleared(cli, monkeypatch, tmp_path):
    monkeypatch.setenv("MRPATTERNS_CACHE", str(tmp_path / "cache"))
    cli("generate", "site", "--posts", 30, "--seed", 1)
    assert "--overwrite" in cli("generate", "site", status=1).err
    with py7zr.SevenZipFile("site.7z", "w") as archive:
        archive.writeall("site")
    assert cli("run", "count", "site.7z:posts").records() == [{"count": 30}]
    assert "site.7z:posts" in cli("run", "count", "site.7z", status=2).err

    cli("convert", "site.7z", "typed", "--backend", "inline")
    assert Site("typed").posts.collect() == Site("site").posts.collect()

    folder, entry = cli("cache").out.splitlines()
    assert folder == str(tmp_path / "cache") and "site-" in entry
    assert "Freed" in cli("cache", "clear").err
    assert cli("cache", "show").out == f"{folder}\n"


def streaming(cli, words, status=0):
    return cli("streaming", *shlex.split(words), "--backend", "inline", status=status)


def parts(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


def test_streaming_leaves_what_hadoop_leaves(cli):
    Path("in").mkdir()
    for name, text in {"in/a": b"b\r\n\xff\r", "in/_no": b"x", "b": b"b\n", "c": b"a"}.items():
        Path(name).write_bytes(text)
    Path("map.sh").write_text("echo reporter:counter:seen,$WHAT,1 >&2; cat")
    words = """-D mapred.job.name='a job' -input in,b -input c c -output out -file map.sh
        -mapper map.sh -reducer "sed s/^/=/" -cmdenv WHAT=files -numReduceTasks 4"""
    assert streaming(cli, words).err == "seen\n  files=4\n"
    expected = [b"=a\t\n=a\t\n", b"=b\t\n=b\t\n", b"=\xff\t\n", b""]  # (31 + byte) % 4
    assert parts("out") == {"_SUCCESS": b""} | {f"part-0000{n}": expected[n] for n in range(4)}
    assert "out already exists" in streaming(cli, words, status=1).err


def test_streaming_properties_reach_the_engine_and_the_output(cli):
    Path("in").write_text("a\nb\n")
    streaming(
        cli,
        """-input in -output out -mapper cat -Dmapreduce.job.reduces=0
        -jobconf mapreduce.input.fileinputformat.split.maxsize=2 -D mapred.output.compress=true
        -D mapred.output.compression.codec=org.apache.hadoop.io.compress.GzipCodec""",
    )
    found = {name: gzip.decompress(content) for name, content in parts("out").items()}
    assert found == {"_SUCCESS": b"", "part-00000.gz": b"a\t\n", "part-00001.gz": b"b\t\n"}


def test_streaming_compresses_with_deflate_and_reads_that_back(cli):
    Path("in").write_text("b\t1\na\t2\n")
    streaming(cli, "-input in -output one -mapper cat -D mapred.output.compress=true")
    assert zlib.decompress(parts("one")["part-00000.deflate"]) == b"a\t2\nb\t1\n"
    streaming(
        cli,
        """-input {one,none} -output two -mapper org.apache.hadoop.mapred.lib.IdentityMapper
        -inputformat org.apache.hadoop.mapred.KeyValueTextInputFormat -reducer 'tr ab AB'""",
    )
    assert parts("two")["part-00000"] == b"A\t2\nB\t1\n"


@pytest.mark.parametrize(
    ("more", "status", "words"),
    [
        ("", 2, "needs -mapper"),
        ("-mapper -reducer cat", 2, "-mapper needs a value"),
        ("-mapper cat -mapper cat", 2, "twice"),
        ("-mapper wc -l", 2, "-l"),
        ("-mapper cat -libjars a.jar", 2, "-libjars is not supported"),
        ("-mapper cat -inputformat SequenceFileInputFormat", 2, "SequenceFileInputFormat"),
        ("-mapper cat -D stream.map.input=rawbytes", 2, "stream.map.input"),
        (
            "-mapper cat -Dmapred.output.compress=true -Dmapred.output.compression.codec=Lzo",
            2,
            "Lzo",
        ),
        ("-mapper cat -input '{in'", 2, "{ is not closed"),
        ("-mapper cat -numReduceTasks two", 2, "'two'"),
        ("-mapper cat -cmdenv A", 2, "NAME=VALUE"),
        ("-mapper false -D mapreduce.map.maxattempts=2", 1, "exited with status 1"),
    ],
)
def test_a_streaming_job_that_cannot_run_says_why_and_leaves_nothing(cli, more, status, words):
    Path("in").write_text("a\n")
    assert words in streaming(cli, f"-input in -output out {more}", status).err
    assert os.listdir() == ["in"]
