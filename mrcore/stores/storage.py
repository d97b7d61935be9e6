"""A place on a local disk, on HDFS or in any fsspec file system."""

from __future__ import annotations

import contextlib
import datetime
import errno
import os
import posixpath
import re
import shutil
import sys
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from typing import IO, Any, NamedTuple, TypeVar

from mrcore.stores import remote
from mrcore.stores.remote import redact as redact

T = TypeVar("T")

_STAMPS = ["ETag", "etag", "mtime", "LastModified", "Last-Modified", "last_modified"]
_STAMPS += ["modificationTime", "modification_time", "created"]


class Stat(NamedTuple):
    size: int
    stamp: str | None
    """Changes whenever the content does. None if the file system cannot tell."""


class Block(NamedTuple):
    """A range of a file's bytes, and the hosts that hold a copy of it."""

    start: int
    stop: int
    hosts: tuple[str, ...]


def _local_stat(found: os.stat_result) -> Stat:
    return Stat(found.st_size, f"{found.st_mtime_ns}-{found.st_ino}")


def _remote_stat(info: Mapping[str, Any]) -> Stat:
    """The same whether `info` is from a listing or of one file, which spell some things apart."""
    stamp = next((info[key] for key in _STAMPS if info.get(key)), None)
    if isinstance(stamp, datetime.datetime):
        stamp = stamp.timestamp()
    return Stat(info.get("size") or 0, None if stamp is None else str(stamp).strip('"'))


@dataclass(frozen=True)
class Location:
    """A path and its file system. It prints without credentials, which stay in `remote`."""

    path: str
    remote: Any = field(default=None, repr=False)
    """The fsspec file system, or None for the local disk, which needs no import of fsspec."""

    @classmethod
    def of(cls, url: Place, options: Mapping[str, Any] | None = None) -> Location:
        """The location of a path or URL. `options` are fsspec's storage options."""
        if isinstance(url, Location):
            return url
        text = os.fspath(url)
        if text.startswith("hdfs:/"):  # Hadoop takes hdfs:/path for hdfs:///path
            from mrcore.stores import hdfs

            system, path = hdfs.system_and_path(text, options or {})
            return cls(path, system)
        if "://" not in text:
            return cls(os.path.abspath(os.path.expanduser(text)).replace(os.sep, "/"))
        import fsspec

        options = dict(options or {})
        if text.startswith(("http://", "https://")):
            options = remote.web_options(options)
        system, path = fsspec.core.url_to_fs(text, **options)
        # Left in the path, they would be taken for a bucket's name, and quoted in its errors.
        if re.match(r"[^/:@]+:(?!/)[^@]*@", path):
            scheme = text.partition("://")[0]
            raise ValueError(f"A {scheme}:// URL takes no credentials. Give storage_options.")
        return cls(path, None if "local" in system.protocol else system)

    @property
    def fs(self) -> Any:
        import fsspec

        return self.remote or fsspec.filesystem("file")

    @property
    def name(self) -> str:
        """Without a web address's query, which may be its signature."""
        return posixpath.basename(self.path.partition("?")[0] if self.on_the_web else self.path)

    @property
    def on_the_web(self) -> bool:
        return self.path.startswith(("http://", "https://"))

    @property
    def on_hdfs(self) -> bool:
        return hasattr(self.remote, "namenode")

    @property
    def on_a_store(self) -> bool:
        """Whether it has no locks and no atomic rename, both of which a disk and HDFS have."""
        return bool(self.remote) and not self.on_hdfs

    @property
    def parent(self) -> Location:
        return Location(posixpath.dirname(self.path), self.remote)

    def __truediv__(self, name: str) -> Location:
        return Location(posixpath.join(self.path, name), self.remote)

    def __str__(self) -> str:
        return redact(self.remote.unstrip_protocol(self.path)) if self.remote else self.path

    def open(self, mode: str = "rb", until: int | None = None) -> IO[bytes]:
        """The file. A reader that expects to stop at the byte `until` fetches little beyond it."""
        if self.remote and mode == "rb":
            limit = sys.maxsize if until is None else until
            return remote.open_for_reading(self.remote, self.path, lambda: self.stat().size, limit)
        file: IO[bytes] = (self.remote.open if self.remote else open)(self.path, mode)
        return file

    def read(self, start: int = 0, stop: int | None = None) -> bytes:
        """A range of bytes, in one request."""
        if start == stop:
            return b""
        if self.remote:
            return remote.read_range(self.remote, self.path, start, stop)
        with open(self.path, "rb") as file:
            file.seek(start)
            return file.read(-1 if stop is None else stop - start)

    def write(self, content: bytes) -> None:
        with self.open("wb") as file:
            file.write(content)

    def _ask(self, question: Callable[..., T], **options: Any) -> T:
        """What the store says of this path now, whatever it said before."""
        self.remote.invalidate_cache(self.path)
        return remote.request(self.remote, lambda: question(self.path, **options))

    def exists(self) -> bool:
        return bool(self._ask(self.remote.exists)) if self.remote else os.path.lexists(self.path)

    def is_folder(self) -> bool:
        if self.remote:
            # To fsspec, every web page is also a folder of the links on it.
            return not self.on_the_web and bool(self._ask(self.remote.isdir))
        return os.path.isdir(self.path)

    def stat(self) -> Stat:
        if self.remote:
            return _remote_stat(self._ask(self.remote.info))
        return _local_stat(os.stat(self.path))

    def stat_if_file(self) -> Stat | None:
        """For a remote file with content. Unlike `is_folder`, this needs no leave to list."""
        with contextlib.suppress(FileNotFoundError, PermissionError):
            if (info := self._ask(self.remote.info))["type"] == "file" and info.get("size"):
                return _remote_stat(info)
        return None

    def block_size(self) -> int | None:
        """The size of the file's blocks, if its file system spreads them over hosts."""
        return self._ask(self.remote.info)["block_size"] if self.on_hdfs else None

    def blocks(self) -> list[Block]:
        """The file's blocks in order, if its file system says where they are."""
        if not self.on_hdfs:
            return []
        from mrcore.stores.webhdfs import block_locations

        return [
            Block(block["offset"], block["offset"] + block["length"], tuple(block["hosts"]))
            for block in block_locations(self.remote.namenode, self.remote.settings, self.path)
        ]

    def names(self) -> list[str]:
        """What the folder holds. The name of a folder ends in a slash."""
        if not self.remote:
            with os.scandir(self.path) as entries:
                found = [(entry.name, entry.is_dir()) for entry in entries]
        else:
            found = [
                (posixpath.basename(info["name"].rstrip("/")), info["type"] == "directory")
                for info in self._ask(self.remote.ls, detail=True)
            ]
        return [f"{name}/" if is_folder else name for name, is_folder in found]

    def walk(self, skip: tuple[str, ...] = (), skipped: set[str] | None = None) -> dict[str, Stat]:
        """Every file below, by relative path, but for folders whose names start with a `skip`.

        The paths of those folders, each with a final slash, are added to `skipped`.
        """
        skipped = set() if skipped is None else skipped
        if self.on_a_store:
            return self._walk_store(skip, skipped)
        return (self._walk_hdfs if self.on_hdfs else self._walk)("", skip, skipped)

    def _walk(self, below: str, skip: tuple[str, ...], skipped: set[str]) -> dict[str, Stat]:
        files = {}
        with os.scandir(posixpath.join(self.path, below) if below else self.path) as entries:
            for entry in list(entries):
                name = below + entry.name
                if not entry.is_dir():
                    # An editor's lock is a hidden link to nowhere.
                    if not entry.name.startswith(skip) or os.path.exists(entry.path):
                        files[name] = _local_stat(os.stat(entry.path))
                elif is_hidden(entry.name, skip):
                    skipped.add(name + "/")
                else:
                    files |= self._walk(name + "/", skip, skipped)
        return files

    def _walk_hdfs(self, below: str, skip: tuple[str, ...], skipped: set[str]) -> dict[str, Stat]:
        files = {}
        for info in (self / below)._ask(self.remote.ls):
            name = posixpath.basename(info["name"])
            if info["type"] == "file":
                files[below + name] = _remote_stat(info)
            elif is_hidden(name, skip):
                skipped.add(f"{below}{name}/")
            else:
                files |= self._walk_hdfs(f"{below}{name}/", skip, skipped)
        return files

    def _walk_store(self, skip: tuple[str, ...], skipped: set[str]) -> dict[str, Stat]:
        self.remote.invalidate_cache()
        files, prefix = {}, posixpath.join(self.path, "")
        for path, info in self._ask(self.remote.find, detail=True).items():
            *folders, last = path.removeprefix(prefix).split("/")
            # Some tools mark a folder with an empty object: `name/`, or `name_$folder$`.
            marker = not last or last.endswith("_$folder$") or info["type"] == "directory"
            if marker or not path.startswith(prefix):
                continue
            if hidden := [at for at, name in enumerate(folders) if is_hidden(name, skip)]:
                skipped.add("/".join(folders[: hidden[0] + 1]) + "/")
            else:
                files[path.removeprefix(prefix)] = _remote_stat(info)
        return files

    def make_folder(self, private: bool = False) -> None:
        """Make the folder and those above it, unless it is there."""
        if not self.remote:
            os.makedirs(self.path, mode=0o700 if private else 0o777, exist_ok=True)
        elif self.on_hdfs:
            self._ask(self.remote.makedirs, private=private)
        elif not self.remote.async_impl:  # those are object stores, where this could make a bucket
            self.remote.makedirs(self.path, exist_ok=True)

    def rename(self, target: Location) -> None:
        (self.remote.mv if self.remote else os.rename)(self.path, target.path)

    def remove_all(self, names: Collection[str]) -> None:
        """Delete these files below a remote folder. Raises if any is still there afterwards.

        S3 can refuse some of the deletes in a request that succeeds, and s3fs does not tell.
        """
        if not names:
            return
        self.remote.rm([(self / name).path for name in names])
        if left := sorted(self.walk().keys() & names):
            cause = f"the store refused to delete {len(left)} of the files, such as {left[0]!r}"
            cause += ". Until they are deleted, other programs will read them too"
            raise PermissionError(errno.EACCES, cause)

    def remove(self) -> None:
        """Delete a file or a whole folder, if it is there."""
        with contextlib.suppress(FileNotFoundError):
            if self.remote:
                self.remote.invalidate_cache(self.path)
                self.remote.rm(self.path, recursive=True)
            elif os.path.isdir(self.path) and not os.path.islink(self.path):
                shutil.rmtree(self.path, ignore_errors=True)
            else:
                os.remove(self.path)


Place = str | os.PathLike[str] | Location


def is_hidden(name: str, starts: tuple[str, ...]) -> bool:
    """Spark names columns `_c0` and so on, so `_c0=a` is a partition, and not hidden."""
    return name.startswith(starts) and not (name.startswith("_") and "=" in name)
