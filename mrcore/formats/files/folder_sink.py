"""An output that is a folder of parts, with `_SUCCESS`."""

from __future__ import annotations

import contextlib
import dataclasses
import json
import os
import shutil
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import pyarrow as pa

from mrcore.arrays.batches import Batches
from mrcore.arrays.types import as_schema, unify
from mrcore.errors import Error
from mrcore.formats.files.fitting import fitted, has_types_of
from mrcore.formats.files.format import Format
from mrcore.formats.files.manifest import (
    ATTEMPT_PART,
    HADOOP_PART,
    SUCCESS,
    Manifest,
    Part,
    checksum,
)
from mrcore.formats.files.names import extension_of
from mrcore.formats.files.partitions import Values, folded, folder_for, folders_for
from mrcore.formats.files.parts import Mode, PartsSink
from mrcore.formats.files.staging import already_exists, check_written, move
from mrcore.stores.lease import MARKERS, Lease
from mrcore.stores.publish import folders_of, guarded, replace_folder
from mrcore.stores.staging import explained, move_all
from mrcore.stores.storage import Location
from mrcore.stores.store import token


class Receipt(NamedTuple):
    partition: int
    schema: pa.Schema
    parts: list[Part]


class FolderSink(PartsSink):
    """On a disk or HDFS, the commit builds the whole new folder out of sight, and renames it.

    The parts that an append keeps are hard links there. HDFS has none, so an append renames its
    parts into the folder instead. There and on a store, writing `_SUCCESS` is the commit, and the
    parts that it does not list are deleted after it.
    """

    def __init__(
        self,
        target: Location,
        format: Format,
        compression: str | None,
        mode: Mode,
        keys: Sequence[str],
        hadoop: bool,
    ) -> None:
        super().__init__(target, mode, keys, in_place=not target.store.renames and not hadoop)
        self.format, self.compression, self.hadoop = format, compression, hadoop
        self.suffix = "" if hadoop else f".{format.extension}"
        self.suffix += extension_of(compression)
        self.adds = mode in ("append", "partitions")

    def begin(
        self, schema: pa.Schema | None, layout: Mapping[str, Any] | None, run_id: str | None = None
    ) -> None:
        if self.adds:  # the id in their names sets new parts apart, and shows whose they are
            self.run_id = run_id or token()
            self.suffix = f"_{self.run_id}{self.suffix}"
        with explained(self.target), contextlib.ExitStack() as stack:
            if self.target.store.renames and self.target.parent.is_folder():
                stack.enter_context(guarded(self.target))
            earlier, _ = self._present()
        if earlier and earlier.parts:
            self._adopt_keys(list(earlier.parts[0].values))
        self._check_mode()
        self.earlier_schema = earlier.schema if earlier else None
        if schema is not None:
            joined = self._joined(as_schema(schema), earlier)
            if not self._shows_no_fields(joined):
                self.format.check(self._in_files(joined))
        # Only Parquet gives back exactly the keys that were hashed.
        exact = self.format.extension == "parquet" and not (self.keys or self.hadoop or self.adds)
        self.layout = json.loads(json.dumps(dict(layout))) if layout and exact else None
        self._open_staging(self.target if not self.target.store.renames else self.target.parent)

    def _present(self) -> tuple[Manifest | None, set[str]]:
        """The output to add to, if any, and all the files now at the target.

        Raises unless we may delete every one of them.
        """
        target = self.target
        if not target.is_folder():
            if target.exists():
                raise Error(f"{target} is a file, and a name with no known extension is a folder.")
            self._check_is_no_partition(has_unlisted_parts=False)
            return None, set()
        target.store.check_replaceable(target.path)
        files, manifest = set(target.walk((MARKERS,))), Manifest.load(target)
        marked = SUCCESS in files
        if marked and self.mode == "create":
            raise already_exists(target)
        listed = {SUCCESS, *(part.path for part in manifest.parts)} if manifest else set()
        if marked and manifest is None and self.adds:
            raise Error(f"{target} is another program's output, which cannot be added to.")
        self._check_is_no_partition(any(map(ATTEMPT_PART.search, files - listed)))
        for name in sorted(files - listed):
            if not (self.hadoop and marked and (name == SUCCESS or HADOOP_PART.fullmatch(name))):
                self._check_is_leftover(name)
        return manifest if self.adds else None, files

    def _joined(self, schema: pa.Schema, earlier: Manifest | None) -> pa.Schema:
        """The output's schema once it has these records. Raises if they do not belong in it."""
        if earlier is None:
            return schema
        schema = fitted(schema, earlier.schema, self.target)
        format, options = self.format.reader(self._in_files(earlier.schema))
        if format != earlier.format:
            advice = f"Give write(format={earlier.format!r})."
            raise Error(f"{self.target} is {earlier.format}. " + advice)
        if options != earlier.options:
            raise Error(f"{self.target} was written with other options: {earlier.options}.")
        return schema

    def _shows_no_fields(self, schema: pa.Schema) -> bool:
        """With no records to show their fields, a schema has just the keys, which have no type."""
        return bool(self.keys) and all(
            field.name in self.keys and pa.types.is_null(field.type) for field in schema
        )

    def write(self, batches: Batches, schema: pa.Schema, partition: int) -> Receipt:
        schema, parts = as_schema(schema), []
        if self.earlier_schema is not None:
            schema = fitted(schema, self.earlier_schema, self.target)
        if self._shows_no_fields(schema) and not any(map(len, batches)):
            return Receipt(partition, pa.schema([]), [])
        in_files = self._in_files(schema)
        is_first_part = partition == 0 and self.earlier_schema is None
        even_empty = is_first_part or bool(self.layout) or self.hadoop
        with self.staging.attempt() as files:
            for values, content in self._contents(batches, schema, even_empty):
                name, file = self._new_part(partition, values, self.suffix)
                files.append(file)
                size = self.format.save(content, in_files, file, self.compression)
                crc32 = checksum(file) if self.layout else None
                parts.append(Part(name, size, dict(zip(self.keys, values, strict=True)), crc32))
        return Receipt(partition, schema, parts)

    def commit(self, receipts: Sequence[Receipt], schema: pa.Schema | None = None) -> None:
        try:
            check_written(receipts, self.target)
            with explained(self.target):
                if not self.target.store.renames:
                    self._commit_on_store(receipts)
                else:
                    self._commit_by_rename(receipts)
        except BaseException:
            self.abort()
            raise
        self.staging.close()

    def _commit_by_rename(self, receipts: Sequence[Receipt]) -> None:
        self.staging.flag.remove()  # from here on, an attempt that ends removes its own files
        self.target.parent.make_folder()
        with guarded(self.target):
            earlier, files = self._present()
            if (manifest := self._manifest(receipts, earlier, files)) is None:
                return
            if earlier and self.target.store.distant:
                self._add_by_rename(manifest, receipts, files)
            else:
                self._gather(manifest, receipts, draft := self.staging.folder / "new")
                names = [*draft.walk(), *folders_of(draft.walk())]
                draft.store.sync([(draft / name).path for name in names])
                replace_folder(draft, self.target)

    def _add_by_rename(
        self, manifest: Manifest, receipts: Sequence[Receipt], files: set[str]
    ) -> None:
        """New parts keep their attempts' names, which mark them as leftovers if this is killed."""
        staged = {part.path for receipt in receipts for part in receipt.parts}
        parts, moves = [], []
        for part in manifest.parts:
            path = part.path
            if path in staged:
                path = folder_for(self.keys, _values(part)) + part.path
                moves.append((self.staging.folder / part.path, self.target / path))
            parts.append(dataclasses.replace(part, path=path))
        move_all(moves)
        (self.staging.folder / SUCCESS).write(dataclasses.replace(manifest, parts=parts).encode())
        move(self.staging.folder / SUCCESS, self.target / SUCCESS)
        self._delete(files - {SUCCESS, *(part.path for part in parts)})

    def _commit_on_store(self, receipts: Sequence[Receipt]) -> None:
        with Lease(self.target.store, self.target.path) as lease:
            still_open = self.staging.flag.exists()
            self.staging.flag.remove()
            earlier, files = self._present()
            written = {part.path for receipt in receipts for part in receipt.parts}
            if not still_open or (self.in_place and not files >= written):
                raise Error(
                    f"Parts of {self.target} were deleted, perhaps by another job writing it."
                )
            manifest = self._manifest(receipts, earlier, files)
            if self.adds:  # other jobs may be adding parts too
                replaced = {part.path for part in earlier.parts} if earlier and manifest else set()
                files = replaced | set(filter(self._is_mine, files))
            if manifest is not None:
                lease.renew()
                if self.in_place:
                    (self.target / SUCCESS).write(manifest.encode())
                else:
                    manifest = self._gather(manifest, receipts, self.target)
                files -= {SUCCESS, *(part.path for part in manifest.parts)}
            self._delete(files)

    def _manifest(
        self, receipts: Sequence[Receipt], earlier: Manifest | None, files: set[str]
    ) -> Manifest | None:
        """The new list of parts, by the names they have now. None if this run has committed."""
        parts = [part for receipt in receipts for part in receipt.parts]
        written = unify(receipt.schema for receipt in receipts)
        schema = self._joined(written, earlier)
        if earlier:
            if self.mode == "append" and any(self.run_id in part.path for part in earlier.parts):
                self._note_repeat()
                return None
            parts = self._kept(earlier, parts, files) + parts
        # By value first, so that the records' order does not depend on the splits.
        parts.sort(key=lambda part: [(text is None, text) for text in part.values.values()])
        format, options = self.format.reader(self._in_files(schema))
        written_as = self.format.reader(self._in_files(receipts[0].schema))
        same_keys = all(list(part.values) == self.keys for part in parts)
        if written_as != (format, options) or not same_keys or not has_types_of(written, schema):
            raise Error(f"Another job has made {self.target} with another layout. Run this again.")
        no_gap = receipts[-1].partition == len(receipts) - 1  # a task may have been given up
        return Manifest(format, options, schema, parts, self.layout if no_gap else None)

    def _kept(self, earlier: Manifest, new: list[Part], files: set[str]) -> list[Part]:
        """The earlier parts that stay."""
        if not earlier.schema.names:  # one empty part, which lacks the fields that are known now
            return [] if new else earlier.parts
        replaced = set(map(_values, new)) if self.mode == "partitions" else set()
        kept = [part for part in earlier.parts if _values(part) not in replaced]
        if missing := [part.path for part in kept if part.path not in files]:
            raise Error(f"{self.target} has lost its part {missing[0]}. Write the output again.")
        return kept

    def _gather(
        self, manifest: Manifest, receipts: Sequence[Receipt], folder: Location
    ) -> Manifest:
        """Fill a folder with the parts, under their lasting names, and then with `_SUCCESS`."""
        staged = {part.path: receipt.partition for receipt in receipts for part in receipt.parts}
        values, parts = list(map(_values, manifest.parts)), []
        folders = folders_for(self.keys, values, folder.store.folds_names(self.staging.folder.path))
        taken, moves = set[str](), []
        folder.make_folder()
        (folder / SUCCESS).remove()
        for part, inner in zip(manifest.parts, folders, strict=True):
            if part.path in staged:
                path = _unused(f"{inner}part-{staged[part.path]:05}", self.suffix, taken)
                moves.append((self.staging.folder / part.path, folder / path))
            else:
                stem, dot, extension = (self.target / part.path).name.partition(".")
                path = _unused(inner + stem, dot + extension, taken)
                _link(self.target / part.path, folder / path)
            parts.append(dataclasses.replace(part, path=path))
        move_all(moves)
        manifest = dataclasses.replace(manifest, parts=parts)
        (folder / SUCCESS).write(b"" if self.hadoop else manifest.encode())
        return manifest

    def abort(self) -> None:
        if not hasattr(self, "staging"):
            return
        self.staging.close()
        if self.in_place or (self.adds and self.target.store.distant and self.target.exists()):
            # The job may have failed after its `_SUCCESS` arrived. Then its parts must stay.
            manifest = Manifest.load(self.target)
            mine = set(filter(self._is_mine, self.target.walk()))
            listed = {part.path for part in manifest.parts} if manifest else set()
            self._delete(mine - listed)

    def __fingerprint__(self) -> Any:
        return super().__fingerprint__(), self.format, self.suffix


def _values(part: Part) -> Values:
    return tuple(part.values.values())


def _unused(stem: str, suffix: str, taken: set[str]) -> str:
    """Null and empty text share a folder, as may two values once copied to another disk."""
    path, number = stem + suffix, 0
    while folded(path) in taken:
        number += 1
        path = f"{stem}-{number}{suffix}"
    taken.add(folded(path))
    return path


def _link(part: Location, link: Location) -> None:
    link.parent.make_folder()
    try:
        os.link(part.path, link.path)
    except OSError:  # FAT and some network disks have no hard links
        shutil.copy2(part.path, link.path)
