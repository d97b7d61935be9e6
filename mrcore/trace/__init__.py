"""See a pattern run: the records of a small input after each phase, task by task."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from mrcore.api.dataset import Dataset, nodes_of

if TYPE_CHECKING:
    from mrcore.display.trace import Trace

MOST_TASKS = 32


def trace(
    pattern: Callable[..., Dataset],
    *datasets: Dataset,
    splits: int | None = None,
    partitions: int = 2,
    rows: int = 12,
) -> Trace:
    """Run a pattern in this process, and show its records: a picture in Jupyter, else text.

    Each dataset is computed first, and cut to 200 records, with a note if it has more. One that
    needs a whole run over more than 8 MB of input is refused.

    Args:
        pattern: A pattern, or any function from datasets to a dataset.
        splits: Mappers for each dataset. By default 2, or as many as `from_records` was given.
            A bucketed dataset keeps its buckets.
        partitions: Reducers in each shuffle, unless the pattern needs a certain number.
        rows: The most rows to show of each phase of each task.

    >>> from mrcore import Job, from_records
    >>> class Words(Job):
    ...     def map(self, record):
    ...         return [(word, 1) for word in record["line"].split()]
    ...     def reduce(self, word, counts):
    ...         yield {"word": word, "count": sum(counts)}
    >>> trace(Words(), from_records([{"line": "ale hops ale"}]), partitions=1)
    stage 1: 1 mapper
      mapper 0
        split         ┌ line
                      │ ale hops ale
        Words.map     ┌ key   value
                      │ ale   1
                      │ hops  1
                      │ ale   1
        to reducer 0  ┌ key   value
                      │ ale   1
                      │ ale   1
                      │ hops  1
    stage 2: 1 reducer, after 1
      reducer 0
        sorted input  ┌ key   values
                      │ ale   [1, 1]
                      │ hops  [1]
        Words.reduce  ┌ word  count
                      │ ale       2
                      │ hops      1
    output
      word  count
      ale       2
      hops      1
    """
    from mrcore.trace.running import run_traced

    if isinstance(pattern, type) or not callable(pattern) or not datasets:
        raise TypeError("trace takes a pattern and its datasets, as in trace(Count(), posts).")
    for name, count in {"splits": splits, "partitions": partitions, "rows": rows}.items():
        most = 1000 if name == "rows" else MOST_TASKS
        if not (isinstance(count, int) and 1 <= count <= most) and (name, count) != (
            "splits",
            None,
        ):
            raise ValueError(f"{name} must be a whole number from 1 to {most}, not {count!r}.")
    return run_traced(pattern, nodes_of(datasets), splits, partitions, rows)
