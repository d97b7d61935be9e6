"""Two oracles: DuckDB, and the figures that Stack Exchange worked out itself."""

import duckdb
import pytest

import mrcore as mr
from mrpatterns import summarization as s
from mrpatterns.stackexchange import Site
from tests.patterns.summarization.reference import in_order, roughly
from tests.support import SITES, site_folder

BY = "OwnerUserId"
SQL = [
    (s.Count(by=BY), "count(*)"),
    (s.Sum("ViewCount", by=BY), "sum(ViewCount)"),
    (s.MinMaxCount("Title", by=BY), "min(Title), max(Title), count(Title)"),
    (s.Average("ViewCount", by=BY), "avg(ViewCount), count(ViewCount)"),
    (s.Variance("Score", by=BY), "count(Score), avg(Score), var_samp(Score), stddev_samp(Score)"),
    (
        s.Variance("Score", by=BY, ddof=0, method="two-pass"),
        "count(Score), avg(Score), var_pop(Score), stddev_pop(Score)",
    ),
    (
        s.Covariance("Score", "ViewCount", by=BY),
        "regr_count(Score, ViewCount), covar_samp(Score, ViewCount), "
        "nullif(corr(Score, ViewCount), 'nan')",
    ),
    (s.Median("CreationDate", by=BY), "median(CreationDate), count(CreationDate)"),
    (
        s.Quantiles("ViewCount", [0.1, 0.75], by=BY),
        "quantile_cont(ViewCount, [0.1, 0.75]), count(ViewCount)",
    ),
    (s.Summarize({"n": s.Count(), "x": s.Sum("Score")}, by=BY), "count(*), sum(Score)"),
]
WORDS = r"(select Id, lower(unnest(regexp_extract_all(Title, '[\pL\pN_]+'))) as word from posts)"


@pytest.fixture(autouse=True)
def inline():
    with mr.Engine(backend="inline", split_size="700KB", partitions=3) as engine:
        yield engine


@pytest.mark.parametrize("name", SITES)
def test_duckdb_agrees(name, inline):
    posts = Site(site_folder(name)).posts
    database = duckdb.connect(config={"threads": 1})
    database.register("posts", posts.to_arrow())
    queries = [(p, BY, f"select {BY}, {columns} from posts") for p, columns in SQL] + [
        (s.WordCount("Title"), "word", f"select word, count(*) from {WORDS}"),
        (
            s.InvertedIndex("Title"),
            "term",
            f"select word, list(distinct Id order by Id) from {WORDS}",
        ),
    ]
    for pattern, key, query in queries:
        got = in_order(posts | pattern, key)
        rows = database.sql(f"{query} group by 1 order by 1 nulls last").fetchall()
        assert got == roughly([dict(zip(got[0], row, strict=True)) for row in rows]), pattern
    counts = database.sql("select PostTypeId::text, count(*) from posts group by 1").fetchall()
    assert inline.run(posts | s.Counters(by="PostTypeId")).counters["PostTypeId"] == dict(counts)


@pytest.mark.parametrize("name", ["ai-2016", "arabic-2015", "dba.meta-2024", "sample"])
def test_stack_exchanges_own_figures_are_recomputed(name):
    site, kind = Site(site_folder(name)), mr.field("VoteTypeId")
    votes = site.votes.with_fields(points=(kind == 2).cast(int) - (kind == 3).cast(int))
    questions = site.posts.filter(mr.field("PostTypeId") == 1)
    for table, key, figure, summary in [
        (site.posts, "Id", "CommentCount", site.comments | s.Count(by="PostId")),
        (questions, "Id", "AnswerCount", site.posts | s.Count(by="ParentId")),
        (site.posts, "Id", "Score", votes | s.Sum("points", by="PostId")),
        (site.tags, "TagName", "Count", questions.explode("Tags") | s.Count(by="Tags")),
    ]:
        ours = dict(record.values() for record in summary)
        theirs = dict(record.values() for record in table.select(key, figure))
        assert any(theirs.values())
        assert {key: ours.get(key, 0) for key in theirs} == theirs, figure
