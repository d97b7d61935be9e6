"""A workflow's folder: each step's output, its state, and the files of a run that was cut short.

NAME/               the output, as Parquet
.steps/NAME.json    the fingerprints of the plan that made it, and of the output itself
.work/NAME/PLAN/    the checkpoint of a run that has not finished
"""

from __future__ import annotations

import contextlib
import json
import logging
import shutil
import threading
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import mrcore as mr
from mrcore import plan

VERSION = 1

log = logging.getLogger("mrcore")


@contextlib.contextmanager
def locked(folder: Path) -> Iterator[None]:
    """One run at a time has the folder. The system frees the lock if its holder is killed."""
    import fcntl

    folder.mkdir(parents=True, exist_ok=True)
    with open(folder / ".lock", "w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            log.warning("Waiting for another run of the workflow in %s.", folder)
            fcntl.flock(lock, fcntl.LOCK_EX)
        for unfinished in folder.glob(".mrcore-*"):
            shutil.rmtree(unfinished, ignore_errors=True)
        yield


@dataclass(frozen=True)
class StoredStep:
    folder: Path
    name: str
    dataset: mr.Dataset
    priority: float

    def read(self) -> mr.Dataset:
        return mr.read(self.folder / self.name)

    def update(self, cancel: threading.Event) -> mr.Run | None:
        """Run the step, unless its output is known to be up to date."""
        state, work = (
            self.folder / ".steps" / f"{self.name}.json",
            self.folder / ".work" / self.name,
        )
        fingerprint = plan.fingerprint(self.dataset)
        with contextlib.suppress(OSError, ValueError, mr.Error):
            if fingerprint and json.loads(state.read_text()) == self._state(fingerprint):
                return None
        state.unlink(missing_ok=True)
        for other in work.glob("*"):
            if other.name != fingerprint:
                shutil.rmtree(other)
        engine, checkpoint = mr.Engine.current(), fingerprint and work / fingerprint
        run = engine.run(self.dataset, priority=self.priority, checkpoint=checkpoint, cancel=cancel)
        output = run.outputs[0].sink(f"{self.folder / self.name}/", overwrite=True)
        engine.run(output, priority=self.priority, cancel=cancel)
        run.outputs[0] = self.read()
        if fingerprint and not run.missing:
            state.parent.mkdir(exist_ok=True)
            state.write_text(json.dumps(self._state(fingerprint)))
        shutil.rmtree(work, ignore_errors=True)
        return run

    def _state(self, fingerprint: str) -> dict[str, object]:
        return {"version": VERSION, "plan": fingerprint, "output": plan.fingerprint(self.read())}
