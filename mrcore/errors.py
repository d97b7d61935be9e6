"""The errors that a job can end with."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

TEMPORARY = "#c7e51b"
"""Ends the name of a pattern's working field, which no message or trace shows."""


class Error(Exception):
    """A job cannot go on. The message says why. A task that raises it is not retried."""

    def __reduce__(self) -> tuple[Any, ...]:
        # Errors cross processes, and the subclasses' arguments are not their `args`.
        return type(self).__new__, (type(self), *self.args), vars(self)


class HostFault(Error):
    """The fault may be this host's alone, so on a cluster the task is tried on another."""


class InputError(Error):
    """Input that cannot be read: the file, the place in it, the cause and the way out."""

    def __init__(
        self,
        path: str,
        cause: str,
        *,
        line: int | None = None,
        byte: int | None = None,
        advice: str | None = None,
    ) -> None:
        self.path, self.cause, self.advice = path, cause, advice
        self.line, self.byte = line, byte
        self.place = path
        if line is not None:
            self.place += f", line {line}"
        if byte is not None:
            self.place += f", byte {byte}"
        super().__init__(f"{self.place}: {cause}" + (". " + advice if advice else ""))


class JobError(Error):
    """A task failed on every attempt. The message shows the user's line, and what it was given.

    `traceback` is the text of the user's frames, and `record` the whole record or key at fault.
    """

    def __init__(self, message: str, *, traceback: str = "", record: Any = None) -> None:
        self.traceback, self.record = traceback, record
        super().__init__(message)
        if traceback:
            self.add_note(traceback.rstrip())


class FieldError(Error):
    """A step names a field that the records do not have."""


def blame(error: Exception, value: Any, label: str = "Record") -> None:
    """Have the failure show the record, or the key, that the user's code was given."""
    if "mr_record" not in vars(error):
        vars(error).update(mr_record=value, mr_label=label)


def near_miss(name: str, known: Iterable[str]) -> str | None:
    """The known name that `name` is likely to be a misspelling of, if any."""
    import difflib

    by_case = {field.lower(): field for field in known}
    close = difflib.get_close_matches(name.lower(), by_case, n=1)
    return by_case[close[0]] if close else None


def no_such_field(name: str, known: Iterable[str]) -> Error:
    """The error for a misspelt field, which suggests the right one."""
    names = [field for field in dict.fromkeys(known) if TEMPORARY not in field]
    if meant := near_miss(name, names):
        return FieldError(f"There is no field {name!r}. Did you mean {meant!r}?")
    listed = ", ".join(map(repr, names)) or "none"
    return FieldError(f"There is no field {name!r}. The fields are: {listed}.")
