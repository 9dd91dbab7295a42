"""Entity relatedness on KORE (Hoffart et al. 2012)."""

import re

import numpy as np
import pandas as pd

from annovec.datasets import benchmarks
from annovec.evaluate.categories import item_vectors
from annovec.vectors.embeddings import Embeddings, unit_rows


def kore_cosines(vectors: Embeddings) -> np.ndarray:
    """The cosine of each seed with each of its candidates, or NaN. A title's "(disambiguation)" is ignored."""
    table = benchmarks.kore()
    names = ([re.sub(r" \(.*\)$", "", title) for title in table[side]] for side in ("seed", "candidate"))
    seeds, candidates = (
        unit_rows(item_vectors(vectors, pd.DataFrame({"label": labels, "kind": "organization"}))) for labels in names
    )
    return (seeds * candidates).sum(axis=1)


def mean_spearman(table: pd.DataFrame, cosines: np.ndarray, least: int = 5) -> tuple[float, int]:
    """The mean over seeds with `least` known candidates of Spearman's correlation, and the pairs that it rests on."""
    known = table.assign(cosine=cosines).dropna()
    groups = [group for _, group in known.groupby("seed") if len(group) >= least]
    correlations = [-group[["rank", "cosine"]].corr("spearman").iloc[0, 1] for group in groups]
    return float(pd.Series(correlations, dtype=float).mean()), sum(map(len, groups))
