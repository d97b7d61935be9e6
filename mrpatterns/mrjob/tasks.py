"""One step of an `MRJob` as a `Job`, from the field `line` to the field `line`."""

from __future__ import annotations

import itertools
import operator
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, Self

import mrcore as mr
from mrcore.plan import blame
from mrcore.tracebacks import point_at
from mrpatterns.mrjob import encodings
from mrpatterns.mrjob.compat import under_both_names
from mrpatterns.mrjob.encodings import AsJson, AsLines, Group
from mrpatterns.mrjob.protocol import Pair
from mrpatterns.mrjob.surroundings import LOCK, Files, Surroundings

Record = dict[str, Any]
Encode = Callable[[Iterable[Pair]], Iterable[Any]]

_LINES_A_TURN, _RESULTS_A_TURN = 64, 1024
"""A turn is one stretch of the user's code, with `LOCK` held and the surroundings in place."""

_MOST_TO_COMBINE = 500_000
_OF_A_SPLIT = {
    "file": "mapreduce.map.input.file",
    "start": "mapreduce.map.input.start",
    "length": "mapreduce.map.input.length",
    "task": "mapreduce.task.partition",
}


@dataclass(frozen=True)
class StepPlan:
    """What every task of a step is told."""

    job_class: Any
    arguments: list[str]
    number: int
    variables: dict[str, str]
    files: Files
    phases: frozenset[str]
    """Which of mapper, combiner and reducer the step runs."""
    as_json: bool
    """Whether the pairs cross the shuffle in the default protocol."""
    writes_json: bool
    sort_values: bool
    reducers: int
    pickled_classes: list[Any] = field(default_factory=list)
    """The script's classes, which a pickle names as members of `__main__`."""

    _shares_globals = True  # inline tasks share globals, as under mrjob's default runner

    def __deepcopy__(self, memo: Any) -> Self:
        return self


class Phase:
    """A mapper, a combiner or a reducer. As in mrjob, each has its own instance of the job."""

    def __init__(self, plan: StepPlan, name: str) -> None:
        job = plan.job_class(list(plan.arguments))
        vars(job.options).update({"step_num": plan.number, f"run_{name}": True})
        self.read, self.write = job.pick_protocols(plan.number, name)
        self.methods = job.steps()[plan.number].methods
        self.name = name
        self.function = self.methods.get(name, _pass_pair if name == "mapper" else _pass_values)

    def call(self, encode: Encode, function: Any, *arguments: Any) -> Iterator[Any]:
        """What the function yields, encoded. If that fails, the error shows the `yield`."""
        pairs = None
        try:
            pairs = function(*arguments)
            yield from encode(pairs or ())
        except Exception as error:
            point_at(error, function, pairs)
            raise

    def hook(self, encode: Encode, ending: str) -> Iterator[Any]:
        if function := self.methods.get(f"{self.name}_{ending}"):
            yield from self.call(encode, function)

    def each_line(self, encode: Encode, records: list[Record]) -> Iterator[Any]:
        """What the mapper yields for these lines, encoded."""
        read, mapper = self.read, self.function
        if raw := self.methods.get("mapper_raw"):
            read, mapper = _path_and_uri, raw
        record, pairs = None, None

        def all_pairs() -> Iterator[Pair]:
            nonlocal record, pairs
            for record in records:
                pairs = None
                key, value = read(_bytes(record["line"]).rstrip(b"\r\n"))
                pairs = mapper(key, value)
                yield from pairs or ()

        mapped = all_pairs()  # held here, so that an error finds the mapper still at its `yield`
        try:
            yield from encode(mapped)
        except Exception as error:
            blame(error, record)
            point_at(error, mapper, pairs)
            raise

    def each_group(self, encode: Encode, groups: Iterable[Group]) -> Iterator[Any]:
        for key, values in groups:
            try:
                yield from self.call(encode, self.function, key, values)
            except Exception as error:
                blame(error, key, "Key")
                raise


def _path_and_uri(line: bytes) -> Pair:
    return os.fsdecode(line), os.fsdecode(line)


def _pass_pair(key: Any, value: Any) -> list[Pair]:
    return [(key, value)]


def _pass_values(key: Any, values: Iterable[Any]) -> Iterator[Pair]:
    return ((key, value) for value in values)


class Step(mr.Job):
    """The init methods run at a task's first record, since they may yield and `setup` may not."""

    def __init__(self, plan: StepPlan) -> None:
        self.plan = plan
        self.partitions = plan.reducers if "reducer" in plan.phases else 0
        self.types = {"line" if self.partitions else "value": str if plan.writes_json else bytes}

    def setup(self) -> None:
        about = {"mapreduce.task.ismap": self.phase == "map", "mapreduce.task.partition": 0}
        self.around = Surroundings(under_both_names(about) | self.plan.variables, self.plan.files)
        self.file: str | None = None
        self.has_begun = False
        self.waiting: list[Record] = []
        self.to_combine: list[Pair] = []
        for kind in self.plan.pickled_classes:
            setattr(sys.modules["__main__"], kind.__name__, kind)

    def map(self, record: Record) -> Iterable[Pair]:
        """Lines are mapped some at a time, since a turn costs more than a short line does."""
        self.waiting.append(record)
        if len(self.waiting) < _LINES_A_TURN:
            return []
        return self._in_turns(self._mapped())

    def reduce(self, key: Any, values: Iterator[Any]) -> Iterable[Record]:
        return self._in_turns(self._reduced(key, values))

    def teardown(self) -> Iterator[Any]:
        yield from self._in_turns(self._last_results())
        self.around.close()

    def _in_turns(self, results: Iterator[Any]) -> Iterable[Any]:
        """Compute the results some at a time, each time within this task's surroundings."""
        first = self._turn(results)
        if len(first) < _RESULTS_A_TURN:
            return first
        later = iter(lambda: self._turn(results), [])
        return itertools.chain(first, itertools.chain.from_iterable(later))

    def _turn(self, results: Iterator[Any]) -> list[Any]:
        with LOCK:
            if Surroundings.in_place is not self.around:
                self.around.enter()
            stdout, sys.stdout = sys.stdout, sys.stderr  # prints must not mix with the output
            try:
                return list(itertools.islice(results, _RESULTS_A_TURN))
            except BaseException:
                self.around.close()
                raise
            finally:
                sys.stdout = stdout

    def _begin(self) -> Iterator[Any]:
        plan, self.has_begun = self.plan, True
        name = "reducer" if self.phase == "reduce" or "mapper" not in plan.phases else "mapper"
        self.main = Phase(plan, name)
        self.encoding: AsJson | AsLines = AsJson(plan.sort_values)
        if self.phase == "map" and "combiner" in plan.phases:
            self.combiner = Phase(plan, "combiner")
        if not plan.as_json:
            reader = getattr(self, "combiner", self.main)
            self.encoding = AsLines(self.main.write, reader.read, plan.sort_values, plan.reducers)
        self.encode: Encode = self._records if self.phase == "reduce" else self._map_output()
        if self.phase == "reduce" or "mapper" in plan.phases:
            yield from self.main.hook(self.encode, "init")

    def _last_results(self) -> Iterator[Any]:
        yield from self._mapped()
        if not self.has_begun:
            yield from self._begin()
        if self.phase == "reduce":
            yield from self.main.each_group(self.encode, self.encoding.last_groups())
        if self.phase == "reduce" or "mapper" in self.plan.phases:
            yield from self.main.hook(self.encode, "final")
        if self.encode == self._gather:
            yield from self._combined()

    # The map side

    def _mapped(self) -> Iterator[Pair]:
        waiting, self.waiting = self.waiting, []
        for file, same in itertools.groupby(waiting, operator.methodcaller("get", "file")):
            records = list(same)
            if file != self.file:
                self.file = file
                about = {name: records[0].get(field) for field, name in _OF_A_SPLIT.items()}
                self.around.add(under_both_names(about))
            if not self.has_begun:
                yield from self._begin()
            if "mapper" in self.plan.phases:
                yield from self.main.each_line(self.encode, records)
            elif isinstance(self.encoding, AsLines):
                yield from (self.encoding.pack_line(_bytes(each["line"])) for each in records)
            else:
                yield from self.encoding.pack(encodings.read_json(each["line"]) for each in records)
        if len(self.to_combine) >= _MOST_TO_COMBINE:
            yield from self._combined()

    def _map_output(self) -> Encode:
        if "combiner" in self.plan.phases and not isinstance(self, Combining):
            return self._gather
        return self.encoding.pack if self.partitions else self._unshuffled

    def _gather(self, pairs: Iterable[Pair]) -> list[Pair]:
        self.to_combine += self.encoding.pack(pairs)
        return []

    def _combined(self) -> Iterator[Pair]:
        """Run a combiner that `Job.combine` cannot stand for, such as one that changes keys."""
        groups, self.to_combine = self.encoding.sorted_groups(self.to_combine), []
        encode = self.encoding.pack if self.partitions else self._unshuffled
        yield from self.combiner.hook(encode, "init")
        yield from self.combiner.each_group(encode, groups)
        yield from self.combiner.hook(encode, "final")

    def _unshuffled(self, pairs: Iterable[Pair]) -> Iterator[Pair]:
        return ((None, line) for line in self._lines(pairs))

    # The reduce side

    def _reduced(self, key: Any, values: Iterator[Any]) -> Iterator[Record]:
        if not self.has_begun:
            yield from self._begin()
        yield from self.main.each_group(self.encode, self.encoding.groups(key, values))

    def _records(self, pairs: Iterable[Pair]) -> Iterator[Record]:
        return ({"line": line} for line in self._lines(pairs))

    def _lines(self, pairs: Iterable[Pair]) -> Iterator[str | bytes]:
        if self.plan.writes_json:
            return encodings.json_lines(pairs)
        return encodings.lines(self.main.write, pairs)


class Combining(Step):
    """A step in JSON whose combiner keeps its key, and needs no init, final or surroundings."""

    encoding: AsJson

    def combine(self, key: str, values: Iterator[Any]) -> Iterator[Any]:
        combiner, encoding = self.combiner, self.encoding
        arguments = encoding.key_of(key), itertools.chain(values)
        return combiner.call(encoding.pack_values, combiner.function, *arguments)


class Grouping(Step):
    """A step whose shuffle sorts by more than what makes a group."""

    def group_key(self, key: Any) -> Any:
        return self.encoding.group_key(key)


def _bytes(line: bytes | str) -> bytes:
    return line.encode() if isinstance(line, str) else line
