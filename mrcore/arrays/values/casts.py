"""The one cast. It gives the exact value, or the nearest float where a float is asked for.

A value that the type cannot hold is null from `cast_or_null`, and an error from `cast`. Nothing is
ever cut or wrapped, as Arrow's own cast would do. Where two types have no cast at all, both raise
TypeError, even for no values.

A timestamp with no zone counts as UTC when it gains one, and so losing the zone gives UTC's clock.
"""

from __future__ import annotations

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mrcore.arrays.batches import (
    Batch,
    Numbers,
    array,
    batch_of,
    columns_of,
    filled,
    numbers,
    only,
    present,
)
from mrcore.arrays.long_integers import from_short
from mrcore.arrays.to_python import map_entries, to_values
from mrcore.arrays.types import TICKS_A_SECOND, is_exact, is_list, is_number, plain
from mrcore.arrays.values import decimals, parsing, zones
from mrcore.arrays.views import in_plain_type
from mrcore.errors import Error

_NANOSECONDS = 10**9
_NEEDS_UNIT = (
    'a number is not a time until it has a unit. Use cast("{name}[s]") for seconds, or '
    '"{name}[ms]", "{name}[us]" or "{name}[ns]"'
)


def cast(column: pa.Array, kind: pa.DataType, rounding: bool = True) -> pa.Array:
    """The values in this type. Raises ValueError, which shows the first value that does not fit.

    Without `rounding`, an integer that no float equals does not fit a float.

    >>> cast(pa.array(["+22", " 7"]), pa.int8()).to_pylist()
    [22, 7]
    >>> cast(pa.array([2.0, 2.5]), pa.int8())
    Traceback (most recent call last):
    ValueError: 2.5 cannot be int8
    """
    result = cast_or_null(column, kind)
    if rows := refused_rows(column, result) or ([] if rounding else _rounded_rows(column, result)):
        raise ValueError(f"{shown(column, rows[0])} cannot be {kind}")
    return result


def cast_batch(batch: Batch, schema: pa.Schema) -> Batch:
    """The batch in a schema that the user declared. A field that it lacks is null."""
    if batch.schema == schema:
        return batch
    have, columns = columns_of(batch), {}
    for field in schema:
        column = have.get(field.name)
        if column is None or column.null_count == len(batch):
            column = pa.nulls(len(batch), field.type)
        try:
            columns[field.name] = cast(column, field.type)
        except (TypeError, ValueError) as error:
            raise Error(f"Field {field.name!r} cannot be {field.type}: {error}.") from None
    return batch_of(columns, len(batch))


def cast_or_null(column: pa.Array, kind: pa.DataType) -> pa.Array:
    """The values in this type, with null for each that does not fit."""
    if column.type == kind:
        return column
    column = in_plain_type(column)
    have = column.type
    if have == kind:
        return column
    if pa.types.is_null(have) or pa.types.is_null(kind):
        return pa.nulls(len(column), kind)
    if plain(kind) != kind and not pa.types.is_decimal(kind):
        return cast_or_null(column, plain(kind)).cast(kind)
    if pa.types.is_nested(have) or pa.types.is_nested(kind):
        return _nested(column, kind)
    if pa.types.is_string(kind):
        return _to_text(column)
    if pa.types.is_string(have) and not _is_bytes(kind):
        return parsing.read(column, kind)
    if _is_numeric(have) and _is_numeric(kind):
        return _between_numbers(column, kind)
    if _is_time(have) or _is_time(kind):
        return _times(column, kind)
    return _by_arrow(column, kind)


def refused_rows(values: pa.Array, cast: pa.Array) -> list[int]:
    """The rows that had a value before the cast, and have none after it."""
    if cast.null_count == values.null_count:
        return []
    return np.flatnonzero(present(values) & ~present(cast)).tolist()


def shown(column: pa.Array, row: int) -> str:
    """A value as an error message quotes it."""
    try:
        value = column[row].as_py()
    except (OverflowError, ValueError):  # such as a time after the year 9999
        value = column[row].value
    return repr(value[:60]) if isinstance(value, str | bytes) else str(value)[:60]


def needs_unit(kind: pa.DataType) -> TypeError:
    name = "timestamp" if pa.types.is_timestamp(kind) else "duration"
    return TypeError(_NEEDS_UNIT.format(name=name))


def _rounded_rows(column: pa.Array, result: pa.Array) -> list[int]:
    """The rows in which an integer, at any depth, became a float that it does not equal."""
    has_floats = any(name in str(result.type) for name in ("float", "double"))
    if column.type == result.type or not has_floats or "int" not in str(column.type):
        return []
    back = cast_or_null(result, column.type)
    if pa.types.is_nested(column.type):
        pairs = zip(to_values(column), to_values(back), strict=True)
        return [row for row, (a, b) in enumerate(pairs) if a != b and repr(a) != repr(b)]
    same = present(back) & (numbers(back) == numbers(column))
    return np.flatnonzero(present(column) & ~same).tolist()


def _is_numeric(kind: pa.DataType) -> bool:
    return is_number(kind) or pa.types.is_decimal(kind) or pa.types.is_boolean(kind)


def _is_time(kind: pa.DataType) -> bool:
    return bool(pa.types.is_temporal(kind) and not pa.types.is_interval(kind))


def _is_bytes(kind: pa.DataType) -> bool:
    return bool(pa.types.is_binary(kind) or pa.types.is_fixed_size_binary(kind))


def _no_cast(have: pa.DataType, kind: pa.DataType) -> TypeError:
    return TypeError(f"there is no cast from {have} to {kind}")


def _by_arrow(column: pa.Array, kind: pa.DataType) -> pa.Array:
    """Bytes and extension types, which Arrow either keeps as they are or refuses."""
    if pa.types.is_binary(column.type) and _is_numeric(kind):
        return parsing.read(_to_text(column), kind)
    try:
        return parsing.arrow_cast_or_null(column, kind)
    except (pa.ArrowNotImplementedError, pa.ArrowTypeError):
        raise _no_cast(column.type, kind) from None


# Numbers


def _between_numbers(column: pa.Array, kind: pa.DataType) -> pa.Array:
    have = column.type
    if pa.types.is_boolean(have):
        return cast_or_null(column.cast(pa.int8()), kind)
    if pa.types.is_boolean(kind):
        small = cast_or_null(column, pa.uint8())
        return only(present(small) & (numbers(small) <= 1), numbers(small) == 1)
    if pa.types.is_floating(kind):
        return _to_floats(column, kind)
    if pa.types.is_decimal(kind):
        return decimals.rescaled(column, kind) if is_exact(have) else _from_floats(column, kind)
    if pa.types.is_decimal(have):
        return decimals.to_integers(column, kind)
    values, limits = filled(column), np.iinfo(str(kind))
    if pa.types.is_floating(have):
        fits = (values == np.trunc(values)) & (values >= limits.min) & (values < limits.max + 1.0)
    else:
        fits = (values >= limits.min) & (values <= limits.max)
    return only(present(column) & fits, np.where(fits, values, 0).astype(limits.dtype))


def _to_floats(column: pa.Array, kind: pa.DataType) -> pa.Array:
    if pa.types.is_decimal(column.type):
        floats = decimals.to_floats(column, kind)
        return only(np.isfinite(numbers(floats)), floats)
    floats = column.cast(kind, safe=False)
    if pa.types.is_float64(column.type):
        return only(np.isinf(numbers(floats)) == np.isinf(numbers(column)), floats)
    return floats


@np.errstate(all="ignore")
def _from_floats(floats: pa.Array, kind: pa.DataType) -> pa.Array:
    """Floats as the decimals that they are printed as: the float 19.99 is the decimal 19.99."""
    scale = min(kind.scale, 9)
    if pa.types.is_float64(floats.type) and scale >= 0:
        values = filled(floats)
        digits = np.rint(values * 10.0**scale)
        # No two decimals of 15 digits have the same nearest float.
        if ((abs(digits) < 1e15) & (digits / 10.0**scale == values)).all():
            short = pa.decimal64(15, scale)
            typed = from_short(digits.astype(np.int64), short, present(floats))
            return decimals.rescaled(typed, kind)
    return parsing.read(floats.cast(pa.string()), kind)


# Times


def _times(column: pa.Array, kind: pa.DataType) -> pa.Array:
    have = column.type
    counts_ticks = pa.types.is_timestamp(kind) or pa.types.is_duration(kind)
    if _is_numeric(have) and counts_ticks and not pa.types.is_boolean(have):
        # A bare "timestamp" means microseconds, so "us" does not show that the user chose a unit.
        if kind.unit == "us":
            raise needs_unit(kind)
        return cast_or_null(column, pa.int64()).view(kind)
    if pa.types.is_integer(kind):
        return cast_or_null(only(present(column), numbers(column)), kind)
    if not (_is_time(have) and _is_time(kind)) or _measures(have) != _measures(kind):
        raise _no_cast(have, kind)
    if pa.types.is_date(kind) and pa.types.is_timestamp(have):
        column = zones.on_clock(column)
    old, new = _tick(column.type), _tick(kind)
    ticks: Numbers = filled(column).astype(np.int64, copy=False)
    if new > old:
        ticks, rest = np.divmod(ticks, new // old)
        fits = rest == 0
    else:
        limit = (2**63 - 1) // (old // new)
        fits = (ticks <= limit) & (ticks >= -limit - (old == new))
        ticks = ticks * (old // new)
    integers = pa.int32() if kind.bit_width == 32 else pa.int64()
    return cast_or_null(only(present(column) & fits, ticks), integers).view(kind)


def _measures(kind: pa.DataType) -> str:
    if pa.types.is_duration(kind):
        return "a length of time"
    return "a time of day" if pa.types.is_time(kind) else "a moment"


def _tick(kind: pa.DataType) -> int:
    """How many nanoseconds each of the type's integers stands for."""
    if pa.types.is_date32(kind):
        return zones.DAY * _NANOSECONDS
    return _NANOSECONDS // TICKS_A_SECOND[getattr(kind, "unit", "ms")]


# Text


def _to_text(column: pa.Array) -> pa.Array:
    """As Python's `str`, except that timestamps and durations are in ISO 8601."""
    kind = column.type
    if pa.types.is_float32(kind):  # its shortest digits, and not those of its float64
        return _to_text(column.cast(pa.string()).cast(pa.float64()))
    if pa.types.is_floating(kind) or pa.types.is_boolean(kind):
        return parsing.one_by_one(to_values(column), str, pa.string())
    if pa.types.is_timestamp(kind):
        return parsing.one_by_one(to_values(column), lambda time: time.isoformat(), pa.string())
    if pa.types.is_duration(kind):
        ticks = column.view(pa.int64()).to_pylist()
        return parsing.one_by_one(ticks, lambda n: parsing.duration_text(n, kind.unit), pa.string())
    return _by_arrow(column, pa.string())


# Lists, maps and structs: one part that does not fit refuses the whole value.


def _nested(column: pa.Array, kind: pa.DataType) -> pa.Array:
    have = column.type
    if pa.types.is_struct(have) and pa.types.is_struct(kind):
        return _structs(column, kind)
    if pa.types.is_map(have) and pa.types.is_map(kind):
        entries = map_entries(pa.nulls(0, kind)).type
        lists = _nested(map_entries(column), entries)
        buffers = lists.buffers()[:2]  # Arrow cannot cast a list to a map
        return pa.Array.from_buffers(kind, len(lists), buffers, children=[lists.values])
    if pa.types.is_map(have) and is_list(kind):
        return _nested(map_entries(column), kind)
    if not (is_list(have) and is_list(kind)):
        raise _no_cast(have, kind)
    items = column.flatten()
    lengths = filled(pc.list_value_length(column))
    typed, fits = cast_or_null(items, kind.value_type), present(column)
    if rows := refused_rows(items, typed):
        owners = np.repeat(np.arange(len(column)), lengths)
        fits[owners[rows]] = False
        typed, lengths = typed.filter(array(fits[owners])), lengths * fits
    offsets = array(np.append(0, np.cumsum(lengths)).astype(np.int32))
    return pa.ListArray.from_arrays(offsets, typed, kind, mask=array(~fits))


def _structs(column: pa.Array, kind: pa.DataType) -> pa.Array:
    """The type chooses fields by name, as `select` does. One that the structs lack is null."""
    parts, fits = dict(zip(column.type.names, column.flatten(), strict=True)), present(column)
    children = []
    for field in kind:
        part = parts.get(field.name, pa.nulls(len(column)))
        children.append(cast_or_null(part, field.type))
        fits[refused_rows(part, children[-1])] = False
    return pa.Array.from_buffers(kind, len(column), [array(fits).buffers()[1]], children=children)
