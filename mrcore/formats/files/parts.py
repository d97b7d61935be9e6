"""What plain folders and Delta tables share: tasks write parts, and the driver lists them."""

from __future__ import annotations

import itertools
import logging
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Literal

import pyarrow as pa

from mrcore.arrays.batches import Batch, Batches, conform
from mrcore.engine.sink import Sink
from mrcore.errors import Error
from mrcore.formats.files.managed import has_delta_log
from mrcore.formats.files.manifest import ATTEMPT_PART, Manifest
from mrcore.formats.files.partitions import Values, by_values, check_keys, folder_for
from mrcore.stores.staging import STAGED, Staging
from mrcore.stores.storage import Location
from mrcore.stores.store import token

Mode = Literal["create", "overwrite", "append", "partitions"]

_LITTER = (".DS_Store", "Thumbs.db", ".made-by")
"""What file browsers leave in any folder that they show, and a workflow's mark on its output."""


class PartsSink(Sink):
    """On a disk or HDFS, parts wait in a hidden folder until the commit moves the winners.

    An object store cannot rename. There each attempt writes `in_place`, under a name of its own.
    """

    python = False
    staging: Staging

    def __init__(self, target: Location, mode: Mode, keys: Sequence[str], in_place: bool) -> None:
        self.target, self.mode, self.keys, self.in_place = target, mode, list(keys), in_place
        self._repeatable = mode != "append"

    def _open_staging(self, near: Location) -> None:
        self.staging, self.job = Staging(near), token()[:8]

    def _adopt_keys(self, keys: Sequence[str]) -> None:
        """Partition the records as the output already is."""
        if self.keys and self.keys != list(keys):
            was = f"partitioned by {', '.join(keys)}" if keys else "not partitioned"
            raise Error(f"{self.target} is {was}. Leave out partition_by, or write elsewhere.")
        self.keys = list(keys)

    def _check_mode(self) -> None:
        if self.mode == "partitions" and not self.keys:
            raise Error(f'overwrite="partitions" needs partition_by=, and {self.target} has none.')

    def _in_files(self, schema: pa.Schema) -> pa.Schema:
        check_keys(schema, self.keys)
        return pa.schema([field for field in schema if field.name not in self.keys])

    def _contents(
        self, batches: Iterable[Batch], schema: pa.Schema, even_empty: bool
    ) -> Iterator[tuple[Values, Iterable[Batch]]]:
        """The values of the keys, and the records, of each part that a task writes."""
        records: Batches = (conform(batch, schema) for batch in batches if len(batch))
        if self.keys:
            yield from by_values(records, self.keys)
        elif (first := next(records, None)) is not None:
            yield (), itertools.chain([first], records)
        elif even_empty:
            yield (), []

    def _new_part(self, partition: int, values: Values, suffix: str) -> tuple[str, Location]:
        """A name that no other attempt has, and where to write it."""
        name = f"part-{partition:05}-attempt-{self.job}{token()[:8]}{suffix}"
        if not self.in_place:
            return name, self.staging.folder / name
        name = folder_for(self.keys, values) + name
        (self.target / name).parent.make_folder()
        return name, self.target / name

    def _is_mine(self, name: str) -> bool:
        return f"-attempt-{self.job}" in name

    def _check_is_no_partition(self, has_unlisted_parts: bool) -> None:
        """Raise if the target is a `name=value` folder that a larger output answers for.

        That output's parts would pass for leftovers here, and be deleted. A new folder in a plain
        output is read with it, and so is allowed. A Delta table would never show its records.
        """
        outer = self.target
        while "=" in outer.name:
            outer = outer.parent
            if has_delta_log(outer) or (has_unlisted_parts and self._has_parts_of(outer)):
                raise Error(
                    f"{self.target} is a partition of {outer}. Write there instead, with "
                    'append=True or overwrite="partitions".'
                )

    def _has_parts_of(self, outer: Location) -> bool:
        manifest, inside = Manifest.load(outer), self.target.path + "/"
        parts = manifest.parts if manifest else []
        return any((outer / part.path).path.startswith(inside) for part in parts)

    def _check_is_leftover(self, name: str) -> None:
        """Raise unless a file that the output does not list is one that nobody would miss."""
        leftover = ATTEMPT_PART.search(name) or STAGED.search(name)
        if not leftover and name.rpartition("/")[2] not in _LITTER:
            raise Error(
                f"{self.target} already exists and holds {name!r}, which is not part of an output. "
                "Even overwrite=True will not delete that: "
                "move it, or write elsewhere."
            )

    def _delete(self, names: Iterable[str]) -> None:
        """Delete these files from a store."""
        names = set(names)
        # Jobs under way lose their folders first, and so cannot commit the parts that go next.
        for folder in {name.split("/")[0] for name in names if STAGED.search(name)}:
            (self.target / folder).remove()
        self.target.store.remove_all(
            self.target.path, set(itertools.filterfalse(STAGED.search, names))
        )

    def _note_repeat(self) -> None:
        message = "%s already has this run's records, so they are not added again."
        logging.getLogger("mrcore").warning(message, self.target)

    def __fingerprint__(self) -> Any:
        return str(self.target), self.mode, self.keys

    def __str__(self) -> str:
        return str(self.target)
