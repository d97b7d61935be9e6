"""What the rounds of a loop have in common, computed once and stored.

A round's plan is built anew, so a node is recognized by a key. A node made before the loop,
such as the edges of a graph, goes by its token. A node that a round makes from those, such as
the edges' shuffle inside a join, goes by the digest of its step.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping

from mrcore.engine.plan.nodes import Map, Node, Scan, Shuffle, Stored, new_token, substitute, walk
from mrcore.engine.plan.outputs import Output
from mrcore.engine.plan.pending import with_stand_in

Digest = Callable[[object], str | None]
"""Text that is equal for steps that do the same, or None if that cannot be known."""


class Reuse:
    """Shared by the planners of all the runs in one loop."""

    def __init__(self, known: Mapping[Hashable, Node], digest: Digest) -> None:
        self._digest = digest
        self.known = dict(known)
        """By token, what has taken the place of nodes from outside the loop."""
        self._start = new_token()
        self._also_outside: set[Hashable] = set()
        self._keys: dict[Hashable, int] = {}
        """A short key for each description that this round met, so that keys do not nest."""
        self._keys_before: dict[Hashable, int] | None = None
        self._stored: dict[int, Output] = {}
        self._used: set[int] = set()

    def next_round(self) -> None:
        """Free what the round that ended did not use."""
        self._stored = {key: self._stored[key] for key in self._used}
        self._keys_before, self._keys, self._used = self._keys, {}, set()

    def replace(self, node: Node, new: Node) -> None:
        """What takes the place of an outside node is outside too, and is not planned again."""
        if self._is_outside(node):
            self.known[node.token] = new
            self._also_outside.update(each.token for each in walk([new], with_stand_in))

    def apply(self, roots: list[Node]) -> tuple[list[Node], dict[Node, int]]:
        """The plans over what is already stored, and the nodes to store for later, with keys."""
        keys: dict[Hashable, int] = {}
        repeated: set[Hashable] = set()  # in the first round, every node that may repeat
        for node in walk(roots):
            if (description := self._describe(node, keys)) is not None:
                before = self._keys_before or {}
                key = self._keys.get(description) or before.get(description) or new_token()
                keys[node.token] = self._keys[description] = key
                if self._keys_before is None or description in before:
                    repeated.add(node.token)

        found = {token: key for token, key in keys.items() if key in self._stored}
        stored = {token: Stored(self._stored[key], token=token) for token, key in found.items()}
        roots = substitute(roots, stored)
        nodes = walk(roots)
        self._used.update(found[node.token] for node in nodes if node.token in found)

        # Store where the repeated part of the plan ends, and where the part from outside does.
        ends = list(roots)
        for node in nodes:
            if node.token not in repeated:
                ends += node.inputs
            elif not self._is_outside(node):
                ends += filter(self._is_outside, node.inputs)
        ends = [node for node in ends if node.token in repeated and not isinstance(node, Stored)]
        worth_storing = [node for node in ends if node.costly or self._is_outside(node)]
        return roots, {node: keys[node.token] for node in worth_storing}

    def keep(self, outputs: Mapping[int, Output]) -> None:
        self._stored.update(outputs)
        self._used.update(outputs)

    def _is_outside(self, node: Node) -> bool:
        """A rewrite's own nodes have tuples for tokens, which start with that of their origin."""
        token = node.token
        while isinstance(token, tuple):
            token = token[0]
        return not isinstance(token, int) or token < self._start or token in self._also_outside

    def _describe(self, node: Node, keys: Mapping[Hashable, int]) -> Hashable | None:
        """Equal for nodes that have the same records. None for one that is new in each round."""
        if any(child.token not in keys for child in node.inputs):
            return None
        if isinstance(node, Stored) and not self._is_outside(node):
            kept = [key for key, output in self._stored.items() if output is node.output]
            return (kept[0], node.fields) if kept else None
        own = self._as_rewritten(node) if self._is_outside(node) else self._digest_of(node)
        return None if own is None else (own, *(keys[child.token] for child in node.inputs))

    @staticmethod
    def _as_rewritten(node: Node) -> Hashable:
        """The node's token, and all that a rewrite may have changed about the node."""
        if isinstance(node, Scan | Stored):
            return node.token, node.fields
        names = None if node.schema is None else tuple(node.schema.names)
        step = (node.step.name, node.step.reads) if isinstance(node, Map) else ()
        return node.token, names, step

    def _digest_of(self, node: Node) -> str | None:
        if not (node.pure and node.inputs):
            return None
        if isinstance(node, Map):
            return self._digest(node.step)
        if isinstance(node, Shuffle):
            return self._digest((node.exchange, node.default_partitions))
        return "union"
