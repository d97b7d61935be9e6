"""What a join on equal keys means, however its records come to meet."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, NamedTuple

import numpy as np
import numpy.typing as npt

import mrcore as mr
from mrcore import plan
from mrcore.plan import Batch, Batches
from mrpatterns._common import check_names
from mrpatterns.joins._pairs import ABSENT, Rows, Runs, Side, check_suffix, side_by_side

LEFT, RIGHT = 0, 1


class Keeps(NamedTuple):
    """What is in the result of a join."""

    matched: bool
    unmatched: tuple[bool, bool]
    """Of the left side, and of the right."""
    right_fields: bool = True
    """Without them, a left record comes once however many it matches."""


HOW = {
    "inner": Keeps(matched=True, unmatched=(False, False)),
    "left": Keeps(matched=True, unmatched=(True, False)),
    "right": Keeps(matched=True, unmatched=(False, True)),
    "full": Keeps(matched=True, unmatched=(True, True)),
    "semi": Keeps(matched=True, unmatched=(False, False), right_fields=False),
    "anti": Keeps(matched=False, unmatched=(True, False), right_fields=False),
    "exclusive": Keeps(matched=False, unmatched=(True, True)),
}


@dataclass(frozen=True)
class EquiJoin(mr.Pattern):
    """The arguments of every strategy, and the records that follow from the matches it finds."""

    left_on: str | Sequence[str]
    right_on: str | Sequence[str] | None = None
    _: KW_ONLY
    how: str = "inner"
    suffix: str = "_right"

    def __post_init__(self) -> None:
        left, right = map(check_names, ("left_on", "right_on"), self._on)
        if len(left) != len(right):
            raise ValueError(f"The keys {left} and {right} must have the same number of fields.")
        if self.how not in list(HOW):
            raise ValueError(f"how must be one of {', '.join(HOW)}, not {self.how!r}.")
        check_suffix(self.suffix)

    @property
    def _on(self) -> tuple[tuple[str, ...], tuple[str, ...]]:
        right_on = self.left_on if self.right_on is None else self.right_on
        return plan.field_names(self.left_on), plan.field_names(right_on)

    @property
    def _keeps(self) -> Keeps:
        return HOW[self.how]

    def _needed(self, right: mr.Dataset) -> mr.Dataset:
        """The right side, cut down to its key if nothing else of it can reach the result."""
        return right if self._keeps.right_fields else right.select(*self._on[RIGHT])

    def _step(
        self, function: Callable[..., Batches], *inputs: mr.Dataset, name: str, **options: Any
    ) -> mr.Dataset:
        """The step that makes the result, with what the planner may move past it."""
        keeps = self._keeps
        # Filtering a side first would turn the partners of what it drops into unmatched records.
        filters = [LEFT] * (not keeps.unmatched[RIGHT]) + [RIGHT] * (not keeps.unmatched[LEFT])
        promises: dict[str, Any] = {"reads": self._on, "filters": filters, "suffix": self.suffix}
        return plan.map_partitions(
            function,
            *inputs,
            name=f"{name}({self.how})",
            python=False,
            uniform=True,
            passes=True,
            **promises | options,
        )

    def _result(
        self, left: Side, right: Side, matches: Runs, unmatched: tuple[Rows, Rows] | None = None
    ) -> Batches:
        """The records for each left row's `matches`, in at least one batch.

        `unmatched` is the right rows with no partner, and the left rows that they go before.
        """
        keeps, (lefts, firsts, counts) = self._keeps, matches
        if_matched = (counts if keeps.right_fields else 1) if keeps.matched else 0
        kept = np.where(counts > 0, if_matched, int(keeps.unmatched[LEFT]))
        runs = Runs(lefts, np.where(counts > 0, firsts, ABSENT), kept)
        if unmatched:
            rights, places = unmatched
            added = Runs(np.full_like(rights, ABSENT), rights, np.ones_like(rights))
            runs = Runs(*map(np.insert, runs, [places] * 3, added))
        for lefts, rights in runs.pairs(left, right):
            if keeps.right_fields:
                yield self._joined(left.take(lefts), right.take(rights), lefts == ABSENT)
            else:
                yield left.take(lefts)

    def _joined(self, left: Batch, right: Batch, no_left: npt.NDArray[np.bool_]) -> Batch:
        """A key named alike on both sides comes once, from the right where there is no left."""
        shared = [name for name, other in zip(*self._on, strict=True) if name == other]
        if shared and self._keeps.unmatched[RIGHT]:
            keys = plan.concat([left.select(shared), right.select(shared)])
            keys = plan.take(keys, np.arange(len(left)) + no_left * len(left))
            left = plan.with_columns(left, {name: keys[name] for name in shared})
        return side_by_side(left, right, self.suffix, shared)


def has_key(batch: Batch, on: Sequence[str]) -> npt.NDArray[np.bool_]:
    """Which records could match: a key with a null in any field matches nothing."""
    complete = np.ones(len(batch), np.bool_)
    for name in on:
        if batch[name].null_count:
            complete &= plan.numbers(batch[name].is_valid())
    return complete
