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
from mrcore.engine.run.driver import Driver, enclosing
from mrcore.engine.shuffle.files import LostFile
from mrcore.errors import Error
from mrcore.resume.journal import Round
from mrcore.stores.scratch import make_private
from mrcore.stores.storage import Location

log = logging.getLogger("mrcore")


def run_loop(
    step: Callable[[Node], Node], is_last: Callable[[int, Node, Node], bool], start: Stored
) -> Stored:
    """Apply `step` to its own stored result until `is_last(round, before, after)`.

    It is called by a driver, as the function of a `Defer`. If that has a checkpoint, the result of
    the latest round is kept there, and a later driver goes on from it.
    """
    driver = enclosing()
    assert driver is not None
    driver.loops += 1
    name, journal = f"loop-{driver.loops}", driver.scheduler.journal
    done = _resumed(driver, name) or Round(0, start.output, finished=False)
    driver.loop = Reuse(driver.known)
    try:
        while not done.finished:
            driver.round = done.number + 1
            folder = None
            if journal:
                folder = driver.scratch.root / f"{name}-{driver.round}-{secrets.token_hex(4)}"
            before = done.output
            after, finished = _run_round(driver, step, is_last, before, folder)
            done = Round(driver.round, after, finished, driver.loop_counters.copy())
            if journal and not driver.scheduler.missing:
                journal.record_round(name, done)
                if before is not start.output:  # the step's own code may still hold it
                    weakref.finalize(before, before.folder.remove)
            driver.loop.next_round()
        driver.known |= driver.loop.known
    except Error as error:
        error.add_note(f"This was in round {driver.round} of a loop.")
        raise
    finally:
        driver.loop = driver.round = None
    return Stored(done.output)


def _run_round(
    driver: Driver,
    step: Callable[[Node], Node],
    is_last: Callable[[int, Node, Node], bool],
    before: Output,
    folder: Location | None,
) -> tuple[Output, bool]:
    """The result of one round, and whether it is the last."""

    def attempt() -> tuple[Output, bool]:
        assert driver.round is not None
        goal = Goal(step(Stored(before)), folder=folder and make_private(folder))
        (after,) = driver.another().run([goal])
        return after, is_last(driver.round, Stored(before), Stored(after))

    counted = driver.loop_counters.copy()
    try:
        return attempt()
    except LostFile:  # if it is of what the rounds share, that can be computed again
        driver.loop, driver.loop_counters = Reuse(driver.known), counted
        return attempt()


def _resumed(driver: Driver, name: str) -> Round | None:
    """The last round that an earlier driver finished. The folders of any others are removed."""
    if driver.scheduler.journal is None:
        return None
    if done := driver.scheduler.journal.recall_round(name):
        driver.loop_counters = done.counters.copy()
        log.info("A loop resumes after its round %d.", done.number)
    root = driver.scratch.root
    for entry in fnmatch.filter(root.names(), f"{name}-*/"):
        folder = root / entry.removesuffix("/")
        if done is None or folder.name != done.output.folder.name:
            folder.remove()
    return done
