"""What `streaming` and `pipes` share: Hadoop's style of flags, and running a job into a folder."""

from __future__ import annotations

import os
import re
from collections import defaultdict
from collections.abc import Callable, Collection
from dataclasses import replace
from typing import Any

import mrcore as mr
from mrpatterns.cli.engines import Running
from mrpatterns.cli.options import gather, section, with_parameters
from mrpatterns.cli.outputs import report

Flags = dict[str, list[str]]
"""The values that were given for each flag."""

_FOR_ANY_JOB = ["-input", "-files", "-conf", "-D", "-jobconf", "-inputformat"]
_CODECS = {
    "DefaultCodec": "deflate",
    "DeflateCodec": "deflate",
    "GzipCodec": "gzip",
    "BZip2Codec": "bzip2",
    "SnappyCodec": "snappy",
    "Lz4Codec": "lz4",
    "ZStandardCodec": "zstd",
}


def command_for(run: Callable[[Flags, Running], mr.Run], flags: Flags) -> Callable[..., Any]:
    """A command for Cyclopts that takes the engine's options, and reports the run."""

    def command(*, counters: bool = False, history: str | None = None, **engine: Any) -> None:
        """
        Args:
            counters: Also report the engine's own counters, and the stages.
            history: Save the run's history as an HTML page.
        """
        report(run(flags, gather(Running, engine, "engine")), counters, history)

    # Hadoop's flags and properties set these.
    unused = ("engine_partitions", "engine_timeout")
    shared = [option for option in section(Running, "engine") if option.name not in unused]
    return with_parameters(command, shared)


def sort_out(
    tokens: list[str], once: Collection[str], repeated: Collection[str]
) -> tuple[Flags, list[str]]:
    """Hadoop's flags, and the other tokens. Cyclopts would take `-input` for five short options."""
    known = ["-output", *once, *repeated, *_FOR_ANY_JOB]
    flags, others, rest = defaultdict[str, list[str]](list), [], tokens[::-1]
    while rest:
        flag = rest.pop()
        if re.fullmatch("-D.+", flag, re.DOTALL):
            flags["-D"].append(flag[2:])
        elif flag in known:
            if not rest or rest[-1] in known:
                raise ValueError(f"{flag} needs a value.")
            if flag in ("-output", *once) and flags[flag]:
                raise ValueError(f"{flag} is given twice.")
            is_property = flag == "-jobconf" and flag not in repeated  # Pipes gives it a list
            flags["-D" if is_property else flag].append(rest.pop())
            while flag in ("-input", "-file") and rest and not rest[-1].startswith("-"):
                flags[flag].append(rest.pop())
        elif flag in ("-help", "-info", "-verbose"):
            others.append("--counters" if flag == "-verbose" else "--help")
        elif re.fullmatch("-[a-zA-Z]{2,}", flag):
            raise ValueError(f"The flag {flag} is not supported.")
        else:
            others.append(flag)
    return flags, others


def require(command: str, flags: Flags, *needed: str) -> None:
    if missing := [flag for flag in ("-input", "-output", *needed) if not flags[flag]]:
        raise ValueError(f"{command} needs {', '.join(missing)}.")
    for flag in "-outputformat", "-writer":
        for name in flags[flag]:
            if name.rpartition(".")[2] != "TextOutputFormat":
                raise ValueError(f"{flag} {name} is not supported. Only TextOutputFormat is.")


def run_job(flags: Flags, running: Running, job_with: Callable[[dict[str, str]], Any]) -> mr.Run:
    """`job_with` makes the job, from the properties that are not for the engine or the output."""
    from mrcore.streaming import with_saved

    properties = settings("-D", flags["-D"])
    if flags["-inputformat"]:
        properties["mapred.input.format.class"] = flags["-inputformat"][0]
    properties = with_saved(properties, flags["-conf"])
    running, speculation = _for_engine(running, properties)
    compression = _compression(properties)
    job, (output,) = job_with(properties), flags["-output"]
    with running.engine(speculation=speculation) as engine:
        lines = job.on_files(*flags["-input"])
        try:
            return engine.run(lines.sink(output, hadoop=True, compression=compression))
        except mr.Error as error:
            if "overwrite=True" not in str(error):  # these commands have no --overwrite
                raise
            raise mr.Error(f"The output {output} already exists.") from None


def settings(flag: str, texts: list[str]) -> dict[str, str]:
    """As in Hadoop, the last value of a name wins."""
    if bad := [text for text in texts if "=" not in text]:
        raise ValueError(f"{flag} takes NAME=VALUE, not {bad[0]!r}.")
    return {name.strip(): value for name, _, value in (text.partition("=") for text in texts)}


def files_to_send(flags: Flags) -> list[str]:
    texts = flags["-files"]
    parts = ([text] if os.path.exists(text) else text.split(",") for text in texts)
    return flags["-file"] + [path for paths in parts for path in paths]


def _take(properties: dict[str, str], pattern: str) -> list[str]:
    """Remove the properties whose names match a regex, and return their values."""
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
