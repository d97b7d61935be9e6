"""The mean, the variance and the standard deviation, merged without loss of precision."""

from __future__ import annotations

from dataclasses import KW_ONLY, dataclass
from typing import Any, Literal, TypeAlias, get_args

import numpy as np
import numpy.typing as npt

import mrcore as mr
from mrcore.plan import Batch, Groups, Members, measures, moments, origins
from mrpatterns._common import check_moments

Method = Literal["schubert-gertz", "chan", "two-pass"]
Floats: TypeAlias = npt.NDArray[np.float64]


@dataclass(frozen=True)
class Variance(mr.Aggregator):
    """The `count`, `mean`, `variance` and standard deviation `std` of a field in each group.

    The variance is Σw(x − mean)² / (Σw − ddof), where w is each record's weight. It is null unless
    that divisor is positive.

    >>> posts = mr.from_records([{"score": 2}, {"score": 4}, {"score": 6}], splits=2)
    >>> (posts | Variance("score")).collect()
    [{'count': 3, 'mean': 4.0, 'variance': 4.0, 'std': 2.0}]

    Args:
        field: A field of numbers or times. Nulls are skipped. For times, `std` is a duration and
            `variance` is in seconds squared.
        by: The field to group by, or a list of them. By default, all records are one group.
        weight: A field that says how often each record occurs. By default, each occurs once.
        ddof: What to subtract from the count before dividing by it: 1 for a sample, and 0 for a
            whole population.
        method: How the parts are merged: "schubert-gertz" by their sums, or "chan" by their means.
            With "two-pass", the reducer reads the values once for the mean and again for the
            deviations.

    Cost: each mapper shuffles one record a group, or with "two-pass" one for each distinct value
    of a group. Memory follows the budget.

    See also: `Average` gives the mean alone, and `Covariance` compares two fields.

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
        check_moments(self.ddof, self.method, get_args(Method))

    @property
    def within(self) -> tuple[str, ...]:  # type: ignore[override]
        return ("value",) if self.method == "two-pass" else ()

    def reads(self) -> list[str]:
        return [self.field] if self.weight is None else [self.field, self.weight]

    def map(self, batch: Batch) -> dict[str, Any]:
        """A part's state is its `weight`, its `center` and its `squares` about its own mean.

        The center is the part's sum, or with "chan" its mean. Centers are measured from an
        `origin`, which is one of the values, so that a large offset costs no digits.
        """
        values = measures.exact(batch, self.field)
        state = moments.weighed(batch, [self.field], self.weight)
        if self.method == "two-pass":
            return {**state, "value": measures.only(state["weight"] > 0, values)}
        origin, center = origins.of(values, state["weight"])
        return {**state, "origin": origin, "center": center, "squares": np.zeros(len(batch))}

    def map_groups(self, groups: Members) -> dict[str, Any] | None:
        if self.weight is not None or self.method == "two-pass":
            return None
        if (found := moments.of_groups(groups, [self.field], means=self.method == "chan")) is None:
            return None
        count, [origin], [center], [squares] = found
        state = {"count": count, "weight": count * 1.0}
        return {**state, "origin": origin, "center": center, "squares": squares}

    @np.errstate(all="ignore")
    def combine(self, groups: Groups) -> dict[str, Any]:
        parts = moments.Parts(groups)
        state = {"count": groups.total("count"), "weight": parts.weight}
        if self.method == "two-pass":
            return state
        origin, center, gaps = merge_centers(parts, "origin", "center", self.method)
        squares = merge_products(parts, "squares", gaps, gaps)
        return {**state, "origin": origin, "center": center, "squares": squares}

    @np.errstate(all="ignore")
    def reduce(self, groups: Groups) -> dict[str, Any]:
        state = two_passes(groups) if self.method == "two-pass" else self.combine(groups)
        weight, origin, center = state["weight"], state["origin"], state["center"]
        mean = center if self.method == "chan" else moments.ratio(center, weight)
        variance, defined = moments.ratio(state["squares"], weight - self.ddof), weight > self.ddof
        return {
            "count": state["count"],
            "mean": measures.moved(origin, mean),
            "variance": measures.only(defined, variance),
            "std": measures.only(defined, measures.spread(np.sqrt(variance), origin)),
        }


def merge_centers(
    parts: moments.Parts, origin: str, center: str, method: str
) -> tuple[Any, Floats, Floats]:
    """Each group's origin and center, and each part's gap: how far its mean is from the group's.

    Part i has weight Wᵢ, and its group has W = ΣWᵢ. The methods differ in how they find the gaps.
    """
    shared_origin, centers = parts.centers(origin, center, means=method == "chan")
    merge = chan if method == "chan" else schubert_gertz
    return shared_origin, *merge(parts, centers)


def chan(parts: moments.Parts, means: Floats) -> tuple[Floats, Floats]:
    """On means: m = ΣWᵢ·mᵢ / W, and gapᵢ = mᵢ − m.

    For two parts, V = VA + VB + (mA − mB)²·WA·WB / W.
    """
    mean = moments.ratio(parts.sum(parts.weights * means), parts.weight)
    return mean, np.where(parts.weights > 0, means - mean[parts.ids], 0)


def schubert_gertz(parts: moments.Parts, sums: Floats) -> tuple[Floats, Floats]:
    """On sums: S = ΣSᵢ, and gapᵢ = (W·Sᵢ − Wᵢ·S) / (W·Wᵢ), which divides only once.

    For two parts, V = VA + VB + (WA·SB − WB·SA)² / (WA·WB·W).
    """
    total, weight = parts.sum(sums), parts.weight[parts.ids]
    gaps = moments.ratio(weight * sums - parts.weights * total[parts.ids], weight * parts.weights)
    return total, gaps


def merge_products(parts: moments.Parts, field: str, x_gaps: Floats, y_gaps: Floats) -> Floats:
    """The squares within the parts, and those between them: V = ΣVᵢ + ΣWᵢ·gapᵢ².

    With the gaps of two fields, the same formula gives Σw(x − mean x)(y − mean y).
    """
    return parts.sum(parts[field] + parts.weights * x_gaps * y_gaps)


def two_passes(groups: Groups) -> dict[str, Any]:
    """The state from all the values: one pass finds the mean, and another the squares about it."""
    values = moments.Runs(groups)
    squares = values.squares(about=moments.ratio(values.sum, values.weight))
    state = {"count": values.count, "weight": values.weight, "origin": values.origin}
    return {**state, "center": values.sum, "squares": squares}
