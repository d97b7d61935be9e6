"""Making sure that a run sees one version of each input file.

Tasks open a file at different times. So the driver looks at the files before the first task, and
again before it uses what the tasks made.
"""

from __future__ import annotations

import contextlib
from collections.abc import Iterable, Iterator, Sequence

from mrcore.engine.source import InputFile, Source
from mrcore.errors import InputError
from mrcore.stores.storage import Location, Stat, side_by_side


class InputWatch:
    """What the input files of one run were like when it first needed them."""

    def __init__(self) -> None:
        self._first: dict[Location, Stat | None] = {}

    @contextlib.contextmanager
    def over(self, sources: Iterable[Source]) -> Iterator[None]:
        """Raise if a file of these sources has changed by the end of the block.

        A change also explains an error in the block: a reader may take a new version for damage.
        """
        files = [file for source in sources for file in source._input_files]
        new = [file for file in files if file.location not in self._first]
        for file, found in zip(new, stats_of(new), strict=True):
            self._first[file.location] = found
            if file.pinned and found and not _same(found, Stat(file.size, file.stamp)):
                raise InputError(str(file), "it changed after `read`", advice="Call read again.")
        try:
            yield
        except Exception:
            self._check(files)
            raise
        self._check(files)

    def _check(self, files: Sequence[InputFile]) -> None:
        for file, found in zip(files, stats_of(files), strict=True):
            if found != self._first[file.location]:
                advice = "Run the job again, or on a copy if the file is still being written."
                raise InputError(str(file), "it changed during the run", advice=advice) from None


def stats_of(files: Sequence[InputFile]) -> list[Stat | None]:
    return side_by_side(lambda file: file.current_stat(), files, (file.location for file in files))


def _same(found: Stat, listed: Stat) -> bool:
    """A store's listing may have no stamps."""
    stamps = found.stamp, listed.stamp
    return found.size == listed.size and (None in stamps or found.stamp == listed.stamp)
