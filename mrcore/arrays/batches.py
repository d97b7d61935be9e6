"""Building, reshaping and joining record batches."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np
import numpy.typing as npt
import pyarrow as pa
import pyarrow.compute as pc

from mrcore.arrays.types import is_list, unify
from mrcore.arrays.views import without_list_views
from mrcore.errors import TEMPORARY, Error

Batch: TypeAlias = pa.RecordBatch
Batches = Iterator[pa.RecordBatch]
Indices = npt.NDArray[np.int64]
Words = npt.NDArray[np.uint64]
Flags = npt.NDArray[np.bool_]
Numbers = npt.NDArray[Any]
Parts: TypeAlias = Sequence[tuple[pa.Array, Indices]]
"""One column in consecutive parts, each with the numbers of its values' groups."""


def array(values: npt.NDArray[Any]) -> pa.Array:
    """An Arrow view of NumPy numbers. `pa.array` would first import pandas, which takes 0.2 s."""
    flags = values.dtype.kind == "b"
    data = np.packbits(values, bitorder="little") if flags else np.ascontiguousarray(values)
    return pa.Array.from_buffers(_arrow_type(values.dtype), len(values), [None, pa.py_buffer(data)])


_arrow_type = functools.cache(pa.from_numpy_dtype)


def binary(values: Sequence[bytes]) -> pa.Array:
    """An Arrow array of these bytes, also without pandas. They must be under 2 GiB in all."""
    offsets = np.fromiter(itertools.accumulate(map(len, values), initial=0), np.int32)
    buffers = [None, pa.py_buffer(offsets), pa.py_buffer(b"".join(values))]
    return pa.Array.from_buffers(pa.binary(), len(values), buffers)


def text_buffers(texts: pa.Array) -> tuple[Numbers, Any]:
    """The offsets and the data of a column of text or bytes. A slice shares its parent's data."""
    if not len(texts):
        return np.zeros(1, np.int32), b""
    _, offsets, data = texts.buffers()
    return np.frombuffer(offsets, np.int32, len(texts) + 1, 4 * texts.offset), data or b""


def unpacked(texts: pa.Array) -> tuple[Numbers, Numbers]:
    """The bytes of a column of text, with no copy, and the bounds of each value in them.

    >>> data, bounds = unpacked(pa.array(["pale", "dry", "ale"])[1:])
    >>> data.tobytes(), bounds.tolist()
    (b'dryale', [0, 3, 6])
    """
    offsets, data = text_buffers(texts)
    return np.frombuffer(data, np.uint8)[offsets[0] : offsets[-1]], offsets - offsets[0]


def numbers(column: pa.Array) -> npt.NDArray[Any]:
    """A NumPy view of a column of numbers, flags or times (as integers). Null slots hold junk."""
    kind, start, length = _numpy_type(column.type), column.offset, len(column)
    if not length:
        return np.zeros(0, kind)
    data = column.buffers()[1]
    if kind.kind == "b":
        bits = np.unpackbits(np.frombuffer(data, np.uint8), count=start + length, bitorder="little")
        return bits[start:].view(kind)
    return np.frombuffer(data, kind, length, start * kind.itemsize)


@functools.cache
def _numpy_type(kind: pa.DataType) -> np.dtype[Any]:
    if pa.types.is_boolean(kind):
        return np.dtype(np.bool_)
    if pa.types.is_floating(kind):
        return np.dtype(f"float{kind.bit_width}")
    signed = not pa.types.is_unsigned_integer(kind)
    return np.dtype(f"int{kind.bit_width}" if signed else f"uint{kind.bit_width}")


def only(valid: Flags, values: pa.Array | Numbers) -> pa.Array:
    """The values where `valid`, and null elsewhere."""
    column = array(values) if isinstance(values, np.ndarray) else values
    if valid.all():
        return column
    return pc.if_else(array(valid), column, pa.nulls(len(column), column.type))


def present(column: pa.Array) -> Flags:
    """Which values are not null."""
    return numbers(column.is_valid()) if column.null_count else np.ones(len(column), np.bool_)


def filled(column: pa.Array) -> Numbers:
    """`numbers`, with 0 for null."""
    if pa.types.is_null(column.type):
        return np.zeros(len(column))
    return np.where(present(column), numbers(column), 0) if column.null_count else numbers(column)


def decoded(batch: Batch, keep: Collection[str] = ()) -> Batch:
    """The batch with plain values in place of dictionaries, but for the fields to `keep`."""
    if not any(isinstance(kind, pa.DictionaryType) for kind in batch.schema.types):
        return batch
    names = [
        field.name
        for field in batch.schema
        if pa.types.is_dictionary(field.type) and field.name not in keep
    ]
    return with_columns(batch, {name: batch[name].dictionary_decode() for name in names})


def batch_of(columns: Mapping[str, Any], length: int | None = None) -> Batch:
    """A batch of Arrow or NumPy columns. With no columns, it still has a `length`."""
    if not columns:
        return Batch.from_struct_array(pa.Array.from_buffers(pa.struct([]), length or 0, [None]))
    arrays = [array(c) if isinstance(c, np.ndarray) else whole(c) for c in columns.values()]
    return Batch.from_arrays(arrays, names=list(columns))


def columns_of(batch: Batch) -> dict[str, pa.Array]:
    return dict(zip(batch.schema.names, batch.columns, strict=True))


def temporary(name: str) -> str:
    """A name for a pattern's working field. No other field has it by chance, and traces hide it."""
    return name + TEMPORARY


def with_columns(batch: Batch, columns: Mapping[str, Any]) -> Batch:
    """The batch with columns added, or replaced where they stand."""
    return batch_of(columns_of(batch) | dict(columns), len(batch))


def without(batch: Batch, names: Iterable[str]) -> Batch:
    dropped = set(names)
    return batch.select([name for name in batch.schema.names if name not in dropped])


def whole(column: pa.Array | pa.ChunkedArray) -> pa.Array:
    if not isinstance(column, pa.ChunkedArray):
        return column
    return column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()


def empty(schema: pa.Schema) -> Batch:
    if not len(schema):
        return batch_of({})
    return Batch.from_arrays([pa.nulls(0, kind) for kind in schema.types], names=schema.names)


INTEGER_AMONG_FLOATS = (
    "it has floats, and an integer past 2**53, where floats round integers. "
    "Give it one type: float to accept the rounding, or a decimal."
)


def conform(batch: Batch, schema: pa.Schema) -> Batch:
    """The batch in a schema that `unify` or `plain` made from its own. An absent field is null.

    For a schema that the user declared, there is `values.casts.cast_batch`.
    """
    if batch.schema == schema:
        return batch
    have, columns = columns_of(batch), {}
    for field in schema:
        column = have.get(field.name)
        if column is not None and column.type == field.type:
            columns[field.name] = column
            continue
        try:
            absent = column is None or column.null_count == len(batch)
            column = pa.nulls(len(batch), field.type) if absent else without_list_views(column)
            column = _lists_as_tuples(column, field.type, field.name)
            columns[field.name] = retyped(column, field.type)
        except pa.ArrowException as error:
            cause = INTEGER_AMONG_FLOATS if f"to {2**53}" in str(error) else error
            raise Error(f"Field {field.name!r} cannot be {field.type}: {cause}") from None
    return batch_of(columns, len(batch))


def retyped(column: pa.Array, kind: pa.DataType) -> pa.Array:
    """Arrow's cast, except on the parts of a nested column that already have their type.

    Arrow's cast of a list to its own type gives a member of the type null the wrong length.
    """
    have = column.type
    if have == kind:
        return column
    if have.id == kind.id and ": null" in str(have):
        if pa.types.is_struct(kind):
            members = dict(zip(have.names, column.flatten(), strict=True))
            parts = [retyped(members.get(f.name, pa.nulls(len(column))), f.type) for f in kind]
            return pa.StructArray.from_arrays(parts, fields=list(kind), mask=column.is_null())
        if pa.types.is_list(kind):
            column = pa.concat_arrays([column])  # without the items that a slice has left out
            items = retyped(column.values, kind.value_type)
            return pa.ListArray.from_arrays(column.offsets, items, kind, mask=column.is_null())
    return column.cast(kind)


def _lists_as_tuples(column: pa.Array, kind: pa.DataType, name: str) -> pa.Array:
    """Turn lists into structs where `kind` has structs, since another batch had mixed tuples."""
    have = column.type
    if have == kind or not (have.num_fields and kind.num_fields) or "list<" not in str(have):
        return column
    nulls = column.is_null()
    if pa.types.is_struct(have) and pa.types.is_struct(kind):
        wanted = {field.name: field.type for field in kind}
        members = [
            _lists_as_tuples(member, wanted.get(field.name, field.type), f"{name}.{field.name}")
            for field, member in zip(have, column.flatten(), strict=True)
        ]
        return pa.StructArray.from_arrays(members, have.names, mask=nulls)
    if is_list(have) and pa.types.is_struct(kind):
        if set(pc.list_value_length(column).drop_null().unique().to_pylist()) - {len(kind)}:
            raise unequal_tuples(name)
        members = [pc.list_element(column, place) for place in range(len(kind))]
        return _lists_as_tuples(
            pa.StructArray.from_arrays(members, kind.names, mask=nulls), kind, name
        )
    if have.id != kind.id:
        return column
    column = pa.concat_arrays([column])  # without the items that a slice has left out
    items = _lists_as_tuples(column.values, kind.field(0).type, name)
    if not is_list(have):
        return pa.MapArray.from_arrays(column.offsets, *items.flatten(), mask=nulls)
    return pa.ListArray.from_arrays(column.offsets, items, mask=nulls)


def unequal_tuples(name: str) -> Error:
    return Error(
        f"Field {name!r} holds tuples of mixed types, which make a struct, but they differ in "
        "length. Give them one length, or use lists whose items have one type."
    )


def concat(batches: Sequence[Batch]) -> Batch:
    """One batch from one or more, with their fields unified."""
    if len(batches) == 1:
        return batches[0]
    if any(batch.schema != batches[0].schema for batch in batches):
        batches = list(map(decoded, batches))
        schema = unify(batch.schema for batch in batches)
        batches = [conform(batch, schema) for batch in batches]
    return pa.concat_batches(batches)


def slices(batch: Batch, size: int) -> Batches:
    """The batch in pieces of about `size` bytes. An empty batch is one piece."""
    if batch.get_total_buffer_size() <= size:  # never less than `nbytes`, and far quicker to ask
        yield batch
        return
    step = max(len(batch) * size // max(batch.nbytes, 1), 1)
    if step >= len(batch):
        yield batch
    else:
        yield from (batch.slice(start, step) for start in range(0, len(batch), step))


def of_length(batches: Iterable[Batch], length: int, most_bytes: int) -> Batches:
    """Batches of `length` records, or fewer if they take `most_bytes`. The last may be empty."""
    held, records, size = [], 0, 0
    for batch in batches:
        held.append(batch)
        records, size = records + len(batch), size + batch.nbytes
        if records >= length or size >= most_bytes:
            joined = concat(held)
            end = records - records % length or records
            yield from (joined[start : start + length] for start in range(0, end, length))
            held, records, size = [joined[end:]], records - end, joined[end:].nbytes
    yield concat(held)


def next_batches(batches: Batches, size: int) -> list[Batch]:
    """The next batches of a stream, until they hold `size` bytes. Empty only at its end."""
    held = []
    for batch in batches:
        held.append(batch)
        if (size := size - batch.nbytes) <= 0:
            break
    return held


def gathered(batches: Iterable[Batch], size: int) -> Batches:
    """Consecutive small batches joined until each holds about `size` bytes."""
    stream = iter(batches)
    while held := next_batches(stream, size):
        joined = concat(held)
        del held  # so that the pieces are freed while the caller works
        yield joined
