"""What the functions of columns share.

Python defines each answer and its type. Arrow's kernels do the work wherever they agree with it,
and the few cases where they would not are worked out value by value. A null gives a null.
Each function raises TypeError for the wrong types and ValueError or ArithmeticError for bad values.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import pyarrow as pa
import pyarrow.compute as pc

from mrcore.arrays.columns import to_column
from mrcore.arrays.to_python import to_values
from mrcore.arrays.types import is_number

Column: TypeAlias = pa.Array
is_null, is_text, is_integer = pa.types.is_null, pa.types.is_string, pa.types.is_integer


def column_of(values: Sequence[Any]) -> Column:
    return to_column(list(values), "constant")


def scalar(value: Any) -> pa.Scalar:
    """An Arrow scalar. `pa.scalar` would first import pandas, which takes 0.2 s."""
    return column_of([value])[0]


def by_value(function: Callable[..., Any], kind: pa.DataType, *columns: Column) -> Column:
    """A column of what a Python function returns for each record's values."""
    rows = zip(*map(to_values, columns), strict=True)
    results = [None if None in row else function(*row) for row in rows]
    return pa.array(results, kind, from_pandas=False)


def corrected(result: Column, doubtful: Column, function: Callable[..., Any], a: Column) -> Column:
    """A kernel's result, with Python's answer in its place for the `doubtful` values of `a`."""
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
    """Numbers and flags in 64 bits. Any other column is left as it is."""
    if is_integer(a.type) or pa.types.is_boolean(a.type):
        return a.cast(pa.int64())
    return a.cast(pa.float64()) if pa.types.is_floating(a.type) else a


def is_moment(kind: pa.DataType) -> bool:
    return bool(pa.types.is_timestamp(kind) or pa.types.is_date(kind))


def family(kind: pa.DataType) -> str:
    """A name shared by the types that can be compared with each other."""
    if is_number(kind) or pa.types.is_boolean(kind) or pa.types.is_decimal(kind):
        return "number"
    name = str(kind).partition("[")[0].partition("<")[0].rstrip("0123456789")
    return "zoned " + name if getattr(kind, "tz", None) else name


def mismatch(verb: str, *columns: Column) -> TypeError:
    kinds = " and ".join(str(column.type) for column in columns)
    return TypeError(f"cannot {verb} {kinds}. Use cast() to change a type")
