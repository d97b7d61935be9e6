"""Deciding what to store: the pass between the rewrites and the cut into stages."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence

from mrcore.engine.plan.nodes import Map, Node, Union, walk
from mrcore.engine.plan.stages import Goal


def nodes_to_store(goals: Sequence[Goal], also: Iterable[Node] = ()) -> set[Node]:
    """The costly nodes that several tasks would each compute, and `also` these.

    A node is computed by the task that reads only the node's own splits and files, or else by the
    task of a step with several inputs that it feeds. Going from outputs to sources finds which.
    """
    own_task = None  # stands for the task that reads only the node's own splits and files
    to_store = set(also)
    tasks: dict[Node, set[object]] = defaultdict(set)
    for goal in goals:
        tasks[goal.node].add(goal if goal.enough else own_task)
    for node in reversed(walk(goal.node for goal in goals)):
        if node.costly and len(tasks[node]) > 1:
            to_store.add(node)
        task = own_task if node in to_store else tasks[node].pop()
        for at, child in enumerate(node.inputs):
            if isinstance(node, Union):
                tasks[child].add(own_task if task is own_task else (node, at))
            elif not isinstance(node, Map) or node.loads_input(at):
                tasks[child].add(own_task)
            elif node.step.cross:  # each partition goes to a task for each of the other side's
                tasks[child].update([(node, "one"), (node, "another")])
            else:
                tasks[child].add(task if len(node.inputs) == 1 else node)
    return to_store
