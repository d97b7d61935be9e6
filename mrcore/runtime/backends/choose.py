"""From what a user passes as `backend` to the adapter for it."""

from __future__ import annotations

from typing import Any

from mrcore.runtime.backends.base import Backend, Inline
from mrcore.runtime.backends.local import Local
from mrcore.runtime.settings import cores


def choose_backend(backend: Any, workers: int | None) -> Backend:
    if backend == "local":
        return Local(workers or cores())
    if backend == "inline":
        return Inline()
    raise ValueError(
        f'backend must be "local", "inline", a Dask Client, a SparkSession or an Executor, '
        f"not {backend!r}."
    )
