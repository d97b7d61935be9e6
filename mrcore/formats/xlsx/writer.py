"""A workbook of one sheet: a row of names, then a row for each record. Text stays text."""

from __future__ import annotations

import importlib.util
import tempfile
from collections.abc import Sequence
from typing import IO, Any, NoReturn

import pyarrow as pa
import pyarrow.compute as pc

from mrcore.arrays.batches import Batch, Batches, slices
from mrcore.engine.attempt import current
from mrcore.engine.shuffle.files import Spool
from mrcore.engine.source import Source
from mrcore.errors import Error
from mrcore.formats.files.format import Format, need_fields
from mrcore.formats.formatting import as_text, texts
from mrcore.formats.xlsx.cells import cells_of, number_format
from mrcore.stores.storage import Location

MOST_RECORDS = (1 << 20) - 1
"""A sheet's rows, less the header."""
MOST_FIELDS = 1 << 14
MOST_CHARACTERS = (1 << 15) - 1
"""The most in one cell. Excel counts a character beyond U+FFFF as two."""

_PIECE_BYTES = 1 << 18
_WAY_OUT = "Write less, or write CSV or Parquet."


class Xlsx(Format):
    extension = "xlsx"

    def __init__(self) -> None:
        if importlib.util.find_spec("xlsxwriter") is None:
            raise Error("An .xlsx file needs XlsxWriter: pip install 'mrpatterns[excel]'")

    def check(self, schema: pa.Schema) -> None:
        if len(schema) > MOST_FIELDS:
            raise Error(f"A sheet holds {MOST_FIELDS:,} fields, not {len(schema):,}. {_WAY_OUT}")
        _check_lengths(texts(*schema.names), "A field's name")

    def encode(self, batches: Batches, schema: pa.Schema, out: IO[bytes]) -> None:
        import xlsxwriter

        # Cells are slow to write, so all the records are checked against the limits first.
        records = Spool()
        for batch in batches:
            _check_limits(batch, before=len(records))
            records.append(batch)
        with tempfile.TemporaryDirectory(dir=current().spill_folder()) as folder:
            options = {"constant_memory": True, "tmpdir": folder, "use_zip64": True}
            book = xlsxwriter.Workbook(out, options)
            sheet = _Sheet(book, schema)
            for batch in records:
                for piece in slices(batch, _PIECE_BYTES):
                    current().tick()
                    sheet.add(piece)
            try:
                book.close()
            except xlsxwriter.exceptions.FileCreateError as error:
                raise error.args[0] from None  # the disk's own error

    def reader(self, schema: pa.Schema) -> NoReturn:
        raise Error("A workbook cannot be read back.")


def _check_limits(batch: Batch, before: int) -> None:
    need_fields(batch, "A sheet")
    if before + len(batch) > MOST_RECORDS:
        raise Error(f"A sheet holds {MOST_RECORDS:,} records, and there are more. {_WAY_OUT}")
    for name, column in zip(batch.schema.names, batch.columns, strict=True):
        if not pa.types.is_primitive(column.type):
            _check_lengths(as_text(column), f"A value of the field {name!r}")


def _check_lengths(cells: pa.Array, what: str) -> None:
    if (pc.max(pc.binary_length(cells)).as_py() or 0) <= MOST_CHARACTERS:
        return
    for text in filter(None, cells.to_pylist()):
        if (length := len(text.encode("utf-16-le")) // 2) > MOST_CHARACTERS:
            raise Error(
                f"{what} has {length:,} characters, and a cell holds {MOST_CHARACTERS:,}. "
                f"It begins {text[:40]!r}. {_WAY_OUT}"
            )


class _Sheet:
    """Takes rows in order. It never calls XlsxWriter's `write`, which makes formulas of text."""

    def __init__(self, book: Any, schema: pa.Schema) -> None:
        self.sheet, self.row = book.add_worksheet(), 0
        # Such a cell stays text even after someone has edited it.
        self.quoted = book.add_format({"quote_prefix": True})
        self.styles = []
        heading = book.add_format({"bold": True})
        for at, field in enumerate(schema):
            shown_as = number_format(field.type)
            self.styles.append(book.add_format({"num_format": shown_as}) if shown_as else None)
            # A date in too narrow a column is shown as ####.
            self.sheet.set_column(at, at, min(max(len(field.name), len(shown_as), 10) + 2, 50))
            self.sheet.write_string(0, at, field.name, heading)
        self.sheet.freeze_panes(1, 0)

    def add(self, batch: Batch) -> None:
        for record in zip(*map(cells_of, batch.columns), strict=True):
            self.row += 1
            for at, value in enumerate(record):
                if isinstance(value, str):
                    style = self.quoted if value.startswith(("=", "+", "-", "@")) else None
                    self.sheet.write_string(self.row, at, value, style)
                elif isinstance(value, bool):
                    self.sheet.write_boolean(self.row, at, value)
                elif value is not None:
                    self.sheet.write_number(self.row, at, value, self.styles[at])


class WrittenWorkbook(Source):
    """The output of a write. It cannot be read, but tells a workflow that the file is there."""

    def __init__(self, place: Location) -> None:
        if not place.exists():
            raise Error(f"{place} is not there.")
        self.place = place

    def version(self) -> str:
        return str(self.place)

    def splits(self, size: int) -> NoReturn:
        raise Error(f"The records went to {self.place}, and a workbook cannot be read back.")

    def read(self, split: Any, fields: Sequence[str] | None) -> NoReturn:
        self.splits(0)
