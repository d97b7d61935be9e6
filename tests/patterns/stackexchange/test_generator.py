import statistics
import tracemalloc
from collections import Counter, defaultdict

import pytest

import mrcore as mr
from mrpatterns.stackexchange import generate, generator, us_state, wikipedia_links
from tests.patterns.stackexchange.dumps import by_lxml
from tests.support import SAMPLE


def files(folder):
    return {path.name: path.read_bytes() for path in folder.glob("*.xml")}


def tables(folder):
    return {path.stem: by_lxml(path) for path in folder.glob("*.xml")}


def test_the_sample_is_the_generators_output(tmp_path):
    sample = files(SAMPLE)
    assert files(generate(tmp_path)) == sample
    assert len(sample) == 8 and sum(map(len, sample.values())) < 3_000_000


def test_another_seed_gives_another_site(tmp_path):
    sites = [files(generate(tmp_path / str(seed), posts=20, seed=seed)) for seed in (1, -1)]
    assert sites[0]["Posts.xml"] != sites[1]["Posts.xml"]


@pytest.mark.parametrize("count", [0, 1, 7, 1500])
def test_the_tables_agree_with_each_other(tmp_path, count):
    site = tables(generate(tmp_path, posts=count, seed=count))
    assert len(site["Posts"]) == count
    for rows in site.values():
        assert len({row["Id"] for row in rows}) == len(rows)
    posts, users = ({row["Id"]: row for row in site[name]} for name in ("Posts", "Users"))
    comments = Counter(comment["PostId"] for comment in site["Comments"])
    answers = Counter(post.get("ParentId") for post in posts.values())
    votes = Counter((vote["PostId"], vote["VoteTypeId"]) for vote in site["Votes"])
    for number, post in posts.items():
        assert post["CommentCount"] == comments[number]
        assert post.get("AnswerCount", 0) == answers[number]
        assert post["Score"] == votes[number, 2] - votes[number, 3]
        assert post["CreationDate"] >= posts[post.get("ParentId", number)]["CreationDate"]
        if "AcceptedAnswerId" in post:
            assert posts[post["AcceptedAnswerId"]]["ParentId"] == number
    tags = Counter(tag for post in posts.values() for tag in post.get("Tags", []))
    assert {tag["TagName"]: tag["Count"] for tag in site["Tags"]} == tags
    for row in site["Posts"] + site["Comments"] + site["PostHistory"]:
        if user := row.get("OwnerUserId", row.get("UserId")):
            assert users[user]["CreationDate"] <= row["CreationDate"]
            assert row["CreationDate"] <= users[user]["LastAccessDate"]
    assert {badge["UserId"] for badge in site["Badges"]} <= set(users)
    assert {link["RelatedPostId"] for link in site["PostLinks"]} <= set(posts)


def test_the_sample_looks_like_a_site():
    site = tables(SAMPLE)
    posts, users = {post["Id"]: post for post in site["Posts"]}, site["Users"]
    written = Counter(post.get("OwnerUserId") for post in posts.values())
    assert written[None] > 10 and sum(user["Id"] not in written for user in users) > 100
    assert max(written.values()) > 50 * statistics.median(written.values())
    reputations = [user["Reputation"] for user in users]
    assert statistics.correlation(reputations, [written[user["Id"]] for user in users]) > 0.8
    assert sum(post["Score"] in (0, 1) for post in posts.values()) > len(posts) / 2
    assert len({post["CreationDate"].year for post in posts.values()}) >= 7
    assert any(vote["PostId"] not in posts for vote in site["Votes"])
    assert len({us_state(user.get("Location")) for user in users}) > 10
    assert any("ملف" in post["Body"] for post in posts.values())
    for post in posts.values():
        assert len(wikipedia_links(post["Body"])) == post["Body"].count("wikipedia.org")
    delays = defaultdict(list)
    for answer in posts.values():
        if question := posts.get(answer.get("ParentId")):
            delays[question["Tags"][0]].append(answer["CreationDate"] - question["CreationDate"])
    assert statistics.median(delays["hadoop"]) > 5 * statistics.median(delays["python"])


def test_a_size_is_roughly_met(tmp_path):
    size = sum(map(len, files(generate(tmp_path, size="2MB")).values()))
    assert size == pytest.approx(2 << 20, rel=0.1)


@pytest.mark.slow
def test_memory_does_not_grow_with_the_site(tmp_path, monkeypatch):
    monkeypatch.setattr(generator, "_MAX_ACTIVE_USERS", 50)
    peaks = []
    for posts in 300, 3000:
        tracemalloc.start()
        generate(tmp_path / str(posts), posts=posts)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 1.25 * peaks[0]


def test_a_site_is_not_replaced_unasked(tmp_path):
    (tmp_path / "posts.xml").write_text("mine")
    with pytest.raises(mr.Error, match="overwrite=True"):
        generate(tmp_path, posts=1)
    assert files(tmp_path) == {"posts.xml": b"mine"}
    assert len(files(generate(tmp_path, posts=1, overwrite=True))) == 8
    with pytest.raises(mr.Error, match="Cannot write"):
        generate(tmp_path / "Posts.xml", posts=1)


@pytest.mark.parametrize("options", [{"posts": -1}, {"size": "big"}, {"posts": 1, "size": 1}])
def test_bad_sizes_are_refused(tmp_path, options):
    with pytest.raises(ValueError, match=r"posts|size"):
        generate(tmp_path, **options)
