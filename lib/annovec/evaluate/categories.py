"""Categorisation: do the vectors of a test set's items cluster by their classes?"""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from annovec.datasets import benchmarks
from annovec.evaluate import set_files, sets
from annovec.runtime import checks
from annovec.vectors.embeddings import Embeddings, unit_rows
from annovec.vectors.vocabulary import ENTITY_KINDS

ALGORITHMS = ("k-means", "agglomerative")


@dataclass(frozen=True, repr=False, eq=False)
class Categorization:
    """Purity over the `found` items of `total`, and by `chance`: that of the same clusters with shuffled classes."""

    purity: float
    chance: float
    found: int
    total: int
    items: pd.DataFrame

    def above_chance(self, purity: Any) -> Any:
        """Rescale a purity of these clusters, so that chance is 0 and perfect is 1."""
        return (purity - self.chance) / (1 - self.chance)

    def __repr__(self) -> str:
        score = f"purity {self.purity:.3f} (chance {self.chance:.3f})"
        return sets.coverage(self.found, self.total, not math.isnan(self.purity), score)


def categorization(
    vectors: Embeddings,
    items: sets.TestSet,
    *,
    algorithm: str = "k-means",
    seed: int = 0,
    shared_with: Sequence[Embeddings] = (),
) -> Categorization:
    """Cluster the items' unit vectors into as many clusters as there are classes."""
    checks.one_of("algorithm", algorithm, ALGORITHMS)
    names = benchmarks.CATEGORIES + benchmarks.OUR_CATEGORIES
    table = sets.load(items, names, benchmarks.categories, set_files.read_categories)
    every = [item_vectors(model, table) for model in sets.everyone(vectors, shared_with)]
    known = np.all([np.isfinite(matrix[:, 0]) for matrix in every], axis=0)
    return cluster(table, np.where(known[:, None], every[0], np.nan), algorithm, seed)


def cluster(table: pd.DataFrame, matrix: np.ndarray, algorithm: str, seed: int) -> Categorization:
    """Score the rows of `matrix` that are not NaN. `items.correct` says whether an item has its cluster's class."""
    from sklearn.cluster import AgglomerativeClustering, KMeans

    known = np.isfinite(matrix[:, 0])
    classes, names = pd.factorize(table["category"][known])
    correct = np.full(len(table), np.nan)
    if len(names) < 2 or len(classes) <= len(names):
        return Categorization(math.nan, math.nan, len(classes), len(table), table.assign(correct=correct))
    if algorithm == "k-means":
        method = KMeans(len(names), n_init=10, random_state=seed)
    else:
        method = AgglomerativeClustering(len(names), metric="cosine", linkage="average")
    clusters = method.fit_predict(unit_rows(matrix[known]))
    correct[known] = in_majority(clusters, classes)
    random = np.random.default_rng(seed)
    chance = np.mean([in_majority(clusters, random.permutation(classes)).mean() for _ in range(200)])
    purity = float(correct[known].mean())
    return Categorization(purity, float(chance), len(classes), len(table), table.assign(correct=correct))


def in_majority(clusters: np.ndarray, classes: np.ndarray) -> np.ndarray:
    """Whether each item is of its cluster's commonest class. The mean of this is the purity."""
    counts = np.zeros((clusters.max() + 1, classes.max() + 1), int)
    np.add.at(counts, (clusters, classes), 1)
    return counts.argmax(axis=1)[clusters] == classes


def item_vectors(vectors: Embeddings, items: pd.DataFrame) -> np.ndarray:
    """A vector for each item, or NaN. An entity is found by its id, and failing that by its label."""
    has_entities = not set(ENTITY_KINDS).isdisjoint(vectors.vocabulary.kinds)
    matrix = np.full((len(items), vectors.dim), np.nan, np.float32)
    for at, item in enumerate(items.to_dict("records")):
        if has_entities and item.get("kind") in ENTITY_KINDS:
            names = [name for name in (item.get("id"), item["label"]) if name]
            rows = [
                row for name in names for row in vectors.matches(name) if vectors.vocabulary.kinds[row] in ENTITY_KINDS
            ]
            rows.sort(key=lambda row: vectors.vocabulary.kinds[row] != item["kind"])
            found = vectors.matrix[rows[0]] if rows else None
        elif (row := sets.reading(vectors, item["label"])) is not None:
            found = vectors.matrix[row]
        else:
            found = name_vector(vectors, item["label"])
        if found is not None:
            matrix[at] = found
    return matrix


def name_vector(vectors: Embeddings, name: str) -> np.ndarray | None:
    """A name's own vector, or else the mean of its words' vectors if all are known, as for the paper's raw models."""
    words = [name] if name in vectors else re.findall(r"[^\s,()-]+", name)
    return (
        np.mean([vectors[word] for word in words], axis=0) if words and all(word in vectors for word in words) else None
    )
