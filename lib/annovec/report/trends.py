"""How claims change along a series of experiments, such as longer training or more text."""

import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import replace
from html import escape

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from annovec.evaluate.verdicts import verdict
from annovec.report import markup
from annovec.report.claims import Claim
from annovec.report.figures import legend
from annovec.report.glossary import renamed
from annovec.report.verdict_cards import COLOURS, coloured

Series = Mapping[float, Sequence[Claim]]
"""The same claims at each level, in rising order of the levels."""
_GREY = "#b4bac2"


def outlook(before: Claim, after: Claim) -> tuple[str, str]:
    """The test that still moves most, or "", and the verdict if every effect changed once more as it just did.

    A test moves if its earlier effect lies outside its present interval, or if it was not a test before. If none
    moves, but one lacks an effect or an interval, nobody can tell.
    """
    earlier = {test.name: test.difference.estimate for test in [*before.tests, *before.beside]}
    moves, ahead = {"": 0.0}, []
    for test in after.tests:
        step = float(np.nan_to_num(test.difference.estimate - earlier.get(test.name, np.nan)))
        low, high = test.difference.interval()
        if test.name not in earlier:
            moves[f"{test.name}: a new test"] = 1
        elif np.isnan(earlier[test.name] + high - low):
            moves["cannot tell"] = 0.25
        elif abs(step) > (high - low) / 2:
            moves[f"{test.name}: {after.number(step)}"] = abs(step) / (high - low + 1e-12)
        ahead.append(replace(test, first=replace(test.first, draws=test.first.draws + step)))
    return max(moves, key=moves.__getitem__), verdict(ahead)


def outlooks(series: Series) -> pd.DataFrame:
    """A row for each claim, from the last two levels."""
    *_, before, after = [*series.values()] * 2
    earlier = {claim.name: claim for claim in before}
    rows = [(one.name, one.text, one.verdict, *outlook(earlier.get(one.name, one), one)) for one in after]
    return pd.DataFrame(rows, columns=["id", "claim", "verdict", "moving", "ahead"])


def verdict_table(series: Series, table: pd.DataFrame, heading: str, caption: str) -> str:
    """Each level's verdicts, beside the saved `outlooks`. `heading` formats a level."""
    found = [{claim.name: coloured(claim.verdict) for claim in claims} for claims in series.values()]
    rows = [
        (escape(f"{name}. {text}"), *(level.get(name, "") for level in found))
        + (escape(renamed(moving)) or "no", coloured(ahead) if ahead != now else "the same")
        for name, text, now, moving, ahead in table.to_numpy()
    ]
    heads = ["claim", *map(heading.format, series), "still moves?", "one step further"]
    return markup.table(heads, rows, caption, table.attrs["csv"])


def effect_lines(series: Series, label: str) -> Figure:
    """A panel for each claim, with a line for each test. The least favourable one at the last level has intervals."""
    last = list(series.values())[-1]
    down = -(-len(last) // 4)
    figure = Figure(figsize=(9.6, 2.1 * down + 0.4))
    for at, claim in enumerate(last):
        axes = figure.add_subplot(down, 4, at + 1, ylabel=claim.measure, xlabel=label * (at >= len(last) - 4))
        axes.set_title(textwrap.fill(f"{claim.name}. {claim.text}", 34, max_lines=3, placeholder="…"), fontsize=8)
        axes.set_xscale("log", base=2)
        axes.set_xticks(list(series), [f"{level:g}" for level in series])
        axes.set_xlim(min(series) / 1.15, max(series) * 1.15)
        axes.axhline(0, color="black", linewidth=0.6)
        own = {level: one for level, claims in series.items() for one in claims if one.name == claim.name}
        points = pd.concat({level: one.listing for level, one in own.items()}, names=["level"]).reset_index()
        for test in claim.tests:
            line = points[points["test"] == test.name]
            axes.plot(line["level"], line["difference"], color=_GREY, linewidth=1, zorder=1)
            if test is claim.deciding:
                colours = [COLOURS[own[level].verdict] for level in line["level"]]
                axes.vlines(line["level"], line["low"], line["high"], colours, zorder=2)
                axes.scatter(line["level"], line["difference"], 14, colours, zorder=3)
                axes.axhline(test.difference.paper, color="black", linestyle=":", linewidth=1)
                axes.axhspan(-(margin := test.margin or 0), margin, color="#cfe6da", linewidth=0, zorder=0)
    paper = Line2D([], [], color="black", linestyle=":", label="the paper's effect")
    legend(figure, COLOURS, paper, Line2D([], [], color=_GREY, label="each test"))
    return figure
