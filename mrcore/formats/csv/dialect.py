"""The grammar of CSV: where rows end, so that a quoted cell is never cut, and their cells."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mrcore.arrays.batches import Indices
from mrcore.arrays.loops import loops
from mrcore.formats.text.lines import line_bounds


@dataclass(frozen=True)
class Dialect:
    delimiter: bytes
    quote: bytes | None
    escape: bytes | None = None
    """The character that escapes a quote, or itself, in a quoted cell."""
    comment: bytes | None = None
    padded: bool = False
    """Whether the spaces after a delimiter are only for show."""

    @cached_property
    def _quoted(self) -> bytes:
        """The pattern of what lies between a cell's quotes."""
        quote = re.escape(self.quote or b"")
        if self.escape is None:
            return rb"(?:[^%b]++|%b%b)*+" % (quote, quote, quote)
        escape = re.escape(self.escape)
        return rb"(?:[^%b%b]++|%b(?s:.)|%b%b)*+" % (quote, escape, escape, quote, quote)

    @cached_property
    def _cell(self) -> bytes:
        delimiter = re.escape(self.delimiter)
        one_byte = len(self.delimiter) == 1
        text = (rb"[^%b\r\n]*+" if one_byte else rb"(?:(?!%b)[^\r\n])*+") % delimiter
        if self.quote is not None:
            quote = re.escape(self.quote)
            text = rb"(?:%b%b%b|(?!%b))%b" % (quote, self._quoted, quote, quote, text)
        return text

    @cached_property
    def _padding(self) -> bytes:
        return b" *+" if self.padded else b""

    def _row_of(self, cell: bytes, group: bytes = b"") -> bytes:
        cell = self._padding + cell
        row = rb"(%b%b(?:%b%b)*+)" % (group, cell, re.escape(self.delimiter), cell)
        if self.comment:
            row = rb"(?:%b[^\r\n]*+|%b)" % (re.escape(self.comment), row)
        return row + rb"(?:\r\n?|\n|\Z)"

    @cached_property
    def _row(self) -> re.Pattern[bytes]:
        return re.compile(self._row_of(self._cell))

    @cached_property
    def _rows(self) -> re.Pattern[bytes]:
        return re.compile(rb"(?:%b)*+" % self._row_of(self._cell, group=b"?:"))

    @cached_property
    def _sound_rows(self) -> re.Pattern[bytes]:
        """As `_rows`, but only spaces may follow a closing quote."""
        quote = re.escape(self.quote or b"")
        spaces = rb"(?:(?!%b) )*+" % re.escape(self.delimiter)
        cell = rb"(?:%b|(?!%b)%b)" % (quote + self._quoted + quote + spaces, quote, self._cell)
        return re.compile(rb"(?:%b)*+" % self._row_of(cell, group=b"?:"))

    @cached_property
    def _delimiter_and_cell(self) -> re.Pattern[bytes]:
        return re.compile(rb"%b%b(%b)" % (re.escape(self.delimiter), self._padding, self._cell))

    def rows(self, data: bytes) -> Iterator[re.Match[bytes]]:
        """Each row until the end, or a quote that is never closed. A comment has no group 1."""
        at = 0
        while at < len(data) and (row := self._row.match(data, at)):
            yield row
            at = row.end()

    def cells(self, row: bytes) -> list[bytes]:
        """The cells of a row, still quoted."""
        return self._delimiter_and_cell.findall(self.delimiter + row)

    def unquoted(self, cell: bytes) -> bytes | None:
        """The text of a cell. None if something follows its closing quote."""
        if not self.quote or not cell.startswith(self.quote):
            return cell
        cell = cell.rstrip(b" ")
        if not (cell.endswith(self.quote) and re.fullmatch(self._quoted, inside := cell[1:-1])):
            return None
        if self.escape is None:
            return inside.replace(self.quote * 2, self.quote)
        quote, escape = re.escape(self.quote), re.escape(self.escape)
        return re.sub(
            rb"%b([%b%b])|%b(%b)" % (escape, quote, escape, quote, quote), rb"\1\2", inside
        )

    def whole_end(self, data: bytes) -> tuple[int, bool]:
        """Where the whole rows in these lines end, and whether the scanner can read them."""
        if (end := self._regular_end(data)) is not None:
            return end, True
        return _end(self._rows, data), False

    def is_malformed(self, data: bytes) -> bool:
        """Whether text follows a closing quote in one of the whole rows."""
        return _end(self._sound_rows, data) < _end(self._rows, data)

    def quotes_in(self, data: bytes) -> Indices:
        return loops.find_byte(data, ord(self.quote or b"\0"))

    def _regular_end(self, data: bytes) -> int | None:
        """None unless every quote opens a cell, closes one or is doubled."""
        marks = [b"\n" + self.comment, b"\r" + self.comment] if self.comment else []
        if self.padded or any(data.startswith(mark[1:]) or mark in data for mark in marks):
            return None
        if not self.quote or self.quote not in data:
            return len(data)
        if len(self.delimiter) > 1 or (self.escape and self.escape in data):
            return None
        view, quotes = np.frombuffer(data, np.uint8), self.quotes_in(data)
        edge = np.zeros(256, bool)
        edge[list(self.delimiter + self.quote + b"\r\n")] = True
        before = view.take(quotes[::2] - 1, mode="clip")
        if not edge[before].all() or not edge[view.take(quotes[1::2] + 1, mode="clip")].all():
            return None
        if len(quotes) % 2 == 0:
            return len(data)
        bounds = line_bounds(data)
        return int(bounds[quotes.searchsorted(bounds) % 2 == 0][-1])


def _end(rows: re.Pattern[bytes], data: bytes) -> int:
    return found.end() if (found := rows.match(data)) else 0
