"""Timing whole processes, weighing their memory, and checking their answers."""

import contextlib
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass, field
from pathlib import Path

import duckdb
import psutil
import pyarrow.parquet as pq

ROOT = Path(__file__).parent.parent


@dataclass
class Program:
    """A job in one of `benchmarks.programs`, and what has been measured of it."""

    label: str
    module: str
    job: str
    site: Path
    env: dict[str, str] = field(default_factory=dict)
    once: bool = False
    """It is too slow to run more than once."""
    times: list[float] = field(default_factory=list)
    peak: int = 0

    @property
    def seconds(self) -> float:
        return statistics.median(self.times)

    def run(self, out: Path, weigh: bool = False) -> float:
        """Weighing takes time from the program, so a weighed run is timed only if it is the one."""
        remove(out)
        command = [
            sys.executable,
            "-m",
            f"benchmarks.programs.{self.module}",
            self.job,
            self.site,
            out,
        ]
        env = os.environ | {"PYTHONPATH": str(ROOT), "PYTHONDONTWRITEBYTECODE": ""} | self.env
        with tempfile.TemporaryFile("w+") as log:
            start = time.perf_counter()
            process = subprocess.Popen(command, env=env, cwd=ROOT, stdout=log, stderr=log)
            while weigh and process.poll() is None:
                self.peak = max(self.peak, _resident(process.pid))
                time.sleep(0.1 if self.once else 0.02)
            if process.wait():
                log.seek(0)
                raise SystemExit(f"{self.label} failed on {self.job}:\n{log.read()[-3000:]}")
            return time.perf_counter() - start


def race(programs: list[Program], folder: Path, runs: int) -> None:
    """Run each once to warm up, weigh and check it, then time them in turn."""
    first, other = folder / "first", folder / "other"
    for program in programs:
        out = first if program is programs[0] else other
        seconds = program.run(out, weigh=True)
        if program.once:
            program.times.append(seconds)
        if program.site == programs[0].site:
            _check(program, out, first)
    remove(first)
    for _ in range(runs):
        for program in programs:
            if not program.once:
                program.times.append(program.run(other))
    remove(other)


def remove(path: Path) -> None:
    """Also waits for the disk, so that no run pays for the writes of the one before."""
    shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)
    os.sync()


def _resident(pid: int) -> int:
    total = 0
    with contextlib.suppress(psutil.Error):
        for process in [root := psutil.Process(pid), *root.children(recursive=True)]:
            with contextlib.suppress(psutil.Error):
                total += process.memory_info().rss
    return total


def parquet_files(out: Path) -> list[str]:
    return sorted(map(str, out.glob("*.parquet"))) if out.is_dir() else [str(out)]


def _check(program: Program, out: Path, expected: Path) -> None:
    """The same records in any order, by a sum of their hashes; and for a sort, in order."""
    ours, theirs = (duckdb.read_parquet(parquet_files(path)) for path in (expected, out))
    kinds = dict(zip(ours.columns, ours.types, strict=True))
    # The peers' regular expressions cannot tell empty text from none.
    cells = ", ".join(f"""nullif("{name}"::{kinds[name]}::TEXT, '')""" for name in theirs.columns)
    unseen = [name for name in kinds if name not in theirs.columns]
    lost = " + ".join(["0", *(f'count("{name}")' for name in unseen)])
    mine = ours.aggregate(f"count(*), sum(hash({cells})), {lost}").fetchall()
    if mine != theirs.aggregate(f"count(*), sum(hash({cells})), 0").fetchall():
        raise SystemExit(f"{program.label} gave another answer on {program.job}.")
    if program.job == "sort":
        scores = (
            pq.read_table(parquet_files(out), columns=["Score"])["Score"].drop_null().to_numpy()
        )
        if (scores[1:] < scores[:-1]).any():
            raise SystemExit(f"{program.label} did not sort.")
