"""Job chaining and chain folding."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import mrcore as mr
from mrcore import plan


@dataclass(frozen=True, init=False)
class Chain(mr.Pattern):
    """Patterns one after another, as one pattern.

    The engine folds a chain: adjacent maps become one task, a map after a reducer joins it, and
    filters and projections move toward the source.

    >>> from mrpatterns.filtering import Filter
    >>> from mrpatterns.summarization import Count
    >>> posts = mr.from_records([{"user": 1}, {"user": 1}, {"user": 2}])
    >>> (posts | Chain(Count(by="user"), Filter(mr.field("count") > 1))).collect()
    [{'user': 1, 'count': 2}]

    Args:
        patterns: The patterns, in the order that they apply. A function from a dataset to a dataset
            may stand among them.
        fold: If it is False, each pattern is a job of its own, which stores all its output for the
            next to read. Compare the two in `run.stages`.

    Cost: that of its patterns, less every write and read between them that folding saves.

    See also: `Workflow` keeps each step's output for later runs, and `Iterate` repeats a step.

    SQL: `WITH counts AS (SELECT user, COUNT(*) AS count FROM posts GROUP BY user)
    SELECT * FROM counts WHERE count > 1`

    Pig: `counts = FOREACH (GROUP posts BY user) GENERATE group, COUNT_STAR(posts) AS count;
    FILTER counts BY count > 1`
    """

    patterns: tuple[Callable[..., mr.Dataset], ...]
    fold: bool

    def __init__(self, *patterns: Callable[..., mr.Dataset], fold: bool = True) -> None:
        if not patterns:
            raise ValueError("A chain needs at least one pattern.")
        for pattern in patterns:
            if isinstance(pattern, type) or not callable(pattern):
                raise TypeError(f"A chain takes patterns, such as Count(), not {pattern!r}.")
        object.__setattr__(self, "patterns", patterns)
        object.__setattr__(self, "fold", fold)

    def expand(self, *datasets: mr.Dataset) -> mr.Dataset:
        first, *rest = self.patterns
        dataset = first(*datasets)
        for pattern in rest:
            if not self.fold:
                dataset = plan.defer(lambda stored: stored, dataset, like=dataset)
            dataset = pattern(dataset)
        return dataset
