"""An output that is a folder of parts, with `_SUCCESS`."""

from __future__ import annotations

import collections
import contextlib
import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import pyarrow as pa

from mrcore.arrays.batches import Batch, Batches
from mrcore.engine.sink import Origins
from mrcore.errors import Error
from mrcore.formats.files.commit import Change, Draft, Request, Version, already_exists
from mrcore.formats.files.format import Format
from mrcore.formats.files.key_ranges import KeyRanges
from mrcore.formats.files.manifest import (
    ATTEMPT_PART,
    HADOOP_PART,
    SUCCESS,
    Manifest,
    Part,
    checksum,
)
from mrcore.formats.files.names import extension_of
from mrcore.formats.files.partitions import folded
from mrcore.formats.files.parts import PartsSink, Receipt, by_partition
from mrcore.stores.lease import MARKERS
from mrcore.stores.publish import folders_of, guarded, replace_folder
from mrcore.stores.staging import STAGED, move_all
from mrcore.stores.storage import Location


class _Found(NamedTuple):
    """What was at the target when it was last loaded."""

    marker: bytes | None
    """The content of `_SUCCESS`."""
    files: set[str]


class FolderSink(PartsSink):
    """Where it can, the commit builds the whole new folder out of sight and gives it the name.

    The parts that stay are hard links there. Elsewhere the new parts go into the folder, writing
    `_SUCCESS` is the commit, and the parts that it does not list are deleted afterwards.
    """

    def __init__(
        self,
        target: Location,
        format: Format,
        compression: str | None,
        request: Request,
        hadoop: bool,
    ) -> None:
        super().__init__(target, request)
        self.format, self.compression, self.hadoop = format, compression, hadoop
        self.lists_parts = not hadoop
        self.suffix = ("" if hadoop else f".{format.extension}") + extension_of(compression)

    def begin(
        self, schema: pa.Schema | None, layout: Mapping[str, Any] | None, run_id: str | None = None
    ) -> None:
        super().begin(schema, layout, run_id)
        # Only Parquet gives back exactly the keys that were hashed.
        recut = self.keys or self.hadoop or self.keeps_layout or self.request.rows_per_file
        exact = self.format.extension == "parquet" and not recut
        self.layout = json.loads(json.dumps(dict(layout))) if layout and exact else None

    def turn(self) -> contextlib.AbstractContextManager[None]:
        return guarded(self.target, self.lists_parts)

    def load(self) -> Version | None:
        """Raises unless we may delete every file that is at the target."""
        target = self.target
        self._found = _Found(None, set())
        if not target.is_folder():
            if target.store.is_file(target.path):
                raise Error(f"{target} is a file, and a name with no known extension is a folder.")
            self._check_is_no_partition(has_unlisted_parts=False)
            return None
        target.store.check_replaceable(target.path)
        marker, files = self._found = self._list()
        manifest = Manifest.decode(marker, target / SUCCESS) if marker else None
        if marker is not None and manifest is None:
            if self.mode == "create":
                raise already_exists(target)
            if self.keeps_layout:
                raise Error(f"{target} is another program's output, which cannot be added to.")
        listed = {SUCCESS, *(part.path for part in manifest.parts)} if manifest else set()
        self._check_is_no_partition(any(map(ATTEMPT_PART.search, files - listed)))
        for name in sorted(files - listed):
            by_hadoop = marker is not None and (name == SUCCESS or HADOOP_PART.fullmatch(name))
            if not (self.hadoop and by_hadoop) and not (manifest and self.mode == "create"):
                self._check_is_leftover(name)
        return version_of(manifest) if manifest else None

    def _list(self) -> _Found:
        """`_SUCCESS` and the files, with no commit between the two."""
        marker = Manifest.content(self.target)
        while True:
            files = set(self.target.walk((MARKERS,)))
            earlier, marker = marker, Manifest.content(self.target)
            if marker == earlier:
                return _Found(marker, files)

    def _check_start(self, base: Version | None, schema: pa.Schema | None) -> None:
        if base and self.keeps_layout:
            self._check_format(base.stored)
        if schema is not None and not self._shows_no_fields(stored := self.stored_schema(schema)):
            self.format.check(self._in_files(stored))
            if base and self.keeps_layout:
                self._check_options(base.stored, stored)

    def _check_format(self, manifest: Manifest) -> None:
        if self.format.reader(self._in_files(manifest.schema))[0] != manifest.format:
            advice = f"Give write(format={manifest.format!r})."
            raise Error(f"{self.target} is {manifest.format}. {advice}")
        self._check_options(manifest, manifest.schema)

    def _check_options(self, manifest: Manifest, schema: pa.Schema) -> None:
        if manifest.schema.names and self._reader(schema)[1] != manifest.options:
            raise Error(f"{self.target} was written with other options: {manifest.options}.")

    def _check_layout(self, latest: Version, schema: pa.Schema) -> None:
        if self._reader(schema)[0] != latest.stored.format:
            raise self.pending.conflict("gave it another layout")
        self._check_options(latest.stored, schema)

    def _reader(self, schema: pa.Schema) -> tuple[str, dict[str, Any]]:
        return self.format.reader(self._in_files(schema))

    def _shows_no_fields(self, schema: pa.Schema) -> bool:
        """With no records to show their fields, a schema has just the keys, which have no type."""
        return bool(self.keys) and all(
            field.name in self.keys and pa.types.is_null(field.type) for field in schema
        )

    def write(self, batches: Batches, schema: pa.Schema, partition: int) -> Receipt:
        schema = self.stored_schema(schema)
        if self._shows_no_fields(schema) and not any(map(len, batches)):
            return Receipt(partition, pa.schema([]), [])
        empty = (partition == 0 and self.fields is None) or bool(self.layout) or self.hadoop
        return self._write_parts(batches, schema, partition, self.suffix, empty)

    def _save(self, batches: Iterable[Batch], schema: pa.Schema, file: Location) -> tuple[int, Any]:
        ranges = KeyRanges(schema, self.request.upsert)
        size = self.format.save(ranges.watch(batches), schema, file, self.compression)
        return size, (checksum(file) if self.layout else None, ranges.as_text())

    def prepare(self, origins: Origins) -> None:
        if self.hadoop and any(each.is_for(self.target) for each in origins.sources):
            raise Error(f"With hadoop=True, {self} cannot remember its files. Leave out new_for.")
        super().prepare(origins)

    def _decide(self, latest: Version | None, receipts: Sequence[Receipt]) -> Change | None:
        change = super()._decide(latest, receipts)
        for part in change.kept if change else ():
            if part.path not in self._found.files:
                raise Error(f"{self} has lost its part {part.path}. Write the output again.")
        if receipts[-1].partition != len(receipts) - 1:  # a task was given up
            self.layout = None
        return change

    def _store(self, latest: Version | None, change: Change, drafts: Sequence[Draft]) -> bool:
        self._unlisted: set[str] = set()
        adds_to_folder = latest is not None and self.keeps_layout
        if self.staging.moves and (not adds_to_folder or self.staging.can_exchange()):
            self._replace_folder(latest, change, drafts)
            return True
        # Where drafts are in place, an unlisted part may be that of a job under way.
        sweeps = not self.in_place or not self.keeps_layout
        unlisted = self._found.files if sweeps else {part.path for part in change.removed}
        if not self.staging.moves and sweeps:
            self._stop_other_jobs()
        if self.hadoop:
            paths = self._lasting_paths(change, drafts)
            self.published = None
            (self.target / SUCCESS).remove()
            pairs = zip(drafts, paths, strict=True)
            move_all([(self._draft(draft.name), self.target / path) for draft, path in pairs])
            (self.target / SUCCESS).write(b"")
        else:
            paths = self._move_in(latest, change, drafts)
        needed = {SUCCESS, *paths, *(part.path for part in change.kept)}
        self._unlisted = {name for name in unlisted - needed if not STAGED.search(name)}
        if self.hadoop:
            return True
        manifest, marker = self._manifest(latest, change, drafts, paths), self.target / SUCCESS
        return self._write_list(marker, manifest, self._found.marker, like=marker)

    def _stop_other_jobs(self) -> None:
        """Jobs under way lose their staging folders, and so cannot commit the parts that go."""
        for name in filter(STAGED.search, self.target.names()):
            if (folder := self.target / name.rstrip("/")) != self.staging.folder:
                folder.remove()

    def _clean_up(self) -> None:
        self.target.store.remove_all(self.target.path, self._unlisted)

    def _replace_folder(
        self, latest: Version | None, change: Change, drafts: Sequence[Draft]
    ) -> None:
        store, new = self.target.store, self._spare("output")
        paths = self._lasting_paths(change, drafts)
        folders = folders_of([*paths, *(part.path for part in change.kept)])
        store.each(Location.make_folder, [new / folder for folder in folders])
        self._keep_access(latest, drafts)
        pairs = zip(drafts, paths, strict=True)
        move_all([(self._draft(draft.name), new / path) for draft, path in pairs])
        for part in change.kept:
            store.link((self.target / part.path).path, (new / part.path).path)
        (new / SUCCESS).write(b"" if self.hadoop else self._manifest(latest, change, drafts, paths))
        if self._found.marker is not None:
            present = {SUCCESS, *folders_of(self._found.files)}
            for name in [SUCCESS, *folders[1:]]:  # a new partition gets the access of the whole
                model = self.target / name if name in present else self.target
                store.copy_access(model.path, (new / name).path)
        store.sync([(new / name).path for name in [SUCCESS, *folders]])
        self.published = None
        replace_folder(new, self.target)

    def _lasting_paths(self, change: Change, drafts: Sequence[Draft]) -> list[str]:
        """Names without the attempt. The commit's id sets them apart from the parts before."""
        suffix = f"_{self.pending.id}{self.suffix}" if self.keeps_layout else self.suffix
        counts: collections.Counter[str] = collections.Counter()
        paths = []
        for folder, draft in zip(self._folders(change.kept, drafts), drafts, strict=True):
            # Null and empty text share a folder, as may two values once copied to another disk.
            stem = f"{folder}part-{draft.partition:05}"
            number = counts[folded(stem)]
            counts[folded(stem)] += 1
            paths.append(stem + (f"-{number:05}" if number or self.request.rows_per_file else ""))
        return [path + suffix for path in paths]

    def _manifest(
        self, latest: Version | None, change: Change, drafts: Sequence[Draft], paths: Sequence[str]
    ) -> bytes:
        parts = list(change.kept)
        for draft, path in zip(drafts, paths, strict=True):
            values = dict(zip(self.keys, draft.values, strict=True))
            crc32, ranges = draft.summary
            parts.append(Part(path, draft.size, values, crc32, self.pending.id, ranges))
        parts.sort(key=by_partition)
        format, options = self._reader(change.schema)
        number = latest.number + 1 if latest else 0
        return Manifest(
            format, options, change.schema, parts, self.layout, self.keys, number, change.memory
        ).encode()

    def _has_landed(self, latest: Version | None) -> bool:
        if self.hadoop:
            raise Error("An empty _SUCCESS does not say whose it is.")
        return super()._has_landed(latest)

    def __fingerprint__(self) -> Any:
        return super().__fingerprint__(), self.format, self.suffix


def version_of(manifest: Manifest) -> Version:
    return Version(
        manifest.number, manifest.schema, manifest.keys, manifest.parts, manifest.memory, manifest
    )
