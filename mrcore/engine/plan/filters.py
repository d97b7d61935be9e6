"""The rewrite that moves filters toward the sources.

Each part of an `&` moves alone, if it cannot fail. An `|` that is held up sends ahead what it
implies of one input. The parts that end in one place become one step.
"""

from __future__ import annotations

import functools
import operator
from collections import Counter
from collections.abc import Hashable, Sequence
from typing import NamedTuple

import pyarrow as pa

from mrcore.arrays.expressions import Expression
from mrcore.arrays.expressions.tree import Call
from mrcore.arrays.objects import has_objects
from mrcore.engine.plan.nodes import Map, Node, Shuffle, Union, walk
from mrcore.engine.plan.steps import Assign, Function, Where

MOST_MOVING = 16
"""The most parts that move together. Each is checked against every step that it passes."""


class _Part(NamedTuple):
    """A condition being moved. The token starts with the token of the original filter."""

    token: Hashable
    condition: Expression
    has_implied: bool
    """Whether an earlier rewrite has already sent ahead what it implies."""


def push_filters(roots: Sequence[Node]) -> list[Node]:
    """Move what cannot fail of each filter toward the sources, past nodes that only it reads."""
    nodes = walk(roots)
    split = {node: found for node in nodes if (found := _split(node))}
    if not split:
        return list(roots)
    readers = Counter([*roots, *(child for node in nodes for child in node.inputs)])
    arriving: dict[Node, list[_Part]] = {}
    landed: dict[tuple[Node, int], list[_Part]] = {}  # by the node and input that they go before
    sender: dict[Node, tuple[Node, int]] = {}
    for node in reversed(nodes):
        onward: list[list[_Part]] = [[] for _ in node.inputs]
        if node in split:
            onward[0] += split[node][0]
        for part in arriving.get(node, ()):
            has_room = all(len(parts) < MOST_MOVING for parts in onward)
            moves = moved(node, part.condition) if has_room else {}
            if not moves:
                landed.setdefault(sender[node], []).append(part)
                if has_room and isinstance(node, Map) and not part.has_implied:
                    moves = _implied_of_each(node, part.condition)
                    part = part._replace(token=(part.token, node.token))
            for at, condition in moves.items():
                onward[at].append(part._replace(condition=condition))
        for at, child in enumerate(node.inputs):
            if readers[child] == 1 and child.pure:
                arriving[child], sender[child] = onward[at], (node, at)
            else:
                landed[node, at] = onward[at]

    new: dict[Node, Node] = {}
    for node in nodes:
        inputs = [new[child] for child in node.inputs]
        for at, child in enumerate(inputs):
            if parts := landed.get((node, at)):
                token = (tuple(part.token for part in parts), node.token, at)
                inputs[at] = Map(_one_step(parts, child), inputs=(child,), token=token)
        if node not in split:
            new[node] = node.over(inputs)
        elif staying := split[node][1]:
            step = Where.of(functools.reduce(operator.and_, staying))
            new[node] = Map(step, inputs=tuple(inputs), token=node.token)
        else:
            new[node] = inputs[0]
    return [new[root] for root in roots]


def moved(node: Node, condition: Expression) -> dict[int, Expression]:
    """The condition as it would be on each input, by index. Empty if it cannot pass the node."""
    names = condition.fields or frozenset()
    if node.schema is None or not names or not names.issubset(node.schema.names):
        return {}
    if _merges_keys(node) and any(pa.types.is_floating(node.schema.field(n).type) for n in names):
        return {}  # the key 0.0 also stands for -0.0, which a condition can tell from it
    if _merges_keys(node) and node.has_choices:
        return {}  # fewer records might change the order in which a group gets its own
    if isinstance(node, Shuffle) and _merges_keys(node) and not names <= set(node.exchange.by):
        return {}
    if isinstance(node, Union | Shuffle):
        alike = all(_has(child, name, node, name) for child in node.inputs for name in names)
        return dict.fromkeys(range(len(node.inputs)), condition) if alike else {}
    if not isinstance(node, Map):
        return {}
    if isinstance(node.step, Assign) and node.has_choices:
        # Computing a field twice is a small price for thinning the input of a join.
        made = {name: value for name, value in node.step.values.items() if name in names}
        if all(
            value.infallible and value.fields and not (value.python or value._adapts)
            for value in made.values()
        ):
            before = condition._with_values(made)
            return {} if before is None else {0: before}
    origins = {name: found for name in names if (found := _origin(node, name))}
    inputs = {index for index, _ in origins.values()}
    if len(origins) < len(names) or len(inputs) != 1:
        return {}
    renames = {name: origin for name, (_, origin) in origins.items() if origin != name}
    return {inputs.pop(): condition.renamed(renames) if renames else condition}


def _split(node: Node) -> tuple[list[_Part], list[Expression]] | None:
    """The parts of a filter that may move, if there are any, and those that must stay."""
    if not (isinstance(node, Map) and isinstance(node.step, Where) and node.pure):
        return None
    step = node.step
    parts = step.parts or ([step.condition] if node.schema is None else _ands(step.condition))
    moving = [
        _Part((node.token, number), part, has_implied=bool(step.parts))
        for number, part in enumerate(parts)
        if part.infallible
    ]
    return (moving, [part for part in parts if not part.infallible]) if moving else None


def _ands(condition: Expression) -> list[Expression]:
    """The conditions that must all hold for this one to."""
    if isinstance(condition, Call) and condition.operator == "&":
        return [part for operand in condition.operands for part in _ands(operand)]
    return [condition]


def _one_step(parts: Sequence[_Part], child: Node) -> Where:
    conditions = tuple(part.condition for part in parts)
    # Among Python's own values, whether a part fails may depend on the records that it is given.
    typed = child.schema is not None and not (child.from_python and has_objects(child.schema))
    return Where.of(functools.reduce(operator.and_, conditions), conditions if typed else ())


def _implied_of_each(node: Map, condition: Expression) -> dict[int, Expression]:
    each = {index: _implied(node, condition, index) for index in range(len(node.inputs))}
    return {index: implied for index, implied in each.items() if implied is not None}


def _implied(node: Map, condition: Expression, index: int) -> Expression | None:
    """A condition on one input that holds wherever this one holds on the node's records."""
    if index in (moves := moved(node, condition)):
        return moves[index]
    if moves or not (isinstance(condition, Call) and condition.operator in ("&", "|")):
        return None
    each = (_implied(node, operand, index) for operand in condition.operands)
    implied = [part for part in each if part is not None]
    if condition.operator == "&":
        return functools.reduce(operator.and_, implied) if implied else None
    return implied[0] | implied[1] if len(implied) == 2 else None


def _merges_keys(node: Node) -> bool:
    if isinstance(node, Shuffle):
        return node.exchange.combiner is not None
    return isinstance(node, Map) and isinstance(node.step, Function) and bool(node.step.keys)


def _origin(node: Map, name: str) -> tuple[int, str] | None:
    """The input and the field of it that a field is a copy of, if a filter may go there."""
    step = node.step
    for index, child in enumerate(node.inputs):
        origin = step.origin(name, index)
        if origin is not None and _has(child, origin, node, name):
            return index, origin
        if child.schema is None or name in child.schema.names:
            return None  # where inputs share a name, the output's field is the first one's
    if isinstance(step, Function) and step.suffix and len(node.inputs) == 2:
        origin = step.origin(name.removesuffix(step.suffix), 1)
        if origin is not None and _has(node.inputs[1], origin, node, name):
            return 1, origin
    return None


def _has(child: Node, origin: str, node: Node, name: str) -> bool:
    """Whether an input has a field, in the type that the node's copy of it has."""
    if child.schema is None or node.schema is None or child.schema.get_field_index(origin) < 0:
        return False
    return bool(child.schema.field(origin).type == node.schema.field(name).type)
