"""A job's command line: those of mrjob's options that mean something here, and the engine's."""

from __future__ import annotations

import argparse
from typing import Any, NoReturn

_ENGINE: dict[str, tuple[Any, str]] = {
    "backend": (str, "local, inline, dask, spark, or a Dask scheduler's or Spark master's URL"),
    "workers": (int, "tasks at a time (default: one a core)"),
    "partitions": (int, "reducers in each step (default: 1)"),
    "memory": (str, "the buffer budget of one worker, such as 512MB"),
    "split-size": (str, "input for each map task, such as 64MB"),
    "work-dir": (str, "a folder or URL for scratch files, which all workers can reach"),
    "attempts": (int, "how often a task may fail before the job does"),
    "timeout": (float, "seconds that a task may go without progress (default: no limit)"),
    "max-counters": (int, "the most counters that a step may make"),
}
_WITHOUT_EFFECT = ["--no-conf", "--bootstrap-mrjob", "--no-bootstrap-mrjob"]
_WITHOUT_EFFECT_WITH_VALUE = ["--label", "--owner", "--cleanup-on-failure", "--hadoop-version"]


class Parser(argparse.ArgumentParser):
    """If a program gave the arguments, and not a shell, an error raises instead of exiting."""

    raises = False

    def error(self, message: str) -> NoReturn:
        if message.startswith("unrecognized arguments: "):
            flags = [word for word in message.split() if word.startswith("-")]
            if flags:
                message = (
                    f"{flags[0].partition('=')[0]} is not supported: it is no option of this job, "
                    "nor one of mrjob's that works here. --help lists them."
                )
        if self.raises:
            raise ValueError(message)
        self.exit(2, f"{self.prog}: error: {message}\n")


def new_parser() -> Parser:
    parser = Parser(usage="%(prog)s [options] [input files]")
    parser.set_defaults(step_num=0, run_mapper=False, run_combiner=False, run_reducer=False)
    add = parser.add_argument
    add("args", nargs="*", metavar="FILE", help="files, folders or globs (default: standard input)")
    add("-o", "--output-dir", metavar="DIR", help="write part-00000 there, and print nothing")
    add("--cat-output", action="store_true", default=None, help="print the output all the same")
    add("--no-cat-output", "--no-output", dest="cat_output", action="store_false", default=None)
    add("-r", "--runner", type=_runner, help="inline or local")
    add("-q", "--quiet", action="store_true", help="report no progress and no counters")
    add("-v", "--verbose", action="store_true", help="also report each step's history")
    setting: dict[str, Any] = {"action": _Settings, "default": {}, "metavar": "NAME=VALUE"}
    add("-D", "--jobconf", help="a property for jobconf_from_env", **setting)
    add("--cmdenv", help="an environment variable for the tasks", **setting)
    paths: dict[str, Any] = {"action": "extend", "type": _listed, "default": [], "metavar": "PATHS"}
    add("--files", dest="upload_files", help="files for each task's folder", **paths)
    add("--dirs", dest="upload_dirs", help="folders for each task's folder", **paths)
    add("--num-cores", type=int, metavar="N", help="the same as --workers")
    add("--local-tmp-dir", metavar="DIR", help="where the runner keeps its output")
    add("--cleanup", metavar="NONE", help="NONE keeps the runner's output")
    for flag in _WITHOUT_EFFECT:
        add(flag, action="store_true", help=argparse.SUPPRESS)
    for flag in _WITHOUT_EFFECT_WITH_VALUE:
        add(flag, help=argparse.SUPPRESS)
    return parser


def add_engine_options(parser: Parser) -> None:
    """Call this last. If the job has an option of the same name, this one is `--engine-NAME`."""
    group = parser.add_argument_group("engine")

    def add(name: str, **details: Any) -> None:
        dest = "engine_" + name.replace("-", "_")
        try:
            group.add_argument(f"--{name}", dest=dest, **details)
        except argparse.ArgumentError:
            group.add_argument(f"--engine-{name}", dest=dest, **details)

    for name, (kind, text) in _ENGINE.items():
        add(name, type=kind, help=text, metavar=name.upper())
    add("trace", action="store_true", help="show the first 200 lines' way through each phase")


def engine_options(options: argparse.Namespace) -> dict[str, Any]:
    """The arguments of `Engine`. mrjob runs a task once, for any time, with any counters."""
    names = (name.replace("-", "_") for name in _ENGINE)
    given = {name: getattr(options, f"engine_{name}") for name in names}
    return (
        {"workers": options.num_cores, "max_counters": 1_000_000, "speculation": False}
        | {name: value for name, value in given.items() if value is not None}
        | {"timeout": given["timeout"] or None, "progress": False if options.quiet else None}
    )


def _runner(name: str) -> str:
    if name not in ("inline", "local"):
        raise argparse.ArgumentTypeError(
            f"the runner {name} is not supported. Use inline or local, or for a cluster "
            "--backend, which takes Dask or Spark."
        )
    return name


def _listed(text: str) -> list[str]:
    return [path for path in text.split(",") if path]


class _Settings(argparse.Action):
    def __call__(self, parser: Any, options: Any, text: Any, flag: str | None = None) -> None:
        name, equals, value = text.partition("=")
        if not equals:
            parser.error(f"{flag} takes NAME=VALUE, not {text!r}.")
        setattr(options, self.dest, getattr(options, self.dest) | {name: value})
