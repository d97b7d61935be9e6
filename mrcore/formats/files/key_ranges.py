"""The range of keys in a part, which a folder's manifest keeps so that upserts can skip it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from mrcore.arrays.batches import Batch, Batches, binary

_LONGEST_TEXT = 200


def has_ranges(kind: pa.DataType) -> bool:
    return bool(pa.types.is_integer(kind) or pa.types.is_string(kind))


class KeyRanges:
    """The key ranges of the records that pass through `watch`."""

    def __init__(self, schema: pa.Schema, key: Sequence[str]) -> None:
        names = (field.name for field in schema if field.name in key and has_ranges(field.type))
        self._ends: dict[str, list[Any]] = {name: [] for name in names}

    def watch(self, batches: Iterable[Batch]) -> Batches:
        for batch in batches:
            for name, ends in self._ends.items():
                ends += [end for end in pc.min_max(batch[name]).as_py().values() if end is not None]
            yield batch

    def as_text(self) -> dict[str, list[str]]:
        pairs = {
            name: [str(min(ends)), str(max(ends))] for name, ends in self._ends.items() if ends
        }
        return {name: pair for name, pair in pairs.items() if len("".join(pair)) <= _LONGEST_TEXT}


def as_column(pairs: Iterable[Sequence[str]], kind: pa.DataType) -> pa.Array:
    """The two ends of each range in turn."""
    return binary([end.encode() for pair in pairs for end in pair]).cast(pa.string()).cast(kind)
