"""Several summaries side by side, from one scan."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import mrcore as mr
from mrcore.plan import Batch, Groups, Members, batch_of, field_names, zip_records
from mrpatterns._common import check_names

_NAME_THEM = 'Give one a name=, or pass a dict, such as {"all": Count(), "x": Average("x")}.'


@dataclass(frozen=True)
class Summarize(mr.Aggregator):
    """The fields of several aggregators for each group, side by side.

    Aggregators side by side are an aggregator: its state is all their states, and each phase runs
    the same phase of every one.

    >>> from mrpatterns.summarization import Average, Count
    >>> posts = mr.from_records([{"user": 1, "score": 5}, {"user": 1, "score": 2}])
    >>> (posts | Summarize([Count(name="posts"), Average("score")], by="user")).collect()
    [{'user': 1, 'posts': 2, 'mean': 3.5, 'count': 2}]
    >>> (posts | Summarize({"posts": Count(), "score": Average("score")}, by="user")).collect()
    [{'user': 1, 'posts_count': 2, 'score_mean': 3.5, 'score_count': 2}]

    Args:
        summaries: Aggregators, such as `Count` or `Average`. In a list, each field keeps its own
            name. In a dict from names to aggregators, each field is named `name_field`.
        by: The field to group by, or a list of them. By default, all records are one group.

    Cost: the input is read once, and the summaries share one state and one shuffle. A summary whose
    state is many records, such as `Median`, has a shuffle of its own to the same reducers.

    See also: `merge_jobs` shares one scan among jobs with different keys.

    SQL: `SELECT user, COUNT(*), AVG(score), COUNT(score) FROM posts GROUP BY user`

    Pig: `FOREACH (GROUP posts BY user) GENERATE group, COUNT_STAR(posts), AVG(posts.score),
    COUNT(posts.score)`
    """

    summaries: Mapping[str, mr.Aggregator] | Sequence[mr.Aggregator]

    def __post_init__(self) -> None:
        given = self.summaries
        if not isinstance(given, Mapping | list | tuple) or not given:
            raise ValueError('Summarize takes a list or a dict, such as [Count(), Sum("score")].')
        copy = dict(given) if isinstance(given, Mapping) else list(given)
        object.__setattr__(self, "summaries", copy)
        keys = check_names("by", self.by, required=False)
        for name, summary in self._named.items():
            if not isinstance(name, str):
                raise TypeError(f"The name of a summary must be text, not {name!r}.")
            if not isinstance(summary, mr.Aggregator):
                raise TypeError(
                    f"Each summary must be an aggregator, such as Count(): {summary!r}."
                )
            if field_names(summary.by) not in ((), keys):
                raise ValueError(f"Give `by` to Summarize, and not to its summary {summary!r}.")

    def expand(self, dataset: mr.Dataset) -> mr.Dataset:
        results = [super().expand(dataset)] if self._together else []
        # Under another name, a key such as "count" cannot clash with a summary's own field.
        keys = {f"by {name}": mr.field(name) for name in field_names(self.by)}
        keyed = dataset.with_fields(**keys) if keys and self._apart else dataset
        results += [keyed | summary.grouped_by(list(keys)) for summary in self._apart.values()]
        # Every result has the same keys in the same order.
        return zip_records(self._side_by_side, *results, name="Summarize.fields")

    @property
    def python(self) -> bool:  # type: ignore[override]
        return any(summary.python for summary in self._together.values())

    @property
    def has_map_groups(self) -> bool:
        return super().has_map_groups and any(s.has_map_groups for s in self._together.values())

    def reads(self) -> list[str] | None:
        each = [summary.reads() for summary in self._together.values()]
        return None if None in each else [name for names in each for name in field_names(names)]

    def compares(self) -> list[str]:
        return [name for summary in self._together.values() for name in summary.compares()]

    def map(self, batch: Batch) -> dict[str, Any]:
        return self._each(lambda name, summary: summary.map(batch))

    def map_groups(self, groups: Members) -> dict[str, Any] | None:
        states = {name: _in_mapper(summary, groups) for name, summary in self._together.items()}
        if any(state is None for state in states.values()):
            return None
        return self._each(lambda name, summary: states[name] or {})

    def combine(self, groups: Groups) -> dict[str, Any]:
        return self._each(lambda name, summary: summary.combine(_state_of(name, groups)))

    def reduce(self, groups: Groups) -> dict[str, Any]:
        return self._each(lambda name, summary: summary.reduce(_state_of(name, groups)))

    def _each(self, phase: Callable[[str, mr.Aggregator], Mapping[str, Any]]) -> dict[str, Any]:
        """What a phase gives for each summary, with each field as `name.field`."""
        return {
            f"{name}.{field}": column
            for name, summary in self._together.items()
            for field, column in phase(name, summary).items()
        }

    @property
    def _named(self) -> Mapping[str, mr.Aggregator]:
        """The summaries by name. In a list, they are named "1", "2" and so on."""
        if isinstance(self.summaries, Mapping):
            return self.summaries
        return {str(place): summary for place, summary in enumerate(self.summaries, 1)}

    @property
    def _apart(self) -> dict[str, mr.Aggregator]:
        """The summaries that need a shuffle of their own. A dot would make `name.field` unclear."""
        return {
            name: summary
            for name, summary in self._named.items()
            if summary.within or type(summary).expand is not mr.Aggregator.expand or "." in name
        }

    @property
    def _together(self) -> dict[str, mr.Aggregator]:
        apart = self._apart
        return {name: summary for name, summary in self._named.items() if name not in apart}

    def _side_by_side(self, results: list[Batch]) -> Batch:
        """The keys, then the fields of each summary in turn, under their final names."""
        keys = field_names(self.by)
        columns = dict(zip(keys, results[0].columns, strict=False))
        results = [result.select(range(len(keys), result.num_columns)) for result in results]
        shared = results.pop(0) if self._together else batch_of({})
        apart = dict(zip(self._apart, results, strict=True))
        has_names = isinstance(self.summaries, Mapping)
        for name in self._named:
            result = apart[name] if name in apart else _part_of(name, shared)
            for field in result.schema.names:
                if (full := f"{name}_{field}" if has_names else field) in columns:
                    advice = f"Rename {name!r}." if has_names else _NAME_THEM
                    raise mr.Error(f"Summarize makes a second field {full!r}. {advice}")
                columns[full] = result[field]
        return batch_of(columns)


def _in_mapper(summary: mr.Aggregator, groups: Members) -> Mapping[str, Any] | None:
    """The state of each group, by the summary's own shortcut or else by its `map` and `combine`."""
    if summary.has_map_groups:
        return summary.map_groups(groups)
    fields = groups.fields if summary.reads() is None else field_names(summary.reads())
    records = batch_of({name: groups[name] for name in fields}, len(groups.ids))
    return summary.combine(groups.with_values(summary.map(records)))


def _state_of(name: str, groups: Groups) -> Groups:
    return groups.select(_fields_of(name, [f for f in groups.fields if f not in groups.by]))


def _part_of(name: str, batch: Batch) -> Batch:
    fields = _fields_of(name, batch.schema.names)
    return batch_of({own: batch[full] for full, own in fields.items()})


def _fields_of(name: str, fields: list[str]) -> dict[str, str]:
    """The fields of one summary, each with the name that the summary knows it by."""
    return {full: full[len(name) + 1 :] for full in fields if full.startswith(f"{name}.")}
