"""Text that remembers where in its file each character came from."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from lark import Tree

import mrcore as mr
from mrcore import plan
from mrpatterns.pig.errors import Mistake, ScriptError


@dataclass(frozen=True)
class Text:
    """A piece of a script. After any cut or substitution, a mistake still shows the typed line."""

    content: str
    origins: Sequence[int]
    """For each character, its offset in `source`."""
    source: str
    file: str

    @classmethod
    def of(cls, source: str, file: str = "<script>") -> Text:
        source = re.sub(r"\r\n?", "\n", source.removeprefix("\ufeff"))
        return cls(source, range(len(source)), source, file)

    @classmethod
    def read(cls, path: str | Path) -> Text:
        try:
            data = Path(path).read_bytes()
            return cls.of(data.decode(), str(path))
        except OSError as error:
            raise Mistake(f"Cannot read {path}: {error.strerror}.") from None
        except UnicodeDecodeError as error:
            line = data.count(b"\n", 0, error.start) + 1
            raise Mistake(f"Line {line} of {path} is not UTF-8. Save the file as UTF-8.") from None

    def cut(self, start: int, stop: int) -> Text:
        return replace(self, content=self.content[start:stop], origins=self.origins[start:stop])

    def substituted(self, pattern: re.Pattern[str], new: Callable[[re.Match[str]], str]) -> Text:
        """Like `pattern.sub`. What is put in counts as standing where the match began."""
        content, origins, done = "", list[int](), 0
        for match in pattern.finditer(self.content):
            if (value := new(match)) != match[0]:
                content += self.content[done : match.start()] + value
                origins += self.origins[done : match.start()]
                origins += [self.origins[match.start()]] * len(value)
                done = match.end()
        content += self.content[done:]
        return replace(self, content=content, origins=[*origins, *self.origins[done:]])

    @property
    def line(self) -> int:
        """The number of the line on which this text begins."""
        return self.source.count("\n", 0, self.origins[0]) + 1

    def error(self, message: str, offset: int = 0) -> ScriptError:
        at = self.origins[offset] if offset < len(self.origins) else self.origins[-1] + 1
        before = self.source[:at].split("\n")
        line, column = len(before), len(before[-1]) + 1
        typed = plan.redact(self.source.split("\n")[line - 1])
        message = plan.redact(message)
        pointer = re.sub(r"[^\t]", " ", plan.redact(before[-1])) + "^"
        return ScriptError(
            f"{self.file}, line {line}, column {column}: {message}\n  {typed}\n  {pointer}"
        )

    @contextlib.contextmanager
    def blamed(self) -> Iterator[None]:
        """Point any error that has no location yet at this text."""
        try:
            yield
        except ScriptError:
            raise
        except Mistake as mistake:
            raise self.error(str(mistake), _offset(mistake.at)) from None
        except (mr.Error, OSError) as error:
            raise self.error(str(error)) from error


def _offset(at: Any) -> int:
    place = at.meta if isinstance(at, Tree) else at
    return getattr(place, "start_pos", None) or 0
