"""What streaming jobs compute."""

import random
import shlex
from collections import Counter

import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mrcore as mr
from mrcore.streaming import lines as line_module
from mrcore.streaming import program
from mrcore.streaming.lines import Cut, split_lines
from tests.core.streaming.jobs import output, python, run, shell

WORDS = [b"ale", b"Ale", b"hops", b"caf\xc3\xa9", b"caf\xe9", b"\xff\xfe", b"10", b"9", b"a-b"]
TEXT = [b" ".join(random.Random(seed).choices(WORDS, k=seed % 7 + 1)) for seed in range(400)]
C = {"LC_ALL": "C"}

AWK_MAP = """awk '{ for (i = 1; i <= NF; i++) print $i "\\t1" }'"""
AWK_SUM = """awk -F '\\t' '{ if (NR > 1 && $1 "" != key) { print key "\\t" n; n = 0 }
    key = $1 ""; n += $2 } END { if (NR) print key "\\t" n }'"""
PY_MAP = python("""import sys
for word in sys.stdin.buffer.read().split(): sys.stdout.buffer.write(word + b"\\t1\\n")""")
PY_SUM = python("""import itertools, sys
pairs = (line.split(b"\\t") for line in sys.stdin.buffer)
for key, run in itertools.groupby(pairs, lambda pair: pair[0]):
    sys.stdout.buffer.write(b"%s\\t%d\\n" % (key, sum(int(n) for _, n in run)))""")
PY_MAP, PY_SUM = shlex.join(PY_MAP), shlex.join(PY_SUM)
BY_FIELDS = {"mapreduce.job.output.key.comparator.class": "KeyFieldBasedComparator"}


@pytest.mark.parametrize("shape", [{}, {"splits": 3, "memory": 3000}])
@pytest.mark.parametrize(
    ("mapper", "reducer"),
    [("cat", "cat"), (r"tr ' ' '\n'", "uniq -c"), (AWK_MAP, AWK_SUM), (PY_MAP, PY_SUM)],
    ids=["cat", "uniq", "awk", "python"],
)
def test_a_job_equals_the_shell_pipeline(mapper, reducer, shape):
    expected = shell(f"{mapper} | sort | {reducer}", TEXT)
    assert output(mr.Streaming(mapper, reducer, env=C), TEXT, **shape) == expected


def test_a_combiner_shuffles_less_for_the_same_answer():
    job = mr.Streaming(AWK_MAP, AWK_SUM, AWK_SUM, reducers=3, env=C)
    done = run(job, TEXT, splits=2, memory=3000)
    expected = shell(f"{AWK_MAP} | sort | {AWK_SUM}", TEXT)
    assert sorted(record["line"] for record in done.outputs[0]) == expected
    counters = done.counters["mrcore"]
    assert counters["COMBINE_INPUT_RECORDS"] == len(b" ".join(TEXT).split())
    assert counters["COMBINE_OUTPUT_RECORDS"] == counters["SHUFFLED_RECORDS"] == 2 * len(WORDS)


def test_a_combiner_gives_back_a_key_of_several_fields():
    job = mr.Streaming("cat", "cat", "cat", properties={"stream.num.map.output.key.fields": 2})
    assert output(job, ["a\t2\tx", "a\t1\ty"], splits=2) == ["a\t1\ty", "a\t2\tx"]


def test_keys_sort_as_bytes_and_values_keep_their_order():
    lines = ["b\t2", "é", "b\t1", "B\t3\t4", ""]
    assert output(mr.Streaming("cat"), lines, 2) == ["\t", "B\t3\t4", "b\t2", "b\t1", "é\t"]
    assert output(mr.Streaming("cat", "NONE"), lines, 2) == ["b\t2", "é\t", "b\t1", "B\t3\t4", "\t"]


def test_a_key_with_no_value_reaches_the_reducer_with_a_tab():
    assert output(mr.Streaming("cat", r"tr '\t' T"), ["foo"]) == ["fooT\t"]


def test_a_reducer_with_no_input_runs_but_its_lines_and_counters_are_dropped():
    reducer = "sh -c 'echo reporter:counter:ran,reducers,1 >&2; wc -l'"
    done = run(mr.Streaming("cat", reducer, reducers=3), ["x", "x"])
    assert [int(record["line"]) for record in done.outputs[0]] == [2]
    assert done.counters["ran"] == {"reducers": 1}
    with pytest.raises(mr.JobError, match="status 1"):
        output(mr.Streaming("true", "false"), ["x"])


def test_mappers_and_reducers_are_told_of_one_job():
    show = "echo $mapreduce_job_id $mapreduce_task_id $mapreduce_job_maps"
    job = mr.Streaming(["sh", "-c", show], ["sh", "-c", f"cat; {show}"])
    seen = [line.split() for line in output(job, ["a", "b"], splits=2)]
    stamp = seen[0][0].removeprefix("job_")
    tasks = ["m_000000", "m_000001", "r_000000"]
    assert seen == [[f"job_{stamp}", f"task_{stamp}_{task}", "2"] for task in tasks]
    assert stamp not in output(job, ["a"])[0]


def test_the_identity_mapper_is_cat_for_a_dataset():
    job = mr.Streaming("org.apache.hadoop.mapred.lib.IdentityMapper")
    assert output(job, ["b\t1", "a"]) == ["a\t", "b\t1"]


def test_a_property_for_reading_files_is_refused_for_a_dataset():
    job = mr.Streaming("cat", properties={"textinputformat.record.delimiter": "x"})
    with pytest.raises(ValueError, match=r"record\.delimiter .*on_files"):
        output(job, ["a"])


@pytest.mark.parametrize(
    "names",
    [
        [
            "mapreduce.map.output.key.field.separator",
            "mapreduce.partition.keypartitioner.options",
            "mapreduce.job.output.key.comparator.class",
            "mapreduce.partition.keycomparator.options",
            "mapreduce.job.reduces",
        ],
        [
            "map.output.key.field.separator",
            "mapred.text.key.partitioner.options",
            "mapred.output.key.comparator.class",
            "mapred.text.key.comparator.options",
            "mapred.reduce.tasks",
        ],
    ],
)
def test_secondary_sort_by_key_fields(names):
    values = [
        ".",
        "-k1,1",
        "org.apache.hadoop.mapred.lib.KeyFieldBasedComparator",
        "-k1,1 -k2nr",
        2,
    ]
    properties = dict(zip(names, values, strict=True))
    properties |= {"stream.map.output.field.separator": ".", "stream.num.map.output.key.fields": 2}
    reducer = """sh -c 'sed "s/^/$mapreduce_task_partition:/"'"""
    job = mr.Streaming(
        "cat", reducer, partitioner="KeyFieldBasedPartitioner", properties=properties
    )
    lines = ["a.9.v", "b.1.w", "a.10.x.y", "b.-2", "b.1.z"]
    expected = ["0:b.1\tw", "0:b.1\tz", "0:b.-2\t", "1:a.10\tx.y", "1:a.9\tv"]
    assert output(job, lines, splits=3, memory=300) == expected


def test_the_reducers_separators():
    properties = {
        "stream.reduce.input.field.separator": "=",
        "stream.reduce.output.field.separator": "::",
        "stream.num.reduce.output.key.fields": 2,
        "mapreduce.output.textoutputformat.separator": ",",
    }
    job = mr.Streaming("cat", "cat", properties=properties)
    assert output(job, ["k\ta::b:::c"]) == ["k=a::b,:c"]


def test_numbers_sort_by_exact_value():
    big = 10**30
    ordered = [f"-{big + 1}", f"-{big}", "-1.5", "-1", "-.05", "x", ".05", "007", "7.10", f"{big}"]
    job = mr.Streaming("cat", properties=BY_FIELDS | {"mapred.text.key.comparator.options": "-n"})
    assert output(job, ordered[::-1]) == [f"{key}\t" for key in ordered]


def test_aggregate_counts_words():
    job = mr.Streaming(AWK_MAP.replace("print", 'print "LongValueSum:"'), "aggregate", env=C)
    counts = Counter(b" ".join(TEXT).split())
    expected = [b"%s\t%d" % pair for pair in sorted(counts.items())]
    assert output(job, TEXT, splits=2, memory=3000) == expected


@pytest.mark.parametrize(
    ("line", "words"), [("Sum:a\t1", "LongValueSum:name"), ("LongValueSum:a\tx", "no number")]
)
def test_aggregate_explains_what_it_cannot_read(line, words):
    with pytest.raises(mr.Error, match=words):
        output(mr.Streaming("cat", "aggregate"), [line])


def test_bytes_cannot_come_out_as_text():
    with pytest.raises(mr.Error, match='"line": bytes'):
        output(mr.Streaming(r"printf '\377\n'"), ["a"])


@pytest.mark.parametrize("lines", [[1], ["a", None]])
def test_a_line_must_be_text_or_bytes(lines):
    with pytest.raises(mr.Error, match="takes text or bytes"):
        output(mr.Streaming("cat"), lines)


def test_programs_get_properties_and_their_input_file(tmp_path):
    for name, text in [("a.txt", "1\n"), ("b.txt", ""), ("_skipped", "2\n"), (".too", "3\n")]:
        (tmp_path / name).write_text(text)
    names = "mapreduce_map_input_file map_input_file mapreduce_task_partition my_own_one EXTRA"
    job = mr.Streaming(
        f"printenv {names}", "NONE", properties={"my.own-one": "x"}, env={"EXTRA": "a=b"}
    )
    with mr.Engine(backend="inline"):
        seen = [record["line"].rstrip() for record in mr.read(tmp_path) | job]
    a, b = str(tmp_path / "a.txt"), str(tmp_path / "b.txt")
    assert seen == [a, a, "0", "x", "a=b", b, b, "1", "x", "a=b"]


def test_files_travel_with_the_job(tmp_path):
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib" / "one").write_text("in a folder\n")
    (tmp_path / "list").write_text("renamed\n")
    (tmp_path / "map.sh").write_text("cat stop lib/one")  # no #! line, and not executable
    job = mr.Streaming(
        "map.sh", files=[tmp_path / "map.sh", f"{tmp_path}/list#stop", tmp_path / "lib"]
    )
    (tmp_path / "list").unlink()
    assert output(job, ["x"]) == ["in a folder\t", "renamed\t"]


def test_a_program_that_is_sent_comes_before_one_on_the_path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "sort").write_text("echo mine")
    assert output(mr.Streaming("sort", files=["sort"]), ["x"]) == ["mine\t"]
    assert output(mr.Streaming("sort", files=tmp_path / "sort"), ["x"]) == ["mine\t"]
    assert output(mr.Streaming("sort"), ["x"]) == ["x\t"]


@pytest.mark.parametrize("command", ["lab/m.sh", "./lab/m.sh", "{}/lab/m.sh", "sh lab/m.sh"])
@pytest.mark.parametrize("sent", ["lab/m.sh", "lab/m.sh#other", "lab", "{}/lab/../lab/m.sh"])
def test_the_path_of_a_sent_file_stands_for_its_copy(tmp_path, monkeypatch, command, sent):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "lab").mkdir()
    (tmp_path / "lab" / "m.sh").write_text("#!/bin/sh\ntr a b\n")  # not executable
    job = mr.Streaming(command.format(tmp_path), "NONE", files=[sent.format(tmp_path)])
    assert output(job, ["a"]) == ["b\t"]


def test_files_past_the_limit_are_refused(monkeypatch):
    monkeypatch.setattr(program, "MAX_SHIPPED", 10)
    with pytest.raises(ValueError, match="exceed"):
        mr.Streaming("cat", files=[__file__])


def test_commands_get_no_shell():
    assert output(mr.Streaming("echo $HOME * | wc; # 'a  b'"), ["x"]) == ["$HOME * | wc; # a  b\t"]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"properties": {"stream.map.output": "typedbytes"}}, "stream.map.output is not"),
        ({"properties": {"mapred.output.key.class": "LongWritable"}}, "LongWritable is not"),
        ({"properties": {"mapreduce.job.output.group.comparator.class": "X"}}, "group.comparator"),
        ({"properties": {"mapred.output.key.comparator.class": "my.Own"}}, "my.Own"),
        ({"properties": {"mapred.text.key.comparator.options": "-k0"}}, "'-k0'"),
        ({"properties": {"mapred.reduce.tasks": 2, "mapreduce.job.reduces": 3}}, "twice"),
        ({"properties": {"stream.num.map.output.key.fields": 0}}, "at least 1"),
        ({"partitioner": "TotalOrderPartitioner"}, "TotalOrderPartitioner"),
        ({"reducers": -1}, "at least 0"),
        ({"reducer": "awk '{"}, "quote"),
        ({"reducer": "org.apache.hadoop.mapred.lib.LongSumReducer"}, "Java class"),
        ({"combiner": ""}, "empty"),
        ({"files": ["no-such-file"]}, "no-such-file"),
        ({"files": [f"{__file__}#../x"]}, "cannot name"),
    ],
)
def test_what_cannot_be_honoured_is_refused_by_name(options, words):
    with pytest.raises(ValueError, match=words):
        mr.Streaming("cat", **options)


def test_tuning_is_ignored_and_an_idle_option_is_pointed_out(caplog):
    properties = {"mapreduce.map.memory.mb": 1, "mapred.text.key.comparator.options": "-r"}
    assert output(mr.Streaming("cat", properties=properties), ["b", "a"]) == ["a\t", "b\t"]
    assert "has no effect" in caplog.text


PIECES = st.lists(st.lists(st.sampled_from(b"a:\r\n\xff"), max_size=8).map(bytes), max_size=8)


@given(PIECES, st.integers(1, 9))
def test_lines_end_at_lf_cr_or_crlf_wherever_chunks_end(chunks, size):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(line_module, "BATCH_BYTES", size)
        lines = [line for some in split_lines(chunks) for line in some.to_pylist()]
    assert lines == b"".join(chunks).splitlines()


@given(PIECES, st.sampled_from([b":", b"::", b"\xff"]), st.integers(1, 3))
def test_a_line_is_cut_at_the_nth_separator(chunks, separator, fields):
    lines = pa.concat_arrays(list(split_lines(chunks)))
    keys, values = Cut(separator, fields)(lines[1:])
    parts = [line.split(separator, fields) for line in lines[1:].to_pylist()]
    assert keys.to_pylist() == [separator.join(some[:fields]) for some in parts]
    assert values.to_pylist() == [b"".join(some[fields:]) for some in parts]
