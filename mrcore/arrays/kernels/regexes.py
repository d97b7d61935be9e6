"""What can be learnt from a Python regex, so that Python need not search every text itself."""

from __future__ import annotations

import functools
import re
from re import _parser  # type: ignore[attr-defined, unused-ignore]
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

_SURROGATES = range(0xD800, 0xE000)
_CLASSES = {
    _parser.CATEGORY_DIGIT: r"\d",
    _parser.CATEGORY_NOT_DIGIT: r"\D",
    _parser.CATEGORY_WORD: r"\w",
    _parser.CATEGORY_NOT_WORD: r"\W",
    _parser.CATEGORY_SPACE: r"\x09-\x0d\x1c-\x20",
    _parser.CATEGORY_NOT_SPACE: r"\x00-\x08\x0e-\x1b\x21-\x7f",
}
"""Python's classes as RE2 spells them, for ASCII text."""


@functools.lru_cache
def required_text(regex: re.Pattern[str]) -> str:
    r"""The longest plain text that is part of every match, which may be empty.

    >>> required_text(re.compile(r"https?://\w+\.wikipedia\.org"))
    '.wikipedia.org'
    """
    if regex.flags & re.IGNORECASE:
        return ""
    return max(_plain_parts(_parser.parse(regex.pattern, regex.flags)), key=len)


def _plain_parts(sequence: Any) -> list[str]:
    parts = [""]
    for operation, argument in sequence:
        if operation is _parser.LITERAL and argument not in _SURROGATES:
            parts[-1] += chr(argument)
            continue
        if operation is _parser.SUBPATTERN:
            _, added_flags, _, inside = argument
            if not added_flags & re.IGNORECASE:
                parts += _plain_parts(inside)
        parts.append("")
    return parts


class Translation(NamedTuple):
    """A regex for RE2, Arrow's engine, which finds a match in the same texts as Python's."""

    pattern: str
    ascii_only: bool
    """It may differ on other text, as RE2's idea of a letter, a space or a case is not Python's."""


@functools.lru_cache
def translation(regex: re.Pattern[str]) -> Translation | None:
    r"""None if the regex uses something that RE2 lacks or means otherwise, such as a lookahead.

    >>> translation(re.compile(r"a\d+"))
    Translation(pattern='\\x{61}(?:[\\d]){1,}', ascii_only=True)
    """
    if regex.flags & (re.ASCII | re.MULTILINE):
        return None
    translator = _Translator(regex.flags)
    try:
        pattern = translator.sequence(_parser.parse(regex.pattern, regex.flags))
        pattern = f"(?i){pattern}" if regex.flags & re.IGNORECASE else pattern
        pc.match_substring_regex(pa.nulls(1, pa.string()), pattern)  # RE2 limits a regex's size
    except (NotImplementedError, pa.ArrowInvalid):
        return None
    return Translation(pattern, translator.ascii_only)


class _Translator:
    """Spells out Python's parse of a regex, so that no difference of syntax can matter."""

    def __init__(self, flags: int) -> None:
        self.flags, self.ascii_only = flags, bool(flags & re.IGNORECASE)

    def sequence(self, items: Any) -> str:
        return "".join(self.item(operation, argument) for operation, argument in items)

    def item(self, operation: Any, argument: Any) -> str:
        match operation:
            case _parser.LITERAL:
                return self.character(argument)
            case _parser.NOT_LITERAL:
                return f"[^{self.character(argument)}]"
            case _parser.ANY:
                return "(?s:.)" if self.flags & re.DOTALL else "."
            case _parser.IN:
                return f"[{self.sequence(argument)}]"
            case _parser.NEGATE:
                return "^"
            case _parser.RANGE:
                return "-".join(map(self.character, argument))
            case _parser.CATEGORY:
                self.ascii_only = True
                return _CLASSES[argument]
            case _parser.BRANCH:
                return f"(?:{'|'.join(map(self.sequence, argument[1]))})"
            case _parser.SUBPATTERN if not any(argument[1:3]):  # it changes no flag
                return f"(?:{self.sequence(argument[3])})"
            case _parser.MAX_REPEAT | _parser.MIN_REPEAT:
                least, most, inside = argument
                limit = "" if most is _parser.MAXREPEAT else most
                return f"(?:{self.sequence(inside)}){{{least},{limit}}}"
            case _parser.AT if argument in (_parser.AT_BEGINNING, _parser.AT_BEGINNING_STRING):
                return r"\A"
            case _parser.AT if argument is _parser.AT_BOUNDARY:
                self.ascii_only = True
                return r"\b"
        raise NotImplementedError

    def character(self, code: int) -> str:
        if code in _SURROGATES or (code > 127 and self.flags & re.IGNORECASE):
            raise NotImplementedError
        return rf"\x{{{code:x}}}"
