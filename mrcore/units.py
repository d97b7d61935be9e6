"""Sizes in bytes, as people write and read them."""

from __future__ import annotations

import re

_UNITS = "BKMGT"


def parse_size(size: int | str) -> int:
    """Bytes from a number, or from text whose units are powers of 1,024.

    >>> parse_size("1.5 kb"), parse_size("512MB")
    (1536, 536870912)
    """
    match = re.fullmatch(r"(\d+(?:\.\d+)?) *(?:([KMGT])I?)?B?", str(size).strip().upper())
    count = int(float(match[1]) * 1024 ** _UNITS.index(match[2] or "B")) if match else 0
    if count < 1:
        raise ValueError(f"{size!r} is not a size. Give a number of bytes, or text like '512MB'.")
    return count


def format_size(size: float) -> str:
    """Bytes in the largest unit that suits them.

    >>> format_size(900), format_size(1536)
    ('900 B', '1.5 KB')
    """
    power = min(max(int(size).bit_length() - 1, 0) // 10, len(_UNITS) - 1)
    return f"{size / 1024**power:.1f} {_UNITS[power]}B" if power else f"{size:.0f} B"


def check_counts(*, optional: bool = False, **counts: object) -> None:
    """Raise unless each is a whole number from 1 or, if `optional`, None."""
    for name, count in counts.items():
        if not (optional and count is None) and (not isinstance(count, int) or count < 1):
            raise ValueError(f"{name} must be a whole number of at least 1, not {count!r}.")
