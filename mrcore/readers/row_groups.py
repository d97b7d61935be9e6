"""Decoding Parquet's row groups into batches of bounded size."""

from __future__ import annotations

from collections.abc import Sequence

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from mrcore.readers.files import BATCH_BYTES
from mrcore.records.batches import Batch, Batches, batch_of, decoded, filled
from mrcore.records.types import ENCODED_TEXT

_FIRST_ROWS, _MOST_ROWS = 64, 1 << 19

_LARGEST_DICTIONARY = 1 << 16
"""Arrow builds a dictionary again for every batch, so a larger one costs more than it saves."""

_LONGEST_ENTRY = 64
"""Longer text is decoded at once, or a batch's size would say too little of what it holds."""


def read_groups(parquet: pq.ParquetFile, groups: Sequence[int], names: list[str]) -> Batches:
    in_file = set(parquet.schema_arrow.names)
    present = [name for name in names if name in in_file]
    if not present:
        for group in groups:
            count = parquet.metadata.row_group(group).num_rows
            for start in range(0, count, _MOST_ROWS):
                yield batch_of({}, min(count - start, _MOST_ROWS))
    elif groups:
        # A footer does not tell how large repeated values become, so each batch sizes the next.
        for batch in parquet.iter_batches(_FIRST_ROWS, list(groups), present, use_threads=False):
            longest = _longest_entries(batch)
            size = batch.nbytes + len(batch) * sum(longest.values())
            fitting = len(batch) * BATCH_BYTES // max(size, 1)
            parquet.reader.set_batch_size(max(min(fitting, len(batch) * 128, _MOST_ROWS), 1))
            short = [name for name, length in longest.items() if length <= _LONGEST_ENTRY]
            yield decoded(batch, keep=short)


def repetitive_fields(
    metadata: pq.FileMetaData, groups: Sequence[int], schema: pa.Schema
) -> list[str]:
    """The text fields that these row groups hold as small dictionaries, and that can stay so."""
    texts = {field.name for field in schema if field.type == pa.string()}
    if not texts or not groups or groups[-1] >= metadata.num_row_groups:
        return []
    return [
        column.name
        for index, column in enumerate(metadata.schema)
        if column.path == column.name
        and column.name in texts
        and column.logical_type.type == "STRING"
        and all(_is_all_codes(metadata.row_group(group).column(index)) for group in groups)
    ]


def _is_all_codes(chunk: pq.ColumnChunkMetaData) -> bool:
    """A writer may give up its dictionary part of the way. Then a value takes more than a code."""
    if not chunk.has_dictionary_page or chunk.total_uncompressed_size > 2 * chunk.num_values:
        return False
    return bool(chunk.data_page_offset - chunk.dictionary_page_offset <= _LARGEST_DICTIONARY)


def _longest_entries(batch: Batch) -> dict[str, int]:
    names = [field.name for field in batch.schema if field.type == ENCODED_TEXT]
    lengths = {name: filled(pc.binary_length(batch[name].dictionary)) for name in names}
    return {name: int(each.max(initial=0)) for name, each in lengths.items()}
