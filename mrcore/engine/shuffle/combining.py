"""When the combiner runs: early, by hashing, while that pays, and last over all of each key."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable, Sequence

from mrcore.arrays.batches import Batch, Batches, concat, decoded, next_batches
from mrcore.arrays.kernels.groups import Groups
from mrcore.arrays.kernels.hashed_groups import GroupTable
from mrcore.engine.shuffle.files import Spool, buffer_size
from mrcore.engine.shuffle.grouping import whole_keys
from mrcore.engine.shuffle.merge import Order

Combiner = Callable[[Groups], Batch]
"""From groups to fewer records that stand for them, with the same keys in the same order."""

CHUNK = 32 << 20
"""The bytes of records to hold between two calls of the combiner, while keys are few."""

GROWTH = 6
"""With more keys, this many times the combined records are held, as each call passes over those."""

TRIAL_RECORDS, LEAST_SAVING, MOST_KEYS = 50_000, 0.05, 2_000_000
"""Early combining ends once so many new records shrink by less than this share, and by less than
they would if they had so many keys in random order."""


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
        held, batches = _for_the_trial(batches, min(trial, limit), limit)
        state = held[0][:0] if held else None
        chunk = min(CHUNK, limit * 2 // 3)
        while held:
            if not any(map(len, held)):
                held = next_batches(batches, chunk)
                continue
            before, own_schema = table.records, decoded(held[-1][:0]).schema
            room = chunk - self._add(held)
            if room > 0 and not _saves_little(before, table.records, len(table)):
                self._add(next_batches(batches, room))  # keys repeat, so the trial is passed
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
            held = next_batches(batches, chunk)
        table.clear()
        if state is not None:
            yield state
        for batch in batches:
            self.is_whole = False
            yield batch

    def _add(self, held: list[Batch]) -> int:
        """Move the batches from the list to the table, and return their size."""
        size = sum(batch.nbytes for batch in held)
        for batch in held:
            self._table.add(batch)
        held.clear()
        return size


def _saves_little(old: int, in_all: int, left: int) -> bool:
    """Whether it hardly pays if, of old records and new ones, so many are left."""
    new = in_all - old
    return new >= TRIAL_RECORDS and in_all - left < new * min(LEAST_SAVING, new / MOST_KEYS / 2)


def _for_the_trial(batches: Batches, least: int, most: int) -> tuple[list[Batch], Batches]:
    """The first `TRIAL_RECORDS`, or so many as take from `least` to `most` bytes, and the rest."""
    held: list[Batch] = []
    size = records = 0
    for batch in batches:
        size, records = size + batch.nbytes, records + len(batch)
        if not least and records > 2 * TRIAL_RECORDS:
            cut = len(batch) - (records - TRIAL_RECORDS)
            return [*held, batch[:cut]], itertools.chain([batch[cut:]], batches)
        held.append(batch)
        if records and (size >= most or (size >= least and records >= TRIAL_RECORDS)):
            break
    return held, batches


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
