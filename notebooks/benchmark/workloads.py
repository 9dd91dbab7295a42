"""The work that both sides of a race do: a model, its data, and how the result is scored."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from annovec.counts.entity_graph import entity_graph
from annovec.counts.graph import Graph
from annovec.counts.rows import Counts
from annovec.counts.window import window_counts
from annovec.evaluate.word_pairs import similarity
from annovec.kernels.simd import padded
from annovec.models.articles import first_tokens
from annovec.models.attr2vec import Attr2Vec
from annovec.models.cnn import Cnn, Network
from annovec.models.deepwalk import DeepWalk
from annovec.models.glove import GloVe
from annovec.models.verse import Verse
from annovec.models.word2vec import Word2Vec
from annovec.text.corpus import Corpus
from annovec.text.sentences import Sentences
from annovec.vectors.embeddings import Embeddings
from benchmark.settings import Settings

ARITHMETIC, CACHE, MEMORY = "arithmetic, GFLOP/s", "rows in cache, GB/s", "memory, GB/s"
WINDOW, MIN_COUNT = 10, 5


@dataclass(frozen=True)
class Work:
    """`fit(seed, threads)` is what we time. `amount` is the operations or the bytes that it cannot avoid."""

    model: Any
    data: Any
    fit: Callable[[int, int], Any]
    score: Callable[[Any], float]
    size: str
    limit: str
    amount: float


def write_lines(sentences: Sentences, path: Path) -> Path:
    """A sentence on each line, as the peers read text."""
    words = np.array(["_".join(key.split()) for key in sentences.vocabulary.keys], object)[sentences.tokens]
    with path.open("w", encoding="utf-8") as file:
        file.writelines(" ".join(line) + "\n" for line in np.split(words, sentences.offsets[1:-1]))
    return path


def pairs_within(lengths: np.ndarray, window: int, shrinking: bool) -> float:
    """Ordered pairs of tokens in sentences of these lengths. word2vec shrinks each window at random."""
    return sum(
        2.0 * np.maximum(lengths - distance, 0).sum() * (1 - shrinking * (distance - 1) / window)
        for distance in range(1, window + 1)
    )


class Workloads:
    def __init__(self, settings: Settings, corpus: Corpus, scratch: Path, word_pairs: Any = "men") -> None:
        self.settings, self.corpus, self.scratch, self.word_pairs = settings, corpus, scratch, word_pairs

    @cached_property
    def sentences(self) -> Sentences:
        return self.corpus.sentences()

    def _graph(self, min_count: int) -> Graph:
        """Without its rarer nodes, so that the steps that a peer has time for teach the others something."""
        tenth = int(np.sort(self.sentences.vocabulary.counts)[-10:][0])
        return entity_graph(self.corpus, min_count=min(min_count, tenth))

    def skipgram(self) -> Work:
        return self._word2vec("skipgram", 0.05)

    def cbow(self) -> Work:
        return self._word2vec("cbow", 0.1)

    def _word2vec(self, architecture: str, rate: float) -> Work:
        model = Word2Vec(
            dim=100, window=WINDOW, negatives=16, min_count=MIN_COUNT, epochs=self.settings.epochs, learning_rate=rate,
            subsample=1e-3, architecture=architecture, add_contexts=False,
        )  # fmt: skip
        lengths = self._kept_lengths(model.subsample)
        pairs = pairs_within(lengths, WINDOW, shrinking=True)
        flops = _contrast_flops(model, pairs)
        if architecture == "cbow":
            flops = _contrast_flops(model, lengths.sum()) + 2 * model.dim * pairs
        size = f"{model.epochs} × {len(self.sentences.tokens):,} tokens"
        return self._embedding(model, self.sentences, size, ARITHMETIC, model.epochs * flops)

    def deepwalk(self) -> Work:
        model = DeepWalk(100, self.settings.walks, length=4, window=WINDOW, negatives=64, epochs=1, learning_rate=0.05)
        graph = self._graph(50)
        pairs = model.walks * len(graph) * pairs_within(np.array([model.length]), WINDOW, shrinking=True)
        size = f"{model.walks} walks from each of {len(graph):,} nodes"
        return self._embedding(model, graph, size, ARITHMETIC, _contrast_flops(model, pairs))

    def verse(self) -> Work:
        model = Verse(dim=100, steps=self.settings.steps, negatives=16, weighted=True, decay=False)
        graph = self._graph(10)
        size = f"{model.steps:,} steps for each of {len(graph):,} nodes"
        return self._embedding(model, graph, size, ARITHMETIC, _contrast_flops(model, model.steps * len(graph)))

    def glove(self) -> Work:
        model = GloVe(dim=100, epochs=self.settings.count_epochs, tied=False)
        counts = window_counts(self.sentences, window=WINDOW, min_count=MIN_COUNT)
        size = f"{model.epochs} × {2 * len(counts):,} cells"
        return self._embedding(model, counts, size, CACHE, _adagrad_bytes(model, 4 * len(counts)))

    def attr2vec(self) -> Work:
        """Two words and their tags, counted as the authors' script counts them."""
        model = Attr2Vec(dim=200, epochs=self.settings.count_epochs)
        counts = window_counts(self.corpus.sentences(stop_words=True), ["pos"], window=5, min_weight=1)
        variables = int((2 + np.diff(counts.contexts.offsets)[counts.context]).sum())
        size = f"{model.epochs} × {len(counts):,} rows, with {variables / len(counts):.1f} variables each"
        amount = _adagrad_bytes(model, variables)
        return self._embedding(model, counts, size, CACHE, amount, lambda vectors: vectors.history[-1])

    def counts(self) -> Work:
        """From a text file, so that reading it and numbering its words count too."""
        path = write_lines(self.sentences, self.scratch / "sentences.txt")

        def fit(_: int, threads: int) -> Counts:
            with path.open(encoding="utf-8") as lines:
                return window_counts(map(str.split, lines), window=WINDOW, min_count=MIN_COUNT, threads=threads)

        # A pair is a word and a weight, which must be written and read once to be sorted.
        amount = 16 * pairs_within(self._kept_lengths(0), WINDOW, shrinking=False) / 2
        size = f"{len(self.sentences.tokens):,} tokens"
        return Work(None, path, fit, lambda counts: float(counts.count.sum(dtype=float)), size, MEMORY, amount)

    def cnn(self) -> Work:
        """Real words and tags with made-up topics, which cost as much as true ones."""
        model, documents, rng = Cnn(epochs=1), len(self.corpus), np.random.default_rng(0)
        everything, vocabularies = first_tokens([self.corpus.sentences(stop_words=True), self.corpus.tags()], 250)
        articles = everything.take(rng.integers(documents, size=self.settings.batches * model.batch))
        labels = (rng.random((len(articles), 90)) < 0.015).astype(np.float32)
        tables = [rng.standard_normal((len(keys), 200), np.float32) for keys in vocabularies]

        def fit(seed: int, threads: int) -> Network:
            with threadpool_limits(threads):
                return model.fit(articles, labels, tables, seed=seed)

        batches = [articles.take(chosen) for chosen in np.arange(len(articles)).reshape(-1, model.batch)]
        distinct = sum(len(np.unique(tokens)) for batch in batches for tokens in batch.tokens)
        tokens, taps = int(articles.offsets[-1]), model.maps * sum(model.widths)
        amount = taps * (2 * 200 * distinct + 2 * tokens + 4 * 400 * len(articles))
        size = f"{len(batches)} batches, {tokens / len(articles):.0f} tokens an article"
        # Its quality is the distance between its gradients and the peer's, so its own is 0.
        return Work(model, (articles, labels, tables), fit, lambda _: 0.0, size, ARITHMETIC, amount)

    def _embedding(
        self, model: Any, data: Any, size: str, limit: str, amount: float, score: Callable[[Any], float] | None = None
    ) -> Work:
        def fit(seed: int, threads: int) -> Embeddings:
            return model.fit(data, seed=seed, threads=threads)

        def spearman(vectors: Embeddings) -> float:
            return similarity(vectors, self.word_pairs).spearman

        return Work(model, data, fit, score or spearman, size, limit, amount)

    def _kept_lengths(self, subsample: float) -> np.ndarray:
        """The sentences' lengths without rare words, and after one draw of word2vec's subsampling."""
        counts = self.sentences.vocabulary.counts
        ratio = subsample * counts[counts >= MIN_COUNT].sum() / np.maximum(counts, 1)
        chance = (counts >= MIN_COUNT) * (np.sqrt(ratio) + ratio if subsample else 1)
        kept = np.random.default_rng(0).random(len(self.sentences.tokens)) < chance[self.sentences.tokens]
        return np.diff(np.concatenate([[0], np.cumsum(kept)])[self.sentences.offsets])


def _contrast_flops(model: Any, examples: float) -> float:
    """For the target and each negative: a dot product and two updates, each a multiplication and an addition."""
    return 6.0 * model.dim * (model.negatives + 1) * examples


def _adagrad_bytes(model: Any, updates: int) -> float:
    """An update reads and writes a vector and its sums of squares."""
    return 4.0 * 4 * padded(model.dim) * updates * model.epochs
