"""The output format protocol: where records go."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import pyarrow as pa


class Sink(ABC):
    """An output, written by the workers and made visible by the driver. Pass one to `write`.

    It is pickled and sent to the workers after `begin`.
    """

    single: bool = False
    """Whether one task must write everything, in order, as partition 0."""

    python: bool = True
    """Whether writing holds the GIL, and so belongs in a worker process."""

    def begin(self, schema: pa.Schema | None, layout: Mapping[str, Any] | None) -> None:  # noqa: B027
        """On the driver, before any work: refuse now what cannot succeed.

        `schema` is None if it is not known yet. `layout` says how the records are bucketed.
        """

    @abstractmethod
    def write(self, batches: Iterator[pa.RecordBatch], schema: pa.Schema, partition: int) -> Any:
        """On a worker: store one partition out of sight, and return a small picklable receipt.

        A retry or a speculative copy may write the same partition again, even at the same time.
        """

    @abstractmethod
    def commit(self, receipts: Sequence[Any]) -> None:
        """On the driver: publish what the winning attempts wrote, in order, and drop the rest."""

    def abort(self) -> None:  # noqa: B027
        """On the driver, when the job fails: drop whatever was written."""

    def __str__(self) -> str:
        return type(self).__name__
