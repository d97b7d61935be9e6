"""A block of JSON records. A scanner or Arrow parses it where that is exact, and else Python."""

from __future__ import annotations

import functools
import itertools
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.json

from mrcore.arrays.batches import Batch, Indices, batch_of, whole
from mrcore.arrays.loops import COMPILED
from mrcore.arrays.types import is_list
from mrcore.arrays.values.casts import cast_or_null
from mrcore.arrays.values.parsing import is_filled
from mrcore.formats.files.splits import MAX_DEPTH
from mrcore.formats.text import json_values as trees
from mrcore.formats.text.casts import warn_if_rounded
from mrcore.formats.text.inferred import WIDE, count_fields
from mrcore.formats.text.lines import Block, EncodedSource, is_utf8, pieces, undecodable
from mrcore.formats.text.locations import SKIP, Fault, Locate, Place

_HEAD = 1 << 15
"""Arrow gives every record room for every key, so it first tries this much, to count them."""

_SCANNED = {pa.string(): "s", pa.int64(): "i", pa.float64(): "f", pa.bool_(): "b"}
_MOST_SCANNED = 32
"""The scanner compares each key with every wanted one, so for more of them Arrow is faster."""


@dataclass(frozen=True)
class Records:
    """A block whose records, or blanks, lie between consecutive `bounds`."""

    block: Block
    bounds: Indices

    @functools.cached_property
    def texts(self) -> pa.Array:
        return pc.ascii_trim(pieces(self.block.data, self.bounds), " \t\r\n")

    def head(self) -> Records:
        """The first few records."""
        bounds = self.bounds[: self.bounds[:-1].searchsorted(_HEAD) + 1]
        return Records(self.block.cut(0, int(bounds[-1])), bounds)

    def place_of(self, index: int) -> Place:
        """Where the record in a piece begins, which is after any line ends."""
        piece = self.block.data[self.bounds[index] : self.bounds[index + 1]]
        return self.block.place(int(self.bounds[index + 1]) - len(piece.lstrip()))

    def place(self, indices: Sequence[int] | None = None) -> Locate:
        """For a batch of the pieces with these indices. By default, all that are not blank."""
        filled = functools.cache(lambda: pc.indices_nonzero(is_filled(self.texts)).to_pylist())
        return lambda row: self.place_of((indices or filled())[row])

    def by_scanner(
        self, schema: pa.Schema, checked: Collection[str], source: object
    ) -> Batch | None:
        """Some simple fields, if the records are plain. It warns of rounding in those `checked`."""
        kinds = "".join(_SCANNED.get(field.type, "") for field in schema)
        if not (COMPILED and 0 < len(kinds) == len(schema) <= _MOST_SCANNED):
            return None
        from mrcore.arrays.loops.native import json_columns

        data = self.block.data
        texts = json_columns(pieces(data, self.bounds), schema.names, kinds)
        if texts is None or not is_utf8(data):
            return None
        try:
            columns = {f.name: text.cast(f.type) for f, text in zip(schema, texts, strict=True)}
        except pa.ArrowInvalid:  # an integer of over 64 bits
            return None
        if not all(_is_exact(column, 0) for column in columns.values()):
            return None
        for field, text in zip(schema, texts, strict=True):
            if field.type == pa.float64() and field.name in checked:
                warn_if_rounded(text, columns[field.name], field.name, source)
        return batch_of(columns)

    def by_arrow(self, schema: pa.Schema | None, others: str) -> Batch | None:
        """The records, unless Arrow would refuse one, round one or see other bounds."""
        count = is_filled(self.texts).true_count
        braced = pc.and_(pc.starts_with(self.texts, "{"), pc.ends_with(self.texts, "}"))
        if braced.true_count != count or not is_utf8(self.block.data):
            return None
        data = self.block.data
        options = pyarrow.json.ParseOptions(schema, True, others)
        try:
            head = self.head().block.data if others == "infer" else data
            most = WIDE + len(schema or ())
            if len(head) < len(data) and count_fields(_parse(head, options).schema) > most:
                return None
            table = _parse(data, options)
        except pa.ArrowException:
            return None
        columns = dict(zip(table.column_names, map(whole, table.columns), strict=True))
        exact = all(_is_exact(column, MAX_DEPTH - 1) for column in columns.values())
        return batch_of(columns, count) if exact and len(table) == count else None

    def warn_if_rounded(self, fields: Sequence[pa.Field], source: object) -> None:
        """Arrow does not keep the text of a float, so long ones are looked for by their keys."""
        keys = [
            (field.name, key) for field in fields for key in _float_keys(field.name, field.type)
        ]
        if not keys or not _may_have_long_fraction(self.block.data):
            return
        for name, key in keys:
            # In a list, this is the first long number.
            pattern = rf'"{re.escape(key)}"\s*:[-\d.,\[\s]*?(?P<number>-?\d[\d.]{{16,}})[\s,\]}}]'
            texts = pc.extract_regex(self.texts, pattern).flatten()[0].drop_null()
            warn_if_rounded(texts, cast_or_null(texts, pa.float64()), name, source)

    def by_python(self, source: EncodedSource) -> Iterator[tuple[int, dict[str, Any]]]:
        """The good records, each with the index of its piece."""
        valid = is_utf8(self.block.data)
        for index, (start, stop) in enumerate(itertools.pairwise(self.bounds.tolist())):
            if not (text := self.block.data[start:stop].strip(b" \t\r\n")):
                continue
            if b"\0" in text[:4]:  # as in UTF-16
                source.reject(undecodable(self.place_of(index), source.encoding))
                continue
            if not valid and not is_utf8(text):
                text = source.repaired(text, self.place_of(index))
            try:
                if not isinstance(record := trees.load(text.decode()), dict):
                    shown = text[:40].decode(errors="ignore")
                    raise ValueError(f"a record is {shown!r}, not an object")
            except ValueError as error:
                advice = SKIP
                if self.block.offset + start < 4 and (text == b"{" or text[:1] == b"["):
                    way = 'If the file is one JSON array or object, pass format="json". '
                    advice = way + SKIP
                source.reject(Fault(self.place_of(index), str(error), advice))
            else:
                yield index, record


def _parse(data: bytes, options: pyarrow.json.ParseOptions) -> pa.Table:
    reading = pyarrow.json.ReadOptions(use_threads=False, block_size=len(data) + 1)
    return pyarrow.json.read_json(pa.py_buffer(data), reading, options)


def _is_exact(column: pa.Array, levels: int) -> bool:
    """Whether it is within the depth, and has no float that may be a rounded integer."""
    if pa.types.is_nested(column.type):
        parts = [column.flatten()] if is_list(column.type) else column.flatten()
        return levels > 0 and all(_is_exact(part, levels - 1) for part in parts)
    return not pa.types.is_floating(column.type) or (pc.max(pc.abs(column)).as_py() or 0) < 2**53


def _float_keys(key: str, kind: pa.DataType) -> list[str]:
    """The keys, at any depth, whose values are floats or lists of them."""
    if pa.types.is_struct(kind):
        return [found for field in kind for found in _float_keys(field.name, field.type)]
    if is_list(kind):
        return _float_keys(key, kind.value_type)
    return [key] if pa.types.is_floating(kind) else []


def _may_have_long_fraction(data: bytes) -> bool:
    """Whether a point has eight digits on one side, as any number of 16 digits with one does."""
    view = np.frombuffer(data, np.uint8)
    points = np.flatnonzero(view == ord("."))
    for side in (1, -1):
        left = points
        for distance in range(1, 9):
            neighbours = view.take(left + side * distance, mode="clip")
            left = left[(neighbours >= ord("0")) & (neighbours <= ord("9"))]
        if len(left):
            return True
    return False
