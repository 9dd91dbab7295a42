"""Window counts with 1/distance decay: the linear bag of words of GloVe and attr2vec."""

from collections.abc import Iterable, Sequence
from functools import partial

import numpy as np

from annovec.counts.attributes import Attributes
from annovec.counts.bands import Band, band_edges, room
from annovec.counts.rows import Counts, collect
from annovec.io.spill import Piece, Scratch
from annovec.kernels import tally
from annovec.runtime import checks
from annovec.text.sentences import Sentences, as_sentences


def window_counts(
    sentences: Sentences | Iterable[Sequence[str]],
    attributes: Sequence[str] = (),
    *,
    window: int = 10,
    min_count: int = 5,
    min_weight: float = 0.0,
    threads: int | None = None,
) -> Counts:
    """Count each pair of words within `window` of each other in a sentence, at 1/distance.

    `attributes` names any of "pos", "entity", "entity_kind", "year" and the documents' columns. Each combination of
    their values makes its own row. Words rarer than `min_count` are dropped before distances are taken, and rows under
    `min_weight` after.
    """
    check_count_settings(window, min_count, min_weight)
    if threads is not None:
        checks.whole("threads", threads)
    text = as_sentences(sentences)
    classes = Attributes.read(text, attributes)
    vocabulary, new_rows = text.frequent(max(min_count, 1))
    with Scratch() as scratch:
        _, bands = window_bands(text, new_rows, 1 / np.arange(1, window + 1), classes, scratch)
        return collect(bands, vocabulary, classes, min_weight, threads)


def check_count_settings(window: int, min_count: int, min_weight: float) -> None:
    checks.whole("window", window, most=1000)
    checks.whole("min_count", min_count, least=0)
    checks.number("min_weight", min_weight, zero=True)


def window_bands(
    text: Sentences, new_rows: np.ndarray, decay: np.ndarray, classes: Attributes, scratch: Scratch
) -> tuple[list[tuple[int, int]], list[Band]]:
    """The ranges of `new_rows`, and the band of each. A pair's weights are added in the order of the text."""
    words = np.empty(len(text.tokens) + 1, np.int32)
    offsets = tally.renumber(text.tokens, text.offsets, new_rows, words)
    words, size = words[: offsets[-1]], len(classes.token_sets)
    word_class = classes.token_class[(new_rows >= 0)[text.tokens]] if size > 1 else np.zeros(1, np.int32)
    seen = np.zeros(int(new_rows.max()) + 1, np.int64)
    np.add.at(seen, words, 1)
    # A word has no more rows than neighbours, nor more than one for each earlier word and context.
    neighbours = min(2 * len(decay), int(np.diff(offsets).max())) * seen
    bounds = np.minimum(neighbours, np.arange(1.0, len(seen) + 1) * size**2 * len(classes.document_sets))
    edges = band_edges(bounds + seen)
    shelf = scratch.shelf(np.inf if room(len(edges)) else 0)  # The workers of a cluster read the text from files.
    arrays = shelf.keep(words, offsets, word_class, classes.sentence_class)
    return edges, [
        partial(_count_band, arrays, size, first, seen[first:stop], decay.copy(), int(bounds[first:stop].sum()))
        for first, stop in edges
    ]


def _count_band(
    arrays: tuple[Piece, ...], size: int, first: int, seen: np.ndarray, decay: np.ndarray, most: int
) -> tally.Rows:
    # Allocate with NumPy, which unlike Numba asks for huge pages. Pages that are never written take no memory.
    out = tally.empty_rows.py_func(most + 1)
    return tally.count_windows(tally.Text(*map(np.asarray, arrays)), size, first, seen, decay, out)
