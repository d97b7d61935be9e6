"""`encode_key` for many keys at once, several times as fast where they are all alike."""

from __future__ import annotations

import datetime
import itertools
from collections.abc import Sequence
from typing import Any

import numpy as np

from mrcore.kernels.keys import encode_key
from mrcore.records.columns import microseconds_since_1970

_FEW = 16
_EXACT = 2.0**53
"""Below this, a float holds any integer."""

_NUMBER = np.dtype([("tag", "S1"), ("bits", ">u8"), ("end", "S1")])


def encode_keys(keys: Sequence[Any]) -> list[bytes]:
    """What `encode_key` gives for each key. Tuples are encoded a column at a time.

    >>> keys = [(n % 3 or None, "ale", n / 2) for n in range(40)]
    >>> encode_keys(keys) == [encode_key(key) for key in keys]
    True
    """
    kinds = set(map(type, keys)) if len(keys) > _FEW else set()
    if type(None) in kinds:
        present = iter(encode_keys([key for key in keys if key is not None]))
        null = encode_key(None)
        return [null if key is None else next(present) for key in keys]
    if kinds == {tuple} and len(set(map(len, keys))) == 1 and keys[0]:
        columns = map(encode_keys, zip(*keys, strict=True))
        return list(map(b"".join, zip(itertools.repeat(b"V"), *columns, itertools.repeat(b"\0"))))
    if kinds and kinds <= {int, float, bool}:
        values = np.array(keys)
        if values.dtype != object and _are_exact(values):
            return _encode_numbers(b"N", values)
    if kinds == {datetime.datetime} and not any(key.tzinfo for key in keys):
        values = microseconds_since_1970(keys)
        if _are_exact(values):
            return _encode_numbers(b"P", values)
    return list(map(encode_key, keys))


def _are_exact(values: Any) -> bool:
    return bool((np.abs(values.astype(np.float64)) < _EXACT).all())


def _encode_numbers(tag: bytes, values: Any) -> list[bytes]:
    """A float's bits sort as it does once its sign is flipped, or all bits if it is negative."""
    bits = (values.astype(np.float64) + 0.0).view(np.uint64)
    encoded = np.empty(len(bits), _NUMBER)
    encoded["tag"], encoded["end"] = tag, b"\1"
    encoded["bits"] = np.where(bits >> np.uint64(63), ~bits, bits | np.uint64(1 << 63))
    return list(encoded.view(f"S{_NUMBER.itemsize}").tolist())
