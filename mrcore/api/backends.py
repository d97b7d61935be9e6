"""Choosing the `Backend` for what a user passes as `Engine(backend=)`."""

from __future__ import annotations

import sys
from concurrent.futures import Executor
from typing import Any

from mrcore.engine.run.backend import Backend
from mrcore.engine.run.settings import cores
from mrcore.stores.storage import redact
from mrcore.workers.inline import Inline
from mrcore.workers.local import Local


def choose_backend(backend: Any, workers: int | None) -> Backend:
    if backend == "local":
        return Local(workers or cores())
    if backend == "inline":
        return Inline()
    if isinstance(backend, Executor):
        from mrcore.clusters.cluster import Cluster

        return Cluster(backend, workers)
    if _is_a(backend, "distributed", "Client"):
        from mrcore.clusters.dask import Dask

        return Dask(backend, workers)
    if _is_a(backend, "pyspark.sql.connect.session", "SparkSession"):
        raise ValueError("Spark Connect runs no RDD jobs. Pass a classic SparkSession.")
    if _is_a(backend, "pyspark.sql", "SparkSession"):
        from mrcore.clusters.spark import Spark

        return Spark(backend, workers)
    raise ValueError(
        f'backend must be "local", "inline", a Dask Client, a SparkSession or an Executor, '
        f"not {redact(repr(backend))}."
    )


def _is_a(backend: object, module: str, name: str) -> bool:
    """`isinstance` with no import: a user who has such a backend has imported its library."""
    return module in sys.modules and isinstance(backend, getattr(sys.modules[module], name))
