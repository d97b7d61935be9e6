"""Tables as `deltalake` and the log itself see them."""

import json

import pyarrow as pa
from deltalake import DeltaTable

from tests.support import comparable


def theirs(path, version=None, predicate=None):
    """The records by the reader of `deltalake`, in no order."""
    table = DeltaTable(path, version)
    return unordered(pa.table(table.scan(predicate=predicate)).to_pylist())


def unordered(records):
    return sorted(map(comparable, records), key=repr)


def commit(path, *actions):
    """Add a version by hand, as another engine would."""
    version = len(list((path / "_delta_log").glob("*.json")))
    (path / "_delta_log").mkdir(parents=True, exist_ok=True)
    (path / "_delta_log" / f"{version:020}.json").write_text("\n".join(map(json.dumps, actions)))


def protocol(*writer_features, readers=()):
    versions = {"minReaderVersion": 3, "minWriterVersion": 7}
    features = {"readerFeatures": list(readers), "writerFeatures": [*readers, *writer_features]}
    return {"protocol": versions | features}


def column(name, kind, nullable=True, metadata=None):
    return {"name": name, "type": kind, "nullable": nullable, "metadata": metadata or {}}


def struct(*columns):
    return {"type": "struct", "fields": list(columns)}


def metadata(*columns, settings=None, keys=()):
    return {
        "metaData": {
            "id": "test",
            "format": {"provider": "parquet", "options": {}},
            "schemaString": json.dumps(struct(*columns)),
            "partitionColumns": list(keys),
            "configuration": settings or {},
        }
    }


def add(file, **more):
    found = {"path": file.name, "size": file.stat().st_size, "modificationTime": 1}
    return {"add": found | {"partitionValues": {}, "dataChange": True} | more}
