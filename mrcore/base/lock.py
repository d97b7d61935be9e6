"""The lock by which threads and processes take turns at a file or folder."""

from __future__ import annotations

import contextlib
import errno
import logging
import os
import sys
import time
from collections.abc import Iterator

from mrcore.base.termination import cleaning_up_on_sigterm

_NO_LOCKS = (errno.ENOLCK, errno.ENOSYS, errno.ENOTSUP)
"""What some network file systems answer."""

log = logging.getLogger("mrcore")


@contextlib.contextmanager
def locked(path: str | os.PathLike[str], *, waiting: str | None = None) -> Iterator[None]:
    """Hold the lock that a local file stands for. It is freed if its holder is killed.

    The file is there only while the lock is held. `waiting` is logged if another holder has it.
    Inside the block, SIGTERM cleans up as Ctrl-C does.
    """
    with cleaning_up_on_sigterm():
        while (descriptor := _try_to_lock(path)) is None:
            if waiting:
                log.warning("%s", waiting)
                waiting = None
            time.sleep(0.02)
        try:
            yield
        finally:
            with contextlib.suppress(OSError):  # Windows does not delete a file that is open
                os.remove(path)
            os.close(descriptor)


def _try_to_lock(path: str | os.PathLike[str]) -> int | None:
    descriptor = os.open(path, os.O_RDWR | os.O_CREAT, 0o666)
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        # The last holder may have deleted the file since it was opened here.
        if os.path.samestat(os.fstat(descriptor), os.stat(path)):
            return descriptor
    except (BlockingIOError, PermissionError, FileNotFoundError):
        pass
    except OSError as error:
        if error.errno not in _NO_LOCKS:
            os.close(descriptor)
            raise
        log.warning("The disk of %s has no locks. Let only one job write there at a time.", path)
        return descriptor
    os.close(descriptor)
    return None
