"""Where attempts write, out of sight, until the driver publishes the winners."""

from __future__ import annotations

import contextlib
import os
import re
from collections.abc import Iterator, Sequence, Sized
from concurrent.futures import ThreadPoolExecutor

from mrcore.errors import Error, HostFault
from mrcore.stores.publish import publish
from mrcore.stores.storage import Location, redact

STAGED = re.compile(r"^\.mrcore-[0-9a-f]{16}/")
"""What a driver that was killed leaves behind."""


def token() -> str:
    return os.urandom(8).hex()


class Staging:
    """A hidden folder on the target's file system, there from `begin` until the job has ended."""

    def __init__(self, near: Location) -> None:
        # A failed job makes no folders. A drive that is not there has no parent to go on to.
        while not near.on_a_store and not near.exists() and near.parent != near:
            near = near.parent
        self.folder = near / f".mrcore-{token()}"
        self.flag = self.folder / "open"
        with explained(near):
            self.folder.make_folder()
            self.flag.write(b"")

    @contextlib.contextmanager
    def attempt(self) -> Iterator[list[Location]]:
        """Collects an attempt's files, and removes them if it fails or outlives the job."""
        files: list[Location] = []
        try:
            if not self.folder.on_a_store:
                self._check_open()
            yield files
            self._check_open()
        except BaseException:
            for file in files:
                with contextlib.suppress(OSError):
                    file.remove()
            raise

    def _check_open(self) -> None:
        if not self.flag.exists():
            raise HostFault(
                f"Cannot write in {self.folder.parent}: the job has ended, or this worker does not "
                "see the driver's files. A cluster needs a shared folder or a URL."
            )

    def close(self) -> None:
        self.flag.remove()
        self.folder.remove()


def move(source: Location, target: Location) -> None:
    """`publish` a file, in a folder that may not be there yet."""
    target.parent.make_folder()
    publish(source, target)


def move_all(moves: Sequence[tuple[Location, Location]]) -> None:
    """On HDFS or a store, side by side: a job may have thousands of parts, and a store copies."""
    if len(moves) > 1 and moves[0][0].remote:
        with ThreadPoolExecutor(32) as threads:
            list(threads.map(lambda pair: move(*pair), moves))
    else:
        for source, target in moves:
            move(source, target)


def check_written(receipts: Sized, target: Location) -> None:
    if not receipts:
        raise Error(f"Nothing was written to {target}: every task that wrote it was given up.")


def already_exists(target: Location) -> Error:
    return Error(f"{target} already exists. Give overwrite=True to replace it.")


@contextlib.contextmanager
def explained(target: Location) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # each store's client has errors of its own
        if isinstance(error, Error) or not (target.remote or isinstance(error, OSError)):
            raise
        cause = getattr(error, "strerror", None) or redact(str(error)) or type(error).__name__
        raise HostFault(f"Cannot write to {target}: {cause}") from None
