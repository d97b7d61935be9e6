"""The JSON sources, and how their types are inferred."""

from __future__ import annotations

import contextlib
import functools
import itertools
import json
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import pyarrow as pa

from mrcore.arrays.batches import Batch, Batches, columns_of
from mrcore.arrays.types import count_fields, unify_types
from mrcore.engine.source import Combined
from mrcore.errors import Error
from mrcore.formats.files.splits import Split, batch_rows, pieces_of
from mrcore.formats.json.arrays import array_blocks
from mrcore.formats.json.kinds import RecordType, numbers_in
from mrcore.formats.json.records import Records
from mrcore.formats.text import json_values as trees
from mrcore.formats.text.cells import as_text
from mrcore.formats.text.digits import Digits, first_rounded
from mrcore.formats.text.inferred import InferredSource, Keep, check_width, map_leaves
from mrcore.formats.text.lines import line_blocks, text_of
from mrcore.formats.text.locations import Place


@dataclass
class _Finding:
    """What inference found in one split."""

    split: Split | Combined
    kind: pa.DataType = field(default_factory=lambda: pa.struct([]))
    big: set[str] = field(default_factory=set)
    """The fields with an integer of over 64 bits."""
    may_round: bool = False
    """Whether a float may round one of its numbers."""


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
            found.may_round = found.may_round or records.may_round(_float_fields(found.kind))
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
                return None  # the key may be here, perhaps with escapes
        if any(pa.types.is_nested(kind) and self.infers(name) for name, kind in expected.items()):
            return None  # Arrow would ignore its new keys
        return self._parsed(records, pa.schema(expected), "ignore")

    def _parsed(self, records: Records, schema: pa.Schema, others: str) -> Batch | None:
        """These fields as JSON's own types, or None if Python must parse the records."""
        native = pa.schema(map_leaves(pa.struct(schema), _native))
        if others == "ignore" and (batch := records.by_scanner(native)) is not None:
            return batch
        batch = records.by_arrow(native, others)
        if batch is None or (batch := batch.select(native.names)).schema != native:
            return None
        return batch

    def _infer(self, records: Records, found: _Finding) -> None:
        if (batch := records.by_arrow(None, "infer")) is not None:
            kinds = {f.name: f.type if self.infers(f.name) else pa.null() for f in batch.schema}
            with contextlib.suppress(Error):  # Python finds the line of the conflict
                found.kind = unify_types(found.kind, map_leaves(pa.struct(kinds), _undated), "")
                check_width(count_fields(found.kind), lambda: records.place()(0))
                return
        known = RecordType(found.kind)
        for index, record in records.by_python(self):
            place = functools.partial(records.place_of, index)
            try:
                for name, value in record.items():
                    known.add(name, value if self.infers(name) else None)
            except Error as error:
                cause = str(error).removesuffix(". Give it one type.").replace("Field", "field", 1)
                advice = f"Pass types={{{name!r}: str}} to keep each value as text."
                if "string" in cause and re.search("int64|double", cause):
                    advice += ' With float in place of str, "12" is a number and "NA" is null.'
                raise place().error(cause, advice) from None
            check_width(known.fields, place)
        found.kind = known.kind()
        found.big |= known.big

    def settle(self, findings: Sequence[_Finding]) -> JsonLinesSource:
        kind, big = pa.struct([]), {name for found in findings for name in found.big}
        for found in findings:
            try:
                kind = unify_types(kind, found.kind, "")
            except Error:  # going over the split again raises it with the line
                kind = self._examine(_Finding(found.split, kind), lambda batch: None).kind
            file = pieces_of(found.split)[0].file
            check_width(count_fields(kind), functools.partial(Place, file))

        rounds = any(found.may_round for found in findings)
        decimals = self._decimals([found.split for found in findings], kind) if rounds else {}

        def widened(leaf: pa.DataType, name: str) -> pa.DataType:
            if name in big and leaf == pa.int64():
                return pa.decimal128(38, 0)
            return decimals.get(name, leaf)

        return self.with_types({field.name: field.type for field in map_leaves(kind, widened)}, {})

    def _decimals(
        self, splits: Sequence[Split | Combined], kind: pa.DataType
    ) -> dict[str, pa.DataType]:
        """The type of each field that floats would round. That is rare, so it has its own pass."""
        names = _float_fields(kind)
        digits, rounded = defaultdict[str, Digits](Digits), dict[str, tuple[str, Place]]()
        for split in splits:
            for records in self._records(split, self.block_size):
                for name, texts in self._numbers(records, kind, names).items():
                    digits[name].add(texts)
                    if name not in rounded and (text := first_rounded(texts)):
                        at = max(records.block.data.find(text.encode()), 0)
                        rounded[name] = text, records.block.place(at)
        for name, (text, place) in rounded.items():
            if digits[name].decimal() is None:
                cause = f"a float would round {text[:60]}, and no decimal holds all of {name!r}"
                raise place.error(cause, "Give that field the type float or str, in types=.")
        return {name: digits[name].decimal() for name in rounded}

    def _numbers(
        self, records: Records, kind: pa.DataType, names: list[str]
    ) -> dict[str, pa.Array]:
        """The numbers of these fields, as they are written."""
        flat = pa.schema([field for field in kind if field.type == pa.float64()])
        if flat.names == names and self.on_error == "raise" and (scanned := records.scan(flat)):
            return dict(zip(names, scanned, strict=True))
        texts: dict[str, list[str]] = {name: [] for name in names}
        for _, record in records.by_python(self):
            for key, value in record.items():
                for name, text in numbers_in(value, key):
                    if name in texts:
                        texts[name].append(text)
        return {name: pa.array(each, pa.string()) for name, each in texts.items()}

    def batches(self, split: Split | Combined, schema: pa.Schema) -> Batches:
        others, fields = "ignore" if self.on_error == "raise" else "infer", count_fields(schema)
        for block in self._records(split, self.fitting_size(fields)):
            for records in block.in_runs(batch_rows(fields)):
                sparse = records.is_sparse_in(fields)
                if not sparse and (batch := self._parsed(records, schema, others)) is not None:
                    yield self.typed(columns_of(batch), len(batch), schema, records.place())
                else:
                    yield self._by_python(records, schema)

    def _by_python(self, records: Records, schema: pa.Schema) -> Batch:
        wanted, indices, fitted = pa.struct(schema), [], []
        for index, record in records.by_python(self):
            indices.append(index)
            misfit = functools.partial(self._misfit, records, index)
            fitted.append(trees.fit(record, wanted, "", misfit))
        present = pa.struct([schema.field(name) for name in set().union(*fitted)])
        columns = dict(
            zip(present.names, pa.array(fitted, as_text(present)).flatten(), strict=True)
        )
        return self.typed(columns, len(indices), schema, records.place(indices))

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


def _float_fields(kind: pa.DataType) -> list[str]:
    """Their dotted names."""
    names = []

    def note(leaf: pa.DataType, name: str) -> pa.DataType:
        if pa.types.is_floating(leaf):
            names.append(name)
        return leaf

    map_leaves(kind, note)
    return names
