"""Writing a file to HDFS while a DataNode is dead.

The NameNode goes on offering such a node for ten minutes. Java's client then asks for other nodes,
but hdfs-native cannot, and fails. So we start the file again, which draws new ones.
"""

from __future__ import annotations

import contextlib
import errno
import io
import shutil
import tempfile
import time
from collections.abc import Callable
from typing import Any

PAUSES = tuple(number**2 / 100 for number in range(22))
"""Seconds between tries. They add up to more than the 30 after which a node counts as stale."""

MOST_IN_MEMORY, MOST_KEPT = 4 << 20, 1 << 30
"""Limits on the copy, in bytes. A larger file is written again only if its task is retried."""

_MAY_PASS = errno.EIO, errno.ECONNABORTED


class Rewriting(io.RawIOBase):
    """A file that keeps a copy of its content until it is closed. `create` must overwrite."""

    def __init__(self, create: Callable[[], io.RawIOBase]) -> None:
        self._create, self._pauses = create, list(PAUSES)
        self._copy = tempfile.SpooledTemporaryFile(MOST_IN_MEMORY)  # noqa: SIM115
        self._failed = True  # so that there is nothing to close if the next line raises
        self._file = create()
        self._failed = False

    def writable(self) -> bool:
        return True

    def write(self, content: Any) -> int:
        content = bytes(content)
        self._persist(lambda: self._file.write(content))
        if not self._copy.closed and not self._keep(content):
            with contextlib.suppress(OSError):  # it may hold what it could not flush
                self._copy.close()
        return len(content)

    def close(self) -> None:
        if not self.closed:
            super().close()
            with contextlib.closing(self._copy):
                if not self._failed:
                    self._persist(lambda: self._file.close())

    def _keep(self, content: bytes) -> bool:
        try:
            self._copy.write(content)
            self._copy.flush()
        except OSError:  # the local disk is full, which need not stop a write to HDFS
            return False
        return self._copy.tell() <= MOST_KEPT

    def _persist(self, step: Callable[[], object]) -> None:
        """Take a step, after writing all that came before it to a new file if need be."""
        is_retry = False
        while True:
            try:
                if is_retry:
                    self._start_again()
                step()
                return
            except OSError as error:
                if error.errno not in _MAY_PASS or self._copy.closed or not self._pauses:
                    self._failed = True
                    raise
            time.sleep(self._pauses.pop(0))
            is_retry = True

    def _start_again(self) -> None:
        broken, self._file = self._file, self._create()
        with contextlib.suppress(OSError):  # now that it is replaced, this fails without waiting
            broken.close()
        self._copy.seek(0)
        try:
            shutil.copyfileobj(self._copy, self._file, 1 << 20)
        finally:
            self._copy.seek(0, io.SEEK_END)
