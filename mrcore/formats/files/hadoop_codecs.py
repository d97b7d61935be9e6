"""Hadoop's own compressed files, which the `snzip` and `lz4` programs do not write.

A `.deflate` file is a zlib stream. A `.snappy` or `.lz4` file is a row of blocks, with no header
and no checksum. Each length is four bytes, most significant first:

    block = unpacked length, then chunks until they have unpacked to that length
    chunk = packed length, then that many bytes of raw Snappy or LZ4
"""

from __future__ import annotations

import io
import zlib
from collections.abc import Generator
from typing import IO, Any

import lz4.block
import pyarrow as pa

LARGEST_CHUNK = 128 << 20
"""We refuse a larger one. Hadoop's are at most 256 KB unless it is told otherwise."""

_BLOCK = 128 << 10
"""What we pack at a time. Packed or not, it fits the 256 KB that Hadoop reads it into."""


def unpack_blocks(packed: IO[bytes], codec: str) -> Generator[bytes, None, None]:
    """The content of a `.snappy` or `.lz4` file. Raises ValueError if it is not one."""
    unpack = _unpack_snappy if codec == "snappy" else _unpack_lz4
    while header := packed.read(4):
        left = int.from_bytes(header + _exactly(packed, 4 - len(header)))
        while left:
            size = int.from_bytes(_exactly(packed, 4))
            if not 0 < size <= LARGEST_CHUNK:
                raise ValueError(f"a chunk claims to have {size:,} bytes")
            content = unpack(_exactly(packed, size), min(left, LARGEST_CHUNK))
            left -= len(content)
            yield content


def _exactly(packed: IO[bytes], size: int) -> bytes:
    if len(data := packed.read(size)) < size:
        raise ValueError("it ends too soon")
    return data


def _unpack_snappy(chunk: bytes, most: int) -> bytes:
    size = 0
    for index, byte in enumerate(chunk[:5]):  # its unpacked length, seven bits to a byte
        size |= (byte & 0x7F) << (7 * index)
        if byte < 0x80:
            break
    if size > most:
        raise ValueError("a chunk is longer than its block")
    try:
        content: bytes = pa.decompress(chunk, size, "snappy", asbytes=True)
    except OSError as error:
        raise ValueError(error) from None
    return content


def _unpack_lz4(chunk: bytes, most: int) -> bytes:
    try:
        content: bytes = lz4.block.decompress(chunk, uncompressed_size=most)
    except lz4.block.LZ4BlockError:
        raise ValueError("a chunk cannot be decoded") from None
    return content


class Packer(io.RawIOBase):
    """Compresses what is written to it as Hadoop does. Closing it leaves `file` open."""

    def __init__(self, file: IO[bytes], codec: str) -> None:
        self.file, self.codec = file, codec
        self.deflater = zlib.compressobj(4) if codec == "deflate" else None

    def writable(self) -> bool:
        return True

    def write(self, content: Any) -> int:
        view = memoryview(content).cast("B")
        for start in range(0, len(view), _BLOCK):
            self.file.write(self._packed(view[start : start + _BLOCK]))
        return len(view)

    def _packed(self, block: memoryview) -> bytes:
        if self.deflater:
            return self.deflater.compress(block)
        chunk: bytes
        if self.codec == "snappy":
            chunk = pa.compress(block, "snappy", asbytes=True)
        else:
            chunk = lz4.block.compress(block, store_size=False)
        return len(block).to_bytes(4) + len(chunk).to_bytes(4) + chunk

    def close(self) -> None:
        try:
            if self.deflater and not self.closed:
                self.file.write(self.deflater.flush())
        finally:
            super().close()
