"""An output that is a folder of parts, with `_SUCCESS`."""

from __future__ import annotations

import dataclasses
import itertools
import json
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import pyarrow as pa

from mrcore.base.errors import Error
from mrcore.base.formats import COMPRESSIONS
from mrcore.base.manifest import ATTEMPT_PART, HADOOP_PART, SUCCESS, Manifest, Part, checksum
from mrcore.base.publish import guarded, recover, replace_folder
from mrcore.base.sink import Sink
from mrcore.base.storage import Location
from mrcore.records.batches import Batch, Batches, conform
from mrcore.records.types import as_schema, unify
from mrcore.writers.format import Format
from mrcore.writers.partitions import Values, by_values, check_keys, folder_for, folders_for
from mrcore.writers.staging import (
    STAGED,
    Staging,
    already_exists,
    check_written,
    explained,
    make_folder,
    move,
    token,
)

_LITTER = (".DS_Store", "Thumbs.db", ".made-by")
"""What file browsers leave in any folder that they show, and a workflow's mark on its output."""


class Receipt(NamedTuple):
    partition: int
    schema: pa.Schema
    parts: list[Part]


class FolderSink(Sink):
    """On a local disk, the winning parts are gathered in a hidden folder, which is then renamed.

    An object store cannot rename. There each attempt writes in place under a name of its own,
    `_SUCCESS` says which won, and the rest are deleted after it.
    """

    python = False

    def __init__(
        self,
        target: Location,
        format: Format,
        compression: str | None,
        overwrite: bool,
        keys: Sequence[str],
        hadoop: bool,
    ) -> None:
        self.target, self.format, self.compression = target, format, compression
        self.overwrite, self.keys, self.hadoop = overwrite, list(keys), hadoop
        self.suffix = "" if hadoop else f".{format.extension}"
        self.suffix += next((f".{e}" for e, c in COMPRESSIONS.items() if c == compression), "")
        self.in_place = bool(target.remote) and not hadoop

    def begin(self, schema: pa.Schema | None, layout: Mapping[str, Any] | None) -> None:
        if schema is not None:
            self.format.check(self._in_files(as_schema(schema)))
        # Only Parquet gives back exactly the keys that were hashed.
        exact = self.format.extension == "parquet" and not self.keys and not self.hadoop
        self.layout = json.loads(json.dumps(dict(layout))) if layout and exact else None
        with explained(self.target):
            recover(self.target)
            self._replaced()
        self.staging = Staging(self.target if self.target.remote else self.target.parent)
        self.job = token()[:8]

    def _in_files(self, schema: pa.Schema) -> pa.Schema:
        check_keys(schema, self.keys)
        return pa.schema([field for field in schema if field.name not in self.keys])

    def _replaced(self) -> list[str]:
        """The files now at the target. Raises unless we may delete every one of them."""
        target = self.target
        if not target.is_folder():
            if target.exists():
                raise Error(f"{target} is a file, and a name with no known extension is a folder.")
            return []
        if not target.remote and (os.path.ismount(target.path) or target.path == os.getcwd()):
            raise Error(f"{target} cannot be replaced by the output. Name a folder inside it.")
        manifest = Manifest.load(target)
        marked = manifest is not None or (target / SUCCESS).exists()
        if marked and not self.overwrite:
            raise already_exists(target)
        listed = {SUCCESS, *(part.path for part in manifest.parts)} if manifest else set()
        files = list(target.walk())
        for name in files:
            ours = name in listed or ATTEMPT_PART.search(name) or STAGED.search(name)
            hadoops = self.hadoop and marked and (name == SUCCESS or HADOOP_PART.fullmatch(name))
            if not (ours or hadoops or name.rpartition("/")[2] in _LITTER):
                raise Error(
                    f"{target} already exists and holds {name!r}, which is not part of an output. "
                    "Even overwrite=True will not delete that: move it, or write elsewhere."
                )
        return files

    def write(self, batches: Batches, schema: pa.Schema, partition: int) -> Receipt:
        schema, parts = as_schema(schema), []
        in_files = self._in_files(schema)
        with self.staging.attempt() as files:
            for values, content in self._files(batches, schema, partition):
                name = f"part-{partition:05}-attempt-{self.job}{token()[:8]}{self.suffix}"
                if self.in_place:
                    name = folder_for(self.keys, values) + name
                    make_folder((self.target / name).parent)
                files.append((self.target if self.in_place else self.staging.folder) / name)
                size = self.format.save(content, in_files, files[-1], self.compression)
                crc32 = checksum(files[-1]) if self.layout else None
                parts.append(Part(name, size, dict(zip(self.keys, values, strict=True)), crc32))
        return Receipt(partition, schema, parts)

    def _files(
        self, batches: Batches, schema: pa.Schema, partition: int
    ) -> Iterator[tuple[Values, Iterable[Batch]]]:
        batches = (conform(batch, schema) for batch in batches if len(batch))
        if self.keys:
            scratch = None if self.target.remote else self.staging.folder.path
            yield from by_values(batches, self.keys, scratch)
        elif (first := next(batches, None)) is not None:
            yield (), itertools.chain([first], batches)
        elif partition == 0 or self.layout or self.hadoop:
            yield (), []

    def commit(self, receipts: Sequence[Receipt]) -> None:
        try:
            with explained(self.target):
                self._publish(receipts)
        except BaseException:
            self.abort()
            raise
        self.staging.close()

    def _publish(self, receipts: Sequence[Receipt]) -> None:
        check_written(receipts, self.target)
        # In order of value first, so that the records' order does not depend on the splits.
        won = sorted(
            ((part, receipt.partition) for receipt in receipts for part in receipt.parts),
            key=lambda pair: [(text is None, text) for text in pair[0].values.values()],
        )
        staged = parts = [part for part, _ in won]
        if not self.in_place:
            folders = folders_for(self.keys, [tuple(part.values.values()) for part in staged])
            parts = [
                dataclasses.replace(part, path=f"{folder}part-{index:05}{self.suffix}")
                for folder, (part, index) in zip(folders, won, strict=True)
            ]
        schema = unify(receipt.schema for receipt in receipts)
        format, options = self.format.reader(self._in_files(schema))
        no_gap = receipts[-1].partition == len(receipts) - 1  # a task may have been given up
        manifest = Manifest(format, options, schema, parts, self.layout if no_gap else None)

        self.staging.flag.remove()  # from here on, an attempt that ends removes its own files
        old = set(self._replaced())
        if self.in_place and not old.issuperset(part.path for part in parts):
            raise Error(f"Parts of {self.target} were deleted, perhaps by another job writing it.")
        folder = self.target if self.target.remote else self.staging.folder / "new"
        if not self.in_place:
            make_folder(folder)
            (folder / SUCCESS).remove()
            for source, part in zip(staged, parts, strict=True):
                move(self.staging.folder / source.path, folder / part.path)
        (folder / SUCCESS).write(b"" if self.hadoop else manifest.encode())
        if self.target.remote:
            self._delete(old - {SUCCESS, *(part.path for part in parts)})
        else:
            make_folder(self.target.parent)
            with guarded(self.target):
                self._replaced()
                replace_folder(folder, self.target)

    def _delete(self, names: set[str]) -> None:
        if paths := [(self.target / name).path for name in names if not STAGED.search(name)]:
            self.target.remote.rm(paths)
        for folder in {name.split("/")[0] for name in names if STAGED.search(name)}:
            (self.target / folder).remove()

    def abort(self) -> None:
        if not hasattr(self, "staging"):
            return
        self.staging.close()
        if self.in_place:
            # The job may have failed after its `_SUCCESS` arrived. Then its parts must stay.
            manifest = Manifest.load(self.target)
            mine = {name for name in self.target.walk() if f"-attempt-{self.job}" in name}
            self._delete(mine - {part.path for part in (manifest.parts if manifest else ())})

    def __str__(self) -> str:
        return str(self.target)
