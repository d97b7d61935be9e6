"""Which plan a checkpoint folder belongs to, and the id that its run keeps when it is resumed."""

from __future__ import annotations

import contextlib
import json
import logging
import os
import secrets
from typing import Any

from mrcore.stores.publish import publish
from mrcore.stores.staging import explained
from mrcore.stores.storage import Location

VERSION = 1


def claim(checkpoint: str | os.PathLike[str] | None, plan: Any) -> str:
    """The id of a run of this plan. A checkpoint that another plan left is started afresh."""
    run_id = secrets.token_hex(16)
    if checkpoint is None:
        return run_id
    from mrcore.resume.fingerprint import Fingerprint

    folder = Location.of(checkpoint)
    if not folder.store.renames:
        raise ValueError(f"A checkpoint needs a folder on a disk or on HDFS, not {folder}.")
    # Doubts do not matter here: to resume is to vouch for what the code reads outside the plan.
    digest = Fingerprint(plan).digest
    owner, draft = folder / "run.json", folder / "run.json.new"
    with explained(folder):
        folder.make_folder(private=True)
        with contextlib.suppress(FileNotFoundError, ValueError, KeyError):
            found = json.loads(owner.read())
            if (found["version"], found["plan"]) == (VERSION, digest):
                return str(found["run"])
        if owner.exists() or (folder / "journal").exists():
            message = "%s was left by another plan, input or release. The run starts afresh."
            logging.getLogger("mrcore").warning(message, folder)
            (folder / "journal").remove()
        draft.write(json.dumps({"version": VERSION, "plan": digest, "run": run_id}).encode())
        publish(draft, owner)
    return run_id
