"""HTML in which text is escaped unless it was made here."""

from __future__ import annotations

import functools
import html
from importlib import resources

from mrcore.inspect.text import printable


class Markup(str):
    """Finished HTML. Any other string is text."""


def tag(name: str, kind: str = "", /, *children: str, **attributes: object) -> Markup:
    """An element of the classes in `kind`. They get a prefix, to stay clear of the host's.

    >>> tag("td", "key", "<b>", tag("i"), title='"')
    '<td title="&quot;" class="mr-key">&lt;b&gt;<i></i></td>'
    """
    attributes["class"] = " ".join(f"mr-{word}" for word in kind.split())
    given = "".join(f' {n}="{_escaped(str(v))}"' for n, v in attributes.items() if v != "")
    inner = "".join(child if isinstance(child, Markup) else _escaped(child) for child in children)
    return Markup(f"<{name}{given}>{inner}</{name}>")


def view(*children: str) -> str:
    """A whole view. Its classes keep MathJax from reading dollar signs in records as formulas."""
    body = tag("div", "", *children)
    return f'<div class="mr-view tex2jax_ignore mathjax_ignore"><style>{_css()}</style>{body}</div>'


def _escaped(text: str) -> str:
    return html.escape(printable(text))


@functools.cache
def _css() -> str:
    return " ".join(resources.files(__package__).joinpath("views.css").read_text("utf-8").split())
