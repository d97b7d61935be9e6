"""A last row of totals, as a spreadsheet has. Read as a record, it would double every sum."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence

import pyarrow as pa

from mrcore.arrays.values.parsing import Spelling, parse
from mrcore.formats.csv.dialect import Dialect
from mrcore.formats.csv.header import sample_of
from mrcore.formats.text.lines import Block

_LABEL = re.compile(r"(grand |sub-?)?totals?:?", re.IGNORECASE)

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
    held: list[tuple[Block, bool]] = []  # a block that ends in a label, and blank ones after it
    start = 0
    for block, regular in blocks:
        if not held or not is_blank(block.data, dialect):
            yield from held
            held = []
            if (found := _labelled_row(block.data, dialect)) is None:
                yield block, regular
                continue
            start = found
        held.append((block, regular))
    if held and is_last(held[-1][0]):
        block, regular = held[0]
        if drop:
            held = [(block.cut(0, start), regular)] if start else []
        elif _adds_up(sample_of(block.cut(start), dialect)[0], first_rows()):
            advice = 'Pass totals="drop" to leave it out, or totals="keep" if it is a record.'
            raise block.place(start).error("the last row looks like totals", advice)
    yield from held


def is_blank(data: bytes, dialect: Dialect) -> bool:
    return not data.strip(b"\r\n " + dialect.delimiter)


def _labelled_row(data: bytes, dialect: Dialect) -> int | None:
    """Where the last row begins, if its first value is a word for totals."""
    rows = data.rstrip(b"\r\n " + dialect.delimiter)
    start = rows.rfind(b"\n") + 1
    start = max(start, rows.rfind(b"\r", start) + 1)
    line = rows[start : start + 4096]
    if b"total" not in line.lower():
        return None
    label = next(filter(None, map(dialect.unquoted, dialect.cells(line))), b"")
    if not _LABEL.fullmatch(label.decode(errors="replace").strip()):
        return None
    in_a_cell = dialect.whole_end(data[:start])[0] < start
    return None if in_a_cell else start


def _adds_up(last: Sequence[str], first_rows: Sequence[Sequence[str]]) -> bool:
    """False for a record that is only named Total: it is whole, and too small to be a sum.

    >>> firms = [["Shell", "380"], ["BP", "240"]]
    >>> _adds_up(["Total", "620"], firms), _adds_up(["Total", "200"], firms)
    (True, False)
    """
    above = [row for row in first_rows if row != last]
    if next(filter(None, last)).lower() != "total":
        return bool(above)
    for at, cell in enumerate(last):
        column = [row[at] for row in above if at < len(row) and row[at]]
        if column and not cell and len(column) == len(above):
            return True
        for mark in ".,":
            texts = pa.array([text.strip("$€£¥ ") for text in (cell, *column)])
            total, *parts = parse(texts, pa.float64(), Spelling(decimal=mark)).to_pylist()
            parts = [part for part in parts if part is not None]
            if total is not None and parts and (min(parts) < 0 or total >= 0.99 * sum(parts)):
                return True
    return False
