"""What the command says on standard error, in its own terms and safe for a terminal."""

from __future__ import annotations

import logging
import re
import sys

# Controls, line separators, bidirectional overrides and the surrogates of undecodable bytes.
_UNSAFE = re.compile("[\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")

_READ = "delimiter|quote|header|skip_rows|nulls|keep_blank_rows|encoding|decimal"
_READ += "|date_format|row|compression"
_SPELLINGS = {
    r"""on_error=["']skip["']""": "--on-error skip",
    r"overwrite=True": "--overwrite",
    r"escape_formulas=True": "--write escape_formulas=true",
    r"""\bcontrols=["']?(\w*)["']?""": r"--write controls=\1",
    r"Engine\((\w+)=\)": lambda match: "--" + match[1].replace("_", "-"),
    r"(?<=ive )format=(?!\.$)|(?<=or give )format=": "--input-format",
    r"(?<=Give )format=": "--format",
    r"""types=\{["']([^"']+)["']: (\w+)\}""": r"--type \1=\2",
    r"\btypes=(?!\{)": "--type",
    rf"(?<= )(?<!--read )({_READ})=": r"--read \1=",
}


def printable(text: str, keep: str = "") -> str:
    r"""The text, with whatever a terminal would act on spelt out.

    >>> print(printable("\x1b[2Jcafé\n"))
    \x1b[2Jcafé\n
    """
    return _UNSAFE.sub(lambda found: found[0] if found[0] in keep else ascii(found[0])[1:-1], text)


def say(text: str) -> None:
    print(printable(text, keep="\n\t"), file=sys.stderr)


def as_options(message: str) -> str:
    """The library's advice names keyword arguments. This names the options for them.

    >>> as_options("It exists. Give overwrite=True.")
    'It exists. Give --overwrite.'
    """
    for spelling, option in _SPELLINGS.items():
        message = re.sub(spelling, option, message)  # type: ignore[call-overload]
    return message


def explained(error: Exception) -> tuple[str, int]:
    """The message and the exit status: 2 if the command is at fault, and 1 if the job failed."""
    from cyclopts import CycloptsError

    import mrcore as mr

    if isinstance(error, CycloptsError):
        return str(error), 2
    if isinstance(error, mr.Error | ValueError | TypeError):
        return as_options(str(error)), 1 if isinstance(error, mr.Error) else 2
    if isinstance(error, OSError | ImportError):
        return str(error), 1
    return f"{type(error).__name__}: {error}. Set MRPATTERNS_TRACEBACK=1 to see where.", 1


class Warnings(logging.Handler):
    def __init__(self) -> None:
        super().__init__(logging.WARNING)

    def emit(self, record: logging.LogRecord) -> None:
        say(f"mrpatterns: warning: {as_options(record.getMessage())}")
