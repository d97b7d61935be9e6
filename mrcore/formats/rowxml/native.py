"""The C scanner behind the interface of its twin. Importing this fails if it was not built."""

from __future__ import annotations

import struct

import pyarrow as pa

from mrcore.formats.rowxml import _scan
from mrcore.formats.rowxml.twin import LIST, TEXT, TYPES, WORD


class Scanner:
    def __init__(self, row: str, columns: list[tuple[str, int]], mode: int) -> None:
        self.scanner, self.columns = _scan.Scanner(row, columns, mode), columns

    def scan(
        self, data: memoryview, base: int, start: int, stop: int
    ) -> tuple[int, list[tuple[int, int]]]:
        stopped, faults = self.scanner.scan(data, base, start, stop)
        return stopped, list(struct.iter_unpack("qq", faults))

    def take(self) -> tuple[int, int, list[pa.Array]]:
        rows, lone_surrogates, columns = self.scanner.take(pa.allocate_buffer)
        arrays = []
        for (_, kind), column in zip(self.columns, columns, strict=True):
            nulls, valid, values, items, text = column
            buffers, children = [valid, values], None
            if kind == LIST:
                count = len(items) // 4 - 1
                children = [pa.Array.from_buffers(pa.string(), count, [None, items, text])]
            elif kind in (TEXT, WORD):
                buffers.append(text)
            arrays.append(pa.Array.from_buffers(TYPES[kind], rows, buffers, nulls, 0, children))
        return rows, lone_surrogates, arrays

    def held(self) -> int:
        return self.scanner.held()

    def found(self) -> list[tuple[str, int]]:
        return self.scanner.found()
