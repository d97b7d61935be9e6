"""Drive sources and sinks as the engine does, without it."""

import pickle

import pyarrow as pa

from mrcore.engine.attempt import Attempt
from mrcore.formats.reading import open_source
from mrcore.formats.writing import open_sink


def write(path, *partitions, layout=None, memory=1 << 20, **options):
    """Write each partition (a table or a dict of columns). Returns the warnings."""
    tables = [pa.table(p) if isinstance(p, dict) else p for p in partitions]
    sink, attempt = open_sink(path, **options), Attempt(memory)
    sink.begin(tables[0].schema, layout)
    worker = pickle.loads(pickle.dumps(sink))
    try:
        with attempt.running():
            receipts = [
                worker.write(iter(table.to_batches()), table.schema, index)
                for index, table in enumerate(tables)
            ]
    except BaseException:
        sink.abort()
        raise
    sink.commit(pickle.loads(pickle.dumps(receipts)))
    return attempt.notes


def settled(paths, **options):
    source = open_source(paths, **options)
    if not source.settled:
        source = source.settle([source.survey(split) for split in source.splits(1 << 20)])
    return pickle.loads(pickle.dumps(source))


def records(source, split, fields=None):
    return [record for batch in source.read(split, fields) for record in batch.to_pylist()]


def read(paths, size=1 << 20, **options):
    source = settled(paths, **options)
    return [record for split in source.splits(size) for record in records(source, split)]


def tree(folder):
    """Every file below a local folder."""
    return sorted(str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file())
