"""`mrpatterns pig`: the command line of Apache Pig."""

from __future__ import annotations

import contextlib
import logging
import os
import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from cyclopts import App

from mrpatterns.cli.engines import Running
from mrpatterns.cli.hadoop_jobs import Flags
from mrpatterns.cli.messages import say
from mrpatterns.cli.options import gather, section, with_parameters
from mrpatterns.cli.outputs import report

if TYPE_CHECKING:
    from mrpatterns.pig.logical.script import Script

HELP = """Run a Pig Latin script, with Pig's own flags.

  SCRIPT, -f SCRIPT         The file. With none, standard input.
  -e STATEMENTS             Run these instead of a file.
  -p, -param NAME=VALUE     A value for $NAME. Repeatable.
  -m, -param_file FILE      Lines of NAME=VALUE. Repeatable.
  -c, -check                Look for mistakes, and run nothing.
  -x local                  Accepted. For a cluster, give --backend."""
USAGE = "Usage: mrpatterns pig SCRIPT [-p NAME=VALUE]... [OPTIONS]"

_WITH_A_VALUE = {
    **dict.fromkeys(["f", "file"], "file"),
    **dict.fromkeys(["e", "execute"], "execute"),
    **dict.fromkeys(["p", "param"], "param"),
    **dict.fromkeys(["m", "param_file"], "param_file"),
    **dict.fromkeys(["x", "exectype"], "exectype"),
    # These are about Pig's logs and its optimizer, and do not change a result.
    **dict.fromkeys(["4", "log4jconf", "d", "debug", "l", "logfile", "t", "optimizer_off"], ""),
}
_WITH_NO_EFFECT = [
    *["b", "brief", "v", "verbose", "w", "warning", "F", "stop_on_failure"],
    *["M", "no_multiquery", "N", "no_fetch"],
]


def add_pig(app: App, tokens: list[str]) -> list[str]:
    """Register the command with the app. Return the tokens that are not Pig's own flags."""
    flags, others = _sort_out(tokens)

    def pig(
        *script: str,
        quiet: bool = False,
        counters: bool = False,
        history: str | None = None,
        **engine: Any,
    ) -> None:
        """
        Args:
            script: A file of Pig Latin.
            quiet: Do not say which patterns the statements became.
            counters: Also report the counters and the stages of each job.
            history: Save the first job's history as this HTML page, the next as NAME-2, and so on.
        """
        from mrpatterns.pig.physical.session import Session

        running = gather(Running, engine, "engine")
        planned = _planned([*script, *flags["file"]], flags)
        if flags["check"]:
            say("The script has no mistakes.")
            return
        session = Session()
        with _saying(logging.WARNING if quiet else logging.INFO), running.engine():
            session.carry_out(planned.actions)
        sys.stdout.flush()
        for number, run in enumerate(session.runs, 1):
            if history is not None:
                name, extension = os.path.splitext(history)
                run.save(history if number == 1 else f"{name}-{number}{extension}")
            if counters:
                report(run, True)

    app.command(with_parameters(pig, section(Running, "engine")), help=HELP, usage=USAGE)
    return others


def _sort_out(tokens: list[str]) -> tuple[Flags, list[str]]:
    """Pig's flags have one dash, which Cyclopts would take for a row of short options."""
    flags, others, rest = defaultdict[str, list[str]](list), [], tokens[::-1]
    while rest:
        token = rest.pop()
        flag, has_value, value = token.partition("=")
        name = flag.lstrip("-").replace("-", "_") if token.startswith("-") else None
        if name in _WITH_A_VALUE:
            if not (has_value or rest):
                raise ValueError(f"{token} needs a value.")
            given = value if has_value else rest.pop()
            flags[_WITH_A_VALUE[name]].append(given)
        elif name in ("c", "check"):
            flags["check"].append(token)
        elif name in ("h", "help"):
            others.append("--help")
        elif name in _WITH_NO_EFFECT or token == "-":
            continue
        elif re.match("-[a-zA-Z]", token):
            raise ValueError(f"The flag {token} is not supported.")
        else:
            others.append(token)
    return flags, others


def _planned(paths: list[str], flags: Flags) -> Script:
    from mrpatterns.pig.errors import ScriptError
    from mrpatterns.pig.logical.script import Script
    from mrpatterns.pig.syntax.parameters import STAND_IN, Parameters
    from mrpatterns.pig.syntax.text import Text

    if modes := [mode for mode in flags["exectype"] if not mode.lower().endswith("local")]:
        raise ValueError(f"-x {modes[0]} is not supported. For a cluster, give --backend.")
    typed = flags["execute"]
    if len(paths) + len(typed) > 1:
        raise ValueError("Give one script, or -e with all its statements in one pair of quotes.")
    if not (paths or typed) and sys.stdin.isatty():
        raise ValueError("Give a script, or -e with some statements. There is no Grunt shell.")
    parameters = Parameters(runs_commands=not flags["check"])
    for path in flags["param_file"]:
        parameters.assign_from_file(path)
    for setting in flags["param"]:
        parameters.assign(Text.of(setting, "-param"))
    if paths:
        text = Text.read(paths[0])
    else:
        text = Text.of(typed[0], "-e") if typed else Text.of(sys.stdin.read(), "-")
    try:
        return Script(text, parameters)
    except ScriptError as error:
        if not parameters.skipped:
            raise
        commands = " and ".join(parameters.skipped)
        note = f"-check runs no command, so it took {STAND_IN} for the output of {commands}."
        raise ScriptError(f"{error}\n{note}") from None


class _Say(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(record.getMessage())


@contextlib.contextmanager
def _saying(level: int) -> Iterator[None]:
    """Show Pig's log, which names each statement's pattern at the level INFO."""
    logger, handler = logging.getLogger("mrpatterns.pig"), _Say()
    logger.addHandler(handler)
    logger.setLevel(level)
    try:
        yield
    finally:
        logger.removeHandler(handler)
        logger.setLevel(logging.NOTSET)
