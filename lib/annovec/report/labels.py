"""Put labels beside points, so that none covers another or leaves its frame."""

import textwrap
from collections.abc import Iterable
from typing import Any

import numpy as np

_ANGLES = np.radians([90, 270, 0, 180, 45, 135, 225, 315, 20, 160, 200, 340, 70, 110, 250, 290])
_WAYS = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
_DISTANCES = np.array([6, 12, 20, 30, 42, 56, 72, 90, 115, 145, 180, 230])


def place_labels(axes: Any, points: np.ndarray, labels: Iterable[str], bold: Iterable[bool]) -> None:
    """Each label takes the nearest free place, with a line to its point if that is far. The layout must be final."""
    axes.figure.set_layout_engine("none")
    pixels, frame = axes.transData.transform(points.reshape(-1, 2)), axes.bbox.get_points()
    boxes = np.stack([pixels - 4, pixels + 4], axis=1)
    ways, distances = np.tile(_WAYS, (len(_DISTANCES), 1)), np.repeat(_DISTANCES, len(_WAYS))
    style = {"fontsize": 8, "ha": "center", "va": "center"}
    notes = [
        axes.text(
            0,
            0,
            textwrap.fill(" ".join(label.split()), 24, max_lines=2, placeholder="…"),
            weight=700 if heavy else 400,
            **style,
        )
        for label, heavy in zip(labels, bold, strict=True)
    ]
    crowding = (np.abs(pixels[:, None] - pixels).max(axis=2, initial=0) < 40).sum(axis=1)
    for at in np.argsort(-crowding, kind="stable"):
        half = notes[at].get_window_extent().size / 2 + 1
        edges = pixels[at] + ways * distances[:, None]
        centres = edges + np.clip(2 * ways, -1, 1) * half
        covers = ((centres[:, None] - half < boxes[:, 1]) & (centres[:, None] + half > boxes[:, 0])).all(axis=2)
        outside = ((centres - half < frame[0]) | (centres + half > frame[1])).any(axis=1)
        faults = 1e4 * (outside + covers[:, len(pixels) :].sum(axis=1)) + 200 * covers[:, : len(pixels)].sum(axis=1)
        best = np.argmin(faults + distances)
        boxes = np.concatenate([boxes, [[centres[best] - half, centres[best] + half]]])
        centre, edge = axes.transData.inverted().transform([centres[best], edges[best]])
        notes[at].set(position=centre, bbox={"facecolor": "white", "edgecolor": "none", "alpha": 0.7, "pad": 0})
        if distances[best] > _DISTANCES[0]:
            line = np.transpose([points[at], edge])
            axes.plot(*line, color="#8a929c", linewidth=0.5, zorder=0, scalex=False, scaley=False)
