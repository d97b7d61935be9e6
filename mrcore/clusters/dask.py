"""A Dask cluster, through its `Client`."""

from __future__ import annotations

import secrets
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import Future
from typing import Any

from mrcore.clusters.cluster import Call, Cluster


class Dask(Cluster):
    """Each attempt is one Dask task."""

    has_hosts = True

    def __init__(self, client: Any, limit: int | None) -> None:
        if client.asynchronous:
            raise ValueError("The Dask Client must not be asynchronous.")
        super().__init__(client.get_executor(pure=False), limit)
        self._client = client

    def measure(self) -> int:
        return sum(self._client.nthreads().values())

    def measure_hosts(self) -> dict[str, int]:
        from distributed.comm import get_address_host

        threads: Counter[str] = Counter()
        for address, count in self._client.nthreads().items():
            threads[get_address_host(address)] += count
        return dict(threads)

    def start(self, call: Call, prefer: Sequence[str] = (), **options: Any) -> Future[Any]:
        if prefer:
            options |= {"workers": list(prefer), "allow_other_workers": True}
        submit: Any = self.executor.submit
        future: Future[Any] = submit(call, key=f"mrcore-{secrets.token_hex(16)}", **options)
        return future

    def start_everywhere(self, call: Call) -> list[Future[Any]]:
        workers = self._client.nthreads()
        return [self.start(call, [worker], priority=1) for worker in workers] or [self.start(call)]

    def interrupt(self, future: Future[Any]) -> None:
        """Do nothing: Dask would take a cancelled task's busy thread for free, and use it."""
