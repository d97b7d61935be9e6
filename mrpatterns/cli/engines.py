"""The engine's options, and the cluster that `--backend` names."""

from __future__ import annotations

import contextlib
import logging
import os
import re
import sys
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Any

import mrcore as mr
from mrpatterns.cli.options import option

_LOOPBACK = "127.0.0.1"
_SPARK_MASTER = re.compile(r"spark|yarn|local(-cluster)?\[.*\]|(spark|k8s)://.+")
_DASK_ADDRESS = re.compile(r"dask|(tcp|tls|ws|wss|ucx)://.+|[\w.-]+:\d+")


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

    @contextlib.contextmanager
    def engine(self, **more: Any) -> Iterator[mr.Engine]:
        """Make the current engine. Any cluster that is started here is stopped on leaving."""
        options: dict[str, Any] = asdict(self) | {"timeout": self.timeout or None} | more
        del options["backend"]
        mr.Engine(**options)  # to refuse bad options before a cluster starts
        with self._backend() as backend, mr.Engine(backend=backend, **options) as engine:
            yield engine

    def _backend(self) -> contextlib.AbstractContextManager[Any]:
        if self.backend in ("local", "inline"):
            return contextlib.nullcontext(self.backend)
        if _SPARK_MASTER.fullmatch(self.backend):
            return _spark(self.backend, self.workers)
        if _DASK_ADDRESS.fullmatch(self.backend):
            return _dask(self.backend, self.workers)
        raise ValueError(
            "--backend takes local, inline, dask, spark, a Dask scheduler's address (tcp://...) "
            f"or a Spark master's URL (spark://...), not {self.backend!r}."
        )


@contextlib.contextmanager
def _extra(name: str) -> Iterator[None]:
    try:
        yield
    except ImportError as error:
        raise ImportError(f"{error}. Install the extra: pip install 'mrpatterns[{name}]'") from None


@contextlib.contextmanager
def _dask(address: str, workers: int | None) -> Iterator[Any]:
    with _extra("dask"):
        import dask.config
        from distributed import Client, LocalCluster
    with contextlib.ExitStack() as stack:
        if address == "dask":
            # Or two deaths 15 s apart would retire a worker that is only restarting.
            stack.enter_context(dask.config.set({"distributed.deploy.lost-worker-timeout": "1h"}))
            cluster = LocalCluster(
                n_workers=workers,
                threads_per_worker=1,
                host=_LOOPBACK,
                dashboard_address=f"{_LOOPBACK}:0",
                worker_dashboard_address=f"{_LOOPBACK}:0",
                scheduler_kwargs={"dashboard": False},
                silence_logs=logging.ERROR,
            )
            address = stack.enter_context(cluster).scheduler_address
        yield stack.enter_context(Client(address, set_as_default=False))


@contextlib.contextmanager
def _spark(master: str, workers: int | None) -> Iterator[Any]:
    here = master == "spark" or master.startswith("local")
    if not here and "SPARK_LOCAL_IP" not in os.environ:
        raise ValueError(
            "Spark's executors connect back to this command. Set SPARK_LOCAL_IP to the address "
            "on which it may listen for them."
        )
    with _extra("spark"):
        from pyspark.sql import SparkSession
    builder = SparkSession.builder.appName("mrpatterns").config("spark.log.level", "ERROR")
    builder.master(f"local[{workers or '*'}]" if master == "spark" else master)
    builder.config("spark.ui.enabled", "false").config("spark.ui.showConsoleProgress", "false")
    if here:
        os.environ.setdefault("PYSPARK_PYTHON", sys.executable)
        os.environ.setdefault("SPARK_LOCAL_IP", _LOOPBACK)
        builder.config("spark.driver.host", _LOOPBACK).config("spark.driver.bindAddress", _LOOPBACK)
    with builder.getOrCreate() as session:
        yield session
