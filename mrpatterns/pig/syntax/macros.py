"""Macros. A call is replaced by the body, with the arguments as its parameters."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass

from mrpatterns.pig.errors import Mistake
from mrpatterns.pig.syntax.statements import QUOTED
from mrpatterns.pig.syntax.text import Text

_HEAD = re.compile(r"define\s+(\w+)\s*\(", re.IGNORECASE)
_DEFINITION = re.compile(
    r"define\s+(\w+)\s*\(([\w\s,]*)\)\s*returns\s+([\w\s,]+)\{(.*)\}\s*;?",
    re.IGNORECASE | re.DOTALL,
)
_ASSIGNED = re.compile(r"(?<![$\w])([A-Za-z]\w*)\s*=(?!=)")
_NAME = re.compile(rf"{QUOTED}|(?<![$\w])(?<!\$\{{)[A-Za-z]\w*")


def is_definition(statement: Text) -> bool:
    return bool(_HEAD.match(statement.content))


@dataclass(frozen=True)
class Macro:
    name: str
    parameters: Sequence[str]
    returns: Sequence[str]
    body: Text

    @classmethod
    def of(cls, definition: Text) -> Macro:
        if not (found := _DEFINITION.fullmatch(definition.content)):
            raise Mistake("A macro is written DEFINE name(a, b) RETURNS c { ... };")
        parameters, returns = re.findall(r"\w+", found[2]), re.findall(r"\w+", found[3])
        if [name.lower() for name in returns] == ["void"]:
            returns = []
        return cls(found[1], parameters, returns, definition.cut(*found.span(4)))

    def values(self, arguments: Sequence[str], results: Sequence[str]) -> dict[str, str]:
        """The body's parameters for one call."""
        for verb, wanted, given in [
            ("takes", self.parameters, arguments),
            ("returns", self.returns, results),
        ]:
            if len(wanted) != len(given):
                listed = ", ".join(wanted) or "nothing"
                raise Mistake(f"The macro {self.name} {verb} {listed}, but {len(given)} is given.")
        return dict(zip([*self.parameters, *self.returns], [*arguments, *results], strict=True))

    def body_apart_from(self, names: Sequence[str]) -> Text:
        """The macro's body. A local alias that the call also uses is renamed."""
        clashes = set(_ASSIGNED.findall(self.body.content)) & set(names)

        def renamed(name: re.Match[str]) -> str:
            return f"macro_{self.name}_{name[0]}" if name[0] in clashes else name[0]

        return self.body.substituted(_NAME, renamed)
