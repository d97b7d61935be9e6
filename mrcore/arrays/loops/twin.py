"""What each loop does, in plain NumPy and Arrow. The C loops must give the same answers.

Texts are Arrow columns of text or bytes, with 32-bit offsets and no nulls. Words are 64-bit
integers. `ids` gives each value the number of its group, from 0 to `groups`.
"""

from __future__ import annotations

import codecs
import itertools
import re
from collections.abc import Callable, Sequence
from typing import Any

import mmh3
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mrcore.arrays.batches import (
    Flags,
    Indices,
    Numbers,
    Parts,
    Words,
    array,
    binary,
    numbers,
    only,
    present,
    whole,
)
from mrcore.arrays.long_integers import words_of

_WORD = re.compile(rb"[0-9A-Za-z_\x80-\xff]+")


def hash_words(words: Words, seed: int, halves: int) -> Words:
    """The first one or two halves of each word's MurmurHash3, with shape (halves, words)."""
    mixed = words * 0x87C37B91114253D5
    mixed = (mixed << 31 | mixed >> 33) * 0x4CF5AD432745937F
    start = seed ^ 8  # the seed, and the length in bytes
    first = (mixed ^ start) + start
    first, second = _avalanche(first), _avalanche(first + start)
    return np.stack([first + second, first + second + second][:halves])


def hash_texts(texts: pa.Array, seed: int, halves: int) -> Words:
    """As `hash_words`, for each text."""
    digests = b"".join([mmh3.mmh3_x64_128_digest(text, seed) for text in _bytes(texts)])
    return np.frombuffer(digests, np.uint64).reshape(-1, 2).T[:halves].copy()


def add_hashes(hashes: Words, more: Words) -> None:
    """Make the hashes of a key take in those of one more field."""
    hashes[:] = _avalanche(31 * hashes) + more


def _number_words(words: Words) -> tuple[Indices, Indices]:
    """Number the distinct words as they first come: each word's id, and each id's first row."""
    _, firsts, ids = np.unique(words, return_index=True, return_inverse=True)
    by_arrival = np.argsort(firsts)
    return np.argsort(by_arrival)[ids], firsts[by_arrival]


class Numbering:
    """Numbers keys from call to call: a key keeps its id, and only new keys have a first row.

    One table numbers one kind of key. Null is a key like any other.
    """

    def __init__(self) -> None:
        self._ids: dict[int | bytes | None, int] = {}

    @property
    def nbytes(self) -> int:
        """About how much memory the table takes."""
        return 150 * len(self._ids)

    def words(self, words: Indices, column: pa.Array) -> tuple[Indices, Indices]:
        """For words that stand for a column's values. Where the column is null, so is the key."""
        return self._number(only(present(column), words))

    def texts(self, texts: pa.Array) -> tuple[Indices, Indices]:
        return self._number(texts.view(pa.binary()))

    def entries(self, indices: pa.Array, words: Indices) -> tuple[Indices, Indices]:
        """For the words at these indices. A null index stands for the last word."""
        return self._number(array(words[np.where(present(indices), numbers(indices), -1)]))

    def pairs(self, left: Indices, right: Indices) -> tuple[Indices, Indices]:
        """For pairs of ids that other tables gave."""
        return self._number(array(left << 32 | right))

    def _number(self, keys: pa.Array) -> tuple[Indices, Indices]:
        ids, firsts = _number_words(numbers(pc.dictionary_encode(keys, "encode").indices))
        known, distinct = len(self._ids), keys.take(array(firsts)).to_pylist()
        lasting = np.array([self._ids.setdefault(k, len(self._ids)) for k in distinct], np.int64)
        return lasting[ids], firsts[lasting >= known]


def index_words(words: Indices) -> tuple[Any, Numbers, int]:
    """An index for `find_words`, the id of each word in 32 bits, and how many are distinct."""
    ids, firsts = _number_words(words.view(np.uint64))
    order = np.argsort(words[firsts])
    return (words[firsts][order], np.append(order, -1)), ids.astype(np.int32), len(firsts)


def find_words(index: Any, words: Indices) -> Indices:
    """The number that each word has in the index, or -1."""
    known, ids = index
    places = np.searchsorted(known, words)
    return np.where(places < np.searchsorted(known, words, "right"), ids[places], -1)


def combine_digits(
    a: Numbers, b: Numbers, factors: tuple[int, int], multiply: bool
) -> tuple[Numbers, int, int]:
    """The sums or products of two columns, each first multiplied by its factor.

    A column has a row of one or two words for each integer, or a single row that stands for all.
    The results have two words, but wrap at one. To show whether any did, each column also gives
    the OR of its magnitudes, counting -1 as 0. All 64 bits are set if an integer needs two words.
    """
    x, y = a[:, 0] * factors[0], b[:, 0] * factors[1]
    results, sizes = x * y if multiply else x + y, []
    for words in a[: len(results)], b[: len(results)]:
        signs = words[:, :1] >> 63
        longer = (words[:, 1:] != signs).any()
        sizes.append(2**64 - 1 if longer else int(np.bitwise_or.reduce(words[:, 0] ^ signs[:, 0])))
    return np.stack([results, results >> 63], axis=1), sizes[0], sizes[1]


def set_bits(bits: Numbers, words: Indices, low: int) -> None:
    """Set each word's bit in some bytes. The lowest bit of the first byte is that of `low`."""
    places = words - low
    np.bitwise_or.at(bits, places // 8, (1 << places % 8).astype(np.uint8))


def get_bits(bits: Numbers, words: Indices, low: int) -> Flags:
    """Whether each word's bit is set. A word may lie beyond the bits."""
    places = (words - low).view(np.uint64)
    found: Flags = places < 8 * len(bits)
    found[found] = bits[places[found] // 8] >> places[found] % 8 & 1
    return found


def count_values(parts: Parts, groups: int) -> Indices:
    """How many values of each group are not null. The other folds skip nulls too."""
    return np.bincount(_without_nulls(parts, present)[1], minlength=groups)


def add_integers(parts: Parts, groups: int) -> Numbers:
    """Exact sums of 64-bit integers, or of decimals' digits: a row of words for each group.

    A row is four words, the lowest first, or perhaps only one if every sum fits in that.
    """

    def long_words(values: pa.Array) -> Numbers:
        words = words_of(values) if pa.types.is_decimal(values.type) else numbers(values)[:, None]
        return np.hstack([words, *[words[:, -1:] >> 63] * (4 - words.shape[1])])

    words, ids = _without_nulls(parts, long_words)
    sums, carry = np.zeros((groups, 8), np.uint32), np.zeros(groups, np.int64)
    for place, pieces in enumerate(words.view(np.uint32).T):  # long addition, 32 bits at a time
        np.add.at(carry, ids, pieces.astype(np.int64))
        sums[:, place] = carry & 0xFFFFFFFF
        carry >>= 32
    return sums.view(np.int64)


def add_floats(parts: Parts, groups: int) -> Numbers:
    """The sum of each group, with an error that hardly grows with the group's size."""
    values, ids = _without_nulls(parts, numbers)
    rows, ends = order_by_group(ids, groups)
    sizes, sums = np.diff(ends, prepend=0), np.zeros(groups)
    with np.errstate(all="ignore"):
        sums[sizes > 0] = np.add.reduceat(values[rows], (ends - sizes)[sizes > 0])
    return sums + 0.0


def extremes(parts: Parts, groups: int, greatest: bool) -> Numbers:
    """The least or greatest of 64-bit numbers, with NaN above all. With none, the opposite end."""
    values, ids = _without_nulls(parts, numbers)
    lowest, highest = (-np.inf, np.nan) if values.dtype.kind == "f" else (-(2**63), 2**63 - 1)
    found = np.full(groups, lowest if greatest else highest)
    with np.errstate(invalid="ignore"):
        (np.maximum if greatest else np.fmin).at(found, ids, values)
    return found


@np.errstate(all="ignore")
def moments(fields: Sequence[Parts], groups: int) -> tuple[Indices, Indices, Numbers, Numbers]:
    """The counts, origins, sums and products of one or two fields of 64 bits, with the same nulls.

    A field has a row of origins, which are the bits of each group's first value, and a row of sums
    of the values less the origin. The rows of products are the sums of xx, and with two fields of
    xy and yy, where x and y are deviations from the group's means.
    """
    counts, origins, sums, deviations = count_values(fields[0], groups), [], [], []
    for parts in fields:
        values, ids = _without_nulls(parts, numbers)
        firsts = np.zeros(groups, values.dtype)
        firsts[ids[::-1]] = values[::-1]
        exact = np.float64 if values.dtype.kind == "f" else object
        offsets = (values.astype(exact) - firsts[ids].astype(exact)).astype(np.float64)
        origins.append(firsts.view(np.int64))
        sums.append(add_floats([(array(offsets), ids)], groups))
        deviations.append(offsets - (sums[-1] / counts)[ids])
    pairs = itertools.combinations_with_replacement(deviations, 2)
    products = [add_floats([(array(x * y), ids)], groups) for x, y in pairs]
    return counts, np.array(origins), np.array(sums), np.array(products)


def select_ranks(parts: Parts, counts: Sequence[Indices], ranks: Indices) -> Numbers:
    """The values at a row of rising ranks for each group, from 0. With no values, anything.

    The values have 64 bits. Each occurs as often as `counts` says for its part, and a null 0 times.
    """
    values = np.concatenate([numbers(values) for values, _ in parts])
    ids, times = np.concatenate([ids for _, ids in parts]), np.concatenate(counts)
    order = np.lexsort((values, ids))
    passed = np.append(0, np.cumsum(times[order]))
    before = passed[np.searchsorted(ids[order], np.arange(len(ranks))), None]
    places = np.searchsorted(passed, before + ranks, "right") - 1
    return np.asarray(np.append(values[order], 0)[places])


def kth_least(ids: Indices, words: Words, groups: int, k: int) -> Words:
    """The k-th least word of each group, from 1, or the greatest word if it has fewer."""
    sizes = np.bincount(ids, minlength=groups)
    found = np.full(groups, np.iinfo(np.uint64).max, np.uint64)
    places = (np.cumsum(sizes) - sizes + k - 1)[sizes >= k]
    found[sizes >= k] = words[np.lexsort((words, ids))][places]
    return found


def order_by_group(ids: Indices, groups: int) -> tuple[Indices, Indices]:
    """The rows group by group, each in its old order, and where each group ends."""
    return np.argsort(ids, kind="stable"), np.cumsum(np.bincount(ids, minlength=groups))


def match_sorted(left: Indices, right: Indices) -> tuple[Indices, Indices]:
    """For each left value, how many right values are less, and how many are equal."""
    firsts = np.searchsorted(right, left)
    return firsts, np.searchsorted(right, left, "right") - firsts


def take_words(words: Numbers, rows: Indices) -> Numbers:
    """These rows of any numbers of 64 bits."""
    return words[rows]


def take_texts(texts: pa.Array, rows: Indices) -> pa.Array:
    return texts.take(array(rows))


def same_texts(texts: pa.Array, others: pa.Array, rows: Indices) -> Flags:
    """Whether each text equals the other at its row. Row -1 equals nothing."""
    same, found = np.zeros(len(texts), np.bool_), rows != -1
    same[found] = numbers(pc.equal(texts.filter(array(found)), others.take(array(rows[found]))))
    return same


def _shared_start(values: Sequence[bytes]) -> int:
    """How many bytes at the start are the same in all the values."""
    least, greatest = min(values, default=b""), max(values, default=b"")
    shared = 0  # what the least and the greatest share, all share
    while shared < len(least) and least[shared] == greatest[shared]:
        shared += 1
    return shared


@np.errstate(invalid="ignore")
def float_words(floats: Numbers) -> Indices:
    """Words that sort as 64-bit floats do, with one zero, and one NaN that is above all numbers."""
    bits = np.where(np.isnan(floats), np.nan, floats + 0.0).view(np.int64)
    # Negative floats sort backwards as integers, so all their bits but the sign are flipped.
    return np.where(bits < 0, bits ^ np.int64(2**63 - 1), bits)


def text_prefixes(texts: pa.Array) -> Words:
    """The eight bytes after the start that all the texts share. They sort as the texts do."""
    values = _bytes(texts)
    shared = _shared_start(values)
    prefixes = b"".join([text[shared : shared + 8].ljust(8, b"\0") for text in values])
    return np.frombuffer(prefixes, ">u8").astype(np.uint64)


def find_literal(texts: pa.Array, literal: bytes) -> Flags:
    """Whether each text holds these bytes, of which there is at least one."""
    return np.array([literal in text for text in _bytes(texts)], np.bool_)


def split_words(texts: pa.Array) -> tuple[Indices, pa.Array]:
    """How many words each text has, and all the words, with A to Z in lower case.

    Here every character beyond ASCII counts as a letter.
    """
    found = [_WORD.findall(text.lower()) for text in _bytes(texts)]
    words = binary([word for words in found for word in words])
    return np.array(list(map(len, found)), np.int64), words.view(pa.string())


def cut_texts(texts: pa.Array, delimiter: bytes, count: int) -> pa.Array:
    """The first `count` pieces of each text, in one column. A piece that a text lacks is empty."""
    padding, nothing = binary([delimiter * count, b""]).view(texts.type)
    padded = pc.binary_join_element_wise(texts, padding, nothing)
    pieces = pc.split_pattern(padded, delimiter, max_splits=count)
    return pc.list_slice(pieces, 0, count).flatten()


def count_byte(data: bytes, byte: int) -> int:
    return int(np.count_nonzero(np.frombuffer(data, np.uint8) == byte))


def find_byte(data: bytes, byte: int) -> Indices:
    """Every place where the data has this byte."""
    return np.flatnonzero(np.frombuffer(data, np.uint8) == byte)


def csv_columns(
    data: bytes, delimiter: bytes, quote: bytes, width: int, wanted: Sequence[int]
) -> list[pa.Array] | None:
    """Some columns of CSV in which every quote opens a cell, closes one or is doubled.

    None unless every row has `width` cells. An empty cell is null, unless it is quoted. An empty
    line is no row, unless the width is 1. There may be no `quote`.
    """
    from pyarrow import csv

    names = list(map(str, range(width)))
    # Without a last line end, Arrow would take an empty cell after a quoted one for quoted too.
    data = data if data.endswith((b"\r", b"\n")) else data + b"\n"
    try:
        table = csv.read_csv(
            pa.py_buffer(codecs.BOM_UTF8 + data),  # Arrow drops one mark, and the data may have one
            csv.ReadOptions(use_threads=False, block_size=len(data) + 4, column_names=names),
            csv.ParseOptions(
                delimiter=delimiter.decode(),
                quote_char=quote.decode() or False,
                newlines_in_values=True,
                ignore_empty_lines=width > 1,
            ),
            csv.ConvertOptions(
                check_utf8=False,
                include_columns=list(map(str, wanted)),
                column_types=dict.fromkeys(names, pa.string()),
                null_values=[""],
                strings_can_be_null=True,
                quoted_strings_can_be_null=False,
            ),
        )
    except pa.ArrowInvalid:
        return None
    return list(map(whole, table.columns))


def plain_numbers(texts: pa.Array) -> tuple[pa.Array, int, int, int] | None:
    """None unless each text is null, or is like `-12` or `0.25` in at most 15 characters.

    Gives the integers or floats, the most characters before a point and after one, and the first
    row whose point cannot separate thousands. If there is none, that is the number of rows.
    """
    plain = pc.match_substring_regex(texts, r"^(0|-?[1-9]\d*|-?(0|[1-9]\d*)?\.\d+)$")
    lengths = pc.binary_length(texts)
    if plain.false_count or (pc.max(lengths).as_py() or 0) > 15:
        return None
    points = pc.find_substring(texts, ".")
    before = pc.if_else(pc.less(points, 0), lengths, points)
    after = pc.subtract(pc.subtract(lengths, before), 1)
    most_whole, scale = (max(pc.max(each).as_py() or 0, 0) for each in (before, after))
    unsure = pc.match_substring_regex(texts, r"^-?(\d+|[1-9]\d{0,2}\.\d{3})$")
    sure = pc.index(unsure, False).as_py()
    values = texts.cast(pa.float64() if scale else pa.int64())
    return values, most_whole, scale, len(texts) if sure < 0 else sure


def _without_nulls(parts: Parts, read: Callable[[pa.Array], Numbers]) -> tuple[Numbers, Indices]:
    """The values that are not null, as `read` gives them, and their groups."""
    kept = [(read(values)[present(values)], ids[present(values)]) for values, ids in parts]
    return np.concatenate([values for values, _ in kept]), np.concatenate([ids for _, ids in kept])


def _avalanche(bits: Words) -> Words:
    bits = (bits ^ bits >> 33) * 0xFF51AFD7ED558CCD
    bits = (bits ^ bits >> 33) * 0xC4CEB9FE1A85EC53
    return np.asarray(bits ^ bits >> 33, np.uint64)


def _bytes(texts: pa.Array) -> list[bytes]:
    values: list[bytes] = texts.view(pa.binary()).to_pylist()
    return values
