"""Decoding Parquet's row groups into batches of bounded size."""

from __future__ import annotations

from collections.abc import Sequence

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from mrcore.arrays.batches import Batch, Batches, batch_of, decoded, filled
from mrcore.arrays.types import ENCODED_TEXT
from mrcore.arrays.values.keys import is_fixed
from mrcore.formats.files.splits import BATCH_BYTES

_FEW_ROWS, _MOST_ROWS = 64, 1 << 19

_LARGEST_DICTIONARY = 1 << 16
"""Arrow builds a dictionary again for every batch, so a larger one costs more than it saves."""

_LONGEST_ENTRY = 64
"""Longer text is decoded at once, or a batch's size would say too little of what it holds."""


def read_groups(parquet: pq.ParquetFile, groups: Sequence[int], names: list[str]) -> Batches:
    in_file = {field.name: field.type for field in parquet.schema_arrow}
    present = [name for name in names if name in in_file]
    if not present:
        for group in groups:
            count = parquet.metadata.row_group(group).num_rows
            for start in range(0, count, _MOST_ROWS):
                yield batch_of({}, min(count - start, _MOST_ROWS))
    elif groups:
        first = _first_rows([in_file[name] for name in present])
        # A footer does not tell how large repeated values become, so each batch sizes the next.
        for batch in parquet.iter_batches(first, list(groups), present, use_threads=False):
            longest = _longest_entries(batch)
            size = batch.nbytes + len(batch) * sum(longest.values())
            fitting = max(len(batch) * BATCH_BYTES // max(size, 1), 1)
            parquet.reader.set_batch_size(min(fitting, max(len(batch) * 128, first), _MOST_ROWS))
            short = [name for name, length in longest.items() if length <= _LONGEST_ENTRY]
            rows = fitting if len(batch) > 2 * fitting else 2 * fitting  # a near fit is not cut
            for start in range(0, len(batch), rows):
                yield decoded(batch[start : start + rows], keep=short)


def _first_rows(kinds: Sequence[pa.DataType]) -> int:
    """A whole batch if every value is of one size, as a dictionary's codes are. Else only a few."""
    if all(is_fixed(kind) or pa.types.is_dictionary(kind) for kind in kinds):
        return max(BATCH_BYTES // (16 * len(kinds)), 1)
    return _FEW_ROWS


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
