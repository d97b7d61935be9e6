"""What an output remembers besides its records, so that nothing is added to it twice."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from mrcore.errors import Error

_RECENT = 32
"""How many commits back a writer can tell that its own has landed."""


@dataclass(frozen=True)
class Taken:
    """An input file, as it was when its records were added."""

    path: str
    relative: str | None
    """The path from the output, which still matches if both are moved together."""
    size: int
    stamp: str | None
    crc32: int | None
    """The checksum of a file on a disk, where copying or touching a file changes its stamp."""
    step: str
    """The workflow step that took it in, if one did."""
    version: int = 0


@dataclass(frozen=True)
class Memory:
    """Committed with the records. Each entry has the version of the output that added it."""

    commits: list[str] = field(default_factory=list)
    """The ids of the latest commits."""
    runs: dict[str, int] = field(default_factory=dict)
    """The ids of the runs that have added their records."""
    files: list[Taken] = field(default_factory=list)
    older_runs: bool = False
    """Whether run ids that are stored as transactions in a Delta log count too."""
    replaced_at: int = 0
    """The version at which another program last replaced all the records."""

    def has_run(self, run_id: str, output: object) -> bool:
        if run_id in self.runs:
            self.check_still_has(self.runs[run_id], "these records", output)
        return run_id in self.runs

    def check_still_has(self, version: int, what: str, output: object) -> None:
        """Raise if another program may have removed the records added at this version."""
        if version < self.replaced_at:
            raise Error(
                f"{output} took in {what}, but another program replaced its records at version "
                f"{self.replaced_at}. If it still has what it took in, say so by writing it from "
                "itself: mr.read(TABLE).write(TABLE, overwrite=True). To add everything again, "
                "delete it, or write it from other records with overwrite=True."
            )

    def after(
        self, commit: str, version: int, runs: Iterable[str], files: Iterable[Taken]
    ) -> Memory:
        """The memory once a commit has added these."""
        taken = {(file.path, file.step): file for file in self.files}
        for file in files:
            earlier = taken.get((file.path, file.step))  # then only its stamp is new
            taken[file.path, file.step] = replace(
                file, version=earlier.version if earlier else version
            )
        return replace(
            self,
            commits=[*self.commits, commit][-_RECENT:],
            runs=dict.fromkeys(runs, version) | self.runs,
            files=list(taken.values()),
        )

    def forgotten(self) -> Memory:
        """The memory of an output whose records are replaced by others."""
        return Memory(self.commits)

    def as_of(self, version: int) -> Memory:
        """The memory of an output that goes back to the records of an earlier version."""
        runs = {run: added for run, added in self.runs.items() if added <= version}
        files = [file for file in self.files if file.version <= version]
        return replace(self, runs=runs, files=files)

    def encode(self) -> dict[str, Any]:
        return vars(self) | {"files": [vars(file) for file in self.files]}

    @classmethod
    def decode(cls, content: Mapping[str, Any]) -> Memory:
        return cls(**{**content, "files": [Taken(**file) for file in content["files"]]})


class TakenFiles:
    """Looks files up in a memory. A step has its own files, and those taken outside any step."""

    def __init__(self, memory: Memory, step: str) -> None:
        self.files = [file for file in memory.files if not step or file.step in ("", step)]
        self._by_path = {file.path: file for file in self.files}
        self._by_relative = {file.relative: file for file in self.files if file.relative}

    def find(self, path: str, relative: str | None) -> Taken | None:
        return self._by_path.get(path) or self._by_relative.get(relative or "")
