"""Hadoop's own classes are the oracle. The pyspark package ships them, and a JVM to call."""

import itertools
import random
import subprocess
from pathlib import Path

import pyarrow as pa
import pytest

import mrcore as mr
from mrcore.streaming.keyfields import KeyFields, parse_specs, partitions_of, text_hashes
from tests.core.storage.direct import read, write
from tests.core.streaming import oracle
from tests.core.streaming.jobs import output
from tests.support import require_java

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("spark")]

SEPARATOR = "mapreduce.map.output.key.field.separator"
LETTERS = [b"a", b"b", b"Z", b"\0", "é".encode(), "🍺".encode(), b"\xff", b"\xc3", b"\xed\xa0\x80"]


@pytest.fixture(scope="module")
def jvm():
    gateways = pytest.importorskip("pyspark.java_gateway", reason="pyspark is not installed")
    require_java()
    # Only a gateway, on loopback. No Spark context starts.
    gateway = gateways.launch_gateway(popen_kwargs={"stdout": subprocess.DEVNULL})
    yield gateway.jvm
    gateway.shutdown()
    gateway.proc.stdin.close()
    gateway.proc.wait()


@pytest.fixture(scope="module")
def hadoop(jvm):
    """From a name below org.apache.hadoop to the class. Each look-up is a call to the JVM."""
    return lambda name: getattr(jvm, f"org.apache.hadoop.{name}")


def configured(hadoop, name, settings):
    configuration = hadoop("conf.Configuration")(False)
    for setting, value in settings.items():
        configuration.set(setting, value)
    made = hadoop(name)()
    made.setConf(configuration)
    return made


def word(draw, least=0):
    return b"".join(draw.choices(LETTERS, k=draw.randint(least, 3)))


def number(draw):
    """With no leading zeros, on which Hadoop's comparator contradicts itself."""
    whole = draw.choice([0, 1, 9, 10, 12, 120, 10**25, 10**25 + 1, draw.randrange(1000)])
    return (
        f"{draw.choice(['', '-'])}{whole}{draw.choice(['', '', '.0', '.5', '.50', '.05'])}".encode()
    )


def ragged_keys(seed, separator):
    draw = random.Random(seed)
    return [separator.join(word(draw) for _ in range(draw.randint(1, 5))) for _ in range(80)]


def test_the_default_partitioner_agrees(hadoop):
    keys = [b"", b"x" * 5000, *ragged_keys(0, b"\t")]
    theirs, text = hadoop("mapred.lib.HashPartitioner")(), hadoop("io.Text")
    for count in (7, 2**31 - 1):
        expected = [theirs.getPartition(text(key), None, count) for key in keys]
        assert partitions_of(text_hashes(pa.array(keys)), count).tolist() == expected


@pytest.mark.parametrize("separator", [".", "::"])
@pytest.mark.parametrize(
    "options",
    ["", "-n", "-k1,1", "-k2", "-k 2,3", "-k3,3 -k1,2", "-k1.2,2.1", "-k2.3,2.9", "-k3,2"],
)
def test_the_key_field_partitioner_agrees(hadoop, options, separator):
    settings = {SEPARATOR: separator, "mapreduce.partition.keypartitioner.options": options}
    theirs = configured(hadoop, "mapred.lib.KeyFieldBasedPartitioner", settings)
    ours, text = KeyFields(parse_specs(options), separator.encode()), hadoop("io.Text")
    keys = ragged_keys(options, separator.encode())
    expected = {key: theirs.getPartition(text(key), None, 2**31 - 1) for key in keys}
    for some in (keys, [key for key in keys if key.isascii()]):
        found = partitions_of(ours.hashes(pa.array(some)), 2**31 - 1)
        assert found.tolist() == [expected[key] for key in some]


@pytest.mark.parametrize(
    "options",
    [
        *["", "-r", "-k1,1", "-k2,2n", "-k2,2nr -k1,1", "-k1,1r -k4n", "-nr -k2,2 -k1,1r", "-k3"],
        *["-k3,3 -k2n,2", "-k1.1,1.2 -k4,4nr", "-k1,3r", "-k2,2n -k5", "-k2,2n -k5,5r"],
    ],
)
def test_the_comparator_agrees(hadoop, options):
    settings = {SEPARATOR: ",", "mapreduce.partition.keycomparator.options": options}
    theirs = configured(hadoop, "mapred.lib.KeyFieldBasedComparator", settings)
    draw = random.Random(options)
    fields = (
        [word(draw, 1), number(draw), word(draw), number(draw), word(draw)] for _ in range(150)
    )
    keys = [b",".join(some[: draw.randint(4, 5)]) for some in fields]

    def compare(a, b):
        a, b = bytes([len(a)]) + a, bytes([len(b)]) + b  # a short Text, as it is serialised
        return theirs.compare(a, 0, len(a), b, 0, len(b))

    settings["mapreduce.job.output.key.comparator.class"] = "KeyFieldBasedComparator"
    lines = [b"%s\t%03d" % (key, index) for index, key in enumerate(keys)]
    ordered = output(mr.Streaming("cat", properties=settings), lines, splits=2, memory=5000)
    assert sorted(ordered) == sorted(lines)
    for (a, first), (b, second) in itertools.pairwise(line.split(b"\t") for line in ordered):
        forth, back = compare(a, b), compare(b, a)
        # Of two keys that both lack a field, Hadoop puts either first. That is a tie.
        assert first < second if forth == back else forth < 0 < back, (a, b)


def test_the_aggregate_reducer_agrees(jvm, hadoop, tmp_path):
    draw = random.Random(1)
    makers = {
        **dict.fromkeys(
            ["LongValueSum", "longvaluemax", "LongValueMin"], lambda: draw.randint(-99, 99)
        ),
        **dict.fromkeys(["StringValueMax", "StringValueMin"], lambda: draw.choice("aZé🍺\uff21")),
        "DoubleValueSum": lambda: draw.uniform(-1, 1) * 10 ** draw.randint(-6, 9),
        "UniqValueCount": lambda: draw.randrange(5),
        "ValueHistogram": lambda: draw.choice(["a", "b", "c\t3", "a\t2", "d\te\t7"]),
    }
    groups = {
        f"{kind}:{kind}:{size}": [str(make()) for _ in range(size)]
        for kind, make in makers.items()
        for size in (1, 2, 3, 5, 12)
    }

    # MultipleOutputs' collector writes what it is given through Hadoop's own text format.
    job, text, nobody = (
        hadoop("mapred.JobConf")(),
        hadoop("io.Text"),
        hadoop("mapred.Reporter").NULL,
    )
    job.set("mapreduce.output.fileoutputformat.outputdir", tmp_path.as_uri())
    job.set("mapreduce.task.partition", "0")
    job.set("mapreduce.task.attempt.id", "attempt_1_0001_r_000000_0")
    outputs, kinds = hadoop("mapred.lib.MultipleOutputs"), text._java_lang_class
    outputs.addNamedOutput(
        job, "out", hadoop("mapred.TextOutputFormat")._java_lang_class, kinds, kinds
    )
    written, theirs = outputs(job), hadoop("mapred.lib.aggregate.ValueAggregatorReducer")()
    collector = written.getCollector("out", nobody)
    for key, values in sorted(groups.items()):
        held = jvm.java.util.ArrayList([text(value) for value in values])
        theirs.reduce(text(key), held.iterator(), collector, nobody)
    written.close()
    (part,) = tmp_path.rglob("out-*")

    lines = [f"{key}\t{value}" for key, values in groups.items() for value in values]
    ours = output(mr.Streaming("cat", "aggregate"), lines, splits=3)
    assert ours == part.read_text().splitlines()


def test_globs_match_the_same_files(hadoop, tmp_path):
    for name in oracle.NAMES:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    oracle.assert_the_same_matches(hadoop, tmp_path)


@pytest.mark.parametrize(("maps", "least"), [(1, 1), (2, 1), (7, 1), (20, 1), (20, 95), (3, 5000)])
def test_a_number_of_maps_gives_the_same_splits(hadoop, tmp_path, maps, least):
    for name, size in {"a": 1000, "b": 0, "c": 104, "d.gz": 300}.items():
        (tmp_path / name).write_bytes(b"x" * size)
    oracle.assert_the_same_splits(hadoop, tmp_path, maps, least)


@pytest.mark.parametrize("name", ["Default", "Gzip", "BZip2", "Snappy", "Lz4"])
def test_each_reads_what_the_other_compresses(jvm, hadoop, tmp_path, name):
    draw = random.Random(0)
    lines = [b"short", draw.randbytes(150_000).hex().encode(), b"x" * 300_000, b"end"]
    codec = configured(hadoop, f"io.compress.{name}Codec", {})
    extension = codec.getDefaultExtension()
    for some in (lines, []):
        theirs = tmp_path / f"part-0000{len(some)}{extension}"
        stream = codec.createOutputStream(jvm.java.io.FileOutputStream(str(theirs)))
        for line in some:
            stream.write(line + b"\n")
        stream.close()
        assert [record["line"] for record in read(theirs, types={"line": bytes})] == some

        ours = Path(f"{theirs}-ours")
        column = pa.array(some, pa.binary())
        write(ours, {"line": column}, hadoop=True, compression=extension[1:])
        file = jvm.java.io.FileInputStream(f"{ours}/part-00000{extension}")
        stream = codec.createInputStream(file)
        assert stream.readAllBytes() == b"".join(line + b"\n" for line in some)
        stream.close()
