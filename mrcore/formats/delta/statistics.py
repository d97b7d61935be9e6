"""The counts and ranges that the log keeps of each file, by which readers skip it."""

from __future__ import annotations

import json
import math
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from mrcore.arrays.batches import Batch, Batches
from mrcore.formats.delta.rules import in_four_digit_years
from mrcore.formats.formatting import as_text

MOST_FIELDS = 32
LONGEST_TEXT = 64


class Statistics:
    """The statistics of the records that pass through `watch`."""

    def __init__(self) -> None:
        self.records = 0
        self.nulls: Counter[str] = Counter()
        self.ends: dict[str, list[pa.Array]] = defaultdict(list)
        self.unbounded: set[str] = set()

    def watch(self, batches: Iterable[Batch]) -> Batches:
        for batch in batches:
            self.records += len(batch)
            for name in batch.schema.names[:MOST_FIELDS]:
                if not pa.types.is_nested(batch[name].type):
                    self._add(name, batch[name])
            yield batch

    def _add(self, name: str, column: pa.Array) -> None:
        kind = column.type
        self.nulls[name] += column.null_count
        if pa.types.is_floating(kind) and column.is_nan().true_count:
            self.unbounded.add(name)  # to Spark NaN is the greatest number, and JSON has none
        elif pa.types.is_integer(kind) or pa.types.is_floating(kind) or _is_time_or_text(kind):
            self.ends[name].append(_ends(column))

    def encode(self) -> str:
        least, greatest = {}, {}
        for name, ends in self.ends.items():
            extremes = _ends(pa.concat_arrays(ends))
            if pa.types.is_temporal(extremes.type) and in_four_digit_years(extremes).false_count:
                continue
            pair = _as_logged(extremes)
            if name not in self.unbounded and all(map(_is_usable, pair)):
                least[name], greatest[name] = pair
        counts = {"numRecords": self.records, "nullCount": self.nulls}
        return json.dumps(counts | {"minValues": least, "maxValues": greatest})


def _is_time_or_text(kind: pa.DataType) -> bool:
    return bool(pa.types.is_temporal(kind) or pa.types.is_string(kind))


def _ends(column: pa.Array) -> pa.Array:
    found = pc.min_max(column)
    return pa.concat_arrays([pa.repeat(found["min"], 1), pa.repeat(found["max"], 1)])


def _as_logged(ends: pa.Array) -> list[Any]:
    if pa.types.is_timestamp(ends.type):  # the protocol rounds both ends down, and readers know
        floored = pc.floor_temporal(ends.cast(pa.timestamp("us")), unit="millisecond")
        ends = floored.cast(pa.timestamp("ms", ends.type.tz))
    return list((as_text(ends) if pa.types.is_temporal(ends.type) else ends).to_pylist())


def _is_usable(end: Any) -> bool:
    if isinstance(end, str):
        return len(end) <= LONGEST_TEXT
    return end is not None and math.isfinite(end)
