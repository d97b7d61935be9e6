"""Planning the steps that match two inputs by key, from what the job really uses of each input.

Filters and projections have moved first. Then, again and again, the input that seems the smallest
is computed and stored. Its keys go ahead as a filter on the other input, which moves toward the
sources like any filter, and so makes further inputs small. A `Choice` step picks its own plan as
soon as it knows enough sizes.

All this follows the plan and the data, never the splits or the workers. The budget decides only
whether an input `fits`, which a step must not let show in its result.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import pyarrow as pa

from mrcore.arrays.expressions import Expression
from mrcore.arrays.expressions.tree import Call, Field
from mrcore.arrays.kernels.key_sets import KeySet, can_look_for
from mrcore.arrays.sizes import width
from mrcore.engine.plan.estimates import Estimate, estimate
from mrcore.engine.plan.filters import moved
from mrcore.engine.plan.nodes import Map, Node, Shuffle, Stored, walk
from mrcore.engine.plan.outputs import Enough
from mrcore.engine.plan.pending import Pending
from mrcore.engine.plan.steps import Choice, Function, Sizes, Step, Where

if TYPE_CHECKING:
    from mrcore.engine.plan.planner import Planner, Runner

LEFT, RIGHT = 0, 1

MOST_HELD = 512 << 20
"""The most bytes that an input may take with its index, and not count as large."""

MOST_RECORDS = 1 << 21
"""From so many records, a left input counts as large. So does a right one where order matters."""

MOST_KEYS = 1 << 22
"""More keys than this are not sent ahead."""

FEW_RECORDS = 20_000
"""In a plan with no more records than this, thinning would cost more than it saves."""

_RECORDS_A_TASK, _FEWEST_TASKS = 50_000, 4
"""Filters may leave little of each split, so what was stored of several goes to one task."""

_CONSIDERED, _FURTHEST = 16, 256
"""How many steps are looked at in one go, and how many nodes a filter of keys goes past.

With these limits, the time to plan grows in step with the plan.
"""


@dataclass(eq=False)
class _Input:
    """One input of a `Choice` step."""

    node: Node
    """A step that does nothing, whose token stands for the input however it is thinned."""
    plan: Node
    """The current plan for the input, with the key filters that were sent to it."""
    size: float | None = None
    records: float = 0
    share: float = 1
    """The share of records expected to pass the key filters sent since the last measurement."""
    stored: bool = False
    sent_keys: bool = False


@dataclass(eq=False)
class _Measuring(Pending):
    """Finds the size of its input and, if it is not large, the sets of its keys."""

    limit: Enough
    keys: Sequence[str]
    expected: float
    """The estimated number of records, which `explain` uses in place of a measurement."""
    measured: float = math.inf
    """The bytes of the input, unless it is large."""
    records: float = math.inf
    key_sets: dict[str, KeySet | None] = field(default_factory=dict)
    """By key field. `explain` has None for each."""

    def expand(self, results: Sequence[Stored]) -> Node:
        output = results[0].output
        if output.whole and not self.limit.reached(output.records, output.size):
            self.measured, self.records = output.size, output.records
            for name in self.keys if output.records <= MOST_KEYS else ():
                self.key_sets[name] = KeySet(
                    lambda name=name: (batch[name] for batch in output.read()),  # type: ignore[misc]
                    output.records,
                )
        if output.layout is not None:
            return results[0]
        tasks = max(output.records // _RECORDS_A_TASK, _FEWEST_TASKS)
        return Stored(output, together=max(output.partitions // tasks, 1))

    def guess(self, results: Sequence[Stored]) -> Node:
        node = self.inputs[0]
        size = node.size if node.schema is None else self.expected * width(node.schema)
        if not self.limit.reached(int(self.expected), int(size)):
            self.measured, self.records = size, self.expected
            self.key_sets = dict.fromkeys(self.keys)
        return results[0]

    def stand_in(self) -> Node:
        return self.inputs[0]

    def enough(self) -> Enough | None:
        """A costly input is stored whole, so that it is not computed again."""
        return None if self.inputs[0].costly else self.limit

    def reason(self) -> str:
        return "what follows is planned from the size of this, which is only a guess here"


def with_own_inputs(roots: Sequence[Node]) -> list[Node]:
    """The plans with a node for each input of a `Choice`, which nothing else reads."""
    new: dict[Node, Node] = {}
    for node in walk(roots):
        inputs = [new[child] for child in node.inputs]
        if _choice(node):
            tokens = [(node.token, at, "input") for at in (LEFT, RIGHT)]
            inputs = [
                Map(Step(), inputs=(i,), token=t) for i, t in zip(inputs, tokens, strict=True)
            ]
        new[node] = node.over(inputs)
    return [new[root] for root in roots]


class Chooser:
    """Has a planner replace each `Choice` of some plans, which `with_own_inputs` has made ready."""

    def __init__(self, roots: Sequence[Node], planner: Planner, runner: Runner) -> None:
        self._planner, self._runner = planner, runner
        self._room: float = planner.memory
        self._nodes = nodes = walk(roots)
        self._readers = Counter([*roots, *(child for node in nodes for child in node.inputs)])
        self._places = [place for place, node in enumerate(nodes) if _choice(node)]
        self._choices = [nodes[place] for place in self._places]
        self._inputs = {
            child: _Input(child, child.inputs[0]) for node in self._choices for child in node.inputs
        }
        self._order_matters = _followed_by_order(nodes)
        # Sets of choices are kept as integers, with a bit for each.
        self._bits = {node: 1 << number for number, node in enumerate(self._choices)}
        self._open = (1 << len(self._choices)) - 1
        self._behind: dict[Node, int] = {}
        for node in nodes:
            self._behind[node] = self._bits.get(node, 0)
            for child in node.inputs:
                self._behind[node] |= self._behind[child]
        self._estimates: dict[Node, Estimate] = {}
        self._estimate(nodes)
        self._thins = any(each.unfiltered > FEW_RECORDS for each in self._estimates.values())

    def choose_all(self) -> None:
        while self._open:
            first = (self._open & -self._open).bit_length() - 1
            places = self._places[max(first - _CONSIDERED, 0) : first + _CONSIDERED]
            self._estimate(self._nodes[places[0] if first > _CONSIDERED else 0 : places[-1]])
            candidates = [
                (node, at)
                for node in self._choices[first : first + _CONSIDERED]
                for at in (RIGHT, LEFT)
                if self._open & self._bits[node] and self._worth_measuring(node, at)
            ]
            node, at = min(candidates, key=lambda each: self._records(each[0].inputs[each[1]]))
            self._measure(node, at)
            self._offer(node)

    def _records(self, node: Node) -> float:
        return self._estimates[node].records

    def _estimate(self, nodes: Sequence[Node]) -> None:
        for node in nodes:
            found = estimate(node, [self._estimates[child] for child in node.inputs])
            if (given := self._inputs.get(node)) is not None:
                if given.size is not None and given.size < math.inf:
                    unfiltered = max(found.unfiltered, given.records, 1)
                    found = Estimate(unfiltered, given.records / unfiltered)
                found = Estimate(found.unfiltered, found.share * given.share)
            self._estimates[node] = found

    def _worth_measuring(self, node: Node, at: int) -> bool:
        """The left input is measured only if it seems far smaller, or the right one is no help."""
        left, right = node.inputs
        if self._inputs[node.inputs[at]].size is not None:
            return False
        if self._behind[node.inputs[at]] & self._open:
            return False
        if at == RIGHT or self._inputs[right].size is not None:
            return True
        most = min(self._records(right) / 2, MOST_RECORDS)
        return self._thins and self._records(left) <= most and self._estimates[left].unfiltered > 0

    def _measure(self, node: Node, at: int) -> None:
        """Compute an input as far as it takes to know its size, and send its keys ahead."""
        given, keys = self._inputs[node.inputs[at]], self._keys_to_send(node, at)
        limit = Enough(records=MOST_RECORDS)
        if node not in self._order_matters:
            limit = Enough(MOST_RECORDS if at == LEFT else MOST_HELD // 32, MOST_HELD // 2)
        (plan,) = self._planner.settled([given.node], self._runner)
        found = _Measuring(limit, list(keys), self._records(given.node), inputs=(plan,))
        stored = self._planner.expanded(found, self._runner)
        given.size, given.records = found.measured, found.records
        if found.measured < math.inf or plan.costly:
            given.plan, given.stored = stored, True
            given.share = 1 if found.measured < math.inf else given.share
            self._planner.replace(given.node, stored)
        given.sent_keys = bool(found.key_sets)
        self._estimate([given.node])
        share = self._estimates[given.node].share
        for name, key_set in found.key_sets.items():
            test = Call(
                "may_match", "{}.may_match()", _may_match, Field(keys[name]), settings=(key_set,)
            )
            self._send(node.inputs[1 - at], test, share ** (1 / len(keys)))

    def _keys_to_send(self, node: Node, at: int) -> dict[str, str]:
        """The key fields of an input that are worth sending, each with that of the other input."""
        step, ours, theirs = _choice(node), node.inputs[at], node.inputs[1 - at]
        if not (step and self._thins and step.drops_unmatched[1 - at]):
            return {}
        if node.schema is None or ours.schema is None or theirs.schema is None:
            return {}
        keys = {}
        for name, other in zip(step.reads[at] or (), step.reads[1 - at] or (), strict=True):
            kind = theirs.schema.field(other).type
            if can_look_for(kind, ours.schema.field(name).type):
                keys[name] = other
        if at == RIGHT and self._estimates[ours].share == 1:
            # All of a table seldom thins another much. It pays only if that spares a costly step.
            few = self._records(ours) * 16 <= self._records(theirs)
            cheap = all(not pa.types.is_string(ours.schema.field(name).type) for name in keys)
            return keys if few and (cheap or theirs.costly) else {}
        return keys

    def _send(self, node: Node, condition: Expression, share: float) -> None:
        """Put a filter on the input of a `Choice` that is furthest toward the sources.

        The rewrite of a later pass moves it the rest of the way.
        """
        target, test = self._inputs[node], condition
        for _ in range(_FURTHEST):
            if (given := self._inputs.get(node)) is not None:
                target, test = given, condition
                if given.size == math.inf:
                    given.size = None  # it may be small now
                if given.stored:
                    break
            if len(moves := moved(node, condition)) != 1:
                break
            ((at, condition),) = moves.items()
            node = node.inputs[at]
            if self._readers[node] > 1 or not node.pure:
                break
        target.plan = Map(Where.of(test), inputs=(target.plan,))
        target.share *= share
        self._planner.replace(target.node, target.plan)

    def _offer(self, node: Node) -> None:
        """Let a step pick its plan, if it knows enough by now."""
        step, (left, right) = _choice(node), (self._inputs[child] for child in node.inputs)
        assert step is not None
        order_matters = node in self._order_matters
        held = 2 * (right.size or 0) + 16 * right.records
        size = math.inf if held > MOST_HELD and not order_matters else right.size
        thinned = left.sent_keys or right.sent_keys
        sizes = Sizes(left.size, size, held <= self._room, thinned, order_matters)
        if (plan := step.pick(left.node, right.node, sizes)) is not None:
            self._open &= ~self._bits[node]
            self._room -= held if sizes.fits else 0
            self._planner.replace(node, plan)


def _choice(node: Node) -> Choice | None:
    return node.step if isinstance(node, Map) and isinstance(node.step, Choice) else None


def _may_match(values: pa.Array, keys: KeySet | None) -> pa.Array:
    return values.is_valid() if keys is None else keys.may_have(values)


def _followed_by_order(nodes: Sequence[Node]) -> set[Node]:
    """The nodes whose order a later step may go by, while it passes on whatever fields it gets."""
    found: set[Node] = set()
    for node in reversed(nodes):
        matters = node in found
        if isinstance(node, Shuffle) and node.exchange.combiner:
            matters = node.reads is not None
        elif isinstance(node, Map) and isinstance(step := node.step, Function):
            is_join = bool(step.suffix)
            matters = step.passes and (matters or not (step.filters or is_join))
        if matters:
            found.update(node.inputs)
    return found
