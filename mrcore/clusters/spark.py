"""A Spark cluster, through its `SparkSession`."""

from __future__ import annotations

import contextlib
import secrets
import threading
import weakref
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from decimal import Decimal
from typing import Any

from mrcore.clusters.cluster import Call, Cluster

GRACE = 1.0
"""Seconds for an attempt to stop by itself. Cancelling its job costs Spark a Python worker."""


class Spark(Cluster):
    """Each attempt is a Spark job of one task, which a thread on the driver waits for."""

    has_hosts = True

    def __init__(self, session: Any, limit: int | None) -> None:
        super().__init__(ThreadPoolExecutor(1 << 16, "mrcore-spark"), limit)
        self._context = session.sparkContext
        self._cpus = Decimal(self._context.getConf().get("spark.task.cpus", "1"))  # may be 0.1
        self._groups: weakref.WeakKeyDictionary[Future[Any], str] = weakref.WeakKeyDictionary()
        self._located: dict[tuple[str, ...], Any] = {}
        """By hosts, an RDD in the JVM whose one partition prefers them."""

    def measure(self) -> int:
        return max(int(self._context.defaultParallelism // self._cpus), 1)

    def measure_hosts(self) -> dict[str, int]:
        """What the status page shows. A driver that runs no tasks is there with a limit of 0."""
        slots: Counter[str] = Counter()
        executors = self._context._jsc.sc().statusStore().executorList(True)
        for executor in map(executors.apply, range(executors.size())):
            slots[executor.hostPort().rpartition(":")[0]] += executor.maxTasks()
        return {host: count for host, count in slots.items() if count}

    def start(self, call: Call, prefer: Sequence[str] = ()) -> Future[Any]:
        group = f"mrcore-{secrets.token_hex(8)}"
        future = self.executor.submit(self._run, call, prefer, group)
        self._groups[future] = group
        return future

    def _run(self, call: Call, prefer: Sequence[str], group: str) -> Any:
        self._context.setJobGroup(group, "mrcore", interruptOnCancel=True)
        try:
            calls = self._context.parallelize([call], 1)
            calls = self._preferring(prefer, calls) if prefer else calls
            return calls.map(lambda call: call()).collect()[0]
        except Exception as error:
            raise RuntimeError(_gist(str(error))) from None

    def _preferring(self, hosts: Sequence[str], rdd: Any) -> Any:
        """Give an RDD of one record preferred hosts, by zipping it with an RDD that has them.

        Only Scala's `makeRDD` takes hosts, and a call sent that way would show in Py4J's debug log.
        """
        if (hosts := tuple(hosts)) not in self._located:
            jvm = self._context._jvm
            partition = jvm.scala.Tuple2(0, jvm.PythonUtils.toSeq(list(hosts)))
            arguments = jvm.PythonUtils.toSeq([partition]), jvm.scala.reflect.ClassTag.Object()
            self._located[hosts] = self._context._jsc.sc().makeRDD(*arguments).toJavaRDD()
        zipped = rdd._jrdd.zip(self._located[hosts]).keys()
        return type(rdd)(zipped, self._context, rdd._jrdd_deserializer)

    def interrupt(self, future: Future[Any]) -> None:
        timer = threading.Timer(GRACE, self._cancel, [self._groups[future]])
        timer.daemon = True
        timer.start()
        future.add_done_callback(lambda _: timer.cancel())

    def _cancel(self, group: str) -> None:
        with contextlib.suppress(Exception):  # the session has ended, and the job with it
            self._context.cancelJobGroup(group)


def _gist(message: str) -> str:
    r"""Spark's error without the stacks of Java and Python, and without its repetitions.

    What a Python worker wrote before it died is indented by two spaces, and names the cause.

    >>> _gist("Error from python worker:\n  Traceback\n    File x\n  OSError: too long\n\tat y")
    'Error from python worker: OSError: too long'
    """
    stack = ("\t", "    ", "  File ", "Traceback", "  Traceback")
    lines = message.partition("Driver stacktrace")[0].splitlines()
    return " ".join(line.strip() for line in lines if line.strip() and not line.startswith(stack))
