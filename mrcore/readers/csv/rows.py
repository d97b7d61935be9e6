"""Where the rows of a CSV file end, so that a quoted cell is never cut, and their cells.

Arrow parses the cells. It would take an unclosed quote, or text after a closing one, without a
word, and cannot say on which line a row is. So a block with anything irregular is gone through
row by row first.
"""

from __future__ import annotations

import codecs
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.csv

from mrcore.readers.files import MAX_RECORD
from mrcore.readers.lines import SKIP, Block, Reject, is_utf8, too_long, undecodable
from mrcore.records.batches import whole


@dataclass(frozen=True)
class Dialect:
    delimiter: str
    quote: str | None
    padded: bool = False
    """Whether the spaces after a delimiter are only for show."""

    @cached_property
    def _cell(self) -> bytes:
        inside = rb"[^%s\r\n]*+" % re.escape(self.delimiter.encode())
        if self.quote is None:
            return inside
        quote = re.escape(self.quote.encode())
        return rb"(?:Q(?:[^Q]++|QQ)*+Q|(?!Q))".replace(b"Q", quote) + inside

    @cached_property
    def _patterns(self) -> tuple[re.Pattern[bytes], re.Pattern[bytes]]:
        delimiter, pad = re.escape(self.delimiter.encode()), b" *+" * self.padded
        row = rb"(%s%s(?:%s%s%s)*+)(?:\r\n?|\n|\Z)" % (pad, self._cell, delimiter, pad, self._cell)
        return re.compile(row), re.compile(b"%s%s(%s)" % (delimiter, pad, self._cell))

    def rows(self, data: bytes) -> Iterator[re.Match[bytes]]:
        """Each row, with its text as group 1, until the end or a quote that is never closed."""
        at = 0
        while at < len(data) and (row := self._patterns[0].match(data, at)):
            yield row
            at = row.end()

    def cells(self, row: bytes) -> list[bytes]:
        """The cells of a row, still quoted."""
        return self._patterns[1].findall(self.delimiter.encode() + row)

    def unquoted(self, cell: bytes) -> bytes | None:
        """What a cell says. None if something follows its closing quote."""
        if not self.quote or not cell.startswith(quote := self.quote.encode()):
            return cell
        inside = cell.rstrip(b" ")[1:-1]
        closed = cell.rstrip(b" ").endswith(quote) and quote not in inside.replace(quote * 2, b"")
        return inside.replace(quote * 2, quote) if closed else None

    def regular_end(self, data: bytes) -> int | None:
        """Where the whole rows end, if every quote opens a cell, closes one or is doubled."""
        if self.padded:
            return None
        if not self.quote or self.quote.encode() not in data:
            return len(data)
        view = np.frombuffer(data, np.uint8)
        quotes = np.flatnonzero(view == ord(self.quote))
        edge = np.zeros(256, bool)
        edge[list(f"{self.delimiter}{self.quote}\r\n".encode())] = True
        before = view.take(quotes[::2] - 1, mode="clip")
        if not edge[before].all() or not edge[view.take(quotes[1::2] + 1, mode="clip")].all():
            return None
        end, count = len(data), len(quotes)
        while count % 2:  # inside a quoted cell: back to the line on which it opens
            opening = int(quotes[count - 1])
            end = data.rfind(b"\n", 0, opening) + 1
            end = max(end, data.rfind(b"\r", end, opening) + 1)
            count = int(quotes.searchsorted(end))
        return end


class Rows:
    """A block of whole rows."""

    def __init__(self, block: Block, dialect: Dialect, regular: bool) -> None:
        self.block, self.dialect, self.regular = block, dialect, regular

    @cached_property
    def starts(self) -> list[int]:
        """Where each row of `columns` begins. Only a message needs it."""
        return [row.start() for row in self.dialect.rows(self.block.data) if row[1] or self.single]

    def columns(
        self, width: int, needed: int, encoding: str, reject: Reject
    ) -> list[pa.Array] | None:
        """The cells as `width` columns of text, of which every row must have the first `needed`."""
        self.single = width == 1
        if self.regular and is_utf8(self.block.data):
            try:
                return self._parse(self.block.data, width)
            except pa.ArrowInvalid:
                pass
        rows = dict(self._mended(width, needed, encoding, reject))
        self.starts = list(rows)
        return self._parse(b"\n".join([*rows.values(), b""]), width) if rows else None

    def _mended(
        self, width: int, needed: int, encoding: str, reject: Reject
    ) -> Iterator[tuple[int, bytes]]:
        dialect, block = self.dialect, self.block
        valid, quote = is_utf8(block.data), (dialect.quote or "\n").encode()
        for row in dialect.rows(block.data):
            cells = dialect.cells(row[1])
            if not valid and not is_utf8(row[1]):
                reject(undecodable(block, row.start(), encoding))
            elif quote in row[1] and None in map(dialect.unquoted, cells):
                advice = f"Double each quote inside a quoted cell, or pass quote=None. {SKIP}"
                reject(block.error(row.start(), "text follows the closing quote of a cell", advice))
            elif width > 1 and len(cells) == 1 and not cells[0].strip():
                continue
            elif (len(cells) < needed and any(cells)) or any(map(bytes.strip, cells[width:])):
                cause = f"the row has {len(cells)} cells, and the header has {needed}"
                advice = "Quote cells that hold the delimiter, or check delimiter= and skip_rows="
                if len(cells) < needed and row.end(1) == len(block.data):
                    advice = "The file may be cut short"
                reject(block.error(row.start(), cause, f"{advice}. {SKIP}"))
            else:
                if quote in row[1]:
                    cells = [c.rstrip(b" ") if c.startswith(quote) else c for c in cells]
                cells += [b""] * (width - len(cells))
                yield row.start(), dialect.delimiter.encode().join(cells[:width])

    def _parse(self, data: bytes, width: int) -> list[pa.Array]:
        names = list(map(str, range(width)))
        marked = data.startswith(codecs.BOM_UTF8)  # Arrow drops the first, which here is data
        table = pyarrow.csv.read_csv(
            pa.py_buffer(codecs.BOM_UTF8 + data if marked else data),
            pyarrow.csv.ReadOptions(
                use_threads=False, block_size=len(data) + 4, column_names=names
            ),
            pyarrow.csv.ParseOptions(
                delimiter=self.dialect.delimiter,
                quote_char=self.dialect.quote or False,
                newlines_in_values=True,
                ignore_empty_lines=not self.single,
            ),
            pyarrow.csv.ConvertOptions(
                check_utf8=False,
                column_types=dict.fromkeys(names, pa.string()),
                null_values=[""],
                strings_can_be_null=True,
                quoted_strings_can_be_null=False,
            ),
        )
        return list(map(whole, table.columns))


def whole_rows(blocks: Iterable[Block], dialect: Dialect, reject: Reject) -> Iterator[Rows]:
    """Blocks of lines, cut again so that each ends where a row does."""
    held = None
    for block in blocks:
        carried = held is not None
        block = held.plus(block.data) if held else block
        if carried and len(block.data) > MAX_RECORD:
            first = next(dialect.rows(block.data), None)
            if first is None or first.end(1) > MAX_RECORD:
                raise too_long(block, 0, "Close its quote, or pass quote=None.")
        end = regular = dialect.regular_end(block.data)
        if end is None:
            end = max((row.end() for row in dialect.rows(block.data)), default=0)
        if end:
            yield Rows(block.cut(0, end), dialect, regular is not None)
        held = block.cut(end) if end < len(block.data) else None
    if held:
        lines = len(held.bounds) - 1
        cause = f"a quote is never closed, and takes in the last {lines} lines of the file"
        advice = "The file may be cut short. Close the quote, pass quote=None if quotes are text"
        reject(held.error(0, cause, advice + ', or pass on_error="skip" to leave those lines out.'))
