"""Values as short text that no terminal or browser acts on."""

from __future__ import annotations

import datetime
import unicodedata
from collections.abc import Collection, Sequence


def printable(text: str) -> str:
    r"""The text on one line, with whatever is not a visible character escaped.

    >>> print(printable("\x1b[2Jcafé\n"))
    \x1b[2Jcafé\n
    """
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)


def short(value: object, most: int = 40) -> str:
    """A value in at most so many characters.

    >>> short(None), short(2 / 3), short(["ale", None]), short("stout" * 9, 8)
    ('null', '0.6666667', '[ale, null]', 'stoutst…')
    """
    text = printable(_as_text(value, most)[: most + 1])
    return text if len(text) <= most else text[: most - 1] + "…"


def _as_text(value: object, room: int) -> str:
    if room < 0:  # also the end of a list that holds itself
        return "…"
    if isinstance(value, list | tuple):
        items = ", ".join(_as_text(item, room - 8) for item in value[:room])
        return f"[{items}]" if isinstance(value, list) else f"({items})"
    if isinstance(value, dict):
        pairs = list(value.items())[:room]
        return "{" + ", ".join(f"{name}: {_as_text(item, room - 8)}" for name, item in pairs) + "}"
    if isinstance(value, datetime.datetime) and value.microsecond % 1000 == 0:
        return value.isoformat(" ", "milliseconds" if value.microsecond else "seconds")
    if isinstance(value, float):
        return repr(float(f"{value:.7g}" if abs(value) < 1e5 else f"{value:.2f}"))
    return "null" if value is None else str(value) or '""'


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def aligned(rows: Sequence[Sequence[str]], right: Collection[int] = ()) -> list[str]:
    """Rows of cells as lines, in columns. Those in `right` are set flush right."""
    widths = [max(map(width_of, column)) for column in zip(*rows, strict=True)]

    def padded(at: int, cell: str) -> str:
        space = " " * (widths[at] - width_of(cell))
        return space + cell if at in right else cell + space

    return ["  ".join(padded(*cell) for cell in enumerate(row)).rstrip() for row in rows]


def width_of(text: str) -> int:
    """The columns that text takes in a terminal."""
    letters = (letter for letter in text if not unicodedata.combining(letter))
    return sum(2 if unicodedata.east_asian_width(letter) in ("W", "F") else 1 for letter in letters)
