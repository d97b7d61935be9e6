import functools
import itertools
import random
import re
from collections import Counter, defaultdict

import networkx as nx
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import mrcore as mr
from mrpatterns.filtering import NearDistinct, _minhash
from mrpatterns.stackexchange import Site, html_to_text
from tests.support import engines, shared


@functools.lru_cache(4)
def shingles(text):
    words = [word.lower() for word in re.findall(r"\w+", text)]
    return set(zip(words, words[1:], words[2:], strict=False)) or {text.strip().lower()}


def jaccard(one, other):
    common = len(shingles(one) & shingles(other))
    return common / (len(shingles(one)) + len(shingles(other)) - common)


def firsts_of_clusters(texts, similarity):
    """The answer from comparing every pair that shares a shingle."""
    sets = {at: shingles(text) for at, text in enumerate(texts) if text is not None}
    owners = defaultdict(list)
    for at, own in sets.items():
        for shingle in own:
            owners[shingle].append(at)
    common = Counter(pair for some in owners.values() for pair in itertools.combinations(some, 2))
    graph = nx.empty_graph(len(texts))
    graph.add_edges_from(
        (a, b)
        for (a, b), n in common.items()
        if n / (len(sets[a]) + len(sets[b]) - n) >= similarity
    )
    return sorted(map(min, nx.connected_components(graph)))


def kept(texts, pattern=None):
    records = mr.from_records(({"at": at, "body": text} for at, text in enumerate(texts)), splits=3)
    return [record["at"] for record in records | (pattern or NearDistinct("body"))]


def bodies(site):
    posts = Site(shared("stackexchange", site)).posts.select("Body")
    return [html_to_text(post["Body"]) for post in posts]


@st.composite
def variants(draw):
    """A few stretches of one long text, which overlap more or less."""
    start, size = draw(st.sampled_from([0, 1, 2, 4, 50, 51])), draw(st.sampled_from([3, 40, 41]))
    text = draw(st.sampled_from([" ", ", "])).join(f"Wörd{n}" for n in range(start, start + size))
    return draw(st.sampled_from([text, text.upper()]))


@settings(max_examples=min(settings().max_examples, 25))
@given(
    st.lists(
        variants() | st.sampled_from([None, "", "C++", "c++ ", "C#", "🍺", "🍷"]), max_size=12
    ),
    st.sampled_from([0.3, 0.6, 0.99, 1]),
    engines(),
)
def test_it_equals_comparing_every_pair(texts, similarity, engine):
    # No two of these texts are so near one of these thresholds that a miss is to be expected.
    with engine:
        found = kept(texts, NearDistinct("body", similarity=similarity))
    assert found == firsts_of_clusters(texts, similarity)


@given(st.lists(st.tuples(*[st.text("ab É-", max_size=30)] * 2)))
def test_the_check_is_the_exact_similarity(pairs):
    sides = [pa.array([pair[side] for pair in pairs], pa.string()) for side in (0, 1)]
    assert _minhash.jaccard(*sides).tolist() == [jaccard(*pair) for pair in pairs]


def test_a_real_dump_gives_what_comparing_every_pair_does():
    texts = bodies("dba.meta-2024")  # it has yearly announcements
    expected = firsts_of_clusters(texts, 0.8)
    assert kept(texts) == expected and len(expected) < len(texts) - 20


def test_planted_copies_are_found_at_the_stated_rate_and_unlike_ones_are_kept():
    rng = random.Random(0)
    texts = [text for site in ("ai-2016", "economics-2012") for text in bodies(site)]
    texts = [texts[at] for at in firsts_of_clusters(texts, 0.3) if len(texts[at].split()) > 40]

    def edited(text, just_alike):
        """With words changed until the copy is only just alike, or only just unlike."""
        words, before = text.split(), text
        while jaccard(text, after := " ".join(words)) >= 0.8:
            before = after
            for _ in range(len(words) // 100 + 1):
                words[rng.randrange(len(words))] = f"x{rng.getrandbits(40)}"
        return before if just_alike else after

    alike = [edited(text, just_alike=True) for text in texts]
    chances = [(1 - jaccard(*pair) ** 6) ** 21 for pair in zip(texts, alike, strict=True)]
    missed = len(kept(texts + alike)) - len(texts)
    assert len(texts) > 1500 and sum(chances) > 0.3
    assert missed <= sum(chances) + 4 * sum(chances) ** 0.5

    texts = texts[:300]
    unlike = [edited(text, just_alike=False) for text in texts]
    assert len(kept(texts + unlike)) == 2 * len(texts)


@pytest.mark.parametrize("shared_words", [62, 82])
def test_bands_agree_as_often_as_the_theory_says(shared_words):
    def text(n, side):
        return " ".join(f"w{n}_{at}_{side * (at >= shared_words)}" for at in range(92))

    ours, theirs = (pa.array([text(n, side) for n in range(1000)]) for side in (0, 1))
    agree = _minhash.bands(ours, 6) == _minhash.bands(theirs, 6)
    chance = jaccard(text(0, 0), text(0, 1)) ** 6
    assert agree.mean() == pytest.approx(chance, rel=0.15)
    assert agree.sum(axis=1).var() == pytest.approx(21 * chance * (1 - chance), rel=0.25)


def test_many_copies_make_few_pairs_under_any_budget():
    def run(texts, **options):
        records = mr.from_arrow(pa.table({"body": texts}))
        run = mr.Engine(backend="inline", **options).run(records | NearDistinct("body"))
        shuffled = sum(group.get("SHUFFLED_RECORDS", 0) for group in run.counters.values())
        return run.outputs[0].count(), shuffled

    count, text = 1000, " ".join(f"word{n}" for n in range(40))
    different = run([f"{n} and no more" for n in range(count)])
    exact, near = run([text] * count), run([f"{text} {n}" for n in range(count)], memory="300KB")
    assert (different[0], exact[0], near[0]) == (count, 1, 1)
    assert exact[1] < different[1] and near[1] < 8 * different[1]


def test_text_without_spaces_is_compared_by_characters():
    text = "".join(map(chr, range(0x4E00, 0x4E50)))
    assert kept([text, text[:40] + "酒" + text[41:], text[::-1]]) == [0, 2]


def test_records_come_back_whole_and_filters_stay_after_it():
    records = [{"text": "a b c d", "later": ["x"]}, {"text": "A b c d!", "later": ["y"]}]
    found = mr.from_records(records).map(dict) | NearDistinct("text")
    assert found.collect() == records[:1]
    assert found.filter(mr.field("text").length() == 8).collect() == []


def test_it_is_explained_for_an_input_of_several_splits():
    records = mr.from_records([{"body": "a"}, {"body": "b"}, {"body": "a"}], splits=3)
    assert "NearDistinct.reduce" in (records | NearDistinct("body")).explain()


def test_a_function_after_it_does_not_change_the_positions():
    source = mr.from_arrow(pa.table({"body": [str(n % 20) for n in range(40)]}))
    run = mr.Engine(backend="inline").run((source | NearDistinct("body")).map(dict))
    assert run.outputs[0].collect() == [{"body": str(n)} for n in range(20)]


def test_mistakes_are_named():
    with pytest.raises(ValueError, match=r"from 0\.05 to 1, not 80"):
        NearDistinct("body", similarity=80)
    with pytest.raises(mr.Error, match="'body' is int64, and NearDistinct needs text"):
        kept([1, 2])
    with pytest.raises(mr.Error, match=r"no field 'body'\. The fields are: 'id'\.$"):
        (mr.from_records([{"id": 1}]) | NearDistinct("body")).collect()
