"""A trace as text, and as a picture that reads from left to right."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from dataclasses import dataclass

from mrcore.inspect.explain import heading, side_by_side
from mrcore.inspect.markup import Markup, tag, view
from mrcore.inspect.table import Table
from mrcore.inspect.text import aligned, plural, printable, short, width_of


@dataclass(frozen=True)
class Phase:
    """The records of one task after one phase."""

    name: str
    table: Table
    depth: int = 0
    """How many of the task's phases come before this one."""
    noun: str = "record"
    """What a row is. A job's mapper makes pairs, and its reducer gets keys."""
    remarks: Sequence[str] = ()
    combined_from: int | None = None
    """For a mapper's combiner, how many rows went in."""


@dataclass(frozen=True)
class TracedStage:
    number: int
    after: tuple[int, ...]
    role: str
    """What the stage's tasks are: "mapper" or "reducer"."""
    tasks: list[list[Phase]]
    round: int | None = None
    notes: Sequence[str] = ()

    @property
    def heading(self) -> str:
        in_round = "" if self.round is None else f"round {self.round}, "
        return in_round + heading(self.number, len(self.tasks), self.role, self.after)

    def remarks(self) -> list[str]:
        return [*self.notes, *self._saving()]

    def _saving(self) -> list[str]:
        """What the combiners in these tasks saved, if there are any."""
        combines = [p for phases in self.tasks for p in phases if p.combined_from is not None]
        if not combines:
            return []
        before = plural(sum(phase.combined_from or 0 for phase in combines), combines[0].noun)
        after = sum(phase.table.count for phase in combines)
        return [f"{before} before the combiner, {after:,} after"]


@dataclass(frozen=True, repr=False)
class Trace:
    """What `trace` saw. Print it, or leave it as the last value of a notebook's cell."""

    _stages: Sequence[TracedStage]
    _output: Table
    _notes: Sequence[str]

    def __repr__(self) -> str:
        lines = list(map(printable, self._notes))
        for stage in self._stages:
            lines += [stage.heading, *(f"  {line}" for line in stage.remarks())]
            rows = []
            for index, phases in enumerate(stage.tasks):
                rows.append([f"  {stage.role} {index}", ""])
                for phase in phases:
                    first, *rest = [*(f"({r})" for r in phase.remarks), *phase.table.lines()]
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
    """A row for each task. Like phases are as wide in all, so that they line up and wrap alike."""
    widths: dict[int, int] = {}
    for phase in itertools.chain(*stage.tasks):
        widths[phase.depth] = max(widths.get(phase.depth, 0), _pixels(phase))
    rows = []
    for index, phases in enumerate(stage.tasks):
        columns = []
        for depth in sorted({phase.depth for phase in phases}):
            boxes = [_box(phase) for phase in phases if phase.depth == depth]
            stack = tag("div", "boxes", *boxes, style=f"width:{widths[depth]}px")
            arrow = [tag("div", "arrow", "→")] if depth else []
            columns.append(tag("div", "column", *arrow, stack))
        name = tag("div", "faint", f"{stage.role} {index}")
        rows.append(tag("div", "task", name, tag("div", "phases", *columns)))
    remarks = [tag("div", "", line) for line in stage.remarks()]
    return tag("div", "card", tag("div", "title", tag("b", "", stage.heading), *remarks), *rows)


def _box(phase: Phase) -> Markup:
    name = tag("div", "name", tag("b", "", short(phase.name)), title=short(phase.name, 200))
    remarks = [tag("div", "faint name prose", remark) for remark in phase.remarks]
    if not (phase.table.rows and phase.table.names):  # then the table gives the count itself
        return tag("div", "phase", name, *remarks, phase.table.html())
    count = tag("div", "faint name", plural(phase.table.count, phase.noun))
    return tag("div", "phase", name, count, *remarks, phase.table.html())


def _pixels(phase: Phase) -> int:
    """A width that holds the phase's name and its table, in the usual fonts."""
    columns = zip(phase.table.names, *phase.table.rows, strict=True)
    table = sum(12 + 7.3 * max(map(width_of, column)) for column in columns)
    return (
        round(max(table, 8 + 7.8 * width_of(short(phase.name)), 130 if phase.remarks else 80)) + 8
    )
