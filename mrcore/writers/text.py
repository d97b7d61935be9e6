"""Plain text: each record is one line."""

from __future__ import annotations

from typing import Any

import pyarrow as pa

from mrcore.base.errors import Error
from mrcore.records.batches import Batch
from mrcore.writers.format import TextFormat, need_fields
from mrcore.writers.spelling import as_text, content, joined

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
        if b"\n" in content(lines).to_pybytes():
            raise Error(f"Field {name!r} has a line break, which would make two records. "
                        f"Replace it, {_WAY_OUT}")  # fmt: skip
        return content(joined(lines, "\n"))

    def reader(self, schema: pa.Schema) -> tuple[str, dict[str, Any]]:
        return "text", {}
