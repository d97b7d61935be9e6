"""Hadoop's text input formats: which files a job reads, their splits, and their records."""

from __future__ import annotations

import codecs
import itertools
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mrcore.arrays.batches import binary
from mrcore.engine.attempt import current
from mrcore.errors import InputError
from mrcore.formats.files.listing import Entry, Listing, NoFiles
from mrcore.formats.files.splits import (
    BATCH_BYTES,
    MAX_RECORD,
    TOO_LONG,
    File,
    FileSource,
    Split,
    block_size_of,
    for_each,
)
from mrcore.formats.reading import compression_of
from mrcore.formats.text.lines import line_blocks
from mrcore.formats.text.locations import Fault
from mrcore.plan import Batches, array, batch_of, numbers
from mrcore.stores.storage import Location, redact
from mrcore.streaming.binary_files import check_name, check_start
from mrcore.streaming.globs import parse_inputs
from mrcore.streaming.lines import Cut, Places, pieces

Records = Iterator[tuple[Places, pa.Array]]
"""Where records begin in their file, and their bytes."""

_BLOCK = 128 << 20
"""The usual size of an HDFS block, which is assumed for a file that has no blocks."""

_LAST_SPLIT = 1.1
"""A file's last split may be this much larger than the others, so that none is tiny."""


@dataclass(frozen=True)
class InputFormat:
    """How a job's files become pairs. A key is its line's offset, unless there is a `cut`."""

    cut: Cut | None
    """For KeyValueTextInputFormat, which cuts each line into its key and value."""
    lines_per_map: int | None
    """For NLineInputFormat."""
    delimiter: bytes | None
    """What ends a record, if not LF, CR or CRLF."""
    maps: int | None
    least_split: int
    most_split: int | None

    def split_size(self, goal: int) -> int:
        """The size that is nearest to the goal, within the job's limits."""
        return max(self.least_split, min(goal, self.most_split or goal), 1)


def find_files(inputs: Iterable[str], storage_options: Mapping[str, Any] | None) -> list[File]:
    """The files that `-input` names. As in Hadoop, one that two inputs name is read twice."""
    entries: list[Entry] = []
    empty: NoFiles | None = None
    for text in inputs:
        as_it_is = text == "-" or os.path.exists(text)
        between_commas = [[text]] if as_it_is else parse_inputs(text)
        for globs in between_commas:
            try:
                entries += _matches(globs, text, storage_options)
            except NoFiles as error:
                if not any(Location.of(glob, storage_options).is_folder() for glob in globs):
                    raise
                empty = error  # an empty folder is no fault, if another input has files
    if empty and not entries:
        raise empty
    for entry in entries:
        check_name(entry)
    return [
        File(entry.location, *entry.stat, compression_of(entry, "text"), bool(entry.manifest))
        for entry in entries
    ]


def _matches(globs: list[str], text: str, options: Mapping[str, Any] | None) -> list[Entry]:
    """The files of one input. Only one of the input's alternative globs needs to match."""
    if "" in globs:
        raise ValueError(f"The input {redact(text)!r} has an empty path.")
    listing = Listing(options)
    if len(globs) == 1:
        listing.add(globs[0])
        return listing.entries
    for glob in globs:
        listing.add_if_present(glob)
    if not listing.entries:
        raise NoFiles(text)
    distinct = {entry.location.path: entry for entry in listing.entries}
    return [distinct[path] for path in sorted(distinct)]


class HadoopInput(FileSource):
    """The fields `key` and `line`, as bytes. No task reads more than one file."""

    schema = pa.schema({"key": pa.binary(), "line": pa.binary()})

    def __init__(self, files: Sequence[File], format: InputFormat) -> None:
        super().__init__(files, {})
        self.format = format
        packed = next((file for file in files if file.compression), None)
        if packed and format.lines_per_map:
            cause = f"NLineInputFormat cannot split a file in {packed.compression}"
            raise InputError(str(packed), cause, advice="Unpack it first.")

    def splittable(self, file: File) -> bool:
        """Where a delimiter such as two newlines can overlap itself, only the start is sure."""
        end = self.format.delimiter or b""
        overlaps = any(end.endswith(end[:size]) for size in range(1, len(end)))
        return not overlaps and super().splittable(file)

    def splits(self, size: int) -> Sequence[Split]:
        if self.format.lines_per_map:
            starts = [_every_nth_line(file, self.format.lines_per_map) for file in self.files]
        elif self.format.maps:
            starts = self._hadoops_starts(goal=self.size // self.format.maps)
        else:
            return self.pieces(self.format.split_size(size))
        return [
            Split(file, start, stop)
            for file, of_file in zip(self.files, starts, strict=True)
            for start, stop in itertools.zip_longest(of_file, of_file[1:])
        ]

    def _hadoops_starts(self, goal: int) -> list[list[int]]:
        """Where Hadoop would start the splits of each file. A split is about a block at most."""
        block_sizes = for_each(block_size_of, self.files)
        return [
            _multiples(file, self.format.split_size(min(goal, block_size or _BLOCK)))
            if self.splittable(file)
            else [0]
            for file, block_size in zip(self.files, block_sizes, strict=True)
        ]

    def read_piece(self, split: Split, fields: Sequence[str] | None) -> Batches:
        current().input_range = split.input_range
        cut, delimiter = self.format.cut, self.format.delimiter
        records = _delimited(split, delimiter) if delimiter else _lines(split)
        for offsets, lines in records:
            if cut:
                keys, values = cut(lines)
                yield batch_of({"key": keys, "line": values})
            elif fields is None or "key" in fields:
                keys = array(offsets).cast(pa.string()).view(pa.binary())
                yield batch_of({"key": keys, "line": lines})
            else:
                yield batch_of({"line": lines})


def _multiples(file: File, size: int) -> list[int]:
    starts = [0]
    while file.size - starts[-1] > size * _LAST_SPLIT:
        starts.append(starts[-1] + size)
    return starts


def _every_nth_line(file: File, step: int) -> list[int]:
    starts, seen = [], 0
    for offsets, _ in _lines(Split(file)):
        starts += offsets[-seen % step :: step].tolist()
        seen += len(offsets)
    return starts


def _lines(split: Split) -> Records:
    def refuse(fault: Fault) -> None:
        raise fault.place.error(fault.cause, None)

    for block in line_blocks(split, "utf-8", BATCH_BYTES, refuse):
        skipped = 0 if block.offset else _before_the_text(split.file, block.data)
        text = block.cut(skipped) if skipped else block
        offsets = text.bounds[:-1] + text.offset
        offsets[:1] -= skipped
        yield offsets, text.lines()


def _delimited(split: Split, delimiter: bytes) -> Records:
    """The records that begin in the split. The last of a file needs no delimiter."""
    position = max(split.start - len(delimiter), 0)
    stop = 1 << 62 if split.stop is None else split.stop
    with split.file.open(split.stop) as stream:
        if position:
            stream.seek(position)
        held, more = b"", True
        while more and position < stop:
            current().tick()
            chunk = stream.read(min(BATCH_BYTES, stop - position + 1024 + len(held)))
            held, more = held + chunk, bool(chunk)
            lengths = numbers(pc.binary_length(pc.split_pattern(binary([held]), delimiter).values))
            if lengths.max() >= MAX_RECORD + len(delimiter):
                advice = "Check textinputformat.record.delimiter."
                raise InputError(str(split.file), TOO_LONG, byte=position, advice=advice)
            stops = np.cumsum(lengths + len(delimiter)) - len(delimiter)
            starts = stops - lengths
            offsets, rest = starts + position, int(starts[-1])
            if position == 0:
                starts[0] = min(_before_the_text(split.file, held), stops[0])
            ours = (split.start <= offsets) & (offsets < stop)
            if more or starts[-1] == stops[-1]:  # the last piece is unfinished, or is no record
                ours[-1] = False
            yield offsets[ours], pieces(np.frombuffer(held, np.uint8), starts[ours], stops[ours])
            held, position = held[rest:], position + rest


def _before_the_text(file: File, start: bytes) -> int:
    """The length of a file's byte order mark. Raises if the file is plainly not text."""
    check_start(file, start)
    return len(codecs.BOM_UTF8) if start.startswith(codecs.BOM_UTF8) else 0
