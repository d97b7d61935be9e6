"""A parameter's value stays inside the quotes around it, and `-check` runs no command."""

from pathlib import Path

import pytest

import mrcore as mr
from mrpatterns import pig

AWKWARD = ["it's", "x' AS (n:int); sh touch ran; b = LOAD 'x", 'a "b"', "end\\", "a\nb", "$x -- y"]


@pytest.mark.parametrize("value", AWKWARD)
@pytest.mark.parametrize(
    "script",
    [
        "a = FOREACH (LIMIT posts 1) GENERATE '<$x>'; DUMP a;",
        "%declare y '<$x'\na = FOREACH (LIMIT posts 1) GENERATE '$y>'; DUMP a;",
        "DEFINE m(r, v) RETURNS b { $b = FOREACH (LIMIT $r 1) GENERATE '<$v>'; };\n"
        "%declare y '$x'\na = m(posts, '$y'); DUMP a;",
        "sh printf %s '(<$x>)'",
        'sh printf %s "(<$x>)"',
        "%declare y `printf %s '$x'`\na = FOREACH (LIMIT posts 1) GENERATE '<$y>'; DUMP a;",
        "%declare y `printf %s \"$x\"`\na = FOREACH (LIMIT posts 1) GENERATE '<$y>'; DUMP a;",
    ],
)
def test_a_value_inside_quotes_stays_inside_them(run, script, value):
    assert "\n".join(run(script, x=value)) == f"(<{value}>)"
    assert not Path("ran").exists()


def test_an_escape_in_text_keeps_its_meaning_and_a_path_has_none(run):
    Path("a\\tb's").write_text("1\t2\n")
    script = "a = LOAD '$input' USING PigStorage('$tab'); DUMP a;"
    assert run(script, input=Path("a\\tb's"), tab="\\t") == ["(1,2)"]


def test_a_value_outside_quotes_is_code_unless_it_is_a_path(run):
    assert run("a = FILTER posts BY $test; DUMP a;", test="user == 'bo'") == ["(bo,1)"]
    with pytest.raises(mr.Error, match="needs quotes"):
        run("rmf $old", old=Path("posts.tsv copy"))
    assert Path("posts.tsv").exists()


def test_a_value_cannot_begin_or_end_backticks(run):
    assert run("%declare y $x\nsh echo '$y'", x="`touch ran`") == ["`touch ran`"]
    with pytest.raises(mr.Error, match="has a backtick"):
        run("a = STREAM posts THROUGH `grep $x`;", x="a`; sh touch ran; --")
    assert not Path("ran").exists()


def test_check_runs_no_command_wherever_it_is_given(folder, cli):
    Path("values").write_text("b=`touch ran`\n")
    Path("other.pig").write_text("%default e `touch ran`\n")
    Path("s.pig").write_text(
        "%declare c `touch ran`\nsh touch ran\nrun -param d=`touch ran` other.pig\n"
        "x = LIMIT (LOAD 'in/$a/$b') $c; STORE (STREAM x THROUGH `touch ran`) INTO 'out';"
    )
    assert "no mistakes" in cli("pig", "-check", "-p", "a=`touch ran`", "-m", "values", "s.pig").err
    assert not Path("ran").exists()


def test_check_says_when_a_mistake_may_come_of_a_command_that_it_did_not_run(folder, cli):
    script = "%declare fields `cat schema`\na = LOAD 'x' AS ($fields);"
    said = cli("pig", "-check", "-e", script, status=1).err
    assert "took 1 for the output of `cat schema`" in said


def test_relations_warn_of_cells_that_cannot_be_read(folder, caplog):
    users = pig.relations("a = LOAD 'posts.tsv' AS (user:int);")["a"]
    assert users.collect() == [{"user": None}] * 3
    assert "could not be read as int" in caplog.text


@pytest.mark.parametrize("flags", ["-dot", "-xml -brief", "-out plan.txt -dot"])
def test_explain_prints_text_whatever_drawing_is_asked_for(run, flags, caplog):
    assert run(f"EXPLAIN {flags} posts;") == run("EXPLAIN posts;") != []
    assert "EXPLAIN ignores" in caplog.text
