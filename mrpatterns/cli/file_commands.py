"""The commands that take a file as it is: `head`, `schema` and `convert`."""

from __future__ import annotations

import dataclasses
import inspect
import os
from pathlib import Path
from typing import Annotated, Any

from cyclopts import App, Parameter

from mrpatterns.cli.engines import Running
from mrpatterns.cli.inputs import Reading
from mrpatterns.cli.messages import printable, say
from mrpatterns.cli.options import gather, section, with_parameters
from mrpatterns.cli.outputs import Writing
from mrpatterns.stackexchange import Site, read_table
from mrpatterns.stackexchange.tables import table_of_file

_FILE_EXTENSIONS = {
    *(".parquet", ".pq", ".csv", ".tsv", ".json", ".jsonl", ".ndjson", ".xml"),
    *(".txt", ".text", ".log"),
    *(".gz", ".gzip", ".bz2", ".bzip2", ".xz", ".zst", ".zstd"),
}


def add_file_commands(app: App, shared: list[inspect.Parameter]) -> None:
    """`shared` are the options for the input and the engine."""
    output = list(section(Writing, "output"))
    to_print = [option for option in output if option.name in ("output_format", "output_write")]
    to_store = [option for option in output if option.name not in ("output_output", "output_rows")]
    app.command(with_parameters(head, [*shared, *to_print]))
    app.command(with_parameters(schema, shared))
    app.command(with_parameters(convert, [*shared, *to_store]))


def head(
    file: str, /, *more: str, n: Annotated[int, Parameter(alias="-n")] = 10, **shared: Any
) -> None:
    """Print the first records of a file.

    Args:
        file: A file, folder, glob or URL, SITE:TABLE, or - for standard input.
        more: Others, which are read after it.
        n: How many records.
    """
    if n < 0:
        raise ValueError(f"-n must be 0 or more, not {n}.")
    running = gather(Running, shared, "engine")
    writing = dataclasses.replace(gather(Writing, shared, "output"), limit=n, rows=n)
    with running.engine() as engine:
        dataset = gather(Reading, shared, "input").dataset([file, *more])
        writing.deliver(dataset, engine, running.work_dir)


def schema(file: str, /, *more: str, **shared: Any) -> None:
    """Print each field of a file, and its type.

    Args:
        file: A file, folder, glob or URL, SITE:TABLE, or - for standard input.
        more: Others, which are read with it as one dataset.
    """
    with gather(Running, shared, "engine").engine():
        fields = gather(Reading, shared, "input").dataset([file, *more]).schema
    names = [printable(name) for name in fields.names]
    width = max(map(len, names), default=0)
    for name, kind in zip(names, fields.types, strict=True):
        print(f"{name:<{width}}  {printable(str(kind))}")


def convert(source: str, out: str, /, **shared: Any) -> None:
    """Write a file in another format, or each table of a site as typed Parquet.

    Args:
        source: A site's .7z archive or folder, or any other input, as for `run`.
        out: For a site, a folder. Otherwise a file, by its extension, or a folder of parts.
    """
    reading, running = gather(Reading, shared, "input"), gather(Running, shared, "engine")
    writing = gather(Writing, shared, "output")
    as_it_is = reading == Reading(on_error=reading.on_error)
    as_parquet = writing == Writing(overwrite=writing.overwrite)
    with running.engine() as engine:
        if as_it_is and as_parquet and _is_site(Path(source).expanduser(), out):
            made = Site(source, reading.on_error).convert(out, writing.overwrite)
            say(f"Wrote {', '.join(made.tables)} to {out}")
        else:
            writing = dataclasses.replace(writing, output=out)
            writing.deliver(reading.dataset([source]), engine, running.work_dir)


def _is_site(source: Path, out: str) -> bool:
    """Whether the input is a site. A lone table counts as one, unless `out` is a file or URL."""
    if source.is_dir():
        files = (name for _, _, names in os.walk(source) for name in names)
        return any(table_of_file(name) or name.lower().endswith(".7z") for name in files)
    extension = source.suffix.lower()
    if not (source.is_file() and table_of_file(source.name)):
        return extension == ".7z"
    if out == "-" or "://" in out or Path(out).suffix.lower() in _FILE_EXTENSIONS:
        return False
    return extension == ".parquet" or read_table(source) is not None
