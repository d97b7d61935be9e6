"""Several summaries side by side, from one scan."""

from __future__ import annotations

import copy
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass

import mrcore as mr
from mrcore.plan import Batch, Batches, Task, batch_of, field_names, map_partitions
from mrpatterns._common import check_names


@dataclass(frozen=True)
class Summarize(mr.Pattern):
    """The fields of several aggregators for each group, each named `name_field`.

    >>> from mrpatterns.summarization import Average, Count
    >>> posts = mr.from_records([{"user": 1, "score": 5}, {"user": 1, "score": 2}])
    >>> (posts | Summarize({"posts": Count(), "score": Average("score")}, by="user")).collect()
    [{'user': 1, 'posts_count': 2, 'score_mean': 3.5, 'score_count': 2}]

    Cost: the input is read once. Each summary shuffles what it would alone, and one reducer
    finishes them all for its keys.

    SQL: `SELECT user, COUNT(*), AVG(score), COUNT(score) FROM posts GROUP BY user`

    Pig: `FOREACH (GROUP posts BY user) GENERATE group, COUNT_STAR(posts), AVG(posts.score),
    COUNT(posts.score)`
    """

    summaries: Mapping[str, mr.Aggregator]
    _: KW_ONLY
    by: str | Sequence[str] | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.summaries, Mapping) or not self.summaries:
            raise ValueError('Summarize takes a dict of summaries, such as {"posts": Count()}.')
        keys = check_names("by", self.by, required=False)
        for name, summary in self.summaries.items():
            if not isinstance(name, str) or not isinstance(summary, mr.Aggregator):
                raise TypeError(f"{name!r} must name an aggregator, such as Count(): {summary!r}.")
            if field_names(summary.by) not in ((), keys):
                raise ValueError(f"Give `by` to Summarize, and not to its summary {name!r}.")
        object.__setattr__(self, "summaries", dict(self.summaries))

    def expand(self, dataset: mr.Dataset) -> mr.Dataset:
        # Under another name, a key such as "count" cannot clash with a summary's own field.
        keys = {f"by {name}": mr.field(name) for name in field_names(self.by)}
        keyed, results = dataset.with_fields(**keys) if keys else dataset, []
        for summary in map(copy.copy, self.summaries.values()):
            object.__setattr__(summary, "by", list(keys))
            results.append(summary(keyed))
        return map_partitions(self.reduce, *results, name="Summarize.reduce", python=False)

    def reduce(self, task: Task, *results: Batches) -> Batches:
        """Every result has the same keys in the same order, in batches that end anywhere."""
        heads = [next(result) for result in results]
        while True:
            length = min(map(len, heads))
            yield self._side_by_side([head[:length] for head in heads])
            heads = [head[length:] for head in heads]
            for index, result in enumerate(results):
                if not len(heads[index]):
                    heads[index] = next(filter(len, result), heads[index])
            if not all(map(len, heads)):
                return

    def _side_by_side(self, batches: list[Batch]) -> Batch:
        keys = field_names(self.by)
        columns = dict(zip(keys, batches[0].columns, strict=False))
        for name, batch in zip(self.summaries, batches, strict=True):
            for field in batch.schema.names[len(keys) :]:
                if (full := f"{name}_{field}") in columns:
                    raise mr.Error(f"Summarize makes a second field {full!r}. Rename {name!r}.")
                columns[full] = batch[field]
        return batch_of(columns, len(batches[0]))
