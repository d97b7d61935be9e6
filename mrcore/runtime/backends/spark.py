"""A Spark cluster, through its `SparkSession`."""

from __future__ import annotations

import contextlib
import secrets
import threading
import weakref
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

from mrcore.runtime.backends.cluster import Call, Cluster

GRACE = 1.0
"""Seconds for an attempt to stop by itself. Cancelling its job costs Spark a Python worker."""


class Spark(Cluster):
    """Each attempt is a Spark job of one task, which a thread on the driver waits for."""

    def __init__(self, session: Any, limit: int | None) -> None:
        super().__init__(ThreadPoolExecutor(1 << 16, "mrcore-spark"), limit)
        self._context = session.sparkContext
        self._cpus = int(self._context.getConf().get("spark.task.cpus", "1"))
        self._groups: weakref.WeakKeyDictionary[Future[Any], str] = weakref.WeakKeyDictionary()

    def measure(self) -> int:
        return max(int(self._context.defaultParallelism) // self._cpus, 1)

    def start(self, call: Call) -> Future[Any]:
        group = f"mrcore-{secrets.token_hex(8)}"
        future = self.executor.submit(self._run, call, group)
        self._groups[future] = group
        return future

    def _run(self, call: Call, group: str) -> Any:
        self._context.setJobGroup(group, "mrcore", interruptOnCancel=True)
        try:
            return self._context.parallelize([call], 1).map(lambda call: call()).collect()[0]
        except Exception as error:
            raise RuntimeError(_gist(str(error))) from None

    def interrupt(self, future: Future[Any]) -> None:
        timer = threading.Timer(GRACE, self._cancel, [self._groups[future]])
        timer.daemon = True
        timer.start()
        future.add_done_callback(lambda _: timer.cancel())

    def _cancel(self, group: str) -> None:
        with contextlib.suppress(Exception):  # the session has ended, and the job with it
            self._context.cancelJobGroup(group)


def _gist(message: str) -> str:
    """Spark's error without the stacks of Java and Python, and without its repetitions."""
    lines = message.partition("Driver stacktrace")[0].splitlines()
    return " ".join(line for line in lines if line and not line.startswith((" ", "\t", "Trace")))
