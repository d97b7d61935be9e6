"""Functions of text. Java counts in UTF-16 units, of which an emoji is two."""

from __future__ import annotations

import decimal
import functools
import itertools
import math
import re
from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

import mrcore as mr
from mrcore import plan
from mrpatterns.pig.errors import Mistake
from mrpatterns.pig.functions.signatures import on_values, one_of
from mrpatterns.pig.terms.core import Call, Kernel, Literal, Term, by_value, cast, folded
from mrpatterns.pig.values import arrays
from mrpatterns.pig.values.reading import SPACE
from mrpatterns.pig.values.types import BYTEARRAY, CHARARRAY, NULL, Field, bag_of
from mrpatterns.pig.values.writing import text_of

_TOKENS = bag_of([Field("token", CHARARRAY)], "tuple_of_tokens")
_DELIMITERS = ' ",()*'
_CONVERSION = re.compile(r"%(?:(\d+)\$)?([-+ 0,(#]*)(\d*)(?:\.(\d+))?(.?)", re.DOTALL)


def upper(texts: pa.Array) -> pa.Array:
    return mr.field("text").upper().evaluate(plan.batch_of({"text": texts}))


def lower(texts: pa.Array) -> pa.Array:
    return mr.field("text").lower().evaluate(plan.batch_of({"text": texts}))


def change_first(change: Kernel, texts: pa.Array) -> pa.Array:
    first, rest = pc.utf8_slice_codeunits(texts, 0, 1), pc.utf8_slice_codeunits(texts, 1)
    return joined(change(first), rest)


trim = functools.partial(pc.ascii_trim, characters=SPACE)
trim_left = functools.partial(pc.ascii_ltrim, characters=" ")
trim_right = functools.partial(pc.ascii_rtrim, characters=" ")


def equals_ignoring_case(left: pa.Array, right: pa.Array) -> pa.Array:
    return pc.equal(*(pc.utf8_lower(pc.utf8_upper(side)) for side in (left, right)))


def joined(*columns: pa.Array) -> pa.Array:
    return pc.binary_join_element_wise(*columns, arrays.constant("", columns[0]))


def concat(name: str, terms: Sequence[Term]) -> Term:
    if len(terms) < 2:
        raise Mistake(f"{name} takes two or more chararrays.")
    for term in terms:
        if term.type not in (CHARARRAY, BYTEARRAY, NULL):
            raise Mistake(f"{name} joins text, and {term!r} is {term.type}. Write (chararray)x.")
    text = folded(Call(name, joined, CHARARRAY, *(cast(term, CHARARRAY) for term in terms)))
    if any(term.type == CHARARRAY for term in terms):
        return text
    return Call(name, lambda texts: texts.view(pa.binary()), BYTEARRAY, text)


def size(texts: pa.Array) -> pa.Array:
    lengths = pc.utf8_length(texts).cast(pa.int64())
    if not _has_pairs(texts):
        return lengths
    return pc.add(lengths, pc.count_substring_regex(texts, r"[\x{10000}-\x{10ffff}]"))


def _has_pairs(texts: pa.Array) -> bool:
    """Whether any character takes two units. Those take four bytes in UTF-8."""
    return bool(plan.texts.unpacked(texts)[0].max(initial=0) >= 0xF0)


def _units(text: str) -> str:
    """The text with one Python character for each of Java's."""
    if text.isascii():
        return text
    return "".join(map(chr, memoryview(text.encode("utf-16-le")).cast("H")))


def substring(text: str, start: int, stop: int) -> str | None:
    units = _units(text)
    if not 0 <= start <= min(stop, len(units)):
        return None
    return units[start:stop].encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")


def substring_shortcut(start: int, stop: int) -> Kernel | None:
    def kernel(texts: pa.Array) -> pa.Array | None:
        if _has_pairs(texts):
            return None
        long_enough = plan.numbers(pc.utf8_length(texts)) >= start
        return arrays.only(long_enough, pc.utf8_slice_codeunits(texts, start, stop))

    return kernel if 0 <= start <= stop else None


def index_of(text: str, part: str, start: int = 0) -> int:
    units = _units(text)
    return units.find(_units(part), min(max(start, 0), len(units)))


def index_of_shortcut(part: str, start: int = 0) -> Kernel | None:
    def kernel(texts: pa.Array) -> pa.Array | None:
        is_ascii = plan.texts.unpacked(texts)[0].max(initial=0) < 0x80  # Arrow counts bytes
        return pc.find_substring(texts, part) if is_ascii else None

    return kernel if start <= 0 and part else None


def last_index_of(text: str, part: str) -> int:
    return _units(text).rfind(_units(part))


def starts_with_shortcut(part: str) -> Kernel:
    return functools.partial(pc.starts_with, pattern=part)


def ends_with_shortcut(part: str) -> Kernel:
    return functools.partial(pc.ends_with, pattern=part)


def tokenize(name: str, terms: Sequence[Term]) -> Term:
    call = one_of(
        on_values("chararray", _TOKENS, _tokens, _tokens_shortcut),
        on_values("chararray chararray", _TOKENS, _tokens, _tokens_shortcut),
    )
    return call(name, terms).called(f"bag_of_tokenTuples_from_{terms[0].alias or 'null'}")


def _tokens(text: str, delimiters: str = _DELIMITERS) -> list[tuple[str]]:
    runs = itertools.groupby(text, delimiters.__contains__)
    return [("".join(run),) for is_delimiter, run in runs if not is_delimiter]


def _tokens_shortcut(delimiters: str = _DELIMITERS) -> Kernel | None:
    def kernel(texts: pa.Array) -> pa.Array:
        data, bounds = plan.texts.unpacked(texts)
        marks = delimiters.encode()
        alike = data.tobytes().translate(bytes.maketrans(marks, marks[:1] * len(marks)))
        buffers = [None, pa.py_buffer(bounds), pa.py_buffer(alike)]
        valid = plan.present(texts)
        one_delimiter = arrays.only(valid, pa.Array.from_buffers(pa.string(), len(texts), buffers))
        lists = pc.split_pattern(one_delimiter, delimiters[0])
        parts = lists.flatten()
        real = plan.numbers(pc.binary_length(parts)) > 0
        counts = np.bincount(arrays.owners(lists)[real], minlength=len(texts))
        tuples = arrays.structs_of([parts.filter(plan.array(real))], _TOKENS.columns)
        return arrays.lists_of(tuples, counts, valid)

    return kernel if delimiters and delimiters.isascii() else None


def sprintf(name: str, terms: Sequence[Term]) -> Term:
    if not terms:
        raise Mistake(f"{name} takes a format, and the values to put in it.")
    if isinstance(terms[0], Literal):
        for found in _CONVERSION.finditer(text_of(terms[0].value)):
            if found[5].lower() not in list("%nsbcdoxefg"):
                raise Mistake(f"{name}'s conversion {found[0]} is not supported.")
    write = functools.partial(formatted, [term.type.kind for term in terms[1:]])
    return folded(by_value(name, write, CHARARRAY, cast(terms[0], CHARARRAY), *terms[1:]))


def formatted(kinds: Sequence[str], template: str, *values: Any) -> str:
    """Java's `String.format`. `kinds` are the names of the values' types.

    >>> formatted(["chararray", "int", "double"], "%-5s|%,d|%.1f%%|%2$05x", "ale", 1234, 0.25)
    'ale  |1,234|0.3%|004d2'
    """
    numbers = itertools.count(1)

    def piece(found: re.Match[str]) -> str:
        number, flags, width, precision, letter = found.groups()
        if letter in ("%", "n"):
            return "%" if letter == "%" else "\n"
        if (at := int(number or next(numbers))) > len(values):
            raise ValueError(f"there is no value for {found[0]}")
        text = _converted(values[at - 1], kinds[at - 1], letter.lower(), flags, precision)
        text = text.upper() if letter.isupper() else text
        if "0" in flags:
            return text.zfill(int(width))
        return text.ljust(int(width)) if "-" in flags else text.rjust(int(width or 0))

    return _CONVERSION.sub(piece, template)


def _converted(value: Any, kind: str, letter: str, flags: str, precision: str | None) -> str:
    style = "".join(flag for flag in "+ #," if flag in flags)
    if letter == "s":
        return text_of(value)[: int(precision) if precision else None]
    if letter == "b":
        return text_of(value is not False)
    if letter in ("c", "d", "o", "x") and type(value) is int:
        if value < 0 and letter != "d" and kind != "biginteger":
            value %= 2**64 if kind == "long" or value < -(2**31) else 2**32
        text = format(value, style + letter)
    elif letter in ("e", "f", "g") and isinstance(value, float | decimal.Decimal):
        if not math.isfinite(value):
            return text_of(value)
        text = _with_places(decimal.Decimal(str(value)), letter, style, int(precision or 6))
    else:
        raise ValueError(f"%{letter} cannot show {text_of(value)}")
    return f"({text[1:]})" if "(" in flags and text.startswith("-") else text


def _with_places(number: decimal.Decimal, letter: str, style: str, places: int) -> str:
    with decimal.localcontext(rounding=decimal.ROUND_HALF_UP):
        if letter == "g":  # %g counts all the digits, and has an exponent only where needed
            digits = max(places, 1)
            exponent = decimal.Decimal(f"{number:.{digits - 1}e}").adjusted() if number else 0
            letter = "f" if -4 <= exponent < digits else "e"
            places = digits - 1 - exponent if letter == "f" else digits - 1
        text = format(number, f"{style}.{places}{letter}")
    return re.sub(r"(?<=e[-+])\d$", r"0\g<0>" if number else "00", text)
