import importlib
import inspect
import re
import shutil
import subprocess
import sys

import pytest

from tests.support import ROOT, SAMPLE

EXAMPLE = re.compile(r"^```python\n(.*?)^```", re.DOTALL | re.MULTILINE)
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
PATTERNS = {
    name: getattr(module, name)
    for package in ["summarization", "filtering", "organization", "joins", "meta"]
    for module in [importlib.import_module(f"mrpatterns.{package}")]
    for name in module.__all__
    if name != "BloomFilter"
}


@pytest.mark.parametrize(
    "page", [page for page in PAGES if EXAMPLE.search(page.read_text())], ids=lambda p: p.name
)
def test_the_examples_of_a_page_run(page, tmp_path):
    shutil.copytree(SAMPLE, tmp_path / "datasets" / "sample")
    (tmp_path / "examples.py").write_text("\n".join(EXAMPLE.findall(page.read_text())))
    command = [sys.executable, "examples.py"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("name", PATTERNS)
def test_each_pattern_is_in_the_catalog_with_an_example_its_cost_and_its_equivalents(name):
    assert f"`{name}`" in (ROOT / "docs" / "patterns.md").read_text()
    for part in ">>> ", "\nCost:", "\nSQL:", "\nPig:":
        assert part in inspect.getdoc(PATTERNS[name])


def test_the_readme_links_to_every_page_and_to_nothing_absent():
    links = set(re.findall(r"\]\(([^)#]+)", (ROOT / "README.md").read_text()))
    assert {f"docs/{page.name}" for page in PAGES[1:]} - links == {"docs/index.md"}
    assert all((ROOT / link).exists() for link in links)
