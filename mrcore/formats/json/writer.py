"""JSON Lines, and one JSON array with a record on each line."""

from __future__ import annotations

from typing import IO, Any

import pyarrow as pa

from mrcore.arrays.batches import Batch, Batches, slices
from mrcore.formats.files.format import TEXT_BYTES, Format, TextFormat
from mrcore.formats.formatting import content, json_objects


class JsonLines(TextFormat):
    extension = "jsonl"

    def records(self, batch: Batch) -> pa.Buffer:
        return content(json_objects(batch.schema.names, batch.columns, len(batch), after="\n"))

    def reader(self, schema: pa.Schema) -> tuple[str, dict[str, Any]]:
        return "jsonl", {}


class JsonArray(Format):
    extension = "json"

    def encode(self, batches: Batches, schema: pa.Schema, out: IO[bytes]) -> None:
        out.write(b"[")
        pieces = (piece for batch in batches for piece in slices(batch, TEXT_BYTES))
        for index, piece in enumerate(pieces):
            text = content(json_objects(schema.names, piece.columns, len(piece), before=",\n"))
            out.write(text if index else text[1:])
        out.write(b"\n]\n")

    def reader(self, schema: pa.Schema) -> tuple[str, dict[str, Any]]:
        return "json", {}
