"""A post's HTML as Markdown, which a CommonMark reader turns back into the same post."""

from __future__ import annotations

import itertools
import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from mrpatterns.stackexchange.markup import BLOCKS, HIDDEN, TextReader, parse, span

_MARKS = {"em": "*", "strong": "**", "del": "~~"}
_SYNONYMS = {"i": "em", "b": "strong", "tt": "code"}
_KEPT_AS_HTML = {"sup", "sub", "kbd"}
_INLINE = {*_MARKS, *_KEPT_AS_HTML, "a", "code", "img", "br"}
_HEADINGS = {f"h{level}": "#" * level for level in range(1, 7)}
_DEEPEST = 40
"""An element that is nested deeper gives only its text."""

_SPACES = re.compile(r"[ \t\n\r\f]+")
_ENTITY = r"&(?=[#]?\w+;)"
_SPECIAL = re.compile(
    rf"""` | \\(?![^\W_]|[ ]\S) | {_ENTITY} | <(?!=?[ ]) | \](?=[(:])
    | (?<!\S[ ])\* | \*(?![ ]\S)  # a star between spaces is plain
    | (?<![^\W_])_ | _(?![^\W_])  # and so is an underscore within a word
    | ~(?=~|$) | (?<![^~])~""",
    re.VERBOSE,
)
_STARTS_A_BLOCK = re.compile(r"^(?=[#>]|[-+*](?: |$)|[-=|: ]+$)(?=\S)|^\d+(?=[.)](?: |$))", re.M)
_ENDS_A_LABEL = re.compile(r"(?:\\.|[^\[\]\\])*+\]:")
"""After a `[`, such code would make its paragraph a link's definition, which is not shown."""


def html_to_markdown(html: str | None) -> str | None:
    r"""A post as Markdown, with its code, links, images, lists, quotes, headings and tables.

    Text that would read as markup is escaped. What Markdown cannot say, such as a superscript,
    stays HTML. Tables and `~~struck text~~` are written as GitHub does, and the rest as CommonMark.

    >>> html_to_markdown('<p>Is <code>a_b</code> <a href="/q/1"><b>2<sup>8</sup></b></a> or *?</p>')
    'Is `a_b` [**2<sup>8</sup>**](/q/1) or \\*?'
    >>> print(html_to_markdown("<ol start=3><li>Boil<ul><li>an hour</li></ul></li></ol>"))
    3. Boil
       - an hour
    """
    return None if html is None else "\n\n".join(_blocks(parse(html, _TreeReader()).root))


@dataclass
class _Element:
    tag: str
    attributes: Mapping[str, str] = field(default_factory=dict)
    children: list[_Element | str] = field(default_factory=list)
    has_blocks: bool = False

    def named(self, *tags: str) -> list[_Element]:
        return [each for each in self.children if isinstance(each, _Element) and each.tag in tags]


class _TreeReader:
    """Builds a tree of only the elements that matter to Markdown, as lxml's parser meets them."""

    def __init__(self) -> None:
        self.root = _Element("div")
        self._open = [self.root]
        self._tags: list[tuple[str, bool]] = []
        """Each open tag, and whether it is in the tree."""

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        tag = _SYNONYMS.get(tag, tag)
        matters = tag in BLOCKS or (tag in _INLINE and (tag != "a" or "href" in attributes))
        if tag in (*_MARKS, "a", "code") and any(outer.tag == tag for outer in self._open):
            matters = False
        self._tags.append((tag, matters and len(self._open) < _DEEPEST))
        if self._tags[-1][1]:
            for outer in self._open if tag in BLOCKS else ():
                outer.has_blocks = True
            self._open.append(_Element(tag, attributes))
            self._open[-2].children.append(self._open[-1])
        elif tag in BLOCKS or tag == "br":
            self.data("\n")

    def end(self, tag: str) -> None:
        if self._tags and self._tags.pop()[1]:
            self._open.pop()
        elif tag in BLOCKS:
            self.data("\n")

    def data(self, text: str) -> None:
        if not (self._tags and self._tags[-1][0] in HIDDEN):
            self._open[-1].children.append(text)

    def close(self) -> None:
        """lxml calls this at the end of the input."""


def _blocks(parent: _Element, styles: tuple[_Element, ...] = ()) -> list[str]:
    """The blocks in an element. `styles` are inline elements around it, such as a strike."""
    blocks: list[str] = []
    last_list = ""
    for is_block, run in itertools.groupby(parent.children, _is_block):
        children = list(run)
        for child in children if is_block else [_Element("", children=children)]:
            assert isinstance(child, _Element)
            if found := [block for block in _block(child, styles) if block]:
                kind = _list_kind(found[0])
                if kind and kind == last_list:
                    blocks.append("<!-- -->")  # or the two lists would read as one
                blocks += found
                last_list = _list_kind(found[-1])
    return blocks


def _is_block(child: _Element | str) -> bool:
    return isinstance(child, _Element) and (child.tag in BLOCKS or child.has_blocks)


def _list_kind(block: str) -> str:
    marker = re.match(r"(?:-|\d+\.)(?= |$)", block, re.M)
    return marker[0][-1] if marker else ""


def _block(element: _Element, styles: tuple[_Element, ...]) -> list[str]:
    match element.tag:
        case "":
            lines = _lines(element, styles)
            return ["  \n".join(_STARTS_A_BLOCK.sub(r"\g<0>\\", line) for line in lines)]
        case "pre":
            return [_fenced(element)]
        case "hr":
            return ["***"]
        case "blockquote":
            quote = "\n\n".join(_blocks(element, styles))
            return [quote and "> " + _indented(quote, "> ")]
        case "ul" | "ol":
            return [_list(element, styles)]
        case "table" if rows := _rows(element):
            return _table(element, rows, styles)
        case tag if tag in _HEADINGS:
            title = re.sub(r"(?<![^ ])#+$", r"\\\g<0>", "<br>".join(_lines(element, styles)))
            return [title and f"{_HEADINGS[tag]} {title}"]
    return _blocks(element, (*styles, element) if element.tag in _INLINE else styles)


def _fenced(pre: _Element) -> str:
    reader = TextReader()
    _replay(pre, reader)
    code = reader.blocks[0].removesuffix("\n")
    classes = " ".join(each.attributes.get("class", "") for each in [pre, *pre.named("code")])
    language = re.search(r"\blang(?:uage)?-(?!none\b)([\w+#-]+)", classes)
    fence = _backticks(code, least=3)
    return f"{fence}{language[1] if language else ''}\n{code}\n{fence}"


def _replay(element: _Element, reader: TextReader) -> None:
    reader.start(element.tag, element.attributes)
    for child in element.children:
        if isinstance(child, str):
            reader.data(child)
        else:
            _replay(child, reader)
    reader.end(element.tag)


def _backticks(code: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", code))])


def _list(element: _Element, styles: tuple[_Element, ...]) -> str:
    # Whatever stands between two items belongs to the first, as a browser shows it.
    items: list[list[_Element | str]] = []
    for child in element.children:
        if isinstance(child, _Element) and child.tag == "li":
            items.append(list(child.children))
        elif items:
            items[-1].append(_Element("div", children=[child]))
        elif isinstance(child, _Element) or child.strip():
            items.append([child])
    start = element.attributes.get("start", "").strip()
    first = int(start) if re.fullmatch("[0-9]{1,8}", start) else 1
    written = []
    for number, children in enumerate(items, first):
        blocks = _blocks(_Element("li", children=children), styles)
        marker = f"{number}. " if element.tag == "ol" else "- "
        is_tight = len(blocks) == 2 and re.match(r"(-|1\.) ", blocks[1]) and blocks[0][0] != "|"
        text = ("\n" if is_tight else "\n\n").join(blocks)
        if text or element.tag == "ol":
            written.append((marker + _indented(text, " " * len(marker))).rstrip(" "))
    return ("\n\n" if any("\n\n" in item for item in written) else "\n").join(written)


def _indented(text: str, prefix: str) -> str:
    """The text, with a prefix on each line but the first."""
    first, *others = text.split("\n")
    return "\n".join([first, *(prefix + line if line else prefix.strip() for line in others)])


def _rows(table: _Element) -> list[_Element]:
    """The rows, or none if the table has anything that a table of Markdown could not hold."""
    rows = [row for row in table.named("tr") if row.named("td", "th")]
    cells = [cell for row in rows for cell in row.named("td", "th")]
    strays = [child for child in table.children if not _is_one_of(child, "tr", "caption")]
    strays += [child for row in rows for child in row.children if not _is_one_of(child, "td", "th")]
    return [] if strays or any(cell.named("pre", "table") for cell in cells) else rows


def _is_one_of(child: _Element | str, *tags: str) -> bool:
    return not child.strip() if isinstance(child, str) else child.tag in tags


def _table(table: _Element, rows: list[_Element], styles: tuple[_Element, ...]) -> list[str]:
    grid: list[dict[int, str]] = [{} for _ in rows]
    for at, row in enumerate(rows):
        column = 0
        for cell in row.named("td", "th"):
            while column in grid[at]:
                column += 1
            for spanned in grid[at : at + span(cell.attributes, "rowspan")]:
                spanned.update((column + n, "") for n in range(span(cell.attributes, "colspan")))
            grid[at][column] = "<br>".join(_lines(cell, styles)).replace("|", r"\|")
    columns = range(max(map(max, grid)) + 1)
    if not rows[0].named("th"):
        grid.insert(0, {})
    grid.insert(1, dict.fromkeys(columns, "---"))
    lines = ["| " + " | ".join(row.get(column, "") for column in columns) + " |" for row in grid]
    captions = [block for each in table.named("caption") for block in _blocks(each, styles)]
    return [*captions, "\n".join(lines)]


def _lines(element: _Element, styles: tuple[_Element, ...]) -> list[str]:
    children = element.children
    for style in reversed(styles):
        children = [_Element(style.tag, style.attributes, children)]
    lines = (line.strip(" ") for line in _inline(children, in_link=False).split("\n"))
    return [line for line in lines if line]


def _inline(children: list[_Element | str], in_link: bool) -> str:
    """Text and inline elements as Markdown, in which a newline stands for a line break."""
    # Plain text and elements alternate, so that each can see what is beside it.
    texts: list[list[str]] = [[]]
    elements: list[tuple[_Element, str]] = []
    for child in children:
        if isinstance(child, str):
            texts[-1].append(_SPACES.sub(" ", child))
            continue
        inner = _inside(child, in_link)
        # Markdown's marks must touch the text, so the spaces inside an element move out of it.
        core = inner.strip(" \n")
        before, _, after = inner.partition(core) if core else (inner, "", "")
        texts[-1].append(before)
        if core or child.tag == "img":
            elements.append((child, core))
            texts.append([after])
    plain = [_escaped(re.sub("  +", " ", "".join(text)), in_link) for text in texts]
    pieces = [plain[0]]
    for at, (element, inner) in enumerate(elements, 1):
        after = plain[at][:1] or (" " if at == len(elements) else "*")
        before = pieces[-1][-1:] or (" " if at == 1 else "*")
        if element.tag == "a" and before == "!":
            pieces[-1] = pieces[-1][:-1] + r"\!"
        pieces += [_marked(element, inner, before, after), plain[at]]
    return "".join(pieces)


def _inside(element: _Element, in_link: bool) -> str:
    if element.tag == "code" and _is_plain(element):
        return _SPACES.sub(" ", "".join(map(str, element.children)))
    inner = _inline(element.children, in_link or element.tag == "a")
    return f"\n{inner}\n" if element.tag in BLOCKS or element.tag == "br" else inner


def _is_plain(element: _Element) -> bool:
    return all(isinstance(child, str) for child in element.children)


def _marked(element: _Element, inner: str, before: str, after: str) -> str:
    """One inline element, between two characters. HTML stands in where a mark would not be read."""
    tag = element.tag
    if tag == "img":
        alt = _escaped(_SPACES.sub(" ", element.attributes.get("alt", "")), in_link=True)
        return f"![{alt}]({_destination(element, 'src')})"
    if tag == "a":
        url = element.attributes["href"]
        is_bare = element.children == [url] and re.fullmatch(r"https?://[^\s<>]+", url)
        return f"<{url}>" if is_bare else f"[{inner}]({_destination(element, 'href')})"
    if tag == "code" and _is_plain(element):
        if before != "`" and after != "*" and not _ENDS_A_LABEL.match(inner):
            ticks, pad = _backticks(inner, least=1), " " * ("`" in inner[0] + inner[-1])
            return f"{ticks}{pad}{inner}{pad}{ticks}"
        inner = _escaped(inner, in_link=True)
    if tag in _MARKS and _can_mark(before, inner[0]) and _can_mark(after, inner[-1]):
        return f"{_MARKS[tag]}{inner}{_MARKS[tag]}"
    return inner if tag in BLOCKS else f"<{tag}>{inner}</{tag}>"


def _can_mark(outside: str, inside: str) -> bool:
    """Whether a mark between these characters is sure to open, or to close, what is inside."""
    if inside.isspace() or outside in "*~" or inside in "*~":
        return False
    return inside.isalnum() or outside in " \n.,;:!?()\"'"


def _destination(element: _Element, attribute: str) -> str:
    url = re.sub("[\t\n\r]", "", element.attributes.get(attribute, "")).strip()
    url = re.sub(rf"[\\<>]|{_ENTITY}", r"\\\g<0>", url)
    title = re.sub(rf'[\\"]|{_ENTITY}', r"\\\g<0>", element.attributes.get("title", ""))
    url = f"<{url}>" if re.search(r"^$|[()\x00- \x7f]", url) else url
    return f'{url} "{_SPACES.sub(" ", title)}"' if title else url


def _escaped(text: str, in_link: bool) -> str:
    text = _SPECIAL.sub(r"\\\g<0>", text)
    return re.sub(r"\[|\](?![(:])", r"\\\g<0>", text) if in_link else text
