import datetime
import math
import pickle
import subprocess
import sys
from pathlib import Path

import cloudpickle
import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mrcore as mr
from mrcore import plan
from mrpatterns.filtering import BloomFilter, BloomFiltering
from tests.patterns.filtering.data import forms, numbers, run, shuffled, site, sql, tables, values
from tests.support import SITES, comparable, engines

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

STORED = Path(__file__).parent / "version-1.bloom"
STORED_KEYS = [7, -2.5, "جعة", b"\0", None, datetime.datetime(2020, 1, 2), (1, "a"), [1, 2]]

KEYS = {
    "sequential": lambda rows: pa.array(rows),
    "strided": lambda rows: pa.array(rows << 32),
    "text": lambda rows: pa.array([f"user{row}" for row in rows.tolist()]),
}


def holding(keys, capacity=100, error_rate=0.01, **size):
    bloom = BloomFilter(None if size else capacity, error_rate, **size)
    for key in keys:
        bloom.add(key)
    return bloom


@pytest.mark.parametrize("rate", [0.1, 0.01, 0.001])
@pytest.mark.parametrize("kind", KEYS)
def test_no_false_negatives_and_the_target_error(kind, rate):
    batch = pa.record_batch({"key": KEYS[kind](np.arange(20_000 + int(400 / rate)))})
    bloom = BloomFilter(20_000, rate)
    bloom.add_batch(batch[:20_000], "key")
    found = bloom.contains_batch(batch, "key")
    assert found[:20_000].all()
    assert 0.75 * rate < found[20_000:].mean() < 1.25 * rate
    assert bloom.expected_error == pytest.approx(rate, rel=0.1)


@pytest.mark.parametrize("capacity", [1, 5, 30])
def test_tiny_filters_keep_to_their_error_on_average(capacity):
    filters = [holding(range(-capacity * n, -capacity * (n - 1)), capacity) for n in range(1, 200)]
    absent = pa.record_batch({"key": np.arange(2000)})
    assert np.mean([bloom.contains_batch(absent, "key").mean() for bloom in filters]) < 0.0125


def test_positions_reach_past_32_bits():
    shape = type(BloomFilter(1)._shape)(bits=1 << 36, hashes=4)
    hashes = plan.hash_keys(pa.record_batch({"key": np.arange(4000)}), ["key"])
    counts = np.bincount((np.concatenate(list(shape.positions([hashes]))) >> 32).astype(int))
    assert len(counts) == 16 and counts.min() > 850


@given(tables(), st.sampled_from([["a"], ["a", "b"]]), st.integers(0, 25), forms(), engines())
def test_jobs_agree_with_one_key_at_a_time(records, fields, count, form, engine):
    keys = [tuple(record[name] for name in fields) for record in records]
    expected = holding(keys[:count], 30, 0.3)
    with engine:
        bloom = BloomFilter.from_dataset(form(records[:count]), fields, 30, 0.3)
        kept = (form(records) | BloomFiltering(fields, bloom)).collect()
    assert bloom == expected
    assert comparable(kept[:count]) == comparable(records[:count])
    assert [record["at"] for record in kept] == [n for n, k in enumerate(keys) if k in expected]


def test_equal_keys_are_one_key():
    bloom = holding([1, -0.0, math.nan, (2, "a")], error_rate=1e-9)
    assert all(key in bloom for key in [1.0, np.int32(1), (1,), 0, -math.nan, (2.0, "a")])
    assert not any(key in bloom for key in ["1", None, ("a", 2), (2, 2), 2])


def test_a_large_filter_is_merged_by_range_and_sent_beside_the_tasks():
    size = {"bits": (1 << 27) + 5, "hashes": 2}
    dataset = mr.from_records(({"n": n} for n in range(60)), splits=3)
    bloom = BloomFilter.from_dataset(dataset, "n", **size)
    assert bloom == holding(range(60), **size)
    assert min(run(bloom._shape.train(dataset, ["n"])).stages[-1].loads[:2]) > 20
    kept = numbers(1000) | BloomFiltering("n", bloom)
    assert len(cloudpickle.dumps(kept._node.step)) < 10_000
    finished = run(kept, split_size=2000)
    assert values(finished.outputs[0]) == list(range(60)) and shuffled(finished) == 0


@pytest.mark.parametrize("name", SITES)
def test_it_keeps_what_duckdb_does_and_little_more(name):
    answers = site(name).posts.select("ParentId")
    kept = site(name).posts | BloomFiltering("Id", BloomFilter.from_dataset(answers, "ParentId"))
    exact = set(sql(name, "SELECT Id FROM posts WHERE Id IN (SELECT ParentId FROM posts)"))
    found = set(values(kept, "Id"))
    assert exact <= found and len(found - exact) <= 0.01 * answers.count()


def test_a_plan_keeps_the_filter_as_it_was():
    bloom = holding([1])
    kept = numbers(3) | BloomFiltering("n", bloom)
    bloom.add(2)
    assert values(kept) == [1]


def test_merging_is_union_and_needs_a_like_filter():
    left = holding("ab")
    assert left | holding("bc") == holding("abc") and left == holding("ab")
    for other in [BloomFilter(101), BloomFilter(bits=left.bits, hashes=left.hashes + 1)]:
        with pytest.raises(ValueError, match="cannot merge"):
            left | other


@pytest.mark.parametrize(
    "overfill",
    [
        lambda: holding(range(1200), 1000),
        lambda: BloomFilter(1000).add_batch(pa.record_batch({"n": range(1200)}), "n"),
        lambda: holding(range(600), 1000) | holding(range(600, 1200), 1000),
        lambda: BloomFilter.from_dataset(numbers(1200), "n", 1000),
    ],
)
def test_overfilling_warns_once(overfill):
    with pytest.warns(RuntimeWarning, match="overfilled") as caught:
        overfill()
    assert len(caught) == 1 and caught[0].filename == __file__


def test_repeats_do_not_overfill():
    assert holding([*range(100)] * 5) == holding(range(100))


def test_a_saved_filter_answers_alike_in_another_process(tmp_path):
    bloom = holding(map(str, range(100)), error_rate=0.2)
    bloom.save(tmp_path / "new" / "keys")
    script = f"""from mrpatterns.filtering import BloomFilter
bloom = BloomFilter.load({str(tmp_path / "new" / "keys")!r})
print([str(n) in bloom for n in range(500)])"""
    printed = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert printed.strip() == str([str(n) in bloom for n in range(500)])
    assert pickle.loads(pickle.dumps(bloom)) == bloom


def test_version_1_is_still_read_and_written(tmp_path):
    stored = BloomFilter.load(STORED)
    assert stored == holding(STORED_KEYS, 10) and stored.capacity == 10
    stored.save(tmp_path / "again")
    assert (tmp_path / "again").read_bytes() == STORED.read_bytes()
    assert values(numbers(9) | BloomFiltering("n", STORED)) == [7]
    stored.add(8)
    assert 8 in stored


@pytest.mark.parametrize("remote", [False, True])
def test_saving_replaces_only_when_told(tmp_path, remote):
    path = f"{'memory://' * remote}{tmp_path}/keys"
    holding("a").save(path)
    with pytest.raises(mr.Error, match="overwrite=True"):
        holding("b").save(path)
    assert BloomFilter.load(path) == holding("a")
    holding("b").save(path, overwrite=True)
    assert BloomFilter.load(path) == holding("b")
    assert len(list(tmp_path.iterdir())) == (not remote)


def test_a_place_that_cannot_be_written_is_explained(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(mr.Error, match="Cannot write to"):
        holding("a").save(tmp_path / "file" / "keys")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda content: b"", "not a Bloom filter"),
        (lambda content: b"Id,Score\n" * 9, "not a Bloom filter"),
        (lambda content: content[:-1], "cut short or damaged"),
        (lambda content: content[:12] + b"\1" + content[13:], "cut short or damaged"),
        (lambda content: content[:35] + bytes([content[35] ^ 1]) + content[36:], "damaged"),
        (lambda content: content[:8] + b"\2" + content[9:], "version 2"),
    ],
)
def test_a_bad_file_is_refused(tmp_path, change, message):
    (tmp_path / "keys").write_bytes(change(STORED.read_bytes()))
    with pytest.raises(mr.InputError, match=message):
        BloomFilter.load(tmp_path / "keys")


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"capacity": 0},
        {"capacity": 10**15},
        {"capacity": 9, "error_rate": 1},
        {"capacity": 9, "error_rate": "1%"},
        {"bits": 9},
        {"bits": 9, "hashes": 0},
        {"bits": 9, "hashes": 10**9},
        {"capacity": 9, "bits": 9, "hashes": 1},
    ],
)
def test_a_bad_size_is_refused(options):
    with pytest.raises(ValueError):
        BloomFilter(**options)
