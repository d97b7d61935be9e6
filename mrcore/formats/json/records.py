"""A block of JSON records. A scanner or Arrow parses it where that is exact, and else Python."""

from __future__ import annotations

import dataclasses
import functools
import itertools
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.json

from mrcore.arrays.batches import Batch, Indices, array, batch_of, whole
from mrcore.arrays.loops import COMPILED, loops
from mrcore.arrays.types import count_fields, is_list, is_number
from mrcore.arrays.values.parsing import is_filled, matches
from mrcore.formats.files.splits import MAX_DEPTH
from mrcore.formats.text import json_values as trees
from mrcore.formats.text.digits import first_rounded
from mrcore.formats.text.inferred import MAX_FIELDS
from mrcore.formats.text.lines import Block, EncodedSource, is_utf8, pieces, undecodable
from mrcore.formats.text.locations import SKIP, Fault, Locate, Place, count_lines

_HEAD = 1 << 15
"""The bytes of the first records, which show what to expect of the rest."""

_CELLS_A_BYTE = 8
"""Arrow gives every record room for every key. Where it would take more, Python parses them."""

_FEW_FIELDS = 200
"""With no more than these, that room never matters."""

_SCANNED = {pa.string(): "s", pa.int64(): "i", pa.float64(): "f", pa.bool_(): "b"}
_MOST_SCANNED = 32
"""The scanner compares each key with every wanted one, so for more of them Arrow is faster."""


@dataclass(frozen=True)
class Records:
    """A block whose records, or blanks, lie between consecutive `bounds`."""

    block: Block
    bounds: Indices
    _scanned: dict[str, pa.Array] = dataclasses.field(default_factory=dict)

    @functools.cached_property
    def texts(self) -> pa.Array:
        return pc.ascii_trim(pieces(self.block.data, self.bounds), " \t\r\n")

    def head(self) -> Records:
        """The first few records."""
        bounds = self.bounds[: self.bounds[:-1].searchsorted(_HEAD) + 1]
        return Records(self.block.cut(0, int(bounds[-1])), bounds)

    def in_runs(self, most: int) -> Iterator[Records]:
        """The records, `most` at a time."""
        if len(self.bounds) - 1 <= most:
            yield self
            return
        file, data, line = self.block.file, self.block.data, self.block.line
        for at in range(0, len(self.bounds) - 1, most):
            bounds = self.bounds[at : at + most + 1]
            start, stop = int(bounds[0]), int(bounds[-1])
            text = data[start:stop]
            yield Records(Block(file, text, self.block.offset + start, line), bounds - start)
            line = line and line + count_lines(text)

    def is_sparse_in(self, fields: int) -> bool:
        """Whether the text is too short to hold more than a few of these fields."""
        return fields > _FEW_FIELDS and len(self.block.data) < fields * (len(self.bounds) - 1)

    def place_of(self, index: int) -> Place:
        """Where the record in a piece begins, which is after any line ends."""
        piece = self.block.data[self.bounds[index] : self.bounds[index + 1]]
        return self.block.place(int(self.bounds[index + 1]) - len(piece.lstrip()))

    def place(self, indices: Sequence[int] | None = None) -> Locate:
        """For a batch of the pieces with these indices. By default, all that are not blank."""
        filled = functools.cache(lambda: pc.indices_nonzero(is_filled(self.texts)).to_pylist())
        return lambda row: self.place_of((indices or filled())[row])

    def scan(self, schema: pa.Schema) -> list[pa.Array] | None:
        """The texts of some simple fields, if the records are plain."""
        kinds = "".join(_SCANNED.get(field.type, "") for field in schema)
        if not (COMPILED and 0 < len(kinds) == len(schema) <= _MOST_SCANNED):
            return None
        from mrcore.arrays.loops.native import json_columns

        data = self.block.data
        texts = json_columns(pieces(data, self.bounds), schema.names, kinds)
        if texts is None or not is_utf8(data):
            return None
        self._scanned.update(zip(schema.names, texts, strict=True))
        return list(texts)

    def by_scanner(self, schema: pa.Schema) -> Batch | None:
        if (texts := self.scan(schema)) is None:
            return None
        columns = {}
        for field, text in zip(schema, texts, strict=True):
            if is_number(field.type) and (plain := loops.plain_numbers(text)):
                columns[field.name] = plain[0].cast(field.type)
                self._scanned[field.name] = text[:0]  # none is long enough to be rounded
                continue
            try:
                columns[field.name] = text.cast(field.type)
            except pa.ArrowInvalid:  # an integer of over 64 bits
                return None
            if not _is_exact(columns[field.name], 0):
                return None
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
            if others == "infer" and self._is_sparse(options):
                return None
            table = _parse(data, options)
        except pa.ArrowException:
            return None
        columns = dict(zip(table.column_names, map(whole, table.columns), strict=True))
        exact = all(_is_exact(column, MAX_DEPTH - 1) for column in columns.values())
        return batch_of(columns, count) if exact and len(table) == count else None

    def _is_sparse(self, options: pyarrow.json.ParseOptions) -> bool:
        """Whether few objects share each key, as when keys are data."""
        data = self.block.data
        most = max(
            _CELLS_A_BYTE * len(data) // max(loops.count_byte(data, ord("{")), 1), _FEW_FIELDS
        )
        if _count_keys(data) > min(most, MAX_FIELDS):
            return True
        # A few keys can still make many fields, if they are nested in many ways.
        head = self.head().block.data
        most += len(options.explicit_schema or ())
        return len(head) < len(data) and count_fields(_parse(head, options).schema) > most

    def may_round(self, names: Collection[str]) -> bool:
        """Whether a float may round a number in one of these fields.

        Arrow does not keep the text of a number. So unless the scanner has read these fields, any
        long number in the records counts.
        """
        if all(name in self._scanned for name in names):
            return any(first_rounded(self._scanned[name]) for name in names)
        return first_rounded(_long_fractions(self.block.data)) is not None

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


def _count_keys(data: bytes) -> int:
    """About how many different keys there are: quoted texts that precede a colon."""
    view, quotes = np.frombuffer(data, np.uint8), loops.find_byte(data, ord('"'))
    if len(quotes) < 2:
        return 0
    after = view.take(quotes[1:] + 1, mode="clip")
    is_key = (after == ord(":")) | (after == ord(" "))
    return int(pc.count_distinct(pieces(data, quotes).filter(array(is_key))).as_py())


def _long_fractions(data: bytes) -> pa.Array:
    """The numbers with a point and over 15 digits, less those with an exponent or in quotes."""
    view = np.frombuffer(data, np.uint8)
    in_number = view - np.uint8(ord(".")) <= ord("9") - ord(".")
    edges = np.flatnonzero(np.diff(in_number, prepend=False, append=False)).reshape(-1, 2)
    edges = edges[edges[:, 1] - edges[:, 0] > 16]
    edges = edges[np.isin(view.take(edges[:, 1], mode="clip"), list(b",]} \t\r\n"))]
    if not len(edges):
        return pa.nulls(0, pa.string())
    runs = pieces(data, edges.ravel()).take(array(np.arange(0, edges.size, 2)))
    return runs.filter(matches(runs, r"\d+\.\d+"))
