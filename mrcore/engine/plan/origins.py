"""Where the records of a finished plan came from, which its sink may need to commit them."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from typing import Any

from mrcore.engine.plan.nodes import Node, Scan, Stored
from mrcore.engine.plan.pending import with_stand_in
from mrcore.engine.sink import Origins


def origins_of(root: Node, known: Mapping[Hashable, Node], left_out: Sequence[Any]) -> Origins:
    """`known` is what took the place of each node. Stored records bring their own origins."""
    scans: dict[Any, Hashable] = {}
    missing = {id(split): split for split in left_out}
    to_do, done = [root], set()
    while to_do:
        # Not by token, which two reads of the same files share.
        if id(node := to_do.pop()) in done:
            continue
        done.add(id(node))
        new = known.get(node.token)
        if new is not None and new.token != node.token:
            to_do.append(new)
            if isinstance(node, Scan) and isinstance(new, Scan):
                continue  # the run was told to read other files
        if isinstance(node, Scan) and node.source._listed_input is not None:
            scans.setdefault(node.source._listed_input, node.token)  # copies of it come later
        elif isinstance(node, Stored):
            scans |= node.output.origins.sources
            missing |= {id(split): split for split in node.output.origins.left_out}
        to_do += with_stand_in(node)
    return Origins(scans, list(missing.values()))
