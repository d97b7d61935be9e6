"""A key's values come once. Reading them again is an error, and reading them in parts is not."""

import heapq
import itertools
import statistics
from collections import Counter
from itertools import islice as first_few

import numpy as np
import pytest

import mrcore as mr

SIZES = range(1, 8)


class Reading(mr.Job):
    """Key n has the values 1 to n."""

    partitions = 1

    def __init__(self, read):
        self.read = read

    def map(self, record):
        return [(record["n"], value + 1) for value in range(record["n"])]

    def reduce(self, key, values):
        yield {"read": repr(self.read(values))}


class Combining(Reading):
    def combine(self, key, values):
        yield repr(self.read(values))

    def reduce(self, key, values):
        yield {"read": next(values)}


def answers(job):
    with mr.Engine(backend="inline"):
        return [record["read"] for record in mr.from_records({"n": n} for n in SIZES) | job]


def in_slices(values):
    chunks = []
    while chunk := list(itertools.islice(values, 2)):
        chunks.append(chunk)
    return chunks


def up_to_three(values):
    chunk = []
    for value in values:
        chunk.append(value)
        if len(chunk) == 3:
            return chunk
    return chunk


def until_a_break(values):
    head = []
    for at, value in enumerate(values):
        head.append(value)
        if at == 2:
            break
    return head, list(values)


def one_then_the_rest(values):
    for value in values:
        first = value
        break
    return first, sum(values)


def chunks_by_their_heads(values):
    return [[head, *itertools.islice(values, 2)] for head in values]


def through_iter(values):
    rest = iter(values)
    return next(rest), next(rest, None), [-value for value in rest]


ONCE = {
    "slices": in_slices,
    "slices under another name": lambda v: list(iter(lambda: list(first_few(v, 3)), [])),
    "a helper that returns": lambda v: list(iter(lambda: up_to_three(v), [])),
    "zip with a range": lambda v: list(iter(lambda: list(zip(range(2), v, strict=False)), [])),
    "a break": until_a_break,
    "a break at once": one_then_the_rest,
    "heads": chunks_by_their_heads,
    "iter": through_iter,
    "a slice, then the rest": lambda v: (list(itertools.islice(v, 3)), list(v)),
    "the first match, then the rest": lambda v: (next((n for n in v if n > 2), None), list(v)),
    "takewhile": lambda v: (list(itertools.takewhile(lambda n: n < 3, v)), list(v)),
    "in twos": lambda v: list(zip(v, v, strict=False)),
    "in threes": lambda v: list(itertools.zip_longest(*[iter(v)] * 3)),
    "two, then the rest": lambda v: (next(v), next(v, None), list(v)),
    "the best few": lambda v: heapq.nlargest(2, v),
    "the worst few": lambda v: heapq.nsmallest(2, v, key=abs),
    "merged": lambda v: list(heapq.merge(v, [0])),
    "mean": statistics.fmean,
    "deviation": statistics.pstdev,
    "median": statistics.median,
    "tally": Counter,
    "joined": lambda v: " ".join(map(str, v)),
    "array": lambda v: np.fromiter(v, int),
    "copies": lambda v: [list(copy) for copy in itertools.tee(v)],
    "groups": lambda v: [list(group) for _, group in itertools.groupby(v)],
}


@pytest.mark.parametrize("kind", [Reading, Combining])
@pytest.mark.parametrize("way", ONCE)
def test_one_reading_is_no_slip_however_few_the_values(way, kind):
    expected = [repr(ONCE[way](iter(range(1, n + 1)))) for n in SIZES]
    assert answers(kind(ONCE[way])) == expected


def two_loops(values):
    total = count = 0
    for value in values:
        if value < 0:
            continue
        if value > 99:
            return None
        total += value
    for _ in values:
        count += 1
    return total, count


def nested_loops(values):
    pairs = []
    for one in values:
        for other in values:
            pairs.append((one, other))
    return pairs


def two_expressions(values):
    halves, doubles = (n / 2 for n in values), (n * 2 for n in values)
    return sum(halves), sum(doubles)


TWICE = {
    "a mean": lambda v: sum(v) / len(list(v)),
    "two loops": two_loops,
    "nested loops": nested_loops,
    "two expressions": two_expressions,
    "in": lambda v: (1 in v, sum(v)),
    "any": lambda v: (any(n > 0 for n in v), sum(v)),
    "shares": lambda v: [n / (1 + sum(v)) for n in v],
    "one place, twice": lambda v: [total(v) for total in (sum, list)],
    "then a slice": lambda v: (sum(v), list(itertools.islice(v, 2))),
    "a slice of all": lambda v: (list(itertools.islice(sorted(v), 2)), sum(v)),
    "then a library": lambda v: (sum(v), heapq.nlargest(2, v)),
    "after a library": lambda v: (statistics.median(v), sum(v)),
}


@pytest.mark.parametrize("kind", [Reading, Combining])
@pytest.mark.parametrize("way", TWICE)
def test_a_second_reading_is_an_error(way, kind):
    with pytest.raises(mr.Error, match=r"reads a key's values twice.*list\(values\)"):
        answers(kind(TWICE[way]))


def test_values_that_are_kept_for_later_are_an_error():
    class Keeping(Reading):
        def setup(self):
            self.kept = []

        def reduce(self, key, values):
            self.kept.append(values)

        def teardown(self):
            return [{"read": sum(values)} for values in self.kept]

    with pytest.raises(mr.Error, match="kept a key's values for later"):
        answers(Keeping(None))
