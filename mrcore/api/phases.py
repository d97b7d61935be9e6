"""Whole phases of a pattern. `mrcore.plan` exports them.

Each is a `map_partitions` whose promises to the planner follow from what it does. The functions
that they take only call Arrow and NumPy, unless `python=True` says otherwise.
"""

from __future__ import annotations

import functools
import itertools
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from mrcore.api.building import defer, map_partitions
from mrcore.api.dataset import Dataset, field_names
from mrcore.arrays.batches import Batch, Batches, Indices, array, batch_of, concat, with_columns
from mrcore.arrays.kernels.gather import take
from mrcore.arrays.kernels.matching import match_sorted
from mrcore.arrays.kernels.pairs import Pairs, Side, nested
from mrcore.arrays.values.keys import has_key
from mrcore.engine.attempt import current, increment
from mrcore.engine.plan.steps import Task
from mrcore.engine.shuffle.cogroup import cogrouped
from mrcore.engine.shuffle.grouping import grouped

Names = str | Sequence[str]


def keep(
    dataset: Dataset,
    test: Callable[..., Any],
    *,
    reads: Names,
    name: str,
    python: bool = False,
    side: Dataset | None = None,
    prepare: Callable[[Batches], Any] | None = None,
) -> Dataset:
    """The records for which `test(batch)` gives True, in order. It judges each record alone.

    `reads` names the fields that it looks at. With a `side`, it is `test(batch, prepare(side))`.

    >>> from mrcore import from_records
    >>> odd = lambda batch: batch["n"].to_numpy() % 2 == 1
    >>> keep(from_records([{"n": 1}, {"n": 2}]), odd, reads="n", name="odd").collect()
    [{'n': 1}]
    """
    fields = field_names(reads)
    return map_partitions(
        functools.partial(_keep, test),
        dataset,
        name=name,
        sides=[] if side is None else [side],
        prepare=prepare,
        python=python,
        infer=True,
        reads=fields if side is None else [fields, None],
        passes=True,
        filters=[0],
    )


def _keep(test: Callable[..., Any], task: Task, batches: Batches, *sides: Any) -> Batches:
    for batch in batches:
        mask = test(batch, *sides)
        mask = array(mask) if isinstance(mask, np.ndarray) else mask
        yield batch if mask.true_count == len(batch) else batch.filter(mask)


def add_fields(
    dataset: Dataset,
    values: Mapping[str, Callable[[Batch], Any]],
    *,
    reads: Names | None,
    name: str,
) -> Dataset:
    """The records with more fields. Each function gives a value for each record of a batch.

    `reads` names the fields that they look at. With None they get all, alike in every batch.
    """
    return map_partitions(
        functools.partial(_add_fields, dict(values)),
        dataset,
        name=name,
        uniform=reads is None,
        python=False,
        reads=None if reads is None else field_names(reads),
        passes=True,
        adds=list(values),
        filters=[0],
    )


def _add_fields(values: Mapping[str, Callable[..., Any]], task: Task, batches: Batches) -> Batches:
    for batch in batches:
        yield with_columns(batch, {name: value(batch) for name, value in values.items()})


def tag(
    dataset: Dataset,
    field: str,
    tags: Callable[[Batch], tuple[Indices, Any]],
    *,
    reads: Names | None,
    name: str,
    python: bool = False,
    counts: bool = False,
) -> Dataset:
    """A copy of each record for each of its tags, which goes in a new `field`.

    `tags(batch)` gives two arrays of one length: rows of the batch, in order, and a tag for each.
    `counts` says that it increments counters.
    """
    return map_partitions(
        functools.partial(_tag, field, tags),
        dataset,
        name=name,
        python=python,
        counts=counts,
        infer=True,
        reads=None if reads is None else field_names(reads),
        passes=True,
        adds=[field],
        filters=[0],
    )


def _tag(field: str, tags: Callable[..., Any], task: Task, batches: Batches) -> Batches:
    for batch in batches:
        rows, values = tags(batch)
        copies = Pairs(rows, np.arange(len(rows)), np.ones(len(rows), np.int64))
        tagged = Side(batch_of({field: values}))
        for records, some, _ in copies.records(Side(batch), tagged, output_size()):
            yield with_columns(records, {field: some[field]})


def with_position(dataset: Dataset, name: str) -> Dataset:
    """With each record's index in the dataset as a field. A first pass counts each partition."""

    def numbered(counts: list[int]) -> Dataset:
        return _numbered(dataset, name, "number", [0, *itertools.accumulate(counts)])

    return after_counting(numbered, dataset, like=numbered([]))


def with_place(dataset: Dataset, name: str) -> Dataset:
    """With a number that rises through the records. It has gaps, so it needs no counting pass.

    Unlike `with_position`, it depends on the splits: use it to order records, never to show.
    """
    return _numbered(dataset, name, "place", range(0, 1 << 62, 1 << 40))


def _numbered(dataset: Dataset, field: str, name: str, starts: Sequence[int]) -> Dataset:
    """With the records of each partition numbered from its start."""
    function = functools.partial(_number, field, starts)
    return map_partitions(
        function, dataset, name=name, python=False, reads=(), passes=True, adds=[field]
    )


def _number(field: str, starts: Sequence[int], task: Task, batches: Batches) -> Batches:
    start = starts[task.partition]
    for batch in batches:
        yield with_columns(batch, {field: np.arange(start, start + len(batch))})
        start += len(batch)


def take_first(
    shuffled: Dataset,
    by: Names | None,
    count: int | Callable[[Batch, Indices], Indices],
    *,
    name: str,
) -> Dataset:
    """A reducer that keeps the first `count` records of each group, which may exceed memory.

    `count` may be a function, from the groups' keys and sizes to a number for each.
    """
    keys = field_names(by)
    function = functools.partial(_take_first, keys, count)
    return map_partitions(function, shuffled, name=name, python=False, reads=keys, passes=True)


def _take_first(by: Sequence[str], count: Any, task: Task, batches: Batches) -> Batches:
    for groups in grouped(batches, by):
        if callable(count):
            wanted = count(groups.keys, np.sum([piece.sizes for piece in groups.pieces()], axis=0))
        else:
            wanted = np.full(len(groups), min(count, 2**62))
        for piece in groups.pieces():
            kept = np.arange(len(piece.records)) - piece.starts[piece.ids] < wanted[piece.ids]
            yield piece.records if kept.all() else take(piece.records, np.flatnonzero(kept))
            wanted = wanted - piece.sizes
            if (wanted <= 0).all():
                break


def cogroup(
    reduce: Callable[[Batch, pa.Array], Mapping[str, Any]],
    left: Dataset,
    right: Dataset,
    *,
    on: tuple[Names, Names],
    adds: Names,
    name: str,
    unmatched: tuple[str, str] | None = None,
) -> Dataset:
    """A reducer for two datasets that are shuffled alike: the left records, with more fields.

    `reduce(batch, lists)` gets some left records, and for each a list of the whole right records
    that have its key. It returns the fields in `adds`. Batches are bounded in size, but one list
    must fit in memory. `unmatched` names a counter for the right records that are in no list.
    """
    keys = field_names(on[0]), field_names(on[1])
    return map_partitions(
        functools.partial(_cogroup, reduce, keys, unmatched),
        left,
        right,
        name=name,
        uniform=True,
        python=False,
        counts=unmatched is not None,
        reads=[keys[0], None],
        passes=True,
        adds=field_names(adds),
    )


def _cogroup(
    reduce: Callable[..., Any],
    on: Sequence[Sequence[str]],
    unmatched: tuple[str, str] | None,
    task: Task,
    left: Batches,
    right: Batches,
) -> Batches:
    for lefts, rights in cogrouped([left, right], on):
        first = next(iter(lefts))
        # Only a single key can outgrow memory. If it matches nothing, it is never loaded.
        if rights.in_memory or has_key(first, on[0]).any():
            partners = concat(list(rights))
        else:
            partners = next(iter(rights))[:0]
        matched = np.zeros(len(partners), np.bool_)
        for batch in lefts:
            matches = match_sorted(batch, partners, on)
            matched |= match_sorted(partners, batch, on[::-1]).counts > 0
            for records, lists in nested(batch, partners, *matches, output_size()):
                yield with_columns(records, reduce(records, lists))
        if unmatched:
            increment(*unmatched, len(rights) - int(matched.sum()))


def after_counting(function: Callable[..., Dataset], *datasets: Dataset, like: Dataset) -> Dataset:
    """`defer`, for a function that needs only a count of each dataset's records.

    It gets a list for each dataset, with the number of records in each of its partitions.
    """

    def planned(*counted: Dataset) -> Dataset:
        return function(*map(_by_partition, counted))

    counts = [map_partitions(_count, d, name="count", python=False, reads=()) for d in datasets]
    return defer(planned, *counts, like=like)


def _count(task: Task, batches: Batches) -> Batches:
    count = sum(map(len, batches))
    yield batch_of({"partition": np.array([task.partition]), "count": np.array([count])})


def _by_partition(counted: Dataset) -> list[int]:
    """A partition that `max_failed_maps` left out has no record here, and counts as empty."""
    counts = {record["partition"]: record["count"] for record in counted}
    return [counts.get(partition, 0) for partition in range(max(counts, default=-1) + 1)]


def output_size() -> int:
    """The bytes of a batch that a step makes, where its output can be far larger than its input."""
    return min(max(current().memory // 16, 1 << 10), 8 << 20)
