"""The library code that is known to give the same results for the same arguments.

A step that uses any other may read a file, a network or the clock, and so is never skipped.
Leaving something out of these lists costs a rerun. Putting too much in gives stale results.
"""

from __future__ import annotations

import builtins
import re
import types
from typing import Any

import numpy as np

_WHOLE_MODULES = r"""
    abc | array | base64 | binascii | bisect | bitarray(\.\w+)? | blake2 | calendar | cmath
    | collections(\.abc)? | contextlib | copy | copyreg | csv | dataclasses | datetime | decimal
    | difflib | enum | fractions | functools | hashlib | heapq | html(\.\w+)? | ipaddress
    | itertools | json(\.\w+)? | math | mmh3 | numbers | operator | re | reprlib | statistics
    | string | struct | textwrap | types | typing | unicodedata | urllib\.parse | warnings
    | weakrefset | zlib | zoneinfo | numpy\.(dtypes|linalg) | pyarrow\.(_?compute|types)
    | mrcore(\.\w+)* | mrpatterns(\.\w+)*
"""
_SINGLE_NAMES = r"""
    io\.(String|Bytes)IO | logging\.(getLogger|(Root)?Logger|debug|info|warning|error)
    | (posix|nt)path\.(join|basename|dirname|split|splitext) | pathlib\.Pure\w*Path
    | thread\.get_ident | time\.sleep
    | numpy\.(array|asarray|ndarray|dtype|arange|linspace|zeros|ones|empty|full|eye|identity
        |frombuffer|fromiter|errstate|[fi]info|isscalar|bool_?|u?int\d+|float\d+|str_|bytes_)
    | pyarrow\.lib\.(\w*(Array|Scalar|Type)|Buffer|Field|RecordBatch|Schema|Table|Arrow\w+
        |array|chunked_array|concat_\w+|field|nulls|record_batch|repeat|scalar|schema|table
        |null|bool_|u?int\d+|float\d+|decimal\d+|date\d+|time\d+|timestamp|duration
        |(large_)?(string|binary|list_?)|struct|map_)
"""
_TRUSTED = re.compile(rf"({_WHOLE_MODULES})\.[\w<>]+ | {_SINGLE_NAMES}", re.VERBOSE)

_EXCEPTIONS = re.compile(
    r"""
    builtins\.(__import__|breakpoint|eval|exec|getattr|globals|help|input|locals|vars)
    | operator\.(attrgetter|methodcaller) | typing\.get_type_hints | pyarrow\.compute\.random
    | mrcore\.\S+\.(read|Engine) | mrpatterns\.(pig|cli)\.\S+
    | mrpatterns\.stackexchange\.(?!text\.)\S+\.(Sites?|read_table|generate|\w*cache\w*)
    """,
    re.VERBOSE,
)
"""The members of those modules that do read outside, or that reach code by a computed name."""

CLOCKS = {"now", "today", "utcnow"}
"""Methods that every date has, even one that arrives in a record. NumPy takes them as text."""

REFLECTION = {
    *("__subclasses__", "__getattribute__", "__globals__", "__builtins__", "__self__"),
    *("__loader__", "__spec__", "f_globals", "f_locals", "f_builtins", "f_back"),
}
"""Attributes of any class, function, module or frame that lead to values which are not digested."""

_LANGUAGE_TYPES = {kind for kind in vars(types).values() if isinstance(kind, type)}


def full_name(module: str, name: str) -> str:
    """A method goes by its class, and a compiled module, such as `_csv`, by its public name."""
    return f"{module.lstrip('_')}.{name.partition('.')[0]}"


def is_trusted(name: str, value: Any) -> bool:
    """Whether a library's function or class, with this full name, depends only on its arguments."""
    if _EXCEPTIONS.fullmatch(name):
        return False
    if name.startswith("builtins."):  # which the classes of some compiled libraries claim too
        return hasattr(builtins, name.partition(".")[2]) or value in _LANGUAGE_TYPES
    return bool(_TRUSTED.fullmatch(name)) or (name.startswith("numpy.") and is_on_arrays(value))


def is_on_arrays(value: Any) -> bool:
    """Whether the value is one of NumPy's functions whose first argument is an array."""
    return isinstance(value, np.ufunc | type(np.sum))


def methods_that_read(owner: object) -> set[str]:
    """The methods of a trusted class that are not trusted. A class of ours lists them itself."""
    return getattr(owner, "_methods_that_read", set()) if isinstance(owner, type) else set()
