from pathlib import Path

import pytest

import mrcore as mr
from mrpatterns import pig
from tests.patterns.cli.conftest import cli  # noqa: F401

collect_ignore = ["scripts"]  # its Python is for Pig to register, and cannot be imported

POSTS = "posts = LOAD 'posts.tsv' AS (user:chararray, score:int);\n"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The working folder, with `posts.tsv` in it, and an engine that starts no process."""
    monkeypatch.chdir(tmp_path)
    Path("posts.tsv").write_text("ann\t5\nbo\t1\nann\t2\n")
    with mr.Engine(backend="inline"):
        yield tmp_path


@pytest.fixture
def run(folder, capfd):
    """Runs statements after a first line that loads `posts`, and gives the printed lines."""

    def run(statements, **params):
        pig.run(POSTS + statements, params)
        return capfd.readouterr().out.splitlines()

    return run
