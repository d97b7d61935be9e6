"""One version of a table, from its log: the fields, the files and their deleted rows."""

from __future__ import annotations

import bisect
import datetime
import json
import os
import re
from dataclasses import dataclass
from typing import TYPE_CHECKING
from urllib.parse import unquote

import numpy as np
import pyarrow as pa

from mrcore.errors import InputError
from mrcore.formats.delta.table import LOG, cause, commit_file, load_table, log_errors
from mrcore.formats.files.splits import File
from mrcore.stores.storage import Location

if TYPE_CHECKING:
    from deltalake import DeltaTable

Moment = datetime.datetime | datetime.date | str

_HONOURED = {
    "columnMapping",
    "deletionVectors",
    "timestampNtz",
    "typeWidening",
    "typeWidening-preview",
    "v2Checkpoint",
    "vacuumProtocolCheck",
}
"""The features that a table may ask of its readers."""


@dataclass(frozen=True)
class DataFile:
    file: File
    row: int
    """The file's place among the log's `add` actions, which hold the statistics."""
    kept: bytes | None
    """A bit for each row, set unless a deletion vector deletes it. Later rows are all kept."""


def load_version(folder: Location, version: int | None, as_of: Moment | None) -> DeltaTable:
    if version is not None and as_of is not None:
        raise ValueError("Give version= or as_of=, not both.")
    if version is not None and (type(version) is not int or version < 0):
        raise ValueError(f"version is a whole number from 0, not {version!r}.")
    moment = None if as_of is None else _moment(as_of)
    if (table := load_table(folder)) is None:
        raise InputError(str(folder), f"it is not a Delta table: there is no commit in {LOG}")
    if version is not None and version > table.version():
        raise InputError(str(folder), f"its latest version is {table.version()}, not {version}")
    with log_errors(folder):
        if version is not None:
            _go_back(folder, table, version)
        if moment is not None:
            _go_to_time(folder, table, moment)
        _check_features(folder, table)
    return table


def _go_to_time(folder: Location, table: DeltaTable, moment: datetime.datetime) -> None:
    """Go by the times inside the commits if there are any. `deltalake` goes by files' times."""
    settings = table.metadata().configuration
    if settings.get("delta.enableInCommitTimestamps", "").lower() == "true":
        first = int(settings.get("delta.inCommitTimestampEnablementVersion", 0))
        commits = (re.fullmatch(r"(\d{20})\.json", name) for name in (folder / LOG).names())
        versions = sorted(int(commit[1]) for commit in commits if commit)
        stamped = [version for version in versions if first <= version <= table.version()]
        if count := bisect.bisect_right(stamped, moment, key=lambda v: _committed(folder, v)):
            _go_back(folder, table, stamped[count - 1])
            return
        if stamped and stamped[0] == versions[0]:
            raise _too_early(folder, _committed(folder, stamped[0]), moment)
        _go_back(folder, table, moment)
        if table.version() >= first:
            _go_back(folder, table, first - 1)
    else:
        _go_back(folder, table, moment)
    # For a time before the first version, `deltalake` gives that version.
    committed = folder.store.fs.modified(commit_file(folder, table.version()).path)
    if committed - moment >= datetime.timedelta(milliseconds=1):  # the precision of the log
        raise _too_early(folder, committed, moment)


def _committed(folder: Location, version: int) -> datetime.datetime:
    """The in-commit timestamp, which is in a commit's first action."""
    with commit_file(folder, version).open(until=0) as stream:
        milliseconds = json.loads(stream.readline())["commitInfo"]["inCommitTimestamp"]
    return datetime.datetime.fromtimestamp(milliseconds / 1000, datetime.UTC)


def _too_early(folder: Location, first: datetime.datetime, moment: datetime.datetime) -> InputError:
    problem = f"its first version is from {first.isoformat()}, after {moment.isoformat()}"
    return InputError(str(folder), problem)


def _go_back(folder: Location, table: DeltaTable, to: int | datetime.datetime) -> None:
    try:
        table.load_as_version(to)
    except Exception as error:
        if commit_file(folder, 0).exists():
            raise  # nothing has been cleaned from the log
        wanted = f"version {to}" if isinstance(to, int) else f"version as of {to.isoformat()}"
        problem = f"its {wanted} cannot be read ({cause(error)})"
        advice = "The table's oldest versions have been cleaned from its log. Read a later one."
        raise InputError(str(folder), problem, advice=advice) from None


def _moment(as_of: Moment) -> datetime.datetime:
    try:
        moment = datetime.datetime.fromisoformat(str(as_of))
    except ValueError:
        raise ValueError(f"as_of is a time such as 2024-05-01T12:00:00Z, not {as_of!r}.") from None
    return moment if moment.tzinfo else moment.replace(tzinfo=datetime.UTC)


def _check_features(folder: Location, table: DeltaTable) -> None:
    features = set(table.protocol().reader_features or ()) - _HONOURED
    if '"variant"' not in table.schema().to_json().replace('"name":"variant"', ""):
        features = {name for name in features if not name.startswith("variant")}  # on, but unused
    if features:
        problem = f"the table needs the Delta feature {', '.join(sorted(features))}"
        raise InputError(str(folder), problem + ", which cannot be read here")


def data_files(folder: Location, table: DeltaTable, actions: pa.Table) -> list[DataFile]:
    """The files, the oldest first."""
    deleted = [0] * len(actions)
    if "deletion_vector" in actions.schema.names:
        vectors = actions["deletion_vector"].to_pylist()
        deleted = [vector["cardinality"] if vector else 0 for vector in vectors]
    masks = _masks(folder, table) if any(deleted) else {}
    paths, sizes = actions["path"].to_pylist(), actions["size_bytes"].to_pylist()
    times = actions["modification_time"].to_pylist()
    files = []
    for row in sorted(range(len(actions)), key=lambda row: (times[row], paths[row])):
        location = _located(folder, paths[row])
        kept, count = masks.get(_real_path(location), (None, 0)) if masks else (None, 0)
        if count != deleted[row]:
            raise InputError(str(location), "its deletion vector does not match the Delta log")
        files.append(DataFile(File(location, sizes[row]), row, kept))
    return files


def _masks(folder: Location, table: DeltaTable) -> dict[str, tuple[bytes, int]]:
    """By path, the bits of the rows that are kept, and the number of those that are not."""
    masks = {}
    for batch in pa.RecordBatchReader.from_stream(table.deletion_vectors()):
        for uri, vector in zip(batch["filepath"], batch["selection_vector"], strict=True):
            kept = np.from_dlpack(vector.values.cast(pa.uint8()))
            bits = np.invert(np.packbits(kept == 0)).tobytes()  # so that the padding is kept rows
            masks[_real_path(_located(folder, uri.as_py()))] = bits, vector.values.false_count
    return masks


def _real_path(location: Location) -> str:
    """`deltalake` follows symbolic links in the paths that it gives."""
    on_disk = location.store.local_path(location.path)
    return os.path.realpath(on_disk) if on_disk else location.path


def _located(folder: Location, uri: str) -> Location:
    """The log gives a path in the table's folder or, in a shallow clone, a whole URI."""
    scheme, colon, _ = uri.partition(":/")
    if not colon or not scheme.isalnum():
        return folder / unquote(uri)
    if scheme == "file":
        return Location("/" + unquote(uri.removeprefix("file:")).lstrip("/"))
    return Location.of(unquote(uri), folder.store.options())
