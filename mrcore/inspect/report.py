"""A run's history as text, as a view for Jupyter, and as a page."""

from __future__ import annotations

import itertools
import math
import os
from collections.abc import Mapping, Sequence

from mrcore.engine.attempt import BUILT_IN
from mrcore.engine.run.history import StageReport
from mrcore.inspect import findings
from mrcore.inspect.attempts import attempts_of
from mrcore.inspect.markup import Markup, page, tag, view
from mrcore.inspect.table import Table
from mrcore.inspect.text import plural, short
from mrcore.inspect.timeline import Timeline
from mrcore.stores.storage import Location
from mrcore.units import format_size

Counters = Mapping[str, Mapping[str, int]]

MOST_ROUNDS = 8
"""The most rounds of a loop that are shown one by one."""

MOST_MISHAPS = 100
"""The most that are listed in a terminal or a notebook. A saved page has them all."""

_MOST_LOADS, _LOAD_PIXELS = 16, 140
_HOW_TO_READ = (
    "Each bar is an attempt, named stage.task#attempt. Short ones are widened to fit their names."
)


class Report:
    def __init__(
        self, stages: Sequence[StageReport], counters: Counters, missing: Sequence[str]
    ) -> None:
        self.stages, self.counters, self.missing = stages, counters, missing
        self.attempts = attempts_of(stages)
        self.hot_keys = findings.hot_keys(self.attempts)

    def text(self) -> str:
        blocks = [[self._title(), *self._warnings()]]
        if self.stages:
            blocks[0] += self._stage_table(48).lines()
        if self.attempts:
            blocks.append([*Timeline(self.attempts, 76).lines(), _HOW_TO_READ])
            blocks.append([*self._mishaps(MOST_MISHAPS), *self._remarks()])
        if self.counters:
            own_first = sorted(self.counters, key=lambda group: group == BUILT_IN)
            blocks.append(self._counter_table(own_first).lines())
        return "\n\n".join("\n".join(lines) for lines in blocks)

    def html(self, saved: bool = False) -> str:
        parts = [tag("div", "title", tag("b", "", self._title()))]
        parts += [tag("div", "note", warning) for warning in self._warnings()]
        if self.stages:
            parts.append(tag("div", "wide", self._stage_table(120).html(striped=True)))
        if self.attempts:
            timeline = Timeline(self.attempts, 150 if saved else 94).html()
            mishaps = self._mishaps(len(self.attempts) if saved else MOST_MISHAPS)
            parts += [timeline, tag("div", "faint title", _HOW_TO_READ)]
            parts += [tag("div", "mishap", sentence) for sentence in mishaps]
            parts += [tag("div", "finding", sentence) for sentence in self._remarks()]
        return view(*parts, tag("div", "wrapped panels", *self._panels(saved)))

    def save(self, path: str | os.PathLike[str]) -> None:
        file = Location.of(path)
        if file.exists() and not file.name.lower().endswith((".html", ".htm")):
            raise ValueError(f"{file} exists, and is not named as a page. Give an .html file.")
        file.parent.make_folder()
        file.write(page(self._title(), self.html(saved=True)).encode())

    def _title(self) -> str:
        start = min((attempt.report.start for attempt in self.attempts), default=0)
        end = max((attempt.end for attempt in self.attempts), default=0)
        shuffled = format_size(sum(stage.bytes_shuffled for stage in self.stages))
        counted = plural(len(self.stages), "stage")
        if rounds := {(s.loop, s.round) for s in self.stages if s.round is not None}:
            loops = len({loop for loop, _ in rounds})
            counted += f", {plural(len(rounds), 'round')}"
            counted += f" in {loops:,} loops" if loops > 1 else ""
        return f"Run: {counted}, {shuffled} shuffled, {end - start:.2f} s"

    def _warnings(self) -> list[str]:
        splits, names = plural(len(self.missing), "split"), short(", ".join(self.missing), 200)
        return [f"INCOMPLETE, with {splits} left out: {names}"] if self.missing else []

    def _mishaps(self, most: int) -> list[str]:
        sentences = findings.mishaps(self.attempts)
        if len(sentences) > most:
            sentences[most:] = [f"Run.save writes a page with {len(sentences) - most:,} more."]
        return sentences

    def _remarks(self) -> list[str]:
        hot_keys = [sentence for _, sentence in self.hot_keys]
        return [*findings.slowest_task(self.attempts), *hot_keys, self._spills()]

    def _spills(self) -> str:
        spills, merges = _spills_and_merges(self.stages)
        if not spills:
            return "Nothing was spilled."
        text = f"For want of memory, tasks wrote {plural(len(spills), 'spill')}"
        text += f" of {plural(sum(spills), 'record')} in all"
        if merges:
            text += f", and made {plural(len(merges), 'merge')} of up to {max(merges):,} runs"
        return f"{text}."

    def _stage_table(self, width: int) -> Table:
        """The columns on spills are shown only if there were some."""
        spilled = any(_spills_and_merges(self.stages))
        names = ["stage", "tasks", "records in", "shuffled", "bytes shuffled", "out"]
        names += ["spills", "merges"] if spilled else []
        rows = []
        for label, steps, stages in _by_round(self.stages):
            tasks = f"{sum(stage.tasks for stage in stages):,}"
            if resumed := sum(stage.tasks_resumed for stage in stages):
                tasks += f" ({resumed:,} resumed)"
            attempts = [attempt for stage in stages for attempt in stage.attempts]
            start = min((attempt.start for attempt in attempts), default=0)
            end = max((attempt.end or start for attempt in attempts), default=0)
            rows.append(
                [
                    label,
                    tasks,
                    f"{sum(stage.records_in for stage in stages):,}",
                    f"{sum(stage.records_shuffled for stage in stages):,}",
                    format_size(sum(stage.bytes_shuffled for stage in stages)),
                    f"{sum(stage.records_out for stage in stages):,}",
                    *(f"{len(each):,}" for each in _spills_and_merges(stages) if spilled),
                    f"{end - start:.2f}",
                    short(steps, width),
                ]
            )
        last = len(names) + 1
        return Table([*names, "seconds", "steps"], rows, numeric=range(last), wrapped=[last])

    def _counter_table(self, groups: Sequence[str]) -> Table:
        rows = [
            [short(group), short(name), f"{count:,}"]
            for group in groups
            for name, count in self.counters[group].items()
        ]
        return Table(["group", "counter", "count"], rows, numeric=[2])

    def _panels(self, saved: bool) -> list[Markup]:
        """Of a loop's stages, only those with a hot key have their loads shown."""
        hot = {key.attempt.stage_number for key, _ in self.hot_keys}
        panels = [
            _panel(f"Load on each reducer, stage {number}", *_loads(stage.loads))
            for number, stage in enumerate(self.stages, 1)
            if stage.reduces and stage.tasks > 1 and (stage.round is None or number in hot)
        ]
        if own := [group for group in self.counters if group != BUILT_IN]:
            panels.append(_panel("Counters", self._counter_table(own).html()))
        if BUILT_IN in self.counters:
            summary = tag("summary", "", tag("b", "", "The engine's counters"))
            table = self._counter_table([BUILT_IN]).html()
            panels.append(tag("details", "card", summary, table, open="open" if saved else ""))
        return panels


def _by_round(stages: Sequence[StageReport]) -> list[tuple[str, str, list[StageReport]]]:
    """A label, steps and stages for each row: a stage, a round, or a long loop's middle rounds."""
    rows: list[tuple[str, str, list[StageReport]]] = []
    for loop, some in itertools.groupby(enumerate(stages, 1), lambda each: each[1].loop):
        if loop is None:
            rows += [(str(number), stage.name, [stage]) for number, stage in some]
            continue
        rounds = [list(each) for _, each in itertools.groupby(some, lambda each: each[1].round)]
        if len(rounds) > MOST_ROUNDS:
            middle = slice(MOST_ROUNDS // 2, 1 - MOST_ROUNDS // 2)
            rounds[middle] = [list(itertools.chain(*rounds[middle]))]
        for numbered in rounds:
            (first_number, first), (last_number, last) = numbered[0], numbered[-1]
            label = _span("round", first.round, last.round)
            steps = _span("stage", first_number, last_number)
            if numbered is rounds[0]:  # the later rounds are much the same
                steps += ": " + "; ".join(stage.name for _, stage in numbered)
            rows.append((label, steps, [stage for _, stage in numbered]))
    return rows


def _span(noun: str, first: int | None, last: int | None) -> str:
    return f"{noun} {first}" if first == last else f"{noun}s {first}-{last}"


def _spills_and_merges(stages: Sequence[StageReport]) -> tuple[list[int], list[int]]:
    """Of the attempts that won: the records in each spill, and the runs in each merge."""
    attempts = (attempt for stage in stages for attempt in stage.attempts)
    won = [a.activity for a in attempts if a.outcome == "committed" and not a.error]
    return [n for each in won for n in each.spills], [n for each in won for n in each.merges]


def _panel(title: str, *children: Markup) -> Markup:
    return tag("div", "card", tag("div", "title", tag("b", "", title)), *children)


def _loads(loads: Sequence[int]) -> list[Markup]:
    """A bar for each reducer or, where there are many, for the busiest of each few."""
    most, mean = max(loads), sum(loads) / len(loads)
    step = math.ceil(len(loads) / _MOST_LOADS)
    names = ["reducer", "records"] if step == 1 else ["reducers", "most records"]
    rows = [tag("tr", "plain", *(tag("th", "cell head number", name) for name in [*names, ""]))]
    for first in range(0, len(loads), step):
        some = loads[first : first + step]
        label = str(first) if len(some) == 1 else f"{first}-{first + len(some) - 1}"
        bar = tag("span", "load", style=f"width:{_LOAD_PIXELS * max(some) / max(most, 1):.1f}px")
        figures = (tag("td", "cell number", text) for text in (label, f"{max(some):,}"))
        rows.append(tag("tr", "plain", *figures, tag("td", "cell", bar)))
    skew = f", {most / mean:.1f} × the mean" if mean else ""
    summary = tag("div", "faint", f"The busiest reads {plural(most, 'record')}{skew}.")
    return [tag("table", "records grid", *rows), summary]
