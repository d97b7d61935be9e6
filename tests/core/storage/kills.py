"""A driver that writes one batch after another, and is killed at random."""

import itertools
import logging
import multiprocessing
import os
import random
import time
from collections import Counter

import mrcore as mr
from mrcore.stores import lease

KILLS = int(os.environ.get("MRPATTERNS_KILLS", 3))
SIZE = 30


def write_for_ever(path, first, checkpoints, options, pipe):
    lease.SECONDS = 0.2  # no other writer is alive
    logging.disable(logging.WARNING)
    engine = mr.Engine(backend="inline")
    for batch in itertools.count(first):
        records = [{"batch": batch, "k": n % 3, "n": n} for n in range(SIZE)]
        sink = mr.from_records(records, splits=3).sink(path, partition_by="k", **options)
        start = time.monotonic()
        engine.run(sink, checkpoint=checkpoints / str(batch))
        pipe.send((batch, time.monotonic() - start))


def check_kills(path, checkpoints, **options):
    """After each kill, every batch is whole or absent. The next driver repeats the last one."""
    processes, draw, last = multiprocessing.get_context("forkserver"), random.Random(1), 0
    processes.set_forkserver_preload([__name__, "deltalake", "pyarrow.parquet", "pandas"])
    for _ in range(KILLS):
        ours, theirs = processes.Pipe(duplex=False)
        arguments = path, last, checkpoints, options, theirs
        (driver := processes.Process(target=write_for_ever, args=arguments)).start()
        theirs.close()
        try:
            (_, _), (confirmed, seconds) = ours.recv(), ours.recv()
            time.sleep(draw.uniform(0, 2 * seconds))
        finally:
            driver.kill()
            driver.join()
        assert driver.exitcode == -9
        with mr.Engine(backend="inline"):
            records = mr.read(path, storage_options=options.get("storage_options")).collect()
        last = max(record["batch"] for record in records)
        batches = range(last + 1) if options.get("append") else [last]
        assert last >= confirmed
        found = Counter((record["batch"], record["n"]) for record in records)
        assert found == Counter(itertools.product(batches, range(SIZE)))
