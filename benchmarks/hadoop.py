"""A Streaming job and a sort, beside Hadoop's own, on the cluster that the tests start.

Each figure is a whole command, from HDFS to HDFS. Every answer is checked against NumPy's.

The cluster has three DataNodes with two replicas, and one NodeManager with 4 GB, all on this
machine. Hadoop runs without its native library. "Local" is Hadoop's local job runner beside our
default backend, each with two tasks at a time. On YARN we run through Spark, with two executors,
and shuffle through HDFS. Each side's code is already on the worker.

The word count is one command line for both: a mapper and a reducer in `mawk`, no combiner, and two
reduce tasks. Its words are drawn from 100,000 by Zipf's law. The sort is TeraSort beside
`total-order-sort`, on random lines of 100 bytes. TeraSort compares ten bytes, and we the line.

Hadoop is tuned to the job: two blocks of input, two reduce tasks, a sort buffer of 256 MB, polling
every 200 ms, and no sync at the end of TeraSort. Our engine has its defaults.
"""

import argparse
import itertools
import math
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyspark

from tests.hadoop.cluster import EXAMPLES_JAR, STREAMING_JAR, Hdfs, Yarn
from tests.hadoop.daemons import COMMANDS, java
from tests.hadoop.hdfs.files import put
from tests.support import ROOT

WORKERS = 2

PROGRAMS = {
    "mapper.awk": """{ for (i = 1; i <= NF; i++) print $i "\\t1" }""",
    "reducer.awk": """
        NR > 1 && $1 "" != word { print word "\\t" count; count = 0 }
        { word = $1 ""; count += $2 }
        END { print word "\\t" count }""",
}


@dataclass
class Job:
    name: str
    input: bytes
    is_right: Callable[[bytes], bool]
    """Given the parts of an output, end to end."""
    jar: list
    arguments: list
    """What follows `hadoop jar`, before and after the settings."""
    ours: list
    """What follows `mrpatterns`."""


def word_count(megabytes):
    """Lines of ten words, drawn by Zipf's law from 100,000."""
    random = np.random.default_rng(0)
    letters = random.integers(ord("a"), ord("z") + 1, (110_000, 9), np.uint8)
    sizes = random.integers(3, 10, len(letters))
    distinct = dict.fromkeys(row[:n].tobytes() for row, n in zip(letters, sizes, strict=True))
    words = np.array(list(distinct)[:100_000], object)
    weights = 1 / np.arange(1, len(words) + 1)
    line_bytes = 10 * np.average([len(word) + 1 for word in words], weights=weights)
    shape = round(megabytes * 1e6 / line_bytes), 10
    drawn = random.choice(len(words), shape, p=weights / weights.sum())
    counts = np.bincount(drawn.ravel(), minlength=len(words))
    expected = sorted(b"%s\t%d" % pair for pair in zip(words, counts, strict=True) if pair[1])
    flags = ["-files", ",".join(PROGRAMS), "-input", "{input}", "-output", "{output}"]
    flags += ["-mapper", "awk -f mapper.awk", "-reducer", "awk -f reducer.awk"]
    flags += ["-numReduceTasks", WORKERS, "-cmdenv", "LC_ALL=C"]
    return Job(
        f"Streaming word count, {megabytes} MB",
        b"".join(b" ".join(line) + b"\n" for line in words[drawn].tolist()),
        lambda output: sorted(output.splitlines()) == expected,
        jar=[STREAMING_JAR],
        arguments=flags,
        ours=["streaming", *flags],
    )


def sort(megabytes):
    """TeraSort's records of 100 bytes with keys of 10, in letters, so that they are lines too."""
    shape = megabytes * 10_000, 100
    records = np.random.default_rng(0).integers(ord("@"), ord("~") + 1, shape, np.uint8)
    records[:, -1] = ord("\n")
    expected = np.sort(records.view("S100").ravel()).tobytes()
    ours = ["run", "total-order-sort", "{input}", "--fields", "line", "--input-format", "text"]
    ours += ["--output", "{output}", "--format", "text"]
    return Job(
        f"Sort, {megabytes} MB",
        records.tobytes(),
        lambda output: output == expected,
        jar=[EXAMPLES_JAR, "terasort"],
        arguments=["{input}", "{output}"],
        ours=ours,
    )


def hadoop_command(job, yarn, hdfs, framework):
    """With Java's usual compiler and collector, which the tests turn off to start sooner."""
    settings = {
        "mapreduce.framework.name": framework,
        "mapreduce.job.maps": WORKERS,
        "mapreduce.job.reduces": WORKERS,
        "mapreduce.local.map.tasks.maximum": WORKERS,
        "mapreduce.local.reduce.tasks.maximum": WORKERS,
        "mapreduce.map.java.opts": "-Xmx800m",
        "mapreduce.reduce.java.opts": "-Xmx800m",
        "mapreduce.task.io.sort.mb": 256,
        "mapreduce.terasort.final.sync": "false",  # no other command here waits for the disk
        "mapreduce.terasort.output.replication": hdfs.hdfs_site["dfs.replication"],
        "mapreduce.jobtracker.staging.root.dir": yarn.folder / "staging",
    }
    options = [f"-D{name}={value}" for name, value in settings.items()]
    command = java(yarn.conf, "yarn", COMMANDS["jar"], *job.jar, *options, *job.arguments)
    return [word for word in command if not word.startswith(("-XX:", "-Xmx"))]


def our_command(job, hdfs, backend):
    engine = ["--workers", WORKERS, "--backend", backend]
    if backend == "yarn":
        engine += ["--work-dir", f"{hdfs.url}/work"]
    return [sys.executable, "-m", "mrpatterns", *job.ours, *engine]


def spark_environment(folder, yarn):
    """Spark and this package are already on the workers, as Hadoop's jars are."""
    settings = {
        "spark.driver.host": "127.0.0.1",
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.executor.instances": WORKERS,
        "spark.executor.memory": "512m",
        "spark.executor.memoryOverhead": "512m",
        "spark.executorEnv.PYTHONPATH": ROOT,
        "spark.local.dir": folder,
        "spark.python.unix.domain.socket.dir": "/tmp",  # a container's own is too long a path
        "spark.python.unix.domain.socket.enabled": "true",
        "spark.yarn.jars": f"local:{Path(pyspark.__file__).with_name('jars')}/*",
        "spark.yarn.populateHadoopClasspath": "false",
    }
    lines = [f"{name} {value}\n" for name, value in settings.items()]
    (folder / "spark-defaults.conf").write_text("".join(lines))
    return os.environ | {
        "HADOOP_CONF_DIR": str(yarn.conf),
        "PYSPARK_PYTHON": sys.executable,
        "PYTHONPATH": str(ROOT),
        "SPARK_CONF_DIR": str(folder),
        "SPARK_LOCAL_IP": "127.0.0.1",
    }


def timed(command, job, hdfs, folder, environment):
    """The seconds that a command takes, once its answer is checked."""
    places = {"{input}": f"{hdfs.url}/input", "{output}": f"{hdfs.url}/output"}
    words = [places.get(word, str(word)) for word in command]
    os.sync()
    start = time.perf_counter()
    done = subprocess.run(words, cwd=folder, env=environment, capture_output=True, text=True)
    seconds = time.perf_counter() - start
    if done.returncode:
        raise SystemExit(f"{' '.join(words)} failed:\n{done.stderr[-5000:]}")
    parts = sorted(hdfs.fs.glob("/output/part-*"))
    if not job.is_right(b"".join(map(hdfs.fs.cat_file, parts))):
        raise SystemExit(f"{' '.join(words)} gave a wrong answer.")
    hdfs.fs.rm("/output", recursive=True)
    return seconds


def race(job, yarn, hdfs, folder, runs):
    """Print a row of the table, with the time of every run. The commands take turns."""
    # Hadoop's local runner cuts a file only where a block ends, so each worker gets a block.
    block_size = 512 * math.ceil(len(job.input) / WORKERS / 512)
    put(f"{hdfs.url}/input", job.input, block_size=block_size)
    commands = [
        hadoop_command(job, yarn, hdfs, "yarn"),
        our_command(job, hdfs, "yarn"),
        hadoop_command(job, yarn, hdfs, "local"),
        our_command(job, hdfs, "local"),
    ]
    environment = spark_environment(folder, yarn)
    seconds = [[] for _ in commands]
    for _ in range(runs):
        for command, times in zip(commands, seconds, strict=True):
            times.append(timed(command, job, hdfs, folder, environment))
    cells = [", ".join(f"{each:.1f}" for each in times) for times in seconds]
    print(f"| {job.name} | {' | '.join(cells)} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=1)
    sizes = {"type": int, "nargs": "*", "metavar": "MB"}
    parser.add_argument("--text", default=[50], help="the sizes of text to count", **sizes)
    parser.add_argument("--sort", default=[300, 1], help="the sizes to sort", **sizes)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="mrpatterns-bench-") as name:
        folder = Path(name)
        for program, text in PROGRAMS.items():
            (folder / program).write_text(text)
        with Hdfs(folder / "hdfs") as hdfs, Yarn(folder / "yarn", hdfs) as yarn:
            print("| Seconds | Hadoop on YARN | Ours on YARN | Hadoop, local | Ours, local |")
            print("|---|---|---|---|---|")
            for job in itertools.chain(map(word_count, options.text), map(sort, options.sort)):
                race(job, yarn, hdfs, folder, options.runs)


if __name__ == "__main__":
    main()
