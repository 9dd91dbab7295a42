"""Word similarity: do cosines follow human scores?"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from annovec.datasets import benchmarks
from annovec.evaluate import set_files, sets
from annovec.vectors.embeddings import Embeddings


@dataclass(frozen=True, repr=False, eq=False)
class Similarity:
    """Correlations over the `found` pairs of `total`; NaN if fewer than two. `items` has each pair's cosine."""

    pearson: float
    spearman: float
    found: int
    total: int
    items: pd.DataFrame

    def __repr__(self) -> str:
        score = f"Pearson {self.pearson:.3f}, Spearman {self.spearman:.3f}"
        return sets.coverage(self.found, self.total, not math.isnan(self.pearson), score)


def similarity(vectors: Embeddings, pairs: sets.TestSet, *, shared_with: Sequence[Embeddings] = ()) -> Similarity:
    """Score a named set, a file or a DataFrame of word pairs, on those that every model in `shared_with` knows too."""
    table = sets.load(pairs, benchmarks.SIMILARITY, benchmarks.word_pairs, set_files.read_pairs)
    every = [cosines(model, table) for model in sets.everyone(vectors, shared_with)]
    items = table.assign(cosine=np.where(np.isnan(every).any(axis=0), np.nan, every[0]))
    known = items[["score", "cosine"]].dropna()
    pearson, spearman = (float(known.corr(method).iloc[0, 1]) for method in ("pearson", "spearman"))
    return Similarity(pearson, spearman, len(known), len(table), items)


def cosines(vectors: Embeddings, pairs: pd.DataFrame) -> np.ndarray:
    """The cosine of each pair, or NaN where a word is unknown."""
    rows = sets.rows_of(vectors, pairs[["word1", "word2"]])
    known = (rows >= 0).all(axis=1)
    first, second = vectors.unit[rows[known].T]
    result = np.full(len(pairs), np.nan)
    result[known] = (first * second).sum(axis=1)
    return result


@dataclass(frozen=True, repr=False, eq=False)
class Ranking:
    """How well cosines rank similar pairs above related ones. `area` is the average precision."""

    area: float
    chance: float
    found: int
    total: int
    items: pd.DataFrame
    """The pairs, best first, with the recall and precision down to each."""

    def __repr__(self) -> str:
        return sets.coverage(self.found, self.total, not math.isnan(self.area), f"area {self.area:.3f}")


def similar_against_related(vectors: Embeddings, *, shared_with: Sequence[Embeddings] = ()) -> Ranking:
    """attr2vec's Figure 3."""
    table = similar_or_related()
    return rank_pairs(similarity(vectors, table, shared_with=shared_with).items.assign(similar=table["similar"]))


def similar_or_related() -> pd.DataFrame:
    """WordSim353 without the pairs that are in both subsets. The column `similar` says which one a pair is in."""
    similar, related = (benchmarks.word_pairs(name) for name in ("Similarity353", "Relatedness353"))
    both = pd.concat([similar.assign(similar=True), related.assign(similar=False)], ignore_index=True)
    return both[both.groupby(["word1", "word2"])["similar"].transform("nunique") == 1].reset_index(drop=True)


def rank_pairs(items: pd.DataFrame) -> Ranking:
    ranked = items.dropna(subset="cosine").sort_values("cosine", ascending=False, kind="stable")
    hits = ranked["similar"].cumsum()
    ranked = ranked.assign(recall=hits / ranked["similar"].sum(), precision=hits / np.arange(1, len(ranked) + 1))
    area = float(ranked["precision"][ranked["similar"]].mean())
    return Ranking(area, float(ranked["similar"].mean()), len(ranked), len(items), ranked)
