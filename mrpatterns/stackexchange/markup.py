"""What is in a post's HTML: its text, and its blocks of code."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any

_PARAGRAPHS = {"p", "pre", "blockquote", "table", "hr", "h1", "h2", "h3", "h4", "h5", "h6"}
_LISTS = {"ul", "ol", "dl"}
_LINES = {"br", "div", "li", "dt", "dd", "tr"}
_CELLS = {"td", "th"}
_HIDDEN = {"script", "style"}
_SCRIPTS = {"sup", "sub"}
_NO_POWER = re.compile(r"st|nd|rd|th|[®™©*†‡]+|\[\w+\]")
"""Superscripts that are as clear on the line: the ends of ordinals, and the marks of notes."""
_DEEPEST_SCRIPT = 8
_GAPS = ["", " ", "\t", "\n", "\n\n"]
"""What may come between two pieces of text. Where several are due, the latest here wins."""


def html_to_text(html: str | None) -> str | None:
    r"""A post's text, as a browser lays it out: without tags, and with entities decoded.

    A blank line ends a paragraph. White space is collapsed, except in `<pre>` blocks.
    A superscript follows a `^`, and a subscript is kept apart from digits beside it.

    >>> html_to_text("2<sup>32</sup> is 4<sup>n+1</sup>, and the 1<sup>st</sup> is H<sub>2</sub>O")
    '2^32 is 4^(n+1), and the 1st is H2O'
    >>> html_to_text("<p>Is <code>a &lt; b</code>\n true?</p><ul><li>Yes</li><li>No</li></ul>")
    'Is a < b true?\n\nYes\nNo'
    """
    return None if html is None else "".join(_read(html).pieces)


def code_blocks(html: str | None) -> list[str]:
    r"""The text of each `<pre>` block, in order. Code within a sentence is not a block.

    >>> code_blocks("<p>Try <code>if</code>:</p><pre><code>if a &lt; b:\n  go()\n</code></pre>")
    ['if a < b:\n  go()\n']
    """
    return _read(html).blocks if html else []


def _read(html: str) -> _Reader:
    from lxml import etree

    # The parser calls the reader for each tag and builds no tree, so any depth of nesting works.
    reader: Any = _Reader()
    parser = etree.HTMLParser(target=reader, encoding="utf-8", huge_tree=True)
    parser.feed(b"<body>" + html.encode(errors="replace"))
    parser.close()
    return reader  # type: ignore[no-any-return]


class _Reader:
    """Gathers the text as lxml's parser meets it."""

    def __init__(self) -> None:
        self.pieces: list[str] = []
        self.blocks: list[str] = []
        self._gap = ""  # due before the next piece
        self._code: list[str] = []
        self._open_blocks = self._open_lists = 0
        self._hidden = False
        self._scripts: list[tuple[list[str], int]] = []
        """Where each open superscript or subscript began: its list of pieces, and the place."""
        self._after_script = False

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        self._hidden = tag in _HIDDEN
        if self._open_blocks and tag == "br":
            self._code.append("\n")
        self._break_at(tag)
        if tag == "pre":
            self._open_blocks += 1
        elif tag in _LISTS:
            self._open_lists += 1
        elif tag in _SCRIPTS:
            pieces = self._code if self._open_blocks else self.pieces
            self._scripts.append((pieces, len(pieces)))

    def end(self, tag: str) -> None:
        self._hidden = False
        if tag == "pre":
            self._open_blocks -= 1
        elif tag in _LISTS:
            self._open_lists -= 1
        elif tag in _SCRIPTS and self._scripts:
            self._end_script(tag, *self._scripts.pop())
        if tag == "pre" and not self._open_blocks:
            self.blocks.append("".join(self._code))
            self._code = []
            self._write(self.blocks[-1].strip("\n"))
        self._break_at(tag)

    def data(self, text: str) -> None:
        if self._hidden:
            return
        if self._after_script and text[:1].isdigit():  # or log<sub>2</sub>8 would hold 28
            text = " " + text
        self._after_script = False
        if self._open_blocks:
            self._code.append(text)
            return
        text = text.replace("\n", " ").replace("\t", " ").replace("\r", " ").replace("\f", " ")
        if "  " in text:
            text = re.sub(" +", " ", text)
        if text.startswith(" "):
            self._widen_gap(" ")
        self._write(text.strip(" "))
        if text.endswith(" "):
            self._widen_gap(" ")

    def close(self) -> None:
        """lxml calls this at the end of the input."""

    def _end_script(self, tag: str, pieces: list[str], start: int) -> None:
        """Mark a superscript or subscript that would otherwise run into the text before it."""
        if len(self._scripts) > _DEEPEST_SCRIPT:  # each level copies the text within it
            return
        before, script = pieces[start - 1][-1:] if start else "", "".join(pieces[start:])
        self._after_script = script[-1:].isdigit()
        if not before.strip() or not script[:1].strip() or _NO_POWER.fullmatch(script):
            return
        if tag == "sup" or before.isdigit():
            simple = re.fullmatch(r"[-−+]?[\w.]+|\([^()]*\)", script)
            pieces[start:] = ["^" if tag == "sup" else "_", script if simple else f"({script})"]

    def _break_at(self, tag: str) -> None:
        if tag in _PARAGRAPHS or (tag in _LISTS and not self._open_lists):
            self._widen_gap("\n\n")
        elif tag in _LINES:
            self._widen_gap("\n")
        elif tag in _CELLS:
            self._widen_gap("\t")

    def _widen_gap(self, gap: str) -> None:
        if _GAPS.index(gap) > _GAPS.index(self._gap):
            self._gap = gap

    def _write(self, text: str) -> None:
        if text:
            self.pieces += [self._gap, text] if self.pieces else [text]
            self._gap = ""
