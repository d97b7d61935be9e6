"""Parquet files, split at row groups and decoded only in the columns that a job uses."""

from __future__ import annotations

import contextlib
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from mrcore.base.attempt import bad_input
from mrcore.base.errors import Error, InputError, no_such_field
from mrcore.readers.files import BATCH_BYTES, File, FileSource, Split, unreadable
from mrcore.records.batches import Batch, Batches, batch_of, conform
from mrcore.records.types import as_schema, unify

_FIRST_ROWS, _MOST_ROWS = 64, 1 << 17


class ParquetSource(FileSource):
    """The `start` and `stop` of its splits count row groups."""

    schema: pa.Schema

    def __init__(
        self, files: Sequence[File], types: dict[str, pa.DataType], on_error: str = "raise"
    ) -> None:
        super().__init__(files, types, on_error)
        with ThreadPoolExecutor(16 if files and files[0].location.remote else 1) as pool:
            footers = list(pool.map(self._footer, files))
        found = pa.schema([])
        for file, (schema, _) in zip(files, footers, strict=True):
            try:
                found = unify([found, schema])
            except Error as error:
                advice = "Give types=, or read the files apart."
                cause = "it does not fit the files before it: " + str(error).split(". ")[0]
                raise InputError(str(file), cause, advice=advice) from None
        for name in types:
            if name not in found.names and found.names:
                raise no_such_field(name, found.names)
        self.schema = found
        self.groups = {file: groups for file, (_, groups) in zip(files, footers, strict=True)}
        self.size = sum(size for _, groups in footers for _, size in groups)

    def _footer(self, file: File) -> tuple[pa.Schema, list[tuple[int, int]]]:
        try:
            with opened(file) as parquet:
                schema, groups = parquet.schema_arrow, _groups(parquet)
            if len(set(schema.names)) < len(schema):
                raise InputError(str(file), "two of its fields have the same name")
        except InputError:
            if self.on_error != "skip":
                raise
            return pa.schema([]), []  # the task that reads it counts it
        return as_schema({f.name: self.types.get(f.name, f.type) for f in schema}), groups

    def splits(self, size: int) -> Sequence[Any]:
        splits = []
        for file in self.files:
            start = held = 0
            for index, (_, group) in enumerate(self.groups[file]):
                if held and held + group > size and self.splittable(file):
                    splits.append(Split(file, start, index))
                    start, held = index, 0
                held += group
            splits.append(Split(file, start))
        return splits

    def read(self, split: Split, fields: Sequence[str] | None) -> Batches:
        schema = pa.schema([f for f in self.schema if fields is None or f.name in fields])
        groups = self.groups[split.file]
        try:
            with opened(split.file) as parquet:
                if _groups(parquet) != groups:
                    advice = "Call read again."
                    raise InputError(str(split.file), "it changed after `read`", advice=advice)
                wanted = range(len(groups))[split.start : split.stop]
                for batch in read_groups(parquet, wanted, schema.names):
                    yield self._typed(batch, schema, split.file)
        except InputError as error:
            bad_input(error, self.on_error, "MALFORMED_FILES")

    def _typed(self, batch: Batch, schema: pa.Schema, file: File) -> Batch:
        """The batch in the schema. If a value does not fit, halving finds it."""
        try:
            return conform(batch, schema)
        except Error as error:
            if len(schema) > 1:
                columns = {f.name: self._typed(batch, pa.schema([f]), file)[0] for f in schema}
                return batch_of(columns)
            if len(batch) > 1:
                halves = batch.slice(0, len(batch) // 2), batch.slice(len(batch) // 2)
                return pa.concat_batches([self._typed(half, schema, file) for half in halves])
            advice = 'Change types=, or make it null with on_error="skip".'
            fault = InputError(str(file), str(error), advice=advice)
            bad_input(fault, self.on_error, "UNREADABLE_VALUES")
            return conform(batch_of({}, 1), schema)


def _groups(parquet: pq.ParquetFile) -> list[tuple[int, int]]:
    """The records and the uncompressed bytes of each row group."""
    groups = map(parquet.metadata.row_group, range(parquet.num_row_groups))
    return [(group.num_rows, group.total_byte_size) for group in groups]


def read_groups(parquet: pq.ParquetFile, groups: range, names: list[str]) -> Batches:
    present = [name for name in names if name in parquet.schema_arrow.names]
    if not present:
        for group in groups:
            count = parquet.metadata.row_group(group).num_rows
            for start in range(0, count, _MOST_ROWS):
                yield batch_of({}, min(count - start, _MOST_ROWS))
    elif groups:
        # A footer does not tell how large repeated values become, so each batch sizes the next.
        for batch in parquet.iter_batches(_FIRST_ROWS, list(groups), present, use_threads=False):
            fitting = len(batch) * BATCH_BYTES // max(batch.nbytes, 1)
            parquet.reader.set_batch_size(max(min(fitting, len(batch) * 32, _MOST_ROWS), 1))
            yield batch


@contextlib.contextmanager
def opened(file: File, int96_unit: str = "ns") -> Iterator[pq.ParquetFile]:
    location = file.location
    try:
        with contextlib.ExitStack() as stack:
            if file.compression:  # Parquet is read from its end, so it must be able to seek
                stream = stack.enter_context(tempfile.TemporaryFile())
                shutil.copyfileobj(stack.enter_context(file.open()), stream)
            elif location.remote:  # reading ahead would fetch the columns that are not wanted
                stream = stack.enter_context(location.remote.open(location.path, cache_type="none"))
            else:
                stream = stack.enter_context(pa.OSFile(location.path))
            yield pq.ParquetFile(
                stream,
                buffer_size=8 << 20 if location.remote else 1 << 20,
                pre_buffer=False,
                coerce_int96_timestamp_unit=int96_unit,
                page_checksum_verification=True,
                arrow_extensions_enabled=False,
            )
    except (FileNotFoundError, PermissionError) as error:
        raise unreadable(location, error) from None
    except (OSError, pa.ArrowInvalid, pa.ArrowNotImplementedError, UnicodeDecodeError) as error:
        if getattr(error, "errno", None):  # the disk or the network, so worth a retry
            raise
        cause = f"it is not Parquet, or is cut short or damaged ({str(error).strip()})"
        advice = 'Fetch it again, or leave out what cannot be read with on_error="skip".'
        raise InputError(str(file), cause, advice=advice) from None
