"""Text files: one record a line."""

from __future__ import annotations

import itertools
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mrcore.base.attempt import current
from mrcore.readers.files import File, Split
from mrcore.readers.lines import (
    EncodedSource,
    is_utf8,
    line_blocks,
    pieces,
    undecodable,
    without_bom,
)
from mrcore.records.batches import Batches, array, batch_of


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
            raise ValueError('Text has one field, so types= is {"line": str} or {"line": bytes}.')
        if self.kind == pa.binary() and self.encoding != "utf-8":
            raise ValueError("Lines of bytes are not decoded, so they take no encoding=.")
        self.schema = pa.schema({"line": self.kind})

    def read(self, split: Split, fields: Sequence[str] | None) -> Batches:
        current().input_file = str(split.file)
        decoded = self.kind == pa.string()
        for block in line_blocks(split, self.encoding, self.block_size, self.reject):
            block = without_bom(block) if decoded else block
            bounds = block.bounds
            lines = pc.ascii_rtrim(pieces(block.data, bounds), "\r\n")
            if decoded and not is_utf8(block.data):
                good = np.ones(len(lines), bool)
                for row, (start, stop) in enumerate(itertools.pairwise(bounds.tolist())):
                    if not is_utf8(block.data[start:stop]):
                        self.reject(undecodable(block, start, self.encoding))
                        good[row] = False
                lines = lines.filter(array(good))
            yield batch_of({"line": lines.view(self.kind)})
