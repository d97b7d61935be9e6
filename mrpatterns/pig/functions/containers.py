"""Functions that make or take apart tuples, bags and maps."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa

import mrcore as mr
from mrcore import plan
from mrpatterns.pig.errors import Mistake
from mrpatterns.pig.functions import regexes
from mrpatterns.pig.terms import core, operators
from mrpatterns.pig.terms.core import Call, Term, by_value, cast, folded
from mrpatterns.pig.values import arrays
from mrpatterns.pig.values.ordering import ordered
from mrpatterns.pig.values.types import (
    BYTEARRAY,
    CHARARRAY,
    NULL,
    Field,
    Type,
    bag_of,
    map_of,
    tuple_of,
)
from mrpatterns.pig.values.writing import java_order, text_of

Bag = list[tuple[Any, ...]]


def size(column: pa.Array) -> pa.Array:
    """The size of each bag, map or tuple."""
    if pa.types.is_struct(column.type):
        counts = np.full(len(column), column.type.num_fields)
    else:
        counts = arrays.sizes(arrays.entries(column) if pa.types.is_map(column.type) else column)
    return arrays.only(plan.present(column), counts)


def one(column: pa.Array) -> pa.Array:
    return arrays.only(plan.present(column), np.ones(len(column), np.int64))


def is_empty(column: pa.Array) -> pa.Array:
    return arrays.only(plan.present(column), plan.numbers(size(column)) == 0)


def _shared(types: Sequence[Type]) -> Type:
    """The common type, ignoring the names of fields. Types that differ give a bytearray."""
    first, *others = [type for type in types if type != NULL] or [BYTEARRAY]
    return first if all(_unnamed(other) == _unnamed(first) for other in others) else BYTEARRAY


def _shared_field(fields: Sequence[Field]) -> Field:
    name = fields[0].name if all(field.name == fields[0].name for field in fields) else None
    return Field(name, _shared([field.type for field in fields]))


def _unnamed(type: Type) -> Type:
    fields = tuple(Field(None, _unnamed(field.type)) for field in type.fields)
    return Type(type.kind, fields, type.values)


def to_tuple(name: str, terms: Sequence[Term]) -> Term:
    if not core.has_unknown_count(terms):
        return core.make_tuple(terms)
    return spliced([t if isinstance(t, core.Fields) else core.make_tuple([t]) for t in terms])


def to_bag(name: str, terms: Sequence[Term]) -> Term:
    if not terms:
        return core.Literal([], bag_of())
    if core.has_unknown_count(terms):
        return by_value(name, _one_each, bag_of([Field(None, BYTEARRAY)]), to_tuple(name, terms))
    tuples = [t if t.type.kind == "tuple" else core.make_tuple([t.called(None)]) for t in terms]
    types = [each.type for each in tuples]
    if len({len(type.fields) for type in types}) > 1:
        item = tuple_of()
    else:
        by_position = zip(*(type.fields for type in types), strict=True)
        item = tuple_of(map(_shared_field, by_position))
    return folded(Call(name, _side_by_side, bag_of(item.fields), *(cast(t, item) for t in tuples)))


def _one_each(fields: tuple[Any, ...]) -> Bag:
    return [(field,) for field in fields]


def _side_by_side(*tuples: pa.Array) -> pa.Array:
    rows = np.arange(len(tuples) * len(tuples[0])).reshape(len(tuples), -1).T.ravel()
    items = pa.concat_arrays(list(tuples)).take(plan.array(rows))
    return arrays.lists_of(items, np.full(len(tuples[0]), len(tuples)))


def dimensions(name: str, terms: Sequence[Term]) -> Term:
    """A bag of the tuples that CUBE or ROLLUP makes of some values. Null stands for any value."""
    count = len(terms)
    if name == "CubeDimensions":
        subsets = list(itertools.product([True, False], repeat=count))
    else:
        subsets = [tuple(at < kept for at in range(count)) for kept in range(count, -1, -1)]
    known = [_unknown_for_null(term) for term in terms]
    nulls = [core.Literal(None, term.type).called(term.alias) for term in terms]
    tuples = [
        core.make_tuple([known[at] if kept else nulls[at] for at, kept in enumerate(subset)])
        for subset in subsets
    ]
    return to_bag(name, tuples).called("dimensions")


def _unknown_for_null(term: Term) -> Term:
    if term.type not in (CHARARRAY, BYTEARRAY):
        check = functools.partial(_no_null, repr(term))
        return Call("NotNull", check, term.type, term).called(term.alias)
    unknown = cast(core.Literal("unknown", CHARARRAY), term.type)
    return core.Choice(operators.is_null(term), unknown, term).called(term.alias)


def _no_null(name: str, column: pa.Array) -> pa.Array:
    """A null would pass for "any value", and so count its record twice in the totals."""
    if column.null_count:
        raise mr.Error(
            f"The dimension {name} has a null. That becomes 'unknown', which only text can hold. "
            f"Cast {name} to chararray first, or FILTER the nulls out."
        )
    return column


def to_map(name: str, terms: Sequence[Term]) -> Term:
    if len(terms) == 1 and terms[0].type.kind == "bag" and len(terms[0].type.fields) in (0, 2):
        return by_value(name, _map_of_pairs, map_of(terms[0].type.field_at(1).type), *terms)
    if len(terms) % 2:
        raise Mistake(f"{name} takes a key and a value for each entry, or one bag of such pairs.")
    type = map_of(_shared([term.type for term in terms[1::2]]))
    if not terms:
        return core.Literal({}, type)
    return folded(by_value(name, _map_of_arguments, type, *terms, nulls=True))


def _map_of_pairs(pairs: Any) -> dict[str, Any]:
    return {"null" if key is None else text_of(key): value for key, value in pairs}


def _map_of_arguments(*arguments: Any) -> dict[str, Any]:
    return _map_of_pairs(zip(arguments[::2], arguments[1::2], strict=True))


def keys(entries: dict[str, Any]) -> Bag:
    return [(key,) for key in java_order(entries)]


def map_values(name: str, terms: Sequence[Term]) -> Term:
    """VALUELIST, or VALUESET, which has each value once."""

    def values(entries: dict[str, Any]) -> Bag:
        bag = [(entries[key],) for key in java_order(entries)]
        return _unique(bag) if name == "VALUESET" else bag

    return by_value(name, values, bag_of([Field(None, terms[0].type.item)]), *terms)


def inverse(entries: dict[str, Any]) -> dict[str, Bag]:
    inverted: dict[str, Bag] = {}
    for key in java_order(entries):
        inverted.setdefault(text_of(entries[key]), []).append((key,))
    return inverted


def flattened_map(maps: Term) -> Term:
    """A bag with a tuple for each entry."""
    type = bag_of([Field("key", CHARARRAY), Field("value", maps.type.item)])
    return Call("FLATTEN", arrays.entries, type, maps).called(maps.alias)


def bag_to_string(bag: Bag, delimiter: str = "_") -> str:
    fields = itertools.chain.from_iterable(bag)
    return delimiter.join("null" if field is None else text_of(field) for field in fields)


def bag_to_tuple(bag: Bag) -> tuple[Any, ...]:
    return tuple(itertools.chain.from_iterable(bag))


def _unique(bag: Bag) -> Bag:
    return list({ordered(item): item for item in bag}.values())


def _without(bag: Bag | None, other: Bag | None) -> Bag:
    unwanted = set(map(ordered, other or []))
    return [item for item in _unique(bag or []) if ordered(item) not in unwanted]


def subtract(name: str, terms: Sequence[Term]) -> Term:
    return by_value(name, _without, terms[0].type, *terms, nulls=True)


def diff(name: str, terms: Sequence[Term]) -> Term:
    """The tuples that only one of two bags has. Of other values: both, if they differ."""

    def differences(one: Any, other: Any) -> Bag:
        if isinstance(one, list) or isinstance(other, list):
            return _without(one, other) + _without(other, one)
        return [] if ordered(one) == ordered(other) else [(one,), (other,)]

    type = _shared([term.type for term in terms])
    return by_value(name, differences, type if type.kind == "bag" else bag_of(), *terms, nulls=True)


def top(name: str, terms: Sequence[Term], order: str = "desc") -> Term:
    def best(count: int, position: int, bag: Bag) -> Bag:
        largest_first = order.lower() != "asc"
        return sorted(bag, key=lambda item: ordered(item[position]), reverse=largest_first)[:count]

    return by_value(name, best, terms[2].type, *terms).called(terms[2].alias)


def pluck(name: str, terms: Sequence[Term], prefix: str = "", wanted: str = "true") -> Term:
    """PluckTuple: the fields whose names begin with a prefix or match it, or else the others."""

    def is_chosen(alias: str) -> bool:
        return (alias.startswith(prefix) or regexes.matches(alias, prefix)) == (wanted == "true")

    chosen = [term for term in terms if is_chosen(term.alias or "")]
    return core.make_tuple(chosen).called("plucked")


def cross(bags: Sequence[Term]) -> Term:
    """The CROSS of a nested FOREACH."""

    def product(*values: Bag) -> Bag:
        return [sum(tuples, ()) for tuples in itertools.product(*values)]

    fields = [field for bag in bags for field in bag.type.prefixed(bag.alias)]
    known = all(bag.type.fields for bag in bags)
    return by_value("CROSS", product, bag_of(fields if known else ()), *bags)


def spliced(parts: Sequence[Term]) -> Term:
    """One tuple with no schema, of the fields of several tuples. A null tuple is a null field."""
    return by_value("FLATTEN", _spliced, tuple_of(), *parts, nulls=True)


def _spliced(*tuples: tuple[Any, ...] | None) -> tuple[Any, ...]:
    parts = ((None,) if part is None else part for part in tuples)
    return tuple(itertools.chain.from_iterable(parts))
