"""Negative sampling: the step that skip-gram, CBOW, DeepWalk and VERSE share.

For a source vector x, its target y and noise vectors n_1 ... n_K, the loss is

    L = -log σ(s) - weight Σ_k log σ(-s_k),    where s = x·y - shift and s_k = x·n_k - noise_shift.

With the slopes g = rate σ(-s) and g_k = -rate weight σ(s_k), one step of gradient descent on L is

    x += g y + Σ_k g_k n_k,    y += g x,    n_k += g_k x.

With no shifts L is equation 4 of Mikolov et al. (arXiv:1310.4546), and with them VERSE's noise-contrastive estimate
(Tsitsulin et al., arXiv:1803.04742). Every pair is scored against all K noise vectors. Up to 64 pairs share one draw
of them, after Ji et al. (arXiv:1604.04661), so that far fewer rows have to be read from memory.
"""

from typing import Any, NamedTuple

import numpy as np

from annovec.kernels.jit import kernel
from annovec.kernels.random import advance, below, choose
from annovec.kernels.simd import LANES, add, dot, dots, exp, lane, load, log, prefetch, store, table

SOURCES, TARGETS, NOISE = 0, LANES, 2 * LANES
"""A batch is one array of row numbers. These are the offsets of its sources, targets and noise vectors."""
_SHARING = 4
"""How many consecutive batches share one draw of noise. Noise rows are the ones that miss the cache."""
_FACTORS = 8
"""How many noise terms share a logarithm. Their product overflows only once their loss has passed 88."""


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
    """A column for each pair. Row k holds x·n_k and then g_k in its place; the last row holds x·y and then g."""
    used: np.ndarray
    """Row n is n ones and then zeros: the mask for a batch of n pairs."""
    batches: np.ndarray


def scratch(dim: int, negatives: int) -> Scratch:
    used = table(LANES + 1, LANES)
    used["row"] = np.tri(LANES + 1, LANES, -1)
    return Scratch(table(LANES, dim), table(negatives + 1, LANES), used, np.zeros((2, NOISE + negatives), np.int64))


@kernel
def scaled_sigmoid(scale: Any, z: Any) -> Any:
    """scale · σ(z) for each number of a row. The scale is applied before the division, which fixes the rounding."""
    odds = exp(z)
    return scale * odds / (1 + odds)


@kernel
def softplus(z: Any) -> Any:
    """log(1 + e^z), which equals -log σ(-z), for each number of a row."""
    return log(1 + exp(z))


@kernel
def contrast(inputs: np.ndarray, outputs: np.ndarray, work: Scratch, turn: int, size: int, step: Step) -> float:
    """Take one step on the `size` pairs of `work.batches[turn]`, and return the sum of their losses L.

    The pairs' source vectors x must be in `work.sources`. The rows of the next batch are prefetched along the way.
    """
    sources, slopes, batches = work.sources, work.slopes, work.batches
    negatives, coming = len(slopes) - 1, 1 - turn
    used = load(work.used, size)

    # 1. The dot products x·y and x·n_k.
    for pair in range(size):
        slopes[negatives]["row"][pair] = dot(load(sources, pair), load(outputs, batches[turn, TARGETS + pair]))
    for k in range(negatives):
        if batches[coming, NOISE + k] != batches[turn, NOISE + k]:
            prefetch(outputs, batches[coming, NOISE + k])
        store(slopes, k, dots(load(outputs, batches[turn, NOISE + k]), sources))

    # 2. The loss and the slopes, for all pairs at once: each value here is a row with one number for each pair.
    minus_s = step.shift - load(slopes, negatives)
    loss = softplus(minus_s)  # -log σ(s)
    g = scaled_sigmoid(step.rate * used, minus_s)  # rate σ(-s)
    store(slopes, negatives, g)
    product = 0 * used + 1
    for k in range(negatives):
        s_k = load(slopes, k) - step.noise_shift
        product *= 1 + exp(s_k)  # 1 / σ(-s_k). One logarithm serves several of these.
        if k % _FACTORS == _FACTORS - 1 or k == negatives - 1:
            loss, product = loss + step.weight * log(product), 0 * used + 1  # -weight Σ log σ(-s_k)
        g_k = scaled_sigmoid(-step.rate * step.weight * used, s_k)  # -rate weight σ(s_k)
        store(slopes, k, g_k)

    # 3. The sources' step: x += g y + Σ_k g_k n_k.
    # Two pairs are done together, so that each n_k is loaded once for both. An odd last pair is its own partner.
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

    # 4. The targets' step: y += g x. `sources` still holds each x as it was before step 3.
    for pair in range(size):
        prefetch(inputs, batches[coming, SOURCES + pair])
        add(outputs, batches[turn, TARGETS + pair], lane(slopes, negatives, pair) * load(sources, pair))

    # 5. The noise vectors' step: n_k += g_k x, summed over the pairs. Two noise vectors are done together.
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
    return dot(loss, used)  # L, summed over the pairs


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
    """Train CBOW. The source is the mean of a window's other words, and each gets its whole step, as in word2vec.

    `windows` holds the words, and a (start, centre, stop) for each example. `changes` is a scratch table of 16 rows.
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
