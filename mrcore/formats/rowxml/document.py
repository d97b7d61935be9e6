"""Everything around the rows: the head, comments, the end tag, and what is wrong with the rest.

A split begins at the first `<row` at or after its start that is not in a comment, and ends where
the next split begins. No value holds a raw `<`, and a comment among the rows is short and holds no
`<!--`. So a short look back finds that place, and no verdict depends on where the file was cut.
"""

from __future__ import annotations

import codecs
import re
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from mrcore.errors import InputError
from mrcore.formats.files.splits import MAX_RECORD, TOO_LONG, Split
from mrcore.formats.rowxml.twin import ATTRIBUTE, MAX_FIELDS, NAME, SPACE
from mrcore.formats.rowxml.window import Window
from mrcore.formats.text.lines import UNDECODABLE
from mrcore.units import format_size

MAX_HEAD = 1 << 20
MAX_COMMENT = 256 << 10
NO_STOP = sys.maxsize // 2
_NEXT_ROW = 1 << 15
_PEEK = 1024

Scan = Callable[[memoryview, int, int, int], int]
"""A scanner's `scan`, giving only where it stopped."""
Fail = Callable[[InputError], None]

_SKIP = 'Mend the file, or pass on_error="skip" to read the rest'
_CUT = "the file is cut short"
_CUT_ADVICE = 'Get all of it, or pass on_error="skip" to read its whole rows'
_NESTED = (
    'To read nested XML, name the element of a record: format="xml", row="tag". Or pass '
    'on_error="skip" to leave this out'
)

_PROLOG = rb"(?s)(?:\xef\xbb\xbf)?(?:%b++|<!--.*?-->|<\?.*?\?>|<!DOCTYPE[^<>\[]*+>)*+" % SPACE
_START_TAG = rb"<(%b)(?:%b)*+%b*+>" % (NAME, ATTRIBUTE, SPACE)
_BROKEN_OFF = rb"(?s)(?:[^<]*+|\s*+>\s*+<(?:/[^<>]*+)?)(?<!/>)(?<!/>\n)(?<!/>\r\n)"
"""The rest of a row that the file ends in: inside its attributes, or inside its end tag."""
_EMPTY_ROOT = rb"<%b(?:(?=%b++(?:xmlns|xsi:))%b)*+%b*+/>" % (NAME, SPACE, ATTRIBUTE, SPACE)


@dataclass(frozen=True)
class Head:
    """What the top of a file tells every split."""

    root: bytes | None
    """None if the rows are bare."""
    size: int
    recoded: bool


def read_head(window: Window, row: str, path: str) -> Head:
    """Find the window's encoding, and read up to the end of the root's start tag."""
    if encoding := encoding_of(bytes(window.peek(0, _PEEK)), path):
        window.recode(encoding)
    top = window.peek(0, MAX_HEAD)
    size = _length(_PROLOG, top)
    root = re.match(_START_TAG, top[size:])
    if root and root[1] != row.encode():
        return Head(root[1], size + root.end(), bool(encoding))
    return Head(None, size, bool(encoding))


def encoding_of(top: bytes, path: str) -> str | None:
    """The encoding by XML's rules, or None for UTF-8."""
    for name in "utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be":
        if top.startswith(tuple(first.encode(name) for first in "\ufeff< \t\r\n")):
            return name
    declared = re.match(rb"""<\?xml[^>]*\sencoding\s*=\s*["']([\w.-]+)["']""", top)
    # A declaration that could be read as ASCII is not in UTF-16, whatever it says.
    if not declared or re.match(rb"(?i)utf-?\d", declared[1]):
        return None
    encoding = declared[1].decode()
    try:
        b"<".decode(encoding, "ignore")  # refuses codecs that are not for text
    except (LookupError, UnicodeError):
        cause = f"the encoding {encoding!r} is unknown"
        raise InputError(path, cause, line=1, advice="Save the file as UTF-8") from None
    return encoding


class Walk:
    """One pass over one split. `scan` reads runs of rows, and `fail` gets all that is malformed."""

    def __init__(self, window: Window, head: Head, row: str, split: Split, fail: Fail) -> None:
        self.window, self.head, self.row, self.split, self.fail = window, head, row, split, fail
        self.stop = NO_STOP if split.stop is None else split.stop
        tag = re.escape(row.encode())
        root = re.escape(head.root) if head.root else rb"(?!%b[\s>])%b" % (tag, NAME)
        opener = rb"<%b[ \t\r\n/>]" % tag
        self.opener = re.compile(opener)
        self.end_tag = re.compile(rb"</%b%b*+>" % (root, SPACE))
        closer = rb"|</%b[\s>]" % root if head.root else b""
        self.landmark = re.compile(opener + b"|<!--" + closer)

    def steps(self, scan: Scan, step: int) -> Iterator[None]:
        """Scan the split, pausing after each `step` bytes or so.

        `size` is how many bytes the scanner is sure to see. It grows while a row may be unfinished.
        """
        window = self.window
        at = self._first_row() if self.split.start else self.head.size
        pause, size = at + step, 1
        if self.split.start and (at >= self.stop or not window.need(at, 1)):
            return
        if not self.head.root and not window.need(at, 1):
            self._report(at, "the file is empty or cut short", _CUT_ADVICE)
        while window.need(at, size):
            start, at = at, scan(window.data, window.base, at, min(self.stop, pause))
            if at >= pause:
                yield
                pause, size = at + step, 1
            elif at > start:
                size = 1
                window.need(at, _NEXT_ROW)  # most often it stopped where the window cut a row
            elif not self.opener.match(window.peek(at, _PEEK)):
                if (at := self._not_a_row(at)) < 0:
                    return
            elif at >= self.stop:
                return
            elif size == 1 or (size < MAX_RECORD and self._may_go_on(at, size)):
                size = min(max(2 * size, window.end - at + 1), MAX_RECORD)
            elif (at := self._bad_row(at, size)) < 0:
                return
            else:
                size = 1
        if self.head.root:
            self._report(at, f"{_CUT}: </{self.head.root.decode()}> is missing", _CUT_ADVICE)

    def _first_row(self) -> int:
        """Where the split begins, or at least its stop if no row begins in it."""
        window, at = self.window, max(self.split.start, self.head.size)
        back = max(at - MAX_COMMENT, self.head.size)
        comment = bytes(window.peek(back, at - back + 3)).rfind(b"<!--")
        if comment >= 0:
            at = max(at, self._after_filler(back + comment))
        while (at := window.find(self.landmark, min(at, window.end), self.stop)) < self.stop:
            ahead = window.peek(at, _PEEK)
            if not ahead or self.opener.match(ahead):
                break
            at = max(self._after_filler(at), at + 1)
        return at

    def _after_filler(self, at: int) -> int:
        """The end of the comment, processing instruction or white space here, if there is one."""
        filler = rb"<!--(?:[^<-]++|<(?!!--)|-(?!-))*+-->|<\?[^<]*?\?>|%b+" % SPACE
        return at + _length(filler, self.window.peek(at, MAX_COMMENT))

    def _may_go_on(self, at: int, size: int) -> bool:
        """Whether more than these bytes could complete the row. It holds at most one more `<`."""
        seen = self.window.peek(at, size)
        return len(seen) == size and not re.match(rb"(?:<[^<]*+){2}<", seen)

    def _bad_row(self, at: int, size: int) -> int:
        """Report a row that was refused. Returns where to go on, or -1 at the file's end."""
        if self._may_go_on(at, size):
            return self._skip(at, TOO_LONG, _SKIP)
        seen = self.window.peek(at, size)
        seen = seen[: _length(rb"(?:<[^<]*+){1,2}<?", seen)]
        good = _length(rb"<%b(?:%b){0,%d}" % (NAME, ATTRIBUTE, MAX_FIELDS), seen)
        rest = seen[good:]
        if re.fullmatch(_BROKEN_OFF, rest):
            return self._cut(at)
        if re.match(SPACE + b"*+>", rest):
            return self._skip(at, f"this <{self.row}> holds text or other elements", _NESTED)
        if re.match(ATTRIBUTE, rest):
            return self._skip(at, f"a row has over {MAX_FIELDS} attributes", _SKIP)
        if re.match(rb"""[^<"']*+(?:"[^<"]*+|'[^<']*+)<""", rest):
            cause = "a value has no closing quote, or holds a raw '<'"
        else:
            cause = 'expected name="value" or "/>"'
        return self._skip(at, f"a row is malformed at {excerpt(rest)}: {cause}", _SKIP)

    def _not_a_row(self, at: int) -> int:
        """Pass or report what is here. Returns where to go on, or -1 at the file's end."""
        if (after := self._after_filler(at)) > at:
            return after
        seen = bytes(self.window.peek(at, _PEEK))
        empty = at == self.head.size and not self.head.root and re.match(_EMPTY_ROOT, seen)
        if end := self.end_tag.match(seen) or empty:
            after = at + end.end()
            while (further := self._after_filler(after)) > after:
                after = further
            if not self.window.need(after, 1):
                return -1
            self._report(at, f"more follows the end of the root, {excerpt(end[0])}", _SKIP)
            return self.window.find(self.landmark, after, NO_STOP)
        if seen.startswith(b"<!--"):
            cause = f"a comment is cut short, holds '--' or is over {format_size(MAX_COMMENT)}"
            return self._skip(at, cause, _SKIP)
        if len(seen) < _PEEK and re.fullmatch(rb"<[^<>]*|" + UNDECODABLE, seen):
            return self._cut(at)
        return self._skip(at, f"expected <{self.row}>, not {excerpt(seen)}", _NESTED)

    def _cut(self, at: int) -> int:
        self._report(at, _CUT, _CUT_ADVICE)
        return -1

    def _skip(self, at: int, cause: str, advice: str) -> int:
        self._report(at, cause, advice)
        return self.window.find(self.landmark, at + 1, NO_STOP)

    def _report(self, at: int, cause: str, advice: str) -> None:
        self.fail(InputError(str(self.split.file), cause, byte=at, advice=advice))


def _length(pattern: bytes, data: memoryview) -> int:
    match = re.match(pattern, data)
    return match.end() if match else 0


def excerpt(data: bytes | memoryview) -> str:
    """The start of some input, safe to print."""
    line, *_ = codecs.decode(data[:60], "utf-8", "replace").strip().splitlines() or [""]
    is_cut = len(data) > 60 and len(line) > 50
    return repr(line + "..." if is_cut else line)
