"""A window that slides over a file, and shows it as UTF-8."""

from __future__ import annotations

import codecs
import re
from typing import IO

from mrcore.engine.attempt import current
from mrcore.formats.text.lines import INVALID

BLOCK = 512 << 10
"""Read at a time: few enough bytes to be still in the processor's cache when they are scanned."""


class Window:
    """Holds `data`, the bytes from offset `base` to `end`. One buffer is filled over and over."""

    def __init__(self, stream: IO[bytes], offset: int = 0) -> None:
        self.stream, self.base, self.end = stream, offset, offset
        self.data = self._buffer = memoryview(b"")
        self.at_end = False
        self._decoder: codecs.IncrementalDecoder | None = None
        self._decoded = memoryview(b"")
        if offset:
            stream.seek(offset)

    def need(self, start: int, size: int) -> int:
        """Hold `size` bytes from `start` on, and return how many: fewer if the file ends first.

        What lies before `start` may be dropped.
        """
        if start + size > self.end and not self.at_end:
            kept, goal = self.data[start - self.base :], max(size, BLOCK)
            if goal > len(self._buffer):
                self._buffer = memoryview(bytearray(goal))
            held = len(kept)
            self._buffer[:held] = kept
            while held < size and not self.at_end:
                current().tick()
                count = self._read_into(self._buffer[held:goal])
                held, self.at_end = held + count, not count
            self.data, self.base, self.end = self._buffer[:held], start, start + held
        return min(size, self.end - start)

    def peek(self, start: int, size: int) -> memoryview:
        size = self.need(start, size)
        return self.data[start - self.base :][:size]

    def find(self, pattern: re.Pattern[bytes], start: int, stop: int) -> int:
        """The offset of the next match of a short pattern, else `stop` or the end of the file."""
        overlap = len(pattern.pattern)
        while start < stop:
            last = self.need(start, 2 * overlap) < 2 * overlap
            sure = self.end if last else self.end - overlap
            match = pattern.search(self.data, start - self.base, stop - self.base + overlap)
            if match and self.base + match.start() < sure:
                return min(self.base + match.start(), stop)
            start = sure
            if last:
                break
        return min(start, stop)

    def recode(self, encoding: str) -> None:
        """Take the file to be in another encoding. Only for a window still at its start."""
        self._decoder = codecs.getincrementaldecoder(encoding)(INVALID)
        self._decoded = _as_utf8(self._decoder, bytes(self.data), False)
        self.data, self.end, self.at_end = memoryview(b""), 0, False

    def _read_into(self, target: memoryview) -> int:
        if not self._decoder:
            return int(self.stream.readinto(target))  # type: ignore[attr-defined]
        while not self._decoded:
            raw = self.stream.read(BLOCK)
            self._decoded = _as_utf8(self._decoder, raw, not raw)
            if not raw:
                break
        count = min(len(target), len(self._decoded))
        target[:count], self._decoded = self._decoded[:count], self._decoded[count:]
        return count


def _as_utf8(decoder: codecs.IncrementalDecoder, raw: bytes, last: bool) -> memoryview:
    return memoryview(decoder.decode(raw, last).encode("utf-8", "surrogatepass"))
