"""Sorting: keys become integers, and NumPy sorts those.

Each field is turned into `Ranks`. The leading bits of a record's ranks are packed into one word,
above its row number. No two words are then equal, so NumPy's fastest sort is stable. Only the
records that tie on those bits go on to be sorted by the rest.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mrcore.arrays.batches import Batch, Flags, Indices, Words, array, numbers, present
from mrcore.arrays.kernels.gather import take, take_values
from mrcore.arrays.kernels.numbering import number_texts
from mrcore.arrays.loops import loops
from mrcore.arrays.values.keys import as_own_words, as_texts, in_one_type

WIDEST = 1 << 62
"""The most codes that one integer is made to tell apart."""

_CACHED = 1 << 16
"""Arithmetic on so many words at a time stays in a core's cache."""


class Ranks(NamedTuple):
    """Integers from 0 that sort as a column does, perhaps with gaps. All are below `width`."""

    words: Words
    width: int

    @property
    def bits(self) -> int:
        return (self.width - 1).bit_length()


def sort_rows(batch: Batch, by: Sequence[str], descending: Sequence[bool] = ()) -> Indices:
    """The rows of a batch in the order of its keys. Ties keep their order."""
    return sort_ranks(ranks_of([batch[name] for name in by], descending), len(batch))


def sort_order(codes: Indices) -> Indices:
    """The row numbers that put codes in order. Equal codes keep their order."""
    return sort_ranks(ranks_of([array(codes)]), len(codes))


def key_codes(batch: Batch, by: Sequence[str], descending: Sequence[bool] = ()) -> Indices:
    """An integer for each record, which is equal and sorts as its key does within this batch."""
    return joint_codes([batch], [by], descending)[0]


def joint_codes(
    batches: Sequence[Batch], by: Sequence[Sequence[str]], descending: Sequence[bool] = ()
) -> list[Indices]:
    """`key_codes` that compare across several batches, each with its own names for the key."""
    lengths = [len(batch) for batch in batches]
    columns = [_end_to_end(batches, names) for names in zip(*by, strict=True)]
    codes = Ranks(np.zeros(sum(lengths), np.uint64), 1)
    for ranks in ranks_of(columns, descending):
        if codes.width * ranks.width > WIDEST:
            codes = _without_gaps([codes, ranks])
        elif codes.width == 1:
            codes = ranks
        else:
            codes = Ranks(codes.words * ranks.width + ranks.words, codes.width * ranks.width)
    ends = itertools.pairwise(itertools.accumulate(lengths, initial=0))
    return [codes.words[start:stop].view(np.int64) for start, stop in ends]


def count_bounds(
    batch: Batch, bounds: Batch, by: Sequence[str], descending: Sequence[bool] = ()
) -> Indices:
    """For each record, how many of the sorted `bounds` are at or before its key."""
    if not len(bounds):
        return np.zeros(len(batch), np.int64)
    # The start of the first field decides for nearly every record, at far less cost than its rank.
    column, backwards = _end_to_end([batch, bounds], [by[0]] * 2), any(descending[:1])
    if column.type == pa.string() and not column.null_count:
        starts = loops.text_prefixes(column)
        starts = ~starts if backwards else starts
    else:
        starts = _ranks(column, backwards).words
    ours, theirs = starts[: len(batch)], starts[len(batch) :]
    counts = np.searchsorted(theirs, ours, "right")
    tied = np.flatnonzero(theirs[counts - 1] == ours)
    keys, limits = joint_codes([take(batch.select(by), tied), bounds], [by] * 2, descending)
    counts[tied] = np.searchsorted(limits, keys, "right")
    return counts


def ranks_of(columns: Sequence[pa.Array], descending: Sequence[bool] = ()) -> Iterator[Ranks]:
    """The ranks of each column, worked out only when they are asked for. Nulls come last."""
    return map(_ranks, columns, itertools.chain(descending, itertools.repeat(False)))


def sort_ranks(fields: Iterator[Ranks], length: int) -> Indices:
    """The rows in the order of the first ranks, then of the second, and so on."""
    if length < 2:
        return np.arange(length)
    row_bits = (length - 1).bit_length()
    packed, room = np.arange(length, dtype=np.uint64), 64 - row_bits
    rest = None
    for ranks in fields:
        left_out = max(ranks.bits - room, 0)
        room -= ranks.bits - left_out
        if ranks.bits > left_out:
            for start in range(0, length, _CACHED):
                block = slice(start, start + _CACHED)
                packed[block] |= ranks.words[block] >> left_out << (row_bits + room)
        if left_out:
            rest = ranks.words, 1 << left_out
            break
    packed.sort()
    order = (packed & ((1 << row_bits) - 1)).view(np.int64)
    if rest is None:
        return order

    packed >>= row_bits
    tied, runs = _ties(packed)
    if len(tied):
        rows, (words, width) = order[tied], rest
        first = [Ranks(runs, int(runs[-1]) + 1), Ranks(words[rows] & np.uint64(width - 1), width)]
        later = (Ranks(ranks.words[rows], ranks.width) for ranks in fields)
        order[tied] = rows[sort_ranks(itertools.chain(first, later), len(rows))]
    return order


def _ties(words: Words) -> tuple[Indices, Words]:
    """The places of the sorted words that equal a neighbour, and which run of equals each is in."""
    repeats = np.zeros(len(words) + 1, np.bool_)
    repeats[1:-1] = words[1:] == words[:-1]
    tied = np.flatnonzero(repeats[:-1] | repeats[1:])
    return tied, np.cumsum(~repeats[tied], dtype=np.uint64) - 1


def _ranks(column: pa.Array, descending: bool) -> Ranks:
    if column.null_count == len(column):
        return Ranks(np.zeros(len(column), np.uint64), 1)
    if column.null_count:
        ranks = _ranks(column.drop_null(), descending)
        if ranks.width == 2**64:  # which leaves no rank for null
            ranks = _without_gaps([ranks])
        with_nulls = np.full(len(column), ranks.width, np.uint64)
        with_nulls[present(column)] = ranks.words
        return Ranks(with_nulls, ranks.width + 1)
    words = as_own_words(column)
    if words is None:
        words = _text_ranks(as_texts(column))
    low, high = int(words.min()), int(words.max())
    return Ranks((high - words if descending else words - low).view(np.uint64), high - low + 1)


def _text_ranks(texts: pa.Array) -> Indices:
    """Only the distinct texts are sorted: by eight of their bytes, and by Arrow where those tie."""
    ids, firsts = number_texts(texts)
    distinct = texts if len(firsts) == len(texts) else take_values(texts, firsts)
    prefixes = loops.text_prefixes(distinct)
    order = sort_ranks(iter([Ranks(prefixes, 2**64)]), len(distinct))
    tied, _ = _ties(prefixes[order])
    if len(tied):
        rows = order[tied]
        order[tied] = rows[numbers(pc.sort_indices(take_values(distinct, rows)))]
    ranks = np.empty(len(distinct), np.int64)
    ranks[order] = np.arange(len(distinct))
    return loops.take_words(ranks, ids)


def _without_gaps(fields: Sequence[Ranks]) -> Ranks:
    """One rank for each distinct row of several, counted up from 0."""
    length = len(fields[0].words)
    order = sort_ranks(iter(fields), length)
    rises: Flags = np.zeros(length, np.bool_)
    for ranks in fields:
        words = ranks.words[order]
        rises[1:] |= words[1:] != words[:-1]
    dense = np.empty(length, np.uint64)
    dense[order] = np.cumsum(rises)
    return Ranks(dense, int(np.count_nonzero(rises)) + 1)


def _end_to_end(batches: Sequence[Batch], names: Sequence[str]) -> pa.Array:
    columns = [batch[name] for batch, name in zip(batches, names, strict=True)]
    return columns[0] if len(columns) == 1 else pa.concat_arrays(in_one_type(columns, names))
