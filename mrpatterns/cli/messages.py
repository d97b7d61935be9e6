"""What the command says on standard error, in its own terms and safe for a terminal."""

from __future__ import annotations

import ast
import copy
import logging
import re
import shlex
import sys

# Controls, line separators, bidirectional overrides and the surrogates of undecodable bytes.
_UNSAFE = re.compile("[\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")

_FLAGS = {
    ("read", "format"): "--input-format",
    ("read", "on_error"): "--on-error",
    ("read", "types"): "--type",
    ("write", "format"): "--format",
    ("write", "overwrite"): "--overwrite",
    ("write", "append"): "--append",
    ("write", "partition_by"): "--partition-by",
}
"""The options that have a flag of their own. The others are given by --read and --write."""


def printable(text: str, keep: str = "") -> str:
    r"""The text, with whatever a terminal would act on spelt out.

    >>> print(printable("\x1b[2Jcafé\n"))
    \x1b[2Jcafé\n
    """
    return _UNSAFE.sub(lambda found: found[0] if found[0] in keep else ascii(found[0])[1:-1], text)


def say(text: str) -> None:
    print(printable(text, keep="\n\t"), file=sys.stderr)


def with_flags(message: object) -> str:
    """The library's advice names keyword arguments. This names the flags for them.

    >>> from mrcore.plan import Advice
    >>> with_flags(Advice("It has {!r}. Pass `delimiter={!r}`.", "see row=3", ";"))
    "It has 'see row=3'. Pass --read 'delimiter=;'."
    """
    from mrcore.plan import Advice

    return (
        message.spelt(lambda option: _flag(*option))
        if isinstance(message, Advice)
        else str(message)
    )


def options_named(error: Exception) -> list[str]:
    """The options that an error's advice names."""
    parts = getattr(error.args[0], "parts", ()) if error.args else ()
    return [part.name for part in parts if not isinstance(part, str)]


def _flag(owner: str, name: str, value: str) -> str:
    """An option as it would be typed in a shell."""
    flag = "--" + name.replace("_", "-") if owner == "Engine" else _FLAGS.get((owner, name))
    if flag is None:
        given = f"{name}={_typed(value)}"
        # Without quotes, a last comma or full stop would pass for the sentence's.
        return f"--{owner} " + (f"'{given}'" if given[-2:] in ("=,", "=.") else shlex.quote(given))
    if value in ("", "True"):
        return flag
    if name == "overwrite":
        return f"{flag}-{_typed(value)}"
    if name == "types":
        field, _, kind = value[1:-1].rpartition(": ")
        return f"{flag} " + shlex.quote(f"{ast.literal_eval(field)}={kind}")
    return f"{flag} {shlex.quote(_typed(value))}"


def _typed(value: str) -> str:
    r"""What to type for a Python value: text needs no quotes, unless it looks like something else.

    >>> print(*map(_typed, ["True", "';'", "['NA']", "'None'", r"'\t'"]))
    true ; NA 'None' \t
    """
    from mrpatterns.cli.values import constant

    given = constant(value)
    if isinstance(given, list) and len(given) == 1 and isinstance(given[0], str):
        (given,) = given
    if given == "\t":
        return r"\t"
    if isinstance(given, str) and constant(given) == given:
        return given
    return value.lower() if isinstance(given, bool) else value


def explained(error: Exception) -> tuple[str, int]:
    """The message and the exit status: 2 if the command is at fault, and 1 if the job failed."""
    from cyclopts import CycloptsError

    import mrcore as mr

    if isinstance(error, CycloptsError):
        return str(error), 2
    if isinstance(error, mr.Error | ValueError | TypeError):
        message = with_flags(error.args[0] if options_named(error) else error)
        message = "\n".join([message, *getattr(error, "__notes__", ())])
        return message, 1 if isinstance(error, mr.Error) else 2
    if isinstance(error, OSError | ImportError):
        return str(error), 1
    return f"{type(error).__name__}: {error}. Set MRPATTERNS_TRACEBACK=1 to see where.", 1


class Warnings(logging.Handler):
    def __init__(self) -> None:
        super().__init__(logging.WARNING)

    def emit(self, record: logging.LogRecord) -> None:
        args = record.args if isinstance(record.args, tuple) else ()
        record = copy.copy(record)  # other handlers get it too
        record.args = tuple(with_flags(arg) if isinstance(arg, str) else arg for arg in args)
        say(f"mrpatterns: warning: {record.getMessage()}")
