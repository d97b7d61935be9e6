"""A plan as `explain` shows it."""

from __future__ import annotations

from collections.abc import Sequence

from mrcore.display.markup import Markup, tag, view
from mrcore.display.text import plural, printable, short
from mrcore.planner.explain import PlannedStage

_NOTHING = "nothing to run: the records are stored"


class Explanation(str):
    """Text that shows as itself at a prompt, and as a picture in Jupyter."""

    stages: Sequence[PlannedStage]

    @classmethod
    def of(cls, stages: Sequence[PlannedStage]) -> Explanation:
        lines = []
        for stage in stages:
            lines.append(heading(stage.number, stage.tasks, "task", stage.after))
            lines += [f"  {' → '.join(flow)}" for flow in stage.flows]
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


def side_by_side(cards: Sequence[tuple[int, Sequence[int], Markup]]) -> Markup:
    """Numbered cards, each to the right of those that it comes after."""
    depths: dict[int, int] = {}
    columns: dict[int, list[Markup]] = {}
    for number, after, card in cards:
        depths[number] = max((depths[earlier] + 1 for earlier in after), default=0)
        columns.setdefault(depths[number], []).append(card)
    levels = [
        tag("div", "level", *[tag("div", "arrow", "➜")] * bool(depth), tag("div", "stack", *stack))
        for depth, stack in sorted(columns.items())
    ]
    return tag("div", "levels", *levels)


def _card(stage: PlannedStage) -> Markup:
    title = tag("b", "", heading(stage.number, stage.tasks, "task", stage.after))
    flows = []
    for flow in stage.flows:
        kinds = ["source", *[""] * (len(flow) - 2), "target"]
        steps = [
            tag("div", f"step {kind}", short(step, 120))
            for kind, step in zip(kinds, flow, strict=True)
        ]
        joined = [part for step in steps for part in (tag("div", "down", "↓"), step)]
        flows.append(tag("div", "flow", *joined[1:]))
    notes = [tag("div", "faint", short(note, 400)) for note in stage.notes]
    return tag("div", "card plan", tag("div", "title", title), tag("div", "flows", *flows), *notes)
