"""An engine on the cluster that `--backend` names."""

from __future__ import annotations

import contextlib
import logging
import os
import re
import sys
from collections.abc import Iterator
from typing import Any

import mrcore as mr

_LOOPBACK = "127.0.0.1"
_SPARK_MASTER = re.compile(r"spark|yarn|local(-cluster)?\[.*\]|(spark|k8s)://.+")
_DASK_ADDRESS = re.compile(r"dask|(tcp|tls|ws|wss|ucx)://.+|[\w.-]+:\d+")


@contextlib.contextmanager
def engine_on(backend: str, **options: Any) -> Iterator[mr.Engine]:
    """Make the current engine. A cluster that is started here is stopped on leaving."""
    mr.Engine(**options)  # to refuse bad options before a cluster starts
    with (
        _started(backend, options["workers"]) as cluster,
        mr.Engine(backend=cluster, **options) as engine,
    ):
        yield engine


def _started(backend: str, workers: int | None) -> contextlib.AbstractContextManager[Any]:
    if backend in ("local", "inline"):
        return contextlib.nullcontext(backend)
    if _SPARK_MASTER.fullmatch(backend):
        return _spark(backend, workers)
    if _DASK_ADDRESS.fullmatch(backend):
        return _dask(backend, workers)
    raise ValueError(
        "--backend takes local, inline, dask, spark, a Dask scheduler's address (tcp://...) "
        f"or a Spark master's URL (spark://...), not {backend!r}."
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
            # By default, Dask retires a restarting worker if it dies twice, 15 s apart.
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
