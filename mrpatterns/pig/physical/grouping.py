"""GROUP and COGROUP: with combiners if the bags are only summarised, and else with whole bags."""

from __future__ import annotations

import functools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import pyarrow.compute as pc

import mrcore as mr
from mrpatterns import summarization
from mrpatterns.pig.functions.aggregates import Aggregate
from mrpatterns.pig.logical.nodes import Group
from mrpatterns.pig.physical.evaluation import Evaluator
from mrpatterns.pig.terms import bags, core, operators
from mrpatterns.pig.terms.bags import Generate
from mrpatterns.pig.terms.core import Choice, Column, Literal, Term
from mrpatterns.pig.values.types import INT, Field, bag_of, tuple_of

_COLLECT = {"bag": summarization.Collect("tuple")}


def _key_columns(keys: Sequence[Term]) -> dict[str, Term]:
    return {f"group {at}": key for at, key in enumerate(keys)}


def _whole_key(group: Group) -> Term:
    """The field `group`, from the columns that the patterns grouped by."""
    named = _key_columns(group.keys[0])
    parts = [Column(name, key.type).called(key.alias) for name, key in named.items()]
    return parts[0] if len(parts) == 1 else core.make_tuple(parts)


def _by_key(
    dataset: mr.Dataset, keys: Mapping[str, Term], aggregators: Mapping[str, mr.Aggregator]
) -> mr.Dataset:
    """A record for each key. Where equal keys may be written differently, one form is kept."""
    varied = {name: key.type for name, key in keys.items() if operators.has_several_forms(key.type)}
    aggregators = dict(aggregators)
    for name, type in varied.items():
        key, as_written = Column(name, type), f"{name} as written"
        dataset = dataset.with_fields(**{name: operators.as_key(key), as_written: key})
        aggregators[name] = summarization.MinMaxCount(as_written)
    groups = dataset | summarization.Summarize(aggregators, by=list(keys))
    if not varied:
        return groups
    return groups.drop(*varied).rename({f"{name}_min": name for name in varied})


def collected(evaluator: Evaluator, group: Group, inputs: Sequence[mr.Dataset]) -> mr.Dataset:
    """A record for each key, with its bags."""
    if len(inputs) > 1:
        return _cogrouped(evaluator, group, inputs)
    keys, (key_name, bag_name) = _key_columns(group.keys[0]), group.type.columns
    tuples = evaluator.select(inputs[0], keys | {"tuple": core.whole_record(group.inputs[0].type)})
    grouped = _by_key(tuples, keys, _COLLECT)
    bag = Column("bag_values", group.type.fields[1].type)
    return evaluator.select(grouped, {key_name: _whole_key(group), bag_name: bag})


def _cogrouped(evaluator: Evaluator, group: Group, inputs: Sequence[mr.Dataset]) -> mr.Dataset:
    """The textbook's way: tag each record with its input, group them all, and sort them out.

    The tag is the place of the record in a tuple whose other places are null.
    """
    tagged_type = tuple_of(Field(f"input {at}", each.type) for at, each in enumerate(group.inputs))
    tagged = []
    for at, dataset in enumerate(inputs):
        places: list[Term] = [
            Literal(None, field.type).called(field.name) for field in tagged_type.fields
        ]
        places[at] = core.whole_record(group.inputs[at].type).called(places[at].alias)
        # Null keys make a group for each input.
        has_null = operators.Logic("OR", *map(operators.is_null, group.keys[at]))
        apart = Choice(has_null, Literal(at, INT), Literal(-1, INT))
        keys = _key_columns(group.keys[at]) | {"nulls of": apart}
        tagged.append(evaluator.select(dataset, keys | {"tuple": core.make_tuple(places)}))
    grouped = _by_key(tagged[0].union(*tagged[1:]), keys, _COLLECT)
    everything = Column("bag_values", bag_of(tagged_type.fields))
    columns = [_whole_key(group)]
    for place in core.columns_of(tagged_type):
        own = bags.Filtered(everything, [operators.not_(operators.is_null(place))], {})
        columns.append(bags.Generated(own, Generate(place.type, core.spread(place)), {}))
    return evaluator.select(grouped, dict(zip(group.type.columns, columns, strict=True)))


@dataclass(frozen=True, eq=False)
class _Tuples:
    """The tuples of a bag, as terms of the records that were grouped."""

    columns: Mapping[str, Term]
    conditions: Sequence[Term] = ()
    distinct: bool = False

    def term(self, inner: Term) -> Term:
        return inner.rewritten(lambda t: self.columns[t.name] if isinstance(t, Column) else None)


class Summaries:
    """A FOREACH over a GROUP, rewritten to use combiners. `generate` is None if it cannot be."""

    def __init__(self, group: Group, generate: Generate) -> None:
        self._group = group
        self._values: dict[str, Term] = {}
        self.aggregators: dict[str, mr.Aggregator] = {}
        first = generate.values or generate.columns
        terms = {name: term.rewritten(self._summarised) for name, term in first.items()}
        uses_bags = any(term.fields & {*group.type.columns[1:]} for term in terms.values())
        self.generate: Generate | None = None
        if len(group.inputs) == 1 and not uses_bags:
            if generate.values:
                self.generate = replace(generate, values=terms)
            else:
                self.generate = replace(generate, columns=terms)

    @property
    def title(self) -> str:
        names = dict.fromkeys(type(each).__name__ for each in self.aggregators.values())
        return f"Summarize({', '.join(names or ['Count'])})"

    def dataset(self, evaluator: Evaluator, records: mr.Dataset) -> mr.Dataset:
        assert self.generate is not None
        keys = _key_columns(self._group.keys[0])
        aggregators = self.aggregators or {"records": summarization.Count()}
        mapped = evaluator.select(records, keys | self._values)
        return evaluator.generate(_by_key(mapped, keys, aggregators), self.generate)

    def _summarised(self, term: Term) -> Term | None:
        if type(term) is Column and term.name == self._group.type.columns[0]:
            return _whole_key(self._group)
        if not isinstance(term, Aggregate) or not (tuples := self._tuples(term.operands[0])):
            return None
        (value,) = tuples.columns.values()
        if tuples.conditions:  # what a nested FILTER drops becomes null, which summaries skip
            wanted = operators.Logic("AND", *tuples.conditions)
            value = Choice(wanted, value, Literal(None, value.type))
        label = f"{term.name} {len(self.aggregators)}"
        name = f"{term.operands[0].type.fields[0].name or 'value'} for {label}"
        aggregator: mr.Aggregator
        if tuples.distinct:
            if term.name != "COUNT":
                return None
            aggregator, result = summarization.CountDistinct(name), "count"
        elif isinstance(value, Literal) and value.value is not None and term.name == "COUNT_STAR":
            aggregator, result = summarization.Count(), "count"
        elif term.name.startswith("COUNT"):
            value = operators.not_(operators.is_null(value))
            aggregator, result = summarization.Sum(name), "sum"
        elif term.name == "SUM":
            aggregator, result = summarization.Sum(name), "sum"
        elif term.name == "AVG":
            aggregator, result = summarization.Average(name), "mean"
        else:
            aggregator, result = summarization.MinMaxCount(name), term.name.lower()
        self._values[name], self.aggregators[label] = value, aggregator
        # A combiner widens its input, so the least of some ints must be cast back from a long.
        column = Column(f"{label}_{result}", term.type)
        narrowed = functools.partial(pc.cast, target_type=term.type.arrow)
        return core.Call(term.name, narrowed, term.type, column)

    def _tuples(self, bag: Term) -> _Tuples | None:
        """None unless each tuple of the bag can be worked out from one record alone."""
        if type(bag) is Column and bag.name == self._group.type.columns[1]:
            return _Tuples({c.name: c for c in core.columns_of(self._group.inputs[0].type)})
        if not isinstance(bag, bags.OverBag) or bag.outer_names:
            return None
        if not (tuples := self._tuples(bag.operands[0])):
            return None
        if isinstance(bag, bags.Ordered):
            return tuples
        if isinstance(bag, bags.Deduplicated):
            return replace(tuples, distinct=True) if len(tuples.columns) == 1 else None
        if isinstance(bag, bags.Generated) and not bag.generate.values:
            terms = bag.generate.columns
            if tuples.distinct and [type(term) for term in terms.values()] != [Column]:
                return None
            return replace(tuples, columns={name: tuples.term(t) for name, t in terms.items()})
        if isinstance(bag, bags.Filtered) and bags.PLACE not in bag.inner[0].fields:
            return replace(tuples, conditions=[*tuples.conditions, tuples.term(bag.inner[0])])
        return None
