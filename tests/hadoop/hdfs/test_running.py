"""HDFS holds a run's own files: its shuffle, its checkpoint and a workflow's folder."""

import gc
import threading
import time

import pytest

import mrcore as mr
from mrcore import plan
from mrcore.resume.journal import FileJournal
from mrpatterns.meta import Iterate, Workflow
from mrpatterns.summarization import Count, Sum
from tests.clusters.cases import SHAPE, answer, local_answer
from tests.hadoop.hdfs.files import dataset, names, numbers_in


@pytest.mark.parametrize("name", ["Job", "TotalOrderSort", "ReplicatedJoin", "Iterate"])
def test_the_work_folder_can_be_on_hdfs(hdfs_dir, name):
    engine = mr.Engine(workers=2, work_dir=f"{hdfs_dir}/work", **SHAPE)
    assert answer(engine, name) == local_answer(name)


def test_the_work_folder_is_private_and_is_emptied(hdfs, hdfs_dir):
    work = f"{hdfs_dir}/new/work"
    run = mr.Engine(backend="inline", work_dir=work).run(dataset(0, 9) | Count(by="k"))
    assert [folder["permission"] for folder in hdfs.fs.ls(work)] == [0o700]
    assert [folder["permission"] for folder in hdfs.fs.ls(hdfs_dir)] == [0o755]
    del run
    gc.collect()
    assert names(work) == []


@pytest.mark.parametrize("journal", ["closed", "left open, as by a kill"])
def test_a_run_resumes_from_its_checkpoint(hdfs_dir, tmp_path, monkeypatch, journal):
    if journal != "closed":
        left_open = []
        monkeypatch.setattr(FileJournal, "close", lambda self: left_open.append(self))

    def needs_mending(record):
        assert record["n"] < 5 or (tmp_path / "mended").exists()
        return record

    engine = mr.Engine(backend="inline", attempts=1)
    job = dataset(0, 10).map(needs_mending) | Sum("n")
    with pytest.raises(mr.JobError):
        engine.run(job, checkpoint=f"{hdfs_dir}/checkpoint")
    (tmp_path / "mended").touch()
    run = engine.run(job, checkpoint=f"{hdfs_dir}/checkpoint")
    assert (run.stages[0].tasks_resumed, run.outputs[0].collect()[0]["sum"]) == (1, 45)


def test_a_workflow_runs_only_what_has_changed(hdfs_dir):
    def run():
        flow = Workflow(f"{hdfs_dir}/flow")
        counts = flow.step("counts", mr.read(f"{hdfs_dir}/in") | Count(by="k"))
        flow.step("total", counts | Sum("count"))
        flow.step("loop", dataset(0, 3) | Iterate(lambda d: d.filter(mr.field("n") > 0), rounds=2))
        flow.step("published", counts.sink(f"{hdfs_dir}/counts.csv", overwrite=True))
        done = flow.run()
        return done.ran, done.outputs["total"].collect()[0]["sum"]

    dataset(0, 6).write(f"{hdfs_dir}/in")
    assert run() == (["counts", "total", "loop", "published"], 6)
    assert run() == ([], 6)
    dataset(6, 10).write(f"{hdfs_dir}/in", append=True)
    assert run() == (["counts", "total", "published"], 10)
    assert names(f"{hdfs_dir}/flow") == [".steps", ".work", "counts", "loop", "total"]
    assert names(f"{hdfs_dir}/flow/.work") == []


def test_a_step_leaves_alone_what_it_did_not_make(hdfs_dir):
    dataset(0, 6).write(f"{hdfs_dir}/counts")
    flow = Workflow(hdfs_dir)
    flow.step("counts", dataset(0, 3))
    with pytest.raises(mr.Error, match="did not make"):
        flow.run()
    assert numbers_in(f"{hdfs_dir}/counts") == list(range(6))


def test_a_lock_has_one_holder_at_a_time_and_leaves_no_file(hdfs_dir):
    holders, most = [], []

    def take_turns():
        for _ in range(5):
            with plan.locked(f"{hdfs_dir}/lock"):
                holders.append(1)
                time.sleep(0.01)
                most.append(len(holders))
                holders.pop()

    threads = [threading.Thread(target=take_turns) for _ in range(3)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert (most, names(hdfs_dir)) == ([1] * 15, [])
