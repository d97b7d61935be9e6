"""Cells of text, at any depth, read as their fields' types."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from mrcore.arrays.batches import binary, numbers
from mrcore.arrays.loops import loops
from mrcore.arrays.types import is_list
from mrcore.arrays.values.parsing import (
    SPACES,
    Notation,
    is_filled,
    matches,
    one_by_one,
    only,
    parse,
)
from mrcore.formats.files.names import NULL_WORDS
from mrcore.formats.text import json_values as trees

_USUAL_NULLS = binary([b"NA", b"N/A", b"n/a", b"#N/A", b"NULL", b"null", b"\\N"]).view(pa.string())

Unreadable = Callable[[int, str, str, pa.DataType], None]
"""Told the row, field, text and type of each value that is not of its type."""


def as_text(kind: pa.DataType) -> pa.DataType:
    """The type with text in place of every simple value."""
    if pa.types.is_struct(kind):
        return pa.struct([(field.name, as_text(field.type)) for field in kind])
    return pa.list_(as_text(kind.value_type)) if is_list(kind) else pa.string()


def convert(
    column: pa.Array,
    kind: pa.DataType,
    name: str,
    notation: Callable[[str], Notation],
    unreadable: Unreadable,
) -> pa.Array:
    """The column with its text, at any depth, read as `kind`. An unreadable value is null."""
    if column.type == kind:
        return column
    if column.null_count == len(column):
        return pa.nulls(len(column), kind)
    if pa.types.is_nested(kind) and column.type == pa.string():
        column = _checked(column, _from_json(column, kind), kind, name, unreadable)
    if pa.types.is_struct(kind):
        parts = [
            convert(part, field.type, f"{name}.{field.name}", notation, unreadable)
            for part, field in zip(column.flatten(), kind, strict=True)
        ]
        valid = column.is_valid().buffers()[1]
        return pa.Array.from_buffers(kind, len(column), [valid], children=parts)
    if is_list(kind):
        starts = numbers(column.offsets)

        def in_list(item: int, *what: Any) -> None:
            unreadable(int(starts.searchsorted(item, "right")) - 1, *what)

        items = convert(column.values, kind.value_type, name, notation, in_list)
        return pa.ListArray.from_arrays(column.offsets, items, kind, mask=column.is_null())
    if kind in (pa.int64(), pa.float64()) and notation(name).decimal != ",":
        plain = loops.plain_numbers(column) or loops.plain_numbers(without_usual_nulls(column))
        if plain and plain[0].type in (kind, pa.int64()):
            return plain[0].cast(kind)
    return _checked(column, parse(column, kind, notation(name)), kind, name, unreadable)


def without_usual_nulls(texts: pa.Array) -> pa.Array:
    """Null for the common words for it. A lookup is far faster than matching any letter case."""
    return only(texts, pc.invert(pc.is_in(texts, _USUAL_NULLS)))


def _from_json(texts: pa.Array, kind: pa.DataType) -> pa.Array:
    def refuse(*_: Any) -> None:
        raise ValueError

    def read(text: str) -> Any:
        return trees.fit(trees.load(text), kind, "", refuse)

    return one_by_one(texts.to_pylist(), read, as_text(kind))


def _checked(
    column: pa.Array, values: pa.Array, kind: pa.DataType, name: str, unreadable: Unreadable
) -> pa.Array:
    if values.null_count > column.null_count:
        texts = pc.utf8_trim(column, SPACES)
        lost = pc.and_not(pc.and_(values.is_null(), is_filled(texts)), matches(texts, NULL_WORDS))
        for row in pc.indices_nonzero(lost).to_pylist():
            unreadable(row, name, column[row].as_py(), kind)
    return values
