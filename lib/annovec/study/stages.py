"""The functions behind the expensive steps. This file imports little, because all that it imports is in their keys."""

from typing import Any

import numpy as np

from annovec.text.corpus import Corpus
from annovec.text.sentences import Numbering, Sentences
from annovec.vectors.vocabulary import Vocabulary


def fit(model: Any, data: Any, seed: int) -> Any:
    """On one thread, so that a report does not depend on the number of cores. The grid is what runs in parallel."""
    return model.fit(data, seed=seed, threads=1)


def sentences(corpus: Corpus, entities: bool = False, stop_words: bool = False) -> Sentences:
    text = corpus.sentences(entities, stop_words=stop_words)
    return Sentences(text.vocabulary, text.tokens, text.offsets)


def tag_sentences(corpus: Corpus) -> Sentences:
    """The text with each token replaced by its tag."""
    text, tags = corpus.sentences(stop_words=True), Numbering(lambda tag: f"pos/{tag}")
    tokens = text.select(lambda shard: tags(shard.read("tokens", ["tag"])["tag"]))
    return Sentences(Vocabulary.of(tags.keys, np.bincount(tokens, minlength=len(tags.keys))), tokens, text.offsets)
