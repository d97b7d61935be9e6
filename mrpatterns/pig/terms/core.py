"""Terms: expressions that have a Pig type. The engine evaluates them like any `Expression`."""

from __future__ import annotations

import copy
import functools
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, Self

import numpy as np
import pyarrow as pa

import mrcore as mr
from mrcore import plan
from mrpatterns.pig.errors import Mistake
from mrpatterns.pig.values import arrays, casts
from mrpatterns.pig.values.python import as_tuples, to_column, to_values
from mrpatterns.pig.values.types import BYTEARRAY, LONG, Field, Type, tuple_of
from mrpatterns.pig.values.writing import text_of

Kernel = Callable[..., pa.Array]
"""A function of whole columns."""


class Term(mr.Expression):
    type: Type
    operands: Sequence[Term] = ()

    alias: str | None = None
    """The name of the term's field in a GENERATE with no AS."""

    by_value: bool = False
    """Whether this very term, apart from its operands, runs Python for each record."""

    @property
    def fields(self) -> frozenset[str]:
        return frozenset(term.name for term in self.walk() if isinstance(term, Column))

    @property
    def needs_python(self) -> bool:
        return any(term.by_value for term in self.walk())

    @property
    def infallible(self) -> bool:  # type: ignore[override]
        """Pig's operators give null where others raise. Only a function in Python can fail."""
        return not self.needs_python

    @property
    def field(self) -> Field:
        return Field(self.alias, self.type)

    def walk(self) -> Iterator[Term]:
        yield self
        for operand in self.operands:
            yield from operand.walk()

    def called(self, alias: str | None) -> Self:
        named = copy.copy(self)
        named.alias = alias
        return named

    def rewritten(self, replacement: Callable[[Term], Term | None]) -> Term:
        """A copy in which `replacement` is tried on each term, from the outside in."""
        if (new := replacement(self)) is not None:
            return new
        rebuilt = copy.copy(self)
        rebuilt.operands = [operand.rewritten(replacement) for operand in self.operands]
        return rebuilt

    def renamed(self, names: Mapping[str, str]) -> Term:
        def column(term: Term) -> Term | None:
            if isinstance(term, Column):
                return Column(names.get(term.name, term.name), term.type)
            return None

        return self.rewritten(column)


class Column(Term):
    def __init__(self, name: str, type: Type) -> None:
        self.name, self.type = name, type

    def evaluate(self, batch: plan.Batch) -> pa.Array:
        column = batch[self.name]
        # A column of only nulls comes from the engine with no type.
        return pa.nulls(len(batch), self.type.arrow) if column.type == pa.null() else column

    def __repr__(self) -> str:
        return self.name


class Position(Column):
    """The number of each record in its relation. The translation adds the column."""

    def __init__(self) -> None:
        super().__init__("record number", LONG)


class Literal(Term):
    def __init__(self, value: Any, type: Type) -> None:
        self.value, self.type = value, type

    def evaluate(self, batch: plan.Batch) -> pa.Array:
        return repeated(to_column([self.value], self.type), len(batch))

    def __repr__(self) -> str:
        if self.value is None:
            return "null"
        return repr(self.value) if isinstance(self.value, str) else text_of(self.value)


class Call(Term):
    """A kernel, applied to the columns of some terms. `name` is a function's or an operator's."""

    def __init__(
        self, name: str, kernel: Kernel, type: Type, *operands: Term, by_value: bool = False
    ) -> None:
        self.name, self.kernel, self.type = name, kernel, type
        self.operands, self.by_value = operands, by_value

    def evaluate(self, batch: plan.Batch) -> pa.Array:
        return self.kernel(*(operand.evaluate(batch) for operand in self.operands))

    def __repr__(self) -> str:
        if len(self.operands) == 2 and not self.name[0].isalpha():
            return f"({self.operands[0]!r} {self.name} {self.operands[1]!r})"
        return f"{self.name}({', '.join(map(repr, self.operands))})"


class Fields(Call):
    """`*` or a range such as `$2 ..` with no schema: a tuple that stands for its fields."""

    def __init__(self, record: Term, start: int) -> None:
        super().__init__("*", lambda lists: arrays.sliced(lists, start), record.type, record)


class Choice(Term):
    """`condition ? then : otherwise`, which is null where the condition is.

    Each side is worked out only for its own records, so a condition can guard a function.
    """

    def __init__(self, condition: Term, then: Term, otherwise: Term) -> None:
        self.operands, self.type = [condition, then, otherwise], then.type

    def evaluate(self, batch: plan.Batch) -> pa.Array:
        condition, then, otherwise = self.operands
        truth = condition.evaluate(batch)
        known = plan.present(truth)
        holds, fails = known & plan.numbers(truth), known & ~plan.numbers(truth)
        sides = [
            side.evaluate(batch.select(sorted(side.fields)).filter(plan.array(rows)))
            for side, rows in [(then, holds), (otherwise, fails)]
        ]
        places = np.where(holds, np.cumsum(holds), holds.sum() + np.cumsum(fails)) - 1
        return pa.concat_arrays(sides).take(arrays.only(known, places))

    def __repr__(self) -> str:
        return "({!r} ? {!r} : {!r})".format(*self.operands)


def has_unknown_count(terms: Sequence[Term]) -> bool:
    """Whether only the records can show how many values these are."""
    return any(isinstance(term, Fields) for term in terms)


def repeated(value: pa.Array, count: int) -> pa.Array:
    """A column of one value, as a column of many."""
    if value.type.num_fields or not count:
        return value.take(plan.array(np.zeros(count, np.int32)))
    return pa.repeat(value[0], count)


def folded(term: Term) -> Term:
    """The term's value, if its operands are constants. Else the term."""
    if not all(isinstance(operand, Literal) for operand in term.operands):
        return term
    column = term.evaluate(plan.batch_of({}, 1))
    return Literal(to_values(column, term.type)[0], term.type).called(term.alias)


def by_value(
    name: str, function: Callable[..., Any], type: Type, *operands: Term, nulls: bool = False
) -> Call:
    """A Python function, called for each record. Unless it takes `nulls`, any null gives null."""
    types = [operand.type for operand in operands]
    kernel = functools.partial(each_value, name, function, types, type, nulls)
    return Call(name, kernel, type, *operands, by_value=True)


def each_value(
    name: str,
    function: Callable[..., Any],
    types: Sequence[Type],
    type: Type,
    nulls: bool,
    *columns: pa.Array,
) -> pa.Array:
    results = []
    for values in zip(*map(to_values, columns, types), strict=True):
        try:
            results.append(function(*values) if nulls or None not in values else None)
        except (ValueError, ArithmeticError, LookupError) as error:
            shown = ", ".join(text_of(value)[:100] for value in values)
            raise mr.Error(f"In {name}({shown}): {error}.") from None
    return to_column(results, type)


def cast(term: Term, target: Type) -> Term:
    source = term.type
    if source == target:
        return term
    if not casts.can_cast(source, target):
        raise Mistake(f"{term!r} is {source}, which cannot be cast to {target}.")
    kernel = functools.partial(casts.cast, source, target)
    slow = casts.needs_python(source, target)
    return folded(Call(f"({target})", kernel, target, term, by_value=slow).called(term.alias))


def make_tuple(terms: Sequence[Term]) -> Term:
    if not terms:
        return Literal((), tuple_of())
    type = tuple_of(term.field for term in terms)
    return folded(Call("TOTUPLE", functools.partial(as_tuples, type), type, *terms))


def field_of(tuples: Term, position: int) -> Term:
    """One field of a tuple."""
    if not tuples.type.fields:
        item = functools.partial(arrays.item_at, position)
        return Call(f"${position} of ", item, BYTEARRAY, tuples)
    field = tuples.type.fields[position]
    kernel = functools.partial(_child, position)
    return Call(f"${position} of ", kernel, field.type, tuples).called(field.name)


def _child(position: int, structs: pa.Array) -> pa.Array:
    return structs.flatten()[position]


def columns_of(type: Type) -> list[Column]:
    """The columns of a relation."""
    if not type.fields:
        return [Column(type.columns[0], type)]
    pairs = zip(type.columns, type.fields, strict=True)
    return [Column(name, field.type).called(field.name) for name, field in pairs]


def whole_record(type: Type) -> Term:
    """Each record of a relation, as a tuple."""
    columns = columns_of(type)
    return make_tuple(columns) if type.fields else columns[0]


def spread(tuples: Term) -> dict[str, Term]:
    """The opposite of `whole_record`: the columns of a relation whose records are these tuples."""
    if not tuples.type.fields:
        return {tuples.type.columns[0]: tuples}
    return {name: field_of(tuples, at) for at, name in enumerate(tuples.type.columns)}


def field_in(type: Type, position: int) -> Term:
    """A field of a relation's records, or of a bag's tuples."""
    columns = columns_of(type)
    return columns[position] if type.fields else field_of(columns[0], position)
