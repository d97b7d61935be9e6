"""Pig's types, and the Arrow type that holds each."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

import pyarrow as pa

from mrpatterns.pig.errors import Mistake, suggestion

ALL_FIELDS = "fields"
"""The one column of a relation that has no schema: a list of each record's fields."""

_ARROW = {
    "boolean": pa.bool_(),
    "int": pa.int32(),
    "long": pa.int64(),
    "float": pa.float32(),
    "double": pa.float64(),
    "biginteger": pa.string(),  # Arrow's decimals have a limit, and Java's have none
    "bigdecimal": pa.string(),
    "datetime": pa.int64(),  # see `times.packed`
    "chararray": pa.string(),
    "bytearray": pa.binary(),  # see `python.boxed`
    "null": pa.binary(),
}


@dataclass(frozen=True)
class Field:
    name: str | None
    type: Type

    def __str__(self) -> str:
        return f"{self.name}: {self.type}" if self.name else str(self.type)


@dataclass(frozen=True)
class Type:
    """A Pig type. A relation has the type of its tuples. `str` gives what DESCRIBE prints.

    >>> print(bag_of([Field("id", INT), Field(None, map_of(LONG))]))
    {(id: int,map[long])}
    """

    kind: str
    fields: tuple[Field, ...] = ()
    """The fields of a tuple, or of a bag's tuples. Empty if there is no schema."""
    values: Type | None = None
    """The type of a map's values."""
    label: str | None = field(default=None, compare=False)
    """The name of the tuples in a bag's schema."""

    @property
    def item(self) -> Type:
        """The type of a bag's tuples, or of a map's values."""
        return self.values or Type("tuple", self.fields)

    @property
    def is_complex(self) -> bool:
        return self.kind in ("tuple", "bag", "map")

    @property
    def columns(self) -> list[str]:
        """The Arrow names of a tuple's fields. An unnamed field is named by its position."""
        names = [each.name for each in self.fields]
        columns = [n if n and names.count(n) == 1 else f"${at}" for at, n in enumerate(names)]
        return columns or [ALL_FIELDS]

    @property
    def arrow(self) -> pa.DataType:
        if self.kind == "bag":
            return pa.list_(self.item.arrow)
        if self.kind == "map":
            return pa.map_(pa.string(), self.item.arrow)
        if self.kind != "tuple":
            return _ARROW[self.kind]
        if not self.fields:
            return pa.list_(pa.binary())
        return pa.struct(zip(self.columns, (each.type.arrow for each in self.fields), strict=True))

    def find(self, name: str) -> int | None:
        """The position of a field. `id` finds `users::id` too, if no other field is an `id`."""
        names = [each.name or "" for each in self.fields]
        found = [at for at, full in enumerate(names) if full == name]
        found = found or [at for at, full in enumerate(names) if full.endswith(f"::{name}")]
        if len(found) > 1:
            choices = dict.fromkeys(
                names[at] if names.count(names[at]) == 1 else f"${at}" for at in found
            )
            raise Mistake(f"{name} could be several fields. Write {' or '.join(choices)}.")
        return found[0] if found else None

    def position(self, name: str) -> int:
        """The position of a field that is given by name or as `$n`."""
        if name.startswith("$"):
            if self.fields and int(name[1:]) >= len(self.fields):
                raise Mistake(f"There is no field {name}. The last is ${len(self.fields) - 1}.")
            return int(name[1:])
        if (found := self.find(name)) is not None:
            return found
        if not self.fields:
            raise Mistake(f"There is no schema to find {name} in. Add AS (...), or write $0, $1.")
        full = [each.name or f"${at}" for at, each in enumerate(self.fields)]
        names = full if "::" in name else [each.rpartition("::")[2] for each in full]
        raise Mistake(f"There is no field {name}. {suggestion(name, names, 'fields')}")

    def field_at(self, position: int) -> Field:
        return self.fields[position] if self.fields else Field(None, BYTEARRAY)

    def prefixed(self, prefix: str | None) -> list[Field]:
        """The fields as a JOIN or a FLATTEN names them."""
        return [
            replace(each, name=f"{prefix}::{each.name}") if prefix and each.name else each
            for each in self.fields
        ]

    def __str__(self) -> str:
        inside = ",".join(map(str, self.fields))
        if self.kind == "tuple":
            return f"({inside})"
        if self.kind == "bag":
            return f"{{{self.label}: ({inside})}}" if self.label else f"{{({inside})}}"
        if self.kind == "map":
            return "map[]" if self.item == BYTEARRAY else f"map[{self.item}]"
        return "bytearray" if self.kind == "null" else self.kind


BOOLEAN, INT, LONG, FLOAT, DOUBLE = map(Type, ["boolean", "int", "long", "float", "double"])
BIGINTEGER, BIGDECIMAL, DATETIME = map(Type, ["biginteger", "bigdecimal", "datetime"])
CHARARRAY, BYTEARRAY = Type("chararray"), Type("bytearray")
NULL = Type("null")
"""The type of the constant `null`, which fits anywhere."""

MACHINE_NUMBERS = (INT, LONG, FLOAT, DOUBLE)
NUMBERS = (*MACHINE_NUMBERS, BIGINTEGER, BIGDECIMAL)
"""Each of these types is widened to any later one without a cast."""


def tuple_of(fields: Iterable[Field] = ()) -> Type:
    return Type("tuple", tuple(fields))


def bag_of(fields: Iterable[Field] = (), label: str | None = None) -> Type:
    return Type("bag", tuple(fields), label=label)


def map_of(values: Type = BYTEARRAY) -> Type:
    return Type("map", values=values)


def common(one: Type, other: Type) -> Type | None:
    """The type in which values of two types meet, or None if they cannot.

    >>> print(common(INT, DOUBLE), common(BYTEARRAY, CHARARRAY), common(INT, CHARARRAY))
    double chararray None
    """
    for untyped in NULL, BYTEARRAY:
        if untyped in (one, other):
            return other if one == untyped else one
    if one in NUMBERS and other in NUMBERS:
        return max(one, other, key=NUMBERS.index)
    if one.kind != other.kind:
        return None
    if one.kind == "map":
        return map_of(one.item if one == other else BYTEARRAY)
    if len(one.fields) != len(other.fields):
        return Type(one.kind)
    fields = [
        Field(ours.name or theirs.name, common(ours.type, theirs.type) or BYTEARRAY)
        for ours, theirs in zip(one.fields, other.fields, strict=True)
    ]
    return replace(one, fields=tuple(fields))
