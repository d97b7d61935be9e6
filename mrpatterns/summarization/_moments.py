"""Weighted moments that merge: the state of `Variance` and `Covariance`.

A part has a weight W, and for each variable a sum S, or a mean, taken about an origin. The origin
is a value from the data. So a large offset costs no precision, and a constant has sums of 0.
"""

from __future__ import annotations

import math
from typing import Any

import numpy as np
import pyarrow as pa

import mrcore as mr
from mrcore.plan import Batch, Groups, array, numbers
from mrpatterns.summarization._values import Numbers, difference, filled, measurable, only, present


def check_options(ddof: float, method: str, methods: tuple[str, ...]) -> None:
    if method not in methods:
        raise ValueError(f"method must be one of {methods}, not {method!r}.")
    if not isinstance(ddof, int | float | np.number) or not 0 <= ddof < math.inf:
        raise ValueError(f"ddof must be a number of at least 0, not {ddof!r}.")


def weighed(batch: Batch, fields: list[str], weight: str | None) -> dict[str, Any]:
    """The `count` and `weight` of each record. Both are 0 if it lacks a field or its weight."""
    weights = np.ones(len(batch))
    if weight is not None:
        column = measurable(batch, weight)
        fields, weights = [*fields, weight], difference(column, pa.nulls(len(batch), column.type))
        if len(bad := weights[~np.isfinite(weights) | (weights < 0)]):
            raise mr.Error(f"Weights must be finite and at least 0, but {weight!r} has {bad[0]}.")
    complete = np.logical_and.reduce([present(batch[field]) for field in fields])
    return {"count": complete.astype(np.int64), "weight": weights * complete}


def start(values: pa.Array, weights: Numbers) -> tuple[pa.Array, Numbers]:
    """The origin of each value alone, and its sum about it. Infinity and NaN are no origins."""
    odd = ~np.isfinite(filled(values)) & (weights > 0)
    origins = array(np.where(odd, 0, filled(values))) if odd.any() else values
    return only(weights > 0, origins), np.where(odd, filled(values), 0.0)


class Merge:
    """The parts of each group, all merged at once. Parts of no weight have no effect."""

    def __init__(self, groups: Groups) -> None:
        self.groups, self.weights = groups, numbers(groups["weight"])
        self.weight = self.add(self.weights)

    def add(self, parts: str | Numbers) -> Numbers:
        return filled(self.groups.sum(parts))

    def origin(self, name: str) -> tuple[pa.Array, Numbers]:
        """Each group's origin, from its heaviest part, and how far from it each part's own is."""
        groups, weights = self.groups, self.weights
        most = np.maximum.reduceat(weights, groups.starts)[groups.ids] if len(weights) else weights
        origin = groups.first(only(weights == most, groups[name]))
        shifts = difference(groups[name], origin.take(array(groups.ids)))
        return origin, np.where(weights > 0, shifts, 0)

    def sums(self, name: str, shifts: Numbers) -> tuple[Numbers, Numbers]:
        """Schubert and Gertz: the group's S, and each part's gap (W·Sᵢ − Wᵢ·S) / (W·Wᵢ).

        For two parts, the weighted squares of the gaps add up to (WA·SB − WB·SA)² / (WA·WB·W).
        """
        ids, parts = self.groups.ids, numbers(self.groups[name]) + self.weights * shifts
        total, weight = self.add(parts), self.weight[ids]
        return total, ratio(weight * parts - self.weights * total[ids], weight * self.weights)

    def means(self, name: str, shifts: Numbers) -> tuple[Numbers, Numbers]:
        """Chan: the group's mean m, and each part's gap mᵢ − m.

        For two parts, the weighted squares of the gaps add up to (mA − mB)²·WA·WB / W.
        """
        parts = numbers(self.groups[name]) + shifts
        mean = ratio(self.add(self.weights * parts), self.weight)
        return mean, np.where(self.weights > 0, parts - mean[self.groups.ids], 0)

    def moment(self, name: str, x_gaps: Numbers, y_gaps: Numbers) -> Numbers:
        """Σw(x − mean x)(y − mean y): that within the parts, and that between them."""
        return self.add(name) + self.add(self.weights * x_gaps * y_gaps)


def ratio(a: Numbers, b: Numbers) -> Numbers:
    """`a / b`, and 0 where `b` is."""
    return np.asarray(np.divide(a, b, out=np.zeros(len(a)), where=b != 0))
