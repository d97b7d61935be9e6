"""The output format protocol: where records go."""

from __future__ import annotations

import inspect
from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import pyarrow as pa

from mrcore.engine.source import Source
from mrcore.errors import Error


@dataclass(frozen=True)
class Origins:
    """Where the records of an output came from."""

    sources: Mapping[Any, Hashable] = field(default_factory=dict)
    """The `_listed_input` of each source that has one, and the token of its scan."""
    left_out: Sequence[Any] = ()
    """The splits that were given up."""


class Incomplete(Error):
    """A sink cannot commit records from which splits were left out."""

    def __init__(self, message: str, origins: Origins) -> None:
        super().__init__(message)
        self.origins = origins


class Sink(ABC):
    """An output, written by the workers and made visible by the driver. Pass one to `write`.

    It is pickled and sent to the workers after `begin`.
    """

    single: bool = False
    """Whether one task must write everything, in order, as partition 0."""

    python: bool = True
    """Whether writing holds the GIL, and so belongs in a worker process."""

    def begin(  # noqa: B027
        self, schema: pa.Schema | None, layout: Mapping[str, Any] | None, run_id: str
    ) -> None:
        """On the driver, before any work: refuse now what cannot succeed.

        `schema` is None if it is not known yet. `layout` says how the records are bucketed.

        `run_id` is 32 hexadecimal digits that name the run. They are the same when the run resumes
        from a checkpoint, so a sink that stores them with its records can tell that it has already
        committed.
        """

    @abstractmethod
    def write(self, batches: Iterator[pa.RecordBatch], schema: pa.Schema, partition: int) -> Any:
        """On a worker: store one partition out of sight, and return a small picklable receipt.

        A retry or a speculative copy may write the same partition again, even at the same time.
        """

    @abstractmethod
    def commit(self, receipts: Sequence[Any], schema: pa.Schema | None) -> None:
        """On the driver: publish what the winning attempts wrote, in order, and drop the rest.

        `schema` has the fields that were written, even if `begin` could not be told.
        """

    def abort(self) -> None:  # noqa: B027
        """On the driver, when the job fails: drop whatever was written."""

    def read_back(self) -> Source:
        """On the driver, after the commit: the source behind this sink's output in a `Run`."""
        raise Error(f"The records went to {self}, which cannot be read back.")

    def __str__(self) -> str:
        return type(self).__name__


class CheckedSink(Sink):
    """A sink that checks its commit against what the plan read, and knows how the commit ended."""

    published: bool | None = False
    """Whether the commit has changed the output. None while that is not known."""

    @abstractmethod
    def prepare(self, origins: Origins) -> None:
        """Before any sink of the run commits: learn where the records came from."""

    @abstractmethod
    def rehearse(self, receipts: Sequence[Any]) -> None:
        """Before an earlier sink of the run commits: refuse what `commit` would."""


class SinkOfRun(CheckedSink):
    """A sink as one run drives it. Its commit gets the fields that the workers wrote."""

    def __init__(self, sink: Sink, run_id: str) -> None:
        self.sink, self.run_id = sink, run_id
        self._checked = sink if isinstance(sink, CheckedSink) else None
        self.single, self.python = sink.single, sink.python
        _check_arguments(sink, "begin", "schema", "layout", "run_id")
        _check_arguments(sink, "commit", "receipts", "schema")

    def begin(self, schema: pa.Schema | None, layout: Mapping[str, Any] | None, *_: Any) -> None:
        self.schema = schema
        self.sink.begin(schema, layout, self.run_id)
        self.single, self.python = self.sink.single, self.sink.python  # `begin` may decide them

    def write(self, batches: Iterator[pa.RecordBatch], schema: pa.Schema, partition: int) -> Any:
        return self.sink.write(batches, schema, partition), schema

    def commit(self, receipts: Sequence[Any], *_: Any) -> None:
        schema = receipts[0][1] if receipts else self.schema  # every partition has the same
        self.published = None
        try:
            self.sink.commit([receipt for receipt, _ in receipts], schema)
            self.published = True
        finally:
            if self._checked:
                self.published = self._checked.published

    def prepare(self, origins: Origins) -> None:
        if self._checked:
            self._checked.prepare(origins)

    def rehearse(self, receipts: Sequence[Any]) -> None:
        if self._checked:
            self._checked.rehearse([receipt for receipt, _ in receipts])

    def abort(self) -> None:
        self.sink.abort()

    def __str__(self) -> str:
        return str(self.sink)


def _check_arguments(sink: Sink, method: str, *names: str) -> None:
    """Refuse a method with the wrong signature before the run, rather than after all its work."""
    try:
        inspect.signature(getattr(sink, method)).bind(*names)
    except TypeError:
        wanted = f"def {method}(self, {', '.join(names)})"
        raise TypeError(f"{type(sink).__name__} needs `{wanted}`.") from None
