"""The splits of a Delta table, and their records."""

from __future__ import annotations

import contextlib
import copy
import hashlib
import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from mrcore.arrays.batches import Batch, Batches, array, batch_of, with_columns
from mrcore.arrays.types import as_schema
from mrcore.arrays.values.casts import cast_batch
from mrcore.engine.source import Combined, Source
from mrcore.errors import InputError, no_such_field
from mrcore.formats.delta.columns import as_field, field_ids, find, stored_name
from mrcore.formats.delta.snapshot import DataFile, Moment, data_files, load_version
from mrcore.formats.delta.table import log_errors
from mrcore.formats.files.block_hosts import ByteRange, hosts_holding
from mrcore.formats.files.folders import check_filename
from mrcore.formats.files.splits import MISSING, File, Unreachable
from mrcore.formats.parquet.calendars import JulianDates
from mrcore.formats.parquet.row_groups import read_groups
from mrcore.formats.parquet.source import opened
from mrcore.stores.storage import Location

_OPENING_COST = 256 << 10
"""What a file counts for at the least, in bytes, when small ones are combined."""

_YEAR_1973 = 94_694_400 * 10**6
"""In microseconds. Until then a zone's offset could have seconds, which Delta 3 cuts off."""


@dataclass(frozen=True, eq=False)
class Piece:
    """The row groups of a data file that fall in share number `index` of `count`."""

    data: DataFile
    values: Mapping[str, pa.Scalar]
    """The values of the partition columns."""
    index: int = 0
    count: int = 1

    @property
    def file(self) -> File:
        return self.data.file

    def bytes(self) -> ByteRange:
        """The piece's approximate byte range in its file."""
        file, index, count = self.data.file, self.index, self.count
        return ByteRange(
            file.location, file.size * index // count, file.size * (index + 1) // count
        )

    def __str__(self) -> str:
        share = f" ({self.index + 1} of {self.count})" if self.count > 1 else ""
        return f"{self.data.file}{share}"


class DeltaSource(Source):
    """One version of a table. Later commits do not change what it reads."""

    python = False
    _built_in = True
    schema: pa.Schema

    def __init__(
        self,
        folder: Location,
        types: dict[str, pa.DataType],
        version: int | None = None,
        as_of: Moment | None = None,
        filename: str | None = None,
    ) -> None:
        table = load_version(folder, version, as_of)
        with log_errors(folder):
            metadata = table.metadata()
            self.fields = pa.schema(table.schema().to_arrow())  # as the log has them
            self.actions = pa.table(table.get_add_actions()).combine_chunks()
            self.data = data_files(folder, table, self.actions) if len(self.actions) else []
        self.name, self.number = folder.name, table.version()
        self.keys = metadata.partition_columns
        self.mapping = metadata.configuration.get("delta.columnMapping.mode", "none").lower()
        # Statistics that were taken in a narrower type may lie just inside the true range.
        self.widened = "delta.typeChanges" in table.schema().to_json()
        for name in types:
            if name not in self.fields.names:
                raise no_such_field(name, self.fields.names)
        self.types = types
        self.schema = as_schema({f.name: types.get(f.name, f.type) for f in self.fields})
        self.filename = filename
        if filename:
            check_filename(filename, self.schema.names)
            self.schema = self.schema.append(pa.field(filename, pa.string()))
        self.size = sum(data.file.size for data in self.data)

    def splits(self, size: int) -> Sequence[Combined]:
        """A large file is cut into pieces, and small ones go together."""
        splits: list[list[Piece]] = [[]]
        held = 0
        for data in self.data:
            values = {k: _unescaped(self.actions["partition"][data.row][k]) for k in self.keys}
            count = max(math.ceil(data.file.size / size), 1)
            cost = max(data.file.size // count, _OPENING_COST)
            for index in range(count):
                if splits[-1] and held + cost > size:
                    splits.append([])
                    held = 0
                splits[-1].append(Piece(data, values, index, count))
                held += cost
        return [Combined(tuple(pieces)) for pieces in splits if pieces]

    def read(self, split: Combined, fields: Sequence[str] | None) -> Batches:
        wanted = [field for field in self.fields if fields is None or field.name in fields]
        schema = pa.schema([f for f in self.schema if fields is None or f.name in fields])
        for piece in split.members:
            with self._explaining_a_missing_file(piece.data.file):
                for batch in self._read_piece(piece, wanted):
                    if self.filename:
                        path = pa.repeat(str(piece.data.file), len(batch))
                        batch = with_columns(batch, {self.filename: path})
                    yield cast_batch(batch, schema)

    @contextlib.contextmanager
    def _explaining_a_missing_file(self, file: File) -> Iterator[None]:
        try:
            yield
        except Unreachable as error:
            if error.cause != MISSING:
                raise
            cause = (
                f"{MISSING}, though version {self.number} of the Delta table lists it. "
                "A vacuum deletes the files that only old versions need"
            )
            advice = "Read a later version, or restore the file."
            raise Unreachable(str(file), cause, advice=advice) from None

    def _read_piece(self, piece: Piece, wanted: list[pa.Field]) -> Batches:
        with opened(piece.data.file, int96_unit="us") as parquet:
            stored = list(parquet.schema_arrow)
            if self.mapping == "id" and not any(field_ids(stored)):
                cause = "the Delta table maps its columns by id, and this file has no field ids"
                raise InputError(str(piece.data.file), cause)
            julian = JulianDates.of(piece.data.file, parquet.metadata)
            names = {}
            for field in wanted:
                at = None if field.name in self.keys else find(field, stored, self.mapping)
                if at is not None:
                    names[field.name] = stored[at].name
            groups, start = _share(parquet, piece)
            for batch in read_groups(parquet, groups, list(names.values())):
                batch = julian.as_written(batch) if julian else batch
                columns = {}
                for field in wanted:
                    if field.name in self.keys:
                        columns[field.name] = pa.repeat(piece.values[field.name], len(batch))
                    elif field.name in names:
                        columns[field.name] = self._column(batch[names[field.name]], field, piece)
                yield _undeleted(batch_of(columns, len(batch)), piece.data.kept, start)
                start += len(batch)

    def _column(self, column: pa.Array, field: pa.Field, piece: Piece) -> pa.Array:
        try:
            return as_field(column, field.type, self.mapping)
        except pa.ArrowException as error:
            cause = f"its column {field.name!r} is not the table's {field.type} ({error})"
            raise InputError(str(piece.data.file), cause) from None

    def constants(self, split: Any) -> Batch | None:
        keys = [key for key in self.keys if key not in self.types]
        if not keys or not isinstance(split, Piece):
            return None
        return batch_of({key: pa.repeat(split.values[key], 1) for key in keys})

    def value_ranges(self, split: Any, fields: Sequence[str]) -> Mapping[str, Any]:
        if not isinstance(split, Piece) or self.widened or "min" not in self.actions.schema.names:
            return {}
        least, greatest = (self.actions[end][split.data.row] for end in ("min", "max"))
        if not (least.is_valid and greatest.is_valid):
            return {}
        ranges = {}
        for field in self.fields:
            name = stored_name(field, self.mapping)
            if field.name in fields and field.name not in self.types and name in least:
                ranges[field.name] = _bounds(least[name], greatest[name])
        return {name: ends for name, ends in ranges.items() if ends is not None}

    def preferred_hosts(self, splits: Sequence[Combined]) -> Sequence[Sequence[str]]:
        return hosts_holding([[piece.bytes() for piece in split.members] for split in splits])

    def narrowed(self, split: Any) -> Self:
        narrow = copy.copy(self)
        narrow.data, narrow.actions = [], pa.table({})
        return narrow

    def version(self) -> str:
        # The number alone would not do: copies of a table can grow apart under the same id.
        files = [(str(data.file), data.file.size, data.kept) for data in self.data]
        described = self.number, self.schema.serialize().to_pybytes(), self.filename
        return hashlib.sha256(repr((described, files)).encode()).hexdigest()

    def __fingerprint__(self) -> str:
        return self.version()

    def __str__(self) -> str:
        return f"{self.name}, version {self.number}"


def _unescaped(value: pa.Scalar) -> pa.Scalar:
    """A partition's value. `deltalake` writes each byte as an escape, and reads back the escape."""
    if value.type != pa.binary() or not value.is_valid:
        return value
    if not re.fullmatch(rb"(\\u00[0-9A-Fa-f]{2})+", escapes := value.as_py()):
        return value
    return pa.scalar(bytes.fromhex(escapes.replace(b"\\u00", b"").decode()))


def _share(parquet: pq.ParquetFile, piece: Piece) -> tuple[range, int]:
    """A piece's row groups, and the number in its file of its first row."""
    total = parquet.num_row_groups
    first, stop = (total * index // piece.count for index in (piece.index, piece.index + 1))
    before = map(parquet.metadata.row_group, range(first))
    return range(first, stop), sum(group.num_rows for group in before)


def _undeleted(batch: Batch, kept: bytes | None, start: int) -> Batch:
    """The batch, whose first row is number `start` of its file, without the deleted rows."""
    if kept is None:
        return batch
    skipped, stop = start % 8, start + len(batch)
    bits = np.unpackbits(np.frombuffer(kept[start // 8 : stop // 8 + 1], np.uint8))
    bits = bits[skipped : skipped + len(batch)]
    mask = np.ones(len(batch), bool)
    mask[: len(bits)] = bits
    return batch.filter(array(mask)) if batch.num_columns else batch_of({}, int(mask.sum()))


def _bounds(least: pa.Scalar, greatest: pa.Scalar) -> pa.Array | None:
    """True bounds from the log's, which cut text and times short and round decimals."""
    kind = least.type
    if not (least.is_valid and greatest.is_valid):
        return None
    if pa.types.is_string(kind):
        return pa.array([least.as_py(), greatest.as_py() + "\U0010ffff" * 4], kind)
    if pa.types.is_timestamp(kind):
        slack = 60 * 10**6 if least.value < _YEAR_1973 else 0
        return array(np.array([least.value - slack, greatest.value + 1000 + slack])).cast(kind)
    if pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_date(kind):
        return pa.concat_arrays([pa.repeat(least, 1), pa.repeat(greatest, 1)])
    return None
