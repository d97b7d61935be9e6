"""JSON values in Python, with each number kept as it was written until its type is known."""

from __future__ import annotations

import json
import re
from collections import Counter
from collections.abc import Callable
from typing import Any

import pyarrow as pa

from mrcore.engine.attempt import current, tally
from mrcore.formats.files.splits import MAX_DEPTH

TOO_DEEP = f"a record is nested more than {MAX_DEPTH} deep, which is the limit"


class Integer(str):
    __slots__ = ()


class Float(str):
    __slots__ = ()


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(found := dict(pairs)) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise ValueError(f"an object has the key {key!r} twice")
    return found


_DECODER = json.JSONDecoder(
    object_pairs_hook=_object,
    parse_int=Integer,
    parse_float=Float,
    parse_constant=Float,
    strict=False,
)


_ESCAPE = re.compile(r"\\u[dD][89abAB]..\\u[dD][c-fC-F]..|(\\u[dD][89a-fA-F][0-9a-fA-F]{2})|\\.")


def _without_lone_surrogate(escape: re.Match[str]) -> str:
    return lone_surrogate() if escape[1] else escape[0]


def lone_surrogate() -> str:
    """Count half of a surrogate pair, which no text can hold, and give what stands for it."""
    tally("LONE_SURROGATES")
    current().note("The input has lone surrogates. Each was read as U+FFFD.")
    return "\ufffd"


def load(text: str) -> Any:
    """The value of JSON text. A ValueError gives the cause."""
    if re.search(r"\\u[dD][89a-fA-F]", text):
        text = _ESCAPE.sub(_without_lone_surrogate, text)
    try:
        value = _DECODER.decode(text)
        if text.count("{") + text.count("[") > MAX_DEPTH and _deeper(value, MAX_DEPTH):
            raise RecursionError
    except json.JSONDecodeError as error:
        near = text[max(error.pos - 20, 0) : error.pos + 20].strip()
        raise ValueError(f"this is not JSON ({error.msg.removesuffix(' at')}: {near!r})") from None
    except RecursionError:
        raise ValueError(TOO_DEEP) from None
    return value


def _deeper(value: Any, levels: int) -> bool:
    if not isinstance(value, dict | list):
        return False
    items = value.values() if isinstance(value, dict) else value
    return levels == 0 or any(_deeper(item, levels - 1) for item in items)


def dump(value: Any) -> str:
    """The JSON text of what `load` gave, with its numbers as they were written.

    >>> dump(load('{"a": [1.10, true, "é"]}'))
    '{"a":[1.10,true,"é"]}'
    """
    if isinstance(value, dict):
        return "{" + ",".join(f"{dump(key)}:{dump(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ",".join(map(dump, value)) + "]"
    if isinstance(value, Integer | Float):
        return str(value)
    return json.dumps(value, ensure_ascii=False)


def fit(
    value: Any, kind: pa.DataType, name: str, misfit: Callable[[str, str, pa.DataType], Any]
) -> Any:
    """The value in the lists and structs of `kind`, with text for all else.

    `misfit` is told of what does not fit, and gives what stands in its place.
    """
    if value is None:
        return None
    if isinstance(kind, pa.StructType):
        if isinstance(value, dict):
            return {
                key: fit(item, kind.field(index).type, f"{name}.{key}".lstrip("."), misfit)
                for key, item in value.items()
                if (index := kind.get_field_index(key)) >= 0
            }
    elif isinstance(kind, pa.ListType):
        if isinstance(value, list):
            inner = kind.value_type
            return [fit(item, inner, name, misfit) for item in value]
    elif not isinstance(value, str):
        return dump(value)
    elif type(value) is not Integer or not pa.types.is_float64(kind) or _is_exact(value):
        return value
    return misfit(name, dump(value), kind)


def _is_exact(integer: str) -> bool:
    return len(integer) < 16 or f"{float(integer):.0f}" == integer
