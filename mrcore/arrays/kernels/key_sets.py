"""A set of keys in little room, which tells the values that cannot match from those that may."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mrcore.arrays.batches import Flags, Indices, array, present
from mrcore.arrays.loops import loops
from mrcore.arrays.values.keys import as_words

FEWEST_BITS, MOST_BITS = 1 << 23, 1 << 26
"""A set may always take 1 MB to be exact, and never takes more than 8 MB."""

_BITS_A_KEY = 32
"""In a hashed set, about one in this many other values is mistaken for a key."""


def can_look_for(kind: pa.DataType, keys: pa.DataType) -> bool:
    """Whether values of a type can be looked for in a `KeySet` of such keys."""
    if all(pa.types.is_integer(each) and each != pa.uint64() for each in (kind, keys)):
        return True
    if kind != keys or pa.types.is_floating(kind):  # NaN is a key, but lies in no range
        return False
    return kind in (pa.string(), pa.binary()) or as_words(pa.nulls(0, kind)) is not None


class KeySet:
    """A bit for each number from the least key to the greatest or, if too many, for each hash.

    `columns()` gives the keys, a piece at a time. There are at most `count` of them.

    >>> owners = KeySet(lambda: [pa.array([7, 4, None])], count=3)
    >>> owners.may_have(pa.array([4, 5, None])).to_pylist()
    [True, False, False]
    >>> owners.may_overlap(pa.array([0, 4, 8, 99])).tolist()
    [True, False]
    """

    def __init__(self, columns: Callable[[], Iterable[pa.Array]], count: int) -> None:
        self._kind = pa.null()
        ends: list[Any] = []
        for column in columns():
            self._kind = column.type
            ends += _ends(column)
        self._least: Any = min(ends, default=0)
        self._greatest: Any = max(ends, default=-1)
        room = min(max(count * _BITS_A_KEY, FEWEST_BITS), MOST_BITS)
        self._exact = isinstance(self._least, int) and self._greatest - self._least < room
        if self._exact:
            size = self._greatest - self._least + 8
        else:
            size = min(1 << (count * _BITS_A_KEY).bit_length(), MOST_BITS)
        self._bits = np.zeros(size // 8, np.uint8)
        for column in columns() if ends else ():
            loops.set_bits(self._bits, *self._places(column.drop_null()))

    def may_have(self, values: pa.Array) -> pa.Array:
        """False for each value that is no key, and for null. True for the keys and a few others."""
        if not len(self._bits):  # there is no key
            return array(np.zeros(len(values), np.bool_))
        found = loops.get_bits(self._bits, *self._places(values))
        return array(found & present(values) if values.null_count else found)

    def may_overlap(self, ends: pa.Array) -> Flags:
        """Whether each range may hold a key. `ends` has each range's least and greatest value."""
        if not len(self._bits) or ends.null_count or not can_look_for(ends.type, self._kind):
            return np.full(len(ends) // 2, len(self._bits) > 0)
        words = as_words(ends)
        values = ends.view(pa.binary()).to_pylist() if words is None else words.tolist()
        return np.fromiter(map(self._any_between, values[::2], values[1::2]), np.bool_)

    def _any_between(self, least: Any, greatest: Any) -> bool:
        least, greatest = max(least, self._least), min(greatest, self._greatest)
        if least > greatest or not self._exact:
            return bool(least <= greatest)
        start, stop = (least - self._least) // 8, (greatest - self._least) // 8
        return bool(self._bits[start : stop + 1].any())

    def _places(self, values: pa.Array) -> tuple[Indices, int]:
        """The place of each value's bit, and the place of the first bit."""
        words = as_words(values)
        if words is not None and self._exact:
            return words, self._least
        if words is None:
            hashes = loops.hash_texts(values, 0, 1)[0]
        else:
            hashes = loops.hash_words(words.view(np.uint64), 0, 1)[0]
        return hashes.view(np.int64) & (8 * len(self._bits) - 1), 0


def _ends(column: pa.Array) -> list[Any]:
    """The least and the greatest value, as integers or bytes. Empty if there is no value."""
    if column.null_count == len(column):
        return []
    words = as_words(column.drop_null())
    if words is None:
        return list(pc.min_max(column.view(pa.binary())).as_py().values())
    return [int(words.min()), int(words.max())]
