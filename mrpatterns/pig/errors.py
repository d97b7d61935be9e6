"""What goes wrong in a script, and where."""

from __future__ import annotations

import difflib
from collections.abc import Iterable
from typing import Any

import mrcore as mr


class Mistake(mr.Error):
    """A fault in a statement. `at` is the token or tree at fault, or None until that is known."""

    def __init__(self, message: str, at: Any = None) -> None:
        super().__init__(message)
        self.at = at


class ScriptError(mr.Error):
    """A fault as the user sees it: with its file, line and column, and the line itself."""


def suggestion(name: str, known: Iterable[str], kind: str) -> str:
    """The likely fix for a name that is not known.

    >>> suggestion("count", ["COUNT", "SUM"], "functions")
    'Did you mean COUNT? Case matters.'
    """
    names = list(dict.fromkeys(known))
    by_case = {each.lower(): each for each in names}
    if name.lower() in by_case:
        return f"Did you mean {by_case[name.lower()]}? Case matters."
    if close := difflib.get_close_matches(name.lower(), by_case, n=1):
        return f"Did you mean {by_case[close[0]]}?"
    if len(names) > 25:
        return f"The manual lists the {kind}."
    return f"The {kind} are: {', '.join(names)}." if names else f"There are no {kind} yet."
