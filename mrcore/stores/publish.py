"""Putting a finished file or folder in place, so that there is the old one or the new one.

A file takes one rename. Replacing a folder takes two, by way of a hidden folder beside it:

    .mrcore-HASH.swap/new         the new folder, until it has the name
    .mrcore-HASH.swap/old/NAME    the old folder, from the first rename on

If `new` is there and nobody holds the lock, the writer was killed, and `old` is put back.
"""

from __future__ import annotations

import contextlib
import hashlib
import os
import re
import shutil
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor

from mrcore.errors import Error
from mrcore.stores.lock import locked
from mrcore.stores.storage import Location, Place

_SWAP = re.compile(r"(^|/)\.mrcore-[0-9a-f]{16}\.swap/$")


def publish(draft: Place, target: Place) -> None:
    """Give a finished file or folder its name, in place of the file or folder that has it.

    The draft is on the target's file system. Before it replaces anything it is synced to the disk,
    and takes the old permissions. On an object store it can only be a file.
    """
    draft, target = Location.of(draft), Location.of(target)
    if target.on_a_store:
        draft.rename(target)
    elif draft.is_folder():
        with guarded(target):
            replace_folder(draft, target)
    elif target.on_hdfs:
        with contextlib.suppress(FileNotFoundError):
            _prepare_to_replace(draft, target)
        draft.rename(target)
    elif os.path.exists(target.path):
        check_replaceable(target)
        _prepare_to_replace(draft, target)
        os.replace(draft.path, target.path)
        _sync_names(target.parent)
    else:
        os.replace(draft.path, target.path)


def check_replaceable(target: Location) -> None:
    path = target.path
    if not target.remote and os.path.exists(path) and not os.path.isfile(path):
        raise Error(
            f"{target} is a pipe, a device or a folder. "
            "Even overwrite=True will not replace it: write to a file."
        )


@contextlib.contextmanager
def guarded(target: Location) -> Iterator[None]:
    """Keep other writers from a folder, after undoing what a killed one left half done."""
    with _taking_over(_swap_folder(target)):
        yield


def replace_folder(draft: Location, target: Location) -> None:
    """`publish` for a folder that the caller has `guarded`."""
    if not target.exists():
        draft.rename(target)
        return
    _prepare_to_replace(draft, target)
    swap = _swap_folder(target)
    new, old = swap / "new", swap / "old"
    try:
        old.make_folder()
        draft.rename(new)
        _sync_names(swap)
        target.rename(old / target.name)
        new.rename(target)
        _sync_names(target.parent)
    finally:
        _end_swap(swap)


def recover(location: Location) -> None:
    """Put back a folder whose writer was killed between the two renames.

    A path that does not exist may be inside such a folder, or be a glob that would match it.
    """
    if location.on_a_store:
        return
    if not location.remote:
        location = Location.of(os.path.realpath(location.path))
    _recover(_swap_folder(location))
    if not location.exists():
        while not location.exists() and location != location.parent:
            location = location.parent
        with contextlib.suppress(NotADirectoryError, PermissionError):
            recover_below(location, location.names())


def recover_below(folder: Location, names: Iterable[str]) -> bool:
    """`recover` for the folders inside one, given what it holds. True if any was being replaced.

    Without this, their records would just be missing.
    """
    if folder.on_a_store:
        return False
    swaps = [folder / name.rstrip("/") for name in names if _SWAP.search(name)]
    for swap in swaps:
        _recover(swap)
    return bool(swaps)


def _prepare_to_replace(draft: Location, target: Location) -> None:
    if target.on_hdfs:  # where a closed file is already on several hosts
        target.remote.copy_mode(target.path, draft.path)
    else:
        sync(draft.path)
        shutil.copymode(target.path, draft.path)


def _sync_names(folder: Location) -> None:
    if not folder.remote:
        _sync_one(folder.path)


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


def _swap_folder(target: Location) -> Location:
    digest = hashlib.sha256(os.fsencode(target.name)).hexdigest()
    return target.parent / f".mrcore-{digest[:16]}.swap"


def _recover(swap: Location) -> None:
    if (swap / "new").exists():
        with _taking_over(swap):
            pass


@contextlib.contextmanager
def _taking_over(swap: Location) -> Iterator[None]:
    with locked(swap.parent / (swap.name.removesuffix(".swap") + ".lock")):
        _end_swap(swap)
        yield


def _end_swap(swap: Location) -> None:
    """Put the old folder back if the new one did not arrive, and delete the one that lost."""
    new, old = swap / "new", swap / "old"
    if new.exists() and old.exists():
        for name in (name.rstrip("/") for name in old.names()):
            target = swap.parent / name
            if target.is_folder() and not target.names():  # as `mkdir -p` leaves it
                target.remove()
            if target.exists():
                raise Error(
                    f"A job was killed while replacing {target}, and something else is there now. "
                    f"Move or delete the earlier output, which is in {old}."
                )
            (old / name).rename(target)
    swap.remove()
