"""The records in a random order that is the same however it is run."""

from __future__ import annotations

from dataclasses import KW_ONLY, dataclass

import numpy as np
import numpy.typing as npt

import mrcore as mr
from mrcore import plan
from mrcore.plan import Batch
from mrpatterns._common import check_whole, draws

POSITION, DRAW = plan.temporary("position"), plan.temporary("draw")


@dataclass(frozen=True)
class Shuffle(mr.Pattern):
    """All the records in a random order, with every order equally likely.

    Each record draws a number, and the records are sorted by it. The draws are not secret: someone
    who tries seeds can recover the first order.

    >>> posts = mr.from_records({"Id": n} for n in range(5))
    >>> [post["Id"] for post in posts | Shuffle(seed=1)]
    [4, 2, 1, 3, 0]

    Args:
        seed: A whole number. The same seed always gives the same order.

    Cost: a first pass counts the records, and then all are shuffled. Memory follows the budget.

    See also: `Sample` keeps only some of the records, and `TotalOrderSort` sorts by a field.

    SQL: `SELECT * FROM posts ORDER BY random()`

    Pig: `ORDER (FOREACH posts GENERATE *, RANDOM() AS draw) BY draw`
    """

    _: KW_ONLY
    seed: int = 0

    def __post_init__(self) -> None:
        check_whole("seed", self.seed)

    def expand(self, dataset: mr.Dataset) -> mr.Dataset:
        placed = plan.with_position(dataset, POSITION)
        drawn = plan.add_fields(placed, {DRAW: self.map}, reads=POSITION, name="Shuffle.map")
        mixed = plan.shuffle(
            drawn.drop(POSITION), DRAW, partitioner=self.partition, reads=(), python=False
        )
        return mixed.drop(DRAW)

    def map(self, batch: Batch) -> npt.NDArray[np.float64]:
        """The key of each record: a random number from 0 to 1."""
        return draws(batch, [POSITION], "Shuffle", self.seed)

    def partition(self, batch: Batch, partitions: int) -> npt.NDArray[np.int64]:
        """Equal ranges of the draw, so the order does not depend on how many there are."""
        return np.asarray(plan.numbers(batch[DRAW]) * partitions, np.int64)
