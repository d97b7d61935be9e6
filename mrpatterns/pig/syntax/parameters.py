"""Parameters, which are replaced as text before a statement is parsed."""

from __future__ import annotations

import re
import subprocess
from collections.abc import Mapping

from mrpatterns.pig.errors import Mistake, suggestion
from mrpatterns.pig.syntax.statements import unquoted
from mrpatterns.pig.syntax.text import Text

_NAME = r"_*[A-Za-z]\w*"
_USE = re.compile(rf"\\\\|\\\$|\$({_NAME})|\$\{{({_NAME})\}}", re.ASCII)
_SETTING = re.compile(rf"\s*({_NAME})\s*=\s*(.*?)\s*", re.DOTALL)
_DIRECTIVE = re.compile(rf"%(declare|default)\s+({_NAME})\s+([^=\s].*)", re.DOTALL | re.IGNORECASE)


def substituted(text: Text, values: Mapping[str, str]) -> Text:
    r"""With a value for each `$name` and `${name}`. `\$` is a plain dollar sign.

    >>> substituted(Text.of(r"$0 > $least ${kind}s \$x"), {"least": "5", "kind": "ale"}).content
    '$0 > 5 ales $x'
    """

    def value(use: re.Match[str]) -> str:
        if (name := use[1] or use[2]) is None:
            return "$" if use[0] == "\\$" else use[0]
        if name not in values:
            advice = f"Give -p {name}=VALUE, or add %default {name} VALUE."
            if values:
                advice += " " + suggestion(name, values, "parameters")
            raise text.error(f"The parameter ${name} has no value. {advice}", use.start())
        return values[name]

    return text.substituted(_USE, value)


def declare(directive: Text, values: dict[str, str]) -> None:
    """Carry out a `%declare`, or a `%default`, which yields to any value that there is."""
    if not (found := _DIRECTIVE.fullmatch(directive.content)):
        raise Mistake("This takes a name and a value with no = between, as in %default YEAR 2024.")
    if found[1].lower() == "declare" or found[2] not in values:
        values[found[2]] = _value(substituted(directive.cut(*found.span(3)), values).content)


def assign(setting: Text, values: dict[str, str]) -> None:
    """Carry out the `name=value` of a `-param`, or of a line of a parameter file."""
    if not (found := _SETTING.fullmatch(setting.content)):
        raise Mistake(f"A parameter is given as NAME=VALUE, not as {setting.content!r}.")
    values[found[1]] = _value(substituted(setting.cut(*found.span(2)), values).content)


def assign_from_file(path: str, values: dict[str, str]) -> None:
    text = Text.read(path)
    for line in re.finditer(r"^[ \t]*([^#\s].*?)(?:[ \t]+#[^'\"`\n]*)?$", text.content, re.M):
        setting = text.cut(*line.span(1))
        with setting.blamed():
            assign(setting, values)


def _value(written: str) -> str:
    """A value in backticks is what that command prints."""
    if not (len(written) > 1 and written[0] == written[-1] == "`"):
        return unquoted(written)
    done = subprocess.run(["bash", "-c", written[1:-1]], stdout=subprocess.PIPE, text=True)
    if done.returncode:
        raise Mistake(f"The command {written} ended with status {done.returncode}.")
    return done.stdout.strip()
