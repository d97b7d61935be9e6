"""Python's methods of `str`, and its regular expressions, on Arrow columns."""

from __future__ import annotations

import functools
import re
from collections.abc import Callable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mrcore.arrays.batches import array, only, present
from mrcore.arrays.expressions.columns import (
    Column,
    corrected,
    is_null,
    is_text,
    only_value,
    scalar,
)
from mrcore.arrays.kernels import texts
from mrcore.arrays.values.compare import by_value, mismatch


def lower(a: Column) -> Column:
    a = _text("lower the case of", a)
    return corrected(pc.ascii_lower(a), _not_ascii(a), str.lower, a)


def upper(a: Column) -> Column:
    a = _text("raise the case of", a)
    return corrected(pc.ascii_upper(a), _not_ascii(a), str.upper, a)


def _not_ascii(a: Column) -> Column:
    """Beyond ASCII, Arrow's case differs from Python's: on ß, İ and a final Σ, for example."""
    return pc.invert(pc.string_is_ascii(a))


def strip(a: Column, characters: str | None = None) -> Column:
    a = _text("strip", a)
    return pc.utf8_trim_whitespace(a) if characters is None else pc.utf8_trim(a, characters)


def split(a: Column, separator: str | None = None) -> Column:
    a = _text("split", a)
    if separator is not None:
        return pc.split_pattern(a, separator)
    # At white space, Python gives no empty words. Arrow gives one for each blank end.
    stripped = pc.utf8_trim_whitespace(a)
    words = pc.utf8_split_whitespace(stripped)
    no_words = pa.ListArray.from_arrays(array(np.zeros(2, np.int32)), a[:0])[0]
    return pc.if_else(pc.equal(stripped, scalar("")), no_words, words)


def replace(a: Column, old: str, new: str) -> Column:
    a = _text("replace text in", a)
    if not old:  # Arrow would never finish
        return by_value(lambda value: value.replace(old, new), a.type, a)
    return pc.replace_substring(a, old, new)


def startswith(a: Column, prefix: Column) -> Column:
    a, prefix = _text("look at the start of", a), _text("start text with", prefix)
    if (constant := only_value(prefix)) is not None:
        return pc.starts_with(a, constant)
    return by_value(str.startswith, pa.bool_(), a, prefix)


def endswith(a: Column, suffix: Column) -> Column:
    a, suffix = _text("look at the end of", a), _text("end text with", suffix)
    if (constant := only_value(suffix)) is not None:
        return pc.ends_with(a, constant)
    return by_value(str.endswith, pa.bool_(), a, suffix)


def matches(a: Column, regex: str | re.Pattern[str]) -> Column:
    a = _text("search", a)
    return only(present(a), texts.search(a, re.compile(regex)))


def extract(a: Column, regex: str | re.Pattern[str], group: int | str = 1) -> Column:
    search = re.compile(regex).search
    found = (None if value is None else search(value) for value in _text("search", a).to_pylist())
    return pa.array([match[group] if match else None for match in found], pa.string())


def findall(a: Column, regex: str | re.Pattern[str]) -> Column:
    compiled = re.compile(regex)
    match = pa.list_(pa.string()) if compiled.groups > 1 else pa.string()
    return by_value(compiled.findall, pa.list_(match), _text("search", a))


def sub(
    a: Column, regex: str | re.Pattern[str], replacement: str | Callable[[re.Match[str]], str]
) -> Column:
    a, compiled = _text("replace text in", a), re.compile(regex)
    replace_all = functools.partial(compiled.sub, replacement)
    if texts.needs_python(compiled):
        return by_value(replace_all, a.type, a)
    return corrected(a, array(texts.search(a, compiled)), replace_all, a)


def _text(verb: str, a: Column) -> Column:
    if not is_text(a.type) and not is_null(a.type):
        raise mismatch(verb, a)
    return a.cast(pa.string())
