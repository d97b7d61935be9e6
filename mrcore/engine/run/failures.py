"""How an attempt failed, as an error that can travel from any worker to the driver."""

from __future__ import annotations

import errno

from mrcore.engine.run.collaborators import ErrorText
from mrcore.errors import Error, FieldError, HostFault


class DiskFull(HostFault):
    """There is no room for scratch files or output."""

    def __init__(self, error: OSError) -> None:
        place = f" at {error.filename}" if error.filename else ""
        cause = f"The disk is full{place}"
        if error.errno == errno.EDQUOT:
            cause = f"A quota is used up{place} ({error.strerror})"
        super().__init__(
            f"{cause}. Free some space, or give Engine(work_dir=) or the output another disk."
        )


def is_disk_full(error: BaseException) -> bool:
    return isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT)


def as_failure(error: BaseException, text: ErrorText) -> Error:
    """The error to raise if the task is given up. Only a `JobError` is worth another attempt."""
    if isinstance(error, OSError) and is_disk_full(error):
        return DiskFull(error)
    if isinstance(error, Error) and type(error) not in (Error, FieldError):
        return error  # such as bad input, which is no fault of the code that it passed through
    return text.describe(error)
