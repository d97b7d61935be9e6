"""The `Streaming` pattern: a streaming job's arguments."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import TYPE_CHECKING, Any

import pyarrow as pa

from mrcore import plan
from mrcore.api.dataset import Dataset
from mrcore.api.pattern import Pattern
from mrcore.api.sources import read
from mrcore.streaming.inputs import HadoopInput, find_files
from mrcore.streaming.phases import Phases
from mrcore.streaming.program import Command, Files
from mrcore.streaming.properties import Properties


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
        mapper: A command, which gets no shell, or a list of its words. Or Hadoop's
            IdentityMapper, by its full name.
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
        _phases: Phases = field(init=False)

    def __post_init__(self) -> None:
        reducers = 0 if self.reducer == "NONE" else self.reducers
        job = Properties(self.properties, reducers, self.partitioner)
        files = Files([self.files] if isinstance(self.files, str | os.PathLike) else self.files)
        phases = Phases(self.mapper, self.reducer, self.combiner, job, files, self.env)
        object.__setattr__(self, "_phases", phases)

    def expand(self, dataset: Dataset) -> Dataset:
        if names := self._phases.job.for_reading:
            raise ValueError(f"{names[0]} says how to read files, so it needs job.on_files().")
        schema = plan.known_schema(dataset)
        as_text = schema is None or pa.field("line", pa.binary()) not in list(schema)
        return self._phases.over(dataset, has_keys=False, as_text=as_text)

    def on_files(
        self, *inputs: str | os.PathLike[str], storage_options: Mapping[str, Any] | None = None
    ) -> Dataset:
        """The job's lines, as bytes, for inputs that are found, split and read as in Hadoop.

        Each input is what `-input` takes: files, folders or Hadoop's globs, between commas.
        """
        if not inputs:
            raise ValueError("There is no path to read.")
        files = find_files([os.fspath(each) for each in inputs], storage_options)
        dataset = read(HadoopInput(files, self._phases.job.input))
        return self._phases.over(dataset, has_keys=True, as_text=False)
