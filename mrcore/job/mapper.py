"""A map task of a `Job`: map each record, gather the pairs by key, and combine them.

Each pair is turned into bytes as it is yielded, so changing a value later changes nothing. The
bytes wait in a buffer. Whenever that is full, its pairs go through the combiner and on to the
shuffle, which partitions and sorts them. They travel as rows, each of a key and some of its
values (`arrays/pairs/rows.py`). `reducer.py` reads those rows.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from typing import Any

from mrcore.arrays.batches import Batch, Batches, slices, with_columns
from mrcore.arrays.pairs import loops, rows
from mrcore.arrays.pairs.records import to_batches_quickly
from mrcore.arrays.python import to_records
from mrcore.engine.attempt import counted, current, tally
from mrcore.engine.plan.steps import Task
from mrcore.job.functions import batch_bytes
from mrcore.job.methods import Combine, Map, Pair, Teardown, each_key
from mrcore.job.purity import follows_values_alone
from mrcore.job.template import Template

_SMALL_BUFFER = 1 << 20
"""This fits a core's cache. A larger buffer pays only for a combiner, or once keys repeat."""


def map_task(template: Template, task: Task, batches: Batches) -> Batches:
    def work(job: Any, batches: Batches) -> Batches:
        return Mapper(template, job, task).run(batches)

    return template.attempt("map", work, batches)


class Mapper:
    """One attempt at a map task, with its own copy of the job."""

    def __init__(self, template: Template, job: Any, task: Task) -> None:
        self.template, self.job, self.task = template, job, task
        self.pickling = template.pickling

    def run(self, batches: Batches) -> Batches:
        """Call `map` for each record and then `teardown`, and send on the pairs that they yield."""
        if current().mappers:  # the records come straight from a reducer, and no reader counts them
            batches = counted("MAP_INPUT_RECORDS", batches)
        records = itertools.chain.from_iterable(map(to_records, batches))
        mapper, teardown = Map(self.job, self.task), Teardown(self.job, "map")
        with mapper.calls(records) as mapped, teardown.calls([()]) as last:
            pairs = iter(current().tap(self, itertools.chain(mapped, last)))
            if self.template.has_reducers:
                yield from self.send_to_reducers(pairs, mapper)
            else:
                yield from self.as_records(pairs)

    def send_to_reducers(self, pairs: Iterator[Pair], mapper: Map) -> Batches:
        batches = self.gather_by_key(pairs, mapper)
        if self.template.defines("combine"):
            batches = self.combine(batches)
        for batch in batches:
            yield self.with_order(batch)

    def gather_by_key(self, pairs: Iterator[Pair], mapper: Map) -> Batches:
        """A row for each key. One with many values gets several, so that no row is too large."""
        largest = min(self.task.memory // 4, 1 << 29)
        size = largest if self.template.defines("combine") else min(largest, _SMALL_BUFFER)
        is_full = True
        while is_full:
            buffer = loops.Buffer(size, largest // 64, mapper.sort_code, self.pickling.dumps)
            is_full = buffer.fill(pairs)
            gathered = rows.take_rows(buffer)
            if len(gathered) < 0.99 * rows.count_pairs(gathered):
                size = largest
            tally("MAP_OUTPUT_RECORDS", rows.count_pairs(gathered))
            tally("MAP_OUTPUT_BYTES", rows.bytes_of_pairs(gathered))
            yield from slices(gathered, batch_bytes(self.task))

    def combine(self, batches: Batches) -> Batches:
        """Replace each row's values with those that the combiner yields for them."""
        combiner, is_pure = Combine(self.job), follows_values_alone(self.job.combine)
        for batch in batches:
            asked, answers = rows.distinct_runs(batch) if is_pure else (batch, None)
            groups = combiner.groups([rows.by_row(asked)], self.pickling)
            with combiner.calls(groups) as combined:
                fewer = rows.with_values(batch, combined, answers, self.pickling)
            if len(fewer) == len(batch) > 0:
                combiner.check(*(rows.last_pair(each, self.pickling) for each in (batch, fewer)))
            tally("COMBINE_INPUT_RECORDS", rows.count_pairs(batch))
            tally("COMBINE_OUTPUT_RECORDS", rows.count_pairs(fewer))
            yield fewer

    def with_order(self, batch: Batch) -> Batch:
        """Apply `sort_key` and `group_key`. The shuffle sorts by `group`, and then by `order`."""
        sorts, groups = self.template.defines("sort_key"), self.template.defines("group_key")
        if not sorts and not groups:
            return batch
        keys, order = rows.unpacked(batch["key"], self.pickling), batch["group"]
        if sorts:  # where the sort keys are equal, the keys themselves decide
            order = rows.joined(rows.sort_codes(each_key(self.job.sort_key, keys)), order)
        if not groups:
            return with_columns(batch, {"group": order})
        group_keys = each_key(self.job.group_key, keys)
        group = rows.sort_codes(group_keys)
        columns = {
            "group": group,
            "order": rows.within_groups(order, group),
            "key": rows.packed(group_keys, self.pickling),
        }
        if self.template.defines("partition"):
            columns["whole key"] = batch["key"]
        return with_columns(batch, columns)

    def as_records(self, pairs: Iterator[Pair]) -> Batches:
        """With `partitions = 0`, the pairs are the job's result."""
        records = ({"key": key, "value": value} for key, value in pairs)
        size, types = batch_bytes(self.task), self.template.types
        batches = to_batches_quickly(records, size, types, self.job.map)
        return counted("MAP_OUTPUT_RECORDS", batches) if current().mappers else batches
