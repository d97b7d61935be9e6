"""Evaluating terms on a dataset."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterable, Mapping

import numpy as np

import mrcore as mr
from mrcore import plan
from mrpatterns.pig.logical.nodes import Relation, Scalar
from mrpatterns.pig.physical.formats import is_large
from mrpatterns.pig.physical.lines import only
from mrpatterns.pig.terms.bags import Generate
from mrpatterns.pig.terms.core import Column, Literal, Position, Term, repeated


class Evaluator:
    """Terms are the engine's expressions. This adds the columns that some need, such as scalars."""

    def __init__(self, dataset_of: Callable[[Relation], mr.Dataset]) -> None:
        self._dataset_of = dataset_of

    def add(self, dataset: mr.Dataset, terms: Mapping[str, Term]) -> mr.Dataset:
        """The dataset with a column for each term, and any working columns that they need."""
        terms = {name: term for name, term in terms.items() if not _is_column(term, name)}
        if not terms:
            return dataset
        dataset = self.supplied(dataset, terms.values())
        if not self.in_processes(dataset, terms.values()):
            return dataset.with_fields(**terms)
        return plan.map_partitions(
            functools.partial(_with_fields, terms),
            dataset,
            name=f"with_fields({', '.join(terms)})",
            infer=True,
            reads=sorted(set().union(*(term.fields for term in terms.values()))),
            passes=True,
            adds=list(terms),
        )

    def select(self, dataset: mr.Dataset, terms: Mapping[str, Term]) -> mr.Dataset:
        """The dataset with only a column for each term."""
        return only(self.add(dataset, terms), list(terms))

    def generate(self, dataset: mr.Dataset, generate: Generate) -> mr.Dataset:
        if generate.values:
            dataset = self.select(dataset, generate.values)
        for name in generate.exploded:
            dataset = dataset.explode(name)
        return self.select(dataset, generate.columns)

    def condition(self, dataset: mr.Dataset, term: Term, name: str) -> tuple[mr.Dataset, Term]:
        """A condition that a pattern can evaluate unaided, and the dataset to evaluate it on."""
        if self.in_processes(dataset, [term]):
            return self.add(dataset, {name: term}), Column(name, term.type)
        return self.supplied(dataset, [term]), term

    def in_processes(self, dataset: mr.Dataset, terms: Iterable[Term]) -> bool:
        return is_large(dataset) and any(term.needs_python for term in terms)

    def supplied(self, dataset: mr.Dataset, terms: Iterable[Term]) -> mr.Dataset:
        """The dataset with a column for each scalar and position that the terms use."""
        parts = [part for term in terms for part in term.walk()]
        for name in {part.name for part in parts if isinstance(part, Position)}:
            dataset = plan.with_position(dataset, name)
        for scalar in {part.name: part for part in parts if isinstance(part, Scalar)}.values():
            values = self.select(self._dataset_of(scalar.relation), {"value": scalar.value})
            dataset = plan.map_partitions(
                functools.partial(_with_scalar, scalar.name, Literal(None, scalar.type)),
                dataset,
                sides=[values.limit(2)],
                name=f"scalar {scalar.name}",
                python=False,
                reads=[(), ["value"]],
                passes=True,
                adds=[scalar.name],
            )
        return dataset

    def with_value(
        self, term: Term, make: Callable[[float], mr.Dataset], like: mr.Dataset
    ) -> mr.Dataset:
        """What `make` plans for the value of a constant, or of an expression of scalars."""
        if isinstance(term, Literal):
            return make(term.value or 0)
        one = self.select(mr.from_arrow(plan.batch_of({"one": np.ones(1)})), {"value": term})
        return plan.defer(lambda found: make(found.collect()[0]["value"] or 0), one, like=like)


def _is_column(term: Term, name: str) -> bool:
    return type(term) is Column and term.name == name


def _with_fields(terms: Mapping[str, Term], task: plan.Task, batches: plan.Batches) -> plan.Batches:
    for batch in batches:
        yield plan.with_columns(batch, {name: term.evaluate(batch) for name, term in terms.items()})


def _with_scalar(
    name: str, null: Term, task: plan.Task, batches: plan.Batches, side: list[plan.Batch]
) -> plan.Batches:
    found = plan.concat(side)
    if len(found) > 1:
        alias, _, field = name.rpartition(" (")[0].partition(".")
        raise mr.Error(
            f"{alias}.{field} is used as one value, but {alias} has more than one record. After a "
            f"JOIN, a field is written {alias}::{field}."
        )
    for batch in batches:
        column = repeated(found["value"], len(batch)) if len(found) else null.evaluate(batch)
        yield plan.with_columns(batch, {name: column})
