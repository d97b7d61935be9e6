"""A place on a local disk or in any fsspec file system."""

from __future__ import annotations

import contextlib
import datetime
import os
import posixpath
import re
import shutil
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import IO, Any, NamedTuple

_STAMPS = ["ETag", "etag", "mtime", "LastModified", "Last-Modified", "last_modified"]
_STAMPS += ["modificationTime", "modification_time", "created"]


class Stat(NamedTuple):
    size: int
    stamp: str | None
    """Changes whenever the content does. None if the file system cannot tell."""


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
    def of(cls, url: str | os.PathLike[str], options: Mapping[str, Any] | None = None) -> Location:
        """The location of a path or URL. `options` are fsspec's storage options."""
        text = os.fspath(url)
        if "://" not in text:
            return cls(os.path.abspath(os.path.expanduser(text)))
        import fsspec

        system, path = fsspec.core.url_to_fs(text, **(options or {}))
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
    def parent(self) -> Location:
        return Location(posixpath.dirname(self.path), self.remote)

    def __truediv__(self, name: str) -> Location:
        return Location(posixpath.join(self.path, name), self.remote)

    def __str__(self) -> str:
        return redact(self.remote.unstrip_protocol(self.path)) if self.remote else self.path

    def open(self, mode: str = "rb") -> IO[bytes]:
        file: IO[bytes] = (self.remote.open if self.remote else open)(self.path, mode)
        return file

    def read(self, start: int = 0, stop: int | None = None) -> bytes:
        """A range of bytes, in one request."""
        if start == stop:
            return b""
        if (
            self.remote
        ):  # S3 refuses any range of an empty object, so the whole is asked for as such
            return bytes(self.remote.cat_file(self.path, start=start or None, end=stop))
        with open(self.path, "rb") as file:
            file.seek(start)
            return file.read(-1 if stop is None else stop - start)

    def write(self, content: bytes) -> None:
        with self.open("wb") as file:
            file.write(content)

    def exists(self) -> bool:
        if self.remote:
            self.remote.invalidate_cache(self.path)
            return bool(self.remote.exists(self.path))
        return os.path.lexists(self.path)

    def is_folder(self) -> bool:
        if self.remote:
            self.remote.invalidate_cache(self.path)
            # To fsspec, every web page is also a folder of the links on it.
            return not self.on_the_web and bool(self.remote.isdir(self.path))
        return os.path.isdir(self.path)

    def stat(self) -> Stat:
        if self.remote:
            self.remote.invalidate_cache(self.path)
            return _remote_stat(self.remote.info(self.path))
        found = os.stat(self.path)
        return Stat(found.st_size, f"{found.st_mtime_ns}-{found.st_ino}")

    def walk(self, skip: tuple[str, ...] = ()) -> dict[str, Stat]:
        """Every file below, by relative path, but for folders whose names start with a `skip`."""
        files = {}
        if self.remote:
            self.remote.invalidate_cache()
            prefix = posixpath.join(self.path, "")
            for path, info in self.remote.find(self.path, detail=True).items():
                name = path.removeprefix(prefix)
                *folders, last = name.split("/")
                # Some tools mark a folder with an empty object whose name ends in a slash.
                if (
                    last
                    and info["type"] != "directory"
                    and path.startswith(prefix)
                    and not any(f.startswith(skip) for f in folders)
                ):
                    files[name] = _remote_stat(info)
            return files
        for name in os.listdir(self.path):
            child = self / name
            if not child.is_folder():
                if not name.startswith(skip) or os.path.exists(child.path):  # an editor's lock link
                    files[name] = child.stat()
            elif not name.startswith(skip):
                files |= {f"{name}/{below}": stat for below, stat in child.walk(skip).items()}
        return files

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


def redact(text: str) -> str:
    """The text with the credentials and query of every URL in it hidden.

    >>> redact("cannot open https://ann:secret@127.0.0.1/a.csv?Signature=abc today")
    'cannot open https://***@127.0.0.1/a.csv?*** today'
    """
    text = re.sub(r"(?<=://)[^/\s]+@", "***@", text)
    return re.sub(r"(://[^\s?'\"]*\?)[^\s'\"]*=[^\s'\"]*", r"\1***", text)
