"""A set of keys in a few bits each, which may hold more than it was given but never less."""

from __future__ import annotations

import copy
import math
import os
import warnings
from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np
import numpy.typing as npt

import mrcore as mr
from mrcore import plan
from mrpatterns._bloom_shape import Shape
from mrpatterns._common import check_names, check_whole
from mrpatterns.filtering import _bloom_file


class BloomFilter:
    """A set with no false negatives, and about `error_rate` false positives at `capacity` keys.

    Keys are equal as they are in a group: 1 is 1.0, and null is a key. A tuple is a key of several
    fields. A fraction such as 19.99 is looked up both as a float and as a decimal, which can
    double its false positives.

    >>> styles = BloomFilter(capacity=100, error_rate=0.01)
    >>> styles.add("stout")
    >>> "stout" in styles, "lager" in styles, styles.bits, styles.hashes
    (True, False, 974, 7)

    Args:
        capacity: The number of distinct keys to make room for. Once the filter holds clearly more,
            it gives a `RuntimeWarning`.
        error_rate: The chance that a full filter finds a key which was not added.
        bits: The size of the filter. Give it with `hashes`, in place of the first two arguments.
        hashes: The number of bits that stand for each key.

    Cost: about 10 bits a key at 1%, and 5 more for each further tenth. In `from_dataset`, each
    mapper holds and shuffles one filter, and reducers OR them range by range.

    See also: `BloomFiltering` applies it to a dataset, and `BloomJoin` makes one for a join.

    SQL: none. Databases build such filters unasked, inside joins.

    Pig: `BuildBloom('jenkins', '100', '0.01')`
    """

    _methods_that_read: ClassVar[set[str]] = {"load"}
    """Tells a fingerprint that code which calls `load` depends on a file."""

    def __init__(
        self,
        capacity: int | None = None,
        error_rate: float = 0.01,
        *,
        bits: int | None = None,
        hashes: int | None = None,
    ) -> None:
        if capacity is not None and bits is None and hashes is None:
            check_whole("capacity", capacity, least=1)
            if not isinstance(error_rate, float | np.floating) or not 0 < error_rate < 1:
                raise ValueError(f"error_rate must be between 0 and 1, not {error_rate!r}.")
            shape = Shape.holding(int(capacity), error_rate)
        elif capacity is None and bits is not None and hashes is not None:
            check_whole("bits", bits, least=1)
            check_whole("hashes", hashes, least=1)
            shape, capacity = Shape(int(bits), int(hashes)), math.ceil(bits * math.log(2) / hashes)
        else:
            raise ValueError("BloomFilter takes a capacity, or else both bits= and hashes=.")
        if shape.bits > 1 << 37 or shape.hashes > 256:
            raise ValueError(f"A filter has at most 2**37 bits and 256 hashes, not {shape}.")
        self.capacity = int(capacity)
        self._shape, self._bits = shape, shape.empty()
        self._room = 0.0  # how many more bits may be written before the set ones are counted

    @classmethod
    def from_dataset(
        cls,
        dataset: mr.Dataset,
        field: str | Sequence[str],
        capacity: int | None = None,
        error_rate: float = 0.01,
        *,
        bits: int | None = None,
        hashes: int | None = None,
    ) -> BloomFilter:
        """A filter of the keys in some fields. With no size given, the keys are counted first."""
        fields = check_names("field", field)
        keys = dataset.select(*fields)
        if capacity is None and bits is None and hashes is None:
            cls(1, error_rate)  # to refuse a bad rate before the work
            keys = keys.cache()
            capacity = max(keys.count(), 1)
        bloom = cls(capacity, error_rate, bits=bits, hashes=hashes)
        ranges = bloom._shape.train(keys, fields)
        bloom._bits = bloom._shape.assemble(ranges.to_arrow().to_batches())
        bloom._check_fill(bloom.bits)
        return bloom

    @property
    def bits(self) -> int:
        return self._shape.bits

    @property
    def hashes(self) -> int:
        return self._shape.hashes

    @property
    def expected_error(self) -> float:
        """The chance that a key which was not added is found, as the filter stands now."""
        return float((self._bits.count() / self.bits) ** self.hashes)

    def add(self, key: Any) -> None:
        self._bits[self._shape.positions_of(_fields_of(key))] = 1
        self._check_fill(self.hashes)

    def __contains__(self, key: Any) -> bool:
        return self._shape.may_hold_key(self._bits, _fields_of(key))

    def add_batch(self, batch: plan.Batch, field: str | Sequence[str]) -> None:
        """`add` for the key of each record in an Arrow batch."""
        self._shape.add(self._bits, batch, check_names("field", field))
        self._check_fill(self.hashes * len(batch))

    def contains_batch(
        self, batch: plan.Batch, field: str | Sequence[str]
    ) -> npt.NDArray[np.bool_]:
        """`in` for the key of each record in an Arrow batch."""
        return self._shape.may_hold(self._bits, batch, check_names("field", field))

    def __or__(self, other: BloomFilter) -> BloomFilter:
        """A new filter with the keys of both, which must be sized alike."""
        if not isinstance(other, BloomFilter):
            return NotImplemented
        if other._shape != self._shape:
            raise ValueError(f"{self} and {other} cannot merge. Give both the same size.")
        merged = copy.copy(self)
        merged._bits, merged._room = self._bits | other._bits, 0
        merged._check_fill(self.bits)
        return merged

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, BloomFilter):
            return False
        return self._shape == other._shape and self._bits == other._bits

    def __repr__(self) -> str:
        return f"BloomFilter(bits={self.bits}, hashes={self.hashes})"

    def save(self, path: str | os.PathLike[str], overwrite: bool = False) -> None:
        """Write the filter to a file or URL, whole or not at all."""
        _bloom_file.write(path, self._shape, self.capacity, self._bits, overwrite)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> BloomFilter:
        """A saved filter. It gives the same answers in any process, on any machine."""
        bloom = cls(1)
        bloom._shape, bloom.capacity, bloom._bits = _bloom_file.read(path)
        return bloom

    def _check_fill(self, written: int) -> None:
        """Warn once if more bits are set than `capacity` keys and chance can explain."""
        self._room -= written
        # Counting bits is slow, so they are counted only once the filter may be overfull.
        if self._room < 0:
            full = -self.bits * math.expm1(-self.hashes * self.capacity / self.bits)
            self._room = full + 1.5 * math.sqrt(self.bits) - self._bits.count()
        if self._room < 0:
            self._room = math.inf
            message = (
                f"A Bloom filter is overfilled: it was sized for {self.capacity:,} keys, and its "
                f"error rate is now {self.expected_error:.2g}. Give it a larger capacity."
            )
            warnings.warn(message, RuntimeWarning, stacklevel=3)


def _fields_of(key: Any) -> tuple[Any, ...]:
    return key if isinstance(key, tuple) else (key,)
