"""Whether records can be added to an output that already has its fields and types."""

from __future__ import annotations

from collections.abc import Iterable

import pyarrow as pa

from mrcore.errors import Error

_FAMILIES = [
    pa.types.is_integer,
    pa.types.is_decimal,
    pa.types.is_date,
    pa.types.is_time,
    pa.types.is_duration,
]
"""Within each of these, a cast is exact or fails."""


def fitted(new: pa.Schema, old: pa.Schema, output: object, grow: bool = False) -> pa.Schema:
    """The old schema, if it can hold the new records. A field of only nulls takes their type.

    The records may lack fields, and have them in any order. Whether each value fits a narrower
    type shows when it is cast. With `grow`, their other fields are added at the end.

    >>> fitted(pa.schema({"n": pa.int64()}), pa.schema({"k": pa.string(), "n": pa.int8()}), "out")
    k: string
    n: int8
    """
    if not old.names:  # it has had no records, and so its fields were not known
        return new
    return pa.schema(_fields(new, old, "", output, grow))


def has_types_of(written: pa.Schema, whole: pa.Schema) -> bool:
    """Whether parts that are already written need no cast, which might fail, to join an output."""
    shared = pa.schema([whole.field(name) for name in written.names])
    try:
        return bool(fitted(shared, written, "", grow=True) == shared)
    except Error:
        return False


def _fields(
    new: Iterable[pa.Field], old: Iterable[pa.Field], within: str, output: object, grow: bool
) -> dict[str, pa.DataType]:
    kinds = {field.name: field.type for field in old}
    for field in new:
        name = within + field.name
        if field.name not in kinds and not grow:
            raise Error(
                f"The records have a field {name!r}, and {output} has only {', '.join(kinds)}. "
                "Drop or rename it, or give new_fields=True."
            )
        kinds[field.name] = _type(field.type, kinds.get(field.name, pa.null()), name, output, grow)
    return kinds


def _type(new: pa.DataType, old: pa.DataType, name: str, output: object, grow: bool) -> pa.DataType:
    if new == old or pa.types.is_null(new):
        return old
    if pa.types.is_null(old):
        return new
    if pa.types.is_struct(new) and pa.types.is_struct(old):
        return pa.struct(_fields(new, old, name + ".", output, grow))
    if pa.types.is_map(new) and pa.types.is_map(old):
        keys = _type(new.key_type, old.key_type, name, output, grow)
        return pa.map_(keys, _type(new.item_type, old.item_type, name, output, grow))
    if pa.types.is_list(new) and pa.types.is_list(old):
        return pa.list_(_type(new.value_type, old.value_type, name, output, grow))
    if _casts_exactly(new, old):
        return old
    raise Error(f"Field {name!r} is {new} in the records and {old} in {output}. Cast it first.")


def _casts_exactly(new: pa.DataType, old: pa.DataType) -> bool:
    if pa.types.is_timestamp(new) and pa.types.is_timestamp(old):
        return bool(new.tz) == bool(old.tz)
    if pa.types.is_integer(new) and (pa.types.is_floating(old) or pa.types.is_decimal(old)):
        return True
    if pa.types.is_fixed_size_binary(new) and pa.types.is_binary(old):
        return True
    widens = pa.types.is_float32(new) and pa.types.is_float64(old)
    return widens or any(family(new) and family(old) for family in _FAMILIES)
