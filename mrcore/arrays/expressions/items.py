"""Python's `len`, `in` and `[]` on Arrow columns of text, lists, structs and maps."""

from __future__ import annotations

import operator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mrcore.arrays.batches import Indices, array, numbers, only, present
from mrcore.arrays.expressions.columns import (
    Column,
    is_integer,
    is_null,
    is_text,
    only_value,
    scalar,
)
from mrcore.arrays.kernels import texts
from mrcore.arrays.objects import structs_are_dicts
from mrcore.arrays.to_python import map_entries
from mrcore.arrays.types import is_list, is_mixed_tuple, plain
from mrcore.arrays.values.compare import by_value, compare, family, mismatch
from mrcore.errors import no_such_field


def length(a: Column) -> Column:
    if is_null(a.type):
        return pa.nulls(len(a), pa.int64())
    if pa.types.is_map(a.type):
        return length(map_entries(a))
    kernels = {"string": pc.utf8_length, "binary": pc.binary_length, "list": pc.list_value_length}
    if family(a.type) not in kernels:
        raise mismatch("take the length of", a)
    return kernels[family(a.type)](a).cast(pa.int64())


def contains(a: Column, item: Column) -> Column:
    if is_null(a.type) or is_null(item.type):
        return pa.nulls(len(a), pa.bool_())
    if is_list(a.type) or pa.types.is_map(a.type):
        items = a.flatten() if is_list(a.type) else map_entries(a).flatten().field(0)
        found = _find(item, items, _lengths(a)) >= 0
        return only(present(a) & present(item), found)
    if not (is_text(a.type) and is_text(item.type)):
        raise TypeError(f"cannot look for {item.type} in {a.type}")
    if (constant := only_value(item)) is not None:
        return only(present(a), texts.find(a, constant) if constant else present(a))
    return by_value(operator.contains, pa.bool_(), a, item)


def named_item(a: Column, name: str) -> Column:
    """`a[name]`: a struct's field, or a map's value."""
    if pa.types.is_struct(a.type):
        if (index := a.type.get_field_index(name)) < 0:
            if structs_are_dicts.get():
                return pa.nulls(len(a))
            raise no_such_field(name, a.type.names)
        return pc.struct_field(a, [index])
    if not pa.types.is_map(a.type) and not is_null(a.type):
        raise TypeError(f"{a.type} has no field {name!r}. If that is a method, write {name}()")
    return item(a, pa.repeat(scalar(name), len(a)))


def numbered_item(a: Column, place: int) -> Column:
    """`a[place]` for a constant. In a mixed tuple, the place decides the result's type."""
    if not is_mixed_tuple(a.type):
        return item(a, pa.repeat(scalar(place), len(a)))
    members = a.flatten()
    return members[place] if -len(members) <= place < len(members) else pa.nulls(len(a))


def item(a: Column, key: Column) -> Column:
    """`a[key]`: a map's value, a list's item or a character of text."""
    if is_null(a.type) or is_null(key.type):
        return pa.nulls(len(a))
    if pa.types.is_map(a.type):
        keys, values = map_entries(a).flatten().flatten()
        places = _find(key, keys, _lengths(a))
        return values.take(only(places >= 0, places)).cast(plain(values.type))
    if is_mixed_tuple(a.type):
        raise TypeError("a tuple of mixed types takes only a constant index, as in x[1]")
    if not is_integer(key.type) or not (is_list(a.type) or is_text(a.type)):
        raise TypeError(f"cannot index {a.type} by {key.type}")
    if is_text(a.type):
        return _character(a, key)
    lengths, index = _lengths(a), numbers(key.cast(pa.int64()))
    index = np.where(index < 0, index + lengths, index)
    inside = present(key) & (index >= 0) & (index < lengths)
    return a.flatten().take(only(inside, _starts(lengths) + index))


def _character(a: Column, key: Column) -> Column:
    index = only_value(key)
    if index is None or abs(index) >= 2**31:
        return by_value(
            lambda text, i: text[i] if -len(text) <= i < len(text) else None, a.type, a, key
        )
    character = sliced(a, slice(index, None if index == -1 else index + 1))
    return pc.if_else(pc.equal(character, scalar("")), pa.nulls(len(a), a.type), character)


def sliced(a: Column, part: slice) -> Column:
    """`a[start:stop:step]` of text or a list."""
    if is_null(a.type):
        return a
    if not (is_text(a.type) or is_list(a.type)):
        raise mismatch("slice", a)
    if part.step not in (None, 1):
        return by_value(operator.itemgetter(part), a.type, a)
    longest = 2**31 - 1  # Arrow's limit, for text and for lists
    start = 0 if part.start is None else min(max(part.start, -longest), longest)
    stop = longest if part.stop is None else min(max(part.stop, -longest), longest)
    if is_text(a.type):
        return pc.utf8_slice_codeunits(a, start, stop)
    lengths = _lengths(a)
    first = np.clip(start + lengths if start < 0 else start, 0, lengths)
    last = np.clip(stop + lengths if stop < 0 else stop, first, lengths)
    counts = last - first
    offsets = np.append(0, np.cumsum(counts))
    places = np.repeat(_starts(lengths) + first - offsets[:-1], counts) + np.arange(offsets[-1])
    items = a.flatten().take(array(places))
    return pa.ListArray.from_arrays(
        array(offsets.astype(np.int32)), items, a.type, mask=a.is_null()
    )


def _lengths(a: Column) -> Indices:
    return numbers(pc.coalesce(length(a), scalar(0)))


def _starts(lengths: Indices) -> Indices:
    """Where each list begins among the items of them all."""
    return np.cumsum(lengths) - lengths


def _find(wanted: Column, items: Column, lengths: Indices) -> Indices:
    """For each list, the place in `items` of its last item that equals `wanted`, or else -1."""
    owners = np.repeat(np.arange(len(lengths)), lengths)
    equal = compare("==", items, wanted.take(array(owners)))
    hits = np.flatnonzero(numbers(pc.coalesce(equal, scalar(False))))
    places = np.full(len(lengths), -1)
    np.maximum.at(places, owners[hits], hits)
    return places
