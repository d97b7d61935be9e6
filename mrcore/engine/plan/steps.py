"""Steps: what a map node does to a partition, and what the planner may know about it."""

from __future__ import annotations

import dataclasses
import itertools
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mrcore.arrays.batches import (
    Batch,
    Batches,
    array,
    batch_of,
    concat,
    next_batches,
    numbers,
    with_columns,
    without,
)
from mrcore.arrays.exact import as_lists, evaluate_by_type
from mrcore.arrays.expressions import Expression
from mrcore.arrays.kernels.gather import take
from mrcore.arrays.objects import holds_objects
from mrcore.arrays.python import change_own_fields, narrowest, typed, with_fields
from mrcore.arrays.to_python import map_entries
from mrcore.arrays.types import is_list
from mrcore.engine.attempt import current
from mrcore.errors import Error, FieldError, no_such_field

if TYPE_CHECKING:
    from mrcore.arrays.expressions.sieve import Sieve

Fields = frozenset[str] | None
"""Some fields, or None for all."""

_MOST_COALESCED = 8
"""A filter holds back no more batches than this, so that a `limit` can still stop the reading."""


@dataclass(frozen=True)
class Task:
    """Where a function given to `map_partitions` is running."""

    partition: int = 0
    partitions: int = 1

    @property
    def memory(self) -> int:
        """The worker's buffer budget, in bytes."""
        return current().memory

    def tick(self) -> None:
        """Show that the task is alive. Reading or yielding a batch does so too."""
        current().tick()

    def warn(self, message: str) -> None:
        """Have the driver log a warning, once however many tasks send the same words."""
        current().note(message)


@dataclass(frozen=True, eq=False, kw_only=True)
class Step:
    """A step that passes every record on unchanged. The others override what differs."""

    name: str = ""
    reads: tuple[tuple[str, ...] | None, ...] = ((),)
    """For each input, the fields that the step looks at, or None if that is hidden."""
    compares: tuple[str, ...] = ()
    """The fields whose order the result depends on."""
    python: bool = False
    """A step that calls the user's Python runs in a process, exactly once, where it was put."""
    by_record: bool = False
    """The step calls a function of one record, which gets Python's own values as they are."""
    shared: bool = False
    """The step's function cannot see splits, so even a small input is shared among tasks."""
    counted: bool = False
    """Two passes must find the same records in each partition, so no split is shared."""
    keeps_python: bool = False
    """Python's own values pass through untyped. Other steps, unless `by_record`, get columns."""
    declares: tuple[str, ...] = ()
    """The fields whose types the step fixes, among records that Python gave."""
    counts: bool = False
    infer: bool = True
    """Running the step on no records shows the fields of the output."""
    uniform: bool = False
    """All batches of an input must have the same fields."""
    dictionaries: bool = True
    """Whether the step copes with dictionary-encoded text. If not, such text is decoded first."""
    cross: bool = False
    sides: int = 0
    prepare: Callable[[Batches], Any] | None = None
    layout: Mapping[str, Any] | None = None
    note: str = ""

    def __getstate__(self) -> dict[str, Any]:
        """Without cached properties, so that a fingerprint is the same before and after a run."""
        return {each.name: getattr(self, each.name) for each in dataclasses.fields(self)}

    @property
    def pure(self) -> bool:
        return not (self.python or self.counts)

    @property
    def makes_python(self) -> bool:
        """Whether the step's batches may hold Python's own values, and differ in their types."""
        return self.python and not self.infer

    def run(self, task: Task, *inputs: Any) -> Iterable[Batch]:
        return (self.apply(batch) for batch in inputs[0])

    def apply(self, batch: Batch) -> Batch:
        return batch

    def needs(self, wanted: Fields, index: int) -> Fields:
        """The fields that the step needs of an input, to give the `wanted` fields of its output."""
        reads = self.reads[index]
        return None if wanted is None or reads is None else wanted.union(reads)

    def no_such_field(self, name: str, known: Iterable[str]) -> Error:
        """The error for a field that the step reads, and that is not among those of its input."""
        return no_such_field(name, known)

    def narrowed(self, wanted: frozenset[str]) -> Step:
        """The step without the work that only other fields need."""
        return self

    def origin(self, name: str, index: int) -> str | None:
        """The input field that `name` is a copy of, or None. A filter on it can go first."""
        return name

    def copies(self, names: list[str], seen: list[str]) -> list[str]:
        """What the first input's fields are called in the output, in which tasks saw `seen`."""
        return names


@dataclass(frozen=True, eq=False)
class Function(Step):
    """A pattern's own function of whole partitions: see `plan.map_partitions`."""

    function: Callable[..., Iterable[Batch]]
    dictionaries: bool = field(default=False, kw_only=True)
    passes: bool = False
    adds: tuple[str, ...] = ()
    suffix: str = ""
    filters: tuple[int, ...] = ()
    keys: Mapping[str, str] = field(default_factory=dict)
    """For a step that works on each group alone: each output key field, and its input field."""

    def run(self, task: Task, *inputs: Any) -> Iterable[Batch]:
        return self.function(task, *inputs)

    def needs(self, wanted: Fields, index: int) -> Fields:
        if not self.passes:
            return super().needs(frozenset(), index)
        if wanted is not None:
            # Asking a source for a field that is made here would send it looking for that field.
            suffixed = [name for name in wanted if self.suffix and name.endswith(self.suffix)]
            wanted = wanted.difference(self.adds) | {n.removesuffix(self.suffix) for n in suffixed}
        return super().needs(wanted, index)

    def origin(self, name: str, index: int) -> str | None:
        if name in self.keys:
            return self.keys[name]
        return name if index in self.filters and name not in self.adds else None

    def copies(self, names: list[str], seen: list[str]) -> list[str]:
        dropped = set(self.reads[0] or ()).difference(seen)
        return [name for name in names if name not in dropped] if self.passes else []


class Sizes(NamedTuple):
    """What a `Choice` step picks its plan by."""

    left: float | None
    right: float | None
    """The bytes of each input: None until it is measured, and infinite if it is large."""
    fits: bool
    """Whether the budget has room for the right input and its index, beside those picked before."""
    thinned: bool
    """Whether the keys of one input have been sent to the other."""
    order_matters: bool
    """Whether a later step goes by the records' order, as one that numbers them does.

    The fields that the job uses must then not decide the order. So an input is large by the number
    of its records alone.
    """


@dataclass(frozen=True, eq=False, kw_only=True)
class Choice(Function):
    """A step that matches two inputs by the keys that it `reads`, in a way yet to be picked.

    No task runs it. Its function only shows its fields: see `choices`.
    """

    pick: Callable[..., Any]
    """From its inputs and their `Sizes` to the plan that takes its place, or None if too soon."""
    drops_unmatched: tuple[bool, bool]
    """For each input, whether a record that has no match might as well not be there."""
    pairs: bool
    """Whether a left record comes once for each of its matches."""


class BatchFunction(Function):
    """The user's function of a batch, whose results are typed columns."""

    @property
    def makes_python(self) -> bool:
        return False


@dataclass(frozen=True, eq=False)
class Typed(Step):
    """Turns Python's own values into typed columns, in the fields that the next step uses."""

    used: Fields = None
    declared: Fields = None
    """The fields that keep their types even if they hold only nulls."""

    def apply(self, batch: Batch) -> Batch:
        batch = typed(batch, self.used)
        return batch if self.declared is None else narrowest(batch, self.declared)


@dataclass(frozen=True, eq=False)
class Verb(Step):
    """A step that leaves the fields that it does not compute as they are."""

    keeps_python: bool = field(default=True, kw_only=True)


@dataclass(frozen=True, eq=False)
class Select(Verb):
    """Keeps those of the fields that a batch has, in this order."""

    names: tuple[str, ...]

    @cached_property
    def _kept(self) -> frozenset[str]:
        return frozenset(self.names)

    def apply(self, batch: Batch) -> Batch:
        return having(batch, self.names)

    def needs(self, wanted: Fields, index: int) -> Fields:
        return self._kept

    def narrowed(self, wanted: frozenset[str]) -> Step:
        if wanted >= self._kept:
            return self
        reads = tuple(name for name in self.reads[0] or () if name in wanted)
        return replace(self, names=tuple(n for n in self.names if n in wanted), reads=(reads,))

    def origin(self, name: str, index: int) -> str | None:
        return name if name in self._kept else None

    def copies(self, names: list[str], seen: list[str]) -> list[str]:
        have = set(names)
        return [name for name in self.names if name in have]


@dataclass(frozen=True, eq=False)
class Rename(Verb):
    """Gives fields new names. A field whose new name is None is dropped."""

    names: Mapping[str, str | None] = field(default_factory=dict)

    @cached_property
    def _old_names(self) -> dict[str | None, str]:
        return {new: old for old, new in self.names.items()}

    def apply(self, batch: Batch) -> Batch:
        batch = without(batch, [old for old, new in self.names.items() if new is None])
        names = [self.names.get(name, name) for name in batch.schema.names]
        if len(set(names)) < len(names):
            twice = Counter(names).most_common(1)[0][0]
            raise Error(f"Renaming would give two fields called {twice!r}.")
        batch = batch_of(dict(zip(map(str, names), batch.columns, strict=True)), len(batch))
        return change_own_fields(batch, lambda own: self.copies(list(own), []))

    def needs(self, wanted: Fields, index: int) -> Fields:
        if wanted is None:
            return None
        origins = (self.origin(name, 0) for name in wanted)
        return super().needs(frozenset(name for name in origins if name is not None), index)

    def narrowed(self, wanted: frozenset[str]) -> Step:
        reads = (tuple(old for old, new in self.names.items() if new in wanted),)
        return self if reads == self.reads else replace(self, reads=reads)

    def origin(self, name: str, index: int) -> str | None:
        return self._old_names.get(name, None if name in self.names else name)

    def copies(self, names: list[str], seen: list[str]) -> list[str]:
        return [new for name in names if (new := self.names.get(name, name)) is not None]


@dataclass(frozen=True, eq=False)
class Assign(Verb):
    """Adds or replaces fields. Every value is computed from the record as it came."""

    values: Mapping[str, Expression]

    @classmethod
    def of(cls, values: Mapping[str, Expression]) -> Assign:
        python = any(value.python for value in values.values())
        name, reads = f"with_fields({', '.join(values)})", (_read_by(values.values()),)
        infer = all(value._infers for value in values.values())
        facts: dict[str, Any] = {"python": python, "shared": not infer, "infer": infer}
        computed = tuple(name for name, value in values.items() if value.fields is not None)
        return cls(values, name=name, reads=reads, declares=computed, **facts)

    def apply(self, batch: Batch) -> Batch:
        columns = {}
        for name, value in self.values.items():
            if (column := value._as_python(batch, name)) is None:
                column = evaluate_by_type(value.evaluate, batch, value.fields or (), name)
            columns[name] = column
        return with_fields(batch, columns, self.values)

    def no_such_field(self, name: str, known: Iterable[str]) -> Error:
        users = [user for user, value in self.values.items() if name in (value.fields or ())]
        if name not in self.values or name in users:
            return no_such_field(name, known)
        return FieldError(
            f"{users[0]!r} uses {name!r}, which the same with_fields makes. Each value sees the "
            f"record as it came, so write .with_fields({name}=...).with_fields({users[0]}=...)."
        )

    def narrowed(self, wanted: frozenset[str]) -> Step:
        kept = {n: value for n, value in self.values.items() if n in wanted or value.python}
        return self if len(kept) == len(self.values) else self.of(kept)

    def needs(self, wanted: Fields, index: int) -> Fields:
        return None if wanted is None else super().needs(wanted.difference(self.values), index)

    def origin(self, name: str, index: int) -> str | None:
        return None if name in self.values else name


@dataclass(frozen=True, eq=False)
class Where(Verb):
    condition: Expression
    parts: tuple[Expression, ...] = ()
    """For a filter that the planner built: conditions that cannot fail, and must all hold."""
    kept: Fields = None
    """For such a filter: the fields that later steps use. The others are dropped."""

    @classmethod
    def of(cls, condition: Expression, parts: tuple[Expression, ...] = ()) -> Where:
        name, reads = f"filter({condition!r})", (_read_by([condition]),)
        python, shared = condition.python, not condition._infers
        return cls(condition, parts, name=name, reads=reads, python=python, shared=shared)

    @cached_property
    def _sieve(self) -> Sieve:
        from mrcore.arrays.expressions.sieve import Sieve

        return Sieve(self.parts)

    def run(self, task: Task, *inputs: Any) -> Iterable[Batch]:
        kept = super().run(task, *inputs)
        return _coalesced(iter(kept), min(task.memory // 64, 2 << 20)) if self.parts else kept

    def apply(self, batch: Batch) -> Batch:
        if self.parts:
            return self._sieve.kept(batch, self.kept)
        if not self.condition._infers and not len(batch):
            return batch
        reads = self.reads[0] or ()
        return batch.filter(evaluate_by_type(self.condition.mask, batch, reads, self.name))

    def narrowed(self, wanted: frozenset[str]) -> Step:
        only_tested = not wanted.issuperset(self.reads[0] or ())
        return replace(self, kept=wanted) if self.parts and only_tested else self

    def origin(self, name: str, index: int) -> str | None:
        return name if self.kept is None or name in self.kept else None


@dataclass(frozen=True, eq=False)
class Explode(Verb):
    field: str
    keep_empty: bool
    dictionaries: bool = dataclasses.field(default=False, kw_only=True)

    def apply(self, batch: Batch) -> Batch:
        lists = batch[self.field]
        if pa.types.is_null(lists.type):
            return batch if self.keep_empty else batch[:0]
        if not is_list(lists.type):
            raise Error(f"Field {self.field!r} is {lists.type}, and only a list can be exploded.")
        lengths = np.where(numbers(lists.is_valid()), numbers(pc.list_value_length(lists)), 0)
        rows = np.repeat(np.arange(len(batch)), np.maximum(lengths, int(self.keep_empty)))
        items = lists.flatten()
        if len(rows) > len(items):
            real = lengths[rows] > 0
            items = items.take(pa.array(np.cumsum(real) - 1, mask=~real))
        # The lengths hold the field's place, so that no list is copied for each of its items.
        repeated = take(with_columns(batch, {self.field: array(lengths)}), rows)
        return with_columns(repeated, {self.field: items})

    def run(self, task: Task, *inputs: Any) -> Iterable[Batch]:
        for batch in inputs[0]:
            if holds_objects(batch[self.field].type):
                batch = with_columns(batch, {self.field: as_lists(batch[self.field], self.field)})
            if pa.types.is_map(batch[self.field].type):
                batch = with_columns(batch, {self.field: map_entries(batch[self.field])})
            # Every item repeats the rest of its record, so the output can be far the larger.
            lists = batch[self.field]
            items = len(lists.flatten()) if is_list(lists.type) else 0
            size = without(batch, [self.field]).nbytes * items // max(len(batch), 1)
            step = max(len(batch) * (task.memory // 8) // max(size, 1), 1)
            for start in range(0, max(len(batch), 1), step):
                yield self.apply(batch[start : start + step])

    def origin(self, name: str, index: int) -> str | None:
        return None if name == self.field else name


def _coalesced(batches: Batches, size: int) -> Batches:
    """What a filter left of a few batches, as one, since later steps have a cost for each batch."""
    while held := next_batches(itertools.islice(batches, _MOST_COALESCED), size):
        alike = all(batch.schema == held[0].schema for batch in held)
        yield from [concat(held)] if alike and held[-1].nbytes < size else held


def having(batch: Batch, names: Iterable[str]) -> Batch:
    """Select the named fields, and ignore names that the batch lacks."""
    places = {name: place for place, name in enumerate(batch.schema.names)}
    return batch.select([places[name] for name in names if name in places])


def _read_by(values: Iterable[Expression]) -> tuple[str, ...] | None:
    fields: Sequence[Fields] = [value.fields for value in values]
    return None if None in fields else tuple(sorted({n for some in fields for n in some or ()}))
