"""What the notebooks share: an engine with small splits, tables of costs, listings and plots."""

from __future__ import annotations

import ast
import inspect
import tempfile
import textwrap
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import pandas as pd
from IPython.display import display
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

import mrcore as mr
from mrpatterns.stackexchange import Site
from mrpatterns.summarization import MinMaxCount, Sum, Summarize

# These colours stay apart for colour-blind readers.
BLUE, ORANGE, GREEN, PINK, GREY = "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#777777"

plt.rcParams.update(
    {
        "figure.figsize": (8, 3.6),
        "figure.facecolor": "white",  # opaque, so that the labels show on a dark page
        "figure.constrained_layout.use": True,
        "axes.prop_cycle": plt.cycler(color=[BLUE, ORANGE, GREEN, PINK, GREY]),
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.titlelocation": "left",
        "axes.titlesize": 11,
        "axes.titleweight": "bold",
        "date.converter": "concise",
        "legend.frameon": False,
        "text.parse_math": False,  # a $ in a tag or a link is text
    }
)
pd.set_option("display.max_colwidth", 90, "display.html.use_mathjax", False)

_scratch = tempfile.TemporaryDirectory()


def new_folder() -> Path:
    """An empty folder that lasts until the kernel stops, whichever cells are run again."""
    return Path(tempfile.mkdtemp(dir=_scratch.name))


def engine_for(data: Site | mr.Dataset, splits: int = 8, **options: Any) -> mr.Engine:
    """An engine that cuts a small file, or a site's posts, into `splits`, as if it were large.

    It has four reducers. The `options` are those of `mr.Engine`, and override these choices.
    """
    size = mr.plan.source_size(data.posts if isinstance(data, Site) else data)
    defaults = {"split_size": min(size // splits + 1, 64 << 20), "partitions": 4}
    return mr.Engine(**defaults | options)


def users_of(site: Site) -> mr.Dataset:
    """The site's users or, if the dump lacks that table, what its other tables tell of them."""
    if "users" in site.tables:
        return site.users
    print(
        "This dump has no Users table. The users below are those with a post, a comment or a\n"
        "badge, and their dates are those of the first and the last of these. Their reputation\n"
        "is a stand-in, 1 plus 10 for each point of a post. Their views are their questions'."
    )
    field = mr.field
    points = (field("Score") + abs(field("Score"))) // 2  # a negative score counts as 0
    posts = site.posts.with_fields(UserId=field("OwnerUserId"), points=points)
    events = posts.select("UserId", "CreationDate", "points", "ViewCount").union(
        site.comments.select("UserId", "CreationDate"),
        site.badges.select("UserId", "Date").rename({"Date": "CreationDate"}),
    )
    summaries = {"at": MinMaxCount("CreationDate"), "all": Sum("points"), "seen": Sum("ViewCount")}
    users = events.filter(field("UserId").is_not_null()) | Summarize(summaries, by="UserId")
    rebuilt = users.map(
        lambda user: {
            "Id": user["UserId"],
            "DisplayName": f"user {user['UserId']}",
            "Location": "",
            "CreationDate": user["at_min"],
            "LastAccessDate": user["at_max"],
            "Reputation": 1 + 10 * (user["all_sum"] or 0),
            "Views": user["seen_sum"] or 0,
        }
    )
    path = new_folder() / "users.jsonl"
    rebuilt.write(path)
    return mr.read(path, types=dict.fromkeys(["CreationDate", "LastAccessDate"], "timestamp"))


def source(pattern: Callable[..., Any], *methods: str) -> None:
    """Show the library's code for a class or a function, or only for some of a class's methods.

    The manual in its docstring and the checks of its arguments are left out.
    """
    lines = textwrap.dedent(inspect.getsource(pattern)).splitlines()
    [definition] = ast.parse("\n".join(lines)).body
    docstring, *statements = definition.body
    parts = {getattr(statement, "name", None): statement for statement in statements}
    if methods:
        left_out = [part for part in statements if part not in [parts[name] for name in methods]]
    else:
        left_out = [parts["__post_init__"]] if "__post_init__" in parts else []

    summary = inspect.getdoc(pattern).splitlines()[0]
    shown = [*lines[: docstring.lineno - 1], f'    """{summary}"""']
    for before, statement in zip(definition.body, statements, strict=False):
        if statement not in left_out:  # with the comments and the empty line above it
            shown += lines[before.end_lineno : statement.end_lineno]
    which = "Part of" if methods else "From"
    display(_listing(f"{which} {pattern.__module__.replace('.', '/')}.py:", shown), raw=True)


def _listing(caption: str, lines: list[str]) -> dict[str, str]:
    """Code in colour. Markdown's would not fit a line of 100 columns in a window of 1280 pixels."""
    code = "\n".join(lines)
    coloured = highlight(code, PythonLexer(), HtmlFormatter(noclasses=True, nowrap=True))
    look = "background-color:#f8f8f8;color:#000000;font-size:12px;margin:4px 0px;padding:8px"
    return {
        "text/plain": f"{caption}\n\n{code}",
        "text/html": f'<div>{caption}<pre style="{look}">{coloured}</pre></div>',
    }


def result(run: mr.Run) -> pd.DataFrame:
    """The records of a run's first output."""
    return run.outputs[0].to_pandas()


def cost(runs: Mapping[str, mr.Run | list[mr.Run]]) -> pd.DataFrame:
    """What each run, or list of runs, read and shuffled: the totals of its `stages`."""
    rows = {}
    for name, some in runs.items():
        stages = [s for run in (some if isinstance(some, list) else [some]) for s in run.stages]
        rows[name] = {
            "stages": len(stages),
            "tasks": sum(stage.tasks for stage in stages),
            "bytes read": sum(stage.bytes_in for stage in stages if not stage.reduces),
            "records shuffled": sum(stage.records_shuffled for stage in stages),
            "bytes shuffled": sum(stage.bytes_shuffled for stage in stages),
        }
    return pd.DataFrame.from_dict(rows, orient="index")


def bars(values: pd.Series, title: str, x: str, y: str, form: str = "{:,.0f}") -> None:
    """Plot a labelled horizontal bar for each value, the first at the top."""
    if values.empty:
        print(f"{title}: this site has none.")
        return
    _, axes = plt.subplots(figsize=(8, 1.2 + 0.27 * len(values)))
    drawn = axes.barh([str(name) for name in values.index], values)
    axes.bar_label(drawn, fmt=form, padding=3)
    axes.set(title=title, xlabel=x, ylabel=y)
    axes.xaxis.set_major_formatter("{x:,.10g}")
    axes.margins(x=0.12, y=0.03)
    axes.invert_yaxis()
