"""The work that both sides of a race do: a model, its data, and how the result is scored."""

import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from annovec.counts.entity_graph import entity_graph
from annovec.counts.graph import Graph
from annovec.counts.rows import Counts
from annovec.counts.window import window_counts
from annovec.evaluate.word_pairs import similarity
from annovec.models.articles import first_tokens
from annovec.models.attr2vec import Attr2Vec
from annovec.models.cnn import Cnn, Network
from annovec.models.deepwalk import DeepWalk
from annovec.models.glove import GloVe
from annovec.models.verse import Verse
from annovec.models.word2vec import Word2Vec
from annovec.text import parse
from annovec.text.annotate import annotate
from annovec.text.corpus import Corpus
from annovec.text.sentences import Sentences
from annovec.vectors.embeddings import Embeddings
from benchmark.naive import vector_loss
from benchmark.settings import Settings

WINDOW, MIN_COUNT, PIPELINE = 10, 5, "en_core_web_sm"


@dataclass(frozen=True)
class Work:
    """`fit(seed, threads)` is what we time, and `score` judges its result. `men` scores any vectors."""

    model: Any
    data: Any
    fit: Callable[[int, int], Any]
    score: Callable[[Any], float]
    size: str
    men: Any = None


def write_lines(sentences: Sentences, path: Path) -> Path:
    """A sentence on each line, as the peers read text."""
    words = np.array(["_".join(key.split()) for key in sentences.vocabulary.keys], object)[sentences.tokens]
    with path.open("w", encoding="utf-8") as file:
        file.writelines(" ".join(line) + "\n" for line in np.split(words, sentences.offsets[1:-1]))
    return path


def parsed(texts: list[str], plain: bool) -> Any:
    """The pipeline is loaded anew, so that it remembers no word from an earlier run."""
    parse._load.cache_clear()
    return parse.parse(texts, PIPELINE, "", plain=plain)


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

    def whole(self) -> Work:
        """Raw text to vectors: loading spaCy, parsing, linking, storing the corpus, and skip-gram at its defaults."""
        model, documents = Word2Vec(), self.corpus.documents(["id", "text", "date"])[: self.settings.articles]

        def fit(seed: int, threads: int) -> Embeddings:
            parse._load.cache_clear()
            with tempfile.TemporaryDirectory(dir=self.scratch) as folder:
                return model.fit(annotate(documents, folder, workers=threads).sentences(entities=True), seed, threads)

        return Work(model, documents["text"].tolist(), fit, self._men, f"{len(documents):,} articles")

    def parsing(self) -> Work:
        """Its quality is the number of tokens on which it differs from plain spaCy, so its own is 0."""
        texts = self.corpus.documents(["text"])["text"][: 1 + self.settings.articles // 3].tolist()
        return Work(None, texts, lambda *_: parsed(texts, plain=False), lambda _: 0.0, f"{len(texts):,} articles")

    def skipgram(self) -> Work:
        return self._word2vec("skipgram", 0.05)

    def cbow(self) -> Work:
        return self._word2vec("cbow", 0.1)

    def _word2vec(self, architecture: str, rate: float) -> Work:
        model = Word2Vec(
            dim=100, window=WINDOW, negatives=16, min_count=MIN_COUNT, epochs=self.settings.epochs, learning_rate=rate,
            subsample=1e-3, architecture=architecture, add_contexts=False,
        )  # fmt: skip
        size = f"{model.epochs} × {len(self.sentences.tokens):,} tokens"
        return self._embedding(model, self.sentences, size)

    def deepwalk(self) -> Work:
        model = DeepWalk(100, self.settings.walks, length=4, window=WINDOW, negatives=64, epochs=1, learning_rate=0.05)
        graph = self._graph(50)
        size = f"{model.walks} walks from each of {len(graph):,} nodes"
        return self._embedding(model, graph, size)

    def verse(self) -> Work:
        model = Verse(dim=100, steps=self.settings.steps, negatives=16, weighted=True, decay=False)
        graph = self._graph(10)
        size = f"{model.steps:,} steps for each of {len(graph):,} nodes"
        return self._embedding(model, graph, size)

    def glove(self) -> Work:
        model = GloVe(dim=100, epochs=self.settings.count_epochs, tied=False)
        counts = window_counts(self.sentences, window=WINDOW, min_count=MIN_COUNT)
        size = f"{model.epochs} × {2 * len(counts):,} cells"
        return self._embedding(model, counts, size)

    def attr2vec(self) -> Work:
        """Two words and their tags, counted as the authors' script counts them."""
        model = Attr2Vec(dim=200, epochs=self.settings.count_epochs)
        counts = window_counts(self.corpus.sentences(stop_words=True), ["pos"], window=5, min_weight=1)
        variables = int((2 + np.diff(counts.contexts.offsets)[counts.context]).sum())
        size = f"{model.epochs} × {len(counts):,} rows, with {variables / len(counts):.1f} variables each"
        return self._embedding(model, counts, size, lambda vectors: vector_loss(model, counts, vectors.matrix))

    def counts(self) -> Work:
        """From a text file, so that reading it and numbering its words count too."""
        path = write_lines(self.sentences, self.scratch / "sentences.txt")

        def fit(_: int, threads: int) -> Counts:
            with path.open(encoding="utf-8") as lines:
                return window_counts(map(str.split, lines), window=WINDOW, min_count=MIN_COUNT, threads=threads)

        size = f"{len(self.sentences.tokens):,} tokens"
        return Work(None, path, fit, lambda counts: float(counts.count.sum(dtype=float)), size)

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

        size = f"{self.settings.batches} batches, {articles.offsets[-1] / len(articles):.0f} tokens an article"
        # Its quality is the distance between its gradients and the peer's, so its own is 0.
        return Work(model, (articles, labels, tables), fit, lambda _: 0.0, size)

    def _embedding(self, model: Any, data: Any, size: str, score: Callable[[Any], float] | None = None) -> Work:
        return Work(model, data, partial(model.fit, data), score or self._men, size, self._men)

    def _men(self, vectors: Embeddings) -> float:
        return similarity(vectors, self.word_pairs).spearman
