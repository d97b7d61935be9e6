"""What a folder adds to its files: the fields in `name=value` folders, and an output's layout."""

from __future__ import annotations

import copy
import hashlib
import itertools
import re
from collections.abc import Container, Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from mrcore.arrays.batches import Batch, Batches, batch_of, binary, columns_of, empty
from mrcore.arrays.kernels.gather import take
from mrcore.arrays.values.casts import cast
from mrcore.engine.source import Combined, InputFile, Source
from mrcore.errors import Error, InputError
from mrcore.formats.files.listing import Entry, altered
from mrcore.formats.files.manifest import checksum
from mrcore.formats.files.names import NULL_WORDS, stray_message
from mrcore.formats.files.splits import Split, pieces_of

_TIMESTAMP = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d(:?\d\d)?)?")
_TIMESTAMP_TYPES = [pa.timestamp(unit, zone) for unit in ("us", "ns") for zone in (None, "UTC")]


class FolderSource(Source):
    """Another source, with each file's folder fields put back, and fields in the written `order`.

    Where the files hold a field that a folder also names, the files are believed. `filename` names
    one more field, for the path of each record's file.
    """

    _built_in = True

    def __init__(
        self,
        inner: Source,
        entries: Sequence[Entry],
        keys: Mapping[str, pa.DataType],
        order: Sequence[str],
        layout: Mapping[str, Any] | None,
        filename: str | None = None,
        declared: Container[str] = (),
    ) -> None:
        self.order, self.layout, self.filename = order, layout, filename
        self.rows = {entry.location: row for row, entry in enumerate(entries)}
        """Each file's row in `values` and `checksums`."""
        self.checksums = [entry.crc32 for entry in entries]
        values = {name: _column(entries, name, keys[name]) for name in keys}
        guessed = [n for n, kind in keys.items() if kind == pa.string() and n not in declared]
        self.strays = {name: found for name in guessed if (found := _stray_folder(entries, name))}
        if filename:
            check_filename(filename, keys)
            paths = [entry.origin or str(entry.location) for entry in entries]
            values[filename] = binary([p.encode(errors="replace") for p in paths]).view(pa.string())
        self.values: pa.RecordBatch = batch_of(values, len(entries))
        self.size, self.python, self.repeatable = inner.size, inner.python, inner.repeatable
        self._wrap(inner)

    def _wrap(self, inner: Source) -> None:
        self.inner, self.files = inner, getattr(inner, "files", [])
        inside = set(inner.schema.names if inner.schema is not None else ())
        check_filename(self.filename, inside)
        self.added = [name for name in self.values.schema.names if name not in inside]
        if inner.schema is not None:
            self.schema = self._complete(empty(inner.schema), 0).schema

    def _around(self, inner: Source) -> FolderSource:
        other = copy.copy(self)
        other._wrap(inner)
        return other

    @property
    def _input_files(self) -> Sequence[InputFile]:
        return self.inner._input_files

    @property
    def settled(self) -> bool:
        return self.inner.settled

    def _doubts(self) -> Mapping[str, InputError]:
        own = {name: error for name, error in self.strays.items() if name in self.added}
        return {**self.inner._doubts(), **own}

    def for_fields(self, fields: frozenset[str]) -> Source:
        inner = self.inner.for_fields(fields)
        return self if inner is self.inner else self._around(inner)

    def survey(self, split: Split | Combined) -> Any:
        return self.inner.survey(split)

    def settle(self, findings: Sequence[Any]) -> Source:
        return self._around(self.inner.settle(findings))

    @property
    def _estimated_records(self) -> int:
        return self.inner._estimated_records

    def splits(self, size: int) -> Sequence[Any]:
        return self.inner.splits(size) if self.layout is None else list(map(Split, self.files))

    def read(self, split: Split | Combined, fields: Sequence[str] | None) -> Batches:
        if self.layout is not None and isinstance(split, Split):
            location = split.file.location
            if checksum(location) != self.checksums[self.rows[location]]:
                raise altered(location, "has changed")
        added = [name for name in self.added if fields is None or name in fields]
        inside = None if fields is None else [name for name in fields if name not in self.added]

        def added_values(piece: Split) -> list[pa.Scalar]:
            return [self.values[name][self.rows[piece.file.location]] for name in added]

        for _, alike in itertools.groupby(pieces_of(split), added_values):
            first, *rest = alike
            for batch in self.inner.read(Combined((first, *rest)) if rest else first, inside):
                yield self._complete(batch, self.rows[first.file.location])

    def preferred_hosts(self, splits: Sequence[Any]) -> Sequence[Sequence[str]]:
        return self.inner.preferred_hosts(splits)

    def narrowed(self, split: Split | Combined) -> Source:
        locations = list(dict.fromkeys(piece.file.location for piece in pieces_of(split)))
        rows = [self.rows[location] for location in locations]
        narrow = copy.copy(self)
        narrow.inner, narrow.files = self.inner.narrowed(split), []
        narrow.rows = {location: row for row, location in enumerate(locations)}
        narrow.checksums = [self.checksums[row] for row in rows]
        narrow.values = take(self.values, np.array(rows))
        return narrow

    def _complete(self, batch: Batch, row: int) -> pa.RecordBatch:
        columns = columns_of(batch)
        for name in self.added:
            columns.setdefault(name, pa.repeat(self.values[name][row], len(batch)))
        ordered = {name: columns[name] for name in self.order if name in columns}
        return batch_of(ordered | columns, len(batch))

    def constants(self, split: Split) -> Batch | None:
        # Until they are inferred, another program's files may turn out to hold the field too.
        if not self.added or not (self.settled or self.order):
            return None
        return self.values.select(self.added).slice(self.rows[split.file.location], 1)

    def value_ranges(self, split: Split, fields: Sequence[str]) -> Mapping[str, Any]:
        return self.inner.value_ranges(split, fields)

    def version(self) -> str | None:
        if (inner := self.inner.version()) is None:
            return None
        added = (self.values.schema, self.values.to_pydict(), self.order, self.layout)
        return hashlib.sha256(repr((inner, added)).encode()).hexdigest()

    def __str__(self) -> str:
        return str(self.inner)


def check_filename(filename: str | None, names: Container[str]) -> None:
    if filename is not None and filename in names:
        raise Error(f"The input has a field {filename!r}. Give filename= another name.")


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
    return {name: known.get(name) or _infer(_values_of(entries, name)) for name in names}


def _values_of(entries: Sequence[Entry], name: str) -> list[str]:
    """The distinct texts that folders give a field, less the words for null."""
    texts = dict.fromkeys(entry.values.get(name) for entry in entries)
    return [text for text in texts if text is not None and not re.fullmatch(NULL_WORDS, text)]


def _infer(texts: list[str]) -> pa.DataType:
    """A number's type counts only if it writes each value as the folder does: `007` is text."""
    if not texts:
        return pa.string()
    times = all(map(_TIMESTAMP.fullmatch, texts))
    kinds = [pa.int64(), pa.bool_(), pa.date32(), pa.float64()]
    if 0 < (places := len(texts[0].partition(".")[2])) <= 38:  # as in `price=19.90`
        kinds.append(pa.decimal128(38, places))
    for kind in _TIMESTAMP_TYPES if times else kinds:
        try:
            written = pa.array(texts).cast(kind).cast(pa.string()).to_pylist()
        except pa.ArrowInvalid:
            continue
        if times or all(a in (b, f"{b}.0") for a, b in zip(texts, written, strict=True)):
            return kind
    return pa.string()


def _stray_folder(entries: Sequence[Entry], name: str) -> InputError | None:
    """For a field that is text only because of a minority of its folders."""
    texts = _values_of(entries, name)
    for what, shape in ("numbers", r"-?(0|[1-9]\d*)(\.\d+)?"), ("dates", r"\d{4}-\d\d-\d\d.*"):
        odd = [text for text in texts if not re.fullmatch(shape, text)]
        if 0 < 2 * len(odd) <= len(texts) and not any(map(str.isdigit, odd)):  # `07` is a code
            file = next(entry.location for entry in entries if entry.values.get(name) == odd[0])
            cause, advice = stray_message(name, what, odd[0])
            return InputError(str(file), cause, advice=advice)
    return None


def _column(entries: Sequence[Entry], name: str, kind: pa.DataType) -> pa.Array:
    given = [entry.values.get(name) for entry in entries]
    if kind not in (pa.string(), pa.binary()):
        given = [None if text and re.fullmatch(NULL_WORDS, text) else text for text in given]
    texts = pa.array(given, pa.string())
    try:
        return pa.nulls(len(texts), kind) if texts.null_count == len(texts) else cast(texts, kind)
    except (TypeError, ValueError) as error:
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
