"""One C++ program, under Hadoop's own Pipes submitter on YARN and under our command.

The submitter's tasks listen on every interface, so `test_pipes.py` runs this file in a network
namespace that has nothing but loopback.
"""

import os
import random
import subprocess
from pathlib import Path

import pytest

from mrpatterns.cli import main
from tests.hadoop.cluster import Hdfs, Yarn
from tests.hadoop.daemons import LOOPBACK
from tests.hadoop.hdfs.files import put
from tests.hadoop.separate import network
from tests.hadoop.streaming.results import result_of

SUBMITTER = "org.apache.hadoop.mapred.pipes.Submitter"
USUAL = "-D hadoop.pipes.java.recordreader=true -D hadoop.pipes.java.recordwriter=true"


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    network.only_loopback(tmp_path_factory.mktemp("network"))
    with (
        Hdfs(tmp_path_factory.mktemp("hdfs"), datanodes=[LOOPBACK]) as hdfs,
        Yarn(tmp_path_factory.mktemp("yarn"), hdfs) as yarn,
    ):
        program = tmp_path_factory.mktemp("program") / "word_count"
        source = Path(__file__).with_name("word_count.cc")
        subprocess.run(
            [os.environ.get("CXX", "c++"), "-std=c++17", "-o", program, source], check=True
        )
        put(f"{hdfs.url}/bin/word_count", program.read_bytes())
        draw = random.Random(1)
        words = [b"ale", "café".encode(), b"\xff", b"x" * 300, *(b"%d" % n for n in range(500))]
        lines = (b" ".join(draw.choices(words, k=draw.randrange(9))) for _ in range(4000))
        put(f"{hdfs.url}/in/words.txt", b"\n".join(lines))
        yield hdfs, yarn


@pytest.mark.parametrize(
    ("name", "flags"),
    [
        ("hashed", "-reduces 2"),
        ("partitioned", "-D words.partition=true -reduces 2"),
        ("offsets", "-D words.offsets=true -reduces 0"),
    ],
)
def test_a_program_gives_the_same_output_on_both(cluster, capfd, name, flags):
    hdfs, yarn = cluster
    places = f"-program {hdfs.url}/bin/word_count -input {hdfs.url}/in"
    once = "-D mapreduce.job.maps=1 -D mapreduce.map.maxattempts=1"
    words = f"{USUAL} {once} {flags} {places} -output".split()
    done = yarn.hadoop(SUBMITTER, *words, f"{hdfs.url}/{name}-theirs", check=False)
    theirs = result_of(done.returncode, done.stderr, hdfs.fs, f"{hdfs.url}/{name}-theirs")
    status = main(["pipes", *words, f"{hdfs.url}/{name}-ours", "--backend", "inline"])
    ours = result_of(status, capfd.readouterr().err, hdfs.fs, f"{hdfs.url}/{name}-ours")
    assert min(map(len, theirs.parts)) > 500
    assert ours == theirs
