"""The cells of a block of rows.

A kernel scans regular blocks. It would silently accept text after a closing quote, and does not
know line numbers, so Python parses every other block.
"""

from __future__ import annotations

import codecs
import itertools
import re
from collections.abc import Iterator, Sequence

import numpy as np
import pyarrow as pa

from mrcore.arrays.batches import Batch, batch_of
from mrcore.arrays.loops import loops
from mrcore.engine.attempt import current
from mrcore.formats.csv.header import Header
from mrcore.formats.csv.splits import quote_advice
from mrcore.formats.text.lines import Block, EncodedSource, is_utf8, pieces
from mrcore.formats.text.locations import SKIP, Place, count_lines

_STAND_IN = b"\x1f"
"""For a delimiter of several bytes, which the scanner does not take."""


class Rows:
    """A block of whole rows."""

    def __init__(self, block: Block, header: Header, regular: bool, source: EncodedSource) -> None:
        self.block, self.header, self.dialect, self.source = block, header, header.dialect, source
        self.regular = regular and not self._repeats_header()
        self._cells: list[list[bytes]] | None = None
        # Only a message needs to know where a row begins, so that is found when asked.
        self._starts: list[int] = []
        self._more_starts = (
            row.start() for row in self.dialect.rows(block.data) if row[1] or len(header.names) == 1
        )

    def place(self, row: int) -> Place:
        self._starts += itertools.islice(self._more_starts, max(row + 1 - len(self._starts), 0))
        return self.block.place(self._starts[row])

    def texts(self, names: Sequence[str]) -> Batch:
        """These columns, as text. An empty cell is null, unless it is quoted."""
        plain = self._cells is None and self.regular and is_utf8(self.block.data)
        if plain and (batch := self._by_scanner(names)) is not None:
            return batch
        if self._cells is None:
            rows = dict(self._by_python())
            self._starts, self._cells = list(rows), list(rows.values())
        indices = {name: at for at, name in enumerate(self.header.names)}
        text = self.dialect.unquoted
        columns = {
            name: [text(cell) if (cell := row[indices[name]]) else None for row in self._cells]
            for name in names
        }
        return batch_of({name: pa.array(cells, pa.string()) for name, cells in columns.items()})

    def _repeats_header(self) -> bool:
        """Whether a line is the header again, as when part files are joined with `cat`."""
        text, data = self.header.text, self.block.data
        if not text or self.source.own_output:
            return False
        if not loops.find_literal(pieces(data, np.array([0, len(data)])), text)[0]:
            return False
        # The line may follow a byte order mark, whose last byte is BF.
        line = rb"%b(?<![^\r\n\xbf]%b)(?![^\r\n])" % (re.escape(text), re.escape(text))
        return bool(re.search(line, data))

    def _by_python(self) -> Iterator[tuple[int, list[bytes]]]:
        """Where each good row begins, and its cells, still quoted."""
        dialect, block, header = self.dialect, self.block, self.header
        width = len(header.names)
        valid, repeats = is_utf8(block.data), self._repeats_header()
        for row in dialect.rows(block.data):
            if (text := row[1]) is None:  # a comment
                continue
            if not valid and not is_utf8(text):
                text = self.source.repaired(text, block.place(row.start()))
            cells, cause = dialect.cells(text), None
            if dialect.quote and dialect.quote in text and None in map(dialect.unquoted, cells):
                cause = "text follows the closing quote of a cell"
                advice = "Double each quote inside a quoted cell, or " + quote_advice(text, dialect)
            elif width > 1 and len(cells) == 1 and not cells[0].strip():
                continue
            elif self._has_wrong_width(cells):
                cause = f"the row has {len(cells)} cells, and the header has {header.needed}"
                advice = "Quote cells that hold the delimiter, or check delimiter= and skip_rows="
                if len(cells) < header.needed and row.end(1) == len(block.data):
                    advice = "The file may be cut short"
            elif repeats and text.removeprefix(codecs.BOM_UTF8) == header.text:
                cause = "the row repeats the header, as when part files are joined"
                advice = "If it is a record, name the columns with header=[...] and skip_rows=1"
                if width == 1:  # a value may well equal the name of its column
                    current().note(f"{block.place(row.start())}: {cause}. It is read as a record.")
                    cause, repeats = None, False
            if cause is None:
                yield row.start(), cells + [b""] * (width - len(cells))
                continue
            if lines := count_lines(text):
                cause += f" (quotes make one row of {lines + 1} lines)"
            if not dialect.comment and (text.startswith(b"#") or header.commented):
                advice = f'If lines that begin with # are comments, pass comment="#". Or: {advice}'
            self.source.reject(block.fault(row.start(), cause, advice + ". " + SKIP))

    def _has_wrong_width(self, cells: list[bytes]) -> bool:
        """A short row is fine if it is all empty, and a long one if its extra cells are blank."""
        if len(cells) < self.header.needed:
            return any(cells)
        return any(cell.strip() for cell in cells[len(self.header.names) :])

    def _by_scanner(self, names: Sequence[str]) -> Batch | None:
        """None if a row has too many cells or too few."""
        data, delimiter = self.block.data, self.dialect.delimiter
        if len(delimiter) > 1:
            if _STAND_IN in data:
                return None
            data, delimiter = data.replace(delimiter, _STAND_IN), _STAND_IN
        places = {name: at for at, name in enumerate(self.header.names)}
        wanted = [places[name] for name in names]
        columns = loops.csv_columns(data, delimiter, self.dialect.quote or b"", len(places), wanted)
        return None if columns is None else batch_of(dict(zip(names, columns, strict=True)))
