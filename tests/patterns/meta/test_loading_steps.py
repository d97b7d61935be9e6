"""A step that appends takes in each input once, whatever else changes."""

import shutil
import time
from pathlib import Path

import pytest

import mrcore as mr
from mrpatterns.joins import Join
from mrpatterns.meta import Workflow
from mrpatterns.summarization import Count

pytestmark = pytest.mark.parametrize("format", ["parquet", "delta"])


@pytest.fixture(autouse=True)
def inline(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("inbox").mkdir()
    with mr.Engine(backend="inline"):
        yield


def arrive(name, *numbers):
    Path("inbox", name).write_text("".join(f"{line}\n" for line in ["n", *numbers]))


def run(format, plan=lambda flow, records: records, name="load", **mode):
    flow = Workflow("flow")
    records = plan(flow, mr.read("inbox"))
    loaded = flow.step(name, records.sink("out", format, **mode or {"append": True}))
    flow.step("count", loaded | Count())
    return flow.run().ran


def numbers():
    return sorted(record["n"] for record in mr.read("out"))


PLANS = {
    "plain": lambda flow, records: records,
    "after a step": lambda flow, records: flow.step("clean", records.filter(mr.field("n") > 0)),
    "cached": lambda flow, records: records.map(dict).cache(),
    "counted": lambda flow, records: records | Count(by="n"),
    "joined": lambda flow, records: Join("n")(records, mr.read("known.csv")),
}


@pytest.mark.slow
@pytest.mark.parametrize("plan", PLANS.values(), ids=PLANS)
def test_each_day_adds_only_its_new_files(format, plan):
    Path("known.csv").write_text("n,name\n1,a\n2,b\n3,c\n")
    for day in 1, 2, 3:
        arrive(f"{day}.csv", day)
        assert run(format, plan)[-2:] == ["load", "count"]
        assert run(format, plan) == []
    assert numbers() == [1, 2, 3]
    assert mr.read("flow/count").collect() == [{"count": 3}]


def test_no_change_of_code_zone_or_workflow_folder_repeats_a_load(format, monkeypatch):
    arrive("a.csv", 1)
    run(format)
    monkeypatch.setattr(time, "tzname", ("EST", "EDT"))
    assert "load" not in run(format, lambda flow, records: records.map(dict))
    shutil.rmtree("flow")
    assert "load" not in run(format)
    assert numbers() == [1]
    run(format, name="again")
    assert numbers() == [1, 1]


def test_a_file_that_grew_is_named(format):
    arrive("a.csv", 1)
    run(format)
    arrive("a.csv", 1, 2)
    with pytest.raises(mr.InputError, match=r"a\.csv.*changed after"):
        run(format)
    assert numbers() == [1]


def test_a_step_that_upserts_takes_a_changed_file_again(format):
    for content in [1], [1, 2]:
        arrive("a.csv", *content)
        run(format, upsert="n")
    assert (numbers(), run(format, upsert="n")) == ([1, 2], [])


def test_a_file_with_a_split_left_out_is_taken_in_later_and_whole(format):
    arrive("a.csv", *range(1, 300))
    arrive("b.csv", *range(-300, 1))
    with mr.Engine(backend="inline", split_size=300, attempts=1, max_failed_maps=0.5):
        run(format, lambda flow, records: records.filter(lambda record: 1 / record["n"]))
    assert numbers() == list(range(1, 300))
    run(format)
    assert numbers() == list(range(-300, 300))


def test_a_step_that_cannot_tell_what_is_new_stops(format):
    def after_a_summary(flow, records):
        return flow.step("counts", records | Count(by="n"))

    arrive("a.csv", 1)
    run(format, after_a_summary)
    arrive("b.csv", 2)
    with pytest.raises(mr.Error, match="Make the two one step"):
        run(format, after_a_summary)
    assert numbers() == [1]


def test_new_files_on_the_right_of_a_join_need_new_for(format):
    def joined(**options):
        return lambda *_: Join("n")(mr.read("known.csv"), mr.read("inbox", **options))

    Path("known.csv").write_text("n,name\n1,a\n2,b\n")
    arrive("a.csv", 1)
    run(format, joined())
    arrive("b.csv", 2)
    with pytest.raises(mr.Error, match="new_for="):
        run(format, joined())
    run(format, joined(new_for="out"))
    assert numbers() == [1, 2]
