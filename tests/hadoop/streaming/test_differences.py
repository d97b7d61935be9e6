"""Where we differ from Hadoop's streaming jar on purpose, as docs/hadoop.md lists."""

import pytest

from tests.hadoop.streaming.test_same_results import KEY_VALUE, LIB

FAILS = None

# The flags, the files, then Hadoop's parts and ours.
DIFFERENCES = {
    "a sum past 64 bits": (
        "-mapper cat -reducer aggregate",
        {"a": b"LongValueSum:a\t%d\n" % 2**62 * 2},
        [b"a\t%d\n" % -(2**63)],
        [b"a\t%d\n" % 2**63],
    ),
    "bytes that are not UTF-8, in aggregate": (
        "-mapper cat -reducer aggregate",
        {"a": b"LongValueSum:\xff\t1\n"},
        ["\ufffd\t1\n".encode()],
        [b"\xff\t1\n"],
    ),
    "quotes inside a word": (
        """-mapper "awk BEGIN{printf(ARGC)} a'b'c" """,
        {"a": b""},
        [b"4\t\n"],
        [b"2\t\n"],
    ),
    "offsets where the job needs keys of text": (
        f"-mapper {LIB}.IdentityMapper -reducer cat",
        {"a": b"x\n"},
        FAILS,
        [b"x\t\n"],
    ),
    "keys of text where the job expects offsets": (
        f"{KEY_VALUE} -mapper {LIB}.IdentityMapper",
        {"a": b"k\tv\n"},
        FAILS,
        [b"k\tv\n"],
    ),
    "a folder inside the input": (
        "-mapper cat",
        {"a": b"a\n", "d/b": b"b\n"},
        FAILS,
        [b"a\t\nb\t\n"],
    ),
    "a hidden name that is spelt out": (
        "-mapper cat -input IN/_a",
        {"_a": b"a\n"},
        FAILS,
        [b"a\t\n"],
    ),
    "a wildcard and a hidden folder": (
        "-mapper cat -input IN/*/x",
        {"_a/x": b"a\n", "b/x": b"b\n"},
        [b"a\t\nb\t\n"],
        [b"b\t\n"],
    ),
    "a greatest split": (
        "-D mapreduce.input.fileinputformat.split.maxsize=3 -mapper cat -reducer NONE",
        {"a": b"a\nb\nc\n"},
        [b"a\t\nb\t\nc\t\n"],
        [b"a\t\nb\t\n", b"c\t\n"],
    ),
    "the numbers of map tasks": (
        "-mapper cat -reducer NONE",
        {"a": b"a\n", "b": b"larger\n"},
        [b"larger\t\n", b"a\t\n"],
        [b"a\t\n", b"larger\t\n"],
    ),
}


@pytest.mark.parametrize("name", DIFFERENCES)
def test_each_does_what_the_manual_says(both, name):
    flags, files, *expected = DIFFERENCES[name]
    assert [FAILS if result.failed else result.parts for result in both(flags, files)] == expected


def test_a_line_that_starts_on_the_first_byte_of_a_split_belongs_to_that_split(both):
    flags = "-D mapreduce.job.maps=1 -mapper 'wc -l' -reducer NONE"
    theirs, ours = both(flags, {"a": b"a\n" * 512}, block_size=512)
    assert theirs.parts == [b"257\t\n", b"255\t\n"]
    assert ours.parts == [b"256\t\n", b"256\t\n"]
