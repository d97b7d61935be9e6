"""Writing to a Delta table: files that no reader sees, and then one commit that lists them."""

from __future__ import annotations

import contextlib
import logging
import secrets
from collections.abc import Iterable, Sequence
from typing import Any

import pyarrow as pa

from mrcore.arrays.batches import Batch, Batches, conform
from mrcore.errors import Error
from mrcore.formats.delta.commit import MEMORIES, encode_memory, log_entry, memory_file
from mrcore.formats.delta.other_writers import current_version
from mrcore.formats.delta.rules import (
    check_features,
    check_names,
    check_nulls,
    check_partition_values,
    table_schema,
)
from mrcore.formats.delta.statistics import Statistics
from mrcore.formats.delta.table import LOG, cause, commit_file
from mrcore.formats.files.commit import Change, Draft, Request, Version
from mrcore.formats.files.manifest import SUCCESS
from mrcore.formats.files.parts import PartsSink, Receipt
from mrcore.formats.parquet.writer import Parquet
from mrcore.stores.delta_address import can_write_as_we_do
from mrcore.stores.lease import MARKERS
from mrcore.stores.storage import Location

_CHECKPOINT_INTERVAL = 10
"""Commits between two checkpoints of the log, unless the table says. It is Spark's default."""


class DeltaSink(PartsSink):
    """A table keeps its fields and partitions in every mode, and its replaced files."""

    keeps_folder = True

    def __init__(self, target: Location, format: Parquet, request: Request) -> None:
        super().__init__(target, request)
        self.format, self.keeps_layout = format, True

    def load(self) -> Version | None:
        target = self.target
        latest = current_version(target, needs_memory=self.mode != "overwrite")
        if latest is not None:
            check_features(latest.stored, self.mode not in ("create", "append"), target)
        elif target.is_folder():
            names = target.walk((LOG, MEMORIES, MARKERS))
            if SUCCESS in names:
                raise Error(f"{target} is a plain output, not a Delta table. Write elsewhere.")
            for name in names:
                self._check_is_leftover(name)
        elif target.store.is_file(target.path):
            raise Error(f"{target} is a file, and a Delta table is a folder.")
        self._check_is_no_partition(has_unlisted_parts=latest is None and target.exists())
        return latest

    def _check_start(self, base: Version | None, schema: pa.Schema | None) -> None:
        self.declared = _declared_fields(base)
        if schema is not None:
            self.format.check(self._in_files(self.stored_schema(schema)))

    def _check_layout(self, latest: Version, schema: pa.Schema) -> None:
        """The tasks checked the records against the rules that the table had at the start."""
        for field in _declared_fields(latest):
            if field not in self.declared and (not field.nullable or "not null" in str(field.type)):
                raise self.pending.conflict(f"made a rule for {field.name!r}")

    def stored_schema(self, schema: pa.Schema) -> pa.Schema:
        stored = table_schema(super().stored_schema(schema))
        check_names(stored, self.fields)
        return stored

    def write(self, batches: Batches, schema: pa.Schema, partition: int) -> Receipt:
        if not schema.names and self.fields is None:  # the commit refuses a table with no fields
            return Receipt(partition, schema, [])
        stored = self.stored_schema(schema)
        return self._write_parts(
            self._checked(batches, stored), stored, partition, ".parquet", False
        )

    def _checked(self, batches: Batches, stored: pa.Schema) -> Batches:
        for batch in batches:
            batch = conform(batch, stored)
            for field in self.declared:
                check_nulls(batch[field.name], field, field.name)
            for key in self.keys:
                check_partition_values(batch[key], key)
            yield batch

    def _save(self, batches: Iterable[Batch], schema: pa.Schema, file: Location) -> tuple[int, Any]:
        statistics = Statistics()
        return self.format.save(statistics.watch(batches), schema, file, None), statistics.encode()

    def _decide(self, latest: Version | None, receipts: Sequence[Receipt]) -> Change | None:
        if change := super()._decide(latest, receipts):
            table_schema(change.schema)  # to refuse a table with no fields
        return change

    def _store(self, latest: Version | None, change: Change, drafts: Sequence[Draft]) -> bool:
        self._drop_memory()  # left by an earlier try that lost the race
        self._before = latest
        self._superseded = memory_file(self.target, latest.stored) if latest else None
        added = list(zip(self._move_in(latest, change, drafts), drafts, strict=True))
        pointer = secrets.randbits(52)
        entry = log_entry(latest, change, self.mode, self.keys, added, pointer)
        self._memory: Location | None = self.target / MEMORIES / f"{pointer}.json"
        for folder in MEMORIES, LOG:
            self._make_inner_folder(folder)
        number = latest.number + 1 if latest else 0
        previous = commit_file(self.target, number - 1)
        self._memory.write(encode_memory(change.memory))
        with contextlib.suppress(FileNotFoundError):
            self.target.store.copy_access(previous.path, self._memory.path)
        self.target.store.sync([self._memory.path, self._memory.parent.path, self.target.path])
        return self._write_list(commit_file(self.target, number), entry, None, like=previous)

    def _drop_memory(self) -> None:
        if memory := getattr(self, "_memory", None):
            memory.remove()

    def _clean_up(self) -> None:
        """Delete the old memory and checkpoint the log. A failure here is only a warning."""
        if self._before is None:
            return
        table = self._before.stored
        try:
            if self._superseded:
                self._superseded.remove()
            settings = table.metadata().configuration
            interval = int(settings.get("delta.checkpointInterval", _CHECKPOINT_INTERVAL))
            if (self._before.number + 1) % interval == 0 and can_write_as_we_do(self.target):
                table.update_incremental()
                table.create_checkpoint()
                self._keep_access_of_checkpoint(table.version())
        except Exception as error:
            message = "%s was published, but its log could not be tidied: %s"
            logging.getLogger("mrcore").warning(message, self.target, cause(error))

    def _keep_access_of_checkpoint(self, number: int) -> None:
        model = commit_file(self.target, number)
        for name in f"{number:020}.checkpoint.parquet", "_last_checkpoint":
            model.store.copy_access(model.path, (model.parent / name).path)

    def abort(self) -> None:
        super().abort()
        if self.published is False:
            with contextlib.suppress(OSError):
                self._drop_memory()

    def __fingerprint__(self) -> Any:
        return super().__fingerprint__(), self.format


def _declared_fields(version: Version | None) -> list[pa.Field]:
    """As the log has them, with their NOT NULL."""
    return list(pa.schema(version.stored.schema().to_arrow())) if version else []
