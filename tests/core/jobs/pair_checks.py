"""Random keys and values, and checks of the C against its twin. The fuzzer runs these too."""

import contextlib
import datetime
import decimal
import itertools
import math
from collections import Counter, OrderedDict, defaultdict, namedtuple

import numpy as np

from mrcore.arrays.pairs import records, twin
from mrcore.arrays.pairs.pickling import Pickling
from mrcore.arrays.python import to_batches, to_records
from mrcore.arrays.values.python_keys import descending, sort_code

Posting = namedtuple("Posting", ["document", "place"])
PICKLING = Pickling(None)

EDGES = [0, 127, 128, 255, 2**31, 2**53, 2**62, 2**63, 2**64]
TEXTS = ["", "*", "a", "ab", "a\0b", "é", "😀", "x" * 8, "x" * 17, "x" * 254, "x" * 255, "x" * 300]


def integer(rng):
    return rng.choice([1, -1]) * rng.choice(EDGES) + rng.randint(-2, 2)


def fraction(rng):
    return rng.choice([0.0, -0.0, 1.0, math.inf, -math.inf, math.nan, 2.0**53, rng.gauss(0, 9)])


def moment(rng):
    day = datetime.date.fromordinal(rng.randint(1, 3_652_059))
    time = datetime.time(rng.randrange(24), rng.randrange(60), 59, rng.randrange(10**6))
    naive = datetime.datetime.combine(day, time).replace(fold=rng.randrange(2))
    return rng.choice([day, naive, naive.replace(year=2000, day=1, tzinfo=datetime.UTC)])


def text(rng):
    return rng.choice(TEXTS) + rng.choice(["", "", chr(rng.randrange(97, 123))])


def flag(rng):
    return rng.random() < 0.5


def rare(rng):
    return rng.choice([None, b"", b"a\0", b"b" * 255, decimal.Decimal("1.50"), np.int64(3)])


ATOMS = [integer, fraction, moment, text, flag, rare]


def some(rng, make, depth):
    return [make(rng, depth - 1) for _ in range(rng.choice([0, 1, 2, 2, 3]))]


def key(rng, depth=2):
    if depth <= 0 or rng.random() < 0.6:
        return rng.choice(ATOMS)(rng)
    return tuple(some(rng, key, depth))


def sort_key(rng, depth=3):
    if depth <= 0 or rng.random() < 0.4:
        return key(rng)
    if rng.random() < 0.5:
        return descending(sort_key(rng, depth - 1))
    return tuple(some(rng, sort_key, depth))


def value(rng, depth=3):
    if depth <= 0 or rng.random() < 0.5:
        return "\ud800" if rng.random() < 0.02 else rng.choice(ATOMS)(rng)
    items = some(rng, value, depth)
    entries = {text(rng): item for item in items}
    deep = []
    for _ in range(rng.choice([15, 16, 17])):
        deep = [deep]
    return rng.choice(
        [
            items,
            tuple(items),
            entries,
            Counter({text(rng): len(items)}),
            defaultdict(rng.choice([int, float, list, set, None]), entries),
            OrderedDict(entries),
            Posting(items, len(items)),
            set(range(len(items))),
            list(range(rng.choice([254, 255, 256]))),
            deep,
        ]
    )


class Watcher:
    """Notes all that it hears."""

    def __init__(self):
        self.heard = []

    def tick(self, calls):
        pass

    def iterator(self, results):
        self.heard.append("iterator")
        return iter(results or ())

    def unusual(self, result):
        self.heard.append("unusual")
        return "unusual", result

    def returned(self, result):
        self.heard.append("returned")

    def stopped(self):
        raise LookupError("stopped")

    def another_loop(self, earlier, frame, ran_out):
        self.heard.append(("another loop", ran_out))

    def too_late(self):
        raise LookupError("too late")


def check_packing(native, rng):
    values = [value(rng) for _ in range(rng.randrange(8))]
    packed = native.pack_each(values, PICKLING.dumps)
    assert packed == twin.pack_each(values, PICKLING.dumps)
    for loops in native, twin:
        assert repr(loops.unpack_all(bytes(packed[1]), PICKLING.loads)) == repr(values)


def check_damaged_bytes(native, rng):
    """They may give an error or other values, but must not crash."""
    data = native.pack_each([value(rng) for _ in range(3)], PICKLING.dumps)[1]
    data[rng.randrange(len(data))] = rng.randrange(256)
    with contextlib.suppress(ValueError, TypeError):
        native.unpack_all(bytes(data[: rng.randint(0, len(data))]), len)


def check_codes(native, rng):
    keys = [sort_key(rng) for _ in range(rng.randrange(8))]
    assert native.code_each(keys, sort_code) == twin.code_each(keys, sort_code)


def check_within_groups(native, rng):
    group = key(rng)
    keys = [rng.choice([key(rng), (group,), (group, key(rng)), (key(rng), 1)]) for _ in range(6)]
    columns = sorted(map(sort_code, keys)), [sort_code(group)] * len(keys)
    given = [part for c in columns for part in (np.int32([*map(len, c)]).tobytes(), b"".join(c))]
    offsets, data = native.within_groups(*given)
    assert (offsets, data) == twin.within_groups(*given)
    shorter = [data[a:b] for a, b in itertools.pairwise(np.frombuffer(offsets, np.int32))]
    assert shorter == sorted(shorter) and len(set(map(bytes, shorter))) == len(set(columns[0]))


def check_buffer(native, rng):
    keys = [key(rng) for _ in range(rng.choice([1, 5, 200]))]
    # The C stops a few pairs later where keys are pickled, since it cannot foresee their size.
    keys = [each for each in keys if twin.pack_each([each], PICKLING.dumps)[1][0] != ord("P")] or [
        0
    ]
    pairs = [(rng.choice(keys), value(rng, 1)) for _ in range(rng.choice([0, 1, 33, 300]))]
    same = rng.choice([0, 0, 1, 40, 300])
    pairs[:same] = [(each, 1) for each, _ in pairs[:same]]
    limits = rng.choice([1, 2000, 1 << 20]), rng.choice([1, 50, 1 << 20])

    def contents(loops):
        buffer, left = loops.Buffer(*limits, sort_code, PICKLING.dumps), iter(pairs)
        emptied = []
        while buffer.fill(left):
            emptied.append(buffer.empty())
        return [*emptied, buffer.empty()]

    assert contents(native) == contents(twin)


def check_calls(native, rng):
    def generator(items):
        yield from items
        return items[:1] or None

    def stop(items):
        return next(iter(items)) and None

    ways = [generator, generator, list, tuple, stop]
    calls = [(rng.choice(ways), some(rng, key, 2)) for _ in range(rng.randrange(6))]
    usual, in_runs = rng.choice([None, tuple]), flag(rng)

    def outcome(loops):
        watcher = Watcher()
        results = loops.Calls(lambda way, items: way(items), calls, True, usual, watcher)
        try:
            made = loops.pack_runs(results, PICKLING.dumps) if in_runs else [repr(list(results))]
        except (LookupError, TypeError) as error:
            made = [repr(error), repr(results.item), results.running]
        return list(made), watcher.heard

    assert outcome(native) == outcome(twin)


def pieces_of(rng, groups):
    """The groups as `Piece`s, cut at random places, even among one key's values."""

    def packed(item):
        return twin.pack_each([item], PICKLING.dumps)[1]

    pieces = [[b"", b"", [0]]]
    for group_key, values in groups:
        pieces[-1][0] += packed(group_key)
        pieces[-1][2].append(pieces[-1][2][-1])
        for item in values:
            pieces[-1][1] += packed(item)
            pieces[-1][2][-1] = len(pieces[-1][1])
            if rng.random() < 0.3:
                pieces.append([b"", b"", [0]])
    return [(keys, values, np.array(ends, np.int32).tobytes()) for keys, values, ends in pieces]


def check_groups(native, rng):
    groups = [(key(rng), [value(rng), *some(rng, value, 2)]) for _ in range(rng.randrange(6))]
    pieces = pieces_of(rng, groups)
    wanted = [rng.choice([0, 1, None]) for _ in groups]
    expected = [(key, values[:count]) for (key, values), count in zip(groups, wanted, strict=True)]
    heard, watches_loops = [], flag(rng)
    for loops in native, twin:
        watcher, read = Watcher(), []
        found = loops.Groups(pieces, PICKLING.loads, watcher, watches_loops)
        for at, (group_key, values) in enumerate(found):
            read.append((group_key, list(itertools.islice(values, wanted[at]))))
            iter(values)
        assert repr(read) == repr(expected)
        heard.append(watcher.heard)
    assert heard[0] == heard[1]


def column_maker(rng, depth=5):
    """A function that makes values which are nearly always alike."""
    nesting = rng.choice([None, None, list, tuple]) if depth else None
    parts = [column_maker(rng, depth - 1) for _ in range(rng.choice([1, 2]) if nesting else 0)]
    plain = rng.choice([lambda rng: rng.randint(-9, 2**40), fraction, text, flag])
    nulls, odd = rng.choice([0, 0, 0.3, 1]), rng.choice([0, 0, 0, 0.05])

    def make(rng):
        if rng.random() < odd:
            return value(rng, 1)
        if rng.random() < nulls:
            return None
        if nesting is list:
            return [parts[0](rng) for _ in range(rng.randrange(3))]
        return tuple(part(rng) for part in parts) if nesting else plain(rng)

    return make


def check_records(native, rng):
    makers = {name: column_maker(rng) for name in "abc"[: rng.randint(1, 3)]}
    given = [
        {name: make(rng) for name, make in makers.items() if rng.random() < 0.99}
        for _ in range(rng.randrange(20))
    ]
    before, records.loops = records.loops, native
    try:
        quick = list(records.to_batches_quickly(given, rng.choice([1, 200, 1 << 20]), None, len))
    finally:
        records.loops = before
    for batch in quick:
        batch.validate(full=True)
    for batches in quick, to_batches(given, 1 << 20):
        assert repr([record for batch in batches for record in to_records(batch)]) == repr(given)


CHECKS = [
    check_packing,
    check_damaged_bytes,
    check_codes,
    check_within_groups,
    check_buffer,
    check_calls,
    check_groups,
    check_records,
]
