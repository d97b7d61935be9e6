"""The notebooks run, their exercises can be solved, and the committed ones are fit to publish."""

import itertools
import os
import re
import runpy
import shutil

import nbformat
import pytest

from tests.support import ROOT, SAMPLE, shared

FOLDER = ROOT / "notebooks"
PATHS = sorted(FOLDER.glob("*.ipynb"), key=lambda path: int(path.name.split("-")[0]))
SCRIPT = runpy.run_path(str(FOLDER / "execute.py"))
SOLUTIONS = dict(
    re.findall(r"## (\S+) .*?```python\n(.*?)```", (FOLDER / "solutions.md").read_text(), re.DOTALL)
)
DUMPS = [
    "ai-2016",
    "arabic-2015",
    "beer.meta.stackexchange.com.7z",
    "dba.meta-2024",  # no Users or PostHistory
    "economics-2012",  # no PostLinks or Tags
]
if os.environ.get("MRPATTERNS_EVERY_DUMP"):
    ON_DUMPS = list(itertools.product(PATHS, DUMPS))
    RUN_BACKWARDS = PATHS
else:  # the dumps take turns, so that the study gets the one with no PostHistory
    ON_DUMPS = [(path, DUMPS[number % len(DUMPS)]) for number, path in enumerate(PATHS, 1)]
    RUN_BACKWARDS = [FOLDER / "8-a-study.ipynb", FOLDER / "9-iteration.ipynb"]
LISTING = re.compile(r"(From|Part of) mr\S+\.py:\n.*\bdef ", re.DOTALL)
MACHINE = re.compile(
    r"(?<![\w.:/<])/(home|Users|root|tmp|var|private|work|usr|opt|mnt)/|[A-Z]:\\|site-packages"
    r"|ipykernel_\d|127\.0\.0\.1|localhost|tcp://"
)


@pytest.fixture(params=PATHS, ids=lambda path: path.stem)
def path(request):
    return request.param


@pytest.fixture
def folder(tmp_path):
    """A student's copy of the modules that the notebooks import."""
    ignore = shutil.ignore_patterns("*.ipynb", "*.csv", "__pycache__")
    return shutil.copytree(FOLDER, tmp_path / "notebooks", ignore=ignore)


@pytest.fixture
def run(folder, tmp_path, monkeypatch):
    """A function that runs cells in a new kernel, on a site, and returns them as a notebook."""
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    monkeypatch.setenv("MRPATTERNS_CACHE", str(tmp_path / "cache"))

    def run_cells(cells, site=SAMPLE):
        cells = [cell.replace('"../datasets/sample"', repr(str(site))) for cell in cells]
        notebook = nbformat.v4.new_notebook(cells=[*map(nbformat.v4.new_code_cell, cells)])
        SCRIPT["execute"](notebook, folder)
        return notebook

    return run_cells


def code(notebook):
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def sources(path):
    return [cell.source for cell in code(nbformat.read(path, as_version=4))]


def outputs(notebook):
    return [output for cell in code(notebook) for output in cell.outputs]


def printed(notebook):
    return "".join(output.get("text", "") for output in outputs(notebook))


def exercises(path):
    return re.findall(r'^check\("([\d.]+)"', "\n".join(sources(path)), re.MULTILINE)


def verdicts(notebook):
    return re.findall(r"^([\d.]+): (Right|Not yet)\.", printed(notebook), re.MULTILINE)


def check_outputs(notebook):
    shown = [output.get("data", {}) for output in outputs(notebook)]
    assert any("image/png" in data for data in shown)
    assert any(LISTING.match(data.get("text/plain", "")) for data in shown)
    for output in outputs(notebook):
        assert output.output_type != "error"
        assert output.get("name") != "stderr", output.text


def check_no_paths(notebook):
    for output in outputs(notebook):
        texts = [text for kind, text in output.get("data", {}).items() if kind != "image/png"]
        for text in [output.get("text", ""), *texts]:
            assert not MACHINE.search(text)
            assert str(ROOT) not in text


def test_the_readme_lists_every_notebook():
    listed = re.findall(r"\(([\w-]+\.ipynb)\)", (FOLDER / "README.md").read_text())
    assert listed == [path.name for path in PATHS]


def test_links_stay_in_the_folder_that_jupyterlab_serves():
    texts = [page.read_text() for page in FOLDER.glob("*.md")]
    for path in PATHS:
        cells = nbformat.read(path, as_version=4).cells
        texts += [cell.source for cell in cells if cell.cell_type == "markdown"]
    targets = set(re.findall(r"\]\((\S+?)\)", "\n".join(texts)))
    assert "solutions.md" in targets
    assert targets <= {path.name for path in FOLDER.iterdir()}


def test_each_notebook_has_two_or_three_exercises_with_solutions():
    assert all(len(exercises(path)) in (2, 3) for path in PATHS)
    assert [number for path in PATHS for number in exercises(path)] == list(SOLUTIONS)


def test_it_is_committed_with_clean_outputs_of_the_sample(path):
    notebook = nbformat.read(path, as_version=4)
    nbformat.validate(notebook)
    cells = code(notebook)
    assert [cell.execution_count for cell in cells] == list(range(1, len(cells) + 1))
    sites = re.findall(r"^SITE = (\S+)", "\n".join(sources(path)), re.MULTILINE)
    assert sites == ['"../datasets/sample"']
    assert notebook.metadata == SCRIPT["METADATA"]
    assert not any(cell.metadata for cell in notebook.cells)
    assert path.stat().st_size < 400_000
    check_outputs(notebook)
    check_no_paths(notebook)


def test_it_runs_and_only_the_solutions_pass_its_checks(path, run, folder):
    before, numbers = set(folder.iterdir()), exercises(path)
    notebook = run([*sources(path), *(SOLUTIONS[number] for number in numbers)])
    check_outputs(notebook)
    check_no_paths(notebook)
    expected = [(number, verdict) for verdict in ("Not yet", "Right") for number in numbers]
    assert verdicts(notebook) == expected, printed(notebook)
    left = {file.name for file in set(folder.iterdir()) - before} - {"__pycache__"}
    assert left == ({"reading-list.csv"} if path.stem == "8-a-study" else set())


@pytest.mark.slow
@pytest.mark.parametrize(
    ("notebook", "dump"), ON_DUMPS, ids=[f"{path.stem}-{dump}" for path, dump in ON_DUMPS]
)
def test_it_runs_on_a_real_dump_with_each_cell_run_twice(notebook, dump, run):
    twice = [cell for cell in sources(notebook) for _ in range(2)]
    check_outputs(run(twice, shared("stackexchange", dump)))


@pytest.mark.slow
@pytest.mark.parametrize("notebook", RUN_BACKWARDS, ids=lambda path: path.stem)
def test_each_cell_can_be_run_again_at_once_and_after_all_later_cells(notebook, run):
    twice = [cell for cell in sources(notebook) for _ in range(2)]
    check_outputs(run([*twice, *reversed(sources(notebook))]))


@pytest.mark.slow
def test_the_study_goes_on_after_its_archive_is_opened_again(run):
    cells = sources(FOLDER / "8-a-study.ipynb")
    [opening] = [cell for cell in cells if "site = Site(archive)" in cell]
    [plans] = [cell for cell in cells if "waits = Join" in cell]
    cells.insert(cells.index(plans) + 1, opening)
    check_outputs(run(cells))


@pytest.mark.slow
def test_loops_with_too_few_rounds_say_so(run):
    cells = sources(FOLDER / "9-iteration.ipynb")
    edits = {"rounds=15": "rounds=2", "hops = 5": "hops = 2", "rounds=100": "rounds=1"}
    for old, new in edits.items():
        assert any(old in cell for cell in cells)
        cells = [cell.replace(old, new) for cell in cells]
    assert "The rounds ran out" in printed(run(cells))
    assert "The rounds ran out" not in printed(nbformat.read(FOLDER / "9-iteration.ipynb", 4))


def test_the_tutorials_engine_takes_any_option_and_leaves_progress_on(run):
    setup = f"from tutorial import *; site = Site({str(SAMPLE)!r})"
    watch = (
        "from unittest.mock import patch\n"
        "with patch('mrcore.Engine') as engine:\n"
        "    engine_for(site), engine_for(site, progress=True, split_size=9, partitions=1)\n"
        "default, chosen = (call.kwargs for call in engine.call_args_list)\n"
        "print(sorted(default), chosen)"
    )
    assert printed(run([setup, watch])) == (
        "['partitions', 'split_size'] {'split_size': 9, 'partitions': 1, 'progress': True}\n"
    )
