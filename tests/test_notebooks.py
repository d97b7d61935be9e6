"""The notebooks run, and the committed ones are fit to publish."""

import re
import runpy

import nbformat
import pytest

from tests.support import ROOT

FOLDER = ROOT / "notebooks"
PATHS = sorted(FOLDER.glob("*.ipynb"))
SCRIPT = runpy.run_path(str(FOLDER / "execute.py"))
MACHINE = re.compile(
    r"(?<![\w.:/<])/(home|Users|root|tmp|var|private|work|usr|opt|mnt)/|[A-Z]:\\|site-packages"
    r"|ipykernel_\d|127\.0\.0\.1|localhost|tcp://"
)


@pytest.fixture(params=PATHS, ids=lambda path: path.stem)
def path(request):
    return request.param


def code(notebook):
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def check_outputs(notebook):
    outputs = [output for cell in code(notebook) for output in cell.outputs]
    assert any("image/png" in output.get("data", {}) for output in outputs)
    for output in outputs:
        assert output.output_type != "error"
        assert output.get("name") != "stderr", output.text
        texts = [text for kind, text in output.get("data", {}).items() if kind != "image/png"]
        for text in [output.get("text", ""), *texts]:
            assert not MACHINE.search(text)
            assert str(ROOT) not in text


def test_the_readme_lists_all_nine():
    listed = re.findall(r"\(([\w-]+\.ipynb)\)", (FOLDER / "README.md").read_text())
    assert listed == [path.name for path in PATHS]
    assert len(listed) == 9


def test_it_is_committed_with_clean_outputs_of_the_sample(path):
    notebook = nbformat.read(path, as_version=4)
    nbformat.validate(notebook)
    cells = code(notebook)
    assert [cell.execution_count for cell in cells] == list(range(1, len(cells) + 1))
    sites = re.findall(r"^SITE = (\S+)", "\n".join(cell.source for cell in cells), re.MULTILINE)
    assert sites == ['"../datasets/sample"']
    assert notebook.metadata == SCRIPT["METADATA"]
    assert not any(cell.metadata for cell in notebook.cells)
    assert path.stat().st_size < 400_000
    check_outputs(notebook)


def test_it_runs_cleanly_and_leaves_nothing_beside_it(path, tmp_path, monkeypatch):
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    before = set(FOLDER.iterdir())
    notebook = nbformat.read(path, as_version=4)
    if path.name[0] in "68":  # they keep files, and each cell must work again after the last
        notebook.cells += [nbformat.v4.new_code_cell(cell.source) for cell in code(notebook)[1:]]
    SCRIPT["execute"](notebook)
    check_outputs(notebook)
    assert set(FOLDER.iterdir()) - before <= {FOLDER / "__pycache__"}
