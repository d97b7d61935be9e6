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
import pyarrow as pa

from mrcore.arrays.batches import Batch, Words, binary, numbers
from mrcore.arrays.loops import loops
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


def hash_keys(batch: Batch, by: Sequence[str], seed: int = 0) -> Words:
    """Two 64-bit hashes of each record's key, as an array of shape (2, records)."""
    return _hash_fields(batch, by, seed, halves=2)


def first_hashes(batch: Batch, by: Sequence[str], seed: int = 0) -> Words:
    """The first row of `hash_keys`, at less cost."""
    first: Words = _hash_fields(batch, by, seed, halves=1)[0]
    return first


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


def _hash_fields(batch: Batch, by: Sequence[str], seed: int, halves: int) -> Words:
    if not by:
        return np.zeros((halves, len(batch)), np.uint64)
    hashes = _hash_column(batch[by[0]], seed, halves)
    for name in by[1:]:
        loops.add_hashes(hashes, _hash_column(batch[name], seed, halves))
    return hashes


def _hash_column(column: pa.Array, seed: int, halves: int) -> Words:
    if column.null_count:
        of_null = np.array(hash_key(None, seed)[:halves], np.uint64)
        hashes = np.repeat(of_null[:, None], len(column), axis=1)
        hashes[:, numbers(column.is_valid())] = _hash_column(column.drop_null(), seed, halves)
        return hashes
    if is_fixed(column.type):
        return loops.hash_words(_words(column), seed, halves)
    if is_bytes(column.type):
        return loops.hash_texts(as_texts(column), seed, halves)
    return loops.hash_texts(binary(list(map(_spelling, column.to_pylist()))), seed, halves)


def _words(column: pa.Array) -> Words:
    """`_spelling`, for a column of values that take eight bytes."""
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
