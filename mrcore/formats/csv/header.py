"""The top of a CSV file: its delimiter, its header, and what stands above that."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from mrcore.errors import InputError
from mrcore.formats.csv.dialect import Dialect
from mrcore.formats.text.lines import Block, is_utf8, undecodable

MAX_COLUMNS = 20_000
SAMPLE_ROWS = 50
SAMPLE_BYTES = 1 << 18

_DELIMITERS = [b",", b";", b"\t", b"|"]


@dataclass(frozen=True)
class Header:
    """How the rows of one file are divided and named. The file need have no row of names."""

    dialect: Dialect
    names: tuple[str, ...]
    unnamed: tuple[str, ...] = ()
    """The names that we made up. Such a column is a field only if it has a value."""
    text: bytes = b""
    """The row of names as it is written, if there is one."""
    first_row: bytes = field(default=b"", compare=False)
    commented: bool = False
    """Whether the first two lines begin with #."""
    shared: bool = False
    """Whether a file whose first line `fits` has this header too, whatever its other rows."""
    rivals: tuple[bytes, ...] = ()
    """The other delimiters that such a file might have had."""

    @cached_property
    def needed(self) -> int:
        """How many cells a row must have: a delimiter at the end of the header asks for none."""
        named = (index for index, name in enumerate(self.names, 1) if name not in self.unnamed)
        return max(named, default=len(self.names))

    @property
    def first_cells(self) -> tuple[str, ...]:
        cells = map(self.dialect.unquoted, self.dialect.cells(self.first_row))
        return tuple((cell or b"").decode(errors="replace").strip() for cell in cells)

    def fits(self, line: bytes) -> bool:
        if any(rival in line for rival in self.rivals):
            return False
        if self.text:
            return line == self.text
        # A line that may be a header, or that needs parsing, gets a look of its own.
        plain = line != self.first_row and not re.search(rb"""^#|^sep=|["'\0]""", line)
        return plain and line.count(self.dialect.delimiter) == len(self.names) - 1


@dataclass(frozen=True)
class _Row:
    start: int
    end: int
    cells: list[bytes]


def read_header(
    blocks: Iterator[Block],
    given: Dialect,
    header: bool | tuple[str, ...],
    skip_rows: int,
    encoding: str,
) -> tuple[Header, Block] | None:
    """The header, and what was read beyond it. None for a file with no rows."""
    top, delimiter = _top(blocks, skip_rows, given.comment, header is True), given.delimiter
    if top is None:
        return None
    hint = re.match(rb'"?sep=([ -~\t])"?(\r\n?|\n)', top.data)  # which Excel obeys
    if hint and (header is True or delimiter in (b"", hint[1])):  # or it is a record
        delimiter, top = delimiter or hint[1], top.cut(hint.end())
    first_line = re.match(rb"\s*([^\r\n]*)", top.data)
    if first_line and (b"\0" in first_line[1] or (header is True and not is_utf8(first_line[1]))):
        raise undecodable(top.place(first_line.start(1)), encoding).error()
    marks = [mark for mark in ([delimiter] if delimiter else _DELIMITERS) if mark != given.quote]
    tried = [replace(given, delimiter=mark) for mark in marks]
    # Where no header shows the columns, records of only nulls may be all that does.
    blank = header is not True and not top.data.strip(b"\r\n " + b"".join(marks))
    samples = {dialect: _sample(top, dialect, blank) for dialect in tried}
    fits = {dialect: _fit(rows, dialect) for dialect, rows in samples.items()}
    dialect = max(tried, key=fits.__getitem__)
    if not (rows := samples[dialect]):
        if dialect.whole_end(top.data)[0] < len(top.data):
            advice = "Close it, or pass quote=None if quotes are text."
            raise _error(top, 0, "a quote in the first row is never closed", advice)
        return None
    if fits[dialect][1] and (ties := [d for d in tried if fits[d] == fits[dialect]][1:]):
        one, other = dialect.delimiter.decode(), ties[0].delimiter.decode()
        cause = f"the rows divide as well at {one!r} as at {other!r}"
        raise _error(top, rows[0].start, cause, ("Choose one with delimiter=."))
    if header is True and rows[0].cells[1:] and all(c[:1] == b" " for c in rows[0].cells[1:]):
        dialect = replace(dialect, padded=True)
        rows = _sample(top, dialect) or rows
    first = rows[0]
    if len(first.cells) > MAX_COLUMNS:
        cause = f"the row has over {MAX_COLUMNS:,} cells, which is the limit"
        raise _error(top, first.start, cause, ("Check delimiter=."))
    text = top.data[first.start : first.end].rstrip(b"\r\n")
    if header is True:
        found = replace(_named(top, rows, dialect, bool(delimiter), encoding), text=text)
    else:
        found = Header(dialect, header or tuple(f"column_{n + 1}" for n in range(len(first.cells))))
    found = replace(
        found,
        first_row=text,
        commented=bool(re.match(rb"#.*\n#", top.data)),
        shared=len(found.names) > 1 and not (found.unnamed or hint or skip_rows),
        rivals=tuple(mark for mark in marks if mark != dialect.delimiter),
    )
    return found, top.cut(first.end) if header is True else top


def _error(top: Block, at: int, cause: str, advice: str) -> InputError:
    if top.data.startswith(b"#"):
        advice = (
            'If lines that begin with # are comments, pass comment="#", and header=False if no '
            f"row of names follows them. Or: {advice}"
        )
    return top.place(at).error(cause, advice)


def _top(
    blocks: Iterator[Block], skip_rows: int, comment: bytes | None, headed: bool
) -> Block | None:
    """The lines after the first `skip_rows` and any comments, or enough of them to judge by.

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
        if comment:
            comment_lines = rb"(?:%b[^\r\n]*+(?:\r\n?|\n|\Z))+" % re.escape(comment)
            if above := re.match(comment_lines, top.data):
                top = top.cut(above.end())
        if len(top.data) >= SAMPLE_BYTES and matters(top):
            break
    return top


def _sample(top: Block, dialect: Dialect, blank: bool = False) -> list[_Row]:
    """The first rows, with those that are `blank` only if asked."""
    rows: list[_Row] = []
    for row in dialect.rows(top.data):
        if len(rows) == SAMPLE_ROWS or (rows and row.end() > SAMPLE_BYTES):
            break
        if row[1] is not None and (blank or row[1].strip(b" " + dialect.delimiter)):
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
        raise undecodable(top.place(first.start), encoding).error()
    texts = [[dialect.unquoted(cell) for cell in row.cells] for row in rows]
    if None in texts[0]:
        advice = "Check delimiter=, or pass quote=None if quotes are text."
        raise _error(top, first.start, "text follows the closing quote of a name", advice)
    names = [(text or b"").decode().strip() for text in texts[0]]
    filled = [[index for index, text in enumerate(row) if text and text.strip()] for row in texts]
    # The first column may well have no name: pandas and R put their index there.
    named = {0, *(index for index, name in enumerate(names) if name)}
    nameless = [not named.issuperset(row) for row in filled[1:]]
    repeated = [name for name, count in Counter(names).items() if name and count > 1]
    if repeated or (nameless and 2 * sum(nameless) > len(nameless)):
        cause = (
            f"two columns are named {repeated[0]!r}" if repeated else "some columns have no name"
        )
        widest = max(range(len(rows)), key=lambda index: (len(filled[index]), -index)) or 1
        advice = (
            f"Name the columns with header=[...] and pass skip_rows={_lines_above(top, first.end)}"
        )
        if widest < len(rows):
            above = _lines_above(top, rows[widest].start)
            advice = f"If the header is on line {above + 1}, pass skip_rows={above}. Or: {advice}"
        if len(names) == 1:
            cause = "the first row has one cell and the rows below have more, as under a title"
            if not given:
                advice += ". If there is one column, pass a delimiter= that it lacks"
        raise _error(top, first.start, cause, advice + ".")
    made = {index: f"column_{index + 1}" for index, name in enumerate(names) if not name}
    for index in made:
        while made[index] in names:
            made[index] += "_"
    whole = tuple(name or made[index] for index, name in enumerate(names))
    return Header(dialect, whole, tuple(made.values()))


def _lines_above(top: Block, at: int) -> int:
    return (top.cut(at).line or 1) - 1
