"""Unpacking a compressed stream. It is read to its last byte, and every checksum is checked."""

from __future__ import annotations

import io
import sys
from collections.abc import Generator
from typing import IO, Any

Chunks = Generator[bytes, None, None]

PARALLEL_BZIP2 = 256 << 10
"""A smaller file is one or two blocks, so more threads would not help."""

_PACKED_CHUNK, _UNPACKED_CHUNK = 256 << 10, 1 << 20

_SIGNATURES = {
    b"\x1f\x8b\x08": "gzip",
    b"\xfd7zXZ\0": "xz",
    b"\x28\xb5\x2f\xfd": "zstd",
    b"\x04\x22\x4d\x18": "in the LZ4 frame format",
    b"\x89LZO": "LZO",
    b"\xff\x06\0\0sNaPpY": "in the Snappy frame format",
    b"\x1f\x9d": "Unix compress",
    b"PK\x03\x04": "ZIP",
    b"7z\xbc\xaf\x27\x1c": "7z",
    b"PAR1\x15": "Parquet",
    b"SEQ\x06": "a SequenceFile",
    b"RCF\x01": "an RCFile",
    b"Obj\x01": "Avro",
    **{b"BZh%d1AY&SY" % level: "bz2" for level in range(1, 10)},
}


class Damaged(Exception):
    """The stream is cut short, damaged, or not of its compression."""


def signature_of(start: bytes) -> str | None:
    """What the first bytes of a file show it to be. This is for messages, never for choosing."""
    if start.startswith(b"ORC") and min(start[:16]) < ord("\t"):  # text may begin with ORC too
        return "ORC"
    return next((name for mark, name in _SIGNATURES.items() if start.startswith(mark)), None)


def unpacked(packed: IO[bytes], compression: str, parallel: bool = False) -> IO[bytes]:
    """The content of a stream. With `parallel`, which needs cheap seeks, BZip2 uses every core."""
    if compression in ("snappy", "lz4"):
        chunks = _hadoop_blocks(packed, compression)
    elif parallel and compression == "bz2":
        chunks = _parallel_bzip2(packed)
    else:
        chunks = _members(packed, compression)
    return io.BufferedReader(_Stream(chunks), 1 << 16)


def _hadoop_blocks(packed: IO[bytes], codec: str) -> Chunks:
    from mrcore.formats.files.hadoop_codecs import unpack_blocks

    try:
        yield from unpack_blocks(packed, codec)
    except ValueError as error:
        raise Damaged(error) from None


def _members(packed: IO[bytes], compression: str, data: bytes = b"") -> Chunks:
    """Members follow one another, as after `cat`, and a tape or a disk may pad them with zeros.

    Python's own file classes would take a damaged later member for the end of the file.
    """
    while True:
        decoder, errors = _decoder(compression)
        while not decoder.eof:
            try:
                content = decoder.decompress(data, _UNPACKED_CHUNK)
            except errors as error:
                raise Damaged(error) from None
            yield content
            data = getattr(decoder, "unconsumed_tail", b"")  # only zlib hands its input back
            starved = not (content or data or decoder.eof)
            if starved and not (data := packed.read(_PACKED_CHUNK)):
                raise Damaged("it ends too soon")
        if not (data := _after_zeros(decoder.unused_data, packed)):
            return


def _after_zeros(data: bytes, packed: IO[bytes]) -> bytes:
    """The next bytes from the first that is not zero on. Empty at the end of the stream."""
    while not (data := data.lstrip(b"\0")):
        if not (data := packed.read(_PACKED_CHUNK)):
            break
    return data


def _decoder(compression: str) -> tuple[Any, type[Exception]]:
    """A decoder for one member, and the error that it raises."""
    if compression in ("gzip", "deflate"):
        import zlib

        return zlib.decompressobj(wbits=31 if compression == "gzip" else 15), zlib.error
    if compression == "bz2":
        import bz2

        return bz2.BZ2Decompressor(), OSError
    if compression == "xz":
        import lzma

        return lzma.LZMADecompressor(), lzma.LZMAError
    if sys.version_info >= (3, 14):
        from compression import zstd
    else:
        from backports import zstd

    # `zstd --long=31`, as for Reddit's dumps, needs a window of 2 GB. The default limit is 128 MB.
    options = {int(zstd.DecompressionParameter.window_log_max): 31}
    return zstd.ZstdDecompressor(options=options), zstd.ZstdError


def _parallel_bzip2(packed: IO[bytes]) -> Chunks:
    import indexed_bzip2

    try:
        with indexed_bzip2.open(packed, parallelization=0) as content:
            while chunk := content.read(_UNPACKED_CHUNK):
                yield chunk
            blocks = sorted(content.block_offsets())
    except (RuntimeError, ValueError) as error:
        raise Damaged(str(error).replace("std::exception", "it ends too soon")) from None
    # The library stops, with only a warning, at whatever does not begin a stream.
    packed.seek(_checked_end(packed, blocks))
    if rest := _after_zeros(b"", packed):
        yield from _members(packed, "bz2", rest)


def _checked_end(packed: IO[bytes], blocks: list[int]) -> int:
    """The byte at which the last whole stream ends, given the bit at which each block begins.

    The library checks each block's checksum, but not that of a stream, which is made from them
    and so shows whether a block was passed over.
    """
    combined, end = 0, 0
    for bit in blocks:
        packed.seek(bit // 8)
        header = int.from_bytes(packed.read(11).ljust(11, b"\0")) >> (8 - bit % 8)
        mark, checksum = (header >> 32) & (2**48 - 1), header & (2**32 - 1)
        if mark == 0x314159265359:  # a block
            combined = ((combined << 1 | combined >> 31) & (2**32 - 1)) ^ checksum
        elif mark == 0x177245385090:  # the end of a stream
            if checksum != combined:
                raise Damaged("the checksum of a stream is wrong")
            combined, end = 0, (bit + 80 + 7) // 8
    if combined:
        raise Damaged("it ends too soon")
    return end


class _Stream(io.RawIOBase):
    """Chunks of bytes as a file."""

    def __init__(self, chunks: Chunks) -> None:
        self.chunks, self.held = chunks, memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        while not self.held:
            if (chunk := next(self.chunks, None)) is None:
                return 0
            self.held = memoryview(chunk)
        count = min(len(buffer), len(self.held))
        buffer[:count], self.held = self.held[:count], self.held[count:]
        return count

    def close(self) -> None:
        self.chunks.close()
        super().close()
