"""Putting a finished file or folder in place, so that there is the old one or the new one.

A file takes one rename. Replacing a folder takes two, by way of a hidden folder beside it:

    .mrcore-HASH.swap/new         the new folder, until it has the name
    .mrcore-HASH.swap/old/NAME    the old folder, from the first rename on

If `new` is there and nobody holds the lock, the writer was killed, and `old` is put back.
"""

from __future__ import annotations

import contextlib
import glob
import hashlib
import os
import shutil
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

from mrcore.base.advice import Advice
from mrcore.base.errors import Error
from mrcore.base.lock import locked
from mrcore.base.storage import Location

Place = str | os.PathLike[str] | Location


def publish(draft: Place, target: Place) -> None:
    """Give a finished file or folder its name, in place of the file or folder that has it.

    The draft is on the target's file system. Before it replaces anything it is synced to the disk,
    and takes the old permissions. A URL can only be a file.
    """
    draft, target = _location(draft), _location(target)
    if target.remote:
        target.remote.mv(draft.path, target.path)
    elif draft.is_folder():
        with guarded(target):
            replace_folder(draft, target)
    elif os.path.exists(target.path):
        check_replaceable(target)
        sync(draft.path)
        shutil.copymode(target.path, draft.path)
        os.replace(draft.path, target.path)
        _sync_one(target.parent.path)
    else:
        os.replace(draft.path, target.path)


def check_replaceable(target: Location) -> None:
    path = target.path
    if not target.remote and os.path.exists(path) and not os.path.isfile(path):
        raise Error(
            f"{target} is a pipe, a device or a folder. "
            + Advice("Even `write.overwrite=True` will not replace it: write to a file.")
        )


@contextlib.contextmanager
def guarded(target: Location) -> Iterator[None]:
    """Keep other writers from a local folder, after undoing what a killed one left half done."""
    with _taking_over(_swap_folder(target.path)):
        yield


def replace_folder(draft: Location, target: Location) -> None:
    """`publish` for a local folder that the caller has `guarded`."""
    if not target.exists():
        os.rename(draft.path, target.path)
        return
    sync(draft.path)
    shutil.copymode(target.path, draft.path)
    swap = _swap_folder(target.path)
    new, old = os.path.join(swap, "new"), os.path.join(swap, "old")
    try:
        os.makedirs(old)
        os.rename(draft.path, new)
        _sync_one(swap)
        os.rename(target.path, os.path.join(old, os.path.basename(target.path)))
        os.rename(new, target.path)
        _sync_one(target.parent.path)
    finally:
        _end_swap(swap)


def recover(location: Location) -> None:
    """Put back a folder whose writer was killed between the two renames.

    A path that does not exist may be inside such a folder, or be a glob that would match it.
    """
    if location.remote:
        return
    path = os.path.realpath(location.path)
    _recover(_swap_folder(path))
    if not os.path.exists(path):
        while not os.path.exists(path) and path != os.path.dirname(path):
            path = os.path.dirname(path)
        _recover_children(path)


def recover_below(folder: Location) -> None:
    """`recover` for every folder inside one, whose records would otherwise just be missing."""
    for parent, names, _ in () if folder.remote else os.walk(folder.path):
        if any(name.endswith(".swap") for name in names):
            _recover_children(parent)
        names[:] = [name for name in names if not name.startswith(("_", "."))]


def sync(*roots: str) -> None:
    """Wait until these files, or folders with all that they hold, are on the disk."""
    paths = list(roots)
    for parent, folders, files in (level for root in roots for level in os.walk(root)):
        paths += [os.path.join(parent, name) for name in folders + files]
    with ThreadPoolExecutor(16) as threads:  # so that the disk can do many in one flush
        list(threads.map(_sync_one, paths))


def _sync_one(path: str) -> None:
    if os.name == "nt" and os.path.isdir(path):  # Windows cannot open a folder
        return
    descriptor = os.open(path, os.O_RDWR if os.name == "nt" else os.O_RDONLY)
    try:
        os.fsync(descriptor)
    except OSError:
        if not os.path.isdir(path):  # some file systems sync only files
            raise
    finally:
        os.close(descriptor)


def _location(place: Place) -> Location:
    return place if isinstance(place, Location) else Location.of(place)


def _swap_folder(path: str) -> str:
    parent, name = os.path.split(path)
    digest = hashlib.sha256(os.fsencode(name)).hexdigest()
    return os.path.join(parent, f".mrcore-{digest[:16]}.swap")


def _recover_children(parent: str) -> None:
    for name in glob.glob(".mrcore-*.swap", root_dir=parent):
        _recover(os.path.join(parent, name))


def _recover(swap: str) -> None:
    if os.path.exists(os.path.join(swap, "new")):
        with _taking_over(swap):
            pass


@contextlib.contextmanager
def _taking_over(swap: str) -> Iterator[None]:
    with locked(swap.removesuffix(".swap") + ".lock"):
        _end_swap(swap)
        yield


def _end_swap(swap: str) -> None:
    """Put the old folder back if the new one did not arrive, and delete the one that lost."""
    new, old = os.path.join(swap, "new"), os.path.join(swap, "old")
    if os.path.exists(new) and os.path.exists(old):
        for name in os.listdir(old):
            target = os.path.join(os.path.dirname(swap), name)
            if os.path.isdir(target) and not os.listdir(target):  # as `mkdir -p` leaves it
                os.rmdir(target)
            if os.path.lexists(target):
                raise Error(
                    f"A job was killed while replacing {target}, and something else is there now. "
                    f"Move or delete the earlier output, which is in {old}."
                )
            os.rename(os.path.join(old, name), target)
    shutil.rmtree(swap, ignore_errors=True)
