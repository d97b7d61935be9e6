"""The one commit of a job, which is tried again when another writer's comes first and is harmless.

`deltalake` would retry too, but its overwrite then keeps the rows that the other writer appended.
"""

from __future__ import annotations

import contextlib
import decimal
import random
import time
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple
from urllib.parse import unquote

import pyarrow as pa

from mrcore.arrays.types import as_schema
from mrcore.errors import Error
from mrcore.formats.delta.rules import check_features
from mrcore.formats.delta.table import address, cause, load_table
from mrcore.formats.files.partitions import Values
from mrcore.formats.files.parts import Mode
from mrcore.formats.files.staging import already_exists
from mrcore.formats.text.formatting import as_text
from mrcore.stores.storage import Location

if TYPE_CHECKING:
    from deltalake import DeltaTable

TRIES = 20


class NewFile(NamedTuple):
    path: str
    size: int
    values: Values
    statistics: str


class OldFile(NamedTuple):
    path: str
    size: int
    values: Values
    deletion_vector: str | None


class MayHaveLanded(Error):
    """The log did not confirm the commit. It may yet list the files, so they must stay."""


def has_landed(table: DeltaTable | None, run_id: str) -> bool:
    return table is not None and table.transaction_version(f"mrcore-{run_id}") is not None


@dataclass(frozen=True)
class Commit:
    target: Location
    mode: Mode
    keys: list[str]
    schema: pa.Schema
    files: list[NewFile]
    run_id: str
    start: int | None
    """The version that the job began with, if there was a table."""

    @property
    def replaces(self) -> bool:
        return self.mode in ("overwrite", "partitions")

    def land(self) -> bool:
        """Whether the log now lists these files. If not, it has those of the run's earlier try."""
        for tried in range(TRIES):
            table = load_table(self.target)
            if has_landed(table, self.run_id) and not self.replaces:
                return False
            replaced = self._replaced(table)
            if (None if table is None else table.version()) != self.start:
                self._check_others_commits(table, replaced)
            if self._try(table, replaced):
                return True
            time.sleep(random.SystemRandom().uniform(0, 0.05 * (tried + 1)))
        raise Error(f"Other jobs committed to {self.target} first, {TRIES} times. Run this again.")

    def _replaced(self, table: DeltaTable | None) -> set[OldFile]:
        if table is None or not self.replaces:
            return set()
        if self.mode == "overwrite":
            return _files_of(table)
        written = {file.values for file in self.files}
        replaced = {file for file in _files_of(table) if file.values in written}
        if any(file.deletion_vector for file in replaced):
            raise Error(
                f"Partitions of {self.target} have deletionVectors, which "
                'overwrite="partitions" cannot remove. '
                "Purge them, or overwrite the whole table."
            )
        return replaced

    def _check_others_commits(self, table: DeltaTable | None, replaced: set[OldFile]) -> None:
        """Raise if they changed the table's shape, or records that this job would replace."""
        if table is not None:
            if self.mode == "create":
                raise already_exists(self.target)
            check_features(table, self.replaces, self.target)
            start = None if self.start is None else load_table(self.target, self.start)
            fields = pa.schema(table.schema().to_arrow())
            if start is None:  # another job has created it, and may demand no more than we would
                same_fields = as_schema(fields) == self.schema and all(f.nullable for f in fields)
            else:
                same_fields = fields == pa.schema(start.schema().to_arrow())
            same_keys = table.metadata().partition_columns == self.keys
            if same_fields and same_keys and replaced == self._replaced(start):
                return
        raise Error(
            f"Another job changed {self.target} while this one was writing, so nothing was "
            "committed. Run this job again."
        )

    def _try(self, table: DeltaTable | None, replaced: set[OldFile]) -> bool:
        """False if another writer took the next version first."""
        next_version = 0 if table is None else table.version() + 1
        try:
            self._write(table, replaced)
            return True
        except Exception as error:
            failure = MayHaveLanded(f"Cannot commit to {self.target}: {cause(error)}")
        with contextlib.suppress(Exception):
            # That version may be ours after all, if only its answer or its checkpoint failed.
            if (taken := load_table(self.target, next_version)) is not None:
                paths = {file.path for file in _files_of(taken)}
                return has_landed(taken, self.run_id) and all(f.path in paths for f in self.files)
        raise failure

    def _write(self, table: DeltaTable | None, replaced: set[OldFile]) -> None:
        from deltalake import CommitProperties, Schema, Transaction
        from deltalake.transaction import AddAction, RemoveAction, create_table_with_add_actions

        # Files are read in order of time, so ours must be later than all before them.
        times = pa.table(table.get_add_actions())["modification_time"].to_pylist() if table else []
        now = max(int(time.time() * 1000), max(times, default=0) + 1)
        actions: list[Any] = [
            AddAction(file.path, file.size, self._logged(file.values), now, True, file.statistics)
            for file in self.files
        ]
        transaction = Transaction(f"mrcore-{self.run_id}", 0, now)
        once = CommitProperties(max_commit_retries=0, app_transactions=[transaction])
        if table is None:
            uri, options = address(self.target)
            create_table_with_add_actions(
                uri,
                Schema.from_arrow(self.schema),
                actions,
                partition_by=self.keys,
                storage_options=options,
                commit_properties=once,
            )
            return
        if self.mode == "partitions":  # a whole overwrite finds its own files to remove
            actions += [
                RemoveAction(file.path, True, now, file.size, self._logged(file.values))
                for file in replaced
            ]
        mode = "overwrite" if self.mode == "overwrite" else "append"
        table.create_write_transaction(
            actions, mode, table.schema(), self.keys, commit_properties=once
        )

    def _logged(self, values: Values) -> dict[str, str | None]:
        """Partition values as the log spells them."""
        logged = dict(zip(self.keys, values, strict=True))
        for key, text in logged.items():
            kind = self.schema.field(key).type
            if text and pa.types.is_timestamp(kind) and not kind.tz:
                logged[key] = text.replace("T", " ")
            elif text and pa.types.is_decimal(kind):  # never with an exponent
                logged[key] = format(decimal.Decimal(text), "f")
        return logged


def _files_of(table: DeltaTable) -> set[OldFile]:
    actions = pa.table(table.get_add_actions())
    if not len(actions):
        return set()
    keys = [
        as_text(actions["partition"].combine_chunks().field(key)).to_pylist()
        for key in table.metadata().partition_columns
    ]
    vectors = [None] * len(actions)
    if "deletion_vector" in actions.schema.names:
        vectors = actions["deletion_vector"].to_pylist()
    paths, sizes = actions["path"].to_pylist(), actions["size_bytes"].to_pylist()
    return {
        OldFile(unquote(path), size, tuple(values), vector and str(vector))
        for path, size, vector, *values in zip(paths, sizes, vectors, *keys, strict=True)
    }
