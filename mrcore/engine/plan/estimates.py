"""Guesses at how many records a node has. They follow the plan and its data, never the machine."""

from __future__ import annotations

import math
from collections.abc import Hashable, Sequence
from typing import NamedTuple

from mrcore.arrays.expressions import Expression
from mrcore.arrays.expressions.tree import Call
from mrcore.engine.plan.nodes import Map, Node, Scan, Shuffle, Stored, Union, walk
from mrcore.engine.plan.steps import Choice, Where

_RECORDS_A_GROUP = 4
_SHARES = {"==": 0.25, "!=": 0.9, "~": 0.9, "is_not_null": 0.9}
_SHARES |= dict.fromkeys(["isin", "startswith", "endswith", "contains", "matches"], 0.3)
"""The share of records that an operator is taken to keep. For any other, it is 0.6.

They are high, since computing a large input too early costs more than a small one too late.
"""


class Estimate(NamedTuple):
    unfiltered: float
    """The records that there would be with no filter."""
    share: float = 1
    """How much of that the filters leave."""

    @property
    def records(self) -> float:
        return self.unfiltered * self.share


def estimate(node: Node, inputs: Sequence[Estimate]) -> Estimate:
    """The estimate for a node, given those for its inputs."""
    if isinstance(node, Scan):
        return Estimate(node.source._estimated_records)
    if isinstance(node, Stored):
        return Estimate(node.output.records)
    if isinstance(node, Union):
        unfiltered = sum(each.unfiltered for each in inputs)
        return Estimate(unfiltered, sum(each.records for each in inputs) / max(unfiltered, 1))
    if isinstance(node, Shuffle) and node.exchange.combiner:
        groups = inputs[0].unfiltered / _RECORDS_A_GROUP if node.exchange.by else 1
        return Estimate(groups, inputs[0].share)
    if isinstance(node, Map) and isinstance(node.step, Where):
        return Estimate(inputs[0].unfiltered, inputs[0].share * _share(node.step.condition))
    if isinstance(node, Map) and isinstance(node.step, Choice):
        # Each record of the larger input is taken to match one of the smaller.
        shares = [each.share for at, each in enumerate(inputs) if node.step.drops_unmatched[1 - at]]
        repeated = inputs if node.step.pairs else inputs[:1]
        return Estimate(max(each.unfiltered for each in repeated), min(shares, default=1))
    return inputs[0] if inputs else Estimate(0)


def estimated_records(root: Node) -> float:
    """About how many records a node has, by the whole plan behind it."""
    found: dict[Hashable, Estimate] = {}
    for node in walk([root]):
        found[node.token] = estimate(node, [found[child.token] for child in node.inputs])
    return found[root.token].records


def _share(condition: Expression) -> float:
    symbol = condition.operator if isinstance(condition, Call) else ""
    if isinstance(condition, Call) and symbol in ("&", "|"):
        shares = list(map(_share, condition.operands))
        return math.prod(shares) if symbol == "&" else min(sum(shares), 1)
    return _SHARES.get(symbol, 0.6)
