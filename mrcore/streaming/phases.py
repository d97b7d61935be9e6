"""The map, combine and reduce phases of a streaming job."""

from __future__ import annotations

import contextlib
import copy
import itertools
import os
import re
import time
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, TypeVar

import pyarrow as pa

from mrcore import plan
from mrcore.api.building import naming_keys
from mrcore.api.dataset import Dataset
from mrcore.arrays.batches import binary, gathered, unpacked
from mrcore.engine.attempt import current, tally
from mrcore.errors import Error
from mrcore.plan import Batch, Batches, Task, batch_of
from mrcore.streaming.aggregate import aggregate
from mrcore.streaming.child_process import Child
from mrcore.streaming.keyfields import is_utf8, offset_hashes, partitions_of, text_hashes
from mrcore.streaming.lines import joined, split_lines
from mrcore.streaming.program import Command, Files, split_command
from mrcore.streaming.properties import Properties

Pairs = Iterator[tuple[pa.Array, pa.Array]]
"""Columns of keys and of values."""

C = TypeVar("C", bound=Child)

_IDENTITY_MAPPER = "org.apache.hadoop.mapred.lib.IdentityMapper"
_IDENTITY_REDUCER = "org.apache.hadoop.mapred.lib.IdentityReducer"

_job_numbers = itertools.count(1)


def _partitioner(batch: Batch, partitions: int) -> Any:
    return plan.numbers(batch["partition"])


class Phases:
    """A checked job, as the workers get it."""

    name = "Streaming"

    # `over` sets these on a copy, for one input.
    id: str
    as_text: bool
    reads_keys: bool

    def __init__(
        self,
        mapper: Command,
        reducer: Command | None,
        combiner: Command | None,
        job: Properties,
        files: Files,
        env: Mapping[str, str],
    ) -> None:
        self.job, self.files = job, files
        self.aggregates = str(reducer).lower() == "aggregate"
        self.commands = {}
        if mapper != _IDENTITY_MAPPER:
            self.commands["mapper"] = split_command(mapper)
        if not self.aggregates and reducer not in (None, "NONE", _IDENTITY_REDUCER):
            self.commands["reducer"] = split_command(reducer or "")
        if combiner is not None:
            self.commands["combiner"] = split_command(combiner)
        self.commands = {role: files.with_copies(words) for role, words in self.commands.items()}
        self.env = {name: str(value) for name, value in env.items()}
        if bad := [name for name in self.env if not name or "=" in name]:
            raise ValueError(f"{bad[0]!r} cannot name an environment variable.")

    def over(self, dataset: Dataset, has_keys: bool, as_text: bool) -> Dataset:
        """The job's plan. `has_keys` says that the dataset is a `HadoopInput`."""
        phases = copy.copy(self)
        phases.as_text = as_text
        phases.reads_keys = has_keys and self._uses_input_keys()
        phases.id = f"{time.time_ns() // 1_000_000}_{next(_job_numbers):04}"

        reads = ["key", "line"] if phases.reads_keys else ["line"]
        mapped = plan.map_partitions(phases.map, dataset, name=f"{self.name}.map", reads=reads)
        if not self.job.reducers:
            return mapped
        order = phases._order()
        shuffled = plan.shuffle(
            mapped,
            list(order),
            descending=list(order.values()),
            partitioner=_partitioner,
            partitions=self.job.reducers,
            python=False,
        )
        shuffled = naming_keys(shuffled, lambda row: row["key"][0].as_py())
        return plan.map_partitions(phases.reduce, shuffled, name=f"{self.name}.reduce")

    def _uses_input_keys(self) -> bool:
        job = self.job
        if "mapper" in self.commands:
            return job.mapper_gets_key
        # IdentityMapper passes each line's offset on as its key. Where the rest of the job needs
        # keys of text, Hadoop then fails. We cut the line into a key and a value, as after `cat`.
        needs_text = self.commands or self.aggregates or job.comparator or job.keys_are_text
        return bool(job.input.cut or not job.reducers or not needs_text)

    @property
    def _keys_are_offsets(self) -> bool:
        return self.reads_keys and "mapper" not in self.commands and not self.job.input.cut

    def __fingerprint__(self) -> None:
        """We cannot tell what a program reads, so a workflow always runs a streaming step again."""

    def map(self, task: Task, batches: Batches) -> Batches:
        pairs: Pairs
        if "mapper" in self.commands:
            pairs = map(self.job.map_cut, self._mapper_output(task, batches))
        elif self.reads_keys:
            pairs = ((batch["key"], batch["line"]) for batch in batches)
        else:
            pairs = map(self.job.map_cut, map(_lines_of, batches))
        if not self.job.reducers:
            return self._output(pairs)
        records = itertools.starmap(self._records, pairs)
        return self.combine(task, records) if "combiner" in self.commands else records

    def combine(self, task: Task, batches: Batches) -> Batches:
        order = self._order()
        for buffer in gathered(batches, task.memory // 4):
            if not len(buffer):
                yield buffer
                continue
            tally("COMBINE_INPUT_RECORDS", len(buffer))
            codes = plan.key_codes(buffer, list(order), list(order.values()))
            ordered = plan.take(buffer.select(["key", "value"]), plan.sort_order(codes))
            for lines in self._run("combiner", task, [self._reducer_input(ordered)]):
                tally("COMBINE_OUTPUT_RECORDS", len(lines))
                yield self._records(*self.job.combine_cut(lines))

    def reduce(self, task: Task, batches: Batches) -> Batches:
        pairs: Pairs = ((batch["key"], batch["value"]) for batch in batches)
        if self.aggregates:
            pairs = _aggregated(pairs)
        elif "reducer" in self.commands:
            pairs = map(self.job.reduce_cut, self._reducer_output(task, batches))
        return self._output(pairs)

    def _mapper_output(self, task: Task, batches: Batches) -> Iterator[pa.Array]:
        # Small files share a split. The program is told its file's name, so each file gets a run.
        for _, of_file in itertools.groupby(batches, lambda batch: current().input_range):
            yield from self._run("mapper", task, map(self._mapper_input, of_file))

    def _reducer_output(self, task: Task, batches: Batches) -> Iterator[pa.Array]:
        texts = map(self._reducer_input, filter(len, batches))
        if (first := next(texts, None)) is not None:
            yield from self._run("reducer", task, itertools.chain([first], texts))
            return
        # With no input, Hadoop still runs the reducer, but drops the output and the counters.
        for lines in self._run("reducer", task, [], counts=False):
            yield lines[:0]

    def _records(self, keys: pa.Array, values: pa.Array, partitions: Any = None) -> Batch:
        """What is shuffled: the pairs, their partitions, and the columns that order them."""
        if partitions is None:
            partitions = self._partitions(keys)
        order = {name: column for name, (column, _) in self._sort_columns(keys).items()}
        return batch_of({"key": keys, "value": values, "partition": partitions, **order})

    def _partitions(self, keys: pa.Array) -> Any:
        if self.job.partitioner:
            hashes = self.job.partitioner.hashes(keys)
        else:
            hashes = offset_hashes(keys) if self._keys_are_offsets else text_hashes(keys)
        return partitions_of(hashes, self.job.reducers)

    def _order(self) -> dict[str, bool]:
        """The columns that the shuffle sorts by, and whether each descends."""
        columns = self._sort_columns(pa.nulls(0, pa.binary()))
        return {name: descends for name, (_, descends) in columns.items()}

    def _sort_columns(self, keys: pa.Array) -> dict[str, tuple[pa.Array, bool]]:
        if self._keys_are_offsets:
            return {"offset": (keys.cast(pa.int64()), False)}
        parts = self.job.comparator.sort_columns(keys) if self.job.comparator else ()
        columns = {f"order {index}": part for index, part in enumerate(parts)}
        if self.aggregates or not columns:  # `aggregate` needs equal keys side by side
            columns["key"] = keys, False
        return columns

    def _mapper_input(self, batch: Batch) -> pa.Array:
        if self.reads_keys:
            return joined(batch["key"], self.job.mapper_separator, batch["line"], b"\n")
        return joined(_lines_of(batch), b"\n")

    def _reducer_input(self, batch: Batch) -> pa.Array:
        return joined(batch["key"], self.job.reducer_separator, batch["value"], b"\n")

    def _output(self, pairs: Pairs) -> Batches:
        for keys, values in pairs:
            lines = joined(keys, self.job.output_separator, values)
            if self.as_text and not is_utf8(lines):
                raise Error(
                    "A streaming program wrote a line that is not UTF-8. To pass such lines "
                    'through, read the input with types={"line": bytes}.'
                )
            yield batch_of({"line": lines.view(pa.string()) if self.as_text else lines})

    def _run(
        self, role: str, task: Task, texts: Iterable[pa.Array], counts: bool = True
    ) -> Iterator[pa.Array]:
        """The lines that a program writes, given these columns of whole lines."""
        properties = self._properties_for(role, task)
        variables = {re.sub("[^A-Za-z0-9]", "_", name): text for name, text in properties.items()}
        with self._child(Child, role, task, variables, counts) as child:
            output = child.run(unpacked(text)[0] for text in texts)
            with contextlib.closing(output):
                yield from split_lines(output)

    @contextlib.contextmanager
    def _child(
        self, kind: type[C], role: str, task: Task, variables: Mapping[str, str], counts: bool
    ) -> Iterator[C]:
        """A program that is ready to run in its folder."""
        with self.files.folder() as folder:
            yield kind(
                role,
                self.commands[role],
                folder,
                {**os.environ, **variables, **self.env},
                task,
                self.job.timeout,
                self.job.exit_matters,
                self.files.names,
                counts,
            )

    def _properties_for(self, role: str, task: Task) -> dict[str, str]:
        return self.job.with_those_of(_about_task(self.id, task, maps=role != "reducer"))


def _about_task(job_id: str, task: Task, maps: bool) -> dict[str, Any]:
    """The properties that Hadoop gives each attempt."""
    attempt = current()
    task_id = f"{job_id}_{'m' if maps else 'r'}_{task.partition:06}"
    about = {
        "mapreduce.job.id": f"job_{job_id}",
        "mapreduce.job.maps": task.partitions if maps else attempt.mappers,
        "mapreduce.task.id": f"task_{task_id}",
        "mapreduce.task.attempt.id": f"attempt_{task_id}_{attempt.number}",
        "mapreduce.task.partition": task.partition,
        "mapreduce.task.ismap": str(maps).lower(),
    }
    if maps and attempt.input_range:
        about["mapreduce.map.input.file"] = attempt.input_range.file
        about["mapreduce.map.input.start"] = attempt.input_range.start
        about["mapreduce.map.input.length"] = attempt.input_range.length
    return about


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
        yield binary([name for name, _ in some]), binary([report for _, report in some])
        if not some:
            return
