"""What `write` does: settle the format, and whether the output is one file or a folder."""

from __future__ import annotations

import importlib
import os
import re
from collections.abc import Mapping, Sequence
from typing import Any

from mrcore.engine.sink import Sink
from mrcore.formats.delta.table import is_delta
from mrcore.formats.files.commit import Mode, Request
from mrcore.formats.files.file_sink import FileSink
from mrcore.formats.files.folder_sink import FolderSink
from mrcore.formats.files.names import (
    check_options,
    compression_named,
    format_named,
    from_name,
    is_workbook,
)
from mrcore.stores.storage import Location
from mrcore.units import check_counts

_FORMATS = {
    "parquet": ("parquet", "Parquet"),
    "jsonl": ("json", "JsonLines"),
    "json": ("json", "JsonArray"),
    "csv": ("csv", "Csv"),
    "tsv": ("csv", "Tsv"),
    "text": ("text", "Lines"),
    "xml": ("xml", "Xml"),
    "xlsx": ("xlsx", "Xlsx"),
}
_EXTENSION = re.compile(r"(?<=.)\.(?!v\d+$)(7z|[a-z][a-z\d]{0,7})$", re.IGNORECASE)
"""A date or a version after a dot, as in `2024.01.31` or `sales.v2`, is no extension."""


def open_sink(
    path: str | os.PathLike[str],
    format: str | None = None,
    partition_by: str | Sequence[str] | None = None,
    overwrite: bool | str = False,
    *,
    append: bool = False,
    upsert: str | Sequence[str] | None = None,
    new_fields: bool = False,
    rows_per_file: int | None = None,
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
    keys, key = _field_names("partition_by", partition_by), _field_names("upsert", upsert)
    if upsert is not None and not key:
        raise ValueError("upsert takes the field, or the fields, that are a record's key.")
    if new_fields not in (True, False):
        raise TypeError(f"new_fields is True or False, not {new_fields!r}.")
    check_counts(rows_per_file=rows_per_file, optional=True)
    mode = _mode(overwrite, append, bool(key))
    request = Request(mode, keys, key, new_fields, rows_per_file)
    target = Location.of(text, storage_options)
    name, target = target.name, target.as_target()
    if hadoop and str(format).lower() == "delta":
        raise ValueError("hadoop=True writes a plain folder, not a Delta table.")
    if not hadoop and is_delta(target, format):
        from mrcore.formats.delta.sink import DeltaSink
        from mrcore.formats.parquet.writer import Parquet

        check_options("delta", Parquet, options)
        return DeltaSink(target, Parquet(**options), request)
    named, packing = (None, None) if hadoop or text.endswith("/") else _named(name, target, format)
    one_file = bool(named or packing)
    if keys and (one_file or hadoop):
        raise ValueError("partition_by writes name=value folders: give a path with no extension.")
    if mode in ("append", "partitions", "upsert") and (one_file or hadoop):
        raise ValueError(
            "Only a folder with a list of its parts can be added to, or a Delta table."
        )
    if rows_per_file and (one_file or hadoop):
        raise ValueError("rows_per_file cuts the parts of a folder: give a path with no extension.")
    if packing and not (format or named):
        raise ValueError(f"{name!r} does not show the format. Give write(format=).")
    format = format_named(
        format or named or ("text" if hadoop else "parquet"), [*_FORMATS, "delta"]
    )
    if format == "xlsx" and (packing or not one_file):
        raise ValueError("A workbook is one file: end its name in .xlsx.")
    if format in ("csv", "tsv") and not one_file:  # parts are for programs, not for spreadsheets
        options.setdefault("escape_formulas", False)

    if format != "parquet" and "compression" in options:  # Parquet compresses inside the file
        asked = compression_named(options.pop("compression"), hadoop)
        if one_file and asked != packing:
            raise ValueError("The name of one file gives its compression, as in 'out.csv.gz'.")
        packing = asked
    module, class_name = _FORMATS[format]
    maker = getattr(importlib.import_module(f"mrcore.formats.{module}.writer"), class_name)
    check_options(format, maker, options)
    if one_file:
        return FileSink(target, maker(**options), packing, mode == "overwrite")
    return FolderSink(target, maker(**options), packing, request, hadoop)


def _named(name: str, target: Location, format: str | None) -> tuple[str | None, str | None]:
    """The format and the compression of the one file that a name asks for. None for a folder."""
    if is_workbook(name, format):
        return "xlsx", None
    named, packing = from_name(name)
    found = _EXTENSION.search(name)
    if found and not (named or packing or format or target.is_folder()):
        if found[0].lower() == ".delta":
            way_out = 'For a Delta table, pass write(format="delta").'
        else:
            way_out = "For one file, end the name in .csv, .tsv, .jsonl, .parquet or .xlsx."
        raise ValueError(
            f"{name!r} ends in {found[0]}, which is not a kind of file that can be written. "
            f"{way_out} For a folder of Parquet parts, end the name in /."
        )
    return named, packing


def _field_names(option: str, given: str | Sequence[str] | None) -> tuple[str, ...]:
    names = given if isinstance(given, list | tuple) else () if given is None else (given,)
    if not all(name and isinstance(name, str) for name in names) or len(set(names)) < len(names):
        raise ValueError(f"{option} takes distinct field names, not {given!r}.")
    return tuple(names)


def _mode(overwrite: bool | str, append: bool, upsert: bool) -> Mode:
    # Any other text would pass for true, and a slip in it would replace everything.
    if isinstance(overwrite, str) and overwrite not in ("", "partitions"):
        raise ValueError(f'overwrite is True, False or "partitions", not {overwrite!r}.')
    if append not in (True, False):
        raise TypeError(f"append is True or False, not {append!r}.")
    if append and overwrite:
        raise ValueError("Give append or overwrite, not both.")
    if upsert and (append or overwrite):
        raise ValueError("An upsert both adds and replaces: leave out append and overwrite.")
    if upsert:
        return "upsert"
    if overwrite == "partitions":
        return "partitions"
    if append:
        return "append"
    return "overwrite" if overwrite else "create"
