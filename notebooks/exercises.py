"""The checks of the exercises. `check("1.1", answer)` says whether an answer is right, or why not.

An answer runs on small made-up tables, cut in several ways, and is compared with plain Python.
The tables are the same whichever site a notebook reads.
"""

from __future__ import annotations

import itertools
import math
import random
import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from statistics import fmean
from typing import Any

import numpy as np
import pyarrow as pa

import mrcore as mr
from mrpatterns.filtering import BloomFilter

Records = list[dict[str, Any]]
Answer = Callable[..., mr.Dataset]

_random = random.Random(1)
_WORDS = ["a", "be", "key", "map", "or", "shuffle", "sort", "the", "to", "value"]
POSTS = [
    {
        "Id": number,
        "OwnerUserId": _random.randint(1, 6) + number // 55,
        "PostTypeId": 1 if number % 3 == 0 else 2,
        "Tag": _random.choice(["ale", "ale", "ale", "hops", "malt"]),
        "Score": score,
        "Year": 2020 + number // 20,
    }
    for number, score in enumerate(_random.sample(range(100), 60))
]
COMMENTS = [
    {
        "PostId": _random.randrange(40),
        "UserId": _random.randint(1, 4),
        "Text": " ".join(_random.choices(_WORDS, k=_random.randint(2, 7))),
        "Score": score,
    }
    for score in _random.sample(range(100), 80)
]
LINES = [{"line": comment["Text"]} for comment in COMMENTS]


class NotYet(Exception):
    """What is wrong with an answer."""


_checks: dict[str, Callable[[Any], object]] = {}


def check(exercise: str, answer: Any) -> None:
    """Print the verdict on an answer. An error in the answer's own code is raised as usual."""
    if exercise not in _checks:
        raise ValueError(f"There is no exercise {exercise!r}. There are: {', '.join(_checks)}.")
    try:
        _checks[exercise](answer)
    except NotYet as reason:
        print(f"{exercise}: Not yet. {reason}")
    else:
        print(f"{exercise}: Right.")


def _exercise(number: str) -> Callable[[Callable[[Any], object]], object]:
    return lambda function: _checks.setdefault(number, function)


def _require(holds: object, complaint: str) -> None:
    if not holds:
        raise NotYet(complaint)


def _engine(partitions: int = 3, **options: Any) -> mr.Engine:
    return mr.Engine(backend="inline", partitions=partitions, progress=False, **options)


def _same(given: Any, wanted: Any) -> bool:
    """Equality, but for the rounding of floats."""
    if isinstance(given, dict) and isinstance(wanted, dict):
        return given.keys() == wanted.keys() and all(_same(given[k], wanted[k]) for k in wanted)
    if isinstance(given, float) and isinstance(wanted, float):
        return math.isclose(given, wanted)
    return given == wanted


def _compare(given: Records, wanted: Records, how: str) -> None:
    extra, missing = list(given), []
    for record in wanted:
        match = next((other for other in extra if _same(other, record)), None)
        if match is None:
            missing.append(record)
        else:
            extra.remove(match)
    faults = [f"\n  missing:    {record}" for record in missing[:2]]
    faults += [f"\n  unexpected: {record}" for record in extra[:2]]
    counts = f"it lacks {len(missing)} of the {len(wanted)} records, and has {len(extra)} others"
    _require(not faults, f"{how}, {counts}.{''.join(faults)}")


def _gives(answer: Answer, tables: list[Records], wanted: Iterable[dict[str, Any]]) -> mr.Run:
    """Require the wanted records in any order. Returns the run with 4 mappers and 3 reducers."""
    wanted = list(wanted)
    for splits, partitions, how in [
        (1, 1, "With one mapper and one reducer"),
        (7, 2, "With 7 mappers and 2 reducers"),
        (4, 3, "With 4 mappers and 3 reducers"),
    ]:
        with _engine(partitions) as engine:
            dataset = answer(*(mr.from_records(table, splits=splits) for table in tables))
            _require(isinstance(dataset, mr.Dataset), f"It returns {dataset!r}, not a dataset.")
            run = engine.run(dataset)
            _compare(run.outputs[0].collect(), wanted, how)
    return run


def _shuffles_at_most(run: mr.Run, most: int) -> None:
    shuffled = sum(stage.records_shuffled for stage in run.stages)
    complaint = f"The result is right, but it shuffles {shuffled} records, and {most} would do."
    _require(shuffled <= most, complaint)


def _groups(records: Records, key: str, field: str) -> Iterator[tuple[Any, list[Any]]]:
    for value in sorted({record[key] for record in records}):
        yield value, [record[field] for record in records if record[key] == value]


@_exercise("1.1")
def _word_lengths(job: Answer) -> None:
    lengths = Counter(len(word) for comment in COMMENTS for word in comment["Text"].split())
    _gives(job, [COMMENTS], ({"length": n, "count": count} for n, count in lengths.items()))


@_exercise("1.2")
def _longest_comment(job: Answer) -> None:
    texts = _groups(COMMENTS, "UserId", "Text")
    wanted = [{"user": user, "longest": max(map(len, some))} for user, some in texts]
    _shuffles_at_most(_gives(job, [COMMENTS], wanted), 4 * len(wanted))


@_exercise("2.1")
def _mean(job: Answer) -> None:
    wanted = [{"tag": tag, "mean": fmean(scores)} for tag, scores in _groups(POSTS, "Tag", "Score")]
    _shuffles_at_most(_gives(job, [POSTS], wanted), 4 * len(wanted))


@_exercise("2.2")
@_exercise("7.2")
def _spread(pattern: Answer) -> None:
    scores = _groups(POSTS, "Tag", "Score")
    _gives(pattern, [POSTS], ({"Tag": tag, "spread": max(s) - min(s)} for tag, s in scores))


@_exercise("3.1")
def _best_two_of_each_owner(pattern: Answer) -> None:
    best = {n for _, some in _groups(POSTS, "OwnerUserId", "Score") for n in sorted(some)[-2:]}
    _gives(pattern, [POSTS], (post for post in POSTS if post["Score"] in best))


@_exercise("3.2")
def _best_number_of_hashes(hashes: int) -> None:
    bloom = BloomFilter(bits=50_000, hashes=hashes)
    with warnings.catch_warnings(action="ignore"):  # too many hashes fill the filter
        bloom.add_batch(pa.record_batch({"Id": np.arange(5000)}), "Id")
    rate = bloom.contains_batch(pa.record_batch({"Id": -np.arange(1, 200_001)}), "Id").mean()
    _require(rate < 0.01, f"The filter lets {rate:.2%} of the strangers through.")


@_exercise("4.1")
def _range_partitioner(job: Answer) -> None:
    run = _gives(job, [POSTS], POSTS)
    scores, loads = [post["Score"] for post in run.outputs[0]], run.stages[-1].loads
    _require(scores == sorted(scores), "Each reducer's part is sorted, but the whole is not.")
    _require(max(loads) <= len(POSTS) / 2, f"It is sorted, but the reducers' loads are {loads}.")


@_exercise("4.2")
def _posts_with_comments(nest: Answer) -> None:
    posts = [{"Id": post["Id"]} for post in POSTS[:5]]
    comments = [{"PostId": each["PostId"] % 4, "Score": each["Score"]} for each in COMMENTS[:8]]
    best_first = sorted(comments, key=lambda comment: -comment["Score"])
    wanted = [p | {"comments": [c for c in best_first if c["PostId"] == p["Id"]]} for p in posts]
    _gives(nest, [posts, comments], wanted)


@_exercise("5.1")
def _join_by_hand(job: Answer) -> None:
    posts = [{"Id": post["Id"], "Tag": post["Tag"]} for post in POSTS[:30]]
    comments = [{"PostId": comment["PostId"], "Text": comment["Text"]} for comment in COMMENTS]
    pairs = itertools.product(posts, comments)
    wanted = ({"Tag": p["Tag"], "Text": c["Text"]} for p, c in pairs if p["Id"] == c["PostId"])
    _gives(job, [comments, posts], wanted)


@_exercise("5.2")
def _posts_with_no_comment(join: Answer) -> None:
    discussed = {comment["PostId"] for comment in COMMENTS}
    wanted = (post for post in POSTS if post["Id"] not in discussed)
    _shuffles_at_most(_gives(join, [POSTS, COMMENTS], wanted), 0)


@_exercise("6.1")
def _filter_first(chain: Answer) -> None:
    wanted = [{"Tag": "hops", "count": sum(post["Tag"] == "hops" for post in POSTS)}]
    run = _gives(chain, [POSTS], wanted)
    _require(len(run.stages) <= 2, f"The result is right, but it takes {len(run.stages)} stages.")
    _shuffles_at_most(run, 4)


@_exercise("6.2")
def _one_scan(ask: Callable[[mr.Engine, mr.Dataset], list[mr.Run]]) -> None:
    runs = ask(_engine(), mr.from_records(POSTS, splits=4))
    outputs = [output.collect() for run in runs for output in run.outputs]
    _require(len(outputs) == 2, f"There are two questions, and it answers {len(outputs)}.")
    for output, key in zip(outputs, ["Tag", "Year"], strict=True):
        wanted = [{key: value, "count": len(ids)} for value, ids in _groups(POSTS, key, "Id")]
        _compare(output, wanted, f"By {key}")
    read = sum(stage.records_in for run in runs for stage in run.stages if not stage.reduces)
    _require(read == len(POSTS), f"It reads {read} records, and there are {len(POSTS)} posts.")


@_exercise("7.1")
def _distinct_owners(job: Answer) -> None:
    owners = _groups(POSTS, "Tag", "OwnerUserId")
    wanted = [{"tag": tag, "owners": len(set(some))} for tag, some in owners]
    _shuffles_at_most(_gives(job, [POSTS], wanted), len(POSTS) - 1)


@_exercise("8.1")
def _answers_for_each_question(study: Answer) -> None:
    kinds = _groups(POSTS, "Year", "PostTypeId")
    _gives(study, [POSTS], ({"Year": y, "ratio": k.count(2) / k.count(1)} for y, k in kinds))


@_exercise("8.2")
def _never_commented(study: Answer) -> None:
    silent = {post["OwnerUserId"] for post in POSTS} - {each["UserId"] for each in COMMENTS}
    _gives(study, [POSTS, COMMENTS], ({"OwnerUserId": user} for user in silent))


@_exercise("9.1")
def _stop_in_time(loop: Answer) -> None:
    links = [{"src": a, "dst": b} for a, b in [(1, 2), (2, 3), (3, 1), (3, 4), (4, 5), (6, 1)]]
    run = _gives(loop, [links], ({"node": node} for node in range(1, 6)))
    rounds = max(stage.round or 0 for stage in run.stages)
    _require(rounds <= 5, f"The result is right, but it takes {rounds} rounds, and 5 would do.")


@_exercise("9.2")
def _pointer_jumping(step: Answer) -> None:
    def four_rounds(nodes: mr.Dataset) -> mr.Dataset:
        for _ in range(4):
            nodes = step(nodes)
        return nodes

    chain = [{"node": node, "up": max(node - 1, 0)} for node in range(17)]
    _gives(four_rounds, [chain], ({"node": node, "up": 0} for node in range(17)))


class _Tags(mr.Job):
    def map(self, post: dict[str, Any]) -> Iterator[tuple[int, str]]:
        yield post["Id"], post["Tag"]


@_exercise("10.1")
def _committed_twice(faults: list[mr.Fault]) -> None:
    run = _engine(faults=faults).run(mr.from_records(POSTS, splits=4) | _Tags())
    for stage, task, wanted in (1, 2, ["committed", "committed"]), (2, 1, ["failed", "committed"]):
        attempts = [each for each in run.stages[stage - 1].attempts if each.task == task]
        outcomes = [each.outcome for each in attempts if each.outcome != "input lost"]
        _require(outcomes == wanted, f"The attempts at task {task} of stage {stage}: {outcomes}.")


@_exercise("10.2")
def _count_under_failure(count: Callable[[mr.Engine, mr.Dataset], int]) -> None:
    for faults in [], [mr.Fault("lose", task=1)]:
        found = count(_engine(faults=faults), mr.from_records(POSTS, splits=4))
        when = "When a map output is lost" if faults else "With no failure"
        _require(found == len(POSTS), f"{when}, it counts {found} of the {len(POSTS)} posts.")


def _followers() -> dict[str, Counter[str]]:
    stripes: dict[str, Counter[str]] = {}
    for record in LINES:
        for word, following in itertools.pairwise(record["line"].split()):
            stripes.setdefault(word, Counter())[following] += 1
    return stripes


@_exercise("11.1")
def _shares_by_stripes(job: Answer) -> None:
    stripes = _followers()
    wanted = (
        {"word": word, "next": following, "share": count / stripe.total()}
        for word, stripe in stripes.items()
        for following, count in stripe.items()
    )
    _shuffles_at_most(_gives(job, [LINES], wanted), 4 * len(stripes))


@_exercise("11.2")
def _secondary_sort(job: Answer) -> None:
    by_score = sorted(POSTS, key=lambda post: -post["Score"])
    ids = _groups(by_score, "Tag", "Id")
    _gives(job, [POSTS], ({"tag": tag, "best": some[:3]} for tag, some in ids))


@_exercise("11.3")
def _friends_in_common(job: Answer) -> None:
    friends = {"ann": "bo cy di", "bo": "ann cy", "cy": "ann bo di", "di": "ann cy ed", "ed": "di"}
    lines = [{"line": f"{name} {others}"} for name, others in friends.items()]
    wanted = (
        {"a": a, "b": b, "common": len(common)}
        for a, b in itertools.combinations(friends, 2)
        if (common := set(friends[a].split()) & set(friends[b].split()))
    )
    _gives(job, [lines], wanted)
