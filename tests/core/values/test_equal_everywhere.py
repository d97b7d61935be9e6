"""Values that are equal in a filter are also equal as keys, in sketches and as partitions."""

import itertools
from decimal import Decimal
from random import Random

import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mrcore as mr
from mrcore import field, plan
from mrcore.arrays.values.compare import family
from mrpatterns.filtering import BloomFilter, Distinct
from mrpatterns.joins import ReduceSideJoin, ReplicatedJoin
from mrpatterns.organization import TotalOrderSort
from mrpatterns.summarization import ApproxCountDistinct, Count
from tests.core.values.awkward import EXACT, SEED, TYPES, column, edges, some


@pytest.fixture(autouse=True)
def inline():
    with mr.Engine(backend="inline", partitions=3):
        yield


def drawn(kind):
    """Awkward values and others, but no NaN, which as a key equals itself and in a filter not."""
    values = edges(kind) + some(kind, Random(f"{SEED} {kind}"))
    return column([value for value in values if value == value], kind)


def equal_rows(left, right):
    """The pairs of rows that a filter takes for equal."""
    pairs = list(itertools.product(range(len(left)), range(len(right))))
    i, j = map(list, zip(*pairs, strict=True))
    equal = (field("a") == field("b")).mask(
        pa.record_batch({"a": left.take(i), "b": right.take(j)})
    )
    return list(itertools.compress(pairs, equal.to_pylist()))


def numbered(values, name):
    return mr.from_arrow(pa.table({"key": values, name: range(len(values))}))


def are_alike(left, right):
    return len({family(kind).replace("date", "timestamp") for kind in (left, right)}) == 1


@pytest.mark.parametrize("left", TYPES, ids=str)
def test_equal_values_of_two_types_match_in_joins_and_bloom_filters(left):
    for right in (kind for kind in TYPES if are_alike(left, kind)):
        lefts, rights = drawn(left), drawn(right)
        expected = equal_rows(lefts, rights)
        sides = numbered(lefts, "i"), numbered(rights, "j")
        bloom = BloomFilter(1000, 1e-9)
        bloom.add_batch(pa.record_batch({"key": lefts}), "key")
        found = bloom.contains_batch(pa.record_batch({"key": rights}), "key")
        assert found.tolist() == [value in bloom for value in rights.to_pylist()], right
        kinds = [left, right]
        if any(map(pa.types.is_decimal, kinds)) and any(map(pa.types.is_floating, kinds)):
            prices = [j for i, j in expected if str(lefts[i]).rstrip("0") in ("0.1", "19.99")]
            assert found[prices].all()
            with pytest.raises(mr.Error, match="cast"):
                ReplicatedJoin("key")(*sides).count()
            continue
        assert found[[j for _, j in expected]].all(), right
        for join in ReplicatedJoin, ReduceSideJoin:
            pairs = join("key")(*sides).select("i", "j").collect()
            assert sorted((pair["i"], pair["j"]) for pair in pairs) == expected, (right, join)


@pytest.mark.parametrize("kind", TYPES, ids=str)
def test_equal_values_are_one_group_one_folder_and_count_once(kind, tmp_path):
    values = pa.concat_arrays([drawn(kind)] * 2)
    first = dict(reversed(equal_rows(values, values)))
    distinct, records = len(set(first.values())), numbered(values, "i")

    assert (records | Count(by="key")).count() == distinct
    assert (records.select("key") | Distinct()).count() == distinct
    sketch, once = ApproxCountDistinct("key", error=0.001), values.take(sorted(set(first.values())))
    [counted] = records | sketch
    assert [counted] == (numbered(once, "i") | sketch).collect()
    assert 0 <= distinct - counted["count"] <= 2  # -1 hashes as 2**64 - 1, and -2**63 as 2**63
    order = [record["i"] for record in (records | TotalOrderSort("key")).select("i")]
    neighbours = pa.record_batch({"a": values.take(order[:-1]), "b": values.take(order[1:])})
    assert (field("a") <= field("b")).mask(neighbours).false_count == 0
    if not pa.types.is_duration(kind):
        records.write(tmp_path / "out", partition_by="key")
        assert len(list((tmp_path / "out").glob("key=*"))) == distinct
        stored = mr.read(tmp_path / "out").to_arrow().sort_by("i")["key"].combine_chunks()
        both = pa.record_batch({"a": stored, "b": values})
        assert (field("a") == field("b")).mask(both).false_count == 0


@given(st.data(), st.sampled_from([9, 18, 38, 76]), st.integers(-2, 24))
def test_a_column_of_decimals_has_the_stored_hashes_of_its_values(data, precision, scale):
    lengths = st.integers(1, precision)
    digits = data.draw(st.lists(lengths.flatmap(lambda n: st.integers(1 - 10**n, 10**n - 1))))
    values = [Decimal(n).scaleb(-scale, EXACT) for n in [*digits, 0, 1, 25, -(5**12)]]
    kind = {9: pa.decimal32, 18: pa.decimal64, 38: pa.decimal128, 76: pa.decimal256}[precision]
    batch = pa.record_batch({"key": column([*values, None], kind(precision, scale))})
    expected = [list(plan.hash_key(value)) for value in [*values, None]]
    assert plan.hash_keys(batch, ["key"]).T.tolist() == expected


@pytest.mark.parametrize("kind", [pa.timestamp("ns"), pa.duration("ns"), pa.time64("ns")], ids=str)
def test_a_sketch_tells_nanoseconds_apart(kind):
    times = pa.array(range(3000), kind)
    for values in times, pa.ListArray.from_arrays(list(range(3001)), times):
        [found] = mr.from_arrow(pa.table({"t": values})) | ApproxCountDistinct("t")
        assert found["count"] == pytest.approx(3000, rel=0.03)
