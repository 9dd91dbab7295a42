"""The figures. They are drawn without pyplot, so they need no display and leave nothing open."""

import math
from collections.abc import Iterator
from typing import Any

import matplotlib
import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.font_manager import get_font_names
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from annovec.report.glossary import heading
from annovec.report.labels import place_labels

_WIDE_FONTS = ["Noto Sans CJK JP", "Noto Sans CJK SC", "PingFang SC", "Microsoft YaHei", "Arial Unicode MS"]
"""They have Chinese, Japanese or Korean. Those that are installed stand in for what the usual font lacks."""

matplotlib.rcParams.update(
    {
        "font.family": [*matplotlib.rcParams["font.family"], *sorted({*_WIDE_FONTS} & {*get_font_names()})],
        "text.parse_math": False,
        "font.size": 9,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "legend.frameon": False,
        "figure.constrained_layout.use": True,
    }
)

PALETTE = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#555555", "#8c6d31"]
KIND_COLOURS = {"term": "#8a929c", "query": "#000000"} | dict(
    zip(("person", "location", "organization", "date"), PALETTE, strict=False)
)
NARROW = 4.6
"""The width, in inches, of a figure that can be read on a phone."""


def colours(names: Any) -> dict[str, str]:
    distinct = list(dict.fromkeys(names))
    others = [name for name in distinct if name not in KIND_COLOURS]
    spare = [colour for colour in PALETTE if colour not in map(KIND_COLOURS.get, distinct)]
    return {name: KIND_COLOURS.get(name) or spare[others.index(name) % len(spare)] for name in distinct}


def _panels(
    table: pd.DataFrame, by: str | None, across: int, size: tuple[float, float]
) -> tuple[Figure, Iterator[tuple[Any, pd.DataFrame]]]:
    groups = list(table.groupby(by, sort=False)) if by else [("", table)]
    across = max(1, min(across, len(groups)))
    down = max(1, math.ceil(len(groups) / across))
    figure = Figure(figsize=(size[0] * across, size[1] * down))
    axes = [figure.add_subplot(down, across, at + 1, title=heading(name)) for at, (name, _) in enumerate(groups)]
    return figure, zip(axes, (group for _, group in groups), strict=True)


def legend(figure: Figure, colour: dict[str, str], *more: Line2D) -> None:
    marks = [Line2D([], [], marker="o", linestyle="", color=value, label=name) for name, value in colour.items()]
    if marks := [*marks, *more]:
        longest = max(len(str(mark.get_label())) for mark in marks)
        across = max(1, min(len(marks), int(figure.get_figwidth() / (0.45 + 0.055 * longest))))
        figure.legend(handles=marks, loc="outside lower center", ncols=across, handletextpad=0.1, columnspacing=1)


def lines(
    table: pd.DataFrame,
    x: str,
    y: str,
    line: str | None = None,
    panel: str | None = None,
    *,
    level: float | None = None,
    marker: str = "",
) -> Figure:
    """`y` against `x`, with a line for each value of `line`, a panel for each of `panel`, and chance at `level`."""
    many = panel is not None and table[panel].nunique() > 2
    figure, panels = _panels(table, panel, 4, (2.4, 2.0) if many else (4.8, 3.4) if panel else (6.4, 3.6))
    colour = colours(table[line]) if line else {}
    for axes, group in panels:
        for name, points in group.groupby(line, sort=False) if line else [("", group)]:
            axes.plot(
                points[x], points[y], color=colour.get(name, PALETTE[0]), marker=marker if len(points) > 1 else "o"
            )
        if level is not None:
            axes.axhline(level, color="#8a929c", linestyle=":")
            axes.annotate("chance", (0.02, level), xycoords=("axes fraction", "data"), va="bottom", color="#68707a")
        if pd.api.types.is_integer_dtype(table[x]):
            axes.xaxis.set_major_locator(MaxNLocator(5, integer=True, min_n_ticks=1))
        axes.set(xlabel=heading(x), ylabel=heading(y))
    legend(figure, colour)
    return figure


def by_budget(table: pd.DataFrame, y: str, line: str, panel: str, label: str = "multiple of our training") -> Figure:
    """`lines` against the column budget, on which each doubling is one step."""
    figure, budgets = lines(table, "budget", y, line, panel, marker="o"), table["budget"].unique()
    figure.set_figheight(4)
    for axes in figure.axes:
        axes.set_xscale("log", base=2)
        axes.set_xticks(budgets, [f"{budget:g}" for budget in budgets])
        axes.set_xlabel(label)
    return figure


def maps(points: pd.DataFrame, panel: str | None = None, *, labels: bool = True) -> Figure:
    """Points with columns x, y, label and category, in a panel for each value of `panel`."""
    figure, panels = _panels(
        points, panel, 3 if labels else 4, (8, 5.5) if not panel else (3.4, 3.2) if labels else (2.5, 2.4)
    )
    colour, drawn = colours(points["category"]), list(panels)
    for axes, group in drawn:
        axes.scatter(
            group["x"],
            group["y"],
            np.where(group["category"] == "query", 70, 18),
            group["category"].map(colour).tolist(),
        )
        axes.margins(0.2 if labels and panel else 0.08)
        axes.set(xticks=[], yticks=[])
        axes.spines[:].set(visible=True, color="#c9ced6")
    legend(figure, {name: value for name, value in colour.items() if name != "query"})
    if labels:
        figure.draw_without_rendering()  # Labels are placed by their size on the finished page.
        for axes, group in drawn:
            place_labels(axes, group[["x", "y"]].to_numpy(), group["label"], group["category"] == "query")
    return figure


def against_paper(table: pd.DataFrame) -> Figure:
    """Columns panel, model, paper and ours. A point above the diagonal is one where we score higher."""
    figure, panels = _panels(table.dropna(subset=["paper", "ours"]), "panel", 2, (NARROW / 2, 2.6))
    colour = colours(table["model"])
    colour |= {name: "#000000" for name in list(colour)[len(PALETTE) :]}
    for axes, group in panels:
        low, high = group[["paper", "ours"]].min(axis=None), group[["paper", "ours"]].max(axis=None)
        axes.plot([low, high], [low, high], color="#c9ced6", zorder=0)
        axes.scatter(group["paper"], group["ours"], 16, group["model"].map(colour).tolist())
        axes.set(xlabel="paper", ylabel="ours")
        axes.locator_params(nbins=3)
        axes.title.set_fontsize(9)
    legend(figure, colour)
    return figure


def network(graph: Any, centre: str) -> Figure:
    """A small networkx graph whose nodes have a label and a kind, with `centre` amid a ring of the rest."""
    import networkx

    others = sorted((node for node in graph if node != centre), key=lambda node: graph.nodes[node]["kind"])
    places = networkx.shell_layout(graph, [[centre], others], rotate=0)
    figure = Figure(figsize=(8, 6))
    axes, colour = figure.add_subplot(), colours(kind for _, kind in graph.nodes(data="kind"))
    heaviest = max((weight for *_, weight in graph.edges(data="weight")), default=1)
    for first, second, weight in graph.edges(data="weight"):
        strength, spoke = (weight / heaviest) ** 0.5, centre in (first, second)
        axes.plot(
            *np.transpose([places[first], places[second]]),
            color="#44505e",
            linewidth=0.3 + 4 * strength,
            alpha=0.5 if spoke else 0.15,
            zorder=1,
        )
    for node, data in graph.nodes(data=True):
        axes.scatter(places[node][0], places[node][1], s=90, c=colour[data["kind"]], zorder=2)
    axes.margins(0.15)
    axes.set_axis_off()
    legend(figure, colour)
    figure.draw_without_rendering()
    labels = [label for _, label in graph.nodes(data="label")]
    place_labels(axes, np.array([places[node] for node in graph]), labels, [node == centre for node in graph])
    return figure
