"""The types of the columns in which a batch carries Python's own values.

A field that the user's Python made is an ordinary column if that gives back every value exactly,
as it does for integers or lists of text. Otherwise it has one of the types here. Only the steps
that keep Python's values ever see them: `exact.py` makes such columns, and types them for the rest.
"""

from __future__ import annotations

from collections.abc import Iterable
from contextvars import ContextVar

import pyarrow as pa

from mrcore.arrays.types import is_list, unify_types

_MARK = "#python"
PICKLE, TYPED = "pickle" + _MARK, "typed" + _MARK
_KEY = f"key{_MARK} "

PICKLED = pa.struct({PICKLE: pa.binary()})
"""Any values, pickled one by one. `from_records` adds the member `TYPED`, with their typed form."""

OWN_FIELDS = "fields" + _MARK
"""Where the records of a batch differ in their fields: a column of each record's names, pickled."""

structs_are_dicts = ContextVar("structs_are_dicts", default=False)
"""True while an expression works on Python's dicts, in which a key that is absent is null."""


def tuple_members(length: int) -> list[str]:
    """The names in a struct that stands for tuples."""
    return [f"{place}{_MARK}" for place in range(length)]


def is_tuple(kind: pa.DataType) -> bool:
    return _first_member(kind) == f"0{_MARK}"


def dict_members(keys: Iterable[str]) -> list[str]:
    """The names in a struct that stands for dicts, which all have these keys in this order."""
    return [_KEY + key for key in keys]


def dict_keys(kind: pa.DataType) -> list[str]:
    """The keys of the dicts that a struct stands for. Empty for any other type."""
    is_dict = (_first_member(kind) or "").startswith(_KEY)
    return [name.removeprefix(_KEY) for name in kind.names] if is_dict else []


def is_pickled(kind: pa.DataType) -> bool:
    return _first_member(kind) == PICKLE


def _first_member(kind: pa.DataType) -> str | None:
    return kind.field(0).name if pa.types.is_struct(kind) and kind.num_fields else None


def holds_objects(kind: pa.DataType) -> bool:
    """Whether a column must be typed before a pattern, an expression or a file can use it."""
    return bool(kind.num_fields) and _MARK in str(kind)


def has_objects(schema: pa.Schema) -> bool:
    return OWN_FIELDS in schema.names or any(map(holds_objects, schema.types))


def is_irregular(schema: pa.Schema) -> bool:
    """Whether only the records themselves can show the typed form of these fields."""
    return OWN_FIELDS in schema.names or any(map(lacks_type, schema.types))


def lacks_type(kind: pa.DataType) -> bool:
    """Whether a column holds Python's values without their typed form beside them."""
    return holds_objects(kind) and not (is_pickled(kind) and kind != PICKLED)


def typed_schema(schema: pa.Schema) -> pa.Schema:
    """The fields as patterns and files get them, for a schema that is not irregular."""
    if not has_objects(schema):
        return schema
    return pa.schema({f.name: f.type[TYPED].type if is_pickled(f.type) else f.type for f in schema})


def exact_union(schemas: Iterable[tuple[pa.Schema, bool]]) -> pa.Schema:
    """As `unify`, but into a schema that changes no value, so it never raises.

    Each schema comes with whether any records have it.
    """
    kinds: dict[str, pa.DataType] = {}
    own_fields = set()
    for schema, has_records in dict.fromkeys(schemas):
        for field in schema:
            kind = _holding_both(kinds.get(field.name, pa.null()), field.type)
            kinds[field.name] = PICKLED if kind is None else kind
        if has_records:
            own_fields.add(tuple(schema.names))
    if own_fields - {tuple(kinds)}:
        kinds[OWN_FIELDS] = pa.binary()
    return pa.schema(kinds)


def _holding_both(a: pa.DataType, b: pa.DataType) -> pa.DataType | None:
    """A type from which Python gets the values that it would get from either of these."""
    if a == b or pa.types.is_null(b):
        return a
    if pa.types.is_null(a):
        return b
    if is_list(a) and is_list(b):
        items = _holding_both(a.value_type, b.value_type)
        return None if items is None else pa.list_(items)
    decimals = pa.types.is_decimal(a) and pa.types.is_decimal(b) and a.scale == b.scale
    return unify_types(a, b, "") if decimals else None
