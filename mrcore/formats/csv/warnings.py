"""Warnings of a first or last row that may not be what it is read as."""

from __future__ import annotations

import re
from collections.abc import Callable

from mrcore.engine.attempt import current
from mrcore.formats.csv.header import Header
from mrcore.formats.files.splits import File
from mrcore.formats.text.cell_types import is_value
from mrcore.formats.text.lines import Block

_TOTAL = re.compile(rb"\s*(grand |sub-?)?totals?:?\s*", re.IGNORECASE)
_SPARK_PART = re.compile(r"part-\d+-.*c\d{3}\.csv")

Other = Callable[[], tuple[File, Header] | None]
"""Gives the first file of the input and its header, unless that is the file in question."""


def check_header(file: File, header: Header, alone: bool, other: Other, vouched: bool) -> None:
    """For a first row that is read as the header. The user has `vouched` with `header=True`."""
    if vouched:
        return
    reason, ours = "", set(map(str.casefold, header.names))
    if header.commented and not header.dialect.comment:
        reason = 'it begins with #. If such lines are comments, pass comment="#"'
    elif any("\n" in name and header.dialect.delimiter.decode() in name for name in header.names):
        reason = "a quote in it takes in further lines. If quotes are text, pass quote=None"
    elif alone and _SPARK_PART.match(file.location.name):
        reason = "Spark writes none unless it is told to"
    elif first := other():
        theirs = set(map(str.casefold, first[1].names))
        # Any files may add or drop columns, but the parts of one output do not.
        parts = (
            file.location.name.startswith("part-")
            and file.location.parent == first[0].location.parent
        )
        if not ours & theirs or (parts and ours != theirs):
            reason = f"it is unlike that of {first[0]}"
    if reason:
        advice = "Pass header=False if it is a record, or header=True if it is the header."
        current().note(f"{file}: the first row is read as the header, but {reason}. {advice}")


def check_first_name(file: File, name: str) -> None:
    """Only the first name is judged: the others may well be years or dates, as in a pivot table."""
    if is_value(name):
        current().note(
            f"{file}: the first row is read as the header, but begins with {name!r}. "
            "If it is a record, pass header=False."
        )


def check_delimiter(file: File, header: Header) -> None:
    """For a delimiter that only the name of the format has set."""
    others = [mark for mark in ",;" if mark.encode() in header.first_row]
    if others and len(header.first_cells) == 1 and header.dialect.delimiter == b"\t":
        current().note(
            f"{file}: the first row has no tab, so there is one column. If the cells are divided "
            f'by {others[0]!r}, pass format="csv". If not, pass delimiter="\\t".'
        )


def check_first_record(file: File, header: Header, other: Other) -> None:
    """For a file that is said to have no header."""
    cells = header.first_cells
    if any(map(is_value, cells)) or not all(cells):
        return
    if cells == header.names or ((first := other()) and cells == first[1].first_cells):
        current().note(
            f"{file}: the first row is read as a record, but looks like a header that each file "
            "repeats. If it is one, pass skip_rows=1, or leave header= out."
        )


def check_last_row(block: Block, header: Header) -> None:
    """Warn if the last row begins as a spreadsheet's sums do."""
    dialect, tail = header.dialect, block.data[-4096:]
    if len(header.names) == 1 or b"total" not in tail.lower():
        return
    rows = tail.rstrip(b"\r\n " + dialect.delimiter)
    start = max(rows.rfind(b"\n"), rows.rfind(b"\r")) + 1
    label = next(filter(None, map(dialect.unquoted, dialect.cells(rows[start:]))), b"")
    if _TOTAL.fullmatch(label):
        place = block.place(len(block.data) - len(tail) + start)
        current().note(f"{place}: the last row looks like totals, but is read as a record.")
