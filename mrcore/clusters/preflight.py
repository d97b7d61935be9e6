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

from mrcore.clusters import probe
from mrcore.clusters.shared_paths import SharedPath
from mrcore.errors import Error
from mrcore.stores.scratch import make_private
from mrcore.stores.staging import explained
from mrcore.stores.storage import redact

PATIENCE = 10.0
"""Seconds to wait for the other workers once one has answered. They may be busy for hours."""

Ask = Callable[[Callable[[], Any]], Sequence[futures.Future[Any]]]


def preflight(
    ask: Ask, scratch: SharedPath, others: Sequence[SharedPath], poll: Callable[[], None]
) -> None:
    """Raise if a worker that `ask` reaches is unfit. `poll` raises when waiting should end."""
    paths, marker = [scratch, *others], scratch.file
    places = [pickle.dumps((path.file, path.size)) for path in paths]
    names = {"source": inspect.getsource(probe), "arguments": (*probe.versions(), places)}
    try:
        with explained(scratch.place):
            make_private(marker.parent)
            marker.write(b"?")
        faults = _answers(ask(partial(eval, "exec(source) or probe(*arguments)", names)), poll)
    finally:
        with contextlib.suppress(Exception):  # a store out of reach has been reported above
            marker.parent.remove()
    for host, lack, cause in filter(None, faults):
        raise Error(f"The worker on {host} " + _explain(lack, redact(cause), paths))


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


def _explain(lack: str, cause: str, paths: Sequence[SharedPath]) -> str:
    python, package = probe.versions()
    if lack == "python":
        return f"runs Python {cause}, and the driver runs {python}. Give them the same version."
    if lack in ("import", "version"):
        install = f"Install mrpatterns{f'=={package}' if package else ''} on every worker."
        if lack == "import":
            return f"cannot import the package ({cause}). {install}"
        return f"has mrpatterns {cause}, and the driver has {package}. {install}"
    path = paths[int(lack)]
    return f"{path.lack} ({cause}). " + path.way_out
