"""The same command line gives the same files and counters as Hadoop's streaming jar.

Hadoop promises no order for the values of one key, so no job here depends on it.
"""

import bz2
import gzip
import random
import subprocess
import sys
import zlib

import pytest

from tests.core.streaming import oracle
from tests.hadoop.daemons import STREAMING_JAR
from tests.hadoop.hdfs.files import put
from tests.hadoop.streaming.results import result_of

BOM = "\ufeff".encode()
LIB = "org.apache.hadoop.mapred.lib"
KEY_VALUE = "-inputformat org.apache.hadoop.mapred.KeyValueTextInputFormat"
BY_FIELDS = f"-D mapreduce.job.output.key.comparator.class={LIB}.KeyFieldBasedComparator"
COMPRESS = "-D mapreduce.output.fileoutputformat.compress=true"

WORDS = [b"ale", b"Ale", b"hops", b"caf\xc3\xa9", b"caf\xe9", b"\xff\xfe", b"10", b"9", b"a-b"]
TEXT = b"".join(b" ".join(random.Random(n).choices(WORDS, k=n % 7 + 1)) + b"\n" for n in range(400))
ADDRESSES = b"".join(b"%d.%d.%d.host%d\n" % (n % 3, n % 11, n * 37 % 101, n) for n in range(60))

PROGRAMS = {
    "words.awk": """
        { for (i = 1; i <= NF; i++) print $i "\\t1"; total += NF }
        END { print "reporter:counter:job,seen_words," total + 0 > "/dev/stderr" }""",
    "sum.awk": """
        BEGIN { FS = OFS = "\\t"; key = "None" }
        NR > 1 && $1 "" != key { print key, total; total = 0 }
        { key = $1 ""; total += $2 }
        END { print key, total + 0 }""",
    "count.sh": "echo reporter:counter:job,seen_reducers,1 >&2; wc -l",
    "task.sh": """#!/bin/sh
        cat > /dev/null
        echo $mapreduce_task_id $mapreduce_task_attempt_id |
            sed "s/${mapreduce_job_id#job_}/ID/g"
        echo $mapreduce_task_partition $mapreduce_task_ismap $mapreduce_job_maps \\
            $mapreduce_job_reduces $my_own_one $EXTRA""",
    "split.sh": """#!/bin/sh
        echo $mapreduce_map_input_file $mapreduce_map_input_start $mapreduce_map_input_length \\
            $map_input_file $(wc -l)""",
    "sort": "#!/bin/sh\ncat > /dev/null; echo the one that was sent",
    "stop.txt": "ale\n",
}
WORD_COUNT = """-files HERE/words.awk,HERE/sum.awk -cmdenv LC_ALL=C
    -mapper 'awk -f words.awk' -reducer 'awk -f sum.awk'"""

JOBS = {
    "word count": (f"{WORD_COUNT} -numReduceTasks 3", {"a": TEXT, "b": TEXT[:999]}),
    "a combiner": (f"{WORD_COUNT} -combiner 'awk -f sum.awk'", {"a": TEXT, "b": TEXT[:999]}),
    "no reducer named": ("-mapper cat", {"a": b"b\t2\n\xff\nB\t3\t4\n\n"}),
    "no shuffle": ("-mapper cat -reducer NONE", {"a": b"b\t2\nalone\n\n", "b": b"a\t\n"}),
    "no reduce tasks": ("-mapper 'wc -l' -numReduceTasks 0", {"a": TEXT, "b": b""}),
    "line ends": ("-mapper cat -reducer 'cat -A'", {"a": b"a\r\nb\rc\n\r\nd"}),
    "a program's line ends": (r"""-mapper "tr ',;' '\r\n'" -reducer cat""", {"a": b"a,b,;c\n"}),
    "no shell": ("""-mapper 'sed "s/a/$HOME * | ; #/"' """, {"a": b"a\n"}),
    "a byte order mark": (
        "-mapper 'grep -v ^city' -reducer cat",
        {"a": BOM + b"city,n\nOslo,1\n" + BOM + b"city\n", "b.gz": gzip.compress(BOM + b"Rome\n")},
    ),
    "empty partitions": (f"{WORD_COUNT} -numReduceTasks 4", {"a": b"ale ale\n"}),
    "the counters of empty partitions": (
        "-files HERE/count.sh -mapper cat -reducer 'sh count.sh' -numReduceTasks 3",
        {"a": b"x\nx\n"},
    ),
    "a sent program before the PATH": ("-files HERE/sort -mapper sort", {"a": b"x\n"}),
    "a renamed file": (
        "-files HERE/stop.txt#stop -mapper 'grep -v -f stop'",
        {"a": b"ale\nhops\n"},
    ),
    "-file": ("-mapper 'grep -f stop.txt' -file HERE/stop.txt", {"a": b"ale\nhops\n"}),
    "a mapper's variables": (
        "-D my.own-one=x -files HERE/task.sh -mapper task.sh -reducer NONE -cmdenv EXTRA=y",
        {"a": b"larger\n", "b": b"x\n"},
    ),
    "a reducer's variables": (
        "-files HERE/task.sh -mapper cat -reducer task.sh -numReduceTasks 2",
        {"a": b"a\nb\n", "b": b"c\n", "c": b"d\n"},
    ),
    "a split's variables": (
        "-files HERE/split.sh -mapper split.sh",
        {"a": b"one\ntwo\ntail", "b.gz": gzip.compress(b"x\n")},
    ),
    "a least split of one byte": (
        "-D mapreduce.input.fileinputformat.split.minsize=1 -files HERE/split.sh -mapper split.sh",
        {"a": TEXT},
    ),
    "keys and values": (
        f"-D key.value.separator.in.input.line=, {KEY_VALUE} -mapper 'cat -A'",
        {"a": b"k,1,2\nalone\n,v\n"},
    ),
    "keys and values, as they are": (
        f"""-D mapreduce.job.output.key.class=org.apache.hadoop.io.Text {KEY_VALUE}
        -mapper {LIB}.IdentityMapper -reducer {LIB}.IdentityReducer""",
        {"a": b"k\t1\t2\nalone\n"},
    ),
    "offsets, as they are": (
        f"-mapper {LIB}.IdentityMapper -numReduceTasks 3",
        {"a": BOM + ADDRESSES},
    ),
    "offsets for a program": (
        "-D stream.map.input.ignoreKey=false -D stream.map.input.field.separator=: -mapper cat",
        {"a": b"one\r\ntwo\n"},
    ),
    "N lines for each mapper": (
        f"""-D mapreduce.input.lineinputformat.linespermap=2 -inputformat {LIB}.NLineInputFormat
        -mapper 'paste -s -d, -'""",
        {"a": b"a\r\nb\nc\nd\ne", "b": b""},
    ),
    "a record delimiter": (
        "-D 'textinputformat.record.delimiter=;;' -mapper 'paste -s -d, -'",
        {"a": BOM + b"a b;;;;c\nd;e;;;f"},
    ),
    "a secondary sort": (
        f"""{BY_FIELDS} -D 'mapreduce.partition.keycomparator.options=-k1,2 -k3,3nr'
        -D stream.map.output.field.separator=. -D stream.num.map.output.key.fields=3
        -D mapreduce.map.output.key.field.separator=.
        -D mapreduce.partition.keypartitioner.options=-k1,2 -D mapreduce.job.reduces=3
        -partitioner {LIB}.KeyFieldBasedPartitioner -mapper cat -reducer cat""",
        {"a": ADDRESSES},
    ),
    "old names": (
        f"""-D stream.map.output.field.separator=. -D stream.num.map.output.key.fields=4
        -D map.output.key.field.separator=. -D num.key.fields.for.partition=1
        -jobconf mapred.reduce.tasks=2 -partitioner {LIB}.KeyFieldBasedPartitioner -mapper cat""",
        {"a": ADDRESSES},
    ),
    "a reducer's separators": (
        """-D stream.reduce.input.field.separator== -D stream.reduce.output.field.separator=::
        -D stream.num.reduce.output.key.fields=2 -D mapreduce.output.textoutputformat.separator=,
        -mapper cat -reducer cat""",
        {"a": b"k\ta::b:::c\nalone\n"},
    ),
    "aggregate": (
        "-mapper cat -reducer aggregate -numReduceTasks 2",
        {
            "a": b"LongValueSum:a\t2\nLongValueSum:a\t-7\nDoubleValueSum:b\t1e7\n",
            "b": b"UniqValueCount:c\tx\nUniqValueCount:c\tx\nValueHistogram:d\tx\n",
        },
    ),
    "a failure that does not count": (
        "-D stream.non.zero.exit.is.failure=false -mapper 'grep ale'",
        {"a": b"ale\n", "b": b"hops\n"},
    ),
    "packed input": (
        "-mapper cat",
        {
            "a.deflate": zlib.compress(b"a\n"),
            "b.gz": gzip.compress(b"b\n") + gzip.compress(b"c\n"),
            "c.bz2": bz2.compress(b"d\n"),
        },
    ),
}


@pytest.mark.parametrize("name", JOBS)
def test_a_job_gives_the_same_files_and_counters(both, name):
    theirs, ours = both(*JOBS[name], PROGRAMS)
    assert any(theirs.parts)
    assert ours == theirs, ours.log


@pytest.mark.parametrize("delimiter", ["", "-D textinputformat.record.delimiter=host"])
def test_records_that_cross_blocks_are_read_once(both, delimiter):
    flags = f"-D mapreduce.job.maps=1 {delimiter} -mapper cat"
    theirs, ours = both(flags, {"a": ADDRESSES * 2}, block_size=512)
    assert "number of splits:4" in theirs.log
    assert ours.parts == theirs.parts


@pytest.mark.parametrize(
    "flags",
    [
        "-mapper false",
        "-mapper cat -reducer no-such-program",
        "-mapper cat -input IN/none",
        "-mapper cat -input IN/a,IN/b*",
        "-mapper cat -input IN/{b,c}",
    ],
)
def test_both_fail(both, flags):
    theirs, ours = both(flags, {"a": b"x\n"})
    assert theirs.failed and ours.failed


def test_globs_match_the_same_files(hadoop_classes, hdfs_dir):
    for name in oracle.NAMES:
        put(f"{hdfs_dir}/{name}", b"")
    oracle.assert_the_same_matches(hadoop_classes, hdfs_dir)


@pytest.mark.parametrize(("maps", "least"), [(1, 1), (2, 1), (9, 1), (9, 700), (1, 2000)])
def test_a_number_of_maps_gives_the_same_splits(hadoop_classes, hdfs_dir, maps, least):
    put(f"{hdfs_dir}/small-blocks", b"x" * 3100, block_size=512)
    put(f"{hdfs_dir}/large-blocks", b"x" * 4200, block_size=2048)
    put(f"{hdfs_dir}/packed.gz", b"x" * 1500, block_size=512)
    oracle.assert_the_same_splits(hadoop_classes, hdfs_dir, maps, least)


@pytest.mark.parametrize("codec", [None, "Deflate", "Gzip", "BZip2", "Snappy", "Lz4"])
def test_each_reads_what_the_other_compresses(both, codec):
    named = f"-D mapred.output.compression.codec=org.apache.hadoop.io.compress.{codec}Codec"
    flags = f"{COMPRESS} {named if codec else ''} -mapper cat -numReduceTasks 2"
    line = b"one key\t" + b"x" * 300_000 + b"\n"  # longer than a block, and the other part is empty
    theirs, ours = both(flags, {"a": line})
    assert len(theirs.parts) == 2
    assert ours.files.keys() == theirs.files.keys()

    files = {f"theirs/{name}": content for name, content in theirs.files.items()}
    files |= {f"ours/{name}": content for name, content in ours.files.items()}
    theirs, ours = both("-input IN/{theirs,ours} -mapper cat", files)
    assert theirs.parts == ours.parts == [line * 2]


def test_a_job_on_yarn_gives_the_same_files_and_counters(yarn, hdfs, hdfs_dir, tmp_path):
    """Each is a whole command, as a user would type it."""
    put(f"{hdfs_dir}/in/a1", BOM + TEXT)
    put(f"{hdfs_dir}/in/b2.deflate", zlib.compress(TEXT))
    for name in "words.awk", "sum.awk":
        (tmp_path / name).write_text(PROGRAMS[name])
    words = ["-D", "mapreduce.job.maps=1", "-files", "words.awk,sum.awk", "-cmdenv", "LC_ALL=C"]
    words += ["-mapper", "awk -f words.awk", "-reducer", "awk -f sum.awk", "-numReduceTasks", "2"]
    words += ["-input", f"{hdfs_dir}/in/{{a,b}}[0-9]*", "-output"]

    done = yarn.hadoop("jar", STREAMING_JAR, *words, f"{hdfs_dir}/theirs", cwd=tmp_path)
    assert "Submitted application" in done.stderr
    theirs = result_of(done.returncode, done.stderr, hdfs.fs, f"{hdfs_dir}/theirs")

    command = [sys.executable, "-m", "mrpatterns", "streaming", *words, f"{hdfs_dir}/ours"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    ours = result_of(done.returncode, done.stderr, hdfs.fs, f"{hdfs_dir}/ours")
    assert ours == theirs, ours.log
    assert ours.counters == {"seen_words": 2 * len(TEXT.split())}
