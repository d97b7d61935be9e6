"""Values as text, a column at a time."""

from __future__ import annotations

import base64
from collections.abc import Mapping

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mrcore.arrays.batches import array, binary, unpacked
from mrcore.arrays.values import decimals
from mrcore.arrays.values.parsing import duration_text
from mrcore.engine.attempt import current
from mrcore.errors import Error

_JSON_ESCAPES = {"\\": "\\\\", '"': '\\"', "\n": "\\n", "\r": "\\r", "\t": "\\t"}
# The last three are legal in JSON, but `str.splitlines` cuts a line at them.
_JSON_ESCAPES |= {
    chr(code): f"\\u{code:04x}"
    for code in [*range(32), 0x85, 0x2028, 0x2029]
    if chr(code) not in _JSON_ESCAPES
}


def texts(*values: str) -> pa.Array:
    """An array of text. `pa.array` would first import pandas."""
    return binary([value.encode() for value in values]).view(pa.string())


def joined(*parts: str | pa.Array, null: str | None = None) -> pa.Array:
    """The parts end to end, record by record. A null part is `null`, or makes the whole null."""
    arguments = [texts(part)[0] if isinstance(part, str) else part for part in (*parts, "")]
    if null is None:
        return pc.binary_join_element_wise(*arguments)
    return pc.binary_join_element_wise(*arguments, null_handling="replace", null_replacement=null)


def joined_items(lists: pa.ListArray, items: pa.Array, separator: str) -> pa.Array:
    """The text of each list, from the `items` of its `flatten()`. A null list stays null."""
    lengths = pc.coalesce(lists.value_lengths(), array(np.zeros(1, np.int32))[0])
    offsets = pa.concat_arrays([array(np.zeros(1, np.int32)), pc.cumulative_sum(lengths)])
    grouped = pa.ListArray.from_arrays(offsets, items, mask=lists.is_null())
    return pc.binary_join(grouped, texts(separator)[0])


def null_where_null(column: pa.Array, text: pa.Array) -> pa.Array:
    return pc.if_else(column.is_valid(), text, pa.nulls(1, pa.string())[0])


def content(text: pa.Array) -> pa.Buffer:
    """The bytes of all the values, end to end, with no copy."""
    return pa.py_buffer(unpacked(text)[0])


def escaped(text: pa.Array, escapes: Mapping[str, str]) -> pa.Array:
    """The text with the escapes applied in order. Only those that occur cost a pass."""
    raw = content(text).to_pybytes()
    for character, escape in escapes.items():
        encoded = character.encode()
        if encoded[-1] in raw and encoded in raw:  # one byte is far faster to look for
            text = pc.replace_substring(text, character, escape)
    return text


def entries(column: pa.Array) -> pa.Array:
    """A map as a list of keys and values, and any other column as it is."""
    kind = column.type
    return column.cast(pa.list_(kind.field(0).type)) if pa.types.is_map(kind) else column


def as_text(column: pa.Array) -> pa.Array:
    """Each value as text: times in ISO 8601, bytes in Base64, lists and structs in JSON."""
    kind = column.type
    if pa.types.is_nested(kind) and not pa.types.is_union(kind):
        return as_json(column)
    if pa.types.is_timestamp(kind):
        text = column.cast(pa.timestamp(kind.unit)).cast(pa.string())
        text = pc.replace_substring(text, " ", "T")
        return joined(text, "Z") if kind.tz else text
    if pa.types.is_floating(kind):
        text = column.cast(pa.string())
        whole = pc.ascii_is_decimal(pc.ascii_ltrim(text, "-"))
        text = pc.if_else(whole, joined(text, ".0"), text)  # or it would be read as an integer
        return escaped(text, {"nan": "NaN", "inf": "Infinity"})
    if pa.types.is_decimal(kind):
        return decimals.to_text(column)
    if pa.types.is_duration(kind):
        ticks = column.cast(pa.int64()).to_pylist()
        return null_where_null(column, texts(*(duration_text(n or 0, kind.unit) for n in ticks)))
    if pa.types.is_binary(kind) or pa.types.is_fixed_size_binary(kind):
        coded = (base64.b64encode(value or b"").decode() for value in column.to_pylist())
        return null_where_null(column, texts(*coded))
    try:
        if isinstance(kind, pa.BaseExtensionType):
            return as_text(column.storage)
        return column.cast(pa.string())
    except pa.ArrowException:
        raise Error(f"A value of type {kind} cannot be written as text. Use Parquet.") from None


def as_partition_text(column: pa.Array) -> pa.Array:
    """`as_text`, but a small decimal has an exponent, as in the folders already stored."""
    return column.cast(pa.string()) if pa.types.is_decimal(column.type) else as_text(column)


def as_json(column: pa.Array) -> pa.Array:
    """Each value as JSON. Nulls stay null."""
    column = entries(column)
    kind = column.type
    if pa.types.is_struct(kind):
        objects = json_objects([field.name for field in kind], column.flatten(), len(column))
        return null_where_null(column, objects)
    if pa.types.is_list(kind):
        items = joined(as_json(column.flatten()), null="null")
        return joined("[", joined_items(column, items, ","), "]")
    text = as_text(column)
    if pa.types.is_floating(kind) and pc.all(pc.is_finite(column)).as_py() is False:
        current().note("The JSON holds NaN or Infinity, which strict JSON parsers refuse.")
    bare = (pa.types.is_integer, pa.types.is_floating, pa.types.is_decimal, pa.types.is_boolean)
    if any(test(kind) for test in bare):
        return text
    return joined('"', escaped(text, _JSON_ESCAPES), '"')


def json_objects(
    names: list[str], columns: list[pa.Array], count: int, before: str = "", after: str = ""
) -> pa.Array:
    if not names:
        return pa.repeat(texts(before + "{}" + after)[0], count)
    parts: list[str | pa.Array] = []
    for key, column in zip(as_json(texts(*names)).to_pylist(), columns, strict=True):
        parts += [f",{key}:" if parts else f"{before}{{{key}:", as_json(column)]
    return joined(*parts, "}" + after, null="null")
