"""When the combiner runs: early, by hashing, while that pays, and last over all of each key."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

from mrcore.arrays.batches import Batch, Batches, concat, decoded, gathered
from mrcore.arrays.kernels.groups import Groups, HashedGroups
from mrcore.engine.shuffle.files import Spool, buffer_size
from mrcore.engine.shuffle.grouping import whole_keys
from mrcore.engine.shuffle.merge import Order

Combiner = Callable[[Groups], Batch]
"""From groups to fewer records that stand for them, with the same keys in the same order."""

CHUNK = 1 << 20
"""The bytes to combine at once while keys are few, which is about what a core's cache holds."""

GROWTH = 6
"""With more keys, a chunk is this many times the last chunk's output, so that keys still repeat."""

TRIAL_RECORDS, LEAST_SAVING = 50_000, 0.05
"""Early combining ends once a chunk of so many records shrinks by less than this share."""


def combined_early(
    batches: Batches, by: Sequence[str], order: Order, combiner: Combiner
) -> Batches:
    """Fewer records that stand for a stream in any order. A key's earlier ones still come first."""
    order_by, descending = order.fields[len(by) :], order.descending[len(by) :]

    def combine(batch: Batch) -> Batch:
        return combiner(HashedGroups(batch, by, order_by, descending)) if len(batch) else batch

    limit = buffer_size() // 2
    chunk_size = min(CHUNK, limit)
    states: list[Batch] = []
    held = 0
    while (chunk := next(gathered(batches, chunk_size), None)) is not None:
        if states and not len(chunk):
            continue
        states.append(state := combine(chunk))
        saves_little = len(chunk) >= TRIAL_RECORDS and len(state) > len(chunk) * (1 - LEAST_SAVING)
        # Records can go on uncombined only if they look like the combiner's own.
        if saves_little and state.schema == decoded(chunk[:0]).schema:
            yield from states
            yield from batches
            return
        size = state.nbytes
        held, chunk_size = held + size, min(max(CHUNK, GROWTH * size), limit)
        if len(states) > 1 and held > chunk_size:
            states = [combine(concat(states))]
            held = states[0].nbytes
        if len(states) == 1 and held > limit // 2:
            yield states.pop()
            held = 0
    if len(states) > 1:
        states = [combine(concat(states))]
    yield from states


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
