"""Flat tables made into nested records."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass

import pyarrow as pa

import mrcore as mr
from mrcore import plan
from mrcore.plan import Batch
from mrpatterns._common import check_names, directions


@dataclass(frozen=True)
class Hierarchy(mr.Pattern):
    """Each parent with a list field `name` of its whole children, which is empty if it has none.

    It takes two datasets: the parents, then the children. To nest deeper, use the result as the
    children of another `Hierarchy`. Each partition of the result is sorted by the key. Children
    with no parent are left out and counted in `counters["Hierarchy"]["orphaned <name>"]`.

    >>> posts = mr.from_records([{"Id": 1}, {"Id": 2}])
    >>> comments = mr.from_records([{"PostId": 1, "Text": "Why?"}, {"PostId": 3, "Text": "Gone"}])
    >>> Hierarchy("comments", "Id", "PostId")(posts, comments).collect()
    [{'Id': 1, 'comments': [{'PostId': 1, 'Text': 'Why?'}]}, {'Id': 2, 'comments': []}]

    Args:
        name: The name of the new field.
        parent_key: The field that identifies a parent, or a list of them.
        child_key: The field or fields in which a child names its parent. It belongs to every parent
            with an equal key, and null equals nothing.
        order_by: The field to sort each parent's children by, or a list of them. By default, they
            keep their input order.
        descending: Whether the largest come first: one flag, or one for each field of `order_by`.

    Cost: both inputs are shuffled. One parent with its children must fit in memory.

    See also: `Join` gives a flat record for each match, and `Collect` lists a single field.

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
        both = [parents, children]
        key, order = plan.field_names(self.child_key), plan.field_names(self.order_by)
        # Both sides are hashed alike, so a parent and its children reach the same reducer.
        parents = plan.shuffle(parents, self.parent_key, sized_by=both)
        descending = [False] * len(key) + directions(self.descending, order)
        children = plan.shuffle(children, key, order_by=order, descending=descending, sized_by=both)
        return plan.cogroup(
            self.reduce,
            parents,
            children,
            on=(self.parent_key, self.child_key),
            adds=self.name,
            name=f"Hierarchy({self.name})",
            unmatched=("Hierarchy", f"orphaned {self.name}"),
        )

    def reduce(self, parents: Batch, children: pa.Array) -> dict[str, pa.Array]:
        """The new field for some parents, given the list of children that each one has."""
        if self.name in parents.schema.names:
            raise mr.Error(f"The parents have a field {self.name!r} already. Pick another name.")
        return {self.name: children}
