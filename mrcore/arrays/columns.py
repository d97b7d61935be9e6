"""A typed column made of Python values. Values that Arrow would silently change are refused."""

from __future__ import annotations

import datetime
import decimal
import itertools
import operator
import uuid
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from mrcore.arrays.batches import INTEGER_AMONG_FLOATS, Indices, array, binary, unequal_tuples
from mrcore.arrays.to_python import MapDict, map_entries, nanoseconds
from mrcore.arrays.types import is_list, unify_types
from mrcore.errors import Error

# The order matters: a bool is also an int, a datetime also a date, and a map also a dict.
_FAMILIES: dict[str, Any] = {
    "bool": (bool, np.bool_),
    "duration": (datetime.timedelta, np.timedelta64),
    "integer": (int, np.integer),
    "float": (float, np.number),
    "decimal": decimal.Decimal,
    "text": str,
    "bytes": (bytes, bytearray, memoryview),
    "timestamp": (datetime.datetime, np.datetime64),
    "date": datetime.date,
    "time": datetime.time,
    "uuid": uuid.UUID,
    "interval": pa.MonthDayNano,
    "map": MapDict,
    "list": (list, tuple, np.ndarray),
    "dict": dict,
}
_NULL = pa.null()
_EPOCH = datetime.datetime(1970, 1, 1)


def to_column(values: list[Any], name: str, declared: pa.DataType | None = None) -> pa.Array:
    """A column in the one type that holds all the values, which a cast can make `declared`."""
    try:
        column = _column(values, name, _NULL if declared is None else declared)
    except (pa.ArrowException, OverflowError, TypeError, ValueError) as error:
        wide = "an integer does not fit int64. `types=` can make it a uint64 or a decimal."
        cause = wide if isinstance(error, OverflowError) else error
        if isinstance(error, pa.ArrowInvalid) and "range" in str(error):
            cause = INTEGER_AMONG_FLOATS
        raise Error(f"Field {name!r} cannot be stored: {cause}") from None
    if declared is not None and _loses_fields(column, declared):
        raise Error(f"Field {name!r} cannot be {declared}: part of a value would be lost.")
    return column


def microseconds_since_1970(times: Iterable[datetime.datetime]) -> Indices:
    """For datetimes with no zone. NumPy takes several times as long, and Arrow imports pandas."""
    spans = [time - _EPOCH for time in times]
    days, seconds, microseconds = (
        np.fromiter(map(operator.attrgetter(part), spans), np.int64, len(spans))
        for part in ("days", "seconds", "microseconds")
    )
    return (days * 86_400 + seconds) * 10**6 + microseconds


def transposed(rows: Sequence[tuple[Any, ...]]) -> list[list[Any]]:
    """The values at each place in some tuples, or nothing if their lengths differ."""
    places = len(rows[0]) if len(set(map(len, rows))) == 1 else 0
    return [list(map(operator.itemgetter(place), rows)) for place in range(places)]


def have_zones(times: Iterable[datetime.datetime]) -> bool:
    return any(map(operator.attrgetter("tzinfo"), times))


def around_nulls(values: list[Any], build: Callable[[list[Any]], pa.Array]) -> pa.Array:
    """The column that `build` makes of the values other than None, with the nulls put back."""
    present = build([value for value in values if value is not None])
    if present.type == _NULL:
        return pa.nulls(len(values))
    valid = np.array([value is not None for value in values])
    buffers = [array(valid).buffers()[1], array(np.cumsum(valid) - valid).buffers()[1]]
    return present.take(pa.Array.from_buffers(pa.int64(), len(valid), buffers))


def offsets_of(sized: Sequence[Any]) -> pa.Array:
    """Where each list or text starts when they are laid end to end, and where the last ends."""
    offsets = np.zeros(len(sized) + 1, np.int64)
    np.cumsum(np.fromiter(map(len, sized), np.int64, len(sized)), out=offsets[1:])
    if offsets[-1] >= 2**31:
        raise ValueError("one batch would hold 2 GiB of it.")
    return array(offsets.astype(np.int32))


def _column(values: list[Any], name: str, declared: pa.DataType) -> pa.Array:
    kinds = set(map(type, values))
    if type(None) in kinds:
        return around_nulls(values, lambda present: _column(present, name, declared))
    if not values:
        return pa.nulls(0)
    families = {_family(kind, name) for kind in kinds}
    if pa.types.is_map(declared) and families <= {"map", "list", "dict"}:
        return _maps(values, name, declared)
    family = _one_family(families, name)
    if family == "map":
        return _maps(values, name, pa.map_(getattr(values[0], "key_type", pa.string()), _NULL))
    if family == "list" and not is_list(declared) and _are_structs(values, kinds, name, declared):
        return _tuples(values, name, declared)
    if family == "list":
        return _lists(values, name, declared.value_type if is_list(declared) else _NULL)
    if family == "dict":
        return _structs(values, name, declared)
    if family in ("timestamp", "duration", "time"):
        return _times(values, name, kinds, family)
    if families == {"integer", "decimal"}:
        decimals = pa.array([value for value in values if isinstance(value, decimal.Decimal)])
        exact = [v if isinstance(v, decimal.Decimal) else int(v) for v in values]
        return pa.array(exact, unify_types(decimals.type, pa.int64(), name))
    try:
        return scalars(values, kinds)
    except OverflowError:
        if declared == _NULL or family != "integer":
            raise
        return pa.array(values, declared, from_pandas=False)


def scalars(values: list[Any], kinds: set[type]) -> pa.Array:
    """The commonest columns are built here, since `pa.array` first imports pandas."""
    if kinds in ({bool}, {int}, {float}):
        return array(np.fromiter(values, next(iter(kinds)), len(values)))
    if kinds == {str}:
        text = "".join(values)
        offsets = offsets_of(values if text.isascii() else list(map(str.encode, values)))
        buffers = [None, offsets.buffers()[1], pa.py_buffer(text.encode())]
        return pa.Array.from_buffers(pa.string(), len(values), buffers)
    if kinds == {bytes}:
        return binary(values)
    if kinds == {datetime.datetime}:  # with no zones
        return array(microseconds_since_1970(values)).view(pa.timestamp("us"))
    return pa.array(values, from_pandas=False)


def _times(values: list[Any], name: str, kinds: set[type], family: str) -> pa.Array:
    if kinds == {datetime.datetime} and not have_zones(values):
        return scalars(values, kinds)
    zoned = {getattr(value, "tzinfo", None) is not None for value in values}
    if family == "time" and True in zoned:
        raise Error(f"Field {name!r} holds a time of day with a zone. Use a whole datetime.")
    if len(zoned) > 1:
        unify_types(pa.timestamp("us"), pa.timestamp("us", "UTC"), name)
    column = pa.array(values, from_pandas=False)
    if column.type.unit == "ns" or not any(map(nanoseconds, values)):
        return column
    # Arrow has kept only the whole microseconds of each.
    if family == "time":
        rest = np.array(list(map(nanoseconds, values)), np.int64)
        ticks = np.frombuffer(column.buffers()[1], np.int64, len(values)) * 1000 + rest
        return array(ticks).view(pa.time64("ns"))
    exact = pa.duration("ns") if family == "duration" else pa.timestamp("ns", column.type.tz)
    return pa.array(values, exact, from_pandas=False)


def _lists(values: list[Any], name: str, declared: pa.DataType) -> pa.Array:
    vectors = all(type(value) is np.ndarray and value.ndim == 1 for value in values)
    if vectors and len({value.dtype for value in values}) == 1 and values[0].dtype.kind in "iuf":
        items = array(np.concatenate(values))
    else:
        items = _column(list(itertools.chain.from_iterable(values)), name, declared)
    return pa.ListArray.from_arrays(offsets_of(values), items)


def _are_structs(values: list[Any], kinds: set[type], name: str, declared: pa.DataType) -> bool:
    """A tuple is a list, unless it has names for its items or they are of several types."""
    if pa.types.is_struct(declared) or any(hasattr(kind, "_fields") for kind in kinds):
        return True
    if not any(issubclass(kind, tuple) for kind in kinds):
        return False
    tuples = [value for value in values if isinstance(value, tuple)]

    def are_mixed(items: Iterable[Any]) -> bool:
        kinds = set(map(type, items))
        families = {_family(kind, name) for kind in kinds - {type(None)}}
        return len(families) + (type(None) in kinds) > 1

    return are_mixed(itertools.chain.from_iterable(tuples)) and any(map(are_mixed, tuples))


def _tuples(values: list[Any], name: str, declared: pa.DataType) -> pa.Array:
    """A struct, whose members are named "0", "1" and so on unless something else names them."""
    if not (places := transposed(values)):
        raise unequal_tuples(name)
    names = {getattr(kind, "_fields", None) for kind in set(map(type, values))}
    if pa.types.is_struct(declared):
        members = {field.name: field.type for field in declared}
    elif len(names) == 1:
        members = dict.fromkeys(names.pop() or map(str, range(len(places))), _NULL)
    else:
        raise Error(f"Field {name!r} holds named tuples of several kinds. Give it one type.")
    if len(members) != len(places):
        raise Error(f"Field {name!r} cannot be {declared}: a value has {len(places)} items.")
    columns = [
        _column(items, f"{name}.{member}", kind)
        for items, (member, kind) in zip(places, members.items(), strict=True)
    ]
    return pa.StructArray.from_arrays(columns, list(members))


def _structs(values: list[dict[Any, Any]], name: str, declared: pa.DataType) -> pa.Array:
    fixed = {field.name: field.type for field in declared} if pa.types.is_struct(declared) else {}
    fields = {}
    for key in dict.fromkeys(itertools.chain.from_iterable(values)):
        if not isinstance(key, str | bytes):
            raise Error(
                f"Field {name!r} holds a dict with the key {key!r}, which is not text. To store "
                f"it as a map, declare it: types={{{name!r}: dict[{type(key).__name__}, ...]}}."
            )
        items = [value.get(key) for value in values]
        field = key.decode() if isinstance(key, bytes) else key
        fields[field] = _column(items, f"{name}.{field}", fixed.get(field, _NULL))
    if not fields:
        return pa.Array.from_buffers(pa.struct([]), len(values), [None])
    return pa.StructArray.from_arrays(list(fields.values()), list(fields))


def _maps(values: list[Any], name: str, declared: pa.DataType) -> pa.Array:
    """From dicts, or from lists of (key, value) pairs."""
    flat = itertools.chain.from_iterable
    if all(isinstance(value, dict) for value in values):
        given = list(flat(values)), list(flat(map(dict.values, values)))
    else:
        pairs = list(flat(value.items() if isinstance(value, dict) else value for value in values))
        if not all(isinstance(pair, tuple | list) and len(pair) == 2 for pair in pairs):
            raise Error(
                f"Field {name!r} is a map, so it takes a dict or a list of (key, value) pairs."
            )
        given = [key for key, _ in pairs], [item for _, item in pairs]
    keys = _column(given[0], f"{name}.key", declared.key_type)
    items = _column(given[1], f"{name}.value", declared.item_type)
    if keys.null_count:
        raise Error(f"Field {name!r} is a map, and a key of a map cannot be None.")
    keys = keys if len(keys) else pa.nulls(0, declared.key_type)
    return pa.MapArray.from_arrays(offsets_of(values), keys, items)


def _one_family(families: set[str], name: str) -> str:
    """An integer may stand beside floats, or beside decimals. Any other mixture is refused."""
    if families & {"float", "decimal"}:
        families = families - {"integer"}
    first, *others = sorted(families)
    if others:
        a, b = sorted("number" if f in ("integer", "float") else f for f in (first, others[0]))
        raise Error(f"Field {name!r} is {a} in some records and {b} in others. Give it one type.")
    return first


def _family(kind: type, name: str) -> str:
    for family, kinds in _FAMILIES.items():
        if issubclass(kind, kinds):
            return family
    raise Error(
        f"Field {name!r} holds a {kind.__name__}, which a pattern, an expression or a file cannot "
        "take. Drop the field first, or turn it into numbers, text, bytes, times, lists or dicts."
    )


def _loses_fields(column: pa.Array, kind: pa.DataType) -> bool:
    """Whether a dict has a value that the declared struct has no field for."""
    have = column.type
    if is_list(have) and is_list(kind):
        return _loses_fields(column.flatten(), kind.value_type)
    if pa.types.is_map(have) and pa.types.is_map(kind):
        keys, items = map_entries(column).flatten().flatten()
        return _loses_fields(keys, kind.key_type) or _loses_fields(items, kind.item_type)
    if pa.types.is_struct(have) and pa.types.is_struct(kind):
        kinds = {field.name: field.type for field in kind}
        return any(
            _loses_fields(child, kinds[field.name])
            if field.name in kinds
            else child.is_valid().true_count
            for field, child in zip(have, column.flatten(), strict=True)
        )
    return False
