"""A job's Python objects on their way through the shuffle: pickled, or plain ones as columns."""

from __future__ import annotations

import datetime
import operator
import pickle
from collections.abc import Sequence
from typing import Any

import pyarrow as pa

from mrcore.arrays.columns import have_zones, to_column, transposed
from mrcore.arrays.to_python import to_values
from mrcore.errors import Error

_PLAIN = {bool, int, float, str, bytes, datetime.date, datetime.datetime}


def dumps(value: Any) -> bytes:
    try:
        return pickle.dumps(value, 5)
    except (pickle.PicklingError, AttributeError):  # a lambda, or a class from a notebook
        import cloudpickle

        return bytes(cloudpickle.dumps(value, 5))


def pack(values: Sequence[Any]) -> pa.Array | None:
    """A column that `unpack` turns into these very values, or None if they need pickling.

    It takes values of one plain type, with None among them, and tuples of such.

    >>> unpack(pack([(1, "ale"), (2, None)])), pack([1, 2.0])
    ([(1, 'ale'), (2, None)], None)
    """
    kinds = set(map(type, values))
    if kinds == {tuple} and (places := transposed(values)):
        return side_by_side(places)
    kinds.discard(type(None))
    if len(kinds) > 1 or not kinds <= _PLAIN:
        return None
    if kinds == {datetime.datetime}:
        times = list(filter(None, values))
        if have_zones(times) or any(map(operator.attrgetter("fold"), times)):
            return None
    try:
        return to_column(list(values), "value")
    except Error:  # an integer beyond 64 bits, or text with a lone surrogate
        return None


def side_by_side(places: Sequence[Sequence[Any]]) -> pa.Array | None:
    """`pack` for tuples, given the values at each place in them."""
    columns = list(map(pack, places))
    if any(column is None for column in columns):
        return None
    return pa.StructArray.from_arrays(columns, list(map(str, range(len(columns)))))


def unpack(column: pa.Array) -> list[Any]:
    if pa.types.is_struct(column.type):
        return list(zip(*map(unpack, column.flatten()), strict=True))
    return to_values(column)
