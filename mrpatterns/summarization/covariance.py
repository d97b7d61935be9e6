"""How two fields vary together."""

from __future__ import annotations

from dataclasses import KW_ONLY, dataclass
from typing import Any, Literal, get_args

import numpy as np

import mrcore as mr
from mrcore.plan import Batch, Groups, Members, measures, moments, origins
from mrpatterns._common import check_moments
from mrpatterns.summarization.variance import merge_centers, merge_products

Method = Literal["schubert-gertz", "chan"]


@dataclass(frozen=True)
class Covariance(mr.Aggregator):
    """The `count` of records with both fields, their `covariance`, and Pearson's `correlation`.

    The correlation is null where either field is constant.

    >>> posts = mr.from_records([{"views": 10, "score": 1}, {"views": 30, "score": 5}])
    >>> (posts | Covariance("views", "score")).collect()
    [{'count': 2, 'covariance': 40.0, 'correlation': 1.0}]

    Args:
        x: A field of numbers, or of times, which count in seconds.
        y: The field to compare it with.
        by: The field to group by, or a list of them. By default, all records are one group.
        weight: A field that says how often each record occurs. By default, each occurs once.
        ddof: What to subtract from the count before dividing by it: 1 for a sample, and 0 for a
            whole population.
        method: How the parts are merged: "schubert-gertz" by their sums, or "chan" by their means.

    Cost: each mapper shuffles one record a group. Memory follows the budget.

    See also: `Variance` is the same for one field, and explains the formulas.

    SQL: `SELECT REGR_COUNT(views, score), COVAR_SAMP(views, score), CORR(views, score) FROM posts`

    Pig: `FOREACH (GROUP posts ALL) GENERATE COV(posts.views, posts.score),
    COR(posts.views, posts.score)`
    """

    x: str
    y: str
    _: KW_ONLY
    weight: str | None = None
    ddof: float = 1
    method: Method = "schubert-gertz"

    python = False

    def __post_init__(self) -> None:
        super().__post_init__()
        check_moments(self.ddof, self.method, get_args(Method))

    def reads(self) -> list[str]:
        return [self.x, self.y] if self.weight is None else [self.x, self.y, self.weight]

    def map(self, batch: Batch) -> dict[str, Any]:
        """The state of `Variance` for each field, and `xy`, the sum of the deviations' products."""
        state = moments.weighed(batch, [self.x, self.y], self.weight)
        for name, field in ("x", self.x), ("y", self.y):
            values = measures.exact(batch, field)
            state[f"{name} origin"], state[name] = origins.of(values, state["weight"])
        return state | dict.fromkeys(["xx", "xy", "yy"], np.zeros(len(batch)))

    def map_groups(self, groups: Members) -> dict[str, Any] | None:
        if self.weight is not None:
            return None
        found = moments.of_groups(groups, [self.x, self.y], means=self.method == "chan")
        if found is None:
            return None
        count, (x_origin, y_origin), (x, y), (xx, xy, yy) = found
        centers = {"x origin": x_origin, "x": x, "y origin": y_origin, "y": y}
        return {"count": count, "weight": count * 1.0, **centers, "xx": xx, "xy": xy, "yy": yy}

    @np.errstate(all="ignore")
    def combine(self, groups: Groups) -> dict[str, Any]:
        parts = moments.Parts(groups)
        x_origin, x, x_gaps = merge_centers(parts, "x origin", "x", self.method)
        y_origin, y, y_gaps = merge_centers(parts, "y origin", "y", self.method)
        return {
            "count": groups.total("count"),
            "weight": parts.weight,
            "x origin": x_origin,
            "x": x,
            "y origin": y_origin,
            "y": y,
            "xx": merge_products(parts, "xx", x_gaps, x_gaps),
            "xy": merge_products(parts, "xy", x_gaps, y_gaps),
            "yy": merge_products(parts, "yy", y_gaps, y_gaps),
        }

    @np.errstate(all="ignore")
    def reduce(self, groups: Groups) -> dict[str, Any]:
        state = self.combine(groups)
        divisor, xx, yy = state["weight"] - self.ddof, state["xx"], state["yy"]
        # One root rounds less than two, but the product may leave the range of floats.
        scale = np.sqrt(xx * yy)
        scale = np.where((scale > 1e-150) & (scale < 1e150), scale, np.sqrt(xx) * np.sqrt(yy))
        correlation = np.clip(moments.ratio(state["xy"], scale), -1, 1)
        return {
            "count": state["count"],
            "covariance": measures.only(divisor > 0, moments.ratio(state["xy"], divisor)),
            "correlation": measures.only(scale != 0, correlation),
        }
