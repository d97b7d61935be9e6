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
from mrcore.formats.text.lines import Block, last_line_end

_LABEL = re.compile(r"(grand |sub-?)?totals?:?", re.IGNORECASE)
_LOOSE_LABEL = re.compile(r"(.* )?(totals?|sum)\b.*", re.IGNORECASE)
"""A record may be named so too, as "Total Recall" is. Only its numbers can tell."""

_CURRENCY = "$€£¥ "
_TAIL = 4096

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

    `is_last` says whether nothing follows the split's last block.
    """
    held: list[tuple[Block, bool]] = []  # a block that may end in totals, and blank ones after it
    start = 0
    for block, regular in blocks:
        if not held or not is_blank(block.data, dialect):
            yield from held
            held, start = [], _last_line(block.data, dialect)
            line = block.data[start : start + _TAIL].lower()
            if not (drop or b"total" in line or b"sum" in line):
                yield block, regular
                continue
        held.append((block, regular))
    if held and is_last(held[-1][0]):
        block, regular = held[0]
        in_a_cell = dialect.whole_end(block.data[:start])[0] < start
        last = [] if in_a_cell else sample_of(block.cut(start), dialect)
        if last and _is_totals(last[0], first_rows(), expected=drop):
            if not drop:
                advice = 'Pass totals="drop" to leave it out, or totals="keep" if it is a record.'
                raise block.place(start).error("the last row looks like totals", advice)
            held = [(block.cut(0, start), regular)] if start else []
    yield from held


def is_blank(data: bytes, dialect: Dialect) -> bool:
    return not data.strip(b"\r\n " + dialect.delimiter)


def _last_line(data: bytes, dialect: Dialect) -> int:
    """Where the last line that is not blank begins."""
    blank, tail = b"\r\n " + dialect.delimiter, data[-_TAIL:]
    filled = len(tail.rstrip(blank))
    return last_line_end(
        data, len(data) - len(tail) + filled if filled else len(data.rstrip(blank))
    )


def _is_totals(last: Sequence[str], first_rows: Sequence[Sequence[str]], expected: bool) -> bool:
    """False for a record that is only named Total: it is whole, and too small to be a sum.

    Totals that are `expected` need no label.

    >>> firms = [["Shell", "380"], ["BP", "240"]]
    >>> _is_totals(["Total", "620"], firms, False), _is_totals(["Total", "200"], firms, False)
    (True, False)
    """
    label = next(filter(None, last), "")
    above = [row for row in first_rows if row != last]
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
    all_seen = len(above) < len(first_rows)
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
