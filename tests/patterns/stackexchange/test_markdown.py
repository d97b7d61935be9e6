"""Markdown is right if an independent reader turns it back into the post."""

import re
from html import escape
from html.parser import HTMLParser
from urllib.parse import unquote

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from mrpatterns.stackexchange import Site, html_to_markdown
from tests.support import SITES, site_folder

READER = MarkdownIt("commonmark", {"maxNesting": 100}).enable(["table", "strikethrough"])
READER.validateLink = lambda url: True
READER.normalizeLink = READER.normalizeLinkText = lambda url: url
SAME = {"b": "strong", "i": "em", "s": "del", "strike": "del", "th": "td"}
MEANINGFUL = "a em strong del sup sub kbd code pre blockquote ul ol td h1 h2 h3 h4 h5 h6"


class Meaning(HTMLParser):
    """What a post says: its words, each letter with the elements that it is in, and its code."""

    def __init__(self, html):
        super().__init__()
        self.open, self.letters, self.text, self.code, self.images = [], [], "", [], []
        self.feed(html.replace("\r\n", "\n"))
        self.close()

    def handle_starttag(self, tag, attributes):
        tag, attributes = SAME.get(tag, tag), dict(attributes)
        self.part(tag)
        if tag == "img":
            self.images.append(attributes.get("src", "").strip())
        elif tag == "sup" and ("pre", None) in self.open:
            self.code[-1] += "^"
        elif tag == "pre":
            self.code.append("")
        if tag in MEANINGFUL.split():
            detail = attributes.get("start", "1") if tag == "ol" else attributes.get("href")
            self.open.append((tag, detail and unquote(detail).strip()))

    def handle_endtag(self, tag):
        tag = SAME.get(tag, tag)
        self.part(tag)
        if places := [at for at, (name, _) in enumerate(self.open) if name == tag]:
            del self.open[places[-1] :]  # as in lxml, `<b><i></b>` ends the italics too

    def part(self, tag):
        if re.fullmatch(r"p|pre|br|hr|div|li|[uod]l|d[td]|blockquote|td|h\d", tag):
            self.text += " "

    def handle_data(self, data):
        if ("pre", None) in self.open:
            self.code[-1] += data
        else:
            self.text += data
            around = frozenset(self.open) - {("a", None)}
            self.letters += [(letter, around) for letter in "".join(data.split())]

    def facts(self):
        return (
            self.text.split(),
            self.letters,
            [code.strip("\n") for code in self.code],
            self.images,
        )


def is_unchanged(html):
    return Meaning(READER.render(html_to_markdown(html))).facts() == Meaning(html).facts()


@pytest.mark.parametrize(
    ("html", "markdown"),
    [
        (None, None),
        (" <script>go()</script> ", ""),
        (
            "<h2>Why <i>not</i></h2><p>a<br>\n<b>b </b>c</p><hr>",
            "## Why *not*\n\na  \n**b** c\n\n***",
        ),
        ("<ul><li>a<ol><li>b<li>c</ol><li>d</ul>", "- a\n  1. b\n  2. c\n- d"),
        ("<blockquote><p>a</p><pre>  b\n</pre></blockquote>", "> a\n>\n> ```\n>   b\n> ```"),
        ('<pre class="lang-py"><code>```\n2<sup>8</sup></code></pre>', "````py\n```\n2^8\n````"),
        ('<a href="/a_(b)" title="T"><img src=x alt=y></a>', '[![y](x)](</a_(b)> "T")'),
        ('<a href="http://a.org/b_c">http://a.org/b_c</a>', "<http://a.org/b_c>"),
        (r"a[0] * snake_case &lt; $\alpha_1$ &amp; b", r"a[0] * snake_case < $\alpha_1$ & b"),
        ("<p>1986. A *year*</p><p># &lt;b&gt;</p>", "1986\\. A \\*year\\*\n\n\\# \\<b>"),
        ("<p><s>a</p>\n<ol>\n<li>b</ol><p>c</s> d", "~~a~~\n\n1. ~~b~~\n\n~~c~~ d"),
        ("<s><p>no</p><p>2<sup>32</sup></p></s>", "~~no~~\n\n~~2<sup>32</sup>~~"),
        (
            "<table><tr><th>a<th>b|c<tr><td rowspan=2>1<td><tr><td>2</table>",
            "| a | b\\|c |\n| --- | --- |\n| 1 |  |\n|  | 2 |",
        ),
        pytest.param("<div><b>" * 5000 + "deep", "**deep**", id="deep"),
    ],
)
def test_it_is_written_as_people_write_it(html, markdown):
    assert html_to_markdown(html) == markdown


@pytest.mark.parametrize(
    "html",
    [
        '<p><a href="u"><code>a]: b</code></a></p>',
        "<p>[see <code>]:</code></p>",
        r"<p>[see <code>\[a]:b</code></p>",
    ],
)
def test_code_does_not_make_its_paragraph_a_links_definition(html):
    assert is_unchanged(html), html_to_markdown(html)


def inside(tags, contents):
    def wrapped(tag, content):
        return f"<{tag}>{content}</{tag.split()[0]}>"

    return st.builds(wrapped, st.sampled_from(tags), contents)


def several(contents):
    return st.lists(contents, min_size=1, max_size=4).map("".join)


PIECES = [*"ab1 \n*_`~\\[]()<>!#-+=|:.&\xa0", "&amp;", "1. ", "```", "<b>", "](u)", "---", "  "]
TEXT = several(st.sampled_from(PIECES)).map(escape)
INLINE = st.recursive(
    TEXT | st.sampled_from(["<br>", '<img src="i" alt="[*">']) | inside(["code"], TEXT),
    lambda inner: several(inner | inside(["em", "b", "del", "sup", "kbd", "span"], inner)),
    max_leaves=6,
)
LINE = several(INLINE | inside(['a href="u"', 'a href="a (b)&amp;amp;" title="&quot;"'], INLINE))
TABLE = inside(["table"], several(inside(["tr"], several(inside(["td", "th"], LINE)))))
BLOCK = st.recursive(
    inside(["p", "p", "h2"], LINE) | inside(["pre"], TEXT) | st.just("<hr>") | TABLE,
    lambda inner: several(
        inner
        | inside(["blockquote", "div"], inner)
        | inside(["ul", "ol", 'ol start="9"'], several(inside(["li"], several(inner | LINE))))
    ),
    max_leaves=5,
)


@given(BLOCK)
def test_any_post_reads_back_as_it_was(html):
    assert is_unchanged(html), html_to_markdown(html)


@pytest.mark.parametrize("site", SITES)
def test_real_posts_read_back_as_they_were(site):
    posts = Site(site_folder(site)).posts.select("Id", "Body").head(400)
    assert [post["Id"] for post in posts if not is_unchanged(post["Body"] or "")] == []
