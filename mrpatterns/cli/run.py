"""`mrpatterns run`: a command for any pattern, made from its dataclass."""

from __future__ import annotations

import dataclasses
import inspect
import re
import typing
from collections.abc import Iterator
from dataclasses import MISSING, dataclass
from typing import Annotated, Any

from cyclopts import App, Group, Parameter

from mrpatterns.cli import catalog
from mrpatterns.cli.engines import Running
from mrpatterns.cli.inputs import Reading
from mrpatterns.cli.option_values import TRUTHS, Reader, listed, reader_for
from mrpatterns.cli.options import gather, keyword, section, with_parameters
from mrpatterns.cli.outputs import Writing

_HELP = "A file, folder, glob or URL, SITE:TABLE, or - for standard input."
_File = Annotated[str, Parameter("FILE", help=_HELP, group=Group("Files", sort_key=0))]
_SECTIONS: dict[Any, str] = {Reading: "input", Running: "engine", Writing: "output"}
_REQUIRED = inspect.Parameter.empty


@dataclass(frozen=True)
class _Option:
    """A field of a pattern."""

    name: str
    default: Any
    reader: Reader

    @property
    def flag(self) -> str:
        return "--" + self.name.replace("_", "-")

    def parameter(self, group: Group) -> inspect.Parameter:
        plain = isinstance(self.default, str | int | float) and self.default is not False
        hint = Parameter(
            name=[self.flag, f"-{self.name}"] if len(self.name) == 1 else [self.flag],
            group=group,
            metavar=self.reader.metavar,
            help=f"By default, {self.default}." if plain else "",
            show_default=False,
        )
        kind: Any = tuple[str, ...] if self.reader.repeats else str
        if self.reader.metavar == "BOOL" and self.default is False:
            kind = bool
        return keyword(self.name, kind, hint, _REQUIRED if self.default is MISSING else None)

    def value(self, given: Any) -> Any:
        try:
            return self.reader.read(given if self.reader.repeats else [str(given)])
        except (ValueError, TypeError) as error:
            raise ValueError(f"{self.flag}: {error}") from None


def add_pattern(app: App, name: str, tokens: list[str]) -> list[str]:
    """Register one pattern's command with the app. Return the tokens that call the command."""
    name, pattern = catalog.find(name)
    options, inputs = list(_options(pattern)), catalog.input_names(pattern)

    def command(*files: _File, **given: Any) -> None:
        values = {o.name: o.value(given[o.name]) for o in options if given.get(o.name) is not None}
        made = pattern(**values)
        if not files or (len(inputs) > 1 and len(files) != len(inputs)):
            wanted = (
                " and ".join(map(str.upper, inputs)) if len(inputs) > 1 else "one or more files"
            )
            raise ValueError(f"{name} takes {wanted}, and was given {len(files)}.")
        first, running, writing = (
            gather(kind, given, prefix) for kind, prefix in _SECTIONS.items()
        )
        with running.engine() as engine:
            if len(inputs) > 1:
                second = gather(Reading, {"right_on_error": first.on_error} | given, "right")
                datasets = [first.dataset(files[:1]), second.dataset(files[1:])]
            else:
                datasets = [first.dataset(files)]
            writing.deliver(made(*datasets), engine, running.work_dir)

    own = Group(pattern.__name__, sort_key=1)
    taken = {option.flag for option in options}
    parameters = [
        *(option.parameter(own) for option in options),
        *(p for kind, prefix in _SECTIONS.items() for p in section(kind, prefix, taken)),
        *(section(Reading, "right", taken) if len(inputs) > 1 else ()),
    ]
    shown = " ".join(inputs).upper() if len(inputs) > 1 else "FILE..."
    usage = f"Usage: mrpatterns run {name} {shown} [OPTIONS]"
    app.command(
        with_parameters(command, parameters), name, help=catalog.summary(pattern), usage=usage
    )
    return [name, *_attached(tokens, options)]


def _options(pattern: Any) -> Iterator[_Option]:
    hints = typing.get_type_hints(pattern)
    for field in sorted(dataclasses.fields(pattern), key=lambda field: bool(field.kw_only)):
        if field.init and (reader := reader_for(hints[field.name])):
            default = field.default if field.default_factory is MISSING else None
            yield _Option(field.name, default, reader)


def _attached(tokens: list[str], options: list[_Option]) -> Iterator[str]:
    """Rewrite, as --option=value, the two forms that Cyclopts would misread.

    A list may start with a negative number. An option that takes a truth value for each field
    may stand alone, as a flag.
    """
    lists = {option.flag: option.reader.metavar for option in options if option.reader.repeats}
    rest = ["?", *reversed(tokens)]  # the "?" gives the last token one to look ahead at
    while len(rest) > 1:
        token = rest.pop()
        if token in lists and re.match(r"-[\d.]", rest[-1]):
            token += f"={rest.pop()}"
        elif lists.get(token) == "BOOL,..." and set(listed([rest[-1].lower()])) - TRUTHS.keys():
            token += "=true"
        yield token
