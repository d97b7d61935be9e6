"""What is in a post's HTML: its text, and its blocks of code."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any, TypeVar

_PARAGRAPHS = {"p", "pre", "blockquote", "table", "hr", "h1", "h2", "h3", "h4", "h5", "h6"}
_LISTS = {"ul", "ol", "dl"}
_LINES = {"br", "div", "li", "dt", "dd", "tr", "caption", "center", "details", "summary"}
_LINES |= {"address", "article", "aside", "figure", "figcaption", "footer", "header", "section"}
_CELLS = {"td", "th"}
BLOCKS = (_PARAGRAPHS | _LISTS | _LINES | _CELLS) - {"br"}
HIDDEN = {"script", "style"}
_STRIKE = re.compile(r"</?(?:s|strike|del)[\s>]", re.IGNORECASE)
_SCRIPTS = {"sup", "sub"}
_NO_POWER = re.compile(r"st|nd|rd|th|[®™©*†‡]+|\[\w+\]")
"""Superscripts that are as clear on the line: the ends of ordinals, and the marks of notes."""
_DEEPEST_SCRIPT = 8
_GAPS = ["", " ", "\n", "\n\n"]
"""What may come between two pieces of text. Where several are due, the latest here wins."""

Reader = TypeVar("Reader")


def html_to_text(html: str | None) -> str | None:
    r"""A post's text, as a browser lays it out: without tags, and with entities decoded.

    A blank line ends a paragraph. White space is collapsed, except in `<pre>` blocks.
    A superscript follows a `^`, and a subscript is kept apart from digits beside it. Text that
    the author struck out is `~~marked~~`, and an empty cell of a table keeps its column.

    >>> html_to_text("2<sup>32</sup> is 4<sup>n+1</sup>, and the 1<sup>st</sup> is H<sub>2</sub>O")
    '2^32 is 4^(n+1), and the 1st is H2O'
    >>> html_to_text("<p>Is <code>a &lt; b</code>\n true?</p><ul><li>Yes</li><li>No</li></ul>")
    'Is a < b true?\n\nYes\nNo'
    """
    return None if html is None else "".join(parse(html, TextReader()).pieces)


def code_blocks(html: str | None) -> list[str]:
    r"""The text of each `<pre>` block, in order. Code within a sentence is not a block.

    >>> code_blocks("<p>Try <code>if</code>:</p><pre><code>if a &lt; b:\n  go()\n</code></pre>")
    ['if a < b:\n  go()\n']
    """
    return parse(html, TextReader()).blocks if html else []


def parse(html: str, reader: Reader) -> Reader:
    """The reader, once the parser has called it for each tag and each piece of text."""
    from lxml import etree

    target: Any = reader  # with a target, lxml builds no tree, so any depth of nesting works
    parser = etree.HTMLParser(target=target, encoding="utf-8", huge_tree=True)
    if _STRIKE.search(html):
        html = _struck_block_by_block(html)
    parser.feed(b"<body>" + html.encode(errors="replace"))
    parser.close()
    return reader


def _struck_block_by_block(html: str) -> str:
    """The HTML, with a `<del>` in each block that a strike covers.

    A browser carries a strike on to later paragraphs until it is closed, and lxml does not.
    """
    depth = 0

    def rewritten(tag: re.Match[str]) -> str:
        nonlocal depth
        if not _STRIKE.match(tag[0]):
            return f"</del>{tag[0]}<del>" if depth and tag[2].lower() in BLOCKS else tag[0]
        before, depth = depth, max(depth + (-1 if tag[1] else 1), 0)
        return f"<{tag[1]}del>" if before + depth == 1 else ""  # only the outermost counts

    return re.sub(r"<del>(\s*+)</del>", r"\1", re.sub(r"<(/?)(\w++)[^<>]*+>", rewritten, html))


def span(attributes: Mapping[str, str], name: str) -> int:
    """A cell's `colspan` or `rowspan`, of at most 99."""
    text = attributes.get(name, "").strip()
    return int(text) if re.fullmatch("[1-9][0-9]?", text) else 1


class TextReader:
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
        self._after_script = self._after_key = False
        self._tabs = 0  # also due before the next piece, one for each cell that has ended
        self._open_cells: list[int] = []
        """The `colspan` of each open cell."""
        self._is_struck = self._is_marked = False
        """Whether the open strike has had text, and so its first mark."""

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        self._hidden = tag in HIDDEN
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
        elif tag == "del":
            self._is_struck = True
        elif tag in _CELLS:
            self._open_cells.append(span(attributes, "colspan"))
        elif tag == "kbd" and self._after_key:
            self.data(" ")

    def end(self, tag: str) -> None:
        self._hidden = False
        if tag == "pre":
            self._open_blocks -= 1
        elif tag in _LISTS:
            self._open_lists -= 1
        elif tag in _SCRIPTS and self._scripts:
            self._end_script(tag, *self._scripts.pop())
        elif tag == "del":
            if self._is_marked:
                (self._code if self._open_blocks else self.pieces).append("~~")
            self._is_struck = self._is_marked = False
        elif tag in _CELLS and self._open_cells:
            self._tabs += self._open_cells.pop()
        elif tag in ("tr", "table"):
            self._tabs = 0
        self._after_key = tag == "kbd"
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
        self._after_script = self._after_key = False
        if self._is_struck and not self._is_marked and (rest := text.lstrip()):
            text, self._is_marked = f"{text[: -len(rest)]}~~{rest}", True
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
        if self._open_cells and tag in ("p", "div"):  # or the cell would leave its row
            self._widen_gap(" ")
        elif tag in _PARAGRAPHS or (tag in _LISTS and not self._open_lists):
            self._widen_gap("\n\n")
        elif tag in _LINES:
            self._widen_gap("\n")

    def _widen_gap(self, gap: str) -> None:
        if _GAPS.index(gap) > _GAPS.index(self._gap):
            self._gap = gap

    def _write(self, text: str) -> None:
        if text:
            gap = self._gap if self.pieces else ""
            self.pieces += [gap.strip(" ") + "\t" * self._tabs if self._tabs else gap, text]
            self._gap, self._tabs = "", 0
