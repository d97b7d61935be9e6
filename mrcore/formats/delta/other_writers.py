"""What the commits of other programs do to a table's memory of runs and files."""

from __future__ import annotations

import json
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from mrcore.formats.delta.commit import latest_version
from mrcore.formats.delta.table import commit_file
from mrcore.formats.files.commit import Version
from mrcore.formats.files.memory import Memory
from mrcore.stores.storage import Location


def current_version(folder: Location, needs_memory: bool = True) -> Version | None:
    """The latest version, with the memory that still holds. None if there is no table."""
    latest = latest_version(folder, needs_memory)
    if latest is None or not (latest.memory.runs or latest.memory.files):
        return latest
    return replace(latest, memory=_after_other_writers(latest.memory, folder, latest.number))


def _after_other_writers(memory: Memory, folder: Location, latest: int) -> Memory:
    """The memory of our last commit, as it holds at the latest version.

    A restore undoes the loads after its version. An overwrite may have been made from the table's
    own records or from others, which the log does not say. Any other commit changes nothing.
    """
    restored = latest
    for version, info in _commits_since_ours(folder, latest):
        if version > restored:
            continue
        operation, options = info.get("operation") or "", info.get("operationParameters") or {}
        if operation == "RESTORE" and str(options.get("version")).isdigit():
            restored = int(options["version"])
            memory = memory.as_of(restored)
        elif _replaces_all(operation, options):
            return replace(memory, replaced_at=version)
    return memory


def _replaces_all(operation: str, options: dict[str, Any]) -> bool:
    if operation in ("TRUNCATE", "RESTORE") or "REPLACE TABLE" in operation:
        return True
    removes = operation == "DELETE" or options.get("mode") == "Overwrite"
    return removes and options.get("predicate") in (None, "[]", "true", '["true"]')


def _commits_since_ours(folder: Location, latest: int) -> Iterator[tuple[int, dict[str, Any]]]:
    """The number and `commitInfo` of each commit that changed records, the latest first."""
    for version in range(latest, -1, -1):
        try:
            lines = commit_file(folder, version).read().splitlines()
        except FileNotFoundError:  # it has been cleaned from the log
            return
        info: dict[str, Any] = {}
        changes_records = False
        for action in map(json.loads, filter(bytes.strip, lines)):
            info = action.get("commitInfo") or info
            if info.get("engineInfo") == "mrpatterns":
                return
            file = action.get("add") or action.get("remove") or {}
            changes_records |= bool(file.get("dataChange"))
        if changes_records:
            yield version, info
