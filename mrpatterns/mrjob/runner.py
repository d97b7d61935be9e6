"""What `MRJob.make_runner` gives: it runs the steps in turn, and keeps the output."""

from __future__ import annotations

import contextlib
import copy
import os
import re
import secrets
import shutil
import tempfile
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any, Self

import pyarrow as pa

import mrcore as mr
from mrcore.plan import Location, publish
from mrpatterns.backends import engine_on
from mrpatterns.mrjob.code_checks import may_share_state
from mrpatterns.mrjob.inputs import Lines
from mrpatterns.mrjob.options import engine_options
from mrpatterns.mrjob.planning import applied, jobs_for
from mrpatterns.mrjob.surroundings import Surroundings

if TYPE_CHECKING:
    from mrpatterns.mrjob.job import MRJob

Counters = dict[str, dict[str, int]]

_PART = "part-00000"
_WORTH_PROCESSES = 2 << 20
"""One process finishes a smaller input sooner than worker processes can start."""


class Runner:
    def __init__(self, job: MRJob) -> None:
        self._job, self._options = job, job.options
        self._steps = jobs_for(job)
        self._counters: list[Counters] = []
        self._scratch: str | None = None
        self._output: Location | None = None
        self.report: Callable[[str], None] = lambda text: None
        """Called with the message for each step, and for the step's counters."""

    def run(self) -> None:
        if self._output:
            raise ValueError("This runner has run its job. Make another to run the job again.")
        folder = Location.of(self.get_output_dir())
        if folder.exists() and not folder.is_folder():
            raise ValueError(f"--output-dir takes a folder, and {folder} is a file.")
        source = self._input()
        with self._engine(source.size) as engine:
            lines = mr.read(source)
            # Each step is a run of its own, since counters are reported step by step.
            for number, step in enumerate(self._steps, 1):
                self.report(f"Running step {number} of {len(self._steps)}...")
                run = engine.run(applied(step, lines))
                (lines,) = run.outputs
                self._count(run)
            if kept := _write(lines, folder):
                self.report(f"The earlier parts of {folder} are now in {kept}.")
        self._output = folder / _PART

    def trace(self) -> str:
        try:
            return repr(mr.trace(self._job, mr.read(self._input()).select("line", "file")))
        finally:
            Surroundings.leave()

    def cat_output(self) -> Iterator[bytes]:
        """The output in chunks, for `MRJob.parse_output`."""
        if not self._output:
            raise ValueError("There is no output before `runner.run()`.")
        with self._output.open() as file:
            while chunk := file.read(1 << 20):
                yield chunk + file.readline()

    def counters(self) -> list[Counters]:
        """For each step, its counters by group and name."""
        return copy.deepcopy(self._counters)

    def get_output_dir(self) -> str:
        return self._options.output_dir or os.path.join(self._scratch_folder(), "output")

    def cleanup(self) -> None:
        """Delete the output, unless it is in an `--output-dir`."""
        if self._scratch and self._options.cleanup != "NONE":
            shutil.rmtree(self._scratch, ignore_errors=True)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.cleanup()

    def _scratch_folder(self) -> str:
        if self._scratch is None:
            if parent := self._options.local_tmp_dir:
                os.makedirs(parent, exist_ok=True)
            self._scratch = os.path.abspath(tempfile.mkdtemp(prefix="mrjob-", dir=parent or None))
        return self._scratch

    def _input(self) -> Lines:
        paths = [self._stored(path) for path in self._options.args or ["-"]]
        return Lines(paths, names_only="mapper_raw" in self._job.steps()[0].methods)

    def _stored(self, path: str) -> str:
        """Standard input and pipes can be read only once, so they are copied to a file."""
        is_pipe = os.path.exists(path) and not (os.path.isfile(path) or os.path.isdir(path))
        if path != "-" and not is_pipe:
            return path
        stored = os.path.join(tempfile.mkdtemp(dir=self._scratch_folder()), "STDIN")
        with contextlib.ExitStack() as stack:
            lines = stack.enter_context(open(path, "rb")) if is_pipe else self._job.stdin
            file = stack.enter_context(open(stored, "wb"))
            file.writelines(line if line.endswith(b"\n") else line + b"\n" for line in lines)
        return stored

    @contextlib.contextmanager
    def _engine(self, size: int) -> Iterator[mr.Engine]:
        options = engine_options(self._options)
        name = options.pop("backend", None) or self._usual_backend(size)
        if name == "inline":  # a second attempt would find what the first left in the globals
            options.setdefault("attempts", 1)
        with engine_on(name, **options) as engine:
            try:
                yield engine
            finally:
                Surroundings.leave()

    def _usual_backend(self, size: int) -> str:
        """mrjob's default is one process. Use several only for a job that shares no state."""
        if self._options.runner == "local":
            return "local"
        own = [kind for kind in type(self._job).__mro__ if not _is_ours(kind)]
        return "inline" if size < _WORTH_PROCESSES or may_share_state(own[::-1]) else "local"

    def _count(self, run: mr.Run) -> None:
        counters = {group: dict(each) for group, each in run.counters.items() if group != "mrcore"}
        self._counters.append(counters)
        if self._options.verbose:
            self.report(repr(run))
        if counters:
            self.report(f"Counters: {sum(map(len, counters.values()))}")
        for group, counts in counters.items():
            self.report("\n".join([f"\t{group}", *(f"\t\t{n}={c}" for n, c in counts.items())]))


def _is_ours(kind: type) -> bool:
    return kind.__module__.partition(".")[0] in ("mrpatterns", "mrcore", "abc", "builtins")


def _write(lines: Any, folder: Location) -> Location | None:
    """As in mrjob, the folder may exist, and the new part replaces the file of its name.

    Other parts would be read with the new one, but mrjob deletes none. So they move to a hidden
    folder, which is returned.
    """
    folder.make_folder()
    unfinished, kept = folder / f".{_PART}-{secrets.token_hex(4)}", None
    try:
        with unfinished.open("wb") as file:
            for batch in filter(len, pa.RecordBatchReader.from_stream(lines)):
                file.write(b"\n".join([*batch["line"].cast(pa.binary()).to_pylist(), b""]))
        parts = {name for name in folder.names() if re.fullmatch(r"part-\d{5}", name)}
        if parts - {_PART}:
            kept = folder / f".replaced-{secrets.token_hex(4)}"
            kept.make_folder()
            if _PART in parts:
                folder.store.copy_access((folder / _PART).path, unfinished.path)
            for name in parts:
                (folder / name).rename(kept / name)
        publish(unfinished, folder / _PART)
    finally:
        unfinished.remove()
    return kept
