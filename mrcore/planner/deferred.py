"""Which parts of a plan must run before a `defer` can be expanded."""

from __future__ import annotations

from collections.abc import Sequence

from mrcore.planner.nodes import Defer, Node, Shuffle, children, walk


def ready_defers(roots: Sequence[Node]) -> list[Defer]:
    """The defers that wait for no other."""
    defers = [node for node in walk(roots) if isinstance(node, Defer)]
    return [d for d in defers if not any(isinstance(node, Defer) for node in walk(d.inputs))]


def worth_keeping(roots: Sequence[Node], ready: Sequence[Defer]) -> list[Node]:
    """What lies behind the inputs of `ready`, is read again later, and is costly or not pure."""
    early = dict.fromkeys(walk(node for defer in ready for node in defer.inputs))
    later = [node for node in walk(roots, likes=True) if node not in early]
    again = {*roots, *(child for node in later for child in children(node))}
    for defer in (defer for defer in ready if defer.like is None):
        # Its function may build on anything, so keep whatever must not run twice.
        again.update(node for node in walk(defer.inputs) if not node.pure)
    again -= {node for defer in ready for node in defer.inputs}
    return [
        node
        for node in early
        if node in again and any(isinstance(n, Shuffle) or not n.pure for n in walk([node]))
    ]
