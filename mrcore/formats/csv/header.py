"""The top of a CSV file: its delimiter, its header, and what stands above that."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache

from mrcore.errors import InputError
from mrcore.formats.csv.dialect import Dialect
from mrcore.formats.csv.first_row import Verdict, judge
from mrcore.formats.text.cell_types import is_value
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
    verdict: Verdict = field(default=None, compare=False)
    """What the rows below show the first row to be."""
    commented: bool = False
    """Whether the first two lines begin with #."""
    shared: bool = False
    """Whether any file whose first line `fits` has this header too."""
    rivals: tuple[bytes, ...] = ()
    """The other delimiters that such a file might have had."""

    @cached_property
    def needed(self) -> int:
        """How many cells a row must have: a delimiter at the end of the header asks for none."""
        unnamed = set(self.unnamed)
        named = (index for index, name in enumerate(self.names, 1) if name not in unnamed)
        return max(named, default=len(self.names))

    @property
    def first_cells(self) -> tuple[str, ...]:
        return tuple(_texts(self.dialect.cells(self.first_row), self.dialect))

    def fits(self, line: bytes) -> bool:
        if any(rival in line for rival in self.rivals):
            return False
        if self.text:
            return line == self.text
        # A line that may be a header, or that needs parsing, is left to `read_header`.
        cells = line.split(self.dialect.delimiter)
        is_record = any(is_value(cell.decode(errors="replace")) for cell in cells)
        plain = is_record and not re.search(rb"""^#|^sep=|["'\0]""", line)
        return plain and len(cells) == len(self.names)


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
    named_tsv: bool = False,
) -> tuple[Header, Block] | None:
    """The header, and what was read beyond it. None for a file with no rows.

    `named_tsv` says that nothing but the format's name has made the delimiter a tab.
    """
    if (top := _top(blocks, skip_rows, given.comment, header is True)) is None:
        return None
    read_top = _read_top if len(top.data) > 2 * SAMPLE_BYTES else _remembered_top
    found = read_top(top, given, header, encoding, titles=not skip_rows)
    if found and named_tsv and b"\t" not in top.data[:SAMPLE_BYTES]:
        found = _without_tabs(top, given, header, encoding) or found
    if found and skip_rows:
        return replace(found[0], shared=False), found[1]
    return found


def _without_tabs(
    top: Block, given: Dialect, header: bool | tuple[str, ...], encoding: str
) -> tuple[Header, Block] | None:
    """The header of a TSV file that has no tab, if another delimiter divides all its rows alike."""
    try:
        other = _read_top(top, replace(given, delimiter=b""), header, encoding, titles=True)
    except InputError:
        return None
    if other is None or len(other[0].names) == 1:
        return None
    found, body = other
    if any(len(row) != len(found.names) for row in sample_of(body, found.dialect)):
        return None
    if not top.data.lstrip().startswith(found.first_row) and found.verdict != "names":
        return None  # that first row is no title, but the name of the one column
    if header is False:
        mark = found.dialect.delimiter.decode()
        advice = f'Pass delimiter={mark!r} if that divides the cells, or else delimiter="\\t".'
        raise top.place(0).error(f"the rows have no tab, but each has {mark!r}", advice)
    return replace(found, shared=False), body


def _read_top(
    top: Block, given: Dialect, header: bool | tuple[str, ...], encoding: str, titles: bool
) -> tuple[Header, Block] | None:
    """With `titles`, what plainly stands above the header is passed over."""
    delimiter = given.delimiter
    hint = re.match(rb'"?sep=([ -~\t])"?(\r\n?|\n)', top.data)  # Excel obeys this line
    if hint and (header is True or delimiter in (b"", hint[1])):  # otherwise the line is a record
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
        raise _error(top, rows[0].start, cause, "Choose one with delimiter=.")
    if header is True and titles and (start := _below_titles(rows, dialect)):
        below = _read_top(top.cut(start), dialect, header, encoding, titles=False)
        return below and (replace(below[0], shared=False), below[1])
    if header is True and rows[0].cells[1:] and all(c[:1] == b" " for c in rows[0].cells[1:]):
        dialect = replace(dialect, padded=True)
        rows = _sample(top, dialect) or rows
    first = rows[0]
    if len(first.cells) > MAX_COLUMNS:
        cause = f"the row has over {MAX_COLUMNS:,} cells, which is the limit"
        raise _error(top, first.start, cause, "Check delimiter=.")
    text = top.data[first.start : first.end].rstrip(b"\r\n")
    if header is True:
        found = replace(_named(top, rows, dialect, bool(delimiter), encoding), text=text)
    else:
        found = Header(dialect, header or tuple(f"column_{n + 1}" for n in range(len(first.cells))))
    found = replace(
        found,
        first_row=text,
        commented=bool(re.match(rb"#.*\n#", top.data)),
        shared=len(found.names) > 1 and not (found.unnamed or hint),
        rivals=tuple(mark for mark in marks if mark != dialect.delimiter),
    )
    return found, top.cut(first.end) if header is True else top


_remembered_top = lru_cache(4)(_read_top)
"""Every split of a file reads the same top."""


def sample_of(body: Block, dialect: Dialect) -> list[list[str]]:
    """The text of each cell in the first rows."""
    return [_texts(row.cells, dialect) for row in _sample(body, dialect)]


def _texts(cells: Sequence[bytes], dialect: Dialect) -> list[str]:
    return [(dialect.unquoted(cell) or b"").decode(errors="replace").strip() for cell in cells]


def _lacks_names(rows: Sequence[Sequence[str]]) -> bool:
    """Whether most rows have a value in a column to which the first row gives no name."""
    # The first column may well have no name: pandas and R put their index there.
    named = {0, *(index for index, name in enumerate(rows[0]) if name)}
    nameless = sum(any(c for at, c in enumerate(row) if at not in named) for row in rows[1:])
    return 2 * nameless > len(rows) - 1


def _below_titles(rows: list[_Row], dialect: Dialect) -> int | None:
    """Where the header begins, if the rows above it are too narrow to be one and it plainly is."""
    if len(rows[0].cells) > MAX_COLUMNS or _is_full(rows, dialect):
        return None
    texts = [_texts(row.cells, dialect) for row in rows]
    at = next(at for at in range(len(rows)) if not _lacks_names(texts[at:]))
    names = [name for name in texts[at] if name]
    if not 0 < at < len(rows) - 1 or len(set(names)) < len(names) or texts[at][0].startswith("#"):
        return None
    verdict = judge(texts[at], texts[at + 1 :])
    apart = rows[at - 1].end < rows[at].start
    # One column of text that holds the delimiter looks much the same: `name`, then `Lee, Ann`.
    one_column = re.fullmatch(r"[a-z_]\w*", texts[0][0]) or rows[at].cells[-1].startswith(b" ")
    lone_cells = all(sum(map(bool, row)) == 1 for row in texts[:at])
    if verdict == "names" or (verdict is None and (apart or (lone_cells and not one_column))):
        return rows[at].start
    return None


def _is_full(rows: list[_Row], dialect: Dialect) -> bool:
    """Whether the first row has a cell for every column, which is the usual case."""
    widest = max(len(row.cells) for row in rows)
    return len(rows[0].cells) == widest and all(_texts(rows[0].cells, dialect))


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
    # A row that passes the sample's end is parsed only if it is the first.
    for data in top.data[: SAMPLE_BYTES + 1], top.data:
        for row in dialect.rows(data):
            beyond = row.end() > SAMPLE_BYTES
            if len(rows) == SAMPLE_ROWS or (beyond and (rows or len(data) < len(top.data))):
                break
            if row[1] is not None and (blank or row[1].strip(b" " + dialect.delimiter)):
                rows.append(_Row(row.start(), row.end(), dialect.cells(row[1])))
        if rows:
            break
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
    if None in map(dialect.unquoted, first.cells):
        advice = "Check delimiter=, or pass quote=None if quotes are text."
        raise _error(top, first.start, "text follows the closing quote of a name", advice)
    # A wide table is judged by fewer rows, as each cell is looked at in Python.
    rows = rows[: max(MAX_COLUMNS // len(first.cells), 3)]
    texts = [_texts(row.cells, dialect) for row in rows]
    names, verdict = texts[0], judge(texts[0], texts[1:])
    repeated = [name for name, count in Counter(names).items() if name and count > 1]
    if repeated or _lacks_names(texts):
        cause = (
            f"two columns are named {repeated[0]!r}" if repeated else "some columns have no name"
        )
        widest = (
            max(range(len(rows)), key=lambda index: (sum(map(bool, texts[index])), -index)) or 1
        )
        advice = (
            f"Name the columns with header=[...] and pass skip_rows={_lines_above(top, first.end)}"
        )
        if widest < len(rows):
            above = _lines_above(top, rows[widest].start)
            advice = f"If the header is on line {above + 1}, pass skip_rows={above}. Or: {advice}"
        if verdict == "record":
            advice = f"If it is a record, pass header=False. Or: {advice}"
        if len(names) == 1:
            cause = "the first row has one cell and the rows below have more, as under a title"
            if not given:
                advice += ". If there is one column, pass a delimiter= that it lacks"
        raise _error(top, first.start, cause, advice + ".")
    made = {index: f"column_{index + 1}" for index, name in enumerate(names) if not name}
    taken = set(names)
    for index in made:
        while made[index] in taken:
            made[index] += "_"
    whole = tuple(name or made[index] for index, name in enumerate(names))
    return Header(dialect, whole, tuple(made.values()), verdict=verdict)


def _lines_above(top: Block, at: int) -> int:
    return (top.cut(at).line or 1) - 1
