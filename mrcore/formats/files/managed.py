"""Folders that another program manages: its log says which of their files hold the table."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Iterable

from mrcore.errors import InputError
from mrcore.stores.storage import Location

_MARKS = {
    "Delta Lake": r"_delta_log/",
    "Hudi": r"\.hoodie/|\.hoodie_partition_metadata",
    "Iceberg": r"metadata/(version-hint\.text|[^/]*\.metadata\.json(\.gz)?)$",
    "Paimon": r"snapshot/(snapshot-\d+|LATEST)$",
    "Lance": r"_versions/",
    "Hive's transactions": r"(delete_)?delta_\d{7}_\d{7}[^/]*/|_orc_acid_version$",
    "Spark's streaming": r"_spark_metadata/",
    "Databricks' commit protocol": r"_committed_\d+$",
}
_ANY_MARK = re.compile(f"(?:^|/)(?:{'|'.join(_MARKS.values())})")
_INNER_FOLDER = re.compile(r".*=.*|data|bucket-\d+|[A-Za-z0-9]{2}")
"""What these programs call the folders inside a table. The last is Delta's random prefix."""


def has_delta_log(folder: Location) -> bool:
    try:
        return (folder / "_delta_log").is_folder()
    except Exception:  # whatever opens the folder next will meet this too, and explain it
        return False


def refuse_managed(folder: Location, names: Iterable[str]) -> None:
    """Raise if these paths below a folder show that it is, or holds, a managed table."""
    if found := _manager(names):
        program, table = found
        way = "Export the table with that program."
        if program == "Delta Lake":
            way = "Read that folder alone, with no format, and filter its records."
        raise InputError(
            str(folder / table).rstrip("/"),
            f"this folder is managed by {program}, so its files may hold records that were "
            "deleted, replaced or never committed",
            advice=f"{way} To read the files as they are, pass raw_files=True.",
        )


def refuse_inside_managed(folders: Iterable[Location], listed: bool = False) -> None:
    """Raise if a folder is part of a managed table. One that is `listed` was checked itself."""
    seen: set[Location] = set()
    for start in sorted(folders, key=str):
        chain = [start]
        while _INNER_FOLDER.fullmatch(chain[-1].name):
            chain.append(chain[-1].parent)
        for folder in chain[1:] if listed else chain:
            if folder not in seen and "=" not in folder.name:
                seen.add(folder)
                refuse_managed(folder, _top_of(folder))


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
