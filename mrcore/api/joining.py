"""What a join means, however its records come to meet. A strategy says only how they move."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from mrcore.api.building import map_partitions, shuffle
from mrcore.api.dataset import Dataset, apply
from mrcore.api.phases import PLACES_A_PARTITION, output_size, with_place
from mrcore.arrays.batches import Batch, Batches, Flags, Indices, concat, numbers, with_columns
from mrcore.arrays.kernels.gather import take
from mrcore.arrays.kernels.matching import Index, Matches, match_sorted
from mrcore.arrays.kernels.pairs import ABSENT, Pairs, Side
from mrcore.arrays.values.keys import has_key
from mrcore.engine.plan.nodes import Map, Node, Shuffle
from mrcore.engine.plan.steps import Choice, Function, Sizes, Task
from mrcore.engine.shuffle.cogroup import cogrouped
from mrcore.engine.shuffle.files import Spool
from mrcore.errors import Error

LEFT, RIGHT = 0, 1


class _Keeps(NamedTuple):
    matched: bool
    unmatched: tuple[bool, bool]
    right_fields: bool = True


_HOW = {
    "inner": _Keeps(matched=True, unmatched=(False, False)),
    "left": _Keeps(matched=True, unmatched=(True, False)),
    "right": _Keeps(matched=True, unmatched=(False, True)),
    "full": _Keeps(matched=True, unmatched=(True, True)),
    "semi": _Keeps(matched=True, unmatched=(False, False), right_fields=False),
    "anti": _Keeps(matched=False, unmatched=(True, False), right_fields=False),
    "exclusive": _Keeps(matched=False, unmatched=(True, True)),
}


@dataclass(frozen=True)
class Matcher:
    """Matches the two sides of a join, 0 for the left and 1 for the right, and makes its records.

    `on` is the key fields of each side. With none, every record matches every other. `how` is the
    kind of join, and `suffix` ends the name of a right field that the left side has too.

    >>> import pyarrow as pa
    >>> matcher = Matcher((["Owner"], ["Id"]), how="left")
    >>> users = Index(pa.record_batch({"Id": [1], "Karma": [40]}), ["Id"])
    >>> next(matcher.look_up(pa.record_batch({"Owner": [2, 1]}), users)).to_pylist()
    [{'Owner': 2, 'Id': None, 'Karma': None}, {'Owner': 1, 'Id': 1, 'Karma': 40}]
    """

    on: tuple[Sequence[str], Sequence[str]]
    how: str = "inner"
    suffix: str = "_right"

    def __post_init__(self) -> None:
        left, right = self.on
        if len(left) != len(right):
            raise ValueError(f"The keys {left} and {right} must have the same number of fields.")
        if self.how not in list(_HOW):
            raise ValueError(f"how must be one of {', '.join(_HOW)}, not {self.how!r}.")
        if not isinstance(self.suffix, str) or not self.suffix:
            raise ValueError(f"suffix must be some text, such as '_right', not {self.suffix!r}.")

    @property
    def unmatched(self) -> tuple[bool, bool]:
        """For each side, whether its records that have no match are in the result."""
        return _HOW[self.how].unmatched

    @property
    def right_fields(self) -> bool:
        """Whether the result has the right side's fields. If not, a left record comes only once."""
        return _HOW[self.how].right_fields

    def can_match(self, side: int, batch: Batch) -> Flags:
        """Which records of a side have a whole key. A key with a null field matches nothing."""
        return has_key(batch, self.on[side])

    def step(
        self,
        function: Callable[..., Batches],
        left: Dataset,
        right: Dataset,
        *,
        name: str,
        prepare: Callable[[Batches], Any] | None = None,
        whole: int = RIGHT,
    ) -> Dataset:
        """The step that makes the result: `function(task, left, right)` calls a method below.

        Partitions are paired by index or, with no key, all with all. With `prepare`, every task
        gets all of the side `whole`, as that function has left it, after the other side.
        """
        step = Function(
            function,
            name=f"{name}({self.how})" if self.on[LEFT] else name,
            sides=int(prepare is not None),
            prepare=prepare,
            cross=not self.on[LEFT] and not prepare,
            dictionaries=prepare is not None,
            **self._promises,
        )
        if whole == RIGHT:
            return apply(step, left, right)
        # A filter finds its input by the order of the sides, so none passes these two.
        return apply(replace(step, reads=step.reads[::-1], filters=()), right, left)

    def planned(
        self,
        pick: Callable[[Dataset, Dataset, Sizes], Dataset | None],
        left: Dataset,
        right: Dataset,
    ) -> Dataset:
        """The join whose plan is `pick(left, right, sizes)`, for the sides as the job uses them.

        Those have only the fields that are needed, and the records that the job's filters and the
        other side's keys have left. `pick` is called each time a side is measured, and returns None
        if it needs to know the other too. `sizes` has the bytes of the `left` and the `right`: None
        before it is measured, and infinite if it is large. If its `order_matters`, the bytes must
        not decide the order of the result. Nor may `fits`, which says whether the budget has room
        for the right side. `thinned` says that one side's keys have filtered the other.
        """
        step = Choice(
            self._only_merged,
            name=f"join({self.how})",
            pick=partial(_picked, pick),
            drops_unmatched=(not self.unmatched[LEFT], not self.unmatched[RIGHT]),
            pairs=self.right_fields,
            **self._promises,
        )
        return apply(step, left, right)

    def in_left_order(
        self, join: Callable[[Dataset], Dataset], left: Dataset, place: str
    ) -> Dataset:
        """`join(left)`, with each record back in the partition and the place of its left record.

        So a join that shuffles gives just what a replicated one would. `place` names a field that
        is used on the way.
        """
        placed = with_place(left, place)
        home = partial(_partition_of, place)
        node = shuffle(join(placed), place, partitioner=home, reads=(), python=False)._node
        assert isinstance(node, Shuffle) and isinstance(placed._node, Map)
        return Dataset(replace(node, returns_to=placed._node.step)).drop(place)

    def reducer(
        self, reduce: Callable[[Batch, Batch], Batches], left: Dataset, right: Dataset, *, name: str
    ) -> Dataset:
        """The step for two sides that are shuffled alike. `reduce` gets each pair of `lists`."""
        return self.step(partial(self._each_pair, reduce), left, right, name=name)

    def alone(self, side: int, unmatched: Dataset, other: Dataset) -> Dataset:
        """The result for records of one side that are known to match none of the `other`."""
        promises: dict[str, Any] = {"uniform": True, "python": False, "passes": True}
        fields = map_partitions(_no_records, other, name="fields", reads=(), **promises)
        return map_partitions(
            partial(self._padded, side),
            unmatched,
            name=f"unmatched({self.how})",
            sides=[fields],
            reads=[self.on[side], self.on[1 - side]],
            suffix=self.suffix,
            **promises,
        )

    def lists(self, left: Batches, right: Batches) -> Iterator[tuple[Batch, Batch]]:
        """Two sorted partitions, as pairs of batches that can each be joined alone, in key order.

        A pair has all the left and all the right records of some keys. A key that outgrows memory
        comes as several pairs, whose joins add up to the key's.
        """
        for lefts, rights in cogrouped([left, right], self.on):
            if lefts.in_memory and rights.in_memory:
                yield concat(list(lefts)), concat(list(rights))
            else:
                yield from self._pieces(lefts, rights)

    def partners(self, side: int, records: Batch, others: Batch) -> Matches:
        """For each sorted record of a side, the run of sorted `others` that have its key."""
        return match_sorted(records, others, (self.on[side], self.on[1 - side]))

    def pairs(self, partners: Matches) -> Pairs:
        """Each left record with each partner: only the first for "semi", and none for "anti"."""
        firsts, counts = partners
        if not _HOW[self.how].matched:
            counts = np.zeros_like(counts)
        elif not self.right_fields:
            counts = np.minimum(counts, 1)
        return Pairs(np.arange(len(counts)), firsts, counts)

    def records(self, left: Batch, right: Batch | Side, pairs: Pairs) -> Batches:
        """A record of the result for each pair, in batches of bounded size."""
        if not self.right_fields:
            yield take(left, np.flatnonzero(pairs.counts))
            return
        right = right if isinstance(right, Side) else Side(right)
        for lefts, rights, rows in pairs.records(Side(left), right, output_size()):
            yield self._joined(lefts, rights, rows == ABSENT)

    def merge(self, left: Batches, right: Batches) -> Batches:
        """The join of two sorted partitions, by key, then as nested loops would give it."""
        for lefts, rights in self.lists(left, right):
            yield from self._merged(lefts, rights)

    def look_up(self, batch: Batch, index: Index, side: int = LEFT) -> Batches:
        """The join of a batch of one side with an index of the other, in the batch's order."""
        if side == RIGHT:
            return self._looked_up_on_the_left(batch, index)
        if index.unique and self.right_fields and _HOW[self.how].matched:  # no record is repeated
            halves = index.beside(batch, self.on[LEFT], self.unmatched[LEFT], output_size())
            return (_side_by_side(*pair, self.suffix, self._shared) for pair in halves)
        return self.records(batch, index, self._left_pairs(index.find(batch, self.on[LEFT])))

    def cross(self, left: Batch, right: Batch) -> Batches:
        """Every left record with every right one."""
        every = Matches(np.zeros(len(left), np.int64), np.full(len(left), len(right)))
        return self.records(left, right, self._left_pairs(every))

    @property
    def _promises(self) -> dict[str, Any]:
        """What the planner may know of a step that makes the result."""
        # Filtering a side first would turn the dropped records' partners into unmatched ones.
        filters = tuple(side for side in (LEFT, RIGHT) if not self.unmatched[1 - side])
        reads = tuple(map(tuple, self.on))
        return {
            "uniform": True,
            "passes": True,
            "reads": reads,
            "suffix": self.suffix,
            "filters": filters,
        }

    def _only_merged(self, task: Task, left: Batches, right: Batches) -> Batches:
        return self._merged(next(left), next(right))

    @property
    def _shared(self) -> list[str]:
        """The key fields that are named alike on both sides, and so come once."""
        return [name for name, other in zip(*self.on, strict=True) if name == other]

    def _joined(self, left: Batch, right: Batch, no_left: Flags) -> Batch:
        if self._shared and self.unmatched[RIGHT]:
            left = _with_right_keys(left, right, self._shared, no_left)
        return _side_by_side(left, right, self.suffix, self._shared)

    def _looked_up_on_the_left(self, right: Batch, left: Index) -> Batches:
        """The pairs are made the other way round, with the batch in the place of the left side."""
        size, key = output_size(), self.on[RIGHT]
        if left.unique:
            halves = left.beside(right, key, self.unmatched[RIGHT], size)
        else:
            partners = left.find(right, key)
            pairs = self.pairs(partners)
            if self.unmatched[RIGHT]:
                pairs = pairs.with_lefts_alone(partners.counts == 0)
            halves = (pair[:2] for pair in pairs.records(Side(right), left, size))
        for rights, lefts in halves:
            yield self._joined(lefts, rights, ~self.can_match(LEFT, lefts))

    def _each_pair(
        self, reduce: Callable[[Batch, Batch], Batches], task: Task, left: Batches, right: Batches
    ) -> Batches:
        for lefts, rights in self.lists(left, right):
            yield from reduce(lefts, rights)

    def _padded(self, side: int, task: Task, batches: Batches, fields: list[Batch]) -> Batches:
        for batch in batches:
            left, right = (batch, fields[0]) if side == LEFT else (fields[0], batch)
            yield from self._merged(left, right)

    def _merged(self, left: Batch, right: Batch) -> Batches:
        partners = self.partners(LEFT, left, right)
        pairs = self._left_pairs(partners)
        if self.unmatched[RIGHT]:
            alone = self.partners(RIGHT, right, left).counts == 0
            pairs = pairs.with_rights_alone(alone, partners.firsts)
        return self.records(left, right, pairs)

    def _left_pairs(self, partners: Matches) -> Pairs:
        """The pairs that `how` keeps of each left record, matched or not."""
        pairs = self.pairs(partners)
        return pairs.with_lefts_alone(partners.counts == 0) if self.unmatched[LEFT] else pairs

    def _pieces(self, lefts: Spool, rights: Spool) -> Iterator[tuple[Batch, Batch]]:
        """One key that is too large for memory, as small joins that give its records in turn."""
        left, right = next(iter(lefts))[:1], next(iter(rights))[:1]
        if not (len(right) and has_key(left, self.on[LEFT]).any()):
            yield from ((piece, right[:0]) for piece in lefts)
            yield from ((left[:0], piece) for piece in rights)
        elif not (_HOW[self.how].matched and self.right_fields):
            yield from ((piece, right) for piece in lefts)
        elif rights.in_memory:
            right = concat(list(rights))
            yield from ((piece, right) for piece in lefts)
        else:
            # Reading the right side again for each left record costs no more than making the pairs.
            for batch in lefts:
                for at in range(len(batch)):
                    yield from ((batch[at : at + 1], piece) for piece in rights)


def _picked(
    pick: Callable[..., Dataset | None], left: Node, right: Node, sizes: Sizes
) -> Node | None:
    plan = pick(Dataset(left), Dataset(right), sizes)
    return None if plan is None else plan._node


def _partition_of(place: str, batch: Batch, partitions: int) -> Indices:
    found: Indices = np.minimum(numbers(batch[place]) // PLACES_A_PARTITION, partitions - 1)
    return found


def _no_records(task: Task, batches: Batches) -> Batches:
    yield next(batches)[:0]


def _with_right_keys(left: Batch, right: Batch, shared: list[str], no_left: Flags) -> Batch:
    """A key named alike on both sides comes once: from the right, where there is no left record."""
    both = concat([left.select(shared), right.select(shared)])
    places = np.arange(len(left))
    keys = take(both, np.where(no_left, places + len(left), places))
    return with_columns(left, {name: keys[name] for name in shared})


def _side_by_side(left: Batch, right: Batch, suffix: str, shared: Collection[str]) -> Batch:
    """The left fields, then the right ones that are not `shared`. A clash gets the suffix."""
    left_names, right_names = set(left.schema.names), set(right.schema.names).difference(shared)
    added = {}
    for name, column in zip(right.schema.names, right.columns, strict=True):
        if name in shared:
            continue
        if name in left_names and (name + suffix in left_names or name + suffix in right_names):
            raise Error(
                f"Both sides have a field {name!r}, and {name + suffix!r} is taken too. "
                "Give another `suffix`, or rename one of them."
            )
        added[name + suffix if name in left_names else name] = column
    return with_columns(left, added)
