"""What `Variance` and `Covariance` share, besides the formulas that merge their parts."""

from __future__ import annotations

import math
from typing import Any, NamedTuple

import numpy as np
import numpy.typing as npt

from mrcore.plan import Batch, Members, measures, numbers


def check_options(ddof: float, method: str, methods: tuple[str, ...]) -> None:
    if method not in methods:
        raise ValueError(f"method must be one of {methods}, not {method!r}.")
    if not isinstance(ddof, int | float | np.number) or not 0 <= ddof < math.inf:
        raise ValueError(f"ddof must be a number of at least 0, not {ddof!r}.")


def weighed(batch: Batch, fields: list[str], weight: str | None) -> dict[str, Any]:
    """The `count` and `weight` of each record. Both are 0 if it lacks a field or its weight."""
    count, weights = np.ones(len(batch), np.int64), measures.weights(batch, weight)
    for field in fields if weight is None else [*fields, weight]:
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


def ratio(a: npt.NDArray[Any], b: npt.NDArray[Any]) -> npt.NDArray[np.float64]:
    """`a / b`, and 0 where `b` is."""
    quotients = np.asarray(a / b)
    quotients[b == 0] = 0
    return quotients
