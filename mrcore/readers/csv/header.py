"""The top of a CSV file: its delimiter, its header, and what stands above that."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from mrcore.readers.csv.rows import Dialect
from mrcore.readers.lines import Block, is_utf8, undecodable

MAX_COLUMNS = 20_000
SAMPLE_ROWS = 50
SAMPLE_BYTES = 1 << 18


@dataclass(frozen=True)
class Header:
    dialect: Dialect
    names: tuple[str, ...]
    unnamed: tuple[str, ...] = ()
    """The names that we made up. Such a column is a field only if it has a value."""

    @property
    def needed(self) -> int:
        """How many cells a row must have: a delimiter at the end of the header asks for none."""
        named = (index for index, name in enumerate(self.names, 1) if name not in self.unnamed)
        return max(named, default=len(self.names))


@dataclass(frozen=True)
class _Row:
    start: int
    end: int
    cells: list[bytes]


def read_header(
    blocks: Iterator[Block],
    delimiter: str | None,
    quote: str | None,
    header: bool | tuple[str, ...],
    skip_rows: int,
    encoding: str,
) -> tuple[Header, Block] | None:
    """The header, and what was read beyond it. None for a file with no rows."""
    top = _top(blocks, skip_rows, header is True)
    if top is None:
        return None
    hint = re.match(rb'"?sep=([ -~\t])"?(\r\n?|\n)', top.data)  # which Excel obeys
    if hint and (header is True or delimiter in (None, hint[1].decode())):  # or it is a record
        delimiter, top = delimiter or hint[1].decode(), top.cut(hint.end())
    first_line = re.match(rb"\s*([^\r\n]*)", top.data)
    if first_line and (b"\0" in first_line[1] or (header is True and not is_utf8(first_line[1]))):
        raise undecodable(top, first_line.start(1), encoding)
    tried = [Dialect(mark, quote) for mark in delimiter or ",;\t|" if mark != quote]
    # Where no header shows the columns, records of only nulls may be all that does.
    blank = header is not True and not top.data.strip(b"\r\n " + (delimiter or ",;\t|").encode())
    samples = {dialect: _sample(top, dialect, blank) for dialect in tried}
    dialect = max(tried, key=lambda dialect: _fit(samples[dialect], dialect))
    if not (rows := samples[dialect]):
        if sum(row.end() - row.start() for row in dialect.rows(top.data)) < len(top.data):
            advice = "Close it, or pass quote=None if quotes are text."
            raise top.error(0, "a quote in the first row is never closed", advice)
        return None
    fit = _fit(rows, dialect)
    if fit[1] and (ties := [d for d in tried if _fit(samples[d], d) == fit][1:]):
        cause = f"the rows divide as well at {dialect.delimiter!r} as at {ties[0].delimiter!r}"
        raise top.error(rows[0].start, cause, "Choose one with delimiter=.")
    if header is True and rows[0].cells[1:] and all(c[:1] == b" " for c in rows[0].cells[1:]):
        dialect = replace(dialect, padded=True)
        rows = _sample(top, dialect) or rows
    if len(rows[0].cells) > MAX_COLUMNS:
        cause = f"the row has over {MAX_COLUMNS:,} cells, which is the limit"
        raise top.error(rows[0].start, cause, "Check delimiter=.")
    if header is True:
        return _named(top, rows, dialect, delimiter is not None, encoding), top.cut(rows[0].end)
    names = header or tuple(f"column_{n + 1}" for n in range(len(rows[0].cells)))
    return Header(dialect, names), top


def _top(blocks: Iterator[Block], skip_rows: int, headed: bool) -> Block | None:
    """The lines after the first `skip_rows`, or enough of them to judge by.

    Blank lines above a header are dropped. Without a header, they are records.
    """

    def matters(block: Block) -> bool:
        return not headed or bool(block.data.strip(b'\r\n \t,;"'))

    top = None
    for block in blocks:
        if skip_rows:
            skipped = min(skip_rows, len(block.bounds) - 1)
            block, skip_rows = block.cut(int(block.bounds[skipped])), skip_rows - skipped
        top = top.plus(block.data) if top and matters(top) else block
        if len(top.data) >= SAMPLE_BYTES and matters(top):
            break
    return top


def _sample(top: Block, dialect: Dialect, blank: bool = False) -> list[_Row]:
    """The first rows, with those that are `blank` only if asked."""
    rows: list[_Row] = []
    for row in dialect.rows(top.data):
        if len(rows) == SAMPLE_ROWS or (rows and row.end() > SAMPLE_BYTES):
            break
        if blank or row[1].strip(b" " + dialect.delimiter.encode()):
            rows.append(_Row(row.start(), row.end(), dialect.cells(row[1])))
    return rows


def _fit(rows: Sequence[_Row], dialect: Dialect) -> tuple[int, bool, int]:
    """How many rows the delimiter cuts alike, whether the first is one, and into how many cells."""
    widths = Counter(len(r.cells) for r in rows if None not in map(dialect.unquoted, r.cells))
    usual = max(widths, key=lambda width: (widths[width], width), default=1)
    first = len(rows[0].cells) if rows else 0
    return (widths[usual], first == usual, usual) if usual > 1 else (0, False, first)


def _named(top: Block, rows: list[_Row], dialect: Dialect, given: bool, encoding: str) -> Header:
    first = rows[0]
    if not is_utf8(top.data[first.start : first.end]):
        raise undecodable(top, first.start, encoding)
    texts = [[dialect.unquoted(cell) for cell in row.cells] for row in rows]
    if None in texts[0]:
        advice = "Check delimiter=, or pass quote=None if quotes are text."
        raise top.error(first.start, "text follows the closing quote of a name", advice)
    names = [(text or b"").decode().strip() for text in texts[0]]
    filled = [[index for index, text in enumerate(row) if text and text.strip()] for row in texts]
    # The first column may well have no name: pandas and R put their index there.
    nameless = [any(i and not any(names[i : i + 1]) for i in row) for row in filled[1:]]
    repeated = [name for name, count in Counter(names).items() if name and count > 1]
    if repeated or (nameless and 2 * sum(nameless) > len(nameless)):
        cause = (
            f"two columns are named {repeated[0]!r}" if repeated else "some columns have no name"
        )
        widest = max(range(len(rows)), key=lambda index: (len(filled[index]), -index)) or 1
        advice = "Name the columns with header=[...] and pass skip_rows="
        advice += f"{_lines_above(top, first.end)}"
        if widest < len(rows):
            above = _lines_above(top, rows[widest].start)
            advice = f"If the header is on line {above + 1}, pass skip_rows={above}. Or: {advice}"
        if len(names) == 1:
            cause = "the first row has one cell and the rows below have more, as under a title"
            advice += "" if given else ". If there is one column, pass a delimiter= that it lacks"
        raise top.error(first.start, cause, advice + ".")
    made = {index: f"column_{index + 1}" for index, name in enumerate(names) if not name}
    for index in made:
        while made[index] in names:
            made[index] += "_"
    whole = tuple(name or made[index] for index, name in enumerate(names))
    return Header(dialect, whole, tuple(made.values()))


def _lines_above(top: Block, at: int) -> int:
    return (top.cut(at).line or 1) - 1
