"""A step may write elsewhere, and then adds its records once for each input."""

import random
import shutil

import pyarrow as pa
import pytest

import mrcore as mr
from mrcore.formats.files.parts import PartsSink
from mrpatterns.meta import Workflow
from mrpatterns.summarization import Sum


@pytest.fixture(autouse=True)
def engine():
    with mr.Engine(backend="inline") as engine:
        yield engine


@pytest.mark.parametrize("format", ["parquet", "delta"])
def test_an_append_is_made_once_however_the_workflow_is_cut_short(tmp_path, monkeypatch, format):
    def run(n):
        flow = Workflow(tmp_path / "flow")
        table = flow.step(
            "load", mr.from_records([{"n": n}]).sink(tmp_path / "t", format, append=True)
        )
        flow.step("sum", table | Sum("n"))
        done = flow.run()
        assert done.outputs["load"].count() == mr.read(tmp_path / "t").count()
        return done.ran, done.outputs["sum"].collect()[0]["sum"]

    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(PartsSink, "abort", lambda _: 1 / 0)  # just after the commit
        run(1)
    shutil.rmtree(tmp_path / "flow" / ".work")
    assert [run(1), run(1), run(10)] == [(["sum"], 1), ([], 1), (["load", "sum"], 11)]
    mr.from_records([{"n": 100}]).write(tmp_path / "t", append=True)
    assert run(10) == (["sum"], 111)
    shutil.rmtree(tmp_path / "t")
    assert run(10) == (["load", "sum"], 10)


def test_an_append_that_could_run_every_time_needs_a_version(tmp_path):
    def run(mode, **options):
        drawn = mr.from_records([{}]).map(lambda _: {"n": random.random()})
        flow = Workflow(tmp_path / "flow")
        flow.step("load", drawn.sink(tmp_path / "out", **{mode: True}), **options)
        return flow.run().ran

    with pytest.raises(mr.Error, match="Give it a version"):
        run("append")
    assert [run("append", version=1), run("append", version=1)] == [["load"], []]
    assert mr.read(tmp_path / "out").count() == 1
    assert run("overwrite") == run("overwrite") == ["load"]


def test_an_append_after_a_step_that_runs_every_time_is_refused(tmp_path):
    def run(**options):
        flow = Workflow(tmp_path / "flow")
        records = mr.from_records([{}]).map(lambda _: {"n": random.random()})
        total = flow.step("total", flow.step("drawn", records, **options) | Sum("n"))
        flow.step("load", total.sink(tmp_path / "out", append=True), version=1)
        return flow.run().ran

    with pytest.raises(mr.Error, match="the earlier step 'drawn' is not known"):
        run()
    assert [run(version=1), run(version=1)] == [["drawn", "total", "load"], []]
    assert mr.read(tmp_path / "out").count() == 1


def test_an_append_waits_until_the_step_before_it_is_complete(tmp_path):
    def checked(record):
        return {"n": record["n"] if (tmp_path / "mended").exists() else 1 // record["n"]}

    def run():
        flow = Workflow(tmp_path / "flow")
        records = mr.from_records([{"n": 0}, {"n": 1}], splits=2).map(checked)
        flow.step("load", flow.step("read", records, version=1).sink(tmp_path / "t", append=True))
        with mr.Engine(backend="inline", attempts=1, max_failed_maps=0.5):
            flow.run()

    with pytest.raises(mr.Error, match="'read' is not known to be complete"):
        run()
    (tmp_path / "mended").touch()
    run()
    assert mr.read(tmp_path / "t").collect() == [{"n": 0}, {"n": 1}]


def test_an_append_of_records_that_each_process_stores_anew_is_refused(tmp_path, engine):
    total = mr.from_records([{"n": 1}]) | Sum("n")
    cached = total.cache()
    cached.count()
    for stored in cached, engine.run(total).outputs[0]:
        flow = Workflow(tmp_path / "flow")
        flow.step("load", stored.sink(tmp_path / "out", append=True))
        with pytest.raises(mr.Error, match="Make that dataset a step"):
            flow.run()
    assert not (tmp_path / "out").exists()


class Counting(mr.Sink):
    commits = 0

    def write(self, batches, schema, partition):
        return sum(map(len, batches))

    def commit(self, receipts, schema):
        type(self).commits += sum(receipts)


class Curious(Counting):
    def begin(self, schema, layout, run_id):
        self.told = [schema, run_id]

    def commit(self, receipts, schema):
        self.told.append(schema)


def test_a_sink_that_lacks_an_argument_is_refused_before_any_work():
    class Short(Counting):
        def commit(self, receipts):
            pass

    with pytest.raises(TypeError, match=r"Short needs `def commit\(self, receipts, schema\)`"):
        mr.from_records([{"n": 0}]).map(lambda record: 1 / record["n"]).write(Short())


def test_a_sink_that_cannot_be_read_back_can_be_a_step(tmp_path):
    for _ in range(2):
        flow = Workflow(tmp_path)
        flow.step("send", mr.from_records([{"n": 1}]).sink(Counting()), version=1)
        done = flow.run()
    assert (done.ran, Counting.commits) == ([], 1)
    with pytest.raises(mr.Error, match="cannot be read back"):
        done.outputs["send"].count()


def test_a_sink_is_told_the_runs_id_and_the_schema(tmp_path, engine):
    def told(**options):
        sink = Curious()
        engine.run(mr.from_records([{"n": 1}]).map(dict).sink(sink), **options)
        return sink.told

    assert told()[::2] == [None, pa.schema({"n": pa.int64()})]
    assert told()[1] != told()[1] != told(checkpoint=tmp_path)[1] == told(checkpoint=tmp_path)[1]
    assert told(run_id="a")[1] == told(run_id="a")[1] != told(run_id="b")[1]
