"""`mrpatterns pipes`, with programs that work, and with those that die, hang or send nonsense."""

import struct
import sys
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mrcore.streaming.pipes.protocol import Uplink, encode
from mrpatterns.cli import main

PROGRAM = Path(__file__).with_name("pipes_program.py").read_text()


@pytest.fixture
def pipes(tmp_path, monkeypatch, capfd):
    """Runs the command, and gives its status and its log. `test` has the program's properties."""
    monkeypatch.chdir(tmp_path)
    Path("in.txt").write_text("hops ale\nale malt ale\n")

    def run(*flags, program=f"#!{sys.executable} -S\n{PROGRAM}", **test):
        Path("program").write_text(program)
        flags += tuple(f"-Dtest.{name}={code}" for name, code in test.items())
        usual = "-program program -input in.txt -output out --backend inline --attempts 1"
        return main(["pipes", *flags, *usual.split()]), capfd.readouterr().err

    return run


def parts():
    return [part.read_bytes() for part in sorted(Path("out").glob("part-*"))]


def test_a_word_count_with_hadoops_usual_flags(pipes):
    flags = [f"-Dhadoop.pipes.java.record{side}=true" for side in ("reader", "writer")]
    status, log = pipes(*flags, close="print('bye')")
    assert (status, parts()) == (0, [b"ale\t3\nhops\t1\nmalt\t1\n"]), log
    assert "seen=5" in log and "bye" in log and Path("out/_SUCCESS").exists()


def test_a_programs_partitioner_decides_and_else_hadoops_does(pipes):
    assert pipes("-reduces", "3", partition="len(key) % 3")[0] == 0
    assert parts() == [b"ale\t3\n", b"hops\t1\nmalt\t1\n", b""]
    Path("out").rename("first")
    assert pipes("-reduces", "3")[0] == 0
    Path("out").rename("second")
    streaming = ["streaming", "-input", "first", "-output", "out", "-mapper", "cat"]
    assert main([*streaming, "-numReduceTasks", "3", "--backend", "inline"]) == 0
    assert parts() == [part.read_bytes() for part in sorted(Path("second").glob("part-*"))]


def test_a_mapper_gets_its_split_and_each_offset_as_java_writes_them(pipes):
    told = "emit(types[0], split.hex().encode()); emit(b'id', conf['mapred.task.is.map'].encode())"
    assert pipes("-reduces", "0", setup=told, map="emit(key.hex().encode(), line)")[0] == 0
    split = encode(str(Path("in.txt").resolve())) + struct.pack(">qq", 0, 22)
    assert parts()[0].decode().splitlines() == [
        f"org.apache.hadoop.io.LongWritable\t{split.hex()}",
        "id\ttrue",
        "0000000000000000\thops ale",
        "0000000000000009\tale malt ale",
    ]


def test_keys_and_values_may_hold_any_bytes(pipes):
    Path("in.txt").write_bytes(b"a\xff\t" + b"x" * 70_000 + b"\n\t\n")
    flags = "-inputformat", "org.apache.hadoop.mapred.KeyValueTextInputFormat"
    assert pipes(*flags, map=r"emit(key + b'\t\n\0', line)", reduce="values[0]")[0] == 0
    assert parts() == [b"\t\n\0\t\na\xff\t\n\0\t" + b"x" * 70_000 + b"\n"]


def test_keys_that_the_comparator_finds_equal_are_one_group(pipes):
    Path("in.txt").write_text("10.a 9.b 10.c\n")
    status, log = pipes(
        "-Dmapreduce.job.output.key.comparator.class=KeyFieldBasedComparator",
        "-Dmapreduce.map.output.key.field.separator=.",
        "-Dmapreduce.partition.keycomparator.options=-k1,1n",
    )
    assert (status, parts()) == (0, [b"9.b\t1\n10.a\t2\n"]), log


def test_groups_span_batches_and_neither_side_blocks_the_other(pipes):
    words = [f"{number % 7}" * 60 for number in range(60_000)]
    Path("in.txt").write_text("\n".join(words))
    assert pipes("--memory", "4MB", "--split-size", "2MB")[0] == 0
    assert parts() == ["".join(f"{w}\t{n}\n" for w, n in sorted(Counter(words).items())).encode()]


def test_a_file_of_properties_yields_to_the_flags(pipes):
    entries = {"mapred.reduce.tasks": 5, "test.reduce": "b'${test.word}'", "test.word": "old"}
    listed = (
        f"<property><name>{n}</name><value>{v}</value></property>" for n, v in entries.items()
    )
    Path("job.xml").write_text(f"<configuration>{''.join(listed)}</configuration>")
    status, log = pipes("-conf", "job.xml", "-reduces", "1", "-jobconf", "a=1,test.word=new")
    assert (status, parts()) == (0, [b"ale\tnew\nhops\tnew\nmalt\tnew\n"]), log


def test_a_program_that_lingers_when_done_has_succeeded(pipes):
    assert pipes("-reduces", "0", linger="")[0] == 0


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("send(52, b'so far'); link.flush(); sys.exit('oh')", "last status: so far\nIts standard"),
        ("os._exit(0)", "exited with status 0 before its task was done"),
        ("send(50, b'a'); link.flush(); os.kill(os.getpid(), 9)", "got signal 9 before its task"),
        ("link.write(b'hello')", "sent a message with the unknown code 104"),
        ("send(51, 1, b'a', b'1')", "sent a pair to partition 1, of 1"),
        ("send(51, -1, b'a', b'1')", "sent a pair to partition -1, of 1"),
        ("send(50, 1 << 40)", "sent a string of 1,099,511,627,776 bytes"),
        ("send(50, -500)", "sent a string of -500 bytes"),
        ("send(56, 7, 1)", "counter 7, which it has not registered"),
    ],
)
def test_a_program_that_dies_or_sends_nonsense_fails_its_attempt(pipes, code, message):
    status, log = pipes(setup=code)
    assert status == 1 and "The mapper `./program`" in log and message in log, log
    assert not Path("out").exists()


def test_a_program_cannot_be_done_before_the_end_of_its_input(pipes):
    Path("in.txt").write_text(("x" * 999 + "\n") * 30_000)
    status, log = pipes(setup="send(54); link.flush(); time.sleep(600)")
    assert status == 1 and "done before the end of its input" in log, log


def test_pings_are_answered_and_are_not_progress(pipes):
    status, log = pipes("-Dmapreduce.task.timeout=1500", setup="while 1: ping(); time.sleep(.05)")
    assert status == 1 and "made no progress for 1.5 s" in log, log


@pytest.mark.parametrize(
    ("program", "message"),
    [
        ("echo usage; exit 2", "exited with status 2 before it connected"),
        ("exec sleep 600", "made no progress for 0.2 s"),
    ],
)
def test_a_program_that_never_connects_fails_its_attempt(pipes, program, message):
    limit = 200 if "sleep" in program else 60_000
    status, log = pipes(f"-Dmapreduce.task.timeout={limit}", program=f"#!/bin/sh\n{program}")
    assert status == 1 and message in log and ("usage" in log) == ("usage" in program), log


@pytest.mark.parametrize("answer", ["send(57, digest(challenge))", "send(54)", "os._exit(3)"])
def test_a_program_that_does_not_authenticate_is_sent_nothing(pipes, tmp_path, answer):
    keep = f"open({str(tmp_path / 'sent')!r}, 'wb').write(link.read(1)); sys.exit()"
    changed = PROGRAM.replace("send(57, digest(proof))", f"{answer}; link.flush(); {keep}")
    status, log = pipes(program=f"#!{sys.executable} -S\n{changed}")
    assert status == 1 and "authenticate" in log, log
    assert not any(file.read_bytes() for file in tmp_path.glob("sent"))


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("-D mapreduce.pipes.isjavarecordreader=false", "own RecordReader is not supported"),
        ("-D hadoop.pipes.java.recordwriter=false", "own RecordWriter is not supported"),
        ("-reduce org.example.Sum", "The flag -reduce is not supported"),
        ("-writer SequenceFileOutputFormat", "Only TextOutputFormat is"),
    ],
)
def test_what_is_left_out_is_refused_by_name(pipes, flags, message):
    status, log = pipes(*flags.split())
    assert status and message in log, log


@given(st.lists(st.tuples(st.binary(max_size=300), st.binary(max_size=3))), st.integers(1, 400))
def test_messages_may_be_cut_anywhere(pairs, size):
    sent = encode(55, 0, "g", "n") + b"".join(encode(50, *pair, 56, 0, 300) for pair in pairs)
    uplink, read = Uplink(reducers=1), []
    for start in range(0, len(sent), size):
        uplink.feed(sent[start : start + size])
        keys, values, _ = uplink.take()
        read += zip(keys.to_pylist(), values.to_pylist(), strict=True)
    assert read == pairs and uplink.counters == {("g", "n"): 300 * len(pairs)}
