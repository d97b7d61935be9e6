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
from mrcore.plan import Batch, Batches, Groups, Index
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
        names = [*self._on[LEFT], *self._on[RIGHT]]
        no_keys = plan.batch_of(dict.fromkeys(names, pa.nulls(0)) | {ROW: np.arange(0)})

        def planned(*samples: mr.Dataset) -> mr.Dataset:
            drawn = [plan.concat(each.to_arrow().to_batches() or [no_keys]) for each in samples]
            return self._join(sides, self.analyze(drawn, plan.reducers_for(*sides)))

        like = self._join(sides, self.analyze([no_keys, no_keys], reducers=1))
        return plan.defer(planned, *samples, like=like)

    def analyze(self, samples: Sequence[Batch], reducers: int) -> list[Index]:
        """For each side, its hot keys. A key has a row for each cell, which numbers the cell."""
        records = [int(plan.numbers(sample[ROW]).max(initial=0)) + 1 for sample in samples]
        if not self._matcher.right_fields:
            records[RIGHT] = 0  # spreading the right side would repeat left records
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
                # Every cell must get a record, or the copies there would count as unmatched.
                while len(np.unique(salts % cells)) < cells:
                    cells -= 1
                listed += [key] * cells
            tables.append(Index(plan.take(groups.keys, np.array(listed, np.int64)), self._on[side]))
        return tables

    def map(self, hot: list[Index], tag: int, batch: Batch) -> tuple[Integers, Integers]:
        """A row of the batch and a cell, for every record or copy to emit."""
        spread, copied = (hot[side].find(batch, self._on[tag]) for side in (tag, 1 - tag))
        first_cell_of = {LEFT: 0, RIGHT: len(hot[LEFT].records)}
        salts, has_key = _salts(batch), self._matcher.can_match(tag, batch)
        # A key that is hot on this side goes to one of its cells, at random.
        one_cell = first_cell_of[tag] + spread.firsts + salts % np.maximum(spread.counts, 1)
        cells = np.where(spread.counts > 0, one_cell, COLD)
        # A key that is hot on the other side goes to every one of its cells.
        cells = np.where(copied.counts > 0, first_cell_of[1 - tag] + copied.firsts, cells)
        # A null key matches nothing. An outer join sends it anywhere, and other joins drop it.
        copies = np.where(has_key, np.maximum(copied.counts, 1), self._matcher.unmatched[tag])
        return plan.expand_ranges(np.where(has_key, cells, salts), copies)

    def combine(self, groups: Groups) -> Batch:
        return self._by_cell.combine(groups)

    def partition(self, tag: int, batch: Batch, partitions: int) -> Integers:
        """Cells are dealt out in turn, and the other keys are hashed."""
        cells = plan.numbers(batch[CELL])
        hashed = plan.HashPartitioner(self._on[tag])(batch, partitions)
        return np.where(cells == COLD, hashed, cells % partitions)

    def reduce(self, lefts: Batch, rights: Batch) -> Batches:
        return self._by_cell.reduce(lefts, rights)

    @property
    def _by_cell(self) -> ReduceSideJoin:
        """The join on the key and the cell, whose combiner and reducer this one uses."""
        left_on, right_on = ([*on, CELL] for on in self._on)
        return ReduceSideJoin(left_on, right_on, how=self.how, suffix=self.suffix)

    def _join(self, sides: list[mr.Dataset], hot: list[Index]) -> mr.Dataset:
        matcher, sent = self._by_cell._matcher, []
        for tag, dataset in enumerate(sides):
            cells, reads = partial(self.map, hot, tag), [*self._on[tag], ROW]
            salted = plan.tag(dataset, CELL, cells, reads=reads, name="spread hot keys").drop(ROW)
            shuffled = plan.shuffle(
                salted,
                matcher.on[tag],
                combine=self.combine if tag == RIGHT and not matcher.right_fields else None,
                partitioner=partial(self.partition, tag),
                sized_by=sides,
                reads=(),
                python=False,
            )
            sent.append(shuffled)
        return matcher.reducer(self.reduce, sent[LEFT], sent[RIGHT], name="skew join").drop(CELL)


def _salts(batch: Batch) -> Integers:
    """A number for each record that looks random, and is the same in every pass."""
    salts: Integers = (plan.hash_keys(batch, [ROW])[0] >> 1).view(np.int64)
    return salts
