"""How a job finds, splits and reads its own files."""

import gzip
import itertools
import random
import zlib

import fsspec
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pyarrow import orc

import mrcore as mr
from mrcore.streaming import inputs
from mrcore.streaming.inputs import HadoopInput, find_files
from mrcore.streaming.properties import Properties

BOM = "\ufeff".encode()
IDENTITY = "org.apache.hadoop.mapred.lib.IdentityMapper"
FORMAT, DELIMITER = "mapred.input.format.class", "textinputformat.record.delimiter"
KEY_VALUE, N_LINES = {FORMAT: "KeyValueTextInputFormat"}, {FORMAT: "NLineInputFormat"}


@pytest.fixture
def lines(tmp_path, monkeypatch):
    """Writes the files, and gives the lines of a job over them, or over `input`."""
    monkeypatch.chdir(tmp_path)

    def run(files, mapper="cat", reducer="NONE", properties=(), input=".", **options):
        for name, content in files.items():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_bytes(content)
        job = mr.Streaming(mapper, reducer, properties=dict(properties), **options)
        with mr.Engine(backend="inline", attempts=1):
            return [record["line"] for record in job.on_files(input)]

    return run


def test_a_byte_order_mark_is_dropped_at_the_start_of_each_file(lines):
    files = {"a": BOM + b"1\n" + BOM + b"2", "b": BOM, "c.deflate": zlib.compress(BOM + b"3")}
    assert lines(files) == [b"1\t", BOM + b"2\t", b"3\t"]


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("part-00000", gzip.compress(b"a\n"), r"gzip, not text\. Unpack it, or end .* in \.gz"),
        ("part-00000", b"SEQ\x06\x19org.apache.hadoop.io.Text", "a SequenceFile, not text"),
        ("a.gz.gz", gzip.compress(gzip.compress(b"a\n")), "gzip, not text"),
        ("merged", zlib.compress(b"a\n", level=0), r"deflate, not text\. .* in \.deflate"),
        ("merged", zlib.compress(random.Random(0).randbytes(9000)), "deflate, not text"),
        ("000000_0", b"RCF\x01\x00", "an RCFile, not text"),
        ("a.lzo", b"x", "LZO, which cannot be read. Unpack it, or rename it if it is text.$"),
        ("a.lzo_deflate", b"x", "LZO"),
        ("a.snappy", b"\xff\x06\0\0sNaPpY", "Snappy frame format"),
        ("a.deflate", b"plain", "deflate data is cut short or damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
@pytest.mark.parametrize("properties", [{}, {DELIMITER: ";"}])
def test_what_is_packed_never_reaches_a_mapper(lines, name, content, words, properties):
    with pytest.raises(mr.InputError, match=words):
        lines({name: content}, properties=properties)


def test_orc_never_reaches_a_mapper(lines, tmp_path):
    orc.write_table(pa.table({"n": [1]}), tmp_path / "000000_0")
    with pytest.raises(mr.InputError, match="it is ORC, not text"):
        lines({})


@pytest.mark.parametrize("line", [b"ORC", b"ORCHID ORC", b"x^2", b"x^2 + y^2 " * 500], ids=len)
def test_text_that_starts_as_a_binary_format_does_is_read(lines, line):
    assert lines({"a": line + b"\n"}) == [line + b"\t"]


@pytest.mark.parametrize(
    ("input", "error", "words"),
    [
        ("a,none", mr.InputError, "none: there is no such file"),
        ("a,b*", mr.InputError, r"b\*: there are no files"),
        ("a,{b,c*}", mr.InputError, "there are no files"),
        ("empty", mr.InputError, "there are no files"),
        ("a,", ValueError, "empty path"),
        ("a[bc", ValueError, r"a \[ is not closed"),
        ("{a,{b}", ValueError, "a { is not closed"),
        ("[z-a]", ValueError, "z-a runs backwards"),
        ("a\\", ValueError, "ends in a backslash"),
        ("{a,b}" * 40, ValueError, "more than 10,000 paths"),
    ],
)
def test_an_input_that_names_nothing_is_refused(lines, input, error, words):
    with pytest.raises(error, match=words):
        lines({"a": b"1", "empty/_SUCCESS": b""}, input=input)


def test_a_name_that_exists_is_not_taken_for_a_glob(lines):
    assert lines({"a,{b": b"1", "a": b"2"}, input="a,{b") == [b"1\t"]


def test_globs_work_in_a_store(tmp_path):
    store, folder = fsspec.filesystem("memory"), f"/{tmp_path.name}"
    store.pipe({f"{folder}/{name}": b"x" for name in ("a1", "a2", "b*", "b1", "d/e")})
    found = find_files([rf"memory://{folder}/{{a[^1],b\*,d**,none}}"], None)
    store.rm(folder, recursive=True)
    assert [file.location.name for file in found] == ["a2", "b*", "e"]


@pytest.mark.parametrize(
    ("properties", "expected"),
    [
        ({}, [(0, 100)]),
        ({"mapreduce.input.fileinputformat.split.minsize": 1}, [(0, 100)]),
        ({"mapred.max.split.size": 50, "mapred.min.split.size": 1}, [(0, 50), (50, 50)]),
        ({"mapred.max.split.size": 2**63 - 1}, [(0, 100)]),
        ({"mapreduce.job.maps": 3}, [(0, 33), (33, 33), (66, 34)]),
        ({"mapreduce.job.maps": 50, "mapred.min.split.size": 60}, [(0, 60), (60, 40)]),
    ],
)
def test_a_mapper_is_told_its_split(lines, properties, expected):
    mapper = "sh -c 'echo $mapreduce_map_input_start $map_input_length $mapreduce_job_maps'"
    seen = lines({"a": b"x\n" * 50}, mapper, properties=properties)
    assert seen == [b"%d %d %d\t" % (*split, len(expected)) for split in expected]


def test_key_value_input_is_cut_at_its_separator(lines):
    files, show = {"a": b"k,1,2\nalone\n"}, r"tr '\t' T"
    assert lines(files, show, properties=KEY_VALUE) == [b"k,1,2T\t", b"aloneT\t"]
    comma = KEY_VALUE | {"key.value.separator.in.input.line": ","}
    assert lines(files, show, properties=comma) == [b"kT1,2\t", b"aloneT\t"]
    assert lines(files, IDENTITY, None, comma) == [b"alone\t", b"k\t1,2"]
    values = comma | {"stream.map.input.ignoreKey": True}
    assert lines(files, properties=values) == [b"1,2\t", b"\t"]


def test_n_lines_go_to_each_mapper_after_their_offsets(lines, monkeypatch):
    monkeypatch.setattr(inputs, "BATCH_BYTES", 5)
    files = {"a": BOM + b"a\r\nb\nc\nd\ne", "b": b"", "c": b"f\n"}
    two = N_LINES | {"mapreduce.input.lineinputformat.linespermap": 2}
    expected = [b"0\ta,6\tb", b"8\tc,10\td", b"12\te", b"0\tf"]
    assert lines(files, "paste -s -d, -", properties=two) == expected
    with pytest.raises(mr.InputError, match="NLineInputFormat cannot split a file in gzip"):
        lines({"d.gz": gzip.compress(b"a")}, properties=two)


def test_the_identity_mapper_passes_offsets_on_unless_the_job_needs_keys_of_text(lines):
    files = {"a": b"z\tz\nyyyyyy\nx\n"}
    assert lines(files, IDENTITY, None) == [b"0\tz\tz", b"4\tyyyyyy", b"11\tx"]
    assert lines(files, IDENTITY, None, reducers=4) == [b"0\tz\tz", b"4\tyyyyyy", b"11\tx"]
    assert lines(files, IDENTITY, "cat") == [b"x\t", b"yyyyyy\t", b"z\tz"]


def test_a_delimiter_ends_each_record_and_a_program_gets_it_as_a_newline(lines):
    found = lines({"a": b"a b;;c\nd;"}, "paste -s -d, -", properties={DELIMITER: ";"})
    assert found == [b"a b,,c,d\t"]


def test_a_record_past_the_limit_is_refused(lines, monkeypatch):
    monkeypatch.setattr(inputs, "MAX_RECORD", 100)
    with pytest.raises(mr.InputError, match=r"over the limit .*record\.delimiter"):
        lines({"a": b"a;" + b"x\n" * 100}, properties={DELIMITER: ";"})


@given(
    st.lists(st.sampled_from([b"a", b"b", b"ab", b"\n", b"c" * 700]), max_size=12).map(b"".join),
    st.sampled_from([b"a", b"ab", b"aa", b"aba", b"abb"]),
    st.sampled_from([b"", BOM]),
    st.integers(1, 12),
    st.sampled_from([3, 100, 5000]),
)
def test_delimited_records_are_the_same_in_any_splits(
    tmp_path_factory, text, delimiter, mark, maps, batch
):
    (path := tmp_path_factory.getbasetemp() / "delimited").write_bytes(mark + text)
    job = Properties({DELIMITER: delimiter.decode(), "mapreduce.job.maps": maps})
    source = HadoopInput(find_files([str(path)], None), job.input)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(inputs, "BATCH_BYTES", batch)
        batches = [batch for split in source.splits(1) for batch in source.read(split, None)]
    found = [(int(r["key"]), r["line"]) for batch in batches for r in batch.to_pylist()]
    *records, last = text.split(delimiter)
    ends = itertools.accumulate(len(record) + len(delimiter) for record in records)
    offsets = [0, *(len(mark) + end for end in ends)]
    assert found == list(zip(offsets, [*records, last] if last else records, strict=False))
