"""The `Pig:` line of each pattern runs, and gives what the pattern gives."""

import importlib
import inspect
import random
import re
from pathlib import Path

import pytest

import mrcore as mr
from mrpatterns import filtering, joins, meta, organization, pig, summarization
from mrpatterns.organization import Window

field = mr.field


def _tables():
    draw = random.Random(1)
    words = ["hop", "hops", "Hops", "shop", "ale", "malt"]

    def some(*values):
        return draw.choice([*values, *values, None])

    def text():
        return " ".join(draw.choices(words, k=3))

    posts = [
        {"Id": n, "Owner": some(1, 2, 3, 9), "Post": n, "Score": score, "Title": text()}
        | {"user": some(1, 2, 3), "score": some(1, 2, 8), "views": n * n, "year": some(2020, 2024)}
        for n, score in enumerate(draw.sample(range(-20, 100), 100))
    ]
    return {
        "posts": posts,
        "users": [{"Id": n, "Owner": n, "year": 2020 + n % 3} for n in range(1, 7)],
        "votes": [{"user": some(1, 2), "gain": some(2, 10), "Post": some(1, 2)} for _ in range(20)],
        "comments": [
            {"PostId": some(1, 2, 777), "User": n % 7, "UserId": n % 7, "text": text()}
            for n in range(20)
        ],
        "experts": [{"User": 2}, {"User": 5}],
        "terms": [{"Id": n % 5, "term": draw.choice(words).lower()} for n in range(30)],
        **{name: [{"Id": n} for n in range(4)] for name in "ab"},
    }


TABLES = _tables()
data = {name: mr.from_records(records) for name, records in TABLES.items()}
posts, users, votes, comments = (data[name] for name in ["posts", "users", "votes", "comments"])


def _pig_lines():
    lines = {}
    for family in "summarization", "filtering", "organization", "joins", "meta":
        module = importlib.import_module(f"mrpatterns.{family}")
        for name in module.__all__:
            if found := re.search(r"\nPig: (.*)", inspect.getdoc(getattr(module, name)), re.DOTALL):
                lines[name] = " ".join(found[1].split())
    return lines


_STATEMENT = r"`((?:\w+ = )?[A-Z]+ [^`]+)`"
STATEMENTS = {
    name: found[1] for name, line in _pig_lines().items() if (found := re.match(_STATEMENT, line))
}


@pytest.fixture(autouse=True)
def files(folder):
    for name, records in TABLES.items():
        cells = [["" if value is None else str(value) for value in r.values()] for r in records]
        Path(name).write_text("".join("\t".join(row) + "\n" for row in cells))


def relations(statements):
    """The datasets of a script in which each table is loaded. The last statement's is `result`."""
    script = ""
    for name, records in TABLES.items():
        texts = ("Title", "text", "term")
        schema = ", ".join(f"{f}:{'chararray' if f in texts else 'int'}" for f in records[0])
        script += f"{name} = LOAD '{name}' AS ({schema});\n"
    script += statements.removesuffix(";") + ";"
    if not statements.startswith("SPLIT"):
        script += "result = @;"
    return pig.relations(script)


def rows(dataset):
    """The values of each record, without the names, which Pig gives in its own way."""

    def plain(value):
        if isinstance(value, dict):
            values = [plain(each) for each in value.values()]
            return values[0] if len(values) == 1 else values
        if isinstance(value, list):
            return [plain(each) for each in value]
        return round(value, 9) if isinstance(value, float) else value

    return [[plain(value) for value in record.values()] for record in dataset]


def joined(pattern, left, right):
    """With the key of each side, as Pig has it."""
    names = {name: f"right {name}" for name in right.schema.names}
    return pattern(left, right.rename(names))


SAME_RECORDS = {
    "Count": lambda: posts | summarization.Count(by="user"),
    "Sum": lambda: (posts | summarization.Sum("score", by="user")).select("user", "sum"),
    "Average": lambda: posts | summarization.Average("score"),
    "MinMaxCount": lambda: posts | summarization.MinMaxCount("year", by="user"),
    "CountDistinct": lambda: posts | summarization.CountDistinct("user"),
    "Collect": lambda: posts | summarization.Collect("score", by="user"),
    "Summarize": lambda: (
        posts
        | summarization.Summarize(
            {"posts": summarization.Count(), "score": summarization.Average("score")}, by="user"
        )
    ),
    "WordCount": lambda: comments | summarization.WordCount("text"),
    "InvertedIndex": lambda: data["terms"] | summarization.InvertedIndex("term"),
    "Filter": lambda: posts | filtering.Filter(field("Score") > 5),
    "Grep": lambda: posts | filtering.Grep("Title", r"\bhops?\b"),
    "Distinct": lambda: votes | filtering.Distinct("user"),
    "Overall": lambda: votes | Window({"all": organization.Overall("gain", "sum")}, by="user"),
    "Rank": lambda: (
        posts | Window({"rank": organization.Rank()}, order_by="Score", descending=True)
    ).select("rank", *posts.schema.names),
    "Join": lambda: joined(joins.Join("Owner", "right Id"), posts, users),
    "ReduceSideJoin": lambda: joined(
        joins.ReduceSideJoin("Owner", "right Id", how="left"), posts, users
    ),
    "ReplicatedJoin": lambda: joined(joins.ReplicatedJoin("Owner", "right Owner"), posts, users),
    "CompositeJoin": lambda: joined(joins.CompositeJoin("Owner", "right Owner"), posts, users),
    "SkewJoin": lambda: joined(joins.SkewJoin("Post", "right Post"), votes, posts),
    "BloomJoin": lambda: joined(joins.BloomJoin("User", "right User"), comments, data["experts"]),
    "CartesianProduct": lambda: joined(
        joins.CartesianProduct(field("Id") < field("right Id")), data["a"], data["b"]
    ),
    "Chain": lambda: (
        posts | meta.Chain(summarization.Count(by="user"), filtering.Filter(field("count") > 1))
    ),
}
SAME_ORDER = {
    "TopK": lambda: posts | filtering.TopK(2, "Score"),
    "TotalOrderSort": lambda: posts | organization.TotalOrderSort("Score", descending=True),
    "Partition": lambda: users | organization.Partition(by="year"),
}
WITH_A_TEST_BELOW = ["Sample", "Shuffle", "Binning", "Hierarchy", "Covariance", "BloomFiltering"]


def result_of(name):
    return relations(STATEMENTS[name])["result"]


def test_every_statement_of_the_catalog_is_tested():
    assert sorted(STATEMENTS) == sorted([*SAME_RECORDS, *SAME_ORDER, *WITH_A_TEST_BELOW])


@pytest.mark.parametrize("name", SAME_RECORDS)
def test_a_statement_gives_the_records_of_its_pattern(name):
    expected = rows(SAME_RECORDS[name]())
    assert expected
    assert sorted(rows(result_of(name)), key=repr) == sorted(expected, key=repr)


@pytest.mark.parametrize("name", SAME_ORDER)
def test_a_statement_gives_the_order_of_its_pattern(name):
    assert rows(result_of(name)) == rows(SAME_ORDER[name]())


def test_sample_draws_what_the_pattern_draws():
    drawn = rows(result_of("Sample"))
    assert drawn == rows(posts | filtering.Sample(0.03, seed=0))
    assert 0 < len(drawn) < 10


def test_shuffle_gives_the_same_records_in_another_order():
    ours, theirs = rows(result_of("Shuffle").drop("draw")), rows(posts | organization.Shuffle())
    assert ours != rows(posts) != theirs
    assert sorted(ours, key=repr) == sorted(theirs, key=repr)


def test_split_gives_the_bins():
    bins = {"good": field("Score") > 0, "great": field("Score") > 9}
    binned = posts | organization.Binning(bins, default="rest")
    found = relations(STATEMENTS["Binning"])
    for name in "good", "great", "rest":
        assert found[name].collect() == binned.filter(field("bin") == name).drop("bin").collect()


def test_cogroup_gives_the_hierarchy():
    nested = organization.Hierarchy("comments", "Id", "PostId")(posts, comments)
    groups = result_of("Hierarchy").collect()
    ours = [post | {"comments": group["comments"]} for group in groups for post in group["posts"]]
    assert ours == sorted(nested.collect(), key=lambda post: post["Id"])


def test_cov_and_cor_give_the_covariance_of_the_population():
    (expected,) = posts | summarization.Covariance("views", "score", ddof=0)
    [[[[*_, covariance]], [[*_, correlation]]]] = rows(result_of("Covariance"))
    assert covariance == pytest.approx(expected["covariance"])
    assert correlation == pytest.approx(expected["correlation"])


def test_bloom_keeps_what_bloom_filtering_keeps():
    build = _pig_lines()["BloomFilter"].strip("`")
    pig.run(f"""
    DEFINE build {build};
    known = LOAD 'experts' AS (User:int);
    STORE (FOREACH (GROUP known ALL) GENERATE build(known.User)) INTO 'experts_filter';
    mv experts experts.tsv
    mv experts_filter experts""")
    bloom = filtering.BloomFilter(100, 0.01)
    for expert in TABLES["experts"]:
        bloom.add(expert["User"])
    kept = rows(comments | filtering.BloomFiltering("UserId", bloom))
    assert rows(result_of("BloomFiltering")) == kept
    assert {user for _, user, _, _ in kept} == {2, 5}
