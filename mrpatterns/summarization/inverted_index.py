"""For each term, the records that have it."""

from __future__ import annotations

from dataclasses import KW_ONLY, dataclass

import numpy as np
import pyarrow.compute as pc

import mrcore as mr
from mrcore import plan
from mrcore.plan import Batch, Batches, Groups, Task
from mrpatterns.summarization._terms import Terms, check_terms, find_terms


@dataclass(frozen=True)
class InvertedIndex(mr.Pattern):
    """Each `term` of a text field, with the sorted, distinct `ids` of the records that have it.

    >>> posts = mr.from_records([{"Id": 9, "Body": "Ale, pale ale"}, {"Id": 4, "Body": "ale"}])
    >>> (posts | InvertedIndex("Body")).collect()
    [{'term': 'ale', 'ids': [4, 9]}, {'term': 'pale', 'ids': [9]}]

    Args:
        field: A field of text, or of lists.
        id: The field that identifies a record. A record in which it is null is skipped.
        terms: A regular expression, as `re.findall` reads it, or a function from a text to its
            terms, such as `wikipedia_links`. By default, the terms are the words that `WordCount`
            finds, or the items of a list.

    Cost: each mapper shuffles a list of ids for each term of a batch. One term's ids must fit in
    memory, as they are one record.

    See also: `WordCount` counts the terms, and `Grep` searches without an index.

    SQL: `SELECT term, ARRAY_AGG(DISTINCT Id ORDER BY Id) FROM terms GROUP BY term`

    Pig: `FOREACH (GROUP terms BY term) { ids = DISTINCT terms.Id; GENERATE group, ids; }`
    """

    field: str
    _: KW_ONLY
    id: str = "Id"
    terms: Terms = None

    def __post_init__(self) -> None:
        plan.field_names([self.field, self.id])
        check_terms(self.terms)

    def expand(self, dataset: mr.Dataset) -> mr.Dataset:
        python, reads = self.terms is not None, [self.field, self.id]
        lists = plan.map_partitions(
            self.map, dataset, name="InvertedIndex.map", python=python, infer=True, reads=reads
        )
        # No combiner: joining lists saves little, and would sort a common term's ids many times.
        shuffled = plan.shuffle(lists, "term")
        return plan.map_partitions(self.reduce, shuffled, name="InvertedIndex.reduce", python=False)

    def map(self, task: Task, batches: Batches) -> Batches:
        for batch in batches:
            if batch[self.id].null_count:
                batch = batch.filter(batch[self.id].is_valid())
            rows, codes, terms = find_terms(batch, self.field, self.terms).occurrences()
            ids = batch[self.id].take(plan.array(rows))
            index = _index(plan.batch_of({"term": codes, "id": ids}))
            yield plan.with_columns(index, {"term": terms.take(index["term"])})

    def reduce(self, task: Task, batches: Batches) -> Batches:
        for groups in plan.grouped(batches, ["term"]):
            codes = np.repeat(groups.ids, plan.numbers(pc.list_value_length(groups["ids"])))
            index = _index(plan.batch_of({"term": codes, "id": groups["ids"].flatten()}))
            yield plan.with_columns(index, {"term": groups.keys["term"]})


def _index(pairs: Batch) -> Batch:
    """From (term, id) pairs to each term with its sorted, distinct ids."""
    codes = plan.key_codes(pairs, ["term", "id"])
    order = plan.sort_order(codes)
    is_new_pair = np.diff(codes[order], prepend=-1) != 0
    groups = Groups(plan.take(pairs, order[is_new_pair]), ["term"])
    return plan.with_columns(groups.keys, {"ids": groups.lists("id")})
