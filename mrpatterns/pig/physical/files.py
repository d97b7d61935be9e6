"""The commands on files, such as `rmf` and `fs -cat`. A path may be a URL."""

from __future__ import annotations

import os
import posixpath
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator, Sequence
from typing import IO, Any

import mrcore as mr
from mrcore import plan
from mrpatterns.pig.logical.nodes import Command


def _system(path: str) -> tuple[Any, str]:
    """The file system of a path, and the name that it has there."""
    location = plan.Location.of(path)
    return location.fs, location.path


def readable(path: str) -> str:
    """Pig calls a part `part-r-00000`, and we `part-00000`. A script may name either."""
    ours = re.sub(r"/part-[mr]-(?=[^/]*$)", "/part-", path)
    return path if ours == path or _matches(path) else ours


def _matches(path: str) -> list[tuple[Any, str]]:
    system, name = _system(path)
    names = [name] if system.exists(name) else sorted(system.glob(name))
    return [(system, each) for each in names]


def _found(path: str) -> list[tuple[Any, str]]:
    if not (found := _matches(readable(path))):
        raise mr.Error(f"There is no file or folder {path}.")
    return found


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
                _remove(path, command.flags)
        case "mkdir":
            for system, name in map(_system, paths):
                system.makedirs(name, exist_ok=True)
        case "touch":
            for system, name in map(_system, paths):
                system.touch(name, truncate=False)
        case "ls":
            for system, name in (found for path in paths for found in _found(path)):
                for entry in sorted(system.ls(name, detail=True), key=lambda each: each["name"]):
                    size = "<dir>" if entry["type"] == "directory" else entry["size"]
                    print(f"{entry['name']}\t{size}")
        case "cat":
            for file in _contents(paths):
                sys.stdout.writelines(line.decode(errors="replace") for line in file)
        case "getmerge":
            _copy_contents(paths[:-1], paths[-1])
        case "cp" | "mv":
            for system, name in (found for path in paths[:-1] for found in _found(path)):
                _copy(system, name, paths[-1], move=command.name == "mv")


def _remove(path: str, flags: str) -> None:
    found = _matches(path) if "f" in flags else _found(path)
    for system, name in found:
        if "://" not in path and f"{os.getcwd()}/".startswith(f"{name.rstrip('/')}/"):
            raise mr.Error(f"{path} holds the working folder, so it is not removed.")
        if system.isdir(name) and "r" not in flags:
            raise mr.Error(f"{name} is a folder. To remove it, write rmf or fs -rm -r.")
        if "://" in path:
            system.rm(name, recursive=True)
        elif os.path.isdir(name) and not os.path.islink(name):
            shutil.rmtree(name)
        else:
            os.unlink(name)


def _contents(paths: Sequence[str]) -> Iterator[IO[bytes]]:
    """Each file, and each that is in a folder and not hidden, opened in turn."""
    for system, name in (found for path in paths for found in _found(path)):
        for file in sorted(system.find(name)):
            if file == name or not posixpath.basename(file).startswith(("_", ".")):
                with system.open(file, compression="infer") as opened:
                    yield opened


def _free(path: str) -> tuple[Any, str]:
    if plan.Location.of(path).exists():
        raise mr.Error(f"{path} exists, and is not replaced. Remove it first, with rmf.")
    return _system(path)


def _copy_contents(paths: Sequence[str], target: str) -> None:
    for path in paths:
        _found(path)
    system, name = _free(target)
    with system.open(name, "wb") as merged:
        for file in _contents(paths):
            shutil.copyfileobj(file, merged)


def _copy(source: Any, name: str, target: str, move: bool) -> None:
    """Into the target if that is a folder, and else to it."""
    system, new_name = _system(target)
    if system.isdir(new_name):
        target = posixpath.join(target, posixpath.basename(name))
    system, new_name = _free(target)
    if system is source and f"{new_name}/".startswith(f"{name}/"):
        raise mr.Error(f"{name} cannot be put inside itself.")
    if move and system is source:
        system.mv(name, new_name, recursive=True)
        return
    for file in source.find(name):
        copy = new_name + file.removeprefix(name)
        system.makedirs(posixpath.dirname(copy), exist_ok=True)
        with source.open(file) as old, system.open(copy, "wb") as new:
            shutil.copyfileobj(old, new)
    if move:
        source.rm(name, recursive=True)
