"""The CSV source. Every cell is read as text first, so that no value is bent by a guess."""

from __future__ import annotations

import functools
import itertools
import operator
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import pyarrow as pa
import pyarrow.compute as pc

from mrcore.base.attempt import current, tally
from mrcore.base.errors import InputError, no_such_field
from mrcore.readers.cells import only
from mrcore.readers.csv.header import Header, read_header
from mrcore.readers.csv.rows import Rows, whole_rows
from mrcore.readers.files import File, Split
from mrcore.readers.inference import Place, Shapes, is_value
from mrcore.readers.lines import Reject, line_blocks, without_bom
from mrcore.readers.surveyed import SurveyedSource, as_texts
from mrcore.records.batches import Batches

_TOTAL = re.compile(r"\s*(grand |sub-?)?totals?:?\s*", re.IGNORECASE)


@dataclass
class _Survey:
    """What one file showed."""

    file: File
    header: Header | None = None
    shapes: dict[str, Shapes] = field(default_factory=lambda: defaultdict(Shapes))
    cuts: dict[int, int | None] = field(default_factory=dict)
    """Bytes at which a row is known to begin, with their lines."""


@dataclass(frozen=True)
class _Middle(Split):
    """A split below the header."""

    header: Header | None = None
    line: int | None = None


class CsvSource(SurveyedSource):
    """Delimited text. A file is split only where its survey saw a row begin."""

    def __init__(
        self,
        files: list[File],
        types: dict[str, pa.DataType],
        on_error: str = "raise",
        *,
        delimiter: str | None = None,
        quote: str | None = '"',
        header: bool | Sequence[str] = True,
        skip_rows: int = 0,
        nulls: str | Sequence[str] = (),
        keep_blank_rows: bool = False,
        encoding: str = "utf-8",
        decimal: str | None = None,
        date_format: str | Sequence[str] = (),
    ) -> None:
        super().__init__(
            files, types, on_error, encoding=encoding, decimal=decimal, date_format=date_format
        )
        for option, mark in ("delimiter", delimiter), ("quote", quote):
            if mark is not None and not re.fullmatch(r"[^\0\r\n\x80-\U0010ffff]", mark):
                raise ValueError(f"{option}= is one ASCII character, not {mark!r}.")
        if delimiter is not None and delimiter == quote:
            raise ValueError("delimiter= and quote= must differ.")
        if operator.index(skip_rows) < 0:
            raise ValueError(f"skip_rows= is a number of lines, not {skip_rows}.")
        self.header = names = header if isinstance(header, bool) else as_texts(header, "header")
        distinct = isinstance(names, bool) or 0 < len(set(names)) == len(names)
        if isinstance(header, str) or not distinct:
            raise ValueError(f"header= is True, False or a list of distinct names, not {header!r}.")
        self.delimiter, self.quote, self.skip_rows = delimiter, quote, skip_rows
        self.nulls, self.keep_blank_rows = as_texts(nulls, "nulls"), keep_blank_rows
        self.cuts: dict[File, list[_Middle]] = {}

    def splits(self, size: int) -> Sequence[Split]:
        splits = []
        for file in self.files:
            starts = [Split(file)]
            for cut in self.cuts.get(file, ()):
                if cut.start - starts[-1].start >= size:
                    starts.append(cut)
            stops = [*(split.start for split in starts[1:]), None]
            splits += [replace(s, stop=stop) for s, stop in zip(starts, stops, strict=True)]
        return splits

    def narrowed(self, split: Split) -> Self:
        narrow = super().narrowed(split)
        narrow.cuts = {}
        return narrow

    def survey(self, split: Split) -> _Survey:
        found = _Survey(split.file)
        for found.header, rows, columns in self._blocks(split, self.overlook):
            if rows is not None:
                found.cuts[rows.block.offset] = rows.block.line
            for name, column in columns.items():
                if name not in self.types:
                    found.shapes[name].add(self._nulled(column), self.spelling.dates, _places(rows))
        return found

    def settle(self, findings: Sequence[_Survey]) -> CsvSource:
        headers = [found.header for found in findings if found.header]
        shapes = {name: Shapes() for header in headers for name in header.names}
        for found in findings:
            for name, seen in found.shapes.items():
                shapes[name].merge(seen)
        named = {name for header in headers for name in set(header.names) - set(header.unnamed)}
        if headers and (absent := [name for name in self.types if name not in shapes]):
            raise no_such_field(absent[0], shapes)
        semicolons = any(header.dialect.delimiter == ";" for header in headers)
        readings = {
            name: seen.reading(name, self.spelling, semicolons)
            for name, seen in shapes.items()
            if name in named or name in self.types or seen.counts
        }
        spelt: dict[str, str] = {}
        for name in readings:
            other = spelt.setdefault(name.casefold(), name)
            if other != name and not any({name, other} <= set(h.names) for h in headers):
                doubt = (
                    f"Some files have a column {other!r} and some {name!r}. They are two fields."
                )
                readings[name] = replace(readings[name], doubt=doubt)
        kinds = {name: reading.kind for name, reading in readings.items()}
        settled = self.settled_as(kinds, {n: r for n, r in readings.items() if n not in self.types})
        settled.cuts = {
            found.file: [
                _Middle(found.file, start, None, found.header, line)
                for start, line in list(found.cuts.items())[1:]
            ]
            for found in findings
            if self.splittable(found.file)
        }
        return settled

    def batches(self, split: Split, schema: pa.Schema) -> Batches:
        total = None
        for header, rows, columns in self._blocks(split, self.reject):
            if rows is None:
                absent = [name for name in self.types if name not in header.names]
                if absent and not self.settled and len(self.files) == 1:
                    raise no_such_field(absent[0], header.names)
                if self.header is True and (first := header.names[0]) not in self.types:
                    _doubt_header(split.file, first)
                continue
            if not columns:
                continue
            texts = {name: self._nulled(columns[name]) for name in schema.names if name in columns}
            batch = self.typed(texts, len(columns[header.names[0]]), schema, _places(rows))
            filled = None if self.keep_blank_rows else _filled_rows(list(columns.values()))
            if filled is not None:
                tally("BLANK_ROWS", filled.false_count)
                advice = "Pass keep_blank_rows=True to read them as records of nulls."
                current().note(f"{split.file}: rows with no value at all are left out. {advice}")
                batch = batch.filter(filled)
            total = _total_row(rows, columns, filled) if len(batch) else total
            yield batch
        if total and split.stop is None:
            current().note(f"{total}: the last row looks like totals, but is read as a record.")

    def _nulled(self, cells: pa.Array) -> pa.Array:
        return (
            only(cells, pc.invert(pc.is_in(cells, pa.array(self.nulls)))) if self.nulls else cells
        )

    def _blocks(
        self, split: Split, reject: Reject
    ) -> Iterator[tuple[Header, Rows | None, dict[str, pa.Array]]]:
        """First the header alone, then each block of rows with its columns of text."""

        def refuse(error: InputError) -> None:  # the line's end may be inside a quoted cell
            raise InputError(error.path, error.cause, line=error.line, byte=error.byte)

        line = split.line if isinstance(split, _Middle) else None
        blocks = map(without_bom, line_blocks(split, self.encoding, self.block_size, refuse, line))
        if isinstance(split, _Middle) and split.header:
            header, below = split.header, []
        else:
            options = self.delimiter, self.quote, self.header, self.skip_rows, self.encoding
            if (top := read_header(blocks, *options)) is None:
                return
            header, below = top[0], [top[1]]
        yield header, None, {}
        for rows in whole_rows(itertools.chain(below, blocks), header.dialect, reject):
            columns = rows.columns(len(header.names), header.needed, self.encoding, reject)
            yield header, rows, dict(zip(header.names, columns or (), strict=False))


def _doubt_header(file: File, first: str) -> None:
    """Only the first name is judged: the others may well be years or dates, as in a pivot table."""
    if is_value(first):
        current().note(
            f"{file}: the first row is read as the header, but begins with {first!r}. "
            "If it is a record, pass header=False."
        )


def _places(rows: Rows | None) -> Place:
    assert rows is not None
    return lambda row: rows.block.error(rows.starts[row], "", "")


def _filled_rows(columns: list[pa.Array]) -> pa.Array | None:
    """Which rows have a value. None if all do."""
    if any(column.null_count == 0 for column in columns):
        return None
    filled = functools.reduce(pc.or_, (column.is_valid() for column in columns))
    return filled if filled.false_count else None


def _total_row(rows: Rows, columns: dict[str, pa.Array], filled: pa.Array | None) -> str | None:
    """The place of the block's last record, if it begins as a spreadsheet's sums do."""
    cells = list(columns.values())
    last = len(cells[0]) - 1 if filled is None else pc.indices_nonzero(filled)[-1].as_py()
    label = next((text for column in cells if (text := column[last].as_py())), "")
    return _places(rows)(last).place if len(cells) > 1 and _TOTAL.fullmatch(label) else None
