import re
import warnings

import numpy as np
import pandas as pd
import pytest

from annovec.report import figures, interactive, output, tables
from annovec.report.output import Report

NAMES = ["<script>", r"$\nonsense{$", "=SUM(A1)", "null"]


def test_names_stay_text_in_tables_plots_and_maps(tmp_path):
    points = pd.DataFrame({"label": NAMES, "kind": "person", "category": "person", "x": [-1, 2, 3, 4], "y": 0.5})
    report = Report(lambda: tmp_path, {})
    report.table("names", points)
    saved = pd.read_csv(tmp_path / "tables" / "names.csv", keep_default_na=False)
    assert saved["label"].tolist() == [*NAMES[:2], "'=SUM(A1)", "null"]
    assert saved["x"][0] == -1
    report.figure("names", figures.maps(points))  # As mathematics, the second name would not parse.
    assert (tmp_path / "figures" / "names.png").stat().st_size > 1000
    assert "<script>" not in interactive.hover_map(points.assign(key=NAMES))


def test_a_map_may_have_one_point_or_none():
    points = pd.DataFrame({"label": ["Ann"], "category": "person", "x": 1.0, "y": 0.5})
    assert [text.get_text() for text in figures.maps(points).axes[0].texts] == ["Ann"]
    assert not figures.maps(points[:0]).axes[0].texts


@pytest.mark.parametrize("seed", range(6))
def test_labels_cover_no_other_and_stay_in_their_frame(seed):
    random, names = np.random.default_rng(seed), ["Barack Obama", "a", "Organization for Security and Co-operation"]
    places = random.normal(size=(33, 2)) * random.choice([0.02, 1], (33, 1))
    points = pd.DataFrame(places, columns=["x", "y"]).assign(label=random.choice(names, 33), category="person")
    figure = figures.maps(points.assign(model=np.arange(33) % 3), "model" if seed % 2 else None)
    for axes in figure.axes:
        boxes = [text.get_window_extent() for text in axes.texts]
        assert [box.count_overlaps(boxes) for box in boxes] == [1] * (33 // len(figure.axes))
        assert all(axes.bbox.contains(*corner) for box in boxes for corner in box.get_points())


@pytest.mark.parametrize(("label", "warned"), [("Barack\r\nObama", False), ("Ann \U00013000", True)])
def test_a_label_that_the_fonts_cannot_draw_is_announced(label, warned, tmp_path, monkeypatch):
    monkeypatch.setattr(output, "warn", (said := []).append)
    with warnings.catch_warnings(action="ignore"):
        points = pd.DataFrame({"label": [label], "category": "person", "x": 1.0, "y": 0.5})
        Report(lambda: tmp_path, {}).figure("names", figures.maps(points))
    assert ["\U00013000" in message for message in said] == [True] * warned


@pytest.mark.parametrize(("score", "printed"), [(-1e-16, "0.000"), (-0.0004, "0.000"), (-0.0006, "-0.001")])
def test_a_score_that_rounds_to_zero_has_no_sign(score, printed, monkeypatch):
    shown, table = [], pd.DataFrame({"set": ["cities"], "model": "mine", "purity": score, "paper": score})
    monkeypatch.setattr(output, "display", lambda html: shown.append(html.data))
    output.show(table)
    tables.show_scores(table, "set", "model", "purity")
    shown += [tables.markdown(table), tables.ranking(table, "purity")]
    assert [set(re.findall(r"-?0\.\d{3}", text)) for text in shown] == [{printed}] * 4


def test_scores_that_print_alike_share_the_bold(monkeypatch):
    shown, purities = [], [0.9231, 0.9234, 0.9224, np.nan]
    monkeypatch.setattr(output, "display", lambda html: shown.append(html.data))
    tables.show_scores(
        pd.DataFrame({"set": "cities", "model": list("abcd"), "purity": purities}), "set", "model", "purity"
    )
    assert re.findall("<b>(.*?)</b>", shown[0]) == ["0.923", "0.923"]
