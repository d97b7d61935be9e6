"""Where the records of a JSON array end, found without parsing them and in bounded memory."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from mrcore.arrays.batches import Indices
from mrcore.formats.files.splits import BATCH_BYTES, MAX_RECORD, File
from mrcore.formats.text.lines import ENCODING, Block, open_utf8, text_of, too_long
from mrcore.formats.text.locations import Reject

_MARKS = bytes(byte in b'"[]{},' for byte in range(256))
_STEPS = np.zeros(256, np.int8)
_STEPS[list(b"[{")], _STEPS[list(b"]}")] = 1, -1


def array_blocks(
    file: File, encoding: str, size: int, reject: Reject
) -> Iterator[tuple[Block, Indices]]:
    """Blocks of whole records and the bounds between those, with the array's own marks blanked.

    The file is one array, or else objects one after another.
    """
    held, array, closed = Block(file, b"", 0, 1), None, False
    with open_utf8(file, encoding) as read:
        while chunk := read(max(size, min(len(held.data), 4 * BATCH_BYTES), 4)):
            held = text_of(held.plus(chunk))
            if array is None:
                held = held.cut(len(held.data) - len(held.data.lstrip()))
                if not held.data:
                    continue
                array = _opens_array(held)
                held = held.cut(1 if array else 0)
            if not closed:
                ends, closed = _ends(held.data, array)
                if (int(ends[0]) if len(ends) else len(held.data)) > MAX_RECORD + 1:
                    advice = "The file must be an array of records, not an object that holds one."
                    raise too_long(held, 0, advice).error()
                if len(ends):
                    data = np.frombuffer(held.data, np.uint8)[: ends[-1]].copy()
                    if array:
                        data[ends - 1] = ord(" ")
                    yield Block(file, data.tobytes(), held.offset, held.line), np.append(0, ends)
                    held = held.cut(int(ends[-1]))
            if closed and held.data.strip():
                advice = 'For one record a line, pass format="jsonl".'
                cause = "there is more after the end of the JSON"
                raise held.place(_first(held)).error(cause, advice)
            held = held.cut(len(held.data)) if closed else held
    if array and not closed and held.data.rstrip().endswith(b"}") and _balanced(held.data):
        yield held, np.array([0, len(held.data)])
        held = held.cut(len(held.data))
    if (array and not closed) or held.data.strip():
        advice = 'Fetch it again, or pass on_error="skip" to keep the records before this one.'
        reject(held.fault(_first(held), "the file is cut short, or a bracket is unclosed", advice))


def _opens_array(top: Block) -> bool:
    if top.data[:1] not in b"[{" or top.data[1:2] == b"\0":
        encoded = b"\0" in top.data[:4] or not top.data[:1].isascii()
        advice = ENCODING if encoded else "It must be an array of objects, with nothing above it."
        cause = f"the JSON begins with {top.data[:20].decode(errors='replace')!r}"
        raise top.place(0).error(cause, advice)
    return top.data[:1] == b"["


def _first(block: Block) -> int:
    return len(block.data) - len(block.data.lstrip())


def _balanced(data: bytes) -> bool:
    return bool(_ends(data, False)[0].tolist() == [len(data.rstrip())])


def _ends(data: bytes, array: bool) -> tuple[Indices, bool]:
    """Just past each record (in an array, past its comma), and whether the array closes."""
    if b"\\" in data:
        data = data.replace(b"\\\\", b"__").replace(b'\\"', b"__")
    places = np.flatnonzero(np.frombuffer(data.translate(_MARKS), bool))
    marks = np.frombuffer(data, np.uint8)[places]
    outside = ~np.logical_xor.accumulate(marks == ord('"'))
    steps = _STEPS[marks] * outside
    depths = np.cumsum(steps, dtype=np.int32)
    if not array:
        return places[(depths <= 0) & (steps < 0)] + 1, False
    ends = (depths == 0) & outside & (marks == ord(","))
    closed = False
    if (depths < 0).any():
        last = int((depths < 0).argmax())
        closed = bool(marks[last] == ord("]"))
        ends[last] = closed
        ends[last + 1 :] = False
    return places[ends] + 1, closed
