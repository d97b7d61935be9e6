"""Which plan a checkpoint folder belongs to, and whether a run may take up what is there.

The folder's files hold pickles, and to load a pickle is to run code. So a folder that anyone else
can write to is refused.
"""

from __future__ import annotations

import contextlib
import json
import logging
import os
import re
import secrets
from dataclasses import dataclass
from typing import Any

from mrcore.errors import Error
from mrcore.resume.fingerprint import Fingerprint
from mrcore.stores.publish import publish
from mrcore.stores.staging import explained
from mrcore.stores.storage import Location
from mrcore.stores.store import Access

VERSION = 1

_OUR_NAMES = re.compile(r"(run\.json|journal)(\.new)?|(output|loop)-\d.*")

log = logging.getLogger("mrcore")


@dataclass(frozen=True)
class Claim:
    run_id: str
    """The id stays the same when the run is resumed."""
    unsure_journal: Location | None
    """The journal, if the plan's code may read something that its fingerprint does not show."""

    def finish(self) -> None:
        """Delete an unsure journal, so that a finished run's results are not used again."""
        if self.unsure_journal is not None:
            with explained(self.unsure_journal):
                self.unsure_journal.remove()


def claim(checkpoint: str | os.PathLike[str], plan: Any, inputs: str) -> Claim:
    """Take the folder for a run of this plan. One that another plan left is started afresh.

    The run's id stays while the `inputs` and the plan's arguments do, so that no new code or
    library repeats an append.
    """
    folder = Location.of(checkpoint)
    folder.store.check_can_resume(folder.path, "A checkpoint")
    fingerprint = Fingerprint(plan)
    with explained(folder):
        folder.make_folder(private=True)
        _check_private(folder)
        run_id = _run_id(folder, fingerprint, inputs)
    return Claim(run_id, folder / "journal" if fingerprint.doubts else None)


def _run_id(folder: Location, fingerprint: Fingerprint, inputs: str) -> str:
    owner, draft = folder / "run.json", folder / "run.json.new"
    run_id, arguments = secrets.token_hex(16), fingerprint.arguments
    with contextlib.suppress(FileNotFoundError, ValueError, KeyError):
        found = json.loads(owner.read())
        if (found["version"], found["plan"]) == (VERSION, fingerprint.digest):
            return str(found["run"])
        # A name that only one of the plans has comes from a change of code.
        changed = (
            set(arguments.get(name, old)) != set(old) for name, old in found["arguments"].items()
        )
        if found["inputs"] == inputs and not any(changed):
            run_id = str(found["run"])
    if owner.exists() or (folder / "journal").exists():
        log.warning("%s was left by another plan, input or release. The run starts afresh.", folder)
        (folder / "journal").remove()
    content = {"version": VERSION, "plan": fingerprint.digest, "run": run_id}
    draft.write(json.dumps(content | {"inputs": inputs, "arguments": arguments}).encode())
    publish(draft, owner)
    return run_id


def _check_private(folder: Location) -> None:
    # A new private folder shows who we are to this store, which NFS or Kerberos may decide.
    probe = folder / f".probe-{secrets.token_hex(8)}"
    probe.make_folder(private=True)
    ours = probe.store.access(probe.path)
    probe.remove()
    if ours is None:
        return
    if not ours.others_write:
        _check_below(folder, ours, reachable=True, wanted=_OUR_NAMES)
    elif (folder / "journal").exists():
        log.warning("The disk of %s keeps no file private. The run starts afresh.", folder)
        (folder / "journal").remove()


def _check_below(
    folder: Location, ours: Access, reachable: bool, wanted: re.Pattern[str] | None = None
) -> None:
    """`reachable` is whether other users can enter all the folders above."""
    reachable &= _checked(folder, ours, reachable).others_enter
    names = [name for name in folder.names() if wanted is None or wanted.fullmatch(name)]
    files = [folder / name for name in names if not name.endswith("/")]
    folder.store.each(lambda file: _checked(file, ours, reachable), files)
    for name in names:
        if name.endswith("/"):
            _check_below(folder / name.rstrip("/"), ours, reachable)


def _checked(place: Location, ours: Access, reachable: bool) -> Access:
    try:
        found = place.store.access(place.path) or ours
    except FileNotFoundError:  # an attempt of the last run has just cleaned up
        return ours
    if found.owner not in (ours.owner, "root"):
        cause = f"belongs to the user {found.owner}"
    elif found.others_write and reachable:
        cause = "can be written by other users"
    else:
        return found
    raise Error(
        f"{place} {cause}, who could put code in a checkpoint for this run to load. "
        "Give a new folder, which is made private, or delete this checkpoint."
    )
