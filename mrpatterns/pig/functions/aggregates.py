"""COUNT, SUM and the other summaries of a bag."""

from __future__ import annotations

import decimal
import functools
import itertools
import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from mrcore import plan
from mrpatterns.pig.errors import Mistake
from mrpatterns.pig.terms import operators
from mrpatterns.pig.terms.bags import projection
from mrpatterns.pig.terms.core import Literal, Term, by_value, cast, field_in
from mrpatterns.pig.values import arrays
from mrpatterns.pig.values.types import (
    BIGDECIMAL,
    BIGINTEGER,
    BOOLEAN,
    BYTEARRAY,
    CHARARRAY,
    DATETIME,
    DOUBLE,
    FLOAT,
    INT,
    LONG,
    NUMBERS,
    Field,
    Type,
    bag_of,
)


class Aggregate(Term):
    """A summary of a bag of one field, which a combiner can work out in parts. Skips nulls."""

    def __init__(self, name: str, type: Type, bag: Term) -> None:
        self.name, self.type, self.operands = name, type, [bag]

    def evaluate(self, batch: plan.Batch) -> pa.Array:
        bags = self.operands[0].evaluate(batch)
        (values,) = bags.flatten().flatten()
        owners = arrays.owners(bags)[plan.present(values)]
        counts = np.bincount(owners, minlength=len(bags))
        if self.name in ("COUNT", "COUNT_STAR"):
            return arrays.only(plan.present(bags), counts)
        # The bags that have a value are the groups, and the others give null.
        groups = plan.Groups(plan.batch_of({"bag": owners, "value": values.drop_null()}), ["bag"])
        if self.name == "AVG":
            sums = groups.sum("value").cast(pa.float64(), safe=False)
            results = plan.array(plan.numbers(sums) / groups.sizes)
        else:
            results = getattr(groups, self.name.lower())("value").cast(self.type.arrow)
        return results.take(arrays.only(counts > 0, np.cumsum(counts > 0) - 1))

    def __repr__(self) -> str:
        return f"{self.name}({self.operands[0]!r})"


def _bag(name: str, terms: Sequence[Term]) -> Term:
    if len(terms) == 1 and terms[0].type.kind in ("bag", "bytearray"):
        return terms[0] if terms[0].type.kind == "bag" else cast(terms[0], bag_of())
    given = ", ".join(term.type.kind for term in terms)
    example = "posts" if name.startswith("COUNT") else "posts.score"
    advice = f"GROUP first, as in FOREACH (GROUP posts ALL) GENERATE {name}({example})."
    if bags := [term.alias for term in terms if term.type.kind == "bag" and term.alias]:
        advice = f"Give it only {bags[0]}, or one field of that."
    raise Mistake(f"{name} takes a bag, and is given ({given}). {advice}")


def count(name: str, terms: Sequence[Term]) -> Term:
    """COUNT skips the tuples whose first field is null."""
    bag = _bag(name, terms)
    counted = field_in(bag.type.item, 0) if name == "COUNT" else Literal(True, BOOLEAN)
    return Aggregate(name, LONG, projection(bag, [counted]))


def summary(name: str, terms: Sequence[Term]) -> Term:
    """SUM, AVG, MIN or MAX. A bytearray counts as a double."""
    bag = _bag(name, terms)
    if len(bag.type.fields) > 1:
        raise Mistake(f"{name} takes a bag of one field, as in {bag!r}.{bag.type.columns[0]}.")
    value = field_in(bag.type.item, 0)
    type = DOUBLE if value.type == BYTEARRAY else value.type
    is_extreme = name in ("MIN", "MAX")
    if type not in NUMBERS and not (is_extreme and type in (CHARARRAY, DATETIME)):
        raise Mistake(f"{name} takes a bag of numbers, and this has {type}. Cast them first.")
    if type in (BIGINTEGER, BIGDECIMAL):
        result = BIGDECIMAL if name == "AVG" else type
        return by_value(name, functools.partial(_of_big_numbers, name), result, bag)
    if not is_extreme:
        type = {INT: LONG, FLOAT: DOUBLE}.get(type, type)
    return Aggregate(name, DOUBLE if name == "AVG" else type, projection(bag, [cast(value, type)]))


def _of_big_numbers(name: str, bag: list[tuple[Any]]) -> Any:
    if not (numbers := [number for (number,) in bag if number is not None]):
        return None
    if name in ("MIN", "MAX"):
        return min(numbers) if name == "MIN" else max(numbers)
    with decimal.localcontext(operators.EXACT):
        total = sum(numbers)
    return total if name == "SUM" else decimal.Context(34).divide(total, len(numbers))


def pairwise(name: str, terms: Sequence[Term], *labels: str) -> Term:
    """COV or COR: a tuple for each pair of the bags, with their labels and the statistic."""
    bags = [_bag(name, [term]) for term in terms]
    numbers = [projection(bag, [cast(field_in(bag.type.item, 0), DOUBLE)]) for bag in bags]
    labels = labels or tuple(f"var{at}" for at in range(len(bags)))
    if len(bags) < 2 or len(labels) != len(bags):
        raise Mistake(f"{name} takes two or more bags, and as many labels or none.")
    type = bag_of(Field(None, kind) for kind in (CHARARRAY, CHARARRAY, DOUBLE))
    return by_value(name, functools.partial(_pairwise, name, labels), type, *numbers)


def _pairwise(name: str, labels: Sequence[str], *bags: list[tuple[Any]]) -> Any:
    results = []
    for (first, xs), (second, ys) in itertools.combinations(zip(labels, bags, strict=True), 2):
        pairs = [x + y for x, y in zip(xs, ys, strict=True) if None not in x + y]
        if not pairs:
            return None
        moments = np.cov(np.array(pairs).T, bias=True)  # of the population, not of a sample
        scale = 1 if name == "COV" else math.sqrt(moments[0, 0] * moments[1, 1])
        results.append((first, second, float(moments[0, 1] / scale) if scale else math.nan))
    return results
