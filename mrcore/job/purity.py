"""Whether what a combiner yields can only follow from the values that it gets.

Most keys of a word count have one of a few lists of values: `[1]`, `[1, 1]` and so on. A combiner
that is pure in this sense need be called only once for each distinct list.
"""

from __future__ import annotations

import dis
import inspect
from collections.abc import Iterator
from types import CodeType
from typing import Any

_PURE = "abs all any bool float int iter len list max min next round set sorted sum tuple zip"


def follows_values_alone(method: Any) -> bool:
    """True if the method uses neither its job nor its key, nor any name but pure built-ins.

    >>> class Words:
    ...     def adds(self, word, counts):
    ...         yield sum(counts)
    ...     def prints(self, word, counts):
    ...         yield print(counts)
    >>> follows_values_alone(Words().adds), follows_values_alone(Words().prints)
    (True, False)
    """
    if not (inspect.ismethod(method) and inspect.isfunction(function := method.__func__)):
        return False
    code = function.__code__
    if code.co_argcount != 3 or code.co_kwonlyargcount or code.co_freevars:
        return False
    pure = {name for name in _PURE.split() if name not in function.__globals__}
    for each in with_inner_code(code):
        for step in dis.get_instructions(each):
            is_pure_name = step.opname == "LOAD_GLOBAL" and step.argval in pure
            if step.opcode in dis.hasname and not is_pure_name:
                return False
    return not any(uses_argument(code, place) for place in (0, 1))


def uses_argument(code: CodeType, place: int) -> bool:
    """Whether a function mentions one of its arguments."""
    name = code.co_varnames[place]
    return name in code.co_cellvars or any(mentions(s, name) for s in dis.get_instructions(code))


def mentions(step: dis.Instruction, local: str) -> bool:
    """Whether an instruction loads or stores a local variable. Some have two."""
    names = step.argval if isinstance(step.argval, tuple) else [step.argval]
    return "FAST" in step.opname and local in names


def with_inner_code(code: CodeType) -> Iterator[CodeType]:
    """A function's code, and that of the comprehensions and functions inside it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from with_inner_code(constant)
