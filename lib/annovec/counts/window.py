"""Window counts with 1/distance decay: the linear bag of words of GloVe and attr2vec."""

from collections.abc import Iterable, Sequence

import numpy as np

from annovec.counts.attributes import Attributes
from annovec.counts.rows import Counts, total
from annovec.kernels.tally import Rows, count_windows, empty_rows
from annovec.runtime import checks
from annovec.runtime.parallel import spread
from annovec.text.sentences import Sentences, as_sentences

SHARD_PAIRS = 40_000_000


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
    rows = pair_rows(text, new_rows, 1 / np.arange(1, window + 1), classes, threads)
    return classes.counts(vocabulary, rows, min_weight)


def check_count_settings(window: int, min_count: int, min_weight: float) -> None:
    checks.whole("window", window, most=1000)
    checks.whole("min_count", min_count, least=0)
    checks.number("min_weight", min_weight, zero=True)


def pair_rows(
    text: Sentences, new_rows: np.ndarray, decay: np.ndarray, classes: Attributes, threads: int | None
) -> Rows:
    """Count pairs shard by shard. The shards depend only on the text, so any number of threads gives the same sums."""
    jobs = []
    for first, stop in text.stretches(SHARD_PAIRS // min(len(decay), 20)):
        offsets = text.offsets[first : stop + 1]
        span = slice(offsets[0], offsets[-1])
        kinds = classes.token_class[span], classes.sentence_class[first:stop], len(classes.token_sets)
        jobs.append((text.tokens[span], offsets, new_rows, decay, kinds))
    return total(spread(_count_shard, jobs, "Counting", workers=threads, threads=True), int(new_rows.max()) + 1)


def _count_shard(
    tokens: np.ndarray, offsets: np.ndarray, new_rows: np.ndarray, decay: np.ndarray, kinds: tuple
) -> Rows:
    words = new_rows[tokens]
    kept = np.flatnonzero(words >= 0)
    token_class, sentence_class, size = kinds
    classes = token_class[kept] if size > 1 else np.empty(0, np.int32), sentence_class.copy(), size
    starts = np.searchsorted(kept, offsets - offsets[0])
    lengths = np.diff(starts)
    reach = np.minimum(lengths, len(decay))
    # Allocate with NumPy, which unlike Numba asks for huge pages. Pages that are never written take no memory.
    out = empty_rows.py_func(int((reach * lengths - reach * (reach + 1) // 2).sum()))
    return count_windows(words[kept], starts, int(new_rows.max()) + 1, decay.copy(), classes, out)
