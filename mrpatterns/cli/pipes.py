"""`mrpatterns pipes`: the command line of Hadoop Pipes."""

from __future__ import annotations

from typing import Any

from cyclopts import App

import mrcore as mr
from mrpatterns.cli import hadoop_jobs
from mrpatterns.cli.engines import Running

HELP = """Run a Hadoop Pipes program, with Hadoop's own flags.

  -program PATH        The executable: a local file, or a URL.
  -input PATH...       Files, folders or Hadoop's globs, between commas. Repeatable.
  -output FOLDER       It must not exist.
  -reduces N           By default, 1.
  -files PATH,...      Files for the folder of each task. PATH#NAME renames one.
  -inputformat CLASS   KeyValueTextInputFormat or NLineInputFormat.
  -partitioner CLASS   KeyFieldBasedPartitioner.
  -D NAME=VALUE        A property. Repeatable.
  -conf FILE           Properties in Hadoop's XML. Repeatable."""
USAGE = "Usage: mrpatterns pipes -program PATH -input PATH -output FOLDER [OPTIONS]"

_ONCE = ["-program", "-reduces", "-partitioner"]


def add_pipes(app: App, tokens: list[str]) -> list[str]:
    """Register the command with the app. Return the tokens that are not Hadoop's own flags."""
    flags, others = hadoop_jobs.sort_out(tokens, _ONCE, ["-writer", "-jobconf"])
    flags["-D"] += [setting for several in flags["-jobconf"] for setting in several.split(",")]
    app.command(hadoop_jobs.command_for(_run, flags), "pipes", help=HELP, usage=USAGE)
    return others


def _run(flags: hadoop_jobs.Flags, running: Running) -> mr.Run:
    from mrcore.streaming.pipes import Pipes

    hadoop_jobs.require("pipes", flags)
    one: dict[str, Any] = {flag: next(iter(flags[flag]), None) for flag in _ONCE}

    def job_with(properties: dict[str, str]) -> Pipes:
        files = hadoop_jobs.files_to_send(flags)
        return Pipes(one["-program"], one["-reduces"], one["-partitioner"], properties, files)

    return hadoop_jobs.run_job(flags, running, job_with)
