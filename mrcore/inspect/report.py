"""A run's report: its stages, its attempts over time, its reducers' loads and its counters."""

from __future__ import annotations

import heapq
import itertools
from collections import Counter
from collections.abc import Mapping, Sequence

from mrcore.base.attempt import BUILT_IN
from mrcore.base.units import format_size
from mrcore.inspect.markup import Markup, tag, view
from mrcore.inspect.table import Table
from mrcore.inspect.text import plural, short
from mrcore.runtime.report import AttemptReport, StageReport

Counters = Mapping[str, Mapping[str, int]]

MOST_BARS = 2000
"""The most plain attempts that a timeline draws one by one. Past it, a stage is one bar."""

MOST_ROUNDS = 8
"""The most rounds of a loop that are shown one by one."""

_LOOKS = {
    "committed": ("#3b8fe0", ""),
    "failed": ("#e5484d", "✕"),
    "timed out": ("#e69f00", "◷"),
    "input lost": ("#b06ae0", "?"),
    "stopped": ("#8d8d8d", "■"),
}
"""The colour of each outcome, and a sign for those who cannot tell the colours apart."""

_DASHED = {"stroke": "currentColor", "stroke-width": 1.5, "stroke-dasharray": "4 2"}
_LEFT, _WIDTH = 76, 660


def run_text(stages: Sequence[StageReport], counters: Counters, missing: Sequence[str]) -> str:
    lines = [_title(stages), *_warnings(missing), *(_stages(stages, 48).lines() if stages else ())]
    if mishaps := _mishaps(stages):
        lines.append("attempts: " + ", ".join(f"{n} {kind}" for kind, n in mishaps.items()))
    own = _counters({group: names for group, names in counters.items() if group != BUILT_IN})
    return "\n".join(lines + (own.lines() if own.rows else []))


def run_html(stages: Sequence[StageReport], counters: Counters, missing: Sequence[str]) -> str:
    parts = [tag("div", "title", tag("b", "", _title(stages)))]
    parts += [tag("div", "note", warning) for warning in _warnings(missing)]
    parts += [tag("div", "wide", _stages(stages, 72).html())] if stages else []
    panels = [_panel("Task attempts", *_timeline(stages))] if _attempts(stages) else []
    for number, stage in enumerate(stages, 1):
        if stage.reduces and stage.round is None:
            panels.append(_panel(f"Load on each reducer, stage {number}", *_loads(stage.loads)))
    if own := {group: names for group, names in counters.items() if group != BUILT_IN}:
        panels.append(_panel("Counters", _counters(own).html()))
    if BUILT_IN in counters:
        table = _counters({BUILT_IN: counters[BUILT_IN]}).html()
        panels.append(tag("details", "card", tag("summary", "", "The engine's counters"), table))
    return view(*parts, tag("div", "panels", *panels))


def _title(stages: Sequence[StageReport]) -> str:
    start = min((attempt.start for attempt in _attempts(stages)), default=0)
    end = max((attempt.end or start for attempt in _attempts(stages)), default=0)
    shuffled = format_size(sum(stage.bytes_shuffled for stage in stages))
    counted = plural(len(stages), "stage")
    numbers = itertools.groupby(stage.round for stage in stages)
    if rounds := sum(number is not None for number, _ in numbers):
        counted += f", {plural(rounds, 'round')}"
    return f"Run: {counted}, {shuffled} shuffled, {end - start:.2f} s"


def _by_round(stages: Sequence[StageReport]) -> list[tuple[str, StageReport]]:
    """Each stage with its number, but a loop's stages summed by round, and a long loop's middle."""
    rows: list[tuple[str, StageReport]] = []
    numbered = enumerate(stages, 1)
    for in_loop, some in itertools.groupby(numbered, lambda each: each[1].round is not None):
        if not in_loop:
            rows += [(str(number), stage) for number, stage in some]
            continue
        by_round = itertools.groupby((stage for _, stage in some), lambda stage: stage.round)
        rounds = [list(of_round) for _, of_round in by_round]
        if len(rounds) > MOST_ROUNDS:
            middle = slice(MOST_ROUNDS // 2, 1 - MOST_ROUNDS // 2)
            rounds[middle] = [[stage for of_round in rounds[middle] for stage in of_round]]
        for together in rounds:
            first, last = together[0].round, together[-1].round
            label = f"round {first}" if first == last else f"rounds {first}-{last}"
            rows.append((label, _summed(together)))
    return rows


def _summed(stages: Sequence[StageReport]) -> StageReport:
    attempts = sorted(_attempts(stages), key=lambda attempt: attempt.start)
    return StageReport(
        plural(len(stages), "stage"),
        sum(stage.tasks for stage in stages),
        records_in=sum(stage.records_in for stage in stages),
        records_shuffled=sum(stage.records_shuffled for stage in stages),
        bytes_shuffled=sum(stage.bytes_shuffled for stage in stages),
        records_out=sum(stage.records_out for stage in stages),
        seconds=max(a.end or 0 for a in attempts) - attempts[0].start if attempts else 0,
        attempts=attempts,
    )


def _warnings(missing: Sequence[str]) -> list[str]:
    left_out = f"{plural(len(missing), 'split')} left out: {short(', '.join(missing), 200)}"
    return [f"INCOMPLETE, with {left_out}"] if missing else []


def _attempts(stages: Sequence[StageReport]) -> list[AttemptReport]:
    return [attempt for stage in stages for attempt in stage.attempts]


def _mishaps(stages: Sequence[StageReport]) -> Counter[str]:
    attempts = _attempts(stages)
    counts = Counter(a.outcome for a in attempts if a.outcome != "committed")
    return counts + Counter(speculative=sum(attempt.speculative for attempt in attempts))


def _stages(stages: Sequence[StageReport], width: int) -> Table:
    names = [
        "stage",
        "tasks",
        "records in",
        "shuffled",
        "bytes shuffled",
        "out",
        "seconds",
        "steps",
    ]
    rows = [
        [
            label,
            f"{s.tasks:,} ({s.tasks_resumed:,} resumed)" if s.tasks_resumed else f"{s.tasks:,}",
            f"{s.records_in:,}",
            f"{s.records_shuffled:,}",
            format_size(s.bytes_shuffled),
            f"{s.records_out:,}",
            f"{s.seconds:.2f}",
            short(s.name, width),
        ]
        for label, s in _by_round(stages)
    ]
    return Table(names, rows, numeric=range(7))


def _counters(counters: Counters) -> Table:
    rows = [
        [short(group), short(name), f"{count:,}"]
        for group, names in counters.items()
        for name, count in names.items()
    ]
    return Table(["group", "counter", "count"], rows, numeric=[2])


def _panel(title: str, *children: Markup) -> Markup:
    return tag("div", "card", tag("div", "title", tag("b", "", title)), *children)


def _timeline(stages: Sequence[StageReport]) -> list[Markup]:
    """A band for each stage, in which attempts that overlap get lanes of their own."""
    span = max(max(a.end or a.start for a in _attempts(stages)), 1e-3)
    scale, crowded = (_WIDTH - _LEFT - 4) / span, len(_attempts(stages)) > MOST_BARS
    shapes, top = [], 2.0
    for label, stage in _by_round(stages):
        attempts = stage.attempts
        if crowded and attempts:
            whole = AttemptReport(
                -1, attempts[0].start, max(a.end or 0 for a in attempts), "committed"
            )
            attempts = [whole, *(a for a in attempts if a.speculative or a.outcome != "committed")]
        lanes = _lanes(attempts := attempts[:MOST_BARS])
        count = max(lanes, default=0) + 1
        height = min(16, 160 / count)
        shapes.append(_label(0, top + 11, f"stage {label}" if label.isdigit() else label))
        for attempt, lane in zip(attempts, lanes, strict=True):
            width = max(((attempt.end or span) - attempt.start) * scale - 1, 2)
            shapes += _bar(
                attempt, _LEFT + attempt.start * scale, top + lane * height, width, height
            )
        top += max(count * height, 16) + 6
    shapes.append(_box(_LEFT, top, _WIDTH - _LEFT - 4, 1, fill="#888"))
    for step, anchor in enumerate(["start", "middle", "middle", "middle", "end"]):
        seconds = span * step / 4
        shapes.append(_label(_LEFT + seconds * scale, top + 14, f"{seconds:.3g} s", anchor))
    counts = Counter(committed=sum(a.outcome == "committed" for a in _attempts(stages)))
    legend = [_legend(kind, count) for kind, count in (counts + _mishaps(stages)).items()]
    return [_svg(_WIDTH, top + 18, "Task attempts over time", shapes), tag("div", "", *legend)]


def _lanes(attempts: Sequence[AttemptReport]) -> list[int]:
    """For each attempt, in the order that they start, the first lane that is free."""
    busy: list[tuple[float, int]] = []
    free: list[int] = []
    lanes = []
    for attempt in attempts:
        while busy and busy[0][0] <= attempt.start:
            heapq.heappush(free, heapq.heappop(busy)[1])
        lanes.append(heapq.heappop(free) if free else len(busy))
        heapq.heappush(busy, (attempt.end or float("inf"), lanes[-1]))
    return lanes


def _bar(attempt: AttemptReport, x: float, y: float, width: float, lane: float) -> list[Markup]:
    colour, sign = _LOOKS.get(attempt.outcome, _LOOKS["stopped"])
    task = f"task {attempt.task}" if attempt.task >= 0 else "all tasks"
    copy = ", speculative" if attempt.speculative else ""
    seconds = (attempt.end or attempt.start) - attempt.start
    hint = tag("title", "", f"{task}{copy}: {attempt.outcome} after {seconds:.2f} s")
    outline = _DASHED if attempt.speculative else {}
    shapes = [_box(x, y, width, lane * 0.85, hint, fill=colour, rx=2, **outline)]
    text = f"{sign} {attempt.task}".strip()
    if lane > 12 and attempt.task >= 0 and width > 7 * len(text) + 2:
        shapes.append(_label(x + width / 2, y + 11, text, "middle", "#000"))
    return shapes


def _legend(kind: str, count: int) -> Markup:
    colour, sign = _LOOKS.get(kind, ("", ""))
    look = f"background:{colour};color:#000" if colour else "border:1.5px dashed"
    swatch = tag("span", "swatch", sign, style=look)
    return tag("span", "legend", swatch, f" {count:,} {kind} ")


def _loads(loads: Sequence[int]) -> list[Markup]:
    """A bar for each reducer."""
    most, mean, width, height = max(loads), sum(loads) / len(loads), 280, 70
    step, scale = min(width / len(loads), 56), height / max(most, 1)
    shapes = [_box(0, 14 + height, step * len(loads), 1, fill="#888")]
    for at, load in enumerate(loads):
        hint = tag("title", "", f"reducer {at}: {plural(load, 'record')}")
        top, middle = 14 + height - load * scale, (at + 0.5) * step
        shapes.append(_box((at + 0.1) * step, top, step * 0.8, load * scale, hint, fill="#3b8fe0"))
        if step > 6.5 * len(f"{most:,}"):
            shapes.append(_label(middle, top - 3, f"{load:,}", "middle"))
        if step > 16:
            shapes.append(_label(middle, height + 27, str(at), "middle"))
    skew = f", {most / mean:.1f} × the mean" if mean and len(loads) > 1 else ""
    summary = tag("div", "faint", f"The busiest reads {plural(most, 'record')}{skew}.")
    return [_svg(width, height + 30, "Records that each reducer read", shapes), summary]


def _svg(width: float, height: float, label: str, shapes: Sequence[Markup]) -> Markup:
    size = {"width": width, "height": round(height), "viewBox": f"0 0 {width} {round(height)}"}
    return tag("svg", "", *shapes, role="img", **size, **{"aria-label": label, "font-size": 11})


def _box(x: float, y: float, width: float, height: float, *hint: Markup, **look: object) -> Markup:
    place = {"x": x, "y": y, "width": width, "height": height}
    return tag("rect", "", *hint, **{name: round(n, 2) for name, n in place.items()}, **look)


def _label(
    x: float, y: float, text: str, anchor: str = "start", fill: str = "currentColor"
) -> Markup:
    return tag("text", "", text, x=round(x, 1), y=round(y, 1), fill=fill, **{"text-anchor": anchor})
