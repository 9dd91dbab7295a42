"""Steps that read a corpus themselves, since they need sentences that still know where they came from."""

from typing import Any

import numpy as np

from annovec.counts.rows import Counts
from annovec.counts.window import window_counts
from annovec.text.corpus import Corpus
from annovec.text.sentences import Sentences


def corpus_counts(
    corpus: Corpus, attributes: tuple[str, ...] = (), entities: bool = False, stop_words: bool = False, **settings: Any
) -> Counts:
    return window_counts(corpus.sentences(entities, stop_words=stop_words), attributes, **settings)


def whole_articles(corpus: Corpus) -> Sentences:
    """The raw text with each article as one sentence, so that windows reach across full stops."""
    text = corpus.sentences()
    starts = text.offsets[:-1][np.diff(text.documents, prepend=-1) > 0]
    return Sentences(text.vocabulary, text.tokens, np.append(starts, len(text.tokens)))
