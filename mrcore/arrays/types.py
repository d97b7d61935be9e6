"""The types of fields, and how they are unified where batches meet."""

from __future__ import annotations

import datetime
import re
from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

import pyarrow as pa

from mrcore.errors import Error

Types: TypeAlias = Mapping[str, Any] | pa.Schema
"""Fields and their types: an Arrow type, its name, or a Python type such as `dict[str, int]`."""

ENCODED_TEXT = pa.dictionary(pa.int32(), pa.string())
"""The one form besides plain text in which text may go from a source to a combiner."""

TICKS_A_SECOND = {"s": 1, "ms": 10**3, "us": 10**6, "ns": 10**9}
MOST_DIGITS = 76
"""No decimal is wider."""

_PYTHON: dict[Any, pa.DataType] = {
    bool: pa.bool_(),
    int: pa.int64(),
    float: pa.float64(),
    str: pa.string(),
    bytes: pa.binary(),
    datetime.datetime: pa.timestamp("us"),
    datetime.date: pa.date32(),
    datetime.timedelta: pa.duration("us"),
}
_NAMED = {kind.__name__: arrow for kind, arrow in _PYTHON.items()} | {
    "text": pa.string(),
    "timestamp": pa.timestamp("us"),
    "duration": pa.duration("us"),
}
_ALREADY_PLAIN = {kind.id for kind in _PYTHON.values()}


def as_type(kind: Any) -> pa.DataType:
    """The Arrow type that a user means.

    >>> str(as_type(int)), str(as_type("timestamp")), str(as_type([str])), str(as_type(list[int]))
    ('int64', 'timestamp[us]', 'list<item: string>', 'list<item: int64>')
    >>> str(as_type(dict[str, int]))
    'map<string, int64>'
    """
    if isinstance(kind, pa.DataType):
        return plain(kind)
    if isinstance(kind, list) and len(kind) == 1:
        return pa.list_(as_type(kind[0]))
    if getattr(kind, "__origin__", None) is list:
        return pa.list_(as_type(kind.__args__[0]))
    if getattr(kind, "__origin__", None) is dict and len(kind.__args__) == 2:
        return pa.map_(*map(as_type, kind.__args__))
    if getattr(kind, "__origin__", None) is tuple:
        if kind.__args__[-1] is Ellipsis:
            return pa.list_(as_type(kind.__args__[0]))
        return pa.struct({str(place): as_type(item) for place, item in enumerate(kind.__args__)})
    if kind is dict:
        raise ValueError("Give a dict's types too, such as dict[str, int] for a map.")
    try:
        if isinstance(kind, str):
            return _NAMED.get(kind.lower()) or _by_arrow_name(kind)
        return _PYTHON[kind]
    except (KeyError, TypeError, ValueError):
        names = ", ".join([*_NAMED, "decimal(12, 2)"])
        raise ValueError(f"{kind!r} is not a type. Use an Arrow type or one of: {names}.") from None


def _by_arrow_name(name: str) -> pa.DataType:
    if match := re.fullmatch(r"(?i)decimal(?:128|256)?\((\d+), *(\d+)\)", name):
        return decimal_type(int(match[1]), int(match[2]))
    if match := re.fullmatch(r"timestamp\[(\w+), *tz=(.+)\]", name):
        return pa.timestamp(match[1], match[2])
    return plain(pa.type_for_alias(name))


def as_schema(types: Types) -> pa.Schema:
    if isinstance(types, pa.Schema):
        return pa.schema([(field.name, plain(field.type)) for field in types])
    return pa.schema([(name, as_type(kind)) for name, kind in dict(types).items()])


def is_list(kind: pa.DataType) -> bool:
    return bool(pa.types.is_list(kind))


def is_mixed_tuple(kind: pa.DataType) -> bool:
    """Whether the type is a struct of the members "0", "1" and so on, as a mixed tuple becomes."""
    members = kind.names if pa.types.is_struct(kind) else []
    return bool(members) and members == list(map(str, range(len(members))))


def is_number(kind: pa.DataType) -> bool:
    return bool(pa.types.is_integer(kind) or pa.types.is_floating(kind))


def is_exact(kind: pa.DataType) -> bool:
    """Whether the type holds numbers that are never rounded: integers or decimals."""
    return bool(pa.types.is_integer(kind) or pa.types.is_decimal(kind))


def is_moment(kind: pa.DataType) -> bool:
    return bool(pa.types.is_timestamp(kind) or pa.types.is_date(kind))


def decimal_type(precision: int, scale: int) -> pa.DataType:
    """The type in which the engine keeps decimals of so many digits."""
    return (pa.decimal128 if precision <= 38 else pa.decimal256)(precision, scale)


def count_fields(fields: Iterable[pa.Field]) -> int:
    """How many simple fields there are, at any depth."""
    kinds = (field.type for field in fields)
    return sum(count_fields(map(kind.field, range(kind.num_fields))) or 1 for kind in kinds)


def plain(kind: pa.DataType) -> pa.DataType:
    """The one form of a type that the engine uses: not large, a view or a dictionary."""
    if kind.id in _ALREADY_PLAIN:
        return kind
    if pa.types.is_dictionary(kind) or pa.types.is_run_end_encoded(kind):
        return plain(kind.value_type)
    if pa.types.is_large_string(kind) or pa.types.is_string_view(kind):
        return pa.string()
    if pa.types.is_large_binary(kind) or pa.types.is_binary_view(kind):
        return pa.binary()
    if pa.types.is_float16(kind):
        return pa.float32()
    if pa.types.is_decimal(kind) and kind.bit_width < 128:  # most kernels take no narrower one
        return decimal_type(kind.precision, kind.scale)
    if pa.types.is_map(kind):
        return pa.map_(plain(kind.key_type), plain(kind.item_type))
    if pa.types.is_struct(kind):
        return pa.struct([(field.name, plain(field.type)) for field in kind])
    if hasattr(kind, "value_field"):
        return pa.list_(plain(kind.value_type))
    return kind


def keeping_dictionaries(schema: pa.Schema, given: pa.Schema) -> pa.Schema:
    """The schema, but for text that came dictionary-encoded, which is grouped faster as it is."""
    encoded = {field.name for field in given if field.type == ENCODED_TEXT}
    if not encoded:
        return schema
    return pa.schema(
        field.with_type(ENCODED_TEXT)
        if field.name in encoded and field.type == pa.string()
        else field
        for field in schema
    )


def unify(schemas: Iterable[pa.Schema]) -> pa.Schema:
    """Every field, in order of first appearance, in a type that holds all its values."""
    return pa.schema(_unify_fields(schemas, ""))


def _unify_fields(parts: Iterable[Iterable[pa.Field]], within: str) -> dict[str, pa.DataType]:
    kinds: dict[str, pa.DataType] = {}
    for field in (field for part in parts for field in part):
        seen = kinds.get(field.name, pa.null())
        kinds[field.name] = unify_types(seen, field.type, within + field.name)
    return kinds


def with_longer_decimals(fields: Iterable[pa.Field], others: Iterable[pa.Field]) -> list[pa.Field]:
    """The fields, with room in each decimal for the values of the other field of its name."""
    theirs, found = {other.name: other.type for other in others}, []
    for field in fields:
        kind, other = field.type, theirs.get(field.name, field.type)
        if pa.types.is_struct(kind) and pa.types.is_struct(other):
            kind = pa.struct(with_longer_decimals(kind, other))
        elif pa.types.is_decimal(kind) and pa.types.is_decimal(other):
            kind = unify_types(kind, other, field.name)
        found.append(field.with_type(kind))
    return found


def unify_types(a: pa.DataType, b: pa.DataType, name: str) -> pa.DataType:
    """The type that holds the values of both, or an error.

    Null gives way to any type, an integer to a float or a decimal, and a time to a finer one.

    >>> str(unify_types(pa.int8(), pa.decimal128(3, 2), "price"))
    'decimal128(21, 2)'
    """

    def both(test: Any) -> bool:
        return bool(test(a) and test(b))

    if a == b or pa.types.is_null(b):
        return a
    if pa.types.is_null(a):
        return b
    if both(is_number):
        return pa.int64() if both(pa.types.is_integer) else pa.float64()
    if both(is_list):
        return pa.list_(unify_types(a.value_type, b.value_type, name))
    if both(pa.types.is_struct):
        return pa.struct(_unify_fields([a, b], name + "."))
    for struct, other in (a, b), (b, a):
        if is_mixed_tuple(struct) and is_list(other):  # some of the tuples were not mixed
            members = pa.struct(dict.fromkeys(struct.names, other.value_type))
            return unify_types(struct, members, name)
    if both(pa.types.is_map):
        keys = unify_types(a.key_type, b.key_type, name + ".key")
        return pa.map_(keys, unify_types(a.item_type, b.item_type, name + ".value"))
    instants = both(pa.types.is_timestamp) and bool(a.tz) == bool(b.tz)
    if instants or both(pa.types.is_duration) or both(pa.types.is_time):
        return max(a, b, key=lambda kind: TICKS_A_SECOND[kind.unit])
    if both(pa.types.is_date):
        return pa.date32()
    if both(lambda kind: pa.types.is_binary(kind) or pa.types.is_fixed_size_binary(kind)):
        return pa.binary()
    if both(is_exact):
        (whole_a, scale_a), (whole_b, scale_b) = digits_of(a), digits_of(b)
        scale = max(scale_a, scale_b)
        # The cast to the widest decimal refuses a value that needs more.
        return decimal_type(min(max(whole_a, whole_b) + scale, MOST_DIGITS), scale)
    raise Error(f"Field {name!r} is {a} in some records and {b} in others. Give it one type.")


def digits_of(kind: pa.DataType) -> tuple[int, int]:
    """How many digits a decimal or an integer may have before the point, and after it."""
    if pa.types.is_decimal(kind):
        return kind.precision - kind.scale, kind.scale
    return (20, 0) if pa.types.is_uint64(kind) else (19, 0)
