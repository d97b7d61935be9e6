"""Reads a file through its source alone, as the engine would."""

from dataclasses import dataclass

import pyarrow as pa

from mrcore.engine.attempt import Attempt
from mrcore.formats.reading import open_source


@dataclass
class Result:
    records: list
    schema: pa.Schema
    counters: dict
    notes: list
    splits: int
    doubts: dict

    def column(self, name):
        return [record[name] for record in self.records]


def read(path, content=None, *, split=1 << 30, block=None, fields=None, **options):
    """Write the content, if any, and read it in splits and blocks of the given sizes."""
    if content is not None:
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    source, attempt = open_source(path, **options), Attempt()
    if block:
        source.block_size = block
    with attempt.running():
        if not source.settled and (fields is None or not set(fields) <= set(source.types)):
            source = source.settle([source.survey(piece) for piece in source.splits(split)])
        splits = source.splits(split)
        batches = [batch for piece in splits for batch in source.read(piece, fields)]
    for batch in batches:
        batch.validate(full=True)
        assert fields is not None or batch.schema == source.schema
    records = [record for batch in batches for record in batch.to_pylist()]
    counters, doubts = dict(attempt.built_in), {n: str(e) for n, e in source._doubts().items()}
    return Result(records, source.schema, counters, attempt.notes, len(splits), doubts)
