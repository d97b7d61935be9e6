"""What the scheduler asks of a backend, and the simplest one."""

from __future__ import annotations

import io
import marshal
import pickle
import types
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Future
from dataclasses import replace
from typing import Any

from mrcore.base.errors import Error
from mrcore.base.source import Source
from mrcore.base.storage import Location
from mrcore.planner.parts import Read
from mrcore.runtime.failures import Failure
from mrcore.runtime.task import Assignment, Outcome, run_task


class Backend(ABC):
    workers: int = 1
    """How many attempts can run at once."""

    shares_fate: bool = False
    """Whether one worker's death can end several attempts, so that it shows no one's guilt."""

    def preflight(  # noqa: B027
        self, scratch: Location, sources: Sequence[Source], poll: Callable[[], None]
    ) -> None:
        """Once, before a run: raise if the workers cannot do it. Call `poll` while waiting."""

    def check(self, timeout: float | None) -> None:  # noqa: B027
        """Often, during a run: raise if no attempt can be expected to start."""

    def prepare(self, scratch: Location, sources: Sequence[Source], python: bool) -> None:  # noqa: B027
        """Before a plan's tasks: get the workers ready for them."""

    @abstractmethod
    def submit(self, assignment: Assignment, python: bool) -> Future[Any]:
        """Start an attempt. The result is `run_task`'s or `run_packed`'s, unless it dies."""

    def watches(self, python: bool) -> bool:
        """Whether such an attempt runs apart from the driver, so that a timeout applies."""
        return True

    def kill(self, future: Future[Any]) -> None:
        """End an attempt that has been told to stop, if there is a way."""
        future.cancel()

    def close(self) -> None:  # noqa: B027
        """End whatever workers the backend started."""


class Inline(Backend):
    """One attempt at a time, in the caller's thread, with nothing pickled."""

    def submit(self, assignment: Assignment, python: bool) -> Future[Any]:
        future: Future[Any] = Future()
        future.set_result(run_task(assignment, self.tap))
        return future

    def tap(self, place: object, items: Iterable[Any]) -> Iterable[Any]:
        """Where a subclass can watch the batches of each part, and the pairs of a job's mapper."""
        return items

    def watches(self, python: bool) -> bool:
        return False


def pack(assignment: Assignment) -> bytes:
    """An assignment for another process, with its lambdas and notebook classes."""
    import cloudpickle

    class Pickler(cloudpickle.Pickler):  # type: ignore[misc]
        def reducer_override(self, value: Any) -> Any:
            # cloudpickle drops the names of source files, which tracebacks need.
            if isinstance(value, types.CodeType):
                return marshal.loads, (marshal.dumps(value),)
            # Or a job of n files would send n lists of n files.
            if isinstance(value, Read) and value.split is not None:
                return replace(value, source=value.source.narrowed(value.split)).__reduce_ex__(4)
            return super().reducer_override(value)

    try:
        Pickler(packed := io.BytesIO()).dump(assignment)
        return packed.getvalue()
    except Exception as error:
        raise Error(
            f"The job cannot be sent to the workers: {error}. Open files, locks and connections "
            "inside the function that uses them, or in `Job.setup`."
        ) from error


def run_packed(packed: bytes) -> bytes:
    """`run_task` between bytes, so that no backend's own pickling is relied on."""
    import cloudpickle

    try:
        return bytes(cloudpickle.dumps(run_task(pickle.loads(packed))))
    except Exception as error:
        return pickle.dumps(Failure.of(error))


def unpack(result: bytes | Outcome | Failure) -> Outcome | Failure:
    return pickle.loads(result) if isinstance(result, bytes) else result
