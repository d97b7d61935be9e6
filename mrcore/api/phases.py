"""Whole phases of a pattern. `mrcore.plan` exports them.

Each is a `map_partitions` whose promises to the planner follow from what it does. The functions
that they take may only call Arrow and NumPy, unless `python=True` says otherwise.
"""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from mrcore.api.building import map_partitions
from mrcore.api.dataset import Dataset, field_names
from mrcore.arrays.batches import Batch, Batches, Indices, array, batch_of, concat, with_columns
from mrcore.arrays.kernels.groups import Groups
from mrcore.arrays.kernels.matching import match_sorted
from mrcore.arrays.kernels.pairs import Pairs, Side, nested
from mrcore.arrays.values.keys import has_key
from mrcore.engine.attempt import current, increment
from mrcore.engine.plan.steps import Task
from mrcore.engine.shuffle.cogroup import cogrouped
from mrcore.engine.shuffle.grouping import grouped

Names = str | Sequence[str]

PLACES_A_PARTITION = 1 << 40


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
    """The records for which `test(batch)` gives True, in order.

    The test must judge each record alone, by the fields that `reads` names. With a `side`, it is
    called as `test(batch, prepare(side))`.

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
    `counts` says that `tags` increments counters.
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


def with_place(dataset: Dataset, name: str) -> Dataset:
    """With a number that rises through the records, with gaps, so no counting pass is needed.

    Unlike a position, the number depends on the splits. Use it to order records, and never show it.
    """
    return counting_from(dataset, name, "place", range(0, 1 << 62, PLACES_A_PARTITION))


def counting_from(dataset: Dataset, field: str, name: str, starts: Sequence[int]) -> Dataset:
    """With the records of each partition numbered, counting from that partition's start."""
    function = functools.partial(_number, field, starts)
    return map_partitions(
        function, dataset, name=name, python=False, reads=(), passes=True, adds=[field]
    )


def _number(field: str, starts: Sequence[int], task: Task, batches: Batches) -> Batches:
    start = starts[task.partition]
    for batch in batches:
        yield with_columns(batch, {field: np.arange(start, start + len(batch))})
        start += len(batch)


def reduce_groups(
    shuffled: Dataset,
    by: Names | None,
    reduce: Callable[[Groups], Batch | Iterable[Batch]],
    *,
    name: str,
    passes: bool = False,
) -> Dataset:
    """A reducer: `reduce(groups)` gets some keys, each with all its records, and returns a batch.

    It may yield several batches instead. `passes` promises that it only picks among the records,
    by their keys and their order, so that fields which nothing else uses need not be read.
    """
    keys = field_names(by)
    return map_partitions(
        functools.partial(_reduce_groups, keys, reduce),
        shuffled,
        name=name,
        python=False,
        reads=keys if passes else None,
        passes=passes,
    )


def _reduce_groups(
    by: Sequence[str], reduce: Callable[[Groups], Any], task: Task, batches: Batches
) -> Batches:
    for groups in grouped(batches, by):
        result = reduce(groups)
        yield from [result] if isinstance(result, pa.RecordBatch) else result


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

    def first_records(groups: Groups) -> Batches:
        return groups.heads(count(groups.keys, groups.sizes) if callable(count) else count)

    return reduce_groups(shuffled, by, first_records, name=name, passes=True)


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
        # Only a single key can outgrow memory, and such a key is loaded only if it matches.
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


def zip_records(function: Callable[[list[Batch]], Batch], *datasets: Dataset, name: str) -> Dataset:
    """Datasets whose partitions have equally many records, read in step, as Python's `zip` does.

    `function(batches)` gets a batch of each dataset, all of one length.
    """
    return map_partitions(functools.partial(_zip, function), *datasets, name=name, python=False)


def _zip(function: Callable[[list[Batch]], Batch], task: Task, *streams: Batches) -> Batches:
    heads = [next(stream) for stream in streams]
    while True:
        length = min(map(len, heads))
        yield function([head[:length] for head in heads])
        heads = [head[length:] for head in heads]
        for index, stream in enumerate(streams):
            if not len(heads[index]):
                heads[index] = next(filter(len, stream), heads[index])
        if not all(map(len, heads)):
            return


def output_size() -> int:
    """The bytes of a batch that a step makes, where its output can be far larger than its input."""
    return min(max(current().memory // 16, 1 << 10), 8 << 20)
