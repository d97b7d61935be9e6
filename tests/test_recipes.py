"""The code on the Recipes page, run on the sample and on a real dump, and held to DuckDB."""

import json

import duckdb
import pytest

import mrcore as mr
from mrpatterns.stackexchange import Site, html_to_markdown, html_to_text
from tests.support import ROOT, shared, site_folder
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
    "at_the_time": """
        select p.Id, sum(case when v.Id is null then null
            when VoteTypeId = 1 then 15 when VoteTypeId = 2 then 10 when VoteTypeId = 3 then -2
            else 0 end) as reputation
        from owned p left join (select votes.*, user from votes join owned on PostId = owned.Id) v
            on v.user = p.user and v.CreationDate <= p.CreationDate group by all""",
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


def test_the_training_set_has_each_thread_once_with_its_authors(tmp_path):
    ai, dba = (shared("stackexchange", site).resolve() for site in ("ai-2016", "dba.meta-2024"))
    dumps = {"ai": str(ai), "dba": str(dba), "mirror": str(ai)}
    code = BLOCKS[-1].replace('["datasets/sample"]', repr(dumps))
    with mr.Engine(backend="inline"):
        run([BLOCKS[0], code.replace('"corpus"', repr(str(tmp_path / "corpus")))], "ai-2016")
        posts, users = Site(ai).posts.collect(), Site(ai).users.collect()
    sets = {
        name: [
            json.loads(line)
            for shard in tmp_path.glob(f"corpus/split={name}/*")
            for line in shard.open("rb")
        ]
        for name in ("train", "test")
    }
    threads = sets["train"] + sets["test"]
    assert 0.03 < len(sets["test"]) / len(threads) < 0.07
    assert len({thread["site"] for thread in sets["train"][:50]}) > 1  # shuffled

    questions = {post["Id"]: post for post in posts if post["PostTypeId"] == 1}
    names = {user["Id"]: user["DisplayName"] for user in users}
    from_ai = [thread for thread in threads if thread["site"] != "dba"]
    assert sorted(thread["Id"] for thread in from_ai) == sorted(questions)
    for thread in from_ai:
        answers = [post for post in posts if post["ParentId"] == thread["Id"]]
        in_order = [questions[thread["Id"]], *sorted(answers, key=lambda post: -post["Score"])]
        title, body = thread["text"].split("\n\n", 1)
        assert title.replace("\\", "").split() == [
            "#",
            *in_order[0]["Title"].replace("\\", "").split(),
        ]
        assert body == "\n\n## Answer\n\n".join(html_to_markdown(post["Body"]) for post in in_order)
        authors = [names.get(post["OwnerUserId"], post["OwnerDisplayName"]) for post in in_order]
        assert thread["authors"] == authors
    licences = {licence for thread in threads for licence in thread["licences"]}
    assert {"CC BY-SA", "CC BY-SA 3.0", "CC BY-SA 4.0"} <= licences
