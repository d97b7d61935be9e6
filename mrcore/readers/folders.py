"""What a folder adds to its files: the fields in `name=value` folders, and an output's layout."""

from __future__ import annotations

import copy
import hashlib
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import pyarrow as pa

from mrcore.base.errors import InputError
from mrcore.base.manifest import checksum
from mrcore.base.source import Source
from mrcore.readers.files import Split
from mrcore.readers.listing import Entry, altered
from mrcore.records.batches import Batch, Batches, batch_of, columns_of, empty


class FolderSource(Source):
    """Another source, with each file's folder fields put back, and fields in the written `order`.

    Where the files hold a field that a folder also names, the files are believed.
    """

    _built_in = True

    def __init__(
        self,
        inner: Source,
        entries: Sequence[Entry],
        keys: Mapping[str, pa.DataType],
        order: Sequence[str],
        layout: Mapping[str, Any] | None,
    ) -> None:
        self.order, self.layout = order, layout
        self.rows = {entry.location: row for row, entry in enumerate(entries)}
        self.checksums = [entry.crc32 for entry in entries]
        self.values: pa.RecordBatch = batch_of(
            {name: _column(entries, name, keys[name]) for name in keys}
        )
        self.size, self.python, self.repeatable = inner.size, inner.python, inner.repeatable
        self._wrap(inner)

    def _wrap(self, inner: Source) -> None:
        self.inner, self.files = inner, getattr(inner, "files", [])
        if inner.schema is not None:
            self.schema = self._complete(empty(inner.schema), 0).schema

    @property
    def settled(self) -> bool:
        return self.inner.settled

    def survey(self, split: Split) -> Any:
        return self.inner.survey(split)

    def settle(self, findings: Sequence[Any]) -> Source:
        settled = copy.copy(self)
        settled._wrap(self.inner.settle(findings))
        return settled

    def splits(self, size: int) -> Sequence[Any]:
        return self.inner.splits(size if self.layout is None else 1 << 62)

    def read(self, split: Split, fields: Sequence[str] | None) -> Batches:
        row = self.rows[split.file.location]
        if self.layout is not None and checksum(split.file.location) != self.checksums[row]:
            raise altered(split.file.location, "has changed")
        if fields is not None:
            fields = [name for name in fields if name not in self._outside()]
        for batch in self.inner.read(split, fields):
            yield self._complete(batch, row)

    def narrowed(self, split: Split) -> Source:
        narrow, row = copy.copy(self), self.rows[split.file.location]
        narrow.inner, narrow.rows = self.inner.narrowed(split), {split.file.location: 0}
        narrow.files = []
        narrow.checksums = [self.checksums[row]]
        narrow.values = pa.concat_batches([self.values.slice(row, 1)])
        return narrow

    def _outside(self) -> list[str]:
        inside = self.inner.schema.names if self.inner.schema is not None else []
        return [name for name in self.values.schema.names if name not in inside]

    def _complete(self, batch: Batch, row: int) -> pa.RecordBatch:
        columns = columns_of(batch)
        for name in self._outside():
            columns.setdefault(name, pa.repeat(self.values[name][row], len(batch)))
        ordered = {name: columns[name] for name in self.order if name in columns}
        return batch_of(ordered | columns, len(batch))

    def constants(self, split: Split) -> Batch | None:
        # Until they are settled, another program's files may turn out to hold the field too.
        if not self._outside() or not (self.settled or self.order):
            return None
        return self.values.select(self._outside()).slice(self.rows[split.file.location], 1)

    def version(self) -> str | None:
        if (inner := self.inner.version()) is None:
            return None
        added = (self.values.schema, self.values.to_pydict(), self.order, self.layout)
        return hashlib.sha256(repr((inner, added)).encode()).hexdigest()

    def __str__(self) -> str:
        return str(self.inner)


class NoParts(Source):
    """An output of `partition_by` that had no records, and so has only a schema."""

    _built_in = True
    python = False

    def __init__(self, schema: pa.Schema) -> None:
        self.schema = schema

    def splits(self, size: int) -> Sequence[Any]:
        return [None]

    def read(self, split: None, fields: Sequence[str] | None) -> Iterable[Batch]:
        return [empty(self.schema)]

    def version(self) -> str:
        return str(self.schema)


def folder_types(
    entries: Sequence[Entry], known: Mapping[str, pa.DataType]
) -> dict[str, pa.DataType]:
    """The fields that folders name, each with its known type or the one that all its values fit."""
    names = dict.fromkeys(name for entry in entries for name in entry.values)
    return {name: known.get(name) or _infer(_column(entries, name, pa.string())) for name in names}


def _infer(texts: pa.Array) -> pa.DataType:
    """A type counts only if it spells every value as the folder does, so `007` stays text."""
    for kind in (pa.int64(), pa.bool_(), pa.date32(), pa.float64()):
        try:
            spelt = texts.cast(kind).cast(pa.string()).to_pylist()
        except pa.ArrowInvalid:
            continue
        if all(a in (b, f"{b}.0") for a, b in zip(texts.to_pylist(), spelt, strict=True)):
            return kind
    return pa.string()


def _column(entries: Sequence[Entry], name: str, kind: pa.DataType) -> pa.Array:
    texts = pa.array([entry.values.get(name) for entry in entries], pa.string())
    try:
        return pa.nulls(len(texts), kind) if texts.null_count == len(texts) else texts.cast(kind)
    except pa.ArrowException as error:
        if len(entries) > 1:
            for entry in entries:  # to name the folder at fault
                _column([entry], name, kind)
        cause = f"the folder's {name!r} cannot be {kind}: {error}"
        raise InputError(str(entries[0].location.parent), cause) from None


def stored_types(schema: pa.Schema, format: str) -> dict[str, pa.DataType]:
    """The types that an output's fields had, for those that its format's reader can restore."""
    if format == "text":
        return {"line": pa.binary()} if schema.types == [pa.binary()] else {}

    def restorable(kind: pa.DataType) -> bool:
        if pa.types.is_struct(kind) or pa.types.is_list(kind):
            children = (kind.field(index).type for index in range(kind.num_fields))
            return all(map(restorable, children))
        exotic = isinstance(kind, pa.BaseExtensionType | pa.FixedSizeBinaryType | pa.MapType)
        return not exotic or pa.types.is_decimal(kind)

    return {f.name: f.type for f in schema if format == "parquet" or restorable(f.type)}
