"""Numbering: the first step of grouping. A hash table gives each distinct key a number.

    keys   ale  hops  ale  malt  hops
    ids      0     1    0     2     1      the number of each record's key
    firsts   0     1          3            the row where each number first comes

A key of several fields is numbered a field at a time, and the numbers are then put together as
the digits of one code.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from mrcore.arrays.batches import Batch, Indices, numbers, present
from mrcore.arrays.kernels.gather import take_values
from mrcore.arrays.loops import loops
from mrcore.arrays.values.keys import as_own_words, as_texts

WIDEST = 1 << 62
"""The most codes that one integer is made to tell apart."""


def number_keys(batch: Batch, by: Sequence[str]) -> tuple[Indices, Indices]:
    """The `ids` and `firsts` of a batch's keys. A field may be a dictionary, and stays one."""
    if len(by) == 1 and batch[by[0]].type == pa.string() and not batch[by[0]].null_count:
        return number_texts(batch[by[0]])
    codes, width = _codes(batch[by[0]]) if by else (np.zeros(len(batch), np.int64), 1)
    for name in by[1:]:
        digits, base = _codes(batch[name])
        if width * base > WIDEST:
            codes, width = _narrowed(codes, width)
        if width * base > WIDEST:
            digits, base = _narrowed(digits, base)
        codes = np.multiply(codes, base, dtype=np.int64)
        codes += digits
        width *= base
    return _number_codes(codes, width)


def number_texts(texts: pa.Array) -> tuple[Indices, Indices]:
    """The `ids` and `firsts` of texts with no nulls: those of their hashes, once checked."""
    if (words := loops.short_texts(texts)) is not None:  # these need no hash, and no check
        return loops.number_words(words)
    ids, firsts = loops.number_words(loops.hash_texts(texts, 0, 1)[0])
    if len(firsts) == len(texts) or loops.same_texts(texts, take_values(texts, firsts), ids).all():
        return ids, firsts
    # Two texts share a hash. Arrow's table is slower, but compares the texts themselves.
    return loops.number_words(numbers(texts.dictionary_encode().indices).astype(np.uint64))


def _codes(column: pa.Array) -> tuple[Indices, int]:
    """Integers from 0 that are equal where the values are, and a width that they are all below."""
    if column.null_count == len(column):
        return np.zeros(len(column), np.int64), 1
    if column.null_count:
        of_values, width = _codes(column.drop_null())
        codes = np.full(len(column), width)
        codes[present(column)] = of_values
        return codes, width + 1
    if pa.types.is_dictionary(column.type):
        of_entries, width = _codes(column.dictionary)
        indices = numbers(column.indices)
        if indices.dtype == np.int32 and np.array_equal(of_entries, np.arange(len(of_entries))):
            return indices, width
        return of_entries[indices], width
    words = as_own_words(column)
    if words is None:
        ids, firsts = number_texts(as_texts(column))
        return ids, len(firsts)
    low, high = int(words.min()), int(words.max())
    if low >= 0 and high < 2 * (high - low + 1) < WIDEST:  # near enough to 0 as they are
        return words, high + 1
    if high - low < WIDEST:
        return words - low, high - low + 1
    return _narrowed(words, 2**64)


def _narrowed(codes: Indices, width: int) -> tuple[Indices, int]:
    ids, firsts = _number_codes(codes, width)
    return ids, len(firsts)


def _number_codes(codes: Indices, width: int) -> tuple[Indices, Indices]:
    if width <= min(4 * len(codes) + 1024, 1 << 24):  # few enough for a slot each
        return loops.number_codes(codes, width)
    return loops.number_words(codes.astype(np.int64, copy=False).view(np.uint64))
