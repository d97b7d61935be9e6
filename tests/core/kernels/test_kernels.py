"""Grouping, sorting, matching and searching, against plain Python."""

import itertools
import re

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mrcore import plan
from mrcore.arrays.kernels import gather, runs, sorting
from mrcore.arrays.kernels.hashed_groups import GroupTable
from mrcore.arrays.kernels.numbering import number_keys
from mrcore.arrays.loops import loops
from tests.core.kernels.test_keys import batches
from tests.support import comparable, key_order


def keys_of(batch):
    return [key_order(tuple(record.values())) for record in batch.to_pylist()]


def repeated(batch, seed, length):
    """Many records from a few, so that keys repeat and the paths for large batches are taken."""
    rows = np.random.default_rng(seed).integers(0, max(len(batch), 1), length if len(batch) else 0)
    return batch.take(rows), [
        key for keys in [keys_of(batch)] for key in map(keys.__getitem__, rows)
    ]


SEEDS, LENGTHS = st.integers(0, 99), st.sampled_from([1, 20, 5000])


@pytest.fixture
def colliding(monkeypatch):
    """Every text has the same hash."""
    monkeypatch.setattr(
        loops, "hash_texts", lambda texts, seed, halves: np.zeros((halves, len(texts)), np.uint64)
    )


@given(batches(), SEEDS, LENGTHS, st.booleans())
def test_keys_are_numbered_as_they_first_come(few, seed, length, encoded):
    batch, keys = repeated(few, seed, length)
    if encoded and batch["a"].type == pa.string():
        batch = plan.with_columns(batch, {"a": batch["a"].dictionary_encode()})
    ids, firsts = number_keys(batch, batch.schema.names)
    numbers = {}
    assert ids.tolist() == [numbers.setdefault(key, len(numbers)) for key in keys]
    assert firsts.tolist() == [keys.index(key) for key in numbers]


def test_a_key_keeps_its_group_from_batch_to_batch_in_any_form():
    def encoded(indices, entries):
        return pa.DictionaryArray.from_arrays(pa.array(indices, pa.int32()), entries)

    for columns, keys, sizes in [
        ([pa.array(["b", "a"]), encoded([2, None, 0], ["a", "unused", "c"]), pa.array(["c", None])],
         ["b", "a", "c", None], [1, 2, 2, 2]),
        ([pa.nulls(1), pa.array([1, 2], pa.int8()), pa.array([2.0, 2.5]), pa.array([1, None])],
         [None, 1, 2, 2.5], [2, 2, 2, 1]),
    ]:  # fmt: skip
        table = GroupTable(["k"])
        for column in columns:
            table.add(pa.record_batch({"k": column}))
        groups = table.groups()
        assert (groups.keys["k"].to_pylist(), groups.sizes.tolist()) == (keys, sizes)


def test_a_dictionary_may_repeat_an_entry():
    column = pa.DictionaryArray.from_arrays([2, 0, 1, None], ["ale", "hops", "ale"])
    assert number_keys(pa.record_batch({"k": column}), ["k"])[0].tolist() == [0, 0, 1, 2]


@pytest.mark.parametrize(
    "texts",
    [["a", "a\0", "a"], ["", "\0", ""], ["id12345678", "id", "id12345678"], ["x" * 9, "", "x" * 9]],
)
def test_short_texts_that_differ_only_in_length_stay_apart(texts):
    assert number_keys(pa.record_batch({"k": texts}), ["k"])[0].tolist() == [0, 1, 0]


def test_texts_that_share_a_hash_stay_apart(colliding):
    batch = pa.record_batch({"k": [letter * 20 for letter in "babc"]})
    assert number_keys(batch, ["k"])[0].tolist() == [0, 1, 0, 2]
    assert sorting.sort_rows(batch, ["k"]).tolist() == [1, 0, 2, 3]
    probes = pa.record_batch({"k": [letter * 20 for letter in "cdb"]})
    assert plan.Index(batch, ["k"]).find(probes, ["k"]).counts.tolist() == [1, 0, 2]
    assert plan.Index(batch[:1], ["k"]).find(probes, ["k"]).counts.tolist() == [0, 0, 1]


@given(batches(), SEEDS, LENGTHS, st.lists(st.booleans(), min_size=3, max_size=3))
def test_a_sort_is_stable_with_nulls_last_in_either_direction(few, seed, length, descending):
    batch, keys = repeated(few, seed, length)
    expected = list(range(len(batch)))
    for at in reversed(range(batch.num_columns)):
        values = [key[1][at] for key in keys]
        expected.sort(key=values.__getitem__, reverse=descending[at])
        expected.sort(key=lambda row: values[row] == key_order(None))
    rows = sorting.sort_rows(batch, batch.schema.names, descending)
    assert rows.tolist() == expected
    taken, plainly = gather.take(batch, rows), batch.take(rows)
    taken.validate(full=True)
    assert comparable(taken[:50].to_pylist()) == comparable(plainly[:50].to_pylist())
    assert [column.null_count for column in taken] == [column.null_count for column in plainly]


def test_texts_that_begin_alike_are_sorted_by_the_rest():
    values = [f"{a}{'-' * 9}{b}" for a in "ba" for b in ["z", "", "\0", "é", "a" * 30]] + ["a"]
    rows = sorting.sort_rows(pa.record_batch({"k": values}), ["k"])
    assert [values[row] for row in rows] == sorted(values)


@given(batches(), SEEDS, LENGTHS, st.data())
def test_runs_and_bounds_are_found_in_sorted_keys(few, seed, length, data):
    batch, keys = repeated(few, seed, length)
    by, order = batch.schema.names, sorted(range(len(keys)), key=keys.__getitem__)
    batch, keys = plan.take(batch, np.array(order, int)), sorted(keys)
    starts = [at == 0 or keys[at] != keys[at - 1] for at in range(len(keys))]
    assert runs.run_starts(batch, by).tolist() == starts
    if keys:
        assert runs.first_run(batch, by) == keys.count(keys[0])
        at = data.draw(st.integers(0, len(few) - 1))
        key = keys_of(few)[at]
        expected = sum(other < key for other in keys), sum(other <= key for other in keys)
        assert runs.find_run(batch, by, few[at : at + 1], by) == expected
    step = len(keys) // 4 + 1
    counts = sorting.count_bounds(few, batch[::step], by)
    assert counts.tolist() == [sum(bound <= key for bound in keys[::step]) for key in keys_of(few)]


@given(batches(), SEEDS, st.sampled_from([1, 20, 300]), st.sampled_from([0, 1, 3]), st.booleans())
def test_hashed_groups_give_what_sorted_ones_do(few, seed, length, count, descending):
    batch, _ = repeated(few, seed, length)
    if not len(batch):
        return
    rng, by = np.random.default_rng(seed), batch.schema.names
    values = pa.array(rng.integers(0, 9, len(batch)), mask=rng.random(len(batch)) < 0.3)
    batch = plan.with_columns(batch, {"v": values, "at": np.arange(len(batch))})

    def summaries(groups):
        columns = [getattr(groups, how)("v") for how in ("sum", "total", "count", "min", "max")]
        columns += [groups.first("v"), groups.lists("at"), groups.sum(groups["at"])]
        columns += [groups.select({"v": "w"}).sum("w"), groups.members.sum("at")]
        found = zip(*(column.to_pylist() for column in columns), groups.sizes, strict=True)
        return dict(zip(keys_of(groups.keys), found, strict=True))

    for order_by in [], ["v"]:
        directions = [False] * len(by) + [descending]
        in_order = plan.take(batch, sorting.sort_rows(batch, by + order_by, directions))
        table = GroupTable(by, order_by, [descending])
        for start in range(0, len(batch), 70):
            table.add(batch[start : start + 70])
        plain, hashed = plan.Groups(in_order, by), table.groups()
        assert summaries(hashed) == summaries(plain)
        heads = (sorted(groups.head(count)["at"].to_pylist()) for groups in (hashed, plain))
        assert next(heads) == next(heads)


@given(batches(), SEEDS, SEEDS)
def test_an_index_finds_the_records_of_each_key(few, left_seed, right_seed):
    (left, left_keys), (right, right_keys) = (
        repeated(few, left_seed, 9),
        repeated(few, right_seed, 7),
    )
    on = left.schema.names
    index = plan.Index(plan.with_columns(right, {"at": np.arange(len(right))}), on)
    for key, first, count in zip(left_keys, *index.find(left, on), strict=True):
        expected = [at for at, other in enumerate(right_keys) if other == key]
        whole = key_order(None) not in key[1]
        assert index.records["at"][first : first + count].to_pylist() == expected * whole


@pytest.mark.parametrize(
    ("ours", "theirs", "counts"),
    [
        (pa.array([1.0, 2.5, 2.0**53]), pa.array([1, 2, 2**53 + 1]), [1, 0, 0]),
        (pa.array([1, 2, 2**53 + 1]), pa.array([1.0, 2.5, 2.0**53]), [1, 0, 0]),
        (pa.array([-1, 7]), pa.array([2**64 - 1, 7], pa.uint64()), [0, 1]),
        (pa.array([1, 2], pa.int8()), pa.array([2, 257]), [0, 1]),
        (pa.array([1, 2], pa.timestamp("s")), pa.array([1000, 2001], pa.timestamp("ms")), [1, 0]),
        (pa.nulls(2), pa.array(["a"]), [0, 0]),
        (pa.array(["a"]), pa.nulls(2), [0]),
    ],
)
def test_an_index_matches_keys_of_other_types_by_value(ours, theirs, counts):
    index = plan.Index(pa.record_batch({"k": theirs}), ["k"])
    assert index.find(pa.record_batch({"k": ours}), ["k"]).counts.tolist() == counts


TEXTS = st.lists(st.none() | st.text("abAB_1 .\néİΣ—²\u0301😀", max_size=12), max_size=8)
ATOMS = [
    *["a", "b", "ab", "é", ".", r"\.", r"\w", r"\W", r"\d", r"\s", r"\S"],
    *["[ab]", "[^a]", r"[^\sB]", "[A-Z]", "(a|b|)", "(ab)", "(?i:a)", "(?!a)"],
]
REPEATED = st.tuples(st.sampled_from(ATOMS), st.sampled_from(["", "", "", "?", "*?", "{2}", "|"]))
REGEXES = st.lists(REPEATED.map("".join) | st.sampled_from(["^", "$", r"\b"]), max_size=4).map(
    "".join
)


@settings(max_examples=5 * settings().max_examples)
@given(TEXTS, REGEXES, st.sampled_from([0, 0, re.IGNORECASE, re.DOTALL, re.MULTILINE, re.ASCII]))
def test_a_search_finds_what_python_does(values, pattern, flags):
    regex = re.compile(pattern, flags)
    values = [
        *values,
        "ab",
        "aéb",
        "AB",
        "b.a",
        "a",
        "",
        "a\n",
        "\nb",
        "\x1c",
        "\v",
        "٣",
        "É",
        "aa",
    ]
    found = plan.texts.search(pa.array(["ab", *values], pa.string())[1:], regex)
    assert found.tolist() == [text is not None and bool(regex.search(text)) for text in values]


def test_a_regex_too_large_for_arrow_is_left_to_python():
    regex = re.compile("a{2000}")
    assert plan.texts.search(pa.array(["a" * 2000, "a" * 1999]), regex).tolist() == [True, False]


@given(TEXTS)
def test_words_are_what_python_finds(values):
    terms = plan.texts.words(pa.array(values, pa.string()))
    expected = [
        (row, word.lower())
        for row, text in enumerate(values)
        for word in re.findall(r"\w+", text or "")
    ]
    rows, codes, distinct = terms.occurrences()
    assert list(zip(rows, distinct.take(codes).to_pylist(), strict=True)) == expected
    words, counts = terms.counts()
    spelt = itertools.chain(*map(itertools.repeat, words.to_pylist(), counts))
    assert sorted(spelt) == sorted(word for _, word in expected)
