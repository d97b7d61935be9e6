"""The arithmetic of `NearDistinct`: shingles, their MinHash bands, and their Jaccard similarity."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
import numpy.typing as npt
import pyarrow as pa
import pyarrow.compute as pc

from mrcore import plan

Rows = npt.NDArray[np.int64]
Hashes = npt.NDArray[np.uint64]

WORDS = 3
"""The words in a shingle."""

HASHES, MOST_MISSED = 128, 0.005
"""The hashes in a signature, and the chance to miss a pair that is just alike enough."""

_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}]"
_SHINGLES_AT_ONCE = 1 << 16  # so that they stay in a core's cache for all the hashes
_ODD = np.uint64(0x9E3779B97F4A7C15)


class Shingles(NamedTuple):
    """The shingles of some texts, text after text. Each text has at least one."""

    rows: Rows
    hashes: Hashes


def shingles(texts: pa.Array) -> Shingles:
    """A hash of each run of three words. A text with fewer words is a single shingle, whole."""
    rows, codes, words = plan.texts.words(_spaced(texts)).occurrences()
    of_words = _hashes(words)[codes]
    count = max(len(rows) - WORDS + 1, 0)
    hashes = np.zeros(count, np.uint64)
    for offset in range(WORDS):
        hashes = _mixed(hashes, of_words[offset : offset + count])
    in_one_text = rows[:count] == rows[WORDS - 1 :]
    rows, hashes = rows[:count][in_one_text], hashes[in_one_text]

    short = np.flatnonzero(np.bincount(rows, minlength=len(texts)) == 0)
    whole = _hashes(pc.utf8_lower(pc.utf8_trim_whitespace(texts.take(plan.array(short)))))
    places = np.searchsorted(rows, short)
    return Shingles(np.insert(rows, places, short), np.insert(hashes, places, whole))


def band_size(similarity: float) -> int:
    """The most hashes in a band at which a pair this alike is still rarely missed.

    >>> band_size(0.5), band_size(0.8), band_size(1)
    (3, 6, 128)
    """
    sizes = range(1, HASHES + 1)
    return max(n for n in sizes if (1 - similarity**n) ** (HASHES // n) <= MOST_MISSED)


def bands(texts: pa.Array, size: int) -> Hashes:
    """A row for each text, with a hash of each band of its signature."""
    signatures = _signatures(shingles(texts), len(texts))
    count = HASHES // size
    hashes = np.arange(count, dtype=np.uint64)[:, None] * _ODD  # each band has its own buckets
    for place in range(size):
        hashes = _mixed(hashes, signatures[place * count : (place + 1) * count])
    return hashes.T


def jaccard(these: pa.Array, those: pa.Array) -> npt.NDArray[np.float64]:
    """For each pair of texts, the share of the shingles in either that are in both."""
    row_bits = np.uint64(max(len(these).bit_length(), 1))
    hash_bits = np.uint64(64) - row_bits

    def distinct(texts: pa.Array) -> Hashes:
        """Each shingle as one number, with the row of its text in the top bits."""
        rows, hashes = shingles(texts)
        return _each_once(rows.astype(np.uint64) << hash_bits | hashes >> row_bits)

    def per_text(numbers: Hashes) -> Rows:
        return np.bincount((numbers >> hash_bits).astype(np.int64), minlength=len(these))

    both_sides = np.concatenate([distinct(these), distinct(those)])
    in_either = per_text(_each_once(both_sides))
    return np.asarray((per_text(both_sides) - in_either) / in_either, np.float64)


def _signatures(found: Shingles, count: int) -> npt.NDArray[np.uint32]:
    """A row for each hash function, with the least hash of each text's shingles."""
    # Multiplying by an odd number makes another hash out of one.
    multipliers = _hashes(plan.array(np.arange(HASHES))).astype(np.uint32) | np.uint32(1)
    least = np.full((HASHES, count), 2**32 - 1, np.uint32)
    for start in range(0, len(found.rows), _SHINGLES_AT_ONCE):
        rows, hashes = (column[start : start + _SHINGLES_AT_ONCE] for column in found)
        halves = (hashes >> np.uint64(32)).astype(np.uint32)
        starts = np.flatnonzero(np.diff(rows, prepend=-1))
        here = [np.minimum.reduceat(halves * multiplier, starts) for multiplier in multipliers]
        so_far = least[:, rows[0] : rows[-1] + 1]
        np.minimum(so_far, here, out=so_far)
    return least


def _spaced(texts: pa.Array) -> pa.Array:
    """Chinese and Japanese have no spaces between words, so each character counts as a word."""
    if pc.string_is_ascii(texts).false_count == 0:
        return texts
    return pc.replace_substring_regex(texts, _UNSPACED, r" \0 ")


def _hashes(values: pa.Array) -> Hashes:
    hashes: Hashes = plan.hash_keys(plan.batch_of({"value": values}), ["value"])[0]
    return hashes


def _mixed(hashes: Hashes, more: npt.NDArray[np.uint32] | Hashes) -> Hashes:
    """Hashes that take in one more value each. The order of the values matters."""
    mixed: Hashes = (hashes ^ more) * _ODD
    return mixed ^ mixed >> np.uint64(29)


def _each_once(numbers: Hashes) -> Hashes:
    """The distinct numbers, in order."""
    numbers = np.sort(numbers)
    return np.concatenate([numbers[:1], numbers[1:][numbers[1:] != numbers[:-1]]])
