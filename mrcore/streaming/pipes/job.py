"""A Pipes job: its program, and the commands that a map task and a reduce task send to it."""

from __future__ import annotations

import contextlib
import itertools
import os
import struct
from collections.abc import Iterable, Iterator, Mapping, Sequence

import numpy as np
import pyarrow.compute as pc

from mrcore import plan
from mrcore.api.dataset import Dataset
from mrcore.api.sources import read
from mrcore.arrays.batches import unpacked
from mrcore.engine.attempt import current
from mrcore.plan import Batch, Batches, Task, batch_of
from mrcore.stores.storage import Location
from mrcore.streaming.inputs import HadoopInput, find_files
from mrcore.streaming.phases import Pairs, Phases
from mrcore.streaming.pipes import protocol
from mrcore.streaming.pipes.connection import PipesChild
from mrcore.streaming.pipes.protocol import Down, Emitted, encode
from mrcore.streaming.program import MAX_SHIPPED, Files
from mrcore.streaming.properties import Properties

_FIXED = {
    # For each choice that Hadoop offers: what we do, and what the other choice would need.
    "java.recordreader": ("true", "A program's own RecordReader"),
    "java.recordwriter": ("true", "A program's own RecordWriter"),
    "java.mapper": ("false", "A mapper in Java"),
    "java.reducer": ("false", "A reducer in Java"),
}


class Pipes(Phases):
    """A checked job. The program does its own combining and, if it has a partitioner, routing."""

    name = "Pipes"

    def __init__(
        self,
        program: str | None,
        reducers: str | None,
        partitioner: str | None,
        properties: Mapping[str, str],
        files: Sequence[str],
    ) -> None:
        own, others = _own_properties(properties)
        program = program or own.get("executable")
        if not program:
            raise ValueError("pipes needs -program.")
        sent = Files(files)
        command = [f"./{_send(program, sent)}"]
        if interpreter := own.get("executable.interpretor"):  # Hadoop's own misspelling
            command.insert(0, interpreter)
        job = Properties(others, reducers, partitioner)
        super().__init__(command, command, None, job, sent, env={})

    def on_files(self, *inputs: str) -> Dataset:
        """The job's lines, as bytes. Each input is what `-input` takes."""
        dataset = read(HadoopInput(find_files(inputs, None), self.job.input))
        return self.over(dataset, has_keys=True, as_text=False)

    def map(self, task: Task, batches: Batches) -> Batches:
        # A program is told of one split, so each of the small files of a task gets a run.
        for _, of_file in itertools.groupby(batches, lambda batch: current().input_range):
            emitted = self._emitted("mapper", task, self._map_commands(of_file))
            if not self.job.reducers:
                yield from self._output(each[:2] for each in emitted)
                continue
            for keys, values, chosen in emitted:
                if (is_unchosen := chosen == protocol.NO_PARTITION).any():
                    chosen = np.where(is_unchosen, self._partitions(keys), chosen)
                yield self._records(keys, values, chosen)

    def reduce(self, task: Task, batches: Batches) -> Batches:
        batches = filter(len, batches)
        first = list(itertools.islice(batches, 1))
        commands = self._reduce_commands(itertools.chain(first, batches))
        emitted = self._emitted("reducer", task, commands, counts=bool(first))
        # With no input, Hadoop still runs the reducer, but drops the output and the counters.
        kept = slice(None if first else 0)
        return self._output((keys[kept], values[kept]) for keys, values, _ in emitted)

    def _map_commands(self, batches: Iterable[Batch]) -> Iterator[object]:
        split = current().input_range
        assert split
        file_split = encode(split.file) + struct.pack(">qq", split.start, split.length)
        key_type = "Text" if self.job.input.cut else "LongWritable"
        types = f"org.apache.hadoop.io.{key_type}", "org.apache.hadoop.io.Text"
        yield encode(Down.RUN_MAP, file_split, self.job.reducers, True)  # we send the records
        yield encode(Down.SET_INPUT_TYPES, *types)
        for batch in batches:
            keys = batch["key"] if self.job.input.cut else protocol.long_writables(batch["key"])
            yield unpacked(protocol.map_items(keys, batch["line"]))[0]

    def _reduce_commands(self, batches: Iterable[Batch]) -> Iterator[object]:
        """Keys that the comparator finds equal are one group, under the first of them."""
        # Hadoop sends 0 for every partition. True says that we write the output.
        yield encode(Down.RUN_REDUCE, 0, True)
        order, last = list(self._order()), None
        for batch in batches:
            sorted_by = batch.select(order)
            is_first = np.zeros(len(batch), np.bool_)
            is_first[0] = last is None or not sorted_by[:1].equals(last)
            for column in sorted_by.columns:
                is_first[1:] |= plan.numbers(pc.not_equal(column[1:], column[:-1]))
            last = sorted_by[-1:]
            items = protocol.reduce_items(batch["key"], batch["value"], plan.array(is_first))
            yield unpacked(items)[0]

    def _emitted(
        self, role: str, task: Task, commands: Iterable[object], counts: bool = True
    ) -> Iterator[Emitted]:
        # The library's combiner holds this much of the map output, in megabytes.
        properties = {"mapreduce.task.io.sort.mb": str(max(task.memory >> 24, 1))}
        properties |= self._properties_for(role, task)
        job_conf = list(itertools.chain.from_iterable(properties.items()))
        start = encode(Down.START, protocol.VERSION, Down.SET_JOB_CONF, len(job_conf), *job_conf)
        with self._child(PipesChild, role, task, {}, counts) as child:
            emitted = child.emitted(itertools.chain([start], commands), self.job.reducers)
            with contextlib.closing(emitted):
                yield from emitted

    def _uses_input_keys(self) -> bool:
        return True

    def _output(self, pairs: Pairs) -> Batches:
        """Hadoop writes a line feed in a key or a value as it is, and so begins a new line."""
        for batch in super()._output(pairs):
            yield batch_of({"line": pc.split_pattern(batch["line"], "\n").flatten()})


def _own_properties(properties: Mapping[str, str]) -> tuple[dict[str, str], dict[str, str]]:
    """The properties of Pipes itself, by their short old names, and all the others."""
    own, others = {}, {}
    for name, value in properties.items():
        if not name.startswith(("hadoop.pipes.", "mapreduce.pipes.")):
            others[name] = value
            continue
        short = name.split(".", 2)[2].replace("isjava", "java.")
        if short in _FIXED:
            ours, other = _FIXED[short]
            if value.strip().lower() != ours:
                raise ValueError(f"{other} is not supported, so {name} must be {ours}.")
        elif short not in ("executable", "executable.interpretor"):
            raise ValueError(f"The property {name} is not supported.")
        own[short] = value.strip()
    return own, others


def _send(program: str, files: Files) -> str:
    """Add the program, a path or a URL with an optional `#name`, and return its name."""
    path, _, alias = (program, "", "") if os.path.exists(program) else program.partition("#")
    place = Location.of(path)
    if not place.exists() or place.is_folder():
        raise ValueError(f"There is no program {place}. For one on HDFS, write hdfs:///path.")
    with place.open() as file:
        content = file.read(MAX_SHIPPED + 1)
    if len(content) > MAX_SHIPPED:
        raise ValueError(f"The program {place} exceeds {plan.format_size(MAX_SHIPPED)}. Strip it.")
    name = os.path.basename(alias) or place.name
    files.add(name, content)
    return name
