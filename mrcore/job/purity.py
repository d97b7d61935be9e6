"""What a function's bytecode shows: that a combiner is pure, or that a `return` is missing.

Most keys of a word count have one of a few lists of values: `[1]`, `[1, 1]` and so on. A combiner
whose results follow from its values alone need be called only once for each distinct list.
"""

from __future__ import annotations

import dis
import inspect
import itertools
from collections.abc import Iterator
from types import CodeType
from typing import Any

_PURE = "abs all any bool float int iter len list max min next round set sorted sum tuple zip"
_PLAIN_METHODS = {*dir(str), *dir(list), *dir(dict), *dir(set)}
_WORK = "BUILD_", "BINARY_", "COMPARE_", "CONTAINS_"
_EFFECTS = "RAISE_", "IMPORT_", "STORE_GLOBAL", "DELETE_GLOBAL"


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


def loses_its_result(function: Any) -> bool:
    """True if the function works something out, but can neither return it nor keep it anywhere.

    >>> def forgetful(record):
    ...     pairs = [(word, 1) for word in record["line"].split()]
    >>> loses_its_result(forgetful), loses_its_result(lambda record: None)
    (True, False)
    """
    is_method, function = inspect.ismethod(function), getattr(function, "__func__", function)
    if not inspect.isfunction(function) or not _only_returns_none(code := function.__code__):
        return False
    has_defaults = function.__defaults__ or function.__kwdefaults__
    if code.co_freevars or has_defaults or (is_method and uses_argument(code, 0)):
        return False
    pure = {*_PURE.split(), "dict", "enumerate", "range", "str"} - function.__globals__.keys()
    steps = [step for each in with_inner_code(code) for step in dis.get_instructions(each)]
    for step in steps:
        allowed = pure if step.opname == "LOAD_GLOBAL" else _PLAIN_METHODS
        if step.opname.startswith(_EFFECTS) or (
            step.opcode in dis.hasname and step.argval not in allowed
        ):
            return False
    return any(step.opname.startswith(_WORK) for step in steps)


def _only_returns_none(code: CodeType) -> bool:
    if code.co_flags & inspect.CO_GENERATOR:
        return False
    for before, step in itertools.pairwise(dis.get_instructions(code)):
        if step.opname == "RETURN_CONST" and step.argval is not None:
            return False
        follows_none = before.opname == "LOAD_CONST" and before.argval is None
        if step.opname == "RETURN_VALUE" and (step.is_jump_target or not follows_none):
            return False
    return True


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
