"""Which keys would overload a reducer, and where to cut each into cells."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from mrcore import plan
from mrcore.plan import Batch
from mrpatterns._common import temporary
from mrpatterns.joins._index import Index
from mrpatterns.joins._meaning import LEFT, RIGHT, EquiJoin, has_key
from mrpatterns.joins._pairs import Rows, Runs

ROW = temporary("row")
COLD = -1
"""The cell of every key that is not hot."""

_SHIFT = 44  # leaves room for any position below, and any row of a sample above


class HotKeys:
    """The cells of the hot keys, numbered from 0, as samples of both sides' keys and `ROW` show.

    A key is spread on the side where it has more records, and copied on the other. Each of its
    cells is a range of positions that begins at a sampled record. So no cell is empty on the spread
    side, and a copy is never taken for unmatched.
    """

    def __init__(self, join: EquiJoin, samples: Sequence[Batch], reducers: int) -> None:
        self.on = join._on
        keys = plan.joint_codes(samples, self.on)
        rows = [plan.numbers(sample[ROW]) for sample in samples]
        totals = [int(some.max(initial=0)) + 1 for some in rows]
        if not join._keeps.right_fields:
            totals[RIGHT] = 0  # it is combined to distinct keys, and left records must come once
        weights = [total / max(len(some), 1) for total, some in zip(totals, rows, strict=True)]
        self.tables = []
        for side, other in ((LEFT, RIGHT), (RIGHT, LEFT)):
            order = np.lexsort((rows[side], keys[side]))
            ours, theirs = keys[side][order], np.sort(keys[other])
            sampled = _occurrences(ours, ours)
            load, rival = sampled * weights[side], _occurrences(ours, theirs) * weights[other]
            # A cell is about half of what the mean reducer gets.
            cells = np.minimum(np.ceil(2 * reducers * load / sum(totals)), reducers)
            cells = np.minimum(cells.astype(np.int64), sampled)
            hot = (cells > 1) & (load >= rival if side == LEFT else load > rival)
            rank = np.arange(len(ours)) - np.searchsorted(ours, ours)
            begins = hot & (rank * cells % sampled < cells)
            self.tables.append(Index(plan.take(samples[side], order[begins]), self.on[side]))

    def cells(self, side: int, batch: Batch) -> Runs:
        """The cells that each record goes to."""
        on, rows, table = self.on[side], plan.numbers(batch[ROW]), self.tables[side]
        spread, copied = table.find(batch, on), self.tables[1 - side].find(batch, on)
        begins = table.groups.starts[table.groups.ids] << _SHIFT | plan.numbers(table.records[ROW])
        within = np.searchsorted(begins, spread.firsts << _SHIFT | rows, "right") - 1
        before = [0, len(self.tables[LEFT].records)]
        cells = np.select(
            # A null key matches nothing, so its records can go anywhere.
            [~has_key(batch, on), spread.counts > 0, copied.counts > 0],
            [
                rows,
                np.maximum(within, spread.firsts) + before[side],
                copied.firsts + before[1 - side],
            ],
            COLD,
        )
        return Runs(spread.lefts, cells, np.maximum(copied.counts, 1))


def _occurrences(keys: Rows, among: Rows) -> Rows:
    return np.searchsorted(among, keys, "right") - np.searchsorted(among, keys)
