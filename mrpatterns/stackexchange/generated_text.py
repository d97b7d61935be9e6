"""Made-up text for the generated site, which is about programming with data."""

from __future__ import annotations

import html
from collections.abc import Callable, Sequence
from typing import TypeVar

T = TypeVar("T")

# A tag, the median minutes until an answer, and its Wikipedia article. Common tags come first.
TOPICS = {
    "python": (12, "Python_(programming_language)"),
    "sql": (8, "SQL"),
    "java": (25, "Java_(programming_language)"),
    "mapreduce": (90, "MapReduce"),
    "hadoop": (240, "Apache_Hadoop"),
    "performance": (60, "Amdahl's_law"),
    "regex": (5, "Regular_expression"),
    "c#": (18, "C_Sharp_(programming_language)"),
    "sorting": (30, "Merge_sort"),
    "join": (20, "Join_(SQL)"),
    "spark": (180, "Apache_Spark"),
    "xml": (45, "XML"),
    "c++": (15, "C%2B%2B"),
    "csv": (22, "Delimiter"),
    "statistics": (150, "Variance"),
    "hashing": (75, "Hash_function"),
    "unicode": (50, "UTF-8"),
    "memory": (110, "Memory_paging"),
    "json": (14, "JSON"),
    "sampling": (300, "Reservoir_sampling"),
    "parquet": (420, "Apache_Parquet"),
    "bloom-filter": (600, "Bloom_filter"),
    "graphs": (360, "Erd%C5%91s_number"),
    "cluster": (900, "Computer_cluster"),
}

_NOUNS = """file key record job table value list reducer mapper partition query index column
    string buffer worker split combiner stream schema counter timestamp thread cache median sample
    filter heap parser checksum bucket iterator header socket histogram archive"""
_VERBS = """read sort join count group merge write split parse filter hash sample compress
    stream shuffle encode validate partition cache scan"""
_ADJECTIVES = """large empty sorted slow nested small duplicate missing distinct skewed compressed
    temporary sparse remote malformed"""
_TITLES = [
    "How do I {v} each {a} {n} in {t}?",
    "Why is my {t} {n} {a}?",
    "Fastest way to {v} one {n} by {m}",
    "Can {t} {v} the {n} without the {m}?",
    "{a} {n} after I {v} the {m}",
]
_QUESTIONS = [
    "I need to {v} the {a} {n} with {t}.",
    "My {n} has about {k} rows, and every {m} is {a}.",
    "When I {v} the {n}, the {m} comes out {a}.",
    "Is there a way to {v} it one {n} at a time?",
    "It works for one {n} but fails after {k}.",
    "What does {t} do with the {a} {m}?",
]
_ANSWERS = [
    "You should {v} the {n} first.",
    "In {t}, each {n} belongs to one {m}.",
    "The {a} {n} is the problem, so {v} it by {m}.",
    "This took {k} ms on my {a} {n}.",
    "If the {n} is {a}, there is no need to {v} the {m}.",
    "Keep the {n} in memory & {v} the {m} as it arrives.",
]
_COMMENTS = [
    "Did you try to {v} the {n}?",
    "Thanks, that fixed it!",
    "Which version of {t} is this?",
    "This fails if the {n} is {a}.",
    "+1 for the {a} {n}.",
    'What do you mean by "{a} {n}"?',
]
_OTHER_SCRIPTS = [
    "كيف أرتب ملفا كبيرا؟",
    "Как отсортировать большой файл?",
    "大きなファイルを並べ替えたい。",
    "如何合并两个表？",
    "Πώς μετρώ τις λέξεις;",
    "बड़ी फ़ाइल कैसे पढ़ें?",
    "Ça marche très bien 🎉",
]
_LINKS = [
    "https://en.wikipedia.org/wiki/{}",
    "http://en.wikipedia.org/wiki/{}",
    "https://en.m.wikipedia.org/wiki/{}",
    "https://en.wikipedia.org/wiki/{}#History",
]
_LOCATIONS = """San Francisco, CA|New York, NY, United States|London, United Kingdom|Seattle, WA
    |Bengaluru, India|Austin, Texas|Berlin, Germany|California, USA|Boston, MA|Chicago, IL
    |Toronto, Canada|Portland, OR|Denver, Colorado, United States|Москва|Atlanta, Georgia|東京
    |Washington, DC|São Paulo, Brazil|Indianapolis, IN|somewhere in the cloud|Portland, ME|القاهرة
    |Miami, FL 33101|Tbilisi, Georgia|here or there|Columbus, Ohio|Perth, WA, Australia|near me
    |Raleigh, North Carolina|Earth"""


def escaped(text: str) -> str:
    """Text as the value of an XML attribute."""
    return html.escape(text, quote=False).replace('"', "&quot;").replace("\n", "&#xA;")


def _html(text: str) -> str:
    return escaped(html.escape(text, quote=False))


class Prose:
    """Titles, bodies and comments, already escaped. Sentences are made once, for speed."""

    def __init__(self, random: Callable[[], float]) -> None:
        self.random = random
        self.nouns, self.verbs, self.adjectives = map(str.split, (_NOUNS, _VERBS, _ADJECTIVES))
        self.locations = [place.strip() for place in _LOCATIONS.split("|")]
        self.questions = self._pool(_QUESTIONS, _html)
        self.answers = self._pool(_ANSWERS, _html)
        self.comments = self._pool(_COMMENTS, escaped)

    def any(self, items: Sequence[T]) -> T:
        return items[int(self.random() * len(items))]

    def common(self, items: Sequence[T]) -> T:
        """One of the items, more often an early one."""
        return items[int(self.random() ** 2 * len(items))]

    def title(self, tag: str) -> str:
        title = self._sentence(_TITLES, tag)
        return title[0].upper() + title[1:]

    def body(self, tag: str, question: bool, effort: float) -> tuple[str, str]:
        """A post as HTML and as its Markdown source. More `effort` makes it longer."""
        pool, random = (self.questions if question else self.answers)[tag], self.random
        count = 1 + int(random() * 2 + effort)
        text = " ".join([pool[int(random() * len(pool))] for _ in range(count)])
        if random() < 0.05:
            text += " " + self.any(_OTHER_SCRIPTS)
        page = f"&lt;p&gt;{text}&lt;/p&gt;&#xA;"
        source = text.replace("&amp;amp;", "&amp;")
        if random() < 0.12:
            noun, limit, verb = self.common(self.nouns), self.any("2359"), self.common(self.verbs)
            code = f"if len({noun}) < {limit}: {verb}()"
            page += escaped(f"<pre><code>{html.escape(code)}\n</code></pre>\n")
            source += escaped(f"\n\n    {code}")
        if random() < (0.04 if question else 0.14):
            link = self._link(tag)
            page += escaped(f'<p>See <a href="{link}" rel="nofollow">Wikipedia</a>.</p>\n')
            source += escaped(f"\n\nSee [Wikipedia]({link}).")
        return page, source

    def comment(self, tag: str) -> str:
        text, chance = self.any(self.comments[tag]), self.random()
        if chance < 0.03:
            return f"{text} See [this article]({self._link(tag)})."
        if chance < 0.05:
            return f"{text} (It is explained at {self._link(tag)}.)"
        if chance < 0.09:
            return self.any(_OTHER_SCRIPTS)
        return text if chance < 0.7 else f"{text} {self.any(self.comments[tag])}"

    def _link(self, tag: str) -> str:
        page = TOPICS[tag][1]
        if self.random() < 0.2:
            page = page.replace("(", "%28").replace(")", "%29").replace("'", "%27")
        return self.common(_LINKS).format(page)

    def _pool(self, forms: list[str], escape: Callable[[str], str]) -> dict[str, list[str]]:
        return {tag: [escape(self._sentence(forms, tag)) for _ in range(300)] for tag in TOPICS}

    def _sentence(self, forms: list[str], tag: str) -> str:
        """In a form, t is the tag, n and m are nouns, v a verb, a an adjective and k a number."""
        n, m, v, a = map(self.common, (self.nouns, self.nouns, self.verbs, self.adjectives))
        return self.any(forms).format(t=tag, n=n, m=m, v=v, a=a, k=self.any("1235") + "000")
