"""The co-occurrence graph of terms and entities (§3.3 and §4.2 of Almasian et al. 2019)."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from annovec.counts.attributes import Attributes
from annovec.counts.bands import Band, each_band, summed
from annovec.counts.graph import Graph
from annovec.counts.window import window_bands
from annovec.io.spill import Piece, Scratch, Shelf
from annovec.kernels.tally import Rows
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
MENTION_REACH = 200
"""A mention is linked to at most this many before it and as many after it. Only a list of names has more."""
_MENTIONS = 200_000


def entity_graph(
    corpus: Corpus, *, window: int = 5, term_weight: str = "inverse", min_count: int = 3, min_weight: float = 0.0
) -> Graph:
    """Link entities across `window` sentences, and terms with everything in their own sentence.

    Two mentions d sentences apart add exp(-d) to their edge. A day also counts for its month and its year, and dates
    are not linked to dates. Nodes seen fewer than `min_count` times and edges lighter than `min_weight` are pruned.
    A mention reaches at most 200 mentions on each side.
    """
    check_graph_settings(window, term_weight, min_count, min_weight)
    shards(corpus)
    text = corpus.sentences(entities=True)
    everything, counts_as = _with_coarser_dates(text.vocabulary)
    text = replace(text, vocabulary=everything)
    nodes, new_rows = text.frequent(max(min_count, 1))
    kinds = np.array(everything.kinds)

    # A pair's band is that of its higher rank. Rank 0 stands for every key that only takes up a place. Dates come next,
    # so the higher rank of an edge is always one node, and its band holds all that the edge adds up.
    dates = np.flatnonzero(kinds == "date")
    by_node = np.flatnonzero(new_rows >= 0)[np.argsort(new_rows[new_rows >= 0])]
    ranked = np.concatenate([dates, by_node[kinds[by_node] != "date"]])
    rank = np.zeros(len(everything), np.int32)
    rank[ranked] = np.arange(1, len(ranked) + 1)
    ranks = Ranks(
        np.append(-1, np.where(kinds[ranked] == "date", -1, new_rows[ranked])).astype(np.int32),
        np.append(False, kinds[ranked] != TERM),
        sparse.vstack([sparse.csr_array((1, len(nodes))), counts_as[ranked][:, by_node]], "csr"),
    )
    decay = TERM_WEIGHTS[term_weight](np.arange(1.0, TERM_REACH + 1))
    with Scratch() as scratch:
        edges, terms = window_bands(text, rank, decay, Attributes.read(text, ()), scratch)
        mentions = summed(_mention_pairs(text, kinds != TERM, rank, window), edges, scratch)
        bands = [partial(_band_of_edges, *both, ranks) for both in zip(terms, mentions, strict=True)]
        return Graph.from_parts(nodes, each_band(partial(_heavy_edges, min_weight), bands, scratch))


class Ranks(NamedTuple):
    node: np.ndarray
    """Each rank's own node, or -1 for rank 0 and the dates."""
    is_entity: np.ndarray
    counts_as: Any
    """A 0/1 matrix of the nodes that each rank counts for."""


def _band_of_edges(terms: Band, mentions: Band, ranks: Ranks) -> Rows:
    """Add up the pairs that have a term and the pairs of mentions, and turn their ranks into nodes."""
    size, near = len(ranks.node), terms()
    near.weight[ranks.is_entity[near.left] & ranks.is_entity[near.right]] = 0
    by_term, by_mention = (
        sparse.csr_array(
            (rows.weight, rows.right, np.searchsorted(rows.left, np.arange(size + 1, dtype=np.int32))), (size, size)
        )
        for rows in (near, mentions())
    )
    edges = ((by_term + by_mention) @ ranks.counts_as).tocoo()
    return Rows(ranks.node[edges.row], edges.col.astype(np.int32), np.empty(0, np.int64), edges.data)


def _heavy_edges(min_weight: float, rows: Rows, shelf: Shelf) -> tuple[Piece, ...]:
    keep = np.flatnonzero((rows.left >= 0) & (rows.left != rows.right) & (rows.weight >= min_weight - 1e-9))
    return shelf.keep(rows.left[keep], rows.right[keep], rows.weight[keep])


def check_graph_settings(window: int, term_weight: str, min_count: int, min_weight: float) -> None:
    checks.whole("window", window, least=0, most=100)
    checks.one_of("term_weight", term_weight, TERM_WEIGHTS)
    checks.whole("min_count", min_count, least=0)
    checks.number("min_weight", min_weight, zero=True)


def _mention_pairs(text: CorpusSentences, is_entity: np.ndarray, rank: np.ndarray, window: int) -> Iterator[Rows]:
    """Pair each mention with those after it, up to `window` sentences and `MENTION_REACH` mentions away."""
    places = np.flatnonzero(is_entity[text.tokens])
    sentence, ranks = np.searchsorted(text.offsets, places, "right") - 1, rank[text.tokens[places]]
    documents, numbers = text.documents[sentence], text.places[sentence]
    for first in range(0, len(places), _MENTIONS):
        earlier = np.arange(first, min(first + _MENTIONS, len(places)))
        for lag in range(1, MENTION_REACH + 1):
            earlier = earlier[earlier + lag < len(places)]
            distance = numbers[earlier + lag] - numbers[earlier]
            near = (documents[earlier + lag] == documents[earlier]) & (distance <= window)
            if not len(earlier := earlier[near]):
                break
            ends = ranks[earlier], ranks[earlier + lag]
            yield Rows(np.maximum(*ends), np.minimum(*ends), np.zeros(len(earlier), np.int64), np.exp(-distance[near]))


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
