"""A Delta table's versions as our commits see them, and the log entry that makes the next one.

`deltalake` reads the log, but we write the entry. So one conditional write on the store, with the
store's own credentials and encryption, adds the files, any new fields, and our memory.
"""

from __future__ import annotations

import decimal
import json
import time
import uuid
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any
from urllib.parse import quote, unquote

import pyarrow as pa

from mrcore.arrays.types import as_schema
from mrcore.errors import Error
from mrcore.formats.delta.table import load_table, log_errors
from mrcore.formats.files.commit import Change, Draft, Mode, Version
from mrcore.formats.files.manifest import Part
from mrcore.formats.files.memory import Memory
from mrcore.formats.formatting import as_partition_text
from mrcore.stores.storage import Location

if TYPE_CHECKING:
    from deltalake import DeltaTable

MEMORIES = "_mrcore"
"""The folder of the table's memory. A vacuum leaves alone what starts with an underscore."""
_MEMORY_VERSION = 1
_POINTER = "mrcore-memory"
"""The transaction whose version is the number in the name of the memory's file."""
_EXPIRY = "delta.setTransactionRetentionDuration"

_IMPLIED = [
    ["appendOnly", "invariants"],
    ["checkConstraints"],
    ["changeDataFeed", "generatedColumns"],
    ["columnMapping"],
    ["identityColumns"],
]
"""The features that each writer version from 2 to 6 adds."""


def latest_version(folder: Location, needs_memory: bool = True) -> Version | None:
    """None if there is no table."""
    failed_at = None
    while (table := load_table(folder)) is not None:
        with log_errors(folder):
            file = memory_file(folder, table)
        try:
            return _version(folder, table, _read_memory(file) if file else Memory(older_runs=True))
        except FileNotFoundError:  # a later commit may have replaced the memory's file
            if table.version() != failed_at:
                failed_at = table.version()
            elif needs_memory:
                raise Error(
                    f"{file} is gone, which says what has been added to the table. Put it back, "
                    "or write the table with overwrite=True."
                ) from None
            else:
                return _version(folder, table, Memory())
    return None


def _version(folder: Location, table: DeltaTable, memory: Memory) -> Version:
    def has_older_run(run_id: str) -> bool:
        return table.transaction_version(f"mrcore-{run_id}") is not None

    with log_errors(folder):
        keys = table.metadata().partition_columns
        parts = parts_of(pa.table(table.get_add_actions()), keys)
        schema = as_schema(pa.schema(table.schema().to_arrow()))
    return Version(table.version(), schema, keys, parts, memory, table, has_older_run)


def memory_file(folder: Location, table: DeltaTable) -> Location | None:
    pointer = table.transaction_version(_POINTER)
    if pointer is not None:
        return folder / MEMORIES / f"{pointer}.json"
    if _EXPIRY in table.metadata().configuration and (folder / MEMORIES).is_folder():
        names = (folder / MEMORIES).names()  # the pointer has expired
        if len(names) > 1:
            raise Error(
                f"{_EXPIRY} has made {folder} forget which file in {MEMORIES} says what has been "
                "added to it. Delete all but that of the last job which committed."
            )
        return folder / MEMORIES / names[0] if names else None
    return None


def _read_memory(file: Location) -> Memory:
    try:
        content = json.loads(file.read())
        if content.pop("mrcore") != _MEMORY_VERSION:
            raise Error(f"{file} is of a later release. Upgrade mrpatterns.")
        return Memory.decode(content)
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise Error(f"{file} is damaged ({error}). Put back a copy of it.") from None


def encode_memory(memory: Memory) -> bytes:
    return json.dumps({"mrcore": _MEMORY_VERSION} | memory.encode()).encode()


def parts_of(actions: pa.Table, keys: Sequence[str]) -> list[Part]:
    """The table's files. A file with a new deletion vector counts as a new part."""
    if not len(actions):
        return []
    columns = (actions["partition"].combine_chunks().field(key) for key in keys)
    texts = [as_partition_text(column).to_pylist() for column in columns]
    paths, sizes = actions["path"].to_pylist(), actions["size_bytes"].to_pylist()
    return [
        Part(unquote(path), size, dict(zip(keys, values, strict=True)), None, json.dumps(vector))
        for path, size, vector, *values in zip(paths, sizes, _vectors(actions), *texts, strict=True)
    ]


def _vectors(actions: pa.Table) -> list[dict[str, Any] | None]:
    """Each file's deletion vector, as the log describes it."""
    if "deletion_vector" not in actions.schema.names:
        return [None] * len(actions)

    def camel_case(name: str) -> str:
        first, *rest = name.split("_")
        return first + "".join(map(str.capitalize, rest))

    return [
        vector and {camel_case(name): value for name, value in vector.items() if value is not None}
        for vector in actions["deletion_vector"].to_pylist()
    ]


def log_entry(
    latest: Version | None,
    change: Change,
    mode: Mode,
    keys: list[str],
    added: Sequence[tuple[str, Draft]],
    pointer: int,
) -> bytes:
    """The actions of a commit, as JSON Lines."""
    now, table = int(time.time() * 1000), latest.stored if latest else None
    old = pa.table(table.get_add_actions()) if table else None
    logged_paths = {unquote(path): path for path in old["path"].to_pylist()} if old else {}
    # Files are read in order of time, so each of ours must be later than all before it.
    first = max([now - 1, *(old["modification_time"].to_pylist() if old else ())]) + 1
    how = {"create": "ErrorIfExists", "append": "Append"}.get(mode, "Overwrite")
    info = {
        "timestamp": now,
        "operation": "MERGE" if mode == "upsert" else "WRITE",
        "operationParameters": {"mode": how, "partitionBy": json.dumps(keys)},
        "engineInfo": "mrpatterns",
    }
    actions: list[dict[str, Any]] = [{"commitInfo": info}]
    if latest is None or change.schema != latest.schema:
        actions += _new_layout(table, change.schema, keys, now)
    actions.append({"txn": {"appId": _POINTER, "version": pointer, "lastUpdated": now}})
    for part in change.removed:
        remove = _file(logged_paths[part.path], part.size, part.values, change.schema)
        remove |= {"deletionTimestamp": now, "extendedFileMetadata": True}
        if vector := json.loads(part.commit):
            remove["deletionVector"] = vector
        actions.append({"remove": remove})
    for moment, (path, draft) in enumerate(added, first):
        values = dict(zip(keys, draft.values, strict=True))
        add = _file(quote(path, safe="/="), draft.size, values, change.schema)
        actions.append({"add": add | {"modificationTime": moment, "stats": draft.summary}})
    return "".join(json.dumps(action) + "\n" for action in actions).encode()


def _file(path: str, size: int, values: dict[str, str | None], schema: pa.Schema) -> dict[str, Any]:
    logged = {key: text and _logged(text, schema.field(key).type) for key, text in values.items()}
    return {"path": path, "size": size, "partitionValues": logged, "dataChange": True}


def _logged(text: str, kind: pa.DataType) -> str:
    """A partition value in the log's format."""
    if pa.types.is_timestamp(kind) and not kind.tz:
        return text.replace("T", " ")
    if pa.types.is_decimal(kind):  # never with an exponent
        return format(decimal.Decimal(text), "f")
    return text


def _new_layout(
    table: DeltaTable | None, schema: pa.Schema, keys: list[str], now: int
) -> list[dict[str, Any]]:
    """The actions that create a table, or give it more fields."""
    from deltalake import Schema

    fields = json.loads(Schema.from_arrow(schema).to_json())
    metadata = {"id": str(uuid.uuid4()), "createdTime": now, "configuration": {}}
    if table is not None:
        fields, old = _widened(json.loads(table.schema().to_json()), fields), table.metadata()
        metadata = {"id": old.id, "name": old.name, "description": old.description}
        metadata |= {"createdTime": old.created_time, "configuration": old.configuration}
    metadata |= {"format": {"provider": "parquet", "options": {}}, "partitionColumns": keys}
    metadata["schemaString"] = text = json.dumps(fields)
    protocol = _protocol(table, zoneless='type": "timestamp_ntz"' in text.lower())
    return [*([{"protocol": protocol}] if protocol else []), {"metaData": metadata}]


def _widened(old: Any, new: Any) -> Any:
    """A type of the log with the fields that `new` adds. Old fields keep their metadata."""
    if isinstance(old, str):
        return old
    if old["type"] != "struct":
        inner = "elementType" if old["type"] == "array" else "valueType"
        return old | {inner: _widened(old[inner], new[inner])}
    fields = {field["name"]: field for field in new["fields"]}
    for field in old["fields"]:
        name = field["name"]
        fields[name] = field | {"type": _widened(field["type"], fields[name]["type"])}
    return old | {"fields": list(fields.values())}


def _protocol(table: DeltaTable | None, zoneless: bool) -> dict[str, Any] | None:
    """The protocol that the fields need, unless the table has it."""
    readers, writers = [], []
    if table is not None:
        old = table.protocol()
        if not zoneless or "timestampNtz" in (old.reader_features or ()):
            return None
        readers = old.reader_features or ["columnMapping"] * (old.min_reader_version == 2)
        implied = [name for names in _IMPLIED[: old.min_writer_version - 1] for name in names]
        writers = implied if old.min_writer_version < 7 else old.writer_features or []
    elif not zoneless:
        return {"minReaderVersion": 1, "minWriterVersion": 2}
    return {
        "minReaderVersion": 3,
        "minWriterVersion": 7,
        "readerFeatures": [*readers, "timestampNtz"],
        "writerFeatures": [*writers, "timestampNtz"],
    }
