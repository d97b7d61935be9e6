"""Fields that only the records can show, as after the user's Python.

Each batch there may have fields of its own. Tasks report the names that they saw, and the driver
works out what one batch of all the records would have had. So where the splits fall decides
neither the order of the fields nor whether a name counts as misspelt.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from mrcore.base.errors import no_such_field
from mrcore.planner.nodes import Map, Node, Shuffle, Union

Seen = list[tuple[int, int, list[str], bool]]
"""For some partitions: the node's number, the partition, its fields, and whether it had records."""


class SeenFields:
    """What the tasks of one plan saw. `nodes` are in the order of their numbers."""

    def __init__(self, nodes: Sequence[Node]) -> None:
        self._nodes = nodes
        self._names: dict[Node, dict[int, list[str]]] = {}
        self._with_records: set[Node] = set()

    def add(self, seen: Seen) -> None:
        for number, partition, names, had_records in seen:
            node = self._nodes[number]
            self._names.setdefault(node, {}).setdefault(partition, names)
            if had_records:
                self._with_records.add(node)

    def order(self, number: int) -> list[str]:
        """The fields of a node whose tasks have all committed."""
        return self._all_names(self._nodes[: number + 1])[self._nodes[number]]

    def check(self) -> None:
        """Raise if a step got records, and reads a field that no batch had."""
        if not self._with_records:
            return
        names, with_records = self._all_names(self._nodes), set(self._with_records)
        for node in self._nodes:
            if isinstance(node, Union) and any(
                child in with_records or child.schema is not None for child in node.inputs
            ):
                with_records.add(node)
            if isinstance(node, Map):
                for child, reads in zip(node.inputs, node.step.reads, strict=True):
                    if child in with_records and (missing := set(reads or ()) - {*names[child]}):
                        raise no_such_field(min(missing, key=(reads or ()).index), names[child])

    def _all_names(self, nodes: Sequence[Node]) -> dict[Node, list[str]]:
        names: dict[Node, list[str]] = {}
        for node in nodes:
            by_partition = self._names.get(node, {})
            own = _distinct(by_partition[partition] for partition in sorted(by_partition))
            if node.schema is not None:
                names[node] = node.schema.names
            elif isinstance(node, Union):
                names[node] = _distinct(names[child] for child in node.inputs)
            elif isinstance(node, Map) and _takes_batches_as_they_come(node):
                names[node] = _distinct([node.step.copies(names[node.inputs[0]], own), own])
            else:
                names[node] = own
        return names


def _takes_batches_as_they_come(node: Map) -> bool:
    return not (node.step.uniform or isinstance(node.inputs[0], Shuffle))


def _distinct(lists: Iterable[list[str]]) -> list[str]:
    return list(dict.fromkeys(name for names in lists for name in names))
