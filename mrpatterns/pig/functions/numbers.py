"""Functions of numbers."""

from __future__ import annotations

import decimal
import functools
import math
from collections.abc import Sequence
from decimal import Decimal

import numpy as np
import pyarrow as pa

from mrcore import plan
from mrpatterns.pig.terms.core import Call, Term
from mrpatterns.pig.terms.operators import EXACT
from mrpatterns.pig.values import arrays, casts
from mrpatterns.pig.values.types import DOUBLE, Type

_ROUNDINGS = ["UP", "DOWN", "CEILING", "FLOOR", "HALF_UP", "HALF_DOWN", "HALF_EVEN"]
"""The rounding modes, in the order in which Java numbers them."""


def mathematical(function: np.ufunc, column: pa.Array) -> pa.Array:
    with np.errstate(all="ignore"):
        return arrays.only(plan.present(column), function(plan.numbers(column)))


def rounded(type: Type, column: pa.Array) -> pa.Array:
    """A half goes up, so -2.5 is -2."""
    numbers = plan.numbers(column)
    with np.errstate(invalid="ignore"):
        nearest = np.floor(numbers) + (numbers - np.floor(numbers) >= 0.5)
    return arrays.only(plan.present(column), casts.saturated(nearest, type))


def rounded_to(number: float, digits: int, mode: int = 6) -> float | None:
    """Rounds the printed digits, so 2.675 gives 2.68, although the double is a little less."""
    if not math.isfinite(number):
        return None
    rounding = getattr(decimal, f"ROUND_{_ROUNDINGS[mode]}")
    return float(Decimal(repr(number)).quantize(Decimal(1).scaleb(-digits), rounding, EXACT)) + 0.0


def draws(seed: int, position: Sequence[Term]) -> Term:
    """RANDOM: a hash of the seed and the record's position, so that a retry draws the same."""
    return Call("RANDOM", functools.partial(_draws, seed), DOUBLE, *position)


def _draws(seed: int, *position: pa.Array) -> pa.Array:
    batch = plan.batch_of({str(at): column for at, column in enumerate(position)})
    hashes = plan.hash_keys(batch, batch.schema.names, seed)[0]
    return plan.array((hashes >> np.uint64(11)) / 2.0**53)
