"""Several summaries side by side, from one scan."""

from __future__ import annotations

import copy
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

import mrcore as mr
from mrcore.plan import Batch, Batches, Groups, Members, Task, batch_of, field_names, map_partitions
from mrpatterns._common import check_names


@dataclass(frozen=True)
class Summarize(mr.Pattern):
    """The fields of several aggregators for each group, each named `name_field`.

    >>> from mrpatterns.summarization import Average, Count
    >>> posts = mr.from_records([{"user": 1, "score": 5}, {"user": 1, "score": 2}])
    >>> (posts | Summarize({"posts": Count(), "score": Average("score")}, by="user")).collect()
    [{'user': 1, 'posts_count': 2, 'score_mean': 3.5, 'score_count': 2}]

    Args:
        summaries: A dict from names to aggregators, such as `Count` or `Average`. Each name becomes
            the prefix of its aggregator's fields.
        by: The field to group by, or a list of them. By default, all records are one group.

    Cost: the input is read once, and the summaries share one state and one shuffle. A summary whose
    state is many records, such as `Median`, has a shuffle of its own to the same reducers.

    See also: `merge_jobs` shares one scan among jobs with different keys.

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
        all_map_groups = all(
            type(summary).map_groups is not mr.Aggregator.map_groups
            for summary in together.values()
        )
        composed = GroupSummaries if all_map_groups else Summaries
        results = [dataset | composed(together, by=self.by)] if together else []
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

    def _divided(self) -> tuple[dict[str, mr.Aggregator], dict[str, mr.Aggregator]]:
        """The summaries that can share a shuffle, and those that cannot."""
        together, apart = {}, {}
        for name, summary in self.summaries.items():
            one_record = not summary.within and type(summary).expand is mr.Aggregator.expand
            if one_record and "." not in name:  # a dot would make `name.field` ambiguous
                together[name] = summary
            else:
                apart[name] = summary
        return together, apart

    def _side_by_side(self, results: list[Batch]) -> Batch:
        keys, (together, apart) = field_names(self.by), self._divided()
        columns = dict(zip(keys, results[0].columns, strict=False))
        results = [result.select(range(len(keys), result.num_columns)) for result in results]
        shared = results.pop(0) if together else batch_of({})
        own = dict(zip(apart, results, strict=True))
        for name in self.summaries:
            result = own[name] if name in apart else _part_of(name, shared)
            for field in result.schema.names:
                if (full := f"{name}_{field}") in columns:
                    raise mr.Error(f"Summarize makes a second field {full!r}. Rename {name!r}.")
                columns[full] = result[field]
        return batch_of(columns)


@dataclass(frozen=True)
class Summaries(mr.Aggregator):
    """Several aggregators as one. Its state is all of theirs, with each field as `name.field`."""

    summaries: Mapping[str, mr.Aggregator]

    @property
    def python(self) -> bool:  # type: ignore[override]
        return any(summary.python for summary in self.summaries.values())

    def reads(self) -> list[str] | None:
        each = [summary.reads() for summary in self.summaries.values()]
        return None if None in each else [name for names in each for name in field_names(names)]

    def map(self, batch: Batch) -> dict[str, Any]:
        return self._all(lambda name, summary: summary.map(batch))

    def combine(self, groups: Groups) -> dict[str, Any]:
        return self._all(lambda name, summary: summary.combine(_state_of(name, groups)))

    def reduce(self, groups: Groups) -> dict[str, Any]:
        return self._all(lambda name, summary: summary.reduce(_state_of(name, groups)))

    def _all(self, phase: Callable[[str, mr.Aggregator], Mapping[str, Any]]) -> dict[str, Any]:
        return {
            f"{name}.{field}": column
            for name, summary in self.summaries.items()
            for field, column in phase(name, summary).items()
        }


class GroupSummaries(Summaries):
    """The same, for aggregators that can all work out the state of whole groups at once."""

    def map_groups(self, groups: Members) -> dict[str, Any] | None:
        states = {name: summary.map_groups(groups) for name, summary in self.summaries.items()}
        if any(state is None for state in states.values()):
            return None
        return self._all(lambda name, summary: states[name] or {})


def _state_of(name: str, groups: Groups) -> Groups:
    return groups.select(_fields_of(name, groups.members.records, but=groups.by))


def _part_of(name: str, batch: Batch) -> Batch:
    return batch_of({own: batch[full] for full, own in _fields_of(name, batch).items()})


def _fields_of(name: str, batch: Batch, but: Sequence[str] = ()) -> dict[str, str]:
    """The fields of one summary, each with the name that the summary knows it by."""
    fields = [full for full in batch.schema.names if full not in but]
    return {full: full[len(name) + 1 :] for full in fields if full.startswith(f"{name}.")}
