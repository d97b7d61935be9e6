"""From each relation to a dataset. This is where a statement becomes a pattern."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from typing import NamedTuple

import pyarrow.compute as pc

import mrcore as mr
from mrcore import plan
from mrpatterns import filtering, joins, organization
from mrpatterns.pig.functions.containers import spliced
from mrpatterns.pig.logical import nodes
from mrpatterns.pig.logical.nodes import Relation
from mrpatterns.pig.physical import files, formats, grouping, lines
from mrpatterns.pig.physical.evaluation import Evaluator
from mrpatterns.pig.physical.lines import only
from mrpatterns.pig.terms import core, operators
from mrpatterns.pig.terms.core import Column, Term
from mrpatterns.pig.values.ordering import sorts_as_integer
from mrpatterns.pig.values.python import as_tuples, to_values
from mrpatterns.pig.values.types import Type
from mrpatterns.pig.values.writing import text_of

_JOINS = {
    **dict.fromkeys(["hash", "default"], joins.ReduceSideJoin),
    **dict.fromkeys(["replicated", "repl"], joins.ReplicatedJoin),
    **dict.fromkeys(["merge", "merge-sparse"], joins.CompositeJoin),
    "skewed": joins.SkewJoin,
    "bloom": joins.BloomJoin,
}


class _Side(NamedTuple):
    """An input of a join, whose columns have names that no other input has."""

    dataset: mr.Dataset
    columns: list[Column]
    keys: list[str]


def read(load: nodes.Load) -> mr.Dataset:
    return formats.load(list(map(files.readable, load.paths)), load.storage, load.type)


class Translation:
    """Each relation is translated once, so all its users share one dataset and one scan."""

    def __init__(self, load: Callable[[nodes.Load], mr.Dataset] = read) -> None:
        self.patterns: dict[Relation, str] = {}
        """What each relation became, where that is a pattern of the catalog."""
        self.evaluator = Evaluator(self.dataset)
        self._read = load
        self._datasets: dict[Relation, mr.Dataset] = {}
        self._absorbing: set[Relation] = set()
        """The relations that replace their input's pattern, as a LIMIT replaces an ORDER's sort."""

    def dataset(self, relation: Relation) -> mr.Dataset:
        if relation not in self._datasets:
            for each in nodes.lineage(relation):  # in order, so that a long script cannot recurse
                if each not in self._datasets:
                    self._datasets[each] = self._translate(each)
        return self._datasets[relation]

    def patterns_of(self, relation: Relation) -> dict[Relation, str]:
        """The patterns that a relation's dataset really runs."""
        used, waiting = set(), [relation]
        while waiting:
            if (each := waiting.pop()) not in used:
                used.add(each)
                needs = each.needs()
                if each in self._absorbing:
                    needs = needs[1:] + needs[0].needs()
                waiting += needs
        ordered = [each for each in nodes.lineage(relation) if each in used]
        return {each: self.patterns[each] for each in ordered if each in self.patterns}

    def _translate(self, relation: Relation) -> mr.Dataset:
        """Call the method that is named after the relation's class, with the inputs' datasets."""
        method: Callable[..., mr.Dataset] = getattr(self, f"_{type(relation).__name__.lower()}")
        with relation.blamed():
            return method(relation, *(self._datasets[each] for each in relation.inputs))

    def _apply(self, relation: Relation, pattern: mr.Pattern, *inputs: mr.Dataset) -> mr.Dataset:
        self.patterns[relation] = type(pattern).__name__
        return pattern(*inputs)

    def _load(self, load: nodes.Load) -> mr.Dataset:
        return self._read(load)

    def _foreach(self, foreach: nodes.ForEach, dataset: mr.Dataset) -> mr.Dataset:
        if isinstance(group := foreach.inputs[0], nodes.Group):
            summaries = grouping.Summaries(group, foreach.generate)
            if summaries.generate:
                self.patterns[foreach] = summaries.title
                self._absorbing.add(foreach)
                return summaries.dataset(self.evaluator, self._datasets[group.inputs[0]])
        return self.evaluator.generate(dataset, foreach.generate)

    def _group(self, group: nodes.Group, *inputs: mr.Dataset) -> mr.Dataset:
        self.patterns[group] = "Collect"
        return grouping.collected(self.evaluator, group, inputs)

    def _filter(self, filter: nodes.Filter, dataset: mr.Dataset) -> mr.Dataset:
        dataset, test = self.evaluator.condition(dataset, filter.condition, "is kept")
        return only(self._apply(filter, filtering.Filter(test), dataset), filter.type.columns)

    def _split(self, split: nodes.Split, dataset: mr.Dataset) -> mr.Dataset:
        bins = {}
        for name, condition in zip(split.names, split.conditions, strict=True):
            dataset, test = self.evaluator.condition(dataset, condition, f"is in {name}")
            bins[name] = test.renamed({"bin": "own bin"})
        if "bin" in split.type.columns:  # the pattern makes a field of that name
            dataset = dataset.rename({"bin": "own bin"})
        return self._apply(split, organization.Binning(bins), dataset)

    def _branch(self, branch: nodes.Branch, binned: mr.Dataset) -> mr.Dataset:
        dataset = binned.filter(mr.field("bin") == branch.name).drop("bin")
        if "bin" in branch.type.columns:
            dataset = dataset.rename({"own bin": "bin"})
        return only(dataset, branch.type.columns)

    def _assert(self, check: nodes.Assert, dataset: mr.Dataset) -> mr.Dataset:
        dataset = self.evaluator.add(dataset, {"it holds": operators.is_true(check.condition)})
        assert check.statement is not None
        failure = f"The ASSERT at {check.statement.file}, line {check.statement.line} fails for"
        step = functools.partial(_checked, check.type, failure, check.message)
        checked = plan.map_partitions(step, dataset, name="ASSERT", python=False)
        return checked.select(*check.type.columns)

    def _union(self, union: nodes.Union, first: mr.Dataset, *others: mr.Dataset) -> mr.Dataset:
        return first.union(*others)

    def _distinct(self, distinct: nodes.Distinct, dataset: mr.Dataset) -> mr.Dataset:
        keys = {}
        for column in core.columns_of(distinct.type):
            is_plain = not operators.has_several_forms(column.type)
            keys[column.name if is_plain else f"{column.name} as a key"] = operators.as_key(column)
        keyed = self.evaluator.add(dataset, keys)
        unique = self._apply(distinct, filtering.Distinct(list(keys)), keyed)
        return only(unique, distinct.type.columns)

    def _sample(self, sample: nodes.Sample, dataset: mr.Dataset) -> mr.Dataset:
        def drawn(fraction: float) -> mr.Dataset:
            return dataset | filtering.Sample(min(max(fraction, 0), 1), seed=sample.seed)

        self.patterns[sample] = "Sample"
        return self.evaluator.with_value(sample.fraction, drawn, like=drawn(0))

    # Sorting

    def _keyed(
        self, dataset: mr.Dataset, terms: Sequence[Term], reverse: Sequence[bool]
    ) -> tuple[mr.Dataset, list[str]]:
        """The dataset with two columns a term, which sort in Pig's order, and their names."""
        values = {f"order {at}": term for at, term in enumerate(terms)}
        keys: dict[str, Term] = {}
        for (name, term), flag in zip(values.items(), reverse, strict=True):
            nulls, key = operators.sort_keys(Column(name, term.type), reverse=flag)
            keys |= {f"{name} nulls": nulls, name: key}
        return self.evaluator.add(dataset, values).with_fields(**keys), list(keys)

    def _order(self, order: nodes.Order, dataset: mr.Dataset) -> mr.Dataset:
        keyed, keys = self._keyed(dataset, order.keys, [False] * len(order.keys))
        descending = operators.for_both_keys(order.descending)
        pattern = organization.TotalOrderSort(keys, descending=descending)
        return self._apply(order, pattern, keyed).select(*order.type.columns)

    def _limit(self, limit: nodes.Limit, dataset: mr.Dataset) -> mr.Dataset:
        order = limit.inputs[0]
        best = self._top_k(order) if isinstance(order, nodes.Order) else None
        if best:
            self.patterns[limit] = "TopK"
            self._absorbing.add(limit)

        def first(count: float) -> mr.Dataset:
            return (best or dataset.limit)(max(int(count), 0))

        return self.evaluator.with_value(limit.count, first, like=first(1))

    def _top_k(self, order: nodes.Order) -> Callable[[int], mr.Dataset] | None:
        """From a count to that many first records, with no full sort. None if TopK cannot do it.

        TopK sorts all its fields in one direction. A number can be negated to fit that, but text
        cannot.
        """
        pairs = zip(order.keys, order.descending, strict=True)
        of_text = {descending for key, descending in pairs if not sorts_as_integer(key.type)}
        if len(of_text) > 1:
            return None
        largest = of_text.pop() if of_text else order.descending[0]
        reverse = [descending != largest for descending in order.descending]
        keyed, keys = self._keyed(self._datasets[order.inputs[0]], order.keys, reverse)

        def best(count: int) -> mr.Dataset:
            found = keyed | filtering.TopK(count, keys, smallest=not largest)
            return found.select(*order.type.columns)

        return best

    def _rank(self, rank: nodes.Rank, dataset: mr.Dataset) -> mr.Dataset:
        name = rank.type.columns[-1]
        keyed, keys = self._keyed(dataset, rank.keys, [False] * len(rank.keys))
        function = organization.Rank(rank.dense) if keys else organization.RowNumber()
        descending = operators.for_both_keys(rank.descending) if keys else False
        window = organization.Window({name: function}, order_by=keys or None, descending=descending)
        self.patterns[rank] = f"Window({type(function).__name__})"
        return window(keyed).select(*rank.type.columns)

    # Several inputs

    def _join(self, join: nodes.Join, *inputs: mr.Dataset) -> mr.Dataset:
        """More than two inputs are joined one after another, each to the key of the first."""
        sides = [self._side(join, at, dataset) for at, dataset in enumerate(inputs)]
        joined = sides[0].dataset
        for side in sides[1:]:
            pattern: mr.Pattern = joins.CartesianProduct()
            if side.keys:
                pattern = _JOINS[join.strategy](sides[0].keys, side.keys, how=join.how)
            joined = self._apply(join, pattern, joined, side.dataset)
        if join.type.fields:
            return only(joined, join.type.columns)
        tuples = [
            core.make_tuple(side.columns) if relation.type.fields else side.columns[0]
            for relation, side in zip(join.inputs, sides, strict=True)
        ]
        return self.evaluator.select(joined, core.spread(spliced(tuples)))

    def _side(self, join: nodes.Join, at: int, dataset: mr.Dataset) -> _Side:
        own = core.columns_of(join.inputs[at].type)
        if join.type.fields:
            first = sum(len(earlier.type.fields) for earlier in join.inputs[:at])
            names = dict(zip(join.inputs[at].type.columns, join.type.columns[first:], strict=False))
        else:
            names = {column.name: f"{column.name} of {at}" for column in own}
        keys: list[str] = []
        computed: dict[str, Term] = {}
        for number, key in enumerate(map(operators.as_key, join.keys[at])):
            if type(key) is Column and names[key.name] not in keys:
                keys.append(names[key.name])
            else:
                keys.append(f"key {number} of {at}")
                computed[keys[-1]] = key
        dataset = only(self.evaluator.add(dataset, computed), [*names, *computed]).rename(names)
        return _Side(dataset, [Column(names[column.name], column.type) for column in own], keys)

    def _stream(self, stream: nodes.Stream, dataset: mr.Dataset) -> mr.Dataset:
        program = stream.program
        line = lines.line_of(stream.inputs[0].type, program.stdin.delimiter)
        fed = lines.broken_at_line_feeds(self.evaluator.select(dataset, {"line": line}))
        # No line holds this separator, so each is a key, and comes back whole.
        whole = {
            "stream.map.output.field.separator": "\n",
            "mapreduce.output.textoutputformat.separator": "",
        }
        command = ["bash", "-c", f'PATH="$PATH:."; {program.command}']
        pattern = mr.Streaming(command, "NONE", properties=whole, files=program.files)
        return formats.records(self._apply(stream, pattern, fed), program.stdout, stream.type)


def _checked(
    type: Type, failure: str, message: str, task: plan.Task, batches: plan.Batches
) -> plan.Batches:
    for batch in batches:
        if batch["it holds"].false_count:
            bad = batch.filter(pc.invert(batch["it holds"]))[:1]
            (record,) = to_values(as_tuples(type, *(bad[name] for name in type.columns)), type)
            raise mr.Error(f"{failure} {text_of(record)}. {message}".strip())
        yield batch
