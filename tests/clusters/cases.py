"""One use of every pattern, to be run on each kind of cluster and compared with a local run."""

import functools
import tempfile

import mrcore as mr
from mrpatterns import filtering, joins, meta, organization, summarization
from mrpatterns.stackexchange import Site
from tests.support import SAMPLE, comparable

SHAPE = {"split_size": "300KB", "partitions": 2}
"""Three splits of the posts, so that every shuffle has several mappers and reducers."""

site = Site(SAMPLE)
posts = site.posts.select("Id", "OwnerUserId", "PostTypeId", "Score", "CommentCount", "Title")
users = site.users.select("Id", "Reputation")
comments = site.comments.select("PostId", "Text")
good = mr.field("Score") > 1


class Words(mr.Job):
    def map(self, record):
        for word in record["Text"].lower().split():
            mr.increment("words", "long" if len(word) > 5 else "short")
            yield word, 1

    def combine(self, word, counts):
        yield sum(counts)

    def reduce(self, word, counts):
        mr.increment("words", "distinct")
        yield {"word": word, "count": sum(counts)}


def summary(name, *fields, **options):
    return lambda: posts | getattr(summarization, name)(*fields, by="PostTypeId", **options)


def join(name, how):
    return lambda: getattr(joins, name)("OwnerUserId", "Id", how=how)(posts, users)


def composite_join():
    left, right = posts | joins.Bucket("OwnerUserId", 3), users | joins.Bucket("Id", 3)
    return joins.CompositeJoin("OwnerUserId", "Id", how="full")(left, right)


def bloom_filtering():
    bloom = filtering.BloomFilter.from_dataset(posts | filtering.Filter(good), "Id")
    return comments | filtering.BloomFiltering("PostId", bloom)


def owners(ids):
    joined = joins.ReduceSideJoin("PostId", "Id")(ids, posts)
    return joined.select("OwnerUserId").rename({"OwnerUserId": "PostId"})


def streaming():
    lines = comments.select("Text").rename({"Text": "line"})
    count = """sh -c 'echo reporter:counter:tasks,reduce,1 >&2; uniq -c'"""
    return lines | mr.Streaming("awk '{ print $1 }'", count)


CASES = {
    "Job": lambda: comments | Words(),
    "Streaming": streaming,
    "Count": summary("Count"),
    "Sum": summary("Sum", "Score"),
    "MinMaxCount": summary("MinMaxCount", "Score"),
    "Average": summary("Average", "Score"),
    "Variance": summary("Variance", "Score", method="two-pass"),
    "Covariance": summary("Covariance", "Score", "CommentCount"),
    "Median": summary("Median", "Score"),
    "Quantiles": summary("Quantiles", "Score", [0.1, 0.9]),
    "CountDistinct": summary("CountDistinct", "OwnerUserId"),
    "Collect": summary("Collect", "Id"),
    "ApproxCountDistinct": summary("ApproxCountDistinct", "OwnerUserId"),
    "ApproxQuantiles": summary("ApproxQuantiles", "Score", [0.1, 0.9]),
    "Summarize": summary(
        "Summarize", {"all": summarization.Count(), "score": summarization.Average("Score")}
    ),
    "Pivot": lambda: posts | summarization.Pivot("CommentCount", summarization.Count(), by="Score"),
    "WordCount": lambda: comments | summarization.WordCount("Text"),
    "InvertedIndex": lambda: posts | summarization.InvertedIndex("Title"),
    "Counters": summary("Counters", group="types"),
    "Filter": lambda: posts | filtering.Filter(lambda post: post["Score"] % 2 == 1),
    "Grep": lambda: comments | filtering.Grep("Text", r"\b\w{8}\b"),
    "Sample": lambda: posts | filtering.Sample(n=20, by="PostTypeId", seed=3),
    "BloomFiltering": bloom_filtering,
    "TopK": lambda: posts | filtering.TopK(5, "Score", by="PostTypeId"),
    "Distinct": lambda: posts | filtering.Distinct(["OwnerUserId"]),
    "NearDistinct": lambda: comments | filtering.NearDistinct("Text"),
    "Split": lambda: posts | organization.Split({"train": 0.8, "test": 0.2}, "OwnerUserId"),
    "ConnectedComponents": lambda: (
        posts.filter(mr.field("Score") > 9) | organization.ConnectedComponents("Id", "OwnerUserId")
    ),
    "Hierarchy": lambda: organization.Hierarchy("comments", "Id", "PostId")(posts, comments),
    "Partition": lambda: posts | organization.Partition(by="Score", bounds=[1, 5]),
    "Binning": lambda: posts | organization.Binning({"good": good}),
    "TotalOrderSort": lambda: posts | organization.TotalOrderSort(["Score"], descending=True),
    "Window": lambda: (
        posts
        | organization.Window(
            {"rank": organization.Rank(), "next": organization.Lead("Id")}, order_by="Score"
        )
    ),
    "Shuffle": lambda: posts | organization.Shuffle(seed=7),
    "ReduceSideJoin": join("ReduceSideJoin", "full"),
    "ReplicatedJoin": join("ReplicatedJoin", "left"),
    "BloomJoin": join("BloomJoin", "inner"),
    "SkewJoin": join("SkewJoin", "right"),
    "Join": join("Join", "anti"),
    "AsOfJoin": lambda: joins.AsOfJoin("Id")(posts, users),
    "CompositeJoin": composite_join,
    "Bucket": lambda: posts | joins.Bucket("OwnerUserId", 3),
    "CartesianProduct": lambda: joins.CartesianProduct(where=mr.field("Score") > 9)(posts, users),
    "Chain": lambda: comments | meta.Chain(Words(), filtering.TopK(10, "count")),
    "Iterate": lambda: comments.select("PostId") | meta.Iterate(owners, rounds=3),
    "merge_jobs": lambda: meta.merge_jobs(
        comments, {"job": Words(), "pattern": summarization.WordCount("Text")}
    ),
}


def answer(engine, name):
    """The records of each output, in order, and all the counters."""
    with engine:
        plan = CASES[name]()
        run = engine.run(*(plan.values() if isinstance(plan, dict) else [plan]))
        return [comparable(output.collect()) for output in run.outputs], run.counters


@functools.cache
def local_answer(name):
    """With a work folder, since results that stay in memory take other numbers of bytes."""
    with tempfile.TemporaryDirectory() as folder:
        records, counters = answer(mr.Engine(backend="inline", work_dir=folder, **SHAPE), name)
    assert all(records)
    return records, counters
