"""The type of the JSON records that Python has parsed, in time that is linear in their size."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import pyarrow as pa

from mrcore.arrays.types import count_fields, is_list, unify_types
from mrcore.formats.text.inferred import MAX_FIELDS
from mrcore.formats.text.json_values import Float, Integer

Tree = Any
"""A type that can grow in place: a dict for a struct, a list of one for a list, or Arrow's own."""

_NULL = pa.null()
_SIMPLE = {bool: pa.bool_(), str: pa.string(), Integer: pa.int64(), Float: pa.float64()}


class RecordType:
    def __init__(self, kind: pa.DataType) -> None:
        self._root: Tree = _tree(kind)
        self.fields = count_fields(kind)
        """How many there are, with nested ones."""
        self.big: set[str] = set()
        """The fields with an integer of over 64 bits."""

    def add(self, name: str, value: Any) -> None:
        """Take in one field of a record. Raises `Error` if it conflicts with earlier ones."""
        self.fields += name not in self._root
        self._root[name] = self._merged(self._root.get(name, _NULL), value, name)

    def kind(self) -> pa.DataType:
        return _kind(self._root)

    def _merged(self, known: Tree, value: Any, name: str) -> Tree:
        if value is None:
            return known
        if (simple := _SIMPLE.get(type(value))) is not None:
            if type(value) is Integer and len(value) > 18 and not _fits_int64(value):
                self.big.add(name)
            return known if known is simple else unify_types(_kind(known), simple, name)
        if type(known) is not type(value):
            empty: Tree = {} if isinstance(value, dict) else [_NULL]
            if _kind(known) != _NULL:
                unify_types(_kind(known), _kind(self._merged(empty, value, name)), name)  # raises
            known = empty
        if isinstance(value, list):
            for item in value:
                known[0] = self._merged(known[0], item, name)
            return known
        for key, item in value.items():
            if known and key not in known:  # the first key takes the place of the struct itself
                self.fields += 1
                if self.fields > MAX_FIELDS:  # the caller refuses the input
                    break
            known[key] = self._merged(known.get(key, _NULL), item, f"{name}.{key}")
        return known


def numbers_in(value: Any, name: str) -> Iterator[tuple[str, str]]:
    """The dotted name and the text of each number in a value."""
    if isinstance(value, dict):
        for key, item in value.items():
            yield from numbers_in(item, f"{name}.{key}")
    elif isinstance(value, list):
        for item in value:
            yield from numbers_in(item, name)
    elif isinstance(value, Integer | Float):
        yield name, value


def _fits_int64(integer: str) -> bool:
    return len(integer) < 21 and -(2**63) <= int(integer) < 2**63


def _tree(kind: pa.DataType) -> Tree:
    if pa.types.is_struct(kind):
        return {field.name: _tree(field.type) for field in kind}
    return [_tree(kind.value_type)] if is_list(kind) else kind


def _kind(tree: Tree) -> pa.DataType:
    if isinstance(tree, dict):
        return pa.struct([(name, _kind(item)) for name, item in tree.items()])
    return pa.list_(_kind(tree[0])) if isinstance(tree, list) else tree
