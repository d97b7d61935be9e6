"""The user's functions of a record or a batch, as functions of a partition."""

from __future__ import annotations

import contextlib
import math
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from types import GeneratorType
from typing import Any

import numpy as np
import pyarrow as pa

from mrcore.arrays.batches import Batch, Batches, batch_of, empty, of_length
from mrcore.arrays.columns import to_column
from mrcore.arrays.objects import holds_objects
from mrcore.arrays.python import Record, to_batches, to_records
from mrcore.engine.attempt import current
from mrcore.engine.plan.steps import Task
from mrcore.errors import Error, blame

_SCALARS = [pa.bool_(), pa.int64(), pa.float64(), pa.string(), pa.binary(), pa.timestamp("us")]
_SHOWN_BY_VALUES = {*_SCALARS, *map(pa.list_, _SCALARS), pa.date32()}


def batch_bytes(task: Task) -> int:
    """How much of the user's output to gather into one batch."""
    return min(task.memory // 16, 4 << 20)


def each_record(
    function: Callable[[Record], Any],
    types: pa.Schema | None,
    flat: bool,
    task: Task,
    batches: Batches,
) -> Batches:
    untouched = _Untouched()

    def results() -> Iterator[Record]:
        tick = current().meter(task).tick
        for batch in batches:
            untouched.expect(batch.schema)
            for record in to_records(batch):
                tick()
                before = dict(record) if untouched.types else record
                try:
                    result = function(record)
                    if not flat:
                        result = (result,)
                    elif type(result) is GeneratorType:
                        result = _all_yielded(result, "flat_map")
                    else:
                        result = _as_records(result)
                    for made in result:
                        if untouched.types:
                            untouched.compare(before, made)
                        yield made
                except Exception as error:
                    blame(error, record)
                    raise

    return to_batches(results(), batch_bytes(task), types, untouched.types, made_by=function)


def _all_yielded(generator: Generator[Any, None, Any], verb: str) -> Iterator[Any]:
    if (returned := (yield from generator)) is not None:
        raise Error(
            f"The function given to {verb} yields, so what it returns is lost: "
            f"{returned!r:.100}. Yield that too."
        )


def _as_records(result: Any) -> Any:
    if isinstance(result, Mapping):
        raise Error("flat_map takes a function that yields records. Use map for one.")
    if isinstance(result, str | bytes) or not isinstance(result, Iterable | None):
        kind = type(result).__name__
        raise Error(f"flat_map takes a function that yields dicts or returns a list, not a {kind}.")
    return () if result is None else result


class _Untouched:
    """The fields that a function has only passed on, and whose type their values do not show.

    Python has one kind of integer, so without this an int32 would come back as an int64.
    """

    def __init__(self) -> None:
        self.types: dict[str, pa.DataType] = {}
        self._seen: dict[str, pa.DataType] = {}

    def expect(self, schema: pa.Schema) -> None:
        for field in schema:
            if pa.types.is_null(field.type):
                continue
            if field.name not in self._seen:
                self._seen[field.name] = field.type
                if field.type not in _SHOWN_BY_VALUES and not holds_objects(field.type):
                    self.types[field.name] = field.type
            elif self._seen[field.name] != field.type:
                self.types.pop(field.name, None)

    def compare(self, before: Record, after: Any) -> None:
        if not isinstance(after, Mapping):
            return  # it is refused when the batch is made
        for name in list(self.types):
            if (value := after.get(name)) is not None and value is not before.get(name):
                del self.types[name]


def each_batch(
    function: Callable[[Batch], Any], batch_size: int | None, task: Task, batches: Batches
) -> Batches:
    """A partition with no records shows the function an empty batch, to learn its fields."""

    def results(batch: Batch) -> Batches:
        given = function(batch)
        if type(given) is GeneratorType:
            given = _all_yielded(given, "map_batches")
        for result in given if isinstance(given, Iterator) else [given]:
            yield from _as_batches(result)

    called = False
    for batch in of_length(batches, batch_size, task.memory // 4) if batch_size else batches:
        if len(batch):
            called = True
            yield from results(batch)
    if not called and batch.num_columns and pa.null() not in batch.schema.types:
        # Whether a partition is empty follows the splits, so it must not make a run fail.
        with contextlib.suppress(Exception):
            yield from [result[:0] for result in results(batch)]


def _as_batches(result: Any) -> list[Batch]:
    if hasattr(result, "iloc") and result.ndim == 2 and not len(result):
        result = {str(name): column for name, column in result.items()}
    if isinstance(result, Mapping):
        result = {name: _as_column(values, name) for name, values in result.items()}
        lengths = {name: len(column) for name, column in result.items()}
        if len(set(lengths.values())) > 1:
            raise Error(f"map_batches returned columns of different lengths: {lengths}.")
        if all(isinstance(column, pa.Array) for column in result.values()):
            result = batch_of(result)
    elif not hasattr(result, "__arrow_c_stream__"):
        raise Error(
            "map_batches must return or yield a batch, a table or a dict of columns, such as "
            f'{{"score": scores}}, not a {type(result).__name__}.'
        )
    plain = isinstance(result, pa.RecordBatch)  # `pa.table` would first import pandas
    table = pa.Table.from_batches([result]) if plain else pa.table(result)
    if len(set(names := table.column_names)) < len(names):
        raise Error(f"map_batches returned two fields with one name among {names}.")
    # pandas adds its row numbers as a field, but only in batches where they are irregular.
    table = table.select([name for name in names if name != "__index_level_0__"])
    return list(table.to_batches()) or [empty(table.schema)]


def _as_column(values: Any, name: str) -> Any:
    """An array of several dimensions becomes lists. Arrays are copied, as they may be reused."""
    is_single = isinstance(values, str | bytes | Mapping) or getattr(values, "ndim", 1) == 0
    if is_single or not isinstance(values, Iterable):
        raise Error(
            f"map_batches returned one {type(values).__name__} as the column {name!r}. "
            "Give a list or an array, with a value for each record."
        )
    if isinstance(values, list | tuple | Iterator):
        values = list(values)
        is_arrow = any(isinstance(value, pa.Scalar | pa.Array) for value in values)
        return pa.array(values) if is_arrow else to_column(values, name)
    if getattr(values, "shape", None) == (0,) and getattr(values, "dtype", None) == np.float64:
        return pa.nulls(0)  # the type that NumPy and pandas give to no values at all
    if getattr(values, "ndim", 1) < 2:
        return values.copy() if isinstance(values, np.ndarray) else values
    values = np.asanyarray(values)
    items = values.flatten() if np.ma.isMaskedArray(values) else np.array(values, order="C").ravel()
    column = pa.array(items)
    for depth in reversed(range(1, values.ndim)):
        offsets = np.arange(math.prod(values.shape[:depth]) + 1) * values.shape[depth]
        column = pa.ListArray.from_arrays(pa.array(offsets, pa.int32()), column)
    return column
