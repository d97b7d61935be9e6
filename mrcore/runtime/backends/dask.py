"""A Dask cluster, through its `Client`."""

from __future__ import annotations

import secrets
from concurrent.futures import Future
from typing import Any

from mrcore.runtime.backends.cluster import Call, Cluster


class Dask(Cluster):
    """Each attempt is one Dask task."""

    def __init__(self, client: Any, limit: int | None) -> None:
        if client.asynchronous:
            raise ValueError("The Dask Client must not be asynchronous.")
        super().__init__(client.get_executor(pure=False), limit)
        self._client = client

    def measure(self) -> int:
        return sum(self._client.nthreads().values())

    def start(self, call: Call, **options: Any) -> Future[Any]:
        submit: Any = self.executor.submit
        future: Future[Any] = submit(call, key=f"mrcore-{secrets.token_hex(16)}", **options)
        return future

    def start_everywhere(self, call: Call) -> list[Future[Any]]:
        return [
            self.start(call, workers=[address], allow_other_workers=True, priority=1)
            for address in self._client.nthreads()
        ] or [self.start(call)]

    def interrupt(self, future: Future[Any]) -> None:
        """Cancelling would not end the thread. Dask would only think it free, and queue on it."""
