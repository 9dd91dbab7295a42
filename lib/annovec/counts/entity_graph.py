"""The co-occurrence graph of terms and entities (§3.3 and §4.2 of Almasian et al. 2019)."""

from dataclasses import replace
from typing import Any

import numpy as np
from scipy import sparse

from annovec.counts.attributes import Attributes
from annovec.counts.graph import Graph
from annovec.counts.window import pair_rows
from annovec.runtime import checks
from annovec.text.corpus import Corpus, shards
from annovec.text.sentences import CorpusSentences
from annovec.vectors.vocabulary import TERM, Vocabulary

TERM_WEIGHTS: dict[str, Any] = {
    "count": np.ones_like,
    "inverse": np.reciprocal,
    "inverse_sqrt": lambda distance: distance**-0.5,
    "exponential": lambda distance: np.exp(1 - distance),
}
"""The weight that a pair adds to its edge if either side is a term, as a function of their distance in words."""
TERM_REACH = 100
"""Pairs more than this many words apart are skipped. They occur only in lists or tables taken for a sentence."""


def entity_graph(
    corpus: Corpus, *, window: int = 5, term_weight: str = "inverse", min_count: int = 3, min_weight: float = 0.0
) -> Graph:
    """Link entities across `window` sentences, and terms with everything in their own sentence.

    Two mentions d sentences apart add exp(-d) to their edge. A day also counts for its month and its year, and dates
    are not linked to dates. Nodes seen fewer than `min_count` times and edges lighter than `min_weight` are pruned.
    """
    check_graph_settings(window, term_weight, min_count, min_weight)
    shards(corpus)
    text = corpus.sentences(entities=True)
    everything, counts_as = _with_coarser_dates(text.vocabulary)
    text = replace(text, vocabulary=everything)
    nodes, new_rows = text.frequent(max(min_count, 1))
    counts_as = counts_as[:, np.flatnonzero(new_rows >= 0)[np.argsort(new_rows[new_rows >= 0])]]
    is_entity = np.array(everything.kinds) != TERM

    decay = TERM_WEIGHTS[term_weight](np.arange(1.0, TERM_REACH + 1))
    rows = pair_rows(text, np.arange(len(everything), dtype=np.int32), decay, Attributes.read(text, ()), None)
    weights = np.where(is_entity[rows.left] & is_entity[rows.right], 0, rows.weight)
    pairs = sparse.csr_array((weights, (rows.left, rows.right)), (len(everything),) * 2)
    del rows, weights
    directed = counts_as.T @ (pairs + _entity_pairs(text, is_entity, window)) @ counts_as
    edges = sparse.triu(directed + directed.T, 1).tocoo()
    is_date = np.array(nodes.kinds) == "date"
    keep = (edges.data >= min_weight - 1e-9) & ~(is_date[edges.row] & is_date[edges.col])
    return Graph.from_edges(nodes, edges.row[keep], edges.col[keep], edges.data[keep])


def check_graph_settings(window: int, term_weight: str, min_count: int, min_weight: float) -> None:
    checks.whole("window", window, least=0, most=100)
    checks.one_of("term_weight", term_weight, TERM_WEIGHTS)
    checks.whole("min_count", min_count, least=0)
    checks.number("min_weight", min_weight, zero=True)


def _entity_pairs(text: CorpusSentences, is_entity: np.ndarray, window: int) -> Any:
    """Mᵀ B M, where M counts entities by sentence and B weighs pairs of sentences. The caller adds its transpose."""
    places = np.flatnonzero(is_entity[text.tokens])
    sentence = np.searchsorted(text.offsets, places, "right") - 1
    size = len(text)
    mentions = sparse.csr_array((np.ones(len(places)), (sentence, text.tokens[places])), (size, len(is_entity)))
    diagonals = [np.full(size, 0.5)]
    for lag in range(1, min(window + 1, size)):
        distance = text.places[lag:] - text.places[:-lag]
        near = (text.documents[lag:] == text.documents[:-lag]) & (distance <= window)
        diagonals.append(near * np.exp(-np.abs(distance)))
    band = sparse.diags_array(diagonals, offsets=range(len(diagonals)), shape=(size, size), format="csr")
    return mentions.T @ (band @ mentions)


def _with_coarser_dates(vocabulary: Vocabulary) -> tuple[Vocabulary, Any]:
    """Add every date's month and year to the vocabulary. Also return a 0/1 matrix of the keys that each counts for."""
    rows = {key: row for row, key in enumerate(vocabulary.keys)}
    links = []
    for row, (key, kind) in enumerate(zip(vocabulary.keys, vocabulary.kinds, strict=True)):
        parts = key.split("-") if kind == "date" and key[5:].replace("-", "").isdecimal() else [key]
        links += [(row, rows.setdefault("-".join(parts[:size]), len(rows))) for size in range(1, len(parts) + 1)]
    extended = vocabulary + Vocabulary.of(list(rows)[len(vocabulary) :])
    ends = np.array(links, np.int32).reshape(-1, 2).T
    counts_as = sparse.csr_array((np.ones(len(links)), tuple(ends)), (len(rows), len(rows)))
    return replace(extended, counts=(counts_as.T @ extended.counts).astype(np.int64)), counts_as
