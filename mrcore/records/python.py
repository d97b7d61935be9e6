"""Between Arrow batches and Python's dicts."""

from __future__ import annotations

import datetime
import decimal
import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from mrcore.base.errors import Error
from mrcore.records.batches import Batch, array, batch_of, binary, columns_of, conform
from mrcore.records.types import as_schema, is_list, is_number, unify_types

Record = dict[str, Any]

# The order matters: a bool is also an int, and a datetime also a date.
_FAMILIES: dict[str, type | tuple[type, ...]] = {
    "bool": (bool, np.bool_),
    "duration": (datetime.timedelta, np.timedelta64),
    "number": (int, float, np.number),
    "decimal": decimal.Decimal,
    "text": str,
    "bytes": (bytes, bytearray, memoryview),
    "timestamp": (datetime.datetime, np.datetime64),
    "date": datetime.date,
    "time": datetime.time,
    "list": (list, tuple, np.ndarray),
    "dict": dict,
}


def to_records(batch: Batch) -> Iterator[Record]:
    """The records as dicts. By columns, this is several times as fast as `to_pylist`."""
    names = batch.schema.names
    columns = [column.to_pylist() for column in batch.columns]
    rows = zip(*columns, strict=True) if columns else itertools.repeat((), len(batch))
    return map(dict, map(zip, itertools.repeat(names), rows))


def to_batch(records: Sequence[Mapping[str, Any]], types: pa.Schema | None = None) -> Batch:
    """A batch of dicts, with every field that any of them has. `types` fixes some fields' types."""
    for kind in set(map(type, records)):
        if not issubclass(kind, Mapping):
            raise Error(f"A record must be a dict of fields, not {kind.__name__}.")
    fixed = {field.name: field.type for field in types or ()}
    columns = {}
    for name in dict.fromkeys(itertools.chain(fixed, *records)):
        if not isinstance(name, str):
            raise Error(f"The name of a field must be text, not {name!r}.")
        columns[name] = to_column([record.get(name) for record in records], name, fixed.get(name))
    batch = batch_of(columns, len(records))
    kinds = {name: column.type for name, column in columns_of(batch).items()}
    return conform(batch, as_schema(kinds | fixed)) if fixed else batch


def to_batches(
    records: Iterable[Mapping[str, Any]], size: int, types: pa.Schema | None = None
) -> Iterator[Batch]:
    """Batches of about `size` bytes, at least one, from any number of dicts."""
    # Each dict is copied as it comes, since a generator may change one and yield it again.
    copies = (dict(record) if isinstance(record, dict) else record for record in records)
    count = 16
    while True:
        batch = to_batch(list(itertools.islice(copies, count)), types)
        yield batch
        if len(batch) < count:
            return
        count = min(max(count * size // (batch.nbytes + 200 * count), 1), count * 8)


def to_column(values: list[Any], name: str, declared: pa.DataType | None = None) -> pa.Array:
    """A column of Python values, of one type or of integers and floats, that fits `declared`."""
    _check_alike(values, name)
    try:
        try:
            column = _array_of(values)
        except OverflowError:
            if declared is None or any(isinstance(value, float) for value in values):
                raise
            return pa.array(values, declared, from_pandas=False)
    except (pa.ArrowException, OverflowError, TypeError, UnicodeError) as error:
        wide = "an integer does not fit int64. `types=` can make it a uint64 or a decimal."
        cause = wide if isinstance(error, OverflowError) else error
        raise Error(f"Field {name!r} cannot be stored: {cause}") from None
    if declared is not None and _is_cut(column, declared):
        raise Error(f"Field {name!r} cannot be {declared}: part of a value would be lost.")
    return column


def _array_of(values: list[Any]) -> pa.Array:
    """The commonest columns are built here, since `pa.array` first imports pandas."""
    kinds = set(map(type, values))
    if kinds in ({bool}, {int}, {float}):
        return array(np.array(values, dtype=kinds.pop()))
    if kinds == {str}:
        return binary(list(map(str.encode, values))).view(pa.string())
    if kinds == {datetime.datetime} and not any(value.tzinfo for value in values):
        return array(np.array(values, "datetime64[us]").view(np.int64)).view(pa.timestamp("us"))
    return pa.array(values, from_pandas=False)


def _is_cut(column: pa.Array, kind: pa.DataType) -> bool:
    """Whether a cast that Arrow takes as safe would lose something, as from 7 to True."""
    have = column.type
    if is_list(have) and is_list(kind):
        return _is_cut(column.flatten(), kind.value_type)
    if pa.types.is_struct(have) and pa.types.is_struct(kind):
        kinds = {field.name: field.type for field in kind}
        return any(
            _is_cut(child, kinds[field.name])
            if field.name in kinds
            else child.is_valid().true_count
            for field, child in zip(have, column.flatten(), strict=True)
        )
    flag = is_number(have) and pa.types.is_boolean(kind)
    day = pa.types.is_timestamp(have) and pa.types.is_date(kind)
    return (flag or day) and not column.cast(kind).cast(have).equals(column)


def _check_alike(values: list[Any], name: str) -> None:
    """Refuse the mixtures that Arrow would bend in silence, such as True among floats."""
    families = sorted({_family(kind, name) for kind in set(map(type, values)) - {type(None)}})
    if len(families) > 1:
        raise Error(
            f"Field {name!r} is {families[0]} in some records and {families[1]} in others. "
            "Give it one type."
        )
    if families == ["list"]:
        _check_alike([item for value in values if value is not None for item in value], name)
    elif families == ["dict"]:
        dicts = [value for value in values if value is not None]
        for key in dict.fromkeys(itertools.chain(*dicts)):
            _check_alike([value.get(key) for value in dicts], f"{name}.{key}")
    elif families == ["time"] and any(value is not None and value.tzinfo for value in values):
        raise Error(f"Field {name!r} holds a time of day with a zone. Use a whole datetime.")
    elif families == ["timestamp"]:
        zoned = {getattr(v, "tzinfo", None) is not None for v in values if v is not None}
        if len(zoned) > 1:
            unify_types(pa.timestamp("us"), pa.timestamp("us", "UTC"), name)


def _family(kind: type, name: str) -> str:
    for family, kinds in _FAMILIES.items():
        if issubclass(kind, kinds):
            return family
    raise Error(
        f"Field {name!r} holds a {kind.__name__}, which a record cannot. "
        "Use numbers, text, bytes, dates, times, lists and dicts."
    )
