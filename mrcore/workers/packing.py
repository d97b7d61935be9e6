"""An attempt as bytes, on its way to a worker in another process, and its outcome coming back."""

from __future__ import annotations

import io
import pickle
from dataclasses import replace
from typing import Any

from mrcore.arrays.pickling import dumps
from mrcore.engine.attempt import Attempt
from mrcore.engine.plan.tasks import Read, TaskPlan
from mrcore.engine.run.collaborators import ErrorText
from mrcore.engine.run.failures import as_failure
from mrcore.engine.run.side_inputs import forget_finished_sides
from mrcore.engine.run.task import run_task
from mrcore.engine.run.task_record import Outcome
from mrcore.errors import Error


def pack(task: TaskPlan, attempt: Attempt, error_text: ErrorText) -> bytes:
    """The arguments of `run_task` for another process, with lambdas and notebook classes."""
    from mrcore.workers import user_code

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
    from mrcore.workers import user_code

    error_text = pickle.load(stream := io.BytesIO(packed))
    try:
        with user_code.adopt(*pickle.load(stream)):
            task, attempt = pickle.load(stream)
            attempt.host = host
            forget_finished_sides(attempt)
            return dumps(run_task(task, attempt, error_text))
    except Exception as error:
        return pickle.dumps(as_failure(error, error_text))


def unpack(result: bytes | Outcome | Error) -> Outcome | Error:
    return pickle.loads(result) if isinstance(result, bytes) else result
