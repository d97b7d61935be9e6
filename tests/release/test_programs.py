"""The examples of each release's manual still run, after the changelog's steps and no others."""

import re
import runpy
import shutil

import pytest

import mrcore as mr
from tests.release import RELEASES, breaks
from tests.support import SAMPLE

SECTION = re.compile(r"^## (.*)\n\n```python\n((?s:.*?))^```", re.MULTILINE)
TITLES = {  # by the code, so that an example which two releases share is run once
    code: f"{folder.name} {title}"
    for folder in RELEASES
    for title, code in SECTION.findall((folder / "examples.txt").read_text())
}
PAGES = [code for code, title in TITLES.items() if "reference:" not in title]
NAMES = {  # from a title such as "0.2.0 reference: mrcore Job 1"
    code: ".".join(title.split()[2:4]) for code, title in TITLES.items() if "reference:" in title
}
REFERENCE = [code for code, name in NAMES.items() if not breaks.covers(name)]


def upgraded(code):
    for old, new, _ in breaks.EDITS:
        code = code.replace(old, new)
    return code


@pytest.fixture
def run(tmp_path, monkeypatch):
    def run(code):
        (tmp_path / "example.py").write_text(upgraded(code))
        with mr.Engine(backend="inline"):
            runpy.run_path("example.py", run_name="__main__")

    monkeypatch.chdir(tmp_path)
    return run


@pytest.mark.slow
@pytest.mark.parametrize("code", PAGES, ids=TITLES.get)
def test_the_examples_of_a_page_still_run(code, run):
    shutil.copytree(SAMPLE, "datasets/sample")
    run(code)


@pytest.mark.parametrize("code", REFERENCE, ids=TITLES.get)
def test_an_example_of_the_reference_still_prints_what_it_showed(code, run, capsys):
    run(code)
    shown = "".join(re.findall(r"(?m)^# (.*\n)", upgraded(code)))
    if NAMES[code] not in breaks.OTHER_OUTPUT:
        assert capsys.readouterr().out.split() == shown.split()
