"""The mean, the variance and the standard deviation, merged without loss of precision."""

from __future__ import annotations

from dataclasses import KW_ONLY, dataclass
from typing import Any, Literal, get_args

import numpy as np

import mrcore as mr
from mrcore.plan import Batch, Groups, array, numbers
from mrpatterns.summarization._moments import Merge, check_options, ratio, start, weighed
from mrpatterns.summarization._values import (
    Numbers,
    difference,
    measurable,
    moved,
    only,
    spread,
)

Method = Literal["schubert-gertz", "chan", "two-pass"]


@dataclass(frozen=True)
class Variance(mr.Aggregator):
    """The `count`, `mean`, `variance` and `std` of a field in each group.

    The variance is Σw(x − mean)² / (Σw − ddof), or null unless that divisor is positive. So a
    `weight` says how often its record occurs, and `ddof=0` gives the population's figure. For
    times, `std` is a duration and `variance` is in seconds squared.

    The `method` "schubert-gertz" merges the parts' sums, and "chan" their means. With "two-pass",
    the reducer reads the values once for the mean and again for the deviations.

    >>> posts = mr.from_records([{"score": 2}, {"score": 4}, {"score": 6}], splits=2)
    >>> (posts | Variance("score")).collect()
    [{'count': 3, 'mean': 4.0, 'variance': 4.0, 'std': 2.0}]

    Cost: each mapper shuffles one record a group, or with "two-pass" one for each distinct value
    of a group. Memory follows the budget.

    SQL: `SELECT COUNT(score), AVG(score), VAR_SAMP(score), STDDEV_SAMP(score) FROM posts`

    Pig: no built-in function. Join each record to its group's `AVG`, then `SUM` the squares.
    """

    field: str
    _: KW_ONLY
    weight: str | None = None
    ddof: float = 1
    method: Method = "schubert-gertz"

    python = False

    def __post_init__(self) -> None:
        super().__post_init__()
        check_options(self.ddof, self.method, get_args(Method))

    @property
    def within(self) -> tuple[str, ...]:  # type: ignore[override]
        return ("value",) if self.method == "two-pass" else ()

    def reads(self) -> list[str]:
        return [self.field] if self.weight is None else [self.field, self.weight]

    def map(self, batch: Batch) -> dict[str, Any]:
        values, state = measurable(batch, self.field), weighed(batch, [self.field], self.weight)
        if self.method == "two-pass":
            return {**state, "value": only(state["weight"] > 0, values)}
        origin, center = start(values, state["weight"])
        return {**state, "origin": origin, "center": center, "squares": np.zeros(len(batch))}

    @np.errstate(all="ignore")
    def combine(self, groups: Groups) -> dict[str, Any]:
        merge = Merge(groups)
        state = {"count": groups.total("count"), "weight": merge.weight}
        if self.method == "two-pass":
            return state
        origin, shifts = merge.origin("origin")
        center, gaps = (merge.means if self.method == "chan" else merge.sums)("center", shifts)
        squares = merge.moment("squares", gaps, gaps)
        return {**state, "origin": origin, "center": center, "squares": squares}

    @np.errstate(all="ignore")
    def reduce(self, groups: Groups) -> dict[str, Any]:
        state = _two_passes(groups) if self.method == "two-pass" else self.combine(groups).values()
        count, weight, origin, center, squares = state
        variance, defined = ratio(squares, weight - self.ddof), weight > self.ddof
        return {
            "count": count,
            "mean": moved(origin, center if self.method == "chan" else ratio(center, weight)),
            "variance": only(defined, variance),
            "std": only(defined, spread(np.sqrt(variance), origin)),
        }


def _two_passes(groups: Groups) -> tuple[Any, ...]:
    """The state that merging sums gives, from sorted (value, weight) runs of any length."""
    least = next(groups.pieces()).first("value")
    origin, _ = start(least, np.ones(len(groups)))

    def total(piece: Groups, about: Numbers, power: int) -> Numbers:
        merge, origins = Merge(piece), origin.take(array(piece.ids))
        deviations = difference(piece["value"], origins) - about[piece.ids]
        return merge.add(np.where(merge.weights > 0, merge.weights * deviations**power, 0))

    zeros = np.zeros(len(groups))
    count, weight, center, squares = zeros.astype(np.int64), zeros, zeros, zeros
    for piece in groups.pieces():
        count = count + numbers(piece.total("count"))
        weight, center = weight + Merge(piece).weight, center + total(piece, zeros, 1)
    for piece in groups.pieces():
        squares = squares + total(piece, ratio(center, weight), 2)
    return count, weight, origin, center, squares
