"""Delta Lake tables. The driver reads the log, and the workers read the Parquet files it lists."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import pyarrow as pa

from mrcore.formats.delta.source import DeltaSource
from mrcore.stores.storage import Location


def open_table(
    paths: Sequence[str],
    types: dict[str, pa.DataType],
    on_error: str,
    storage_options: Mapping[str, Any] | None,
    filename: str | None,
    options: dict[str, Any],
) -> DeltaSource:
    """The source for what `read` was given."""
    if len(paths) > 1:
        raise ValueError("Read Delta tables one by one, and put them together with `union`.")
    if on_error != "raise":
        raise ValueError("A Delta table is read whole or not at all: leave out on_error.")
    if unknown := sorted(options.keys() - {"version", "as_of"}):
        raise TypeError(f"A Delta table has no option {unknown[0]!r}. It has version and as_of.")
    return DeltaSource(Location.of(paths[0], storage_options), types, filename=filename, **options)
