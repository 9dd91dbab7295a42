"""Fusion: one vector for each word and entity, from both the annotated text and its graph."""

import operator
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from annovec.counts.entity_graph import entity_graph
from annovec.counts.graph import Graph
from annovec.models.training import Training
from annovec.models.verse import Verse
from annovec.models.word2vec import Word2Vec
from annovec.runtime import checks
from annovec.runtime.errors import InputError
from annovec.text.corpus import Corpus
from annovec.vectors.embeddings import Embeddings, unit_rows


@dataclass(frozen=True)
class Fusion:
    """Skip-gram on the annotated text and VERSE on the graph's PMI, joined side by side and reduced to `dim` by PCA.

    `epochs` goes to skip-gram and `steps` to VERSE. `graph_share` is the graph's share of a cosine before the PCA.
    """

    dim: int = 100
    epochs: int = 15
    steps: int = 3000
    min_count: int = 3
    graph_share: float = 0.5

    def __post_init__(self) -> None:
        checks.number("graph_share", self.graph_share, zero=True)
        if self.graph_share > 1:
            raise InputError(f"graph_share must lie between 0 and 1, not {self.graph_share}.")
        self.parts()

    def parts(self) -> tuple[Word2Vec, Verse]:
        text = Word2Vec(self.dim, min_count=self.min_count, epochs=self.epochs, subsample=1e-4, add_contexts=True)
        return text, Verse(self.dim, self.steps)

    def fit(self, corpus: Corpus, seed: int = 0, threads: int | None = None) -> Embeddings:
        """Train on a corpus. The history is skip-gram's, and `provenance["graph_history"]` is VERSE's."""
        Training(self, seed, threads).reserve(1)
        return self.stages(corpus, operator.call, lambda model, data: model.fit(data, seed, threads))

    def stages(self, corpus: Any, call: Callable[..., Any], train: Callable[[Any, Any], Any]) -> Any:
        """Run the stages of `fit` through `call` and `train`. A study passes ones that cache each stage's result."""
        text_model, graph_model = self.parts()
        graph = call(pmi_graph, call(entity_graph, corpus, min_count=self.min_count))
        text = train(text_model, call(Corpus.sentences, corpus, entities=True))
        return call(self.combine, text, train(graph_model, graph))

    def combine(self, text: Embeddings, nodes: Embeddings) -> Embeddings:
        training = Training(self, text.provenance["seed"], text.provenance["threads"])
        training.history = text.history
        vectors = training.result(text.vocabulary, join(text, nodes, self.graph_share).matrix)
        vectors.provenance["graph_history"] = nodes.history
        return vectors


def pmi_graph(graph: Graph) -> Graph:
    """Replace each weight w by log(1 + w / e), a PMI that stays positive. e is the weight expected by chance."""
    matrix, degrees = graph.matrix.copy(), graph.matrix.sum(axis=1)
    expected = np.repeat(degrees, np.diff(matrix.indptr)) * degrees[matrix.indices] / degrees.sum()
    matrix.data = np.log1p(matrix.data / expected)
    return replace(graph, matrix=matrix)


def join(text: Embeddings, nodes: Embeddings, graph_share: float, centre: bool = True, even: bool = True) -> Embeddings:
    """Concatenate both models' unit vectors, and keep the leading principal components.

    A key that is not a node gets zeros for the graph's half. With `even`, each component's spread is reduced to its
    square root, first in each half and again after joining them.
    """
    halves = [
        unit_rows(_components(model.unit - centre * np.average(model.unit, 0, _weights(model)), _weights(model), even))
        for model in (text, nodes)
    ]
    node_rows = {key: row for row, key in enumerate(nodes.keys)}
    rows = np.array([node_rows.get(key, -1) for key in text.keys])
    graph_half = halves[1][rows] * (rows >= 0)[:, None]
    joined = np.hstack([np.sqrt(1 - graph_share) * halves[0], np.sqrt(graph_share) * graph_half])
    return Embeddings(text.vocabulary, _components(joined, _weights(text), even)[:, : text.dim])


def _components(rows: np.ndarray, weights: np.ndarray, even: bool) -> np.ndarray:
    """Project the rows onto their weighted principal axes, in order of falling variance."""
    with threadpool_limits(1):  # On more threads, BLAS might round differently.
        variances, axes = np.linalg.eigh((rows.T * weights) @ rows)
        scales = np.maximum(variances / max(variances[-1], 1e-12), 1e-6) ** (-0.25 * even)
        return rows @ (axes * scales)[:, ::-1]


def _weights(vectors: Embeddings) -> np.ndarray:
    """Each key's weight in the mean and in the principal axes. Rare keys are noisy, so they weigh less."""
    return np.maximum(vectors.vocabulary.counts, 1) ** 0.75
