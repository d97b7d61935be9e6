"""The files of a Delta table, as the input of a plan."""

from __future__ import annotations

import copy
import functools
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import pyarrow as pa

from mrcore.formats.delta.commit import parts_of
from mrcore.formats.delta.source import DeltaSource
from mrcore.formats.delta.table import load_table
from mrcore.formats.files.inputs import Input, Seen
from mrcore.formats.files.splits import File
from mrcore.stores.storage import Location


def open_table(
    paths: Sequence[str],
    types: dict[str, pa.DataType],
    on_error: str,
    storage_options: Mapping[str, Any] | None,
    filename: str | None,
    options: dict[str, Any],
) -> Input:
    """The files of the table that `read` was given."""
    if len(paths) > 1:
        raise ValueError("Read Delta tables one by one, and put them together with `union`.")
    if on_error != "raise":
        raise ValueError("A Delta table is read whole or not at all: leave out on_error.")
    if unknown := sorted(options.keys() - {"version", "as_of"}):
        raise TypeError(f"A Delta table has no option {unknown[0]!r}. It has version and as_of.")
    return table_input(Location.of(paths[0], storage_options), types, filename, options)


def table_input(
    folder: Location, types: dict[str, pa.DataType], filename: str | None, options: dict[str, Any]
) -> Input:
    whole = DeltaSource(folder, types, filename=filename, **options)
    by_location = {data.file.location: data for data in whole.data}

    def open_files(files: Sequence[File]) -> DeltaSource:
        source = copy.copy(whole)
        source.data = [by_location[file.location] for file in files]
        source.size = sum(file.size for file in files)
        return source

    seen = Seen(folder.resolved(), functools.partial(parts_of, whole.actions, whole.keys))
    # To write an old version over the table is to undo the commits that there were at this call.
    if any(value is not None for value in options.values()) and (latest := load_table(folder)):
        parts = functools.partial(parts_of, pa.table(latest.get_add_actions()), whole.keys)
        seen = Seen(seen.folder, parts, whole.number)
    # A data file never changes, but for the rows that are marked as deleted.
    files = [replace(data.file, stamp=str(zlib.crc32(data.kept or b""))) for data in whole.data]
    return Input(files, open_files, [seen], stamps_vary=False)
