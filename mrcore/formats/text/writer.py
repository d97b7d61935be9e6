"""Plain text: each record is one line."""

from __future__ import annotations

import re
from typing import Any

import pyarrow as pa

from mrcore.arrays.batches import Batch
from mrcore.errors import Error
from mrcore.formats.files.format import TextFormat, need_fields
from mrcore.formats.formatting import as_text, content, joined

_LONE_RETURN = re.compile(rb"\r(?!\n)")
_WAY_OUT = "or write JSON Lines, CSV or Parquet."


class Lines(TextFormat):
    """Writes the only field, usually `line`. Bytes pass through unchanged."""

    extension = "txt"

    def check(self, schema: pa.Schema) -> None:
        if len(schema) > 1:
            names = ", ".join(map(repr, schema.names))
            raise Error(f"Text holds one field, and there are {names}. Select one, {_WAY_OUT}")

    def records(self, batch: Batch) -> pa.Buffer:
        need_fields(batch, "Text")
        name, column = batch.schema.names[0], batch.column(0)
        lines = column.view(pa.string()) if column.type == pa.binary() else as_text(column)
        if lines.null_count:
            raise Error(f"Field {name!r} has a null, which is no line. Use fill_null, {_WAY_OUT}")
        text = content(joined(lines, "\n"))
        # A reader ends a line at a lone CR too. Bytes keep theirs, as they do in Hadoop.
        lone_return = column.type != pa.binary() and _LONE_RETURN.search(memoryview(text))
        if lone_return or b"\n" in content(lines).to_pybytes():
            cause = f"Field {name!r} has a line break, which would make two records."
            raise Error(f"{cause} Replace it, {_WAY_OUT}")
        return text

    def reader(self, schema: pa.Schema) -> tuple[str, dict[str, Any]]:
        return "text", {}
