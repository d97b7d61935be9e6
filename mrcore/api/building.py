"""The operations that patterns are built from. `mrcore.plan` exports them."""

from __future__ import annotations

import functools
import logging
import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import pyarrow as pa

from mrcore.api.dataset import Dataset, Write, apply, field_names, nodes_of, typed
from mrcore.api.engine import Engine
from mrcore.arrays.batches import Batch, Batches
from mrcore.arrays.objects import typed_schema
from mrcore.engine.plan.estimates import estimated_records
from mrcore.engine.plan.nodes import Node, Shuffle, Stored, partitions_for
from mrcore.engine.plan.pending import Defer, Measure
from mrcore.engine.plan.steps import Function, Step
from mrcore.engine.shuffle.combining import Combiner
from mrcore.engine.shuffle.exchange import Exchange
from mrcore.engine.shuffle.merge import Order
from mrcore.engine.shuffle.partitioners import HashPartitioner, Partitioner, RangePartitioner
from mrcore.errors import Error
from mrcore.units import check_counts

Names = str | Sequence[str] | None

_KEY_FIELD_BYTES = 16
"""About what a summary holds of each group, for each field of its key."""


def map_partitions(
    function: Callable[..., Iterable[Batch]],
    *datasets: Dataset,
    name: str | None = None,
    sides: Sequence[Dataset] = (),
    prepare: Callable[[Batches], Any] | None = None,
    cross: bool = False,
    uniform: bool = False,
    python: bool = True,
    counts: bool = False,
    infer: bool | None = None,
    reads: Sequence[str] | Sequence[Sequence[str] | None] | None = None,
    passes: bool = False,
    adds: Sequence[str] = (),
    suffix: str = "",
    filters: Sequence[int] = (),
) -> Dataset:
    """A mapper or a reducer: `function(task, *inputs)` yields the batches of one partition.

    Each input is an iterator of at least one batch, which may be empty. The defaults are safe for
    any function. The arguments from `python` on are promises that let the planner do less work.

    Args:
        datasets: Their partitions are paired by index or, with `cross`, all with all.
        name: What `explain` and `run.stages` call the step.
        sides: Small datasets that every task gets whole, after the other inputs.
        prepare: Turns a side's batches into what the function gets, once a worker. Else a list.
        uniform: Give all batches of an input the same fields, even if that takes storing it.
        python: False if it only calls Arrow and NumPy. Then it runs on a thread, and may run twice.
        counts: It increments counters, so it must see each record exactly once.
        infer: Running it on no records shows its fields. By default, unless `python`.
        reads: The fields it looks at, or a list of them for each input and side. Where the
            records lack one, it gets nulls. None means any field.
        passes: It also copies whatever other fields it is given to its output.
        adds: The fields of its output that are not copies.
        suffix: What it appends to the name of a copied field that an earlier input has too.
        filters: The inputs, by index, on which a later filter on copied fields may run instead.
    """
    inputs = (*datasets, *sides)
    each: Sequence[Any] = reads if reads is not None and len(inputs) > 1 else [reads] * len(inputs)
    step = Function(
        function,
        name=getattr(function, "__name__", "map") if name is None else name,
        reads=tuple(None if names is None else field_names(names) for names in each),
        python=python,
        counts=counts,
        infer=not python if infer is None else infer,
        uniform=uniform,
        cross=cross,
        sides=len(sides),
        prepare=prepare,
        passes=passes,
        adds=tuple(adds),
        suffix=suffix,
        filters=tuple(filters),
    )
    return apply(step, *inputs)


def shuffle(
    dataset: Dataset,
    by: Names,
    *,
    order_by: Names = None,
    descending: Sequence[bool] = (),
    combine: Combiner | None = None,
    partitioner: Partitioner | None = None,
    partitions: int | None = None,
    sized_by: Sequence[Dataset] = (),
    reads: Sequence[str] | None = None,
    python: bool | None = None,
    weight: str | None = None,
) -> Dataset:
    """The records, moved so that each key is in one partition, and sorted. Ties keep their order.

    Args:
        by: The key. With none, and no partitioner, there is one partition.
        order_by: More fields to sort by, within a key.
        descending: A flag for each field of `by`, then of `order_by`.
        combine: From `Groups` to fewer records that stand for them, in the same order. It runs
            any number of times, and last over all that is left of each key.
        partitioner: From a batch and the number of partitions to each record's partition. By
            default, the hash of `by`.
        partitions: By default, the engine's number, or else one for each 64 MB of the sources, or
            for each 256 MB if the key is one field and there is a `combine` and no `reads`.
            With several key fields, such a summary counts at least 16 bytes for each in a record.
        sized_by: The datasets whose sources count for that, to give two shuffles the same number.
        reads: The other fields that `combine` and a function as `partitioner` look at, if they
            only copy the rest. None means any field.
        python: False if those two only call Arrow and NumPy.
        weight: An integer field that says how many records a row stands for, in the counters.
    """
    keys, fields = field_names(by), field_names(by) + field_names(order_by)
    check_counts(partitions=partitions, optional=True)
    if partitions is None:
        partitions = 0 if keys or partitioner else 1  # 0 leaves the number to the planner
    partitioner = partitioner or HashPartitioner(keys)
    built_in = isinstance(partitioner, HashPartitioner | RangePartitioner)
    plain = built_in and combine is None
    used = (*fields, *getattr(partitioner, "fields", ()), *(reads or ()), *field_names(weight))
    exchange = Exchange(
        keys,
        Order(fields, tuple(descending)),
        partitioner,
        partitions,
        combine,
        weight,
        python=not plain if python is None else python,
    )
    node = apply(Step(reads=(used,), compares=field_names(order_by)), dataset)._node
    known = frozenset(used) if plain or reads is not None else None
    size = sum(map(source_size, sized_by or [dataset]))
    # A summary is far smaller than its source, unless each of several fields multiplies its keys.
    key_fields = len(getattr(partitioner, "fields", keys))
    if combine and reads is None and key_fields <= 1:
        size //= 4
    elif combine and reads is None and not sized_by:
        # Then every record may be a group, and take far more room than it does in Parquet.
        size = max(size, math.ceil(estimated_records(node)) * key_fields * _KEY_FIELD_BYTES)
    return Dataset(Shuffle(exchange, known, partitions_for(size), inputs=(node,)))


def naming_keys(shuffled: Dataset, key_of: Callable[[Batch], object]) -> Dataset:
    """The same shuffle of encoded keys. `key_of` decodes one row's, for the run's history."""
    node = shuffled._node
    assert isinstance(node, Shuffle)
    return Dataset(replace(node, exchange=replace(node.exchange, key_of=key_of)))


def reducers_for(*datasets: Dataset, at_least: int = 1) -> int:
    """How many partitions a shuffle that is `sized_by` these datasets gets, on the current engine.

    Call it from the function given to `defer`, where the current engine is the one that runs.
    `at_least` raises the default, but not a number that the engine was given.
    """
    default = max(partitions_for(sum(map(source_size, datasets))), at_least)
    return Engine.current()._settings.partitions or default


def defer(
    function: Callable[..., Dataset],
    *datasets: Dataset,
    like: Dataset | None = None,
    first: Callable[[int], Dataset | None] | None = None,
) -> Dataset:
    """Run the datasets, then plan the rest: the result of `function(*computed)`, on the driver.

    `like` is the same plan built on any stand-in values. It gives the result's fields beforehand,
    is what `explain` shows, and tells the engine which costly steps to keep for the real plan.
    `first(n)` may give a cheaper plan for the first `n` records, which `limit` then uses.
    """
    nodes, stand_in = nodes_of(datasets), None if like is None else nodes_of([like])[0]

    def expand(*computed: Node) -> Node:
        return nodes_of([function(*map(Dataset, computed))])[0]

    def cheaper(count: int) -> Node | None:
        plan = first(count) if first else None
        return None if plan is None else plan._node

    return Dataset(Defer(expand, stand_in, first=cheaper, inputs=nodes))


def measure(
    function: Callable[[int | None], Dataset], dataset: Dataset, *, at_most: int, like: Dataset
) -> Dataset:
    """Plan by a dataset's real size: the result of `function(size)`, on the driver.

    `size` is the bytes that the records decode to, or None if that is over `at_most`. No split size
    or machine changes the size. A first pass reads only enough to tell. If that is the whole
    dataset, the plan reads what the pass stored. `like` is as for `defer`.
    """
    dataset = typed(dataset)
    node, stand_in = nodes_of([dataset, like])

    def expand(size: int | None) -> Node:
        return nodes_of([function(size)])[0]

    if isinstance(node, Stored):
        return Dataset(expand(node.size if node.size <= at_most else None))
    measured = Measure(expand, stand_in, at_most, inputs=(node,))
    if node.schema is None or not node.open or node.costly:
        return Dataset(measured)

    # Finding a source's undeclared fields takes a whole pass, so the declared are measured first.
    def measure_the_rest(size: int | None) -> Node:
        return expand(None) if size is None else measured

    declared = dataset.select(*node.schema.names)._node
    return Dataset(Measure(measure_the_rest, stand_in, at_most, inputs=(declared,)))


def loop(
    step: Callable[[Dataset], Dataset],
    dataset: Dataset,
    *,
    is_last: Callable[[int, Dataset, Dataset], bool],
) -> Dataset:
    """Apply `step` to its own stored result until `is_last(round, before, after)`, from round 1.

    Both run on the driver, and may run actions. What the rounds have in common is computed once.
    With a checkpoint, a later run goes on from the last round that was finished.
    """
    from mrcore.engine.run.loop import run_loop

    def next_plan(before: Node) -> Node:
        if not isinstance(after := step(Dataset(before)), Dataset):
            raise TypeError(f"A loop's step must return a Dataset, not a {type(after).__name__}.")
        return after._node

    def ends(number: int, before: Node, after: Node) -> bool:
        return bool(is_last(number, Dataset(before), Dataset(after)))

    rounds = functools.partial(run_loop, next_plan, ends)
    return Dataset(Defer(rounds, None, inputs=nodes_of([dataset])))


def annotate(
    dataset: Dataset,
    note: str = "",
    layout: Mapping[str, Any] | None = None,
    compares: Names = None,
) -> Dataset:
    """The same records, with a `note` for `explain`, or a `layout` that says how they are bucketed.

    A layout is JSON, with the fields that it rests on under "keys". It lasts through steps that
    keep those fields and the partitions, and through a folder that is written and read back.
    `compares` names fields whose order will matter: see `Aggregator.compares`.
    """
    return apply(Step(note=note, layout=layout, compares=field_names(compares)), dataset)


def fingerprint(
    dataset: Dataset | Write, *, version: str | None = None, name: str = "A step"
) -> str | None:
    """Text that changes when a dataset's inputs, arguments or code do, or those of a `sink`.

    None if that cannot be known, with a warning that calls the dataset by `name`. A `version`
    stands for the user's code, and for all that it reads besides datasets.
    """
    from mrcore.resume.fingerprint import Fingerprint

    partitions = Engine.current()._settings.partitions
    goal = dataset._goal()
    found = Fingerprint((goal.node, goal.sink, partitions, version), vouched=version is not None)
    if found.has_stored_results and isinstance(dataset, Write) and not dataset.repeatable:
        raise Error(
            f"{name} could add its records again in each new process, as it reads a filled "
            "cache() or the output of an earlier run. Make that dataset a step."
        )
    if not found.doubts:
        return found.digest
    advice = " Give it a version= to vouch for its code." if version is None else ""
    message = "%s may have changed, so it is not skipped or resumed: %s.%s"
    logging.getLogger("mrcore").warning(message, name, found.doubts[0], advice)
    return None


def layout_of(dataset: Dataset) -> Mapping[str, Any] | None:
    return dataset._node.layout


def known_schema(dataset: Dataset) -> pa.Schema | None:
    """The fields known without reading anything. A source may have undeclared ones too."""
    schema = dataset._node.schema
    return None if schema is None else typed_schema(schema)


def source_size(dataset: Dataset) -> int:
    """The bytes of the sources behind a dataset. No machine or engine changes it.

    A stored result counts as a source, with the size that its records decode to.
    """
    return dataset._node.size
