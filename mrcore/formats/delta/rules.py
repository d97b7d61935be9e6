"""What a Delta table can hold, and what it can ask of those who write to it."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING

import pyarrow as pa
import pyarrow.compute as pc

from mrcore.arrays.values.casts import shown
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

_FIRST_DAY, _END_DAY = -719_162, 2_932_897
"""The first days of the years 1 and 10000, counted from 1970."""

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
    by_lower_case: dict[str, str] = {}
    for name in kinds:
        if (other := by_lower_case.setdefault(name.lower(), name)) != name:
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


def check_names(schema: pa.Schema, earlier: pa.Schema | None) -> None:
    """Refuse a new field whose name needs column mapping, without which Spark cannot alter it."""
    for name in _names(schema) - _names(earlier or ()):
        if found := re.search(r"[ ,;{}()\n\t=]", name):
            raise Error(
                f"Delta does not allow {found[0]!r} in the name {name!r}. Rename the field."
            )


def _names(fields: Iterable[pa.Field]) -> set[str]:
    names = set()
    for field in fields:
        names |= {field.name} | _names(map(field.type.field, range(field.type.num_fields)))
    return names


def in_four_digit_years(times: pa.Array) -> pa.Array:
    """For dates, or times in microseconds, whether the log can hold each as text."""
    if pa.types.is_date32(times.type):
        ticks, per_day = times.view(pa.int32()), 1
    else:
        ticks, per_day = times.view(pa.int64()), 86_400 * 10**6
    after_start = pc.greater_equal(ticks, _FIRST_DAY * per_day)
    return pc.and_(after_start, pc.less(ticks, _END_DAY * per_day))


def check_partition_values(column: pa.Array, name: str) -> None:
    """Refuse a value that readers of the log would take for another, or could not parse."""
    if pa.types.is_string(column.type) and pc.any(pc.equal(column, "")).as_py():
        raise Error(f"Delta reads an empty {name!r} as null. Make it null, or a name.")
    is_time = pa.types.is_date(column.type) or pa.types.is_timestamp(column.type)
    if is_time and (row := pc.index(in_four_digit_years(column), False).as_py()) >= 0:
        raise Error(
            f"Field {name!r} has {shown(column, row)}, and a Delta partition's year is from 1 to "
            "9999. Mend that value, or filter it out."
        )


def check_nulls(column: pa.Array, field: pa.Field, name: str) -> None:
    """Refuse a null, at any depth, where the table says NOT NULL."""
    if column.null_count and not field.nullable:
        raise Error(f"Field {name!r} has a null, and the table does not allow one there.")
    kind = field.type
    if pa.types.is_struct(kind):
        for child, values in zip(kind, column.drop_null().flatten(), strict=False):  # or new fields
            check_nulls(values, child, f"{name}.{child.name}")
    elif pa.types.is_map(kind):
        entries = pa.list_(pa.struct([column.type.key_field, column.type.item_field]))
        check_nulls(column.cast(entries).flatten().field(1), kind.item_field, name)
    elif pa.types.is_list(kind):
        check_nulls(column.flatten(), kind.value_field, name)
