"""Pig's operators. Each function checks the types of some terms, and makes a term of them."""

from __future__ import annotations

import decimal
import functools
from collections.abc import Sequence
from decimal import Decimal
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mrcore import plan
from mrpatterns.pig.errors import Mistake
from mrpatterns.pig.terms.core import Call, Choice, Literal, Term, by_value, cast, folded
from mrpatterns.pig.values import arrays, ordering
from mrpatterns.pig.values.types import (
    BIGDECIMAL,
    BOOLEAN,
    BYTEARRAY,
    CHARARRAY,
    DATETIME,
    DOUBLE,
    FLOAT,
    MACHINE_NUMBERS,
    NULL,
    NUMBERS,
    Type,
    common,
    map_of,
)

EXACT = decimal.Context(decimal.MAX_PREC, Emin=decimal.MIN_EMIN, Emax=decimal.MAX_EMAX)

_ARITHMETIC = {"+": "add", "-": "subtract", "*": "multiply"}
_COMPARISONS = {
    "==": "equal",
    "!=": "not_equal",
    "<": "less",
    "<=": "less_equal",
    ">": "greater",
    ">=": "greater_equal",
}
_FOR_A_BAG = "A bag holds many values. Work on each before the GROUP, or summarise them first."


def in_one_type(terms: Sequence[Term], what: str) -> list[Term]:
    """The terms, each cast to the type in which they meet."""
    type = terms[0].type
    for term in terms[1:]:
        if (met := common(type, term.type)) is None:
            has_bag = "bag" in (type.kind, term.type.kind)
            advice = _FOR_A_BAG if has_bag else f"Cast one of them, as in ({type})x."
            raise Mistake(
                f"{what} must have one type, but {terms[0]!r} is {type} and {term!r} is "
                f"{term.type}. {advice}"
            )
        type = met
    return [cast(term, type) for term in terms]


def arithmetic(symbol: str, left: Term, right: Term) -> Term:
    left, right = in_one_type([_numeric(left), _numeric(right)], f"The sides of {symbol}")
    if left.type not in NUMBERS:
        left, right = cast(left, DOUBLE), cast(right, DOUBLE)
    type = left.type
    if symbol == "%" and type in (FLOAT, DOUBLE, BIGDECIMAL):
        raise Mistake(f"% takes whole numbers, and these are {type}. Cast them, as in (long)x.")
    if type not in MACHINE_NUMBERS:
        return folded(by_value(symbol, functools.partial(_big, symbol), type, left, right))
    return folded(Call(symbol, functools.partial(_machine, symbol), type, left, right))


def negative(term: Term) -> Term:
    term = term if _numeric(term).type in NUMBERS else cast(term, DOUBLE)
    if term.type in MACHINE_NUMBERS:
        return folded(Call("-", pc.negate, term.type, term))
    return folded(by_value("-", functools.partial(_big, "-", 0), term.type, term))


def _numeric(term: Term) -> Term:
    if term.type not in (*NUMBERS, BYTEARRAY, NULL):
        is_text = term.type == CHARARRAY
        advice = " Join text with CONCAT, or cast it, as in (int)x." if is_text else ""
        if term.type.kind == "bag":
            advice = f" {_FOR_A_BAG}"
        raise Mistake(f"Arithmetic takes numbers, and {term!r} is {term.type}.{advice}")
    return term


def _machine(symbol: str, left: pa.Array, right: pa.Array) -> pa.Array:
    """Integers wrap, and division goes toward zero. Dividing by zero gives null."""
    if symbol in _ARITHMETIC:
        return pc.call_function(_ARITHMETIC[symbol], [left, right])
    tops, bottoms = plan.numbers(left), plan.numbers(right)
    valid = plan.present(left) & plan.present(right) & (bottoms != 0)
    with np.errstate(all="ignore"):
        if tops.dtype.kind == "f":
            return arrays.only(valid, tops / bottoms)
        remainders = np.fmod(tops, bottoms)
        return arrays.only(valid, remainders if symbol == "%" else (tops - remainders) // bottoms)


def _big(symbol: str, left: int | Decimal, right: int | Decimal) -> Any:
    if symbol in _ARITHMETIC:
        result = getattr(EXACT, _ARITHMETIC[symbol])(left, right)
    elif not right:
        return None
    elif isinstance(left, Decimal) and isinstance(right, Decimal):
        # Pig keeps at least six places, and rounds a half up.
        places = max(6, len(right.as_tuple().digits) + 1 - int(left.as_tuple().exponent))
        one_more = EXACT.divide_int(EXACT.scaleb(left, places + 1), right)
        unrounded = EXACT.scaleb(one_more, -places - 1)
        result = unrounded.quantize(Decimal(1).scaleb(-places), decimal.ROUND_HALF_UP, EXACT)
    else:
        result = EXACT.remainder(left, right) if symbol == "%" else EXACT.divide_int(left, right)
    return EXACT.plus(result) if isinstance(right, Decimal) else int(result)  # `plus` mends -0


def compare(symbol: str, left: Term, right: Term) -> Term:
    left, right = in_one_type([left, right], f"The sides of {symbol}")
    if symbol not in ("==", "!=") and (left.type.is_complex or left.type == BOOLEAN):
        raise Mistake(f"A {left.type.kind} can only be compared with == or !=.")
    return Call(symbol, functools.partial(_compare, symbol, left.type), BOOLEAN, left, right)


def _compare(symbol: str, type: Type, left: pa.Array, right: pa.Array) -> pa.Array:
    keys = [ordering.sort_key(type, side) for side in (left, right)]
    return pc.call_function(_COMPARISONS[symbol], keys)


def condition(term: Term) -> Term:
    if term.type not in (BOOLEAN, BYTEARRAY, NULL):
        raise Mistake(f"A condition must be boolean, and {term!r} is {term.type}. Compare it.")
    return cast(term, BOOLEAN)


def not_(term: Term) -> Term:
    return Call("NOT", pc.invert, BOOLEAN, condition(term))


def is_null(term: Term) -> Term:
    return Call("IsNull", pc.is_null, BOOLEAN, term)


def is_true(term: Term) -> Term:
    """The condition, with false for null."""
    return Call("IsTrue", _is_true, BOOLEAN, condition(term))


def _is_true(truth: pa.Array) -> pa.Array:
    return pc.and_kleene(truth, truth.is_valid())


class Logic(Term):
    """AND or OR. A side that may fail is tried only on the records that are still undecided."""

    def __init__(self, word: str, *sides: Term) -> None:
        self.word, self.operands, self.type = word, [condition(side) for side in sides], BOOLEAN

    def evaluate(self, batch: plan.Batch) -> pa.Array:
        join, deciding = (pc.and_kleene, False) if self.word == "AND" else (pc.or_kleene, True)
        truth = self.operands[0].evaluate(batch)
        for side in self.operands[1:]:
            if side.infallible:
                truth = join(truth, side.evaluate(batch))
            else:
                undecided = ~plan.present(truth) | (plan.numbers(truth) != deciding)
                some = side.evaluate(batch.filter(plan.array(undecided)))
                truth = join(truth, some.take(arrays.only(undecided, np.cumsum(undecided) - 1)))
        return truth

    def __repr__(self) -> str:
        return "(" + f" {self.word} ".join(map(repr, self.operands)) + ")"


def choose(conditions: Sequence[Term], values: Sequence[Term]) -> Term:
    """The value of the first condition that holds. `values` has one more, for when none does."""
    bags = [term for term in values if term.type.kind == "bag" and not _is_empty_bag(term)]
    if bags:  # an empty bag has no schema, and must not erase the other values' schema
        values = [cast(term, bags[0].type) if _is_empty_bag(term) else term for term in values]
    *thens, chosen = in_one_type(values, "The results of ?: or CASE")
    for test, then in reversed(list(zip(conditions, thens, strict=True))):
        chosen = Choice(condition(test), then, chosen)
    return chosen


def _is_empty_bag(term: Term) -> bool:
    return isinstance(term, Literal) and term.value == []


def lookup(maps: Term, key: Term) -> Term:
    if maps.type in (BYTEARRAY, NULL):
        maps = cast(maps, map_of())
    if maps.type.kind != "map":
        raise Mistake(f"# looks into a map, and {maps!r} is {maps.type}.")
    if not (isinstance(key, Literal) and key.type in (CHARARRAY, NULL)):
        raise Mistake("The key after # must be a string, as in prefs#'theme'.")
    return Call("#", _lookup, maps.type.item, maps, cast(key, CHARARRAY))


def _lookup(maps: pa.Array, keys: pa.Array) -> pa.Array:
    if not len(keys) or keys.null_count:
        return pa.nulls(len(maps), maps.type.item_type)
    return pc.map_lookup(maps, keys[0], "last")


def has_several_forms(type: Type) -> bool:
    """Whether equal values may differ: an instant has many zones, and 1.0 is 1.00."""
    return type in (DATETIME, BIGDECIMAL)


def as_key(term: Term) -> Term:
    """The term as a key, such that the engine finds the same values equal as Pig does."""
    return sort_keys(term)[1] if has_several_forms(term.type) else term


def for_both_keys(descending: Sequence[bool]) -> list[bool]:
    """The direction of each term, once for each of its two `sort_keys`."""
    return [flag for flag in descending for _ in range(2)]


def sort_keys(term: Term, *, reverse: bool = False) -> list[Term]:
    """Two keys by which the engine puts a term in Pig's order, in which null is the least.

    With `reverse` they give the opposite order. Only numbers and times can be reversed.
    """
    kind = Type("long") if ordering.sorts_as_integer(term.type) else BYTEARRAY
    key: Term = Call("SortKey", functools.partial(ordering.sort_key, term.type), kind, term)
    if reverse:
        return [is_null(term), Call("Reversed", pc.bit_wise_not, kind, key)]
    return [not_(is_null(term)), key]
