"""Requests to a remote store: failures that are named, retried if they may pass, and ranged reads.

Each store's client has errors of its own. Here they all become an `OSError` with an `errno`, which
is how the layers above tell a failure of transport or permission from bad data.
"""

from __future__ import annotations

import contextlib
import errno
import http
import io
import re
import shutil
import tempfile
import threading
import time
from collections.abc import Callable
from typing import IO, Any, TypeVar

from mrcore.errors import Error
from mrcore.stores.url_secrets import redact

T = TypeVar("T")

PAUSES = (0.1, 0.2, 0.4, 0.8, 1.6, 3.2)
"""Seconds between the tries of one request."""

PATIENCE = 10.0
"""After this many seconds there is no third try, as the client has done its own retries."""

READ_AHEAD = 8 << 20
_LEAST_READ = 64 << 10

_KEPT_AS_THEY_ARE = (IsADirectoryError, NotADirectoryError, PermissionError, FileExistsError)

_ONE_HANDLE = {"tar", "ftp", "libarchive"}
"""These file systems give all their users one file handle or connection."""
_one_handle_lock = threading.RLock()


def request(system: Any, call: Callable[[], T]) -> T:
    """The result of a call to the file system, which is repeated while its failure may pass."""
    started, pauses = time.monotonic(), list(PAUSES)
    while True:
        try:
            with _one_handle_lock if has_one_handle(system) else contextlib.nullcontext():
                return call()
        except Error:
            raise
        except Exception as error:
            cause = _real_cause(error, system)
            tired = len(pauses) < len(PAUSES) and time.monotonic() - started > PATIENCE
            if tired or not pauses or not _may_pass(cause):
                raise _named(cause) from None
        time.sleep(pauses.pop(0))


def has_one_handle(system: Any) -> bool:
    return system is not None and bool(protocols(system) & _ONE_HANDLE)


def protocols(system: Any) -> set[str]:
    return {system.protocol} if isinstance(system.protocol, str) else set(system.protocol)


def _real_cause(error: Exception, system: Any) -> BaseException:
    """fsspec's HTTP calls every failure a missing file, and s3fs hides the status too."""
    cause = error.__cause__
    if cause is None or type(error).__module__ != "builtins":
        return error
    return cause if status_of(cause) or "http" in protocols(system) else error


def status_of(error: BaseException) -> int | None:
    """The HTTP status, from wherever aiohttp, gcsfs, Azure or botocore keeps it."""
    response = getattr(error, "response", None)
    if isinstance(response, dict):
        status = response.get("ResponseMetadata", {}).get("HTTPStatusCode")
    else:
        names = (name for name in ("status", "status_code", "code") if hasattr(error, name))
        status = getattr(error, next(names, ""), None)
    return status if isinstance(status, int) and 400 <= status < 600 else None


def _may_pass(error: BaseException) -> bool:
    if status := status_of(error):
        return status in (408, 429, 500, 502, 503, 504)
    names = " ".join(kind.__name__ for kind in type(error).__mro__)
    return bool(re.search("Connection|Timeout|Payload", names)) and "SSL" not in names


def _named(cause: BaseException) -> OSError:
    status = status_of(cause)
    if status in (404, 410) or (not status and isinstance(cause, FileNotFoundError)):
        return FileNotFoundError(errno.ENOENT, "there is no such file or folder")
    if not status:
        if isinstance(cause, _KEPT_AS_THEY_ARE):
            return type(cause)(cause.errno or errno.EACCES, redact(cause.strerror or str(cause)))
        code = getattr(cause, "errno", None)
        detail = f"{type(cause).__name__}: {cause}".removesuffix(": ")
        if type(cause) is OSError and cause.strerror:  # the class adds nothing
            detail = cause.strerror
        full = code in (errno.ENOSPC, errno.EDQUOT)
        return OSError(code if full else errno.EIO, redact(f"a request failed ({detail})"))
    phrase = next((known.phrase for known in http.HTTPStatus if known == status), "")
    words = f"the server answered {status} {phrase}".strip()
    if isinstance(response := getattr(cause, "response", None), dict):
        words += (
            f" ({': '.join(response.get('Error', {}).get(k, '') for k in ('Code', 'Message'))})"
        )
    codes = {400: errno.EINVAL, 401: errno.EACCES, 403: errno.EACCES}
    return OSError(codes.get(status, errno.EIO), redact(words))


def read_range(system: Any, path: str, start: int, stop: int | None) -> bytes:
    from fsspec.implementations.arrow import ArrowFSWrapper

    # From the start of a file, this wrapper would open a stream that cannot tell its position.
    options = {"seekable": True} if isinstance(system, ArrowFSWrapper) else {}
    # S3 refuses any range of an empty object, so the whole is asked for as such.
    return bytes(
        request(system, lambda: system.cat_file(path, start=start or None, end=stop, **options))
    )


def open_for_reading(system: Any, path: str, size: Callable[[], int], until: int) -> IO[bytes]:
    """A stream that no other reader shares. It reads ahead no further than `until`."""
    if has_one_handle(system):
        return request(system, lambda: _private_copy(system, path))
    if "zip" in protocols(system):  # each range would be unpacked from the member's start
        return request(system, lambda: system.open(path, "rb"))  # type: ignore[no-any-return]
    return io.BufferedReader(_Ranges(system, path, size(), until))


def _private_copy(system: Any, path: str) -> IO[bytes]:
    copy = tempfile.TemporaryFile()  # noqa: SIM115
    with system.open(path, "rb") as shared:
        shutil.copyfileobj(shared, copy, 1 << 20)
    copy.seek(0)
    return copy


class _Ranges(io.RawIOBase):
    """A remote file, read by a request for each range, so a failure costs only that range."""

    def __init__(self, system: Any, path: str, size: int, until: int) -> None:
        self.system, self.path, self.size, self.until = system, path, size, until
        self.position = self.held_start = 0
        self.held = b""

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        origins = {io.SEEK_SET: 0, io.SEEK_CUR: self.position, io.SEEK_END: self.size}
        self.position = origins[whence] + offset
        return self.position

    def readinto(self, buffer: Any) -> int:
        if self.position >= self.size:
            return 0
        if not 0 <= self.position - self.held_start < len(self.held):
            ahead = min(READ_AHEAD, max(self.until - self.position, 0) + _LEAST_READ)
            stop = min(self.position + max(len(buffer), ahead), self.size)
            self.held = read_range(self.system, self.path, self.position, stop)
            self.held_start = self.position
            if len(self.held) != stop - self.position:
                sizes = f"{len(self.held):,} bytes for a range of {stop - self.position:,}"
                raise OSError(errno.EIO, f"the server sent {sizes}. Is it still being written?")
        piece = memoryview(self.held)[self.position - self.held_start :][: len(buffer)]
        memoryview(buffer).cast("B")[: len(piece)] = piece
        self.position += len(piece)
        return len(piece)


def web_options(options: dict[str, Any]) -> dict[str, Any]:
    """The user's options for HTTP, over defaults that suit large files."""
    import aiohttp

    # aiohttp allows five minutes for a whole request. Here only silence ends one.
    timeout = aiohttp.ClientTimeout(total=None, sock_connect=30, sock_read=120)
    given = options.get("client_kwargs") or {}
    headers = {"Accept-Encoding": "identity", **(given.get("headers") or {})}
    return options | {"client_kwargs": {"timeout": timeout, **given, "headers": headers}}
