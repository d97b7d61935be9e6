"""Progress by stage, shown once a run has gone on for a while."""

from __future__ import annotations

import sys
import threading
import time
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from mrcore.engine.attempt import Attempt
from mrcore.engine.run.collaborators import Progress
from mrcore.engine.run.history import History, StageReport
from mrcore.engine.run.task_record import TaskRecord
from mrcore.inspect.text import aligned, plural, short
from mrcore.units import format_size

QUIET_SECONDS = 1.0
_REFRESH_SECONDS = 0.25
_LONGEST_LOOK = 0.01
"""Seconds to spend reading heartbeats for one frame, since the scheduler waits meanwhile."""
_BAR = 20
_CELL_COLUMNS = 104
"""What JupyterLab shows on one line in a window of 1280 pixels."""

_screen = threading.Lock()


class ProgressBars(Progress):
    """With `wanted=None`, they show in a terminal and in Jupyter, but not in a pipe."""

    def __init__(self, wanted: bool | None) -> None:
        self._jupyter = in_jupyter()
        seen = self._jupyter or (sys.stderr is not None and sys.stderr.isatty())
        self._wanted = seen if wanted is None else wanted
        self._due = time.monotonic() + (QUIET_SECONDS if wanted is None else 0)
        self._stages: Sequence[StageReport] = ()
        self._view: Any = None
        self._frame = 0

    def show(self, history: History, running: Iterable[tuple[TaskRecord, Attempt]]) -> None:
        self._stages = history.outermost().stages
        if not self._wanted or time.monotonic() < self._due:
            return
        self._due = time.monotonic() + _REFRESH_SECONDS
        if self._view is None and _screen.acquire(blocking=False):  # one run draws at a time
            self._view = _Cell() if self._jupyter else _Terminal()
        if self._view is not None:
            _count_running(list(running), history.now())
            self._draw()

    def close(self) -> None:
        if self._view is not None:
            try:
                self._draw()
                self._view.close()
            finally:
                _screen.release()

    def _draw(self) -> None:
        """Of a loop, only the latest round is shown."""
        latest = self._stages[-1].round if self._stages else None
        shown = (each for each in enumerate(self._stages, 1) if each[1].round in (None, latest))
        rows = [_row(number, stage, self._frame) for number, stage in shown]
        self._frame += 1
        self._view.draw("\n".join(aligned(rows, right=range(2, 6))))


def _count_running(running: Sequence[tuple[TaskRecord, Attempt]], now: float) -> None:
    """Bring the time and the records of each stage up to date with its running attempts."""
    deadline = time.monotonic() + _LONGEST_LOOK
    heartbeats = [attempt.heartbeat for _, attempt in running if attempt.heartbeat]
    for heartbeat in sorted(heartbeats, key=lambda heartbeat: heartbeat.read_at):
        if heartbeat.read_at + heartbeat.beat_interval <= time.monotonic() < deadline:
            heartbeat.last_beat()

    furthest: Counter[TaskRecord] = Counter()  # a straggler and its copy pass the same records
    for task, attempt in running:
        remote = attempt.heartbeat
        passed = remote.heard.get("records", 0) if remote else attempt.passed()
        furthest[task] = max(furthest[task], passed)

    by_stage: Counter[int] = Counter()
    for task, passed in furthest.items():
        stage, number = task.report, task.stage.number
        by_stage[number] += passed
        stage.records_so_far = max(stage.records_so_far, stage.records_in + by_stage[number])
        stage.seconds = now - stage.attempts[0].start


def in_jupyter() -> bool:
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    return hasattr(shell, "kernel")


def _row(number: int, stage: StageReport, frame: int) -> list[str]:
    finished = stage.tasks_done == stage.tasks
    records = stage.records_in if finished else max(stage.records_in, stage.records_so_far)
    has_speed = stage.bytes_in and stage.seconds
    return [
        f"stage {number}" if stage.round is None else f"round {stage.round}",
        _bar(stage, frame),
        f"{stage.tasks_done}/{stage.tasks} tasks",
        _clock(stage.seconds) if stage.seconds else "",
        plural(records, "record").rjust(15) if stage.seconds else "",
        f"{format_size(stage.bytes_in / stage.seconds)}/s" if has_speed else "",
        short(stage.name, 100),
    ]


def _bar(stage: StageReport, frame: int) -> str:
    """Finished tasks fill the bar. A mark sweeps the rest, as running tasks have no known end."""
    filled = _BAR * stage.tasks_done // stage.tasks
    rest = ["·"] * (_BAR - filled)
    if rest and stage.seconds:
        rest[frame % len(rest)] = "•"
    return "━" * filled + "".join(rest)


def _clock(seconds: float) -> str:
    """Seconds as a clock shows them.

    >>> _clock(7.9), _clock(3725)
    ('0:07', '1:02:05')
    """
    minutes, second = divmod(int(seconds), 60)
    hours, minute = divmod(minutes, 60)
    return f"{hours}:{minute:02}:{second:02}" if hours else f"{minute}:{second:02}"


class _Terminal:
    def __init__(self) -> None:
        from rich.console import Console
        from rich.live import Live

        console = Console(stderr=True)
        self._live = Live(
            console=console,
            auto_refresh=False,
            redirect_stdout=False,
            transient=console.is_terminal,
        )
        self._live.start()

    def draw(self, text: str) -> None:
        from rich.text import Text

        self._live.update(Text(text, no_wrap=True, overflow="ellipsis"), refresh=True)

    def close(self) -> None:
        self._live.stop()


class _Cell:
    def __init__(self) -> None:
        from IPython.display import display

        self._handle = display({"text/plain": ""}, raw=True, display_id=True)

    def draw(self, text: str) -> None:
        lines = [short(line, _CELL_COLUMNS) for line in text.splitlines()]
        self._handle.update({"text/plain": "\n".join(lines)}, raw=True)

    def close(self) -> None:
        self.draw("")
