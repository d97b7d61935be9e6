"""The commands on files, such as `rmf` and `fs -cat`. A path may be a URL."""

from __future__ import annotations

import bz2
import gzip
import os
import posixpath
import re
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from typing import IO, Any

import mrcore as mr
from mrcore.plan import Location
from mrpatterns.pig.logical.nodes import Command

_DECOMPRESSORS: dict[str, Callable[[IO[bytes]], Any]] = {".gz": gzip.open, ".bz2": bz2.open}


def readable(path: str) -> str:
    """Pig calls a part `part-r-00000`, and we `part-00000`. A script may name either."""
    ours = re.sub(r"/part-[mr]-(?=[^/]*$)", "/part-", path)
    return path if ours == path or _matches(path) else ours


def _matches(path: str) -> list[Location]:
    """The file or folder of that name. If there is none, the name is taken as a glob."""
    place = Location.of(path)
    if place.exists():
        return [place]
    return [place.at(name) for name in sorted(place.store.fs.glob(place.path))]


def _found(paths: Sequence[str]) -> list[Location]:
    places = []
    for path in paths:
        if not (matches := _matches(readable(path))):
            raise mr.Error(f"There is no file or folder {path}.")
        places += matches
    return places


def _files_in(place: Location) -> list[Location]:
    """All the files below a folder, or just the place itself if that is a file."""
    return [place / name for name in sorted(place.walk())] if place.is_folder() else [place]


def carry_out(command: Command) -> None:
    paths = command.arguments
    match command.name:
        case "sh":
            sys.stdout.flush()
            folder = command.folder if os.path.isdir(command.folder) else None
            if status := subprocess.run(paths, cwd=folder).returncode:
                raise mr.Error(f"The command ended with status {status}.")
        case "pwd":
            print(command.folder)
        case "rm":
            for path in paths:
                for place in _matches(path) if "f" in command.flags else _found([path]):
                    _remove(place, folders="r" in command.flags)
        case "mkdir":
            for path in paths:
                Location.of(path).make_folder()
        case "touch":
            for place in map(Location.of, paths):
                if not place.exists():
                    place.write(b"")
        case "ls":
            for place in _found(paths):
                entries = place.store.fs.ls(place.path, detail=True)
                for entry in sorted(entries, key=lambda each: each["name"]):
                    size = "<dir>" if entry["type"] == "directory" else entry["size"]
                    print(f"{entry['name']}\t{size}")
        case "cat":
            for file in _contents(_found(paths)):
                sys.stdout.writelines(line.decode(errors="replace") for line in file)
        case "getmerge":
            sources, target = _found(paths[:-1]), _free(Location.of(paths[-1]))
            with target.open("wb") as merged:
                for file in _contents(sources, but=target):
                    shutil.copyfileobj(file, merged)
        case "cp" | "mv":
            for place in _found(paths[:-1]):
                _copy(place, Location.of(paths[-1]), move=command.name == "mv")


def _remove(place: Location, folders: bool) -> None:
    if place.local_path and f"{os.getcwd()}/".startswith(f"{place.path.rstrip('/')}/"):
        raise mr.Error(f"{place} holds the working folder, so it is not removed.")
    if place.is_folder() and not folders:
        raise mr.Error(f"{place} is a folder. To remove it, write rmf or fs -rm -r.")
    place.remove()
    if place.exists():
        raise mr.Error(f"{place} could not be removed. Check its permissions.")


def _contents(places: Sequence[Location], but: Location | None = None) -> Iterator[IO[bytes]]:
    """Each file, and each that is in a folder and not hidden, opened and decompressed in turn."""
    for place in places:
        for file in _files_in(place):
            if file != but and (file == place or not file.name.startswith(("_", "."))):
                unpack = _DECOMPRESSORS.get(posixpath.splitext(file.name)[1])
                with file.open() as opened:
                    yield unpack(opened) if unpack else opened


def _free(place: Location) -> Location:
    if place.exists():
        raise mr.Error(f"{place} exists, and is not replaced. Remove it first, with rmf.")
    return place


def _copy(source: Location, target: Location, move: bool) -> None:
    """Copy or move into the target, if that is a folder. Otherwise the target is the new name."""
    target = _free(target / source.name if target.is_folder() else target)
    on_one_system = source.store == target.store
    if on_one_system and f"{target.path}/".startswith(f"{source.path}/"):
        raise mr.Error(f"{source} cannot be put inside itself.")
    if move and on_one_system and source.store.move_without_copying(source.path, target.path):
        return
    if source.is_folder():
        target.make_folder()
    for file in _files_in(source):
        copy = target.at(target.path + file.path.removeprefix(source.path))
        copy.parent.make_folder()
        with file.open() as old, copy.open("wb") as new:
            shutil.copyfileobj(old, new)
    if move:
        _remove(source, folders=True)
