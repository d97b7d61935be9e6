"""The JSON sources. Arrow parses a block if it can do so exactly; otherwise Python does."""

from __future__ import annotations

import contextlib
import functools
import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.json

from mrcore.base.errors import Error, InputError
from mrcore.readers import trees
from mrcore.readers.cells import as_text, is_filled
from mrcore.readers.files import MAX_DEPTH, Split
from mrcore.readers.inference import Place
from mrcore.readers.json.arrays import array_blocks
from mrcore.readers.lines import SKIP, Block, Reject, line_blocks, pieces, undecodable, without_bom
from mrcore.readers.surveyed import WIDE, SurveyedSource, check_width, count_fields, map_leaves
from mrcore.records.batches import Batches, Indices, whole
from mrcore.records.types import is_list, unify_types

_PROBE = 1 << 15
"""Arrow gives every record room for every key, so it first tries this much, to count them."""


@dataclass
class _Survey:
    """What one split showed."""

    split: Split
    kind: pa.DataType = field(default_factory=lambda: pa.struct([]))
    big: set[str] = field(default_factory=set)
    """The fields with an integer of over 64 bits."""

    def add(self, kind: pa.DataType) -> None:
        self.kind = unify_types(self.kind, kind, "")


@dataclass(frozen=True)
class _Records:
    """A block whose records, or blanks, lie between consecutive `bounds`."""

    block: Block
    bounds: Indices

    @functools.cached_property
    def texts(self) -> pa.Array:
        return pc.ascii_trim(pieces(self.block.data, self.bounds), " \t\r\n")

    def start(self, index: int) -> int:
        """Where the record in a piece begins, which is after any line ends."""
        piece = self.block.data[self.bounds[index] : self.bounds[index + 1]]
        return int(self.bounds[index + 1]) - len(piece.lstrip())

    def place(self, indices: Sequence[int] | None = None) -> Place:
        filled = functools.cache(lambda: pc.indices_nonzero(is_filled(self.texts)).to_pylist())
        return lambda row: self.block.error(self.start((indices or filled())[row]), "", "")

    def by_arrow(self, schema: pa.Schema | None, others: str) -> pa.Table | None:
        """The records, unless Arrow would refuse one, round one or see other bounds."""
        count = is_filled(self.texts).true_count
        braced = pc.and_(pc.starts_with(self.texts, "{"), pc.ends_with(self.texts, "}"))
        if braced.true_count != count:
            return None
        data = pa.py_buffer(self.block.data)
        probe = int(self.bounds[self.bounds[:-1].searchsorted(_PROBE)])
        options = pyarrow.json.ParseOptions(schema, True, others)
        try:
            for part in [data[:probe], data] if others == "infer" and probe < len(data) else [data]:
                reading = pyarrow.json.ReadOptions(use_threads=False, block_size=len(part) + 1)
                table = pyarrow.json.read_json(part, reading, options)
                if len(part) < len(data) and count_fields(table.schema) > WIDE + len(schema or ()):
                    return None
        except pa.ArrowException:
            return None
        exact = all(_is_exact(whole(column), MAX_DEPTH - 1) for column in table.columns)
        return table if exact and len(table) == count else None

    def by_python(self, encoding: str, reject: Reject) -> Iterator[tuple[int, dict[str, Any]]]:
        """The good records, each with the index of its piece."""
        for index, (start, stop) in enumerate(itertools.pairwise(self.bounds.tolist())):
            if not (text := self.block.data[start:stop].strip(b" \t\r\n")):
                continue
            try:
                if b"\0" in text[:2]:  # as in UTF-16
                    raise UnicodeError
                if not isinstance(record := trees.load(text.decode()), dict):
                    raise ValueError(
                        f"a record is {text[:40].decode(errors='ignore')!r}, not an object"
                    )
            except UnicodeError:
                reject(undecodable(self.block, self.start(index), encoding))
            except ValueError as error:
                spread = self.block.offset + start < 4 and (text == b"{" or text[:1] == b"[")
                advice = 'If the file is one JSON array or object, pass format="json". ' * spread
                reject(self.block.error(self.start(index), str(error), advice + SKIP))
            else:
                yield index, record


class JsonLinesSource(SurveyedSource):
    """One JSON object a line."""

    def _records(self, split: Split, size: int, reject: Reject) -> Iterator[_Records]:
        for block in map(without_bom, line_blocks(split, self.encoding, size, reject)):
            yield _Records(block, block.bounds)

    def survey(self, split: Split) -> _Survey:
        return self._survey(_Survey(split))

    def _survey(self, found: _Survey) -> _Survey:
        for records in self._records(found.split, self.block_size, self.overlook):
            if (table := records.by_arrow(None, "infer")) is not None:
                kinds = {
                    f.name: pa.null() if f.name in self.types else f.type for f in table.schema
                }
                with contextlib.suppress(Error):  # Python finds the line of the conflict
                    found.add(map_leaves(pa.struct(kinds), _undated))
                    check_width(count_fields(found.kind), records.place())
                    continue
            seen: set[Any] = set()
            fields: dict[str, pa.DataType] = {field.name: field.type for field in found.kind}
            for index, record in records.by_python(self.encoding, self.overlook):
                try:
                    for name, value in record.items():
                        shape = None if name in self.types else _shape(value, name, found.big)
                        if (name, shape) not in seen:
                            seen.add((name, shape))
                            known = fields.get(name, pa.null())
                            fields[name] = unify_types(known, _kind(shape, name), name)
                            width = len(fields) + count_fields([pa.field(name, fields[name])])
                            check_width(width - 1, records.place([index]))
                except InputError:
                    raise
                except Error as error:
                    cause = (
                        str(error).removesuffix(". Give it one type.").replace("Field", "field", 1)
                    )
                    advice = f"Pass types={{{name!r}: str}} to keep each value as text."
                    raise records.block.error(records.start(index), cause, advice) from None
            found.kind = pa.struct(fields)
        return found

    def settle(self, findings: Sequence[_Survey]) -> JsonLinesSource:
        kind, big = pa.struct([]), {name for found in findings for name in found.big}
        for found in findings:
            try:
                kind = unify_types(kind, found.kind, "")
            except Error:
                kind = self._survey(_Survey(found.split, kind)).kind  # which raises, with the line
            check_width(count_fields(kind), lambda _: InputError(str(found.split.file), ""))  # noqa: B023

        def widened(leaf: pa.DataType, name: str) -> pa.DataType:
            return pa.decimal128(38, 0) if name in big and leaf == pa.int64() else leaf

        return self.settled_as({field.name: field.type for field in map_leaves(kind, widened)}, {})

    def batches(self, split: Split, schema: pa.Schema) -> Batches:
        wanted = pa.struct(schema)
        native = pa.schema(map_leaves(wanted, _native))
        # Arrow does not check what it ignores, so it may ignore only what a survey has passed.
        others = "ignore" if self.settled and self.on_error == "raise" else "infer"
        size = self.fitting_size(count_fields(schema))
        for records in self._records(split, size, self.reject):
            table = records.by_arrow(native, others)
            if table is not None and table.select(native.names).schema == native:
                columns = {name: whole(table[name]) for name in schema.names}
                place, length = records.place(), len(table)
            else:
                indices, fitted = [], []
                for index, record in records.by_python(self.encoding, self.reject):
                    indices.append(index)
                    misfit = functools.partial(self._misfit, records, index)
                    fitted.append(trees.fit(record, wanted, "", misfit))
                texts = pa.array(fitted, as_text(wanted)).flatten()
                columns = dict(zip(schema.names, texts, strict=True))
                place, length = records.place(indices), len(indices)
            yield self.typed(columns, length, schema, place)

    def _misfit(
        self, records: _Records, index: int, name: str, text: str, kind: pa.DataType
    ) -> str | None:
        if pa.types.is_floating(kind) and {name, name.split(".")[0]} & set(self.types):
            return text  # to ask for floats is to accept that integers are rounded
        self.unreadable(records.place([index])(0), name, text, kind)
        return None


class JsonSource(JsonLinesSource):
    """One array of objects, or objects one after another, on any number of lines."""

    def splittable(self, file: Any) -> bool:
        return False

    def _records(self, split: Split, size: int, reject: Reject) -> Iterator[_Records]:
        return itertools.starmap(_Records, array_blocks(split.file, self.encoding, size, reject))


def _undated(leaf: pa.DataType, name: str) -> pa.DataType:
    """Arrow takes some text for timestamps. JSON has none: only `types` makes them."""
    return pa.string() if pa.types.is_timestamp(leaf) else leaf


def _native(leaf: pa.DataType, name: str) -> pa.DataType:
    """The type in which Arrow is asked for a value, which is text unless JSON has that type."""
    known = (pa.types.is_integer, pa.types.is_floating, pa.types.is_boolean, pa.types.is_null)
    return leaf if any(test(leaf) for test in known) else pa.string()


def _is_exact(column: pa.Array, levels: int) -> bool:
    """Whether it is within the depth, and has no float that may be a rounded integer."""
    if pa.types.is_nested(column.type):
        parts = [column.flatten()] if is_list(column.type) else column.flatten()
        return levels > 0 and all(_is_exact(part, levels - 1) for part in parts)
    return not pa.types.is_floating(column.type) or (pc.max(pc.abs(column)).as_py() or 0) < 2**53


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
