"""Execute notebooks in place: `python notebooks/execute.py [NOTEBOOK ...]`. By default, all."""

from __future__ import annotations

import sys
from pathlib import Path

import nbformat
from jupyter_client import AsyncKernelManager
from jupyter_client.kernelspec import KernelSpecManager
from nbclient import NotebookClient

FOLDER = Path(__file__).parent
METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}


def execute(notebook: nbformat.NotebookNode, folder: Path = FOLDER) -> None:
    """Replace the outputs, and drop the metadata that would tell of this machine or this run."""
    # With no folders to search, "python3" is the kernel of this interpreter.
    kernel = AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    client = NotebookClient(notebook, kernel, coalesce_streams=True)
    client.execute(cwd=folder, cleanup_kc=True)
    notebook.metadata = nbformat.from_dict(METADATA)
    for cell in notebook.cells:
        cell.metadata = {}
        if cell.cell_type == "code":  # a progress bar leaves an empty display behind
            cell.outputs = [out for out in cell.outputs if out.get("data") != {"text/plain": ""}]


if __name__ == "__main__":
    for path in [*map(Path, sys.argv[1:])] or sorted(FOLDER.glob("*.ipynb")):
        print(path, flush=True)
        notebook = nbformat.read(path, as_version=4)
        execute(notebook)
        nbformat.write(notebook, path)
