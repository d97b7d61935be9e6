import pytest
from hypothesis import given
from hypothesis import strategies as st

import mrcore as mr
from mrpatterns.filtering import Filter
from mrpatterns.organization import Binning
from tests.patterns.filtering.data import forms, numbers, run, shuffled, site, sql, values
from tests.support import SITES, engines

N = mr.field("n")


@given(
    st.lists(st.none() | st.integers(0, 6)),
    st.sampled_from([None, "rest", "big"]),
    st.sampled_from([N % 2 == 0, lambda record: record["n"] in (0, 2, 4, 6)]),
    forms(),
    engines(),
)
def test_a_record_goes_to_every_bin_that_it_matches(keys, default, even, form, engine):
    records, expected, unmatched = [{"n": n, "at": at} for at, n in enumerate(keys)], [], 0
    for record, n in zip(records, keys, strict=True):
        names = [] if n is None else ["even"] * (n % 2 == 0) + ["big"] * (n > 3)
        unmatched += not names
        expected += [record | {"bin": name} for name in names or [default] if name]
    finished = engine.run(form(records) | Binning({"even": even, "big": N > 3}, default=default))
    assert finished.outputs[0].collect() == expected
    assert finished.counters.get("Binning") == (None if default else {"unmatched": unmatched})


def test_each_mapper_writes_one_file_a_bin(tmp_path):
    dataset = mr.from_records(({"n": n} for n in range(400)), splits=4)
    binned = dataset | Binning({"even": N % 2 == 0, "../third": N % 3 == 0}, default="rest")
    finished = run(binned.sink(tmp_path / "bins", partition_by="bin"), memory=3000)
    assert [stage.reduces for stage in finished.stages] == [False] and shuffled(finished) == 0
    assert [len(list(folder.iterdir())) for folder in tmp_path.glob("bins/bin=*")] == [4, 4, 4]
    thirds = mr.read(tmp_path / "bins") | Filter(mr.field("bin") == "../third")
    assert values(thirds) == list(range(0, 400, 3))


@pytest.mark.parametrize("name", SITES)
def test_it_matches_duckdb(name):
    bins = {"seen": mr.field("ViewCount") > 50, "liked": mr.field("Score") > 2}
    binned = site(name).posts | Binning(bins)
    query = """SELECT [Id::text, bin] FROM (SELECT *, 'seen' AS bin FROM posts WHERE ViewCount > 50
        UNION ALL SELECT *, 'liked' FROM posts WHERE Score > 2) ORDER BY place, bin DESC"""
    assert [[str(r["Id"]), r["bin"]] for r in binned.select("Id", "bin")] == sql(name, query)


def test_mistakes_are_named():
    with pytest.raises(mr.Error, match="makes a field 'bin'"):
        numbers(1, bin=["mine"]) | Binning({"all": N >= 0})
    with pytest.raises(TypeError, match="A condition is"):
        Binning({"good": "n > 1"})
    with pytest.raises(TypeError, match="must be text"):
        Binning({2016: N > 0})
    with pytest.raises(ValueError, match="at least one bin"):
        Binning({})
