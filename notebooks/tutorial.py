"""What the notebooks share: an engine with small splits, a table of costs, and a plot style."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import matplotlib.pyplot as plt
import pandas as pd

import mrcore as mr
from mrpatterns.stackexchange import Site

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


def engine_for(site: Site, splits: int = 8, partitions: int = 4, **options: Any) -> mr.Engine:
    """An engine that cuts even a small site's posts into `splits`, as if they were large."""
    split_size = min(mr.plan.source_size(site.posts) // splits + 1, 64 << 20)
    return mr.Engine(split_size=split_size, partitions=partitions, progress=False, **options)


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
    _, axes = plt.subplots(figsize=(8, 1.2 + 0.27 * len(values)))
    drawn = axes.barh([str(name) for name in values.index], values)
    axes.bar_label(drawn, fmt=form, padding=3)
    axes.set(title=title, xlabel=x, ylabel=y)
    axes.xaxis.set_major_formatter("{x:,.10g}")
    axes.margins(x=0.12, y=0.03)
    axes.invert_yaxis()
