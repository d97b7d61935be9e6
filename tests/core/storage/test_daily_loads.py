"""`new_for`, `upsert`, `new_fields` and `rows_per_file`, for folders and Delta tables alike."""

import contextlib
import os
import shutil
import stat
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mrcore as mr
from mrcore.formats.files.parts import PartsSink
from mrpatterns.filtering import Distinct, TopK
from mrpatterns.joins import Join
from mrpatterns.meta import Workflow
from mrpatterns.organization import TotalOrderSort
from mrpatterns.summarization import Count, Sum
from tests.support import engines

formats = pytest.mark.parametrize("format", ["parquet", "delta"])


@pytest.fixture(autouse=True)
def engine(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("inbox").mkdir()
    with mr.Engine(backend="inline") as engine:
        yield engine


def arrive(name, *numbers):
    Path("inbox", name).write_text("".join(f"{line}\n" for line in ["n", *numbers]))


def load(format, plan=lambda new: new, **mode):
    plan(mr.read("inbox", new_for="out")).write("out", format, **mode or {"append": True})


def numbers(path="out"):
    return sorted(record["n"] for record in mr.read(path))


def write(records, format=None, **options):
    mr.from_records(records).write("out", format, **options)


def parts():
    return {record["part"] for record in mr.read("out", filename="part")}


# new_for


@formats
def test_each_file_is_taken_in_once(format):
    load(format)
    arrive("b.csv", 1, 2)
    load(format)
    arrive("a.csv", 3)
    new = mr.read("inbox/*.csv", new_for="out")
    assert new.collect() == [{"n": 3}]
    for _ in range(2):
        new.write("out", append=True)
        load(format)
    os.remove("inbox/b.csv")
    load(format)
    assert numbers() == [1, 2, 3]


PLANS = {
    "fields": lambda new: new.filter(mr.field("n") > 0).with_fields(m=mr.field("n") + 1),
    "select": lambda new: new.rename({"n": "m"}).select("m"),
    "map": lambda new: new.map(lambda record: {"m": record["n"]}),
    "count": lambda new: new | Count(),
    "sum": lambda new: new | Sum("n", by="n"),
    "top": lambda new: new | Distinct() | TopK(1, "n", by="n") | TotalOrderSort("n"),
    "join": lambda new: Join("n", how="full")(new, mr.from_records([{"n": 7, "m": 0}])),
    "cache": lambda new: new.cache(),
}


@pytest.mark.parametrize("plan", PLANS.values(), ids=PLANS)
@formats
def test_a_day_with_no_new_files_changes_nothing(format, plan):
    arrive("a.csv", 1)
    load(format, plan)
    before = mr.read("out").collect()
    load(format, plan)
    assert mr.read("out").collect() == before != []


@formats
def test_a_file_that_changed_is_named_and_one_that_was_only_touched_is_not(format):
    arrive("a.csv", 1)
    load(format)
    os.utime("inbox/a.csv", (0, 0))
    load(format)
    arrive("a.csv", 2)
    with pytest.raises(mr.InputError, match=r"a\.csv.*changed after"):
        load(format)
    assert numbers() == [1]


@formats
def test_files_are_known_after_a_move_together_with_the_output(format, tmp_path, monkeypatch):
    arrive("a.csv", 1)
    load(format)
    for name in "inbox", "out":
        shutil.copytree(name, f"moved/{name}")
    monkeypatch.chdir("moved")
    arrive("b.csv", 2)
    load(format)
    assert numbers() == [1, 2]


@formats
def test_a_rewrite_keeps_the_memory_and_a_replacement_forgets_it(format):
    arrive("a.csv", 1, 2)
    load(format)
    mr.read("out").filter(mr.field("n") > 1).write("out", overwrite=True)
    load(format)
    assert numbers() == [2]
    write([{"n": 9}], overwrite=True)
    load(format)
    assert numbers() == [1, 2, 9]


@formats
def test_a_file_with_a_split_left_out_is_taken_in_later_and_whole(format):
    arrive("a.csv", *range(1, 300))
    arrive("b.csv", *range(-300, 1))
    with mr.Engine(backend="inline", split_size=300, attempts=1, max_failed_maps=0.5):
        load(format, lambda new: new.filter(lambda record: 1 / record["n"]))
    assert numbers() == list(range(1, 300))
    load(format)
    assert numbers() == list(range(-300, 300))


@formats
def test_an_output_can_feed_another(format):
    for n in 1, 2:
        write([{"n": n}], format, append=True)
        mr.read("out", new_for="copy").write("copy", format, append=True)
    assert numbers("copy") == [1, 2]
    write([{"n": 2}], upsert="n")
    with pytest.raises(mr.InputError, match="was replaced after"):
        mr.read("out", new_for="copy")


@formats
@pytest.mark.parametrize("mode", [{"append": True}, {"upsert": "n"}], ids=["append", "upsert"])
@pytest.mark.parametrize("as_step", [False, True])
def test_other_records_of_a_union_are_added_once_though_no_file_is_new(format, mode, as_step):
    def load_with(n):
        new = mr.read("inbox", new_for="out").filter(mr.field("n") > 0)
        records = new.union(mr.from_records([{"n": n}]))
        if not as_step:
            return records.write("out", format, **mode)
        flow = Workflow("flow")
        flow.step("load", records.sink("out", format, **mode))
        return flow.run()

    arrive("a.csv", 1)
    for n in 7, 7, 8, 8:
        load_with(n)
    assert numbers() == [1, 7, 8]


@formats
def test_new_files_alone_cannot_replace_those_taken_in(format):
    arrive("a.csv", 1)
    load(format, overwrite=True)
    arrive("b.csv", 2)
    with pytest.raises(mr.Error, match="would lose their records"):
        load(format, overwrite=True)
    load(format, lambda new: mr.read("out").union(new), overwrite=True)
    assert numbers() == [1, 2]


def test_a_link_beside_its_file_is_not_another_file():
    for n, name in enumerate(["a.csv", "z.csv"]):
        arrive(name, n)
        Path("inbox/latest.csv").unlink(missing_ok=True)
        Path("inbox/latest.csv").symlink_to(name)
        load("parquet")
    assert numbers() == [0, 1]


def test_an_output_that_cannot_remember_is_refused():
    arrive("a.csv", 1)
    with pytest.raises(ValueError, match="is one file"):
        mr.read("inbox", new_for="out.csv")
    with pytest.raises(mr.Error, match="cannot remember"):
        mr.read("inbox", new_for="out").write("out", hadoop=True, format="csv")


# upsert

KEYS = st.tuples(st.none() | st.integers(0, 4), st.sampled_from([None, "a", "A"]))
DAYS = st.lists(st.dictionaries(KEYS, st.integers(0, 2), max_size=5), min_size=2, max_size=3)


@pytest.mark.slow
@given(
    days=DAYS,
    format=st.sampled_from(["parquet", "delta", "csv", "jsonl"]),
    partition_by=st.sampled_from([None, "n", "b"]),
    engine=engines(),
)
def test_upserts_give_what_a_dict_does(days, format, partition_by, engine):
    shutil.rmtree("out", ignore_errors=True)
    schema, expected = pa.schema({"a": pa.int64(), "b": pa.string(), "n": pa.int64()}), {}
    with engine:
        for day in days:
            records = [{"a": a, "b": b, "n": n} for (a, b), n in day.items()]
            table = pa.Table.from_pylist(records, schema)
            mr.from_arrow(table).write("out", format, partition_by, upsert=["a", "b"])
            expected |= day
        found = [((record["a"], record["b"]), record["n"]) for record in mr.read("out")]
    assert sorted(found, key=str) == sorted(expected.items(), key=str)


@formats
def test_an_upsert_rewrites_only_the_parts_that_hold_its_keys(format):
    write([{"id": id, "n": 0} for id in (0, 9, 1, 8, 2, 7)], format, rows_per_file=2)
    before = parts()
    write([{"id": 8, "n": 1}, {"id": 5, "n": 2}], upsert="id")
    assert (len(before), len(before - parts()), numbers()) == (3, 1, [0, 0, 0, 0, 0, 1, 2])


@pytest.mark.parametrize("ids", [range(-20, 200, 20), ["", "A", "a", "a\0", "z", "é", "😀"]])
def test_an_upsert_does_not_open_a_part_whose_range_lacks_its_keys(ids):
    write([{"id": id, "n": 0} for id in ids], "jsonl", upsert="id", rows_per_file=2)
    first = Path(min(parts()))
    content = first.read_bytes()
    first.write_bytes(b"?" * len(content))
    write([{"id": id, "n": 1} for id in ids[2:]], "jsonl", upsert="id")
    first.write_bytes(content)
    assert numbers() == [0, 0] + [1] * len(ids[2:])


@formats
@pytest.mark.parametrize("exists", [True, False])
def test_two_new_records_with_one_key_are_refused(format, exists):
    if exists:
        write([{"id": 1, "n": 0}], format)
    with pytest.raises(mr.Error, match="two records with one key, where id is 7"):
        write([{"id": 7, "n": 1}, {"id": 1, "n": 2}, {"id": 7, "n": 3}], format, upsert="id")
    assert numbers() == [0] if exists else not Path("out").exists()


@formats
def test_an_upsert_whose_key_is_not_a_field_is_refused(format):
    write([{"id": None, "n": 0}, {"id": 1, "n": 1}], format)
    with pytest.raises(mr.Error, match="'id'"):
        write([{"n": 1}], upsert="id")


@formats
def test_a_resumed_upsert_looks_for_its_keys_again(format, engine, monkeypatch):
    def upsert():
        records = mr.from_records([{"id": 1, "n": 10}])
        engine.run(records.sink("out", upsert="id"), checkpoint="checkpoint")

    write([{"id": 1, "n": 1}, {"id": 2, "n": 2}], format)
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(PartsSink, "commit", lambda *_: 1 / 0)
        upsert()
    write([{"id": 3, "n": 3}, {"id": 1, "n": 4}], overwrite=True)
    upsert()
    assert numbers() == [3, 10]


@formats
def test_an_upsert_of_new_files_with_late_and_repeated_rows(format):
    for day, ids in enumerate([[1, 2, 2], [2, 3], []]):
        if ids:
            arrive(f"{day}.csv", *ids)
        load(format, lambda new: new | Distinct(), upsert="n")
    assert numbers() == [1, 2, 3]


@formats
def test_an_upsert_can_keep_the_later_of_a_stored_record_and_a_new_one(format):
    def latest(new):
        stored = Join("id", how="semi")(mr.read("out"), new)
        return stored.union(new) | TopK(1, "n", by="id")

    write([{"id": 1, "n": 5}, {"id": 2, "n": 6}], format)
    Path("inbox/a.csv").write_text("id,n\n1,4\n2,7\n")
    for _ in range(2):
        load(format, latest, upsert="id")
    assert numbers() == [5, 7]


@formats
@pytest.mark.parametrize(
    ("id", "mode", "result"),
    [(3, {"append": True}, None), (2, {"upsert": "id"}, None), (4, {"append": True}, [2, 7, 8, 9])],
)
def test_an_upsert_fails_only_if_another_job_touches_its_keys_or_parts(
    format, id, mode, result, monkeypatch
):
    def overtaken(*arguments):
        monkeypatch.setattr(PartsSink, "commit", commit)
        with mr.Engine(backend="inline"):
            write([{"id": id, "n": 9}], **mode)
        commit(*arguments)

    write([{"id": 1, "n": 1}, {"id": 2, "n": 2}], format)
    commit = PartsSink.commit
    monkeypatch.setattr(PartsSink, "commit", overtaken)
    with contextlib.nullcontext() if result else pytest.raises(mr.Error, match="never saw"):
        write([{"id": 1, "n": 7}, {"id": 3, "n": 8}], upsert="id")
    assert numbers() == (result or ([1, 9] if id == 2 else [1, 2, 9]))


# new_fields and rows_per_file


@pytest.mark.parametrize("format", ["parquet", "delta", "csv", "jsonl"])
@pytest.mark.parametrize("mode", [{"append": True}, {"upsert": "n"}, {"overwrite": "partitions"}])
def test_new_fields_are_null_in_old_records(format, mode):
    write([{"k": "a", "n": 1}], format, partition_by="k")
    with pytest.raises(mr.Error, match="new_fields=True"):
        write([{"m": "x", "k": "b", "n": 2}], format, **mode)
    write([{"m": "x", "k": "b", "n": 2}], format, new_fields=True, **mode)
    assert mr.read("out").collect() == [{"k": "a", "n": 1, "m": None}, {"k": "b", "n": 2, "m": "x"}]


def test_an_overwrite_may_add_fields_to_a_delta_table():
    write([{"n": 1}], "delta")
    write([{"n": 2, "m": 3}], overwrite=True, new_fields=True)
    assert mr.read("out").collect() == [{"n": 2, "m": 3}]
    assert mr.read("out", version=0).collect() == [{"n": 1}]


@formats
@pytest.mark.parametrize("partition_by", [None, "k"])
def test_no_part_has_more_than_rows_per_file(format, partition_by):
    records = [{"k": n // 25, "n": n} for n in range(50)]
    mr.from_records(records, splits=3).write("out", format, partition_by, rows_per_file=2)
    assert max(pq.read_metadata(part).num_rows for part in parts()) == 2
    assert mr.read("out").collect() == records


# Run ids and access


@formats
def test_an_append_under_a_checkpoint_is_known_by_inputs_and_arguments_not_code(format, engine):
    def append(function):
        sink = mr.read("inbox").filter(function).sink("out", format, append=True)
        engine.run(sink, checkpoint="checkpoint")
        return numbers()

    def only(day):
        return lambda record: record["n"] == day

    def rewritten(record):
        return not record["n"] - 2

    arrive("a.csv", 1, 2)
    assert [append(only(1)), append(only(1)), append(only(2))] == [[1], [1], [1, 2]]
    assert append(rewritten) == [1, 2]


@formats
@pytest.mark.parametrize("mode", [{"append": True}, {"upsert": "n"}, {"overwrite": True}])
def test_what_is_added_has_the_modes_of_what_was_there(format, mode):
    write([{"k": "a", "n": 1}], format, partition_by="k")
    for path in [Path("out"), *Path("out").rglob("*")]:
        path.chmod(0o750 if path.is_dir() else 0o640)
    write([{"k": "b", "n": 1}], partition_by="k", **mode)
    modes = {(path.is_dir(), stat.S_IMODE(path.stat().st_mode)) for path in Path("out").rglob("*")}
    assert modes == {(True, 0o750), (False, 0o640)}
