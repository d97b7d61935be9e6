"""Columns that keep Python's values exactly, and their typed form for patterns and files."""

from __future__ import annotations

import datetime
import decimal
import functools
import itertools
import operator
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from mrcore.arrays.batches import Batch, array, binary
from mrcore.arrays.columns import (
    around_nulls,
    have_zones,
    offsets_of,
    scalars,
    to_column,
    transposed,
)
from mrcore.arrays.objects import (
    PICKLE,
    PICKLED,
    TYPED,
    dict_keys,
    dict_members,
    holds_objects,
    is_tuple,
    lacks_type,
    structs_are_dicts,
    tuple_members,
)
from mrcore.arrays.pickling import all_pickled
from mrcore.arrays.to_python import MapDict, to_values
from mrcore.arrays.types import is_list, is_mixed_tuple
from mrcore.errors import Error

_ALWAYS_EXACT = {bool, int, float, str, bytes, datetime.date, datetime.timedelta}
_MOST_NESTED, _MOST_KEYS, _MOST_MEMBERS = 8, 1000, 64


class _Inexact(Exception):
    """No Arrow column would give these values back as they are."""


def exact_column(values: list[Any], name: str) -> pa.Array:
    """A column that `to_values` turns into these very values. They may be snapshots.

    >>> exact_column([1, None], "x").type, to_values(exact_column([(7, 0.5), {1}], "x"))
    (DataType(int64), [(7, 0.5), {1}])
    """
    try:
        return _unpickled(values, _MOST_NESTED)
    except (_Inexact, OverflowError, UnicodeError, pa.ArrowException):
        return pickled_column(values, name)


def pickled_column(values: list[Any], name: str) -> pa.Array:
    """A column of the type `PICKLED`, for values that are not all None."""
    pickles = around_nulls(values, lambda present: binary(all_pickled(present, name)))
    return pa.StructArray.from_arrays([pickles], [PICKLE], mask=pickles.is_null())


def with_typed_form(column: pa.Array, name: str) -> pa.Array:
    """A column of all of a field's values, with their typed form beside them if they have one.

    A plan then knows the type before it runs. Dicts with very many keys are left until a step
    needs them typed, since the struct would have a column for each key.
    """
    if not holds_objects(column.type):
        return column
    values = to_values(column)
    if len(set().union(*(value for value in values if isinstance(value, dict)))) > _MOST_KEYS:
        return column
    try:
        is_unsigned = any(type(value) is int and value >= 2**63 for value in values)
        typed = to_column(values, name, pa.uint64() if is_unsigned else None)
    except Error:
        return column
    pickles = (column if column.type == PICKLED else pickled_column(values, name)).field(0)
    return pa.StructArray.from_arrays([pickles, typed], [PICKLE, TYPED], mask=column.is_null())


def _unpickled(values: list[Any], depth: int) -> pa.Array:
    kinds = set(map(type, values))
    if type(None) in kinds:
        return around_nulls(values, functools.partial(_unpickled, depth=depth))
    if not values:
        return pa.nulls(0)
    kind = type(values[0])
    if len(kinds) > 1 or not depth:
        raise _Inexact
    if kind in _ALWAYS_EXACT or _are_exact(values, kind):
        return scalars(values, kinds)
    if kind is list:
        items = _unpickled(list(itertools.chain.from_iterable(values)), depth - 1)
        return pa.ListArray.from_arrays(offsets_of(values), items)
    if kind is tuple and (places := transposed(values)):
        members = [_unpickled(items, depth - 1) for items in places]
        return pa.StructArray.from_arrays(members, tuple_members(len(members)))
    if kind is dict and (keys := _common_keys(values)):
        items = (list(map(operator.itemgetter(key), values)) for key in keys)
        members = [_unpickled(each, depth - 1) for each in items]
        return pa.StructArray.from_arrays(members, dict_members(keys))
    raise _Inexact


def _common_keys(dicts: list[dict[Any, Any]]) -> tuple[str, ...]:
    """The keys, if they are a few names that every dict has in one order."""
    keys = tuple(dicts[0])
    if len(keys) > _MOST_MEMBERS or not all(map(keys.__eq__, map(tuple, dicts))):
        return ()
    return keys if set(map(type, itertools.chain.from_iterable(dicts))) == {str} else ()


def _are_exact(values: list[Any], kind: type) -> bool:
    """Whether these times or decimals would each come back with the same zone or digits."""
    if kind is datetime.datetime:
        return not have_zones(values) and not any(map(operator.attrgetter("fold"), values))
    if kind is decimal.Decimal:
        first = values[0]
        plain = first.is_finite() and first.as_tuple().exponent <= 0
        minus_zero = any(map(decimal.Decimal.is_signed, itertools.filterfalse(None, values)))
        return plain and not minus_zero and all(map(first.same_quantum, values))
    return False


def typed_column(column: pa.Array, name: str) -> pa.Array:
    """The column as a pattern, an expression or a file gets it."""
    kind = column.type
    if not holds_objects(kind):
        return column
    if not lacks_type(kind):
        return column.flatten()[1]
    if (typed := _typed_in_place(pa.concat_arrays([column]))) is not None:
        return typed
    return to_column(to_values(column), name)


def _typed_in_place(column: pa.Array) -> pa.Array | None:
    """What `to_column` would make of flat tuples and dicts, and of lists of them, but faster."""
    kind = column.type
    if column.null_count or not len(column):
        return None
    if is_list(kind):
        items = _typed_in_place(column.flatten())
        return None if items is None else pa.ListArray.from_arrays(column.offsets, items)
    if _is_flat_dict(kind):
        members = [pa.nulls(len(m)) if m.null_count == len(m) else m for m in column.flatten()]
        return pa.StructArray.from_arrays(members, dict_keys(kind))
    members = column.flatten() if is_tuple(kind) else []
    if not members or any(member.null_count or member.type.num_fields for member in members):
        return None
    if len({member.type for member in members}) == 1:
        places = np.arange(len(column) * len(members), dtype=np.int32)
        items = pa.concat_arrays(members).take(array(places.reshape(len(members), -1).T.ravel()))
        offsets = np.arange(len(column) + 1, dtype=np.int32) * len(members)
        return pa.ListArray.from_arrays(array(offsets), items)
    if all(pa.types.is_decimal(member.type) for member in members):
        return None
    return pa.StructArray.from_arrays(members, list(map(str, range(len(members)))))


def _is_flat_dict(kind: pa.DataType) -> bool:
    """Whether each key has one type, which does not follow the values as a decimal's does."""
    members = [member.type for member in kind] if dict_keys(kind) else []
    return bool(members) and not any(t.num_fields or pa.types.is_decimal(t) for t in members)


def as_lists(column: pa.Array, name: str) -> pa.Array:
    """For `explode`: lists or tuples as lists whose items stay Python's. Others are typed."""
    if column.type == PICKLED or is_tuple(column.type):
        values = to_values(column, MapDict)
        if all(isinstance(value, list | tuple | None) for value in values):
            lists = [value or () for value in values]
            items = exact_column(list(itertools.chain.from_iterable(lists)), name)
            return pa.ListArray.from_arrays(offsets_of(lists), items)
    return column if is_list(column.type) else typed_column(column, name)


def evaluate_by_type(
    evaluate: Callable[[Batch], pa.Array], batch: Batch, reads: Iterable[str], name: str
) -> pa.Array:
    """An expression's value for each record, worked out among records whose values are like it.

    In one column, a value's neighbours would decide its type: 1 becomes 1.0 beside 0.5, and a time
    takes the zone of the first. The answer would then depend on where the batch ends.
    """
    columns = [batch[read] for read in reads if lacks_type(batch[read].type)]
    if not columns or not len(batch):
        return evaluate(batch)
    labels = np.zeros(len(batch), np.int64)
    for column in columns:
        labels = np.unique(labels * len(batch) + _type_labels(column), return_inverse=True)[1]
    order = np.argsort(labels, kind="stable")
    groups = np.split(order, np.flatnonzero(np.diff(labels[order])) + 1)
    groups.sort(key=operator.itemgetter(0))
    before = structs_are_dicts.set(True)
    try:
        joined = _joined([evaluate(batch.take(array(rows))) for rows in groups], name)
    finally:
        structs_are_dicts.reset(before)
    return joined.take(array(np.argsort(np.concatenate(groups))))


def _type_labels(column: pa.Array) -> Any:
    """For each value, the number of the first row whose value has the same type."""
    if _is_flat_dict(column.type) and not any(member.null_count for member in column.flatten()):
        return 0
    values, first_rows = to_values(column, MapDict), dict[object, int]()
    are_plain = _ALWAYS_EXACT.issuperset(map(type, values))
    types = map(type if are_plain else _type_of, values)
    return np.fromiter(map(first_rows.setdefault, types, itertools.count()), np.int64, len(values))


def _joined(columns: Sequence[pa.Array], name: str) -> pa.Array:
    columns = [column.view(_with_tuples(column.type)) for column in columns]
    kinds = {column.type for column in columns} - {pa.null()} or {pa.null()}
    if len(kinds) == 1:
        return pa.concat_arrays([column.cast(*kinds) for column in columns])
    return exact_column([value for column in columns for value in to_values(column, MapDict)], name)


def _with_tuples(kind: pa.DataType) -> pa.DataType:
    """The type in which the mixed tuples within an expression's result are tuples again."""
    if is_list(kind):
        return pa.list_(_with_tuples(kind.value_type))
    if not pa.types.is_struct(kind):
        return kind
    names = tuple_members(len(kind)) if is_mixed_tuple(kind) else kind.names
    return pa.struct(zip(names, (_with_tuples(member.type) for member in kind), strict=True))


def _type_of(value: Any) -> object:
    """Equal for values that would each have the same type in a column of their own."""
    kind = type(value)
    if kind in _ALWAYS_EXACT:
        return kind
    if isinstance(value, MapDict):
        return kind, frozenset(map(_type_of, value.values()))
    if isinstance(value, dict):
        return kind, tuple(value), tuple(map(_type_of, value.values()))
    if isinstance(value, tuple):
        return kind, tuple(map(_type_of, value))
    if isinstance(value, list):
        return kind, frozenset(map(_type_of, value))
    if isinstance(value, decimal.Decimal):
        return kind, value.as_tuple().exponent
    return kind, str(getattr(value, "tzinfo", None)), getattr(value, "dtype", None)
