"""The merge of two partitions that are sorted by key."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from mrcore import plan
from mrcore.plan import Batch, Batches, Spool
from mrpatterns.joins._meaning import LEFT, RIGHT, EquiJoin, has_key
from mrpatterns.joins._pairs import Runs, Side


def merge(join: EquiJoin, left: Batches, right: Batches) -> Batches:
    """The join in key order. Within a key it is in left order, then right, as nested loops give."""
    for lefts, rights in plan.cogrouped([left, right], join._on):
        if lefts.in_memory and rights.in_memory:
            yield from join_sorted(join, plan.concat(list(lefts)), plan.concat(list(rights)))
        else:
            for pieces in _pieces(join, lefts, rights):
                yield from join_sorted(join, *pieces)


def join_sorted(join: EquiJoin, left: Batch, right: Batch) -> Batches:
    """The join of two sorted batches."""
    lefts, rights = plan.joint_codes([left, right], join._on)
    firsts = np.searchsorted(rights, lefts)
    counts = (np.searchsorted(rights, lefts, "right") - firsts) * has_key(left, join._on[LEFT])
    unmatched = None
    if join._keeps.unmatched[RIGHT]:
        places = np.searchsorted(lefts, rights, "right")
        alone = (places == np.searchsorted(lefts, rights)) | ~has_key(right, join._on[RIGHT])
        unmatched = np.flatnonzero(alone), places[alone]
    matches = Runs(np.arange(len(left)), firsts, counts)
    return join._result(Side(left), Side(right), matches, unmatched)


def _pieces(join: EquiJoin, lefts: Spool, rights: Spool) -> Iterator[tuple[Batch, Batch]]:
    """One key that is too large for memory, as small joins that give the same records in turn."""
    left, right = next(iter(lefts))[:1], next(iter(rights))[:1]
    if not (len(right) and has_key(left, join._on[LEFT]).any()):
        yield from ((piece, right[:0]) for piece in lefts)
        yield from ((left[:0], piece) for piece in rights)
    elif not (join._keeps.matched and join._keeps.right_fields):
        yield from ((piece, right) for piece in lefts)
    elif rights.in_memory:
        right = plan.concat(list(rights))
        yield from ((piece, right) for piece in lefts)
    else:
        # Reading the right side again for each left record costs no more than its pairs do.
        for batch in lefts:
            for at in range(len(batch)):
                yield from ((batch[at : at + 1], piece) for piece in rights)
