"""The benchmark's 22 questions of TPC-H, on tiny tables with their decimals, beside DuckDB."""

import pytest

import mrcore as mr
from benchmarks import tpch
from benchmarks.programs.tpch import duck, ours

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """At this scale, every question's answer has records."""
    return str(tpch.tables(tmp_path_factory.mktemp("tpch"), 0.02))


@pytest.mark.parametrize("question", tpch.QUESTIONS)
def test_the_answer_is_duckdbs(question, folder):
    expected = duck.answer(question, folder).fetchall()
    with mr.Engine(backend="inline"):
        found = [tuple(record.values()) for record in ours.answer(question, folder)]
    assert expected and None not in expected[0]
    assert tpch.same_rows(found, expected)
