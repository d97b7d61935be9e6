import importlib
import inspect
import re
import runpy
import shutil
import subprocess
import sys

import pytest

import mrcore as mr
from tests.support import ROOT, SAMPLE

EXAMPLE = re.compile(r"^```python\n(.*?)^```", re.DOTALL | re.MULTILINE)
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
PATTERNS = {
    name: getattr(module, name)
    for package in ["summarization", "filtering", "organization", "joins", "meta"]
    for module in [importlib.import_module(f"mrpatterns.{package}")]
    for name in module.__all__
}
REFERENCE = runpy.run_path(str(ROOT / "docs" / "reference.py"))


@pytest.mark.slow
@pytest.mark.parametrize(
    "page", [page for page in PAGES if EXAMPLE.search(page.read_text())], ids=lambda p: p.name
)
def test_the_examples_of_a_page_run(page, tmp_path):
    shutil.copytree(SAMPLE, tmp_path / "datasets" / "sample")
    (tmp_path / "examples.py").write_text("\n".join(EXAMPLE.findall(page.read_text())))
    command = [sys.executable, "examples.py"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_the_readmes_trace_is_what_its_example_prints(capsys):
    readme = (ROOT / "README.md").read_text()
    exec(EXAMPLE.search(readme)[1], {"__name__": "__main__"})
    printed = capsys.readouterr().out
    for part in re.search(r"(?s)```text\n(.*?)```", readme)[1].split("    ...\n"):
        assert part in printed


def test_the_examples_find_the_sample_from_a_tutorial_notebook_too():
    assert (ROOT / "notebooks" / "datasets" / "sample").samefile(SAMPLE)


@pytest.mark.parametrize("name", [name for name in PATTERNS if name != "BloomFilter"])
def test_each_pattern_is_in_the_catalog_with_an_example_its_cost_and_its_equivalents(name):
    assert f"`{name}`" in (ROOT / "docs" / "patterns.md").read_text()
    for part in ">>> ", "\nCost:", "\nSQL:", "\nPig:":
        assert part in inspect.getdoc(PATTERNS[name])


def entry_of(name):
    """The Markdown of a pattern's entry in the built manual, up to its methods."""
    package = PATTERNS[name].__module__.rpartition(".")[0]
    return "\n\n".join(REFERENCE["entry"](f"## {name}", PATTERNS[name], package))


@pytest.mark.parametrize("name", PATTERNS)
def test_a_patterns_entry_explains_each_argument_and_links_to_its_relatives(name):
    entry = REFERENCE["linked"](entry_of(name), "")
    explained = re.findall(r"(?m)^- `(\w+)`: \S", entry)
    assert sorted(explained) == sorted(inspect.signature(PATTERNS[name]).parameters)
    (see_also,) = re.findall(r"(?s)\*\*See also:\*\*(.*?)\n\n", entry)
    assert set(re.findall(r"\[`(\w+)`\]\(", see_also)) & PATTERNS.keys() - {name}
    assert not re.search(r"(?<!\[)`[A-Z]\w+`", see_also), "it names something that has no entry"


@pytest.mark.parametrize("module", REFERENCE["PAGES"])
def test_each_example_of_the_reference_runs_as_pasted_and_prints_what_it_shows(module, capsys):
    examples = EXAMPLE.findall("\n\n".join(REFERENCE["page"](module)))
    assert len(examples) >= sum(each.__module__.startswith(module) for each in PATTERNS.values())
    for example in examples:
        with mr.Engine(backend="inline"):
            exec(example, {"__name__": "__main__"})
        shown = "".join(re.findall(r"(?m)^# (.*\n)", example))
        assert capsys.readouterr().out.split() == shown.split(), example


def test_the_reference_of_plan_leads_with_the_phases_and_has_the_array_helpers_apart():
    phases, helpers = (
        re.findall(r"(?m)^##+ (\w+)$", "\n".join(REFERENCE["page"](page)))
        for page in ["mrcore.plan", "mrcore.plan-helpers"]
    )
    assert phases[:5] == ["keep", "add_fields", "tag", "shuffle", "reduce_groups"]
    assert {"hash_keys", "take", "texts"} <= set(helpers) - set(phases)
    assert not {"hide_library_frames", "locked", "parse_size"} & {*phases, *helpers}


def test_the_readme_links_to_every_page_and_to_nothing_absent():
    links = set(re.findall(r"\]\(([^)#]+)", (ROOT / "README.md").read_text()))
    assert {f"docs/{page.name}" for page in PAGES[1:]} - links == {"docs/index.md"}
    assert all((ROOT / link).exists() for link in links)
