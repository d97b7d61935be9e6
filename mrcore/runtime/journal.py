"""The journal of committed tasks, from which a run resumes after its driver was killed.

It is JSON Lines: a header, then a line for each commit. One with another version or header is
ignored, which costs only the time to run the tasks again.
"""

from __future__ import annotations

import base64
import contextlib
import json
from collections import Counter
from typing import Any

import pyarrow as pa

from mrcore.base.publish import publish
from mrcore.base.storage import Location
from mrcore.planner.fields import Seen
from mrcore.runtime.ledger import TaskRecord
from mrcore.runtime.task import Outcome
from mrcore.shuffle.files import Written

VERSION = 1


class Journal:
    """`shape` is whatever, besides the plan, decides how a run is cut into tasks."""

    def __init__(self, path: str, shape: Any) -> None:
        self._path, self._entries = path, {}
        lines = [json.dumps({"version": VERSION, "shape": shape}) + "\n"]
        with contextlib.suppress(FileNotFoundError, ValueError), open(path) as file:
            for line in file if file.readline() == lines[0] else ():
                entry = json.loads(line)  # a kill may have cut the last line short
                self._entries[entry["task"]] = entry
                lines.append(line.rstrip() + "\n")
        with open(path + ".new", "w") as file:
            file.writelines(lines)
        publish(path + ".new", path)

    def record(self, task: TaskRecord, outcome: Outcome) -> None:
        if len(task.files()) < len(outcome.results):
            return  # a sink's receipt means nothing to another run, and a gap must be tried again
        entry = {
            "task": _name(task),
            "files": [
                [file.location.name, file.offsets, file.records, _text(file.schema)]
                for file in task.files()
            ],
            "counters": [[*name, count] for name, count in outcome.counters.items()],
            "built_in": outcome.built_in,
            "notes": outcome.notes,
            "fields": outcome.seen,
        }
        with open(self._path, "a") as file:
            file.write(json.dumps(entry) + "\n")

    def recall(self, task: TaskRecord) -> Outcome | None:
        """The task's outcome in an earlier run, if its files are still there."""
        entry = self._entries.get(_name(task))
        if entry is None:
            return None
        folders = [output.folder for _, output, _ in task.work.results]
        files = [
            Written(folder / name, offsets, records, _schema(schema))
            for folder, (name, offsets, records, schema) in zip(
                folders, entry["files"], strict=True
            )
        ]
        if any(file.records and _size(file.location) != file.offsets[-1] for file in files):
            return None
        counters = Counter({(group, name): count for group, name, count in entry["counters"]})
        seen = entry["fields"] if "fields" in entry else _first_release_fields(task, entry["seen"])
        return Outcome(files, counters, Counter(entry["built_in"]), entry["notes"], seen)


def _first_release_fields(task: TaskRecord, seen: list[Any]) -> Seen:
    """The first release listed fields under the step that read them, and the index of its input."""
    steps = {part.node: part for part in task.work.parts if part.inputs}
    return [(steps[node].inputs[at].node, task.index, names, True) for node, at, names in seen]


def _name(task: TaskRecord) -> str:
    return f"{task.stage.number}.{task.index}/{len(task.stage.tasks)}/{len(task.work.results)}"


def _size(location: Location) -> int | None:
    return int(location.fs.size(location.path)) if location.exists() else None


def _text(schema: pa.Schema) -> str:
    return base64.b64encode(schema.serialize()).decode()


def _schema(text: str) -> pa.Schema:
    return pa.ipc.read_schema(pa.py_buffer(base64.b64decode(text)))
