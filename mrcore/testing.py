"""Property checks for your own job or aggregator. They need the `testing` extra.

Each takes a pattern and its `records`: a Hypothesis strategy for one record, or a list of samples
to draw from. A check that fails raises `AssertionError` with a small counter-example.

>>> from mrcore import Job
>>> class Total(Job):
...     def map(self, record):
...         yield None, record["n"]
...     def combine(self, key, values):
...         yield sum(values)
...     def reduce(self, key, values):
...         yield {"total": sum(values)}
>>> check_combiner(Total(), [{"n": 1}, {"n": 5}])
"""

from __future__ import annotations

import copy
import functools
import math
import random
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from mrcore.api.aggregator import Aggregator
from mrcore.api.engine import Engine
from mrcore.api.job import Job
from mrcore.api.pattern import Pattern
from mrcore.api.sources import from_records
from mrcore.arrays.batches import Batch, Batches, concat
from mrcore.arrays.kernels.gather import take
from mrcore.arrays.kernels.groups import Groups
from mrcore.arrays.kernels.sorting import key_codes, sort_order
from mrcore.arrays.python import Record, to_batch, to_records, typed
from mrcore.arrays.values.keys import encode_key
from mrcore.engine.plan.steps import Task
from mrcore.job.template import Template

try:
    import hypothesis
    from hypothesis import strategies as st
except ImportError as error:
    raise ImportError(
        "mrcore.testing needs Hypothesis. Install mrpatterns with its `testing` extra, "
        "or run `pip install hypothesis`."
    ) from error

__all__ = ["check_combiner", "check_same_answer"]

Records = st.SearchStrategy[Any] | Sequence[Record]

_MOST_RECORDS = 12


def check_combiner(
    pattern: Job | Aggregator, records: Records, *, examples: int = 100, tolerance: float = 1e-9
) -> None:
    """Check that the reducer's answer is the same whichever values were combined, however often.

    Floats may differ by `tolerance`, relative or absolute.
    """
    if not isinstance(pattern, Job | Aggregator):
        raise TypeError(f"check_combiner takes a Job or an Aggregator, not {pattern!r}.")

    def fault(rows: list[Record]) -> str | None:
        if isinstance(pattern, Job):
            cases = _job_cases(pattern, rows)
        else:
            cases = _aggregator_cases(pattern, rows)
        for case in cases:
            expected = case.reduce(case.values)
            for how, answer in _combinations(case):
                if not _close(got := _outcome(answer), expected, tolerance):
                    title = f"{type(pattern).__name__}.combine changes the answer."
                    facts = {"records": rows, **case.facts, "expected": expected}
                    return _report(title, facts | {"combining": how, "gives": got})
        return None

    _search(fault, examples, _lists(records, least=1))


def check_same_answer(
    pattern: Pattern,
    records: Records,
    *,
    reference: Callable[[list[Record]], Iterable[Record]] | None = None,
    examples: int = 100,
    tolerance: float = 1e-9,
) -> None:
    """Check that splits, partitions and spills do not change which records come out.

    The answer to match is that of `reference`, a plain function of all the records, or else that
    of one mapper and one reducer. Floats may differ by `tolerance`, relative or absolute.
    """
    if not isinstance(pattern, Pattern):
        raise TypeError(f"check_same_answer takes a pattern, not {pattern!r}.")

    def run(rows: list[Record], splits: int, partitions: int, memory: int | None) -> list[Record]:
        with Engine(partitions=partitions, memory=memory, backend="inline", attempts=1):
            return pattern(from_records(rows, splits)).collect()

    def fault(rows: list[Record], splits: int, partitions: int, memory: int | None) -> str | None:
        expected = list(reference(copy.deepcopy(rows))) if reference else run(rows, 1, 1, None)
        got = _outcome(lambda: run(rows, splits, partitions, memory))
        if isinstance(got, list) and _same_records(got, expected, tolerance):
            return None
        problem = "differs from the reference" if reference else "depends on how it is run"
        how = f"{splits=}, {partitions=}, {memory=}"
        facts = {"records": rows, "expected": expected, "run with": how, "gives": got}
        return _report(f"The answer of {type(pattern).__name__} {problem}.", facts)

    shape = st.integers(1, 4), st.integers(1, 3), st.sampled_from([None, 300])
    _search(fault, examples, _lists(records, least=0), *shape)


@dataclass
class _Case:
    """Values on their way to a reducer, and the two functions that they may meet."""

    values: list[Any]
    combine: Callable[[list[Any]], list[Any]]
    reduce: Callable[[list[Any]], list[Record]]
    facts: dict[str, Any]


def _job_cases(job: Job, rows: list[Record]) -> Iterator[_Case]:
    """A case for each key. Each call has its own copies, as it would in a task of its own."""
    template = Template.of(job, Job, None)

    def attempt(phase: str, work: Callable[[Any], Iterable[Any] | None], ends: bool) -> list[Any]:
        def results(task: Any, _: Batches) -> Iterator[Any]:
            yield from work(task) or ()
            yield from (task.teardown() or ()) if ends else ()

        return [copy.deepcopy(result) for result in template.attempt(phase, results, iter(()))]

    def call(method: str, key: Any, values: list[Any]) -> list[Any]:
        given = iter(copy.deepcopy(values))
        if method == "combine":
            return attempt("map", lambda task: task.combine(key, given), ends=False)
        return attempt("reduce", lambda task: task.reduce(task.group_key(key), given), ends=True)

    def pairs(task: Any) -> Iterator[Any]:
        return (pair for row in copy.deepcopy(rows) for pair in task.map(row) or ())

    groups: dict[bytes, tuple[Any, list[Any]]] = {}
    for key, value in attempt("map", pairs, ends=True):
        groups.setdefault(encode_key(key), (key, []))[1].append(value)
    for key, values in groups.values():
        combine, reduce = (functools.partial(call, phase, key) for phase in ("combine", "reduce"))
        yield _Case(values, combine, reduce, {"key": key, "values": values})


def _aggregator_cases(aggregator: Aggregator, rows: list[Record]) -> Iterator[_Case]:
    """One case, with the state of each record as a value."""
    by = [*aggregator._keys(), *aggregator.within]

    def combine(states: list[Batch]) -> list[Batch]:
        batch = concat(states)
        return [aggregator._combiner(Groups(take(batch, sort_order(key_codes(batch, by))), by))]

    def reduce(states: list[Batch]) -> list[Record]:
        batches = aggregator._reducer(Task(), iter(combine(states)))
        return [record for batch in batches for record in to_records(batch)]

    states = concat(list(aggregator._mapper(Task(), iter([typed(to_batch(rows))]))))
    yield _Case([states[at : at + 1] for at in range(len(rows))], combine, reduce, {})


def _combinations(case: _Case) -> Iterator[tuple[str, Callable[[], list[Record]]]]:
    """Ways that the engine may combine the values, each with a function for its answer."""

    def answer(cut: int, left: bool, right: bool, again: bool) -> list[Record]:
        first, last = case.values[:cut], case.values[cut:]
        if left:
            first = case.combine(first)
        if right:
            last = case.combine(last)
        values = first + last
        return case.reduce(case.combine(values) if again and values else values)

    count = len(case.values)
    for again, then in (False, ""), (True, ", then what that leaves"):
        yield f"all {count}{then}", functools.partial(answer, count, True, False, again)
        for cut in range(1, count):
            first, last = f"the first {cut}", f"the last {count - cut}"
            yield first + then, functools.partial(answer, cut, True, False, again)
            yield last + then, functools.partial(answer, cut, False, True, again)
            yield f"{first} and {last}{then}", functools.partial(answer, cut, True, True, again)


def _lists(records: Records, least: int) -> st.SearchStrategy[list[Record]]:
    if not isinstance(records, st.SearchStrategy):
        samples = list(records)
        if not samples or not all(isinstance(sample, Mapping) for sample in samples):
            raise TypeError("records takes a Hypothesis strategy for one dict, or a list of dicts.")
        records = st.sampled_from(samples)
    return st.lists(records, min_size=least, max_size=_MOST_RECORDS)


def _search(fault: Callable[..., str | None], examples: int, *arguments: Any) -> None:
    """Raise the smallest fault that Hypothesis finds. Every run tries the same examples."""
    phases = hypothesis.Phase.generate, hypothesis.Phase.shrink
    settings = hypothesis.settings(
        max_examples=examples, phases=phases, database=None, deadline=None
    )
    try:
        found = hypothesis.find(
            st.tuples(*arguments),
            lambda drawn: fault(*drawn) is not None,
            settings=settings,
            random=random.Random(0),
        )
    except hypothesis.errors.NoSuchExample:
        return
    raise AssertionError(fault(*found) or f"The answer changes from run to run on {found[0]}.")


def _outcome(answer: Callable[[], list[Record]]) -> list[Record] | str:
    try:
        return answer()
    except Exception as error:
        return f"{type(error).__name__}: {error}"


def _report(title: str, facts: Mapping[str, Any]) -> str:
    return "\n".join([title, *(f"  {name + ':':11}{fact}" for name, fact in facts.items())])


def _same_records(got: list[Record], expected: list[Record], tolerance: float) -> bool:
    """Equal in any order. An absent field is null, as it is wherever batches meet."""
    names = {name for record in (*got, *expected) for name in record}
    left = [[record.get(name) for name in names] for record in expected]
    for values in ([record.get(name) for name in names] for record in got):
        matches = [at for at, other in enumerate(left) if _close(values, other, tolerance)]
        if not matches:
            return False
        del left[matches[0]]
    return not left


def _close(a: Any, b: Any, tolerance: float) -> bool:
    if isinstance(a, Mapping) and isinstance(b, Mapping):
        return a.keys() == b.keys() and all(_close(a[name], b[name], tolerance) for name in a)
    if isinstance(a, list | tuple) and isinstance(b, list | tuple):
        return len(a) == len(b) and all(map(_close, a, b, [tolerance] * len(a)))
    if all(isinstance(n, int | float) for n in (a, b)) and float in (type(a), type(b)):
        return math.isclose(a, b, rel_tol=tolerance, abs_tol=tolerance) or (a != a and b != b)
    return bool(a == b)
