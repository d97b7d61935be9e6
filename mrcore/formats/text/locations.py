"""Where in a file something is, and what is wrong there."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mrcore.arrays.loops import loops
from mrcore.engine.attempt import current
from mrcore.errors import InputError
from mrcore.formats.files.splits import BATCH_BYTES, File

SKIP = 'Pass on_error="skip" to leave such records out.'

_LINES_WITHIN = 1 << 30
"""Further into a file, a message gives the byte: its line would take too long to count."""


@dataclass(frozen=True)
class Place:
    """A task that begins in the middle of a file knows only the `byte`."""

    file: File
    line: int | None = None
    byte: int | None = None

    def with_line(self) -> Place:
        """This reads the file up to the place, so it is for a message that is given once."""
        if self.byte is None or self.byte > _LINES_WITHIN or self.file.location.store.distant:
            return self
        sizes = [min(BATCH_BYTES, self.byte - at) for at in range(0, self.byte, BATCH_BYTES)]
        with self.file.open() as stream:
            return Place(self.file, line_after(map(stream.read, sizes)))

    def error(self, cause: str, advice: str | None) -> InputError:
        return Fault(self.with_line(), cause, advice).as_found()

    def __str__(self) -> str:
        return self.error("", None).place


class Fault(NamedTuple):
    """A malformed record or value, which is an error unless it is skipped."""

    place: Place
    cause: str
    advice: str | None

    def error(self) -> InputError:
        return self.place.error(self.cause, self.advice)

    def as_found(self) -> InputError:
        """The error without counting lines, as there may be any number of them to skip."""
        file, line, byte = str(self.place.file), self.place.line, self.place.byte
        return InputError(file, self.cause, line=line, byte=byte, advice=self.advice)


Reject = Callable[[Fault], None]
"""Told of each malformed record. It raises, or the record is left out."""

Locate = Callable[[int], Place]
"""Gives the place of a row of a batch."""


def line_after(blocks: Iterable[bytes]) -> int:
    """The number of the line that follows these first bytes of a file."""
    line, last = 1, b""
    for data in blocks:
        current().tick()
        line += count_lines(data)
        if last + data[:1] == b"\r\n":  # one line end, which both blocks have counted
            line -= 1
        last = data[-1:]
    return line


def count_lines(data: bytes, stop: int | None = None) -> int:
    """How many line ends there are before `stop`. Each is LF, CR or CRLF."""
    data = data[:stop]
    count = loops.count_byte(data, ord("\n"))
    if b"\r" in data:
        view = np.frombuffer(data, np.uint8)
        after_returns = view.take(loops.find_byte(data, ord("\r")) + 1, mode="clip")
        count += int(np.count_nonzero(after_returns != ord("\n")))
    return count
