"""What the papers' tables cost here, and would cost at the papers' own budgets."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from annovec.study import attributes
from annovec.study.cache import Step
from annovec.study.context import Study
from annovec.study.profile import Profile

_ATTRIBUTE_MODELS = {
    "glove": "GloVe on words",
    "glove-tags": "GloVe on tags",
    "pos": "attr2vec with tags",
    "desk": "attr2vec with topics",
    "dependency": "attr2vec on dependencies",
}


def _training(model: Any) -> float:
    return getattr(model, "steps", model.epochs * getattr(model, "walks", 1))


def _parts(study: Study, paper: Profile) -> Iterator[tuple[str, list[Step], float]]:
    """Each part's runs, and how many times their work the `paper` profile asks for."""
    ours = study.profile
    for name, runs in study.entity_grid().items():
        yield name, runs, _training(paper.model(name)) / _training(ours.model(name)) * len(paper.seeds) / len(runs)
    seeds = len(paper.attr_seeds) / len(ours.attr_seeds)
    for name, label in _ATTRIBUTE_MODELS.items():
        runs = [study.attribute_model(name, seed) for seed in ours.attr_seeds]
        yield label, runs, seeds * paper.attr_model["epochs"] / ours.attr_model["epochs"]
    grid = attributes.topic_grid(study)
    for name in attributes.CLASSIFIERS:
        runs = [run for (_, classifier), cell in grid.items() if classifier == name for run in cell]
        yield name, runs, seeds * (paper.cnn_epochs / ours.cnn_epochs if name.startswith("cnn") else 1)


def table(study: Study) -> pd.DataFrame:
    """Processor time, scaled by epochs, steps and seeds alone: the corpus and all other settings stay the study's."""
    rows = []
    for name, runs, scale in _parts(study, Profile.load("paper")):
        seconds = [run.seconds for run in runs]
        rows.append((name, len(runs), np.mean(seconds), sum(seconds) / 3600, sum(seconds) / 3600 * scale))
    return pd.DataFrame(rows, columns=["model", "runs", "seconds_a_run", "core_hours", "core_hours_at_paper_budget"])
