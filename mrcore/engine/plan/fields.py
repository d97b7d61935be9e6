"""Fields that only the records can show, as after the user's Python.

Each batch there may have fields of its own. Tasks report the names that they saw, and the driver
works out what one batch of all the records would have had. So where the splits fall decides
neither the order of the fields nor whether a name counts as misspelt.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from mrcore.engine.plan.nodes import Map, Node, Shuffle, Union, walk

Seen = list[tuple[int, int, list[str], bool]]
"""For some partitions: the node's number, the partition, its fields, and whether it had records."""


class SeenFields:
    """What the tasks of one plan saw. `nodes` are in the order of their numbers."""

    def __init__(self, nodes: Sequence[Node]) -> None:
        self._nodes = nodes
        self._seen: dict[Node, dict[int, list[str]]] = {}
        self._with_records: set[Node] = set()
        self._names: dict[Node, list[str]] = {}

    def add(self, seen: Seen) -> None:
        for number, partition, names, had_records in seen:
            node = self._nodes[number]
            self._seen.setdefault(node, {}).setdefault(partition, names)
            if had_records:
                self._with_records.add(node)

    def order(self, number: int) -> list[str]:
        """The fields of a node whose tasks have all committed."""
        return self._names_of(self._nodes[number])

    def check(self) -> None:
        """Raise if a step got records, and reads a field that no batch had."""
        for node in self._nodes:
            if isinstance(node, Map):
                for child, reads in zip(node.inputs, node.step.reads, strict=True):
                    if reads and child in self._with_records:
                        names = dict.fromkeys(self._names_of(child))
                        if missing := [name for name in reads if name not in names]:
                            raise node.step.no_such_field(missing[0], names)

    def _names_of(self, root: Node) -> list[str]:
        names = self._names
        for node in walk([root], lambda node: () if node in names else _inherits_from(node)):
            if node in names:
                continue
            if node.schema is not None:
                names[node] = node.schema.names
                continue
            seen = self._seen.get(node, {})
            own = _distinct(seen[partition] for partition in sorted(seen))
            inherited = [names[child] for child in _inherits_from(node)]
            if isinstance(node, Map):
                inherited = [node.step.copies(each, own) for each in inherited]
            names[node] = _distinct([*inherited, own])
        return names[root]


def _inherits_from(node: Node) -> Sequence[Node]:
    """The inputs whose batches a node gets as they come, each with its own fields."""
    if node.schema is not None:
        return ()
    if isinstance(node, Map) and not (node.step.uniform or isinstance(node.inputs[0], Shuffle)):
        return node.inputs[:1]
    return node.inputs if isinstance(node, Union) else ()


def _distinct(lists: Iterable[list[str]]) -> list[str]:
    return list(dict.fromkeys(name for names in lists for name in names))
