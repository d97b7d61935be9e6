"""From what a user names, to the files that are read: folders, globs, URLs, pipes and outputs."""

from __future__ import annotations

import atexit
import contextlib
import functools
import logging
import posixpath
import re
import shutil
import sys
from dataclasses import dataclass, field
from typing import IO, Any
from urllib.parse import unquote

from mrcore.errors import InputError
from mrcore.formats.files.managed import refuse_inside_managed, refuse_managed
from mrcore.formats.files.manifest import ATTEMPT_PART, NULL_FOLDER, SUCCESS, Manifest
from mrcore.formats.files.names import from_name
from mrcore.formats.files.splits import unreadable
from mrcore.stores.publish import recover, recover_below
from mrcore.stores.storage import Location, Stat, redact
from mrcore.stores.store import is_hidden

HIDDEN = ("_", ".")

_LISTINGS = 4
"""How many times to list a folder that commits keep changing."""


class Altered(InputError):
    """A part is not as its output lists it."""


class NoFiles(InputError):
    """A folder is empty, or a glob matches nothing."""

    def __init__(self, path: str) -> None:
        advice = "Names that start with _ or . are skipped."
        super().__init__(redact(path), "there are no files to read", advice=advice)


@dataclass(frozen=True)
class Entry:
    """A file to read, the fields in its folders' names, and the output that the file is in."""

    location: Location
    stat: Stat
    values: dict[str, str | None] = field(default_factory=dict)
    manifest: Manifest | None = None
    crc32: int | None = None
    origin: str | None = None
    """What the user named, if this is a private copy of it."""
    pinned: bool = False


@dataclass
class Listing:
    """The files that some paths name, in order, and the manifests met on the way."""

    storage_options: Any = None
    compression: str | None = None
    raw_files: bool = False
    """Whether to take the files of a managed table as they are."""
    entries: list[Entry] = field(default_factory=list)
    manifests: list[Manifest] = field(default_factory=list)
    outputs: list[Location] = field(default_factory=list)
    """The folder of each manifest."""

    def add(self, path: str | Location) -> None:
        if path == "-":
            self.entries.append(_spooled(sys.stdin.buffer, "stdin", "-"))
            return
        location = Location.of(path, self.storage_options)
        before = len(self.entries) + len(self.manifests)
        try:
            recover(location)
            if found := location.store.stat_if_file(location.path):
                self._add_file(location, found)
            elif location.is_folder():
                self._add_folder(location, location)
            elif _is_glob(location):
                self._add_glob(location)
            else:
                self._add_file(location, location.stat())
        except OSError as error:
            at = location.at(error.filename) if error.filename and location.local_path else location
            raise unreadable(at, error) from None
        except Exception as error:
            if not location.store.is_failure(error):
                raise
            raise InputError(str(location), redact(str(error))) from None
        if len(self.entries) + len(self.manifests) == before:
            raise NoFiles(str(location))

    def add_if_present(self, path: str) -> None:
        location = Location.of(path, self.storage_options)
        if location.exists() or _is_glob(location):
            with contextlib.suppress(NoFiles):
                self.add(path)

    def _add_file(self, location: Location, found: Stat) -> None:
        gzipped = (self.compression or from_name(location.name)[1]) == "gzip"
        spool = functools.partial(_spooled, name=location.name or "download", origin=str(location))
        copy = location.store.copy_if_read_once(location.path, found.size, gzipped, spool)
        self.entries.append(copy or Entry(location, found))

    def _add_folder(self, folder: Location, root: Location) -> None:
        """A commit may come between the listing and `_SUCCESS`. Then the folder is listed again."""
        outputs = len(self.outputs)
        for tries_left in reversed(range(_LISTINGS)):
            try:
                self._list_folder(folder, root)
                return
            except (Altered, FileNotFoundError):
                if not tries_left:
                    raise
                del self.manifests[outputs:], self.outputs[outputs:]

    def _list_folder(self, folder: Location, root: Location) -> None:
        """`name=value` folders count below `root`, unless a manifest knows better."""
        hidden: set[str] = set()
        names = folder.walk(HIDDEN, hidden)
        if recover_below(folder, hidden):
            names = folder.walk(HIDDEN, hidden)
        if not self.raw_files:
            refuse_managed(folder, [*sorted(hidden), *names])
            if folder == root and SUCCESS not in names:
                refuse_inside_managed([folder], listed=True)
        files = {posixpath.join(folder.path, name): found for name, found in names.items()}
        marked = [folder.at(p).parent for p in files if p.endswith("/" + SUCCESS)]
        if "=" in folder.name:
            marked += _enclosing(folder)[1:]
        self._follow(files, marked, root, whole=folder)

    def _add_glob(self, pattern: Location) -> None:
        root = pattern
        while re.search(r"[*?[]", root.path) and not root.is_folder():
            root = root.parent
        below = pattern.path.removeprefix(root.path).lstrip("/")
        # As in a shell, a pattern that begins as a hidden name does can match one.
        starts = {part[0] for part in below.split("/") if part}
        hidden = tuple(start for start in HIDDEN if start not in starts)
        paths = pattern.store.glob(root.path, below)
        files, folders = dict[str, Stat](), set[str]()
        parents: set[Location] = set()
        for path in sorted({path.rstrip("/") for path in paths}):
            match = pattern.at(path)
            parts = path.removeprefix(root.path).split("/")
            if path.endswith("_$folder$") or any(is_hidden(part, hidden) for part in parts):
                continue
            parents.add(match.parent)
            if match.parent.path in folders:  # `**` matches a folder and also what it holds
                folders.add(path)
            elif match.is_folder():
                folders.add(path)
                self._add_matches(files, root)
                files = {}
                self._add_folder(match, root)
            else:
                files[path] = match.stat()
        self._add_matches(files, root)
        if not self.raw_files:
            refuse_inside_managed(parents)

    def _add_matches(self, files: dict[str, Stat], root: Location) -> None:
        parents = {root.at(path).parent for path in files}
        marked = [folder for parent in parents for folder in _enclosing(parent)]
        self._follow(files, marked, root, whole=None)

    def _follow(
        self, files: dict[str, Stat], marked: list[Location], root: Location, whole: Location | None
    ) -> None:
        """Add the files. Where they are a `whole` folder, its manifests say which of them count."""
        ordered: list[tuple[str, Entry]] = []
        outputs: list[str] = []
        formats: set[str] = set()
        for folder in sorted(set(marked), key=str):
            # An inner output is no part of the outer one, unless it is a partition folder.
            nested = whole and folder.path.startswith(tuple(outputs)) and "=" not in folder.name
            if nested or (manifest := Manifest.load(folder)) is None:
                continue
            self.manifests.append(manifest)
            self.outputs.append(folder)
            formats.add(manifest.format)
            outputs.append((folder / "").path)
            for part in manifest.parts:
                location = folder / part.path
                if location.path in files or (whole and location.path.startswith(whole.path + "/")):
                    found = files.pop(location.path, None)
                    if found is None or found.size != part.size:
                        raise altered(location, "is missing" if found is None else "has changed")
                    values = _values(folder / SUCCESS, root) | part.values
                    entry = Entry(location, found, values, manifest, part.crc32)
                    ordered.append((folder.path, entry))
        inner_outputs = tuple({(folder / "").path for folder in marked}.difference(outputs))
        for path, found in files.items():
            location, in_output = root.at(path), path.startswith(tuple(outputs))
            if ATTEMPT_PART.search(path):
                if not in_output:
                    cause = f"the job that wrote this part did not finish: there is no {SUCCESS}"
                    raise InputError(str(location), cause, advice="Write the output again.")
            elif whole and location.name.startswith(HIDDEN):
                continue
            elif whole and in_output:
                # A part that is not listed yet may be from an append that has not committed.
                ours = location.name.startswith("part-") or path.startswith(inner_outputs)
                if from_name(location.name)[0] in formats and not ours:
                    raise _unlisted(location)
                logging.getLogger("mrcore").warning(f"Skipped {location}: {SUCCESS} omits it.")
            else:
                ordered.append((path, Entry(location, found, _values(location, root))))
        self.entries += [entry for _, entry in sorted(ordered, key=lambda pair: pair[0])]


def altered(part: Location, how: str) -> InputError:
    advice = f"Write the output again, or delete its {SUCCESS} to read whatever is there."
    return Altered(str(part), f"this part of an output {how}", advice=advice)


def _unlisted(file: Location) -> InputError:
    """The error for a file that looks like a part of an output, but that something else added."""
    advice = f"Move it out of the folder, or delete {SUCCESS} to read whatever is there."
    return InputError(str(file), f"the output's {SUCCESS} does not list this file", advice=advice)


def _is_glob(location: Location) -> bool:
    return bool(re.search(r"[*?[]", location.path)) and not location.exists()


def _enclosing(folder: Location) -> list[Location]:
    """The folder and those above it that could be the output that it belongs to."""
    return [folder, *_enclosing(folder.parent)] if "=" in folder.name else [folder]


def _values(file: Location, root: Location) -> dict[str, str | None]:
    """The fields in the `name=value` folders between the root and a file."""
    folders = file.path[len(root.path) :].split("/")[:-1]
    pairs = [folder.split("=", 1) for folder in folders if "=" in folder[1:]]
    return {unquote(name): None if text == NULL_FOLDER else unquote(text) for name, text in pairs}


def _spooled(stream: IO[bytes], name: str, origin: str) -> Entry:
    """A private copy of what can be read only once, since splits and retries read it again."""
    import tempfile

    folder = Location(tempfile.mkdtemp(prefix="mrcore-"))
    atexit.register(folder.remove)
    with (folder / name).open("wb") as copy:
        shutil.copyfileobj(stream, copy, 1 << 20)
        return Entry(folder / name, Stat(copy.tell(), None), origin=origin)
