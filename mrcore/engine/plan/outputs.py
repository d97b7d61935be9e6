"""Outputs: where the tasks of a stage write, and the driver's record of what they committed."""

from __future__ import annotations

import functools
import itertools
import sys
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import pyarrow as pa

from mrcore.arrays.batches import Batches, empty
from mrcore.arrays.objects import OWN_FIELDS, exact_union, is_irregular
from mrcore.arrays.python import Record, conform_exactly, padded, to_records
from mrcore.arrays.sizes import variable_bytes, width
from mrcore.arrays.types import unify, with_longer_decimals
from mrcore.engine.shuffle.exchange import Exchange
from mrcore.engine.shuffle.files import Segment, Written, fetched_ahead
from mrcore.engine.sink import Origins, Sink
from mrcore.errors import InputError
from mrcore.stores.storage import Location

ABSENT = object()
"""What is committed for a task that was given up, or was not needed."""

_PYTHON_RECORD_BYTES = 256
"""The size that is assumed for a record of Python's own values."""


class Enough(NamedTuple):
    """How much of the start of a plan is wanted: so many records, or so many bytes of them."""

    records: int = sys.maxsize
    size: int = sys.maxsize

    def reached(self, records: int, size: int) -> bool:
        return records >= self.records or size >= self.size

    def of(self, batches: Batches) -> Batches:
        """The start of a partition, which is read no further."""
        records = size = 0
        for batch in batches:
            yield batch[: self.records - records] if records + len(batch) > self.records else batch
            records += len(batch)
            if self.size < sys.maxsize:
                size += len(batch) * width(batch.schema) + variable_bytes(batch)
            if self.reached(records, size):
                return


@dataclass(eq=False)
class Output:
    """Where a plan's partitions go: into a shuffle, to a sink, or else into files as they are."""

    partitions: int
    known: pa.Schema | None
    """The fields, if the plan knows them."""
    node: int = 0
    """The number of the node whose records go here."""
    layout: Mapping[str, Any] | None = None
    exchange: Exchange | None = None
    sink: Sink | None = None
    enough: Enough | None = None
    """The output is complete once its first partitions hold this much."""
    from_python: bool = False
    """Whether batches may hold values that Python gave, so that each keeps its own types."""
    declared: frozenset[str] = frozenset()
    """As `Node.declared`."""
    durable: bool = False
    """Whether the files must outlast the driver, for a later driver to resume from."""
    doubts: Mapping[str, InputError] = field(default_factory=dict)
    """The fields whose type a source may have inferred wrongly."""
    folder: Location = field(init=False)
    committed: dict[int, Any] = field(default_factory=dict)
    """By partition: a `Written` file, a sink's receipt, or `ABSENT`."""
    sizes: dict[int, int] = field(default_factory=dict)
    """By partition, what its records decode to. A shuffle's are not measured."""
    order: list[str] = field(default_factory=list)
    """The order of the fields, once the tasks have shown it, if the plan does not know them."""
    origins: Origins = field(default_factory=Origins)
    """Set once its run is over, if it is one of the run's goals."""
    _start: tuple[int, int, int] = field(default=(0, 0, 0), init=False)
    """How many of the first partitions `has_enough` has counted, their records, and their size."""

    def __str__(self) -> str:
        if self.sink is not None:
            return f"write {self.sink}"
        return "shuffle" if self.exchange else "store"

    def __getstate__(self) -> dict[str, Any]:
        """A worker is told where to write, but not what other tasks wrote."""
        return vars(self) | {"committed": {}, "sizes": {}, "origins": None}

    @property
    def complete(self) -> bool:
        return len(self.committed) == self.partitions

    @property
    def whole(self) -> bool:
        """Whether the output surely has all of its plan's records, and not just the first."""
        return self.enough is None or (self.complete and not self.has_enough())

    def has_enough(self) -> bool:
        if self.enough is None:
            return False
        count, records, size = self._start
        while count in self.committed:
            records += self.records_in(range(count, count + 1))
            size += self.sizes[count]
            count += 1
        self._start = count, records, size
        return count > 0 and self.enough.reached(records, size)

    def revoke(self, partition: int) -> None:
        del self.committed[partition]
        self._start = 0, 0, 0

    def files(self, partitions: range | None = None) -> list[Written]:
        wanted = range(self.partitions) if partitions is None else partitions
        return [file for at in wanted if isinstance(file := self.committed.get(at), Written)]

    def records_in(self, partitions: range) -> int:
        return sum(file.records for file in self.files(partitions))

    @property
    def records(self) -> int:
        return self.records_in(range(self.partitions))

    @property
    def size(self) -> int:
        """What the records decode to in the final schema, which may be wider than some file's."""
        if self.irregular:  # which values were pickled depends on where the batches ended
            return self.records * _PYTHON_RECORD_BYTES
        size = sum(self.sizes.values())
        if self.known is None and self.records:
            final = width(self.schema)
            size += sum(file.records * (final - width(file.schema)) for file in self.files())
        return size

    @cached_property
    def schema(self) -> pa.Schema:
        """The fields of all the files together. Ask once it is complete."""
        if self.known is not None and self.exchange and self.exchange.combiner:
            # A combiner's sums of decimals may need more digits than the plan's type has.
            written = dict.fromkeys(file.schema for file in self.files())
            return pa.schema(functools.reduce(with_longer_decimals, written, list(self.known)))
        if self.known is not None:
            return self.known
        if self.from_python:
            found = exact_union((file.schema, file.records > 0) for file in self.files())
        else:
            found = unify(dict.fromkeys(file.schema for file in self.files()))
        places = {name: place for place, name in enumerate(self.order)}
        return pa.schema(sorted(found, key=lambda field: places.get(field.name, len(places))))

    @property
    def irregular(self) -> bool:
        """Whether no one schema fits all the batches without pickling Python's values."""
        return self.from_python and is_irregular(self.schema)

    def segments(self, files: range, partition: int | None) -> list[Segment]:
        return [run for file in self.files(files) if (run := file.segment(partition)).size]

    def read(self) -> Batches:
        """All the records, on the driver."""
        yield empty(self.schema)
        yield from (conform_exactly(batch, self.schema) for batch in self._as_stored())

    def dicts(self) -> Iterator[Record]:
        """All the records, each with every field."""
        names = [name for name in self.schema.names if name != OWN_FIELDS]
        batches = (padded(b, names) for b in self._as_stored()) if self.irregular else self.read()
        return itertools.chain.from_iterable(to_records(batch, maps=dict) for batch in batches)

    def _as_stored(self) -> Batches:
        for segment in fetched_ahead(self.segments(range(self.partitions), None)):
            yield from segment.read()
