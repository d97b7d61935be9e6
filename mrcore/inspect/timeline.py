"""A run's attempts over time: a lane for each worker, and a labelled bar for each attempt.

Lengths are counted in characters, so text and HTML share one layout. Time is stretched wherever a
bar would be too short for its label, which keeps the order of all starts and ends.
"""

from __future__ import annotations

import itertools
import math
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass

from mrcore.inspect.attempts import Numbered
from mrcore.inspect.findings import duration
from mrcore.inspect.markup import Markup, tag

MOST_ROWS = 4
"""A timeline wraps into at most so many rows. Beyond that, ordinary attempts share bars."""

_CHARACTER_PIXELS, _LANE_PIXELS = 6.8, 20
_MAPPER, _REDUCER = "#3b8fe055", "#2fb58655"
_MISHAPS = {
    "failed": "#e5484daa",
    "timed out": "#e69f00aa",
    "input lost": "#b06ae099",
    "output lost": "#b06ae099",
    "stopped": "#8d8d8d88",
}

_GROUPINGS: Sequence[Callable[[Numbered], Hashable]] = (
    lambda attempt: attempt,
    lambda attempt: attempt.stage_number,
    lambda attempt: (attempt.stage.loop, attempt.stage.round or -attempt.stage_number),
    lambda attempt: attempt.stage.loop or -attempt.stage_number,
    lambda attempt: None,
)
"""What a lane's ordinary attempts must have in common to share a bar: ever less, until it fits."""


@dataclass
class _Bar:
    lane: int
    attempts: list[Numbered]
    left: float = 0
    right: float = 0

    def __post_init__(self) -> None:
        self.start = self.attempts[0].report.start
        self.end = max(self.attempts[-1].end, self.start + 1e-9)
        self.label = _label(self.attempts)
        self.least = len(self.label) + 2


class Timeline:
    def __init__(self, attempts: Sequence[Numbered], width: int) -> None:
        self.width = width
        lanes = _lanes(attempts)
        self.lanes = len(lanes)
        most_rows = max(min(MOST_ROWS, 24 // self.lanes), 1)
        for grouping in _GROUPINGS:
            self.bars = [bar for lane in enumerate(lanes) for bar in _bars(*lane, grouping)]
            if (needed := self._place(0)) <= most_rows * width:
                break
        self.rows = math.ceil(needed / width)
        self._place(self._largest_scale())

    def _place(self, scale: float) -> float:
        """Place the bars at `scale` characters a second, or more. Returns the whole length."""
        ending: dict[float, list[_Bar]] = defaultdict(list)
        for bar in self.bars:
            ending[bar.end].append(bar)
        times = sorted({*ending, *(bar.start for bar in self.bars)})
        self._places = places = {times[0]: 0.0}
        for before, now in itertools.pairwise(times):
            ends = (places[bar.start] + bar.least for bar in ending.get(now, ()))
            places[now] = max([places[before] + scale * (now - before), *ends])
        for bar in self.bars:
            bar.left, bar.right = places[bar.start], places[bar.end]
        return places[times[-1]]

    def _largest_scale(self) -> float:
        room = self.rows * self.width
        low, high = 0.0, room / (max(self._places) - min(self._places))
        for _ in range(10):
            middle = (low + high) / 2
            low, high = (middle, high) if self._place(middle) <= room else (low, middle)
        return low

    def _pieces(self, row: int, lane: int) -> list[tuple[_Bar, float, float, str]]:
        """A lane's bars in one row, each with its ends and its text. A label is never cut."""
        start, pieces = row * self.width, []
        for bar in self.bars:
            left, right = bar.left - start, min(bar.right - start, self.width)
            if bar.lane == lane and 0 <= left < self.width:
                pieces.append((bar, left, max(right, left + bar.least), bar.label))
            elif bar.lane == lane and left < 0 and right >= 3:
                pieces.append((bar, 0, right, f"… {bar.label}" if right > bar.least + 2 else "…"))
        return pieces

    def _ticks(self, row: int) -> list[tuple[float, str]]:
        """The times of some starts and ends. They are unevenly spaced, as time is stretched."""
        ticks: list[tuple[float, str]] = []
        digits = 3 if max(self._places) < 10 else 1
        for time, place in self._places.items():
            place -= row * self.width
            if (ticks[-1][0] + 14 if ticks else 0) <= place <= self.width:
                ticks.append((place, f"{time:.{digits}f} s"))
        return ticks

    def lines(self) -> list[str]:
        lines, margin = [], len(f"worker {self.lanes - 1}  ")
        for row in range(self.rows):
            for lane in range(self.lanes):
                line = ""
                for _, left, right, text in self._pieces(row, lane):
                    line = line.ljust(round(left))
                    line += f"[{text}".ljust(round(right) - len(line) - 1) + "]"
                lines.append((f"worker {lane}".ljust(margin) + line).rstrip())
            axis = ""
            for place, text in self._ticks(row):
                axis = axis.ljust(round(place)) + f"^{text}"
            lines += [" " * margin + axis] if axis else []
        return lines

    def html(self) -> Markup:
        rows = []
        for row in range(self.rows):
            for lane in range(self.lanes):
                bars = [_drawn(*piece) for piece in self._pieces(row, lane)]
                rows.append(self._band(f"worker {lane}", bars))
            ticks = [
                tag("span", "tick faint", f"{text} ", style=_pixels(left=place))
                for place, text in self._ticks(row)
            ]
            rows.append(self._band("", ticks))
        return tag("div", "wide", tag("table", "records grid", *rows))

    def _band(self, name: str, children: Sequence[Markup]) -> Markup:
        size = f"{_pixels(width=self.width + 8)};height:{_LANE_PIXELS}px"
        band = tag("td", "cell", tag("div", "band", *children, style=size))
        return tag("tr", "plain", tag("td", "cell", name), band)


def _lanes(attempts: Sequence[Numbered]) -> list[list[Numbered]]:
    """As many lanes as attempts ever ran at once. A new worker takes over an idle lane."""
    lanes: list[list[Numbered]] = []
    lane_of: dict[str, list[Numbered]] = {}
    for attempt in attempts:
        start, worker = attempt.report.start, attempt.report.worker
        lane = lane_of.get(worker)
        if lane is None or lane[-1].end > start:
            idle = (each for each in lanes if each[-1].end <= start)
            if (lane := max(idle, key=lambda each: each[-1].end, default=None)) is None:
                lanes.append(lane := [])
        lane.append(attempt)
        if worker:
            lane_of[worker] = lane
    return lanes


def _bars(
    lane: int, attempts: Sequence[Numbered], grouping: Callable[[Numbered], Hashable]
) -> list[_Bar]:
    groups = itertools.groupby(attempts, lambda each: grouping(each) if each.is_ordinary else each)
    return [_Bar(lane, list(together)) for _, together in groups]


def _label(attempts: Sequence[Numbered]) -> str:
    first, last = attempts[0], attempts[-1]
    if first is last:
        words = [f"{first.stage_number}.{first.report.task}"]
        words[0] += "" if first.is_ordinary else f"#{first.number}"
        words += ["copy"] if first.report.speculative else []
        return " ".join(words + ([] if first.outcome == "committed" else [first.outcome]))
    if first.stage is last.stage:
        return f"stage {first.stage_number} ×{len(attempts):,}"
    if first.stage.round is None or first.stage.loop != last.stage.loop:
        return f"stages {first.stage_number}-{last.stage_number}"
    if first.stage.round == last.stage.round:
        return f"round {first.stage.round}"
    return f"rounds {first.stage.round}-{last.stage.round}"


def _drawn(bar: _Bar, left: float, right: float, text: str) -> Markup:
    first = bar.attempts[0]
    title = f"{len(bar.attempts):,} attempts"
    if len(bar.attempts) == 1:
        on = f", on {first.report.worker}" if first.report.worker else ""
        title = f"attempt {first.number} at {first.task_name}{on}"
    colour = _MISHAPS.get(first.outcome, _REDUCER if first.stage.reduces else _MAPPER)
    return tag(
        "span",
        "bar copy" if first.report.speculative else "bar",
        f"{text} ",  # the space parts the labels where styles are dropped
        title=f"{title}: {first.outcome} after {duration(bar.end - bar.start)}",
        style=f"{_pixels(left=left, width=right - left - 0.25)};background-color:{colour}",
    )


def _pixels(**characters: float) -> str:
    return ";".join(f"{name}:{n * _CHARACTER_PIXELS:.1f}px" for name, n in characters.items())
