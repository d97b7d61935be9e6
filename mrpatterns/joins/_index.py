"""A hash index of records, built once and probed a batch at a time."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from mrcore import plan
from mrcore.plan import Batch
from mrpatterns.joins._meaning import has_key
from mrpatterns.joins._pairs import Rows, Runs, Side


class Index(Side):
    """Records in key order, and a hash table of their distinct keys. Null keys are left out."""

    def __init__(self, records: Batch, on: Sequence[str]) -> None:
        rows = plan.sort_order(plan.key_codes(records, on))
        super().__init__(plan.take(records, rows[has_key(records, on)[rows]]))
        self.on, self.groups = on, plan.Groups(self.records, on)
        self.keys, self.width = self.groups.keys, 2 * len(self.groups) + 1
        slots = self._slots(self.keys, on)
        # The keys in slot i are entries[bounds[i] : bounds[i + 1]].
        self.entries = plan.sort_order(slots)
        self.bounds = np.append(0, np.cumsum(np.bincount(slots, minlength=self.width)))

    def find(self, batch: Batch, on: Sequence[str]) -> Runs:
        """The records that match each of the batch. The work follows the batch's size alone."""
        probes = batch if len(self.keys) else batch[:0]  # with no keys, only the types are checked
        slots = self._slots(probes, on)
        starts = self.bounds[slots]
        sizes = self.bounds[slots + 1] - starts
        rows = np.repeat(np.arange(len(probes)), sizes)
        keys = self.entries[(starts + sizes - np.cumsum(sizes))[rows] + np.arange(len(rows))]
        ours, theirs = plan.joint_codes([probes, plan.take(self.keys, keys)], [on, self.on])
        equal = ours[rows] == theirs
        rows, keys = rows[equal], keys[equal]
        firsts, counts = np.zeros((2, len(batch)), np.int64)
        firsts[rows], counts[rows] = self.groups.starts[keys], self.groups.sizes[keys]
        return Runs(np.arange(len(batch)), firsts, counts)

    def _slots(self, batch: Batch, on: Sequence[str]) -> Rows:
        # The second hash: the first is alike across a partition that a shuffle made.
        slots: Rows = (plan.hash_keys(batch, on)[1] % np.uint64(self.width)).view(np.int64)
        return slots
