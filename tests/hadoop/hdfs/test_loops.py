"""A loop whose checkpoint is on HDFS."""

import pytest

import mrcore as mr
from mrcore.plan import Location
from mrpatterns.meta import Iterate
from tests.hadoop.hdfs.files import dataset, names


def test_a_resumed_loop_removes_the_round_that_was_cut_short(hdfs_dir, tmp_path):
    def step(numbers):
        if min(record["n"] for record in numbers) == 2 and not (tmp_path / "mended").exists():
            raise KeyboardInterrupt
        return numbers.with_fields(n=mr.field("n") + 1)

    engine, checkpoint = mr.Engine(backend="inline"), f"{hdfs_dir}/checkpoint"
    looped = dataset(0, 1) | Iterate(step, rounds=4)
    with pytest.raises(KeyboardInterrupt):
        engine.run(looped, checkpoint=checkpoint)
    Location.of(f"{checkpoint}/loop-1-3-cut").make_folder()
    (tmp_path / "mended").touch()

    run = engine.run(looped, checkpoint=checkpoint)
    assert [record["n"] for record in run.outputs[0]] == [4]
    assert {stage.round for stage in run.stages} == {None, 3, 4}
    assert "loop-1-3-cut" not in names(checkpoint)
