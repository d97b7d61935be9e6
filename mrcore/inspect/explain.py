"""A plan in words and as a picture, without running it."""

from __future__ import annotations

from collections.abc import Collection, Hashable, Iterator, Sequence
from dataclasses import dataclass

from mrcore.engine.plan.nodes import Node, Scan, Stored
from mrcore.engine.plan.pending import Measure, Pending
from mrcore.engine.plan.planner import Planner, Runner
from mrcore.engine.plan.stages import Goal, Stage
from mrcore.engine.plan.tasks import MOST_DESCRIBED, Apply, Fetch, Part, Read
from mrcore.engine.run.settings import Settings
from mrcore.engine.shuffle.partitioners import unpartitioned
from mrcore.inspect.markup import Markup, tag, view
from mrcore.inspect.text import plural, printable, short

_NOTHING = "nothing to run: the records are stored"


class Explanation(str):
    """Text that shows as itself at a prompt, and as a picture in Jupyter."""

    stages: Sequence[Stage]
    _flows: Sequence[Sequence[_Flow]]

    def __repr__(self) -> str:
        return str(self)

    def __reduce__(self) -> tuple[type[str], tuple[str]]:
        return str, (str(self),)

    def _repr_html_(self) -> str:
        stages = zip(self.stages, self._flows, strict=True)
        cards = [(stage.number, stage.after, _card(stage, flows)) for stage, flows in stages]
        return view(side_by_side(cards) if cards else _NOTHING)


def explain(node: Node, settings: Settings) -> Explanation:
    planner = settings.planner()
    dry_run = _DryRun(planner)
    planner.compute([Goal(node)], dry_run)
    flows, lines = list(map(dry_run.flows, planner.stages)), []
    for stage, of_stage in zip(planner.stages, flows, strict=True):
        lines.append(heading(stage.number, len(stage.tasks), "task", stage.after))
        lines += [f"  {flow}" for flow in of_stage]
        lines += [f"  - {note}" for note in stage.notes]
    text = Explanation("\n".join(map(printable, lines)) or _NOTHING)
    text.stages, text._flows = planner.stages, flows
    return text


@dataclass(frozen=True)
class _Flow:
    """A step in words, and the steps that feed it."""

    name: str
    inputs: tuple[_Flow, ...] = ()

    def __str__(self) -> str:
        several = len(self.inputs) > 1
        inputs = " + ".join(f"({i})" if several and i.inputs else str(i) for i in self.inputs)
        return f"{inputs} → {self.name}" if inputs else self.name


class _DryRun(Runner):
    """Makes notes where the driver would read or run."""

    def __init__(self, planner: Planner) -> None:
        self._planner = planner
        self._to_infer: set[int] = set()
        """The ids of the sources whose schemas a run would infer."""

    def infer(self, scans: Sequence[Scan]) -> dict[Hashable, Node]:
        self._to_infer |= {id(scan.source) for scan in scans}
        return {}

    def run_stages(self, stages: Sequence[Stage]) -> None:
        for stage in stages:
            stage.notes += self._notes(stage)

    def expand(self, node: Pending, results: Sequence[Stored]) -> Node:
        for result in results:
            for stage in self._planner.writers.get(result.output, ()):
                if node.reason() not in stage.notes:
                    stage.notes.append(node.reason())
        if isinstance(node, Measure) and 0 < node.inputs[0].size <= node.at_most:
            self._planner.replace(node.inputs[0], results[0])  # a run stores so small an input
        return node.guess(results)

    def flows(self, stage: Stage) -> list[_Flow]:
        """What a task does for each of its outputs."""
        return [
            _Flow(str(output), (self._flow(part, iter(range(MOST_DESCRIBED))),))
            for output, part in stage.writes.items()
        ]

    def _flow(self, part: Part, room: Iterator[int]) -> _Flow:
        if isinstance(part, Read):
            return _Flow(f"read {part.source}")
        if isinstance(part, Fetch):
            writers = ", ".join(
                str(stage.number) for stage in self._planner.writers.get(part.output, ())
            )
            verb = "merge" if part.exchange else "load"
            return _Flow(f"{verb} from stage {writers}" if writers else "load stored records")
        assert isinstance(part, Apply)
        if next(room, None) is None:
            return _Flow("…")
        inputs = tuple(self._flow(child, room) for child in part.inputs)
        if not part.name and len(inputs) == 1:
            return inputs[0]
        return _Flow(part.name or "map", inputs)

    def _notes(self, stage: Stage) -> list[str]:
        parts = stage.tasks[0].parts
        steps = [part.step for part in parts if isinstance(part, Apply)]
        notes = [self._fields_read(part) for part in parts if isinstance(part, Read)]
        notes += [step.note for step in steps if step.note]
        if (named := sum(isinstance(part, Apply) and bool(part.name) for part in parts)) > 1:
            notes.append(f"{named} steps are folded into each task")
        if len(stage.writes) > 1:
            notes.append(f"{len(stage.writes)} outputs are merged: their input is read once")
        reads = (part for task in stage.tasks for part in task.parts if isinstance(part, Read))
        if skipped := sum(read.skip for read in reads):
            notes.append(f"{skipped} of the splits need no reading")
        for exchange in filter(None, (output.exchange for output in stage.writes)):
            note = f"sends its records to {plural(exchange.partitions, 'reducer')}"
            if exchange.partitioner is unpartitioned:
                note = "sends its records to a stage that gathers them for the reducers"
            notes.append(f"{note}, through a combiner" if exchange.combiner else note)
        return list(dict.fromkeys(notes))

    def _fields_read(self, read: Read) -> str:
        names = "its fields" if read.schema is None else ", ".join(read.schema.names)
        note = f"reads {names or 'no fields'} from {read.source}"
        if id(read.source) in self._to_infer:
            note += ", after a pass to find its fields"
        return note


def heading(number: int, tasks: int, noun: str, after: Sequence[int]) -> str:
    waits = f", after {', '.join(map(str, after))}" if after else ""
    return f"stage {number}: {plural(tasks, noun)}{waits}"


def side_by_side(
    cards: Sequence[tuple[int, Sequence[int], Markup]], reducers: Collection[int] = ()
) -> Markup:
    """Lay out stages' cards in columns, earlier stages to the left. Shuffles lead to `reducers`."""
    from_end = {number: 0 for number, _, _ in cards}
    for number, after, _ in reversed(cards):
        for waited_for in after:  # the card before stands in for one that is not shown
            earlier = max(shown for shown in from_end if shown <= waited_for)
            from_end[earlier] = max(from_end[earlier], from_end[number] + 1)
    levels: list[Markup] = []
    for column in sorted(set(from_end.values()), reverse=True):
        stack = {number: card for number, _, card in cards if from_end[number] == column}
        label = [tag("div", "", "shuffle")] if stack.keys() & reducers else []
        arrow = [tag("div", "between", *label, "➜")] if levels else []
        levels.append(tag("div", "level", *arrow, tag("div", "stack", *stack.values())))
    return tag("div", "wrapped", *levels)


def _card(stage: Stage, flows: Sequence[_Flow]) -> Markup:
    title = tag("b", "", heading(stage.number, len(stage.tasks), "task", stage.after))
    targets = _in_columns([_picture(flow, "target") for flow in flows])
    notes = [tag("div", "faint remark", short(note, 400)) for note in stage.notes]
    return tag("div", "card plan", tag("div", "title", title), *targets, *notes)


def _picture(flow: _Flow, kind: str = "") -> list[Markup]:
    """A step below the steps that feed it."""
    step = tag("div", f"step {kind if flow.inputs else 'source'}", short(flow.name, 120))
    feeds = [[*_picture(feed), tag("div", "between", "↓")] for feed in flow.inputs]
    return [*_in_columns(feeds), step]


def _in_columns(columns: Sequence[Sequence[Markup]]) -> list[Markup]:
    """A table, since without styles anything else would read as one column feeding the next."""
    if len(columns) < 2:
        return [part for column in columns for part in column]
    cells = [tag("td", "flow", *column) for column in columns]
    return [tag("table", "grid flows", tag("tr", "plain", *cells))]
