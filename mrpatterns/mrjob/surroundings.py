"""What a task's code finds around it: environment variables, and a folder with the job's files.

Both belong to the process, which tasks may share: as threads, or as steps that run fused. So a
task holds `LOCK` while the user's code runs, and first puts its own surroundings in place.
"""

from __future__ import annotations

import contextlib
import os
import shutil
import sys
import tempfile
import threading
from collections.abc import Mapping
from pathlib import Path
from typing import ClassVar

Files = dict[str, bytes | Path]
"""From each name in a task's folder to the file's content, or to the path to copy."""

LOCK = threading.RLock()

_MOST_SENT = 64 << 20


def gather_files(paths: Mapping[str, str]) -> Files:
    """The files and folders that have these names. The first 64 MB travel with each task."""
    files: Files = {}
    size = 0
    for name, path in paths.items():
        source = Path(path).absolute()
        if not source.exists():
            raise FileNotFoundError(f"The job needs the local file {path}, which does not exist.")
        if name in ("", ".", "..") or os.path.basename(name) != name:
            raise ValueError(f"{name!r} cannot name a file in a task's folder.")
        for file in filter(Path.is_file, source.rglob("*")) if source.is_dir() else [source]:
            size += file.stat().st_size
            content = file.read_bytes() if size <= _MOST_SENT else file
            files[str(name / file.relative_to(source))] = content
    return files


class Surroundings:
    """One attempt's variables and folder. A job with no files stays in the current folder."""

    in_place: ClassVar[Surroundings | None] = None

    def __init__(self, variables: dict[str, str], files: Files) -> None:
        self._variables = variables
        self._undo = contextlib.ExitStack()
        self._folder = None
        if files:
            self._folder = tempfile.TemporaryDirectory(prefix="mrjob-task-")
            for name, content in files.items():
                copy = Path(self._folder.name, name)
                copy.parent.mkdir(parents=True, exist_ok=True)
                if isinstance(content, bytes):
                    copy.write_bytes(content)
                else:
                    shutil.copyfile(content, copy)
                copy.chmod(0o700)

    def enter(self) -> None:
        self.leave()
        Surroundings.in_place = self
        for name, value in self._variables.items():
            self._undo.callback(_restore, name, os.environ.get(name))
            os.environ[name] = value
        if self._folder:
            self._undo.enter_context(contextlib.chdir(self._folder.name))
            sys.path.insert(0, self._folder.name)
            self._undo.callback(sys.path.remove, self._folder.name)

    def add(self, variables: dict[str, str]) -> None:
        """Set more variables, while these surroundings are in place."""
        self._variables = self._variables | variables
        self.enter()

    def close(self) -> None:
        self.leave()
        if self._folder:
            self._folder.cleanup()

    @staticmethod
    def leave() -> None:
        """Undo whichever surroundings are in place."""
        with LOCK:
            if Surroundings.in_place:
                Surroundings.in_place._undo.close()
                Surroundings.in_place = None


def _restore(name: str, value: str | None) -> None:
    if value is None:
        os.environ.pop(name, None)
    else:
        os.environ[name] = value
