"""A plan as `explain` shows it."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from mrcore.display.markup import Markup, tag, view
from mrcore.display.text import plural, printable, short
from mrcore.planner.explain import Flow, PlannedStage

_NOTHING = "nothing to run: the records are stored"


class Explanation(str):
    """Text that shows as itself at a prompt, and as a picture in Jupyter."""

    stages: Sequence[PlannedStage]

    @classmethod
    def of(cls, stages: Sequence[PlannedStage]) -> Explanation:
        lines = []
        for stage in stages:
            lines.append(heading(stage.number, stage.tasks, "task", stage.after))
            lines += [f"  {flow}" for flow in stage.flows]
            lines += [f"  - {note}" for note in stage.notes]
        text = cls("\n".join(map(printable, lines)) or _NOTHING)
        text.stages = stages
        return text

    def __repr__(self) -> str:
        return str(self)

    def _repr_html_(self) -> str:
        cards = [(stage.number, stage.after, _card(stage)) for stage in self.stages]
        return view(side_by_side(cards) if cards else _NOTHING)


def heading(number: int, tasks: int, noun: str, after: Sequence[int]) -> str:
    waits = f", after {', '.join(map(str, after))}" if after else ""
    return f"stage {number}: {plural(tasks, noun)}{waits}"


def side_by_side(
    cards: Sequence[tuple[int, Sequence[int], Markup]], reducers: Collection[int] = ()
) -> Markup:
    """Numbered cards, each left of the first that waits for it. Shuffles lead to `reducers`."""
    from_end = {number: 0 for number, _, _ in cards}
    for number, after, _ in reversed(cards):
        for earlier in after:
            from_end[earlier] = max(from_end[earlier], from_end[number] + 1)
    levels: list[Markup] = []
    for column in sorted(set(from_end.values()), reverse=True):
        stack = {number: card for number, _, card in cards if from_end[number] == column}
        label = tag("div", "", "shuffle" if stack.keys() & reducers else "")
        arrow = [tag("div", "between", label, "➜")] if levels else []
        levels.append(tag("div", "level", *arrow, tag("div", "stack", *stack.values())))
    return tag("div", "levels", *levels)


def _card(stage: PlannedStage) -> Markup:
    title = tag("b", "", heading(stage.number, stage.tasks, "task", stage.after))
    flows = [_flow(flow, "target") for flow in stage.flows]
    notes = [tag("div", "faint", short(note, 400)) for note in stage.notes]
    return tag("div", "card plan", tag("div", "title", title), tag("div", "flows", *flows), *notes)


def _flow(flow: Flow, kind: str = "") -> Markup:
    """A step below the steps that feed it."""
    step = tag("div", f"step {kind if flow.inputs else 'source'}", short(flow.name, 120))
    feeds = [tag("div", "flow", _flow(feed), tag("div", "down", "↓")) for feed in flow.inputs]
    return tag("div", "flow", tag("div", "flows", *feeds), step)
