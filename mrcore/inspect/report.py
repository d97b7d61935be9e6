"""A run's report: its stages, its attempts over time, its reducers' loads and its counters."""

from __future__ import annotations

import heapq
import itertools
import math
from collections import Counter
from collections.abc import Mapping, Sequence

from mrcore.engine.attempt import BUILT_IN
from mrcore.engine.run.history import AttemptReport, StageReport
from mrcore.inspect.markup import Markup, tag, view
from mrcore.inspect.table import Table
from mrcore.inspect.text import plural, short
from mrcore.units import format_size

Counters = Mapping[str, Mapping[str, int]]

MOST_BARS = 2000
"""The most ordinary attempts that a timeline draws singly. With more, a stage is one bar."""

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

_MOST_LOADS = 16
_TIMELINE_PIXELS, _LOAD_PIXELS = 440, 140


def run_text(stages: Sequence[StageReport], counters: Counters, missing: Sequence[str]) -> str:
    lines = [_title(stages), *_warnings(missing), *(_stages(stages, 48).lines() if stages else ())]
    if mishaps := _mishaps(stages):
        lines.append("attempts: " + ", ".join(f"{n} {kind}" for kind, n in mishaps.items()))
    own = _counters({group: names for group, names in counters.items() if group != BUILT_IN})
    return "\n".join(lines + (own.lines() if own.rows else []))


def run_html(stages: Sequence[StageReport], counters: Counters, missing: Sequence[str]) -> str:
    parts = [tag("div", "title", tag("b", "", _title(stages)))]
    parts += [tag("div", "note", warning) for warning in _warnings(missing)]
    parts += [tag("div", "wide", _stages(stages, 120).html(striped=True))] if stages else []
    panels = [_panel("Task attempts", *_timeline(stages))] if _attempts(stages) else []
    for number, stage in enumerate(stages, 1):
        if stage.reduces and stage.round is None:
            panels.append(_panel(f"Load on each reducer, stage {number}", *_loads(stage.loads)))
    if own := {group: names for group, names in counters.items() if group != BUILT_IN}:
        panels.append(_panel("Counters", _counters(own).html()))
    if BUILT_IN in counters:
        table = _counters({BUILT_IN: counters[BUILT_IN]}).html()
        panels.append(tag("details", "card", tag("summary", "", "The engine's counters"), table))
    return view(*parts, tag("div", "wrapped", *panels))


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
    """Numbered stages. A loop's are summed by round, and a long loop's middle rounds together."""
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
    return Table(names, rows, numeric=range(7), wrapped=[7])


def _counters(counters: Counters) -> Table:
    rows = [
        [short(group), short(name), f"{count:,}"]
        for group, names in counters.items()
        for name, count in names.items()
    ]
    return Table(["group", "counter", "count"], rows, numeric=[2])


def _panel(title: str, *children: Markup) -> Markup:
    return tag("div", "card", tag("div", "title", tag("b", "", title)), *children)


def _chart(names: Sequence[str], rows: Sequence[Sequence[str]], numeric: Sequence[int]) -> Markup:
    """A table whose last column has bars. The others say the same in figures."""

    def row(name: str, kind: str, cells: Sequence[str]) -> Markup:
        kinds = [f"{kind} {'number' if at in numeric else ''}" for at in range(len(cells))]
        return tag("tr", "plain", *(tag(name, *each) for each in zip(kinds, cells, strict=True)))

    body = [row("td", "cell", cells) for cells in rows]
    return tag("table", "records grid", row("th", "cell head", [*names, ""]), *body)


def _timeline(stages: Sequence[StageReport]) -> list[Markup]:
    """A band for each stage, in which attempts that overlap get lanes of their own."""
    span = max(max(a.end or a.start for a in _attempts(stages)), 1e-3)
    crowded = len(_attempts(stages)) > MOST_BARS
    rows = []
    for label, stage in _by_round(stages):
        if not (attempts := stage.attempts):
            continue
        start, end = attempts[0].start, max(a.end or a.start for a in attempts)
        if crowded:
            whole = AttemptReport(-1, start, end, "committed")
            attempts = [whole, *(a for a in attempts if a.speculative or a.outcome != "committed")]
        rows.append([label, f"{start:.2f} s", f"{end:.2f} s", _band(attempts[:MOST_BARS], span)])
    counts = Counter(committed=sum(a.outcome == "committed" for a in _attempts(stages)))
    legend = [_legend(kind, count) for kind, count in (counts + _mishaps(stages)).items()]
    return [_chart(["stage", "from", "to"], rows, numeric=range(3)), tag("div", "", *legend)]


def _band(attempts: Sequence[AttemptReport], span: float) -> Markup:
    lanes = _lanes(attempts)
    lane_height, scale = min(16, 160 / (max(lanes) + 1)), _TIMELINE_PIXELS / span
    bars = []
    for attempt, lane in zip(attempts, lanes, strict=True):
        width = max(((attempt.end or span) - attempt.start) * scale - 1, 2)
        place = _pixels(
            left=attempt.start * scale,
            top=2 + lane * lane_height,
            width=width,
            height=lane_height * 0.85,
        )
        bars.append(_bar(attempt, place))
    size = _pixels(width=_TIMELINE_PIXELS, height=2 + (max(lanes) + 1) * lane_height)
    return tag("div", "band", *bars, style=size)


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


def _bar(attempt: AttemptReport, place: str) -> Markup:
    colour, sign = _LOOKS.get(attempt.outcome, _LOOKS["stopped"])
    task = f"task {attempt.task}" if attempt.task >= 0 else "all tasks"
    copy = ", speculative" if attempt.speculative else ""
    seconds = (attempt.end or attempt.start) - attempt.start
    return tag(
        "span",
        f"bar {'sign' if sign else ''} {'copy' if attempt.speculative else ''}",
        sign,
        title=f"{task}{copy}: {attempt.outcome} after {seconds:.2f} s",
        style=f"{place};background-color:{colour}",
    )


def _legend(kind: str, count: int) -> Markup:
    colour, sign = _LOOKS.get(kind, ("transparent", ""))
    look = "swatch sign" if kind in _LOOKS else "swatch copy"
    swatch = tag("span", look, sign, style=f"background-color:{colour}")
    return tag("span", "legend", swatch, f" {count:,} {kind} ")


def _loads(loads: Sequence[int]) -> list[Markup]:
    """A bar for each reducer or, where there are many, for the busiest of each few."""
    most, mean = max(loads), sum(loads) / len(loads)
    step = math.ceil(len(loads) / _MOST_LOADS)
    rows = []
    for first in range(0, len(loads), step):
        some = loads[first : first + step]
        label = str(first) if len(some) == 1 else f"{first}-{first + len(some) - 1}"
        size = _pixels(width=_LOAD_PIXELS * max(some) / max(most, 1))
        bar = tag("span", "swatch", style=f"{size};background-color:{_LOOKS['committed'][0]}")
        rows.append([label, f"{max(some):,}", bar])
    names = ["reducer", "records"] if step == 1 else ["reducers", "most records"]
    skew = f", {most / mean:.1f} × the mean" if mean and len(loads) > 1 else ""
    summary = tag("div", "faint", f"The busiest reads {plural(most, 'record')}{skew}.")
    return [_chart(names, rows, numeric=range(2)), summary]


def _pixels(**lengths: float) -> str:
    return ";".join(f"{name}:{length:.1f}px" for name, length in lengths.items())
