"""Outputs: the driver's record of what a stage's tasks have committed."""

from __future__ import annotations

import itertools
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import pyarrow as pa

from mrcore.base.sink import Sink
from mrcore.base.storage import Location
from mrcore.records.batches import Batches, conform, empty
from mrcore.records.types import unify
from mrcore.shuffle.exchange import Exchange
from mrcore.shuffle.files import Segment, Written

ABSENT = object()
"""What is committed for a task that was given up, or was not needed."""


@dataclass(eq=False)
class Output:
    """Where a plan's partitions go: into a shuffle, to a sink, or else into files as they are."""

    partitions: int
    known: pa.Schema | None
    """The fields, if the plan knows them."""
    node: int = 0
    layout: Mapping[str, Any] | None = None
    exchange: Exchange | None = None
    sink: Sink | None = None
    enough: int | None = None
    """It is complete once its first partitions hold this many records."""
    committed: dict[int, Any] = field(default_factory=dict)
    """By partition: a `Written` file, a sink's receipt, or `ABSENT`."""
    id: int = field(default_factory=itertools.count().__next__)
    folder: Location = field(init=False)
    order: list[str] = field(default_factory=list)
    """The order of the fields, once the tasks have shown it, if the plan does not know them."""

    def __str__(self) -> str:
        return (
            f"write {self.sink}"
            if self.sink is not None
            else "shuffle"
            if self.exchange
            else "store"
        )

    @property
    def complete(self) -> bool:
        return len(self.committed) == self.partitions

    def has_enough(self) -> bool:
        if self.enough is None or self.complete:
            return False
        first = next(at for at in range(self.partitions) if at not in self.committed)
        return sum(file.records for file in self.files(range(first))) >= self.enough and first > 0

    def files(self, partitions: range | None = None) -> list[Written]:
        wanted = range(self.partitions) if partitions is None else partitions
        return [file for at in wanted if isinstance(file := self.committed.get(at), Written)]

    @cached_property
    def schema(self) -> pa.Schema:
        """The fields of all the files together. Ask once it is complete."""
        if self.known is not None:
            return self.known
        found = unify(dict.fromkeys(file.schema for file in self.files()))
        places = {name: place for place, name in enumerate(self.order)}
        return pa.schema(sorted(found, key=lambda field: places.get(field.name, len(places))))

    def segments(self, files: range, partition: int | None) -> list[Segment]:
        return [run for file in self.files(files) if (run := file.segment(partition)).size]

    def read(self) -> Batches:
        """All the records, on the driver."""
        yield empty(self.schema)
        for segment in self.segments(range(self.partitions), None):
            yield from (conform(batch, self.schema) for batch in segment.read())
