"""What one `read` listed, which the commit of any write from it must know."""

from __future__ import annotations

import posixpath
from collections.abc import Callable, Collection, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from mrcore.engine.source import Combined, Source
from mrcore.errors import InputError
from mrcore.formats.files.manifest import Part, checksum
from mrcore.formats.files.memory import Memory, Taken, TakenFiles
from mrcore.formats.files.splits import File, unreadable
from mrcore.stores.storage import Location


class Seen(NamedTuple):
    """An output that a plan reads, as it was at the call to `read`."""

    folder: Location
    parts: Callable[[], Sequence[Part]]
    version: int | None = None
    """The version that was asked for, if that is not the one that had these parts."""


@dataclass(frozen=True, eq=False)
class Input:
    """The files of a `read`. Its source carries it to the commit, and never to a worker."""

    files: Sequence[File]
    open: Callable[[Sequence[File]], Source]
    """Makes the source of any of the files."""
    outputs: Sequence[Seen] = ()
    stamps_vary: bool = True
    """Whether a file on a disk can get another stamp and keep its content."""
    new_for: Location | None = None
    """The output that takes in these files, when it gets the records."""
    step: str = ""
    touched: Sequence[Taken] = ()
    """Files that the output has taken in, and that have a new stamp but the same content."""

    def source(self) -> Source:
        source = self.open(self.files)
        source._listed_input = self
        return source

    def seen_of(self, output: Location) -> list[Seen]:
        return [seen for seen in self.outputs if seen.folder.is_same(output)]

    def is_for(self, output: Location) -> bool:
        return self.new_for is not None and self.new_for.is_same(output)

    def without(self, locations: Collection[Location]) -> Input:
        return replace(self, files=[file for file in self.files if file.location not in locations])

    def only_new(
        self, output: Location, memory: Memory, step: str = "", again: bool = False
    ) -> Input:
        """The files that the output has not taken in.

        One that has changed since it was taken in is an error or, with `again`, is new.
        """
        taken, new, touched = TakenFiles(memory, step), [], list(self.touched)
        real_paths = set()
        for file in dict.fromkeys(self.files):
            # Following links costs more than the rest, and most files are known without it.
            if not (earlier := taken.find(str(file), None)):
                path, relative = names_of(file.location, output)
                if path in real_paths:  # a link such as latest.csv, beside the file that it names
                    continue
                real_paths.add(path)
                earlier = taken.find(path, relative)
            if earlier:
                memory.check_still_has(earlier.version, str(file), output)
            if earlier and (earlier.size, earlier.stamp) == (file.size, file.stamp):
                continue
            if earlier and _has_same_content(file, earlier):
                touched.append(replace(earlier, stamp=file.stamp))
            elif earlier is None or again:
                new.append(replace(file, pinned=True))  # what is read must be what is remembered
            else:
                raise InputError(
                    str(file),
                    f"it changed after {output} took it in",
                    advice="Put the old content back or move the file away, and give new records "
                    "a file with a new name.",
                )
        if new and not again:
            self._check_not_rewritten(taken, output)
        return replace(self, files=new, new_for=output, step=step, touched=touched)

    def _check_not_rewritten(self, taken: TakenFiles, output: Location) -> None:
        """Where a part of an output has been replaced, its new parts may hold old records."""
        for seen in self.outputs:
            inside = str(seen.folder / "")
            present = {str(seen.folder / part.path) for part in seen.parts()}
            for file in taken.files:
                if file.path.startswith(inside) and file.path not in present:
                    raise InputError(
                        file.path,
                        f"it was replaced after {output} took it in, so its records may be in "
                        "the new parts",
                        advice="Read all of the input, and write with upsert= or overwrite=True.",
                    )

    def taken(self) -> list[Taken]:
        """What the output is to remember of the files."""

        def describe(file: File) -> Taken:
            assert self.new_for is not None
            location = file.location
            crc32 = _checksum(file) if location.local_path and self.stamps_vary else None
            names = names_of(location, self.new_for)
            return Taken(*names, file.size, file.stamp, crc32, self.step)

        with ThreadPoolExecutor(4) as threads:
            return list(threads.map(describe, self.files))

    def __repr__(self) -> str:
        return "Input()"  # a source's version is made from the `repr` of its attributes

    def __fingerprint__(self) -> str:
        return str(self.new_for)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(None), ()


def names_of(file: Location, output: Location) -> tuple[str, str | None]:
    """The `path` and the `relative` way by which an output knows a file."""
    if not file.local_path:
        return str(file), None
    path = file.resolved().path
    same_drive = output.local_path and path.partition("/")[0] == output.path.partition("/")[0]
    return path, posixpath.relpath(path, output.path) if same_drive else None


def _checksum(file: File) -> int:
    try:
        crc32, found = checksum(file.location), file.location.stat()
    except OSError as error:
        raise unreadable(file.location, error) from None
    if found != (file.size, file.stamp):
        raise InputError(str(file), "it changed after `read`", advice="Run the job again.")
    return crc32


def _has_same_content(file: File, earlier: Taken) -> bool:
    comparable = file.size == earlier.size and earlier.crc32 is not None
    return comparable and _checksum(file) == earlier.crc32


def pieces_by_file(splits: Sequence[Any]) -> Iterator[tuple[Location | None, Any]]:
    """Each piece of these splits, and the file that it is from if it is from one."""
    for split in splits:
        for piece in split.members if isinstance(split, Combined) else [split]:
            file = getattr(piece, "file", None)
            yield file.location if isinstance(file, File) else None, piece
