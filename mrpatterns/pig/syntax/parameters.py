"""Parameters, which are replaced as text before a statement is parsed."""

from __future__ import annotations

import os
import re
import subprocess
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from mrpatterns.pig.errors import Mistake, suggestion
from mrpatterns.pig.syntax.statements import QUOTED, is_command, unquoted
from mrpatterns.pig.syntax.text import Text

STAND_IN = "1"
"""What is taken for the output of a command that is not run. It fits in a path or as a number."""

_NAME = r"_*[A-Za-z]\w*"
_USE = re.compile(rf"\\\\|\\\$|\$({_NAME})|\$\{{({_NAME})\}}", re.ASCII)
_SETTING = re.compile(rf"\s*({_NAME})\s*=\s*(.*?)\s*", re.DOTALL)
_DIRECTIVE = re.compile(rf"%(declare|default)\s+({_NAME})\s+([^=\s].*)", re.DOTALL | re.IGNORECASE)
_IN_QUOTES = re.compile(rf"""{QUOTED}|"(?:[^"\\]|\\.)*\"""", re.DOTALL)


@dataclass
class Parameters:
    values: dict[str, object] = field(default_factory=dict)
    runs_commands: bool = True
    """Whether a value in backticks is run."""
    skipped: list[str] = field(default_factory=list)
    """The commands that were not run."""

    def with_more(self, values: Mapping[str, str]) -> Parameters:
        """A copy, for a macro or another script."""
        return replace(self, values={**self.values, **values})

    def substituted(self, text: Text) -> Text:
        r"""With a value for each `$name` and `${name}`. `\$` is a plain dollar sign.

        >>> given = Parameters({"least": 5, "kind": "o'clock"})
        >>> print(given.substituted(Text.of(r"$0 > $least '${kind}s' \$x")).content)
        $0 > 5 'o\'clocks' $x
        """

        def value(use: re.Match[str]) -> str:
            if (name := use[1] or use[2]) is None:
                return "$" if use[0] == "\\$" else use[0]
            if name not in self.values:
                advice = f"Give -p {name}=VALUE, or add %default {name} VALUE."
                if self.values:
                    advice += " " + suggestion(name, self.values, "parameters")
                raise text.error(f"The parameter ${name} has no value. {advice}", use.start())
            return _written_at(text, use, self.values[name])

        return text.substituted(_USE, value)

    def declare(self, directive: Text) -> None:
        """Carry out a `%declare`, or a `%default`, which yields to any value that there is."""
        if not (found := _DIRECTIVE.fullmatch(directive.content)):
            raise Mistake(
                "This takes a name and a value with no = between, as in %default YEAR 2024."
            )
        if found[1].lower() == "declare" or found[2] not in self.values:
            self.values[found[2]] = self._value(directive.cut(*found.span(3)))

    def assign(self, setting: Text) -> None:
        """Carry out the `name=value` of a `-param`, or of a line of a parameter file."""
        if not (found := _SETTING.fullmatch(setting.content)):
            raise Mistake(f"A parameter is given as NAME=VALUE, not as {setting.content!r}.")
        self.values[found[1]] = self._value(setting.cut(*found.span(2)))

    def assign_from_file(self, path: str) -> None:
        text = Text.read(path)
        for line in re.finditer(r"^[ \t]*([^#\s].*?)(?:[ \t]+#[^'\"`\n]*)?$", text.content, re.M):
            setting = text.cut(*line.span(1))
            with setting.blamed():
                self.assign(setting)

    def _value(self, typed: Text) -> str:
        """A value that is typed in backticks is what that command prints."""
        written = self.substituted(typed).content
        if not re.fullmatch("`.*`", typed.content, re.DOTALL):
            return unquoted(written)
        if not self.runs_commands:
            self.skipped.append(typed.content)
            return STAND_IN
        done = subprocess.run(["bash", "-c", written[1:-1]], stdout=subprocess.PIPE, text=True)
        if done.returncode:
            raise Mistake(f"The command {written} ended with status {done.returncode}.")
        return done.stdout.strip()


def _written_at(text: Text, use: re.Match[str], value: object) -> str:
    """A value as text that cannot end the quotes around its `$name`."""
    is_path = isinstance(value, os.PathLike)
    written = os.fsdecode(value) if isinstance(value, os.PathLike) else str(value)
    quote, start = _quote_around(text.content, 0, use.start())
    in_a_shell = quote == "`" or bool(re.match(r"sh\s", text.content, re.IGNORECASE))
    if quote == "`":
        if "`" in written:
            raise text.error(f"{use[0]} has a backtick, which would end these.", use.start())
        quote, _ = _quote_around(text.content, start + 1, use.start())
    if not quote:
        if is_path and re.search(r"[\s;'\"`$&|<>]", written):
            raise text.error(f"The path {written!r} needs quotes: '{use[0]}'.", use.start())
        return written
    if in_a_shell and quote == "'":  # a shell has no escapes inside single quotes
        return written.replace("'", "'\"'\"'").replace("\\", "'\"\\\\\"'")
    if in_a_shell:
        special = r'["\\$]' if text.content.startswith("`") else r'["\\]'
        return re.sub(special, r"\\\g<0>", written)
    if not is_command(text):
        written = written.replace("\\", "\\\\") if is_path else written
        written = written.replace("\n", "\\n").replace("\r", "\\r")
    # An escape that the value has, such as \t, keeps its meaning.
    return re.sub(rf"(?s)(\\.)|[\\{quote}]", lambda found: found[1] or "\\" + found[0], written)


def _quote_around(content: str, start: int, at: int) -> tuple[str, int]:
    """The quotation mark that is open at a position, if any, and where it stands."""
    for quoted in _IN_QUOTES.finditer(content, start):
        if quoted.start() < at < quoted.end():
            return quoted[0][0], quoted.start()
    return "", at
