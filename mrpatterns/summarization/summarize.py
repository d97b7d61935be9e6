"""Several summaries side by side, from one scan."""

from __future__ import annotations

import copy
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

import mrcore as mr
from mrcore.plan import Batch, Batches, Groups, Task, batch_of, field_names, map_partitions
from mrpatterns._common import check_names


@dataclass(frozen=True)
class Summarize(mr.Pattern):
    """The fields of several aggregators for each group, each named `name_field`.

    >>> from mrpatterns.summarization import Average, Count
    >>> posts = mr.from_records([{"user": 1, "score": 5}, {"user": 1, "score": 2}])
    >>> (posts | Summarize({"posts": Count(), "score": Average("score")}, by="user")).collect()
    [{'user': 1, 'posts_count': 2, 'score_mean': 3.5, 'score_count': 2}]

    Cost: the input is read once, and the summaries share one state and one shuffle. A summary whose
    state is many records, such as `Median`, has a shuffle of its own to the same reducers.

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
        together, apart = self._divided()
        results = [dataset | Summaries(together, by=self.by)] if together else []
        # Under another name, a key such as "count" cannot clash with a summary's own field.
        keys = {f"by {name}": mr.field(name) for name in field_names(self.by)}
        keyed = dataset.with_fields(**keys) if keys and apart else dataset
        for summary in map(copy.copy, apart.values()):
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

    def _divided(self) -> tuple[dict[int, mr.Aggregator], dict[int, mr.Aggregator]]:
        """The summaries that can share a shuffle and those that cannot, by their place."""
        numbered = dict(enumerate(self.summaries.values()))
        apart = {
            place: summary
            for place, summary in numbered.items()
            if summary.within or type(summary).expand is not mr.Aggregator.expand
        }
        return {place: numbered[place] for place in numbered if place not in apart}, apart

    def _side_by_side(self, batches: list[Batch]) -> Batch:
        keys, (together, apart) = field_names(self.by), self._divided()
        columns = dict(zip(keys, batches[0].columns, strict=False))
        own = dict(zip(apart, batches[len(batches) - len(apart) :], strict=True))
        for place, name in enumerate(self.summaries):
            if place in together:
                batch, fields = batches[0], _fields_of(place, batches[0].schema.names[len(keys) :])
            else:
                batch, fields = own[place], {f: f for f in own[place].schema.names[len(keys) :]}
            for stored, field in fields.items():
                if (full := f"{name}_{field}") in columns:
                    raise mr.Error(f"Summarize makes a second field {full!r}. Rename {name!r}.")
                columns[full] = batch[stored]
        return batch_of(columns, len(batches[0]))


@dataclass(frozen=True)
class Summaries(mr.Aggregator):
    """Several aggregators as one. Its state is all of theirs, with each field's place before it."""

    summaries: Mapping[int, mr.Aggregator]

    @property
    def python(self) -> bool:  # type: ignore[override]
        return any(summary.python for summary in self.summaries.values())

    def reads(self) -> list[str] | None:
        each = [summary.reads() for summary in self.summaries.values()]
        return None if None in each else list(dict.fromkeys(sum(map(field_names, each), ())))

    def map(self, batch: Batch) -> dict[str, Any]:
        return _named({place: summary.map(batch) for place, summary in self.summaries.items()})

    def combine(self, groups: Groups) -> dict[str, Any]:
        return _named({at: each.combine(_own(at, groups)) for at, each in self.summaries.items()})

    def reduce(self, groups: Groups) -> dict[str, Any]:
        return _named({at: each.reduce(_own(at, groups)) for at, each in self.summaries.items()})


def _named(states: Mapping[int, Mapping[str, Any]]) -> dict[str, Any]:
    return {f"{place}: {field}": state[field] for place, state in states.items() for field in state}


def _fields_of(place: int, names: Sequence[str]) -> dict[str, str]:
    """The fields that `_named` made for one summary, each with the name that the summary gave."""
    prefix = f"{place}: "
    return {name: name.removeprefix(prefix) for name in names if name.startswith(prefix)}


def _own(place: int, groups: Groups) -> Groups:
    return groups.select(_fields_of(place, groups.members.records.schema.names))
