"""Where a job's records and counters go: files, a pipe or a terminal."""

from __future__ import annotations

import os
import shutil
import sys
import tempfile
from dataclasses import dataclass
from typing import Any

import mrcore as mr
from mrpatterns.cli.messages import printable, say
from mrpatterns.cli.option_values import format_options, listed
from mrpatterns.cli.options import option


@dataclass(frozen=True)
class Writing:
    """What to do with the result."""

    output: str | None = option(
        None,
        "A file, by its extension, or else a folder of parts. By default, standard output.",
        alias="-o",
        metavar="PATH",
    )
    format: str | None = option(
        None,
        "table, jsonl, json, csv, tsv, xlsx, xml, text, parquet or delta. By default, the "
        "extension's; a table in a terminal; jsonl in a pipe.",
        metavar="FORMAT",
    )
    write: tuple[str, ...] = option(
        (), "An option of the format, such as escape_formulas=true.", metavar="NAME=VALUE"
    )
    partition_by: tuple[str, ...] = option(
        (), "Write a name=value folder for each value of these fields.", metavar="FIELD,..."
    )
    overwrite: bool = option(False, "Replace the output, once the new one is complete.")
    append: bool = option(False, "Add the records to a folder or a Delta table.")
    overwrite_partitions: bool = option(False, "Replace only the partitions that get records.")
    upsert: tuple[str, ...] = option(
        (), "Replace the records that have these keys, and add the rest.", metavar="FIELD,..."
    )
    new_fields: bool = option(False, "Let the records add fields to the output.")
    rows_per_file: int | None = option(None, "The most records in one part of the output.")
    limit: int | None = option(None, "Keep only the first records of the result.")
    rows: int = option(20, "How many records a table shows.")
    explain: bool = option(False, "Show the plan, and run nothing.")
    counters: bool = option(False, "Also report the engine's own counters, and the stages.")
    history: str | None = option(None, "Save the run's history as an HTML page.", metavar="FILE")

    def deliver(self, dataset: mr.Dataset, engine: mr.Engine, work_dir: str | None) -> None:
        dataset = dataset if self.limit is None else dataset.limit(self.limit)
        options = format_options(self.write)
        format = self.format and self.format.lower()
        if self.rows < 0:
            raise ValueError(f"--rows must be 0 or more, not {self.rows}.")
        if self.explain:
            print(printable(dataset.explain(), keep="\n"))
            return
        if self.output is not None and self.output != "-":
            run = engine.run(self._sink(dataset, self.output, format, options))
        elif self.append or self.overwrite_partitions or format == "delta":
            raise ValueError("--append, --overwrite-partitions and a Delta table need --output.")
        elif self.partition_by:
            raise ValueError("--partition-by writes folders, so it needs --output.")
        elif self.upsert or self.new_fields or self.rows_per_file is not None:
            raise ValueError("--upsert, --new-fields and --rows-per-file need --output.")
        elif format == "table" or (format is None and sys.stdout.isatty()):
            run = engine.run(dataset)
            _show(run.outputs[0], self.rows)
        else:
            run = _print(dataset, engine, format or "jsonl", options, work_dir)
        sys.stdout.flush()
        report(run, self.counters, self.history)

    def _sink(self, dataset: mr.Dataset, path: str, format: str | None, options: Any) -> Any:
        if self.overwrite + self.append + self.overwrite_partitions + bool(self.upsert) > 1:
            raise ValueError(
                "Give only one of --overwrite, --append, --overwrite-partitions and --upsert."
            )
        overwrite: Any = "partitions" if self.overwrite_partitions else self.overwrite
        keys = listed(self.partition_by)
        options["upsert"] = listed(self.upsert) or None
        options |= {"new_fields": self.new_fields, "rows_per_file": self.rows_per_file}
        return dataset.sink(path, format, keys, overwrite, append=self.append, **options)


def report(run: mr.Run, everything: bool, history: str | None = None) -> None:
    """The job's counters on standard error and, with `everything`, the engine's and the stages."""
    if history is not None:
        run.save(history)
    for group, counters in sorted(run.counters.items()):
        if everything or group != "mrcore":
            say(printable(group))
            for name, count in sorted(counters.items()):
                say(f"  {printable(name)}={count}")
    if not everything:
        return
    for number, stage in enumerate(run.stages, 1):
        say(
            f"stage {number}: {stage.name}: tasks={stage.tasks} in={stage.records_in} "
            f"shuffled={stage.records_shuffled} out={stage.records_out} {stage.seconds:.2f}s"
        )


def _print(
    dataset: mr.Dataset, engine: mr.Engine, format: str, options: Any, work_dir: str | None
) -> mr.Run:
    """All the records on standard output. A job that fails prints none."""
    if format in ("parquet", "xlsx") and sys.stdout.isatty():
        raise ValueError(f"The format {format} is not text. Give --output, or redirect it.")
    near = work_dir if work_dir and os.path.isdir(work_dir) else None
    with tempfile.TemporaryDirectory(prefix="mrpatterns-", dir=near) as folder:
        path = os.path.join(folder, "records.txt")
        dataset.sink(path, format, **options)  # to refuse a bad format before the work
        run = engine.run(dataset)
        # Written here, since a cluster's workers cannot see this folder.
        with mr.Engine(backend="inline", work_dir=folder, progress=False):
            run.outputs[0].write(path, format, **options)
        with open(path, "rb") as file:
            if sys.stdout.isatty():
                lines = (line.decode(errors="surrogateescape") for line in file)
                sys.stdout.writelines(printable(line, keep="\n\t") for line in lines)
            else:
                shutil.copyfileobj(file, sys.stdout.buffer)
    return run


def _show(dataset: mr.Dataset, rows: int) -> None:
    """The first records as a table, and how many there are."""
    total = dataset.count()
    if total and rows:
        dataset.show(rows)
    more = f", {total - rows:,} more than shown" if total > rows else ""
    print(f"{total:,} {'record' if total == 1 else 'records'}{more}")
