"""Columns that inference has parsed, held so that the job which follows need not parse them."""

from __future__ import annotations

import threading
from collections.abc import Hashable
from typing import Any

from mrcore.arrays.batches import Batch


class ParsedSplits:
    """Whole splits, up to `room` bytes in all. A split that is not here is simply read again."""

    def __init__(self, shared: bool = True) -> None:
        self._shared, self._size = shared, 0
        self._splits: dict[Hashable, list[Batch]] = {}
        self._lock = threading.Lock()

    def reserve(self, batch: Batch, room: int) -> bool:
        """Whether there is room for one more batch, which then counts against it."""
        with self._lock:
            self._size += batch.nbytes
            return self._shared and self._size <= room

    def put(self, split: Hashable, batches: list[Batch]) -> None:
        self._splits[split] = batches

    def take(self, split: Hashable) -> list[Batch] | None:
        return self._splits.pop(split, None)

    def __reduce__(self) -> tuple[Any, ...]:
        # The tasks are going to other processes, so nobody will ask for the batches held here.
        self._splits.clear()
        return ParsedSplits, (False,)

    def __repr__(self) -> str:
        return "ParsedSplits()"
