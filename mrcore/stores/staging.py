"""Where attempts write, out of sight, until the driver publishes the winners."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Iterator, Sequence

from mrcore.errors import Error, HostFault
from mrcore.stores.storage import Location, redact
from mrcore.stores.store import token

STAGED = re.compile(r"^\.mrcore-[0-9a-f]{16}/")
"""What a driver that was killed leaves behind."""


class Staging:
    """A private folder on the target's store, there from `begin` until the job has ended."""

    def __init__(self, near: Location) -> None:
        self.moves = near.store.renames
        """Whether a draft can be moved out of it. If not, parts are written in their output."""
        # A failed job makes no folders. A drive that is not there has no parent to go on to.
        while near.store.renames and not near.exists() and near.parent != near:
            near = near.parent
        self.folder = near / f".mrcore-{token()}"
        self.flag = self.folder / "open"
        with explained(near):
            self.folder.make_folder(private=True)
            self.flag.write(b"")

    @classmethod
    def of_parts(cls, output: Location, inside: bool = False) -> Staging:
        """Beside the output, so that it can take the output's name, or else `inside` it."""
        return cls(output if inside or not output.store.renames else output.parent)

    @contextlib.contextmanager
    def attempt(self) -> Iterator[list[Location]]:
        """Collects an attempt's files, and removes them if it fails or outlives the job."""
        files: list[Location] = []
        try:
            if self.moves:  # or making a file would fail with a worse message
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
                f"Cannot write in {self.folder.parent}: the job has ended, another job has "
                "replaced the output, or this worker does not see the driver's files. A cluster "
                "needs a shared folder or a URL."
            )

    def can_exchange(self) -> bool:
        """Whether two folders can swap names here. Most network disks cannot do that."""
        if self.folder.local_path is None:
            return False
        one, other = self.folder / "one", self.folder / "other"
        one.make_folder()
        other.make_folder()
        return self.folder.store.exchange(one.path, other.path)

    def close(self) -> None:
        self.flag.remove()
        self.folder.remove()


def move_all(moves: Sequence[tuple[Location, Location]]) -> None:
    """Move files into folders that may not be there yet."""
    if moves:
        store = moves[0][0].store
        store.each(Location.make_folder, list({target.parent for _, target in moves}))
        store.each(lambda move: move[0].rename(move[1]), moves)


@contextlib.contextmanager
def explained(target: Location, outcome: str = "") -> Iterator[None]:
    """Turn a failure of the store into an error that names the target."""
    try:
        yield
    except Exception as error:
        if isinstance(error, Error) or not target.store.is_failure(error):
            raise
        cause = getattr(error, "strerror", None) or redact(str(error)) or type(error).__name__
        what = f"{target} {outcome}" if outcome else f"Cannot write to {target}"
        raise HostFault(f"{what}: {cause}") from None
