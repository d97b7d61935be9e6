"""How the bytes of row groups are spread over their rows, known before any of them is decoded.

A footer gives only each column's total, which says nothing of short rows followed by long ones.
The headers of the pages do. pyarrow does not show those, so they are read here.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import IO, Any

import numpy as np
import pyarrow.parquet as pq

from mrcore.formats.files.splits import BATCH_BYTES

_LONGEST_HEADER = 16 << 10
"""A header may hold the least and the greatest value of its page."""

_UNEVEN = 8
"""Where the pages' rows are unknown, some rows may be this many times the size of the average."""

# The numbers that parquet.thrift gives to the fields of a header, and to the dictionary encodings.
_SIZE, _STORED_SIZE, _DATA_V1, _DICTIONARY, _DATA_V2 = 2, 3, 5, 7, 8
_VALUES, _ENCODING_V1, _ENCODING_V2 = 1, 2, 4
_BY_DICTIONARY = (2, 8)

Page = tuple[int, float]
"""A page's rows, and about how many bytes they decode to."""


class Spread:
    """The bytes before each row, in the columns whose values differ in size."""

    def __init__(
        self, groups: Sequence[pq.RowGroupMetaData], columns: Sequence[int], stream: Any
    ) -> None:
        """With no `stream`, each column is taken to be spread evenly over each row group."""
        pages = [] if columns else [(sum(group.num_rows for group in groups), 0.0)]
        for group in groups if columns else ():
            chunks = [_pages_of(group.column(index), group.num_rows, stream) for index in columns]
            pages += _together(chunks, group.num_rows)
        self._rows, self._bytes = np.cumsum([(0, 0), *pages], axis=0).T

    def rows_within(self, size: int, start: int) -> int:
        """How many rows from `start` fit in `size` bytes, and at least one."""
        stop = np.interp(np.interp(start, self._rows, self._bytes) + size, self._bytes, self._rows)
        return max(int(stop) - start, 1)


def _together(columns: Sequence[list[Page]], rows: int) -> list[Page]:
    """The pages of several columns as one run of pages, cut wherever any column's are.

    >>> _together([[(4, 8)], [(1, 0), (3, 90)]], rows=4)
    [(1, 2.0), (3, 96.0)]
    """
    even = sum(pages[0][1] for pages in columns if len(pages) == 1)
    totals = [np.cumsum([(0, 0), *pages], axis=0).T for pages in columns if len(pages) > 1]
    cuts = np.unique(np.concatenate([[0, rows], *(ends for ends, _ in totals)])).astype(int)
    sizes = cuts * (even / max(rows, 1)) + sum(np.interp(cuts, *total) for total in totals)
    return list(zip(np.diff(cuts).tolist(), np.diff(sizes).tolist(), strict=True))


def _pages_of(chunk: pq.ColumnChunkMetaData, rows: int, stream: IO[bytes] | None) -> list[Page]:
    size = max(chunk.total_uncompressed_size, 8 * chunk.num_values * (chunk.num_values > rows))
    if size * (rows if chunk.has_dictionary_page else 1) <= BATCH_BYTES:
        return [(rows, size)]
    if stream and chunk.num_values == rows:  # a page of a list's items does not count its rows
        try:
            return list(_pages(chunk, stream))
        except (LookupError, TypeError, ValueError, RecursionError):
            pass  # if the file is damaged, decoding will say so
    return [(rows, size * _UNEVEN if size > _UNEVEN * BATCH_BYTES else size)]


def _pages(chunk: pq.ColumnChunkMetaData, stream: IO[bytes]) -> Iterator[Page]:
    at = min(chunk.data_page_offset, chunk.dictionary_page_offset or chunk.data_page_offset)
    left, entry_size = chunk.num_values, 0.0
    while left > 0:
        stream.seek(at)
        thrift = _Thrift(stream.read(_LONGEST_HEADER))
        header = thrift.struct()
        at += thrift.at + max(header[_STORED_SIZE], 0)
        if _DICTIONARY in header:
            entry_size = header[_SIZE] / max(header[_DICTIONARY][_VALUES], 1)
            continue
        page = header.get(_DATA_V1) or header[_DATA_V2]
        rows, encoding = page[_VALUES], page[_ENCODING_V1 if _DATA_V1 in header else _ENCODING_V2]
        left -= rows
        yield rows, rows * entry_size if encoding in _BY_DICTIONARY else header[_SIZE]


class _Thrift:
    """As much of Thrift's compact protocol as a page's header uses.

    >>> _Thrift(bytes([0x15, 0x06, 0x2C, 0x15, 0x80, 0x01, 0x00, 0x00])).struct()
    {1: 3, 3: {1: 64}}
    """

    _TRUE, _FALSE, _I32, _I64, _BYTES, _STRUCT = 1, 2, 5, 6, 8, 12

    def __init__(self, data: bytes) -> None:
        self.data, self.at = data, 0

    def struct(self) -> dict[int, Any]:
        """The integers and structs, by field number."""
        fields: dict[int, Any] = {}
        number = 0
        while mark := self._byte():
            step, kind = divmod(mark, 16)
            number = number + step if step else self._signed()
            if kind in (self._I32, self._I64):
                fields[number] = self._signed()
            elif kind == self._STRUCT:
                fields[number] = self.struct()
            elif kind == self._BYTES:
                length = self._unsigned()
                self.at += length
            elif kind not in (self._TRUE, self._FALSE):
                raise ValueError(f"a field of type {kind}")
        return fields

    def _byte(self) -> int:
        self.at += 1
        return self.data[self.at - 1]

    def _unsigned(self) -> int:
        value = shift = 0
        while (byte := self._byte()) & 0x80:
            value |= (byte & 0x7F) << shift
            shift += 7
        return value | byte << shift

    def _signed(self) -> int:
        zigzag = self._unsigned()
        return (zigzag >> 1) ^ -(zigzag & 1)
