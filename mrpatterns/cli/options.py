"""Groups of options that several commands share. Each group is a dataclass."""

from __future__ import annotations

import dataclasses
import inspect
import typing
from collections.abc import Callable, Container, Iterable, Iterator
from typing import Annotated, Any

from cyclopts import Group, Parameter

_TITLES = {"input": "Input", "right": "Second input", "output": "Output", "engine": "Engine"}
DASH = "\0dash"
"""Stands in for a lone "-", which Cyclopts would take for an option."""


def option(default: Any, help: str, **hints: Any) -> Any:
    """A field of such a dataclass. `hints` are for Cyclopts' `Parameter`."""
    hints |= {"help": help, "show_default": bool(default)}
    return dataclasses.field(default=default, metadata=hints)


def section(kind: Any, prefix: str, taken: Container[str] = ()) -> Iterator[inspect.Parameter]:
    """The options that all patterns share. Where a pattern has the name, they get a prefix."""
    group = Group(_TITLES[prefix], sort_key=2 + list(_TITLES).index(prefix))
    hints = typing.get_type_hints(kind)
    for field in dataclasses.fields(kind):
        flag = "--" + field.name.replace("_", "-")
        if prefix == "right" or flag in taken:
            flag = f"--{prefix}-{flag[2:].removeprefix('input-')}"
        hint = Parameter(flag, group=group, **field.metadata)
        yield keyword(f"{prefix}_{field.name}", hints[field.name], hint, field.default)


def gather(kind: Any, given: dict[str, Any], prefix: str) -> Any:
    names = {f"{prefix}_{field.name}": field.name for field in dataclasses.fields(kind)}
    return kind(**{name: given[key] for key, name in names.items() if key in given})


def keyword(name: str, kind: Any, hint: Parameter, default: Any) -> inspect.Parameter:
    how = inspect.Parameter.KEYWORD_ONLY
    return inspect.Parameter(name, how, default=default, annotation=Annotated[kind, hint])


def with_parameters(
    function: Callable[..., None], more: Iterable[inspect.Parameter]
) -> Callable[..., None]:
    """The function as a command, with these parameters in the place of its `**keywords`."""
    *own, _ = inspect.signature(function, eval_str=True).parameters.values()

    def command(*arguments: Any, **keywords: Any) -> None:
        function(*map(_restored, arguments), **{n: _restored(v) for n, v in keywords.items()})

    command.__name__, command.__doc__ = function.__name__, function.__doc__
    command.__signature__ = inspect.Signature([*own, *more])  # type: ignore[attr-defined]
    return command


def _restored(value: Any) -> Any:
    if isinstance(value, tuple):
        return tuple(map(_restored, value))
    return "-" if value == DASH else value
