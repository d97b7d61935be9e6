"""A column as Python values, which lose nothing: each says enough to be stored again."""

from __future__ import annotations

import copyreg
import datetime
import itertools
import pickle
from typing import Any

import numpy as np
import pyarrow as pa

from mrcore.arrays.batches import array, numbers
from mrcore.arrays.objects import dict_keys, is_pickled, is_tuple
from mrcore.arrays.types import is_list


class MapDict(dict[Any, Any]):
    """A value of a map field. Unlike a plain dict, it is stored as a map again."""

    key_type: pa.DataType
    """Arrow needs the type of the keys even for an empty map."""


class NanoTime(datetime.time):
    """A time of day with a `nanosecond` from 1 to 999, as pandas' `Timestamp` has one."""

    nanosecond = 0

    def __eq__(self, other: object) -> bool:
        return isinstance(other, datetime.time) and _parts(self) == _parts(other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __lt__(self, other: datetime.time) -> bool:
        return _parts(self) < _parts(other)

    def __le__(self, other: datetime.time) -> bool:
        return _parts(self) <= _parts(other)

    def __gt__(self, other: datetime.time) -> bool:
        return _parts(self) > _parts(other)

    def __ge__(self, other: datetime.time) -> bool:
        return _parts(self) >= _parts(other)

    def __hash__(self) -> int:
        return super().__hash__()

    def __reduce_ex__(self, protocol: Any) -> tuple[Any, ...]:
        return NanoTime, (self.hour, self.minute, self.second, self.microsecond), vars(self)

    def __repr__(self) -> str:
        return f"NanoTime({self.isoformat('microseconds')}{self.nanosecond:03})"


def _interval(*parts: int) -> Any:
    return pa.MonthDayNano(parts)


# Arrow's intervals cannot be pickled as they come, so a `Job` could not have them as values.
copyreg.pickle(pa.MonthDayNano, lambda interval: (_interval, tuple(interval)))


def nanoseconds(time: Any) -> int:
    """What a time or a duration has beyond its whole microseconds, from 0 to 999."""
    if isinstance(time, np.datetime64 | np.timedelta64):
        fine = np.datetime_data(time.dtype)[0] == "ns" and not np.isnat(time)
        return int(time.astype(np.int64)) % 1000 if fine else 0
    return getattr(time, "nanosecond", 0) or getattr(time, "nanoseconds", 0)


def to_values(column: pa.Array, maps: type = list) -> list[Any]:
    """As `to_pylist`, but nanoseconds and Python's own values survive, and times come faster.

    `maps` is what a map becomes: a `list` of pairs, a `dict` or a `MapDict`.
    """
    kind = column.type
    if _is_ordinary(kind):
        return list(column.to_pylist())
    if column.null_count:
        valid = numbers(column.is_valid())
        present = iter(to_values(column.take(array(np.flatnonzero(valid))), maps))
        return [next(present) if flag else None for flag in valid.tolist()]
    if is_pickled(kind):
        return list(map(pickle.loads, column.field(0).to_pylist()))
    if pa.types.is_struct(kind):
        rows = zip(*(to_values(member, maps) for member in column.flatten()), strict=True)
        if is_tuple(kind):
            return list(rows)
        keys = dict_keys(kind) or kind.names
        return list(map(dict, map(zip, itertools.repeat(keys), rows)))
    if is_list(kind):
        return _cut(to_values(column.flatten(), maps), column)
    if pa.types.is_map(kind):
        return _maps(column, maps)
    if pa.types.is_time64(kind):
        return list(map(_time, column.to_pylist(), (numbers(column) % 1000).tolist()))
    unit = kind.unit if _is_naive(kind) else "D"
    times = numbers(column).astype(f"datetime64[{unit}]")
    # NumPy gives a number or None for a time that Python cannot hold, where Arrow raises.
    ends = [times.min().item(), times.max().item()] if len(times) else []
    held = all(isinstance(end, datetime.date) for end in ends)
    return list(times.tolist() if held else column.to_pylist())


def map_entries(column: pa.Array) -> pa.Array:
    """A column of maps as lists of structs, which more of Arrow's kernels take."""
    kind = column.type
    return column.cast(pa.list_(pa.struct({"key": kind.key_type, "value": kind.item_type})))


def _is_ordinary(kind: pa.DataType) -> bool:
    """Whether `to_pylist` is right and fast for the type."""
    if is_list(kind):
        return _is_ordinary(kind.value_type)
    if is_pickled(kind) or is_tuple(kind) or dict_keys(kind):
        return False
    if pa.types.is_struct(kind):
        return all(_is_ordinary(field.type) for field in kind)
    return not (pa.types.is_map(kind) or _is_naive(kind) or kind in (pa.time64("ns"), pa.date32()))


def _is_naive(kind: pa.DataType) -> bool:
    return bool(pa.types.is_timestamp(kind) and kind.tz is None and kind.unit != "ns")


def _cut(items: list[Any], lists: pa.Array) -> list[list[Any]]:
    """The items of all the lists, list by list."""
    offsets = numbers(lists.offsets) if len(lists) else np.zeros(1, np.int32)
    return [items[a:b] for a, b in itertools.pairwise((offsets - offsets[0]).tolist())]


def _maps(column: pa.Array, form: type) -> list[Any]:
    entries, key_type = map_entries(column), column.type.key_type
    keys, items = (to_values(half, form) for half in entries.flatten().flatten())
    pairs = _cut(list(zip(keys, items, strict=True)), entries)
    if form is list or key_type.num_fields:  # no dict has lists or dicts as its keys
        return pairs
    maps = list(map(form, pairs))
    if form is MapDict:
        for each in maps:
            each.key_type = key_type
    # A dict would lose values of a map that repeats a key.
    return [
        each if len(each) == len(given) else given for each, given in zip(maps, pairs, strict=True)
    ]


def _parts(time: datetime.time) -> tuple[int, ...]:
    return time.hour, time.minute, time.second, time.microsecond, nanoseconds(time)


def _time(time: datetime.time, nanosecond: int) -> datetime.time:
    if not nanosecond:
        return time
    exact = NanoTime(time.hour, time.minute, time.second, time.microsecond)
    exact.nanosecond = nanosecond
    return exact
