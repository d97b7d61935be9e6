"""CSV and TSV. Null is an empty cell, and empty text is `""`."""

from __future__ import annotations

from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from mrcore.arrays.batches import Batch
from mrcore.arrays.kernels.formulas import guard_formulas
from mrcore.formats.files.format import TextFormat, need_fields
from mrcore.formats.formatting import as_text, content, escaped, joined, texts

_WAY_OUT = (
    "Pass write(escape_formulas=True) to put ' before such text, "
    "or write(escape_formulas=False) to keep it as it is."
)
# Besides what CSV demands, what a reader could trim, take for a separator, or take for a BOM.
_NEEDS_QUOTES = r'^$|^[\s\x{FEFF}]|\s$|[",;|\t\r\n%s]'


class Csv(TextFormat):
    extension = "csv"

    def __init__(
        self, delimiter: str = ",", header: bool = True, escape_formulas: bool | None = None
    ) -> None:
        if len(delimiter.encode()) != 1 or delimiter.isalnum() or delimiter in '"\r\n.:-+':
            raise ValueError(f"{delimiter!r} cannot separate cells. Use a mark such as , ; or |.")
        if escape_formulas not in (True, False, None):
            raise TypeError(f"escape_formulas is True or False, not {escape_formulas!r}.")
        self.delimiter, self.has_header, self.escape_formulas = delimiter, header, escape_formulas

    def header(self, schema: pa.Schema) -> str:
        if not self.has_header or not schema.names:
            return ""
        return self.delimiter.join(self._cells(texts(*schema.names)).to_pylist()) + "\n"

    def records(self, batch: Batch) -> pa.Buffer:
        need_fields(batch, "CSV")
        parts = [part for column in batch.columns for part in (self._cells(column), self.delimiter)]
        return content(joined(*parts[:-1], "\n", null=""))

    def _cells(self, column: pa.Array) -> pa.Array:
        if pa.types.is_primitive(column.type) and not pa.types.is_duration(column.type):
            return as_text(column)
        # Base64 may start with +, and a duration with -.
        text = guard_formulas(as_text(column), self.escape_formulas, _WAY_OUT)
        needy = pc.match_substring_regex(text, _NEEDS_QUOTES % f"\\x{ord(self.delimiter):02x}")
        if not needy.true_count:
            return text
        return pc.if_else(needy, joined('"', escaped(text, {'"': '""'}), '"'), text)

    def reader(self, schema: pa.Schema) -> tuple[str, dict[str, Any]]:
        options: dict[str, Any] = {"delimiter": self.delimiter, "keep_blank_rows": True}
        # The reader trims the names in a header, makes up absent ones, and obeys a line `sep=;`.
        plain = all(name == name.strip() and name[:4] not in ("", "sep=") for name in schema.names)
        if self.has_header and plain:
            return "csv", options | {"header": True}
        lines = len(self.header(schema).encode().splitlines())
        return "csv", options | {"header": schema.names or False, "skip_rows": lines}


class Tsv(Csv):
    extension = "tsv"

    def __init__(self, header: bool = True, escape_formulas: bool | None = None) -> None:
        super().__init__("\t", header, escape_formulas)
