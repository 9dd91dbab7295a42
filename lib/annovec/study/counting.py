"""Counts straight from a corpus, as one step: attributes need sentences that still know their corpus."""

from typing import Any

from annovec.counts.rows import Counts
from annovec.counts.window import window_counts
from annovec.text.corpus import Corpus


def corpus_counts(
    corpus: Corpus, attributes: tuple[str, ...] = (), entities: bool = False, stop_words: bool = False, **settings: Any
) -> Counts:
    return window_counts(corpus.sentences(entities, stop_words=stop_words), attributes, **settings)
