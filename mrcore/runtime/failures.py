"""How an attempt failed, in a form that can travel from any worker to the driver."""

from __future__ import annotations

import errno
import os
import traceback
from dataclasses import dataclass

from mrcore.base.errors import Error, JobError
from mrcore.base.storage import redact

_ENGINE = os.path.dirname(os.path.dirname(__file__)) + os.sep
_LONGEST_RECORD = 500


class DiskFull(Error):
    """There is no room for scratch files or output."""

    def __init__(self, error: OSError) -> None:
        place = f" at {error.filename}" if error.filename else ""
        super().__init__(
            f"The disk is full{place}. Free some space, or give Engine(work_dir=) or the output "
            "another disk."
        )


class TooDeep(Error):
    """The plan, or the steps folded into one task, overflow Python's stack."""

    def __init__(self) -> None:
        super().__init__(
            "The plan has too many steps in a row. Cut it every hundred or so with "
            "`dataset = engine.run(dataset).outputs[0]`."
        )


def is_too_deep(error: BaseException) -> bool:
    """Whether the stack is full of the engine's frames, and not of the user's own recursion."""
    frames = traceback.walk_tb(error.__traceback__) if isinstance(error, RecursionError) else ()
    ours = [frame.f_code.co_filename.startswith(_ENGINE) for frame, _ in frames]
    return sum(ours) > len(ours) / 2


def is_disk_full(error: BaseException) -> bool:
    return isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT)


@dataclass(frozen=True)
class Failure:
    """The error to raise if the task is given up. Only a `JobError` is worth another attempt."""

    error: Error

    @classmethod
    def of(cls, error: BaseException) -> Failure:
        if isinstance(error, Error):
            return cls(error)
        if isinstance(error, OSError) and is_disk_full(error):
            return cls(DiskFull(error))
        if is_too_deep(error):
            return cls(TooDeep())
        message = f"{type(error).__name__}: {error}"
        record = getattr(error, "mr_record", None)
        if record is not None:
            text = repr(record)
            message += f", on {text[:_LONGEST_RECORD]}{'...' * (len(text) > _LONGEST_RECORD)}"
        failed = JobError(redact(message), traceback=redact(_user_traceback(error)), record=record)
        return cls(failed)


def _user_traceback(error: BaseException) -> str:
    """The traceback without the engine's own frames, unless those are all there are."""
    trace = traceback.TracebackException.from_exception(error)
    theirs = [frame for frame in trace.stack if not frame.filename.startswith(_ENGINE)]
    trace.stack[:] = theirs or trace.stack
    return "".join(trace.format())
