"""The engine's options."""

from __future__ import annotations

from contextlib import AbstractContextManager
from dataclasses import asdict, dataclass
from typing import Any

import mrcore as mr
from mrpatterns.backends import engine_on
from mrpatterns.cli.options import option


@dataclass(frozen=True)
class Running:
    """Where and how a job runs."""

    workers: int | None = option(None, "Tasks at a time. By default, one a core.")
    memory: str | None = option(
        None, "The buffer budget of one worker, such as 512MB.", metavar="SIZE"
    )
    partitions: int | None = option(
        None, "Reducers in each shuffle. By default, it follows the size of the input."
    )
    split_size: str | None = option(None, "Input for each map task, such as 64MB.", metavar="SIZE")
    backend: str = option(
        "local", "local, inline, dask, spark, a Dask scheduler's address or a Spark master's URL."
    )
    work_dir: str | None = option(
        None, "A folder or URL for scratch files, which all workers can reach.", metavar="PATH"
    )
    attempts: int = option(4, "How often a task may fail before the job does.")
    timeout: float = option(600, "Seconds that a task may go without progress, or 0 for no limit.")
    max_counters: int = option(120, "The most counters that a job may make.")

    def engine(self, **more: Any) -> AbstractContextManager[mr.Engine]:
        options: dict[str, Any] = asdict(self) | {"timeout": self.timeout or None} | more
        return engine_on(**options)
