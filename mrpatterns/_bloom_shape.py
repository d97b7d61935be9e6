"""Which bits stand for a key, and the MapReduce job that sets them.

Saved filters rest on `positions`, so changing that method needs a new version of the file format.
"""

from __future__ import annotations

import functools
import itertools
import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

import numpy as np
import numpy.typing as npt
import pyarrow as pa
from bitarray import bitarray

import mrcore as mr
from mrcore import plan
from mrcore.plan import Batch, Batches, Groups, Task

RANGE = 1 << 16
"""The bytes of a filter that travel as one record."""

_PLACES = 9
"""A float with more decimal places than this is not looked up as a decimal."""

_WORD = 2**64 - 1


@dataclass(frozen=True)
class Shape:
    """A filter's size and number of hashes, without the bits: small enough for any task."""

    bits: int
    hashes: int

    @classmethod
    def holding(cls, capacity: int, error_rate: float) -> Shape:
        """The smallest shape that has this error rate when it holds this many keys."""
        hashes = max(round(-math.log2(error_rate)), 1)
        bits = -hashes * capacity / math.log1p(-(error_rate ** (1 / hashes)))
        # The formula is for large filters. Two more bits a hash keep tiny filters within the rate.
        return cls(math.ceil(bits) + 2 * hashes, hashes)

    def empty(self) -> bitarray:
        return bitarray(self.bits, endian="little")

    def positions(self, fields: Iterable[Any]) -> Iterator[Any]:
        """The bits of a key, from the two hashes of each of its fields: integers or arrays."""
        start: Any = 0
        step: Any = 0
        for low, high in fields:
            start, step = _scramble(start) ^ low, _scramble(step) ^ high
        for _ in range(self.hashes):
            # Without the scrambling, keys with similar steps would share many of their bits. That
            # raises the error rate of a small filter.
            yield _scramble(start) % self.bits
            start = (start + (step | 1)) & _WORD

    def positions_of(self, key: tuple[Any, ...]) -> list[int]:
        return list(self.positions(map(plan.hash_key, key)))

    def add(self, bits: bitarray, batch: Batch, fields: Sequence[str]) -> None:
        octets = _octets(bits)
        for places, masks in self._places(batch, fields):
            while len(places):  # of several writes to one byte, only the last is kept
                octets[places] |= masks
                lost = (octets[places] & masks) == 0
                places, masks = places[lost], masks[lost]

    def test(self, bits: bitarray, batch: Batch, fields: Sequence[str]) -> npt.NDArray[np.bool_]:
        octets, found = _octets(bits), np.ones(len(batch), np.bool_)
        for places, masks in self._places(batch, fields):
            found &= (octets[places] & masks) != 0
        return found

    def may_hold(
        self, bits: bitarray, batch: Batch, fields: Sequence[str]
    ) -> npt.NDArray[np.bool_]:
        """`test`, which also finds a float that was added as a decimal, and the reverse."""
        found = np.zeros(len(batch), np.bool_)
        for columns in itertools.product(*(_column_forms(batch, name) for name in fields)):
            keys = {str(place): column for place, column in enumerate(columns)}
            comparable = [
                plan.present(column) == plan.present(batch[name])
                for name, column in zip(fields, columns, strict=True)
            ]
            found |= self.test(bits, plan.batch_of(keys), list(keys)) & np.all(comparable, axis=0)
        return found

    def may_hold_key(self, bits: bitarray, key: tuple[Any, ...]) -> bool:
        """`may_hold`, for one key."""
        forms = itertools.product(*map(_value_forms, key))
        return any(bits[self.positions_of(form)].all() for form in forms)

    def train(self, dataset: mr.Dataset, fields: Sequence[str]) -> mr.Dataset:
        """The `ranges` of a filter of these keys. Mappers fill their own, and reducers OR them."""

        def fill(task: Task, batches: Batches) -> Batches:
            bits = self.empty()
            for batch in batches:
                self.add(bits, batch, fields)
            return ranges(bits)

        local = plan.map_partitions(
            fill, dataset, name="BloomFilter.train", python=False, reads=fields
        )
        # One reducer for each 16 MB of the filter, however large the input.
        reducers = self.bits // (1 << 27) + 1
        return plan.shuffle(
            local, "start", combine=_merge_ranges, partitions=reducers, python=False
        )

    def assemble(self, batches: Iterable[Batch]) -> bitarray:
        """The bits that `ranges` took apart."""
        bits = self.empty()
        octets = _octets(bits)
        for batch in batches:
            for start, piece in zip(plan.numbers(batch["start"]), _pieces(batch), strict=True):
                octets[start : start + len(piece)] = piece
        return bits

    def _places(self, batch: Batch, fields: Sequence[str]) -> Iterator[tuple[Any, Any]]:
        """For each hash, the byte that holds each record's bit, and the mask of that bit."""
        for bits in self.positions(plan.hash_keys(batch, [name]) for name in fields):
            yield (bits >> 3).view(np.int64), np.uint8(1) << (bits & 7).astype(np.uint8)


def _column_forms(batch: Batch, name: str) -> list[pa.Array]:
    """The float 19.99 equals the decimal 19.99, but their hashes differ. So both are looked up."""
    column, value = batch[name], mr.field(name).cast(float)
    if pa.types.is_decimal(column.type):
        return [column, value.evaluate(batch)]
    if not pa.types.is_floating(column.type):
        return [column]
    short = mr.when((value.round(_PLACES) == value) & (value.round() != value), value)
    decimals = short.cast(pa.decimal128(16 + _PLACES, _PLACES), strict=False).evaluate(batch)
    return [column, decimals] if decimals.null_count < len(column) else [column]


def _value_forms(value: Any) -> list[Any]:
    if isinstance(value, Decimal):
        return [value, float(value)]
    if isinstance(value, float | np.floating) and round(float(value), _PLACES) == float(value):
        return [value, Decimal(repr(float(value)))]
    return [value]


def ranges(bits: bitarray) -> Batches:
    """The bits as records: each range that has a bit set, and the byte at which it starts."""
    octets = _octets(bits)
    yield _range(0, octets[:0])[:0]  # an empty batch, to show the fields even if no bit is set
    for start in range(0, len(octets), RANGE):
        if (piece := octets[start : start + RANGE]).any():
            yield _range(start, piece)


def _merge_ranges(groups: Groups) -> Batch:
    """The combiner: the OR of all the ranges with the same start."""
    pieces, starts = _pieces(groups.records), plan.numbers(groups.keys["start"])
    merged = [
        _range(start, functools.reduce(np.bitwise_or, pieces[first : first + size]))
        for start, first, size in zip(starts, groups.starts, groups.sizes, strict=True)
    ]
    return plan.concat(merged)


def _range(start: int, piece: npt.NDArray[np.uint8]) -> Batch:
    ends = plan.array(np.array([0, len(piece)], np.int32))
    octets = pa.ListArray.from_arrays(ends, plan.array(piece))
    return plan.batch_of({"start": np.array([start]), "bits": octets})


def _octets(bits: Any) -> npt.NDArray[np.uint8]:
    return np.frombuffer(bits, np.uint8)


def _pieces(batch: Batch) -> list[npt.NDArray[np.uint8]]:
    return [plan.numbers(piece.values) for piece in batch["bits"]]


def _scramble(word: Any) -> Any:
    word = (word ^ word >> 32) * 0x9E3779B97F4A7C15 & _WORD
    return word ^ word >> 32
