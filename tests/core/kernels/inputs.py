"""Arguments for each of the inner loops, drawn from a seed. The tests and the fuzzer share them."""

import numpy as np
import pyarrow as pa

from tests.core.kernels import json_twin

EDGES = [0, 1, -1, 2**31, 2**32, 2**63 - 1, -(2**63)]
PIECES = ["", "a", "A", "b_", " ", ".", "\0", "é", "😀", "9", "the same start ", "x" * 40]
FLOATS = [0.0, -0.0, 0.1, 1.0, 1e9, -1e9, 5e-324]


def length(rng):
    """Mostly short. Some are past the distance of a prefetch, and some make a table grow."""
    return int(rng.integers(0, rng.choice([3, 30, 120, 1500])))


def now_and_then_large(rng, usual):
    """Past 32,768 words a loop fetches memory ahead, which reads further into its arrays."""
    return 40_000 if rng.random() < 0.03 else usual


def integers(rng, count):
    pool = rng.integers(-(2**63), 2**63 - 1, rng.choice([1, 5, 2000]))
    return rng.choice(np.append(pool, EDGES) if rng.random() < 0.5 else pool, count)


def words(rng, count):
    return integers(rng, count).view(np.uint64)


def texts(rng, count):
    """A slice, whose data ends exactly where its last text does."""
    pieces = [PIECES[at] for at in rng.integers(0, len(PIECES), rng.choice([1, 2, 12]))]
    start = rng.choice(["", "id0000"])
    values = [
        start + "".join(pieces[at] for at in rng.integers(0, len(pieces), rng.integers(0, 6)))
        for _ in range(count + 1)
    ]
    offsets = np.cumsum([0, *(len(value.encode()) for value in values)]).astype(np.int32)
    data = np.frombuffer("".join(values).encode(), np.uint8).copy()
    buffers = [None, pa.py_buffer(offsets), pa.py_buffer(data)]
    return pa.Array.from_buffers(pa.string(), count + 1, buffers)[1:]


def folded(rng, values):
    groups = int(rng.integers(1, 40))
    return rng.integers(0, groups, len(values)), values, groups


def with_nulls(rng, values):
    """A slice, with no nulls or with some. The values stay under the nulls."""
    column = values if isinstance(values, pa.Array) else pa.array(values)
    if rng.random() < 0.5:
        valid = pa.array(rng.random(column.offset + len(column)) < rng.random()).buffers()[1]
        buffers = [valid, *column.buffers()[1:]]
        column = pa.Array.from_buffers(column.type, len(column), buffers, offset=column.offset)
    return column[int(rng.integers(0, 2)) :]


def in_parts(rng, draw):
    groups = now_and_then_large(rng, int(rng.integers(1, 40)))
    columns = [with_nulls(rng, draw(rng, length(rng) + 1)) for _ in range(rng.integers(1, 4))]
    return [(column, rng.integers(0, groups, len(column))) for column in columns], groups


def floats(rng, count):
    return rng.choice(FLOATS + [np.inf, -np.inf, np.nan] * (rng.random() < 0.2), count)


def digits(rng, count):
    """Integers or decimals of any width. Small ones have sums that fit in a word."""
    kind = pick(rng, [pa.int64(), pa.decimal64(18), pa.decimal128(38), pa.decimal256(76)])
    low = integers(rng, count) >> pick(rng, [0, 20, 20])
    words = [low] + [low >> 63] * (kind.byte_width // 8 - 1)
    if words[1:] and rng.random() < 0.3:
        words[1:] = [integers(rng, count) >> 40 for _ in words[1:]]
    return pa.Array.from_buffers(kind, count, [None, pa.py_buffer(np.stack(words, axis=1))])


def to_measure(rng):
    """One or two fields with the same nulls."""
    draws = [integers, lambda rng, count: rng.choice(FLOATS, count)]
    (parts, groups), draw = in_parts(rng, pick(rng, draws)), pick(rng, draws)
    others = [(pa.array(draw(rng, len(x)), mask=np.array(x.is_null())), ids) for x, ids in parts]
    return [parts, others][: rng.integers(1, 3)], groups


def to_select(rng):
    parts, groups = in_parts(rng, pick(rng, [integers, floats]))
    most = pick(rng, [2, 5])
    counts = [rng.integers(0, most, len(ids)) * np.array(part.is_valid()) for part, ids in parts]
    sizes = sum(
        np.bincount(ids, each, groups) for (_, ids), each in zip(parts, counts, strict=True)
    )
    ranks = np.sort(rng.random((groups, rng.integers(1, 6))) * sizes[:, None]).astype(np.int64)
    return sizes > 0, parts, counts, ranks


def selected(loops, has_values, *arguments):
    return loops.select_ranks(*arguments)[has_values]


def key_batches(rng):
    """A method of `Numbering`, and the arguments of several calls."""

    def near(count):
        return rng.choice(EDGES) + rng.integers(-99, 99, count) * pick(rng, [1, 1, 40, 2**40])

    def arguments(method, count):
        if method == "words":
            column = with_nulls(rng, pick(rng, [near, lambda n: integers(rng, n)])(count))
            return np.frombuffer(column.buffers()[1], np.int64)[column.offset :], column
        if method == "texts":
            return (with_nulls(rng, texts(rng, count)),)
        if method == "entries":
            return with_nulls(rng, rng.integers(0, 9, count, np.int32)), rng.integers(0, 30, 9)
        return rng.integers(0, pick(rng, [3, 90, 2**31]), (2, count))

    method = pick(rng, ["words", "words", "texts", "entries", "pairs"])
    counts = [length(rng) + 1 for _ in range(rng.integers(1, 5))]
    if method == "pairs":  # the one method whose keys here are nearly all distinct
        counts[0] = now_and_then_large(rng, counts[0])
    return method, [arguments(method, count) for count in counts]


def numbered(loops, method, calls):
    table = loops.Numbering()
    return [found for arguments in calls for found in getattr(table, method)(*arguments)]


def long_sums(loops, parts, groups):
    words = loops.add_integers(parts, groups)
    return np.hstack([words, *[words >> 63] * (4 - words.shape[1])])


def hashing(rng):
    return int(rng.choice([0, 7, 2**32 - 1])), int(rng.integers(1, 3))


def rows_of(rng, values):
    return values, rng.integers(0, len(values), length(rng))


def compared(rng):
    ours, theirs = texts(rng, length(rng)), texts(rng, length(rng))
    theirs = ours if rng.random() < 0.7 else theirs
    return ours, theirs, rng.integers(-1, len(theirs), len(ours))


def looked_up(loops, known, wanted):
    index, ids, count = loops.index_words(known)
    return ids, count, loops.find_words(index, wanted)


def with_bits(loops, known, wanted):
    low = int(known.min(initial=2**63 - 1))
    bits = np.zeros(400, np.uint8)
    loops.set_bits(bits, known[(known - low).view(np.uint64) < 3200], low)
    return bits, loops.get_bits(bits, wanted, low)


def with_more(loops, hashes, more):
    loops.add_hashes(updated := hashes.copy(), more)
    return updated


def known_and_wanted(rng):
    """Words that are far apart, or within a short range. Some are known twice."""
    known = integers(rng, now_and_then_large(rng, length(rng)))
    if rng.random() < 0.5:
        span = pick(rng, [3000, 3000, 100_000])
        known = known % span + pick(rng, [0, -1500, -(2**63), 2**63 - span])
    return known, np.concatenate([known, known ^ 1, integers(rng, length(rng))])


def digit_columns(rng):
    count = length(rng)

    def column():
        low = integers(rng, pick(rng, [count, count, 1])) >> pick(rng, [0, 40])
        high = low >> 63 if rng.random() < 0.8 else low
        return np.stack([low, high][: rng.integers(1, 3)], axis=1)

    return column(), column(), (pick(rng, [1, 100]), pick(rng, [1, -1, 10**18])), rng.random() < 0.5


def pick(rng, choices):
    return choices[rng.integers(0, len(choices))]


def csv_block(rng):
    """Every quote is regular, as the reader has made sure, but a row may have a wrong width."""
    width, quote = int(rng.integers(1, 5)), pick(rng, ['"', '"', ""])
    cells = ["", "", "1", "é", "\ufeff", "a longer cell of 30 bytes or so"]
    cells += ['""', '"a,b"', '"a""b\r\n"', '""""', '"' + "x" * 30 + '"'] if quote else ['a"']
    lines = []
    for _ in range(rng.integers(1, 12)):
        count = width if rng.random() < 0.95 else rng.integers(0, 6)
        lines.append(",".join(pick(rng, cells) for _ in range(count)))
    data = "".join(line + pick(rng, ["\n", "\n", "\r\n", "\r", "\n\n"]) for line in lines)
    data = data.rstrip("\r\n") if rng.random() < 0.3 and data.strip() else data
    wanted = rng.permutation(width)[: rng.integers(1, width + 1)].tolist()
    return data.encode(), b",", quote.encode(), width, wanted


def number_texts(rng):
    """Numbers of every length, of which now and then one is not plain."""
    fractions = rng.random() < 0.7

    def number():
        digits = str(rng.integers(0, 10 ** int(rng.integers(1, 14))))
        if fractions and rng.random() < 0.7:
            at = int(rng.integers(0, len(digits)))
            digits = f"{digits[:at] or pick(rng, ['', '0'])}.{digits[at:]}"
        text = pick(rng, ["", "", "-"]) + digits
        if rng.random() < 0.08:
            at = int(rng.integers(0, len(text) + 1))
            text = text[:at] + pick(rng, [*".-0/: e\0é", "00"]) + text[at:]
        return pick(rng, [text] * 60 + [None] * 5 + ["", "-", ".", "-0", "-0.0", "1.234", "0"])

    return (pa.array([number() for _ in range(rng.integers(1, 8))], pa.string())[1:],)


JSON_VALUES = {
    "s": ['""', '"ale"', '"é, and a longer text }"', "null"],
    "i": ["0", "-12", "9" * 25, "null"],
    "f": ["0.5", "-1e-3", "2E+2", "7"],
    "b": ["true", "false", "null"],
    "other": ["[]", '[1, {"s": "\\u00e9\\n"} ]', "{ }", '"\\""', "[" * 15 + "]" * 15],
}
JSON_DAMAGE = [*'{}[]",:\\ \t0-.e\x01u', "", "NaN", "[" * 16 + "]" * 16, '"s":"again",', "\\u12"]


def json_block(rng):
    """Objects whose keys are named for their kinds. A few are damaged."""
    records = []
    for _ in range(rng.integers(0, 5)):
        keys = rng.permutation(list(JSON_VALUES))[: rng.integers(0, 6)]
        space = pick(rng, ["", " ", "\t\n"])
        members = (f'"{key}"{space}:{space}{pick(rng, JSON_VALUES[key])}' for key in keys)
        record = pick(rng, ["{%s}\n"] * 5 + [" { %s } ", "%.0s\r\n"]) % f"{space},".join(members)
        if rng.random() < 0.25:
            at = int(rng.integers(0, len(record)))
            record = record[:at] + pick(rng, JSON_DAMAGE) + record[at + int(rng.integers(0, 2)) :]
        records.append(record)
    wanted = rng.permutation(list("sifb"))[: rng.integers(1, 5)].tolist()
    return pa.array(records, pa.string()), wanted, "".join(wanted)


ARGUMENTS = {
    "count_byte": lambda rng: (rng.bytes(length(rng)), 10),
    "find_byte": lambda rng: (rng.bytes(length(rng)) + b"\n" * length(rng), 10),
    "csv_columns": csv_block,
    "json_columns": json_block,
    "plain_numbers": number_texts,
    "hash_words": lambda rng: (words(rng, length(rng)), *hashing(rng)),
    "hash_texts": lambda rng: (texts(rng, length(rng)), *hashing(rng)),
    "add_hashes": lambda rng: words(rng, 4 * length(rng)).reshape(2, 2, -1),
    "Numbering": key_batches,
    "find_words": known_and_wanted,
    "combine_digits": digit_columns,
    "get_bits": known_and_wanted,
    "count_values": lambda rng: in_parts(rng, integers),
    "add_integers": lambda rng: in_parts(rng, digits),
    "add_floats": lambda rng: in_parts(rng, floats),
    "extremes": lambda rng: (*in_parts(rng, pick(rng, [integers, floats])), rng.random() < 0.5),
    "moments": to_measure,
    "select_ranks": to_select,
    "kth_least": lambda rng: (*folded(rng, words(rng, length(rng))), int(rng.integers(1, 9))),
    "order_by_group": lambda rng: (rng.integers(0, 9, length(rng)), 12),
    "match_sorted": lambda rng: [np.sort(rng.integers(-9, 30, length(rng))) for _ in range(2)],
    "take_words": lambda rng: rows_of(rng, integers(rng, now_and_then_large(rng, length(rng) + 1))),
    "take_texts": lambda rng: rows_of(rng, texts(rng, length(rng) + 1)),
    "same_texts": compared,
    "float_words": lambda rng: (
        pick(rng, [floats(rng, length(rng)), integers(rng, length(rng)).view(np.float64)]),
    ),
    "text_prefixes": lambda rng: (texts(rng, length(rng)),),
    "find_literal": lambda rng: (
        texts(rng, length(rng)),
        "".join(PIECES[at] for at in rng.integers(1, len(PIECES), rng.integers(1, 3))).encode(),
    ),
    "cut_texts": lambda rng: (
        texts(rng, length(rng)),
        pick(rng, ["a", " ", "0", "\0"]).encode(),
        int(rng.integers(1, 6)),
    ),
    "split_words": lambda rng: (texts(rng, length(rng)),),
}
CALLS = {
    "find_words": looked_up,
    "get_bits": with_bits,
    "add_hashes": with_more,
    "Numbering": numbered,
    "add_integers": long_sums,
    "select_ranks": selected,
}


def answer(loops, name, arguments):
    """What a loop returns, as a list of arrays."""
    found = CALLS[name](loops, *arguments) if name in CALLS else getattr(loops, name)(*arguments)
    return list(found) if isinstance(found, tuple | list) else [found]


def check_against_twin(native, twin, name, seed):
    twin = json_twin if name == "json_columns" else twin
    arguments = ARGUMENTS[name](np.random.default_rng(seed))
    pairs = zip(answer(native, name, arguments), answer(twin, name, arguments), strict=True)
    for ours, theirs in pairs:
        if ours is None or theirs is None or type(ours) is int:
            assert ours == theirs, (name, seed)
        elif isinstance(ours, pa.Array):
            ours.validate(full=True)
            assert ours.equals(theirs), (name, seed)
        elif name == "add_floats":  # they round differently, and the largest value is 1e9
            assert np.allclose(ours, theirs, rtol=1e-15, atol=1e-5, equal_nan=True), (name, seed)
        elif name == "moments" and ours.dtype.kind == "f":
            largest = abs(theirs).max(axis=1, keepdims=True)
            scale = np.sqrt(largest[0] * largest[2]) if len(largest) == 3 else 0
            assert (abs(ours - theirs) <= 1e-12 * (largest + scale) + 1e-5).all(), (name, seed)
        else:
            assert ours.dtype == theirs.dtype, (name, seed)
            assert np.array_equal(ours, theirs, equal_nan=ours.dtype.kind == "f"), (name, seed)
