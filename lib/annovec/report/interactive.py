"""A map with labels on hover, which needs no script, and a search box for a live notebook."""

from html import escape
from typing import Any

import numpy as np
import pandas as pd

from annovec.report.figures import colours
from annovec.vectors.embeddings import Embeddings
from annovec.vectors.summary import NO_MATH

_WIDTH, _HEIGHT, _MARGIN = 900, 600, 30
_STYLE = """<style>
.annovec-map text { font: 12px system-ui, sans-serif; paint-order: stroke; stroke: #fff; stroke-width: 3px;
  pointer-events: none; fill: #1d232a; }
.annovec-map .point text { display: none; font-size: 15px; font-weight: bold; stroke-width: 5px; }
.annovec-map .point:hover text { display: block; }
.annovec-map .point:hover circle { stroke: #000; stroke-width: 2px; }
</style>"""


def hover_map(points: pd.DataFrame, named: int = 30) -> str:
    """An SVG of points with x, y, label and kind. The first `named` that have room always show their label."""
    places = points[["x", "y"]].to_numpy() - points[["x", "y"]].min().to_numpy()
    places = _MARGIN + places / np.maximum(places.max(axis=0), 1e-9) * (np.array([_WIDTH, _HEIGHT]) - 2 * _MARGIN)
    colour = colours(points["kind"])
    dots, names, targets = [], [], []
    taken: list[tuple[float, float, int]] = []
    for (x, y), label, kind in zip(places.round(1).tolist(), points["label"], points["kind"], strict=True):
        anchor = "start" if x < _WIDTH / 5 else "end" if x > 4 * _WIDTH / 5 else "middle"
        text = f'<text x="{x}" y="{y - 9}" text-anchor="{anchor}">{escape(label)}</text>'
        dots.append(f'<circle cx="{x}" cy="{y}" r="4" fill="{colour[kind]}" opacity=".75"/>')
        targets.append(f'<g class="point"><circle cx="{x}" cy="{y}" r="6" fill="transparent"/>{text}</g>')
        if len(taken) < named and all(
            abs(y - b) > 18 or abs(x - a) > 7 * max(len(label), size) for a, b, size in taken
        ):
            taken.append((x, y, len(label)))
            names.append(text)
    key = " ".join(f'<span style="color:{value}">●</span> {escape(kind)}' for kind, value in colour.items())
    return (
        f'{_STYLE}<svg class="annovec-map" viewBox="0 0 {_WIDTH} {_HEIGHT}" width="{_WIDTH}" role="img" '
        f'aria-label="Map of entities" style="background:#fff">{"".join(dots + names + targets)}</svg><p>{key}</p>'
    )


def search_box(vectors: Embeddings, start: str) -> Any:
    """A text box and a choice of kind, with the neighbours below."""
    import ipywidgets

    name = ipywidgets.Text(start, description="Name", continuous_update=False)
    kind = ipywidgets.Dropdown(
        options=[("any", None), *((k, k) for k in sorted(set(vectors.vocabulary.kinds)))], description="Kind"
    )
    answer = ipywidgets.HTML()

    def search(_: object = None) -> None:
        try:
            body = vectors.most_similar(name.value, kind=kind.value).to_html(index=False, border=0, float_format="%.3f")
        except KeyError as error:
            body = escape(error.args[0])
        answer.value = f'<div class="{NO_MATH}">{body}</div>'

    for control in (name, kind):
        control.observe(search, "value")
    search()
    return ipywidgets.VBox([ipywidgets.HBox([name, kind]), answer])
