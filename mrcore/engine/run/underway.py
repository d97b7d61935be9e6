"""How far the running attempts have got. Only a display of progress asks."""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Iterable

from mrcore.engine.run.task import TaskAttempt
from mrcore.engine.run.task_record import TaskRecord

LONGEST_LOOK = 0.01
"""Seconds of reading heartbeats, after which the rest wait their turn. The scheduler waits too."""


def update_reports(running: Iterable[tuple[TaskRecord, TaskAttempt, float]], now: float) -> None:
    """Bring the time and records of each stage up to date. Each attempt comes with its start."""
    running = list(running)
    deadline = time.monotonic() + LONGEST_LOOK
    elsewhere = [attempt.signals for _, attempt, _ in running if attempt.signals]
    for signals in sorted(elsewhere, key=lambda signals: signals.read_at):
        if time.monotonic() < deadline and signals.may_have_news():
            signals.last_beat()

    furthest: Counter[TaskRecord] = Counter()  # a straggler and its copy pass the same records
    for task, attempt, start in running:
        passed = attempt.signals.heard.get("records", 0) if attempt.signals else attempt.passed()
        furthest[task] = max(furthest[task], passed)
        stage = task.report
        stage.seconds = now - (stage.attempts[0].start if stage.attempts else start)

    by_stage = Counter[int]()
    for task, passed in furthest.items():
        stage = task.report
        by_stage[id(stage)] += passed
        stage.records_so_far = max(stage.records_so_far, stage.records_in + by_stage[id(stage)])
