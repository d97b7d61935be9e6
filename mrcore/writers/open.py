"""What `write` does: settle the format, and whether the output is one file or a folder."""

from __future__ import annotations

import importlib
import os
from collections.abc import Mapping, Sequence
from typing import Any

from mrcore.base.formats import check_options, compression_named, format_named, from_name
from mrcore.base.sink import Sink
from mrcore.base.storage import Location
from mrcore.writers.file import FileSink
from mrcore.writers.folder import FolderSink

_FORMATS = {
    "parquet": ("parquet", "Parquet"),
    "jsonl": ("json", "JsonLines"),
    "json": ("json", "JsonArray"),
    "csv": ("csv", "Csv"),
    "tsv": ("csv", "Tsv"),
    "text": ("text", "Lines"),
    "xml": ("xml", "Xml"),
}


def open_sink(
    path: str | os.PathLike[str],
    format: str | None = None,
    partition_by: str | Sequence[str] | None = None,
    overwrite: bool = False,
    *,
    storage_options: Mapping[str, Any] | None = None,
    hadoop: bool = False,
    **options: Any,
) -> Sink:
    """The sink for a path or URL. Nothing is touched until its `begin`.

    With `hadoop`, a folder as Hadoop leaves it: `part-00000` onward, and an empty `_SUCCESS`.
    """
    text = os.fspath(path)
    if text in ("", "-"):
        raise ValueError(f"{text!r} is not a path to write to.")
    keys = [partition_by] if isinstance(partition_by, str) else list(partition_by or ())
    if len(set(keys)) < len(keys) or not all(key and isinstance(key, str) for key in keys):
        raise ValueError(f"partition_by takes distinct field names, not {partition_by!r}.")
    target = Location.of(text, storage_options)
    if target.remote and set(target.path) & set("*?["):  # fsspec would delete by that pattern
        raise ValueError(f"A URL to write to cannot hold *, ? or [, as {target} does.")
    named, packing = (None, None) if hadoop or text.endswith("/") else from_name(target.name)
    one_file = bool(named or packing)
    if keys and (one_file or hadoop):
        raise ValueError("partition_by writes name=value folders: give a path with no extension.")
    if packing and not (format or named):
        raise ValueError(f"{target.name!r} does not show the format. Give format=.")
    format = format_named(format or named or ("text" if hadoop else "parquet"), _FORMATS)

    if format != "parquet" and "compression" in options:  # Parquet compresses inside the file
        asked = compression_named(options.pop("compression"))
        if one_file and asked != packing:
            raise ValueError("The name of one file gives its compression, as in 'out.csv.gz'.")
        packing = asked
    module, name = _FORMATS[format]
    maker = getattr(importlib.import_module(f"mrcore.writers.{module}"), name)
    check_options(format, maker, options)
    if not target.remote:  # write through a link, not over it
        target = Location(os.path.realpath(target.path))
    if one_file:
        return FileSink(target, maker(**options), packing, overwrite)
    return FolderSink(target, maker(**options), packing, overwrite, keys, hadoop)
