"""Java's regular expressions: in Arrow where they mean the same, and else as Python's."""

from __future__ import annotations

import functools
import itertools
import re
import sys
import unicodedata
from collections.abc import Callable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mrcore import plan
from mrpatterns.pig.errors import Mistake
from mrpatterns.pig.terms.core import Kernel
from mrpatterns.pig.values import arrays
from mrpatterns.pig.values.python import BOX

_POSIX = {
    "Lower": "a-z",
    "Upper": "A-Z",
    "Alpha": "a-zA-Z",
    "Digit": "0-9",
    "Alnum": "a-zA-Z0-9",
    "XDigit": "0-9a-fA-F",
    "Punct": r"!-/:-@\[-`{-~",
    "Graph": "!-~",
    "Print": " -~",
    "Blank": r" \t",
    "Space": r"\s",
    "Cntrl": r"\x00-\x1f\x7f",
    "ASCII": r"\x00-\x7f",
}
_IN_PYTHON = {r"\z": r"\Z", r"\Z": r"(?=\n?\Z)", r"\e": r"\x1b", r"\R": r"(?:\r\n|[\n-\r])"}
_QUOTE, _PROPERTY = r"\\Q(?P<quoted>.*?)(?:\\E|$)", r"\\[pP](?:\{(?P<property>[^}]*)\}|[A-Z])"
_ESCAPE = rf"{_QUOTE}|{_PROPERTY}|\\k<(?P<group>\w+)>|\\x\{{(?P<code>\w+)\}}|\\."
_IN_A_SET = re.compile(rf"{_ESCAPE}|[][|~]", re.DOTALL)
_OUTSIDE = re.compile(
    rf"{_ESCAPE}|(?P<set>\[\^?\]?(?:\\.|\[(?:\\.|[^]\\])*\]|[^]\\])*\])|\(\?<(?=\w)", re.DOTALL
)
_FLAGS = re.compile(r"\(\?([a-zA-Z]+)\)")


@functools.lru_cache(256)
def compiled(java: str) -> re.Pattern[str]:
    r"""
    >>> compiled(r"(?<word>\p{Alpha}+)\Q.\E").fullmatch("ale.")["word"]
    'ale'
    """
    flags, rest = "", java
    if found := _FLAGS.match(java):
        flags, rest = found[1], java[found.end() :]
    ascii_only = "" if "u" in flags.lower() else "a"
    start = f"(?{re.sub('[uUd]', '', flags)}{ascii_only or 'u'})"
    try:
        return re.compile(start + _OUTSIDE.sub(_translated, rest))
    except re.error as error:
        raise Mistake(f"The regex {java!r} cannot be read: {error.msg}.") from None


def _translated(found: re.Match[str]) -> str:
    if found["set"]:
        return _translated_set(found["set"][1:-1])
    if found[0] == "(?<":
        return "(?P<"
    if found["group"]:
        return f"(?P={found['group']})"
    if found[0][:2] in (r"\p", r"\P", r"\h"):
        return f"[{_translated_in_set(found)}]"
    return _IN_PYTHON.get(found[0]) or _translated_in_set(found)


def _translated_set(inside: str) -> str:
    """Java's `[a-z&&[^aeiou]]` is a character that is in both sets, which lookaheads can say."""
    if "&&" not in inside:
        return "[" + _IN_A_SET.sub(_translated_in_set, inside) + "]"
    tests = ""
    for part in inside.removeprefix("^").split("&&"):
        is_bracketed = re.fullmatch(r"\[[^][]*\]", part)
        tests += f"(?={_translated_set(part[1:-1] if is_bracketed else part)})"
    return f"(?:(?!{tests})(?s:.))" if inside.startswith("^") else f"(?:{tests}(?s:.))"


def _translated_in_set(found: re.Match[str]) -> str:
    if found[0] == "[" and found.string.startswith("^", found.end()):
        raise re.error("a negated set within a set must follow &&")
    if found["quoted"] is not None:
        return re.escape(found["quoted"])
    if found["code"]:
        return re.escape(chr(int(found["code"], 16)))
    if found[0][:2] in (r"\p", r"\P"):
        return _members(found["property"] or found[0][2], negated=found[0][1] == "P")
    return {"[": "", "]": "", "|": r"\|", "~": r"\~", r"\h": r" \t\xa0"}.get(found[0], found[0])


@functools.cache
def _members(name: str, negated: bool) -> str:
    """The characters of a class such as `Alpha`, or of a Unicode category such as `Lu`."""
    if name in _POSIX and not negated:
        return _POSIX[name]
    category = name.removeprefix("Is")
    if name not in _POSIX and not re.fullmatch("[LMNPSZC][a-z]?", category):
        raise re.error(f"the class {name} is not supported")
    posix = re.compile(f"[{_POSIX[name]}]", re.ASCII) if name in _POSIX else None

    def is_member(code: int) -> bool:
        if posix:
            return not posix.match(chr(code))
        return unicodedata.category(chr(code)).startswith(category) != negated

    groups = itertools.groupby(range(sys.maxunicode + 1), is_member)
    runs = (list(codes) for member, codes in groups if member)
    return "".join(rf"\U{run[0]:08x}-\U{run[-1]:08x}" for run in runs)


def check(regex: str = "", *_: object) -> None:
    """Refuse a constant regex that cannot be read."""
    compiled(regex)


def _in_arrow(java: str, run: Callable[[pa.Array, str], pa.Array]) -> Kernel | None:
    """A kernel that calls `run` with the regex for Arrow, on texts where that means the same."""
    translation = plan.texts.translation(compiled(java))
    if translation is None:
        return None
    return lambda texts: (
        None if translation.unsure(texts).any() else run(texts, translation.pattern)
    )


def matches(text: str, regex: str) -> bool:
    return bool(compiled(regex).fullmatch(text))


def matches_shortcut(regex: str) -> Kernel | None:
    return _in_arrow(regex, lambda texts, re2: pc.match_substring_regex(texts, f"^(?:{re2})$"))


def replace(text: str, regex: str, replacement: str) -> str:
    r"""In the replacement, `$1` and `${name}` are groups, and `\` escapes a character."""

    def filled(match: re.Match[str]) -> str:
        def part(found: re.Match[str]) -> str:
            return found[1] or match[found[3] or int(found[2])] or ""

        return re.sub(r"\\(.)|\$(\d)|\$\{(\w+)\}", part, replacement)

    return compiled(regex).sub(filled, text)


def replace_shortcut(regex: str, replacement: str) -> Kernel | None:
    # Libraries differ on what follows an empty match, which `*`, `?`, `{` or an anchor may allow.
    never_empty = not compiled(regex).search("") and not re.search(r"\\[bBAz]|(?<!\[)\^|\$", regex)
    if not never_empty or re.search(r"[$\\]", replacement):
        return None
    return _in_arrow(regex, lambda texts, re2: pc.replace_substring_regex(texts, re2, replacement))


def extract(text: str, regex: str, group: int, *, whole: bool = False) -> str | None:
    pattern = compiled(regex)
    found = pattern.fullmatch(text) if whole else pattern.search(text)
    return found[group] if found and group <= pattern.groups else None


def extract_shortcut(regex: str, group: int) -> Kernel | None:
    """Only a group that is sure to take part: Arrow gives no null for one that did not."""
    if not 1 <= group <= compiled(regex).groups or re.search(r"\||\)[?*{]", regex):
        return None
    return _in_arrow(regex, lambda texts, re2: pc.extract_regex(texts, re2).flatten()[group - 1])


def extract_all(text: str, regex: str, *, whole: bool = True) -> tuple[str | None, ...] | None:
    pattern = compiled(regex)
    found = pattern.fullmatch(text) if whole else pattern.search(text)
    return found.groups() if found else None


def search(text: str, regex: str) -> list[tuple[str]] | None:
    return [(found[1],) for found in compiled(regex).finditer(text)] or None


def split(text: str, regex: str = r"\s", limit: int = 0) -> tuple[str, ...]:
    """Java's `split`: at most `limit` parts, and with a limit of 0 no empty ones at the end.

    >>> split("a,b,,", ","), split("a,b,,", ",", 2), split("ale", "")
    (('a', 'b'), ('a', 'b,,'), ('a', 'l', 'e'))
    """
    parts: list[str] = []
    start = 0
    for found in compiled(regex).finditer(text):
        if len(parts) == limit - 1 and limit > 0:
            break
        if found.end():
            parts.append(text[start : found.start()])
            start = found.end()
    parts.append(text[start:])
    while limit == 0 and text and parts and not parts[-1]:
        parts.pop()
    return tuple(parts)


def split_shortcut(regex: str = r"\s", limit: int = 0) -> Kernel | None:
    """For a separator that is plain text."""

    def kernel(texts: pa.Array) -> pa.Array | None:
        if (plan.texts.unpacked(texts)[0] == ord(BOX)).any():  # a part must not pass for a box
            return None
        separator, most = re.sub(r"\\(.)", r"\1", regex), limit - 1 if limit > 0 else None
        lists = pc.split_pattern(texts.view(pa.binary()), separator, max_splits=most)
        if limit:
            return lists
        parts, owners, counts = lists.flatten(), arrays.owners(lists), arrays.sizes(lists)
        places = arrays.places(counts)
        needed = (plan.numbers(pc.binary_length(parts)) > 0) | (counts[owners] == 1)
        kept = np.zeros_like(counts)
        kept[owners[needed]] = places[needed] + 1  # the last one written stays
        parts = parts.filter(plan.array(places < kept[owners]))
        return arrays.lists_of(parts, kept, arrays.present(lists))

    compiled(regex)
    return kernel if re.fullmatch(r"(?:\\\W|[^][\\.^$*+?(){}|])+", regex) else None


def split_to_bag(text: str, regex: str = r"\s", limit: int = 0) -> list[tuple[str]]:
    return [(part,) for part in split(text, regex, limit)]
