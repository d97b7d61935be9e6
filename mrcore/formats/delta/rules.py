"""What a Delta table can hold, and what it can ask of those who write to it."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

import pyarrow as pa

from mrcore.errors import Error

if TYPE_CHECKING:
    from deltalake import DeltaTable

_HONOURED = {
    "appendOnly",
    "changeDataFeed",  # whole files that are added or removed need no record of their changes
    "deletionVectors",
    "domainMetadata",
    "timestampNtz",
    "v2Checkpoint",
    "vacuumProtocolCheck",
    "variantType",  # no field of ours fits a variant
}
_IF_USED = {
    "checkConstraints": '"delta.constraints.',
    "columnMapping": '"delta.columnMapping.physicalName"',
    "generatedColumns": '"delta.generationExpression"',
    "identityColumns": '"delta.identity.',
    "invariants": '"delta.invariants"',
    "char and varchar lengths": '"__CHAR_VARCHAR_TYPE_STRING"',
}
"""Features that many tables list and few use, with the text in the metadata that shows a use."""

_SIGNED = {"uint8": pa.int16(), "uint16": pa.int32(), "uint32": pa.int64(), "uint64": pa.int64()}


def check_features(table: DeltaTable, replaces: bool, name: object) -> None:
    """Refuse a table whose rules we would break, since `deltalake` never sees the records."""
    settings = table.metadata().configuration
    metadata = table.schema().to_json() + "".join(f'"{setting}"' for setting in settings)
    features = set(table.protocol().writer_features or ()) - _HONOURED - set(_IF_USED)
    features |= {feature for feature, sign in _IF_USED.items() if sign in metadata}
    if features:
        listed = ", ".join(sorted(features))
        raise Error(f"{name} uses the Delta feature {listed}, which cannot be written here.")
    if replaces and settings.get("delta.appendOnly", "").lower() == "true":
        raise Error(f"{name} is appendOnly, so its records cannot be replaced.")


def table_schema(schema: pa.Schema) -> pa.Schema:
    """The schema of a new table for these records."""
    if not schema.names:
        raise Error("A Delta table needs fields, and with no records there are none to see.")
    return pa.schema(_fields(schema, ""))


def _fields(fields: Iterable[pa.Field], within: str) -> dict[str, pa.DataType]:
    kinds = {field.name: _type(field.type, within + field.name, bool(within)) for field in fields}
    spellings: dict[str, str] = {}
    for name in kinds:
        if (other := spellings.setdefault(name.lower(), name)) != name:
            raise Error(f"Delta takes {other!r} and {name!r} for one field. Rename one.")
    return kinds


def _type(kind: pa.DataType, name: str, nested: bool = True) -> pa.DataType:
    """Delta's type for a field. A value that does not fit it fails when it is cast."""
    types = pa.types
    if types.is_struct(kind) and kind.num_fields:
        return pa.struct(_fields(kind, name + "."))
    if types.is_map(kind):
        return pa.map_(_type(kind.key_type, name), _type(kind.item_type, name))
    if types.is_list(kind):
        return pa.list_(_type(kind.value_type, name))
    if types.is_timestamp(kind):
        return pa.timestamp("us", "UTC" if kind.tz else None)
    if types.is_date(kind):
        return pa.date32()
    if types.is_decimal(kind) and 0 <= kind.scale <= min(kind.precision, 38):
        return pa.decimal128(min(kind.precision, 38), kind.scale)
    if types.is_binary(kind) or types.is_fixed_size_binary(kind):
        return pa.binary()
    if types.is_integer(kind) or types.is_floating(kind) or kind in (pa.bool_(), pa.string()):
        return _SIGNED.get(str(kind), kind)
    if types.is_null(kind):
        if nested:  # a cast cannot easily reach it, and text can take whatever comes later
            return pa.string()
        raise Error(f"Field {name!r} has only nulls, and Delta needs its type. Cast it first.")
    raise Error(f"Field {name!r} is {kind}, for which Delta has no type. Cast it first.")


def check_nulls(column: pa.Array, field: pa.Field, name: str) -> None:
    """Refuse a null, at any depth, where the table says NOT NULL."""
    if column.null_count and not field.nullable:
        raise Error(f"Field {name!r} has a null, and the table does not allow one there.")
    kind = field.type
    if pa.types.is_struct(kind):
        for child, values in zip(kind, column.drop_null().flatten(), strict=True):
            check_nulls(values, child, f"{name}.{child.name}")
    elif pa.types.is_map(kind):
        entries = pa.list_(pa.struct([column.type.key_field, column.type.item_field]))
        check_nulls(column.cast(entries).flatten().field(1), kind.item_field, name)
    elif pa.types.is_list(kind):
        check_nulls(column.flatten(), kind.value_field, name)
