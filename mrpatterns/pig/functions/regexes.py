"""The functions of regexes: in Arrow where a regex means the same there, and else in Python."""

from __future__ import annotations

import re
from collections.abc import Callable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mrcore import plan
from mrpatterns.pig.functions.java_regex import compiled
from mrpatterns.pig.terms.core import Kernel
from mrpatterns.pig.values import arrays
from mrpatterns.pig.values.python import BOX


def check(regex: str = "", *_: object) -> None:
    """Refuse a constant regex that cannot be read."""
    compiled(regex)


def _in_arrow(java: str, run: Callable[[pa.Array, str], pa.Array]) -> Kernel | None:
    """A kernel that calls `run` with the regex for Arrow, on texts where that means the same."""
    # Arrow's \b knows only ASCII's letters, so a regex with one is run there only on ASCII.
    pattern, edges = re.subn(r"\(\?u:(\\[bB])\)", r"\1", compiled(java).pattern)
    translation = plan.texts.translation(re.compile(pattern))
    if translation is None:
        return None

    def kernel(texts: pa.Array) -> pa.Array | None:
        if translation.unsure(texts).any() or (edges and pc.string_is_ascii(texts).false_count):
            return None
        return run(texts, translation.pattern)

    return kernel


def matches(text: str, regex: str) -> bool:
    return bool(compiled(regex).fullmatch(text))


def matches_shortcut(regex: str) -> Kernel | None:
    return _in_arrow(regex, lambda texts, re2: pc.match_substring_regex(texts, f"^(?:{re2})$"))


def replace(text: str, regex: str, replacement: str) -> str:
    r"""In the replacement, `$1` and `${name}` are groups, and `\` escapes a character."""

    def filled(match: re.Match[str]) -> str:
        def part(found: re.Match[str]) -> str:
            if not (digits := found[2]):
                return found[1] or match[found[3]] or ""
            size = len(digits)
            while size > 1 and int(digits[:size]) > match.re.groups:  # the other digits are text
                size -= 1
            return (match[int(digits[:size])] or "") + digits[size:]

        return re.sub(r"\\(.)|\$([0-9]+)|\$\{(\w+)\}", part, replacement)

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
    """`extract` in Arrow, unless the group is optional: Arrow gives no null for a skipped one."""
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
    """`split` in Arrow, if the separator is plain text."""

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
        return arrays.lists_of(parts, kept, plan.present(lists))

    compiled(regex)
    return kernel if re.fullmatch(r"(?:\\\W|[^][\\.^$*+?(){}|])+", regex) else None


def split_to_bag(text: str, regex: str = r"\s", limit: int = 0) -> list[tuple[str]]:
    return [(part,) for part in split(text, regex, limit)]
