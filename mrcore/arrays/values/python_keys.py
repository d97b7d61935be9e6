"""`encode_key` for many keys at once, several times as fast where they are all alike."""

from __future__ import annotations

import datetime
from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mrcore.arrays.batches import array, binary
from mrcore.arrays.columns import have_zones, microseconds_since_1970, transposed
from mrcore.arrays.values.keys import encode_key

_FEW = 16
_EXACT = 2.0**53
"""Below this, a float holds any integer."""

_NUMBER = np.dtype([("tag", "S1"), ("bits", ">u8"), ("end", "S1")])


def encode_keys(keys: Sequence[Any]) -> pa.Array:
    """What `encode_key` gives for each key. Tuples are encoded a column at a time.

    >>> keys = [(n % 3 or None, "ale", n / 2) for n in range(40)]
    >>> encode_keys(keys).to_pylist() == [encode_key(key) for key in keys]
    True
    """
    kinds = set(map(type, keys)) if len(keys) > _FEW else set()
    if type(None) in kinds:
        present = encode_keys([key for key in keys if key is not None])
        valid = np.array([key is not None for key in keys])
        choices = pa.concat_arrays([binary([encode_key(None)]), present])
        return choices.take(array(np.where(valid, np.cumsum(valid), 0)))
    if kinds == {tuple} and (columns := transposed(keys)):
        opening, closing = _repeated(b"V", len(keys)), _repeated(b"\0", len(keys))
        return joined(opening, *map(encode_keys, columns), closing)
    if kinds and kinds <= {int, float, bool}:
        values = np.array(keys)
        if values.dtype != object and _are_exact(values):
            return _encode_numbers(b"N", values)
    if kinds == {datetime.datetime} and not have_zones(keys):
        values = microseconds_since_1970(keys)
        if _are_exact(values):
            return _encode_numbers(b"P", values)
    return binary(list(map(encode_key, keys)))


def joined(*columns: pa.Array) -> pa.Array:
    """Each row's bytes, one column's after another's."""
    return pc.binary_join_element_wise(*columns, _repeated(b"", len(columns[0])))


def _repeated(value: bytes, count: int) -> pa.Array:
    return binary([value]).take(array(np.zeros(count, np.int32)))


def _are_exact(values: Any) -> bool:
    return bool((np.abs(values.astype(np.float64)) < _EXACT).all())


def _encode_numbers(tag: bytes, values: Any) -> pa.Array:
    """A float's bits sort as it does once its sign is flipped, or all bits if it is negative."""
    bits = (values.astype(np.float64) + 0.0).view(np.uint64)
    encoded = np.empty(len(bits), _NUMBER)
    encoded["tag"], encoded["end"] = tag, b"\1"
    encoded["bits"] = np.where(bits >> np.uint64(63), ~bits, bits | np.uint64(1 << 63))
    buffers = [None, pa.py_buffer(encoded.tobytes())]
    return pa.Array.from_buffers(pa.binary(_NUMBER.itemsize), len(bits), buffers).cast(pa.binary())
