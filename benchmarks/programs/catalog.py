"""One job for each pattern, and the jobs that outgrow memory."""

import sys
from collections.abc import Callable

import mrcore as mr
from benchmarks.programs.common import COMMENTS, USERS
from benchmarks.programs.ours import engine
from mrcore import field
from mrpatterns import filtering as f
from mrpatterns import joins as j
from mrpatterns import organization as o
from mrpatterns import summarization as s
from mrpatterns.meta import Chain, merge_jobs
from mrpatterns.stackexchange import Site, wikipedia_links

Job = Callable[[Site], mr.Dataset]
USER = "OwnerUserId"


def posts(pattern: mr.Pattern, *fields: str) -> Job:
    return lambda site: (site.posts.select(*fields) if fields else site.posts) | pattern


def joined(strategy: type[mr.Pattern]) -> Job:
    join = strategy("UserId", "Id")
    return lambda site: join(site.comments.select(*COMMENTS), site.users.select(*USERS))


def bloom_filtering(site: Site) -> mr.Dataset:
    bloom = f.BloomFilter.from_dataset(site.users | f.Filter(field("Reputation") > 500), "Id")
    return site.posts | f.BloomFiltering(USER, bloom)


def pairs(site: Site) -> mr.Dataset:
    ids = site.posts.select("Id", "Score")
    return j.CartesianProduct(where=field("Score") > field("Score_right") + 20)(ids, ids.limit(100))


def merged(site: Site) -> mr.Dataset:
    jobs = {"a": s.Count(by=USER), "b": s.Average("Score"), "c": s.MinMaxCount("CreationDate")}
    return merge_jobs(site.posts, jobs)["a"]


def self_join(site: Site) -> mr.Dataset:
    return j.ReduceSideJoin("Id")(site.posts, (site.posts | f.Distinct("Id")).select("Id", "Score"))


def hot_join(site: Site) -> mr.Dataset:
    """A third of the posts have one key, which the small side has twice."""
    keyed = site.posts.with_fields(key=(field("Id") % 3).cast(bool).cast(int) * field("Id"))
    return j.ReduceSideJoin("key", how="right")(mr.from_records([{"key": 0}] * 2), keyed)


RUNNING_SCORE = o.Window({"total": o.Running("Score", "sum")}, by=USER, order_by="CreationDate")
BY_USER, WHOLE, JOIN = "scores by user", "whole posts", "comments with users"
PATTERNS: dict[str, tuple[str, Job]] = {
    "Count": ("posts by user", posts(s.Count(by=USER))),
    "Sum": (BY_USER, posts(s.Sum("Score", by=USER))),
    "MinMaxCount": (BY_USER, posts(s.MinMaxCount("Score", by=USER))),
    "Average": (BY_USER, posts(s.Average("Score", by=USER))),
    "Variance": (BY_USER, posts(s.Variance("Score", by=USER))),
    "Covariance": (BY_USER, posts(s.Covariance("Score", "CommentCount", by=USER))),
    "Median": (BY_USER, posts(s.Median("Score", by=USER))),
    "Quantiles": (BY_USER, posts(s.Quantiles("Score", [0.1, 0.5, 0.9], by=USER))),
    "CountDistinct": (BY_USER, posts(s.CountDistinct("Score", by=USER))),
    "Collect": (BY_USER, posts(s.Collect("Score", by=USER))),
    "ApproxCountDistinct": ("users of posts", posts(s.ApproxCountDistinct(USER))),
    "ApproxQuantiles": ("views of posts", posts(s.ApproxQuantiles("ViewCount", [0.5, 0.99]))),
    "Summarize": (
        BY_USER,
        posts(s.Summarize({"a": s.Average("Score"), "b": s.Median("Score")}, by=USER)),
    ),
    "Pivot": (BY_USER, posts(s.Pivot("PostTypeId", s.Sum("Score"), by=USER))),
    "WordCount": ("bodies of posts", posts(s.WordCount("Body"))),
    "InvertedIndex": ("links in bodies", posts(s.InvertedIndex("Body", terms=wikipedia_links))),
    "Counters": ("types of posts", posts(s.Counters(by="PostTypeId", group="types"), "PostTypeId")),
    "Filter": (WHOLE, posts(f.Filter(field("Score") > 5))),
    "Grep": (WHOLE, posts(f.Grep("Body", r"\bneural \w+"))),
    "Sample": (WHOLE, posts(f.Sample(n=10_000))),
    "BloomFiltering": ("whole posts, by users", bloom_filtering),
    "TopK": (WHOLE, posts(f.TopK(100, "Score"))),
    "Distinct": ("whole posts, by user", posts(f.Distinct(USER))),
    "Hierarchy": (
        "whole posts and comments",
        lambda site: o.Hierarchy("comments", "Id", "PostId")(site.posts, site.comments),
    ),
    "Partition": (WHOLE, posts(o.Partition(by="Score", bounds=[0, 1, 2, 5]))),
    "Binning": (WHOLE, posts(o.Binning({"good": field("Score") > 2}, default="rest"))),
    "TotalOrderSort": (WHOLE, posts(o.TotalOrderSort("CreationDate"))),
    "Window": (BY_USER, posts(RUNNING_SCORE, USER, "CreationDate", "Score")),
    "Shuffle": (WHOLE, posts(o.Shuffle())),
    "ReduceSideJoin": (JOIN, joined(j.ReduceSideJoin)),
    "ReplicatedJoin": (JOIN, joined(j.ReplicatedJoin)),
    "BloomJoin": (JOIN, joined(j.BloomJoin)),
    "CompositeJoin": (JOIN, joined(j.CompositeJoin)),
    "SkewJoin": (JOIN, joined(j.SkewJoin)),
    "Bucket": (WHOLE, posts(j.Bucket("Id", 16))),
    "CartesianProduct": ("posts by 100 posts", pairs),
    "Chain": (
        "filter, count, top ten",
        posts(Chain(f.Filter(field("Score") > 0), s.Count(by=USER), f.TopK(10, "count"))),
    ),
    "merge_jobs": ("three summaries", merged),
}
BEYOND_MEMORY: dict[str, Job] = {
    "Sort": posts(o.TotalOrderSort("Score")),
    "Random order": posts(o.Shuffle()),
    "Join": self_join,
    "Join on a hot key": hot_join,
}

if __name__ == "__main__":
    name, folder, out = sys.argv[1:]
    with engine():
        (BEYOND_MEMORY.get(name) or PATTERNS[name][1])(Site(folder)).write(out)
