"""Searching and splitting columns of text, with the meanings of Python's `re`.

`plan.texts` is this module. The names in `__all__` are public.
"""

from __future__ import annotations

import re
from collections.abc import Callable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mrcore.arrays.batches import Flags, Indices, array, binary, filled, numbers, present, unpacked
from mrcore.arrays.kernels.gather import expand_ranges, take_values
from mrcore.arrays.kernels.numbering import number_texts
from mrcore.arrays.kernels.regexes import required_text, translation
from mrcore.arrays.loops import loops
from mrcore.arrays.values.casts import cast

__all__ = ["Terms", "cut", "items", "needs_python", "search", "translation", "unpacked", "words"]

_WORD = re.compile(r"\w+")

_RARE_LENGTH = 6
"""Plain text of this many characters is taken to rule out most texts by itself."""


class Terms:
    """The terms of a column of texts. `words` and `items` find them.

    A text is cut into pieces, and the distinct pieces are numbered. Nearly every piece is one
    term, but some may prove to be several, or none.
    """

    def __init__(self, pieces: pa.Array, per_text: Indices) -> None:
        self._codes, firsts = number_texts(pieces)
        self._per_text = per_text
        self._terms = take_values(pieces, firsts)
        self._firsts, self._sizes = np.arange(len(firsts)), np.ones(len(firsts), np.int64)
        """For each distinct piece, the range of `_terms` that the piece holds."""

    def counts(self) -> tuple[pa.Array, Indices]:
        """Terms, and how often they occur. A term may come more than once."""
        pieces, rows = expand_ranges(self._firsts, self._sizes)
        return take_values(self._terms, rows), np.bincount(self._codes)[pieces]

    def occurrences(self) -> tuple[Indices, Indices, pa.Array]:
        """For each occurrence, the row of its text and a code. Then the term of each code."""
        ids, firsts = number_texts(self._terms)
        pieces, rows = expand_ranges(self._firsts[self._codes], self._sizes[self._codes])
        texts = np.repeat(np.arange(len(self._per_text)), self._per_text)
        return texts[pieces], ids[rows], take_values(self._terms, firsts)

    def _split_again(self, rows: Indices, split: Callable[[str], list[str]]) -> None:
        found = list(map(split, self._terms.take(array(rows)).to_pylist()))
        sizes = np.array(list(map(len, found)), np.int64)
        self._firsts[rows], self._sizes[rows] = len(self._terms) + np.cumsum(sizes) - sizes, sizes
        more = binary([term.encode() for terms in found for term in terms]).view(pa.string())
        self._terms = pa.concat_arrays([self._terms, more])


def search(texts: pa.Array, regex: re.Pattern[str]) -> Flags:
    """Whether `regex.search` finds a match in each text. A null has no match.

    Texts that lack a plain part of the regex are ruled out first. Arrow searches the rest, and
    Python searches again wherever Arrow might differ.
    """
    found, literal = present(texts), required_text(regex)
    if literal:
        found = found & find(texts, literal)
        if literal == regex.pattern:
            return found
    rows = np.flatnonzero(found)
    candidates = texts if len(rows) == len(texts) else take_values(texts, rows)
    if for_arrow := translation(regex):
        found[rows] = numbers(pc.match_substring_regex(candidates, for_arrow.pattern))
        if not (unsure := for_arrow.unsure(candidates)).any():
            return found
        rows, candidates = rows[unsure], candidates.filter(array(unsure))
    found[rows] = [regex.search(text) is not None for text in candidates.to_pylist()]
    return found


def find(texts: pa.Array, literal: str) -> Flags:
    """Whether each text holds the literal, which must not be empty. A null does not."""
    return loops.find_literal(_without_nulls(texts), literal.encode())


def needs_python(regex: re.Pattern[str]) -> bool:
    """Whether `search` may leave many texts to Python's `re`, which holds the GIL."""
    for_arrow = translation(regex)
    all_in_arrow = for_arrow and not (for_arrow.ascii_only or for_arrow.has_dollar)
    return not all_in_arrow and len(required_text(regex)) < _RARE_LENGTH


def cut(texts: pa.Array, delimiter: str, count: int) -> pa.Array:
    """Each text or bytes, cut at an ASCII delimiter into a list of exactly `count` pieces.

    Pieces beyond those are dropped, and missing ones are empty. Null counts as empty.

    >>> cut(pa.array(["1,ale,5", "2"]), ",", 2).to_pylist()
    [['1', 'ale'], ['2', '']]
    """
    if len(delimiter) != 1 or not delimiter.isascii() or count < 1:
        raise ValueError("cut takes one ASCII character, and a count of at least 1.")
    pieces = loops.cut_texts(_without_nulls(texts), delimiter.encode(), count)
    offsets = np.arange(0, len(pieces) + 1, count, dtype=np.int32)
    return pa.ListArray.from_arrays(array(offsets), pieces)


def words(texts: pa.Array) -> Terms:
    r"""What `\w+` finds in each text, in lower case."""
    per_text, pieces = loops.split_words(_without_nulls(texts))
    terms = Terms(pieces, per_text)
    # Only Python knows which characters beyond ASCII are letters.
    beyond_ascii = np.flatnonzero(~numbers(pc.string_is_ascii(terms._terms)))
    terms._split_again(beyond_ascii, lambda piece: [word.lower() for word in _WORD.findall(piece)])
    return terms


def items(lists: pa.Array) -> Terms:
    """The items of lists as text, less those that are null or empty."""
    values = cast(lists.flatten(), pa.string())
    real = filled(pc.binary_length(values)) > 0
    rows = np.repeat(np.arange(len(lists)), filled(pc.list_value_length(lists)))
    return Terms(values.filter(array(real)), np.bincount(rows[real], minlength=len(lists)))


def _without_nulls(texts: pa.Array) -> pa.Array:
    if not texts.null_count:
        return texts
    return pc.fill_null(texts, binary([b""]).view(texts.type)[0])
