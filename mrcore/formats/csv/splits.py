"""From the lines of a split to its rows, when a quoted cell may hold line breaks.

A split owns the rows that begin in it. Whether its first line is inside a quoted cell is proved
from the bytes before it, never guessed, so each task finds its rows without asking the others.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator

from mrcore.engine.attempt import current
from mrcore.formats.csv.dialect import Dialect
from mrcore.formats.files.splits import BATCH_BYTES, MAX_RECORD, File
from mrcore.formats.text.lines import Block, line_end, too_long
from mrcore.formats.text.locations import Reject

FIRST_LOOK = 16 << 10


def starts_inside_quotes(
    file: File, line_start: int, body_start: int, dialect: Dialect, sound: bool
) -> bool:
    """Whether a quoted cell is open at the start of a line. None is open at `body_start`.

    It goes back a window at a time, and parses each as if it began outside quotes and as if inside.
    One ordinary quoted cell makes both ways agree. Failing that, a record's size limit decides.
    If the file must be `sound`, or else the job fails, a way that makes a row malformed is ruled
    out. Without that, cells that all end in a line break would lead back to the top of the file.
    """
    if dialect.quote is None:
        return False
    answer = {False: False, True: True}  # by whether a cell is open at `stop`
    stop, size, longest_cell = line_start, FIRST_LOOK, 0
    partial_line: list[bytes] = []  # from `stop` to the end of its line, the last part first
    with file.open(until=0) as stream:
        while stop > body_start and answer[False] != answer[True] and longest_cell <= MAX_RECORD:
            current().tick()
            start = max(stop - size, body_start)
            stream.seek(start)
            data = stream.read(stop - start)
            stop, size, cut = start, min(size * 4, BATCH_BYTES), 0
            if start > body_start:  # the window begins inside a line, which the next one completes
                if not (first := line_end(data)):
                    partial_line.append(data)
                    continue
                cut = first[1]
            parts, partial_line = [data[cut:], *reversed(partial_line)], [data[:cut]]
            if not any(dialect.quote in part for part in parts):
                longest_cell += sum(map(len, parts))
                continue
            lines = b"".join(parts)
            ways = lines, dialect.quote + lines
            outside, inside = (dialect.whole_end(way)[0] for way in ways)
            answer = {False: answer[outside < len(lines)], True: answer[inside <= len(lines)]}
            longest_cell = 0 if inside else longest_cell + len(lines)
            if sound and inside and stop > body_start and answer[False] != answer[True]:
                bad_outside, bad_inside = map(dialect.is_malformed, ways)
                if bad_outside != bad_inside:
                    return answer[bad_outside]
    return answer[False]


def whole_rows(
    blocks: Iterator[Block], beyond: Iterable[Block], dialect: Dialect, reject: Reject
) -> Iterator[tuple[Block, bool]]:
    """Blocks of lines, cut again at the ends of rows, each with whether it is regular.

    The lines `beyond` the split are read only to finish its last row.
    """
    for block in blocks:
        while block.data:
            end, regular = dialect.whole_end(block.data)
            if end:
                yield block.cut(0, end), regular
            if end == len(block.data):
                break
            row, rest = finish_row(block.cut(end), blocks, dialect)
            ours = rest is not None
            if rest is None:
                row, rest = finish_row(row, beyond, dialect)
            if rest is None:
                lines = len(row.bounds) - 1
                cause = f"a quote is never closed, and takes in the last {lines} lines of the file"
                advice = (
                    "The file may be cut short. Close the quote, "
                    f'{quote_advice(row.data, dialect)}, or pass on_error="skip" to leave those '
                    "lines out."
                )
                reject(row.fault(0, cause, advice))
                return
            yield row, dialect.whole_end(row.data)[1]
            if not ours:
                return
            block = rest


def finish_row(row: Block, blocks: Iterable[Block], dialect: Dialect) -> tuple[Block, Block | None]:
    """Complete a row that stops inside a quoted cell. Also returns what follows, if it ends."""
    parts, size, after = [], len(row.data), None
    quote = dialect.quote or b""
    for block in blocks:
        end = len(block.data)
        if quote in block.data and (last := next(dialect.rows(quote + block.data), None)):
            end, after = last.end() - 1, block.cut(last.end() - 1)
        parts.append(block.data[:end])
        if (size := size + end) > MAX_RECORD + len(b"\r\n"):
            raise too_long(row, 0, "Close its quote, or pass quote=None.").error()
        if after:
            break
    return row.plus(b"".join(parts)), after


def own_lines(
    blocks: Iterator[Block], body_start: int, dialect: Dialect, sound: bool
) -> Iterator[Block]:
    """The lines of a split from the middle of a file, less those of an earlier split's row."""
    if (first := next(blocks, None)) is None:
        return
    if starts_inside_quotes(first.file, first.offset, body_start, dialect, sound):
        _, first = finish_row(first.cut(0, 0), itertools.chain([first], blocks), dialect)
    if first:
        yield first
        yield from blocks


def quote_advice(row: bytes, dialect: Dialect) -> str:
    if dialect.escape is None and b"\\" + (dialect.quote or b"") in row:
        return 'pass escape="\\\\" if a backslash escapes quotes, as Spark writes them'
    return "pass quote=None if quotes are text"
