"""`_SUCCESS`: the list of parts that makes a folder an output. Writing it is the commit."""

from __future__ import annotations

import base64
import json
import re
import zlib
from dataclasses import dataclass, field
from typing import Any

import pyarrow as pa

from mrcore.errors import InputError
from mrcore.formats.files.memory import Memory
from mrcore.stores.storage import Location

SUCCESS = "_SUCCESS"
VERSION = 2

NULL_FOLDER = "__HIVE_DEFAULT_PARTITION__"
"""What Hive, Spark, DuckDB and Polars all take for null in a `name=value` folder."""

ATTEMPT_PART = re.compile(r"(^|/)part-\d+-attempt-[0-9a-f]{16}[.\w]*$")
"""A part that was put in the folder before the commit. Only a manifest says if it won."""

_RUN_IN_NAME = re.compile(r"_([0-9a-f]{32})\.[.\w]*$")
"""Version 1 kept the id of an append in the names of its parts."""

HADOOP_PART = re.compile(r"part-(\w-)?\d+(\.\w+)?")


@dataclass(frozen=True)
class Part:
    path: str
    """Relative to the folder."""
    size: int
    values: dict[str, str | None] = field(default_factory=dict, hash=False)
    """The `partition_by` fields as text. A folder's name may hold only the start of a value."""
    crc32: int | None = None
    """The file's checksum. Only buckets have one, since a join relies on their being intact."""
    commit: str = ""
    """Tells this part from an earlier one that had the same path."""
    ranges: dict[str, list[str]] = field(default_factory=dict, compare=False)
    """The least and greatest value of an upsert's key fields, so that the next need not open it."""

    @property
    def partition(self) -> tuple[str | None, ...]:
        return tuple(self.values.values())


@dataclass(frozen=True)
class Manifest:
    format: str
    options: dict[str, Any]
    """What the reader of that format must be told."""
    schema: pa.Schema
    parts: list[Part]
    layout: dict[str, Any] | None = None
    """How the records are bucketed. Then part i is bucket i."""
    keys: list[str] | None = None
    """The `partition_by` fields. None for a folder of version 1 that has no parts to show them."""
    number: int = 0
    """How many commits came before this one."""
    memory: Memory = field(default_factory=Memory)

    def encode(self) -> bytes:
        content = {"mrcore": VERSION} | vars(self)
        content["schema"] = base64.b64encode(self.schema.serialize()).decode()
        content["parts"] = [vars(part) for part in self.parts]
        content["memory"] = self.memory.encode()
        lines = (f" {json.dumps(key)}: {json.dumps(value)}" for key, value in content.items())
        return ("{\n" + ",\n".join(lines) + "\n}\n").encode()

    @classmethod
    def load(cls, folder: Location) -> Manifest | None:
        """The folder's manifest. None if it has no `_SUCCESS`, or another program's."""
        return cls.decode(cls.content(folder) or b"", folder / SUCCESS)

    @staticmethod
    def content(folder: Location) -> bytes | None:
        try:
            return (folder / SUCCESS).read()
        except (FileNotFoundError, NotADirectoryError, IsADirectoryError):
            return None

    @classmethod
    def decode(cls, text: bytes, location: Location) -> Manifest | None:
        if b'"mrcore"' not in text:
            return None
        try:
            content = json.loads(text)
            if (version := content.pop("mrcore")) not in (1, VERSION):
                cause = f"the output has version {version}, and this release reads {VERSION}"
                raise InputError(str(location), cause, advice="Upgrade mrpatterns.")
            schema = pa.ipc.read_schema(pa.py_buffer(base64.b64decode(content.pop("schema"))))
            parts = [Part(**part) for part in content.pop("parts")]
            if version == 1:
                runs = (found[1] for part in parts if (found := _RUN_IN_NAME.search(part.path)))
                content["keys"] = list(parts[0].values) if parts else None
                memory = Memory(runs=dict.fromkeys(runs, 0))
            else:
                memory = Memory.decode(content.pop("memory"))
            return cls(schema=schema, parts=parts, memory=memory, **content)
        except (ValueError, KeyError, TypeError, AttributeError, OSError) as error:
            advice = "Write the output again, or delete this file to read whatever is there."
            cause = f"the list of parts is damaged ({error})"
            raise InputError(str(location), cause, advice=advice) from None


def checksum(location: Location) -> int:
    crc = 0
    with location.open() as file:
        while block := file.read(1 << 20):
            crc = zlib.crc32(block, crc)
    return crc
