"""A local or mounted disk. It needs no import of fsspec."""

from __future__ import annotations

import contextlib
import errno
import functools
import glob
import logging
import os
import posixpath
import shutil
import stat
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import IO, Any, TypeVar

from mrcore.errors import Error
from mrcore.stores.store import Access, Stat, Store, is_hidden

T = TypeVar("T")

_NO_LOCKS = (errno.ENOLCK, errno.ENOSYS, errno.ENOTSUP)
"""What some network file systems answer."""

_CURRENT_FOLDER = -100
_SWAP_NAMES = 2
"""Linux's AT_FDCWD, and the flag that is RENAME_EXCHANGE there and RENAME_SWAP on macOS."""


@dataclass(frozen=True)
class Disk(Store):
    distant = False
    renames = True

    @property
    def fs(self) -> Any:
        import fsspec

        return fsspec.filesystem("file")

    def url(self, path: str) -> str:
        return path

    def local_path(self, path: str) -> str:
        return path

    def target(self, path: str) -> str:
        """A write goes through a link, and does not replace it."""
        return os.path.realpath(path).replace(os.sep, "/")

    def open(self, path: str, mode: str, until: int | None = None) -> IO[bytes]:
        return open(path, mode)

    def read(self, path: str, start: int = 0, stop: int | None = None) -> bytes:
        with open(path, "rb") as file:
            file.seek(start)
            return file.read(-1 if stop is None else stop - start)

    def exists(self, path: str) -> bool:
        return os.path.lexists(path)

    def is_folder(self, path: str) -> bool:
        return os.path.isdir(path)

    def stat(self, path: str) -> Stat:
        found = os.stat(path)
        return Stat(found.st_size, f"{found.st_mtime_ns}-{found.st_ino}")

    def names(self, path: str) -> list[str]:
        with os.scandir(path) as entries:
            return [entry.name + "/" if entry.is_dir() else entry.name for entry in entries]

    def walk(
        self, path: str, skip: tuple[str, ...], skipped: set[str], below: str = ""
    ) -> dict[str, Stat]:
        files = {}
        with os.scandir(posixpath.join(path, below) if below else path) as entries:
            for entry in list(entries):
                name = below + entry.name
                if not entry.is_dir():
                    # An editor's lock is a hidden link to nowhere.
                    if not entry.name.startswith(skip) or os.path.exists(entry.path):
                        files[name] = self.stat(entry.path)
                elif is_hidden(entry.name, skip):
                    skipped.add(name + "/")
                else:
                    files |= self.walk(path, skip, skipped, name + "/")
        return files

    def glob(self, folder: str, pattern: str) -> list[str]:
        return glob.glob(os.path.join(glob.escape(folder), pattern), recursive=True)

    def copy_if_read_once(
        self, path: str, size: int, gzipped: bool, copy: Callable[[IO[bytes]], T]
    ) -> T | None:
        if stat.S_ISREG(os.stat(path).st_mode):
            return None
        with open(path, "rb") as stream:
            return copy(stream)

    def access(self, path: str) -> Access | None:
        if sys.platform == "win32":
            return None
        found = os.stat(path)
        owner, has_group_alone = _user(found.st_uid, found.st_gid)
        rights = found.st_mode | (0 if has_group_alone else found.st_mode >> 3)
        return Access(owner, bool(rights & stat.S_IWOTH), bool(rights & stat.S_IXOTH))

    def make_folder(self, path: str, private: bool = False) -> None:
        os.makedirs(path, mode=0o700 if private else 0o777, exist_ok=True)

    def rename(self, source: str, target: str) -> None:
        (os.rename if os.path.isdir(source) else os.replace)(source, target)

    def remove(self, path: str) -> None:
        if os.path.isdir(path) and not os.path.islink(path):
            shutil.rmtree(path, ignore_errors=True)
        else:
            with contextlib.suppress(FileNotFoundError):
                os.remove(path)

    def sync(self, paths: Sequence[str]) -> None:
        if len(paths) < 8:
            for path in paths:
                _sync(path)
            return
        with ThreadPoolExecutor(8) as threads:  # so that the disk can do many in one flush
            list(threads.map(_sync, paths))

    def copy_access(self, model: str, path: str) -> None:
        wanted, found = os.stat(model), os.stat(path)
        mode = stat.S_IMODE(wanted.st_mode)
        if wanted.st_uid != found.st_uid:
            with contextlib.suppress(OSError):  # only root can give a file away
                os.chown(path, wanted.st_uid, -1)
        if wanted.st_gid != found.st_gid:
            try:
                os.chown(path, -1, wanted.st_gid)
            except OSError:  # we are not in that group, and ours must not get its rights
                mode = mode & ~stat.S_IRWXG | (mode & stat.S_IRWXO) << 3
        if sys.platform == "linux":
            for name in "system.posix_acl_access", "system.posix_acl_default":
                with contextlib.suppress(OSError):  # most files have no access list
                    os.setxattr(path, name, os.getxattr(model, name))
        os.chmod(path, mode)

    def check_replaceable(self, path: str) -> None:
        if os.path.isdir(path):
            if os.path.ismount(path) or path == os.getcwd():
                raise Error(f"{path} cannot be replaced by the output. Name a folder inside it.")
        elif os.path.exists(path) and not os.path.isfile(path):
            raise Error(
                f"{path} is a pipe or a device. "
                "Even overwrite=True will not replace it: write to a file."
            )

    def folds_names(self, folder: str) -> bool:
        parent, name = os.path.split(folder)
        return sys.platform == "darwin" or os.path.lexists(os.path.join(parent, name.upper()))

    def exchange(self, one: str, other: str) -> bool:
        if os.name != "posix":
            return False
        import ctypes

        library, first, second = ctypes.CDLL(None), os.fsencode(one), os.fsencode(other)
        if hasattr(library, "renameat2"):
            here = _CURRENT_FOLDER
            return bool(library.renameat2(here, first, here, second, _SWAP_NAMES) == 0)
        if hasattr(library, "renamex_np"):
            return bool(library.renamex_np(first, second, _SWAP_NAMES) == 0)
        return False

    def link(self, source: str, target: str) -> None:
        try:
            os.link(source, target)
        except OSError:  # Linux may refuse a link to another user's file
            shutil.copy2(source, target)
            self.copy_access(source, target)
            _sync(target)

    def _rename_if_free(self, source: str, target: str) -> bool:
        try:
            os.link(source, target)
        except FileExistsError:
            return False
        except OSError:  # FAT and some network disks have no hard links
            with self.lock(source.rsplit("/", 2)[0] + "/.mrcore-new-file.lock"):
                if os.path.lexists(target):
                    return False
                os.rename(source, target)
        self.remove(source)
        return True

    def _try_to_lock(self, path: str) -> Callable[[], None] | None:
        descriptor = os.open(path, os.O_RDWR | os.O_CREAT, 0o666)

        def free() -> None:
            try:
                os.remove(path)  # which fails on Windows, as the file is open
            finally:
                os.close(descriptor)

        try:
            if sys.platform == "win32":
                import msvcrt

                msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
            else:
                import fcntl

                fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            # The last holder may have deleted the file since it was opened here.
            if os.path.samestat(os.fstat(descriptor), os.stat(path)):
                return free
        except (BlockingIOError, PermissionError, FileNotFoundError):
            pass
        except OSError as error:
            if error.errno not in _NO_LOCKS:
                os.close(descriptor)
                raise
            message = "The disk of %s has no locks. Let only one job write there at a time."
            logging.getLogger("mrcore").warning(message, path)
            return free
        os.close(descriptor)
        return None


@functools.cache
def _user(user_id: int, group_id: int) -> tuple[str, bool]:
    """The user's name, and whether the group is theirs alone, as most Linux systems make one."""
    import grp
    import pwd

    name, alone = str(user_id), False
    with contextlib.suppress(KeyError):  # in a container, an id may have no name
        name = pwd.getpwuid(user_id).pw_name
        group = grp.getgrgid(group_id)
        alone = group.gr_name == name and set(group.gr_mem) <= {name}
    return name, alone


def _sync(path: str) -> None:
    if os.name == "nt" and os.path.isdir(path):  # Windows cannot open a folder
        return
    try:
        descriptor = os.open(path, os.O_RDWR if os.name == "nt" else os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
    except OSError:
        if not os.path.isdir(path):  # some file systems sync only files
            raise
