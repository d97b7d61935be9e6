"""Steps to build random plans from, each beside its meaning in plain Python.

Every step keeps all the fields, so that any step can follow any other.
"""

import contextlib
import random
from collections.abc import Callable
from decimal import Decimal
from typing import NamedTuple

import pyarrow as pa
import pytest
from hypothesis import strategies as st

import mrcore as mr
from mrcore import field, plan
from mrcore.engine.plan import choices
from mrpatterns.filtering import Distinct, TopK
from mrpatterns.joins import BloomJoin, Join, ReduceSideJoin, ReplicatedJoin, SkewJoin, join
from mrpatterns.organization import Binning, Hierarchy, TotalOrderSort
from mrpatterns.summarization import MinMaxCount
from tests.support import comparable, key_order

CARRIED = {
    "price": pa.decimal128(9, 2),
    "at": pa.timestamp("ns"),
    "marks": pa.map_(pa.string(), pa.int32()),
}
"""Fields that no step changes, of types that Python holds least easily."""
TYPES = {"a": pa.int64(), "b": pa.int64(), "c": pa.int64(), "items": pa.list_(pa.int64())} | CARRIED

TOTAL_ORDER = ["a", "b", "c", "price", "items"]
"""Records that are equal in these fields are equal in all, since `price` decides the rest."""


def random_table(seed, size):
    draw = random.Random(seed)
    values = [None, 0, 1, 2, 3]
    columns = {name: draw.choices(values, k=size) for name in "abc"}
    columns["items"] = [draw.choices(values, k=draw.randrange(3)) for _ in range(size)]
    columns["price"] = [Decimal(n) / 4 for n in range(size)]
    columns["at"] = [10**18 + n for n in range(size)]
    columns["marks"] = [{str(n): n} if n % 3 else {} for n in range(size)]
    return pa.table(columns, pa.schema(TYPES))


class Step(NamedTuple):
    name: str
    on_datasets: Callable
    on_lists: Callable
    """Both functions take the step's input and another, earlier, one."""
    needs_order: tuple[int, ...] = ()
    """The inputs whose order decides which records come out."""
    ordered: Callable = lambda data, other: data
    """Whether the order of the output is defined, given whether that of each input is."""


class Plan(NamedTuple):
    """A dataset, and the records that it must have."""

    dataset: mr.Dataset
    records: list
    ordered: bool = True

    def in_order(self):
        if self.ordered:
            return self
        return Plan(self.dataset | TotalOrderSort(TOTAL_ORDER), ordered_by(self.records))

    def then(self, step, other):
        data = self.in_order() if 0 in step.needs_order else self
        other = other.in_order() if 1 in step.needs_order else other
        return Plan(
            step.on_datasets(data.dataset, other.dataset),
            step.on_lists(data.records, other.records),
            step.ordered(data.ordered, other.ordered),
        )


def unordered(data, other):
    return False


def ordered_by(records, fields=TOTAL_ORDER):
    return sorted(records, key=lambda record: key_order([record[name] for name in fields]))


def descending(records, name):
    return sorted(records, key=lambda record: (record[name] is None, -(record[name] or 0)))


def groups(records, fields):
    found = {}
    for record in records:
        found.setdefault(comparable([record[name] for name in fields]), []).append(record)
    return list(found.values())


def where(name, condition, keeps):
    return Step(
        name,
        lambda data, other: data.filter(condition),
        lambda data, other: list(filter(keeps, data)),
    )


def where_computed():
    def on_datasets(data, other):
        made = data.with_fields(c=field("b").fill_null(3), b=field("a"))
        return made.filter((field("c") > 1) & field("b").is_not_null())

    def on_lists(data, other):
        made = [r | {"c": 3 if r["b"] is None else r["b"], "b": r["a"]} for r in data]
        return [r for r in made if r["c"] > 1 and r["b"] is not None]

    return Step("movable filter on computed fields", on_datasets, on_lists)


def each(name, on_dataset, on_record=lambda record: [record]):
    """A step that makes some records of each record."""
    return Step(
        name,
        lambda data, other: on_dataset(data),
        lambda data, other: [made for record in data for made in on_record(record)],
    )


def counting(name):
    return lambda record: mr.increment("calls", name) is None and record.get("a") != 2


def joined(strategy, how, *on):
    """Each record takes `c` from its matches among the first four of the other input."""

    def on_datasets(data, other):
        both = strategy(list(on), how=how)(data, other.drop("items").limit(4))
        return both.select("a", "b", "items", "c_right", *CARRIED).rename({"c_right": "c"})

    def match(left, right):
        return all(left[name] is not None and left[name] == right[name] for name in on)

    def on_lists(data, other):
        rights = other[:4]
        made = [left | {"c": right["c"]} for left in data for right in rights if match(left, right)]
        if how in ("left", "full"):
            made += [left | {"c": None} for left in data if not any(match(left, r) for r in rights)]
        if how in ("right", "full"):
            alone = [right for right in rights if not any(match(left, right) for left in data)]
            made += [dict.fromkeys(TYPES) | {name: r[name] for name in (*on, "c")} for r in alone]
        return made

    return Step(f"{how} {strategy.__name__} on {on[0]}", on_datasets, on_lists, (1,), unordered)


def matched(how, on, name=None, condition=None, keeps=None):
    """A `Join` with all of the other input, so that filters and keys can reach the sources.

    The result has `c` from the right. A condition, which may read both sides, is tested before.
    """

    def on_datasets(data, other):
        both = Join(on, how=how)(data, other)
        both = both if condition is None else both.filter(condition)
        return (
            both if how in ("semi", "anti") else both.with_fields(c=field("c_right")).select(*TYPES)
        )

    def on_lists(data, other):
        def match(left, right):
            return all(left[name] is not None and left[name] == right[name] for name in on)

        if how in ("semi", "anti"):
            return [a for a in data if any(match(a, b) for b in other) == (how == "semi")]
        nulls = dict.fromkeys(TYPES)
        pairs = [(a, b) for a in data for b in other if match(a, b)]
        if how == "left":
            pairs += [(a, nulls) for a in data if not any(match(a, b) for b in other)]
        if how == "right":
            alone = [b for b in other if not any(match(a, b) for a in data)]
            pairs += [(nulls | {name: b[name] for name in on}, b) for b in alone]
        return [a | {"c": b["c"]} for a, b in pairs if keeps is None or keeps(a, b)]

    return Step(f"{how} Join of all on {on[0]}, {name}", on_datasets, on_lists, ordered=unordered)


BOTH_SIDES = {
    "then an and": (
        (field("b") < 3) & (field("c_right") > 0) & (field("b") + field("c_right") != 2),
        lambda a, b: a["b"] in (0, 1, 2) and (b["c"] or 0) > 0 and a["b"] + b["c"] != 2,
    ),
    "then an or": (
        (field("b") == 1) & field("c_right").is_null() | (field("c") > 0) & (field("b_right") < 3),
        lambda a, b: (
            (a["b"] == 1 and b["c"] is None) or ((a["c"] or 0) > 0 and b["b"] in (0, 1, 2))
        ),
    ),
    "then an or that implies nothing of one side": (
        (field("b") == 1) & (field("c_right") == 2) | field("c").is_null(),
        lambda a, b: (a["b"] == 1 and b["c"] == 2) or a["c"] is None,
    ),
}


def summarized(data, other):
    summary = data | MinMaxCount("b", by=["a", *CARRIED])
    return summary.rename({"min": "b", "count": "c"}).drop("max").with_fields(items=[1, 2])


def summarized_lists(data, other):
    made = []
    for group in groups(data, ["a", *CARRIED]):
        values = [record["b"] for record in group if record["b"] is not None]
        made.append(group[0] | {"b": min(values, default=None), "c": len(values), "items": [1, 2]})
    return made


def nested(data, other):
    parents = Hierarchy("kids", "a", "b", order_by="c")(data, other.select("b", "c").limit(6))
    return parents.map(
        lambda r: {name: r[name] for name in TYPES} | {"items": [kid["c"] for kid in r["kids"]]},
        types=TYPES,
    )


def nested_lists(data, other):
    kids = [kid for kid in ordered_by(other[:6], ["c"]) if kid["b"] is not None]
    return [r | {"items": [kid["c"] for kid in kids if kid["b"] == r["a"]]} for r in data]


def sparse(data, other):
    """Records that lack their null fields, then one that has them all."""
    lacking = data.map(lambda record: {n: v for n, v in record.items() if v is not None})
    return lacking.union(other.limit(1))


def binned(data, other):
    bins = data | Binning({"1": field("a") > 0, "2": field("b") > 1}, default="3")
    return bins.with_fields(c=field("bin").cast(int)).drop("bin")


def binned_lists(data, other):
    def bins(record):
        return [1] * ((record["a"] or 0) > 0) + [2] * ((record["b"] or 0) > 1) or [3]

    return [record | {"c": number} for record in data for number in bins(record)]


def top_two_lists(data, other):
    return [record for group in groups(descending(data, "c"), ["b"]) for record in group[:2]]


STEPS = [
    where("movable filter on a", field("a") > 0, lambda r: (r["a"] or 0) > 0),
    where(
        "movable filter on nulls",
        field("b").is_null() | (field("c") != 1),
        lambda r: r["b"] is None or r["c"] not in (None, 1),
    ),
    where("movable filter on c", field("c") == 1, lambda r: r["c"] == 1),
    where("movable filter on b", field("b") >= 2, lambda r: (r["b"] or 0) >= 2),
    where(
        "movable filter of parts",
        (field("a") != 3) & (field("b") + 1 > 1) & field("c").is_not_null(),
        lambda r: r["a"] not in (None, 3) and (r["b"] or 0) > 0 and r["c"] is not None,
    ),
    where("filter that may fail", 6 // (field("b") + 1) > 2, lambda r: r["b"] in (0, 1)),
    where("filter in Python", counting("filter"), lambda r: r["a"] != 2),
    each(
        "with_fields",
        lambda data: data.with_fields(a=field("b") + 1),
        lambda r: [r | {"a": None if r["b"] is None else r["b"] + 1}],
    ),
    where_computed(),
    each("unused field", lambda data: data.with_fields(x=counting("value")).drop("x")),
    each(
        "rename",
        lambda data: data.rename({"a": "b", "b": "a"}),
        lambda r: [r | {"a": r["b"], "b": r["a"]}],
    ),
    each("select", lambda data: data.select(*reversed(TYPES))),
    each(
        "explode",
        lambda data: data.with_fields(c=field("items")).explode("c", keep_empty=True),
        lambda r: [r | {"c": item} for item in r["items"] or [None]],
    ),
    each(
        "map with types",
        lambda data: data.map(lambda record: record | {"b": 1}, types=TYPES),
        lambda r: [r | {"b": 1}],
    ),
    each("map", lambda data: data.map(lambda record: record)),
    Step(
        "union",
        lambda data, other: data.union(other),
        lambda data, other: data + other,
        ordered=lambda data, other: data and other,
    ),
    Step("sparse", sparse, lambda data, other: data + other[:1], needs_order=(1,)),
    Step("limit", lambda data, other: data.limit(5), lambda data, other: data[:5], (0,)),
    Step(
        "position",
        lambda data, other: plan.with_position(data, "c"),
        lambda data, other: [record | {"c": at} for at, record in enumerate(data)],
        needs_order=(0,),
    ),
    Step(
        "shuffle",
        lambda data, other: plan.shuffle(data, "b"),
        lambda data, other: data,
        ordered=unordered,
    ),
    Step(
        "shuffle with a combiner",
        lambda data, other: plan.shuffle(
            data, "a", combine=lambda group: group.head(1), reads=[], python=False
        ),
        lambda data, other: [group[0] for group in groups(data, ["a"])],
        (0,),
        unordered,
    ),
    Step(
        "sort",
        lambda data, other: data | TotalOrderSort("c"),
        lambda data, other: ordered_by(data, ["c"]),
    ),
    Step(
        "sort descending",
        lambda data, other: data | TotalOrderSort(["at", "price"], descending=True),
        lambda data, other: descending(data, "price"),
    ),
    Step(
        "top of a sort",
        lambda data, other: (
            (data | TotalOrderSort("c", descending=True)).with_fields(b=field("a")).limit(4)
        ),
        lambda data, other: [record | {"b": record["a"]} for record in descending(data, "c")[:4]],
        needs_order=(0,),
    ),
    Step("summary", summarized, summarized_lists, ordered=unordered),
    Step("hierarchy", nested, nested_lists, (1,), unordered),
    Step("bins", binned, binned_lists, ordered=unordered),
    Step("top", lambda data, other: data | TopK(2, "c", by="b"), top_two_lists, (0,), unordered),
    Step(
        "distinct",
        lambda data, other: data | Distinct(["a", "b"]),
        lambda data, other: [group[0] for group in groups(data, ["a", "b"])],
        (0,),
        unordered,
    ),
    *(joined(ReduceSideJoin, how, "a") for how in ("inner", "left", "right", "full")),
    joined(ReduceSideJoin, "inner", "price", "at"),
    joined(ReplicatedJoin, "left", "b"),
    joined(Join, "left", "a"),
    *(matched(how, ["price"]) for how in ("inner", "left", "semi", "anti")),
    *(matched(how, ["a", "b"]) for how in ("inner", "right", "semi", "anti")),
    *(
        matched(how, ["a"], name, *BOTH_SIDES[name])
        for name, how in zip(
            [*BOTH_SIDES] * 2, ["inner"] * 3 + ["left", "right", "left"], strict=True
        )
    ),
    *(joined(each, how, "a") for each in (BloomJoin, SkewJoin) for how in ("inner", "full")),
]


@contextlib.contextmanager
def join_limits(draw):
    """Limits so low that these few records get every plan that a `Join` has."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(choices, "FEW_RECORDS", 0)
        patch.setattr(choices, "MOST_RECORDS", draw.choice([4, 10, 1000]))
        patch.setattr(choices, "MOST_HELD", draw.choice([500, 2000, 10**6]))
        patch.setattr(join, "SMALL", draw.choice([50, 400, 10**6]))
        yield


def moves(steps):
    """A step, how far back its input is, and which earlier plan is its other input."""
    return st.tuples(st.sampled_from(steps), st.integers(0, 1), st.integers(0, 9))


def built(plans, moves, apply=lambda step, data, other: step(data, other)):
    """The plans, followed by one more for each move."""
    for step, back, other in moves:
        data = plans[max(len(plans) - 1 - back, 0)]
        plans = [*plans, apply(step, data, plans[other % len(plans)])]
    return plans
