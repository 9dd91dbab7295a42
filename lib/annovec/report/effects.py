"""One figure of all claims as intervals."""

import textwrap

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Rectangle

from annovec.report.figures import NARROW, legend
from annovec.report.verdict_cards import COLOURS


def effects(verdicts: pd.DataFrame) -> Figure:
    """Draw the table of `claims.verdicts`, with a panel for each measure."""
    groups = list(verdicts.groupby("measure", sort=False))
    figure = Figure(figsize=(NARROW, 0.33 * len(verdicts) + 0.5 * len(groups) + 0.7))
    grid = figure.add_gridspec(len(groups), height_ratios=[len(group) for _, group in groups])
    paper = Line2D([], [], marker="D", linestyle="", color="black", fillstyle="none", ms=5, label="the paper's effect")
    for at, (measure, group) in enumerate(groups):
        axes = figure.add_subplot(grid[at], yticks=[], ylim=(len(group) - 0.7, -0.7), xlabel=f"effect in {measure}")
        axes.spines["left"].set_visible(False)
        axes.axvline(0, color="#8a929c", linewidth=0.8, zorder=0)
        for row, claim in enumerate(group.to_dict("records")):
            text = textwrap.shorten(f"{claim['id']}  {claim['claim']}", 74, placeholder="…")
            box = {"facecolor": "white", "edgecolor": "none", "pad": 0.5}
            axes.text(0, row - 0.27, text, transform=axes.get_yaxis_transform(), fontsize=8, bbox=box, in_layout=False)
            if pd.notna(margin := claim["margin"]):
                axes.add_patch(Rectangle((-margin, row - 0.16), 2 * margin, 0.32, color="#cfe6da", zorder=-1))
            axes.plot([claim["low"], claim["high"]], [row, row], color=COLOURS[claim["verdict"]], linewidth=2)
            axes.plot(claim["difference"], row, "o", color=COLOURS[claim["verdict"]], ms=5)
            axes.plot(claim["paper"], row, "D", color="black", fillstyle="none", ms=5)
        axes.locator_params(axis="x", nbins=6)
    legend(figure, COLOURS, paper)
    return figure
