"""Writing to a Delta table: files that no reader sees, and then one commit that lists them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import pyarrow as pa

from mrcore.arrays.batches import Batches, conform
from mrcore.arrays.types import as_schema
from mrcore.errors import Error
from mrcore.formats.delta.commit import Commit, MayHaveLanded, NewFile, has_landed
from mrcore.formats.delta.rules import check_features, check_nulls, table_schema
from mrcore.formats.delta.statistics import Statistics
from mrcore.formats.delta.table import LOG, load_table
from mrcore.formats.files.fitting import fitted
from mrcore.formats.files.manifest import SUCCESS
from mrcore.formats.files.partitions import folder_for
from mrcore.formats.files.parts import Mode, PartsSink
from mrcore.formats.files.staging import already_exists, check_written, move
from mrcore.formats.parquet.writer import Parquet
from mrcore.stores.staging import explained
from mrcore.stores.storage import Location
from mrcore.stores.store import token


class DeltaSink(PartsSink):
    """A table keeps the fields and partitions that it was created with, in every mode.

    The commit stores the run's id as a Delta transaction, so a run that resumes adds nothing twice.
    """

    def __init__(self, target: Location, format: Parquet, mode: Mode, keys: Sequence[str]) -> None:
        super().__init__(target, mode, keys, in_place=target.store.distant)
        self.format = format

    def begin(
        self, schema: pa.Schema | None, layout: Mapping[str, Any] | None, run_id: str | None = None
    ) -> None:
        self.run_id = run_id or token()
        self.fields: pa.Schema | None = None  # as the log has them, if there is a table
        self.version: int | None = None
        self.moved: list[str] = []
        self.listed: set[str] = set()  # the files that the log lists, or may
        with explained(self.target):
            if self.target.exists() and not self.target.is_folder():
                raise Error(f"{self.target} is a file, and a Delta table is a folder.")
            if (table := load_table(self.target)) is not None:
                if self.mode == "create" and not has_landed(table, self.run_id):
                    raise already_exists(self.target)
                check_features(table, self.mode in ("overwrite", "partitions"), self.target)
                self._adopt_keys(table.metadata().partition_columns)
                self.fields, self.version = pa.schema(table.schema().to_arrow()), table.version()
            elif self.target.is_folder():
                self._check_free()
            self._check_is_no_partition(has_unlisted_parts=table is None and self.target.exists())
        self._check_mode()
        if schema is not None:
            self.format.check(self._in_files(self._stored(schema)))
        self._open_staging(self.target if self.target.store.distant else self.target.parent)

    def _check_free(self) -> None:
        names = self.target.walk((LOG,))
        if SUCCESS in names:
            raise Error(f"{self.target} is a plain output, not a Delta table. Write elsewhere.")
        for name in names:
            self._check_is_leftover(name)

    def _stored(self, schema: pa.Schema) -> pa.Schema:
        """The schema in which these records are stored. Raises if they do not fit the table."""
        if self.fields is None:
            return table_schema(as_schema(schema))
        return table_schema(fitted(as_schema(schema), as_schema(self.fields), self.target))

    def write(self, batches: Batches, schema: pa.Schema, partition: int) -> list[NewFile]:
        stored, written = self._stored(schema), []
        in_files = self._in_files(stored)
        with self.staging.attempt() as files:
            for values, content in self._contents(self._checked(batches, stored), stored, False):
                if "" in values:
                    key = self.keys[values.index("")]
                    raise Error(f"Delta reads an empty {key!r} as null. Make it null, or a name.")
                name, file = self._new_part(partition, values, ".parquet")
                files.append(file)
                statistics = Statistics()
                size = self.format.save(statistics.watch(content), in_files, file, None)
                written.append(NewFile(name, size, values, statistics.encode()))
        return written

    def _checked(self, batches: Batches, stored: pa.Schema) -> Batches:
        for batch in batches:
            batch = conform(batch, stored)
            for field in self.fields or ():
                check_nulls(batch[field.name], field, field.name)
            yield batch

    def commit(self, receipts: Sequence[list[NewFile]], schema: pa.Schema | None = None) -> None:
        try:
            check_written(receipts, self.target)
            with explained(self.target):
                self._commit([file for receipt in receipts for file in receipt], schema)
        finally:
            self.abort()

    def _commit(self, files: list[NewFile], schema: pa.Schema) -> None:
        self.staging.flag.remove()  # from here on, an attempt that ends removes its own files
        if not self.in_place:
            self.target.make_folder()
            files = list(map(self._move_in, files))
        stored = self._stored(schema)
        commit = Commit(self.target, self.mode, self.keys, stored, files, self.run_id, self.version)
        self.listed = {file.path for file in files}  # Ctrl-C may come just after the commit
        try:
            landed = commit.land()
        except Error as error:
            if not isinstance(error, MayHaveLanded):
                self.listed = set()
            raise
        if not landed:
            self.listed = set()
            self._note_repeat()

    def _move_in(self, file: NewFile) -> NewFile:
        path = folder_for(self.keys, file.values) + file.path
        self.moved.append(path)
        move(self.staging.folder / file.path, self.target / path)
        return file._replace(path=path)

    def abort(self) -> None:
        """Delete the files of this job that the log does not list."""
        if not hasattr(self, "staging"):
            return
        self.staging.close()
        if self.in_place:
            self._delete(set(filter(self._is_mine, self.target.walk((LOG,)))) - self.listed)
        for name in set(self.moved) - self.listed:
            (self.target / name).remove()

    def __fingerprint__(self) -> Any:
        return super().__fingerprint__(), self.format
