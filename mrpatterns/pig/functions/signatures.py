"""How the table of functions is written, and how a call picks its signature."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import pyarrow as pa

from mrpatterns.pig.errors import Mistake
from mrpatterns.pig.terms.core import Call, Kernel, Literal, Term, by_value, cast, folded
from mrpatterns.pig.values.types import BYTEARRAY, NULL, NUMBERS, Type, map_of

Function = Callable[[str, Sequence[Term]], Term]
"""From a function's name and its arguments to the term for the call."""

Shortcut = Callable[..., Kernel | None]
"""From the constants that follow a function's first argument to a kernel for that argument.

The result is None if Arrow cannot do the work for these constants, and a kernel returns None for a
batch that it cannot do. A shortcut is called while the script is planned, so one may also serve to
refuse bad constants.
"""


@dataclass(frozen=True)
class Signature:
    """A function with one list of parameters. `one_of` makes a function of several."""

    parameters: Sequence[str]
    """The name of a type, `any`, or `tuple`, `bag` or `map` with any contents."""
    make: Function

    def cost(self, arguments: Sequence[Term]) -> float:
        """How far the arguments are from an exact fit. Infinite if they cannot be cast to fit."""
        if len(arguments) != len(self.parameters):
            return float("inf")
        return sum(map(_cost, (argument.type for argument in arguments), self.parameters))

    def __call__(self, name: str, arguments: Sequence[Term]) -> Term:
        return one_of(self)(name, arguments)


def _cost(given: Type, wanted: str) -> float:
    if wanted in ("any", given.kind):
        return 0
    if given in (BYTEARRAY, NULL):
        return 1
    if given in NUMBERS and Type(wanted) in NUMBERS[NUMBERS.index(given) :]:
        return NUMBERS.index(Type(wanted)) - NUMBERS.index(given)
    return float("inf")


def _fitted(argument: Term, wanted: str) -> Term:
    if wanted in ("any", argument.type.kind):
        return argument
    return cast(argument, map_of() if wanted == "map" else Type(wanted))


def one_of(*signatures: Signature) -> Function:
    """The signature that fits best. Among equals, as for a bytearray, the first one wins."""

    def call(name: str, arguments: Sequence[Term]) -> Term:
        best = min(signatures, key=lambda signature: signature.cost(arguments))
        if best.cost(arguments) == float("inf"):
            wanted = " or ".join(f"({', '.join(each.parameters)})" for each in signatures)
            given = ", ".join(argument.type.kind for argument in arguments)
            raise Mistake(f"{name} takes {wanted}, and is given ({given}).")
        return best.make(name, list(map(_fitted, arguments, best.parameters)))

    return call


def typed(parameters: str, make: Function) -> Signature:
    """A function that builds the term itself, since the result's type follows the arguments."""
    return Signature(parameters.split(), make)


def on_batches(parameters: str, result: Type, kernel: Kernel) -> Signature:
    """A function of whole columns."""
    return typed(parameters, lambda name, terms: folded(Call(name, kernel, result, *terms)))


def on_values(
    parameters: str, result: Type, function: Callable[..., Any], shortcut: Shortcut | None = None
) -> Signature:
    """A Python function, for which any null gives null. A `shortcut` must give the same results."""

    def make(name: str, terms: Sequence[Term]) -> Term:
        slow = by_value(name, function, result, *terms)
        constants = [term.value for term in terms[1:] if isinstance(term, Literal)]
        usable = len(constants) == len(terms) - 1 and None not in constants
        if shortcut and usable and (kernel := shortcut(*constants)):
            either = functools.partial(_first_try, kernel, slow.kernel)
            return folded(Call(name, either, result, *terms))
        return folded(slow)

    return typed(parameters, make)


def _first_try(fast: Kernel, slow: Kernel, *columns: pa.Array) -> pa.Array:
    result = fast(columns[0])
    return slow(*columns) if result is None else result
