"""What the functions of columns share.

Python defines each answer and its type. Arrow's kernels do the work wherever they agree with
Python, and the few other cases are worked out value by value. A null gives a null.
Each function raises TypeError for the wrong types and ValueError or ArithmeticError for bad values.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import pyarrow as pa
import pyarrow.compute as pc

from mrcore.arrays.columns import to_column
from mrcore.arrays.values.compare import by_value

Column: TypeAlias = pa.Array
is_null, is_text, is_integer = pa.types.is_null, pa.types.is_string, pa.types.is_integer
is_decimal = pa.types.is_decimal


def column_of(values: Sequence[Any]) -> Column:
    return to_column(list(values), "constant")


def scalar(value: Any) -> pa.Scalar:
    """An Arrow scalar. `pa.scalar` would first import pandas, which takes 0.2 s."""
    return column_of([value])[0]


def corrected(result: Column, doubtful: Column, function: Callable[..., Any], a: Column) -> Column:
    """A kernel's result, but with Python's answer for the `doubtful` values of `a`."""
    if not doubtful.true_count:
        return result
    answers = by_value(function, result.type, a.filter(doubtful))
    return pc.replace_with_mask(result, doubtful, answers)


def once_each(function: Callable[[Column], Column], a: Column) -> Column:
    """A slow function of a column, which is given only the distinct values."""
    encoded = a.dictionary_encode()
    return function(encoded.dictionary).take(encoded.indices)


def only_value(a: Column) -> Any:
    """The value that every record has, as a constant does. None if they differ."""
    distinct = a.unique()
    return distinct[0].as_py() if len(distinct) == 1 else None


def widened(a: Column) -> Column:
    """Numbers and flags in 64 bits. An integer beyond int64 stays unsigned."""
    if is_integer(a.type) or pa.types.is_boolean(a.type):
        beyond = pa.types.is_uint64(a.type) and (pc.max(a).as_py() or 0) >= 2**63
        return a if beyond else a.cast(pa.int64())
    return a.cast(pa.float64()) if pa.types.is_floating(a.type) else a
