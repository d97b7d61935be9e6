"""Moments: weighted sums of values and of their squares, which lose no digits to a large offset.

Every value is measured from an origin: see `origins`. `plan.moments` is this module. The names in
`__all__` are public.
"""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from mrcore.arrays.batches import Batch, Indices, Numbers, array, filled, numbers, only, present
from mrcore.arrays.kernels import measures, origins
from mrcore.arrays.kernels.groups import Groups, Members
from mrcore.arrays.long_integers import from_short
from mrcore.arrays.loops import loops
from mrcore.arrays.types import TICKS_A_SECOND, is_exact
from mrcore.arrays.values import decimals

__all__ = ["Parts", "Runs", "of_groups", "ratio", "weighed"]


def weighed(batch: Batch, fields: Sequence[str], weight: str | None) -> dict[str, Any]:
    """The `count` and `weight` of each record. Both are 0 where a field or the weight is null."""
    count, weights = np.ones(len(batch), np.int64), measures.weights(batch, weight)
    for field in fields if weight is None else [*fields, weight]:
        if batch[field].null_count:
            has_value = present(batch[field])
            count, weights = count * has_value, weights * has_value
    return {"count": count, "weight": weights}


class Moments(NamedTuple):
    counts: Numbers
    origins: list[pa.Array]
    centers: list[Numbers]
    products: list[Numbers]


@np.errstate(all="ignore")
def of_groups(groups: Members, fields: Sequence[str], *, means: bool) -> Moments | None:
    """The moments of one or two fields in each group, of the records that have a value in both.

    Each field has `origins`, and `centers`: sums or, with `means`, means. The `products` are those
    of the deviations from the means: xx, and with two fields xy and yy. Every record weighs 1. None
    if a value is infinite, NaN or beyond 64 bits.
    """
    columns: list[list[tuple[pa.Array, Indices]]] = [[] for _ in fields]
    kinds = []
    for part, ids in groups._batches_of(fields):
        measured = [measures.exact(part, field) for field in fields]
        kinds = [values.type for values in measured]
        if nullable := [present(values) for values in measured if values.null_count]:
            measured = [only(np.logical_and.reduce(nullable), values) for values in measured]
        for column, values in zip(columns, measured, strict=True):
            if (ticks := _as_ticks(values)) is None:
                return None
            column.append((ticks, ids))
    counts, firsts, sums, products = loops.moments(columns, len(groups))
    if not np.isfinite(sums).all():
        return None
    units = list(map(_ticks_a_unit, kinds))
    pairs = itertools.combinations_with_replacement(units, 2)
    return Moments(
        counts,
        [only(counts > 0, _from_ticks(*each)) for each in zip(firsts, kinds, strict=True)],
        [(ratio(s, counts) if means else s) / unit for s, unit in zip(sums, units, strict=True)],
        [each / (x_unit * y_unit) for each, (x_unit, y_unit) in zip(products, pairs, strict=True)],
    )


def _as_ticks(values: pa.Array) -> pa.Array | None:
    """The values in 64 bits: floats and times as they are, and other numbers as their digits."""
    if values.type in (pa.int64(), pa.float64()) or measures.is_time(values):
        return values
    digits = decimals.short_digits(values) if is_exact(values.type) else None
    return None if digits is None else only(present(values), digits)


def _from_ticks(bits: Indices, kind: pa.DataType) -> pa.Array:
    if pa.types.is_decimal(kind):
        return from_short(bits, kind)
    return array(bits).cast(kind) if pa.types.is_integer(kind) else array(bits).view(kind)


def _ticks_a_unit(kind: pa.DataType) -> float:
    if pa.types.is_temporal(kind):
        return float(TICKS_A_SECOND[kind.unit])
    return float(10 ** getattr(kind, "scale", 0))


class Parts:
    """Partial states that are to be merged by group. Each part has a field `weight`.

    `weights` is each part's weight, `weight` each group's weight, and `ids` each part's group.
    """

    def __init__(self, groups: Groups) -> None:
        self._parts = groups.members
        self.ids, self.weights = self._parts.ids, self["weight"]
        self.weight = self.sum(self.weights)

    def __getitem__(self, field: str) -> Numbers:
        return numbers(self._parts[field])

    def sum(self, values: Numbers) -> Numbers:
        """The sum for each group, of a value for each part."""
        return filled(self._parts.sum(values))

    def centers(self, origin: str, center: str, *, means: bool) -> tuple[pa.Array, Numbers]:
        """One origin for each group, and each part's sum, or mean, as measured from that one."""
        shared, shifts = origins.shared(self._parts, origin, self.weights)
        return shared, self[center] + (shifts if means else self.weights * shifts)


class Runs:
    """Groups of sorted (`value`, `count`, `weight`) records, which may exceed memory.

    A first pass, in the constructor, finds each group's `count`, `weight`, `origin` and `sum`.
    """

    def __init__(self, groups: Groups) -> None:
        self._groups, zeros = groups, np.zeros(len(groups))
        self.origin, _ = origins.of(next(groups.pieces()).first("value"), np.ones(len(groups)))
        self.count, self.weight, self.sum = zeros.astype(np.int64), zeros.copy(), zeros.copy()
        for piece in groups.pieces():
            self.count += numbers(piece.total("count"))
            self.weight += filled(piece.sum("weight"))
            self.sum += self._moment(piece, zeros, 1)

    def squares(self, about: Numbers) -> Any:
        """A second pass: Σw(x − about)² for each group."""
        return sum(self._moment(piece, about, 2) for piece in self._groups.pieces())

    def _moment(self, piece: Groups, about: Numbers, power: int) -> Numbers:
        weights = numbers(piece["weight"])
        offsets = measures.difference(piece["value"], self.origin.take(array(piece.ids)))
        terms = weights * (offsets - about[piece.ids]) ** power
        return filled(piece.sum(np.where(weights > 0, terms, 0)))


@np.errstate(all="ignore")
def ratio(a: Numbers, b: Numbers) -> Numbers:
    """`a / b`, and 0 where `b` is 0."""
    quotients = np.asarray(a / b)
    quotients[b == 0] = 0
    return quotients
