"""What to tell someone who asks for a thing as another library spells it."""

from __future__ import annotations

import logging
import os
from collections.abc import Mapping
from typing import Any

from mrcore.formats.delta.table import is_delta
from mrcore.stores.storage import Location

_SPELLINGS = {
    ("join", "merge"): 'Join("key")(left, right), with Join from mrpatterns.joins',
    ("groupby", "group_by", "groupBy", "agg"): (
        'dataset | Count(by="key"), with Count, Sum or Summarize from mrpatterns.summarization'
    ),
    ("sort", "sort_values", "sort_by", "order_by", "orderBy"): (
        'dataset | TotalOrderSort("field"), with TotalOrderSort from mrpatterns.organization'
    ),
    ("distinct", "unique", "drop_duplicates"): (
        "dataset | Distinct(), with Distinct from mrpatterns.filtering"
    ),
    ("where",): 'dataset.filter(field("Score") > 5)',
    ("assign", "with_columns", "withColumn"): 'dataset.with_fields(half=field("Score") / 2)',
}
_OTHER_FORMATS = {
    *(".xlsx", ".xls", ".ods"),
    *(".sqlite", ".sqlite3", ".db", ".duckdb"),
    *(".arrow", ".feather", ".avro", ".orc", ".h5", ".pkl"),
}


def our_spelling(method: str) -> str | None:
    """What to write in place of a method that data frames have and datasets do not."""
    return next((spelling for names, spelling in _SPELLINGS.items() if method in names), None)


def warn_if_other_format(path: str, storage_options: Mapping[str, Any] | None) -> None:
    """A path with no known extension is a folder, which is a surprise if it is `out.xlsx`."""
    extension = os.path.splitext(path)[1].lower()
    if extension == ".delta" and not is_delta(Location.of(path, storage_options), None):
        advice = 'For a Delta table, pass write(format="delta").'
        logging.getLogger("mrcore").warning(
            "%s will be a plain folder of Parquet files, whatever its name. %s",
            os.path.basename(path),
            advice,
        )
    elif extension in _OTHER_FORMATS:
        logging.getLogger("mrcore").warning(
            "%s will be a folder of Parquet files, since there is no writer for %s. "
            "For one file, end the name in .csv, .parquet or .jsonl.",
            os.path.basename(path),
            extension,
        )
