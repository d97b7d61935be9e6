"""Messages that name options, which a command line can give as its own flags."""

from __future__ import annotations

import re
import string
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

_OPTION = re.compile(r"(?:(Engine)\(|(write)\.)?(\w+)=(.*?)(?(1)\))", re.DOTALL)


class Option(NamedTuple):
    owner: str
    """What takes it: "read", "write" or "Engine"."""
    name: str
    value: str
    """As Python spells it, or empty if none is advised."""

    def __str__(self) -> str:
        given = f"{self.name}={self.value}"
        return f"Engine({given})" if self.owner == "Engine" else given


class Advice(str):
    """A message that knows which of its words are options. As text, it spells them as Python does.

    The template is filled as by `str.format`, and has each option between backticks: a reader's
    as `quote=None`, a writer's as `write.format=`, and the engine's as `Engine(timeout=)`.
    Nothing in the values is taken for an option, so the user's data always goes there.

    >>> advice = Advice("A cell is {!r}. Pass `skip_rows={}`.", "see `row=3`", 1)
    >>> print(advice)
    A cell is 'see `row=3`'. Pass skip_rows=1.
    >>> print(advice.spelt(lambda option: f"--{option.name} {option.value}"))
    A cell is 'see `row=3`'. Pass --skip_rows 1.

    Adding text with `+`, or being a value of other advice, keeps the options. An f-string does not.
    """

    parts: tuple[str | Option, ...]

    def __new__(cls, template: str, *values: Any) -> Advice:
        parts: list[str | Option] = []
        unused = iter(values)
        for at, piece in enumerate(template.split("`")):
            filled = _filled(piece, unused)
            parts += [_option("".join(map(str, filled)))] if at % 2 else filled
        return _joined(parts)

    def spelt(self, spell: Callable[[Option], str]) -> str:
        """The message, with each option as the function spells it."""
        return "".join(spell(part) if isinstance(part, Option) else part for part in self.parts)

    def __add__(self, other: str) -> Advice:
        return _joined([*self.parts, *_parts(other)])

    def __radd__(self, other: str) -> Advice:
        return _joined([*_parts(other), *self.parts])

    def __reduce__(self) -> tuple[Any, ...]:
        return _joined, (self.parts,)


def message_of(error: BaseException) -> str:
    """`str(error)`, but with the options of any advice in it."""
    return error.args[0] if error.args and isinstance(error.args[0], Advice) else str(error)


def _joined(parts: Iterable[str | Option]) -> Advice:
    parts = tuple(parts)
    advice = str.__new__(Advice, "".join(map(str, parts)))
    advice.parts = parts
    return advice


def _parts(text: str) -> tuple[str | Option, ...]:
    return text.parts if isinstance(text, Advice) else (text,)


def _filled(template: str, values: Iterator[Any]) -> list[str | Option]:
    parts: list[str | Option] = []
    formatter = string.Formatter()
    for text, field, spec, conversion in formatter.parse(template):
        parts.append(text)
        if field is not None:
            value = formatter.convert_field(next(values), conversion)
            parts += value.parts if isinstance(value, Advice) else [format(value, spec or "")]
    return parts


def _option(text: str) -> Option:
    found = _OPTION.fullmatch(text)
    if not found:
        raise ValueError(f"Backticks in advice hold an option, as name=value, not {text!r}.")
    return Option(found[1] or found[2] or "read", found[3], found[4])
