"""SIGTERM, which is how schedulers and containers stop a program, treated as Ctrl-C is."""

from __future__ import annotations

import contextlib
import signal
import threading
from collections.abc import Iterator


class Terminated(KeyboardInterrupt):
    """Whatever cleans up after Ctrl-C does so after this too."""


@contextlib.contextmanager
def cleaning_up_on_sigterm() -> Iterator[None]:
    """SIGTERM unwinds the block, and then exits Python with the status that a shell would show.

    A program that handles SIGTERM itself keeps its handler. Only the main thread gets signals.
    """
    in_main_thread = threading.current_thread() is threading.main_thread()
    if not in_main_thread or signal.getsignal(signal.SIGTERM) != signal.SIG_DFL:
        yield
        return
    signal.signal(signal.SIGTERM, _interrupt)
    try:
        yield
    except Terminated:
        raise SystemExit(128 + signal.SIGTERM) from None
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)


def _interrupt(number: int, frame: object) -> None:
    # `timeout` signals the program and then its whole group. The second must not cut this short.
    signal.signal(signal.SIGTERM, lambda number, frame: None)
    raise Terminated
