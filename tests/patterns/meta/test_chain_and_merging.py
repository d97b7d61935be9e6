import statistics
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

import mrcore as mr
from mrcore import field
from mrpatterns.filtering import Filter, TopK
from mrpatterns.joins import ReplicatedJoin
from mrpatterns.meta import Chain, Workflow, merge_jobs
from mrpatterns.organization import Binning
from mrpatterns.stackexchange import Site
from mrpatterns.summarization import Average, Count, MinMaxCount, Sum
from tests.support import SAMPLE, engines, site_folder

POSTS = st.lists(
    st.fixed_dictionaries({"user": st.integers(0, 4), "score": st.integers(-2, 5)}), max_size=30
)


def busy_users(fold):
    return Chain(
        Filter(field("score") > 0), Count(by="user"), Filter(field("count") > 1), fold=fold
    )


@given(POSTS, st.booleans(), engines())
def test_a_chain_equals_its_steps_in_plain_python(posts, fold, engine):
    with engine:
        result = (mr.from_records(posts) | busy_users(fold)).collect()
    counts = Counter(post["user"] for post in posts if post["score"] > 0)
    assert {r["user"]: r["count"] for r in result} == {u: n for u, n in counts.items() if n > 1}


@given(POSTS, engines())
def test_merged_jobs_equal_plain_python(posts, engine):
    jobs = merge_jobs(mr.from_records(posts), {"count": Count(), "sum": Sum("score", by="user")})
    sums = Counter()
    for post in posts:
        sums[post["user"]] += post["score"]
    with engine:
        assert jobs["count"].collect() == [{"count": len(posts)}]
        assert {record["user"]: record["sum"] for record in jobs["sum"]} == dict(sums)


@pytest.mark.parametrize("site", ["sample", "ai-2016"])
def test_a_folded_chain_has_fewer_stages_and_bytes(site):
    posts = Site(site_folder(site)).posts
    steps = Filter(field("PostTypeId") == 1), Count(by="OwnerUserId"), TopK(3, "count")
    folded, unfolded = (mr.Engine().run(posts | Chain(*steps, fold=f)) for f in (True, False))
    assert folded.outputs[0].collect() == unfolded.outputs[0].collect()
    assert (len(folded.stages), len(unfolded.stages)) == (3, 5)
    written = [sum(s.bytes_out + s.bytes_shuffled for s in r.stages) for r in (folded, unfolded)]
    assert written[0] * 10 < written[1]


@pytest.mark.parametrize("merged_by", ["merge_jobs", "engine.run"])
@pytest.mark.parametrize("site", ["sample", "ai-2016"])
def test_three_merged_jobs_read_their_input_once(merged_by, site):
    folder = site_folder(site)
    jobs = {"a": Count(by="PostTypeId"), "b": Average("Score"), "c": MinMaxCount("CreationDate")}
    if merged_by == "merge_jobs":
        datasets = list(merge_jobs(Site(folder).posts, jobs).values())
    else:
        datasets = [Site(folder).posts | job for job in jobs.values()]
    run = mr.Engine().run(*datasets)
    (scan,) = [stage for stage in run.stages if not stage.reduces]
    assert scan.records_in == Site(folder).posts.count()
    assert scan.bytes_in == pytest.approx((folder / "Posts.xml").stat().st_size, abs=8)
    alone = [(Site(folder).posts | job).collect() for job in jobs.values()]
    assert [output.collect() for output in run.outputs] == alone


def test_the_first_action_computes_every_merged_job():
    jobs = merge_jobs(Site(SAMPLE).posts, {"count": Count(), "sum": Sum("Score")})
    assert "2 outputs are merged" in jobs["count"].explain()
    jobs["count"].collect()
    assert mr.Engine().run(jobs["sum"]).stages == []


def test_a_chain_refuses_a_class_in_place_of_a_pattern():
    with pytest.raises(TypeError, match="such as Count"):
        Chain(Count)


@pytest.mark.parametrize("site", ["sample", "ai-2016"])
def test_the_classic_chain(tmp_path, site):
    """Count each user's posts, bin users about the mean, and average each bin's reputation."""
    site = Site(site_folder(site))
    flow = Workflow(tmp_path)
    with_users = ReplicatedJoin("OwnerUserId", "Id")
    users = site.users.select("Id", "Reputation")
    counts = flow.step("counts", with_users(site.posts | Count(by="OwnerUserId"), users))
    mean = flow.step("mean", counts | Average("count"))

    def about(mean):
        (middle,) = mean
        return counts | Binning({"above": field("count") >= middle["mean"]}, default="below")

    bins = flow.step("bins", mr.plan.defer(about, mean))
    for name in ("above", "below"):
        flow.step(name, bins | Filter(field("bin") == name) | Average("Reputation"))
    outputs = flow.run().outputs

    reputation = {user["Id"]: user["Reputation"] for user in users}
    posts = Counter(p["OwnerUserId"] for p in site.posts if p["OwnerUserId"] in reputation)
    middle = statistics.mean(posts.values())
    for name, above in ("above", True), ("below", False):
        expected = [reputation[user] for user, n in posts.items() if (n >= middle) == above]
        assert outputs[name].collect() == [
            {"mean": pytest.approx(statistics.mean(expected)), "count": len(expected)}
        ]
    assert flow.run().ran == []


def test_merged_jobs_need_names():
    with pytest.raises(TypeError, match="takes a dict"):
        merge_jobs(mr.from_records([]), [Count()])
