"""Between Arrow batches and Python's dicts."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any

import pyarrow as pa

from mrcore.arrays.batches import Batch, batch_of, columns_of, conform
from mrcore.arrays.columns import to_column
from mrcore.arrays.to_python import to_values
from mrcore.arrays.types import as_schema, is_list
from mrcore.errors import Error
from mrcore.tracebacks import point_at

Record = dict[str, Any]
Kinds = Mapping[str, pa.DataType]

_AT_ONCE = 2048


def to_records(batch: Batch) -> Iterator[Record]:
    """The records as dicts, which are made a few thousand at a time."""
    pieces = (batch.slice(start, _AT_ONCE) for start in range(0, len(batch), _AT_ONCE))
    return itertools.chain.from_iterable(map(_records, pieces))


def _records(batch: Batch) -> list[Record]:
    """By columns, this is several times as fast as `to_pylist`."""
    records: list[Record] = [{} for _ in range(len(batch))]
    for name, column in columns_of(batch).items():
        for record, value in zip(records, to_values(column), strict=True):
            record[name] = value
    return records


def to_batch(
    records: Sequence[Mapping[str, Any]],
    types: pa.Schema | None = None,
    former: Kinds | None = None,
) -> Batch:
    """A batch of dicts, with every field that any of them has.

    `types` fixes some fields' types. `former` has the types that some fields' values were read
    from, which they get back if they still fit.
    """
    for kind in set(map(type, records)):
        if not issubclass(kind, Mapping):
            raise Error(f"A record must be a dict of fields, not {kind.__name__}.")
    fixed = {field.name: field.type for field in types or ()}
    columns = {}
    for name in dict.fromkeys(itertools.chain(fixed, *records)):
        if not isinstance(name, str):
            raise Error(f"The name of a field must be text, not {name!r}.")
        values = [record.get(name) for record in records]
        if former and name in former and name not in fixed:
            columns[name] = _as_before(values, name, former[name])
        else:
            columns[name] = to_column(values, name, fixed.get(name))
    batch = batch_of(columns, len(records))
    kinds = {name: column.type for name, column in columns_of(batch).items()}
    return conform(batch, as_schema(kinds | fixed)) if fixed else batch


def to_batches(
    records: Iterable[Mapping[str, Any]],
    size: int,
    types: pa.Schema | None = None,
    former: Kinds | None = None,
    made_by: Callable[..., Any] | None = None,
) -> Iterator[Batch]:
    """Batches of about `size` bytes, at least one, from any number of dicts.

    The error for a record that no batch can hold shows the function that it was `made_by`.
    """
    # Each dict is copied as it comes, since a generator may change one and yield it again.
    copies = (dict(record) if isinstance(record, dict) else record for record in records)
    count = 16
    while True:
        some = list(itertools.islice(copies, count))
        try:
            batch = to_batch(some, types, former)
        except Error as error:
            point_at(error, made_by)
            raise
        del some  # or the dicts would be held while the batch is used
        yield batch
        if len(batch) < count:
            return
        count = min(max(count * size // (batch.nbytes + 200 * count), 1), count * 8)


def _as_before(values: list[Any], name: str, former: pa.DataType) -> pa.Array:
    """The values in their former type, unless a list or dict was changed and no longer fits."""
    try:
        column = to_column(values, name, former)
        restored = column.cast(_restored(column.type, former))
        if not pa.types.is_nested(former) or _same(restored, column):
            return restored
    except (Error, pa.ArrowException):
        pass
    return to_column(values, name)


def _same(a: pa.Array, b: pa.Array) -> bool:
    """Compared as text in the end, where NaN equals NaN."""
    return to_values(a) == to_values(b) or repr(to_values(a)) == repr(to_values(b))


def _restored(kind: pa.DataType, former: pa.DataType) -> pa.DataType:
    """`former`, wherever `kind` has seen a value. Elsewhere, another batch may yet decide."""
    if is_list(kind) and is_list(former):
        return pa.list_(_restored(kind.value_type, former.value_type))
    if pa.types.is_map(kind) and pa.types.is_map(former):
        return pa.map_(former.key_type, _restored(kind.item_type, former.item_type))
    if pa.types.is_struct(kind) and pa.types.is_struct(former):
        before = {field.name: field.type for field in former}
        return pa.struct({f.name: _restored(f.type, before.get(f.name, f.type)) for f in kind})
    return kind if pa.types.is_null(kind) else former
