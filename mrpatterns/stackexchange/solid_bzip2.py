"""The BZip2 streams of a `.7z` archive, decoded on every core.

py7zr reads the archive's index, and would decode on one core. BZip2's blocks do not depend on each
other, so indexed_bzip2 decodes them side by side and checks each block's checksum. Each member's
checksum is checked here.
"""

from __future__ import annotations

import io
import zlib
from collections.abc import Container, Generator, Iterator
from typing import Any, BinaryIO

SMALLEST = 256 << 10
"""A smaller archive has only a block or two, so more cores gain nothing."""

_BZIP2 = b"\x04\x02\x02"
_CHUNK = 1 << 20


def is_solid_bzip2(archive: Any) -> bool:
    """Whether py7zr's open archive is large, plain BZip2, with a checksum for each member."""
    if (streams := archive.header.main_streams) is None:
        return False
    methods = [
        [coder["method"] for coder in folder.coders] for folder in streams.unpackinfo.folders
    ]
    return (
        all(method == [_BZIP2] for method in methods)
        and sum(streams.packinfo.packsizes) >= SMALLEST
        and all(member.emptystream or member.crc32 is not None for member in archive.files)
    )


def members(
    archive: Any, file: BinaryIO, wanted: Container[str]
) -> Generator[tuple[str, Iterator[bytes]], None, None]:
    """The name and content of each wanted member. Read each content through before the next."""
    import indexed_bzip2

    for member in archive.files:
        if member.emptystream and member.filename in wanted:
            yield member.filename, iter(())
    packed = archive.header.main_streams.packinfo
    start = archive.afterheader + packed.packpos
    # In 7z's terms, a "folder" is one stream, which holds several members end to end.
    folders = archive.header.main_streams.unpackinfo.folders
    for folder, size in zip(folders, packed.packsizes, strict=True):
        with indexed_bzip2.open(_Range(file, start, size), parallelization=0) as stream:
            for member in archive.files:
                if member.emptystream or member.folder is not folder:
                    continue
                content = _content(stream, member)
                if member.filename in wanted:
                    yield member.filename, content
                for _ in content:  # the stream cannot skip ahead
                    pass
        start += size


def _content(stream: BinaryIO, member: Any) -> Iterator[bytes]:
    left, checksum = member.uncompressed, 0
    while left and (chunk := stream.read(min(left, _CHUNK))):
        left, checksum = left - len(chunk), zlib.crc32(chunk, checksum)
        yield chunk
    if left or checksum != member.crc32:
        raise ValueError(f"the checksum of {member.filename} is wrong")


class _Range(io.RawIOBase):
    """Some bytes of a file, as a file."""

    def __init__(self, file: BinaryIO, start: int, size: int) -> None:
        self.file, self.start, self.size, self.position = file, start, size, 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        origins = {io.SEEK_SET: 0, io.SEEK_CUR: self.position, io.SEEK_END: self.size}
        self.position = origins[whence] + offset
        return self.position

    def readinto(self, buffer: Any) -> int:
        self.file.seek(self.start + self.position)
        data = self.file.read(max(min(len(buffer), self.size - self.position), 0))
        buffer[: len(data)] = data
        self.position += len(data)
        return len(data)
