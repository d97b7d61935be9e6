"""Values from text, as Pig loads and casts them. What cannot be read is null."""

from __future__ import annotations

import re
from decimal import Decimal
from typing import Any

import numpy as np

from mrpatterns.pig.values import times
from mrpatterns.pig.values.python import Float
from mrpatterns.pig.values.types import BYTEARRAY, Type

SPACE = "".join(map(chr, range(33)))
"""What Java trims: the space, and every control character before it."""

BITS = {"int": 32, "long": 64}

_INTEGER = re.compile(r"[-+]?\d+", re.ASCII)
_DECIMAL = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?", re.ASCII)
_DOUBLE = re.compile(rf"({_DECIMAL.pattern})[fFdD]?|([-+]?(?:NaN|Infinity))", re.ASCII)
_BRACKETS = {"tuple": ("(", ")"), "bag": ("{", "}"), "map": ("[", "]")}


def parsed(text: str, type: Type) -> Any:
    """The value of a type that a text stands for, or None.

    >>> [parsed(text, Type("int")) for text in [" 7 ", "3.9", "2147483648", "two"]]
    [7, 3, None, None]
    """
    try:
        return _complex(text, type) if type.is_complex else _simple(text, type.kind)
    except (ValueError, ArithmeticError):
        return None


def as_float(number: Any) -> Float:
    with np.errstate(over="ignore"):
        return Float(np.float32(float(number)))


def _simple(text: str, kind: str) -> Any:
    match kind:
        case "int" | "long":
            text = text.strip(SPACE)
            if kind == "long" and text.endswith(("l", "L")):
                text = text[:-1]
            number = int(text) if _INTEGER.fullmatch(text) else int(_double(text))
            limit = 2 ** (BITS[kind] - 1)
            return number if -limit <= number < limit else None
        case "float":
            return as_float(_double(text))
        case "double":
            return _double(text)
        case "boolean":
            return {"true": True, "false": False}.get(text.lower())
        case "biginteger":
            return int(text) if _INTEGER.fullmatch(text) else None
        case "bigdecimal":
            return Decimal(text) if _DECIMAL.fullmatch(text) else None
        case "datetime":
            return times.from_iso(text)
    return text if kind == "chararray" else text.encode()


def _double(text: str) -> float:
    if not (found := _DOUBLE.fullmatch(text.strip(SPACE))):
        raise ValueError(text)
    return float(found[1] or found[2])


def _complex(text: str, type: Type) -> Any:
    opening, closing = _BRACKETS[type.kind]
    inside = text[text.index(opening) + 1 : text.rindex(closing)]
    if type.kind == "bag":
        return [_complex(item, type.item) for item in _items(inside) if item.strip()]
    if type.kind == "map":
        pairs = [item.split("#", 1) for item in _items(inside) if inside]
        return {key: parsed(value, type.item) if value else None for key, value in pairs}
    types = [field.type for field in type.fields]
    items = _items(inside)
    if not types:
        types = [BYTEARRAY] * len(items)
    elif len(items) > len(types):  # the last field takes the rest
        items[len(types) - 1 :] = [",".join(items[len(types) - 1 :])]
    return tuple(parsed(item, kind) for item, kind in zip(items, types, strict=True))


def _items(text: str) -> list[str]:
    """The text, cut at the commas that are in no brackets."""
    items, depth, start = [], 0, 0
    for mark in re.finditer(r"[][(){},]", text):
        if mark[0] != ",":
            depth += 1 if mark[0] in "([{" else -1
        elif depth <= 0:
            items.append(text[start : mark.start()])
            start = mark.end()
    return [*items, text[start:]]
