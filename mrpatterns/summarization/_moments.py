"""The arithmetic of `Variance` and `Covariance`, besides the formulas that merge their parts."""

from __future__ import annotations

import math
from typing import Any, NamedTuple

import numpy as np
import numpy.typing as npt

from mrcore.plan import Batch, Groups, Members, array, measures, numbers, origins


def check_options(ddof: float, method: str, methods: tuple[str, ...]) -> None:
    if method not in methods:
        raise ValueError(f"method must be one of {methods}, not {method!r}.")
    if not isinstance(ddof, int | float | np.number) or not 0 <= ddof < math.inf:
        raise ValueError(f"ddof must be a number of at least 0, not {ddof!r}.")


def weighed(batch: Batch, fields: list[str], weight: str | None) -> dict[str, Any]:
    """The `count` and `weight` of each record. Both are 0 if it lacks a field or its weight."""
    count, weights = np.ones(len(batch), np.int64), measures.weights(batch, weight)
    needed = fields if weight is None else [*fields, weight]
    for field in needed:
        if batch[field].null_count:
            present = measures.present(batch[field])
            count, weights = count * present, weights * present
    return {"count": count, "weight": weights}


class Centered(NamedTuple):
    """One field of some groups: their origins and centers, and each value less its group's mean."""

    origin: Any
    center: npt.NDArray[np.float64]
    deviations: npt.NDArray[np.float64]


def centered(groups: Members, field: str, counts: Any, method: str) -> Centered | None:
    """Two passes over records that each weigh 1. None if a value is null, infinite or NaN."""
    values = measures.column(groups.records, field)
    if values.null_count:
        return None
    origin = groups.first(values)
    offsets = measures.difference(values, groups.of_each(origin))
    sums = numbers(groups.sum(offsets))
    if not np.isfinite(sums).all():
        return None
    means = sums / counts
    offsets -= numbers(groups.of_each(means))
    return Centered(origin, means if method == "chan" else sums, offsets)


def two_passes(groups: Groups) -> dict[str, Any]:
    """The state that merging sums gives, from sorted (value, weight) runs of any length."""
    origin, _ = origins.of(next(groups.pieces()).first("value"), np.ones(len(groups)))

    def moment(piece: Groups, about: npt.NDArray[np.float64], power: int) -> Any:
        """Σw(x − about)ᵖ for each group, with x measured from the group's origin."""
        weights = numbers(piece["weight"])
        offsets = measures.difference(piece["value"], origin.take(array(piece.ids)))
        terms = weights * (offsets - about[piece.ids]) ** power
        return measures.filled(piece.sum(np.where(weights > 0, terms, 0)))

    zeros = np.zeros(len(groups))
    count, weight, center = np.zeros(len(groups), np.int64), zeros.copy(), zeros.copy()
    for piece in groups.pieces():
        count += numbers(piece.total("count"))
        weight += measures.filled(piece.sum("weight"))
        center += moment(piece, zeros, 1)
    mean = ratio(center, weight)
    return {
        "count": count,
        "weight": weight,
        "origin": origin,
        "center": center,
        "squares": sum(moment(piece, mean, 2) for piece in groups.pieces()),
    }


def ratio(a: npt.NDArray[Any], b: npt.NDArray[Any]) -> npt.NDArray[np.float64]:
    """`a / b`, and 0 where `b` is."""
    quotients = np.asarray(a / b)
    quotients[b == 0] = 0
    return quotients
