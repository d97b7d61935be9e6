"""Flat tables made into nested records."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Sequence
from dataclasses import KW_ONLY, dataclass

import numpy as np
import numpy.typing as npt
import pyarrow as pa

import mrcore as mr
from mrcore import plan
from mrcore.plan import Batches, Groups, Task
from mrpatterns._common import check_names, directions, temporary

IS_CHILD, CHILD = temporary("is child"), temporary("child")


@dataclass(frozen=True)
class Hierarchy(mr.Pattern):
    """Each parent with a list field `name` of its whole children, which is empty if it has none.

    A child belongs to every parent whose `parent_key` equals its `child_key`, and null equals
    nothing. Children come in the order of `order_by`, and else in their own. Orphans are left out
    and counted in `counters["Hierarchy"]["orphaned <name>"]`. Each partition of the result is
    sorted by the key. To nest deeper, use the result as the children of another `Hierarchy`.

    >>> posts = mr.from_records([{"Id": 1}, {"Id": 2}])
    >>> comments = mr.from_records([{"PostId": 1, "Text": "Why?"}, {"PostId": 3, "Text": "Gone"}])
    >>> Hierarchy("comments", "Id", "PostId")(posts, comments).collect()
    [{'Id': 1, 'comments': [{'PostId': 1, 'Text': 'Why?'}]}, {'Id': 2, 'comments': []}]

    Cost: both inputs are shuffled. One parent with its children must fit in memory.

    SQL: `SELECT *, ARRAY(SELECT c FROM comments c WHERE c.PostId = p.Id) FROM posts p`

    Pig: `COGROUP posts BY Id INNER, comments BY PostId`
    """

    name: str
    parent_key: str | Sequence[str]
    child_key: str | Sequence[str]
    _: KW_ONLY
    order_by: str | Sequence[str] | None = None
    descending: bool | Sequence[bool] = False

    def __post_init__(self) -> None:
        plan.field_names([self.name])
        keys = check_names("parent_key", self.parent_key), check_names("child_key", self.child_key)
        if len(keys[0]) != len(keys[1]):
            raise ValueError("parent_key and child_key must name equally many fields.")
        directions(self.descending, check_names("order_by", self.order_by, required=False))
        if self.descending and not self.order_by:
            raise ValueError("descending needs order_by.")

    def expand(self, parents: mr.Dataset, children: mr.Dataset) -> mr.Dataset:
        self._check_keys(plan.known_schema(parents), plan.known_schema(children))
        key, order = self._key(), self._order()
        parents = _copied(parents, key, self.parent_key)
        children = _copied(_copied(children, key, self.child_key), order, self.order_by)
        tagged = plan.map_partitions(
            self.map_parents,
            parents,
            name="Hierarchy.parents",
            python=False,
            reads=(),
            passes=True,
            adds=[IS_CHILD, CHILD, *order],
        ).union(
            plan.map_partitions(
                self.map_children, children, name="Hierarchy.children", python=False
            )
        )
        descending = [False] * (len(key) + 1) + directions(self.descending, order)
        families = plan.shuffle(tagged, key, order_by=[IS_CHILD, *order], descending=descending)
        return plan.map_partitions(
            self.reduce,
            families,
            name=f"Hierarchy({self.name})",
            python=False,
            counts=True,
            reads=[*key, IS_CHILD, CHILD],
            passes=True,
            adds=[self.name],
        )

    def map_parents(self, task: Task, batches: Batches) -> Batches:
        for batch in batches:
            if self.name in batch.schema.names:
                raise mr.Error(
                    f"The parents have a field {self.name!r} already. Pick another name."
                )
            absent = dict.fromkeys([CHILD, *self._order()], pa.nulls(len(batch)))
            yield plan.with_columns(batch, {IS_CHILD: np.zeros(len(batch), np.bool_), **absent})

    def map_children(self, task: Task, batches: Batches) -> Batches:
        """Each child travels as one struct, so that its fields never meet those of the parents."""
        sorted_by = [*self._key(), *self._order()]
        for batch in batches:
            child = batch.drop_columns(sorted_by).to_struct_array()
            tags = {IS_CHILD: np.ones(len(batch), np.bool_), CHILD: child}
            yield plan.with_columns(batch.select(sorted_by), tags)

    def reduce(self, task: Task, batches: Batches) -> Batches:
        for groups in plan.grouped(batches, self._key()):
            # Parents sort first, so the first record of a key shows whether it has any.
            first = next(groups.pieces())
            adopts = ~plan.numbers(first.records[IS_CHILD])[first.starts]
            for column in groups.keys.columns:
                adopts &= plan.numbers(column.is_valid())
            lists, sizes, orphans = [], np.zeros(len(groups), np.int64), 0
            for piece in groups.pieces():
                is_child = plan.numbers(piece.records[IS_CHILD])
                adopted = is_child & adopts[piece.ids]
                lists.append(piece.records[CHILD].filter(plan.array(adopted)))
                sizes += np.bincount(piece.ids[adopted], minlength=len(groups))
                orphans += int(is_child.sum() - adopted.sum())
            mr.increment("Hierarchy", f"orphaned {self.name}", orphans)
            yield from self._nested(groups.pieces(), lists, sizes)

    def _nested(
        self, pieces: Iterable[Groups], children: list[pa.Array], sizes: npt.NDArray[np.int64]
    ) -> Batches:
        """The parents with their lists, from the children of all keys and how many each has."""
        items = children[0] if len(children) == 1 else pa.concat_arrays(children)
        lists = pa.ListArray.from_arrays(plan.array(np.append(0, sizes.cumsum())), items)
        working = {*self._key(), *self._order(), IS_CHILD, CHILD}
        for piece in pieces:
            own = piece.records.select([n for n in piece.records.schema.names if n not in working])
            rows = np.flatnonzero(~plan.numbers(piece.records[IS_CHILD]))
            # Parents that share a key each get a copy, so a batch ends when it has had its fill.
            fills = sizes[piece.ids[rows]].cumsum() // (len(items) + 4096)
            cuts = [0, *np.flatnonzero(np.diff(fills)) + 1, len(rows)]
            for start, stop in itertools.pairwise(cuts):
                theirs = lists.take(plan.array(piece.ids[rows[start:stop]]))
                yield plan.with_columns(plan.take(own, rows[start:stop]), {self.name: theirs})

    def _check_keys(self, parents: pa.Schema | None, children: pa.Schema | None) -> None:
        """Refuse keys that can never be equal. Where fields are not yet known, the shuffle does."""
        sides, keys = [], [plan.field_names(self.parent_key), plan.field_names(self.child_key)]
        for schema, names in zip([parents, children], keys, strict=True):
            known = {field.name: field.type for field in schema or ()}
            sides.append(plan.batch_of({n: pa.nulls(0, known.get(n, pa.null())) for n in names}))
        plan.joint_codes(sides, keys)

    def _key(self) -> list[str]:
        """Named after both sides, since that name is in the error if their types differ."""
        pairs = zip(*map(plan.field_names, [self.parent_key, self.child_key]), strict=True)
        return [temporary(f"{parent} = {child}") for parent, child in pairs]

    def _order(self) -> list[str]:
        return [temporary(f"order by {name}") for name in plan.field_names(self.order_by)]


def _copied(
    dataset: mr.Dataset, names: list[str], fields: str | Sequence[str] | None
) -> mr.Dataset:
    copies = dict(zip(names, map(mr.field, plan.field_names(fields)), strict=True))
    return dataset.with_fields(**copies) if copies else dataset
