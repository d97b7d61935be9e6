"""The order of a job's keys, which may be of several types at once."""

from __future__ import annotations

import functools
from typing import Any

from mrcore.arrays.values.keys import encode_key

_INVERTED = bytes(range(255, -1, -1))


@functools.total_ordering
class descending:
    """In a `sort_key`, a value that sorts the other way round. It need not be a number.

    >>> words = [("ale", 1), ("hops", 2), ("malt", 1)]
    >>> sorted(words, key=lambda pair: (pair[1], descending(pair[0])))
    [('malt', 1), ('ale', 1), ('hops', 2)]
    """

    __slots__ = ("value",)

    def __init__(self, value: Any) -> None:
        self.value = value

    def __eq__(self, other: object) -> bool:
        return isinstance(other, descending) and sort_code(self) == sort_code(other)

    def __lt__(self, other: descending) -> bool:
        return sort_code(self) < sort_code(other)

    def __hash__(self) -> int:
        return hash(sort_code(self))

    def __repr__(self) -> str:
        return f"descending({self.value!r})"


def sort_code(key: Any) -> bytes:
    """Bytes that are equal, and sort, as a job's keys do.

    They are those of `encode_key`, which stored hashes rest on, but text comes before numbers.

    >>> sorted([(1, 7), (1, None), (1, "*"), (0.5, 9)], key=sort_code)
    [(0.5, 9), (1, '*'), (1, 7), (1, None)]
    """
    if isinstance(key, str):
        return b"M" + encode_key(key)[1:]
    if isinstance(key, tuple | list):
        return b"V" + b"".join([sort_code(item) for item in key]) + b"\0"
    if isinstance(key, descending):
        # The last byte keeps one code from being the start of another, which would sort first.
        return b"Y" + (sort_code(key.value) + b"\0").translate(_INVERTED)
    return encode_key(key)
