"""A plan's way to its stages, which `run` and `explain` share.

One pass is a straight line: infer the schemas, rewrite, decide what to store, cut into stages, run.
A pending node, such as a sort that needs its bounds, sends its inputs down that line first, in a
pass of their own. So does a join that picks its plan by the sizes of its inputs: see `choices`.
"""

from __future__ import annotations

import contextlib
import copy
import functools
from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import replace

from mrcore.engine.plan.nodes import Node, Scan, Stored, resolve, substitute, walk, with_new_tokens
from mrcore.engine.plan.outputs import Enough, Output
from mrcore.engine.plan.pending import Pending, pending_layers
from mrcore.engine.plan.remaining import Remaining
from mrcore.engine.plan.reuse import Reuse
from mrcore.engine.plan.rewrite import rewrite
from mrcore.engine.plan.schemas import infer_schemas
from mrcore.engine.plan.stages import Cut, Goal, Stage
from mrcore.engine.plan.storing import nodes_to_store


class Runner(ABC):
    """Does what a planner cannot do without records. The driver runs, and `explain` makes notes."""

    def reading(self, scans: Sequence[Scan]) -> contextlib.AbstractContextManager[None]:
        """Entered for the whole of a pass that reads these sources."""
        return contextlib.nullcontext()

    @abstractmethod
    def infer(self, scans: Sequence[Scan]) -> dict[Hashable, Node]:
        """The scans with schemas for their fields, by token."""

    @abstractmethod
    def run_stages(self, stages: Sequence[Stage]) -> None:
        """Run the stages of one pass."""

    @abstractmethod
    def expand(self, node: Pending, results: Sequence[Stored]) -> Node:
        """The plan that takes the place of a pending node, given the records of its inputs."""


class Planner:
    """Plans one run, pass by pass."""

    def __init__(
        self,
        split_size: int | None,
        partitions: int | None,
        rewrite: bool,
        memory: int,
        reuse: Reuse | None = None,
    ) -> None:
        self._split_size, self._partitions, self._rewrite = split_size, partitions, rewrite
        self.memory = memory
        self._reuse, self._remaining = reuse, Remaining([], {})
        self._lasts = True
        """Whether the replacements in `known` stay valid after the present pass."""
        self.known: dict[Hashable, Node] = dict(reuse.known) if reuse else {}
        """By token, what has taken the place of a node: its records, or the plan that it chose."""
        self.stages: list[Stage] = []
        self.writers: dict[Output, list[Stage]] = {}
        self._last: list[int] = []
        """The stages that ended the last pass."""

    def compute(self, goals: Sequence[Goal], runner: Runner) -> list[Output]:
        """Take the goals through as many passes as they need."""
        roots = [goal.node for goal in goals]
        while layers := pending_layers(roots, self.known):
            self._remaining = Remaining(roots, self.known)
            self._expand_layers(layers, runner)
        return self.one_pass(_with_roots(goals, substitute(roots, self.known)), runner)

    def one_pass(self, goals: Sequence[Goal], runner: Runner) -> list[Output]:
        """Plan and run goals that have no pending node."""
        with self._planned([goal.node for goal in goals], runner) as roots:
            if self._rewrite:
                roots = rewrite(roots)
            roots, reusable = self._reuse.apply(roots) if self._reuse else (roots, {})
            goals = _with_roots(goals, roots)
            to_store = nodes_to_store(goals, also=reusable)
            cut = Cut(goals, self._split_size, self._partitions, to_store)
            self._number(cut.stages)
            runner.run_stages(cut.stages)
            if self._reuse:
                self._reuse.keep({key: cut.stores[node] for node, key in reusable.items()})
        return cut.outputs

    @contextlib.contextmanager
    def _planned(self, roots: list[Node], runner: Runner) -> Iterator[list[Node]]:
        """The plans with their schemas, and with no choice left. The block may read the sources."""
        has_choices = any(root.has_choices for root in roots)
        with runner.reading([node for node in walk(roots) if isinstance(node, Scan)]):
            infer = functools.partial(self._infer, runner)
            roots = infer_schemas(roots, infer, self._rewrite or has_choices)
            yield self._chosen(roots, runner) if has_choices else roots

    def _chosen(self, roots: list[Node], runner: Runner) -> list[Node]:
        """A pick can show in the order of the records, so it is always made after the rewrites."""
        from mrcore.engine.plan.choices import Chooser, with_own_inputs

        roots = with_own_inputs(rewrite(roots))
        # A rewritten node has only what these plans use of it, so no later pass may reuse it.
        planner = copy.copy(self)
        planner.known, planner._lasts = {}, False
        planner._remaining = Remaining(roots, planner.known)
        Chooser(roots, planner, runner).choose_all()
        return planner.settled(roots, runner)

    def settled(self, roots: Sequence[Node], runner: Runner) -> list[Node]:
        """The plans as they are once every pending node in them is expanded."""
        self._expand_layers(pending_layers(roots, self.known), runner)
        return substitute(roots, self.known)

    def expanded(self, node: Pending, runner: Runner) -> Node:
        """Expand a pending node that belongs to no plan, and is there to measure its inputs."""
        return runner.expand(node, self._compute_inputs([node], runner)[0])

    def _infer(self, runner: Runner, scans: Sequence[Scan]) -> dict[Hashable, Node]:
        """A schema of all the fields holds for later passes too."""
        inferred = runner.infer(scans)
        for scan in scans:
            if scan.fields is None and scan.token in inferred:
                self.replace(scan, inferred[scan.token])
        return inferred

    def _expand_layers(self, layers: list[list[Pending]], runner: Runner) -> None:
        """Expand pending nodes in order, and any that the plans which take their place bring in."""
        to_do = layers[::-1]
        while to_do:
            layer = list(filter(self._is_pending, to_do.pop()))
            if first := pending_layers(_inputs_of(layer), self.known):
                to_do += [layer, *first[::-1]]
                continue
            plans = []
            for node, results in zip(layer, self._compute_inputs(layer, runner), strict=True):
                if self._is_pending(node):  # a loop in this layer may have expanded the node
                    plans.append(runner.expand(node, results))
                    self.replace(node, plans[-1])
            to_do += pending_layers(plans, self.known)[::-1]

    def _is_pending(self, node: Pending) -> bool:
        return resolve(node, self.known) is node

    def _compute_inputs(self, layer: Sequence[Pending], runner: Runner) -> list[list[Stored]]:
        """One pass, which gives the records of each node's inputs and stores what is shared."""
        inputs = _inputs_of(layer)
        shared = self._remaining.read_again(inputs)
        current = dict(zip(inputs + shared, substitute(inputs + shared, self.known), strict=True))
        if any(current[node].has_choices for node in shared):
            # Every pass must get the same records in the same order, so the choices are made once.
            nodes = [current[node] for node in shared]
            nodes = [node for node in dict.fromkeys(nodes) if node.has_choices or node.costly]
            with self._planned(nodes, runner) as plans:
                for node, plan in zip(nodes, with_new_tokens(plans), strict=True):
                    self.replace(node, plan)
            return self._compute_inputs(layer, runner)

        # Without a stand-in the later plan is unknown, so store every step that has side effects.
        no_stand_in = [node for node in layer if not node.stand_in()]
        unforeseen = [current[child] for child in _inputs_of(no_stand_in)]
        need_everything = [node for node in layer if not node.enough()]
        in_full = dict.fromkeys(
            [
                *(current[child] for child in _inputs_of(need_everything)),
                *(current[node] for node in shared if current[node].costly),
                *(node for node in walk(unforeseen) if not node.pure),
            ]
        )

        def needs(node: Pending) -> list[tuple[Node, Enough | None]]:
            inputs = (current[child] for child in node.inputs)
            return [(child, None if child in in_full else node.enough()) for child in inputs]

        wanted = [need for node in layer for need in needs(node)]
        wanted = list(dict.fromkeys(wanted + [(node, None) for node in in_full]))
        outputs = self.one_pass([Goal(node, enough=enough) for node, enough in wanted], runner)
        results = dict(zip(wanted, map(Stored, outputs), strict=True))
        for (node, _), result in results.items():
            if result.output.whole and not isinstance(node, Stored):
                self.replace(node, result)
        return [[results[need] for need in needs(node)] for node in layer]

    def replace(self, node: Node, new: Node) -> None:
        """From now on, whatever reads the node reads `new`."""
        self.known[node.token] = new
        if new.token != node.token:
            self._remaining.replace(node, new)
        if self._reuse and self._lasts:
            self._reuse.replace(node, new)

    def _number(self, stages: Sequence[Stage]) -> None:
        """Number the stages of a pass. Its first stages wait for the end of the last pass."""
        first, ends = len(self.stages) + 1, set[int]()
        for stage in stages:
            self.stages.append(stage)
            stage.number = len(self.stages)
            after = {writer.number for need in stage.needs for writer in self.writers.get(need, ())}
            ends -= after
            ends.add(stage.number)
            if all(number < first for number in after):
                after.update(self._last)
            stage.after = tuple(sorted(after))
            for output in stage.writes:
                self.writers.setdefault(output, []).append(stage)
        self._last[:] = ends or self._last


def _inputs_of(nodes: Iterable[Node]) -> list[Node]:
    return [child for node in nodes for child in node.inputs]


def _with_roots(goals: Sequence[Goal], roots: Sequence[Node]) -> list[Goal]:
    return [replace(goal, node=root) for goal, root in zip(goals, roots, strict=True)]
