"""A corpus as a classifier reads it: each document's first tokens, as rows of one or more tables of vectors."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from annovec.models.cnn import Articles
from annovec.runtime import checks
from annovec.runtime.errors import InputError
from annovec.text.sentences import CorpusSentences
from annovec.vectors.vocabulary import TERM


def first_tokens(views: Sequence[CorpusSentences], most: int) -> tuple[Articles, list[list[str]]]:
    """The first `most` tokens of each document under each view, such as words and tags, and each view's keys."""
    checks.whole("The number of tokens", most)
    text = views[0]
    if any(len(view.tokens) != len(text.tokens) for view in views):
        raise InputError("The views must have the same tokens, as sentences(stop_words=True) and tags() do.")
    documents = np.repeat(text.documents, np.diff(text.offsets))
    starts = np.searchsorted(documents, np.arange(sum(shard.record["size"] for shard in text.shards) + 1))
    kept = np.arange(len(documents)) - starts[documents] < most
    rows, keys = [], []
    for view in views:  # Words that do not occur get no row. A set of tags is small, and stays whole.
        used = np.union1d(view.tokens[kept], np.flatnonzero(np.array(view.vocabulary.kinds) != TERM))
        rows.append(np.searchsorted(used, view.tokens[kept]))
        keys.append(view.vocabulary.take(used).keys)
    offsets = np.concatenate([[0], np.cumsum(np.minimum(np.diff(starts), most))])
    return Articles(np.stack(rows).astype(np.int32), offsets), keys


def mean_vectors(articles: Articles, tables: Sequence[np.ndarray]) -> np.ndarray:
    """For each article, the mean of its tokens' vectors in each table, side by side."""
    lengths = np.diff(articles.offsets)
    shares = np.repeat(1 / np.maximum(lengths, 1), lengths).astype(np.float32)
    return np.hstack([
        sparse.csr_array((shares, tokens, articles.offsets), (len(articles), len(table))) @ table
        for tokens, table in zip(articles.tokens, tables, strict=True)
    ])  # fmt: skip
