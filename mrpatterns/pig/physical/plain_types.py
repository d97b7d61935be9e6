"""A relation as a dataset in the types that the rest of the library uses, and the reverse."""

from __future__ import annotations

import functools

import mrcore as mr
from mrpatterns.pig.errors import Mistake, suggestion
from mrpatterns.pig.physical import lines
from mrpatterns.pig.terms.core import Call, Column, Term, cast, columns_of
from mrpatterns.pig.values import plain
from mrpatterns.pig.values.types import Type


def plain_columns(type: Type) -> dict[str, Term]:
    return {column.name: _as_plain(column) for column in columns_of(type)}


def _as_plain(term: Term) -> Term:
    kernel = functools.partial(plain.to_plain, term.type)
    return Call("plain", kernel, term.type, term) if plain.differs(term.type) else term


def parquet_columns(type: Type) -> dict[str, Term]:
    return dict(zip(plain.names(type), plain_columns(type).values(), strict=True))


def relation_in(dataset: mr.Dataset, type: Type) -> mr.Dataset:
    """The fields of a dataset that a type names, each cast to its type there."""
    schema, terms = dataset.schema, {}
    for name, field in zip(type.columns, type.fields, strict=True):
        if name not in schema.names:
            advice = suggestion(name, schema.names, "fields")
            raise Mistake(f"The input has no field {name}. {advice}")
        found = plain.type_for(schema.field(name).type)
        term: Term = Column(name, found)
        if plain.differs(found) or schema.field(name).type != found.arrow:
            term = Call("from plain", functools.partial(plain.from_plain, found), found, term)
        terms[name] = cast(term, field.type)
    return lines.selected(dataset, terms)
