"""One script, under `mrpatterns mrjob` and under each of mrjob's runners."""

import itertools
import os
import statistics
import subprocess
import sys
import time
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from benchmarks.data import Data
from benchmarks.measure import ROOT
from benchmarks.suites import table
from mrpatterns.stackexchange import Site

SCRIPT = ROOT / "benchmarks" / "programs" / "course_jobs.py"
JOBS = {"Word count": "count", "Ten most used words, in two steps": "top"}
RUNNERS = [["-r", "inline"], ["-r", "local", "--no-bootstrap-mrjob"]]
SIZE = 100_000_000


def mrjob_scripts(data: Data, options: Namespace) -> None:
    text = data.folder / "comments.txt"
    _write_comments(data.site(), text)

    def rows() -> Iterator[list[Any]]:
        for name, job in JOBS.items():
            ours = [_run(job, "-m", "mrpatterns", "mrjob", SCRIPT, text) for _ in range(3)]
            seconds = statistics.median(each for each, _ in ours)
            if options.quick:
                yield [name, seconds, "", "", ""]
                continue
            times, answers = zip(*(_run(job, SCRIPT, text, *r) for r in RUNNERS), strict=True)
            if any(answer != ours[0][1] for answer in answers):
                raise SystemExit(f"mrjob gave another answer on {job}.")
            yield [name, seconds, *times, seconds / min(times)]

    header = ["Job", "mrpatterns, s", "mrjob inline, s", "mrjob local, s", "Ours over the faster"]
    table(f"mrjob's scripts, on {text.stat().st_size / 1e6:.0f} MB of comments", header, rows())
    text.unlink()


def _write_comments(site: Path, path: Path) -> None:
    """One comment a line. A small site's comments come round again."""
    comments = (record["Text"] or "" for record in Site(site).comments.select("Text"))
    with open(path, "wb") as file:
        for comment in itertools.cycle(comments):
            file.write(" ".join(comment.split()).encode(errors="replace") + b"\n")
            if file.tell() >= SIZE:
                return


def _run(job: str, *arguments: Any) -> tuple[float, list[bytes]]:
    """The seconds that the whole process takes, and its sorted output."""
    command = [sys.executable, *arguments, "--no-conf", "-q"]
    start = time.perf_counter()
    done = subprocess.run(command, env=os.environ | {"BENCH_JOB": job}, capture_output=True)
    seconds = time.perf_counter() - start
    if done.returncode:
        raise SystemExit(f"{command} failed:\n{done.stderr.decode()[-3000:]}")
    return seconds, sorted(done.stdout.splitlines())
