"""Parquet files, split at row groups and decoded only in the columns that a job uses."""

from __future__ import annotations

import contextlib
import copy
import functools
import itertools
import os
import pickle
import shutil
import tempfile
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from mrcore.arrays.batches import (
    Batch,
    Batches,
    array,
    batch_of,
    binary,
    columns_of,
    conform,
    decoded,
)
from mrcore.arrays.types import as_schema, keeping_dictionaries, unify
from mrcore.arrays.values.casts import cast_batch, cast_or_null, refused_rows, shown
from mrcore.engine.attempt import bad_input, current
from mrcore.engine.source import Combined
from mrcore.errors import Error, InputError, no_such_field
from mrcore.formats.files.block_hosts import ByteRange
from mrcore.formats.files.splits import (
    File,
    FileSource,
    Split,
    Unreachable,
    for_each,
    pieces_of,
    unreadable,
)
from mrcore.formats.parquet.calendars import JulianDates
from mrcore.formats.parquet.row_groups import OpenParquet, read_groups, repetitive_fields

_UNITS = {"ms": "milliseconds", "us": "microseconds", "ns": "nanoseconds"}

_last_footer = threading.local()
"""The footer that each thread read last. Its next split is most likely of the same local file."""


@dataclass(frozen=True)
class _Footer:
    """What the plan needs of one file."""

    groups: list[tuple[int, int]]
    """The records and the uncompressed bytes of each row group."""
    int96_unit: str | None = None
    """The unit in which to read INT96 times, where it is known."""
    int96: tuple[str, ...] = ()
    """The fields with INT96 times of a unit that only their values can show."""
    metadata: bytes = field(default=b"", repr=False)
    """Pickled, which is many times smaller. It stays on the driver, for the statistics."""


class ParquetSource(FileSource):
    """Each piece is one row group, and its `start` and `stop` count row groups.

    An INT96 time has nanoseconds and any year, and no Arrow type holds both. Spark writes
    microseconds. For another writer's, `survey` finds which unit loses nothing.
    """

    schema: pa.Schema

    def __init__(
        self, files: Sequence[File], types: dict[str, pa.DataType], on_error: str = "raise"
    ) -> None:
        super().__init__(files, types, on_error)
        self.int96_unit = "ns"
        self._read_footers()
        self.size = sum(size for file in files for _, size in self.footers[file].groups)
        self.undecided = sorted({name for each in self.footers.values() for name in each.int96})
        if self.undecided:
            self.schema = pa.schema([f for f in self.schema if f.name not in self.undecided])

    def _read_footers(self) -> None:
        self.footers: dict[File, _Footer] = {}
        found = previous = pa.schema([])
        read = for_each(self._footer, self.files)
        for file, (schema, footer) in zip(self.files, read, strict=True):
            self.footers[file] = footer
            if schema == previous:
                continue
            previous = schema
            try:
                typed = as_schema({f.name: self.types.get(f.name, f.type) for f in schema})
                found = unify([found, typed])
            except Error as error:
                advice = "Give types=, or read the files apart."
                cause = "it does not fit the files before it: " + str(error).split(". ")[0]
                raise InputError(str(file), cause, advice=advice) from None
        for name in self.types:
            if len(found) and found.get_field_index(name) < 0:
                raise no_such_field(name, found.names)
        self.schema = found

    def _footer(self, file: File) -> tuple[pa.Schema, _Footer]:
        try:
            with opened(file, "us") as parquet:
                metadata, schema = parquet.metadata, parquet.schema_arrow
            if len(set(schema.names)) < len(schema):
                raise InputError(str(file), "two of its fields have the same name")
        except InputError as error:
            if self.on_error != "skip" or isinstance(error, Unreachable):
                raise
            return pa.schema([]), _Footer([])  # the task that reads it counts it
        groups, pickled = _groups(metadata), pickle.dumps(metadata)
        if any(key.startswith(b"org.apache.spark") for key in metadata.metadata or ()):
            return schema, _Footer(groups, "us", (), pickled)
        if self.int96_unit == "ns" and any(c.physical_type == "INT96" for c in metadata.schema):
            with opened(file, "ns") as parquet:
                coarse, schema = schema, parquet.schema_arrow
            int96 = [f.name for f, other in zip(schema, coarse, strict=True) if f != other]
            coarse_types = {f.name: f.type for f in coarse}
            if all(self.types.get(name) == coarse_types[name] for name in int96):
                return coarse, _Footer(groups, "us", (), pickled)
            return schema, _Footer(groups, None, tuple(int96), pickled)
        return schema, _Footer(groups, None, (), pickled)

    @property
    def _estimated_records(self) -> int:
        return sum(records for footer in self.footers.values() for records, _ in footer.groups)

    def pieces(self, size: int) -> Sequence[Split]:
        pieces: list[Split] = []
        for file in self.files:
            count = len(self.footers[file].groups) if self.splittable(file) else 1
            cuts = range(1, count)
            pieces += map(Split, itertools.repeat(file), [0, *cuts], [*cuts, None])
        return pieces

    def splits(self, size: int) -> Sequence[Any]:
        """Row groups cannot be cut, so one that nearly fits joins a split, and saves a task."""
        return super().splits(size + size // 8)

    def size_of(self, piece: Split) -> int:
        return sum(size for _, size in self.footers[piece.file].groups[piece.start : piece.stop])

    def bytes_of(self, piece: Split) -> ByteRange:
        file = piece.file
        sizes = [size for _, size in self.footers[file].groups]
        before, through = sum(sizes[: piece.start]), sum(sizes[: piece.stop])
        total = sum(sizes) or 1
        return ByteRange(file.location, file.size * before // total, file.size * through // total)

    def narrowed(self, split: Split | Combined) -> Self:
        narrow = super().narrowed(split)
        footers = {piece.file: self.footers[piece.file] for piece in pieces_of(split)}
        narrow.footers = {f: _Footer(x.groups, x.int96_unit, x.int96) for f, x in footers.items()}
        return narrow

    def value_ranges(self, split: Split, fields: Sequence[str]) -> Mapping[str, Any]:
        footer = self.footers[split.file]
        if len(footer.groups[split.start : split.stop]) != 1:
            return {}
        metadata, columns = _plain_columns(footer.metadata)
        julian = JulianDates.of(split.file, metadata)
        ranges = {}
        for name in set(fields) & columns.keys():
            index, kind = columns[name]
            if julian and pa.types.is_temporal(kind):
                continue
            if (at := self.schema.get_field_index(name)) >= 0 and self.schema[at].type == kind:
                statistics = metadata.row_group(split.start).column(index).statistics
                if (ends := _range(statistics, kind)) is not None:
                    ranges[name] = ends
        return ranges

    @property
    def settled(self) -> bool:
        return not self.undecided

    def survey(self, split: Split | Combined) -> tuple[str | None, str | None]:
        """A file with INT96 times that need microseconds' range, and one with nanoseconds."""
        far = fine = None
        for file, groups in self._row_groups(split):
            if not (names := list(self.footers[file].int96)):
                continue
            with opened(file, "us") as coarse, opened(file, "ns") as exact:
                for group in groups:
                    current().tick()
                    micro, nano = (p.read_row_group(group, names, False) for p in (coarse, exact))
                    try:
                        micro.cast(nano.schema)
                    except pa.ArrowInvalid:
                        far = str(file)
                    # Both of these wrap around in the same way where the year is out of range.
                    if not micro.cast(nano.schema, safe=False).equals(nano):
                        fine = str(file)
        return far, fine

    def settle(self, findings: Sequence[tuple[str | None, str | None]]) -> Self:
        far, fine = (next(filter(None, each), None) for each in zip(*findings, strict=True))
        if far and fine:
            cause = f"it has times outside the years 1677 to 2262, and {fine} has nanoseconds"
            advice = (
                "No type holds both. To drop the nanoseconds, give those fields in types=, as "
                '"timestamp".'
            )
            raise InputError(far, cause, advice=advice)
        settled = copy.copy(self)
        settled.int96_unit, settled.undecided = "us" if far else "ns", []
        settled._read_footers()
        return settled

    def _row_groups(self, split: Split | Combined) -> Iterator[tuple[File, list[int]]]:
        """Each file of the split with its row groups, so that it is opened once."""
        for file, pieces in itertools.groupby(pieces_of(split), lambda piece: piece.file):
            groups = range(len(self.footers[file].groups))
            yield file, [group for piece in pieces for group in groups[piece.start : piece.stop]]

    def read(self, split: Split | Combined, fields: Sequence[str] | None) -> Batches:
        wanted = None if fields is None else set(fields)
        schema = pa.schema([f for f in self.schema if wanted is None or f.name in wanted])
        for file, groups in self._row_groups(split):
            footer = self.footers[file]
            try:
                encoded = functools.partial(repetitive_fields, groups=groups, schema=schema)
                with opened(file, footer.int96_unit or self.int96_unit, encoded) as parquet:
                    if _groups(parquet.metadata) != footer.groups:
                        cause = "it changed after `read`"
                        raise Unreachable(str(file), cause, advice="Call read again.")
                    julian = JulianDates.of(file, parquet.metadata)
                    for batch in read_groups(parquet, groups, schema.names):
                        yield self._typed(
                            julian.as_written(batch) if julian else batch, schema, file
                        )
            except Unreachable:
                raise
            except InputError as error:
                bad_input(error, self.on_error, "MALFORMED_FILES")

    def _typed(self, batch: Batch, schema: pa.Schema, file: File) -> Batch:
        """The batch in the schema. A value that does not fit is bad input."""
        with contextlib.suppress(Error):
            return cast_batch(batch, keeping_dictionaries(schema, batch.schema))
        columns = columns_of(decoded(batch))
        for name, kind in ((f.name, f.type) for f in schema if f.name in columns):
            values, why = columns[name], ""
            try:
                columns[name] = cast_or_null(values, kind)
            except TypeError as no_cast:
                columns[name], why = pa.nulls(len(values), kind), f": {no_cast}"
            for row in refused_rows(values, columns[name]):
                cause = f"{shown(values, row)} in field {name!r} cannot be {kind}{why}"
                advice = 'Change types=, or make it null with on_error="skip".'
                error = InputError(str(file), cause, advice=advice)
                bad_input(error, self.on_error, "UNREADABLE_VALUES")
        return conform(batch_of(columns, len(batch)), schema)


def _groups(metadata: pq.FileMetaData) -> list[tuple[int, int]]:
    groups = map(metadata.row_group, range(metadata.num_row_groups))
    return [(group.num_rows, group.total_byte_size) for group in groups]


@functools.lru_cache(1)
def _plain_columns(pickled: bytes) -> tuple[pq.FileMetaData, dict[str, tuple[int, pa.DataType]]]:
    """A footer, and the index and type of each column that is a whole field."""
    metadata = pickle.loads(pickled)
    indices = {c.name: index for index, c in enumerate(metadata.schema) if c.path == c.name}
    schema = as_schema(metadata.schema.to_arrow_schema())
    return metadata, {f.name: (indices[f.name], f.type) for f in schema if f.name in indices}


def _range(statistics: Any, kind: pa.DataType) -> pa.Array | None:
    """The least and greatest value, for the types that Parquet orders as we do."""
    if statistics is None or not statistics.has_min_max or statistics.physical_type == "INT96":
        return None
    if pa.types.is_decimal(kind):
        return pa.array([statistics.min, statistics.max], kind)
    ends = [statistics.min_raw, statistics.max_raw]
    if pa.types.is_string(kind):  # a writer may have cut it inside a character
        return cast_or_null(binary(ends), kind)
    if pa.types.is_timestamp(kind):
        same_unit = _UNITS.get(kind.unit, "no unit") in str(statistics.logical_type)
        return array(np.array(ends, np.int64)).view(kind) if same_unit else None
    if pa.types.is_date32(kind):
        return array(np.array(ends, np.int32)).view(kind)
    plain = pa.types.is_signed_integer(kind) or pa.types.is_floating(kind) or kind == pa.bool_()
    return array(np.array(ends)) if plain and not isinstance(ends[0], bytes) else None


@contextlib.contextmanager
def opened(
    file: File,
    int96_unit: str = "ns",
    encoded: Callable[[pq.FileMetaData], list[str]] = lambda metadata: [],
) -> Iterator[OpenParquet]:
    """`encoded` says from the footer which fields to read as dictionaries."""
    location = file.location
    stream: Any
    version = None
    try:
        with contextlib.ExitStack() as stack:
            if file.compression:  # Parquet is read from its end, so it must be able to seek
                stream = stack.enter_context(tempfile.TemporaryFile())
                shutil.copyfileobj(stack.enter_context(file.open()), stream)
            elif not location.local_path:  # reading ahead would fetch unwanted columns
                stream = stack.enter_context(file.open(until=0))
            else:
                stream = stack.enter_context(pa.OSFile(location.local_path))
                seen = os.fstat(stream.fileno())
                version = file, seen.st_ino, seen.st_size, seen.st_mtime_ns, seen.st_ctime_ns
            reader = functools.partial(
                OpenParquet,
                stream,
                buffer_size=8 << 20 if location.store.distant else 1 << 20,
                pre_buffer=False,
                coerce_int96_timestamp_unit=int96_unit,
                page_checksum_verification=True,
                arrow_extensions_enabled=False,
            )
            known, metadata = getattr(_last_footer, "found", (None, None))
            if version is None or version != known:
                metadata = reader().metadata
                _last_footer.found = version, metadata
            parquet = reader(metadata=metadata, read_dictionary=encoded(metadata) or None)
            parquet.nearby = stream if file.compression or not location.store.distant else None
            yield parquet
    except (FileNotFoundError, PermissionError) as error:
        raise unreadable(location, error) from None
    except (OSError, pa.ArrowInvalid, pa.ArrowNotImplementedError, UnicodeDecodeError) as error:
        if getattr(error, "errno", None):  # the disk, so worth a retry
            raise
        detail = str(error).strip()
        if isinstance(error, pa.ArrowNotImplementedError) or "crypt" in detail.lower():
            cause = f"it uses a feature of Parquet that pyarrow cannot read here ({detail})"
            raise Unreachable(str(file), cause, advice="Write it again without that.") from None
        cause = f"it is not Parquet, or is cut short or damaged ({detail})"
        advice = 'Fetch it again, or leave out what cannot be read with on_error="skip".'
        raise InputError(str(file), cause, advice=advice) from None
