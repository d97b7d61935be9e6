import struct
from collections import Counter

import mmh3
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mrcore as mr
from mrpatterns.filtering import Sample
from mrpatterns.organization import Split
from mrpatterns.stackexchange import Site
from tests.patterns.filtering.data import numbers
from tests.support import engines, site_folder

SHARES = {"train": 0.7, "test": 0.2, "dev": 0.1}
SEED_OF_THE_HASH = 818497493


def plain(key):
    """A key's set, which no release may change."""
    data = key.encode() if isinstance(key, str) else struct.pack("<q", key)
    point = mmh3.mmh3_x64_128_utupledigest(data, SEED_OF_THE_HASH)[0] / 2**64
    return "dev" if point < 0.1 else "test" if point < 0.3 else "train"


@given(
    st.lists(st.integers(-(2**63), 2**63 - 1)) | st.lists(st.text(st.characters(codec="utf-8"))),
    st.permutations(list(SHARES.items())),
    engines(),
)
def test_a_keys_set_depends_on_nothing_but_the_key(keys, shares, engine):
    with engine:
        found = mr.from_records(({"k": key} for key in keys), splits=3) | Split(dict(shares), "k")
        assert found.collect() == [{"k": key, "split": plain(key)} for key in keys]


def test_the_sets_have_their_shares_under_any_seed_and_after_a_sample():
    records = numbers(100_000) | Sample(0.5, key="n")
    sets = [
        (records | Split(SHARES | {"none": 0}, "n", seed=seed)).to_arrow()["split"].to_pylist()
        for seed in (0, 1)
    ]
    pairs = Counter(zip(*sets, strict=True))
    assert len(pairs) == 9
    for (one, other), count in pairs.items():
        assert count / len(sets[0]) == pytest.approx(SHARES[one] * SHARES[other], abs=0.01)


@pytest.mark.parametrize("site", ["sample", "ai-2016"])
def test_a_posts_comments_fall_in_the_posts_set(site):
    site = Site(site_folder(site))
    posts = {post["Id"]: post["split"] for post in site.posts.select("Id") | Split(SHARES, "Id")}
    comments = (site.comments.select("PostId") | Split(SHARES, "PostId")).collect()
    assert all(posts[comment["PostId"]] == comment["split"] for comment in comments)
    assert {comment["split"] for comment in comments} == set(SHARES)


def test_mistakes_are_named():
    with pytest.raises(ValueError, match=r"add up to 1, not 0\.1"):
        Split({"test": 0.1}, "k")
    with pytest.raises(ValueError, match="'train' must be from 0 to 1"):
        Split({"train": 90, "test": 10}, "k")
    with pytest.raises(TypeError, match="dict such as"):
        Split([0.9, 0.1], "k")
    with pytest.raises(mr.Error, match="which the records have"):
        (mr.from_records([{"k": 1, "split": "a"}]) | Split(SHARES, "k")).collect()
