"""A job that runs again and again on its own result."""

from __future__ import annotations

import logging
from collections.abc import Callable
from dataclasses import dataclass

import mrcore as mr
from mrcore import plan
from mrpatterns._common import check_whole


@dataclass(frozen=True)
class Iterate(mr.Pattern):
    """Applies `step(dataset)` to its own result, `rounds` times or till `until(before, after)`.

    Both functions run on the driver, once a round, and get stored datasets. They may run actions,
    and use any other dataset.

    >>> halve = lambda numbers: numbers.with_fields(n=mr.field("n") // 2)
    >>> (mr.from_records([{"n": 40}]) | Iterate(halve, rounds=3)).collect()
    [{'n': 5}]
    >>> same = lambda before, after: before.collect() == after.collect()
    >>> (mr.from_records([{"n": 40}]) | Iterate(halve, rounds=20, until=same)).collect()
    [{'n': 0}]

    Args:
        step: A pattern, or a function from one round's dataset to the next.
        rounds: The most times to apply it.
        until: A function of the datasets before and after a round, which returns True to stop. If
            it never does, the last result comes with a warning.

    Cost: that of `step` in each round, whose result is stored until the next has replaced it. A
    dataset that is made outside `step`, such as the edges of a graph, is computed once and stored,
    and so is its shuffle. In a `Workflow`, a run that was killed goes on from its last round.

    See also: `Chain` applies each of several patterns once, and `Workflow` lets a loop resume.

    SQL: `WITH RECURSIVE halves(n, round) AS (SELECT n, 0 FROM numbers UNION ALL
    SELECT n / 2, round + 1 FROM halves WHERE round < 3) SELECT n FROM halves WHERE round = 3`

    Pig: no equivalent. A Python script runs the Pig script once for each round.
    """

    step: Callable[[mr.Dataset], mr.Dataset]
    rounds: int
    until: Callable[[mr.Dataset, mr.Dataset], object] | None = None

    def __post_init__(self) -> None:
        if isinstance(self.step, type) or not callable(self.step):
            raise TypeError(f"step is a pattern, or a function of a dataset, not {self.step!r}.")
        check_whole("rounds", self.rounds, least=0)
        if self.until is not None and not callable(self.until):
            raise TypeError(f"until is a function of two datasets, not {self.until!r}.")

    def expand(self, dataset: mr.Dataset) -> mr.Dataset:
        return plan.loop(self.step, dataset, is_last=self.is_last) if self.rounds else dataset

    def is_last(self, round: int, before: mr.Dataset, after: mr.Dataset) -> bool:
        if self.until is None:
            return round >= self.rounds
        done = self.until(before, after)
        if done is None or isinstance(done, mr.Dataset):
            found = "None" if done is None else "a Dataset. Run it, as with count()"
            raise TypeError(f"until must return True or False, not {found}.")
        if not done and round >= self.rounds:
            message = "Iterate stopped after round %d, its last, before `until` was true."
            logging.getLogger("mrcore").warning(message, round)
        return bool(done) or round >= self.rounds
