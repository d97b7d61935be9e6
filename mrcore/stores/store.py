"""What a place that keeps files can do. Only this package knows which kind a path is on."""

from __future__ import annotations

import contextlib
import logging
import os
import posixpath
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import IO, Any, ClassVar, NamedTuple, TypeVar

T = TypeVar("T")
R = TypeVar("R")


class Stat(NamedTuple):
    size: int
    stamp: str | None
    """Changes whenever the content does. None if the store cannot tell."""


class Block(NamedTuple):
    """A range of a file's bytes, and the hosts that hold a copy of it."""

    start: int
    stop: int
    hosts: tuple[str, ...]


class Access(NamedTuple):
    """Who may use a file or folder."""

    owner: str
    others_write: bool
    others_enter: bool
    """For a folder: whether other users can reach what is in it."""


def token() -> str:
    """A name that no other job, attempt or commit has."""
    return os.urandom(8).hex()


def is_hidden(name: str, starts: tuple[str, ...]) -> bool:
    """Spark names columns `_c0` and so on, so `_c0=a` is a partition, and not hidden."""
    return name.startswith(starts) and not (name.startswith("_") and "=" in name)


class Store(ABC):
    """A disk, an object store or HDFS. `Location` pairs a store with a path.

    A failure is an `OSError`. The defaults are for a store that lacks the feature.
    """

    distant: ClassVar[bool]
    """Whether requests cross a network. Then they are slow, and every host sees the same files."""

    renames: ClassVar[bool]
    """Whether a rename is atomic and copies nothing, and a lock lasts as long as its holder.

    Only this package asks. Others use `Staging` and `publish`.
    """

    has_empty_folders: ClassVar[bool] = True
    """False where a folder is there only while it holds a file."""

    open_cost: ClassVar[int] = 2 << 10
    """What opening a file costs, in bytes that could be read meanwhile."""

    splittable: bool = True
    """Whether several tasks can read parts of one file at the same time."""

    fs: Any
    """The fsspec file system."""

    # Paths

    @abstractmethod
    def url(self, path: str) -> str:
        """The path with its scheme. It may hold secrets."""

    def server(self) -> str:
        """What tells the store from others that have the same paths, whoever signs in."""
        return ""

    def local_path(self, path: str) -> str | None:
        """The path by which the operating system opens the file, if there is one."""
        return None

    def name(self, path: str) -> str:
        return posixpath.basename(path)

    def target(self, path: str) -> str:
        """Where a write to this path goes. Raises if the store cannot write such a path."""
        return path

    def has_folders(self, path: str) -> bool:
        """False for a web address, below which there is nothing to look for."""
        return True

    def options(self) -> dict[str, Any] | None:
        """The `storage_options` that reach this store."""
        return None

    # Failures

    def is_failure(self, error: BaseException) -> bool:
        """Whether a request to the store can end in this error."""
        return isinstance(error, OSError)

    def is_final(self, error: OSError) -> bool:
        """Whether another attempt at the read that raised this error would fail too."""
        return isinstance(error, FileNotFoundError | PermissionError | IsADirectoryError)

    def advice_for(self, error: OSError) -> str | None:
        return None

    def may_yet_succeed(self, error: BaseException) -> bool:
        """Whether a request that ended in this error may still be on its way to the store."""
        return False

    def check_can_resume(self, folder: str, user: str) -> None:  # noqa: B027
        """Refuse a folder for a journal, which needs appends, renames and lasting locks."""

    # Reading

    @abstractmethod
    def open(self, path: str, mode: str, until: int | None = None) -> IO[bytes]: ...

    @abstractmethod
    def read(self, path: str, start: int = 0, stop: int | None = None) -> bytes: ...

    @abstractmethod
    def exists(self, path: str) -> bool: ...

    @abstractmethod
    def is_folder(self, path: str) -> bool: ...

    def is_file(self, path: str) -> bool:
        """Whether anything but a folder is there."""
        return self.exists(path) and not self.is_folder(path)

    @abstractmethod
    def stat(self, path: str) -> Stat: ...

    def stat_if_file(self, path: str) -> Stat | None:
        """A shortcut for a store that may refuse to list. None if it is not plainly a file."""
        return None

    @abstractmethod
    def names(self, path: str) -> list[str]: ...

    @abstractmethod
    def walk(self, path: str, skip: tuple[str, ...], skipped: set[str]) -> dict[str, Stat]: ...

    @abstractmethod
    def glob(self, folder: str, pattern: str) -> list[str]:
        """The paths that match a pattern below a folder."""

    def copy_if_read_once(
        self, path: str, size: int, gzipped: bool, copy: Callable[[IO[bytes]], T]
    ) -> T | None:
        """The result of `copy` for a pipe or a download that cannot be read in ranges."""
        return None

    def access(self, path: str) -> Access | None:
        """None if the store has no owners and modes."""
        return None

    def block_size(self, path: str) -> int | None:
        return None

    def blocks(self, path: str) -> list[Block]:
        return []

    def each(self, request: Callable[[T], R], items: Sequence[T]) -> list[R]:
        """The result of a request for each item. A distant store is asked side by side."""
        if not self.distant or len(items) < 2:
            return list(map(request, items))
        with ThreadPoolExecutor(32) as threads:
            return list(threads.map(request, items))

    # Writing

    @abstractmethod
    def make_folder(self, path: str, private: bool = False) -> None: ...

    @abstractmethod
    def rename(self, source: str, target: str) -> None:
        """Move a file over any file at the target, or a folder to a free name."""

    @abstractmethod
    def remove(self, path: str) -> None: ...

    def move_without_copying(self, source: str, target: str) -> bool:
        """Move a file or a whole folder to a free name. False if the caller must copy it."""
        if self.renames:
            self.fs.mv(source, target)
        return self.renames

    def remove_all(self, folder: str, names: Collection[str]) -> None:
        """Delete these files below a folder."""
        self.each(self.remove, [posixpath.join(folder, name) for name in names])

    def sync(self, paths: Sequence[str]) -> None:  # noqa: B027
        """Wait until these closed files, and the names in these folders, outlast a power cut."""

    def copy_access(self, model: str, path: str) -> None:  # noqa: B027
        """Give a file or folder the modes and the group of another."""

    def check_replaceable(self, path: str) -> None:  # noqa: B027
        """Refuse to replace what is neither a plain file nor a plain folder."""

    def folds_names(self, folder: str) -> bool:
        """Whether `É` and `é` are one name here. The folder's own name has small letters."""
        return False

    def close_abandoned(self, path: str) -> None:  # noqa: B027
        """Make all of a file readable, if its writer was killed while it was open."""

    def exchange(self, one: str, other: str) -> bool:
        """Swap the names of two folders in one atomic step. False if that cannot be done here."""
        return False

    def link(self, source: str, target: str) -> None:
        """Give a file a second name. Only a store that can `exchange` is asked."""
        raise NotImplementedError

    def write_if(
        self, path: str, content: bytes, expected: bytes | None, draft: str, like: str | None = None
    ) -> bool:
        """Write a small file in one step, unless it no longer holds what is `expected`.

        None expects no file. `draft` is a free path out of sight. The file gets the access of the
        one at `like`. This default is for a store that renames, where whoever replaces a file
        holds the lock on its folder.
        """
        with self.open(draft, "wb") as file:
            file.write(content)
        if like is not None:
            with contextlib.suppress(FileNotFoundError):
                self.copy_access(like, draft)
        self.sync([draft])
        if expected is None:
            if not self._rename_if_free(draft, path):
                return False
        elif self._read_if_present(path) == expected:
            self.rename(draft, path)
        else:
            return False
        self.sync([posixpath.dirname(path)])
        return True

    def _read_if_present(self, path: str) -> bytes | None:
        try:
            return self.read(path)
        except FileNotFoundError:
            return None

    def _rename_if_free(self, source: str, target: str) -> bool:
        raise NotImplementedError

    @contextlib.contextmanager
    def lock(self, path: str, waiting: str | None = None) -> Iterator[None]:
        """Hold the lock that a path stands for. `waiting` is logged if another holder has it."""
        while (free := self._try_to_lock(path)) is None:
            if waiting:
                logging.getLogger("mrcore").warning("%s", waiting)
                waiting = None
            time.sleep(0.25 if self.distant else 0.02)
        try:
            yield
        finally:
            with contextlib.suppress(OSError):
                free()

    def _try_to_lock(self, path: str) -> Callable[[], None] | None:
        """Take the lock, and return what frees it. None if it is held."""
        raise NotImplementedError
