"""Topic classification (§4.2 of the attr2vec paper): one run of one cell of its Table 1."""

from collections.abc import Callable, Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import logit
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits

from annovec.evaluate.topics import article_scores, best_threshold
from annovec.models.cnn import Articles, Cnn, Network
from annovec.models.logistic import l1_path
from annovec.runtime.errors import InputError
from annovec.text.corpus import Corpus
from annovec.text.sentences import Numbering
from annovec.vectors.embeddings import Embeddings

CLASSIFIERS = ("logistic_regression", "cnn_static", "cnn_non_static")
HELD_OUT = 0.1
"""The share of the training articles on which the threshold, the penalty and the stopping epoch are chosen."""
PENALTIES = (16.0, 8.0, 4.0, 2.0, 1.0, 0.5, 0.25)
"""For the summed loss on standardised features: the inverses of scikit-learn's C."""
TAG_SCALE = 0.25
"""Tag vectors start shorter than word vectors, because a tag says far less about the topic than a word does."""

_Fitted = tuple[Callable[[np.ndarray], np.ndarray], dict[str, Any]]
"""A function from the numbers of articles to their logits, and a record of what was chosen."""


@dataclass(frozen=True, repr=False, eq=False)
class Task:
    """Articles as numbers of `words` and of `tags`, and `labels[article, topic]`."""

    articles: Articles
    words: list[str]
    tags: list[str]
    topics: list[str]
    labels: np.ndarray
    is_test: np.ndarray

    def __repr__(self) -> str:
        tests = int(self.is_test.sum())
        return f"<{len(self.articles) - tests:,} training and {tests:,} test articles on {len(self.topics):,} topics>"


def topic_task(corpus: Corpus, labels: Sequence[Sequence[str]], is_test: np.ndarray, max_tokens: int = 250) -> Task:
    """The first `max_tokens` tokens of each document, stop words and punctuation included, with its list of topics."""
    labels, is_test = list(labels), np.asarray(is_test)
    if len(labels) != len(corpus) or is_test.shape != (len(corpus),) or is_test.dtype != bool:
        raise InputError(f"Give a list of topics and a true or false is_test for each of {len(corpus):,} documents.")
    if any(isinstance(own, str) for own in labels) or not any(map(len, labels)):
        raise InputError('Give each document a list of topics, such as ["grain"] or ["grain", "wheat"].')
    if not is_test.any() or (~is_test).sum() < 2:
        raise InputError("is_test must leave at least one document to test on, and two to train on.")
    if max_tokens < 1:
        raise InputError(f"max_tokens must be at least 1, not {max_tokens}.")
    sentences, tags = corpus.sentences(stop_words=True), Numbering(lambda tag: f"pos/{tag}")
    tag_numbers = sentences.select(lambda shard: tags(shard.read("tokens", ["tag"])["tag"]))
    documents = np.repeat(sentences.documents, np.diff(sentences.offsets))
    starts = np.searchsorted(documents, np.arange(len(corpus) + 1))
    kept = np.arange(len(documents)) - starts[documents] < max_tokens
    used, word_numbers = np.unique(sentences.tokens[kept], return_inverse=True)
    offsets = np.concatenate([[0], np.cumsum(np.minimum(np.diff(starts), max_tokens))])
    articles = Articles(np.stack([word_numbers, tag_numbers[kept]]).astype(np.int32), offsets)
    topics = sorted({str(topic) for own in labels for topic in own})
    table = np.array([[topic in own for topic in topics] for own in map(set, labels)])
    return Task(articles, sentences.vocabulary.take(used).keys, list(tags.keys), topics, table, is_test)


def classify(
    task: Task, words: Embeddings | None, tags: Embeddings | None, *, use_tags: bool, classifier: str, dim: int = 200,
    epochs: int = Cnn.epochs, seed: int = 0,
) -> pd.DataFrame:  # fmt: skip
    """Train a classifier on one thread, and return the `f1` and the `precision` of each test article.

    None stands for random vectors of `dim` dimensions. The seed picks the held-out articles too, so runs with one
    seed can be compared in pairs. `attrs` has the `held_out_f1` after each epoch of a CNN, or for each penalty tried,
    and the `threshold` and the `epoch` or `penalty` that were best there. A CNN adds each epoch's `loss`.
    """
    if classifier not in CLASSIFIERS:
        raise InputError(f"There is no classifier {classifier!r}. Choose from: {', '.join(CLASSIFIERS)}.")
    if dim < 1:
        raise InputError(f"dim must be at least 1, not {dim}.")
    split_rng, word_rng, tag_rng = np.random.default_rng(seed).spawn(3)
    shuffled, test = split_rng.permutation(np.flatnonzero(~task.is_test)), np.flatnonzero(task.is_test)
    held_out, train = np.split(shuffled, [max(1, round(HELD_OUT * len(shuffled)))])
    tables = [input_table(task.words, words, dim, word_rng)]
    if use_tags:
        tables.append(TAG_SCALE * input_table(task.tags, tags, dim, tag_rng))
    articles = Articles(task.articles.tokens[: len(tables)], task.articles.offsets)
    with threadpool_limits(1):
        if classifier == "logistic_regression":
            logits, record = _regression(articles, task.labels, tables, train, held_out)
        else:
            model = Cnn(static=classifier == "cnn_static", epochs=epochs)
            networks = model.train(articles.take(train), task.labels[train], tables, seed=seed)
            logits, record = _best_epoch(networks, articles, task.labels, held_out)
        threshold, _ = best_threshold(logits(held_out), task.labels[held_out])
        scores = article_scores(logits(test) > logit(threshold), task.labels[test])
    scores.attrs = {**record, "threshold": threshold}
    return scores


def input_table(keys: list[str], vectors: Embeddings | None, dim: int, rng: np.random.Generator) -> np.ndarray:
    """A row for each key, with entries of mean 0 and variance 1. A key without a vector gets a random one.

    Trainers differ in the offset and the scale of their vectors. Neither says anything about a word, yet both change
    how fast a classifier learns, so the table is centred and divided by one number.
    """
    if vectors is None:
        return rng.standard_normal((len(keys), dim), np.float32)
    table = rng.standard_normal((len(keys), vectors.dim), np.float32)
    rows = pd.Index(vectors.keys).get_indexer(pd.Index(keys))
    if not (found := rows >= 0).any():
        raise InputError(f"The vectors have none of the task's keys, such as {keys[:3]}. Give None for random ones.")
    centred = vectors.matrix[rows[found]] - vectors.matrix[rows[found]].mean(0)
    table[found] = centred / (centred.std() or 1)
    return table


def _best_epoch(networks: Iterator[Network], articles: Articles, labels: np.ndarray, held_out: np.ndarray) -> _Fitted:
    curve: list[float] = []
    for network in networks:
        curve.append(best_threshold(network.logits(articles.take(held_out)), labels[held_out])[1])
        if np.argmax(curve) == len(curve) - 1:
            best = deepcopy(network)
    record = {"held_out_f1": curve, "epoch": len(best.history), "loss": network.history}
    return lambda chosen: best.logits(articles.take(chosen)), record


def _regression(
    articles: Articles, labels: np.ndarray, tables: list[np.ndarray], train: np.ndarray, held_out: np.ndarray
) -> _Fitted:
    """On mean vectors, standardised over the training articles. The penalty falls until two in a row do not help."""
    lengths = np.diff(articles.offsets)
    shares = np.repeat(1 / np.maximum(lengths, 1), lengths).astype(np.float32)
    means = np.hstack([
        sparse.csr_array((shares, tokens, articles.offsets), (len(articles), len(table))) @ table
        for tokens, table in zip(articles.tokens, tables, strict=True)
    ])  # fmt: skip
    features = StandardScaler().fit(means[train]).transform(means)
    fits, curve = [], []
    for weights, intercepts in l1_path(features[train], labels[train], PENALTIES):
        fits.append((weights, intercepts))
        curve.append(best_threshold(features[held_out] @ weights + intercepts, labels[held_out])[1])
        if np.argmax(curve) < len(curve) - 2:
            break
    weights, intercepts = fits[best := int(np.argmax(curve))]
    return lambda chosen: features[chosen] @ weights + intercepts, {"held_out_f1": curve, "penalty": PENALTIES[best]}
