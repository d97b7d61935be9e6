"""What an object store and HDFS share: both are reached through an fsspec file system."""

from __future__ import annotations

import contextlib
import datetime
import errno
import posixpath
import re
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import IO, Any, TypeVar

from mrcore.errors import Error
from mrcore.stores import remote
from mrcore.stores.store import Stat, Store
from mrcore.stores.url_secrets import shown_url

T = TypeVar("T")

_STAMPS = ["ETag", "etag", "mtime", "LastModified", "Last-Modified", "last_modified"]
_STAMPS += ["modificationTime", "modification_time", "created"]

_REFUSALS = errno.EINVAL, errno.EEXIST, errno.ENOTDIR, errno.EDQUOT, errno.ENOSPC
"""Errors that are a server's answer, and not a sign that its answer was lost."""


def stat_of(info: Mapping[str, Any]) -> Stat:
    """The same for a listing and a lookup of one file, though their stamps differ in format."""
    stamp = next((info[key] for key in _STAMPS if info.get(key)), None)
    if isinstance(stamp, datetime.datetime):
        stamp = stamp.timestamp()
    return Stat(info.get("size") or 0, None if stamp is None else str(stamp).strip('"'))


@dataclass(frozen=True)
class DistantStore(Store):
    fs: Any = field(repr=False)  # it holds credentials

    distant = True
    open_cost = 256 << 10

    def ask(self, question: Callable[..., T], path: str, **options: Any) -> T:
        """Make a request about a path, with retries and without fsspec's cache."""
        self.fs.invalidate_cache(path)
        return remote.request(self.fs, lambda: question(path, **options))

    def is_failure(self, error: BaseException) -> bool:
        """Each store's client has errors of its own."""
        return isinstance(error, Exception) and not isinstance(error, Error)

    def is_final(self, error: OSError) -> bool:
        """An error with an `errno` comes from `remote.request`, which has already retried."""
        return bool(error.errno) or super().is_final(error)

    def advice_for(self, error: OSError) -> str | None:
        refused = isinstance(error, PermissionError)
        return "Check the credentials in storage_options, and what they allow." if refused else None

    def may_yet_succeed(self, error: BaseException) -> bool:
        refused = isinstance(error, PermissionError) or getattr(error, "errno", None) in _REFUSALS
        return not refused and not isinstance(error, Error)

    def url(self, path: str) -> str:
        return str(self.fs.unstrip_protocol(path))

    def target(self, path: str) -> str:
        if set(path) & set("*?["):  # fsspec would delete by that pattern
            shown = shown_url(self.url(path))
            raise ValueError(f"A URL to write to cannot hold *, ? or [, as {shown} does.")
        return path

    def options(self) -> dict[str, Any]:
        return dict(self.fs.storage_options)

    def open(self, path: str, mode: str, until: int | None = None) -> IO[bytes]:
        if mode == "rb":
            limit = sys.maxsize if until is None else until
            return remote.open_for_reading(self.fs, path, lambda: self.stat(path).size, limit)
        file: IO[bytes] = self.fs.open(path, mode)
        return file

    def read(self, path: str, start: int = 0, stop: int | None = None) -> bytes:
        return remote.read_range(self.fs, path, start, stop)

    def exists(self, path: str) -> bool:
        return bool(self.ask(self.fs.exists, path))

    def is_folder(self, path: str) -> bool:
        return self.has_folders(path) and bool(self.ask(self.fs.isdir, path))

    def is_file(self, path: str) -> bool:
        """In one request, since another job's files may make and unmake a folder at any moment."""
        return bool(self.ask(self.fs.isfile, path))

    def stat(self, path: str) -> Stat:
        return stat_of(self.ask(self.fs.info, path))

    def stat_if_file(self, path: str) -> Stat | None:
        with contextlib.suppress(FileNotFoundError, PermissionError):
            if (info := self.ask(self.fs.info, path))["type"] == "file" and info.get("size"):
                return stat_of(info)
        return None

    def names(self, path: str) -> list[str]:
        return [
            posixpath.basename(info["name"].rstrip("/")) + "/" * (info["type"] == "directory")
            for info in self.ask(self.fs.ls, path, detail=True)
        ]

    def glob(self, folder: str, pattern: str) -> list[str]:
        # Within a name, `**` is `*` on a disk too, but fsspec refuses it.
        names = [name if name == "**" else re.sub(r"\*+", "*", name) for name in pattern.split("/")]
        self.fs.invalidate_cache()
        return list(self.ask(self.fs.glob, posixpath.join(folder, *names)))

    def rename(self, source: str, target: str) -> None:
        self.fs.mv(source, target)

    def remove(self, path: str) -> None:
        with contextlib.suppress(FileNotFoundError):
            self.ask(self.fs.rm, path, recursive=True)
