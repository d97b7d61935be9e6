"""From what a user passes as `backend` to the adapter for it."""

from __future__ import annotations

from concurrent.futures import Executor
from typing import Any

from mrcore.base.storage import redact
from mrcore.runtime.backends.base import Backend, Inline
from mrcore.runtime.backends.local import Local
from mrcore.runtime.settings import cores


def choose_backend(backend: Any, workers: int | None) -> Backend:
    if backend == "local":
        return Local(workers or cores())
    if backend == "inline":
        return Inline()
    if isinstance(backend, Executor):
        from mrcore.runtime.backends.cluster import Cluster

        return Cluster(backend, workers)
    # By name, so that neither library is imported for those who do not use it.
    kinds = {(kind.__module__.partition(".")[0], kind.__name__) for kind in type(backend).__mro__}
    if ("distributed", "Client") in kinds:
        from mrcore.runtime.backends.dask import Dask

        return Dask(backend, workers)
    if ("pyspark", "SparkSession") in kinds:
        from mrcore.runtime.backends.spark import Spark

        return Spark(backend, workers)
    raise ValueError(
        f'backend must be "local", "inline", a Dask Client, a SparkSession or an Executor, '
        f"not {redact(repr(backend))}."
    )
