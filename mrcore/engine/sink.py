"""The output format protocol: where records go."""

from __future__ import annotations

import inspect
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import pyarrow as pa

from mrcore.engine.source import Source
from mrcore.errors import Error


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

        If it has a parameter `run_id`, it gets 32 hexadecimal digits that name the run. They are
        the same when the run resumes from a checkpoint, so a sink that stores them with its
        records can tell that it has already committed.
        """

    @abstractmethod
    def write(self, batches: Iterator[pa.RecordBatch], schema: pa.Schema, partition: int) -> Any:
        """On a worker: store one partition out of sight, and return a small picklable receipt.

        A retry or a speculative copy may write the same partition again, even at the same time.
        """

    @abstractmethod
    def commit(self, receipts: Sequence[Any]) -> None:
        """On the driver: publish what the winning attempts wrote, in order, and drop the rest.

        If it has a parameter `schema`, it gets the fields that were written.
        """

    def abort(self) -> None:  # noqa: B027
        """On the driver, when the job fails: drop whatever was written."""

    def read_back(self) -> Source:
        """On the driver, after the commit: the source behind this sink's output in a `Run`."""
        raise Error(f"The records went to {self}, which cannot be read back.")

    def __str__(self) -> str:
        return type(self).__name__


class SinkOfRun(Sink):
    """A sink as one run drives it. It passes `run_id` and `schema` to the methods that ask."""

    def __init__(self, sink: Sink, run_id: str) -> None:
        self.sink, self.run_id = sink, run_id
        self.single, self.python = sink.single, sink.python

    def begin(self, schema: pa.Schema | None, layout: Mapping[str, Any] | None) -> None:
        self.schema = schema
        _call(self.sink.begin, schema, layout, run_id=self.run_id)
        self.single, self.python = self.sink.single, self.sink.python  # `begin` may decide them

    def write(self, batches: Iterator[pa.RecordBatch], schema: pa.Schema, partition: int) -> Any:
        return self.sink.write(batches, schema, partition), schema

    def commit(self, receipts: Sequence[Any]) -> None:
        schema = receipts[0][1] if receipts else self.schema  # every partition has the same
        _call(self.sink.commit, [receipt for receipt, _ in receipts], schema=schema)

    def abort(self) -> None:
        self.sink.abort()

    def __str__(self) -> str:
        return str(self.sink)


def _call(method: Callable[..., None], *arguments: Any, **offered: Any) -> None:
    wanted = list(inspect.signature(method).parameters)[len(arguments) :]
    method(*arguments, **{name: value for name, value in offered.items() if name in wanted})
