"""HTML in which text is escaped unless it was made here.

A notebook that is not trusted loses its style sheets and SVG, and keeps only some inline styles.
So every look is inline, and of those that JupyterLab allows. GitHub drops even these, so a view's
meaning is in its words and tables, and never in where a style puts things.
"""

from __future__ import annotations

import html

from mrcore.inspect.text import printable

_LINE = "1px solid #88888866"
_CELL = "border:0px none;text-align:left;vertical-align:top;max-width:none"

LOOKS = {
    "view": "font-size:13px;line-height:1.4;text-align:left;overflow-x:auto",
    "title": "margin-bottom:4px",
    "faint": "opacity:0.7;font-size:12px",
    "note": "border-left:3px solid #e69f00;padding:2px 8px;margin-bottom:8px",
    "card": f"border:{_LINE};border-radius:8px;padding:6px 8px;min-width:0px",
    "wide": "margin:2px 0px 8px 0px;overflow-x:auto",
    "wrapped": "display:flex;flex-wrap:wrap;gap:8px;align-items:flex-start",
    # Tables. Their hosts have styles of their own for them, which these undo.
    "grid": "border:0px none;border-collapse:collapse;margin:0px;table-layout:auto;width:auto",
    "records": "font-family:Menlo,Consolas,monospace;font-size:12px;line-height:1.5",
    "plain": "background-color:transparent;border:0px none",
    "striped": "background-color:#88888811;border:0px none",
    "cell": f"{_CELL};padding:1px 5px;white-space:pre",
    "head": f"font-weight:normal;opacity:0.75;border-bottom:{_LINE}",
    "prose": "white-space:normal",
    "number": "text-align:right",
    "key": "border-radius:4px;padding:1px 4px;margin:0px -3px",
    # Stages, from left to right.
    "level": "display:flex;align-items:center;gap:8px;min-width:0px",
    "stack": "display:flex;flex-direction:column;gap:8px;min-width:0px",
    "between": "opacity:0.75;text-align:center;font-size:11px",
    # Traces.
    "task": f"border-top:{_LINE};padding:2px 0px 4px 0px",
    "phases": "display:flex;flex-wrap:wrap;gap:4px;align-items:flex-start",
    "column": "display:flex;gap:4px;min-width:0px",
    "arrow": "opacity:0.55",
    "boxes": "display:flex;flex-direction:column;gap:4px;min-width:0px",
    "phase": "background-color:#88888822;border-radius:6px;padding:3px 4px;overflow-x:auto",
    "name": "font-size:11px;padding:0px 4px;white-space:nowrap",
    # Plans.
    "plan": "min-width:200px",
    "flows": "width:100%;font-size:13px",
    "flow": f"{_CELL};padding:0px 2px;text-align:center;vertical-align:bottom",
    "step": "background-color:#88888833;border-radius:6px;padding:3px 8px;max-width:220px;"
    "margin:0px auto;text-align:center;overflow-wrap:break-word",
    "source": "background-color:#3b8fe050",
    "target": "background-color:#e69f0050",
    "remark": "width:0px;min-width:100%;margin-top:4px;overflow-wrap:break-word",
    # Charts.
    "band": "position:relative",
    "bar": "position:absolute;top:0px;box-sizing:border-box;border-radius:3px;padding:0px 3px;"
    "border:1px solid transparent;font-size:11px;line-height:18px",
    "copy": "border:1px dashed",
    "tick": "position:absolute;top:0px;border-left:1px solid;padding-left:3px",
    "load": "display:inline-block;height:13px;border-radius:2px;vertical-align:middle;"
    "background-color:#2fb586",
    # Sentences about a run.
    "mishap": "border-left:3px solid #e5484d;padding:1px 8px;margin:3px 0px",
    "finding": "border-left:3px solid #3b8fe0;padding:1px 8px;margin:3px 0px",
    "panels": "margin-top:10px",
}


class Markup(str):
    """Finished HTML. Any other string is text."""


def tag(name: str, kind: str = "", /, *children: str, **attributes: object) -> Markup:
    """An element with the named looks in `kind`, then `style`. The first look is the class.

    >>> tag("td", "number", "<b>", tag("i"), title='"')
    '<td title="&quot;" class="mr-number" style="text-align:right">&lt;b&gt;<i></i></td>'
    """
    looks = kind.split()
    styles = [*(LOOKS[look] for look in looks), str(attributes.pop("style", ""))]
    attributes["class"] = f"mr-{looks[0]}" if looks else ""
    attributes["style"] = ";".join(filter(None, styles))
    given = "".join(f' {n}="{_escaped(str(v))}"' for n, v in attributes.items() if v != "")
    inner = "".join(child if isinstance(child, Markup) else _escaped(child) for child in children)
    return Markup(f"<{name}{given}>{inner}</{name}>")


def view(*children: str) -> str:
    """A whole view. The classes keep MathJax from reading dollar signs in records as formulas."""
    return f'<div class="tex2jax_ignore mathjax_ignore">{tag("div", "view", *children)}</div>'


def page(title: str, view: str) -> str:
    """A view as a file for a browser, light or dark as the reader likes. It may fetch nothing."""
    return (
        '<!DOCTYPE html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width"><meta name="color-scheme" '
        'content="light dark"><meta http-equiv="Content-Security-Policy" '
        """content="default-src 'none'; style-src 'unsafe-inline'">"""
        f'{tag("title", "", title)}</head><body style="font-family:sans-serif;margin:16px">'
        f"{view}</body></html>\n"
    )


def _escaped(text: str) -> str:
    return html.escape(printable(text))
