"""Reading a job's code to see which shortcuts are safe. If in doubt, none is taken."""

from __future__ import annotations

import ast
import dis
import inspect
import itertools
import logging
import re
import textwrap
from collections.abc import Iterator
from types import CodeType, FunctionType, ModuleType
from typing import Any

from mrcore.tracebacks import owner_of_file

_CONSTANT = (
    *(str, bytes, int, float, tuple, frozenset, range, type(None), re.Pattern, logging.Logger),
    *(type, ModuleType),
)


_SETTINGS = "JOBCONF", "FILES", "DIRS"
_CALCULATING = "builtins collections functools heapq itertools math numpy operator statistics"


def is_plain_combiner(combiner: Any) -> bool:
    """Whether a combiner has no side effects, and yields only the key that it was given."""
    if not inspect.isgeneratorfunction(combiner) or hasattr(combiner, "__wrapped__"):
        return False
    try:
        key = next(iter(inspect.signature(combiner).parameters))
        nodes = list(ast.walk(ast.parse(textwrap.dedent(inspect.getsource(combiner)))))
    except (OSError, SyntaxError, StopIteration):
        return False
    return _keeps_key(nodes, key) and _only_calculates(combiner)


def _only_calculates(method: Any) -> bool:
    """Whether the method cannot reach a file, the environment or standard output."""
    job = method.__code__.co_varnames[0] if inspect.ismethod(method) else None
    for step, following in itertools.pairwise(_instructions(method.__code__)):
        if step.opname == "LOAD_GLOBAL":
            value = method.__globals__.get(step.argval)
            home = getattr(value, "__module__", None) or getattr(value, "__name__", "builtins")
            if step.argval in ("open", "print") or home.lstrip("_") not in _CALCULATING.split():
                return False
        elif step.opname == "IMPORT_NAME":
            return False
        loads_job = job and step.opname.startswith("LOAD_") and job in _names(step)
        if loads_job and following.argval not in ("options", "increment_counter"):
            return False
    return not method.__code__.co_freevars


def _names(step: dis.Instruction) -> tuple[Any, ...]:
    """From Python 3.13, one instruction may load two variables."""
    return step.argval if isinstance(step.argval, tuple) else (step.argval,)


def _keeps_key(nodes: list[ast.AST], key: str) -> bool:
    yielded = [node.value for node in nodes if isinstance(node, ast.Yield)]
    keys = [pair.elts[0] for pair in yielded if isinstance(pair, ast.Tuple) and pair.elts]
    mentions = [node for node in nodes if isinstance(node, ast.Name) and node.id == key]
    is_delegating = any(isinstance(node, ast.YieldFrom) for node in nodes)
    return len(keys) == len(yielded) and set(keys) == set(mentions) and not is_delegating


def may_share_state(classes: list[type]) -> bool:
    """Whether a task may leave something in a global or in a class, for later tasks to find.

    That works under mrjob's inline runner, which runs all tasks in one process.
    """
    attributes = {name: value for kind in classes for name, value in vars(kind).items()}
    members = (value for kind in classes for value in vars(kind).values())
    waiting = [getattr(member, "__func__", member) for member in members]
    seen: set[Any] = set()
    while waiting:
        function = waiting.pop()
        if not isinstance(function, FunctionType) or function in seen:
            continue
        seen.add(function)
        for value, following in _shared_values(function, attributes):
            if isinstance(value, type | ModuleType) and following in ("STORE_ATTR", "COPY"):
                return True  # as in `Words.total = 0` or `Words.total += 1`
            if isinstance(value, FunctionType):
                waiting += [value] if _is_users(value.__code__.co_filename) else []
            elif not _is_constant(value) and following != "CONTAINS_OP":
                return True
        for step in _instructions(function.__code__):
            sets_class_data = step.opname == "STORE_ATTR" and step.argval in attributes
            if sets_class_data or step.opname == "STORE_GLOBAL" or step.argval == "globals":
                return True
    return False


def _shared_values(function: FunctionType, attributes: dict[str, Any]) -> Iterator[tuple[Any, str]]:
    """Each global or class attribute that a function loads, with the next instruction's name."""
    value = None
    for step, following in itertools.pairwise(_instructions(function.__code__)):
        if step.opname == "LOAD_GLOBAL":
            value = function.__globals__.get(step.argval)
        elif step.opname not in ("LOAD_ATTR", "LOAD_METHOD") or step.argval in _SETTINGS:
            value = None
        elif isinstance(value, ModuleType):
            is_users = _is_users(getattr(value, "__file__", None))
            value = getattr(value, step.argval, None) if is_users else None
        else:
            value = attributes.get(step.argval)
        yield value, following.opname


def _is_users(file: str | None) -> bool:
    return file is not None and owner_of_file(file) == "user"


def _is_constant(value: Any) -> bool:
    return isinstance(value, _CONSTANT) or inspect.isroutine(value) or isinstance(value, property)


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    yield from (step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG")
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _instructions(constant)
