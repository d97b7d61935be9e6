"""A post's text and its code."""

import re
from html.parser import HTMLParser

import pytest

from mrpatterns.stackexchange import Site, code_blocks, html_to_text
from tests.support import site_folder


@pytest.mark.parametrize(
    ("html", "text"),
    [
        (None, None),
        ("", ""),
        (" <!-- nothing --> ", ""),
        ("bare <b>bo</b>ld\n <i> text</i>", "bare bold text"),
        ("<h1>Title</h1>\n<p>One<br>\ntwo</p>\n\n<p>three", "Title\n\nOne\ntwo\n\nthree"),
        ("<ul><li>a<ol><li>b</li></ol></li><li>c</ul>d", "a\nb\nc\n\nd"),
        ("<table><tr><th>a</th> <th>b</th></tr><tr><td>1<td>2</table>", "a\tb\n1\t2"),
        ("&lt;p&gt; &amp;amp; é&nbsp;😀\u2028x < y", "<p> &amp; é\xa0😀\u2028x < y"),
        ("a<pre>  x\n\n    y\n</pre>b", "a\n\n  x\n\n    y\n\nb"),
        ("<script>go()</script><style>p {}</style>seen<img src=x>", "seen"),
        ('<?xml version="1.0" encoding="latin-1"?><meta charset="latin-1">é', "é"),
        ("a\x0eb\x00c\ud800d</body></html>e", "a\x0eb\ufffdc?de"),
        ("10<sup>200</sup>, e<sup>-x<sup>2</sup></sup>, 3<sup>rd</sup>", "10^200, e^(-x^2), 3rd"),
        ("101<sub>2</sub> = log<sub>2</sub>32 in CO<sub>2</sub>", "101_2 = log2 32 in CO2"),
        ("<p><sup>Small print</sup></p><pre>2<sup><b>8</b></sup>\n</pre>", "Small print\n\n2^8"),
        ("It is<del> not <s>at</s> all </del>safe<s></s>", "It is ~~not at all~~ safe"),
        ("<s><p>one</p><p>two</p></s><pre>a <del>b</del></pre>", "~~one~~\n\n~~two~~\n\na ~~b~~"),
        ("<p><S>a</p>\n<ol>\n<li>b</ol><p>c</s>d</s>", "~~a~~\n\n~~b~~\n\n~~c~~d"),
        ("<table><tr><td><td>b<td><td>d<tr><td colspan=2><p>a<td>c</table>", "\tb\t\td\na\t\tc"),
        ("<kbd>1</kbd><kbd>2</kbd><details><summary>a</summary>b</details>", "1 2\na\nb"),
        pytest.param("<b>" * 5000 + "deep", "deep", id="deep"),
        pytest.param("x" * 11_000_000, "x" * 11_000_000, id="long"),
    ],
)
def test_the_text_is_laid_out_as_in_a_browser(html, text):
    assert html_to_text(html) == text


def test_code_blocks_are_kept_exactly():
    html = "<code>no</code><pre><code>a &lt;<b> b</b>\n</code></pre><ul><li><pre>\tc<br>d"
    assert code_blocks(html) == ["a < b\n", "\tc\nd"]
    assert code_blocks(None) == code_blocks("<p>none</p>") == []


class Reference(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.text, self.blocks, self.in_block = "", [], False
        self.feed(html.replace("\r\n", "\n"))
        self.close()

    def handle_starttag(self, tag, attributes):
        if tag == "pre":
            self.blocks.append("")
            self.in_block = True

    def handle_endtag(self, tag):
        self.in_block &= tag != "pre"

    def handle_data(self, data):
        self.text += data
        if self.in_block:
            self.blocks[-1] += data


@pytest.mark.parametrize("site", ["sample", "dba.meta-2024"])
def test_posts_keep_every_character_that_pythons_parser_finds(site):
    blocks = 0
    for post in Site(site_folder(site)).posts.select("Body").head(1500):
        expected = Reference(post["Body"])
        texts = html_to_text(post["Body"]), expected.text
        marks = r"[\s^_()~]" if re.search("<(su[bp]|del|s>|strike)", post["Body"]) else r"\s"
        assert re.sub(marks, "", texts[0]) == re.sub(marks, "", texts[1])
        assert code_blocks(post["Body"]) == expected.blocks
        blocks += len(expected.blocks)
    assert blocks > 20
