"""A loop inside a run. Each round is a run of its own, so it leaves nothing but its result."""

from __future__ import annotations

import fnmatch
import logging
import secrets
import weakref
from collections.abc import Callable

from mrcore.engine.plan.nodes import Node, Stored
from mrcore.engine.plan.outputs import Output
from mrcore.engine.plan.reuse import Reuse
from mrcore.engine.plan.stages import Goal
from mrcore.engine.run.collaborators import Round
from mrcore.engine.run.driver import Driver, enclosing
from mrcore.engine.shuffle.files import LostFile
from mrcore.errors import Error
from mrcore.stores.scratch import make_private
from mrcore.stores.storage import Location

log = logging.getLogger("mrcore")

NextPlan = Callable[[Node], Node]
IsLast = Callable[[int, Node, Node], bool]


def run_loop(step: NextPlan, is_last: IsLast, start: Stored) -> Stored:
    """Apply `step` to its own stored result until `is_last(round, before, after)`.

    A driver calls this as the function of a `Defer`. If the run has a checkpoint, the result of
    the latest round is kept there, and a later run goes on from that round.
    """
    driver = enclosing()
    assert driver is not None
    return Stored(_Loop(driver, step, is_last).run(start.output))


class _Loop:
    def __init__(self, driver: Driver, step: NextPlan, is_last: IsLast) -> None:
        self.driver, self.step, self.is_last = driver, step, is_last
        self.journal, self.history = driver.collaborators.journal, driver.history
        self.name = driver.scratch.new_name("loop", first=1)
        self.reuse = self._new_reuse()

    def run(self, start: Output) -> Output:
        self.history.loops += 1
        done = self._resume() or Round(0, start, finished=False)
        while not done.finished:
            number, before = done.number + 1, done.output
            try:
                done = self._round_with_retry(number, before)
            except Error as error:
                error.add_note(f"This was in round {number} of a loop.")
                raise
            if self.journal.folder and not self.history.missing:
                self.journal.record_round(self.name, done)
                if before is not start:  # not removed at once, as the step's code may still hold it
                    weakref.finalize(before, before.folder.remove)
            self.reuse.next_round()
        self.driver.planner.known |= self.reuse.known
        return done.output

    def _round_with_retry(self, number: int, before: Output) -> Round:
        """A lost file may be one that the rounds share, and those can be computed again."""
        checkpoint = self.journal.folder
        folder = checkpoint and checkpoint / f"{self.name}-{number}-{secrets.token_hex(4)}"
        counted = self.history.counters.copy()
        try:
            return self._round(number, before, folder)
        except LostFile:
            self.reuse, self.history.counters = self._new_reuse(), counted
            return self._round(number, before, folder)

    def _round(self, number: int, before: Output, folder: Location | None) -> Round:
        with self.driver.adopting(self.reuse, number):
            goal = Goal(self.step(Stored(before)), folder=folder and make_private(folder))
            (after,) = self.driver.another().run([goal])
            finished = self.is_last(number, Stored(before), Stored(after))
        return Round(number, after, finished, self.history.counters.copy())

    def _new_reuse(self) -> Reuse:
        return Reuse(self.driver.planner.known, self.driver.collaborators.digest)

    def _resume(self) -> Round | None:
        """The last round that an earlier run finished. The folders of other rounds are removed."""
        if (checkpoint := self.journal.folder) is None:
            return None
        if done := self.journal.recall_round(self.name):
            self.history.counters = done.counters.copy()
            log.info("A loop resumes after its round %d.", done.number)
        for entry in fnmatch.filter(checkpoint.names(), f"{self.name}-*/"):
            folder = checkpoint / entry.removesuffix("/")
            if done is None or folder.name != done.output.folder.name:
                folder.remove()
        return done
