"""A streaming program: its command, and the files that travel with it."""

from __future__ import annotations

import contextlib
import os
import shlex
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from mrcore.engine.attempt import current
from mrcore.plan import format_size

Command = str | Sequence[str]

MAX_SHIPPED = 64 << 20


def split_command(command: Command) -> list[str]:
    r"""The words of a command. Quotes group them, and nothing else is special.

    >>> split_command(r'''awk -F '\t' "{ print $1 }" > out''')
    ['awk', '-F', '\\t', '{ print $1 }', '>', 'out']
    """
    if isinstance(command, str):
        lexer = shlex.shlex(command, posix=True)
        lexer.whitespace_split, lexer.escape, lexer.commenters = True, "", ""
        try:
            words = list(lexer)
        except ValueError:
            raise ValueError(f"A quote is not closed in the command: {command}") from None
    elif isinstance(command, list | tuple):
        words = list(map(os.fspath, command))
    else:
        raise TypeError(f"A command is text or a list of words, not {command!r}.")
    if not words:
        raise ValueError("A command cannot be empty.")
    if words[0].startswith("org.apache."):
        raise ValueError(f"The Java class {words[0]} is not supported. Give a program.")
    return words


class Files:
    """Local files and folders, each `path` or `path#name`. Their contents travel with the job."""

    def __init__(self, paths: Sequence[str | os.PathLike[str]]) -> None:
        self._home = os.getcwd()
        self._contents: dict[Path, bytes] = {}
        self._copies: dict[str, Path] = {}
        """From the real path of each original to the path of its copy."""
        size = 0
        for given in [os.fspath(path) for path in paths]:
            place, _, alias = (given, "", "") if os.path.exists(given) else given.partition("#")
            source = Path(os.path.abspath(os.path.expanduser(place.removeprefix("file://"))))
            name = alias or source.name
            if not place or not source.exists():
                raise ValueError(f"There is no local file or folder {place!r} to send.")
            if name in ("", ".", "..") or "/" in name:
                raise ValueError(f"{name!r} cannot name a file in a task's folder.")
            files = filter(Path.is_file, source.rglob("*")) if source.is_dir() else [source]
            for file in files:
                size += file.stat().st_size
                if size > MAX_SHIPPED:
                    raise ValueError(
                        f"The files to send exceed {format_size(MAX_SHIPPED)}. Let the program "
                        f"open {source} by a path that the workers can see."
                    )
                content, copy = file.read_bytes(), name / file.relative_to(source)
                if self._contents.setdefault(copy, content) != content:
                    raise ValueError(f"Two files to send are named {name!r}. Use path#name.")
                self._copies[os.path.realpath(file)] = copy

    def with_copies(self, command: Sequence[str]) -> list[str]:
        """The command, where the path of a file that is sent stands for that file's copy.

        An argument that is an absolute path stays as it is, since it is valid in any folder.
        """
        words = list(command)
        for at, word in enumerate(words):
            is_path = "/" in word and "\0" not in word and not (at and os.path.isabs(word))
            if is_path and Path(word) not in self._contents:
                copy = self._copies.get(os.path.realpath(word))
                words[at] = f"./{copy}" if copy else word
        return words

    def add(self, name: str, content: bytes) -> None:
        self._contents[Path(name)] = content

    @property
    def names(self) -> set[str]:
        """The path of each file within a program's folder."""
        return set(map(str, self._contents))

    @contextlib.contextmanager
    def folder(self) -> Iterator[str]:
        """Where a program runs: among copies of the files or, with none, where the job began."""
        if not self._contents and os.path.isdir(self._home):
            yield self._home
            return
        with tempfile.TemporaryDirectory(dir=current().spill_folder()) as folder:
            for name, content in self._contents.items():
                copy = folder / name
                copy.parent.mkdir(parents=True, exist_ok=True)
                copy.write_bytes(content)
                copy.chmod(0o700)
            yield folder
