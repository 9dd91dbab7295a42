"""Table 1 and Figures 3 and 4 of the attr2vec paper."""

from typing import Any

import numpy as np
import pandas as pd

from annovec.datasets.reuters import aptemod
from annovec.evaluate.maps import project
from annovec.evaluate.word_pairs import Ranking, similar_against_related
from annovec.io.files import data_home
from annovec.report import tables
from annovec.runtime.errors import InputError
from annovec.study.cache import Given, Step, values
from annovec.study.context import Study
from annovec.study.topics import CLASSIFIERS, classify, topic_task
from annovec.text.annotate import annotate

# An input's embedding, the models that give its word and its tag vectors (None is random), and whether it has tags.
INPUTS: dict[str, tuple[str, str | None, str | None, bool]] = {
    "w_r": ("random", None, None, False),
    "w_r+p_r": ("random", None, None, True),
    "w_i": ("GloVe", "glove", None, False),
    "w_i+p_r": ("GloVe", "glove", None, True),
    "w_i+p_i": ("GloVe", "glove", "glove-tags", True),
    "w_j": ("attr2vec", "pos", None, False),
    "w_j+p_j": ("attr2vec", "pos", "pos", True),
}
TIED = {"w_t+p_t": ("tied GloVe", "tied", "tied-tags", True)}

# The first five of each are the paper's examples. The rest are model-labelled, and were fixed before any training.
WORDS = {
    "sport": "football coach game stadium cricket tennis rugby league tournament championship athlete olympic soccer "
    "striker referee medal cup basketball golf players",
    "both": "penalties transfer medical goal supporters",
    "general": "mars sound warranty finance train election parliament court tax hospital bank oil police music school "
    "weather budget film refugees software",
}


def task(study: Study) -> Step:
    """Reuters-21578, or its stand-in: the outlet and section of the study's own articles, every fourth one a test."""
    if study.profile.topic_task == "reuters":
        articles = aptemod()
        corpus = annotate(articles, data_home() / "work" / "corpora" / "reuters")
        labels, is_test = list(articles["topics"]), (articles["split"] == "test").to_numpy()
    else:
        corpus, documents = study.corpus, study.corpus.documents()
        if not (columns := [name for name in ("outlet", "topic") if name in documents]):
            raise InputError("topic_task=outlets needs a column named outlet or topic. Add one, or use reuters.")
        rows = documents[columns].fillna("").to_dict("records")
        labels = [[f"{name}/{value}" for name, value in row.items() if value] for row in rows]
        is_test = np.arange(len(rows)) % 4 == 3
    given = Given.corpus(corpus, mentions=False)  # The labels are columns of the documents, so this key covers them.
    return Step(topic_task, given, Given(labels, study.profile.topic_task), Given(is_test, "split"))


def topic_grid(study: Study, inputs: dict[str, Any] = INPUTS) -> dict[tuple[str, str], list[Step]]:
    profile, articles = study.profile, task(study)
    options = {"dim": profile.attr_model["dim"], "epochs": profile.cnn_epochs}
    return {
        (name, classifier): [
            Step(
                classify, articles, *(model and study.attribute_model(model, seed) for model in models),
                use_tags=use_tags, classifier=classifier, seed=seed, **options,
            )
            for seed in profile.attr_seeds
        ]
        for name, (_, *models, use_tags) in inputs.items()
        for classifier in CLASSIFIERS
    }  # fmt: skip


def topic_scores(study: Study, inputs: dict[str, Any] = INPUTS) -> dict[tuple[str, str], list[pd.DataFrame]]:
    """By input and classifier, for each seed, the F1 and precision of every test article."""
    return values(topic_grid(study, inputs), "Classifying")


def table1(study: Study, inputs: dict[str, Any] = INPUTS) -> pd.DataFrame:
    """In per cent, as in the paper."""
    rows = [
        {"embedding": inputs[name][0], "input": name, "classifier": classifier, "seed": seed}
        | {
            "f1": 100 * run["f1"].mean(),
            "precision": 100 * run["precision"].mean(),
            "threshold": run.attrs["threshold"],
        }
        | {"epoch": run.attrs.get("epoch", np.nan), "penalty": run.attrs.get("penalty", np.nan)}
        for (name, classifier), runs in topic_scores(study, inputs).items()
        for seed, run in enumerate(runs)
    ]
    ours = tables.over_seeds(pd.DataFrame(rows), ["embedding", "input", "classifier"], "f1")
    paper = tables.reported("attr2vec_table1_topics")
    precision = tables.beside(ours, paper, "precision")["paper"]
    return tables.beside(ours, paper, "f1").assign(paper_precision=precision)


def majority_f1(study: Study) -> float:
    """The F1, in per cent, of always answering the commonest training topic."""
    articles = task(study).value
    truth = articles.labels[articles.is_test]
    hit = truth[:, articles.labels[~articles.is_test].sum(axis=0).argmax()]
    return float(100 * np.mean(2 * hit / (1 + truth.sum(axis=1))))


def held_out_curves(study: Study) -> pd.DataFrame:
    rows = [
        (name, classifier, epoch + 1, 100 * f1)
        for (name, classifier), runs in topic_scores(study).items()
        if classifier.startswith("cnn")
        for epoch, f1 in enumerate(np.mean([run.attrs["held_out_f1"] for run in runs], axis=0))
    ]
    return pd.DataFrame(rows, columns=["input", "classifier", "epoch", "held-out F1"])


def rankings(study: Study) -> dict[str, list[Ranking]]:
    """Each model's ranking of the pairs that both know."""
    seeds, names = study.profile.attr_seeds, {"attr2vec": "dependency", "GloVe": "glove"}
    models = values(
        {key: [study.attribute_model(name, seed) for seed in seeds] for key, name in names.items()}, "Training"
    )
    firsts = [runs[0] for runs in models.values()]
    return {key: [similar_against_related(run, shared_with=firsts) for run in runs] for key, runs in models.items()}


def figure3(study: Study) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The areas, and the first seed's curves."""
    found = rankings(study)
    rows = [
        {"model": model, "context": "linear" if model == "GloVe" else "dependency", "seed": seed, "pr_auc": run.area}
        | {"chance": run.chance, "found": run.found, "total": run.total}
        for model, runs in found.items()
        for seed, run in enumerate(runs)
    ]
    areas = tables.over_seeds(pd.DataFrame(rows), ["model", "context"], "pr_auc")
    curves = pd.concat(runs[0].items.assign(model=model) for model, runs in found.items())
    return tables.beside(areas, tables.reported("attr2vec_figure3_auc"), "pr_auc"), curves


def pulls(study: Study) -> list[pd.DataFrame]:
    """For each seed, each word's pull: its cosine with the sport topic, less its cosine with the general one."""
    words = pd.DataFrame(
        [(word, group) for group, text in WORDS.items() for word in text.split()], columns=["label", "category"]
    )
    frames = []
    for vectors in values(
        {"desk": [study.attribute_model("desk", seed) for seed in study.profile.attr_seeds]}, "Training"
    )["desk"]:
        usable = "desk/sport" in vectors and "desk/general" in vectors
        pull = [
            vectors.similarity(word, "desk/sport") - vectors.similarity(word, "desk/general")
            if usable and vectors.find(word, "term") is not None else np.nan
            for word in words["label"]
        ]  # fmt: skip
        frames.append(words.assign(pull=pull))
    return frames


def figure4(study: Study) -> pd.DataFrame:
    """The words with their mean pull, and the two topics, on a t-SNE map of the first seed."""
    frames = pulls(study)
    words = frames[0].assign(pull=np.mean([frame["pull"] for frame in frames], axis=0)).dropna()
    if words.empty:
        return words.assign(x=[], y=[])
    vectors = study.attribute_model("desk", study.profile.attr_seeds[0]).value
    x, y = project(np.array([vectors[key] for key in [*words["label"], "desk/general", "desk/sport"]])).T
    return pd.concat([words, pd.DataFrame({"label": ["G", "SPO"], "category": "query"})]).assign(x=x, y=y)
