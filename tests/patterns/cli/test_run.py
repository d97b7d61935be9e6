"""`mrpatterns run`: its inputs, its outputs and its errors."""

import io
import logging
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

import pyarrow.parquet as pq
import pytest
from lxml import etree

import mrcore as mr
from mrpatterns.cli import main
from mrpatterns.cli.flag_names import with_flags
from tests.support import ROOT, SAMPLE, require_java

POSTS = SAMPLE / "Posts.xml"
MAIN = ["run", "min-max-count", "--field", "CreationDate", "--by", "OwnerUserId"]
ALL = ["run", "filter", "--condition", "True"]


def rows():
    return [row.attrib for row in etree.parse(POSTS).getroot()]


def started(*words, python=("-m", "mrpatterns"), **options):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen([sys.executable, *python, *words], cwd=ROOT, **pipes, **options)


@pytest.fixture
def terminal(monkeypatch):
    monkeypatch.setenv("COLUMNS", "60")
    monkeypatch.setenv("TERM", "dumb")
    return lambda: monkeypatch.setattr(sys.stdout, "isatty", lambda: True)


@pytest.mark.parametrize("path", [POSTS, f"{SAMPLE}:posts"])
def test_the_main_job_prints_every_record_in_a_pipe(cli, path):
    dates = defaultdict(list)
    for row in rows():
        dates[row.get("OwnerUserId") and int(row["OwnerUserId"])].append(row["CreationDate"])
    done = cli(*MAIN, path, "--workers", 2, "--split-size", "300KB", "--partitions", 3)
    found = {r["OwnerUserId"]: (r["min"], r["max"], r["count"]) for r in done.records()}
    assert found == {user: (min(d) + "000", max(d) + "000", len(d)) for user, d in dates.items()}
    assert done.err == ""


@pytest.mark.parametrize("path", [POSTS, f"{SAMPLE}:posts"])
def test_a_type_for_a_dumps_field_is_exact_or_refused(cli, path):
    refused = cli(*ALL, path, "--type", "CreationDate=date", status=1)
    assert re.search("CreationDate=.* is not of type date", refused.err)
    found = cli(*ALL, path, "--type", "Score=text", "--select", "Id,Score").records()
    assert found == [{"Id": int(row["Id"]), "Score": row["Score"]} for row in rows()]


def test_a_table_is_typed_whatever_its_name(cli):
    shutil.copy(POSTS, "renamed.xml")
    (found,) = cli("run", "sum", "renamed.xml", POSTS, "--field", "Score").records()
    assert found == {"sum": 2 * sum(int(row["Score"]) for row in rows())}


def test_fields_are_derived_exploded_filtered_and_selected(cli):
    Path("a.jsonl").write_text('{"n": 1, "tags": ["a", "b"]}\n{"n": 2, "tags": ["b"]}')
    words = "--select 'n,size' --where 'tags == \"b\"' --explode tags --derive size=len(tags)"
    found = cli(*ALL, "a.jsonl", *shlex.split(words)).records()
    assert found == [{"n": 1, "size": 2}, {"n": 2, "size": 1}]


def test_standard_input_and_the_readers_options(cli, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"zip\tn\n123\t-999\n")))
    words = r"- --input-format csv --read delimiter=\t --read nulls=-999 --type zip=text"
    assert cli(*ALL, *words.split()).records() == [{"zip": "123", "n": None}]


def test_formats_in_a_pipe(cli):
    words = [*ALL, POSTS, "--select", "Id,PostTypeId", "--limit", 1, "--format"]
    assert cli(*words, "csv", "--write", "delimiter=;").out == "Id;PostTypeId\n1;1\n"
    assert pq.read_table(io.BytesIO(cli(*words, "parquet").data))["Id"].to_pylist() == [1]


def test_output_is_replaced_only_on_request(cli):
    words = ["run", "count", POSTS, "-o", "out.csv"]
    Path("out.csv").write_text("mine")
    assert "--overwrite" in cli(*words, status=1).err
    assert Path("out.csv").read_text() == "mine"
    assert cli(*words, "--overwrite").out == ""
    assert Path("out.csv").read_text() == f"count\n{len(rows())}\n"


def test_partition_by_writes_folders(cli):
    cli("run", "count", POSTS, "--by", "PostTypeId", "-o", "out", "--partition-by", "PostTypeId")
    kinds = {f"PostTypeId={row['PostTypeId']}" for row in rows()}
    assert set(os.listdir("out")) == {"_SUCCESS", *kinds}


def test_explain_runs_nothing(cli):
    assert "MinMaxCount.reduce" in cli(*MAIN, POSTS, "--explain", "-o", "out.csv").out
    assert os.listdir() == []


def test_counters_and_warnings_go_to_standard_error(cli):
    Path("a.jsonl").write_text('{"k": "\\u001b[2J"}\n{"k":\n')
    words = ["run", "counters", "a.jsonl", "--by", "k", "--group", "keys"]
    assert "--on-error skip" in cli(*words, status=1).err
    done = cli(*words, "--on-error", "skip")
    assert len(done.records()) == 1
    assert done.err.count("mrpatterns: warning: Skipped") == 1
    assert done.err.endswith("keys\n  \\x1b[2J=1\n")
    assert "MALFORMED_RECORDS=1" in cli(*words, "--on-error", "skip", "--counters").err
    assert not logging.getLogger("mrcore").handlers


def test_a_terminal_gets_the_first_rows_and_the_fields_that_fit(cli, terminal):
    terminal()
    lines = cli(*ALL, POSTS, "--rows", 3).out.splitlines()
    assert lines[0].split()[:2] == ["Id", "PostTypeId"]
    assert [line.split()[0] for line in lines[1:4]] == [row["Id"] for row in rows()[:3]]
    assert lines[5] == f"{len(rows()):,} records, {len(rows()) - 3:,} more than shown"
    assert lines[4].startswith("Fields not shown:") and "Body" in lines[4]
    assert max(map(len, lines[:4])) <= 60


@pytest.mark.parametrize("format", ["table", "csv", "jsonl"])
def test_records_cannot_act_on_a_terminal(cli, terminal, format):
    text = "[red]:beer:[/x]\x1b]0;\x07\x9b\u202e"
    mr.from_records([{"[b]\x1b": text}]).write("a.parquet")
    terminal()
    out = cli(*ALL, "a.parquet", "--format", format).out
    assert "[red]:beer:[/x]" in out and "[b]" in out
    assert not set(out) & set("\x1b\x07\x9b\u202e")


def test_parquet_is_kept_from_a_terminal(cli, terminal):
    terminal()
    assert cli(*ALL, POSTS, "--format", "parquet", status=2).data == b""


@pytest.mark.parametrize(
    ("command", "status", "words"),
    [
        ("rn", 2, "rn"),
        ("run minmaxcont P", 2, "Did you mean 'min-max-count'?"),
        ("run sum P", 2, "--field"),
        ("run sum P --field Score --field Id", 2, "--field"),
        ("run sum P --field Scor", 1, "Did you mean 'Score'?"),
        ("run count P --bye x", 2, "--bye"),
        ("run count", 2, "one or more files"),
        ("run count absent.csv", 1, "no such file"),
        ("run count S", 2, "sample:posts"),
        ("run count S:post", 1, "It has: posts"),
        ("run count S:post --read a=b", 2, "takes no --read"),
        ("run count P --backend yarn", 2, "SPARK_LOCAL_IP"),
        ("run join P --left-on Id", 2, "LEFT and RIGHT"),
        ("run top-k P -k ten --field Id", 2, "--k: 'ten' is not a whole number"),
        ("run filter P --condition 'open(1)'", 2, "not allowed"),
        ("run binning P --bins 'Score >= 3'", 2, "NAME=VALUE"),
        ("run summarize P --summaries 'a=sum(Id).x'", 2, "average(Score)"),
        ("run bloom-filtering P --field Id --bloom absent", 1, "absent"),
        ("run count P --memory lots", 2, "lots"),
        ("run count P --workers 0", 2, "at least 1"),
        ("run count P --backend hadoop", 2, "'hadoop'"),
        ("run count P --format yaml", 2, "'yaml' is not a format"),
        ("run count P --partition-by Id", 2, "needs --output"),
    ],
)
def test_an_error_is_one_message(cli, monkeypatch, command, status, words):
    monkeypatch.delenv("SPARK_LOCAL_IP", raising=False)
    monkeypatch.setitem(sys.modules, "pyspark.sql", None)  # so that no session can start
    paths = {"P": POSTS, "S": SAMPLE, "S:post": f"{SAMPLE}:post"}
    done = cli(*(paths.get(word, word) for word in shlex.split(command)), status=status)
    assert done.out == ""
    assert done.err.startswith("mrpatterns: error: ") and done.err.count("\n") == 1
    assert words in done.err


def test_advice_names_options_and_not_arguments(cli):
    Path("dates.csv").write_text("day\n01/02/2020\n")
    Path("data").write_text("x")
    assert "--read date_format=" in cli(*ALL, "dates.csv", status=1).err
    assert "--input-format" in cli(*ALL, "data", status=1).err
    assert with_flags("raise Engine(max_counters=).") == "raise --max-counters."


@pytest.mark.parametrize("cell", ["see row=3", "overwrite=True", "a `quote=None` {}"])
def test_advice_leaves_the_users_data_as_it_is(cli, cell):
    Path("a.csv").write_text(f"n\n1\n2\n{cell}\n")
    warning, error = cli(*ALL, "a.csv").err, cli(*ALL, "a.csv", "--type", "n=int", status=1).err
    assert f"because of {cell!r}" in warning and f"--read {shlex.quote(f'nulls={cell}')}" in warning
    assert f"{cell!r} in field 'n'" in error and "--on-error skip" in error


@pytest.mark.parametrize(
    ("name", "text", "flag"),
    [
        ("a.csv", "n\n1\n2\nnot known\n", "--read"),
        ("a.csv", "n\n1\n2\nNone of it; $HOME\n", "--read"),
        ("a.csv", "the day\n01/02/2020\n", "--read"),
        ("a.csv", "the day\n01/02/2020\n", "--type"),
        ("a.csv", "1,2\n3,4\n", "--read"),
        ("a.csv", 'a,b\n"say \\"hi\\" now",2\n', "--read"),
        ("a.csv", "a,b\n# checked, twice, by me\n1,2\n", "--read"),
        ("a.csv", "who,n\nAnn,1\nBo,2\nTotal,3\n", "--read"),
        ("a.csv", 'n,t\n1,"x\n2,y"\n', "--read"),
        ("a.tsv", "n\tm\n1,234\t2\n", "--read"),
        ("a.json", '[{"a": 1}, {"a": [2]}]', "--type"),
    ],
)
def test_advice_can_be_pasted_into_a_shell(tmp_path, monkeypatch, capsys, name, text, flag):
    monkeypatch.chdir(tmp_path)
    Path(name).write_text(text)
    main([*ALL, name])
    typed = re.search(rf"{flag} ('[^']*'|\S*[^\s.,])", capsys.readouterr().err)[0]
    assert main([*ALL, name, *shlex.split(typed)]) == 0
    assert capsys.readouterr().err == ""


@pytest.mark.slow
@pytest.mark.parametrize(("backend", "module"), [("dask", "distributed"), ("spark", "pyspark")])
def test_a_cluster_is_started_for_the_job(backend, module):
    pytest.importorskip(module)
    if backend == "spark":
        require_java()
    process = started("run", "count", POSTS, "--backend", backend, "--workers", "1")
    assert process.communicate()[0] == b'{"count":%d}\n' % len(rows())


def test_a_closed_pipe_is_one_message():
    with started(*ALL, POSTS) as process:
        process.stdout.read(1)
        process.stdout.close()
        assert process.stderr.read() == b"mrpatterns: the reader closed the pipe\n"
    assert process.returncode == 141


def test_ctrl_c_is_one_message(tmp_path):
    words = [*ALL, "-", "--input-format", "text", "-o", tmp_path / "out.csv"]
    default = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # noqa: E731
    with started(*words, stdin=subprocess.PIPE, preexec_fn=default) as process:
        process.stdin.write(b"line\n" * 100_000)  # returns once the command is reading
        process.send_signal(signal.SIGINT)
        assert process.communicate()[1] == b"mrpatterns: interrupted\n"
    assert process.returncode == 130
    assert os.listdir(tmp_path) == []


def test_a_plain_run_imports_only_what_it_needs():
    code = "import sys, mrpatterns.cli as c; c.main(); print(*sys.modules, file=sys.stderr)"
    modules = set(started(*MAIN, POSTS, python=["-c", code]).communicate()[1].decode().split())
    assert "mrpatterns.summarization" in modules
    slow = {"pandas", "rich", "fsspec", "loky", "lxml", "py7zr", "mrcore.streaming"}
    assert not modules & {*slow, "mrpatterns.joins", "mrpatterns.filtering"}


@pytest.mark.parametrize(
    ("words", "pages"),
    [
        (["run", "count", "in.txt"], ["run.html"]),
        (["streaming", "-input", "in.txt", "-output", "out", "-mapper", "cat"], ["run.html"]),
        (["pig", "-e", "a = LOAD 'in.txt'; DUMP a; DUMP a;"], ["run-2.html", "run.html"]),
    ],
)
def test_a_runs_history_is_saved_as_a_page(cli, words, pages):
    Path("in.txt").write_text("ale\n")
    cli(*words, "--backend", "inline", "--history", "run.html")
    assert sorted(map(str, Path().glob("*.html"))) == pages
    assert "The slowest was task 0" in Path("run.html").read_text()
