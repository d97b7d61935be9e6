"""What the scheduler asks of a backend, and the simplest one."""

from __future__ import annotations

import io
import pickle
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from dataclasses import replace
from typing import Any

from mrcore.engine.attempt import Attempt
from mrcore.engine.plan.stages import Goal
from mrcore.engine.plan.tasks import Read, TaskPlan
from mrcore.engine.run.collaborators import ErrorText, Placement
from mrcore.engine.run.failures import as_failure
from mrcore.engine.run.side_inputs import forget_finished_sides
from mrcore.engine.run.task import run_task
from mrcore.engine.run.task_record import Outcome
from mrcore.errors import Error
from mrcore.stores.scratch import Scratch


class Backend(ABC):
    workers: int = 1
    """How many attempts can run at once."""

    blocks: bool = False
    """Whether `submit` runs the attempt before it returns."""

    shares_fate: bool = False
    """Whether one death can end several attempts, so we cannot tell which killed the worker."""

    owns_workers: bool = False
    """Whether the backend starts its own processes, and replaces any that die."""

    def placement(self) -> Placement:
        """A new placement, for one run."""
        return Placement()

    def preflight(  # noqa: B027
        self, scratch: Scratch, goals: Sequence[Goal], poll: Callable[[], None]
    ) -> None:
        """Once, before a run: raise if the workers are unfit for it. Call `poll` while waiting."""

    def check(self, timeout: float | None) -> None:  # noqa: B027
        """Often, during a run: raise if no attempt can be expected to start."""

    @abstractmethod
    def submit(self, task: TaskPlan, attempt: Attempt, error_text: ErrorText) -> Future[Any]:
        """Start `run_task` with these arguments, or `run_packed` in another process."""

    def result(self, future: Future[Any], attempt: Attempt) -> Outcome | Error | None:
        """What a finished attempt gave, or None if it was declined. Raises if the worker died."""
        return unpack(future.result())

    def in_process(self, task: TaskPlan) -> bool:
        """Whether the task runs in the driver's process, unpickled. No timeout applies there."""
        return False

    def kill(self, future: Future[Any]) -> None:
        """End an attempt that has been told to stop, if there is a way."""
        future.cancel()

    def close(self) -> None:  # noqa: B027
        """End whatever workers the backend started."""


class Inline(Backend):
    """One attempt at a time, in the caller's thread, with nothing pickled."""

    blocks = True

    def submit(self, task: TaskPlan, attempt: Attempt, error_text: ErrorText) -> Future[Any]:
        future: Future[Any] = Future()
        future.set_result(run_task(task, attempt, error_text))
        return future

    def in_process(self, task: TaskPlan) -> bool:
        return True


def pack(task: TaskPlan, attempt: Attempt, error_text: ErrorText) -> bytes:
    """The arguments of `run_task` for another process, with lambdas and notebook classes."""
    from mrcore.engine.run import user_code

    class Pickler(user_code.Pickler):
        def reducer_override(self, value: Any) -> Any:
            # Or a job of n files would send n lists of n files.
            if isinstance(value, Read) and value.split is not None:
                return replace(value, source=value.source.narrowed(value.split)).__reduce_ex__(4)
            return super().reducer_override(value)

    try:
        # `error_text` goes first, to describe any failure to unpickle the task.
        pickle.dump(error_text, packed := io.BytesIO())
        assert attempt.folder
        pickler = Pickler(body := io.BytesIO(), of_pass := (attempt.folder, attempt.of_pass))
        pickler.dump((task, attempt))
        pickle.dump(user_code.attributes_for(pickler.met, of_pass), packed)
        packed.write(body.getbuffer())
        return packed.getvalue()
    except Exception as error:
        raise Error(
            f"The job cannot be sent to the workers: {error}. Open files, locks and connections "
            "inside the function that uses them, or in `Job.setup`."
        ) from error


def run_packed(packed: bytes, host: frozenset[str] = frozenset()) -> bytes:
    """Run an attempt from bytes to bytes, so that no backend's own pickling is relied on."""
    import cloudpickle

    from mrcore.engine.run import user_code

    error_text = pickle.load(stream := io.BytesIO(packed))
    try:
        with user_code.adopt(*pickle.load(stream)):
            task, attempt = pickle.load(stream)
            attempt.host = host
            forget_finished_sides(attempt)
            return bytes(cloudpickle.dumps(run_task(task, attempt, error_text)))
    except Exception as error:
        return pickle.dumps(as_failure(error, error_text))


def unpack(result: bytes | Outcome | Error) -> Outcome | Error:
    return pickle.loads(result) if isinstance(result, bytes) else result
