"""The text of a task's failure: the user's frames, the record, and the likely cause."""

from __future__ import annotations

import reprlib
from dataclasses import dataclass, field
from types import FrameType

from mrcore.engine.run.collaborators import ErrorText
from mrcore.errors import Error, JobError
from mrcore.inspect.hints import fields_named, hint
from mrcore.stores.storage import redact
from mrcore.tracebacks import (
    SHOW_ALL,
    Frame,
    entries,
    frame_lines,
    frames_of,
    owner_of,
    users_frames,
)

_LONGEST_RECORD, _MOST_CAUSES = 160, 3


class DetailedErrors(ErrorText):
    def describe(self, error: BaseException) -> Error:
        record, code = getattr(error, "mr_record", None), _last_users_frame(error)
        origin = _Origin(_frames(error), _causes(error), _culprit(error, code))
        if isinstance(error, Error):
            failure = error
        else:
            theirs = users_frames(origin.frames)
            message = (
                f"{theirs[0].function} raised {_summary(error)}" if theirs else _summary(error)
            )
            if advice := code and hint(error, code, record):
                message = f"{message.rstrip('.')}. {advice}"
            origin.notes += getattr(error, "__notes__", [])
            failure = JobError(redact(message), record=record)
        vars(failure)["_origin"] = origin
        return failure

    def add_origin(self, error: Error, task: str) -> None:
        """This half runs on the driver, which has the source of a notebook's cells."""
        origin: _Origin | None = vars(error).pop("_origin", None)
        if origin is None:
            if isinstance(error, JobError):
                error.args = (f"{task} failed: {error}",)
            return
        frames = frame_lines(origin.frames)
        for summary, earlier in origin.causes:
            frames += [f"  This followed {summary}", *frame_lines(earlier)]
        details = redact("\n".join([*frames, *origin.culprit, f"  {task}", *origin.notes]))
        if isinstance(error, JobError):
            if not frames:
                details += f"\n  Set {SHOW_ALL}=1 to see where in the library."
            error.traceback = redact("\n".join(frames))
            error.args = (f"{error}\n{details}",)
        elif frames:
            error.add_note(details)


@dataclass
class _Origin:
    """Where an exception came from, in a form that can be pickled."""

    frames: list[Frame]
    causes: list[tuple[str, list[Frame]]]
    culprit: list[str]
    """The line that shows the record or the key, if one is known."""
    notes: list[str] = field(default_factory=list)


def _summary(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}".removesuffix(": ")


def _frames(error: BaseException) -> list[Frame]:
    """An error that we raise about a `yield` has no frame of the user's, but names one."""
    frames, named = frames_of(error), getattr(error, "mr_frame", None)
    return [*frames, named] if named and not users_frames(frames) else frames


def _causes(error: BaseException) -> list[tuple[str, list[Frame]]]:
    """The exceptions that the user's code was handling, the latest first."""
    causes = []
    for _ in range(_MOST_CAUSES):
        earlier = error.__cause__ or (None if error.__suppress_context__ else error.__context__)
        if earlier is None:
            break
        if users_frames(frames := frames_of(earlier)) or error.__cause__:
            causes.append((_summary(earlier), frames))
        error = earlier
    return causes


def _last_users_frame(error: BaseException) -> FrameType | None:
    frames = [entry.tb_frame for entry in entries(error.__traceback__)]
    for owner in "user", "package":
        if found := [frame for frame in frames if owner_of(frame) == owner]:
            return found[-1]
    return None


def _culprit(error: BaseException, code: FrameType | None) -> list[str]:
    """The key or the record on one line, which begins with the fields that the code names."""
    if not hasattr(error, "mr_record"):
        return []
    value, label = error.mr_record, getattr(error, "mr_label", "Record")
    brief = reprlib.Repr()
    brief.maxstring = brief.maxother = 50
    if not isinstance(value, dict):
        return [f"  {label}: {brief.repr(value)}"]
    named = fields_named(code, value) if code else []
    shown: list[str] = []
    for name in dict.fromkeys([*named, *value]):
        item = f"{brief.repr(name)}: {brief.repr(value[name])}"
        if shown and len(", ".join([*shown, item])) > _LONGEST_RECORD:
            shown.append(f"… {len(value) - len(shown)} more")
            break
        shown.append(item)
    return [f"  {label}: {{{', '.join(shown)}}}"]
