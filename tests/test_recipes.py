"""The code on the Recipes page, run on the sample and on a real dump, and held to DuckDB."""

import itertools
from collections import Counter, defaultdict

import duckdb
import pytest

import mrcore as mr
from mrpatterns.stackexchange import html_to_text
from tests.support import ROOT, site_folder
from tests.test_docs import EXAMPLE

QUERIES = {
    "active": "select date_trunc('month', CreationDate) as month, count(distinct user) as users "
    "from owned group by all",
    "retention": """
        select cohort, date_trunc('month', CreationDate) as month, count(distinct user) as users
        from owned join (
            select user, date_trunc('month', min(CreationDate)) as cohort from owned group by all
        ) using (user) group by all""",
    "histogram": """
        select 1 << (length(bin(n)) - 1) as bin, count(*) as users
        from (select count(*) as n from owned group by user) group by all""",
    "ranks": "select Id, rank() over (order by Reputation desc) as rank from users",
    "reputation": """
        select v.Id, user,
            sum(case VoteTypeId when 1 then 15 when 2 then 10 when 3 then -2 else 0 end)
            over (partition by user order by v.CreationDate, v.Id) as reputation
        from votes v join owned on PostId = owned.Id""",
    "sessions": """
        select UserId, session, min(CreationDate) as min, max(CreationDate) as max,
            count(*) as count
        from (
            select *, 1 + count(*) filter (gap > interval 30 minutes) over w as session
            from (
                select *, CreationDate - lag(CreationDate) over
                    (partition by UserId order by CreationDate) as gap
                from comments where UserId is not null
            ) window w as (partition by UserId order by CreationDate)
        ) group by all""",
    "latest": """
        select PostId, Id, Text from post_history where PostHistoryTypeId in (2, 5, 8)
        qualify row_number() over (partition by PostId order by CreationDate desc, Id desc) = 1""",
    "tf_idf": r"""
        with words as (
            select Id, unnest(regexp_extract_all(lower(Title), '[^\s\pZ]+')) as word
            from posts where PostTypeId = 1
        ), counts as (select Id, word, count(*) as n from words group by all)
        select Id, word, n / length * ln((select count(*) from posts where PostTypeId = 1) / titles)
            as weight
        from counts
        join (select Id, count(*) as length from words group by all) using (Id)
        join (select word, count(*) as titles from counts group by all) using (word)""",
}


BLOCKS = EXAMPLE.findall((ROOT / "docs" / "recipes.md").read_text())


def run(blocks, site):
    """The variables that some of the page's code leaves, when it is given a site."""
    path = site_folder(site).resolve()
    code = "\n".join(blocks).replace('"datasets/sample"', repr(str(path)))
    assert "lambda" not in code
    exec(code, variables := {})
    return variables


@pytest.fixture(scope="module", params=["sample", "ai-2016"])
def recipes(request, tmp_path_factory):
    with mr.Engine(backend="inline", split_size="500KB", partitions=3):
        folder = tmp_path_factory.mktemp("recipes")
        yield run(
            [block.replace("pairs.jsonl", f"{folder}/pairs.jsonl") for block in BLOCKS[:-1]],
            request.param,
        )


@pytest.fixture(scope="module")
def database(recipes):
    with duckdb.connect() as database:
        for name in "posts", "users", "votes", "comments", "post_history":
            database.register(name, recipes["site"].table(name).to_arrow())
        database.sql("create view owned as select *, OwnerUserId as user from posts where user > 0")
        yield database


@pytest.mark.parametrize("name", QUERIES)
def test_a_recipe_agrees_with_duckdb(name, recipes, database):
    result = database.sql(QUERIES[name])
    expected = sorted(result.fetchall())
    found = sorted(tuple(record.values()) for record in recipes[name].select(*result.columns))
    assert len(expected) > 3
    if name == "tf_idf":
        expected = [(*key, pytest.approx(weight)) for *key, weight in expected]
    assert found == expected


def test_each_accepted_answer_is_paired_with_its_question(recipes, database):
    query = "select q.Title, q.Body, a.Body from posts q join posts a on q.AcceptedAnswerId = a.Id"
    rows = database.sql(query).fetchall()
    expected = sorted((title, html_to_text(q), html_to_text(a)) for title, q, a in rows)
    assert sorted(tuple(pair.values()) for pair in recipes["pairs"]) == expected != []


def test_minhash_finds_the_pairs_that_are_most_alike_and_no_unlike_ones():
    with mr.Engine(backend="inline"):
        recipes = run([BLOCKS[0], BLOCKS[-1]], "dba.meta-2024")  # it has yearly announcements
    owners, sizes = defaultdict(list), Counter()
    for post in recipes["site"].posts:
        words = html_to_text(post["Body"]).lower().split()
        for shingle in set(zip(words, words[1:], words[2:], strict=False)):
            owners[shingle].append(post["Id"])
            sizes[post["Id"]] += 1
    common = Counter(p for ids in owners.values() for p in itertools.combinations(sorted(ids), 2))
    jaccard = {(a, b): n / (sizes[a] + sizes[b] - n) for (a, b), n in common.items()}
    found = {(pair["Id"], pair["Id_right"]) for pair in recipes["near_duplicates"]}
    alike = {pair for pair, similarity in jaccard.items() if similarity >= 0.8}
    assert len(alike) > 20 and alike <= found
    assert all(jaccard[pair] > 0.1 for pair in found)
