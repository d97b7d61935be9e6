"""Row XML as an input format: its splits, its fields and its batches."""

from __future__ import annotations

import contextlib
import copy
import functools
import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import pyarrow as pa

from mrcore.arrays.batches import batch_of
from mrcore.arrays.values.casts import cast_or_null, refused_rows
from mrcore.arrays.values.parsing import Notation
from mrcore.engine.attempt import bad_input, current, tally
from mrcore.engine.source import Combined
from mrcore.errors import InputError
from mrcore.formats.files.splits import (
    BATCH_BYTES,
    File,
    FileSource,
    Split,
    batch_bytes,
    batch_rows,
    pieces_of,
)
from mrcore.formats.rowxml import twin
from mrcore.formats.rowxml.document import MAX_COMMENT, Fail, Head, Scan, Walk, excerpt, read_head
from mrcore.formats.rowxml.window import BLOCK, Window
from mrcore.formats.text.cell_types import Reading, Shapes
from mrcore.formats.text.cells import convert
from mrcore.formats.text.locations import Place, line_after

if TYPE_CHECKING:
    from mrcore.formats.rowxml import native

_SLOW = (
    "The native XML scanner is not built, so row XML is read on the slow path, in Python. "
    "Install a C compiler and Python's headers, then reinstall mrpatterns."
)
_BAD_VALUE = 'Mend it, give the field another type in types=, or pass on_error="skip" for a null'
_INFERRED = {
    twin.CAN_BE_INT: pa.int64(),
    twin.CAN_BE_INT | twin.CAN_BE_FLOAT: pa.int64(),
    twin.CAN_BE_FLOAT: pa.float64(),
    twin.CAN_BE_BOOL: pa.bool_(),
    twin.CAN_BE_TIME: pa.timestamp("us"),
}
_LINES_WITHIN = 64 << 20
"""Further into a file, an error gives only the byte: its line would take too long to count."""


@dataclass(frozen=True)
class RowSplit(Split):
    head: Head | None = None
    """Read once by the driver, for the splits that do not begin at the top."""


@dataclass
class _Finding:
    """What inference found in one piece."""

    attributes: list[tuple[str, int]]
    """Each name, with the types that the scanner can read all its values as."""
    shapes: dict[str, Shapes]


class RowXmlSource(FileSource):
    """XML files whose records are the attributes of `row` elements.

    `types` are the declared fields, and other attributes follow them as text. With no `types`,
    the type of each attribute is inferred from all its values.
    """

    used: frozenset[str] | None = None
    """The only attributes whose values inference looks at closely, if not all."""

    def __init__(
        self,
        files: Sequence[File],
        types: dict[str, pa.DataType] | None = None,
        on_error: str = "raise",
        *,
        row: str = "row",
    ) -> None:
        if not isinstance(row, str) or not re.fullmatch(r"[\w:.-]{1,200}", row):
            raise ValueError(f"row must be the name of an element, like 'row', not {row!r}.")
        super().__init__(files, dict(types or {}), on_error)
        for name, kind in self.types.items():
            if (scanned := twin.TYPES[_kind(kind)]) != kind:
                try:
                    cast_or_null(pa.nulls(0, scanned), kind)
                except TypeError:
                    raise ValueError(f"The attribute {name!r} cannot be read as {kind}.") from None
        self.row, self.inferred = row, False
        self.doubts: dict[str, InputError] = {}
        self.like_cells: list[str] = []
        """The fields that only the rules for CSV's cells can read, such as numbers among NA."""
        self.schema = pa.schema(self.types) if self.types else None
        self.python = _scanner_type() is twin.Scanner

    @property
    def settled(self) -> bool:
        return self.inferred

    def _doubts(self) -> Mapping[str, InputError]:
        return self.doubts

    def for_fields(self, fields: frozenset[str]) -> RowXmlSource:
        if self.types:
            return self
        partial = copy.copy(self)
        partial.used = fields
        return partial

    def pieces(self, size: int) -> Sequence[RowSplit]:
        splits = []
        for split in super().pieces(size):
            if not split.start:
                head = None if split.stop is None else self._head(split.file)
            if head and not head.recoded:
                splits.append(RowSplit(split.file, split.start, split.stop, head))
            elif not split.start:
                splits.append(RowSplit(split.file))
        return splits

    def survey(self, split: Split | Combined) -> list[_Finding]:
        findings = []
        for piece in pieces_of(split):
            attributes = self._attributes(piece)
            names = [name for name, _ in attributes if self.used is None or name in self.used]
            closely = 0 < len(names) < twin.MAX_FIELDS and not self.types
            shapes = self._shapes(piece, names) if closely else {}
            findings.append(_Finding(attributes, shapes))
        return findings

    def _shapes(self, split: Split, names: list[str]) -> dict[str, Shapes]:
        """The shapes of these attributes' values. Any fault is left for `read` to report."""
        shapes = {name: Shapes() for name in names}
        columns = [*((name, twin.TEXT) for name in names), ("", twin.PLACE)]
        scanner = self._scanner(columns, twin.DECODE)
        walk = functools.partial(self._walk, split, lambda *run: scanner.scan(*run)[0], _ignore)
        for rows, _, arrays in _batches(scanner, columns, walk):
            place = functools.partial(_place, split.file, arrays[-1])
            for name, texts in zip(names if rows else (), arrays, strict=False):
                shapes[name].add(texts, (), place)
        return shapes

    def _attributes(self, split: Split) -> list[tuple[str, int]]:
        """The names in one piece, each with the types that it can have."""
        scanner = self._scanner([], twin.FIND_NAMES if self.types else twin.FIND_TYPES)

        def fail(error: InputError) -> None:
            if self.on_error != "skip":  # what is skipped is counted by `read`, once
                self._bad_input(split, error)

        for _ in self._walk(split, lambda *run: scanner.scan(*run)[0], fail, BATCH_BYTES):
            pass
        return scanner.found()

    def settle(self, findings: Sequence[Any]) -> RowXmlSource:
        possible, shapes = dict[str, int](), defaultdict[str, Shapes](Shapes)
        for found in (found for each in findings for found in each):
            for name, types in found.attributes:
                possible[name] = possible.get(name, types) & types
            for name, seen in found.shapes.items():
                shapes[name].merge(seen)
        settled, fields = copy.copy(self), dict(self.types)
        settled.doubts, settled.like_cells = {}, []
        for name, types in possible.items():
            kind = fields.setdefault(name, _INFERRED.get(types, pa.string()))
            if name in shapes and kind in (pa.string(), pa.float64()):
                reading = _closer_reading(name, kind, shapes[name])
                if reading.doubt:
                    settled.doubts[name] = reading.doubt
                if reading.kind != kind:
                    fields[name] = reading.kind
                    settled.like_cells.append(name)
        if len(fields) > twin.MAX_FIELDS:
            raise InputError(str(self), f"the rows have over {twin.MAX_FIELDS} distinct attributes")
        settled.schema, settled.inferred = pa.schema(fields), True
        return settled

    def read_piece(self, split: Split, fields: Sequence[str] | None) -> Iterator[pa.RecordBatch]:
        if fields is None and not self.settled:
            yield from self.settle([self.survey(split)]).read(split, None)
            return
        known = {field.name: field.type for field in self.schema or ()}
        like_cells = set(self.like_cells)
        types = known if fields is None else {name: known.get(name, pa.string()) for name in fields}
        columns = [(n, twin.TEXT if n in like_cells else _kind(t)) for n, t in types.items()]
        if any(twin.TYPES[kind] != types[name] for name, kind in columns):
            columns.append(("", twin.PLACE))
        scanner = self._scanner(columns, twin.DECODE)

        def scan(data: memoryview, base: int, start: int, stop: int) -> int:
            stopped, faults = scanner.scan(data, base, start, stop)
            for place, column in faults:
                self._bad_value(split, place, self._why(data[place - base :], *columns[column]))
            return stopped

        walk = functools.partial(self._walk, split, scan, functools.partial(self._bad_input, split))
        for rows, lone_surrogates, arrays in _batches(scanner, columns, walk):
            if lone_surrogates:
                tally("LONE_SURROGATES", lone_surrogates)
                current().note(f"{split.file} has lone surrogates. Each was read as U+FFFD.")
            if rows:
                pairs = zip(types.items(), arrays, strict=False)
                cast = {n: self._cast(split, n, array, t, arrays[-1]) for (n, t), array in pairs}
                yield batch_of(cast, rows)

    def _scanner(self, columns: list[tuple[str, int]], mode: int) -> twin.Scanner | native.Scanner:
        scanner = _scanner_type()
        if scanner is twin.Scanner and os.environ.get("MRCORE_SCANNER") != "python":
            current().note(_SLOW)
        return scanner(self.row, columns, mode)

    def _head(self, file: File) -> Head:
        with file.open(until=0) as stream:
            return read_head(Window(stream), self.row, str(file))

    def _walk(self, split: Split, scan: Scan, fail: Fail, step: int) -> Iterator[None]:
        """Scan the split, pausing every `step` bytes."""
        with split.file.open(split.stop) as stream:
            if isinstance(split, RowSplit) and (head := split.head):
                window = Window(stream, max(split.start - MAX_COMMENT, head.size))
            else:
                window = Window(stream)
                head = read_head(window, self.row, str(split.file))
            yield from Walk(window, head, self.row, split, fail).steps(scan, step)

    def _why(self, data: memoryview, name: str, kind: int) -> str:
        """Why a scanner could not read this attribute of the row that `data` begins with."""
        scanner = twin.Scanner(self.row, [], twin.DECODE)
        row = scanner.row.match(data)
        assert row
        raw = twin.attributes(row[1])[name]
        try:
            scanner.value(raw, kind)
        except ValueError as error:
            return f"{name}={excerpt(raw[0])} {error}"
        raise AssertionError(f"The scanners disagree on {name}={excerpt(raw[0])}")

    def _cast(
        self, split: Split, name: str, values: pa.Array, kind: pa.DataType, places: pa.Array
    ) -> pa.Array:
        """The column as its field's type. `places` are the offsets of its rows."""
        if values.type == kind:
            return values

        def refuse(row: int, *_: Any) -> None:
            shown = excerpt(str(values[row]).encode())
            self._bad_value(split, places[row].as_py(), f"{name}={shown} is not of type {kind}")

        if name in self.like_cells:
            return convert(values, kind, name, lambda name: Notation(decimal="."), refuse)
        cast = cast_or_null(values, kind)
        for row in refused_rows(values, cast):
            refuse(row)
        return cast

    def _bad_value(self, split: Split, place: int, cause: str) -> None:
        error = InputError(str(split.file), cause, byte=place, advice=_BAD_VALUE)
        self._bad_input(split, error, "UNREADABLE_VALUES")

    def _bad_input(
        self, split: Split, error: InputError, counter: str = "MALFORMED_RECORDS"
    ) -> None:
        if self.on_error != "skip" and error.byte is not None and error.byte <= _LINES_WITHIN:
            line = self._line(split.file, error.byte)
            error = InputError(
                error.path, error.cause, line=line, byte=error.byte, advice=error.advice
            )
        bad_input(error, self.on_error, counter)

    def _line(self, file: File, byte: int) -> int:
        with file.open() as stream:
            window = Window(stream)
            read_head(window, self.row, str(file))  # which finds the encoding
            blocks = (window.peek(at, min(BLOCK, byte - at)) for at in range(0, byte, BLOCK))
            return line_after(map(bytes, blocks))


def _batches(
    scanner: twin.Scanner | native.Scanner,
    columns: list[tuple[str, int]],
    walk: Callable[[int], Iterator[None]],
) -> Iterator[tuple[int, int, list[pa.Array]]]:
    """What the scanner has gathered, each time that it holds a batch, and at the end."""
    size = batch_bytes(len(columns))
    if len(columns) <= 4 and not any(kind in (twin.TEXT, twin.LIST) for _, kind in columns):
        size *= 4  # a few numbers from each row make a small batch even so
    # An absent value takes room too, so the scanner pauses more often among wide records.
    step = size if len(columns) < 32 else BATCH_BYTES // (1 + len(columns) // 32)
    scanned = 0
    for _ in walk(step):
        scanned += step
        if scanned >= size or scanner.held() >= batch_rows(len(columns)):
            scanned = 0
            yield scanner.take()
    yield scanner.take()


def _ignore(error: InputError) -> None:
    pass


def _place(file: File, offsets: pa.Array, row: int) -> Place:
    return Place(file, byte=offsets[row].as_py())


def _closer_reading(name: str, scanned: pa.DataType, shapes: Shapes) -> Reading:
    """For what the scanner takes for text or floats: words for null, long numbers, stray values."""
    numbers = {"integer", "long", "1.234", "point", "float"}
    plain = numbers | {"boolean", "date", "time", "zoned", "null"}
    if not plain.issuperset(shapes.counts):
        strays = scanned == pa.string() and "text" in shapes.counts
        return Reading(scanned, doubt=shapes.stray_cell(name) if strays else None)
    reading = shapes.reading(name, Notation(decimal="."))
    if pa.types.is_temporal(reading.kind):
        return Reading(pa.timestamp("us"))
    return Reading(scanned) if pa.types.is_null(reading.kind) else reading


def _scanner_type() -> type[twin.Scanner | native.Scanner]:
    if os.environ.get("MRCORE_SCANNER") != "python":
        with contextlib.suppress(ImportError):
            from mrcore.formats.rowxml.native import Scanner

            return Scanner
    return twin.Scanner


def _kind(kind: pa.DataType) -> int:
    """The kind of column to scan a field as. If its type is not this one, a cast follows."""
    if pa.types.is_string(kind) or pa.types.is_binary(kind):
        return twin.TEXT
    if pa.types.is_signed_integer(kind):
        return twin.INT
    # The scanner takes a time with no zone for UTC. Only the cast reads Unix times.
    if kind in (pa.timestamp("us"), *(pa.timestamp(unit, "UTC") for unit in ("s", "ms", "us"))):
        return twin.TIME
    if pa.types.is_list(kind):
        return twin.LIST
    return twin.BOOL if pa.types.is_boolean(kind) else twin.WORD
