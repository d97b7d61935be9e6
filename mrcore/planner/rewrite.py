"""Rewrites: filters and projections move as early as is safe.

Neither moves or drops a step that counts or calls the user's Python, and neither adds a stage.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from mrcore.planner.nodes import Map, Node, Scan, Shuffle, Stored, Union, walk
from mrcore.planner.steps import Fields, Select, Where
from mrcore.records.expression import Expression


def push_filters(roots: Sequence[Node]) -> list[Node]:
    """Move each filter that cannot fail toward the sources, past nodes that only it reads."""
    nodes = walk(roots)
    readers = Counter(node.token for node in [*roots, *(c for n in nodes for c in n.inputs)])

    def filtered(node: Node, condition: Expression) -> Node:
        moves = _moves(node, condition) if readers[node.token] <= 1 and node.pure else {}
        if not moves:
            return Map(Where.of(condition), inputs=(node,), size=node.size)
        return node.over(
            [filtered(n, moves[i]) if i in moves else n for i, n in enumerate(node.inputs)]
        )

    new: dict[Node, Node] = {}
    for node in nodes:
        inputs = [new[child] for child in node.inputs]
        if isinstance(node, Map) and isinstance(node.step, Where) and _movable(node.step):
            new[node] = replace(filtered(inputs[0], node.step.condition), token=node.token)
        else:
            new[node] = node.over(inputs)
    return [new[root] for root in roots]


def _movable(step: Where) -> bool:
    return step.pure and step.condition.infallible


def _moves(node: Node, condition: Expression) -> dict[int, Expression]:
    """The conditions on a node's inputs that do what `condition` does on its output."""
    names, schema = condition.fields or frozenset(), node.schema
    if schema is None:
        return {}

    def has(child: Node, name: str, origin: str | None) -> bool:
        known = child.schema is not None and origin in child.schema.names
        return known and child.schema.field(origin).type == schema.field(name).type  # type: ignore[union-attr]

    if isinstance(node, Union) or (isinstance(node, Shuffle) and not node.exchange.combiner):
        alike = all(has(child, name, name) for child in node.inputs for name in names)
        return dict.fromkeys(range(len(node.inputs)), condition) if alike else {}
    if isinstance(node, Map):
        for index, child in enumerate(node.inputs):
            origins = {name: node.step.origin(name, index) for name in names}
            if names and all(has(child, name, origin) for name, origin in origins.items()):
                return {index: condition.renamed({n: str(o) for n, o in origins.items()})}
            if child.schema is None or names.intersection(child.schema.names):
                break  # where inputs share a name, the output's field is the first one's
    return {}


def prune_fields(roots: Sequence[Node]) -> list[Node]:
    """Have each source read, and each shuffle carry, only the fields that something uses."""
    nodes = walk(roots)
    wanted: dict[Node, Fields] = dict.fromkeys(roots)
    needs: dict[Node, list[Fields]] = {}
    narrowed: dict[Node, Node] = {}
    for node in reversed(nodes):
        narrowed[node], needs[node] = _narrow(node, wanted[node])
        for child, fields in zip(node.inputs, needs[node], strict=True):
            wanted[child] = _both(wanted.get(child, frozenset()), fields)
    new: dict[Node, Node] = {}
    for node in nodes:
        inputs = [new[child] for child in node.inputs]
        if len(inputs) > 1 or isinstance(node, Shuffle):
            inputs = list(map(_trimmed, inputs, needs[node]))
        new[node] = narrowed[node].over(inputs)
    return [new[root] for root in roots]


def _narrow(node: Node, wanted: Fields) -> tuple[Node, list[Fields]]:
    """The node cut down to what is wanted of it, and what it then needs of each input."""
    if isinstance(node, Scan | Stored):
        return replace(node, fields=wanted), []
    if isinstance(node, Shuffle):
        return node, [_both(wanted, node.reads)]
    if not isinstance(node, Map):
        return node, [wanted] * len(node.inputs)
    step = node.step if wanted is None else node.step.narrowed(wanted)
    needs = [step.needs(wanted, index) for index in range(len(node.inputs))]
    schemas = [child.schema for child in node.inputs]
    if len(needs) > 1 and all(schema is not None for schema in schemas):
        # Asking one side of a join for the other's fields would send it looking for them.
        needs = [n and n.intersection(s.names) for n, s in zip(needs, schemas, strict=True)]  # type: ignore[union-attr]
    return replace(node, step=step), needs


def _trimmed(node: Node, fields: Fields) -> Node:
    if fields is None or node.schema is None or fields.issuperset(node.schema.names):
        return node
    names = tuple(name for name in node.schema.names if name in fields)
    return Map(Select(names), inputs=(node,), size=node.size)


def _both(some: Fields, more: Fields) -> Fields:
    return None if some is None or more is None else some | more
