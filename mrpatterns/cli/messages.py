"""What the command says on standard error, in its own terms and safe for a terminal."""

from __future__ import annotations

import logging
import re
import sys

from mrpatterns.cli.flag_names import with_flags

# Controls, line separators, bidirectional overrides and the surrogates of undecodable bytes.
_UNSAFE = re.compile("[\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str, keep: str = "") -> str:
    r"""The text, with every character that a terminal would act on written as an escape.

    >>> print(printable("\x1b[2Jcafé\n"))
    \x1b[2Jcafé\n
    """
    return _UNSAFE.sub(lambda found: found[0] if found[0] in keep else ascii(found[0])[1:-1], text)


def say(text: str) -> None:
    if "://" in text:  # the command's own arguments may be quoted
        from mrcore.plan import redact

        text = redact(text)
    print(printable(text, keep="\n\t"), file=sys.stderr)


def explained(error: Exception) -> tuple[str, int]:
    """The message and the exit status: 2 if the command is at fault, and 1 if the job failed."""
    from cyclopts import CycloptsError

    import mrcore as mr

    if isinstance(error, CycloptsError):
        return str(error), 2
    if isinstance(error, mr.Error | ValueError | TypeError):
        message = with_flags(str(error))
        message = "\n".join([message, *getattr(error, "__notes__", ())])
        return message, 1 if isinstance(error, mr.Error) else 2
    if isinstance(error, OSError | ImportError):
        return str(error), 1
    return f"{type(error).__name__}: {error}. Set MRPATTERNS_TRACEBACK=1 to see where.", 1


class Warnings(logging.Handler):
    def __init__(self) -> None:
        super().__init__(logging.WARNING)

    def emit(self, record: logging.LogRecord) -> None:
        say(f"mrpatterns: warning: {with_flags(record.getMessage())}")
