"""Parquet, in row groups that fit the memory budget."""

from __future__ import annotations

from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import IO, Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from mrcore.arrays.batches import Batches, array, empty, slices
from mrcore.arrays.types import count_fields
from mrcore.engine.attempt import current
from mrcore.errors import Error
from mrcore.formats.files.format import Format, need_fields

_CODECS = ("snappy", "lz4", "zstd", "gzip", "brotli", "none")
_SAMPLE = 4096
_LONG_TEXT = 64

_FOOTER_BYTES = 1500
"""About what the writer holds, until the file is closed, for each column of each row group."""


class Parquet(Format):
    extension = "parquet"

    def __init__(self, compression: str | None = "snappy") -> None:
        self.codec = str(compression).lower()
        if self.codec not in _CODECS:
            raise ValueError(f"Parquet's compression is one of: {', '.join(_CODECS)}.")

    def check(self, schema: pa.Schema) -> None:
        one_of_each_type = {field.type: field for field in schema}
        for field in one_of_each_type.values():
            try:
                pq.ParquetWriter(pa.MockOutputStream(), pa.schema([field])).close()
            except pa.ArrowException as error:
                raise Error(f"Parquet cannot hold field {field.name!r}: {error}") from None

    def encode(self, batches: Batches, schema: pa.Schema, out: IO[bytes]) -> None:
        groups = _row_groups(batches, min(max(current().memory // 8, 1 << 20), 32 << 20))
        group = next(groups, None)
        settings = _settings(pa.Table.from_batches([empty(schema)]) if group is None else group)
        # One row group is encoded while the next is made, so a lone task still uses two cores.
        with (
            pq.ParquetWriter(out, schema, compression=self.codec, **settings) as writer,
            ThreadPoolExecutor(1) as encoder,
        ):
            while group is not None:
                writing: Future[None] = encoder.submit(writer.write_table, group, len(group))
                group = next(groups, None)
                writing.result()

    def reader(self, schema: pa.Schema) -> tuple[str, dict[str, Any]]:
        return "parquet", {}


def _row_groups(batches: Batches, size: int) -> Iterator[pa.Table]:
    """Groups of `size` bytes, or as large as the footer is by then, to slow its growth."""
    held, total, footer = [], 0, 0
    for batch in batches:
        need_fields(batch, "Parquet")
        for piece in slices(batch, size):
            held.append(piece)
            total += min(piece.nbytes, piece.get_total_buffer_size())  # columns may share nulls
            if total >= max(size * 0.9, footer):
                footer += count_fields(piece.schema) * _FOOTER_BYTES
                yield pa.Table.from_batches(held)
                held, total = [], 0
    if held:
        yield pa.Table.from_batches(held)


def _settings(first: pa.Table) -> dict[str, Any]:
    """Dictionaries for the columns that repeat, and statistics for all but long text."""
    repeating, short = [], []
    sample = _spread_sample(first)
    for name, column in zip(sample.schema.names, sample.columns, strict=True):
        for path, values in _leaves(name, pa.chunked_array(column).combine_chunks()):
            values = values.drop_null()
            if pa.types.is_null(values.type) or len(values.unique()) * 2 <= len(values):
                repeating.append(path)
            if values.nbytes <= _LONG_TEXT * max(len(values), 1):
                short.append(path)
    return {"use_dictionary": repeating, "write_statistics": short, "write_page_checksum": True}


def _spread_sample(group: pa.Table) -> pa.Table:
    """The first rows of a sorted column repeat, though a dictionary would only slow it down."""
    if (step := len(group) // _SAMPLE) < 2:
        return group.slice(0, _SAMPLE)
    picks = np.arange(_SAMPLE)
    rows = picks * step + picks * picks // 7 % step  # uneven, so that no period misleads
    parts, start = [], 0
    for batch in group.to_batches():
        parts.append(batch.take(array(rows[(rows >= start) & (rows < start + len(batch))] - start)))
        start += len(batch)
    return pa.Table.from_batches(parts)


def _leaves(path: str, column: pa.Array) -> Iterator[tuple[str, pa.Array]]:
    if pa.types.is_list(column.type):
        yield from _leaves(f"{path}.list.element", column.flatten())
    elif pa.types.is_struct(column.type):
        for field, child in zip(column.type, column.flatten(), strict=True):
            yield from _leaves(f"{path}.{field.name}", child)
    elif not (pa.types.is_nested(column.type) or isinstance(column.type, pa.BaseExtensionType)):
        yield path, column
