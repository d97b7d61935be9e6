"""The user's functions, from a file of Python that REGISTER names."""

from __future__ import annotations

import functools
import itertools
import os
import sys
import traceback
import types
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from typing import Any

import numpy as np

import mrcore as mr
from mrpatterns.pig.errors import Mistake
from mrpatterns.pig.values.casts import converted
from mrpatterns.pig.values.python import Float
from mrpatterns.pig.values.types import BIGDECIMAL, Type


def _marking(attribute: str) -> Callable[[str], Callable[[Any], Any]]:
    def decorator(value: str) -> Callable[[Any], Any]:
        def mark(function: Any) -> Any:
            setattr(function, attribute, value)
            return function

        return mark

    return decorator


_DECORATORS = {
    name: _marking(name) for name in ["outputSchema", "outputSchemaFunction", "schemaFunction"]
}


@dataclass(frozen=True)
class Module:
    """A file of UDFs. The source is sent to the workers, so they need not see the file."""

    path: str
    source: str

    @functools.cache  # noqa: B019 (once a process, for each distinct source)
    def functions(self) -> dict[str, Any]:
        # Jython's scripts find the decorators in their globals, and CPython's import them.
        helpers = sys.modules.setdefault("pig_util", types.ModuleType("pig_util"))
        vars(helpers).update(_DECORATORS)
        names: dict[str, Any] = {"__name__": "__lib__", "__file__": self.path, **_DECORATORS}
        sys.path.insert(0, folder := os.path.dirname(self.path))
        try:
            exec(compile(self.source, self.path, "exec"), names)
        except Exception as error:
            raise Mistake(f"{self.describe(error)} It is run as Python 3.") from error
        finally:
            sys.path.remove(folder)
        return {
            name: value
            for name, value in names.items()
            if isinstance(value, types.FunctionType) and name not in _DECORATORS
        }

    def describe(self, error: Exception) -> str:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == self.path]
        if isinstance(error, SyntaxError):
            return f"{self.path}, line {error.lineno}: SyntaxError: {error.msg}."
        place = f"{self.path}, line {lines[-1]}" if lines else self.path
        return f"{place}: {type(error).__name__}: {error}."

    def schema_of(self, name: str, arguments: str) -> str | None:
        """The result type that a function's decorator declares, given the arguments' schema."""
        function = self.functions()[name]
        if (wanted := getattr(function, "outputSchemaFunction", None)) is None:
            return getattr(function, "outputSchema", None)
        for each in self.functions().values():
            if getattr(each, "schemaFunction", each.__name__) == wanted:
                return str(each(arguments))
        raise Mistake(f"{self.path} has no schemaFunction {wanted!r}.")

    def call(self, name: str, result: Type, arguments: tuple[Any, ...]) -> Any:
        given = list(map(_plain, arguments))
        try:
            returned = _without_numpy(self.functions()[name](*given))
        except Exception as error:
            raise mr.Error(f"{_shown(name, given)} failed. {self.describe(error)}") from error
        if not _is_kept(returned, value := converted(returned, result), result):
            raise mr.Error(
                f"{_shown(name, given)} returned {repr(returned)[:200]}, which does not fit the "
                f"type {result} of its outputSchema."
            )
        return value


def _shown(name: str, arguments: list[Any]) -> str:
    return f"{name}({', '.join(repr(argument)[:100] for argument in arguments)})"


def _without_numpy(value: Any) -> Any:
    match value:
        case np.generic() | np.ndarray():
            return value.tolist()
        case tuple():
            return tuple(map(_without_numpy, value))
        case list():
            return list(map(_without_numpy, value))
        case dict():
            return {key: _without_numpy(item) for key, item in value.items()}
    return value


def _is_kept(returned: Any, value: Any, type: Type) -> bool:
    """Whether the cast from `returned` to `value` made nothing null, and cut or wrapped nothing."""
    if value is None:
        return returned is None or returned == ""
    if type.kind in ("int", "long", "biginteger") and not isinstance(returned, datetime):
        is_text = isinstance(returned, str | bytes)
        return bool(value == (converted(returned, BIGDECIMAL) if is_text else returned))
    if not type.is_complex or returned == value or isinstance(returned, str | bytes):
        return True
    if type.kind == "tuple":
        inner = [type.field_at(at).type for at in range(len(value))]
        return len(returned) <= len(value) and all(map(_is_kept, returned, value, inner))
    if type.kind == "map":
        returned, value = returned.values(), value.values()
    else:
        returned = [item if isinstance(item, tuple | list) else (item,) for item in returned]
    return all(map(_is_kept, returned, value, itertools.repeat(type.item)))


def _plain(value: Any) -> Any:
    """A value as a UDF gets it. A bytearray that is valid UTF-8 becomes text."""
    match value:
        case bytes():
            try:
                return value.decode()
            except UnicodeDecodeError:
                return value
        case Float():
            return float(value)
        case tuple() | list():
            return type(value)(map(_plain, value))
        case dict():
            return {key: _plain(item) for key, item in value.items()}
    return value
