"""The backend for debugging: tasks run in the caller's thread, and give what workers would."""

from __future__ import annotations

import contextlib
import copy
import threading
from collections.abc import Iterator
from concurrent.futures import Future
from typing import Any

from mrcore.arrays.pickling import ATOMS
from mrcore.engine.attempt import Attempt
from mrcore.engine.plan.tasks import Apply, TaskPlan
from mrcore.engine.run.backend import Backend
from mrcore.engine.run.collaborators import ErrorText
from mrcore.engine.run.task import run_task

_ABSENT = object()
_ONE_TASK_AT_A_TIME = threading.RLock()


class Inline(Backend):
    """Runs one attempt at a time. The task need not be picklable."""

    blocks = True

    def submit(self, task: TaskPlan, attempt: Attempt, error_text: ErrorText) -> Future[Any]:
        future: Future[Any] = Future()
        steps = [part.step for part in task.parts if isinstance(part, Apply) and part.step.python]
        with _own_globals(steps):
            future.set_result(run_task(task, attempt, error_text))
        return future

    def in_process(self, task: TaskPlan) -> bool:
        return True


@contextlib.contextmanager
def _own_globals(steps: list[Any]) -> Iterator[None]:
    """Give the steps copies of the script's globals that they name, as a worker's task gets."""
    named = []
    if steps:
        from mrcore.workers.user_code import changeable_globals

        named = changeable_globals(steps)
    if not named:
        yield
        return
    with _ONE_TASK_AT_A_TIME:
        originals = [(scope, name, scope.get(name, _ABSENT)) for scope, name in named]
        copied: dict[int, Any] = {}  # shared, so that two names for one object stay so
        try:
            for scope, name, value in originals:
                if value is not _ABSENT:
                    scope[name] = _copy_of(value, copied)
            yield
        finally:
            for scope, name, value in originals:
                if value is _ABSENT:
                    scope.pop(name, None)
                else:
                    scope[name] = value


def _copy_of(value: Any, copied: dict[int, Any]) -> Any:
    """The value itself if it cannot be copied, such as an open file."""
    if type(value) in (list, set, dict) and id(value) not in copied:
        items = [*value, *value.values()] if type(value) is dict else value
        if ATOMS.issuperset(map(type, items)):  # `deepcopy` is slow on a large table
            copied[id(value)] = value.copy()
    try:
        return copy.deepcopy(value, copied)
    except Exception:
        return value
