"""What `mr.read` does: find the files, choose their format, and make its source."""

from __future__ import annotations

import contextlib
import functools
import importlib
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import pyarrow as pa

from mrcore.arrays.types import Types, as_schema, unify
from mrcore.engine.source import Source
from mrcore.errors import InputError
from mrcore.formats.delta.table import is_delta, load_table
from mrcore.formats.files.compression import signature_of
from mrcore.formats.files.folders import FolderSource, NoParts, folder_types, stored_types
from mrcore.formats.files.inputs import Input, Seen
from mrcore.formats.files.listing import Entry, Listing, NoFiles
from mrcore.formats.files.manifest import HADOOP_PART, Manifest
from mrcore.formats.files.memory import Memory
from mrcore.formats.files.names import (
    ARCHIVES,
    HADOOP_CODECS,
    OTHER_COMPRESSIONS,
    check_options,
    compression_named,
    format_named,
    from_name,
    is_workbook,
)
from mrcore.formats.files.splits import File, FileSource, misnamed, unreadable
from mrcore.stores.publish import recover
from mrcore.stores.storage import Location

Path = str | os.PathLike[str]

_SOURCES = {
    "parquet": ("parquet", "ParquetSource"),
    "jsonl": ("json", "JsonLinesSource"),
    "json": ("json", "JsonSource"),
    "csv": ("csv", "CsvSource"),
    "tsv": ("csv", "CsvSource"),
    "text": ("text", "TextSource"),
    "xml": ("xml", "NestedXmlSource"),
    "rows": ("rowxml", "RowXmlSource"),
}


def open_source(*arguments: Any, **options: Any) -> Source:
    """The source for what `read` was given."""
    return list_input(*arguments, **options).source()


def list_input(
    paths: Path | Iterable[Path],
    format: str | None = None,
    types: Types | None = None,
    on_error: str = "raise",
    *,
    storage_options: Mapping[str, Any] | None = None,
    compression: str | None = None,
    filename: str | None = None,
    raw_files: bool = False,
    new_for: Path | None = None,
    **options: Any,
) -> Input:
    """The files of a file, folder, glob, URL or "-", or of a list of them."""
    if on_error not in ("raise", "skip"):
        raise ValueError(f"on_error is 'raise' or 'skip', not {on_error!r}.")
    format = None if format is None else format_named(format, [*_SOURCES, "delta"])
    packing = compression_named(compression, hadoop=True)
    given = {field.name: field.type for field in as_schema(types or {})}
    if not isinstance(filename, str | None) or filename == "":
        raise TypeError(f'filename= is the name of a new field, such as "file", not {filename!r}.')
    if not isinstance(raw_files, bool):
        raise TypeError(f"raw_files is True or False, not {raw_files!r}.")
    paths = _as_list(paths)
    output = None if new_for is None else _output_named(new_for, paths[0], storage_options)
    memory = Memory() if output is None else memory_of(output)
    place = Location.of(paths[0], storage_options)
    if (format == "delta" or (len(paths) == 1 and not raw_files)) and is_delta(place, format):
        from mrcore.formats.delta.opening import open_table

        listed = open_table(paths, given, on_error, storage_options, filename, options)
    else:
        listing = Listing(storage_options, packing, raw_files)
        for path in paths:
            if path == "-" and format is None:
                advice = f"Give format= ({', '.join(_SOURCES)})."
                cause = "it has no name to show the format"
                raise InputError("standard input", cause, advice=advice)
            _add(listing, path, output, memory)
        settings = format, given, on_error, compression, filename, options
        listed = _input_of(listing, lambda entries: _open(entries, listing.manifests, *settings))
    return listed if output is None else listed.only_new(output, memory)


def _output_named(new_for: Path, path: str, storage_options: Mapping[str, Any] | None) -> Location:
    """The options are the output's too, unless the input is a URL of another kind."""
    if not isinstance(new_for, str | os.PathLike) or not (text := os.fspath(new_for)):
        raise TypeError(f"new_for is the path or URL of an output, not {new_for!r}.")
    shared = "://" not in path or path.partition("://")[0] == text.partition("://")[0]
    output = Location.of(text, storage_options if shared else None).as_target()
    if any(from_name(output.name)) and not text.endswith("/") and not output.is_folder():
        raise ValueError(f"new_for needs a folder or a Delta table, and {output} is one file.")
    return output


def memory_of(output: Location) -> Memory:
    """What an output has taken in. Nothing, if it is not there yet."""
    try:
        recover(output)
        if is_delta(output, None):
            from mrcore.formats.delta.other_writers import current_version

            found: Any = current_version(output)
        else:
            found = Manifest.load(output)
    except OSError as error:
        raise unreadable(output, error) from None
    return Memory() if found is None else found.memory


def list_output(output: Location) -> Input | None:
    """The parts of a folder or a Delta table. None if no commit has made it yet."""
    if is_delta(output, None):
        from mrcore.formats.delta.opening import table_input

        return None if load_table(output) is None else table_input(output, {}, None, {})
    if Manifest.content(output) is None:
        return None
    listing = Listing()
    listing.add(output)
    settings: Any = None, {}, "raise", None, None, {}
    return _input_of(listing, lambda entries: _open(entries, listing.manifests, *settings))


def _add(listing: Listing, path: str, output: Location | None, memory: Memory) -> None:
    """For an output's new files, a folder may have been emptied since the last load."""
    if output is None:
        listing.add(path)
        return
    place = Location.of(path, listing.storage_options)
    was_read = any(file.path.startswith(str(place / "")) for file in memory.files)
    if was_read and not place.store.has_empty_folders:
        listing.add_if_present(path)
    else:
        with contextlib.suppress(NoFiles):
            listing.add(path)
    if any(entry.origin for entry in listing.entries):
        raise ValueError("new_for knows files by their paths, so it cannot read a stream.")
    if any(folder.is_same(output) for folder in listing.outputs):
        raise ValueError(f"{output} is among its own inputs. Keep it outside {place}.")


def _input_of(listing: Listing, open_entries: Callable[[list[Entry]], Source]) -> Input:
    entries = {entry.location: entry for entry in listing.entries}

    def open_files(files: Sequence[File]) -> Source:
        return open_entries([replace(entries[f.location], pinned=f.pinned) for f in files])

    seen = [
        Seen(folder.resolved(), functools.partial(list, manifest.parts))
        for folder, manifest in zip(listing.outputs, listing.manifests, strict=True)
    ]
    return Input([File(entry.location, *entry.stat) for entry in listing.entries], open_files, seen)


def _open(
    entries: list[Entry],
    manifests: list[Manifest],
    format: str | None,
    given: dict[str, pa.DataType],
    on_error: str,
    compression: str | None,
    filename: str | None,
    options: dict[str, Any],
) -> Source:
    if not entries and not manifests:  # no file is new, so no field is known
        return NoParts(pa.schema([]))
    packing = compression_named(compression, hadoop=True)
    if not compression:
        for entry in entries:
            check_compression(entry, format)
    format = format or (_format_of(entries) if entries else manifests[0].format)
    formats = ("csv", "tsv") if format == "tsv" else (format,)
    stored = [manifest for manifest in manifests if manifest.format in formats]
    if not all(entry.manifest and entry.manifest.format in formats for entry in entries):
        stored = []
    elif stored and all(manifest.options == stored[0].options for manifest in stored):
        options = stored[0].options | options
    schema = unify(manifest.schema for manifest in stored)
    keys = folder_types(entries, {field.name: field.type for field in schema} | given)
    inside = {
        n: kind for n, kind in (stored_types(schema, format) | given).items() if n not in keys
    }

    files = [
        File(
            entry.location,
            *entry.stat,
            compression=packing if compression else compression_of(entry, format),
            pinned=entry.pinned or format == "parquet" or entry.manifest is not None,
        )
        for entry in entries
    ]
    if not files:
        added = {filename: pa.string()} if filename else {}
        return NoParts(as_schema({field.name: field.type for field in schema} | given | added))
    source = _make(format, files, inside, on_error, options)
    source.given = tuple(sorted(name for name, value in options.items() if value is not None))
    source.own_output = bool(stored)
    if not keys and not stored and not filename:
        return source
    # The layout holds only for all the parts of one output, read with the values as written.
    intact = len(manifests) == len(stored) == 1 and len(entries) == len(stored[0].parts)
    layout = stored[0].layout if intact and not given and on_error == "raise" else None
    return FolderSource(
        source, entries, keys, schema.names, layout, filename, [*schema.names, *given]
    )


def _as_list(paths: Path | Iterable[Path]) -> list[str]:
    listed = list(paths) if isinstance(paths, Iterable) and not isinstance(paths, str) else [paths]
    if hasattr(paths, "read") or not all(isinstance(path, str | os.PathLike) for path in listed):
        raise TypeError(f"Give a path, a URL or a list of them, not a {type(paths).__name__}.")
    if not listed or "" in listed:
        raise ValueError("There is no path to read.")
    return [os.fspath(path) for path in listed]


def _named(entry: Entry) -> tuple[str | None, str | None]:
    name = entry.location.name
    format, compression = from_name(name)
    stem, _, extension = name.lower().rpartition(".")
    if stem and extension in HADOOP_CODECS:
        format, compression = from_name(stem)[0], extension
    if entry.manifest:
        return entry.manifest.format, compression
    hadoop = HADOOP_PART.fullmatch(name) and (compression or "." not in name)
    return format or ("text" if hadoop else None), compression


def compression_of(entry: Entry, format: str) -> str | None:
    """The compression that a file's name shows."""
    compression = _named(entry)[1]
    inside_the_file = format == "parquet" and compression in HADOOP_CODECS
    return None if inside_the_file else compression


def check_compression(entry: Entry, format: str | None) -> None:
    """Refuse a file whose name shows that it is packed in a way that we do not read."""
    name = entry.location.name.lower()
    if name.endswith(ARCHIVES):
        raise InputError(str(entry.location), "it is an archive of files: unpack it first")
    extension = name.rpartition(".")[2] if "." in name else ""
    if extension in OTHER_COMPRESSIONS and format != "parquet":  # which compresses inside the file
        cause = f"it is compressed with {OTHER_COMPRESSIONS[extension]}, which cannot be read"
        advice = (
            "Unpack it, or compress it with gzip, bzip2, xz or zstd. If only its name says so, "
            'pass compression="none".'
        )
        raise InputError(str(entry.location), cause, advice=advice)


def _format_of(entries: list[Entry]) -> str:
    examples = {_named(entry)[0]: entry.location for entry in reversed(entries)}
    if None in examples:
        unknown = File(examples[None], 0)
        with unknown.open(until=0) as stream:
            if (found := signature_of(stream.read(16))) in ("Avro", "ORC"):
                raise misnamed(unknown, found, "a format that is known here")
        advice = f"Give format= ({', '.join(_SOURCES)})"
        advice += ", or choose the files with a glob." if len(entries) > 1 else "."
        if examples[None].name.lower().endswith((".xlsx", ".xls", ".ods")):
            advice = "It is a spreadsheet: save it as CSV first."
        raise InputError(str(examples[None]), "the name does not show the format", advice=advice)
    format, *others = examples
    if others:
        raise InputError(
            str(examples[format]),
            f"this is {format}, but {examples[others[0]]} is {others[0]}",
            advice="Choose the files of one format with a glob, or give format=.",
        )
    return str(format)


def _make(
    format: str,
    files: list[File],
    types: dict[str, pa.DataType],
    on_error: str,
    options: dict[str, Any],
) -> FileSource:
    if format == "xml" and "row" not in options:
        format = "rows"
    elif format == "tsv":
        options = {"delimiter": "\t"} | options
    module, name = _SOURCES[format_named(format, _SOURCES)]
    maker = getattr(importlib.import_module(f"mrcore.formats.{module}.source"), name)
    check_options(format, maker, options)
    source: FileSource = maker(files, types, on_error, **options)
    return source


def open_output(path: Path, format: str | None, options: Mapping[str, Any]) -> Source:
    """The source for what `write` made with these arguments. A folder's manifest knows them."""
    storage = options.get("storage_options")
    place = Location.of(path, storage)
    if place.is_folder() and not options.get("hadoop"):
        return open_source(path, storage_options=storage)
    if is_workbook(place.name, format) and not options.get("hadoop"):
        from mrcore.formats.xlsx.writer import WrittenWorkbook

        return WrittenWorkbook(place)
    shared = {name: options[name] for name in ("row", "delimiter", "header") if name in options}
    format = format or ("text" if options.get("hadoop") else None)
    return open_source(path, format, storage_options=storage, **shared)
