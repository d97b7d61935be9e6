"""The tasks that have yet to start, in the order of their stages."""

from __future__ import annotations

import bisect
from collections.abc import Iterator

from mrcore.engine.plan.outputs import Output
from mrcore.engine.run.task_record import TaskRecord

LOOK_AHEAD = 256
"""How far into the queue placement may look for a task whose split is on a free host."""


class TaskQueue:
    def __init__(self) -> None:
        self._queue: list[TaskRecord] = []
        self._blocked: dict[Output, list[TaskRecord]] = {}
        """The tasks that were taken out of the queue until this input of theirs is complete."""

    def add(self, task: TaskRecord) -> None:
        bisect.insort(self._queue, task)

    def remove(self, task: TaskRecord) -> None:
        self._queue.remove(task)

    def first_ready(self) -> TaskRecord | None:
        """The first task whose inputs are complete. It stays in the queue."""
        while self._queue:
            task = self._queue[0]
            if task.outcome:
                del self._queue[0]
            elif awaited := task.incomplete_input():
                self._blocked.setdefault(awaited, []).append(self._queue.pop(0))
            else:
                return task
        return None

    def ready_after(self, first: TaskRecord) -> Iterator[TaskRecord]:
        """The next tasks of the first task's stage, which are ready since they share its inputs."""
        for task in self._queue[1:LOOK_AHEAD]:
            if task.stage is first.stage and not (task.outcome or task.suspect):
                yield task

    def unblock(self, complete: Output) -> None:
        for task in self._blocked.pop(complete, ()):
            self.add(task)
