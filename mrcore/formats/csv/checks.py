"""Checks for rows that would probably be misread. Each error names the option to pass."""

from __future__ import annotations

import re
from collections.abc import Callable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mrcore.arrays.batches import numbers
from mrcore.formats.csv.dialect import Dialect
from mrcore.formats.csv.header import Header
from mrcore.formats.files.splits import File
from mrcore.formats.text.cell_types import is_value
from mrcore.formats.text.lines import Block, pieces
from mrcore.formats.text.locations import Place, count_lines

_SPARK_PART = re.compile(r"part-\d+-.*c\d{3}\.csv")

Other = Callable[[], tuple[File, Header] | None]
"""Gives the first file of the input and its header, unless that is the file in question."""


def check_header(file: File, header: Header, alone: bool, other: Other) -> None:
    """Refuse a first row that would be taken for the header, and is probably a record."""
    if reason := _why_no_header(file, header, alone, other):
        advice = "Pass header=False if it is a record, or header=True if it is the header."
        raise Place(file).error(f"the first row may be no header: {reason}", advice)


def _why_no_header(file: File, header: Header, alone: bool, other: Other) -> str | None:
    if header.commented and not header.dialect.comment:
        return 'it begins with #. If such lines are comments, pass comment="#"'
    if _holds_rows(header.first_row, header.dialect, len(header.names)):
        return "a quote in it takes in further rows. If quotes are text, pass quote=None"
    if header.verdict == "record":
        value = next(filter(is_value, header.first_cells))
        return f"it looks like data, with {value[:60]!r}"
    if header.verdict == "names":
        return None
    if alone and _SPARK_PART.match(file.location.name):
        return "Spark writes none unless it is told to"
    if first := other():
        ours, theirs = (set(map(str.casefold, each.names)) for each in (header, first[1]))
        # Any files may add or drop columns, but the parts of one output do not.
        beside = file.location.parent == first[0].location.parent
        if not ours & theirs or (
            beside and file.location.name.startswith("part-") and ours != theirs
        ):
            return f"it is unlike that of {first[0]}"
    return None


def check_first_record(file: File, header: Header, other: Other) -> None:
    """Refuse a header in a file that is said to have none."""
    cells = header.first_cells
    if any(map(is_value, cells)) or not all(cells):
        return
    if cells == header.names or ((first := other()) and cells == first[1].first_cells):
        advice = "Pass skip_rows=1 if it is one, or skip_rows=0 if it is a record."
        raise Place(file).error("the first row looks like a header that each file repeats", advice)


def check_quotes(block: Block, header: Header, regular: bool, rows: int) -> None:
    """Refuse a row of several lines that are each a whole row, as a stray quote leaves them."""
    data, dialect, width = block.data, header.dialect, len(header.names)
    if width == 1 or not dialect.quote or dialect.quote not in data:
        return
    if count_lines(data) + (not data.endswith((b"\r", b"\n"))) <= rows:
        return
    bounds = block.bounds
    if regular:
        begins_row = dialect.quotes_in(data).searchsorted(bounds[:-1]) % 2 == 0
    else:
        begins_row = np.isin(bounds[:-1], [row.start() for row in dialect.rows(data)])
    lines = pieces(data, bounds).view(pa.binary())
    cells = numbers(pc.count_substring(lines, dialect.delimiter)) + 1
    blank = np.isin(np.frombuffer(data, np.uint8)[bounds[:-1]], list(b"\r\n"))
    firsts = np.flatnonzero(begins_row)
    like_rows = np.add.reduceat((cells >= header.needed) & (cells <= width) & ~blank, firsts)
    starts = np.append(bounds[firsts], len(data))
    for at in np.flatnonzero((like_rows > 1) & (like_rows == np.add.reduceat(~blank, firsts))):
        if _holds_rows(data[starts[at] : starts[at + 1]].rstrip(b"\r\n"), dialect, header.needed):
            cause = f"a quoted cell takes in {like_rows[at]} lines that look like rows"
            advice = (
                f"Pass quote=None if quotes are text, or quote={dialect.quote.decode()!r} if the "
                "lines are one cell."
            )
            raise block.place(int(starts[at])).error(cause, advice)


def _holds_rows(row: bytes, dialect: Dialect, width: int) -> bool:
    """Whether the lines of a row are rows of their own, and not an address or a letter.

    >>> csv = Dialect(b",", b'"')
    >>> _holds_rows(b'1,"x\\n2,y"', csv, 2), _holds_rows(b'1,"Dear Ann\\nThanks,Bo"', csv, 2)
    (True, False)
    """
    lines = [line.split(dialect.delimiter) for line in row.splitlines() if line]
    if width == 1 or len(lines) < 2 or any(len(line) < width for line in lines):
        return False
    cells, quote = dialect.cells(row), dialect.quote or b""
    # Some writers put "" for empty text, and quote nothing else.
    quoted = [cell for cell in cells if cell.startswith(quote) and cell != quote * 2]
    if len(quoted) != 1:
        return False
    inner = (
        cell for line in quoted[0][1:-1].splitlines() for cell in line.split(dialect.delimiter)
    )
    if any(quote in cell and cell.strip() != quote * 2 for cell in inner):
        return False  # the program that wrote the file knew how to quote
    typed = [at for at, cell in enumerate(cells[:width]) if _is_value(cell)]
    if typed:
        return all(sum(_is_value(line[at]) for line in lines) > 1 for at in typed)
    return dialect.padded or dialect.delimiter + b" " not in quoted[0]


def _is_value(cell: bytes) -> bool:
    return is_value(cell.decode(errors="replace").strip())
