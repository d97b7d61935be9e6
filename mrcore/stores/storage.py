"""A place: a path, and the store that it is on."""

from __future__ import annotations

import os
import posixpath
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import IO, Any

from mrcore.errors import InputError
from mrcore.stores.disk import Disk
from mrcore.stores.remote import web_options
from mrcore.stores.store import Block as Block
from mrcore.stores.store import R, Store, T
from mrcore.stores.store import Stat as Stat
from mrcore.stores.url_secrets import redact as redact
from mrcore.stores.url_secrets import shown_url


@dataclass(frozen=True)
class Location:
    """A path on a store. A location prints without credentials, which stay in the store."""

    path: str
    store: Store = field(default_factory=Disk)

    @classmethod
    def of(cls, url: Place, options: Mapping[str, Any] | None = None) -> Location:
        """The location of a path or URL. `options` are fsspec's storage options."""
        if isinstance(url, Location):
            return url
        text = os.fspath(url)
        if text.startswith("hdfs:/"):  # Hadoop takes hdfs:/path for hdfs:///path
            from mrcore.stores import hdfs

            return cls(*hdfs.path_and_store(text, options or {}))
        if "://" not in text:
            return cls(os.path.abspath(os.path.expanduser(text)).replace(os.sep, "/"))
        import fsspec

        from mrcore.stores.objects import ObjectStore

        options = dict(options or {})
        if text.startswith(("http://", "https://")):
            options = web_options(options)
        try:
            system, path = fsspec.core.url_to_fs(text, **options)
        except Exception as error:  # a chain opens its archive at once
            if (shown := shown_url(text)) == text:
                raise
            cause = error.__cause__ or error  # fsspec calls every failure of HTTP a missing file
            raise InputError(shown, redact(f"{type(cause).__name__}: {cause}")) from None
        # Left in the path, they would be taken for a bucket's name, and quoted in its errors.
        if re.match(r"[^/:@]+:(?!/)[^@]*@", path):
            scheme = text.partition("://")[0]
            raise ValueError(f"A {scheme}:// URL takes no credentials. Give storage_options.")
        return cls(path, Disk() if "local" in system.protocol else ObjectStore(system))

    @property
    def name(self) -> str:
        return self.store.name(self.path)

    @property
    def local_path(self) -> str | None:
        """The path by which the operating system opens it, if there is one."""
        return self.store.local_path(self.path)

    @property
    def parent(self) -> Location:
        return self.at(posixpath.dirname(self.path))

    def at(self, path: str) -> Location:
        """Another path on the same store."""
        return Location(path, self.store)

    def as_target(self) -> Location:
        """Where a write to this place goes."""
        return self.at(self.store.target(self.path))

    def resolved(self) -> Location:
        """With any links followed."""
        return self.as_target() if self.local_path else self

    def is_same(self, other: Location) -> bool:
        """Whether the two name one place, however they are written."""
        same_path = self.resolved().path.rstrip("/") == other.resolved().path.rstrip("/")
        return same_path and self.store.server() == other.store.server()

    def __truediv__(self, name: str) -> Location:
        return self.at(posixpath.join(self.path, name))

    def __str__(self) -> str:
        return self.local_path or shown_url(self.store.url(self.path))

    def __repr__(self) -> str:
        return f"Location({str(self)!r})"

    def open(self, mode: str = "rb", until: int | None = None) -> IO[bytes]:
        """The file. A reader that expects to stop at the byte `until` fetches little beyond it."""
        return self.store.open(self.path, mode, until)

    def read(self, start: int = 0, stop: int | None = None) -> bytes:
        """A range of bytes, in one request."""
        return b"" if start == stop else self.store.read(self.path, start, stop)

    def write(self, content: bytes) -> None:
        with self.open("wb") as file:
            file.write(content)

    def exists(self) -> bool:
        return self.store.exists(self.path)

    def is_folder(self) -> bool:
        return self.store.is_folder(self.path)

    def stat(self) -> Stat:
        return self.store.stat(self.path)

    def block_size(self) -> int | None:
        """The size of the file's blocks, if its store spreads them over hosts."""
        return self.store.block_size(self.path)

    def blocks(self) -> list[Block]:
        """The file's blocks in order, if its store says where they are."""
        return self.store.blocks(self.path)

    def names(self) -> list[str]:
        """What the folder holds. The name of a folder ends in a slash."""
        return self.store.names(self.path)

    def walk(self, skip: tuple[str, ...] = (), skipped: set[str] | None = None) -> dict[str, Stat]:
        """Every file below, by relative path, but for folders whose names start with a `skip`.

        The paths of those folders, each with a final slash, are added to `skipped`.
        """
        return self.store.walk(self.path, skip, set() if skipped is None else skipped)

    def make_folder(self, private: bool = False) -> None:
        """Make the folder and those above it, unless it is there."""
        self.store.make_folder(self.path, private)

    def rename(self, target: Location) -> None:
        self.store.rename(self.path, target.path)

    def remove(self) -> None:
        """Delete a file or a whole folder, if it is there."""
        self.store.remove(self.path)

    def sync(self) -> None:
        """Wait until the closed file, or the names in the folder, would outlast a power cut."""
        self.store.sync([self.path])


def side_by_side(
    request: Callable[[T], R], items: Sequence[T], places: Iterable[Location]
) -> list[R]:
    """The result of a request for each item, made side by side if any place is distant."""
    stores = (location.store for location in places)
    return next((store for store in stores if store.distant), Disk()).each(request, items)


Place = str | os.PathLike[str] | Location
