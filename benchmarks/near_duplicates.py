"""`NearDistinct` beside datatrove, on texts with planted copies. Imports are not timed."""

import contextlib
import string
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from benchmarks.data import Data
from benchmarks.measure import parquet_files
from benchmarks.suites import LABELS, table
from benchmarks.table_data import cached
from benchmarks.tables import Runner

FILES, VOCABULARY, SHARE_OF_COPIES = 8, 50_000, 0.2


def add_options(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("the suite `near-duplicates`")
    group.add_argument("--text-megabytes", type=float, default=200)


def near_duplicates(data: Data, options: Namespace) -> None:
    cache = (options.cache or data.folder).resolve()
    folder, tiny = texts(cache, options.text_megabytes), texts(cache, 0.1)
    ids = _ids(folder)
    originals, seconds = set(ids), {}

    def lines() -> Iterator[list[Any]]:
        for engine, runs in ("ours", options.runs), ("trove", 1):
            with contextlib.closing(
                Runner(engine, "MinHash", data.folder / "out", "texts")
            ) as runner:
                runner.run(tiny)
                for _ in range(runs):
                    runner.measure(folder)
                kept = _ids(runner.out)
            seconds[engine] = runner.seconds
            missed, lost = len(kept) - len(set(kept)), len(originals - set(kept))
            yield [LABELS[engine], runner.summary(), missed, lost]

    copies = len(ids) - len(originals)
    title = f"{options.text_megabytes:g} MB in {len(ids):,} texts, of which {copies:,} are copies"
    table(title, ["Engine", "Seconds (CPU)", "Copies missed", "Originals lost"], lines())
    print(f"\nOurs over datatrove's is {seconds['ours'] / seconds['trove']:.2f}.")


def texts(cache: Path, megabytes: float) -> Path:
    """Texts of made-up words, as common as Zipf's law says. A copy has its original's `id`.

    A third of the copies are exact. The others have one word in 100 or in 50 changed.
    """

    def fill(folder: Path) -> None:
        random, letters = np.random.default_rng(108), list(string.ascii_lowercase)
        lengths = np.log(np.arange(VOCABULARY) + 3).astype(int)  # common words are short
        words = np.array(["".join(random.choice(letters, n)) for n in lengths], object)
        upto = np.cumsum(1 / np.arange(1, VOCABULARY + 1))

        def drawn(count: int) -> Any:
            return words[np.searchsorted(upto, random.random(count) * upto[-1])]

        records: list[dict[str, str]] = []
        originals: list[int] = []
        size = 0
        while size < megabytes * 1e6:
            if originals and random.random() < SHARE_OF_COPIES:
                original = originals[random.integers(len(originals))]
                text = np.array(records[original]["text"].split(), object)
                changes = len(text) * int(random.integers(3)) // 100
                text[random.integers(len(text), size=changes)] = drawn(changes)
            else:
                originals.append(original := len(records))
                text = drawn(20 + int(random.lognormal(5, 0.7)))
            records.append({"id": str(original), "text": " ".join(text)})
            size += len(records[-1]["text"])
        step = len(records) // FILES + 1
        for number in range(FILES):
            part = pa.Table.from_pylist(records[number * step : (number + 1) * step])
            pq.write_table(part, folder / f"{number}.parquet", use_dictionary=False)

    return cached(cache / f"texts-{megabytes:g}", fill)


def _ids(folder: Path) -> list[str]:
    return list(pq.read_table(parquet_files(folder), columns=["id"])["id"].to_pylist())
