"""See a pattern run: the records of a small input after each phase, task by task."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from mrcore.api.dataset import Dataset, nodes_of
from mrcore.api.engine import Engine
from mrcore.api.sources import has_chosen_splits
from mrcore.engine.plan.stages import Goal
from mrcore.hints import catalog_hint
from mrcore.tracebacks import hide_library_frames

if TYPE_CHECKING:
    from mrcore.inspect.trace import Trace


@hide_library_frames
def trace(
    pattern: Callable[..., Dataset],
    *datasets: Dataset,
    splits: int | None = None,
    partitions: int = 2,
    rows: int = 12,
) -> Trace:
    """Run a pattern in this process, and show its records: a picture in Jupyter, else text.

    Each dataset is computed first, and cut to 200 records, with a note if it has more. One that
    needs a whole run over more than 8 MB of input is refused. The budget is the current engine's,
    so under `Engine(memory=200)` a few records spill, and are merged.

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
    from mrcore.inspect.recorder import Recorder
    from mrcore.inspect.tracing import MOST_TASKS, small_input, trace_of

    if isinstance(pattern, type) or not callable(pattern) or not datasets:
        example = catalog_hint("pattern of one input") or "pattern"
        raise TypeError(f"trace takes a pattern and its datasets, as in trace({example}, posts).")
    if splits is not None:
        _check_count("splits", splits, MOST_TASKS)
    _check_count("partitions", partitions, MOST_TASKS)
    _check_count("rows", rows, 1000)
    inputs, notes = [], []
    for number, node in enumerate(nodes_of(datasets), 1):
        name = f"Input {number}" if len(datasets) > 1 else "The input"
        keeps_splits = splits is None and has_chosen_splits(node)
        small, noted = small_input(node, name, splits, keeps_splits, Engine.current()._run_on)
        inputs.append(Dataset(small))
        notes += noted
    recorder = Recorder(rows)
    with Engine._inline(recorder, partitions, Engine.current()._settings.memory) as engine:
        if not isinstance(result := pattern(*inputs), Dataset):
            raise TypeError(f"The pattern must give a Dataset, not a {type(result).__name__}.")
        _, (output,) = engine._drive([Goal(result._node)])
    return trace_of(output, recorder, notes)


def _check_count(name: str, count: int, most: int) -> None:
    if not (isinstance(count, int) and 1 <= count <= most):
        raise ValueError(f"{name} must be a whole number from 1 to {most}, not {count!r}.")
