"""From the text of an option to the value that a type annotation asks for."""

from __future__ import annotations

import ast
import collections.abc as abc
import csv
import re
import types
import typing
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import Any, Literal

import mrcore as mr
from mrpatterns.cli.catalog import find, find_window_function

TRUTHS = {"true": True, "yes": True, "false": False, "no": False}


@dataclass(frozen=True)
class Reader:
    """Reads an option's value from a list of texts: one for each time that the option was given."""

    metavar: str
    read: Callable[[Sequence[str]], Any]
    repeats: bool = False


def reader_for(annotation: Any) -> Reader | None:
    """None if no text can stand for such a value, as for a function.

    >>> reader_for(int | None).read(["7"]), reader_for(str | list[str]).read(["a,b", "c"])
    (7, ['a', 'b', 'c'])
    """
    choices = _choices(annotation)
    one = _scalar(choices)
    for choice in choices:
        origin, arguments = typing.get_origin(choice) or choice, typing.get_args(choice)
        if origin in (dict, abc.Mapping) and abc.Sequence[mr.Aggregator] in choices:
            return Reader("[NAME=]PATTERN(...)", _summaries, repeats=True)
        if origin in (dict, abc.Mapping):
            return _mapping(arguments[1] if arguments else Any)
        if origin in (list, tuple, set, abc.Sequence, abc.Iterable, abc.Collection):
            return _list(arguments[0] if arguments else Any, or_one=one is not None)
    return one


def listed(texts: Sequence[str]) -> list[str]:
    """The items of a list, given one by one or between commas. Double quotes protect a comma."""
    rows = csv.reader(texts, skipinitialspace=True)
    return [item for row in rows for item in row]


def pairs(texts: Sequence[str]) -> dict[str, str]:
    """Texts of the form NAME=VALUE."""
    found: dict[str, str] = {}
    for text in texts:
        if not (match := re.fullmatch(r"\s*([^=<>!]*[^=<>!\s])\s*=(?!=.)(.*)", text, re.DOTALL)):
            raise ValueError(f"{text!r} is not of the form NAME=VALUE.")
        if match[1] in found:
            raise ValueError(f"{match[1]!r} is given twice.")
        found[match[1]] = match[2]
    return found


def constant(text: str) -> Any:
    """A number, a truth value, a list or quoted text as Python reads it. All else is text.

    >>> [constant(text) for text in ["10", "'10'", "2020-01-01", "false", ";"]]
    [10, '10', '2020-01-01', False, ';']
    """
    try:
        return ast.literal_eval(text)
    except (ValueError, SyntaxError, TypeError, RecursionError):
        return {"true": True, "false": False, "none": None}.get(text.lower(), text)


def format_options(texts: Sequence[str]) -> dict[str, Any]:
    r"""The options of a reader or a writer. Most are text, even if they look like numbers.

    >>> format_options(["nulls=-999", "skip_rows=2", "header=false", r"delimiter=\t"])
    {'nulls': '-999', 'skip_rows': 2, 'header': False, 'delimiter': '\t'}
    """

    def read(name: str, text: str) -> Any:
        value = "\t" if text == r"\t" else constant(text)
        takes_a_number = name in ("skip_rows", "version")
        return text if type(value) in (int, float) and not takes_a_number else value

    named = {name.replace("-", "_"): text for name, text in pairs(texts).items()}
    return {name: read(name, text) for name, text in named.items()}


def _choices(annotation: Any) -> list[Any]:
    if typing.get_origin(annotation) in (typing.Union, types.UnionType):
        return [choice for part in typing.get_args(annotation) for choice in _choices(part)]
    return [annotation]


def _scalar(choices: list[Any]) -> Reader | None:
    """The reader for the most specific of the types in a union."""
    classes = [choice for choice in choices if isinstance(choice, type)]
    words = [w for c in choices if typing.get_origin(c) is Literal for w in typing.get_args(c)]
    stored = [kind for kind in classes if hasattr(kind, "load")]
    window_function = any(kind.__name__ == "WindowFunction" for kind in classes)
    numeric = float in classes or int in classes
    candidates: list[tuple[Any, str, Callable[[str], Any]]] = [
        (mr.Expression in classes, "EXPRESSION", mr.Expression.parse),
        (any(issubclass(kind, mr.Pattern) for kind in classes), "PATTERN(...)", _pattern),
        (window_function, "FUNCTION(...)", _window_function),
        (stored, "PATH", lambda text: stored[0].load(text)),
        (Any in choices or object in choices or (numeric and str in classes), "VALUE", constant),
        (str in classes, "TEXT", str),
        (words, "|".join(map(str, words)), constant),
        (float in classes, "NUMBER", lambda text: _as(float, text, "a number")),
        (int in classes, "INTEGER", lambda text: _as(int, text, "a whole number")),
        (bool in classes, "BOOL", lambda text: _as(_truth, text, "true or false")),
    ]
    for fits, metavar, read in candidates:
        if fits:
            return Reader(metavar, lambda texts, read=read: read(texts[0]))  # type: ignore[misc]
    return None


def _list(annotation: Any, or_one: bool) -> Reader | None:
    if (item := _scalar(_choices(annotation))) is None:
        return None

    def read(texts: Sequence[str]) -> Any:
        values = [item.read([text]) for text in listed(texts)]
        return values[0] if or_one and len(values) == 1 else values

    return Reader(f"{item.metavar},...", read, repeats=True)


def _mapping(annotation: Any) -> Reader | None:
    if (item := reader_for(annotation)) is None:
        return None

    def read(texts: Sequence[str]) -> Any:
        return {name: item.read([text]) for name, text in pairs(texts).items()}

    return Reader(f"NAME={item.metavar}", read, repeats=True)


def _truth(text: str) -> bool:
    return TRUTHS[text.lower()]


def _as(kind: Callable[[str], Any], text: str, what: str) -> Any:
    try:
        return kind(text)
    except (ValueError, KeyError):
        raise ValueError(f"{text!r} is not {what}.") from None


def _pattern(text: str) -> mr.Pattern:
    name, arguments, options = _call(text, "a pattern's call, such as average(Score)")
    return find(name)[1](*arguments, **options)


def _summaries(texts: Sequence[str]) -> dict[str, mr.Pattern] | list[mr.Pattern]:
    """A dict if the summaries have names, and else a list. An `=` within brackets names none."""
    if any(re.match(r"[^(]*=", text) for text in texts):
        if nameless := [text for text in texts if not re.match(r"[^(]*=", text)]:
            raise ValueError(f"{nameless[0]!r} has no NAME=. Name all the summaries, or none.")
        return {name: _pattern(text) for name, text in pairs(texts).items()}
    return list(map(_pattern, texts))


def _window_function(text: str) -> Any:
    name, arguments, options = _call(text, "a function's call, such as running(Score, sum)")
    return find_window_function(name)(*arguments, **options)


def _call(text: str, wanted: str) -> tuple[str, list[Any], dict[str, Any]]:
    """The name and the arguments in `variance(Score, ddof=0)`. Bare words are text."""

    def value(node: ast.expr) -> Any:
        match node:
            case ast.Name(word):
                return word
            case ast.Call(ast.Name("timedelta"), [], units):
                return timedelta(**{str(unit.arg): value(unit.value) for unit in units})
        return ast.literal_eval(node)

    name, bracket, rest = text.strip().partition("(")
    try:
        call = ast.parse(f"f({rest if bracket else ')'}", mode="eval").body
        if not (isinstance(call, ast.Call) and isinstance(call.func, ast.Name)):
            raise SyntaxError
        arguments = list(map(value, call.args))
        options = {str(keyword.arg): value(keyword.value) for keyword in call.keywords}
    except (SyntaxError, ValueError, OverflowError):
        raise ValueError(f"{text!r} is not {wanted}.") from None
    return name.strip(), arguments, options
