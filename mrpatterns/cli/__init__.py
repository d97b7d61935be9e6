"""The `mrpatterns` command."""

from __future__ import annotations

import logging
import os
import sys
from collections.abc import Sequence

from mrpatterns.cli.messages import Warnings, explained, printable, say

__all__ = ["main"]


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command, and return its exit status. Whatever goes wrong is one message."""
    logger, handler = logging.getLogger("mrcore"), Warnings()
    logger.addHandler(handler)
    try:
        # Imported inside the `try`, since Ctrl-C may come during the import.
        from mrpatterns.cli.commands import dispatch

        dispatch(list(sys.argv[1:] if argv is None else argv))
        sys.stdout.flush()
        return 0
    except KeyboardInterrupt as error:
        say("mrpatterns: interrupted")
        for note in getattr(error, "__notes__", ()):  # what has become of the output
            if outcome := note.removeprefix("The run was interrupted.").strip():
                say(printable(outcome))
        return 130
    except BrokenPipeError:
        # Python flushes once more as it exits, and would report the same fault again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        say("mrpatterns: the reader closed the pipe")
        return 141
    except Exception as error:
        if os.environ.get("MRPATTERNS_TRACEBACK"):
            raise
        message, status = explained(error)
        say(f"mrpatterns: error: {message}")
        return status
    finally:
        logger.removeHandler(handler)
