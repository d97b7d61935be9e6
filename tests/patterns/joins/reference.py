"""What a join means, as nested loops, and the strategies that are held to it."""

from collections import Counter

import mrcore as mr
from mrpatterns.joins import (
    BloomJoin,
    Bucket,
    CompositeJoin,
    Join,
    ReduceSideJoin,
    ReplicatedJoin,
    SkewJoin,
)
from tests.support import comparable

HOWS = ["inner", "left", "right", "full", "semi", "anti", "exclusive"]
ONE_SIDED = ["inner", "left", "semi", "anti"]


def bucketed(left_on, right_on=None, **options):
    """A composite join whose sides are in buckets already."""
    join = CompositeJoin(left_on, right_on, **options)
    right_on = left_on if right_on is None else right_on
    return lambda left, right: join(left | Bucket(left_on, 3), right | Bucket(right_on, 3))


STRATEGIES = [ReduceSideJoin, ReplicatedJoin, BloomJoin, CompositeJoin, bucketed, SkewJoin, Join]
CASES = [(s, how) for s in STRATEGIES for how in (ONE_SIDED if s is ReplicatedJoin else HOWS)]


def nested_loops(left, right, left_on, right_on, how):
    """The join of two Arrow tables, in left order and then with the unmatched right records."""
    shared = [a for a, b in zip(left_on, right_on, strict=True) if a == b]
    names = {n: n + "_right" * (n in left.schema.names) for n in right.schema.names}

    def match(a, b):
        keys = [(a[x], b[y]) for x, y in zip(left_on, right_on, strict=True)]
        return all(x is not None and comparable(x) == comparable(y) for x, y in keys)

    def pair(a, b):
        record = a or dict.fromkeys(left.schema.names) | {n: b[n] for n in shared}
        return record | {new: b and b[old] for old, new in names.items() if old not in shared}

    lefts, rights, joined = left.to_pylist(), right.to_pylist(), []
    for a in lefts:
        partners = [b for b in rights if match(a, b)]
        if how in ("semi", "anti"):
            joined += [a] * (bool(partners) == (how == "semi"))
        elif partners and how != "exclusive":
            joined += [pair(a, b) for b in partners]
        elif not partners and how in ("left", "full", "exclusive"):
            joined.append(pair(a, None))
    if how in ("right", "full", "exclusive"):
        joined += [pair(None, b) for b in rights if not any(match(a, b) for a in lefts)]
    return joined


def bag(records):
    return Counter(map(comparable, records))


def run(dataset, **options):
    with mr.Engine(backend="inline", **options) as engine:
        return engine.run(dataset)


def records(dataset, **options):
    return run(dataset, **options).outputs[0].collect()


def shuffled(done):
    return sum(stage.records_shuffled for stage in done.stages)
