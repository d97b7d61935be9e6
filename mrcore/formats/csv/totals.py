"""A last row of totals, as a spreadsheet has. Read as a record, it would double every sum."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Iterable, Sequence

import pyarrow as pa

from mrcore.arrays.values.parsing import Notation, parse
from mrcore.formats.csv.dialect import Dialect
from mrcore.formats.csv.header import sample_of
from mrcore.formats.text.cell_types import is_value
from mrcore.formats.text.lines import Block, last_line_end, line_end

_LABEL = re.compile(r"(grand |sub-?)?totals?:?", re.IGNORECASE)
_LOOSE_LABEL = re.compile(r"(.* )?(totals?|sum)\b.*", re.IGNORECASE)
"""A record may be named so too, as "Total Recall" is. Only its numbers can tell."""

_CURRENCY = "$€£¥ "
_TAIL = 4096
_FOOTER_LINES = 50

RowBlocks = Iterable[tuple[Block, bool]]
"""Blocks of whole rows, each with whether it is regular."""


def before_totals(
    blocks: RowBlocks,
    dialect: Dialect,
    drop: bool,
    is_last: Callable[[Block], bool],
    first_rows: Callable[[], list[list[str]]],
) -> RowBlocks:
    """The blocks of one split. If the file ends in totals, they are dropped or else refused.

    `is_last` says whether only a footer follows the split's last block. A footer stays.
    """
    held: list[tuple[Block, bool]] = []  # a block that may end in totals, and the footer after it
    start = stop = 0
    for block, regular in blocks:
        if not held or not is_footer(block.data, dialect):
            yield from held
            held, (start, stop) = [], _last_record(block.data, dialect)
            line = block.data[start:stop][:_TAIL].lower()
            if not line or not (drop or b"total" in line or b"sum" in line):
                yield block, regular
                continue
        held.append((block, regular))
    if held and is_last(held[-1][0]):
        block, regular = held[0]
        in_a_cell = dialect.whole_end(block.data[:start])[0] < start
        last = [] if in_a_cell else sample_of(block.cut(start, stop), dialect)
        if last and _is_totals(last[0], first_rows(), expected=drop):
            if not drop:
                advice = 'Pass totals="drop" to leave it out, or totals="keep" if it is a record.'
                raise block.place(start).error("the last row looks like totals", advice)
            around = block.cut(0, start), block.cut(stop)
            held[:1] = [(piece, regular) for piece in around if not _is_blank(piece.data, dialect)]
    yield from held


def is_footer(data: bytes, dialect: Dialect) -> bool:
    """Whether these lines are all blank rows and notes."""
    return _is_blank(data, dialect) or _last_record(data, dialect) == (0, 0)


def _is_blank(data: bytes, dialect: Dialect) -> bool:
    return not data.strip(b"\r\n " + dialect.delimiter)


def _last_record(data: bytes, dialect: Dialect) -> tuple[int, int]:
    """Where the last line above the footer begins and ends. (0, 0) if there is none."""
    blank, tail = b"\r\n " + dialect.delimiter, data[-_TAIL:]
    filled = len(tail.rstrip(blank))
    end = len(data) - len(tail) + filled if filled else len(data.rstrip(blank))
    for _ in range(_FOOTER_LINES):
        if end <= 0:
            return 0, 0
        start = last_line_end(data, end)
        text_end, stop = line_end(data, start) or (len(data), len(data))
        if not _is_note(data[start:text_end], dialect):
            break
        end = start - (2 if data.endswith(b"\r\n", 0, start) else 1)
    return start, stop


def _is_note(line: bytes, dialect: Dialect) -> bool:
    """Whether a line is blank, or has only text in its first cell, such as "Source: ONS"."""
    if len(line) > _TAIL or (dialect.quote and line.count(dialect.quote) % 2):
        return False
    cells = [(dialect.unquoted(cell) or b"").strip() for cell in dialect.cells(line)]
    text = b"".join(cells[:1]).decode(errors="replace")
    return not any(cells[1:]) and not (text and is_value(text)) and not _LABEL.fullmatch(text)


def _is_totals(last: Sequence[str], first_rows: Sequence[Sequence[str]], expected: bool) -> bool:
    """False for a record that is only named Total: it is whole, and too small to be a sum.

    Totals that are `expected` need no label.

    >>> firms = [["Shell", "380"], ["BP", "240"]]
    >>> _is_totals(["Total", "620"], firms, False), _is_totals(["Total", "200"], firms, False)
    (True, False)
    """
    label = next(filter(None, last), "")
    above = [row for row in first_rows if row != last and any(row[1:])]
    columns = [[row[at] for row in above if at < len(row) and row[at]] for at in range(len(last))]
    if _LABEL.fullmatch(label) and expected:
        return True
    if _LABEL.fullmatch(label):
        pairs = list(zip(last, columns, strict=True))
        gaps = any(not cell and len(column) == len(above) for cell, column in pairs)
        sums = any(_may_be_sum(cell, column, exactly=False) for cell, column in pairs)
        # Below negative numbers, a sum may be of any size.
        sums |= any(is_value(c) and any(t[0] in "-−" for t in column) for c, column in pairs)
        return bool(above) and (label.lower() != "total" or gaps or sums)
    if len(above) < 2 or is_value(last[0]) or not (expected or _LOOSE_LABEL.fullmatch(label)):
        return False
    all_seen = last in first_rows
    numbers = [at for at, cell in enumerate(last) if is_value(cell.strip(_CURRENCY))]
    return bool(numbers) and all(_may_be_sum(last[at], columns[at], all_seen) for at in numbers)


def _may_be_sum(cell: str, column: Sequence[str], exactly: bool) -> bool:
    """Whether the cell is the sum of the column or, unless `exactly`, of that and more."""
    texts = pa.array([text.strip(_CURRENCY) for text in (cell, *column)], pa.string())
    for mark in ".,":
        total, *parts = parse(texts, pa.float64(), Notation(decimal=mark)).to_pylist()
        if total is None or not (parts := [part for part in parts if part is not None]):
            continue
        if exactly and total and math.isclose(total, sum(parts), rel_tol=1e-3):
            return True
        if not exactly and total >= 0.99 * sum(parts):
            return True
    return False
