"""A trace as text, and as a picture that reads from left to right."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from mrcore.inspect.explain import heading, side_by_side
from mrcore.inspect.markup import Markup, tag, view
from mrcore.inspect.table import Table
from mrcore.inspect.text import aligned, printable, short


@dataclass(frozen=True)
class Phase:
    """The records of one task after one phase."""

    name: str
    table: Table
    depth: int
    """How many phases of the task lead up to it."""


@dataclass(frozen=True)
class TracedStage:
    number: int
    after: tuple[int, ...]
    role: str
    """What its tasks are: "mapper" or "reducer"."""
    tasks: list[list[Phase]]


@dataclass(frozen=True, repr=False)
class Trace:
    """What `trace` saw. Print it, or leave it as the last value of a notebook's cell."""

    _stages: Sequence[TracedStage]
    _output: Table
    _notes: Sequence[str]

    def __repr__(self) -> str:
        lines = list(map(printable, self._notes))
        for stage in self._stages:
            lines += [heading(stage.number, len(stage.tasks), stage.role, stage.after)]
            rows = []
            for index, phases in enumerate(stage.tasks):
                rows.append([f"  {stage.role} {index}", ""])
                for phase in phases:
                    first, *rest = phase.table.lines()
                    rows += [[f"    {short(phase.name)}", f"┌ {first}" if rest else first]]
                    rows += [["", f"│ {line}"] for line in rest]
            lines += aligned(rows)
        return "\n".join([*lines, "output", *(f"  {line}" for line in self._output.lines())])

    def _repr_html_(self) -> str:
        cards = [(stage.number, stage.after, _card(stage)) for stage in self._stages]
        output = tag(
            "div", "card", tag("div", "title", tag("b", "", "output")), self._output.html()
        )
        cards.append((0, tuple(number for number, _, _ in cards), output))
        reducers = [stage.number for stage in self._stages if stage.role == "reducer"]
        notes = [tag("div", "note", note) for note in self._notes]
        return view(*notes, side_by_side(cards, reducers))


def _card(stage: TracedStage) -> Markup:
    """A row for each task, and a column for each phase."""
    rows = []
    for index, phases in enumerate(stage.tasks):
        cells = [tag("th", "task", tag("span", "", f"{stage.role} {index}"))]
        for depth in sorted({phase.depth for phase in phases}):
            boxes = [
                tag(
                    "div",
                    "phase",
                    tag("div", "name", short(p.name), title=short(p.name, 200)),
                    p.table.html(),
                )
                for p in phases
                if p.depth == depth
            ]
            if depth:
                cells.append(tag("td", "arrow", "→"))
            cells.append(tag("td", "", *boxes))
        rows.append(tag("tr", "", *cells))
    title = tag("b", "", heading(stage.number, len(stage.tasks), stage.role, stage.after))
    return tag("div", "card", tag("div", "title", title), tag("table", "tasks", *rows))
