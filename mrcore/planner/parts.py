"""Parts: how to compute one partition. A task is a few of them, and they travel to the worker."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import pyarrow as pa

from mrcore.base.source import Source
from mrcore.planner.steps import Step, Task
from mrcore.shuffle.exchange import Exchange


@dataclass(frozen=True, eq=False, kw_only=True)
class Part:
    node: int
    """Which node of the plan this is a partition of."""
    inputs: tuple[Part, ...] = ()


@dataclass(frozen=True, eq=False)
class Read(Part):
    """One split of a source, or no records if a filter rules the split out."""

    source: Source
    split: Any
    schema: pa.Schema | None
    size: int
    skip: bool = False

    def __str__(self) -> str:
        """The split in its own words, unless it is the records themselves."""
        text = str(self.split)
        return text if len(text) < 500 and "\n" not in text else f"a split of {self.source}"


@dataclass(frozen=True, eq=False)
class Fetch(Part):
    """Some files of an earlier output: whole, or one partition of each, merged."""

    output: int
    files: range
    partition: int | None = None
    exchange: Exchange | None = None
    fields: frozenset[str] | None = None


@dataclass(frozen=True, eq=False)
class Apply(Part):
    """A step over other parts."""

    step: Step
    task: Task
    schema: pa.Schema | None
    unchecked: tuple[bool, ...] = ()
    """For each input, whether only its records can show that it has the fields the step reads."""


def walk_parts(parts: Iterable[Part]) -> list[Part]:
    """Every part once, each after its inputs."""
    seen: dict[Part, None] = {}
    for part in parts:
        if part not in seen:
            seen.update(dict.fromkeys([*walk_parts(part.inputs), part]))
    return list(seen)


def describe(part: Part) -> str:
    """The steps that lead to a part, in words."""
    if isinstance(part, Read):
        return f"read {part.source}"
    if isinstance(part, Apply):
        inputs = " + ".join(dict.fromkeys(map(describe, part.inputs)))
        return f"{inputs} → {part.step.name}" if part.step.name else inputs
    return "merge" if isinstance(part, Fetch) and part.exchange else "load"
