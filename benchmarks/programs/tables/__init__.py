"""The jobs on Parquet tables, once for each engine, and the loop that times them."""

import sys
import time
from collections.abc import Callable

WIKIPEDIA = r"https?://[a-z]+\.wikipedia\.org/wiki/[A-Za-z0-9_%]+"
WORD = r"[\p{L}\p{N}_]+"
r"""What Python means by `\w+`, for the peers' regular expressions."""


def serve(run: Callable[[str, str, str], None]) -> None:
    """For each line that names a job, a folder of tables and an output, print the seconds taken."""
    for line in sys.stdin:
        job, folder, out = line.rstrip("\n").split("\t")
        start = time.perf_counter()
        run(job, folder, out)
        print(time.perf_counter() - start, flush=True)
