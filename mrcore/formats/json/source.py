"""The JSON sources, and how their types are inferred."""

from __future__ import annotations

import contextlib
import functools
import itertools
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import pyarrow as pa

from mrcore.arrays.batches import Batch, Batches, columns_of
from mrcore.arrays.types import unify_types
from mrcore.engine.source import Combined
from mrcore.errors import Error, InputError
from mrcore.formats.files.splits import Split, pieces_of
from mrcore.formats.json.arrays import array_blocks
from mrcore.formats.json.records import Records
from mrcore.formats.text import json_values as trees
from mrcore.formats.text.cells import as_text
from mrcore.formats.text.inferred import InferredSource, Keep, check_width, count_fields, map_leaves
from mrcore.formats.text.lines import line_blocks, text_of
from mrcore.formats.text.locations import Place


@dataclass
class _Finding:
    """What inference found in one split."""

    split: Split | Combined
    kind: pa.DataType = field(default_factory=lambda: pa.struct([]))
    big: set[str] = field(default_factory=set)
    """The fields with an integer of over 64 bits."""


class JsonLinesSource(InferredSource):
    """One JSON object a line."""

    def _piece_records(self, piece: Split, size: int) -> Iterator[Records]:
        for block in map(text_of, line_blocks(piece, self.encoding, size, self.reject)):
            yield Records(block, block.bounds)

    def _records(self, split: Split | Combined, size: int) -> Iterator[Records]:
        for piece in pieces_of(split):
            yield from self._piece_records(piece, size)

    def examine(self, split: Split | Combined, keep: Keep) -> _Finding:
        return self._examine(_Finding(split), keep)

    def _examine(self, found: _Finding, keep: Keep) -> _Finding:
        # Arrow does not check what it ignores, and a record that is skipped must be so in any job.
        may_ignore = self.used is not None and self.on_error == "raise"
        for records in self._records(found.split, self.block_size):
            if may_ignore and not found.kind.num_fields:
                self._infer(records.head(), found)
            batch = self._as_expected(records, found) if may_ignore else None
            keep(batch)
            if batch is None:
                self._infer(records, found)
        return found

    def _as_expected(self, records: Records, found: _Finding) -> Batch | None:
        """The used fields, if they have just the types that the records before them had."""
        known = {field.name: field.type for field in found.kind} | self.types
        expected, data = {}, records.block.data
        for name in self.used or ():
            if name in known:
                expected[name] = known[name]
            elif (
                not name.isascii()
                or "/" in name
                or b"\\u00" in data
                or json.dumps(name).encode() in data
            ):
                return None  # the key may be here, in one spelling or another
        if any(pa.types.is_nested(kind) and self.infers(name) for name, kind in expected.items()):
            return None  # Arrow would ignore its new keys
        return self._parsed(records, pa.schema(expected), "ignore")

    def _parsed(self, records: Records, schema: pa.Schema, others: str) -> Batch | None:
        """These fields as JSON's own types, or None if Python must parse the records."""
        native = pa.schema(map_leaves(pa.struct(schema), _native))
        inferred = [name for name in native.names if name not in self.types]
        if others == "ignore" and (batch := records.by_scanner(native, inferred, self)) is not None:
            return batch
        batch = records.by_arrow(native, others)
        if batch is None or (batch := batch.select(native.names)).schema != native:
            return None
        records.warn_if_rounded([f for f in native if f.name not in self.types], self)
        return batch

    def _infer(self, records: Records, found: _Finding) -> None:
        if (batch := records.by_arrow(None, "infer")) is not None:
            kinds = {f.name: f.type if self.infers(f.name) else pa.null() for f in batch.schema}
            with contextlib.suppress(Error):  # Python finds the line of the conflict
                found.kind = unify_types(found.kind, map_leaves(pa.struct(kinds), _undated), "")
                check_width(count_fields(found.kind), lambda: records.place()(0))
                return
        seen: set[Any] = set()
        fields: dict[str, pa.DataType] = {field.name: field.type for field in found.kind}
        for index, record in records.by_python(self):
            place = functools.partial(records.place_of, index)
            try:
                for name, value in record.items():
                    shape = _shape(value, name, found.big) if self.infers(name) else None
                    if (name, shape) not in seen:
                        seen.add((name, shape))
                        known = fields.get(name, pa.null())
                        fields[name] = unify_types(known, _kind(shape, name), name)
                        width = len(fields) + count_fields([pa.field(name, fields[name])])
                        check_width(width - 1, place)
            except InputError:
                raise
            except Error as error:
                cause = str(error).removesuffix(". Give it one type.").replace("Field", "field", 1)
                advice = f"Pass types={{{name!r}: str}} to keep each value as text."
                raise place().error(cause, advice) from None
        found.kind = pa.struct(fields)

    def settle(self, findings: Sequence[_Finding]) -> JsonLinesSource:
        kind, big = pa.struct([]), {name for found in findings for name in found.big}
        for found in findings:
            try:
                kind = unify_types(kind, found.kind, "")
            except Error:  # going over the split again raises it with the line
                kind = self._examine(_Finding(found.split, kind), lambda batch: None).kind
            file = pieces_of(found.split)[0].file
            check_width(count_fields(kind), functools.partial(Place, file))

        def widened(leaf: pa.DataType, name: str) -> pa.DataType:
            return pa.decimal128(38, 0) if name in big and leaf == pa.int64() else leaf

        return self.with_types({field.name: field.type for field in map_leaves(kind, widened)}, {})

    def batches(self, split: Split | Combined, schema: pa.Schema) -> Batches:
        wanted = pa.struct(schema)
        others = "ignore" if self.on_error == "raise" else "infer"
        for records in self._records(split, self.fitting_size(count_fields(schema))):
            if (batch := self._parsed(records, schema, others)) is not None:
                yield self.typed(columns_of(batch), len(batch), schema, records.place())
                continue
            indices, fitted = [], []
            for index, record in records.by_python(self):
                indices.append(index)
                misfit = functools.partial(self._misfit, records, index)
                fitted.append(trees.fit(record, wanted, "", misfit))
            texts = pa.array(fitted, as_text(wanted)).flatten()
            columns = dict(zip(schema.names, texts, strict=True))
            yield self.typed(columns, len(indices), schema, records.place(indices))

    def _misfit(
        self, records: Records, index: int, name: str, text: str, kind: pa.DataType
    ) -> str | None:
        if pa.types.is_floating(kind) and {name, name.split(".")[0]} & set(self.types):
            return text  # to ask for floats is to accept that integers are rounded
        self.unreadable(records.place_of(index), name, text, kind)
        return None


class JsonSource(JsonLinesSource):
    """One array of objects, or objects one after another, on any number of lines."""

    def splittable(self, file: Any) -> bool:
        return False

    def _piece_records(self, piece: Split, size: int) -> Iterator[Records]:
        blocks = array_blocks(piece.file, self.encoding, size, self.reject)
        return itertools.starmap(Records, blocks)


def _undated(leaf: pa.DataType, name: str) -> pa.DataType:
    """Arrow takes some text for timestamps. JSON has none: only `types` makes them."""
    return pa.string() if pa.types.is_timestamp(leaf) else leaf


def _native(leaf: pa.DataType, name: str) -> pa.DataType:
    """The type in which Arrow is asked for a value, which is text unless JSON has that type."""
    known = (pa.types.is_integer, pa.types.is_floating, pa.types.is_boolean, pa.types.is_null)
    return leaf if any(test(leaf) for test in known) else pa.string()


def _shape(value: Any, name: str, big: set[str]) -> Any:
    """The type of a value, in a form that is cheap to make and to compare."""
    if isinstance(value, dict):
        return dict, *((key, _shape(item, f"{name}.{key}", big)) for key, item in value.items())
    if isinstance(value, list):
        return list, *dict.fromkeys(_shape(item, name, big) for item in value)
    if type(value) is trees.Integer and len(value) > 18 and not _fits_int64(value):
        big.add(name)
    return None if value is None else type(value)


def _fits_int64(integer: str) -> bool:
    return len(integer) < 21 and -(2**63) <= int(integer) < 2**63


_KINDS = {
    None: pa.null(),
    bool: pa.bool_(),
    str: pa.string(),
    trees.Integer: pa.int64(),
    trees.Float: pa.float64(),
}


def _kind(shape: Any, name: str) -> pa.DataType:
    if not isinstance(shape, tuple):
        return _KINDS[shape]
    if shape[0] is dict:
        return pa.struct([(key, _kind(item, f"{name}.{key}")) for key, item in shape[1:]])
    items = (_kind(item, name) for item in shape[1:])
    return pa.list_(functools.reduce(lambda a, b: unify_types(a, b, name), items, pa.null()))
