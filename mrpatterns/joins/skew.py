"""The reduce-side join for keys so common that one reducer would do most of the work."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial

import numpy as np
import pyarrow as pa

import mrcore as mr
from mrcore import plan
from mrcore.plan import Batch, Batches, Task
from mrpatterns._common import temporary
from mrpatterns.joins._count import partition_counts
from mrpatterns.joins._hot_keys import COLD, ROW, HotKeys
from mrpatterns.joins._meaning import LEFT, RIGHT, EquiJoin
from mrpatterns.joins._pairs import Rows, Side
from mrpatterns.joins.reduce_side import ReduceSideJoin

CELL = temporary("cell")
SAMPLE = 20_000


@dataclass(frozen=True)
class SkewJoin(EquiJoin):
    """Finds the hot keys in a sample, and spreads each over several reducers.

    A hot key is cut into cells. Its records on one side go to one cell each, and those on the other
    side are copied to every cell. The rest is a `ReduceSideJoin` on the key and the cell.

    >>> votes = mr.from_records({"Post": 1 if n < 90 else n} for n in range(100))
    >>> posts = mr.from_records([{"Post": 1, "Title": "Viral"}])
    >>> with mr.Engine(partitions=3) as engine:
    ...     engine.run(SkewJoin("Post")(votes, posts)).stages[-1].loads
    [33, 34, 36]

    Cost: one pass counts both sides, and another samples their keys. Then both are shuffled, with
    the copies. Memory follows the budget.

    SQL: `SELECT * FROM votes JOIN posts USING (Post)`, with the key salted

    Pig: `JOIN votes BY Post, posts BY Post USING 'skewed'`
    """

    def expand(self, left: mr.Dataset, right: mr.Dataset) -> mr.Dataset:
        from mrpatterns.filtering import Sample

        sides = [plan.with_position(side, ROW) for side in (left, self._needed(right))]
        samples = [
            side.select(*on, ROW) | Sample(n=SAMPLE, key=ROW)
            for side, on in zip(sides, self._on, strict=True)
        ]
        # Only the engine knows how many reducers there will be. A shuffle of nothing shows it.
        reducers = partition_counts(plan.shuffle(mr.from_records([]), ROW, sized_by=sides))

        def analyzed(reducers: mr.Dataset, *samples: mr.Dataset) -> mr.Dataset:
            drawn = [plan.concat(sample.to_arrow().to_batches() or [none]) for sample in samples]
            return self._plan(sides, HotKeys(self, drawn, reducers.count()))

        names = [*self._on[LEFT], *self._on[RIGHT]]
        none = plan.batch_of(dict.fromkeys(names, pa.nulls(0)) | {ROW: np.arange(0)})
        like = self._plan(sides, HotKeys(self, [none, none], 1))
        return plan.defer(analyzed, reducers, *samples, like=like)

    def map(self, hot: HotKeys, side: int, task: Task, batches: Batches) -> Batches:
        """Each record with its cell, once for every cell that it goes to."""
        for batch in batches:
            records = Side(batch.drop_columns(ROW))
            for rows, cells in hot.cells(side, batch).pairs(records):
                yield plan.with_columns(records.take(rows), {CELL: cells})

    def partition(self, side: int, batch: Batch, partitions: int) -> Rows:
        """Cells are dealt out in turn, and the other keys are hashed."""
        cells = plan.numbers(batch[CELL])
        hashed = plan.HashPartitioner(self._on[side])(batch, partitions)
        return np.where(cells == COLD, hashed, cells % partitions)

    def _plan(self, sides: list[mr.Dataset], hot: HotKeys) -> mr.Dataset:
        join = ReduceSideJoin(*([*on, CELL] for on in self._on), how=self.how, suffix=self.suffix)
        shuffled = []
        for side, dataset in enumerate(sides):
            salted = plan.map_partitions(
                partial(self.map, hot, side),
                dataset,
                name="spread hot keys",
                python=False,
                reads=[*self._on[side], ROW],
                passes=True,
                adds=[CELL],
                filters=[0],
            )
            partitioner = partial(self.partition, side)
            shuffled.append(join._shuffled(side, salted, partitioner=partitioner, sized_by=sides))
        return join._step(join.reduce, *shuffled, name="skew join").drop(CELL)
