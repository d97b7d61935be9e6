"""An object store such as S3, or any other fsspec file system, which is treated as one."""

from __future__ import annotations

import contextlib
import errno
import functools
import inspect
import posixpath
import re
from collections.abc import Callable, Collection, Iterator
from typing import IO, Any, TypeVar

from mrcore.stores import remote
from mrcore.stores.distant import DistantStore, stat_of
from mrcore.stores.lease import Lease
from mrcore.stores.store import Stat, is_hidden
from mrcore.stores.url_secrets import shown_url

T = TypeVar("T")

_NOT_AS_EXPECTED = (404, 409, 412)
"""S3's answers to a conditional write when the object is gone, is being written, or has changed."""

_checks_conditions: dict[tuple[Any, str], bool] = {}
"""By file system and bucket. Some servers that speak S3 ignore a condition, or refuse any."""


class ObjectStore(DistantStore):
    renames = False
    has_empty_folders = False

    @property
    def splittable(self) -> bool:  # type: ignore[override]
        return not remote.has_one_handle(self.fs)

    def server(self) -> str:
        options = self.options()
        options |= options.get("client_kwargs") or {}
        names = (options.get(name) for name in ("endpoint_url", "account_name", "host"))
        return f"{min(remote.protocols(self.fs))} {next(filter(None, names), '')}".rstrip("/")

    def name(self, path: str) -> str:
        """Without a query, which may be an object's version or a web address's signature."""
        query = r"\?\w+=[^/]*$" if self.has_folders(path) else r"[?#]|;\w+="
        return posixpath.basename(re.split(query, path)[0])

    def check_can_resume(self, folder: str, user: str) -> None:
        shown = shown_url(self.url(folder))
        raise ValueError(f"{user} needs a folder on a disk or on HDFS, not {shown}.")

    def has_folders(self, path: str) -> bool:
        return not path.startswith(("http://", "https://"))

    def stat_if_file(self, path: str) -> Stat | None:
        return super().stat_if_file(path) if self.has_folders(path) else self.stat(path)

    def walk(self, path: str, skip: tuple[str, ...], skipped: set[str]) -> dict[str, Stat]:
        self.fs.invalidate_cache()
        files, prefix = {}, posixpath.join(path, "")
        for key, info in self.ask(self.fs.find, path, detail=True).items():
            *folders, last = key.removeprefix(prefix).split("/")
            # Some tools mark a folder with an empty object: `name/`, or `name_$folder$`.
            marker = not last or last.endswith("_$folder$") or info["type"] == "directory"
            if marker or not key.startswith(prefix):
                continue
            if hidden := [at for at, name in enumerate(folders) if is_hidden(name, skip)]:
                skipped.add("/".join(folders[: hidden[0] + 1]) + "/")
            else:
                files[key.removeprefix(prefix)] = stat_of(info)
        return files

    def copy_if_read_once(
        self, path: str, size: int, gzipped: bool, copy: Callable[[IO[bytes]], T]
    ) -> T | None:
        if self.has_folders(path) or (size and self.ask(self._serves_ranges, path)):
            return None

        def download(path: str) -> T:
            # Some servers label a .gz file as if they had compressed it for the transfer.
            with self.fs.open(path, block_size=0, size=1, auto_decompress=not gzipped) as stream:
                return copy(stream)

        return self.ask(download, path)

    def _serves_ranges(self, path: str) -> bool:
        with self.fs.open(path, cache_type="none") as file:
            try:
                file.seek(1)
                return len(file.read(1)) == 1
            except ValueError:
                return False

    def make_folder(self, path: str, private: bool = False) -> None:
        if not self.fs.async_impl:  # on a real object store, this could make a bucket
            self.fs.makedirs(path, exist_ok=True)

    def remove_all(self, folder: str, names: Collection[str]) -> None:
        """S3 can refuse some of the deletes in a request that succeeds, and s3fs does not tell."""
        if not names:
            return
        paths = [posixpath.join(folder, name) for name in names]
        try:
            remote.request(self.fs, lambda: self.fs.rm(paths))
        except FileNotFoundError:  # another job has deleted some
            super().remove_all(folder, names)
        if left := sorted(self.walk(folder, (), set()).keys() & names):
            cause = f"the store refused to delete {len(left)} of the files, such as {left[0]!r}"
            cause += ". Until they are deleted, other programs will read them too"
            raise PermissionError(errno.EACCES, cause)

    @contextlib.contextmanager
    def lock(self, path: str, waiting: str | None = None) -> Iterator[None]:
        with Lease(self, posixpath.dirname(path)):
            yield

    def write_if(
        self, path: str, content: bytes, expected: bytes | None, draft: str, like: str | None = None
    ) -> bool:
        """By the store's own conditional write where it has one, and else under a lease."""
        if hasattr(self.fs, "call_s3") and self._s3_checks_conditions(draft):
            return self._write_to_s3_if(path, content, expected)
        if expected is None and self._creates_atomically():
            try:
                self.ask(self._create, path, content=content)
            except FileExistsError:
                return False
            return True
        with Lease(self, posixpath.dirname(path)) as lease:
            if self._read_if_present(path) != expected:
                return False
            lease.renew()
            with self.open(path, "wb") as file:
                file.write(content)
        return True

    def _creates_atomically(self) -> bool:
        """Google's and Azure's clients pass `mode="create"` on as a condition."""
        if not remote.protocols(self.fs) & {"gs", "abfs"}:
            return False
        return "mode" in inspect.signature(self.fs._pipe_file).parameters

    def _create(self, path: str, content: bytes) -> None:
        self.fs.pipe_file(path, content, mode="create")

    def _write_to_s3_if(self, path: str, content: bytes, expected: bytes | None) -> bool:
        condition = {"IfNoneMatch": "*"}
        if expected is not None:
            try:  # the tag comes first, so a change after it is seen here or by the server
                condition = {"IfMatch": self.ask(self.fs.info, path)["ETag"]}
            except FileNotFoundError:
                return False
            if self._read_if_present(path) != expected:
                return False
        put = functools.partial(self._put_to_s3, refusals=_NOT_AS_EXPECTED)
        return self.ask(put, path, Body=content, **condition) is None

    def _s3_checks_conditions(self, draft: str) -> bool:
        """Whether the server refuses to write over a draft under either false condition."""
        place = self.fs, self.fs.split_path(draft)[0]
        if place not in _checks_conditions:
            put = functools.partial(self.ask, self._put_to_s3, draft, Body=b"")
            put(refusals=())
            conditions = {"IfNoneMatch": "*"}, {"IfMatch": f'"{"0" * 32}"'}
            answers = [put(refusals=(400, 412, 501), **condition) for condition in conditions]
            _checks_conditions[place] = answers == [412, 412]
        return _checks_conditions[place]

    def _put_to_s3(self, path: str, refusals: Collection[int], **arguments: Any) -> int | None:
        """None if the object was written, or the status if that is one of the `refusals`."""
        bucket, key, _ = self.fs.split_path(path)
        try:
            self.fs.call_s3("put_object", Bucket=bucket, Key=key, **self.fs.req_kw, **arguments)
        except OSError as error:
            if (status := remote.status_of(error.__cause__ or error)) not in refusals:
                raise
            return status
        finally:
            self.fs.invalidate_cache(path)
        return None
