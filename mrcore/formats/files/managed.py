"""Folders that another program manages: its log says which of their files hold the table."""

from __future__ import annotations

import contextlib
import logging
import re
from collections.abc import Iterable

from mrcore.errors import InputError
from mrcore.stores.storage import Location

_MARKS = {
    "Delta Lake": r"_delta_log/",
    "Hudi": r"\.hoodie/",
    "Iceberg": r"metadata/(version-hint\.text|[^/]*\.metadata\.json(\.gz)?)$",
    "Paimon": r"snapshot/(snapshot-\d+|LATEST)$",
    "Lance": r"_versions/",
    "Hive's transactions": r"(delete_)?delta_\d{7}_\d{7}[^/]*/|_orc_acid_version$",
    "Spark's streaming": r"_spark_metadata/",
    "Databricks' commit protocol": r"_committed_\d+$",
}
_ANY_MARK = re.compile(f"(?:^|/)(?:{'|'.join(_MARKS.values())})")
_RISK = "may hold records that were deleted, replaced or never committed"


def refuse_managed(folder: Location, names: Iterable[str]) -> None:
    """Raise if these paths below a folder show that it is, or holds, a managed table."""
    if found := _manager(names):
        program, table = found
        way = "Export the table with that program."
        if program == "Delta Lake":
            way = "Read that folder alone, with no format, to get the table."
        raise InputError(
            str(folder / table).rstrip("/"),
            f"this folder is managed by {program}, so its files {_RISK}",
            advice=f"{way} To read the files as they are, name them with a glob, such as "
            "'**/*.parquet'.",
        )


def warn_if_managed(folder: Location) -> None:
    """Warn if a folder whose files the user has picked is a managed table, or a part of one."""
    while "=" in folder.name:
        folder = folder.parent
    names = _top_of(folder)
    if folder.name == "data":  # where Iceberg and Lance keep their files
        names += _top_of(folder.parent)
    if found := _manager(names):
        message = f"{folder} is managed by {found[0]}. Read as plain files, it {_RISK}."
        logging.getLogger("mrcore").warning(message)


def _top_of(folder: Location) -> list[str]:
    names = []
    with contextlib.suppress(OSError):  # a store may allow reading these files and no listing
        names = folder.names()
        for inner in {"metadata/", "snapshot/"}.intersection(names):
            names += [inner + name for name in (folder / inner).names()]
    return names


def _manager(names: Iterable[str]) -> tuple[str, str] | None:
    """The program, and the relative path of its table."""
    for name in filter(_ANY_MARK.search, names):
        for program, mark in _MARKS.items():
            if match := re.search(f"(?:^|/)(?:{mark})", name):
                return program, name[: match.start()]
    return None
