"""`mrpatterns pig`, with Pig's flags and the engine's."""

import io
import re
from pathlib import Path

import pytest

from mrpatterns.pig.functions.table import FUNCTIONS, OF_THE_RUN
from tests.support import ROOT

SCRIPT = """%default least 0
posts = LOAD 'posts.tsv' AS (user:chararray, score:int);
good = FILTER posts BY score > $least;
DUMP good;
"""


@pytest.fixture(autouse=True)
def script(folder):
    Path("good.pig").write_text(SCRIPT)
    Path("values").write_text("# the bar\r\nleast = 4  # high\r\n")


@pytest.mark.parametrize(
    "words",
    [
        ["good.pig", "-p", "least=4"],
        ["-x", "local", "-param", "least=4", "-f", "good.pig"],
        ["-param_file", "values", "good.pig"],
        ["--param-file", "values", "good.pig", "--workers=1"],
        ["-exectype=local", "--param=least=4", "--file=good.pig"],
        ["-m", "values", "-brief", "-stop_on_failure", "-file", "good.pig"],
        ["-p", "least=4", "-e", SCRIPT],
        ["-p", "bar=4", "-p", "least=$bar", "good.pig"],
        ["-e", "run -param least=4 good.pig"],
        ["good.pig", "-p", "least=4", "--backend", "inline", "--partitions", "3", "--workers", "1"],
    ],
)
def test_pigs_flags_and_the_engines_work(cli, words):
    done = cli("pig", *words)
    assert done.out == "(ann,5)\n"
    assert done.err == "line 3: good = FILTER posts BY score > 4  ->  Filter\n"


def test_a_param_overrides_a_param_file(cli):
    assert cli("pig", "-p", "least=1", "-m", "values", "good.pig").out == "(ann,5)\n(ann,2)\n"


def test_a_script_may_come_on_standard_input(cli, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO(SCRIPT))
    done = cli("pig", "--quiet")
    assert (done.out.count("\n"), done.err) == (3, "")


def test_check_runs_nothing(cli):
    done = cli("pig", "-check", "good.pig")
    assert (done.out, done.err) == ("", "The script has no mistakes.\n")


def test_the_engines_flags_reach_the_engine(cli):
    script = "a = DISTINCT (LOAD 'posts.tsv'); STORE a INTO 'out';"
    cli("pig", "-e", script, "--partitions", "3")
    assert len(list(Path("out").glob("part-*"))) == 3


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        (["-x", "tez", "good.pig"], 2, "-x tez is not supported. For a cluster, give --backend."),
        (["-dryrun", "good.pig"], 2, "The flag -dryrun is not supported."),
        (["good.pig", "-p"], 2, "-p needs a value."),
        (["good.pig", "good.pig"], 2, "Give one script"),
        (["good.pig", "-p", "least"], 1, "A parameter is given as NAME=VALUE"),
        (["absent.pig"], 1, "Cannot read absent.pig"),
        (["good.pig", "-p", "least=x"], 1, "good.pig, line 3, column 32: There is no field x."),
    ],
)
def test_a_wrong_command_is_one_message(cli, words, status, message):
    assert message in cli("pig", *words, status=status).err


def test_the_manuals_examples_print_what_it_shows(cli):
    page = (ROOT / "docs" / "pig.md").read_text()
    Path("totals.pig").write_text(re.findall(r"(?s)```pig\n(.*?)```", page)[0])
    Path("posts.tsv").write_text("ann\t5\nbo\t1\nann\t2\ncy\t0\n")
    good, wrong = re.findall(r"(?s)\$ mrpatterns (.*?)\n(.*?)```", page)
    for (command, shown), status in [(good, 0), (wrong, 1)]:
        done = cli(*command.split(), status=status)
        assert done.err + done.out == shown


def test_the_manual_lists_the_functions_that_there_are():
    page = (ROOT / "docs" / "pig.md").read_text()
    listed = re.findall(r"`(\w+)`", page.partition("| Functions of")[2].partition("###")[0])
    assert sorted(listed) == sorted([*FUNCTIONS, *OF_THE_RUN])


@pytest.mark.parametrize(
    ("text", "unread"),
    [
        ("1\t2024-05-01\n\t\n", []),
        ("1\t01/05/2024\n", ["datetime"]),
        ("1;2024-05-01\n", ["int"]),
        ("id\tday\n1\t2024-05-01\n", ["datetime", "int"]),
    ],
)
def test_a_cell_that_becomes_null_is_warned_of(cli, text, unread):
    Path("in").write_text(text)
    said = cli("pig", "--quiet", "-e", "a = LOAD 'in' AS (id:int, day:datetime); DUMP a;").err
    assert sorted(re.findall("could not be read as (.*?), and became null", said)) == unread


@pytest.mark.parametrize("loader", ["PigStorage(',')", "CSVExcelStorage()"])
@pytest.mark.parametrize(
    ("text", "warning"),
    [
        (b"\nann,5\nbo\ncy,\n", None),
        (b"\n\n", None),
        (b"ann;5\nbo;1\n", "Some lines have no ','"),
        (b"ann,five\n", "could not be read as int"),
        ("José,5\n".encode("cp1252"), "is not UTF-8"),
    ],
)
def test_a_file_that_is_not_as_the_load_says_is_warned_of(cli, loader, text, warning):
    Path("in").write_bytes(text)
    script = f"a = LOAD 'in' USING {loader} AS (user:chararray, score:int); DUMP a;"
    said = cli("pig", "--quiet", "-e", script).err.splitlines()
    assert [warning in line for line in said] == ([True] if warning else [])


@pytest.mark.parametrize(("text", "kind"), [('{"id": "one"}', "int"), ('[\n{"id": 1}\n]', "tuple")])
def test_json_that_becomes_null_is_warned_of(cli, text, kind):
    Path("in").write_text(text)
    said = cli("pig", "-e", "a = LOAD 'in' USING JsonLoader('id:int'); DUMP a;").err
    assert f"could not be read as {kind}," in said


def test_data_in_utf_16_is_refused(cli):
    Path("posts.tsv").write_text("ann\t5\n", "utf-16")
    assert "is in UTF-16. Save it as UTF-8." in cli("pig", "good.pig", status=1).err
