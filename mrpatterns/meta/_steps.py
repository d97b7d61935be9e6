"""A workflow's folder: each step's output, its state, and the files of a run that was cut short.

NAME/               the output, as Parquet
NAME/.made-by       the step's name, which is lost if anything else replaces the output
.steps/NAME.json    the fingerprints of the plan that made it, and of the output itself
.work/NAME/PLAN/    the checkpoint of a run that has not finished
"""

from __future__ import annotations

import contextlib
import contextvars
import dataclasses
import fnmatch
import json
import logging
import secrets
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from threading import Event
from typing import Any

import mrcore as mr
from mrcore import plan

VERSION = 3

log = logging.getLogger("mrcore")

_inputs: contextvars.ContextVar[list[Step]] = contextvars.ContextVar("inputs")
"""The steps whose outputs have been met in the plan of the step that this thread updates."""


@contextlib.contextmanager
def taking_over(folder: plan.Location) -> Iterator[None]:
    """One run at a time has the folder, and clears away the drafts of one that was killed."""
    folder.make_folder()
    waiting = f"Waiting for another run of the workflow in {folder}."
    with plan.locked(folder / ".running", waiting=waiting):
        for name in fnmatch.filter(folder.names(), f".mrcore-{'?' * 16}/"):
            drafts = folder / name
            if not (drafts / "old").exists():  # in version 1, a replaced output may be left here
                drafts.remove()
        yield


@dataclass(frozen=True)
class Step(ABC):
    folder: plan.Location
    name: str
    dataset: Any
    """A dataset, or the `sink` of one."""
    priority: float
    version: str | None

    @property
    def _state(self) -> plan.Location:
        return self.folder / ".steps" / f"{self.name}.json"

    @property
    def _work(self) -> plan.Location:
        return self.folder / ".work" / self.name

    @abstractmethod
    def read(self) -> mr.Dataset: ...

    @abstractmethod
    def _is_intact(self, state: dict[str, Any]) -> bool:
        """Whether the output that the state describes is still there."""

    @abstractmethod
    def _run(self, state: dict[str, Any], fingerprint: str | None, cancel: Event) -> mr.Run: ...

    def update(self, cancel: Event) -> mr.Run | None:
        """Run the step, unless its output is known to be up to date."""
        fingerprint, rerun_by = self._fingerprint()
        state = self._load_state()
        if fingerprint and state.get("plan") == fingerprint and self._is_intact(state):
            return None
        if rerun_by:
            self._check_repeatable(rerun_by)
        self._drop_other_checkpoints(fingerprint)
        run = self._run(state, fingerprint, cancel)
        if run.missing:  # the next run tries the splits that were left out
            fingerprint, rerun_by = None, self.name
        self._save_state(plan=fingerprint, output=self._stored(), rerun_by=rerun_by)
        self._work.remove()
        return run

    def _fingerprint(self) -> tuple[str | None, str | None]:
        """The plan's fingerprint, and the name of any step that makes this one run every time.

        A step with no fingerprint runs every time, and so does each step that follows from it.
        """
        inputs: list[Step] = []
        _inputs.set(inputs)
        title = f"Step {self.name!r}"
        fingerprint = plan.fingerprint(self.dataset, version=self.version, name=title)
        inherited = next(
            filter(None, (step._load_state().get("rerun_by") for step in inputs)), None
        )
        return fingerprint, inherited or (None if fingerprint else self.name)

    def _drop_other_checkpoints(self, fingerprint: str | None) -> None:
        if self._work.exists():
            for name in set(self._work.names()) - {f"{fingerprint}/"}:
                (self._work / name).remove()

    def note_as_input(self) -> None:
        """Tell the step whose fingerprint is being taken, if any, that it reads this one."""
        _inputs.get([]).append(self)

    def _check_repeatable(self, rerun_by: str) -> None:
        """Raise if this step, which runs every time, could add its records every time."""
        if isinstance(self.dataset, plan.Write) and not self.dataset.repeatable:
            which = "it" if rerun_by == self.name else f"the earlier step {rerun_by!r}"
            raise mr.Error(
                f"Step {self.name!r} could add its records again on every run, as {which} is not "
                "known to be complete and unchanged. Give it a version= and any Source a "
                "version(), or mend the splits that it left out."
            )

    def _compute(self, fingerprint: str | None, cancel: Event, run_id: str | None = None) -> mr.Run:
        return mr.Engine.current().run(
            self.dataset,
            priority=self.priority,
            checkpoint=str(self._work / fingerprint) if fingerprint else None,
            cancel=cancel,
            run_id=run_id,
        )

    def _stored(self) -> str | None:
        """The fingerprint of the output, if there is one that can be read."""
        try:
            return plan.fingerprint(self.read(), name=f"The output of step {self.name!r}")
        except mr.Error:
            return None

    def _load_state(self) -> dict[str, Any]:
        try:
            return dict(json.loads(self._state.read()))
        except (FileNotFoundError, ValueError, TypeError):
            return {}

    def _save_state(self, **state: object) -> None:
        self._state.parent.make_folder()
        draft = self._state.parent / f"{self.name}.new"
        draft.write(json.dumps({"version": VERSION, **state}).encode())
        plan.publish(draft, self._state)


class SinkStep(Step):
    """A step that writes to a place of the user's choice, where others may write too."""

    def read(self) -> mr.Dataset:
        dataset: mr.Dataset = self.dataset.read_back()
        return dataset

    def _is_intact(self, state: dict[str, Any]) -> bool:
        return state.get("output") is None or self._stored() is not None

    def _run(self, state: dict[str, Any], fingerprint: str | None, cancel: Event) -> mr.Run:
        # The id tells a user's own sink whether this step has already sent these inputs.
        run_id = None if self.dataset.repeatable else f"{self.name} {self.dataset.inputs_digest()}"
        return self._compute(fingerprint, cancel, run_id)

    def update(self, cancel: Event) -> mr.Run | None:
        """A step that appends runs for the inputs that its output lacks, whatever its plan is."""
        state, rest = self._load_state(), self.dataset.yet_to_add(self.name)
        if rest is self.dataset:
            return super().update(cancel)
        if rest is None:
            if state.get("vouched", self.version) != self.version:
                message = "Step %r has added these inputs already, under another version."
                log.warning(f"{message} To add them again, give it another name.", self.name)
            if not state.get("remembered") or state.get("vouched") != self.version:
                self._save_state(remembered=True, vouched=self.version)
            self._work.remove()
            return None
        step = dataclasses.replace(self, dataset=rest)
        if not rest.repeatable and not state.get("remembered"):
            self._check_has_not_added(state)
        fingerprint, rerun_by = step._fingerprint()
        if rerun_by and not (rerun_by == self.name and rest.adds_only_files):
            self._check_repeatable(rerun_by)
        self._save_state(remembered=True, vouched=self.version)
        self._drop_other_checkpoints(fingerprint)
        run = step._compute(fingerprint, cancel)
        self._work.remove()
        return run

    def _check_has_not_added(self, state: dict[str, Any]) -> None:
        """Raise if the step may have written records whose inputs the output does not remember."""
        if (state or self._work.exists()) and self._stored() is not None:
            traces = " and ".join(str(each) for each in (self._state, self._work) if each.exists())
            raise mr.Error(
                f"Step {self.name!r} has run before, under release 0.2 or in another mode, so its "
                "output does not say which inputs it has. Move away the files that it has added, "
                "or record them with mr.read(FILES, new_for=OUTPUT).limit(0).write(OUTPUT, "
                f"append=True). Then delete {traces}, and the step adds all the rest. If "
                "it reads no files and has added its records, take it out of the workflow."
            )


class StoredStep(Step):
    """A step whose output is in the workflow's folder."""

    @property
    def _output(self) -> plan.Location:
        return self.folder / self.name

    def read(self) -> mr.Dataset:
        return mr.read(str(self._output))

    def _is_intact(self, state: dict[str, Any]) -> bool:
        return (stored := self._stored()) is not None and stored == state.get("output")

    def _run(self, state: dict[str, Any], fingerprint: str | None, cancel: Event) -> mr.Run:
        self._check_replaceable(state, fingerprint)
        run = self._compute(fingerprint, cancel)
        self._check_replaceable(state, fingerprint)  # the run may have taken hours
        self._store(run.outputs[0], state, cancel)
        run.outputs[0] = self.read()
        return run

    def _store(self, records: mr.Dataset, state: dict[str, Any], cancel: Event) -> None:
        if self._holds_other_data(state):
            # The data may be this step's own, not yet marked. So keep the data, and go on.
            kept = self.folder / ".replaced" / secrets.token_hex(4) / self.name
            kept.parent.make_folder()
            plan.publish(self._output, kept)
            log.warning("%s has no mark of this workflow, so it is kept as %s.", self._output, kept)
        elif self._output.is_folder():
            self._mark()
        self._save_state(writing=True)
        sink = records.sink(f"{self._output}/", overwrite=True)
        mr.Engine.current().run(sink, priority=self.priority, cancel=cancel)
        self._mark()

    def _mark(self) -> None:
        (self._output / ".made-by").write(self.name.encode())

    def _holds_other_data(self, state: dict[str, Any]) -> bool:
        """Whether the output's place is taken by something that this step is not known to own."""
        if not self._output.is_folder() or not self._output.names():
            return False  # `write` refuses a file by itself
        with contextlib.suppress(FileNotFoundError):
            return (self._output / ".made-by").read() != self.name.encode()
        return state.get("version") != 1  # version 1 wrote no `.made-by`

    def _check_replaceable(self, state: dict[str, Any], fingerprint: str | None) -> None:
        # Version 1 has a `.lock`, and no state for a step that could not be skipped or finished.
        had_no_state = fingerprint is None or self.version is not None or self._work.exists()
        from_first_release = not state and had_no_state and (self.folder / ".lock").exists()
        if self._holds_other_data(state) and not (state.get("writing") or from_first_release):
            raise mr.Error(
                f"Step {self.name!r} would replace {self._output}, which this workflow did not "
                "make. Give the step another name or the workflow another folder, or delete it."
            )
