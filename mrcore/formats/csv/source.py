"""The CSV source. Every cell is read as text first, so that no value is bent by a guess."""

from __future__ import annotations

import codecs
import contextlib
import functools
import itertools
import operator
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Generator, Iterator, Sequence
from dataclasses import dataclass, field, replace

import pyarrow as pa
import pyarrow.compute as pc

from mrcore.arrays.batches import Batch, Batches, batch_of, columns_of
from mrcore.arrays.values.parsing import only
from mrcore.engine.attempt import current, tally
from mrcore.engine.source import Combined
from mrcore.errors import InputError, no_such_field
from mrcore.formats.csv import checks
from mrcore.formats.csv.dialect import Dialect
from mrcore.formats.csv.header import Header, read_header, sample_of
from mrcore.formats.csv.rows import Rows
from mrcore.formats.csv.splits import own_lines, whole_rows
from mrcore.formats.csv.totals import RowBlocks, before_totals, is_footer
from mrcore.formats.files.splits import BATCH_BYTES, File, Split, batch_bytes, pieces_of
from mrcore.formats.text.cell_types import Shapes
from mrcore.formats.text.inferred import InferredSource, Keep, as_texts
from mrcore.formats.text.lines import Block, JoinedBlock, enlarged, line_blocks, line_end, text_of
from mrcore.formats.text.locations import Fault

SMALL_FILE = 256 << 10
"""Files up to this size that have the same columns are parsed together."""


@dataclass
class _Finding:
    """What inference found in one split."""

    headers: dict[Header, None] = field(default_factory=dict)
    shapes: dict[str, Shapes] = field(default_factory=lambda: defaultdict(Shapes))


class CsvSource(InferredSource):
    """Delimited text."""

    def __init__(
        self,
        files: list[File],
        types: dict[str, pa.DataType],
        on_error: str = "raise",
        *,
        delimiter: str | None = None,
        quote: str | None = '"',
        escape: str | None = None,
        comment: str | None = None,
        header: bool | Sequence[str] = True,
        skip_rows: int = 0,
        nulls: str | Sequence[str] = (),
        keep_blank_rows: bool = False,
        totals: str | None = None,
        encoding: str = "utf-8",
        decimal: str | None = None,
        date_format: str | Sequence[str] = (),
    ) -> None:
        super().__init__(
            files, types, on_error, encoding=encoding, decimal=decimal, date_format=date_format
        )
        for option, mark in ("quote", quote), ("escape", escape):
            if mark is not None and not re.fullmatch(r"[^\0\r\n\x80-\U0010ffff]", mark):
                raise ValueError(f"{option}= is one ASCII character, not {mark!r}.")
        for option, mark in ("delimiter", delimiter), ("comment", comment):
            if mark is not None and (
                not re.fullmatch(r"[^\0\r\n]+", mark) or (quote and quote in mark)
            ):
                raise ValueError(f"{option}= is text with no quote or line end, not {mark!r}.")
        if escape is not None and quote is None:
            raise ValueError("escape= is for quoted cells, so it does not go with quote=None.")
        if operator.index(skip_rows) < 0:
            raise ValueError(f"skip_rows= is a number of lines, not {skip_rows}.")
        if totals not in (None, "drop", "keep"):
            raise ValueError(f'totals= is "drop" or "keep", not {totals!r}.')
        self.totals = totals
        self.header = names = header if isinstance(header, bool) else as_texts(header, "header")
        distinct = isinstance(names, bool) or 0 < len(set(names)) == len(names)
        if isinstance(header, str) or not distinct:
            raise ValueError(f"header= is True, False or a list of distinct names, not {header!r}.")
        self.dialect = Dialect(
            delimiter=_encoded(delimiter) or b"",
            quote=_encoded(quote),
            escape=None if escape == quote else _encoded(escape),  # doubling always escapes
            comment=_encoded(comment),
        )
        """The delimiter is empty if it is to be detected in each file."""
        self.skip_rows, self.keep_blank_rows = skip_rows, keep_blank_rows
        self.nulls = as_texts(nulls, "nulls")
        self.first_files = list(itertools.islice((file for file in files if file.size), 2))

    def examine(self, split: Split | Combined, keep: Keep) -> _Finding:
        found = _Finding()
        for rows, texts, _ in self._texts(split, self.uses, found.headers):
            columns = columns_of(texts)
            for name, column in columns.items():
                if name not in self.types:
                    columns[name] = found.shapes[name].add(column, self.notation.dates, rows.place)
            keep(batch_of(columns, len(texts)))
        return found

    def settle(self, findings: Sequence[_Finding]) -> CsvSource:
        headers = list(dict.fromkeys(header for found in findings for header in found.headers))
        shapes = {name: Shapes() for header in headers for name in header.names}
        for found in findings:
            for name, seen in found.shapes.items():
                shapes[name].merge(seen)
        named = {name for header in headers for name in set(header.names) - set(header.unnamed)}
        if headers and (absent := [name for name in self.types if name not in shapes]):
            raise no_such_field(absent[0], shapes)
        semicolons = any(header.dialect.delimiter == b";" for header in headers)
        readings = {
            name: seen.reading(name, self.notation, semicolons, nulls=True)
            for name, seen in shapes.items()
            if name in named or name in self.types or seen.counts
        }
        first_forms: dict[str, str] = {}
        for name in readings:
            other = first_forms.setdefault(name.casefold(), name)
            if other != name and not any({name, other} <= set(h.names) for h in headers):
                cause = f"some files have a column {other!r} and some {name!r}"
                advice = f"Pass types={{{other!r}: str}}, or another type, to make them one field."
                refusal = None if self.own_output else InputError(str(self), cause, advice=advice)
                for each in name, other:
                    readings[each] = replace(readings[each], refusal=refusal)
        kinds = {name: reading.kind for name, reading in readings.items()}
        return self.with_types(kinds, {n: r for n, r in readings.items() if n not in self.types})

    def batches(self, split: Split | Combined, schema: pa.Schema) -> Batches:
        for rows, texts, filled in self._texts(split, set(schema.names).__contains__, {}):
            batch = self.typed(columns_of(texts), len(texts), schema, rows.place)
            yield batch if filled is None else batch.filter(filled)

    def _texts(
        self, split: Split | Combined, wanted: Callable[[str], bool], headers: dict[Header, None]
    ) -> Iterator[tuple[Rows, Batch, pa.Array | None]]:
        """Each block of rows, its wanted columns, and which of its rows are records, if not all."""
        for rows in self._rows(split, headers):
            everything = rows.header.names
            names = list(filter(wanted, everything))
            # The first column is seldom empty, so it most often shows that no row is blank.
            texts = rows.texts(names if len(names) > 1 else list({*names, everything[0]}))
            if not self.own_output and "quote" not in self.given:
                checks.check_quotes(rows.block, rows.header, rows.regular, len(texts))
            filled = None if self.keep_blank_rows else _filled_rows(texts)
            if filled is not None and texts.num_columns < len(everything):
                filled = _filled_rows(rows.texts(everything))
            if filled is not None:
                tally("BLANK_ROWS", filled.false_count)
                file = rows.place(filled.to_pylist().index(False)).file
                advice = "Pass keep_blank_rows=True to read them as records of nulls."
                current().note(f"{file}: rows with no value at all are left out. " + advice)
            yield rows, batch_of({n: self._nulled(texts[n]) for n in names}, len(texts)), filled

    def _nulled(self, cells: pa.Array) -> pa.Array:
        if not self.nulls:
            return cells
        return only(cells, pc.invert(pc.is_in(cells, pa.array(self.nulls))))

    def _rows(self, split: Split | Combined, headers: dict[Header, None]) -> Iterator[Rows]:
        """The blocks of rows in a split. Each header on the way is added to `headers`."""
        first_header = functools.cache(self._first_header)
        header, bodies, size = None, list[Block](), 0
        for piece in pieces_of(split):
            body = self._body_like(piece, header) if header and header.shared else None
            if body:
                bodies.append(body)
                size += len(body.data)
            if header and bodies and (not body or size >= self.block_size):
                yield from self._joined_rows(bodies, header)
                bodies, size = [], 0
            if body:
                continue
            header = yield from self._piece_rows(piece, first_header)
            if header:
                headers[header] = None
        if header and bodies:
            yield from self._joined_rows(bodies, header)

    def _piece_rows(
        self, piece: Split, first_header: Callable[[], Header | None]
    ) -> Generator[Rows, None, Header | None]:
        file, size = piece.file, self.block_size
        in_one_pass = piece.is_whole or not self.splittable(file)
        own = self._lines(piece, size)
        if piece.start and not in_one_pass:
            if (first := next(own, None)) is None:  # the split lies inside one long line
                return None
            own = itertools.chain([first], own)
        if (top := self._header_of(own if in_one_pass else self._lines_from(file, 0))) is None:
            return None
        header, body = top
        if piece.start == 0 and not self.own_output:
            self._check_top(file, header, first_header)
        header = self._in_known_case(header, file, first_header)
        if not self.settled and len(self.files) == 1:
            for name in self.types:
                if name not in header.names:
                    raise no_such_field(name, header.names)
        lines: Iterator[Block]
        if in_one_pass:
            lines = itertools.chain([body], own)
        elif piece.start <= body.offset:
            lines = self._lines(Split(file, body.offset, piece.stop), size, line=body.line)
        else:
            lines = own_lines(own, body.offset, header.dialect, self.on_error == "raise")
        beyond = () if in_one_pass or piece.stop is None else self._lines_from(file, piece.stop)
        # As columns, cells may take four times the room of their text.
        if (wide := batch_bytes(len(header.names)) // 4) > BATCH_BYTES:
            lines = enlarged(lines, wide)
        blocks = whole_rows(lines, beyond, header.dialect, self.reject)
        for block, regular in self._before_totals(blocks, header, piece):
            yield Rows(block, header, regular, self)
        return header

    def _in_known_case(
        self, header: Header, file: File, first_header: Callable[[], Header | None]
    ) -> Header:
        """Names that differ only in letter case from those of `types` or the first file match."""
        if self.header is not True or self.own_output or len(self.first_files) < 2:
            return header
        known = {name.casefold(): name for name in self.types}
        if file != self.first_files[0] and (first := first_header()):
            known = {name.casefold(): name for name in first.names} | known
        times = Counter(name.casefold() for name in header.names)
        names = [
            known.get(n.casefold(), n) if times[n.casefold()] == 1 else n for n in header.names
        ]
        return replace(header, names=tuple(names))

    def _before_totals(self, blocks: RowBlocks, header: Header, piece: Split) -> RowBlocks:
        if self.totals == "keep" or self.own_output or len(header.names) == 1:
            return blocks

        def is_last(block: Block) -> bool:
            end = block.offset + len(block.data)
            rest = () if piece.stop is None else self._lines_from(piece.file, end)
            return all(is_footer(lines.data, header.dialect) for lines in rest)

        def first_rows() -> list[list[str]]:
            top = self._header_of(self._lines_from(piece.file, 0))
            return sample_of(top[1], header.dialect) if top else []

        return before_totals(blocks, header.dialect, self.totals == "drop", is_last, first_rows)

    def _lines(
        self, split: Split, size: int, ahead: bool = True, line: int | None = None
    ) -> Iterator[Block]:
        def refuse(fault: Fault) -> None:  # the line's end may be inside a quoted cell
            raise fault.place.error(fault.cause, None)

        return map(text_of, line_blocks(split, self.encoding, size, refuse, line, ahead))

    def _lines_from(self, file: File, start: int) -> Iterator[Block]:
        """Lines of which only the first few are likely to be needed."""
        return self._lines(Split(file, start), self.block_size // 16 + 1, ahead=False)

    def _header_of(self, lines: Iterator[Block]) -> tuple[Header, Block] | None:
        by_name = self.dialect.delimiter == b"\t" and "delimiter" not in self.given
        named_tsv = by_name and not self.own_output
        return read_header(
            lines, self.dialect, self.header, self.skip_rows, self.encoding, named_tsv
        )

    def _first_header(self) -> Header | None:
        with contextlib.suppress(InputError):  # the task that reads that file reports it
            top = self._header_of(self._lines_from(self.first_files[0], 0))
            return top[0] if top else None
        return None

    def _check_top(self, file: File, header: Header, first: Callable[[], Header | None]) -> None:
        def other() -> tuple[File, Header] | None:
            if not self.first_files or file == self.first_files[0]:
                return None
            return (self.first_files[0], found) if (found := first()) else None

        if self.header is not True:
            if "skip_rows" not in self.given:
                checks.check_first_record(file, header, other)
        elif "header" not in self.given and not self.types.keys() & set(header.names):
            checks.check_header(file, header, len(self.first_files) == 1, other)

    def _body_like(self, piece: Split, header: Header) -> Block | None:
        """The rows of a small file whose first line shows that it would get this very header."""
        file, dialect = piece.file, header.dialect
        if not piece.is_whole or file.size > SMALL_FILE or self.encoding != "utf-8":
            return None
        with file.open() as stream:
            data = stream.read(file.size + 1 if file.compression is None else SMALL_FILE)
            if stream.read(1) or not (first_line := line_end(data)):
                return None
        start = len(codecs.BOM_UTF8) if data.startswith(codecs.BOM_UTF8) else 0
        if not header.fits(data[start : first_line[0]]):
            return None
        start, line = (first_line[1], 2) if header.text else (start, 1)
        if dialect.quote and dialect.quote in data and data.count(dialect.quote, start) % 2:
            return None
        return Block(file, data[start:] + (b"" if data.endswith(b"\n") else b"\n"), start, line)

    def _joined_rows(self, bodies: list[Block], header: Header) -> Iterator[Rows]:
        current().tick()
        bodies = [
            block
            for body in bodies
            for block, _ in self._before_totals([(body, False)], header, Split(body.file))
        ]
        if not bodies:
            return
        joined = JoinedBlock.of(bodies)
        if header.dialect.whole_end(joined.data) == (len(joined.data), True):
            yield Rows(joined, header, True, self)
        else:
            for body in bodies:
                for block, regular in whole_rows(iter([body]), (), header.dialect, self.reject):
                    yield Rows(block, header, regular, self)


def _encoded(mark: str | None) -> bytes | None:
    return mark.encode() if mark else None


def _filled_rows(texts: Batch) -> pa.Array | None:
    """Which rows have a value. None if all do."""
    if any(column.null_count == 0 for column in texts.columns):
        return None
    filled = functools.reduce(pc.or_, (column.is_valid() for column in texts.columns))
    return filled if filled.false_count else None
