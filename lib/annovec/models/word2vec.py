"""word2vec with negative sampling (Mikolov et al., arXiv:1310.4546)."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from annovec.kernels import contrast, examples, simd
from annovec.models.pair_trainer import PairTrainer, batch_size, noise_table
from annovec.models.training import Training, check_basics
from annovec.runtime import checks
from annovec.runtime.errors import InputError
from annovec.text.sentences import Sentences, as_sentences
from annovec.vectors.embeddings import Embeddings

LONGEST_SENTENCE = 5_000
"""A longer sentence is trained in pieces. Every token is trained; only the windows across a cut are shorter."""
_STRETCH = 500
_BAGS = 50_000
_FINAL_RATE = 0.004
_NEVER_THINNED = 10
"""A word that occurs at most this often is never subsampled. Otherwise every word of a tiny text would be."""


@dataclass(frozen=True)
class Word2Vec:
    """Skip-gram or CBOW. The learning rate falls in a straight line to almost zero.

    `subsample` is the share of the text above which a word is thinned out; 0 keeps every token. `add_contexts` adds
    each word's output vector to its input vector, as GloVe does, which brings words that occur together closer.
    """

    dim: int = 100
    window: int = 10
    negatives: int = 8
    min_count: int = 3
    epochs: int = 15
    learning_rate: float = 0.05
    subsample: float = 1e-3
    architecture: str = "skipgram"
    add_contexts: bool = False

    def __post_init__(self) -> None:
        check_sampling(self)
        checks.whole("window", self.window, most=1000)
        checks.whole("min_count", self.min_count, least=0)
        checks.number("subsample", self.subsample, zero=True)
        checks.one_of("architecture", self.architecture, ["skipgram", "cbow"])
        checks.one_of("add_contexts", self.add_contexts, [True, False])

    def fit(
        self, sentences: Sentences | Iterable[Sequence[str]], seed: int = 0, threads: int | None = None
    ) -> Embeddings:
        """Train on `corpus.sentences()` or on lists of tokens."""
        training = Training(self, seed, threads)
        reader = Reader(training, as_sentences(sentences), self.min_count, self.window, self.subsample)
        inputs, outputs = (train_cbow if self.architecture == "cbow" else train_skipgram)(training, reader)
        return reader.result(inputs + outputs if self.add_contexts else inputs)


def check_sampling(model: Any) -> None:
    check_basics(model)
    checks.whole("negatives", model.negatives, most=1024)


class Reader:
    """Serves an epoch of text in chunks. Stretches of a few hundred tokens come in a new random order each time."""

    def __init__(self, training: Training, sentences: Sentences, min_count: int, window: int, subsample: float) -> None:
        self.training, self.window = training, window
        self.vocabulary, rows = sentences.frequent(max(min_count, 1))
        self.noise = self.vocabulary.counts**0.75
        offsets = sentences.offsets
        lengths = np.diff(offsets)
        _require_a_pair(sentences, rows)
        if len(long := np.flatnonzero(lengths > LONGEST_SENTENCE)):
            pieces = lengths // LONGEST_SENTENCE + 1
            cuts = [np.linspace(offsets[s], offsets[s + 1], pieces[s] + 1, dtype=np.int64) for s in long]
            offsets = np.union1d(offsets, np.concatenate(cuts))
        self._stretches = np.array(Sentences(sentences.vocabulary, sentences.tokens, offsets).stretches(_STRETCH))
        self._size = len(sentences.tokens)
        threshold = max(subsample * self.vocabulary.counts.sum(), _NEVER_THINNED)
        ratio = threshold / np.maximum(sentences.vocabulary.counts, 1)
        keep = np.minimum(np.sqrt(ratio) + ratio, 1) if subsample else 1.0
        self._text = examples.Text(sentences.tokens, offsets, rows, (keep * (rows >= 0) * 2.0**32).astype(np.uint64))
        # A dot product here would wake BLAS's threads, which then keep the cores busy for a tenth of a second.
        self.pairs_per_token = min(window + 1, max(1.0, float((lengths * (lengths - 1.0)).sum()) / self._size))
        kept = float((keep * (rows >= 0) * sentences.vocabulary.counts).sum())
        self.pairs_in_all = training.model.epochs * self.pairs_per_token * kept

    def chunks(self, epoch: int, threads: int, tokens: float) -> Iterator[tuple[list, tuple[float, float], float]]:
        """Yield each chunk's jobs, its first and last learning rate, and its share of the epoch.

        There is one job, of about `tokens` tokens, for each thread.
        """
        model = self.training.model
        count = min(math.ceil(self._size / (tokens * threads)), len(self._stretches))
        for at, chunk in enumerate(np.array_split(self.training.random.permutation(self._stretches), count)):
            done = (epoch + np.array([at, at + 1]) / count) / model.epochs
            first, last = (model.learning_rate * (1 - (1 - _FINAL_RATE) * done)).tolist()
            yield [(some, self.training.state()) for some in np.array_split(chunk, threads)], (first, last), 1 / count

    def windows(self, stretches: np.ndarray, state: np.uint64) -> tuple[np.ndarray, np.ndarray]:
        return examples.sample_windows(self._text, stretches, self.window, state)

    def pairs(self, stretches: np.ndarray, state: np.uint64) -> np.ndarray:
        return examples.window_pairs(*self.windows(stretches, state))

    def result(self, matrix: np.ndarray) -> Embeddings:
        if np.isnan(self.training.history).all():
            raise InputError("Subsampling left no pair of words to train on. Set subsample=0, or give more text.")
        return self.training.result(self.vocabulary, matrix)


def _require_a_pair(sentences: Sentences, rows: np.ndarray) -> None:
    for first, stop in sentences.stretches(100_000):
        offsets = sentences.offsets[first : stop + 1]
        known = np.concatenate([[0], np.cumsum(rows[sentences.tokens[offsets[0] : offsets[-1]]] >= 0)])
        if np.diff(known[offsets - offsets[0]]).max() > 1:
            return
    raise InputError("There are no pairs to train on: no sentence has two words that reach min_count.")


def train_skipgram(training: Training, reader: Reader) -> tuple[np.ndarray, np.ndarray]:
    size, dim = len(reader.vocabulary), training.model.dim
    training.reserve(4 * size)
    inputs, outputs = training.random_table(size, 1 / dim), simd.table(size, dim)
    trainer = PairTrainer(training, inputs, outputs, reader.noise, reader.pairs_in_all)

    def epoch(at: int) -> Iterator[tuple[float, int, float]]:
        for jobs, rates, share in reader.chunks(at, trainer.threads, trainer.chunk / reader.pairs_per_token):
            yield *trainer.train(reader.pairs, jobs, rates), share

    training.run(epoch, [inputs, outputs])
    return simd.matrix(inputs), simd.matrix(outputs)


def train_cbow(training: Training, reader: Reader) -> tuple[np.ndarray, np.ndarray]:
    """Train CBOW, always on one thread.

    A window writes to rows all over the table, so threads cannot keep to rows of their own. They could train copies and
    merge them, but that spoils the vectors unless it is done so often that nothing is gained.
    """
    size, model = len(reader.vocabulary), training.model
    training.reserve(4 * size)
    inputs, outputs = training.random_table(size, 1 / model.dim), simd.table(size, model.dim)
    changes, work = simd.table(simd.LANES, model.dim), contrast.scratch(model.dim, model.negatives)
    share = reader.noise / reader.noise.sum()
    noise = noise_table(share)

    def epoch(at: int) -> Iterator[tuple[float, int, float]]:
        for (job,), rates, done in reader.chunks(at, 1, _BAGS):
            windows = reader.windows(*job)
            step = contrast.Step(rate := sum(rates) / 2, batch_size(rate, model.negatives, share.max()))
            loss = contrast.train_bags(inputs, outputs, changes, windows, noise, work, step, training.state())
            yield loss, len(windows[1]), done

    training.run(epoch, [inputs, outputs])
    return simd.matrix(inputs), simd.matrix(outputs)
