"""Between Arrow batches and records as Python's dicts, which come back as they were given."""

from __future__ import annotations

import dataclasses
import itertools
import operator
import pickle
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from typing import Any

import pyarrow as pa

from mrcore.arrays.batches import (
    Batch,
    array,
    batch_of,
    binary,
    columns_of,
    concat,
    conform,
    decoded,
    numbers,
    retyped,
    with_columns,
    without,
)
from mrcore.arrays.columns import to_column
from mrcore.arrays.exact import exact_column, pickled_column, typed_column
from mrcore.arrays.objects import OWN_FIELDS, PICKLED, exact_union, has_objects
from mrcore.arrays.pickling import ATOMS, snapshot, thawed
from mrcore.arrays.to_python import MapDict, to_values
from mrcore.arrays.types import is_list
from mrcore.arrays.values.casts import cast_batch
from mrcore.errors import Error
from mrcore.tracebacks import point_at

Record = dict[str, Any]
Kinds = Mapping[str, pa.DataType]
Names = tuple[str, ...]

_AT_ONCE = 2048


def to_records(batch: Batch, maps: type = MapDict) -> Iterator[Record]:
    """The records as dicts, which are made a few thousand at a time."""
    pieces = (batch.slice(start, _AT_ONCE) for start in range(0, len(batch), _AT_ONCE))
    return itertools.chain.from_iterable(_records(piece, maps) for piece in pieces)


def _records(batch: Batch, maps: type) -> Iterable[Record]:
    """By columns, this is several times as fast as `to_pylist`."""
    columns = list(columns_of(without(batch, [OWN_FIELDS])).items())
    if not columns:
        return [{} for _ in range(len(batch))]
    first, column = columns[0]
    started = ({first: value} for value in to_values(column, maps))
    if batch.num_columns == 1:  # made one by one, each dict reuses the memory of the one before
        return started
    records = list(started)
    for name, column in columns[1:]:
        for record, value in zip(records, to_values(column, maps), strict=True):
            record[name] = value
    if OWN_FIELDS not in batch.schema.names:
        return records
    own = zip(records, _own_fields(batch), strict=True)
    return [{name: record[name] for name in names} for record, names in own]


def taken(record: Any) -> Record:
    """A record as it is now, since whatever yielded it may go on to change it."""
    if type(record) is not dict and not isinstance(record, Mapping):
        kind = type(record).__name__
        raise Error(f"A record must be a dict of fields, not {kind}. {_how_to_make_one(record)}")
    if ATOMS.issuperset(map(type, record.values())):
        return dict(record)
    return {name: snapshot(value, name) for name, value in record.items()}


def _how_to_make_one(value: Any) -> str:
    if value is None:
        return "Is a `return` missing? To leave records out, use `filter` or `flat_map`."
    if isinstance(value, Iterator | list):
        return 'Name the field, as in {"items": items}. To give several records, use `flat_map`.'
    if hasattr(value, "_asdict"):
        return "Write record._asdict()."
    if dataclasses.is_dataclass(value):
        return "Write dataclasses.asdict(record)."
    if isinstance(value, tuple):
        return 'Name the fields, as in {"key": key, "value": value}.'
    return 'Name the field, as in {"value": value}.'


def to_batch(
    records: Sequence[Mapping[str, Any]],
    types: pa.Schema | None = None,
    former: Kinds | None = None,
) -> Batch:
    """A batch from which `to_records` gets these records again. `typed` gives its typed form.

    `types` fixes some fields' types, and every record then has those fields. `former` has the
    types that some fields' values were read from, which they get back if they still fit.
    """
    fixed = {field.name: field.type for field in types or ()}
    shapes = dict.fromkeys(map(tuple, records))
    columns = {}
    for name in dict.fromkeys(itertools.chain(fixed, *shapes)):
        if not isinstance(name, str):
            raise Error(f"The name of a field must be text, not {name!r}.")
        if all(name in shape for shape in shapes):
            values = list(map(operator.itemgetter(name), records))
        else:
            values = [record.get(name) for record in records]
        if name in fixed:
            column = batch_of({name: to_column(thawed(values), name, fixed[name])})
            columns[name] = cast_batch(column, pa.schema({name: fixed[name]}))[name]
        elif former and name in former:
            columns[name] = _as_before(thawed(values), name, former[name])
        else:
            columns[name] = exact_column(values, name)
    if len({(*fixed, *(n for n in shape if n not in fixed)) for shape in shapes}) > 1:
        own = _encoded(list(map(tuple, records)), lambda names: (*fixed, *names))
        columns[OWN_FIELDS] = own
    return batch_of(columns, len(records))


def to_batches(
    records: Iterable[Mapping[str, Any]],
    size: int,
    types: pa.Schema | None = None,
    former: Kinds | None = None,
    made_by: Callable[..., Any] | None = None,
) -> Iterator[Batch]:
    """Batches of about `size` bytes, at least one. Each record is taken as it is when it comes.

    The error for a record that no batch can hold shows the function that it was `made_by`.
    """
    records, count, only_atoms = iter(records), 16, ATOMS.issuperset
    first = True
    while True:
        some = []
        for record in itertools.islice(records, count):
            if type(record) is dict and only_atoms(map(type, record.values())):
                some.append(record.copy())  # what `taken` would do, without a call for each
                continue
            try:
                some.append(taken(record))
            except Error as error:
                raise point_at(error, made_by) from None
        try:
            batch = to_batch(some, types, former)
        except Error as error:
            raise point_at(error, made_by) from None
        del some  # or the dicts would be held while the batch is used
        if len(batch) or first:
            yield batch
        if len(batch) < count:
            return
        first = False
        count = min(max(count * size // (batch.nbytes + 200 * count), 1), count * 8)


def typed(batch: Batch, names: Collection[str] | None = None) -> Batch:
    """The batch as a pattern or a file gets it. Fields other than `names` hold only nulls."""
    if names is None and not has_objects(batch.schema):
        return batch
    columns = {
        name: typed_column(column, name) if names is None or name in names else pa.nulls(len(batch))
        for name, column in columns_of(without(batch, [OWN_FIELDS])).items()
    }
    return batch_of(columns, len(batch))


def padded(batch: Batch, names: Sequence[str]) -> Batch:
    """The batch with exactly these fields in every record, null where a record lacked one."""
    have = columns_of(batch)
    columns = {name: have[name] if name in have else pa.nulls(len(batch)) for name in names}
    return batch_of(columns, len(batch))


def conform_exactly(batch: Batch, schema: pa.Schema) -> Batch:
    """`conform`, also for a schema from `exact_union`."""
    if not has_objects(schema):
        return conform(batch, schema)
    to_pickle = {field.name for field in schema if field.type == PICKLED}
    columns = {
        name: pickled_column(to_values(column, MapDict), name)
        for name, column in columns_of(batch).items()
        if column.type != PICKLED and column.null_count < len(batch) and name in to_pickle
    }
    if OWN_FIELDS in schema.names and OWN_FIELDS not in batch.schema.names:
        columns[OWN_FIELDS] = _encoded([tuple(batch.schema.names)] * len(batch), tuple)
    return conform(with_columns(batch, columns), schema)


def concat_exactly(batches: Sequence[Batch]) -> Batch:
    """`concat` for a view of batches that may hold Python's values. It changes no value."""
    batches = list(map(decoded, batches))
    schema = exact_union((batch.schema, len(batch) > 0) for batch in batches)
    return concat([conform_exactly(batch, schema) for batch in batches])


def with_fields(batch: Batch, columns: Mapping[str, pa.Array], every: Iterable[str]) -> Batch:
    """`with_columns`, which also adds the names in `every` to each record's own fields."""
    batch = with_columns(batch, columns) if columns else batch
    return change_own_fields(batch, lambda names: (*names, *every))


def change_own_fields(batch: Batch, change: Callable[[Names], Iterable[str]]) -> Batch:
    """Change the names of each record's own fields, if the batch keeps a list of them."""
    if batch.schema.get_field_index(OWN_FIELDS) < 0:
        return batch
    return with_columns(batch, {OWN_FIELDS: _encoded(_own_fields(batch), change)})


def as_if_alone(batch: Batch, declared: Collection[str]) -> Batch:
    """Part of a batch, without the fields and the types that only the rest of it gave."""
    if OWN_FIELDS in batch.schema.names:
        used = dict.fromkeys(itertools.chain(*dict.fromkeys(_own_fields(batch))))
        batch = batch.select([*(name for name in used if name in batch.schema.names), OWN_FIELDS])
    return narrowest(batch, declared)


def narrowest(batch: Batch, declared: Collection[str]) -> Batch:
    """The batch with the null type for columns of only nulls, whose type came from elsewhere."""
    columns = {
        name: narrower
        for name, column in columns_of(batch).items()
        if name not in declared and (narrower := _narrowest(column)) is not column
    }
    return with_columns(batch, columns) if columns else batch


def _narrowest(column: pa.Array) -> pa.Array:
    if column.null_count == len(column):
        return pa.nulls(len(column))
    if not is_list(column.type):
        return column
    offsets = numbers(column.offsets)
    items = column.values[offsets[0] : offsets[-1]]
    if (narrower := _narrowest(items)) is items:
        return column
    return pa.ListArray.from_arrays(array(offsets - offsets[0]), narrower, mask=column.is_null())


def _own_fields(batch: Batch) -> list[Names]:
    pickles = batch[OWN_FIELDS].to_pylist()
    names = {each: pickle.loads(each) for each in set(pickles)}
    return list(map(names.__getitem__, pickles))


def _encoded(own: list[Names], change: Callable[[Names], Iterable[str]]) -> pa.Array:
    pickles = {names: pickle.dumps(tuple(dict.fromkeys(change(names)))) for names in set(own)}
    return binary(list(map(pickles.__getitem__, own)))


def _as_before(values: list[Any], name: str, former: pa.DataType) -> pa.Array:
    """The values in their former type, unless a list or dict was changed and no longer fits."""
    try:
        column = to_column(values, name, former)
        restored = retyped(column, _restored(column.type, former))
        # Compared as text, where NaN equals NaN and 1 differs from 1.0.
        if not pa.types.is_nested(former) or repr(to_values(restored, MapDict)) == repr(values):
            return restored
    except (Error, pa.ArrowException):
        pass
    return exact_column(values, name)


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
