"""The reduce-side join for keys so common that one reducer would do most of the work."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import numpy.typing as npt
import pyarrow as pa

import mrcore as mr
from mrcore import plan
from mrcore.plan import Batch, Batches, Index, Task
from mrpatterns.joins._equi_join import LEFT, RIGHT, EquiJoin
from mrpatterns.joins.reduce_side import ReduceSideJoin

Integers = npt.NDArray[np.int64]

ROW, CELL = plan.temporary("row"), plan.temporary("cell")
COLD = -1
"""The cell of every key that is not hot."""

SAMPLE = 20_000


@dataclass(frozen=True)
class SkewJoin(EquiJoin):
    """Joins skewed data, in which a few hot keys would leave one reducer with most of the work.

    It finds the hot keys in a sample, and cuts each into cells, which go to different reducers. A
    key's records on one side go to one cell each, and those on the other side are copied to every
    cell. The rest is a `ReduceSideJoin` on the key and the cell.

    >>> votes = mr.from_records({"Post": 1 if n < 90 else n} for n in range(100))
    >>> posts = mr.from_records([{"Post": 1, "Title": "Viral"}])
    >>> with mr.Engine(partitions=3) as engine:
    ...     engine.run(SkewJoin("Post")(votes, posts)).stages[-1].loads
    [31, 37, 35]

    The arguments are those of `Join`.

    Cost: one pass counts both sides, and another samples their keys. Then both are shuffled, with
    the copies. Memory follows the budget.

    See also: `ReplicatedJoin` has no reducers to overload, if the right side is small.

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
        no_records = plan.shuffle(mr.from_records([]), ROW, sized_by=sides)
        reducers = plan.map_partitions(_one_record, no_records, name="reducers", python=False)
        names = [*self._on[LEFT], *self._on[RIGHT]]
        nothing = plan.batch_of(dict.fromkeys(names, pa.nulls(0)) | {ROW: np.arange(0)})
        like = self._join(sides, self.analyze([nothing, nothing], 1))

        def analyzed(reducers: mr.Dataset, *samples: mr.Dataset) -> mr.Dataset:
            drawn = [plan.concat(each.to_arrow().to_batches() or [nothing]) for each in samples]
            return self._join(sides, self.analyze(drawn, reducers.count()))

        return plan.defer(analyzed, reducers, *samples, like=like)

    def analyze(self, samples: Sequence[Batch], reducers: int) -> list[Index]:
        """For each side, the keys to spread on it, each listed once for each of its cells."""
        records = [int(plan.numbers(sample[ROW]).max(initial=0)) + 1 for sample in samples]
        if not self._matcher.right_fields:
            records[RIGHT] = 0  # it is combined to distinct keys, and left records must come once
        weights = [
            total / max(len(sample), 1) for total, sample in zip(records, samples, strict=True)
        ]
        cell_size = sum(records) / reducers / 2  # half of what the mean reducer gets
        indexes = list(map(Index, samples, self._on))
        tables = []
        for side, other in (LEFT, RIGHT), (RIGHT, LEFT):
            groups = plan.Groups(indexes[side].records, self._on[side])
            load = groups.sizes * weights[side]
            rival = indexes[other].find(groups.keys, self._on[side]).counts * weights[other]
            # A key is spread on the side where it has more records, and copied on the other.
            hot = (load > cell_size) & (load >= rival if side == LEFT else load > rival)
            listed = []
            for key in np.flatnonzero(hot):
                salts = _salts(groups.records.slice(groups.starts[key], groups.sizes[key]))
                cells = min(math.ceil(load[key] / cell_size), reducers)
                # In a cell that no record reached, the copies would be taken for unmatched.
                while len(np.unique(salts % cells)) < cells:
                    cells -= 1
                listed += [key] * cells
            tables.append(Index(plan.take(groups.keys, np.array(listed, np.int64)), self._on[side]))
        return tables

    def cells(self, tables: list[Index], side: int, batch: Batch) -> tuple[Integers, Integers]:
        """The mapper: a row of the batch and a cell, for every record to send."""
        spread, copied = (tables[at].find(batch, self._on[side]) for at in (side, 1 - side))
        numbered_from = [0, len(tables[LEFT].records)]
        one_cell = spread.firsts + _salts(batch) % np.maximum(spread.counts, 1)
        first_cell = np.select(
            # A null key matches nothing, so its records can go anywhere.
            [~self._matcher.can_match(side, batch), spread.counts > 0, copied.counts > 0],
            [
                _salts(batch),
                one_cell + numbered_from[side],
                copied.firsts + numbered_from[1 - side],
            ],
            COLD,
        )
        copies = np.maximum(copied.counts, 1)
        rows = np.repeat(np.arange(len(batch)), copies)
        nth_copy = np.arange(len(rows)) - (np.cumsum(copies) - copies)[rows]
        return rows, first_cell[rows] + nth_copy

    def partition(self, side: int, batch: Batch, partitions: int) -> Integers:
        """Cells are dealt out in turn, and the other keys are hashed."""
        cells = plan.numbers(batch[CELL])
        hashed = plan.HashPartitioner(self._on[side])(batch, partitions)
        return np.where(cells == COLD, hashed, cells % partitions)

    def _join(self, sides: list[mr.Dataset], tables: list[Index]) -> mr.Dataset:
        """A reduce-side join on the key and the cell."""
        on = [*self._on[LEFT], CELL], [*self._on[RIGHT], CELL]
        join = ReduceSideJoin(*on, how=self.how, suffix=self.suffix)
        sent = []
        for side, dataset in enumerate(sides):
            cells, reads = partial(self.cells, tables, side), [*self._on[side], ROW]
            salted = plan.tag(dataset, CELL, cells, reads=reads, name="spread hot keys").drop(ROW)
            partitioner = partial(self.partition, side)
            sent.append(join.send(side, salted, partitioner=partitioner, sized_by=sides))
        matcher = plan.Matcher(on, self.how, self.suffix)
        return matcher.step(join.reduce, sent[LEFT], sent[RIGHT], name="skew join").drop(CELL)


def _salts(batch: Batch) -> Integers:
    """A number for each record that looks random, and is the same in every pass."""
    salts: Integers = (plan.hash_keys(batch, [ROW])[0] >> 1).view(np.int64)
    return salts


def _one_record(task: Task, batches: Batches) -> Batches:
    yield plan.batch_of({"reducer": np.array([task.partition])})
