"""Which nodes are still to be read, so that a first pass can keep what later ones will need."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence

from mrcore.engine.plan.nodes import Node, resolve, walk
from mrcore.engine.plan.pending import with_stand_in


class Remaining:
    """The part of a plan that has yet to run, and how many of its nodes read each node.

    A pending node counts as reading its stand-in. The counts are kept up as the plan changes, so
    that a plan of many passes is not gone through whole for each.
    """

    def __init__(self, roots: Iterable[Node], known: Mapping[Hashable, Node]) -> None:
        self._known = known
        self._counts: Counter[Hashable] = Counter()
        self._reads: dict[Hashable, Sequence[Node]] = {}
        self._add(roots)

    def read_again(self, inputs: Sequence[Node]) -> list[Node]:
        """The nodes behind these inputs that something else reads too."""
        behind = walk(inputs, lambda node: self._reads.get(node.token, ()))
        own = Counter(node.token for node in inputs)
        own.update(child.token for node in behind for child in self._reads.get(node.token, ()))
        return [node for node in behind if self._counts[node.token] > own[node.token]]

    def replace(self, node: Node, new: Node) -> None:
        """The node now reads nothing but what has taken its place."""
        if node.token in self._reads:
            before, self._reads[node.token] = self._reads[node.token], [new]
            self._add([new])
            self._remove(before)

    def _add(self, nodes: Iterable[Node]) -> None:
        stack = list(nodes)
        while stack:
            node = stack.pop()
            self._counts[node.token] += 1
            if node.token not in self._reads:
                new = resolve(node, self._known)
                self._reads[node.token] = with_stand_in(new) if new.token == node.token else [new]
                stack += self._reads[node.token]

    def _remove(self, nodes: Iterable[Node]) -> None:
        stack = list(nodes)
        while stack:
            token = stack.pop().token
            self._counts[token] -= 1
            if not self._counts[token]:
                stack += self._reads.pop(token)
