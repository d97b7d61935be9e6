"""LOAD, STORE and the commands on files."""

import gzip
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import mrcore as mr
from mrpatterns.pig.physical import lines
from mrpatterns.pig.values.types import BYTEARRAY, Field, tuple_of

POSTS = ["(ann,5)", "(bo,1)", "(ann,2)"]


def test_store_never_replaces_a_folder_and_says_so_before_anything_runs(run):
    Path("old").mkdir()
    Path("old/mine.txt").write_text("keep")
    with pytest.raises(mr.Error, match=r"line 3, column 1: .*old exists, and STORE never replaces"):
        run("STORE posts INTO 'new'; DUMP posts;\nSTORE posts INTO 'old';")
    assert sorted(map(str, Path().rglob("*"))) == ["old", "old/mine.txt", "posts.tsv"]


@pytest.mark.parametrize("second", ["out", "out/", "./out", "out/inner"])
def test_two_stores_cannot_share_a_folder(run, second):
    with pytest.raises(mr.Error, match="An earlier STORE also writes"):
        run(f"STORE posts INTO 'out'; STORE posts INTO '{second}';")
    assert not Path("out").exists()


def test_store_does_not_replace_what_the_script_itself_made(run):
    with pytest.raises(mr.Error, match="STORE never replaces"):
        run("rmf out; mkdir out; cp posts.tsv out; STORE posts INTO 'out';")
    assert [path.name for path in Path("out").iterdir()] == ["posts.tsv"]


def test_rmf_lets_a_script_run_again(run):
    for _ in range(2):
        run("rmf out\nSTORE posts INTO 'out';")
    assert Path("out/part-00000").read_text() == Path("posts.tsv").read_text()
    assert Path("out/_SUCCESS").exists()


def test_a_failed_store_leaves_no_folder(run):
    with pytest.raises(mr.Error, match="ASSERT"):
        run("ASSERT posts BY score > 1; STORE posts INTO 'out';")
    assert not Path("out").exists()


@pytest.mark.parametrize("command", ["rmf .", "rmf ..", "fs -rm -r $here"])
def test_the_working_folder_is_never_removed(run, folder, monkeypatch, command):
    (inner := folder / "outer" / "inner").mkdir(parents=True)
    monkeypatch.chdir(inner)
    with pytest.raises(mr.Error, match="holds the working folder"):
        run(command, here=inner)
    assert inner.exists()


def test_the_commands_on_files_run_in_the_order_of_the_script(run, folder):
    printed = run("""
    STORE posts INTO 'first';
    fs -mkdir -p kept
    mv first kept
    cd kept
    fs -getmerge first all.tsv
    cp all.tsv copy.tsv
    rm all.tsv
    cat first/part-m-00000
    ls
    pwd
    sh echo done""")
    kept = folder / "kept"
    listing = [f"{kept}/copy.tsv\t17", f"{kept}/first\t<dir>"]
    assert printed == ["ann\t5", "bo\t1", "ann\t2", *listing, str(kept), "done"]


def test_a_copy_replaces_nothing(run):
    Path("other.tsv").write_text("keep")
    with pytest.raises(mr.Error, match="is not replaced"):
        run("cp posts.tsv other.tsv")
    assert Path("other.tsv").read_text() == "keep"


def test_paths_may_be_urls(run, folder):
    url = f"memory://{folder.name}/out"
    store = f"STORE posts INTO '{url}' USING PigStorage('\\t', '-schema');"
    run(store)
    printed = run(f"a = LOAD '{url}'; DESCRIBE a; DUMP a; mv {url} here")
    assert printed == ["a: {user: chararray,score: int}", *POSTS]
    assert Path("here/part-00000").read_text() == Path("posts.tsv").read_text()
    assert not mr.plan.Location.of(url).exists()


def test_a_folder_named_gz_is_compressed(run):
    assert run("STORE posts INTO 'out.gz'; a = LOAD 'out.gz'; DUMP a;") == POSTS
    assert run("fs -text out.gz") == ["ann\t5", "bo\t1", "ann\t2"]
    assert gzip.decompress(Path("out.gz/part-00000.gz").read_bytes()).startswith(b"ann\t5\n")


def test_a_saved_schema_serves_a_later_script_until_its_folder_is_stored_anew(run):
    run("a = GROUP posts ALL; STORE a INTO 'out' USING PigStorage('\\t', '-schema');")
    load = "a = LOAD 'out'; DESCRIBE a;"
    assert run(load) == ["a: {group: chararray,posts: {(user: chararray,score: int)}}"]
    assert run(f"rmf out; STORE posts INTO 'out'; {load}") == ["Schema for a unknown."]


def test_a_damaged_schema_is_refused(run):
    Path(".pig_schema").write_text('{"fields": [{"name": "a"}]}')
    with pytest.raises(mr.Error, match=r"\.pig_schema is damaged"):
        run("DUMP posts;")


@pytest.mark.parametrize("loader", ["PigStorage(',')", "CSVExcelStorage()", "CSVLoader()"])
@pytest.mark.parametrize("text", ["\ufeff1,é\r\n2,b\r\n", "1,é\r2,b\r", "1,é\n2,b"])
def test_line_ends_and_a_byte_order_mark_change_nothing(run, loader, text):
    Path("in.csv").write_bytes(text.encode())
    script = f"a = LOAD 'in.csv' USING {loader} AS (id:int, word:chararray); DUMP a;"
    assert run(script) == ["(1,é)", "(2,b)"]


def test_bytes_that_are_not_text_pass_through_a_bytearray(run):
    Path("in").write_bytes(b"caf\xe9\t1\n")
    run("a = LOAD 'in' AS (word, n:int); STORE a INTO 'out';")
    assert Path("out/part-00000").read_bytes() == b"caf\xe9\t1\n"


@given(st.lists(st.text("ab,", max_size=20), min_size=1), st.integers(1, 5))
def test_short_lines_are_padded_and_long_ones_cut(texts, width):
    type = tuple_of(Field(f"f{at}", BYTEARRAY) for at in range(width))
    with mr.Engine(backend="inline"):
        records = lines.cut(mr.from_records([{"line": t.encode()} for t in texts]), ",", type)
        found = [list(record.values()) for record in records]
    cells = [(text.encode().split(b",") + [b""] * width)[:width] for text in texts]
    assert found == [[cell or None for cell in row] for row in cells]


@pytest.mark.parametrize("remark", ["/*clear old results*/", "--clear old", "/** old */", "-- old"])
def test_the_words_of_a_comment_are_not_paths(run, remark):
    for name in "out", "old", "results":
        Path(name).mkdir()
    run(f"rmf out {remark}\n")
    assert sorted(path.name for path in Path().iterdir()) == ["old", "posts.tsv", "results"]


def test_a_comment_may_follow_any_command_but_a_shell_keeps_its_flags(run):
    script = "%declare who ann --the first\nsh echo a --flag -- remark\n"
    script += "a = FILTER posts BY user == '$who'; DUMP a /*both*/; DUMP a --again"
    assert run(script) == ["a --flag", *["(ann,5)", "(ann,2)"] * 2]


@pytest.mark.parametrize(
    "script",
    [
        "rmf posts.tsv; STORE posts INTO 'posts.tsv';",
        "rmf *.tsv; DUMP posts;",
        "rmf in; STORE posts INTO 'out'; a = LOAD 'in/*'; DUMP a;",
    ],
)
def test_an_input_is_not_removed_before_it_is_read(run, script):
    Path("in").mkdir()
    with pytest.raises(mr.Error, match="line 2, column 1: This would remove"):
        run(script)
    assert sorted(path.name for path in Path().iterdir()) == ["in", "posts.tsv"]


def test_an_input_may_be_removed_in_part_or_made_again(run):
    assert run("rmf in; STORE posts INTO 'in'; rmf in/_SUCCESS; a = LOAD 'in'; DUMP a;") == POSTS
    assert run("rmf in; cp posts.tsv in; a = LOAD 'in'; DUMP a; rmf in") == POSTS
