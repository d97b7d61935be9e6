"""Hashes of keys: MurmurHash3 (x64, 128 bits) of one spelling of each, so equal keys hash alike.

Bloom filters and buckets are stored, so these values must never change.
"""

from __future__ import annotations

import datetime
import math
import struct
from collections.abc import Sequence
from decimal import Decimal
from typing import Any

import mmh3
import numpy as np
import numpy.typing as npt
import pyarrow as pa

from mrcore.kernels.keys import (
    canonical_floats,
    encode_key,
    is_bytes,
    is_fixed,
    microseconds,
    python_value,
)
from mrcore.records.batches import Batch, numbers

Hashes = npt.NDArray[np.uint64]

_U = np.uint64
_TO_MICROSECONDS = {"s": 10**6, "ms": 10**3, "us": 1}


def hash_keys(batch: Batch, by: Sequence[str], seed: int = 0) -> Hashes:
    """Two 64-bit hashes of each record's key, as an array of shape (2, records)."""
    hashes = np.zeros((2, len(batch)), _U)
    for index, name in enumerate(by):
        column = _hash_column(batch[name], seed)
        hashes = _finish(hashes * _U(31)) + column if index else column
    return hashes


def hash_key(key: Any, seed: int = 0) -> tuple[int, int]:
    """What `hash_keys` gives for a key of one field with this value."""
    return mmh3.mmh3_x64_128_utupledigest(_spelling(key), seed)


def _spelling(key: Any) -> bytes:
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
    return encode_key(key, fine=False)


def _hash_column(column: pa.Array, seed: int) -> Hashes:
    if column.null_count:
        hashes = np.repeat(np.array(hash_key(None, seed), _U)[:, None], len(column), axis=1)
        hashes[:, numbers(column.is_valid())] = _hash_column(column.drop_null(), seed)
        return hashes
    if is_fixed(column.type):
        return _murmur(_words(column), seed)
    if not is_bytes(column.type):
        return _digests(list(map(_spelling, column.to_pylist())), seed)
    coded = column.dictionary_encode()
    distinct = _digests(coded.dictionary.cast(pa.large_binary()).to_pylist(), seed)
    return np.take(distinct, numbers(coded.indices), axis=1)


def _digests(spellings: list[bytes], seed: int) -> Hashes:
    digest = mmh3.mmh3_x64_128_digest
    return np.frombuffer(b"".join([digest(key, seed) for key in spellings]), _U).reshape(-1, 2).T


def _words(column: pa.Array) -> Hashes:
    """`_spelling`, for a column of values that take eight bytes."""
    kind = column.type
    if pa.types.is_floating(kind):
        values = canonical_floats(column)
        whole = (values == np.floor(values)) & (values >= -(2.0**63)) & (values < 2.0**64)
        signed = np.where(whole, np.where(values >= 2.0**63, values - 2.0**64, values), 0)
        return np.where(whole, signed.astype(np.int64).view(_U), values.view(_U))
    words = numbers(column).astype(np.int64)
    if pa.types.is_date(kind):
        words *= 86_400 * 10**6 if pa.types.is_date32(kind) else 10**3
    elif unit := getattr(kind, "unit", None):
        words = words // 1000 if unit == "ns" else words * _TO_MICROSECONDS[unit]
    return words.view(_U)


def _murmur(words: Hashes, seed: int) -> Hashes:
    """What mmh3 gives for eight bytes, for a whole column at once."""
    mixed = words * _U(0x87C37B91114253D5)
    mixed = (mixed << _U(31) | mixed >> _U(33)) * _U(0x4CF5AD432745937F)
    low = (mixed ^ _U(seed ^ 8)) + _U(seed ^ 8)
    low, high = _finish(low), _finish(low + _U(seed ^ 8))
    low += high
    return np.stack([low, high + low])


def _finish(bits: Hashes) -> Hashes:
    bits = (bits ^ bits >> _U(33)) * _U(0xFF51AFD7ED558CCD)
    bits = (bits ^ bits >> _U(33)) * _U(0xC4CEB9FE1A85EC53)
    return bits ^ bits >> _U(33)
