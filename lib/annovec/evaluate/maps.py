"""Neighbours and t-SNE maps, for raw and annotated models alike."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from annovec.evaluate import sets
from annovec.evaluate.categories import name_vector
from annovec.vectors.embeddings import Embeddings, unit_rows


def neighbours(vectors: Embeddings, name: str, k: int = 10) -> pd.DataFrame:
    """As `most_similar`, but a model that lacks the name answers for the mean of its words, which may then appear."""
    mean = None if name in vectors else name_vector(vectors, name)
    return vectors.most_similar(name if mean is None else mean, k)


def tsne(
    vectors: Embeddings, names: Sequence[str], *, seed: int = 0, shared_with: Sequence[Embeddings] = ()
) -> pd.DataFrame:
    """name, x and y for each name. x and y are NaN for a name that some model does not know."""
    every = [[name_vector(model, name) for name in names] for model in sets.everyone(vectors, shared_with)]
    matrix = np.full((len(names), vectors.dim), np.nan)
    for at, found in enumerate(zip(*every, strict=True)):
        if all(vector is not None for vector in found):
            matrix[at] = found[0]
    x, y = project(matrix, seed).T
    return pd.DataFrame({"name": list(names), "x": x, "y": y})


def project(matrix: np.ndarray, seed: int = 0) -> np.ndarray:
    """t-SNE of the unit rows that are not NaN, from a PCA start. Perplexity is 30, or less for few points."""
    from sklearn.manifold import TSNE
    from threadpoolctl import threadpool_limits

    known = np.isfinite(matrix[:, 0])
    unit, points = unit_rows(matrix[known]), np.full((len(matrix), 2), np.nan)
    if len(unit) < 4 or unit.shape[1] < 3:
        points[known] = np.pad(unit, ((0, 0), (0, 1)))[:, :2]
        return points
    method = "exact" if len(unit) < 200 else "barnes_hut"
    with threadpool_limits(1):  # Sums over threads would come in any order.
        model = TSNE(perplexity=min(30, (len(unit) - 1) / 3), init="pca", method=method, random_state=seed)
        points[known] = model.fit_transform(unit)
    return points
