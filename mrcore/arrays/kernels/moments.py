"""Moments: weighted sums of values and of their squares, which lose no digits to a large offset.

Every value is measured from an origin: see `origins`. `plan.moments` is this module. The names in
`__all__` are public.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from mrcore.arrays.batches import Batch, Numbers, array, batch_of, filled, numbers, only, present
from mrcore.arrays.kernels import measures, origins
from mrcore.arrays.kernels.groups import Groups, Members
from mrcore.arrays.loops import loops
from mrcore.arrays.types import TICKS_A_SECOND, is_number
from mrcore.arrays.values import decimals
from mrcore.arrays.values.long_integers import from_short

__all__ = ["Parts", "Runs", "centered", "counts", "ratio", "weighed"]


def weighed(batch: Batch, fields: Sequence[str], weight: str | None) -> dict[str, Any]:
    """The `count` and `weight` of each record. Both are 0 where a field or the weight is null."""
    count, weights = np.ones(len(batch), np.int64), measures.weights(batch, weight)
    for field in fields if weight is None else [*fields, weight]:
        if batch[field].null_count:
            has_value = present(batch[field])
            count, weights = count * has_value, weights * has_value
    return {"count": count, "weight": weights}


class Centered(NamedTuple):
    origin: pa.Array
    center: Numbers
    deviations: Numbers


def counts(groups: Members, fields: Sequence[str]) -> Numbers:
    """How many records of each group have a value in all of these fields."""
    return numbers(groups.count(_where_present(groups[fields[0]], groups, fields[1:])))


def centered(
    groups: Members, field: str, counts: Numbers, *, means: bool, beside: Sequence[str] = ()
) -> Centered | None:
    """Each group's `origin` and `center`, and the `deviations` of the values from their means.

    The center is the group's sum or, with `means`, its mean. Every record weighs 1, unless it has a
    null in the field or in one `beside` it: then its deviation is 0, and `counts` must leave it
    out. None if the counts do not, or if a value is infinite, NaN or beyond 64 bits.
    """
    values = measures.exact(batch_of({field: groups[field]}), field)
    values = _where_present(values, groups, beside)
    kind, ticks, unit = values.type, values, 1.0
    if counts.sum() != len(values) - values.null_count or pa.types.is_null(kind):
        return None
    if measures.is_time(values):
        unit = TICKS_A_SECOND[kind.unit]
    elif kind not in (pa.int64(), pa.float64()):
        if (digits := decimals.short_digits(values)) is None:
            return None
        ticks, unit = only(present(values), digits), 10.0 ** decimals.scale_of(values)
    firsts, sums, deviations = loops.center(ticks, groups.ids, len(groups))
    if not np.isfinite(sums).all():
        return None
    if pa.types.is_decimal(kind):
        origin = from_short(firsts, kind)
    else:
        origin = array(firsts).cast(kind) if is_number(kind) else array(firsts).view(kind)
    if unit != 1:
        sums, deviations = sums / unit, deviations / unit
    return Centered(only(counts > 0, origin), ratio(sums, counts) if means else sums, deviations)


def _where_present(values: pa.Array, groups: Members, fields: Sequence[str]) -> pa.Array:
    for field in fields:
        if groups[field].null_count:
            values = only(present(groups[field]), values)
    return values


class Parts:
    """Partial states that are to be merged by group. Each part has a field `weight`.

    `weights` has that of each part, `weight` that of each group, and `ids` the group of each part.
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

    Making it is a first pass, which finds each group's `count`, `weight`, `origin` and `sum`.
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
