"""What a task does: the parts that it computes, and where it writes them. Workers get this."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import pyarrow as pa

from mrcore.engine.plan.outputs import Output
from mrcore.engine.plan.steps import Fields, Step, Task
from mrcore.engine.shuffle.exchange import Exchange
from mrcore.engine.shuffle.files import Segment
from mrcore.engine.source import Source
from mrcore.errors import TEMPORARY

MOST_DESCRIBED = 100
"""The most steps that a description names. It leaves out those furthest from the output."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Part:
    """How to compute one partition of one node."""

    node: int
    """The node's number in its plan."""
    inputs: tuple[Part, ...] = field(default=(), repr=False)


@dataclass(frozen=True, eq=False)
class Read(Part):
    """One split of a source, or no records if a filter rules the split out."""

    source: Source
    split: Any
    schema: pa.Schema | None
    size: int
    skip: bool = False
    share: int = 0
    shares: int = 1
    """The split's records are cut in so many even runs, and this part is run number `share`."""

    def __str__(self) -> str:
        """The split in its own words, unless it is the records themselves."""
        text = str(self.split)
        return text if len(text) < 500 and "\n" not in text else f"a split of {self.source}"


@dataclass(frozen=True, eq=False)
class Fetch(Part):
    """Some files of an earlier output: whole, or one reducer's partition of each, merged."""

    output: Output
    files: range
    partition: int | None = None
    fields: Fields = None
    mappers: int = 0
    """For a shuffle, how many tasks sent records. A stage may have gathered their files since."""

    @property
    def exchange(self) -> Exchange | None:
        """The shuffle, if this part is the reduce side of one."""
        return None if self.partition is None else self.output.exchange


@dataclass(frozen=True, eq=False)
class Apply(Part):
    """A step over other parts."""

    step: Step
    task: Task
    schema: pa.Schema | None
    unchecked: tuple[bool, ...] = ()
    """For each input, whether only its records can show that it has the fields the step reads."""

    @property
    def name(self) -> str:
        """What views call the step. One that names a pattern's working field is not shown."""
        return "" if TEMPORARY in self.step.name else self.step.name


@dataclass(eq=False)
class TaskPlan:
    """The description of one task."""

    parts: list[Part]
    """Each after its inputs. Pickle meets them in this order, and so never recurses far."""
    writes: list[tuple[Part, Output, int]]
    """The parts that the task writes, and which partition of which output each becomes."""

    @classmethod
    def of(cls, writes: list[tuple[Part, Output, int]]) -> TaskPlan:
        return cls(walk_parts(part for part, _, _ in writes), writes)

    @property
    def outputs(self) -> list[Output]:
        return [output for _, output, _ in self.writes]

    @property
    def splits(self) -> list[Read]:
        return [part for part in self.parts if isinstance(part, Read) and not part.skip]

    @property
    def reduces(self) -> bool:
        return any(isinstance(part, Fetch) and part.exchange for part in self.parts)

    @property
    def only_copies(self) -> bool:
        """Whether the task just moves stored records to an output, and so is no mapper."""
        loads = all(isinstance(part, Fetch) and not part.exchange for part in self.parts)
        return loads and not any(output.exchange for _, output, _ in self.writes)

    @property
    def output_counter(self) -> str | None:
        """The counter for the records that the task writes, if its steps do not count them."""
        exchanges = [p.exchange for p in self.parts if isinstance(p, Fetch) and p.exchange]
        if self.only_copies or any(exchange.weight for exchange in exchanges):
            return None
        return "REDUCE_OUTPUT_RECORDS" if exchanges else "MAP_OUTPUT_RECORDS"

    def locate_inputs(self) -> dict[Fetch, tuple[list[Segment], pa.Schema]]:
        """Where the files that the task fetches are now. A remade file has a new name."""
        return {
            part: (part.output.segments(part.files, part.partition), part.output.schema)
            for part in self.parts
            if isinstance(part, Fetch)
        }

    @cached_property
    def python(self) -> bool:
        """Whether anything in the task holds the GIL."""
        components = [
            *(part.source for part in self.parts if isinstance(part, Read)),
            *(part.step for part in self.parts if isinstance(part, Apply)),
            *(part.exchange for part in self.parts if isinstance(part, Fetch)),
            *(output.exchange or output.sink for output in self.outputs),
        ]
        return any(each is not None and each.python for each in components)


def walk_parts(roots: Iterable[Part]) -> list[Part]:
    """Every part once, each after its inputs. Any depth is fine."""
    done: dict[Part, None] = {}
    stack = list(roots)[::-1]
    while stack:
        if waiting := [child for child in stack[-1].inputs if child not in done]:
            stack += reversed(waiting)
        else:
            done[stack.pop()] = None
    return list(done)


def describe(part: Part, room: Iterator[int] | None = None) -> str:
    """The steps that lead to a part, in words. Each step that is named takes an item of `room`."""
    room = room or iter(range(MOST_DESCRIBED))
    if isinstance(part, Read):
        return f"read {part.source}"
    if isinstance(part, Fetch):
        return "merge" if part.exchange else "load"
    assert isinstance(part, Apply)
    if next(room, None) is None:
        return "…"
    inputs = " + ".join(dict.fromkeys([describe(child, room) for child in part.inputs]))
    return f"{inputs} → {part.name}" if part.name else inputs
