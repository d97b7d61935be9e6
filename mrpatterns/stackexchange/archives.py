"""The cache of unpacked `.7z` archives.

A dump is one solid stream, which cannot be split. So an archive is unpacked once, and then read as
files.
"""

from __future__ import annotations

import hashlib
import json
import os
import re
import shutil
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path, PurePath
from typing import Any, BinaryIO

import mrcore as mr
from mrpatterns.stackexchange import solid_bzip2
from mrpatterns.stackexchange.tables import table_of_file

_SIGNATURE = b"7z\xbc\xaf\x27\x1c"
_MANIFEST = ".manifest.json"
_ENTRY = re.compile(r".*-[0-9a-f]{16}\.(unpacked|partial)")
_AGAIN = "Download it again."


def cache_folder() -> Path:
    """Where archives are unpacked: $MRPATTERNS_CACHE, or `mrpatterns` in the user's cache."""
    caches = os.environ.get("XDG_CACHE_HOME") or "~/.cache"
    return Path(os.environ.get("MRPATTERNS_CACHE") or f"{caches}/mrpatterns").expanduser().resolve()


def clear_cache() -> int:
    """Delete every unpacked archive, and nothing else. Returns the number of bytes freed."""
    freed = 0
    for entry in list(cache_folder().glob("*")):
        if _ENTRY.fullmatch(entry.name):
            with mr.plan.locked(entry.with_suffix(".lock")):
                freed += sum(_sizes(entry).values())
                shutil.rmtree(entry, ignore_errors=True)
    return freed


def unpacked(archive: Path) -> Path:
    """The folder that holds an archive's tables and inner archives, unpacking it if need be."""
    try:
        with open(archive, "rb") as file:
            name = f"{_safe(archive.stem)[:80]}-{_fingerprint(file, archive)}.unpacked"
            entry = cache_folder() / name
            if not _is_whole(entry):
                entry.parent.mkdir(parents=True, exist_ok=True)
                with mr.plan.locked(entry.with_suffix(".lock")):
                    if not _is_whole(entry):  # whoever held the lock may have done the work
                        _fill(entry, file, archive)
            return entry
    except OSError as error:
        if error.filename == str(archive):
            raise mr.InputError(str(archive), error.strerror or "it cannot be read") from None
        raise _cache_error(archive, error.strerror or str(error)) from None


def _fingerprint(file: BinaryIO, archive: Path) -> str:
    """A hash of the archive's two ends. The index at the end holds every member's checksum."""
    head, size = file.read(32), file.seek(0, os.SEEK_END)
    if not _SIGNATURE.startswith(head[:6]):
        raise mr.InputError(str(archive), "it is not a 7z archive", advice=_AGAIN)
    index, length = int.from_bytes(head[12:20], "little"), int.from_bytes(head[20:28], "little")
    if size < 32 + index + length:
        raise mr.InputError(str(archive), "the archive is cut off", byte=size, advice=_AGAIN)
    file.seek(max(size - (1 << 20), 0))
    digest = hashlib.sha256(head + file.read()).hexdigest()
    file.seek(0)
    return digest[:16]


def _fill(entry: Path, file: BinaryIO, archive: Path) -> None:
    """Unpack beside the entry and then rename, so that an entry is whole or absent."""
    import py7zr

    partial = entry.with_suffix(".partial")
    for stale in entry, partial:
        shutil.rmtree(stale, ignore_errors=True)
    partial.mkdir()
    try:
        _extract(file, archive, partial)
        (partial / _MANIFEST).write_text(json.dumps(_sizes(partial)))
        mr.plan.publish(partial, entry)
    except mr.Error:
        raise
    except py7zr.PasswordRequired:
        advice = "Unpack it with 7-Zip, and open the folder."
        raise mr.InputError(str(archive), "the archive needs a password", advice=advice) from None
    except Exception as error:  # each decompressor has errors of its own
        if isinstance(error, OSError) and error.errno:
            raise
        cause = f"the archive is damaged or in a form that cannot be unpacked ({error!r})"
        raise mr.InputError(str(archive), cause, advice=_AGAIN) from None
    finally:
        shutil.rmtree(partial, ignore_errors=True)


def _extract(file: BinaryIO, archive: Path, folder: Path) -> None:
    import py7zr

    # py7zr holds what one megabyte of input expands to, and never more than 128 MB of it.
    with py7zr.SevenZipFile(file) as source, ExitStack() as stack:
        if source.needs_password():
            raise py7zr.PasswordRequired
        members = [m for m in source.list() if not m.is_directory and _is_wanted(m.filename)]
        names = [member.filename for member in members]
        if len({str(_inside(folder, name)).lower() for name in names}) < len(names):
            raise mr.InputError(str(archive), "two of its files have the same name")
        total, free = sum(m.uncompressed for m in members), shutil.disk_usage(folder).free
        if total > free:
            raise _cache_error(archive, f"it needs {total:,} bytes, and {free:,} are free")
        advance = stack.enter_context(_progress(archive.name, total))
        writer: Any = _Writer(folder, stack, advance)
        if not solid_bzip2.is_solid_bzip2(source):
            source.extract(folder, names, factory=writer)
            return
        decoded = stack.enter_context(closing(solid_bzip2.members(source, file, set(names))))
        for name, content in decoded:
            writer.create(os.path.join(folder, name.lstrip("/")))
            for chunk in content:
                writer.write(chunk)
            writer.close()


class _Writer:
    """Takes the members in turn, as plain files: never links, never outside `folder`."""

    def __init__(self, folder: Path, stack: ExitStack, advance: Callable[[int], None]) -> None:
        self.folder, self.stack, self.advance = folder, stack, advance
        self.syncing = stack.enter_context(ThreadPoolExecutor(1))

    def create(self, name: str) -> _Writer:
        path = _inside(self.folder, os.path.relpath(name, self.folder))
        path.parent.mkdir(parents=True, exist_ok=True)
        self.file = self.stack.enter_context(path.open("xb"))
        return self

    def write(self, data: bytes) -> int:
        self.advance(len(data))
        return self.file.write(data)

    def seek(self, offset: int, whence: int = 0) -> int:
        return 0

    def close(self) -> None:
        self.file.close()
        # The disk takes this member while the next is decoded.
        self.stack.callback(self.syncing.submit(_sync, self.file.name).result)


def _sync(path: str) -> None:
    with open(path, "r+b") as file:
        os.fsync(file.fileno())


def _is_wanted(name: str) -> bool:
    return bool(table_of_file(PurePath(name).name)) or name.lower().endswith(".7z")


def _inside(folder: Path, name: str) -> Path:
    return folder.joinpath(*(_safe(part) for part in re.split(r"[/\\]", name) if part.strip(".")))


def _safe(name: str) -> str:
    return re.sub(r"[^\w.-]", "_", name)


def _sizes(folder: Path) -> dict[str, int]:
    files = (path for path in folder.rglob("*") if path.is_file() and path.name != _MANIFEST)
    return {path.relative_to(folder).as_posix(): path.stat().st_size for path in files}


def _is_whole(entry: Path) -> bool:
    """Whether every unpacked file is still whole. Tools that free disk space may delete some."""
    try:
        listed = json.loads((entry / _MANIFEST).read_text())
        return all((entry / name).stat().st_size == size for name, size in listed.items())
    except (OSError, ValueError):
        return False


@contextmanager
def _progress(name: str, total: int) -> Iterator[Callable[[int], None]]:
    if not (sys.stderr and sys.stderr.isatty()):
        yield lambda count: None
        return
    from rich import progress
    from rich.console import Console

    columns = progress.BarColumn(), progress.DownloadColumn(), progress.TimeRemainingColumn()
    label = progress.TextColumn("Unpacking {task.description}", markup=False)
    with progress.Progress(label, *columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task(_safe(name), total=total)
        yield lambda count: bar.advance(task, count)


def _cache_error(archive: Path, cause: str) -> mr.Error:
    return mr.Error(
        f"Cannot unpack {archive.stem} into {cache_folder()}: {cause}. "
        "Set MRPATTERNS_CACHE to a folder that you can write to, with room."
    )
