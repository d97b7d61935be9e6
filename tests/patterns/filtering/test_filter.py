import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

import mrcore as mr
from mrpatterns.filtering import Filter, Grep
from tests.patterns.filtering.data import forms, run, shuffled, site, sql, values
from tests.support import SITES, engines

TEXTS = st.none() | st.text("ab _.\n\u2028ßİ٣جعة", max_size=5)
REGEXES = ["a", "a b", "جع", "", ".", r"^\w+$", r"\d", r"a$", r"(?i)A(?!b)", r"(.)\1", r"\bb\s"]


@given(st.lists(st.none() | st.integers(-3, 3)), st.booleans(), forms(), engines())
def test_filter_keeps_the_true_records_in_order(scores, as_function, form, engine):
    def positive(record):
        return record["score"] and record["score"] > 0

    records = [{"score": score, "at": at} for at, score in enumerate(scores)]
    with engine:
        kept = form(records) | Filter(positive if as_function else mr.field("score") > 0)
        assert kept.collect() == list(filter(positive, records))


@pytest.mark.parametrize("regex", [*REGEXES, re.compile("A", re.IGNORECASE)])
def test_regexes_mean_what_they_do_in_python(regex):
    texts = [None, "", "a", "a\n", "a b", "AB", "جعة", "٣", "b\u2028", "aa", "ß_", "\n"]
    kept = mr.from_records({"text": text} for text in texts) | Grep("text", regex)
    assert values(kept, "text") == [t for t in texts if t is not None and re.search(regex, t)]


@given(st.lists(TEXTS), st.sampled_from(REGEXES), forms(), engines())
def test_grep_keeps_the_matching_records_in_order(texts, regex, form, engine):
    records = [{"text": text, "at": at} for at, text in enumerate(texts)]
    with engine:
        kept = (form(records) | Grep("text", regex)).collect()
    assert kept == [r for r in records if r["text"] is not None and re.search(regex, r["text"])]


@pytest.mark.parametrize("name", SITES)
@pytest.mark.parametrize(
    ("pattern", "condition"),
    [
        (Filter(mr.field("ViewCount") > 50), "ViewCount > 50"),
        (Grep("Body", "href"), "contains(Body, 'href')"),
        (Grep("Body", r"https?://[a-z.]+\.org"), r"regexp_matches(Body, 'https?://[a-z.]+\.org')"),
    ],
)
def test_they_match_duckdb_and_shuffle_nothing(name, pattern, condition):
    finished = run(site(name).posts | pattern, split_size="400KB")
    expected = sql(name, f"SELECT Id FROM posts WHERE {condition} ORDER BY place")
    assert values(finished.outputs[0], "Id") == expected != []
    assert len(finished.stages) == 1 and shuffled(finished) == 0


def test_mistakes_are_named():
    with pytest.raises(TypeError, match="A condition is"):
        Filter("Score > 5")
    with pytest.raises(ValueError, match="not a regular expression"):
        Grep("Body", "(")
    with pytest.raises(TypeError, match="regular expression of text"):
        Grep("Body", re.compile(b"a"))
    posts = mr.from_records([{"Tags": ["ale"]}])
    with pytest.raises(mr.Error, match="Grep needs text"):
        posts | Grep("Tags", "ale")
    with pytest.raises(mr.Error, match="Did you mean 'Tags'"):
        posts | Grep("tags", "ale")
