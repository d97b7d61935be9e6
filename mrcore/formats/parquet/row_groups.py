"""Decoding Parquet's row groups into batches of bounded size."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from mrcore.arrays.batches import Batches, batch_of, decoded, filled
from mrcore.arrays.types import ENCODED_TEXT, count_fields
from mrcore.arrays.values.keys import is_fixed
from mrcore.engine.attempt import current
from mrcore.formats.files.splits import batch_bytes
from mrcore.formats.parquet.pages import Spread

_FEW_ROWS, _MOST_ROWS = 64, 1 << 19

_EVEN_BATCH_BYTES = 16 << 20

_SMALL_DICTIONARY = 1 << 16
"""Arrow builds a dictionary again for every batch, so a larger one pays only with long batches."""

_LONGEST_ENTRY = 64
"""Longer text is decoded at once, or a batch's size would say too little of what it holds."""


class OpenParquet(pq.ParquetFile):  # type: ignore[misc]
    nearby: Any = None
    """The file's stream, if small reads from it are cheap."""


def read_groups(parquet: OpenParquet, groups: Sequence[int], names: list[str]) -> Batches:
    in_file = {field.name: field.type for field in parquet.schema_arrow}
    kinds = {name: in_file[name] for name in names if name in in_file}
    if not kinds:
        for group in groups:
            count = parquet.metadata.row_group(group).num_rows
            for start in range(0, count, _MOST_ROWS):
                yield batch_of({}, min(count - start, _MOST_ROWS))
    if not kinds or not groups:
        return
    room = usual_room = batch_bytes(count_fields(pa.schema(kinds)))
    encoded = [name for name, kind in kinds.items() if kind == ENCODED_TEXT]
    uneven = {name for name, kind in kinds.items() if not _is_even(kind)}
    if not uneven:  # each batch costs every later step, and these sizes are predictable
        room = max(room, _even_room())
    columns = [at for at, path in enumerate(parquet.reader.column_paths) if path[0] in uneven]
    # Each batch sizes the next, and the pages' sizes show where rows are about to grow.
    first = rows = _FEW_ROWS if uneven else max(room // (16 * len(kinds)), 1)
    pages = Spread([parquet.metadata.row_group(g) for g in groups], columns, parquet.nearby)
    done = 0
    rows = min(rows, pages.rows_within(2 * room, done))
    for batch in parquet.iter_batches(rows, list(groups), list(kinds), use_threads=False):
        done += len(batch)
        longest = {name: _longest_entry(batch[name]) for name in encoded}
        if max(longest.values(), default=0) > _LONGEST_ENTRY:
            room = usual_room
        size = batch.nbytes + len(batch) * sum(longest.values())
        fitting = max(len(batch) * room // max(size, 1), 1)
        rows = min(fitting, max(len(batch) * 128, first), _MOST_ROWS)
        parquet.reader.set_batch_size(min(rows, pages.rows_within(2 * room, done)))
        short = {name for name, length in longest.items() if length <= _LONGEST_ENTRY}
        step = fitting if len(batch) > 2 * fitting else 2 * fitting  # a near fit is not cut
        for start in range(0, len(batch), step):
            yield decoded(batch[start : start + step], keep=short)


def _even_room() -> int:
    return min(_EVEN_BATCH_BYTES, current().memory // 32)


def _is_even(kind: pa.DataType) -> bool:
    """Whether every value is of one size, as a dictionary's codes are."""
    others = pa.types.is_decimal, pa.types.is_dictionary, pa.types.is_null
    return is_fixed(kind) or any(is_one(kind) for is_one in others)


def repetitive_fields(
    metadata: pq.FileMetaData, groups: Sequence[int], schema: pa.Schema
) -> list[str]:
    """The text fields that these row groups hold as small dictionaries, and that can stay so."""
    texts = {field.name for field in schema if field.type == pa.string()}
    if not texts or not groups or groups[-1] >= metadata.num_row_groups:
        return []
    columns = {
        column.name: [metadata.row_group(group).column(index) for group in groups]
        for index, column in enumerate(metadata.schema)
        if column.path == column.name
        and column.name in texts
        and column.logical_type.type == "STRING"
    }

    def with_dictionaries(most: int) -> list[str]:
        return [name for name, own in columns.items() if all(_is_all_codes(c, most) for c in own)]

    # Batches are long if every field is even. A dictionary may then take a byte for each row.
    names = with_dictionaries(max(_even_room() // (16 * len(schema)), _SMALL_DICTIONARY))
    if all(field.name in names or _is_even(field.type) for field in schema):
        return names
    return with_dictionaries(_SMALL_DICTIONARY)


def _is_all_codes(chunk: pq.ColumnChunkMetaData, largest_dictionary: int) -> bool:
    """A writer may give up its dictionary part of the way. Then a value takes more than a code."""
    if not chunk.has_dictionary_page:
        return False
    dictionary = chunk.data_page_offset - chunk.dictionary_page_offset  # as it is compressed
    is_compact = chunk.total_uncompressed_size <= 3 * chunk.num_values
    return bool(is_compact and dictionary <= largest_dictionary)


def _longest_entry(column: pa.DictionaryArray) -> int:
    return int(filled(pc.binary_length(column.dictionary)).max(initial=0))
