"""What the patterns share: checks, working fields and random draws."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from typing import Any

import numpy as np
import numpy.typing as npt
import pyarrow as pa

import mrcore as mr
from mrcore import plan


def draws(batch: plan.Batch, by: Sequence[str], kind: str, seed: int) -> npt.NDArray[np.float64]:
    """A number between 0 and 1 for each key. Another kind or seed draws other numbers."""
    bits = plan.hash_keys(batch, by, plan.hash_key((kind, seed))[0] >> 32)[0]
    uniform: npt.NDArray[np.float64] = ((bits >> np.uint64(12)) + 0.5) / 2**52
    return uniform


def counted(values: pa.Array) -> npt.NDArray[np.int64]:
    """What each value adds to a count: 1, or 0 if it is null."""
    return plan.present(values).astype(np.int64)


def check_whole(name: str, value: Any, least: int | None = None) -> None:
    if isinstance(value, bool) or not isinstance(value, int | np.integer):
        raise TypeError(f"{name} must be a whole number, not {value!r}.")
    if least is not None and value < least:
        raise ValueError(f"{name} must be at least {least}, not {value}.")


def check_names(name: str, fields: Any, required: bool = True) -> tuple[str, ...]:
    """The fields that an argument names, each once."""
    names = plan.field_names(fields)
    if required and not names:
        raise ValueError(f"{name} must name at least one field.")
    if len(set(names)) < len(names):
        raise ValueError(f"{name} names a field twice: {fields!r}.")
    return names


def check_regex(name: str, regex: Any) -> re.Pattern[str]:
    if not isinstance(getattr(regex, "pattern", regex), str):
        raise TypeError(f"{name} must be a regular expression of text, not {regex!r}.")
    try:
        return re.compile(regex)
    except re.error as error:
        raise ValueError(f"{regex!r} is not a regular expression: {error}.") from None


def check_condition(condition: Any) -> mr.Expression:
    if not (isinstance(condition, mr.Expression) or callable(condition)):
        raise TypeError(
            "A condition is an expression, such as field('Score') > 5, or a function of one "
            f"record, not {condition!r}."
        )
    return plan.as_expression(condition)


def check_moments(ddof: float, method: str, methods: tuple[str, ...]) -> None:
    if method not in methods:
        raise ValueError(f"method must be one of {methods}, not {method!r}.")
    if not isinstance(ddof, int | float | np.number) or not 0 <= ddof < math.inf:
        raise ValueError(f"ddof must be a number of at least 0, not {ddof!r}.")


def directions(descending: bool | Sequence[bool], fields: Sequence[str]) -> list[bool]:
    """A flag for each field, from one flag for all or one for each."""
    flags: list[Any] = (
        list(descending) if isinstance(descending, list | tuple) else [descending] * len(fields)
    )
    if not all(isinstance(flag, bool) for flag in flags):
        raise TypeError(f"descending is True, False or a list of them, not {descending!r}.")
    if len(flags) != len(fields):
        raise ValueError(f"descending has {len(flags)} flags for {len(fields)} fields.")
    return flags
