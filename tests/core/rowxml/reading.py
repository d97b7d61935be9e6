"""Reading bytes through a RowXmlSource, as the engine would."""

import io
from dataclasses import dataclass

import pyarrow as pa

from mrcore.arrays.types import as_type
from mrcore.engine.attempt import Attempt
from mrcore.formats.files.splits import File
from mrcore.formats.rowxml import RowXmlSource
from mrcore.stores.storage import Location


@dataclass(frozen=True)
class InMemory(File):
    content: bytes = b""

    def open(self, until=None):
        return io.BytesIO(self.content)


@dataclass
class Result:
    rows: list
    schema: pa.Schema
    counters: dict
    notes: list

    def __getitem__(self, name):
        return [row[name] for row in self.rows]


def source_of(content, types=None, on_error="raise", **options):
    if isinstance(content, str):
        content = content.encode()
    if isinstance(content, bytes):
        content = InMemory(Location("/in.xml"), len(content), content=content)
    types = {name: as_type(kind) for name, kind in (types or {}).items()}
    return RowXmlSource([content], types, on_error, **options)


def on_disk(path, compression=None):
    return File(Location.of(path), path.stat().st_size, None, compression)


def read(content, types=None, on_error="raise", *, split=1 << 30, fields=None, **options):
    source, attempt = source_of(content, types, on_error, **options), Attempt()
    with attempt.running():
        splits = source.splits(split)
        if fields is None:
            source = source.settle([source.survey(piece) for piece in splits])
        batches = [batch for piece in splits for batch in source.read(piece, fields)]
    for batch in batches:
        batch.validate(full=True)
        assert fields is not None or batch.schema == source.schema
    rows = [row for batch in batches for row in batch.to_pylist()]
    return Result(rows, source.schema, dict(attempt.built_in), attempt.notes)


def column(values, kind=None, on_error="raise"):
    """Read one attribute, `a`, that has these values."""
    rows = "".join(f'<row a="{value}" />\n' for value in values)
    return read(f"<t>\n{rows}</t>", kind and {"a": kind}, on_error)
