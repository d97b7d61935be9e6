"""What a run's history says in words: its mishaps, its slowest task and its hot keys."""

from __future__ import annotations

import statistics
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from mrcore.inspect.attempts import Numbered
from mrcore.inspect.text import plural, short

FEWEST_RECORDS, TIMES_OTHER_KEYS = 10, 3
"""A hot key has at least so many records, and so many times the mean of the other keys."""

LEAST_SHARE, LEAST_OVERLOAD = 0.1, 1.2
"""A hot key has this share of its stage's records, or half of one reducer's due. If there are
several reducers, the key's own reads this many times their mean."""


def mishaps(attempts: Sequence[Numbered]) -> list[str]:
    """A sentence for each attempt that failed, was stopped, lost its output or was a copy."""
    return [_mishap(a) for a in attempts if a.outcome != "committed" or a.report.speculative]


def _mishap(attempt: Numbered) -> str:
    subject = f"Attempt {attempt.number} at {attempt.task_name}"
    if attempt.report.speculative:
        subject += ", a speculative copy,"
    took = duration(attempt.end - attempt.report.start)
    if attempt.outcome == "committed":
        return f"{subject} won after {took}."
    what = {
        "failed": f"failed after {took}",
        "timed out": f"timed out after {took}",
        "stopped": f"was stopped after {took}",
        "input lost": "could not read its input",
        "output lost": "was committed, but had to be run again",
    }[attempt.outcome]
    cause = f": {short(attempt.report.error, 240).rstrip('.')}" if attempt.report.error else ""
    if attempt.winner:
        sequel = f"Attempt {attempt.winner} won"
    elif attempt.outcome == "stopped":
        sequel = "The run had enough records without this task"
    else:
        sequel = "No attempt won, so the task was left out"
    return f"{subject} {what}{cause}. {sequel}."


def slowest_task(attempts: Sequence[Numbered]) -> list[str]:
    """One sentence, or none if nothing ran. A failure's time says nothing about its task's."""
    timed = [a for a in attempts if a.outcome not in ("failed", "input lost")]
    if not timed:
        return []
    slowest = max(timed, key=lambda attempt: attempt.seconds)
    text = f"The slowest was {slowest.task_name}: {duration(slowest.seconds)}"
    task = slowest.report.task
    if slowest.stage.loads and slowest.winner:
        text += f" for {plural(slowest.stage.loads[task], 'record')}"
    others = [a.seconds for a in timed if a.stage is slowest.stage and a.report.task != task]
    if others:
        text += f". The median of its stage's other tasks was {duration(statistics.median(others))}"
    return [f"{text}."]


class HotKey(NamedTuple):
    key: str
    records: int
    attempt: Numbered
    """The attempt at the reducer that got the key."""

    @property
    def share(self) -> float:
        return self.records / self.attempt.stage.records_in


def hot_keys(attempts: Sequence[Numbered]) -> list[tuple[HotKey, str]]:
    """Each stage's hot key, with a sentence. A key that is hot in many rounds is reported once."""
    by_stage: dict[int, list[Numbered]] = defaultdict(list)
    for attempt in attempts:
        if attempt.outcome == "committed" and attempt.report.activity.largest_keys:
            by_stage[attempt.stage_number].append(attempt)
    alike: dict[object, list[HotKey]] = defaultdict(list)
    for number in sorted(by_stage):
        if hot := _hot_key(by_stage[number]):
            stage = hot.attempt.stage
            alike[number if stage.round is None else (stage.loop, hot.key)].append(hot)
    told = []
    for some in alike.values():
        worst = max(some, key=lambda hot: hot.share)
        rounds = len({hot.attempt.stage.round for hot in some})
        again = f" It was hot in {rounds:,} rounds of that loop." if rounds > 1 else ""
        told.append((worst, _skew(worst) + again))
    return told


def _hot_key(reducers: Sequence[Numbered]) -> HotKey | None:
    """The largest key of a stage, if it is hot."""
    hot = max(map(_largest_key, reducers), key=lambda each: each.records)
    stage = hot.attempt.stage
    largest = [each for attempt in reducers for each in attempt.report.activity.largest_keys]
    other_keys = max(sum(each.keys for each in largest) - 1, 1)
    mean_of_others = (stage.records_in - hot.records) / other_keys
    overload = stage.loads[hot.attempt.report.task] * stage.tasks / stage.records_in
    is_hot = (
        hot.records >= max(FEWEST_RECORDS, TIMES_OTHER_KEYS * mean_of_others)
        and hot.share >= min(LEAST_SHARE, 0.5 / stage.tasks)
        and (stage.tasks == 1 or overload >= LEAST_OVERLOAD)
    )
    return hot if is_hot else None


def _largest_key(attempt: Numbered) -> HotKey:
    """A join's reducer reads two shuffles, and one key may be the largest of both."""
    records: Counter[str] = Counter()
    for largest in attempt.report.activity.largest_keys:
        records[_key_text(largest.key)] += largest.records
    return HotKey(*records.most_common(1)[0], attempt)


def _skew(hot: HotKey) -> str:
    stage, reducer = hot.attempt.stage, hot.attempt.report.task
    text = (
        f"The hot key {hot.key} has {hot.share:.0%} of its stage's records, "
        f"{hot.records:,} of {stage.records_in:,}. They went to {hot.attempt.task_name}"
    )
    if stage.tasks == 1:
        return f"{text}, the only reducer."
    overload = stage.loads[reducer] * stage.tasks / stage.records_in
    return f"{text}, which read {overload:.1f} times the mean of the {stage.tasks:,} reducers."


def _key_text(key: object) -> str:
    if isinstance(key, bytes):
        key = key.decode(errors="backslashreplace")
    return f'"{short(key, 60)}"' if isinstance(key, str) and key else short(key, 60)


def duration(seconds: float) -> str:
    """A short time in milliseconds, so that it never reads as none.

    >>> duration(0.0004), duration(0.02), duration(12.345)
    ('0.4 ms', '20 ms', '12.35 s')
    """
    return f"{seconds * 1000:.2g} ms" if seconds < 0.0995 else f"{seconds:.2f} s"
