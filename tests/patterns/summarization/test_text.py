"""WordCount and InvertedIndex."""

import re
import sys
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

import mrcore as mr
from mrpatterns.stackexchange import Site, wikipedia_links
from mrpatterns.summarization import InvertedIndex, WordCount
from tests.patterns.summarization.reference import brief, in_order, tables, values
from tests.support import SAMPLE, engines, site_folder

TEXTS = st.text("aAb_1 ,'\0\x1c\nÉİΣبَ٣，²🍺", max_size=12)
RULES = st.sampled_from(
    [
        (None, lambda text: [word.lower() for word in re.findall(r"\w+", text)]),
        (r"\w*", lambda text: re.findall(r"\w+", text)),
        (re.compile(r"a(\S)", re.I), lambda text: re.findall(r"[aA](\S)", text)),
        (lambda text: iter(text.split()), str.split),
    ]
)


def counted(texts, find):
    counts = Counter(word for text in texts for word in find(text))
    return [{"word": word, "count": count} for word, count in sorted(counts.items())]


def indexed(records, field, find):
    ids = {}
    for record in records:
        for term in find(record[field] or "") if record["Id"] is not None else ():
            ids.setdefault(term, set()).add(record["Id"])
    return [{"term": term, "ids": sorted(ids[term])} for term in sorted(ids)]


def words(text):
    return map(str.lower, re.findall(r"\w+", text))


@brief
@given(tables(x=TEXTS), RULES, engines())
def test_word_count_equals_plain_python(records, rule, engine):
    with engine:
        got = in_order(mr.from_records(records) | WordCount("x", terms=rule[0]), "word")
    assert got == counted(values(records), rule[1])


@brief
@given(tables(x=TEXTS, Id=st.integers(-3, 12)) | tables(x=TEXTS, Id=TEXTS), RULES, engines())
def test_the_index_equals_plain_python(records, rule, engine):
    with engine:
        got = in_order(mr.from_records(records) | InvertedIndex("x", terms=rule[0]), "term")
    assert got == indexed(records, "x", rule[1])


def test_every_character_divides_words_as_it_does_in_python():
    points = [*range(0xD800), *range(0xE000, sys.maxunicode, 97)]
    texts = [f"a{chr(point)}b" for point in points]
    got = (mr.from_records({"x": text} for text in texts) | WordCount("x")).collect()
    assert got == counted(texts, words)


@pytest.mark.parametrize(("site", "letters"), [("sample", "a-z"), ("arabic-2015", "\u0621-\u064a")])
def test_the_words_of_a_sites_comments(site, letters):
    comments = Site(site_folder(site)).comments
    got = (comments | WordCount("Text")).collect()
    assert got == counted(values(comments, "Text"), words)
    assert any(re.fullmatch(f"[{letters}]+", record["word"]) for record in got)


@pytest.mark.parametrize(("table", "field"), [("posts", "Body"), ("comments", "Text")])
@pytest.mark.parametrize("site", ["sample", "ai-2016"])
def test_who_links_to_wikipedia(table, field, site):
    records = getattr(Site(site_folder(site)), table)
    got = (records | InvertedIndex(field, terms=wikipedia_links)).collect()
    assert got == indexed(records, field, wikipedia_links) != []


def test_a_function_runs_in_worker_processes():
    posts = Site(SAMPLE).posts
    with mr.Engine(workers=1):
        got = (posts | InvertedIndex("Body", terms=wikipedia_links)).collect()
    assert got == indexed(posts, "Body", wikipedia_links) != []


def test_the_items_of_a_list_are_its_terms():
    posts = [{"Id": 2, "x": ["C++", None, "C++"]}, {"Id": 1, "x": None}, {"Id": 0, "x": ["C++"]}]
    got = (mr.from_records(posts) | InvertedIndex("x")).collect()
    assert got == [{"term": "C++", "ids": [0, 2]}]


def test_what_is_not_text_is_an_error():
    with pytest.raises(mr.Error, match="'x' is int64, not text"):
        mr.from_records([{"x": 1}]) | WordCount("x")
    with pytest.raises(mr.Error, match="must return a list of terms"):
        (mr.from_records([{"x": "ale"}]) | WordCount("x", terms=str.lower)).collect()


@pytest.mark.parametrize("terms", [len, lambda text: [len(text)]])
def test_terms_that_are_not_text_are_explained(terms):
    with pytest.raises(mr.Error, match="terms function must"):
        (mr.from_records([{"x": "ale"}]) | WordCount("x", terms=terms)).collect()


def test_splitting_keeps_words_with_combining_marks_whole():
    counts = mr.from_records([{"x": "हिन्दी हिन्दी"}]) | WordCount("x", terms=str.split)
    assert counts.collect() == [{"word": "हिन्दी", "count": 2}]
