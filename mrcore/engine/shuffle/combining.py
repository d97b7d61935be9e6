"""When the combiner runs: early, by hashing, while that pays, and last over all of each key."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Iterable, Sequence

import numpy as np

from mrcore.arrays.batches import Batch, Batches, concat, decoded, gathered
from mrcore.arrays.kernels.gather import take
from mrcore.arrays.kernels.groups import Groups
from mrcore.arrays.kernels.hashed_groups import SMALL_BATCH, GroupTable
from mrcore.arrays.kernels.numbering import number_keys
from mrcore.arrays.loops import loops
from mrcore.engine.shuffle.files import Spool, buffer_size
from mrcore.engine.shuffle.grouping import whole_keys
from mrcore.engine.shuffle.merge import Order

Combiner = Callable[[Groups], Batch]
"""From groups to fewer records that stand for them, with the same keys in the same order."""

CHUNK = 32 << 20
"""The bytes of records to hold between two calls of the combiner, while keys are few."""

GROWTH = 6
"""With more keys, this many times the combined records are held, as each call passes over those."""

TRIAL_RECORDS, MOST_KEYS = 50_000, 500_000
"""Early combining ends once so many new records shrink by less than half, and also by less than
they would with so many keys in random order."""


class EarlyCombining:
    """Fewer records that stand for a stream in any order. A key's earlier ones still come first.

    One hash table serves the whole stream, unless the combined records outgrow their share of
    memory. Those are then sent on, and a new table begins.
    """

    def __init__(self, by: Sequence[str], order: Order, combiner: Combiner) -> None:
        self._table = GroupTable(by, order.fields[len(by) :], order.descending[len(by) :])
        self._combiner = combiner
        self.is_whole = True
        """Whether the combiner has had all of each key at once. Known at the end of the stream."""

    def of(self, batches: Batches, trial: int = 0) -> Batches:
        """`trial` is the fewest bytes of the stream that can show whether combining pays."""
        table, limit = self._table, buffer_size() // 2
        chunk, state = min(CHUNK, limit * 2 // 3), None
        batches = _with_a_slow_start(gathered(batches, min(SMALL_BATCH, chunk)))
        while True:
            before, size, last = table.records, 0, None
            for last in batches:
                table.add(last)
                size += last.nbytes
                is_tried = size >= trial and _saves_little(before, table.records, len(table))
                if table.records > before and (size >= chunk or is_tried):
                    break
            if table.records == before:
                state = last if state is None else state
                break
            assert last is not None
            own_schema = decoded(last[:0]).schema
            state = self._combiner(table.groups())
            # Records can go on uncombined only if they look like the combiner's own.
            if _saves_little(before, table.records, len(state)) and state.schema == own_schema:
                break
            size = state.nbytes
            if size + table.nbytes > limit:
                table.clear()
                self.is_whole = False
                yield state
                state = state[:0]
            else:
                table.keep_only(state)
            chunk = min(max(CHUNK, GROWTH * size), limit * 2 // 3)
            trial = 0
        table.clear()
        if state is not None:
            yield state
        for batch in batches:
            self.is_whole = False
            yield batch


def keys_seldom_repeat(batches: Sequence[Batch], by: Sequence[str]) -> bool:
    """Whether a sample of many records shows that a key has under 1.25 of them on average.

    If each key has r of n records, a random sample of 16 * sqrt(n) has about 128 * (r - 1) repeats.
    """
    records = sum(map(len, batches))
    if not by or records < TRIAL_RECORDS:
        return False
    share, samples = 16 / math.sqrt(records), []
    for seed, batch in enumerate(filter(len, batches)):
        draws = np.arange(math.ceil(share * len(batch)), dtype=np.uint64)
        rows = np.sort(loops.hash_words(draws, seed, 1)[0] % len(batch)).view(np.int64)
        samples.append(take(batch.select(by), rows[np.diff(rows, prepend=-1) > 0]))
    ids, firsts = number_keys(concat(samples), by)
    return len(ids) - len(firsts) < 32


def _saves_little(old: int, in_all: int, left: int) -> bool:
    """Whether it hardly pays if, of old records and new ones, so many are left."""
    new = in_all - old
    return new >= TRIAL_RECORDS and in_all - left < new * min(new / MOST_KEYS, 1) / 2


def _with_a_slow_start(batches: Batches) -> Batches:
    """A large first batch comes in pieces that double, so that a trial which fails is short."""
    for batch in itertools.islice(batches, 1):
        start = 0
        for stop in (TRIAL_RECORDS, 3 * TRIAL_RECORDS):
            if stop + TRIAL_RECORDS <= len(batch):
                yield batch[start:stop]
                start = stop
        yield batch[start:]
    yield from batches


def combined_last(batches: Iterable[Batch], by: Sequence[str], combiner: Combiner) -> Batches:
    """A sorted stream, with the combiner run over all that is left of each key."""
    for keys in whole_keys(batches, by):
        if isinstance(keys, Spool):
            yield _one_key_combined(keys, by, combiner)
        else:
            yield combiner(Groups(keys, by)) if len(keys) else keys


def _one_key_combined(batches: Spool, by: Sequence[str], combiner: Combiner) -> Batch:
    """Combine a key that outgrew memory, holding only its state and as many new records again."""
    held: list[Batch] = []
    wait = 0
    for batch in filter(len, batches):
        held.append(batch)
        # A key's state may be many records. Waiting for as many new ones keeps the work linear.
        if (wait := wait - len(batch)) <= 0:
            held = [combiner(Groups(concat(held), by))]
            wait = len(held[0])
    return combiner(Groups(concat(held), by)) if len(held) > 1 else held[0]
