"""A made-up site of any size, written one question and its answers at a time."""

from __future__ import annotations

import functools
import math
import operator
import os
from collections import Counter, deque
from contextlib import ExitStack
from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import Path
from random import Random
from typing import TextIO

from mrcore.plan import parse_size
from mrpatterns.stackexchange.generated_text import TOPICS, Prose
from mrpatterns.stackexchange.staging import staged
from mrpatterns.stackexchange.tables import TYPES

_SAMPLE_POSTS = 2000
_BYTES_PER_POST = 1400  # in all the tables together
_MAX_ACTIVE_USERS = 50_000
_START, _DAYS = date(2018, 1, 1), 7 * 365
_MINUTE, _HOUR, _DAY = 60_000, 3_600_000, 86_400_000  # times are milliseconds since _START
_TAGS = list(TOPICS)
_COMMUNITY = 'DisplayName="Community" Views="0" UpVotes="0" DownVotes="0" AccountId="-1"'
_LICENCE = 'ContentLicense="CC BY-SA 4.0"'


def generate(
    folder: str | os.PathLike[str],
    *,
    posts: int | None = None,
    size: int | str | None = None,
    seed: int = 0,
    overwrite: bool = False,
) -> Path:
    """Write a made-up site as the eight XML files of a dump, and return its folder.

    Give the exact number of `posts`, or the rough `size` of all the files, such as "1GB".
    The same arguments give the same bytes. Memory is bounded, whatever the size.
    """
    if size is not None:
        if posts is not None:
            raise ValueError("Give posts or size, not both.")
        posts = max(parse_size(size) // _BYTES_PER_POST, 1)
    posts = _SAMPLE_POSTS if posts is None else operator.index(posts)
    if posts < 0:
        raise ValueError(f"posts must be 0 or more, not {posts}.")
    random = Random(f"site {operator.index(seed)}")  # as a number, -1 would seed as 1 does
    folder = Path(folder).expanduser()
    with staged(folder, "xml", overwrite) as stage, ExitStack() as stack:
        files: dict[str, TextIO] = {}
        for table in TYPES:
            path = stage / f"{table}.xml"
            file = files[table] = stack.enter_context(open(path, "w", encoding="utf-8", newline=""))
            file.write(f'\ufeff<?xml version="1.0" encoding="utf-8"?>\n<{table.lower()}>\n')
        _Community(files, posts, random).write()
        for table in TYPES:
            files[table].write(f"</{table.lower()}>")
    return folder


@dataclass(slots=True)
class _User:
    id: int
    joined: int
    seen: int
    deleted: bool
    points: int = 0
    posts: int = 0
    badges: tuple[str, ...] = ()

    def signature(self, role: str = "") -> str:
        """The attribute that names an author. A deleted user leaves a name and no Id."""
        if self.deleted:
            return f'{role or "User"}DisplayName="user{self.id}"'
        return f'{role}UserId="{self.id}"'


@dataclass(slots=True)
class _Post:
    id: int
    time: int
    author: _User
    tag: str
    effort: float
    """Both the length and the score follow the effort, so that the two are correlated."""


class _Community:
    """Only the active users are held. A user's row is written when another takes their seat."""

    def __init__(self, files: dict[str, TextIO], posts: int, random: Random) -> None:
        self.files, self.total, self.written = files, posts, 0
        self.random = random.random  # the one method whose stream Python keeps across versions
        self.prose = Prose(self.random)
        self.seats: list[_User | None] = [None] * min(posts // 8 + 5, _MAX_ACTIVE_USERS)
        self.last_id = dict.fromkeys(TYPES, 0)
        self.tag_counts: Counter[str] = Counter()
        self.recent_questions: deque[int] = deque(maxlen=200)

    def write(self) -> None:
        self.row("Users", f'Reputation="1" {_dates(0, 0)} {_COMMUNITY}', -1)
        while self.written < self.total:
            self.thread()
        for user in sorted(filter(None, self.seats), key=lambda user: user.id):
            self.retire(user)
        for tag in _TAGS:
            if self.tag_counts[tag]:
                self.row("Tags", f'TagName="{tag}" Count="{self.tag_counts[tag]}"')

    def thread(self) -> None:
        """A question and its answers. The site grows, and is busiest in the afternoon."""
        random, prose = self.random, self.prose
        day = 7 + int((_DAYS - 7) * (self.written / self.total) ** 0.75)
        time = day * _DAY + int((2 + 12 * (random() + random())) % 24 * _HOUR)
        tags = list(dict.fromkeys(prose.common(_TAGS) for _ in range(1 + int(random() * 3))))
        self.tag_counts.update(tags)
        question = self.draft(time, tags[0], skew=1.5)
        count = min(prose.any((0, 1, 1, 1, 1, 2, 2, 3)) + self.few(0.12), self.total - self.written)
        delays = sorted(self.delay(TOPICS[tags[0]][0] * _MINUTE) for _ in range(count))
        answers = [self.draft(time + delay, tags[0], skew=3.5) for delay in delays]

        title, listed = prose.title(tags[0]), f"|{'|'.join(tags)}|"
        views = int((10 + 40 * question.effort) * (1 + count) / (random() + 0.02))
        more = f'ViewCount="{views}" Title="{title}" Tags="{listed}" AnswerCount="{count}"'
        if answers and random() < 0.55:
            best = max(answers, key=lambda answer: answer.effort)
            best.author.points += 15
            self.vote(best.id, 1, best.time)
            more = f'AcceptedAnswerId="{best.id}" {more}'
        if self.recent_questions and random() < 0.12:
            kind, later = prose.any((1, 1, 1, 3)), _stamp(time + self.delay(_HOUR))
            pair = f'PostId="{question.id}" RelatedPostId="{prose.any(self.recent_questions)}"'
            self.row("PostLinks", f'CreationDate="{later}" {pair} LinkTypeId="{kind}"')
            more += f' ClosedDate="{later}"' if kind == 3 else ""  # closed as a duplicate
        self.recent_questions.append(question.id)
        self.revision(question.id, time, question.author, (1, title), (3, listed))
        self.publish(question, 1, more, active=time + max(delays, default=0))
        for answer in answers:
            self.publish(answer, 2, f'ParentId="{question.id}"', active=answer.time)
        if random() < 0.2:  # a deleted post leaves only its votes
            self.vote(self.next_id("Posts"), 3, time)

    def draft(self, time: int, tag: str, skew: float) -> _Post:
        self.written += 1
        author = self.user(time, skew)
        author.posts += 1
        return _Post(self.next_id("Posts"), time, author, tag, -math.log(1 - self.random()))

    def publish(self, post: _Post, kind: int, more: str, active: int) -> None:
        random, author = self.random, post.author
        page, source = self.prose.body(post.tag, kind == 1, post.effort)
        self.revision(post.id, post.time, author, (2, source))
        if random() < 0.08:
            edited = post.time + self.delay(5 * _HOUR)
            editor, active = self.user(edited, skew=5), max(active, edited)
            self.revision(post.id, edited, editor, (5, source))
            more += f' {editor.signature("LastEditor")} LastEditDate="{_stamp(edited)}"'

        ups = min(int(post.effort * 0.9 / (1 - random()) ** 0.45), 2000)
        downs = self.few(0.1)
        for vote in [2] * ups + [3] * downs:
            self.vote(post.id, vote, post.time)
        author.points += 10 * ups - 2 * downs
        if ups > downs:
            self.award(author, "Student" if kind == 1 else "Teacher", post.time)
        if ups - downs >= 10:
            self.award(author, "Nice Question" if kind == 1 else "Nice Answer", post.time)

        comments, time = self.few(0.52), post.time
        for _ in range(comments):
            time += self.delay(20 * _MINUTE)
            self.row(
                "Comments",
                f'PostId="{post.id}" Score="{self.few(0.2)}" Text="{self.prose.comment(post.tag)}" '
                f'CreationDate="{_stamp(time)}" {self.user(time, skew=3).signature()}',
            )
        self.row(
            "Posts",
            f'PostTypeId="{kind}" CreationDate="{_stamp(post.time)}" Score="{ups - downs}" '
            f'Body="{page}" {author.signature("Owner")} LastActivityDate="{_stamp(active)}" '
            f'{more} CommentCount="{comments}" {_LICENCE}',
            post.id,
        )

    def revision(self, post: int, time: int, user: _User, *changes: tuple[int, str]) -> None:
        guid = f"{post:08x}-0000-4000-8000-{time:012x}"
        for kind, text in changes:
            self.row(
                "PostHistory",
                f'PostHistoryTypeId="{kind}" PostId="{post}" RevisionGUID="{guid}" '
                f'CreationDate="{_stamp(time)}" {user.signature()} Text="{text}"',
            )

    def vote(self, post: int, kind: int, after: int) -> None:
        day = _day(after // _DAY + int(self.random() ** 6 * 300))  # dumps hide the time of a vote
        self.row("Votes", f'PostId="{post}" VoteTypeId="{kind}" CreationDate="{day}T00:00:00.000"')

    def award(self, user: _User, name: str, time: int) -> None:
        if name not in user.badges and not user.deleted:
            user.badges += (name,)
            earned = _stamp(time + _HOUR)
            self.row(
                "Badges",
                f'UserId="{user.id}" Name="{name}" Date="{earned}" Class="3" TagBased="False"',
            )

    def user(self, time: int, skew: float) -> _User:
        """Someone active at this time. Low seats are drawn most often and change hands least."""
        place = self.random() ** skew
        seat = int(place * len(self.seats))
        user = self.seats[seat]
        if user is None or self.random() < 0.25 * place:
            if user:
                self.retire(user)
            deleted = place > 0.1 and self.random() < 0.05
            user = self.seats[seat] = self.newcomer(time, deleted)
            if self.random() < 0.4:
                self.retire(self.newcomer(time, deleted=False))  # reads, and never writes
        user.joined, user.seen = min(user.joined, time), max(user.seen, time)
        return user

    def newcomer(self, time: int, deleted: bool) -> _User:
        return _User(self.next_id("Users"), time - int(self.random() * 7 * _DAY), time, deleted)

    def retire(self, user: _User) -> None:
        if user.deleted:
            return
        random, more = self.random, ""
        if random() < 0.65:
            more += f' Location="{self.prose.common(self.prose.locations)}"'
        if random() < 0.25:
            more += f' AboutMe="&lt;p&gt;I work with {self.prose.common(_TAGS)}.&lt;/p&gt;&#xA;"'
            self.award(user, "Autobiographer", user.joined)
        if random() < 0.1:
            more += f' WebsiteUrl="https://example.com/user{user.id}"'
        reputation = max(1 + user.points, 1) + (100 if random() < 0.15 else 0)
        ups = int(reputation * random() / 4)
        self.row(
            "Users",
            f'Reputation="{reputation}" {_dates(user.joined, user.seen + self.delay(_DAY))} '
            f'DisplayName="user{user.id}"{more} Views="{int((1 + user.posts) * 6 * random())}" '
            f'UpVotes="{ups}" DownVotes="{int(ups * random() / 8)}" AccountId="{user.id + 1000}"',
            user.id,
        )

    def few(self, more: float) -> int:
        """0, 1, 2 and so on, where `more` is the chance of each one more."""
        return int(math.log(1 - self.random(), more))

    def delay(self, median: int) -> int:
        """A wait with a long tail, of at most a year."""
        chance = self.random()
        return min(int(median * (0.1 + 0.9 * chance / (1 - chance))), 365 * _DAY)

    def next_id(self, table: str) -> int:
        self.last_id[table] += 1
        return self.last_id[table]

    def row(self, table: str, attributes: str, id: int | None = None) -> None:
        self.files[table].write(f'  <row Id="{id or self.next_id(table)}" {attributes} />\n')


@functools.cache
def _day(number: int) -> str:
    return (_START + timedelta(number)).isoformat()


@functools.lru_cache(64)
def _stamp(time: int) -> str:
    clock = f"{time // _HOUR % 24:02}:{time // _MINUTE % 60:02}:{time // 1000 % 60:02}"
    return f"{_day(time // _DAY)}T{clock}.{time % 1000:03}"


def _dates(joined: int, seen: int) -> str:
    return f'CreationDate="{_stamp(joined)}" LastAccessDate="{_stamp(seen)}"'
