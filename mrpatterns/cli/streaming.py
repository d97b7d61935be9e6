"""`mrpatterns streaming`: the command line of Hadoop Streaming."""

from __future__ import annotations

import os
import re
from collections import defaultdict
from dataclasses import replace
from typing import Any

from cyclopts import App

import mrcore as mr
from mrpatterns.cli.engines import Running
from mrpatterns.cli.options import gather, section, with_parameters
from mrpatterns.cli.outputs import report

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
  -D NAME=VALUE        A property. Repeatable."""
USAGE = "Usage: mrpatterns streaming -input PATH -output FOLDER -mapper COMMAND [OPTIONS]"

_ONCE = ["-output", "-mapper", "-combiner", "-reducer", "-numReduceTasks", "-partitioner"]
_REPEATED = ["-input", "-file", "-files", "-cmdenv", "-D", "-jobconf"]
_FORMATS = ["-inputformat", "-outputformat"]
_CODECS = {
    "DefaultCodec": "deflate",
    "DeflateCodec": "deflate",
    "GzipCodec": "gzip",
    "BZip2Codec": "bzip2",
    "SnappyCodec": "snappy",
    "Lz4Codec": "lz4",
    "ZStandardCodec": "zstd",
}


def add_streaming(app: App, tokens: list[str]) -> list[str]:
    """Register the command with the app. Return the tokens that are not Hadoop's own flags."""
    flags, others = _sort_out(tokens)

    def streaming(*, counters: bool = False, history: str | None = None, **engine: Any) -> None:
        """
        Args:
            counters: Also report the engine's own counters, and the stages.
            history: Save the run's history as an HTML page.
        """
        report(_run(flags, gather(Running, engine, "engine")), counters, history)

    # Hadoop's flags and properties set these.
    unused = ("engine_partitions", "engine_timeout")
    shared = [option for option in section(Running, "engine") if option.name not in unused]
    app.command(with_parameters(streaming, shared), help=HELP, usage=USAGE)
    return others


def _sort_out(tokens: list[str]) -> tuple[dict[str, list[str]], list[str]]:
    """Hadoop's flags have one dash, which Cyclopts would take for a row of short options."""
    flags, others, rest = defaultdict[str, list[str]](list), [], tokens[::-1]
    while rest:
        flag = rest.pop()
        if re.fullmatch("-D.+", flag, re.DOTALL):
            flags["-D"].append(flag[2:])
        elif flag in (*_ONCE, *_REPEATED, *_FORMATS):
            if not rest or rest[-1] in (*_ONCE, *_REPEATED):
                raise ValueError(f"{flag} needs a value.")
            if flag in _ONCE and flags[flag]:
                raise ValueError(f"{flag} is given twice.")
            flags["-D" if flag == "-jobconf" else flag].append(rest.pop())
            while flag in ("-input", "-file") and rest and not rest[-1].startswith("-"):
                flags[flag].append(rest.pop())
        elif flag in ("-help", "-info", "-verbose"):
            others.append("--counters" if flag == "-verbose" else "--help")
        elif re.fullmatch("-[a-zA-Z]{2,}", flag):
            raise ValueError(f"The flag {flag} is not supported.")
        else:
            others.append(flag)
    return flags, others


def _run(flags: dict[str, list[str]], running: Running) -> mr.Run:
    if missing := [flag for flag in ("-input", "-output", "-mapper") if not flags[flag]]:
        raise ValueError(f"streaming needs {', '.join(missing)}.")
    for name in flags["-outputformat"]:
        if name.rpartition(".")[2] != "TextOutputFormat":
            raise ValueError(f"-outputformat {name} is not supported. Only TextOutputFormat is.")
    one: dict[str, Any] = {flag: next(iter(flags[flag]), None) for flag in _ONCE}
    properties = _settings("-D", flags["-D"])
    if flags["-inputformat"]:
        properties["mapred.input.format.class"] = flags["-inputformat"][0]
    running, speculation = _for_engine(running, properties)
    compression = _compression(properties)
    job = mr.Streaming(
        one["-mapper"],
        one["-reducer"],
        one["-combiner"],
        reducers=one["-numReduceTasks"],
        partitioner=one["-partitioner"],
        properties=properties,
        files=flags["-file"] + _paths(flags["-files"]),
        env=_settings("-cmdenv", flags["-cmdenv"]),
    )
    with running.engine(speculation=speculation) as engine:
        lines = job.on_files(*flags["-input"])
        try:
            return engine.run(lines.sink(one["-output"], hadoop=True, compression=compression))
        except mr.Error as error:
            if "overwrite=True" not in str(error):  # which this command does not have
                raise
            raise mr.Error(f"The output {one['-output']} already exists.") from None


def _settings(flag: str, texts: list[str]) -> dict[str, str]:
    """As in Hadoop, the last value of a name wins."""
    if bad := [text for text in texts if "=" not in text]:
        raise ValueError(f"{flag} takes NAME=VALUE, not {bad[0]!r}.")
    return {name.strip(): value for name, _, value in (text.partition("=") for text in texts)}


def _paths(texts: list[str]) -> list[str]:
    parts = ([text] if os.path.exists(text) else text.split(",") for text in texts)
    return [path for paths in parts for path in paths]


def _take(properties: dict[str, str], pattern: str) -> list[str]:
    """Remove the properties that are the engine's or the output's business, not the pattern's."""
    names = [name for name in properties if re.fullmatch(rf"mapred(uce)?\.({pattern})", name)]
    return [properties.pop(name).strip() for name in names]


def _for_engine(running: Running, properties: dict[str, str]) -> tuple[Running, bool]:
    if properties.keys() & {"mapreduce.task.timeout", "mapred.task.timeout"}:
        running = replace(running, timeout=0)  # the pattern itself keeps to that limit
    for option, pattern in {
        "attempts": r"(map|reduce)\.max\.?attempts",
        "max_counters": r"job\.counters\.(max|limit)",
    }.items():
        if values := _take(properties, pattern):
            if bad := [value for value in values if not value.isdecimal()]:
                raise ValueError(f"The property for {option} takes a number, not {bad[0]!r}.")
            setting: dict[str, Any] = {option: max(map(int, values))}
            running = replace(running, **setting)
    wishes = _take(properties, r"(map|reduce)\.(speculative|tasks\.speculative\.execution)")
    return running, "false" not in map(str.lower, wishes)


def _compression(properties: dict[str, str]) -> str | None:
    wanted = _take(properties, r"output\.(fileoutputformat\.)?compress")
    codecs = _take(properties, r"output\.(fileoutputformat\.compress|compression)\.codec")
    _take(properties, r"output\.(fileoutputformat\.compress|compression)\.type")  # not for text
    if "true" not in map(str.lower, wanted):
        return None
    codec = codecs[0].rpartition(".")[2] if codecs else "DefaultCodec"
    if codec not in _CODECS:
        raise ValueError(f"The codec {codec} is not supported. Use one of: {', '.join(_CODECS)}.")
    return _CODECS[codec]
