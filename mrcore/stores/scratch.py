"""The private folder in which a run keeps its files."""

from __future__ import annotations

import contextlib
import glob
import itertools
import os
import secrets
import tempfile
import time
import weakref
from collections.abc import Iterator

from mrcore.stores.staging import explained
from mrcore.stores.storage import Location

_next_sweep: dict[str, float] = {}


class Scratch:
    """A folder that is removed when nothing in it is held, or when the program ends.

    It and the folders in it are made only when a file is to go there, which in a small run is
    never. A `checkpoint` folder is used as it is found, and left for its owner to remove.
    """

    def __init__(self, work_dir: Location | None, checkpoint: Location | None = None) -> None:
        parent = work_dir or Location(tempfile.gettempdir())
        self.temporary = checkpoint is None
        self.root = (
            checkpoint or parent / f"mrcore-{_this_host()}-{os.getpid()}-{secrets.token_hex(6)}"
        )
        self.keeps = False
        """Whether the folder holds records, such as a cache, that outlast a failed run."""
        self._numbers: dict[str, Iterator[int]] = {}
        if self.temporary:
            _sweep(parent)
            weakref.finalize(self, _remove, self.root, os.getpid())

    def new_name(self, kind: str, first: int = 0) -> str:
        """The next name of a kind. The names are the same whenever a plan is run."""
        return f"{kind}-{next(self._numbers.setdefault(kind, itertools.count(first)))}"

    def new_folder(self, owner: object) -> Location:
        """A folder that lasts as long as `owner`."""
        folder = self.root / self.new_name("output")
        if self.temporary:
            weakref.finalize(owner, _remove, folder, os.getpid(), self)
        return folder

    def discard(self) -> None:
        """Remove now all that a failed run left."""
        if self.temporary and not self.keeps:
            _remove(self.root, os.getpid())


def make_private(folder: Location) -> Location:
    """Make a folder, and the one above it if need be, for this user alone."""
    with explained(folder):
        folder.parent.make_folder(private=True)
        folder.make_folder(private=True)
    return folder


def _remove(folder: Location, process: int, parent: Scratch | None = None) -> None:
    """`parent` is held so that it outlives the folder. A forked child removes nothing."""
    if os.getpid() == process:
        with contextlib.suppress(Exception):  # an object store may be out of reach by now
            folder.remove()


def _this_host() -> str:
    """A name for the processes whose ids this one can check: a container has ids of its own."""
    import socket

    space = os.stat("/proc/self/ns/pid").st_ino if os.path.exists("/proc/self/ns/pid") else 0
    return f"{socket.gethostname()}-{space}"


def _sweep(parent: Location) -> None:
    """Remove what killed drivers on this machine left behind. Listing is slow, so not each run."""
    if not parent.local_path or time.monotonic() < _next_sweep.get(parent.path, 0):
        return
    _next_sweep[parent.path] = time.monotonic() + 10
    start = glob.escape((parent / f"mrcore-{_this_host()}").path)
    for path in glob.glob(f"{start}-[0-9]*-{'[0-9a-f]' * 12}"):
        process = path.rsplit("-", 2)[1]
        if process.isdigit() and int(process) != os.getpid():
            import psutil

            if not psutil.pid_exists(int(process)):
                Location(path).remove()
