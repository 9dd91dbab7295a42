"""What the authors' released code does differently, turned on one thing at a time."""

from itertools import cycle, islice
from typing import Any

import numpy as np
import pandas as pd

from annovec.evaluate.word_pairs import similarity
from annovec.report import tables
from annovec.study import entity, stages
from annovec.study.cache import Given, Step
from annovec.study.context import Study
from annovec.study.counting import whole_articles
from annovec.vectors.embeddings import Embeddings

TRAINING: dict[str, tuple[str, dict[str, Any]]] = {
    "CBOW for skip-gram": ("rW2V", {"architecture": "cbow"}),
    "x_max 100": ("rGLV", {"x_max": 100}),
    "tied GloVe": ("rGLV", {"tied": True}),
}
_BOTH = "x_max 100 and tied"
PAPER_RUNS = 10


def never_reset(runs: list[np.ndarray], count: int = PAPER_RUNS) -> float:
    """The released mean: run k scores every question that any run so far got right, over k times the questions."""
    right = np.array([run[np.isfinite(runs[0])] == 1 for run in islice(cycle(runs), count)])
    if not right.size:
        return np.nan
    return float(np.mean(np.logical_or.accumulate(right).mean(axis=1) / np.arange(1, count + 1)))


def _table1_means(study: Study, grid: entity.Grid) -> pd.Series:
    return entity.similarity_runs(study, grid).query("dataset == 'average'").groupby("model")["pearson"].mean()


def table(study: Study) -> pd.DataFrame:
    """`explained` is the share of the gap between our value and the paper's that the change covers."""
    seeds, changes = study.profile.side_seeds, TRAINING | {_BOTH: ("rGLV", {"x_max": 100, "tied": True})}
    grid = {name: [study.entity_model(name, seed) for seed in seeds] for name in ("rW2V", "rGLV", "VRS")}
    grid |= {
        name: [study.entity_model(model, seed, **change) for seed in seeds] for name, (model, change) in changes.items()
    }
    means, answers = _table1_means(study, grid), entity.answers(grid)

    def accuracy(name: str, formula: str = "b-a+x", reset: bool = True) -> float:
        runs = [run[formula, "normal", "GA"] for run in answers[name]]
        return float(pd.Series(np.concatenate(runs)).mean()) if reset else never_reset(runs)

    rows = [("Table 1 mean", model, name, means[model], means[name]) for name, (model, _) in changes.items()]
    for model, released in (("rW2V", "CBOW for skip-gram"), ("rGLV", _BOTH), ("VRS", "VRS")):
        changed = {
            "the sign as printed": accuracy(model, "a-b+x"),
            "counters never reset": accuracy(model, reset=False),
        }
        changed |= {name: accuracy(name) for name, (own, _) in TRAINING.items() if own == model}
        changed["all at once"] = accuracy(released, "a-b+x", reset=False)
        rows += [("Google analogies", model, name, accuracy(model), value) for name, value in changed.items()]
    result = pd.DataFrame(rows, columns=["score", "model", "change", "ours", "changed"])
    paper = {
        "Table 1 mean": entity.paper_similarity(study).query("dataset == 'average'").set_index("model")["pearson"],
        "Google analogies": tables.reported("entity_table2_analogy")
        .query("variant == 'normal' and dataset == 'GA'")
        .set_index("model")["accuracy"],
    }
    result["paper"] = [paper[score][model] for score, model in zip(result["score"], result["model"], strict=True)]
    return result.assign(explained=(result["changed"] - result["ours"]) / (result["paper"] - result["ours"]))


def raw_skipgram(study: Study) -> pd.DataFrame:
    """rW2V's first seed with other amounts of training, and on whole articles, as in the authors' raw sample."""
    profile, seed = study.profile, study.profile.seeds[0]
    model, articles = profile.model("rW2V"), Step(whole_articles, Given.corpus(study.corpus, mentions=False))
    runs = [("sentences", study.entity_model("rW2V", seed, budget)) for budget in sorted({1.0, *profile.budgets})]
    runs.append(("articles", Step(stages.fit, model, articles, seed)))
    grid = {run.key: [run] for _, run in runs}
    means = _table1_means(study, grid)
    google = {key: pd.Series(found[0]["b-a+x", "normal", "GA"]).mean() for key, found in entity.answers(grid).items()}
    rows = [(unit, run.arguments[0].epochs, means[run.key], google[run.key]) for unit, run in runs]
    return pd.DataFrame(rows, columns=["windows within", "epochs", "Table 1 mean", "Google analogies"])


def without_rare_words(study: Study, least: tuple[int, ...] = (5, 10, 20)) -> pd.DataFrame:
    """rW2V's first seed, scored only on the words that the corpus has at least so many times."""
    step, rows = study.entity_model("rW2V", study.profile.seeds[0]), []
    vectors = step.value
    for count in sorted({step.arguments[0].min_count, *least}):
        kept = np.flatnonzero(vectors.vocabulary.counts >= count)
        common = Embeddings(vectors.vocabulary.take(kept), vectors.matrix[kept])
        scores = [similarity(common, name) for name in study.profile.similarity_sets]
        rows.append((count, np.mean([score.pearson for score in scores]), sum(score.found for score in scores)))
    return pd.DataFrame(rows, columns=["words seen at least", "Table 1 mean", "pairs"])
