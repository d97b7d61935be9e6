"""The operations of a nested FOREACH. Each works on the tuples of all a batch's bags at once."""

from __future__ import annotations

import functools
from abc import abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa

from mrcore import plan
from mrpatterns.pig.terms.core import Call, Term
from mrpatterns.pig.values import arrays
from mrpatterns.pig.values.python import as_records, as_tuples
from mrpatterns.pig.values.types import Type, bag_of, tuple_of

OWNER, PLACE = "bag number", "place in bag"
"""Columns that are added to the tuples: the row of each tuple's bag, and its place in the bag."""


@dataclass(frozen=True, eq=False)
class Generate:
    """A GENERATE, in up to three steps."""

    type: Type
    columns: Mapping[str, Term]
    """Last: the columns of the result."""
    values: Mapping[str, Term] = field(default_factory=dict)
    """First, if there is a FLATTEN: the value of each expression, for each input record."""
    exploded: Sequence[str] = ()
    """Second: those of the values that are bags, of which each tuple gets a record."""

    @property
    def terms(self) -> list[Term]:
        return [*self.values.values(), *self.columns.values()]

    def apply(self, records: plan.Batch) -> plan.Batch:
        """The steps for the tuples of bags. For a whole relation, the engine takes them."""
        if self.values:
            records = _projected(records, self.values)
        for name in self.exploded:
            bags = records[name]
            copies = plan.take(records.drop_columns([name]), arrays.owners(bags))
            records = plan.with_columns(copies, {name: bags.flatten()})
        return _projected(records, self.columns)


def _projected(records: plan.Batch, terms: Mapping[str, Term]) -> plan.Batch:
    columns = {name: term.evaluate(records) for name, term in terms.items()}
    return plan.batch_of(columns | {OWNER: records[OWNER]})


def never_null(bag: Term) -> Term:
    """FLATTEN drops a record whose bag is empty, but takes a null bag for one null tuple."""
    return Call("FLATTEN", functools.partial(_never_null, bag.type), bag.type, bag)


def _never_null(type: Type, bags: pa.Array) -> pa.Array:
    if not bags.null_count:
        return bags
    valid = plan.present(bags)
    counts = np.where(valid, arrays.sizes(bags), 1)
    real = np.repeat(valid, counts)
    return arrays.lists_of(bags.flatten().take(arrays.only(real, np.cumsum(real) - 1)), counts)


class OverBag(Term):
    """A bag that is made from another.

    `inner` are terms of the bag's tuples. What they use of the enclosing record is in `outer`,
    and reaches them as columns of those names.
    """

    keeps_null = False
    """Whether a null bag stays null. Otherwise a null bag counts as empty."""

    def __init__(self, bag: Term, inner: Sequence[Term], outer: Mapping[str, Term]) -> None:
        self.type, self.inner, self.outer_names = bag.type, inner, list(outer)
        self.operands = [bag, *outer.values()]
        self.by_value = any(term.needs_python for term in inner)

    @abstractmethod
    def apply(self, tuples: plan.Batch) -> plan.Batch:
        """The tuples of the new bags, still in the order of their `OWNER`."""

    def evaluate(self, batch: plan.Batch) -> pa.Array:
        bags, *outer = (operand.evaluate(batch) for operand in self.operands)
        owners = plan.array(arrays.owners(bags))
        added = {n: column.take(owners) for n, column in zip(self.outer_names, outer, strict=True)}
        added |= {OWNER: owners, PLACE: arrays.places(arrays.sizes(bags))}
        tuples = as_records(bags.flatten(), self.operands[0].type.item)
        made = self.apply(plan.with_columns(tuples, added))
        items = as_tuples(self.type.item, *(made[name] for name in self.type.columns))
        counts = np.bincount(plan.numbers(made[OWNER]), minlength=len(bags))
        return arrays.lists_of(items, counts, plan.present(bags) if self.keeps_null else None)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(map(repr, [self.operands[0], *self.inner]))})"


class Filtered(OverBag):
    """FILTER, and LIMIT, which filters on the `PLACE`. The inner term is the condition."""

    def apply(self, tuples: plan.Batch) -> plan.Batch:
        return tuples.filter(self.inner[0].mask(tuples))


class Ordered(OverBag):
    """ORDER. The inner terms are the sort keys."""

    def __init__(
        self, bag: Term, keys: Sequence[Term], descending: Sequence[bool], outer: Mapping[str, Term]
    ) -> None:
        super().__init__(bag, keys, outer)
        self.descending = descending

    def apply(self, tuples: plan.Batch) -> plan.Batch:
        codes = _codes(tuples, self.inner, self.descending)
        return plan.take(tuples, plan.sort_order(codes))


class Deduplicated(OverBag):
    """DISTINCT. The inner terms are sort keys of all the fields: Pig gives the tuples in order."""

    def apply(self, tuples: plan.Batch) -> plan.Batch:
        codes = _codes(tuples, self.inner, [False] * len(self.inner))
        return plan.take(tuples, np.unique(codes, return_index=True)[1])


def _codes(tuples: plan.Batch, keys: Sequence[Term], descending: Sequence[bool]) -> arrays.Numbers:
    columns = {OWNER: tuples[OWNER]} | {str(n): key.evaluate(tuples) for n, key in enumerate(keys)}
    return plan.key_codes(plan.batch_of(columns), list(columns), [False, *descending])


class Generated(OverBag):
    """A nested FOREACH."""

    def __init__(self, bag: Term, generate: Generate, outer: Mapping[str, Term]) -> None:
        super().__init__(bag, generate.terms, outer)
        self.generate, self.type = generate, bag_of(generate.type.fields)

    def apply(self, tuples: plan.Batch) -> plan.Batch:
        return self.generate.apply(tuples)

    def __repr__(self) -> str:
        return f"{self.operands[0]!r}.({', '.join(map(repr, self.generate.columns.values()))})"


class Projected(Generated):
    """Some fields of each tuple, as in `posts.score`."""

    keeps_null = True


def projection(bag: Term, terms: Sequence[Term]) -> Term:
    """A bag of these terms of each tuple."""
    type = tuple_of(term.field for term in terms)
    return Projected(bag, Generate(type, dict(zip(type.columns, terms, strict=True))), {})
