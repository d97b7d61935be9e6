"""What the strategies for a join on equal keys share: their arguments."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass

import mrcore as mr
from mrcore import plan
from mrpatterns._common import check_names

LEFT, RIGHT = 0, 1
SIDES = "left", "right"


@dataclass(frozen=True)
class EquiJoin(mr.Pattern):
    """A strategy says how records move. Its `plan.Matcher` pairs them once they have met."""

    left_on: str | Sequence[str]
    right_on: str | Sequence[str] | None = None
    _: KW_ONLY
    how: str = "inner"
    suffix: str = "_right"

    def __post_init__(self) -> None:
        check_names("left_on", self._on[LEFT])
        check_names("right_on", self._on[RIGHT])
        _ = self._matcher  # making the matcher checks `how` and `suffix`

    @property
    def _on(self) -> tuple[tuple[str, ...], tuple[str, ...]]:
        right_on = self.left_on if self.right_on is None else self.right_on
        return plan.field_names(self.left_on), plan.field_names(right_on)

    @property
    def _matcher(self) -> plan.Matcher:
        return plan.Matcher(self._on, self.how, self.suffix)

    def _needed(self, right: mr.Dataset) -> mr.Dataset:
        """The right side, cut down to its key if its other fields cannot reach the result."""
        return right if self._matcher.right_fields else right.select(*self._on[RIGHT])
