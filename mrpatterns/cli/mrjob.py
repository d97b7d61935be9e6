"""`mrpatterns mrjob`: run a script that imports mrjob, with ours in its place."""

from __future__ import annotations

import os
import runpy
import sys
import traceback

from cyclopts import App

import mrcore as mr
from mrcore.tracebacks import SHOW_ALL, frame_lines, frames_of

_STAND_IN = os.path.join(os.path.dirname(os.path.dirname(__file__)), "mrjob", "stand_in")


def add_mrjob(app: App, tokens: list[str]) -> list[str]:
    """Register the command with the app. All tokens after the first are the script's own."""

    def mrjob(script: str, /) -> None:
        """Run a script that was written for mrjob.

        `mrpatterns mrjob SCRIPT --help` shows the options of its job, and the engine's.

        Args:
            script: A Python file. Whatever follows, such as the input files, is passed to it.
        """
        _run(script, tokens[1:])

    app.command(mrjob, usage="Usage: mrpatterns mrjob SCRIPT [FILE...] [OPTIONS]")
    return tokens[:1]


def _run(script: str, arguments: list[str]) -> None:
    if not os.path.isfile(script):
        raise ValueError(f"There is no script {script}. It comes first: mrjob SCRIPT FILE...")
    sys.argv = [script, *arguments]
    sys.path[:0] = [_STAND_IN, os.path.dirname(os.path.realpath(script))]
    # For Spark's workers, and for a script that starts `python job.py` itself.
    inherited = filter(None, [os.environ.get("PYTHONPATH")])
    os.environ["PYTHONPATH"] = os.pathsep.join([*sys.path[:2], *inherited])
    try:
        runpy.run_path(os.path.abspath(script), run_name="__main__")
    except Exception as error:
        if isinstance(error, mr.Error | BrokenPipeError) or os.environ.get(SHOW_ALL):
            raise
        summary = "".join(traceback.format_exception_only(error)).rstrip()
        raise mr.Error("\n".join([summary, *frame_lines(frames_of(error))])) from None
