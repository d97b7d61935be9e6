"""Hashes of keys: MurmurHash3 (x64, 128 bits) of bytes that equal keys share.

Bloom filters and buckets are stored, so these values must never change.
"""

from __future__ import annotations

import datetime
import math
import struct
from collections.abc import Sequence
from decimal import Decimal
from typing import Any, NamedTuple

import mmh3
import numpy as np
import pyarrow as pa

from mrcore.arrays.batches import Batch, Words, array, binary, numbers, present
from mrcore.arrays.loops import loops
from mrcore.arrays.to_python import to_values
from mrcore.arrays.values.casts import cast_or_null
from mrcore.arrays.values.decimal_keys import encode_decimals
from mrcore.arrays.values.decimals import EXACT_POWERS
from mrcore.arrays.values.keys import (
    as_texts,
    canonical_floats,
    encode_key,
    is_bytes,
    is_fixed,
    microseconds,
    python_value,
)

_TO_MICROSECONDS = {"s": 10**6, "ms": 10**3, "us": 1}
_AT_ONCE = 1 << 13
"""The keys of so many decimals stay in a core's cache."""


def hash_keys(batch: Batch, by: Sequence[str], seed: int = 0, nanoseconds: bool = False) -> Words:
    """Two 64-bit hashes of each record's key, as an array of shape (2, records).

    Times within one microsecond hash alike, as they do in stored files, unless `nanoseconds`.
    """
    return _hash_fields(batch, by, _Hasher(seed, 2, nanoseconds))


def first_hashes(batch: Batch, by: Sequence[str], seed: int = 0) -> Words:
    """The first row of `hash_keys`, at less cost."""
    first: Words = _hash_fields(batch, by, _Hasher(seed, 1, False))[0]
    return first


def hash_key(key: Any, seed: int = 0) -> tuple[int, int]:
    """What `hash_keys` gives for a key of one field with this value."""
    return mmh3.mmh3_x64_128_utupledigest(_hashed_bytes(key), seed)


def _hashed_bytes(key: Any, fine: bool = False) -> bytes:
    if isinstance(key, np.generic):
        key = python_value(key)
    if isinstance(key, str):
        return key.encode("utf-8", "surrogatepass")
    if isinstance(key, bytes):
        return key
    if isinstance(key, datetime.date | datetime.timedelta | datetime.time):
        key = microseconds(key)
    if isinstance(key, int | float | Decimal):
        if math.isfinite(key) and key == int(key) and -(2**63) <= key < 2**64:
            return (int(key) % 2**64).to_bytes(8, "little")
        if key != key or key == float(key):
            return struct.pack("<d", key if key == key else math.nan)
    return encode_key(key, fine)


def _hash_fields(batch: Batch, by: Sequence[str], hasher: _Hasher) -> Words:
    if not by:
        return np.zeros((hasher.halves, len(batch)), np.uint64)
    hashes = hasher.column(batch[by[0]])
    for name in by[1:]:
        loops.add_hashes(hashes, hasher.column(batch[name]))
    return hashes


class _Hasher(NamedTuple):
    seed: int
    halves: int
    """How many of the two hashes are wanted."""
    nanoseconds: bool

    def column(self, column: pa.Array) -> Words:
        kind = column.type
        if column.null_count:
            of_null = np.array(hash_key(None, self.seed)[: self.halves], np.uint64)
            hashes = np.repeat(of_null[:, None], len(column), axis=1)
            hashes[:, present(column)] = self.column(column.drop_null())
            return hashes
        if is_fixed(kind):
            words = _words(column)
            if self.nanoseconds and getattr(kind, "unit", "") == "ns":
                # Microseconds take about 54 bits, which leaves the top bits for nanoseconds.
                words = words + ((numbers(column) % 1000).view(np.uint64) << np.uint64(54))
            return loops.hash_words(words, self.seed, self.halves)
        if is_bytes(kind):
            return loops.hash_texts(as_texts(column), self.seed, self.halves)
        if pa.types.is_decimal(kind) and len(column):
            pieces = (column[start : start + _AT_ONCE] for start in range(0, len(column), _AT_ONCE))
            return np.concatenate(list(map(self._decimals, pieces)), axis=1)
        return self._by_value(column)

    def _decimals(self, column: pa.Array) -> Words:
        """A decimal hashes as the integer or float that it equals, or else by its `encode_key`."""
        if column.type.scale <= 0 and not (whole := cast_or_null(column, pa.int64())).null_count:
            return self.column(whole)
        if not 0 <= column.type.scale <= EXACT_POWERS:
            return self._by_value(column)
        floats, exact, keys, known = encode_decimals(column)
        hashes = loops.hash_texts(keys, self.seed, self.halves)
        hashes[:, exact] = self.column(floats.filter(array(exact)))
        if (others := ~(exact | known)).any():
            hashes[:, others] = self._by_value(column.filter(array(others)))
        return hashes

    def _by_value(self, column: pa.Array) -> Words:
        values = to_values(column) if self.nanoseconds else column.to_pylist()
        keys = [_hashed_bytes(value, self.nanoseconds) for value in values]
        return loops.hash_texts(binary(keys), self.seed, self.halves)


def _words(column: pa.Array) -> Words:
    """`_hashed_bytes`, for a column of values that take eight bytes."""
    kind = column.type
    if pa.types.is_floating(kind):
        values = canonical_floats(column)
        whole = (values == np.floor(values)) & (values >= -(2.0**63)) & (values < 2.0**64)
        signed = np.where(whole, np.where(values >= 2.0**63, values - 2.0**64, values), 0)
        return np.where(whole, signed.astype(np.int64).view(np.uint64), values.view(np.uint64))
    words = numbers(column).astype(np.int64, copy=False)
    if pa.types.is_date(kind):
        words = words * (86_400 * 10**6 if pa.types.is_date32(kind) else 10**3)
    elif unit := getattr(kind, "unit", None):
        words = words // 1000 if unit == "ns" else words * _TO_MICROSECONDS[unit]
    return words.view(np.uint64)
