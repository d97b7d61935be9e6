"""HDFS as an fsspec file system, on the client of the package hdfs-native, which needs no Java.

That package has such a class too. It cuts a path short at `#`, `?` or `;`, takes a failed request
for an empty folder, panics at a read past the end of a file, and hangs the child of a fork, which
is how Spark is started. This one behaves as a disk does.
"""

from __future__ import annotations

import contextlib
import datetime
import errno
import functools
import importlib.util
import io
import os
import posixpath
import re
import secrets
import time
import urllib.parse
from collections.abc import Callable, Iterator, Mapping
from typing import TYPE_CHECKING, Any

import fsspec

from mrcore.errors import Error
from mrcore.stores.hadoop_settings import NewFiles, new_files, over_site_settings
from mrcore.stores.hdfs_store import HdfsStore
from mrcore.stores.objects import ObjectStore
from mrcore.stores.rewriting import Rewriting
from mrcore.stores.store import Store

if TYPE_CHECKING:
    from hdfs_native import Client, FileStatus, FileWriter

_NEEDS_EXTRA = "HDFS needs `hdfs-native`. Install the extra: pip install 'mrpatterns[hdfs]'"

_READ_BY_THE_CLIENT = ("HADOOP_USER_NAME", "HADOOP_CONF_DIR", "HADOOP_HOME")

_ERRORS = {
    "is not a directory|ParentNotDirectoryException": errno.ENOTDIR,
    "AccessControlException": errno.EACCES,
    "FileNotFoundException": errno.ENOENT,
    "AlreadyBeingCreatedException|RecoveryInProgressException": errno.EAGAIN,
    "AlreadyExists|file already exists": errno.EEXIST,
    "Invalid path name|InvalidPathException": errno.EINVAL,
    "QuotaExceededException": errno.EDQUOT,
    "DataTransferError|data transfer error": errno.ECONNABORTED,
}
"""The client raises `RuntimeError` for most failures, and names the cause in its text."""

_CLASSES: dict[type, int] = {
    FileNotFoundError: errno.ENOENT,
    FileExistsError: errno.EEXIST,
    IsADirectoryError: errno.EISDIR,
    PermissionError: errno.EACCES,
}

_AROUND_THE_MESSAGE = re.compile(r'^RPCError\(".*?", "|(\n\t|\\n\\t)at .*', re.DOTALL)
"""The class and the stack of the NameNode's Java exception."""

_RECOVERY_SECONDS = 60.0
_RECOVERY_PAUSE = 4.0


def path_and_store(url: str, options: Mapping[str, Any]) -> tuple[str, Store]:
    """The options are Hadoop's settings, over those of HADOOP_CONF_DIR."""
    if importlib.util.find_spec("hdfs_native") is None:
        try:  # where Hadoop's libhdfs is installed, fsspec reaches HDFS through that
            system, path = fsspec.core.url_to_fs(url, **options)
            return path, ObjectStore(system)
        except OSError as error:
            raise Error(f"{_NEEDS_EXTRA} (pyarrow's own client says: {error})") from None
    namenode = urllib.parse.urlsplit(url).netloc
    if "@" in namenode:
        raise ValueError("An hdfs:// URL takes no user. Set HADOOP_USER_NAME.")
    settings = {name: _as_setting(value) for name, value in options.items()}
    return Hdfs._strip_protocol(url), HdfsStore(Hdfs(namenode, **settings))


def _as_setting(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


class Hdfs(fsspec.AbstractFileSystem):  # type: ignore[misc]
    """`namenode` is `host:port`, the name of a name service, or empty for `fs.defaultFS`."""

    protocol = "hdfs"
    root_marker = "/"
    cachable = False  # fsspec would keep one for each thread. They share a client instead.

    def __init__(self, namenode: str, **settings: str) -> None:
        super().__init__()
        self.namenode, self.settings = namenode, settings
        self._key = namenode, tuple(sorted(settings.items()))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Hdfs) and self._key == other._key

    def __hash__(self) -> int:
        return hash(self._key)

    @classmethod
    def _strip_protocol(cls, path: str) -> str:
        names = re.sub("^hdfs:(//[^/]*)?", "", path).split("/")
        return os.path.normpath("/" + "/".join(filter(None, names))).replace(os.sep, "/")

    def unstrip_protocol(self, name: str) -> str:
        return f"hdfs://{self.namenode}{self._strip_protocol(name)}"

    @contextlib.contextmanager
    def _client(self) -> Iterator[Client]:
        environment = tuple(map(os.environ.get, _READ_BY_THE_CLIENT))
        with _as_os_errors():
            yield _connect(*self._key, os.getpid(), environment)

    @functools.cached_property
    def _new_files(self) -> NewFiles:
        return new_files(over_site_settings(self.settings))

    def info(self, path: str, **_: Any) -> dict[str, Any]:
        with self._client() as client:
            return _described(client.get_file_info(self._strip_protocol(path)))

    def ls(self, path: str, detail: bool = True, **_: Any) -> list[Any]:
        with self._client() as client:
            found = list(map(_described, client.list_status(self._strip_protocol(path))))
        return found if detail else [info["name"] for info in found]

    def _type_of(self, path: str) -> str | None:
        try:
            return str(self.info(path)["type"])
        except (FileNotFoundError, NotADirectoryError):
            return None

    def exists(self, path: str, **_: Any) -> bool:
        return self._type_of(path) is not None

    def isdir(self, path: str) -> bool:
        return self._type_of(path) == "directory"

    def walk(self, path: str, *arguments: Any, **options: Any) -> Any:
        """For `glob`, which must not take a folder that it cannot list for an empty one."""
        options["on_error"] = _raise_unless_absent
        return super().walk(path, *arguments, **options)

    def modified(self, path: str) -> datetime.datetime:
        return datetime.datetime.fromtimestamp(self.info(path)["mtime"] / 1000, datetime.UTC)

    def cat_file(self, path: str, start: int | None = None, end: int | None = None) -> bytes:
        """The client does not read the last block of a file that is open for writing."""
        with self._client() as client:
            reader = client.read(self._strip_protocol(path))
            start, end = start or 0, len(reader) if end is None else min(end, len(reader))
            return reader.read_range(start, end - start) if start < end else b""

    def open(self, path: str, mode: str) -> io.RawIOBase:
        """To write ("wb"), to write a file that must be new ("xb"), or to append ("ab")."""
        if mode == "wb":
            return Rewriting(lambda: self._writer(path, mode))
        return self._writer(path, mode)

    def _writer(self, path: str, mode: str) -> _Writer:
        with self._client() as client:
            if mode == "ab":
                return _Writer(client.append(path), durable=True)
            from hdfs_native import WriteOptions

            options = WriteOptions(
                block_size=self._new_files.block_size,
                replication=self._new_files.replication,
                permission=0o666 & ~self._new_files.umask,
                overwrite=mode == "wb",
                create_parent=False,  # or an attempt that outlives its job would leave folders
            )
            return _Writer(client.create(path, options), durable=False)

    def makedirs(self, path: str, exist_ok: bool = True, private: bool = False) -> None:
        """As on a disk, only the last folder is `private`."""
        if private:
            self.makedirs(posixpath.dirname(path))
        mode = 0o700 if private else 0o777 & ~self._new_files.umask
        with self._client() as client:
            client.mkdirs(path, mode, create_parent=True)

    def mv(self, source: str, target: str, overwrite: bool = True) -> None:
        """One atomic rename, which can replace a file or an empty folder."""
        with self._client() as client:
            client.rename(source, target, overwrite=overwrite)

    def rm(self, path: str | list[str], recursive: bool = False) -> None:
        with self._client() as client:
            for each in [path] if isinstance(path, str) else path:
                client.delete(each, recursive)

    def copy_access(self, model: str, path: str) -> None:
        with self._client() as client:
            wanted, found = client.get_file_info(model), client.get_file_info(path)
            mode = wanted.permission
            if wanted.group != found.group:
                try:
                    with _as_os_errors():
                        client.set_owner(path, group=wanted.group)
                except PermissionError:  # our own group must not get the rights of that one
                    mode = mode & ~0o070 | (mode & 0o007) << 3
            if mode != found.permission:
                client.set_permission(path, mode)

    def close_abandoned(self, path: str) -> None:
        """Close a file that a killed writer may have left open, so that all of it can be read."""
        deadline = time.monotonic() + _RECOVERY_SECONDS
        with self._client() as client:
            while not client.recover_lease(path) and time.monotonic() < deadline:
                # To ask again starts the recovery afresh, so the DataNodes get time to finish it.
                time.sleep(_RECOVERY_PAUSE)

    def try_to_lock(self, path: str) -> Callable[[], None] | None:
        """Take the lock that a file stands for, and return what frees it. None if it is held.

        HDFS lets one client at a time write a file, under a lease that the client keeps renewing.
        To hold the lock is to have the file open. If the holder is killed, its lease runs out after
        a minute, and the NameNode lets the next client append.
        """
        try:
            file = self.open(path, "xb")
        except (FileExistsError, BlockingIOError):
            try:
                file = self.open(path, "ab")
            except (FileNotFoundError, FileExistsError, BlockingIOError):
                return None

        def free() -> None:
            # If the file were closed first, another could take the lock before the deletion.
            with contextlib.closing(file):
                self.mv(path, freed := f"{path}-{secrets.token_hex(8)}")
            self.rm(freed)

        return free


class _Writer(io.RawIOBase):
    """If it is `durable`, then after `flush` readers see all that was written."""

    def __init__(self, file: FileWriter, durable: bool) -> None:
        self._file, self._durable, self._unflushed = file, durable, False

    def writable(self) -> bool:
        return True

    def write(self, content: Any) -> int:
        self._unflushed = True
        with _as_os_errors():
            return self._file.write(bytes(content))

    def flush(self) -> None:
        if self._durable and self._unflushed:
            self._unflushed = False
            with _as_os_errors():
                self._file.hsync()

    def close(self) -> None:
        if not self.closed:
            super().close()
            with _as_os_errors():
                self._file.close()


@functools.cache
def _connect(namenode: str, settings: Any, process: int, environment: Any) -> Client:
    """One client for each process and environment. Dropping one after a fork would hang."""
    try:
        from hdfs_native import Client
    except ImportError:  # on a worker
        raise Error(_NEEDS_EXTRA) from None
    url = f"hdfs://{namenode}"
    whole = over_site_settings(dict(settings))  # the client follows no include, and expands no name
    few_tries = {"dfs.client.failover.max.attempts": "3"}
    try:
        # A client waits minutes for a NameNode to come back. A wrong address must fail sooner.
        impatient = Client(url, whole | few_tries | dict(settings))
    except RuntimeError as error:
        raise Error(
            f"No NameNode is known for {url}/ ({error}). Write hdfs://host:port/path, or set "
            "HADOOP_CONF_DIR to the folder of the cluster's settings."
        ) from None
    impatient.get_file_info("/")
    return Client(url, whole)


def _described(status: FileStatus) -> dict[str, Any]:
    return {
        "name": status.path,
        "type": "directory" if status.isdir else "file",
        "size": status.length,
        "mtime": status.modification_time,
        "block_size": status.blocksize,
        "owner": status.owner,
        "mode": status.permission,
    }


def _raise_unless_absent(error: OSError) -> None:
    if not isinstance(error, FileNotFoundError | NotADirectoryError):
        raise error


@contextlib.contextmanager
def _as_os_errors() -> Iterator[None]:
    try:
        yield
    except (RuntimeError, OSError) as error:
        text = str(error)
        codes = (code for sign, code in _ERRORS.items() if re.search(sign, text))
        code = next(codes, _CLASSES.get(type(error), errno.EIO))
        raise OSError(code, _AROUND_THE_MESSAGE.sub("", text).strip()) from None
