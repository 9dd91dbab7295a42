"""Negative sampling: the step that skip-gram, CBOW, DeepWalk and VERSE share.

For a source vector x, its target y and noise vectors n_1 ... n_K, the step descends

    -log σ(x·y - shift) - weight Σ_k log σ(-(x·n_k - noise_shift)).

With no shifts this is equation 4 of Mikolov et al. (arXiv:1310.4546), and with them VERSE's noise-contrastive
estimate (Tsitsulin et al., arXiv:1803.04742). Every pair meets all K noise vectors. Up to 64 pairs share one draw of
them, after Ji et al. (arXiv:1604.04661), which turns memory traffic into arithmetic.
"""

from typing import NamedTuple

import numpy as np

from annovec.kernels.jit import kernel
from annovec.kernels.random import advance, below, choose
from annovec.kernels.simd import LANES, add, dot, dots, exp, lane, load, log, prefetch, store, table

SOURCES, TARGETS, NOISE = 0, LANES, 2 * LANES
"""Where each kind of row number starts in a batch."""
_SHARING = 4
"""Batches in a row that keep one draw of noise. Its rows are the ones that miss the cache."""


class Step(NamedTuple):
    rate: float
    size: int
    """Pairs in a batch, at most 16."""
    weight: float = 1.0
    shift: float = 0.0
    noise_shift: float = 0.0


class Scratch(NamedTuple):
    """One thread's working memory."""

    sources: np.ndarray
    slopes: np.ndarray
    """Row k has, for each pair, the step towards noise vector k. The last row has the step towards the target."""
    used: np.ndarray
    """Row n is n ones and then zeros."""
    batches: np.ndarray


def scratch(dim: int, negatives: int) -> Scratch:
    used = table(LANES + 1, LANES)
    used["row"] = np.tri(LANES + 1, LANES, -1)
    return Scratch(table(LANES, dim), table(negatives + 1, LANES), used, np.zeros((2, NOISE + negatives), np.int64))


@kernel
def contrast(inputs: np.ndarray, outputs: np.ndarray, work: Scratch, turn: int, size: int, step: Step) -> float:
    """Train on batch `turn`, whose source vectors are in `work.sources`, and prefetch the other. Return the loss."""
    sources, slopes, batches = work.sources, work.slopes, work.batches
    negatives, coming = len(slopes) - 1, 1 - turn
    used = load(work.used, size)

    for pair in range(size):
        slopes[negatives]["row"][pair] = dot(load(sources, pair), load(outputs, batches[turn, TARGETS + pair]))
    for k in range(negatives):
        prefetch(outputs, batches[coming, NOISE + k])
        store(slopes, k, dots(load(outputs, batches[turn, NOISE + k]), sources))

    odds = exp(step.shift - load(slopes, negatives))
    loss = log(1 + odds)
    store(slopes, negatives, step.rate * used * odds / (1 + odds))
    for k in range(negatives):
        odds = exp(load(slopes, k) - step.noise_shift)
        loss += step.weight * log(1 + odds)
        store(slopes, k, -step.rate * step.weight * used * odds / (1 + odds))

    # Rows move two at a time, so that each row that is read serves two sums. An odd one out is its own partner.
    for pair in range(0, size, 2):
        partner = min(pair + 1, size - 1)
        prefetch(outputs, batches[coming, TARGETS + pair])
        prefetch(outputs, batches[coming, TARGETS + partner])
        first = lane(slopes, negatives, pair) * load(outputs, batches[turn, TARGETS + pair])
        second = lane(slopes, negatives, partner) * load(outputs, batches[turn, TARGETS + partner])
        for k in range(negatives):
            noise = load(outputs, batches[turn, NOISE + k])
            first += lane(slopes, k, pair) * noise
            second += lane(slopes, k, partner) * noise
        add(inputs, batches[turn, SOURCES + pair], first)
        if partner != pair:
            add(inputs, batches[turn, SOURCES + partner], second)
    for pair in range(size):
        prefetch(inputs, batches[coming, SOURCES + pair])
        add(outputs, batches[turn, TARGETS + pair], lane(slopes, negatives, pair) * load(sources, pair))
    for k in range(0, negatives, 2):
        partner, source = min(k + 1, negatives - 1), load(sources, 0)
        first, second = lane(slopes, k, 0) * source, lane(slopes, partner, 0) * source
        for pair in range(1, size):
            source = load(sources, pair)
            first += lane(slopes, k, pair) * source
            second += lane(slopes, partner, pair) * source
        add(outputs, batches[turn, NOISE + k], first)
        if partner != k:
            add(outputs, batches[turn, NOISE + partner], second)
    return dot(loss, used)


@kernel
def draw_noise(batches: np.ndarray, turn: int, noise: np.ndarray, state: np.uint64) -> np.uint64:
    for at in range(NOISE, batches.shape[1]):
        state, bits = advance(state)
        batches[turn, at] = choose(noise[below(bits, len(noise))], bits)
    return state


@kernel
def train_pairs(
    inputs: np.ndarray, outputs: np.ndarray, pairs: np.ndarray, noise: np.ndarray, work: Scratch, step: Step,
    state: np.uint64,
) -> float:  # fmt: skip
    """Train once on each (source, target) row of `pairs`, and return the summed loss.

    A batch takes its pairs from far-apart places in the list, so that a word seldom meets the same noise twice.
    """
    batches, stride = work.batches, -(-len(pairs) // step.size)
    loss, size = 0.0, 0
    for batch in range(stride + 1):
        turn, coming_size = batch % 2, 0
        if batch < stride:
            for at in range(batch, len(pairs), stride):
                batches[1 - turn, SOURCES + coming_size] = pairs[at, 0]
                batches[1 - turn, TARGETS + coming_size] = pairs[at, 1]
                coming_size += 1
            if batch % _SHARING == 0:
                state = draw_noise(batches, 1 - turn, noise, state)
            else:
                for at in range(NOISE, batches.shape[1]):
                    batches[1 - turn, at] = batches[turn, at]
        if size:
            for pair in range(size):
                store(work.sources, pair, load(inputs, batches[turn, SOURCES + pair]))
            loss += contrast(inputs, outputs, work, turn, size, step)
        size = coming_size
    return loss


@kernel
def train_bags(
    inputs: np.ndarray, outputs: np.ndarray, changes: np.ndarray, windows: tuple[np.ndarray, np.ndarray],
    noise: np.ndarray, work: Scratch, step: Step, state: np.uint64,
) -> float:  # fmt: skip
    """CBOW: the source is the mean of a window's other words, and each of them takes its whole step, as in word2vec.

    `windows` is the words and a (start, centre, stop) for each example. `changes` is a table of 16 rows.
    """
    words, spans = windows
    batches, loss = work.batches, 0.0
    for pair in range(LANES):
        batches[:, SOURCES + pair] = pair
    state = draw_noise(batches, 0, noise, state)
    for batch, first in enumerate(range(0, len(spans), step.size)):
        turn, size = batch % 2, min(step.size, len(spans) - first)
        state = draw_noise(batches, 1 - turn, noise, state)
        for pair in range(size):
            start, centre, stop = spans[first + pair, 0], spans[first + pair, 1], spans[first + pair, 2]
            upcoming = words[spans[min(first + size + pair, len(spans) - 1), 1]]
            prefetch(inputs, upcoming)
            batches[turn, TARGETS + pair], batches[1 - turn, TARGETS + pair] = words[centre], upcoming
            total = -1 * load(inputs, words[centre])
            for at in range(start, stop):
                total += load(inputs, words[at])
            store(work.sources, pair, total * (1 / (stop - start - 1)))
            store(changes, pair, 0 * total)
        loss += contrast(changes, outputs, work, turn, size, step)
        for pair in range(size):
            change = load(changes, pair)
            for at in range(spans[first + pair, 0], spans[first + pair, 2]):
                if at != spans[first + pair, 1]:
                    add(inputs, words[at], change)
    return loss
