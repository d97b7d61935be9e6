"""Finding patterns by their command-line names, such as `min-max-count`."""

from __future__ import annotations

import dataclasses
import difflib
import importlib
import importlib.util
import inspect
import os
import re

import mrcore as mr

FAMILIES = ["summarization", "filtering", "organization", "joins"]


def family(name: str) -> dict[str, type[mr.Pattern]]:
    """The patterns that one package exports."""
    package = importlib.import_module(f"mrpatterns.{name}")
    exported = {title: getattr(package, title) for title in package.__all__}
    return {
        _with_dashes(title): item
        for title, item in exported.items()
        if isinstance(item, type)
        and issubclass(item, mr.Pattern)
        and dataclasses.is_dataclass(item)
        and not inspect.isabstract(item)
    }


def find(name: str) -> tuple[str, type[mr.Pattern]]:
    """A pattern by name, in any case, with or without dashes. Packages are imported as needed."""
    known = []
    for package in sorted(FAMILIES, key=lambda package: not _has_module(package, name)):
        for title, pattern in family(package).items():
            if _letters(title) == _letters(name):
                return title, pattern
            known.append(title)
    close = difflib.get_close_matches(name.lower(), known, n=1)
    advice = f"Did you mean {close[0]!r}?" if close else "`mrpatterns list` shows them."
    raise ValueError(f"There is no pattern {name!r}. {advice}")


def find_window_function(name: str) -> type:
    """One of the functions of `Window`, by name, in any case, with or without dashes."""
    from mrpatterns import organization

    exported = {title: getattr(organization, title) for title in organization.__all__}
    functions = {title: item for title, item in exported.items() if hasattr(item, "looks_ahead")}
    for title, function in functions.items():
        if _letters(title) == _letters(name):
            return function  # type: ignore[no-any-return]
    known = ", ".join(map(_with_dashes, functions))
    raise ValueError(f"There is no window function {name!r}. They are: {known}.")


def summary(pattern: type[mr.Pattern]) -> str:
    """The first paragraph of a pattern's docstring."""
    return " ".join((inspect.getdoc(pattern) or "").partition("\n\n")[0].split())


def input_names(pattern: type[mr.Pattern]) -> list[str]:
    """The names of a pattern's input datasets, such as `left` and `right`."""
    return list(inspect.signature(pattern.expand).parameters)[1:]


def _has_module(package: str, name: str) -> bool:
    spec = importlib.util.find_spec(f"mrpatterns.{package}")
    folders = spec and spec.submodule_search_locations
    files = (file for folder in folders or () for file in os.listdir(folder))
    return any(_letters(file.partition(".")[0]) == _letters(name) for file in files)


def _with_dashes(title: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])", "-", title).lower()


def _letters(name: str) -> str:
    return re.sub("[-_]", "", name).lower()
