"""The peers' times as a chart, readable on light and dark pages."""

from pathlib import Path

from matplotlib.figure import Figure

from benchmarks.measure import Program


def draw(races: dict[str, list[Program]], path: Path) -> None:
    heights = [len(programs) + 0.4 for programs in races.values()]
    figure = Figure((7.5, 0.36 * sum(heights) + 1.2), layout="constrained", facecolor="white")
    panels = figure.subplots(len(races), height_ratios=heights)
    for axes, (job, programs) in zip(panels, races.items(), strict=True):
        programs = sorted(programs, key=lambda program: -program.seconds)
        colours = ["#1f6fb2" if program.module == "ours" else "#a9b1ba" for program in programs]
        bars = axes.barh([p.label for p in programs], [p.seconds for p in programs], color=colours)
        axes.bar_label(bars, fmt="%.2f s", padding=3)
        axes.set_title(job, loc="left", fontsize=10, fontweight="bold")
        axes.set(xticks=[], xlim=(0, programs[0].seconds * 1.15))
        axes.spines[["top", "right", "bottom"]].set_visible(False)
    figure.savefig(path, dpi=110)
