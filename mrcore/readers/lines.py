"""Blocks of whole lines: how the text formats find their records from any byte of a file."""

from __future__ import annotations

import codecs
import io
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa

from mrcore.base.attempt import bad_input, current
from mrcore.base.errors import InputError
from mrcore.base.units import format_size
from mrcore.readers.files import BATCH_BYTES, MAX_RECORD, File, FileSource, Split
from mrcore.records.batches import Indices

SKIP = 'Pass on_error="skip" to leave such records out.'
ENCODING = 'Name the encoding of the file, such as encoding="cp1252" or encoding="utf-16".'
LINE_END = re.compile(rb"\r\n?|\n")

Reject = Callable[[InputError], None]
"""Told of each malformed record. It raises, or the record is left out."""


@dataclass(frozen=True)
class Block:
    """UTF-8 bytes of a file, and where they begin. A split that starts midway knows no `line`."""

    file: File
    data: bytes
    offset: int
    line: int | None

    def error(self, at: int, cause: str, advice: str) -> InputError:
        """The error for the record that begins at `data[at]`."""
        if self.line is None:
            return InputError(str(self.file), cause, byte=self.offset + at, advice=advice)
        line = self.line + int(self.bounds[:-1].searchsorted(at, "right")) - 1
        return InputError(str(self.file), cause, line=max(line, self.line), advice=advice)

    @cached_property
    def bounds(self) -> Indices:
        return line_bounds(self.data)

    def cut(self, start: int, stop: int | None = None) -> Block:
        line = None if self.line is None else self.line + _count_lines(self.data, start)
        return Block(self.file, self.data[start:stop], self.offset + start, line)

    def plus(self, data: bytes) -> Block:
        return Block(self.file, self.data + data, self.offset, self.line)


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

    def reject(self, error: InputError) -> None:
        bad_input(error, self.on_error)

    def overlook(self, error: InputError) -> None:
        """`reject` for a survey, which leaves the counting to the reading that follows it."""
        if self.on_error != "skip":
            raise error


def codec_name(encoding: str) -> str:
    """
    >>> codec_name("UTF8"), codec_name("utf-8-sig"), codec_name("Windows-1252")
    ('utf-8', 'utf-8', 'cp1252')
    """
    try:
        "".encode(encoding)
        return codecs.lookup(encoding).name.removesuffix("-sig")
    except LookupError:
        raise ValueError(f"{encoding!r} is not an encoding that Python knows.") from None


@contextmanager
def open_utf8(file: File, encoding: str, start: int = 0) -> Iterator[Callable[[int], bytes]]:
    """A function that reads the file as UTF-8. What cannot be decoded comes as invalid UTF-8."""
    with file.open() as stream:
        if start:
            stream.seek(start)
        text = io.TextIOWrapper(stream, encoding, errors="surrogateescape", newline="")

        def read(size: int) -> bytes:
            current().tick()  # a survey yields no batches to show that it is alive
            if encoding == "utf-8":
                return stream.read(size)
            return text.read(size).encode(errors="surrogatepass")

        try:
            yield read
        except UnicodeError as error:
            cause = f"the text is not {encoding} ({error})"
            raise InputError(str(file), cause, advice=ENCODING) from None


def line_blocks(
    split: Split, encoding: str, size: int, reject: Reject, line: int | None = None
) -> Iterator[Block]:
    """The lines that begin in the split, in blocks of about `size` bytes.

    Both ends of a split move on to the first line end at or after the byte before them, so the
    reader of one split stops exactly where the reader of the next one starts. A split that
    is known to start a `line` needs no such search.
    """
    line = line if split.start else 1
    held = Block(split.file, b"", split.start - (line is None), line)
    passing = line is None  # over the rest of a line that is not ours, or is too long
    stop = split.stop if split.stop is not None else 1 << 63
    with open_utf8(split.file, encoding, held.offset) as read:
        while held.offset < stop:
            chunk = read(
                max(min(size, stop - held.offset + 1024), min(len(held.data), BATCH_BYTES))
            )
            held = held.plus(chunk)
            data = held.data
            # A final CR may be half of a CRLF.
            sure = len(data) - (bool(chunk) and data.endswith(b"\r"))
            if not passing and sure > MAX_RECORD and not _has_line_end(data, MAX_RECORD + 1):
                reject(too_long(held, 0, SKIP))
                passing = True
            if passing:
                first = LINE_END.search(data, 0, sure)
                held, passing = held.cut(first.end() if first else sure), not first
                sure -= len(data) - len(held.data)
                data = held.data
            if held.offset >= stop:
                return
            if last := LINE_END.search(data, min(stop - 1 - held.offset, sure), sure):
                end = last.end()
            elif chunk:
                end = data.rfind(b"\n", 0, sure) + 1
                end = max(end, data.rfind(b"\r", end, sure) + 1)
            else:
                end = len(data)
            if end:
                yield held.cut(0, end)
                held = held.cut(end)
            if not chunk:
                return


def _has_line_end(data: bytes, stop: int) -> bool:
    return data.find(b"\n", 0, stop) >= 0 or data.find(b"\r", 0, stop) >= 0


def _count_lines(data: bytes, stop: int) -> int:
    feeds = int(np.count_nonzero(np.frombuffer(data, np.uint8)[:stop] == 10))
    return feeds + (len(_lone_returns(data[:stop])) if data.find(b"\r", 0, stop) >= 0 else 0)


def _lone_returns(data: bytes) -> Indices:
    view = np.frombuffer(data, np.uint8)
    returns = np.flatnonzero(view == 13)
    return returns.compress(view.take(returns + 1, mode="clip") != 10)


def line_bounds(data: bytes) -> Indices:
    r"""Where each line begins, and where the last one ends.

    >>> line_bounds(b"a\r\nb\rc\nd").tolist()
    [0, 3, 5, 7, 8]
    """
    ends = np.flatnonzero(np.frombuffer(data, np.uint8) == 10)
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


def without_bom(block: Block) -> Block:
    marked = block.offset == 0 and block.data.startswith(codecs.BOM_UTF8)
    return block.cut(len(codecs.BOM_UTF8)) if marked else block


def too_long(block: Block, at: int, advice: str) -> InputError:
    return block.error(at, f"a record is over the limit of {format_size(MAX_RECORD)}", advice)


def undecodable(block: Block, at: int, encoding: str) -> InputError:
    return block.error(at, f"the text is not {encoding}", ENCODING)
