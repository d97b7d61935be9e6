"""Text files: one record a line."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import pyarrow as pa

from mrcore.arrays.batches import Batches, batch_of, binary
from mrcore.engine.attempt import current
from mrcore.formats.files.splits import File, Split
from mrcore.formats.text.lines import EncodedSource, is_utf8, line_blocks, text_of


class TextSource(EncodedSource):
    """One field, `line`, without its LF, CR or CRLF. As `bytes`, it is not decoded at all."""

    def __init__(
        self,
        files: list[File],
        types: dict[str, pa.DataType],
        on_error: str = "raise",
        *,
        encoding: str = "utf-8",
    ) -> None:
        super().__init__(files, types, on_error, encoding=encoding)
        self.kind = types.get("line", pa.string())
        if set(types) - {"line"} or self.kind not in (pa.string(), pa.binary()):
            raise ValueError(
                'Text has one field. Pass types={"line": str} or types={"line": bytes}.'
            )
        if self.kind == pa.binary() and self.encoding != "utf-8":
            raise ValueError("Lines of bytes are not decoded, so they take no encoding=.")
        self.schema = pa.schema({"line": self.kind})

    def splits(self, size: int) -> Sequence[Any]:
        # Lines of bytes are for Hadoop Streaming, whose programs expect a task for each file.
        return self.pieces(size) if self.kind == pa.binary() else super().splits(size)

    def read_piece(self, split: Split, fields: Sequence[str] | None) -> Batches:
        current().input_range = split.input_range
        decoded = self.kind == pa.string()
        for block in line_blocks(split, self.encoding, self.block_size, self.reject):
            block = text_of(block) if decoded else block
            lines = block.lines()
            if decoded and not is_utf8(block.data):
                texts = zip(lines.to_pylist(), block.bounds.tolist(), strict=False)
                lines = binary(
                    [t if is_utf8(t) else self.repaired(t, block.place(at)) for t, at in texts]
                )
            yield batch_of({"line": lines.view(self.kind)})
