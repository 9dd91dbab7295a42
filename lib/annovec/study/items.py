"""One model's result on every item of the entity paper's tests. Tables and claims are both computed from these."""

import numpy as np
import pandas as pd

from annovec.counts.graph import Graph
from annovec.datasets import benchmarks
from annovec.evaluate import analogies, categories, word_pairs
from annovec.vectors.embeddings import Embeddings

ANALOGY_SETS = {"GA": "google", "MSR": "msr"}


def cosines(vectors: Embeddings, sets: tuple[str, ...]) -> dict[str, np.ndarray]:
    return {name: word_pairs.cosines(vectors, benchmarks.word_pairs(name)) for name in sets}


def answers(vectors: Embeddings) -> dict[tuple[str, str, str], np.ndarray]:
    """By (formula, variant, set): 1 for a right answer, 0 for a wrong one, and NaN for an unknown word."""
    found = {}
    for name, source in ANALOGY_SETS.items():
        questions = benchmarks.questions(source)
        rows = analogies.question_rows(vectors, questions)
        known = (rows >= 0).all(axis=1)
        places = questions["section"].isin(benchmarks.LOCATION_SECTIONS).to_numpy()
        for formula in ("b-a+x", "a-b+x"):
            both = analogies.answer(vectors, rows[known], as_printed=formula == "a-b+x")
            for variant, right in zip(("normal", "typed"), both, strict=True):
                found[formula, variant, name] = correct = np.full(len(rows), np.nan, np.float32)
                correct[known] = right
                if places.any():
                    found[formula, variant, "locations"] = correct[places]
    return found


def item_vectors(vectors: Embeddings, sets: tuple[str, ...]) -> dict[str, np.ndarray]:
    return {name: categories.item_vectors(vectors, benchmarks.categories(name)) for name in sets}


def clusterings(
    models: list[dict[str, np.ndarray]], seed: int
) -> list[dict[tuple[str, str, str], categories.Categorization]]:
    """For each model, by (items, algorithm, set): on the items that it knows ("own"), and that all do ("shared")."""
    results: list[dict] = [{} for _ in models]
    for name in models[0]:
        table = benchmarks.categories(name)
        shared = np.all([np.isfinite(model[name][:, :1]) for model in models], axis=0)
        for model, result in zip(models, results, strict=True):
            for scope, matrix in (("own", model[name]), ("shared", np.where(shared, model[name], np.nan))):
                for algorithm, short in zip(categories.ALGORITHMS, ("k-means", "AC"), strict=True):
                    result[scope, short, name] = categories.cluster(table, matrix, algorithm, seed)
    return results


def neighbourhoods(vectors: Embeddings, graph: Graph, people: int = 200, k: int = 10) -> pd.DataFrame:
    """For the commonest people: the share of their `k` neighbours that are people, and that are close associates.

    An associate is anything but a person at the end of one of the 100 heaviest edges.
    """
    nodes = graph.vocabulary
    keys = [key for key, kind in zip(nodes.keys, nodes.kinds, strict=True) if kind == "person"][:people]
    rows = []
    for key in keys:
        near = vectors.most_similar(key, k) if key in vectors else pd.DataFrame(columns=["key", "kind"])
        same, associated = near["kind"] == "person", near["key"].isin(graph.neighbours(key)["key"][:100])
        rows.append((key, same.mean(), (associated & ~same).mean()))
    return pd.DataFrame(rows, columns=["key", "same_kind", "associated"])
