"""Blocks of whole lines: how the text formats find their records from any byte of a file."""

from __future__ import annotations

import bisect
import codecs
import io
import itertools
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import IO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mrcore.arrays.batches import Indices
from mrcore.arrays.loops import loops
from mrcore.engine.attempt import bad_input, current, tally
from mrcore.formats.files.compression import signature_of
from mrcore.formats.files.splits import (
    BATCH_BYTES,
    MAX_RECORD,
    TOO_LONG,
    File,
    FileSource,
    Split,
    misnamed,
)
from mrcore.formats.text.locations import SKIP, Fault, Place, Reject, count_lines

ENCODING = 'Name the encoding of the file, such as encoding="cp1252" or encoding="utf-16".'

UNDECODABLE = "\udcff".encode("utf-8", "surrogatepass")
"""Stands for damage in another encoding. As invalid UTF-8, this gets its record reported."""

_PEEK = 4096

INVALID = "mrcore.invalid"
codecs.register_error(INVALID, lambda error: ("\udcff", error.end))


@dataclass(frozen=True)
class Block:
    """UTF-8 bytes of a file, and where they begin. A split that starts midway knows no `line`."""

    file: File
    data: bytes
    offset: int
    line: int | None

    def place(self, at: int) -> Place:
        """The place of `data[at]`."""
        if self.line is None:
            return Place(self.file, byte=self.offset + at)
        lines_before = int(self.bounds[1:-1].searchsorted(at, "right")) if at else 0
        return Place(self.file, self.line + lines_before)

    def fault(self, at: int, cause: str, advice: str) -> Fault:
        return Fault(self.place(at), cause, advice)

    @cached_property
    def bounds(self) -> Indices:
        return line_bounds(self.data)

    def lines(self) -> pa.Array:
        """The lines as bytes, without their ends."""
        return pc.ascii_rtrim(pieces(self.data, self.bounds), "\r\n").view(pa.binary())

    def cut(self, start: int, stop: int | None = None) -> Block:
        line = self.line and self.line + (count_lines(self.data, start) if start else 0)
        return Block(self.file, self.data[start:stop], self.offset + start, line)

    def plus(self, data: bytes) -> Block:
        return Block(self.file, self.data + data, self.offset, self.line)


@dataclass(frozen=True)
class JoinedBlock(Block):
    """Blocks of several files end to end, so that they are parsed in one call."""

    parts: Sequence[Block]
    starts: Sequence[int]

    @classmethod
    def of(cls, parts: Sequence[Block]) -> JoinedBlock:
        starts = list(itertools.accumulate((len(part.data) for part in parts), initial=0))
        return cls(parts[0].file, b"".join(part.data for part in parts), 0, None, parts, starts)

    def place(self, at: int) -> Place:
        index = bisect.bisect_right(self.starts, at) - 1
        return self.parts[index].place(at - self.starts[index])


class EncodedSource(FileSource):
    """Files of characters. Any encoding but UTF-8 is decoded as a stream, and so is not split."""

    block_size = BATCH_BYTES

    def __init__(
        self,
        files: list[File],
        types: dict[str, pa.DataType],
        on_error: str = "raise",
        *,
        encoding: str = "utf-8",
    ) -> None:
        super().__init__(files, types, on_error)
        self.encoding = codec_name(encoding)

    def splittable(self, file: File) -> bool:
        return self.encoding == "utf-8" and super().splittable(file)

    def reject(self, fault: Fault, counter: str = "MALFORMED_RECORDS") -> None:
        error = fault.as_found() if self.on_error == "skip" else fault.error()
        bad_input(error, self.on_error, counter)

    def repaired(self, data: bytes, place: Place) -> bytes:
        """Invalid text with U+FFFD for each bad character, if bad input is to be skipped."""
        fault = undecodable(place, self.encoding)
        if self.on_error != "skip":
            way = ' If only a few characters are bad, on_error="skip" reads each as U+FFFD.'
            raise place.error(fault.cause, ENCODING + way)
        mark = "\ufffd".encode()
        valid = data.replace(UNDECODABLE, mark).decode(errors="replace").encode()
        tally("BAD_CHARACTERS", valid.count(mark) - data.count(mark))
        where = fault.as_found().place
        current().note(f"{where}: {fault.cause}. Each bad character was read as U+FFFD.")
        return valid


def codec_name(encoding: str) -> str:
    """Python's own name for an encoding, so that two names for one compare equal.

    >>> codec_name("UTF8"), codec_name("utf-8-sig"), codec_name("Windows-1252")
    ('utf-8', 'utf-8', 'cp1252')
    """
    try:
        "".encode(encoding)
        return codecs.lookup(encoding).name.removesuffix("-sig")
    except LookupError:
        raise ValueError(f"{encoding!r} is not an encoding that Python knows.") from None


@contextmanager
def open_utf8(
    file: File, encoding: str, start: int = 0, until: int | None = None
) -> Iterator[Callable[[int], bytes]]:
    """A function that reads the file as UTF-8. What cannot be decoded comes as invalid UTF-8."""
    with file.open(until) as stream:
        if start:
            stream.seek(start)
        text = io.TextIOWrapper(stream, encoding, errors=INVALID, newline="")

        near = file.location.local_path and not file.compression

        def read(size: int) -> bytes:
            current().tick()  # inference yields no batches to show that it is alive
            if encoding == "utf-8":
                return stream.read(_to_line_end(stream, size) if near else size)
            return text.read(size).encode(errors="surrogatepass")

        try:
            yield read
        except UnicodeError as error:
            raise Place(file).error(f"the text is not {encoding} ({error})", ENCODING) from None


def _to_line_end(stream: IO[bytes], size: int) -> int:
    """A little less than `size`, if a line ends there. Then a block is used as read, not copied."""
    if size < 16 * _PEEK:
        return size
    start = stream.tell()
    stream.seek(start + size - _PEEK)
    found = stream.read(_PEEK).rfind(b"\n")
    stream.seek(start)
    return size if found < 0 else size - _PEEK + found + 1


def line_blocks(
    split: Split,
    encoding: str,
    size: int,
    reject: Reject,
    line: int | None = None,
    ahead: bool = True,
) -> Iterator[Block]:
    """The lines that begin in the split, in blocks of about `size` bytes.

    Both ends of a split move on to the first line end at or after the byte before them, so the
    reader of one split stops exactly where the reader of the next one starts. A split that
    is known to start a `line` needs no such search. With `ahead=False`, a store is not asked for
    more than is read, which suits a caller that may stop early.
    """
    line = line if split.start else 1
    start = split.start - 1 if line is None else split.start
    with open_utf8(split.file, encoding, start, split.stop if ahead else 0) as read:
        yield from cut_lines(read, Block(split.file, b"", start, line), split.stop, size, reject)


def cut_lines(
    read: Callable[[int], bytes], start: Block, stop: int | None, size: int, reject: Reject
) -> Iterator[Block]:
    """Blocks of the lines that begin before `stop`. `start` is empty, and says where `read` is."""
    file, offset, line = start.file, start.offset, start.line
    passing = line is None  # over the rest of a line that is not ours, or is too long
    stop = 1 << 63 if stop is None else stop
    held: list[bytes | memoryview] = []  # the bytes from `offset` on, which have no line end
    length, last_return, more = 0, b"", True
    while more and offset < stop:
        chunk = read(max(min(size, stop - offset + 1024), min(length, BATCH_BYTES)))
        chunk, last_return, more = last_return + chunk, b"", bool(chunk)
        if more and chunk.endswith(b"\r"):  # it may be half of a CRLF
            chunk, last_return = chunk[:-1], b"\r"
        first_stop, first_end = line_end(chunk) or (len(chunk), 0)
        if not passing and length + first_stop > MAX_RECORD:
            reject(too_long(Block(file, b"", offset, line), 0, SKIP))
            passing = True
        if passing:
            offset += length + (first_end or len(chunk))
            held, length, chunk = [], 0, chunk[first_end or len(chunk) :]
            passing, line = not first_end, line and line + bool(first_end)
        if offset >= stop:
            return
        _, end = line_end(chunk, max(stop - 1 - offset - length, 0)) or (0, last_line_end(chunk))
        if end or not more:
            as_read = end == len(chunk) and not length
            data = (
                chunk if as_read else b"".join([*held, memoryview(chunk)[: end if more else None]])
            )
            if data:
                yield Block(file, data, offset, line)
            offset, line = offset + len(data), line and line + count_lines(data)
            held, length, chunk = [], 0, chunk[end:]
        held.append(chunk)
        length += len(chunk)


def enlarged(blocks: Iterator[Block], size: int) -> Iterator[Block]:
    """Consecutive blocks joined until each holds about `size` bytes."""
    for first in blocks:
        more, length = [], len(first.data)
        while length < size and (block := next(blocks, None)):
            more.append(block.data)
            length += len(block.data)
        yield first.plus(b"".join(more))


def line_end(data: bytes, start: int = 0) -> tuple[int, int] | None:
    r"""Where the first line end from `start` begins and ends.

    >>> line_end(b"ab\r\nc"), line_end(b"ab\r\nc", 4)
    ((2, 4), None)
    """
    start = min(start, len(data))
    feed = data.find(b"\n", start)
    if (at := data.find(b"\r", start, feed if feed >= 0 else None)) >= 0:
        return at, feed + 1 if feed == at + 1 else at + 1
    return (feed, feed + 1) if feed >= 0 else None


def last_line_end(data: bytes, stop: int | None = None) -> int:
    """Just past the last line end before `stop`, or 0."""
    end = data.rfind(b"\n", 0, stop) + 1
    return max(end, data.rfind(b"\r", end, stop) + 1)


def _lone_returns(data: bytes) -> Indices:
    view = np.frombuffer(data, np.uint8)
    returns = np.flatnonzero(view == ord("\r"))
    return returns.compress(view.take(returns + 1, mode="clip") != ord("\n"))


def line_bounds(data: bytes) -> Indices:
    r"""Where each line begins, and where the last one ends.

    >>> line_bounds(b"a\r\nb\rc\nd").tolist()
    [0, 3, 5, 7, 8]
    """
    ends = loops.find_byte(data, ord("\n"))
    if b"\r" in data and len(returns := _lone_returns(data)):
        ends = np.sort(np.concatenate([ends, returns]))
    unfinished = [len(data)] if data and data[-1] not in b"\r\n" else []
    return np.concatenate([[0], ends + 1, np.array(unfinished, np.int64)])


def pieces(data: bytes, bounds: Indices) -> pa.Array:
    """The bytes between consecutive bounds as text, neither copied nor checked."""
    buffers = [None, pa.py_buffer(bounds.astype(np.int32)), pa.py_buffer(data)]
    return pa.Array.from_buffers(pa.string(), len(bounds) - 1, buffers)


def is_utf8(data: bytes) -> bool:
    try:
        pieces(data, np.array([0, len(data)])).validate(full=True)
    except pa.ArrowInvalid:
        return False
    return True


def text_of(block: Block) -> Block:
    """The block without a byte order mark. Raises if it begins a file that is plainly not text."""
    if block.offset:
        return block
    if found := signature_of(block.data):
        raise misnamed(block.file, found, "text")
    return block.cut(len(codecs.BOM_UTF8)) if block.data.startswith(codecs.BOM_UTF8) else block


def too_long(block: Block, at: int, advice: str) -> Fault:
    return block.fault(at, TOO_LONG, advice)


def undecodable(place: Place, encoding: str) -> Fault:
    return Fault(place, f"the text is not {encoding}", ENCODING)
