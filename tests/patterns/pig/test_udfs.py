"""The user's functions, in CPython."""

from pathlib import Path

import pytest

import mrcore as mr

UDFS = """\
from pig_util import outputSchema

@outputSchema("shout:chararray")
def shout(text):
    return f"{text.upper()}!"

@outputSchema("n:int")
def count(*values):
    return len(values)

@outputSchema("share:double")
def share(score):
    return 1 / (score - 1)
"""


@pytest.fixture
def call(run):
    Path("mine.py").write_text(UDFS)

    def call(expressions, relation="posts"):
        register = "REGISTER 'mine.py' USING streaming_python AS mine;"
        return run(f"{register}\na = FOREACH {relation} GENERATE {expressions}; DUMP a;")

    return call


def test_a_function_for_streaming_python_runs_as_python_3(call):
    assert call("mine.shout(user)") == ["(ANN!)", "(BO!)", "(ANN!)"]


def test_a_function_takes_no_arguments_nulls_or_all_fields(call):
    assert call("mine.count(), mine.count(null), mine.count(*)") == ["(0,1,2)"] * 3
    assert call("mine.count(*), mine.count($1 ..)", "(LOAD 'posts.tsv')") == ["(2,1)"] * 3


def test_an_exception_names_the_arguments_and_the_line(call):
    with pytest.raises(mr.Error, match=r"share\(1\) failed. .*mine.py, line 13: ZeroDivisionError"):
        call("mine.share(score)")


def test_a_condition_guards_a_function(call):
    assert call("(score == 1 ? 0.0 : mine.share(score))") == ["(0.25)", "(0.0)", "(1.0)"]
    kept = "(FILTER posts BY score != 1 AND mine.share(score) < 1)"
    assert call("user, score", kept) == ["(ann,5)"]


def test_a_wrong_call_is_found_before_the_job(call):
    with pytest.raises(mr.Error, match=r"column 28: mine.shout takes \(text\), and is given 2"):
        call("mine.shout(user, 1)")
    with pytest.raises(mr.Error, match=r"Did you mean mine\.shout\?"):
        call("mine.shuot(user)")


def returning(run, value, type):
    source = f"import numpy\n@outputSchema('n:{type}')\ndef f(x): return {value}"
    Path("u.py").write_text(source)
    return run("REGISTER u.py USING jython AS u; a = FOREACH posts GENERATE u.f(1); DUMP a;")[0]


@pytest.mark.parametrize(
    ("value", "type", "printed"),
    [
        ("numpy.int64(7)", "long", "(7)"),
        ("2.0", "int", "(2)"),
        ("'12'", "int", "(12)"),
        ("None", "int", "()"),
        ("5", "chararray", "(5)"),
        ("numpy.arange(2)", "{(i:int)}", "({(0),(1)})"),
        ("{'k': numpy.float32(0.5)}", "map[]", "([k#0.5])"),
    ],
)
def test_a_result_is_cast_to_its_declared_type(run, value, type, printed):
    assert returning(run, value, type) == printed


@pytest.mark.parametrize(
    ("value", "type"),
    [
        *[(value, "int") for value in ["'abc'", "2**32 + 5", "2.9", "'2.9'", "float('nan')"]],
        ("object()", "double"),
        ("(1, 2, 3)", "(a:int, b:int)"),
        ("[1, 'x']", "{(i:int)}"),
        ("{'k': 0.5}", "map[long]"),
        ("5", "{(i:int)}"),
    ],
)
def test_a_result_that_would_be_null_cut_or_wrapped_is_an_error(run, value, type):
    with pytest.raises(mr.Error, match=r"f\(1\) returned .* does not fit the type"):
        returning(run, value, type)


def test_python_2_is_refused_with_its_line(run):
    Path("old.py").write_text("def f(x):\n    print x\n")
    with pytest.raises(mr.Error, match=r"old.py, line 2: SyntaxError.*It is run as Python 3"):
        run("REGISTER old.py USING jython AS old;")
