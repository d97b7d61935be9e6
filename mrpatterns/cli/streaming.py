"""`mrpatterns streaming`: the command line of Hadoop Streaming."""

from __future__ import annotations

from typing import Any

from cyclopts import App

import mrcore as mr
from mrpatterns.cli import hadoop_jobs
from mrpatterns.cli.engines import Running

HELP = """Run Hadoop Streaming programs, with Hadoop's own flags.

  -input PATH...       Files, folders or Hadoop's globs, between commas. Repeatable.
  -output FOLDER       It must not exist.
  -mapper COMMAND      It gets no shell.
  -combiner COMMAND
  -reducer COMMAND     Or aggregate, or NONE. By default, it only sorts.
  -numReduceTasks N    By default, 1.
  -file PATH...        A file for the folder of each task. Repeatable.
  -files PATH,...      The same. PATH#NAME renames one.
  -cmdenv NAME=VALUE   A variable for the programs. Repeatable.
  -inputformat CLASS   KeyValueTextInputFormat or NLineInputFormat.
  -partitioner CLASS   KeyFieldBasedPartitioner.
  -D NAME=VALUE        A property. Repeatable.
  -conf FILE           Properties in Hadoop's XML. Repeatable."""
USAGE = "Usage: mrpatterns streaming -input PATH -output FOLDER -mapper COMMAND [OPTIONS]"

_ONCE = ["-mapper", "-combiner", "-reducer", "-numReduceTasks", "-partitioner"]
_REPEATED = ["-file", "-cmdenv", "-outputformat"]


def add_streaming(app: App, tokens: list[str]) -> list[str]:
    """Register the command with the app. Return the tokens that are not Hadoop's own flags."""
    flags, others = hadoop_jobs.sort_out(tokens, _ONCE, _REPEATED)
    app.command(hadoop_jobs.command_for(_run, flags), "streaming", help=HELP, usage=USAGE)
    return others


def _run(flags: hadoop_jobs.Flags, running: Running) -> mr.Run:
    hadoop_jobs.require("streaming", flags, "-mapper")
    one: dict[str, Any] = {flag: next(iter(flags[flag]), None) for flag in _ONCE}

    def job_with(properties: dict[str, str]) -> mr.Streaming:
        return mr.Streaming(
            one["-mapper"],
            one["-reducer"],
            one["-combiner"],
            reducers=one["-numReduceTasks"],
            partitioner=one["-partitioner"],
            properties=properties,
            files=hadoop_jobs.files_to_send(flags),
            env=hadoop_jobs.settings("-cmdenv", flags["-cmdenv"]),
        )

    return hadoop_jobs.run_job(flags, running, job_with)
