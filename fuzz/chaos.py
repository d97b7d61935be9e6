"""Run seeded workflows while killing their workers and drivers and damaging their shuffle files.

Each job is started again until it finishes. Its records and counters must then be those that
plain Python gives. Only processes that this script started are killed.
"""

import argparse
import contextlib
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil

import mrcore as mr
from mrpatterns.joins import ReduceSideJoin
from mrpatterns.meta import Workflow
from mrpatterns.organization import TotalOrderSort
from mrpatterns.summarization import Count

HUNG_SECONDS = 120


class Sums(mr.Job):
    """Slow enough to be caught in either phase."""

    def map(self, record):
        mr.increment("calls", "map")
        time.sleep(0.002)
        yield record["key"], record["n"]

    def combine(self, key, values):
        yield sum(values)

    def reduce(self, key, values):
        mr.increment("calls", "reduce")
        time.sleep(0.015)
        yield {"key": key, "sum": sum(values)}


def records_of(seed):
    draw = random.Random(seed)
    return [
        {"key": draw.randrange(40), "n": draw.randrange(99)} for _ in range(draw.randint(200, 400))
    ]


def expected(seed):
    sums, counts = Counter(), Counter()
    for record in records_of(seed):
        sums[record["key"]] += record["n"]
        counts[record["key"]] += 1
    rows = [{"key": key, "sum": sums[key], "count": counts[key]} for key in sorted(sums)]
    return rows, {"map": counts.total(), "reduce": len(sums)}


def drive(seed, folder):
    draw = random.Random(seed)
    data = mr.from_records(records_of(seed), splits=draw.randint(3, 9))
    flow = Workflow(folder / "flow")
    joined = flow.step("joined", ReduceSideJoin("key")(data | Sums(), data | Count(by="key")))
    flow.step("sorted", joined | TotalOrderSort("key"))
    memory = draw.choice(["20KB", "512MB"])
    with mr.Engine(2, None, draw.randint(2, 6), memory, folder / "work", attempts=20):
        done = flow.run()
    calls = done.runs["joined"].counters["calls"] if "joined" in done.ran else None
    attempts = [a.outcome for run in done.runs.values() for s in run.stages for a in s.attempts]
    resumed = sum(stage.tasks_resumed for run in done.runs.values() for stage in run.stages)
    print(json.dumps([done.outputs["sorted"].collect(), calls, Counter(attempts), resumed]))


def shuffle_files(folder):
    """Unlike `Path.rglob`, `os.walk` passes over a folder that the job has just removed."""
    paths = (Path(parent, name) for parent, _, names in os.walk(folder) for name in names)
    return sorted(path for path in paths if path.match("shuffle-*"))


def strike(fault, driver, folder, draw):
    """Returns whether there was something to strike."""
    with contextlib.suppress(psutil.Error, OSError, IndexError):
        if fault == "drivers killed":
            driver.kill()
        elif fault == "workers killed":
            children = psutil.Process(driver.pid).children()
            draw.choice([p for p in children if "LokyProcess" in " ".join(p.cmdline())]).kill()
        elif fault == "files deleted":
            draw.choice(shuffle_files(folder)).unlink()
        else:
            with draw.choice(shuffle_files(folder)).open("r+b") as file:
                file.seek(draw.randrange(200))
                file.write(b"chaos")
        return True
    return False


def survive(seed):
    """One job, to its end. Returns a count of what happened."""
    draw, events = random.Random(seed), Counter()
    kinds = ["drivers killed", "workers killed", "files deleted", "files corrupted"]
    faults = draw.choices(kinds, [2, 3, 3, 1], k=draw.randint(2, 5))
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        folder, deadline = Path(name), time.monotonic() + HUNG_SECONDS
        command = [sys.executable, __file__, "--drive", str(seed), name]
        while True:
            with open(folder / "out", "w") as out, open(folder / "err", "w") as err:
                driver = subprocess.Popen(command, stdout=out, stderr=err)
            while driver.poll() is None and time.monotonic() < deadline:
                time.sleep(draw.uniform(0.02, 0.4))
                if faults and shuffle_files(folder) and strike(faults[-1], driver, folder, draw):
                    events[faults.pop()] += 1
            if driver.poll() is None:
                driver.kill()
                print(f"seed {seed} hung")
                return events + Counter(hung=1)
            if driver.returncode != -9:
                break
        if driver.returncode:
            print(f"seed {seed} failed:\n{(folder / 'err').read_text()}")
            return events + Counter(failed=1)
        rows, calls, attempts, resumed = json.loads((folder / "out").read_text())
    right_rows, right_calls = expected(seed)
    right = rows == right_rows and calls in (None, right_calls)
    if not right:
        print(f"seed {seed} gave a wrong answer")
    events.update({f"attempts {outcome}": count for outcome, count in attempts.items()})
    return events + Counter({"right" if right else "wrong": 1, "tasks resumed": resumed})


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--jobs", type=int, default=200)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--drive", nargs=2, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.drive:
        return drive(int(options.drive[0]), Path(options.drive[1]))
    with ThreadPoolExecutor(2) as pool:
        seeds = range(options.first_seed, options.first_seed + options.jobs)
        totals = sum(pool.map(survive, seeds), Counter())
    for name, count in sorted({"right": 0, "wrong": 0, "failed": 0, "hung": 0, **totals}.items()):
        print(f"{count:7} {name}")
    return totals["right"] != options.jobs


if __name__ == "__main__":
    sys.exit(main())
