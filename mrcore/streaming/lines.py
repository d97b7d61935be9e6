"""Lines of bytes: from a stream to Arrow arrays and back, and cut into keys and values."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
import numpy.typing as npt
import pyarrow as pa
import pyarrow.compute as pc

from mrcore.arrays.batches import binary, unpacked
from mrcore.errors import Error
from mrcore.formats.files.splits import BATCH_BYTES, MAX_RECORD, File
from mrcore.formats.text.lines import Block, cut_lines
from mrcore.formats.text.locations import Fault
from mrcore.plan import array, format_size, numbers
from mrcore.stores.storage import Location

Places = npt.NDArray[np.int64]
Bytes = npt.NDArray[np.uint8]


def pieces(data: Bytes, starts: Places, stops: Places) -> pa.Array:
    """These ranges of the bytes, which follow one another and do not overlap."""
    bounds = np.append(np.stack([starts, stops], axis=1), len(data)).astype(np.int32)
    buffers = [None, pa.py_buffer(bounds), pa.py_buffer(data)]
    with_gaps = pa.Array.from_buffers(pa.binary(), len(bounds) - 1, buffers)
    return with_gaps.take(array(np.arange(0, len(with_gaps), 2)))


def constant(text: bytes) -> pa.Scalar:
    """Bytes as a scalar. `pa.scalar` would import pandas."""
    return binary([text])[0]


def joined(*parts: pa.Array | bytes) -> pa.Array:
    """The parts of each record, end to end."""
    columns = [constant(part) if isinstance(part, bytes) else part for part in parts]
    return pc.binary_join_element_wise(*columns, constant(b""))


def split_lines(chunks: Iterable[bytes]) -> Iterator[pa.Array]:
    r"""The lines of a stream, in at least one array. They end at LF, CR or CRLF.

    >>> pa.chunked_array(split_lines([b"a\r", b"\nb\rc\n\n", b"d"])).to_pylist()
    [b'a', b'b', b'c', b'', b'd']
    """
    remaining = iter(chunks)

    def read(size: int) -> bytes:
        held = bytearray()
        while len(held) < size and (chunk := next(remaining, None)) is not None:
            held += chunk
        return bytes(held)

    def refuse(fault: Fault) -> None:
        raise Error(f"A program wrote a line of more than {format_size(MAX_RECORD)}.")

    start = Block(File(Location("a program's output"), 0), b"", 0, 1)
    blocks = cut_lines(read, start, None, BATCH_BYTES, refuse)
    yield next(blocks, start).lines()
    yield from map(Block.lines, blocks)


@dataclass(frozen=True)
class Cut:
    """Cuts a line at the Nth separator. A line with fewer separators is all key.

    >>> [part.to_pylist() for part in Cut(b".", 2)(pa.array([b"a.b.c.d", b"a.b"]))]
    [[b'a.b', b'a.b'], [b'c.d', b'']]
    """

    separator: bytes
    fields: int

    def __call__(self, lines: pa.Array) -> tuple[pa.Array, pa.Array]:
        data, bounds = unpacked(lines)
        starts, stops = bounds[:-1], bounds[1:]
        parts = pc.split_pattern(lines, self.separator, max_splits=self.fields)
        ends = numbers(parts.offsets)
        has_value = np.diff(ends) > self.fields
        values = stops - has_value * numbers(pc.binary_length(parts.values))[ends[1:] - 1]
        keys = pieces(data, starts, values - has_value * len(self.separator))
        return keys, pieces(data, values, stops)
