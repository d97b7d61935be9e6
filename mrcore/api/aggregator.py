"""The aggregator: a summary that can be worked out in parts and merged."""

from __future__ import annotations

import copy
from abc import abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from typing import Any, ClassVar, Self

import pyarrow as pa

from mrcore.api.building import shuffle
from mrcore.api.dataset import Dataset, apply, field_names
from mrcore.api.pattern import Pattern
from mrcore.arrays.batches import (
    Batch,
    Batches,
    batch_of,
    columns_of,
    decoded,
    gathered,
    next_batches,
    with_columns,
)
from mrcore.arrays.kernels.groups import Groups, Members
from mrcore.arrays.kernels.hashed_groups import SMALL_BATCH, GroupTable
from mrcore.arrays.types import is_number
from mrcore.engine.plan.nodes import Shuffle
from mrcore.engine.plan.steps import Function, Step, Task
from mrcore.engine.shuffle.grouping import grouped, reduced_unsorted
from mrcore.engine.shuffle.merge import Order
from mrcore.engine.shuffle.partitioners import HashPartitioner
from mrcore.errors import Error

Columns = Mapping[str, Any]
"""Arrow or NumPy arrays of one length, by name."""

LARGE_BATCH = 50_000
"""The fewest records on which `map_groups` is tried."""


@dataclass(frozen=True)
class Aggregator(Pattern):
    """A summary of each group of records, in three small functions of Arrow batches.

    `by` is a field, a list of them, or None for one group of everything. The result has the `by`
    fields, then those that `reduce` returns.

    >>> import pyarrow.compute as pc
    >>> from mrcore import from_records
    >>> class Longest(Aggregator):
    ...     def map(self, batch):
    ...         return {"longest": pc.utf8_length(batch["text"])}
    ...     def combine(self, groups):
    ...         return {"longest": groups.max("longest")}
    >>> (from_records([{"text": "ale"}, {"text": "stout"}]) | Longest()).collect()
    [{'longest': 5}]
    """

    _: KW_ONLY
    by: str | Sequence[str] | None = None

    within: ClassVar[tuple[str, ...]] = ()
    """State fields that divide a key's state into several rows, so that it can spill.

    `combine` then merges the rows that agree on these too, and `reduce` gets them sorted by them.
    """

    sorts_within: ClassVar[bool] = True
    """False if `reduce` takes a key's rows in any order, and even before they are all merged.

    That spares the sort, unless a reducer's rows outgrow memory. Then they come sorted.
    """

    python: ClassVar[bool] = True
    """False if the three functions only call Arrow and NumPy, so that they can run on threads."""

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        # A parent's `map_groups` would bypass a subclass's own `map` or `combine`.
        if "map_groups" not in vars(cls) and vars(cls).keys() & {"map", "combine"}:
            cls.map_groups = Aggregator.map_groups  # type: ignore[method-assign]
        if "sorts_within" not in vars(cls) and vars(cls).keys() & {"combine", "reduce"}:
            cls.sorts_within = True  # the parent's promise was about its own methods

    def __post_init__(self) -> None:
        field_names(self.reads())
        if len(set(keys := field_names(self.by))) < len(keys):
            raise ValueError(f"by names a field twice: {self.by!r}.")

    def reads(self) -> Sequence[str] | None:
        """The fields that `map` looks at, so that no others are decoded. None means any."""
        return None

    def compares(self) -> Sequence[str]:
        """The fields whose order matters. The job stops if a stray cell has made one text."""
        return ()

    @abstractmethod
    def map(self, batch: Batch) -> Columns:
        """The state of each record alone."""

    def map_groups(self, groups: Members) -> Columns | None:
        """In-mapper combining: the state of each group of a batch's records, all at once.

        This shortcut for `map` and then `combine` is tried on large batches with few keys, and pays
        where the state of one record is many fields. Return None to have `map` and `combine` run
        instead.
        """
        return None

    @property
    def has_map_groups(self) -> bool:
        # Without `map_groups`, the mapper is spared the cost of grouping each batch.
        return type(self).map_groups is not Aggregator.map_groups

    @abstractmethod
    def combine(self, groups: Groups) -> Columns:
        """One state for each group of states. It runs any number of times, on its own output."""

    def reduce(self, groups: Groups) -> Columns:
        """The result for each key, from its wholly combined state. By default, that state.

        With `by=None` and no records, it gets one group of no states.
        """
        return self.combine(groups)

    def grouped_by(self, by: str | Sequence[str] | None) -> Self:
        """The same summary, of other groups."""
        regrouped = copy.copy(self)  # `dataclasses.replace` would fail on a subclass's own __init__
        object.__setattr__(regrouped, "by", by)
        return regrouped

    def expand(self, dataset: Dataset) -> Dataset:
        name, reads, python = type(self).__name__, self.reads(), self.python
        used = (*field_names(self.by), *field_names(reads))
        mapper = Function(
            self._mapper,
            name=f"{name}.map",
            reads=(None if reads is None else used,),
            python=python,
            infer=not python,
            dictionaries=True,
            keys=self._keys(),
        )
        checks = Step(reads=(used,), compares=tuple(self.compares()), keeps_python=True)
        states = apply(mapper, apply(checks, dataset))
        keys = list(self._keys())
        shuffled = shuffle(
            states,
            [*keys, *self.within],
            combine=self._combiner,
            partitioner=HashPartitioner(keys),
            partitions=None if keys else 1,
            python=python,
        )
        if not self.sorts_within:
            shuffled = _without_sort(shuffled)
        reducer = Function(
            self._reducer,
            name=f"{name}.reduce",
            reads=(None,),
            python=python,
            infer=not python,
            keys={field: key for key, field in self._keys().items()},
        )
        return apply(reducer, shuffled)

    def _keys(self) -> dict[str, str]:
        """The `by` fields, under names that no state has."""
        return {f"key {name}": name for name in field_names(self.by)}

    def _mapper(self, task: Task, batches: Batches) -> Batches:
        if self.has_map_groups:
            yield from self._by_groups(task, batches)
        for batch in batches:
            yield from self._states(batch)

    def _by_groups(self, task: Task, batches: Batches) -> Batches:
        """Use `map_groups` until a batch has too many keys, as the later ones then will too."""
        by, size = field_names(self.by), min(task.memory // 16, 32 << 20)
        while held := next_batches(batches, size):
            table = GroupTable(by)
            if sum(map(len, held)) >= LARGE_BATCH:
                for batch in gathered(filter(len, held), SMALL_BATCH):
                    table.add(batch)
                groups = table.groups()
                few_keys = len(groups) <= table.records // 4
                if few_keys and (states := self.map_groups(groups.members)) is not None:
                    keys = dict(zip(self._keys(), groups.keys.columns, strict=True))
                    yield self._batch("map_groups", keys, states, len(groups))
                    continue
            for batch in held:
                yield from self._states(batch)
            return

    def _states(self, batch: Batch) -> Batches:
        try:
            keys = {key: batch[name] for key, name in self._keys().items()}
            states = self.map(self._readable(batch))
            yield self._widened(self._batch("map", keys, states, len(batch)))
        except KeyError:
            # An empty batch shows what the state is like, but may lack the fields that `map` reads.
            if len(batch):
                raise

    def _readable(self, batch: Batch) -> Batch:
        """Decode the fields that `map` reads. Other keys group faster as dictionaries."""
        used = self.reads()
        only_keys = [] if used is None else set(field_names(self.by)) - set(field_names(used))
        return decoded(batch, keep=only_keys)

    def _widened(self, states: Batch) -> Batch:
        """The states in the types that `combine` returns, such as counts in place of flags.

        Combined and uncombined states meet in the shuffle, so they must be of one type.
        """
        narrow = [
            field.name
            for field in states.schema
            if field.name not in self._keys() and _is_narrow(field.type)
        ]
        if not narrow:
            return states
        example = decoded(states[:1])
        try:
            kinds = self._combiner(Groups(example, [*self._keys(), *self.within])).schema
        except Exception:
            if len(example):
                raise
            return states  # `combine` need not cope with no records
        wider = [name for name in narrow if is_number(kinds.field(name).type)]
        return with_columns(states, {n: states[n].cast(kinds.field(n).type) for n in wider})

    def _combiner(self, groups: Groups) -> Batch:
        batch = self._batch("combine", columns_of(groups.keys), self.combine(groups), len(groups))
        names = groups.fields
        if set(batch.schema.names) != set(names):
            raise Error(f"{type(self).__name__}.combine must return the fields that map does.")
        return batch.select(names)

    def _reducer(self, task: Task, batches: Batches) -> Batches:
        keys = list(self._keys())
        if self.sorts_within:
            return map(self._results, grouped(batches, keys))
        return reduced_unsorted(batches, keys, self.within, self._results)

    def _results(self, groups: Groups) -> Batch:
        keys = dict(zip(self._keys().values(), groups.keys.columns, strict=True))
        results = self.reduce(groups)
        if clash := keys.keys() & results.keys():
            raise Error(
                f"{type(self).__name__} makes a field {clash.pop()!r}, which is also in `by`. "
                "Rename that one first."
            )
        return self._batch("reduce", keys, results, len(groups))

    def _batch(self, phase: str, keys: Columns, columns: Columns, length: int) -> Batch:
        name = f"{type(self).__name__}.{phase}"
        if not isinstance(columns, Mapping):
            raise Error(f"{name} must return a dict of arrays, not a {type(columns).__name__}.")
        for field, column in columns.items():
            if not hasattr(column, "__len__") or len(column) != length:
                raise Error(f"{name} must return an array of {length} values for {field!r}.")
        arrays = {n: pa.array(c) if isinstance(c, list) else c for n, c in columns.items()}
        return batch_of({**keys, **arrays}, length)


def _without_sort(shuffled: Dataset) -> Dataset:
    node = shuffled._node
    assert isinstance(node, Shuffle)
    exchange = replace(node.exchange, order=Order())
    return Dataset(Shuffle(exchange, node.reads, node.default_partitions, inputs=node.inputs))


def _is_narrow(kind: pa.DataType) -> bool:
    return bool(pa.types.is_boolean(kind) or (is_number(kind) and kind.bit_width < 64))
