"""The rules of a commit, which are the same for a folder and a Delta table on any store.

A commit looks at the latest version of the output, decides what the next one is, and stores that
only if the latest is still the same. If it is not, the commit decides again. This module decides.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple

import pyarrow as pa

from mrcore.errors import Error
from mrcore.formats.files.fitting import fitted, has_types_of
from mrcore.formats.files.inputs import Seen
from mrcore.formats.files.manifest import Part
from mrcore.formats.files.memory import Memory, Taken, TakenFiles
from mrcore.formats.files.partitions import Values
from mrcore.stores.storage import Location

Mode = Literal["create", "overwrite", "append", "partitions", "upsert"]


@dataclass(frozen=True)
class Request:
    """The arguments of `write` that any output of parts takes."""

    mode: Mode
    partition_by: tuple[str, ...] = ()
    upsert: tuple[str, ...] = ()
    new_fields: bool = False
    rows_per_file: int | None = None


@dataclass(frozen=True)
class Version:
    """An output as of one commit."""

    number: int
    schema: pa.Schema
    keys: list[str] | None
    """The fields that it is partitioned by. None if an early release's empty folder hides them."""
    parts: Sequence[Part]
    memory: Memory
    stored: Any
    """The manifest or the Delta table that this was read from."""
    has_older_run: Callable[[str], bool] = lambda run_id: False

    def has_run(self, run_id: str, output: Location) -> bool:
        memory = self.memory
        return memory.has_run(run_id, output) or (memory.older_runs and self.has_older_run(run_id))


class Draft(NamedTuple):
    """A part that a task has written and that no commit lists yet."""

    name: str
    partition: int
    size: int
    values: Values
    summary: Any
    """The checksum and ranges for a manifest, or the statistics for a Delta log."""


class Matches(NamedTuple):
    """What an upsert found when it looked for its keys."""

    searched: Sequence[Part]
    holders: Sequence[Part]
    """The parts that hold any of them. The drafts have the other records of these parts."""
    may_hold: Callable[[Sequence[Part]], bool]
    """Looks for the keys in parts that were added after the search."""


class Change(NamedTuple):
    """What turns the latest version into the next."""

    kept: list[Part]
    removed: list[Part]
    schema: pa.Schema
    memory: Memory


@dataclass
class Commit:
    """What one run has to commit to one output, and what it knew of that output."""

    target: Location
    mode: Mode
    id: str
    run_id: str
    base: Version | None
    """The output when the run began."""
    seen: list[Seen] = field(default_factory=list)
    """The output when the plan read it, if it did."""
    takes: list[Taken] | None = None
    """The files that `new_for` chose. None if it was not given."""
    touched: list[Taken] = field(default_factory=list)
    """Files to remember anew, though none of their records is added."""
    marks: Sequence[str] = ()
    """More ids to remember, by which a workflow's step knows inputs that are not files."""
    matches: Matches | None = None

    @property
    def has_nothing_new(self) -> bool:
        """With no new files there is no commit, so not even a count of them is added."""
        return self.takes == [] and not self.marks and not (self.seen and self.mode == "overwrite")

    def is_repeat(self, latest: Version | None) -> bool:
        """Whether the output has these records already. Raises if it has only some of them."""
        if latest is None:
            return False
        if self._adds and latest.has_run(self.run_id, self.target):
            return True
        takes = self.takes or []
        taken = {step: TakenFiles(latest.memory, step) for step in {file.step for file in takes}}
        again = [
            file
            for file in takes
            if (earlier := taken[file.step].find(file.path, file.relative))
            and (self.mode != "upsert" or earlier.stamp == file.stamp)
        ]
        if again and len(again) < len(takes):
            raise Error(
                f"Another job added {again[0].path} to {self.target} after this one listed it, "
                "so nothing was committed. Run this job again."
            )
        return bool(again)

    def change(self, latest: Version | None, drafts: Sequence[Draft], schema: pa.Schema) -> Change:
        """`schema` is what `schema_after` gave. Raises if records would be lost unseen."""
        if latest is not None and self.mode == "create":
            raise already_exists(self.target)
        parts = latest.parts if latest else []
        removed = self._replaced(parts, drafts)
        if latest and drafts and not latest.schema.names:
            removed = list(parts)  # an empty part, from before the fields were known
        gone = set(removed)
        memory = self._remembered(latest).after(
            self.id,
            latest.number + 1 if latest else 0,
            [self.run_id, *self.marks] if self._adds else [],
            [*(self.takes or ()), *(self.touched if self._keeps_memory else ())],
        )
        return Change([part for part in parts if part not in gone], removed, schema, memory)

    def schema_after(
        self, latest: Version, written: pa.Schema, keys: list[str], new_fields: bool
    ) -> pa.Schema:
        """The output's fields once it has these parts, which were written to fit the `base`."""
        try:
            schema = fitted(written, latest.schema, self.target, new_fields)
            if latest.keys in (None, keys) and has_types_of(written, schema):
                return schema
        except Error:
            pass
        raise self.conflict("gave it another layout")

    def conflict(self, how: str) -> Error:
        return Error(
            f"Another job changed {self.target} while this one was writing, and {how}. "
            "Nothing was committed: read the output anew, and run this job again."
        )

    @property
    def _adds(self) -> bool:
        """Whether a second run would add records again, or undo later changes."""
        return self.mode in ("create", "append", "upsert")

    @property
    def _keeps_memory(self) -> bool:
        return self.mode != "overwrite" or bool(self.seen)

    def _remembered(self, latest: Version | None) -> Memory:
        """A rewrite from the output's own records keeps the memory. A replacement forgets it."""
        if latest is None:
            return Memory()
        if not self._keeps_memory:
            return latest.memory.forgotten()
        versions = [seen.version for seen in self.seen if seen.version is not None]
        if self.mode != "overwrite":
            return latest.memory
        memory = replace(latest.memory, replaced_at=0)
        return memory.as_of(max(versions)) if len(versions) == len(self.seen) else memory

    def _replaced(self, parts: Sequence[Part], drafts: Sequence[Draft]) -> list[Part]:
        """The parts to remove. Raises if another job has changed them since the plan saw them."""
        if self.mode == "upsert":
            return self._replaced_by_key(parts)
        written = {draft.values for draft in drafts}

        def replaced(parts: Sequence[Part]) -> list[Part]:
            if self.mode == "partitions":
                return [part for part in parts if part.partition in written]
            return list(parts) if self.mode == "overwrite" else []

        known = [seen.parts() for seen in self.seen] or [self.base.parts if self.base else []]
        if any(set(replaced(earlier)) != set(replaced(parts)) for earlier in known):
            raise self.conflict("this one would replace records that it never saw")
        return replaced(parts)

    def _replaced_by_key(self, parts: Sequence[Part]) -> list[Part]:
        if self.matches is None:  # there were no records
            return []
        searched, holders = set(self.matches.searched), set(self.matches.holders)
        added = [part for part in parts if part not in searched]
        still_there = all(holders <= set(each) for each in [parts, *(s.parts() for s in self.seen)])
        if not still_there or (added and self.matches.may_hold(added)):
            raise self.conflict("this one would replace records that it never saw")
        return list(self.matches.holders)


def already_exists(target: Location) -> Error:
    return Error(f"{target} already exists. Give overwrite=True to replace it.")


def check_written(receipts: Sequence[Any], target: Location) -> None:
    if not receipts:
        raise Error(f"Nothing was written to {target}: every task that wrote it was given up.")
