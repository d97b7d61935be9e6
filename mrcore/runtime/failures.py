"""How an attempt failed, as an error that can travel from any worker to the driver."""

from __future__ import annotations

import errno
import os
import traceback

from mrcore.base.errors import Error, HostFault, JobError
from mrcore.base.storage import redact

_ENGINE = os.path.dirname(os.path.dirname(__file__)) + os.sep
_LONGEST_RECORD = 500


class Stopped(HostFault):
    """The attempt is no longer wanted."""


class DiskFull(HostFault):
    """There is no room for scratch files or output."""

    def __init__(self, error: OSError) -> None:
        place = f" at {error.filename}" if error.filename else ""
        super().__init__(
            f"The disk is full{place}. Free some space, or give Engine(work_dir=) or the output "
            "another disk."
        )


def is_disk_full(error: BaseException) -> bool:
    return isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT)


def as_failure(error: BaseException) -> Error:
    """The error to raise if the task is given up. Only a `JobError` is worth another attempt."""
    if isinstance(error, Error):
        return error
    if isinstance(error, OSError) and is_disk_full(error):
        return DiskFull(error)
    message = f"{type(error).__name__}: {error}"
    record = getattr(error, "mr_record", None)
    if record is not None:
        text = repr(record)
        cut = "..." if len(text) > _LONGEST_RECORD else ""
        message += f", on {text[:_LONGEST_RECORD]}{cut}"
    return JobError(redact(message), traceback=redact(_user_traceback(error)), record=record)


def _user_traceback(error: BaseException) -> str:
    """The traceback without the engine's own frames, unless those are all there are."""
    trace = traceback.TracebackException.from_exception(error)
    theirs = [frame for frame in trace.stack if not frame.filename.startswith(_ENGINE)]
    trace.stack[:] = theirs or trace.stack
    return "".join(trace.format())
