"""The preflight: before any task, ask the workers whether they can do the work."""

from __future__ import annotations

import contextlib
import inspect
import pickle
import time
from collections.abc import Callable, Sequence
from concurrent import futures
from functools import partial
from typing import Any

from mrcore.base.advice import Advice
from mrcore.base.errors import Error
from mrcore.base.source import Source
from mrcore.base.storage import Location, redact
from mrcore.planner.schemas import Findings
from mrcore.readers.files import File, FileSource
from mrcore.readers.folders import FolderSource
from mrcore.runtime.backends import probe
from mrcore.runtime.scratch import make_private
from mrcore.writers.staging import explained

PATIENCE = 10.0
"""Seconds to wait for the other workers once one has answered. They may be busy for hours."""

Ask = Callable[[Callable[[], Any]], Sequence[futures.Future[Any]]]


def sample_files(source: Source) -> list[File]:
    """The first and last file of a source. Asking every worker about every file is not cheap."""
    if isinstance(source, Findings):
        return sample_files(source.source)
    if isinstance(source, FolderSource):
        return sample_files(source.inner)
    return source.files[:1] + source.files[-1:] if isinstance(source, FileSource) else []


def preflight(ask: Ask, scratch: Location, files: Sequence[File], poll: Callable[[], None]) -> None:
    """Raise if a worker that `ask` reaches is unfit. `poll` raises when waiting should end."""
    marker = File(scratch / "preflight" / "question", 1)
    places = [marker, *files]
    arguments = *probe.versions(), [pickle.dumps((file.location, file.size)) for file in places]
    names = {"source": inspect.getsource(probe), "arguments": arguments}
    try:
        _write(marker.location, scratch.parent)
        faults = _answers(ask(partial(eval, "exec(source) or probe(*arguments)", names)), poll)
    finally:
        with contextlib.suppress(Exception):  # a store out of reach has been reported above
            marker.location.parent.remove()
    for host, lack, cause in filter(None, faults):
        raise Error(f"The worker on {host} " + _explain(lack, redact(cause), scratch, places))


def _write(marker: Location, work_dir: Location) -> None:
    with explained(work_dir):
        make_private(marker.parent)
        marker.write(b"?")


def _answers(asked: Sequence[futures.Future[Any]], poll: Callable[[], None]) -> list[Any]:
    deadline = float("inf")
    try:
        while True:
            done, waiting = futures.wait(asked, timeout=0.1)
            if not waiting or time.monotonic() > deadline:
                break
            if done:
                deadline = min(deadline, time.monotonic() + PATIENCE)
            poll()
    finally:
        for future in asked:
            future.cancel()
    answers, failure = [], None
    for future in done:
        try:
            answers.append(future.result())
        except (Exception, futures.CancelledError) as error:
            failure = f"{type(error).__name__}: {error}"
    if not answers:  # else one worker has died, which the run can bear
        raise Error(redact(f"The workers cannot run even a check of themselves: {failure}"))
    return answers


def _explain(lack: str, cause: str, scratch: Location, places: Sequence[File]) -> str:
    python, package = probe.versions()
    if lack == "python":
        return f"runs Python {cause}, and the driver runs {python}. Give them the same version."
    if lack in ("import", "version"):
        install = f"Install mrpatterns{f'=={package}' if package else ''} on every worker."
        if lack == "import":
            return f"cannot import the package ({cause}). {install}"
        return f"has mrpatterns {cause}, and the driver has {package}. {install}"
    if lack == "0":
        return (
            f"cannot use the work folder {scratch.parent} ({cause}). Every worker needs it, and "
            "any workflow's folder, at the same path and as the driver's user. "
            + Advice("Give `Engine(work_dir=)` a shared folder or a URL.")
        )
    return (
        f"cannot see the input {places[int(lack)]} ({cause}). Read it from a URL, or from a folder "
        "that every worker has at the same path."
    )
