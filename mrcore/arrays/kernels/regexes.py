"""What can be learnt from a Python regex, so that Python need not search every text itself.

A regex that compiled is cut into tokens here. Any token that is not understood leaves the work to
Python's `re`, so new syntax costs speed and never a wrong answer.
"""

from __future__ import annotations

import functools
import re
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mrcore.arrays.batches import Flags, numbers, present

_ESCAPE = r"\\(?:x..|u.{4}|U.{8}|N\{[^}]*\}|[0-9]{1,3}|.)"
_TOKEN = rf"""
    (?P<escape>{_ESCAPE})
  | (?P<set>\[\^?+\]?+(?:\\.|[^]\\])*\])
  | (?P<repeat>(?:[*+?]|\{{(?:[0-9]+|[0-9]*,[0-9]*)\}})[?+]?)
  | (?P<flags>\(\?[a-zA-Z]+\))
  | (?P<group>\((?!\?)|\(\?:|\(\?P<[^>]+>)
  | (?P<lookaround>\(\?(?:<?[=!]|>))
  | (?P<unknown>\(\?)
  | (?P<symbol>[|).^$])
  | (?P<character>.)
"""
_TOKENS = re.compile(_TOKEN, re.VERBOSE | re.DOTALL)
_IGNORED_IF_VERBOSE = r"(?P<ignored>[ \t-\r]|\#(?:\\.|[^\n])*) |"
_VERBOSE_TOKENS = re.compile(_IGNORED_IF_VERBOSE + _TOKEN, re.VERBOSE | re.DOTALL)
_SET_ITEMS = re.compile(rf"({_ESCAPE}|.)(?:-({_ESCAPE}|.))?", re.DOTALL)

_CONTROLS = {"a": "\a", "f": "\f", "n": "\n", "r": "\r", "t": "\t", "v": "\v"}
_CLASSES = {r"\d", r"\D", r"\w", r"\W", r"\s", r"\S"}
_SPACES = {r"\s": r"\x09-\x0d\x1c-\x20", r"\S": r"\x00-\x08\x0e-\x1b\x21-\x{10ffff}"}
_ASCII_SPACES = {r"\s": r"\x09-\x0d\x20", r"\S": r"\x00-\x08\x0e-\x1f\x21-\x{10ffff}"}


def _tokens(regex: re.Pattern[str]) -> list[tuple[str | None, str]]:
    """The kind and the text of each token, less the flags, which `regex.flags` has too."""
    scanner = _VERBOSE_TOKENS if regex.flags & re.VERBOSE else _TOKENS
    tokens = [(found.lastgroup, found[0]) for found in scanner.finditer(regex.pattern)]
    return [(kind, text) for kind, text in tokens if kind not in ("ignored", "flags")]


def _character(token: str) -> str | None:
    """The character that a plain or escaped token stands for. None for a class or the like."""
    if len(token) == 1:
        character = token
    elif token[1] in "xuU":
        character = chr(int(token[2:], 16))
    elif token[1].isascii() and token[1].isalnum():
        return _CONTROLS.get(token[1])
    else:
        character = token[1]
    return None if "\ud800" <= character <= "\udfff" else character  # UTF-8 has no surrogates


@functools.lru_cache
def required_text(regex: re.Pattern[str]) -> str:
    r"""The longest plain text that is part of every match, which may be empty.

    >>> required_text(re.compile(r"https?://\w+\.wikipedia\.org"))
    '.wikipedia.org'
    """
    tokens = _tokens(regex)
    if regex.flags & re.IGNORECASE or any(kind == "unknown" for kind, _ in tokens):
        return ""
    parts = [""]  # the runs of plain text in the innermost open group
    is_required = True  # False in a lookaround, or in a group with alternatives
    outer: list[tuple[list[str], bool]] = []
    for at, (kind, text) in enumerate(tokens):
        is_repeated = at + 1 < len(tokens) and tokens[at + 1][0] == "repeat"
        if kind in ("group", "lookaround"):
            outer.append((parts, is_required))
            parts, is_required = [""], kind == "group"
        elif text == ")":
            inner = parts if is_required and not is_repeated else []
            parts, is_required = outer.pop()
            parts += [*inner, ""]
        elif text == "|":
            is_required = False
        elif kind in ("character", "escape") and not is_repeated and (plain := _character(text)):
            parts[-1] += plain
        else:
            parts.append("")
    return max(parts, key=len) if is_required else ""


class Translation(NamedTuple):
    """A regex for RE2, Arrow's engine, which means what Python's does on all but `unsure` texts.

    Its groups are named by their numbers: `g1`, `g2` and so on.
    """

    pattern: str
    ascii_only: bool
    """Whether the regex tests for a letter, digit, space or case. RE2 differs beyond ASCII."""
    has_dollar: bool
    """Whether the regex has a `$`, which in Python also matches before a last line feed."""

    def unsure(self, texts: pa.Array) -> Flags:
        """The texts on which RE2 may differ from Python."""
        unsure = np.zeros(len(texts), np.bool_)
        if self.ascii_only:
            unsure |= ~numbers(pc.string_is_ascii(texts))
        if self.has_dollar:
            unsure |= numbers(pc.ends_with(texts, "\n"))
        return unsure & present(texts) if texts.null_count else unsure


@functools.lru_cache
def translation(regex: re.Pattern[str]) -> Translation | None:
    r"""The regex for Arrow's kernels. None if it uses what RE2 lacks, such as a lookahead.

    >>> import re
    >>> translation(re.compile(r"(a)\d{,2}"))
    Translation(pattern='(?P<g1>\\x{61})[\\d]{0,2}', ascii_only=True, has_dollar=False)
    """
    translator = _Translator(regex.flags)
    try:
        pattern = "".join(translator.token(kind, text) for kind, text in _tokens(regex))
        pattern = f"(?i){pattern}" if regex.flags & re.IGNORECASE else pattern
        pc.match_substring_regex(pa.nulls(1, pa.string()), pattern)  # RE2 limits a regex's size
    except (NotImplementedError, pa.ArrowInvalid):
        return None
    return Translation(pattern, translator.ascii_only, translator.has_dollar)


class _Translator:
    """Writes each token anew, with characters as numbers, so that no quirk of syntax matters."""

    def __init__(self, flags: int) -> None:
        self.flags, self.groups = flags, 0
        self.ascii_only, self.has_dollar = bool(flags & re.IGNORECASE), False

    def token(self, kind: str | None, text: str) -> str:
        match kind, text:
            case "escape", r"\b":
                self.ascii_only |= not self.flags & re.ASCII
                return text
            case "escape", r"\A":
                return text
            case "escape", r"\Z":
                return r"\z"
            case "escape", _ if text in _CLASSES:
                return f"[{self.set_item(text)}]"
            case "escape" | "character", _:
                return self.character(text)
            case "set", _:
                opening = "[^" if text.startswith("[^") else "["
                items = _SET_ITEMS.findall(text[len(opening) : -1])
                return opening + "".join(self.set_item(*item) for item in items) + "]"
            case "repeat", _ if not text[1:].endswith("+"):  # RE2 has no possessive repeat
                return re.sub(r"(?<=\{)(?=,)|[0-9]+", lambda n: str(int(n[0] or 0)), text)
            case ("group", "(?:") | ("symbol", "|" | ")"):
                return text
            case "group", _:
                self.groups += 1
                return f"(?P<g{self.groups}>"
            case "symbol", ".":
                return "(?s:.)" if self.flags & re.DOTALL else "."
            case "symbol", "^" | "$" if not self.flags & re.MULTILINE:
                self.has_dollar |= text == "$"
                return text
        raise NotImplementedError

    def set_item(self, first: str, last: str = "") -> str:
        if last:
            return f"{self.character(first)}-{self.character(last)}"
        if first not in _CLASSES:
            return self.character(first)
        self.ascii_only |= not self.flags & re.ASCII
        return (_ASCII_SPACES if self.flags & re.ASCII else _SPACES).get(first, first)

    def character(self, token: str) -> str:
        character = _character(token)
        if character is None or (self.flags & re.IGNORECASE and not character.isascii()):
            raise NotImplementedError
        return rf"\x{{{ord(character):x}}}"
