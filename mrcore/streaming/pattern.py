"""The phases of a streaming job."""

from __future__ import annotations

import contextlib
import functools
import itertools
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import TYPE_CHECKING, Any

import pyarrow as pa

from mrcore import plan
from mrcore.api.dataset import Dataset
from mrcore.api.pattern import Pattern
from mrcore.base.attempt import current, tally
from mrcore.base.errors import Error
from mrcore.plan import Batch, Batches, Task, batch_of
from mrcore.records.batches import gathered
from mrcore.streaming.aggregate import aggregate
from mrcore.streaming.child import Child
from mrcore.streaming.keyfields import is_utf8, partitions_of, text_hashes
from mrcore.streaming.lines import joined, split_lines, unpacked
from mrcore.streaming.program import Files, split_command
from mrcore.streaming.properties import PARTITIONER, REDUCES, Properties

Command = str | Sequence[str]
Pairs = Iterator[tuple[pa.Array, pa.Array]]
"""Columns of keys and of values."""

_BUILT_IN = (None, "NONE", "aggregate", "org.apache.hadoop.mapred.lib.IdentityReducer")


@dataclass(frozen=True)
class Streaming(Pattern):
    r"""Programs that speak Hadoop Streaming, from the field `line` to the field `line`.

    Lines come out as bytes if they went in as bytes, and otherwise as text.

    >>> from mrcore import from_records
    >>> lines = from_records([{"line": "hops ale"}, {"line": "hops"}])
    >>> job = Streaming(r"tr ' ' '\n'", "awk '{ n[$1]++ } END { print n[\"hops\"] }'")
    >>> (lines | job).collect()
    [{'line': '2\t'}]

    Args:
        mapper: A command, which gets no shell, or a list of its words.
        reducer: A command, "aggregate", "NONE" for no shuffle, or None to only sort.
        combiner: A command that runs over each buffer of sorted map output.
        reducers: The number of reduce tasks. By default 1, as in Hadoop.
        partitioner: "KeyFieldBasedPartitioner", or None to hash the whole key.
        properties: What `-D` sets. One that we cannot honour is refused.
        files: Local files or folders to copy to the folder in which each program runs.
        env: More environment variables for the programs.
    """

    mapper: Command
    reducer: Command | None = None
    combiner: Command | None = None
    _: KW_ONLY
    reducers: int | None = None
    partitioner: str | None = None
    properties: Mapping[str, Any] = field(default_factory=dict)
    files: Sequence[str | os.PathLike[str]] = ()
    env: Mapping[str, str] = field(default_factory=dict)

    if TYPE_CHECKING:
        _phases: _Phases = field(init=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "_phases", _Phases(self))

    def expand(self, dataset: Dataset) -> Dataset:
        phases = self._phases
        schema = plan.known_schema(dataset)
        as_text = schema is None or pa.field("line", pa.binary()) not in list(schema)
        mapper = functools.partial(phases.map, as_text)
        mapped = plan.map_partitions(mapper, dataset, name="Streaming.map", reads=["line"])
        if not phases.job.reducers:
            return mapped
        shuffled = plan.shuffle(
            mapped,
            list(phases.order),
            descending=list(phases.order.values()),
            partitioner=_partitioner,
            partitions=phases.job.reducers,
            python=False,
        )
        reducer = functools.partial(phases.reduce, as_text)
        return plan.map_partitions(reducer, shuffled, name="Streaming.reduce")


def _partitioner(batch: Batch, partitions: int) -> Any:
    return plan.numbers(batch["partition"])


class _Phases:
    """A checked job, as the workers get it."""

    def __init__(self, given: Streaming) -> None:
        properties = dict(given.properties)
        if (reducers := 0 if given.reducer == "NONE" else given.reducers) is not None:
            properties.pop("mapred.reduce.tasks", None)
            properties[REDUCES] = reducers
        if given.partitioner is not None:
            properties[PARTITIONER] = given.partitioner
        self.job = Properties(properties)
        self.aggregates = given.reducer == "aggregate"
        self.commands = {"mapper": split_command(given.mapper)}
        if given.reducer not in _BUILT_IN:
            self.commands["reducer"] = split_command(given.reducer or "")
        if given.combiner is not None:
            self.commands["combiner"] = split_command(given.combiner)
        self.files = Files([given.files] if isinstance(given.files, str) else given.files)
        self.env = {name: str(value) for name, value in given.env.items()}
        if bad := [name for name in self.env if not name or "=" in name]:
            raise ValueError(f"{bad[0]!r} cannot name an environment variable.")
        columns = self._sort_columns(pa.nulls(0, pa.binary()))
        self.order = {name: descends for name, (_, descends) in columns.items()}

    def __fingerprint__(self) -> None:
        """There is no telling what a program reads, so a workflow always runs it again."""

    def map(self, as_text: bool, task: Task, batches: Batches) -> Batches:
        # Small files share a split, and the program is told which file it reads: run it for each.
        files = itertools.groupby(batches, lambda batch: current().input_file)
        lines = itertools.chain.from_iterable(
            self._run("mapper", task, (joined(_lines_of(batch), b"\n") for batch in of_file))
            for _, of_file in files
        )
        pairs = map(self.job.map_cut, lines)
        if not self.job.reducers:
            return self._output(pairs, as_text)
        records = itertools.starmap(self._records, pairs)
        return self.combine(task, records) if "combiner" in self.commands else records

    def combine(self, task: Task, batches: Batches) -> Batches:
        for buffer in gathered(batches, task.memory // 4):
            if not len(buffer):
                yield buffer
                continue
            tally("COMBINE_INPUT_RECORDS", len(buffer))
            codes = plan.key_codes(buffer, list(self.order), list(self.order.values()))
            ordered = plan.take(buffer.select(["key", "value"]), plan.sort_order(codes))
            for lines in self._run("combiner", task, [self._reducer_input(ordered)]):
                tally("COMBINE_OUTPUT_RECORDS", len(lines))
                yield self._records(*self.job.combine_cut(lines))

    def reduce(self, as_text: bool, task: Task, batches: Batches) -> Batches:
        pairs: Pairs = ((batch["key"], batch["value"]) for batch in batches)
        if self.aggregates:
            pairs = _aggregated(pairs)
        elif "reducer" in self.commands:
            lines = self._run("reducer", task, map(self._reducer_input, batches))
            pairs = map(self.job.reduce_cut, lines)
        return self._output(pairs, as_text)

    def _records(self, keys: pa.Array, values: pa.Array) -> Batch:
        """What is shuffled: the pairs, their partitions, and the columns that order them."""
        hashes = self.job.partitioner.hashes if self.job.partitioner else text_hashes
        partitions = partitions_of(hashes(keys), self.job.reducers)
        order = {name: column for name, (column, _) in self._sort_columns(keys).items()}
        return batch_of({"key": keys, "value": values, "partition": partitions, **order})

    def _sort_columns(self, keys: pa.Array) -> dict[str, tuple[pa.Array, bool]]:
        parts = self.job.comparator.sort_columns(keys) if self.job.comparator else ()
        columns = {f"order {index}": part for index, part in enumerate(parts)}
        if self.aggregates or not columns:  # `aggregate` needs equal keys side by side
            columns["key"] = keys, False
        return columns

    def _reducer_input(self, batch: Batch) -> pa.Array:
        return joined(batch["key"], self.job.reducer_separator, batch["value"], b"\n")

    def _output(self, pairs: Pairs, as_text: bool) -> Batches:
        for keys, values in pairs:
            lines = joined(keys, self.job.output_separator, values)
            if as_text and not is_utf8(lines):
                raise Error(
                    "A streaming program wrote a line that is not UTF-8. To pass such lines "
                    'through, read the input with types={"line": bytes}.'
                )
            yield batch_of({"line": lines.view(pa.string()) if as_text else lines})

    def _run(self, role: str, task: Task, texts: Iterable[pa.Array]) -> Iterator[pa.Array]:
        """The lines that a program writes, given these columns of whole lines."""
        maps = role != "reducer"
        about = {
            "mapreduce.task.partition": task.partition,
            "mapreduce.task.ismap": str(maps).lower(),
        }
        if maps and current().input_file:
            about["mapreduce.map.input.file"] = current().input_file
        environment = {**os.environ, **self.job.environment(about), **self.env}
        with self.files.folder() as folder:
            words, job = self.commands[role], self.job
            child = Child(role, words, folder, environment, task, job.timeout, job.exit_matters)
            with contextlib.closing(child.run(unpacked(text)[0] for text in texts)) as output:
                yield from split_lines(output)


def _lines_of(batch: Batch) -> pa.Array:
    lines = batch["line"]
    if len(lines) and (lines.null_count or lines.type not in (pa.string(), pa.binary())):
        found = "a null" if lines.null_count else lines.type
        raise Error(f"Streaming takes text or bytes in the field 'line', not {found}.")
    return lines.cast(pa.binary()) if len(lines) else pa.nulls(0, pa.binary())


def _aggregated(pairs: Pairs) -> Pairs:
    each = (zip(keys.to_pylist(), values.to_pylist(), strict=True) for keys, values in pairs)
    results = aggregate(itertools.chain.from_iterable(each))
    while True:
        some = list(itertools.islice(results, 1 << 14))
        yield (
            pa.array([n for n, _ in some], pa.binary()),
            pa.array([r for _, r in some], pa.binary()),
        )
        if not some:
            return
