"""The lock by which threads and processes take turns at a file or folder."""

from __future__ import annotations

import contextlib
import errno
import logging
import os
import sys
import time
from collections.abc import Callable, Iterator

from mrcore.stores.storage import Location, Place
from mrcore.stores.termination import cleaning_up_on_sigterm

_NO_LOCKS = (errno.ENOLCK, errno.ENOSYS, errno.ENOTSUP)
"""What some network file systems answer."""

log = logging.getLogger("mrcore")


@contextlib.contextmanager
def locked(path: Place, *, waiting: str | None = None) -> Iterator[None]:
    """Hold the lock that a file on a disk or on HDFS stands for.

    It is freed if its holder is killed: on a disk at once, and on HDFS after a minute. The file is
    there only while the lock is held. `waiting` is logged if another holder has it. Inside the
    block, SIGTERM cleans up as Ctrl-C does.
    """
    file = Location.of(path)
    if file.on_a_store:
        raise ValueError(f"A lock needs a disk or HDFS, and {file} is on neither.")
    try_to_lock = file.remote.try_to_lock if file.on_hdfs else _try_to_lock
    with cleaning_up_on_sigterm():
        while (free := try_to_lock(file.path)) is None:
            if waiting:
                log.warning("%s", waiting)
                waiting = None
            time.sleep(0.25 if file.on_hdfs else 0.02)
        try:
            yield
        finally:
            with contextlib.suppress(OSError):
                free()


def _try_to_lock(path: str) -> Callable[[], None] | None:
    """Take the lock, and return what frees it. None if it is held."""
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
        log.warning("The disk of %s has no locks. Let only one job write there at a time.", path)
        return free
    os.close(descriptor)
    return None
