"""Inferring the types of only those fields that a job uses."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence

from mrcore.base.errors import Error
from mrcore.planner.nodes import Node, Scan, substitute, walk
from mrcore.planner.rewrite import prune_fields

Infer = Callable[[Sequence[Scan], bool], dict[Hashable, Node]]
"""Gives the scans with their schemas inferred, by token. With True, only for `scan.fields`."""


def with_used_fields_inferred(roots: list[Node], infer: Infer) -> list[Node]:
    """The plans, with a schema for each source that can infer just the fields that they use.

    Such a schema is right for these plans alone, so it must not be kept for later ones. If the
    plans do not fit it, they come back unchanged, and a full inference will show why.
    """
    scans = [
        node
        for node in walk(prune_fields(roots))
        if isinstance(node, Scan)
        and node.source.schema is None
        and node.fields is not None
        and node.source.for_fields(node.fields) is not node.source
    ]
    if not scans:
        return roots
    typed = substitute(roots, infer(scans, True))
    try:
        for node in walk(typed):
            _ = node.schema
    except Error:
        return roots
    return typed
