"""Each job gives the lines and the counters that mrjob 0.7.4 gives.

mrjob cannot be imported on Python 3.13, so its answers are also kept in `answers.json`. To write
that file again, run `python -m tests.patterns.mrjob.test_agreement` on an older Python.
"""

import contextlib
import functools
import io
import json
import sys
import tempfile
import types
from pathlib import Path

import pytest

from mrpatterns.mrjob import MRJob
from tests.patterns.mrjob import inputs, jobs

ANSWERS = Path(__file__).with_name("answers.json")
NAMES = [
    name
    for name, kind in vars(jobs).items()
    if isinstance(kind, type) and issubclass(kind, MRJob) and kind is not MRJob
]


@functools.cache
def jobs_on_mrjob():
    module = sys.modules["jobs_on_mrjob"] = types.ModuleType("jobs_on_mrjob")
    module.__file__ = jobs.__file__
    source = Path(jobs.__file__).read_text().replace("from mrpatterns.mrjob", "from mrjob")
    exec(compile(source, jobs.__file__, "exec"), vars(module))
    return module


def answer(kind, *options):
    job = kind(["--no-conf", "--num-cores", "1", *kind.ARGS, *kind.INPUT, *options])
    with job.sandbox(stdin=io.BytesIO(inputs.POEM)).make_runner() as runner:
        runner.run()
        lines = sorted(b"".join(runner.cat_output()).decode("latin-1").split("\n"))
        return {"lines": lines, "counters": runner.counters()}


@pytest.fixture
def expected(name, tmp_path, monkeypatch):
    inputs.fill(tmp_path)
    monkeypatch.chdir(tmp_path)
    return json.loads(ANSWERS.read_text())[name]


@pytest.mark.slow
@pytest.mark.parametrize("name", NAMES)
def test_a_job_gives_what_mrjob_gives(name, expected):
    assert answer(getattr(jobs, name)) == expected
    if sys.version_info < (3, 13):
        assert answer(getattr(jobs_on_mrjob(), name), "-r", "inline") == expected


@pytest.mark.parametrize("name", [name for name in NAMES if name != "EqualNumbersAreOneKey"])
def test_splits_reducers_and_spills_change_nothing(name, expected):
    options = ["--split-size", "29", "--partitions", "2", "--memory", "2KB"]
    assert answer(getattr(jobs, name), *options) == expected


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        inputs.fill(Path(folder))
        found = {name: answer(getattr(jobs_on_mrjob(), name), "-r", "inline") for name in NAMES}
    rows = [f"{json.dumps(name)}: {json.dumps(each)}" for name, each in found.items()]
    ANSWERS.write_text("{\n" + ",\n".join(rows) + "\n}\n")
