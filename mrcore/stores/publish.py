"""Putting a finished file or folder in place, so that there is the old one or the new one.

A file takes one rename, and a folder one exchange of names. Where there is no exchange, replacing
a folder takes two renames, by way of a hidden folder beside it:

    .mrcore-HASH.swap/new         the new folder, until it has the name
    .mrcore-HASH.swap/old/NAME    the old folder, from the first rename on

If `new` is there and nobody holds the lock, the writer was killed, and `old` is put back.
"""

from __future__ import annotations

import contextlib
import hashlib
import os
import re
from collections.abc import Iterable, Iterator

from mrcore.errors import Error
from mrcore.stores.storage import Location, Place
from mrcore.stores.termination import cleaning_up_on_sigterm

_SWAP = re.compile(r"(^|/)\.mrcore-[0-9a-f]{16}\.swap/$")


@contextlib.contextmanager
def locked(path: Place, *, waiting: str | None = None) -> Iterator[None]:
    """Hold the lock that a file stands for.

    It is freed if its holder is killed: on a disk at once, and elsewhere after a minute. On an
    object store, no holder keeps it longer than that. `waiting` is logged if another holder has
    it. Inside the block, SIGTERM cleans up as Ctrl-C does.
    """
    file = Location.of(path)
    with cleaning_up_on_sigterm(), file.store.lock(file.path, waiting):
        yield


def publish(draft: Place, target: Place) -> None:
    """Give a finished file or folder its name, in place of the file or folder that has it.

    The draft is on the target's store. It is synced to the disk first, and takes the modes and
    the group of what it replaces. On an object store it can only be a file.
    """
    draft, target = Location.of(draft), Location.of(target)
    store = target.store
    if not store.renames:
        draft.rename(target)
    elif draft.is_folder():
        names = draft.walk()
        store.sync([(draft / name).path for name in [*names, *folders_of(names)]])
        with guarded(target):
            replace_folder(draft, target)
    else:
        draft.sync()
        if target.exists():
            check_is_replaceable_file(target)
            with contextlib.suppress(FileNotFoundError):  # a link to nowhere
                store.copy_access(target.path, draft.path)
        draft.rename(target)
        target.parent.sync()


def check_is_replaceable_file(target: Location) -> None:
    if target.is_folder():
        raise Error(f"{target} is a folder, and its name asks for one file.")
    target.store.check_replaceable(target.path)


def folders_of(names: Iterable[str]) -> list[str]:
    """The folders that hold these relative paths, each after the one above it.

    >>> folders_of(["a/b/file", "file"])
    ['', 'a/', 'a/b/']
    """
    ends = ((name, match.end()) for name in names for match in re.finditer("/", name))
    return sorted({"", *(name[:end] for name, end in ends)})


def make_lasting_folder(folder: Location) -> None:
    """Make a folder and those above it, so that they outlast a power cut."""
    if folder.store.renames and not folder.exists() and folder.parent != folder:
        make_lasting_folder(folder.parent)
        folder.make_folder()
        folder.parent.sync()


@contextlib.contextmanager
def guarded(target: Location, listed: bool = True) -> Iterator[None]:
    """Keep other writers from a folder, after undoing what a killed one left half done.

    On an object store, the writers of a folder whose parts are `listed` in one file need no lock:
    `write_if` keeps them apart.
    """
    with contextlib.ExitStack() as held:
        if not target.store.renames and not listed:
            held.enter_context(locked(target / "lock"))
        elif target.store.renames and target.parent.is_folder():
            held.enter_context(_taking_over(_swap_folder(target)))
        yield


def replace_folder(draft: Location, target: Location) -> None:
    """`publish` for a synced folder that the caller has `guarded`."""
    if not target.exists():
        draft.rename(target)
        target.parent.sync()
        return
    target.store.copy_access(target.path, draft.path)
    if target.store.exchange(draft.path, target.path):
        target.parent.sync()
        draft.remove()
        return
    swap = _swap_folder(target)
    new, old = swap / "new", swap / "old"
    try:
        old.make_folder()
        draft.rename(new)
        swap.sync()
        target.rename(old / target.name)
        new.rename(target)
        target.parent.sync()
    finally:
        _end_swap(swap)


def recover(location: Location) -> None:
    """Put back a folder whose writer was killed between the two renames.

    A path that does not exist may be inside such a folder, or be a glob that would match it.
    """
    if not location.store.renames:
        return
    location = location.resolved()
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
    if not folder.store.renames:
        return False
    swaps = [folder / name.rstrip("/") for name in names if _SWAP.search(name)]
    for swap in swaps:
        _recover(swap)
    return bool(swaps)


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
