"""The journal of committed tasks, from which a run resumes after its driver was killed.

It is JSON Lines: a header, then a line for each commit and for each round of a loop. A journal
with another version or header is ignored, which costs only the time to run the tasks again.
"""

from __future__ import annotations

import base64
import contextlib
import json
from collections import Counter
from typing import Any

import pyarrow as pa

from mrcore.engine.plan.outputs import Output
from mrcore.engine.run.collaborators import Journal, Round
from mrcore.engine.run.task_record import Outcome, TaskRecord
from mrcore.engine.shuffle.files import Written
from mrcore.stores.publish import publish
from mrcore.stores.storage import Location

VERSION = 1


class FileJournal(Journal):
    folder: Location

    def __init__(self, folder: Location) -> None:
        self.folder = folder
        self._entries: dict[str, Any] = {}

    def open(self, shape: object) -> None:
        journal, draft = self.folder / "journal", self.folder / "journal.new"
        header = _line({"version": VERSION, "shape": shape})
        with contextlib.suppress(FileNotFoundError, ValueError):
            journal.store.close_abandoned(journal.path)
            first, *lines = journal.read().splitlines()
            if first == header.rstrip():
                for line in lines:
                    entry = json.loads(line)  # a kill may have cut the last line short
                    self._entries[entry["task"]] = entry
        draft.write(header + b"".join(map(_line, self._entries.values())))
        publish(draft, journal)
        self._file = journal.open("ab")

    def close(self) -> None:
        with contextlib.suppress(OSError):  # each line has been flushed
            self._file.close()

    def record(self, task: TaskRecord, outcome: Outcome) -> None:
        if len(task.files()) < len(outcome.results):
            return  # a sink's receipt means nothing to another run, and a gap must be tried again
        self._append(
            task=_name(task),
            files=list(map(_describe, task.files())),
            sizes=outcome.sizes,
            counters=_listed(outcome.counters),
            built_in=outcome.built_in,
            notes=outcome.notes,
            fields=outcome.seen,
        )

    def recall(self, task: TaskRecord) -> Outcome | None:
        entry = self._entries.get(_name(task))
        folders = [output.folder for output in task.plan.outputs]
        if entry is None or (files := _found(folders, entry["files"])) is None:
            return None
        counters, built_in = _counters(entry["counters"]), Counter(entry["built_in"])
        return Outcome(files, entry["sizes"], counters, built_in, entry["notes"], entry["fields"])

    def record_round(self, loop: str, done: Round) -> None:
        output = done.output
        self._append(
            task=loop,
            round=done.number,
            finished=done.finished,
            folder=output.folder.name,
            files=list(map(_describe, output.files())),
            sizes=[output.sizes[partition] for partition in range(output.partitions)],
            schema=None if output.known is None else _text(output.known),
            order=output.order,
            from_python=output.from_python,
            layout=output.layout,
            counters=_listed(done.counters),
        )

    def recall_round(self, loop: str) -> Round | None:
        if (entry := self._entries.get(loop)) is None:
            return None
        folder = self.folder / entry["folder"]
        if (files := _found([folder] * len(entry["files"]), entry["files"])) is None:
            return None
        output = Output(
            len(files),
            None if entry["schema"] is None else _schema(entry["schema"]),
            layout=entry["layout"],
            from_python=entry.get("from_python", False),
            durable=True,
            committed=dict(enumerate(files)),
            sizes=dict(enumerate(entry["sizes"])),
            order=entry["order"],
        )
        output.folder = folder
        return Round(entry["round"], output, entry["finished"], _counters(entry["counters"]))

    def _append(self, **entry: Any) -> None:
        self._file.write(_line(entry))
        self._file.flush()


def _line(entry: dict[str, Any]) -> bytes:
    return json.dumps(entry).encode() + b"\n"


def _name(task: TaskRecord) -> str:
    return f"{task.stage.number}.{task.index}/{len(task.stage.tasks)}/{len(task.plan.writes)}"


def _describe(file: Written) -> list[Any]:
    return [file.location.name, file.offsets, file.records, _text(file.schema)]


def _found(folders: list[Location], described: list[Any]) -> list[Written] | None:
    """The files, unless one of them is gone or has another size."""
    files = [
        Written(folder / name, offsets, records, _schema(schema))
        for folder, (name, offsets, records, schema) in zip(folders, described, strict=True)
    ]
    for file in files:
        place = file.location
        if file.records and not (place.exists() and place.stat().size == file.offsets[-1]):
            return None
    return files


def _listed(counters: Counter[tuple[str, str]]) -> list[Any]:
    return [[group, name, count] for (group, name), count in counters.items()]


def _counters(listed: list[Any]) -> Counter[tuple[str, str]]:
    return Counter({(group, name): count for group, name, count in listed})


def _text(schema: pa.Schema) -> str:
    return base64.b64encode(schema.serialize()).decode()


def _schema(text: str) -> pa.Schema:
    return pa.ipc.read_schema(pa.py_buffer(base64.b64decode(text)))
