"""Batches and a job's pairs as a trace's tables, in which one key always has one colour."""

from __future__ import annotations

import contextlib
import itertools
import operator
from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from mrcore.arrays.batches import (
    Batch,
    batch_of,
    columns_of,
    numbers,
    with_columns,
    without,
)
from mrcore.arrays.kernels import totals
from mrcore.arrays.pairs import rows as job_rows
from mrcore.arrays.values.keys import encode_key
from mrcore.engine.attempt import Attempt
from mrcore.errors import TEMPORARY, Error
from mrcore.inspect.table import Table
from mrcore.inspect.text import short
from mrcore.job.mapper import Mapper

FIELDS, WIDTH, BITS = 5, 28, 40
"""The most fields of a record, characters of a value, and bits of a bit set that are shown."""

Keys = Sequence[Sequence[str]]
"""The key fields of each shuffle that a task writes or reads."""

JOB_KEY = "\0"
"""Stands for the key fields of a job, whose keys are not fields."""


class Tables:
    def __init__(self, rows: int) -> None:
        self.rows = rows
        self.used: Sequence[str] = ()
        """The fields that the current task sorts by or looks at. They are the last left out."""
        self.sorted_by: Sequence[str] = ()
        """A pattern's working field is shown only if the current task sorts by it."""
        self._colours: dict[object, int] = {}
        self._whole_keys: dict[tuple[bytes, ...], tuple[object, ...]] = {}
        """For a job with its own order: each row's key and sort key, by the row's sort codes."""

    def is_hidden(self, field: str) -> bool:
        return TEMPORARY in field and field not in self.sorted_by

    def records(self, batch: Batch, candidates: Keys, rows: int = 0) -> Table:
        batch = _readable(without(batch, list(filter(self.is_hidden, batch.schema.names))))
        head = batch[: rows or self.rows]
        keys = next(filter(None, (self._find(head, fields) for fields in candidates)), [])
        # A single further field is shown, since to say that there is one takes as much room.
        fields = FIELDS + 1 if batch.num_columns == FIELDS + 1 else FIELDS
        width = BITS * 2 if "bits" in batch.schema.names else WIDTH
        table = Table.of(batch, len(head), fields, width, keys, self.used)
        table.names = [name.replace(TEMPORARY, "") for name in table.names]
        # An aggregator's keys travel under other names, which only its own code needs.
        for at in table.keys:
            table.names[at] = table.names[at].removeprefix("key ")
        values = zip(*(head[name].to_pylist() for name in keys), strict=True)
        table.colours = [self._colour(key if len(key) > 1 else key[0]) for key in values]
        return table

    def _find(self, batch: Batch, fields: Sequence[str]) -> Sequence[str]:
        """The fields of a batch that hold a shuffle's key, if it has them."""
        names = batch.schema.names
        if JOB_KEY in fields:  # a job's reducer puts its key in a field of its choice, or in none
            holds = (
                n for n in names if all(_code(v) in self._colours for v in batch[n].to_pylist())
            )
            return list(itertools.islice(holds, 1))
        found = [name if name in names else name.removeprefix("key ") for name in fields]
        return found if set(found) <= set(names) else []

    def _colour(self, key: object) -> int:
        return self._colours.setdefault(_code(key), len(self._colours))

    # A job's pairs

    def no_pairs(self, mapper: Mapper) -> Table:
        sort_key = ["sort key"] if mapper.template.defines("sort_key") else []
        return Table(["key", *sort_key, "value"], [], keys=[0])

    def add_pair(self, table: Table, mapper: Mapper, key: object, value: object) -> None:
        """Add a pair as `map` yields it, and remember what the shuffle does not carry."""
        if not has_own_order(mapper):
            self._add(table, [key], value, key)
            return
        with Attempt().running():  # so that these calls add to no counter
            sort_key = [mapper.job.sort_key(key)] if mapper.template.defines("sort_key") else []
            codes, packed = job_rows.sort_codes([key]), job_rows.packed([key], mapper.pickling)
            row = mapper.with_order(batch_of({"group": codes, "key": packed}))
            self._whole_keys[_sort_codes(row)[0]] = (key, *sort_key)
            self._add(table, [key, *sort_key], value, mapper.job.group_key(key))

    def pairs(self, batch: Batch, mapper: Mapper) -> Table:
        """The rows of a job's shuffle as its own pairs."""
        table = self.no_pairs(mapper)
        if len(batch):
            each = zip(_sort_codes(batch), job_rows.each_row(batch, mapper.pickling), strict=True)
            for codes, (key, values) in each:
                whole = self._whole_keys.get(codes) if has_own_order(mapper) else None
                for value in values:
                    self._add(table, whole or [key] * (len(table.names) - 1), value, key)
        return table

    def groups(self, batch: Batch, mapper: Mapper) -> Table:
        """The sorted rows of a job's shuffle as what `reduce` gets: each key with its values."""
        table = Table(["key", "values"], [], keys=[0])
        if len(batch):
            codes, rows = batch["group"].to_pylist(), job_rows.each_row(batch, mapper.pickling)
            for _, group in itertools.groupby(
                zip(codes, rows, strict=True), operator.itemgetter(0)
            ):
                keys, runs = zip(*(run for _, run in group), strict=True)
                self._add(table, keys[:1], list(itertools.chain(*runs)), keys[0])
        return table

    def _add(self, table: Table, keys: Sequence[object], value: object, group: object) -> None:
        if len(table.rows) < self.rows:
            table.rows.append([*(short(key, WIDTH) for key in keys), short(value, WIDTH + 12)])
            table.colours.append(self._colour(group))
        else:
            table.more += 1


def has_own_order(mapper: Mapper) -> bool:
    return mapper.template.defines("sort_key") or mapper.template.defines("group_key")


def _sort_codes(rows: Batch) -> list[tuple[bytes, ...]]:
    columns = [rows[name].to_pylist() for name in ("group", "order") if name in rows.schema.names]
    return list(zip(*columns, strict=True))


def _readable(batch: Batch) -> Batch:
    """A total travels in two halves, so that it cannot wrap, and `bits` travel as bytes."""
    values = {}
    for name, column in columns_of(batch).items():
        if totals.is_total(column):
            with contextlib.suppress(Error):  # it may be too large for one number
                values[name] = totals.value(column, name)
        elif name == "bits" and column.type == pa.list_(pa.uint8()):
            values[name] = pa.array([_bits(octets.values) for octets in column], pa.string())
    return with_columns(batch, values) if values else batch


def _bits(octets: Any) -> str | None:
    if octets is None:
        return None
    bits = np.unpackbits(numbers(octets), bitorder="little")
    more = "…" if len(bits) > BITS else ""
    return f"{''.join(map(str, bits[:BITS]))}{more} ({bits.sum():,} set)"


def _code(key: object) -> object:
    """Equal for keys that the engine takes as equal."""
    try:
        return encode_key(key)
    except (Error, TypeError):
        return repr(key)
