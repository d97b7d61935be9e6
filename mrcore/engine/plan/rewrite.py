"""Rewrites: filters and projections move as early as is safe.

Neither moves or drops a step that counts or calls the user's Python, and neither adds a stage.
Each goes over the plan once from the outputs to the sources, and then builds it anew.
"""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import replace

from mrcore.engine.plan.filters import push_filters
from mrcore.engine.plan.nodes import Map, Node, Scan, Shuffle, Stored, walk
from mrcore.engine.plan.steps import Choice, Fields, Rename, Select, Step


def rewrite(roots: Sequence[Node]) -> list[Node]:
    """Apply each rule once, in order. Fields are pruned last, as other rules move their readers."""
    return prune_fields(push_filters(roots))


def wanted_fields(roots: Sequence[Node]) -> dict[Node, Fields]:
    """The fields of each node that something uses, each node after its readers."""
    nodes = walk(roots)[::-1]
    wanted: dict[Node, Fields] = dict.fromkeys(nodes, frozenset())
    wanted.update(dict.fromkeys(roots, None))  # every field of a result is wanted
    for node in nodes:
        drops = isinstance(node, Map) and isinstance(node.step, Rename) and not node.open
        if drops and wanted[node] is None and node.schema is not None:
            wanted[node] = frozenset(node.schema.names)
        for child, fields in zip(node.inputs, _needs(node, wanted[node]), strict=True):
            wanted[child] = _both(wanted[child], fields)
    return wanted


def prune_fields(roots: Sequence[Node]) -> list[Node]:
    """Have each source read, and each shuffle carry, only the fields that something uses."""
    new: dict[Node, Node] = {}
    for node, wanted in reversed(wanted_fields(roots).items()):
        inputs = [new[child] for child in node.inputs]
        if len(inputs) > 1 or isinstance(node, Shuffle):
            for at, fields in enumerate(_needs(node, wanted)):
                inputs[at] = _trimmed(inputs[at], fields, token=(node.token, at))
        if isinstance(node, Stored) and _has_only(node, wanted):
            new[node] = node
        elif _only_checks(node):
            new[node] = inputs[0]
        elif isinstance(node, Scan | Stored) and wanted is not None:
            new[node] = replace(node, fields=wanted)
        elif _only_selects_stored(node, inputs):
            new[node] = inputs[0]
        elif isinstance(node, Map) and (step := _narrowed(node, wanted)) is not node.step:
            new[node] = replace(node, step=step, inputs=tuple(inputs))
        else:
            new[node] = node.over(inputs)
    return [new[root] for root in roots]


def _only_checks(node: Node) -> bool:
    """Whether a step is there just to name fields that its input is by now known to have."""
    if not isinstance(node, Map) or type(node.step) is not Step or node.schema is None:
        return False
    return not (node.step.note or node.step.layout)


def _only_selects_stored(node: Node, inputs: Sequence[Node]) -> bool:
    """Whether it is a `select` of just the fields that are loaded, which would cost a copy."""
    if not (
        isinstance(node, Map) and isinstance(node.step, Select) and isinstance(inputs[0], Stored)
    ):
        return False
    return inputs[0].schema is not None and tuple(inputs[0].schema.names) == node.step.names


def _narrowed(node: Map, wanted: Fields) -> Step:
    return node.step if wanted is None else node.step.narrowed(wanted)


def _needs(node: Node, wanted: Fields) -> list[Fields]:
    """The fields that a node needs of each input, to give the `wanted` ones."""
    if isinstance(node, Shuffle):
        return [_both(wanted, node.reads)]
    if not isinstance(node, Map):
        return [wanted] * len(node.inputs)
    step = _narrowed(node, wanted)
    needs = [step.needs(wanted, index) for index in range(len(node.inputs))]
    schemas = [child.schema for child in node.inputs if child.schema is not None]
    if len(needs) > 1 and len(schemas) == len(needs):
        if isinstance(step, Choice) and wanted is not None and needs[1] is not None:
            # A name that both sides have is the left one's, unless it has the suffix.
            lefts = {name for name in schemas[0].names if name + step.suffix not in wanted}
            needs[1] = needs[1] - lefts | set(step.reads[1] or ())
        # Asking one side of a join for the other's fields would send it looking for them.
        return [
            None if fields is None else fields.intersection(schema.names)
            for fields, schema in zip(needs, schemas, strict=True)
        ]
    return needs


def _has_only(node: Node, fields: Fields) -> bool:
    return fields is None or (node.schema is not None and fields.issuperset(node.schema.names))


def _trimmed(node: Node, fields: Fields, token: Hashable) -> Node:
    if fields is None or node.schema is None or _has_only(node, fields):
        return node
    names = tuple(name for name in node.schema.names if name in fields)
    return Map(Select(names), inputs=(node,), token=token)


def _both(some: Fields, more: Fields) -> Fields:
    if some is None or more is None:
        return None
    return some | more if some else more  # no copy, as most nodes have one reader
