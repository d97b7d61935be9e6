"""`upsert=`: find the parts that hold the new keys, and write them again without those records.

One shuffle of the keys alone gives the part and the row of each record that is replaced. The
driver keeps those as a bit for each row. Parts whose ranges rule the keys out are not read.
"""

from __future__ import annotations

import contextlib
import functools
import itertools
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa

from mrcore.arrays.batches import Batch, Batches, Flags, array, batch_of, conform, numbers
from mrcore.arrays.kernels.sorting import joint_codes
from mrcore.arrays.values.casts import cast, shown
from mrcore.engine.plan.nodes import Map, Node, Scan, Shuffle, Stored, Union, partitions_for
from mrcore.engine.plan.pending import Defer
from mrcore.engine.plan.stages import Goal
from mrcore.engine.plan.steps import Function
from mrcore.engine.run.driver import enclosing
from mrcore.engine.shuffle.exchange import Exchange
from mrcore.engine.shuffle.grouping import grouped
from mrcore.engine.shuffle.merge import Order
from mrcore.engine.shuffle.partitioners import HashPartitioner
from mrcore.engine.source import Source
from mrcore.errors import Error
from mrcore.formats.files.commit import Matches
from mrcore.formats.files.inputs import Input, pieces_by_file
from mrcore.formats.files.key_ranges import as_column, has_ranges
from mrcore.formats.files.manifest import Part
from mrcore.formats.files.parts import PartsSink
from mrcore.formats.files.splits import File
from mrcore.formats.reading import list_output
from mrcore.hints import catalog_hint

_WHOLE = 1 << 50
"""A split size that cuts no file."""

_NEW = -1
"""The part of a record that is not in the output yet."""


def upserted(records: Node, sink: PartsSink) -> Node:
    """What the sink is to write: the old records that share a part with a key, and the new."""
    return Defer(_Upsert(sink), records, inputs=(records,))


@dataclass(frozen=True)
class _Upsert:
    sink: PartsSink

    def __call__(self, records: Stored) -> Node:
        sink = self.sink
        if not records.output.records:
            return records
        schema = sink.stored_schema(records.output.schema)
        new = _map("cast", functools.partial(_typed, schema), records)
        key = pa.schema([schema.field(name) for name in sink.request.upsert])
        output, parts = self._look()
        replaced = _replaced_rows(records, key, output, _within_listed_range(records, key, parts))

        def may_hold(added: Sequence[Part]) -> bool:
            later, parts = self._look(in_commit=True)
            wanted = set(added)
            files = [file for file, part in parts.items() if part in wanted]
            return len(files) < len(added) or bool(_replaced_rows(records, key, later, files))

        holders = [parts[file] for file in replaced]
        sink.pending.matches = Matches(list(parts.values()), holders, may_hold)
        if output is None or not replaced:
            return new
        others = [_Part(output.open([file]), np.packbits(rows)) for file, rows in replaced.items()]
        return Union(inputs=(Scan(_OtherRecords(others, schema)), new))

    def _look(self, in_commit: bool = False) -> tuple[Input | None, dict[File, Part]]:
        """The output as it is now, and the part that each of its files is."""
        target = self.sink.target
        # A commit holds the lock already.
        with contextlib.nullcontext() if in_commit else self.sink.turn():
            output = list_output(target)
        if output is None:
            return None, {}
        parts = {(target / part.path).path: part for part in output.outputs[0].parts()}
        if strangers := [file for file in output.files if file.location.path not in parts]:
            raise Error(f"{strangers[0]} is outside {target}, so an upsert cannot replace it.")
        return output, {file: parts[file.location.path] for file in output.files}

    def __fingerprint__(self) -> Any:
        return self.sink.request


def _map(name: str, function: Any, node: Node, reads: Sequence[str] | None = None) -> Node:
    step = Function(function, name=name, reads=(None if reads is None else tuple(reads),))
    return Map(step, inputs=(node,))


def _typed(schema: pa.Schema, task: object, batches: Batches) -> Batches:
    return (conform(batch, schema) for batch in batches)


def _replaced_rows(
    records: Stored, key: pa.Schema, output: Input | None, files: list[File]
) -> dict[File, Flags]:
    """For each file that holds any of the records' keys, flags for the rows that do."""
    keys = _map("keys", functools.partial(_new_keys, key), records, key.names)
    if output is not None and (files := _within_range(records, key, output, files)):
        old_keys = _OldKeys([_Part(output.open([file])) for file in files], key)
        keys = Union(inputs=(keys, Scan(old_keys)))
    by = tuple(f"key {at}" for at in range(len(key)))
    exchange = Exchange(by, Order(by, ()), HashPartitioner(by), 0, None, None, python=False)
    shuffled = Shuffle(exchange, frozenset(by), partitions_for(keys.size), inputs=(keys,))
    outer = enclosing()
    assert outer is not None
    driver = outer.another()
    (found,) = driver.run(
        [Goal(_map("upsert", functools.partial(_match, key.names, by), shuffled))]
    )
    if driver.history.missing:
        raise Error("An upsert must see every key, so none of its tasks can be left out.")
    rows: dict[int, Flags] = {}
    for batch in filter(len, found.read()):
        order = np.argsort(parts := numbers(batch["part"]), kind="stable")
        distinct, starts = np.unique(parts[order], return_index=True)
        each = np.split(numbers(batch["row"])[order], starts[1:])
        for part, hits in zip(distinct.tolist(), each, strict=True):
            flags = rows.get(part, np.zeros(0, bool))
            if hits.max() >= len(flags):
                flags = rows[part] = np.pad(flags, (0, 2 * hits.max() + 1 - len(flags)))
            flags[hits] = True
    return {files[part]: rows[part] for part in sorted(rows)}


def _numbered(batch: Batch, key: pa.Schema, part: int, first_row: int) -> Batch:
    """The keys, under names that cannot clash, each with its part and row."""
    columns = {f"key {at}": column for at, column in enumerate(conform(batch, key).columns)}
    columns["part"] = array(np.full(len(batch), part, np.int32))
    columns["row"] = array(np.arange(first_row, first_row + len(batch)))
    return batch_of(columns, len(batch))


def _new_keys(key: pa.Schema, task: object, batches: Batches) -> Batches:
    return (_numbered(batch, key, _NEW, 0) for batch in batches)


def _match(names: Sequence[str], by: Sequence[str], task: object, batches: Batches) -> Batches:
    """The reducer. Within a key, the shuffle has kept the new records before the old."""
    for groups in grouped(batches, by):
        news = np.zeros(len(groups), np.int64)
        for piece in groups.pieces():
            is_new = numbers(piece.records["part"]) == _NEW
            news += np.bincount(piece.ids[is_new], minlength=len(piece))
            if news.max(initial=0) > 1:
                values = (shown(column, int(news.argmax())) for column in piece.keys.columns)
                which = " and ".join(map("{} is {}".format, names, values))
                raise Error(
                    f"An upsert got two records with one key, where {which}. Keep one of them "
                    f"first, with {catalog_hint('one of each key') or 'a Job'}."
                )
            replaced = ~is_new & (news[piece.ids] > 0)
            yield piece.records.select(["part", "row"]).filter(array(replaced))


def _within_listed_range(records: Stored, key: pa.Schema, parts: Mapping[File, Part]) -> list[File]:
    """The files that the manifest does not rule out. None is opened."""
    files = list(parts)
    for field in key:
        known = [file for file in files if field.name in parts[file].ranges]
        if known and has_ranges(field.type):
            ends = as_column((parts[file].ranges[field.name] for file in known), field.type)
            found = _any_between(records.output.read(), field, batch_of({field.name: ends}))
            ruled_out = set(itertools.compress(known, ~found))
            files = [file for file in files if file not in ruled_out]
    return files


def _within_range(records: Stored, key: pa.Schema, output: Input, files: list[File]) -> list[File]:
    """The files in which, for each field of the key, some record's value is within the range."""
    if not files:
        return []
    source = output.open(files)
    pieces = list(pieces_by_file(source.splits(_WHOLE)))
    possible = np.ones(len(pieces), bool)
    for field in key:
        if pa.types.is_floating(field.type):  # a range leaves out NaN
            continue
        ranges = {at: _range(source, piece, field) for at, (_, piece) in enumerate(pieces)}
        if known := {at: ends for at, ends in ranges.items() if ends is not None}:
            ends = batch_of({field.name: pa.concat_arrays(list(known.values()))})
            possible[list(known)] &= _any_between(records.output.read(), field, ends)
    wanted = {location for (location, _), may in zip(pieces, possible, strict=True) if may}
    return [file for file in files if file.location in wanted]


def _range(source: Source, piece: Any, field: pa.Field) -> pa.Array | None:
    constants = source.constants(piece)
    if constants is not None and field.name in constants.schema.names:
        ends = pa.concat_arrays([constants[field.name]] * 2)
    else:
        ends = source.value_ranges(piece, [field.name]).get(field.name)
    return None if ends is None or ends.null_count else cast(ends, field.type)


def _any_between(batches: Iterable[Batch], field: pa.Field, ends: Batch) -> Flags:
    """For each pair of `ends`, whether a value lies between them. A null may be anywhere."""
    found = np.zeros(len(ends) // 2, bool)
    for batch in filter(len, batches):
        values = conform(batch, pa.schema([field]))
        if values[field.name].null_count:
            return ~np.zeros_like(found)
        codes, bounds = joint_codes([values, ends], [[field.name]] * 2)
        codes = np.sort(codes)
        found |= np.searchsorted(codes, bounds[::2]) < np.searchsorted(codes, bounds[1::2], "right")
    return found


@dataclass(frozen=True)
class _Part:
    """A split that is one whole part, so that a row has the same number in every read."""

    source: Source
    replaced: Any = None
    """A bit for each row, set if the row is replaced. It may stop before the last row."""

    def batches(self, fields: Sequence[str] | None) -> Iterable[tuple[int, Batch]]:
        """Each batch, after the number of its first row."""
        source, row = self.source, 0
        if not source.settled:
            source = source.settle([source.survey(split) for split in source.splits(_WHOLE)])
        if fields is not None and source.schema is not None:
            fields = [name for name in fields if name in source.schema.names]
        for split in source.splits(_WHOLE):
            for batch in source.read(split, fields):
                yield row, batch
                row += len(batch)

    def __str__(self) -> str:
        return str(self.source)


class _Parts(Source):
    python = False
    schema: pa.Schema

    def __init__(self, parts: Sequence[_Part], schema: pa.Schema) -> None:
        self._parts, self.schema = parts, schema
        self.size = sum(part.source.size for part in parts)

    def splits(self, size: int) -> Sequence[tuple[int, _Part]]:
        return list(enumerate(self._parts))

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_parts": []}  # a task gets its own with its split

    def __str__(self) -> str:
        return "the parts that an upsert may replace"


class _OldKeys(_Parts):
    def __init__(self, parts: Sequence[_Part], key: pa.Schema) -> None:
        super().__init__(parts, _numbered(batch_of({}, 0), key, 0, 0).schema)
        self._key = key

    def read(self, split: tuple[int, _Part], fields: Sequence[str] | None) -> Batches:
        for row, batch in split[1].batches(self._key.names):
            yield _numbered(batch, self._key, split[0], row)


class _OtherRecords(_Parts):
    def read(self, split: tuple[int, _Part], fields: Sequence[str] | None) -> Batches:
        replaced = np.unpackbits(split[1].replaced).view(bool)
        for row, batch in split[1].batches(None):
            flags = replaced[row : row + len(batch)]
            kept = ~np.pad(flags, (0, len(batch) - len(flags)))
            yield conform(batch, self.schema).filter(array(kept))
