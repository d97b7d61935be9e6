"""Where datasets begin: files, a source of the user's own, or records in memory."""

from __future__ import annotations

import hashlib
import itertools
import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import pyarrow as pa

from mrcore.api.data_frame_methods import how_to_load
from mrcore.api.dataset import Dataset, Path, scan
from mrcore.arrays.batches import (
    Batch,
    batch_of,
    columns_of,
    concat,
    conform,
    empty,
    gathered,
    slices,
    without,
)
from mrcore.arrays.exact import with_typed_form
from mrcore.arrays.objects import OWN_FIELDS
from mrcore.arrays.python import taken, to_batch
from mrcore.arrays.types import Types, as_schema
from mrcore.engine.plan.nodes import Node, Scan, walk
from mrcore.engine.source import Source
from mrcore.inspect.text import plural
from mrcore.tracebacks import hide_library_frames
from mrcore.units import check_counts


@hide_library_frames
def read(
    paths: Path | Iterable[Path] | Source,
    format: str | None = None,
    types: Types | None = None,
    on_error: str = "raise",
    **options: Any,
) -> Dataset:
    """The records of a file, folder, glob or URL, of a list of them, or of a `Source`.

    "-" is standard input. The extension gives the format unless `format` does.
    `types` fixes the types of some fields.
    With `on_error="skip"`, a malformed record is left out and an unreadable value is null, each
    counted and logged. `options` are those of the format, fsspec's `storage_options`, and
    `filename`, the name of a field to add with the path of each record's file.

    With `new_for`, the path of a folder or a Delta table, only the files that this output has not
    taken in are read. A write of their records to it commits their names too.
    """
    if isinstance(paths, Source):
        if format or types or options or on_error != "raise":
            raise TypeError("A Source takes its options itself, not from `read`.")
        return scan(paths)
    if _is_frame(paths):
        raise TypeError(f"read takes paths, not a {type(paths).__name__}. {how_to_load(paths)}")
    from mrcore.formats.reading import open_source

    return scan(open_source(paths, format, types, on_error, **options))


@hide_library_frames
def from_records(dicts: Iterable[Mapping[str, Any]], splits: int | None = None) -> Dataset:
    """A dataset of dicts, in `splits` even parts or else cut by the engine's split size.

    Values come back as they are given. A field that a record lacks is None there.

    >>> from_records([{"a": 1}, {"a": (2.5, "ale"), "b": "late"}]).collect()
    [{'a': 1, 'b': None}, {'a': (2.5, 'ale'), 'b': 'late'}]
    """
    check_counts(splits=splits, optional=True)
    if isinstance(dicts, str | os.PathLike | Mapping) or _is_frame(dicts):
        kind = type(dicts).__name__
        raise TypeError(f"from_records takes dicts, not a {kind}. {how_to_load(dicts)}")
    batch = without(to_batch([taken(record) for record in dicts]), [OWN_FIELDS])
    columns = {name: with_typed_form(column, name) for name, column in columns_of(batch).items()}
    batch = batch_of(columns, len(batch))
    return scan(_Memory([batch], batch.schema, splits, from_python=True))


def from_arrow(table: Any) -> Dataset:
    """A dataset of any Arrow stream, such as a table of pyarrow, pandas, Polars or DuckDB.

    It holds the records as they are now, whatever is done to the table later.
    """
    kind = type(table)
    if not hasattr(table, "__arrow_c_stream__") or hasattr(kind, "dtype"):  # a series has one
        raise TypeError(f"A {kind.__name__} is not an Arrow table. {how_to_load(table)}")
    reader = pa.RecordBatchReader.from_stream(table)
    if len(set(reader.schema.names)) < len(reader.schema):
        raise ValueError(f"Two fields have one name among {reader.schema.names}.")
    schema = as_schema(reader.schema)
    pieces = (piece for batch in reader for piece in slices(batch, 64 << 20))
    batches = [_detached(conform(piece, schema)) for piece in pieces]
    return scan(_Memory(batches or [empty(schema)], schema))


def _is_frame(value: object) -> bool:
    """Whether it is another library's table, over which a loop gives no records."""
    return hasattr(type(value), "columns")


def _detached(batch: Batch) -> Batch:
    """With a copy of each column that NumPy or pandas may share and change. Text never is."""
    columns = {
        name: column if column.type in (pa.string(), pa.binary()) else pa.concat_arrays([column])
        for name, column in columns_of(batch).items()
    }
    return batch_of(columns, len(batch))


def has_chosen_splits(node: Node) -> bool:
    """Whether a plan reads records that `from_records` was told how to split."""
    sources = (each.source for each in walk([node]) if isinstance(each, Scan))
    return any(isinstance(source, _Memory) and source._count for source in sources)


class _Memory(Source):
    """Batches on the driver. Each split is its own records, so a task is sent only those."""

    python = False
    _built_in = True
    settled = True
    _from_python = False

    def __init__(
        self,
        batches: list[Batch],
        schema: pa.Schema,
        count: int | None = None,
        from_python: bool = False,
    ) -> None:
        self._batches, self.schema, self._count = batches, schema, count
        self._from_python = from_python
        self.size = sum(batch.nbytes for batch in batches)

    @property
    def _estimated_records(self) -> int:
        return sum(map(len, self._batches))

    @property
    def _shareable(self) -> bool:
        return self._count is None

    def splits(self, size: int) -> Sequence[Any]:
        if self._count is None:
            pieces = gathered(
                (p for batch in self._batches for p in slices(batch, size)), size // 2
            )
        else:
            batch = concat(self._batches)
            cuts = [len(batch) * index // self._count for index in range(self._count + 1)]
            pieces = (batch[start:stop] for start, stop in itertools.pairwise(cuts))
        return list(map(_Records, pieces))

    def read(self, split: Any, fields: Sequence[str] | None) -> Iterable[Batch]:
        return slices(split.batch, 4 << 20)

    def _records_digest(self) -> str:
        digest = hashlib.sha256(str(self._batches[0].schema.names).encode())
        for batch in self._batches:
            digest.update(batch.serialize())
        return digest.hexdigest()

    def __fingerprint__(self) -> Any:
        return [(b.schema, memoryview(b.serialize())) for b in self._batches], self._count

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_batches": []}

    def __str__(self) -> str:
        return "records in memory"


class _Records:
    def __init__(self, batch: Batch) -> None:
        self.batch = batch

    def __reduce__(self) -> tuple[Any, ...]:
        # Pickling a slice would copy the whole of its buffers.
        return _Records, (pa.concat_batches([self.batch]),)

    def __str__(self) -> str:
        return f"{plural(len(self.batch), 'record')} in memory"
