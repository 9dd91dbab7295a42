"""attr2vec without blocks, threads or vector code: the yardstick for the real trainer's loss."""

import numpy as np

from annovec.counts.rows import Counts
from annovec.kernels.jit import kernel
from annovec.models.attr2vec import FIRST_BIAS_SQUARES, Attr2Vec, first_squares


def naive_loss(model: Attr2Vec, counts: Counts, seed: int) -> float:
    """The mean loss of a row in the last epoch, with the rows in a new random order each time."""
    rng, size = np.random.default_rng(seed), len(counts.vocabulary)
    vectors = ((rng.random((size, model.dim)) - 0.5) / model.dim).astype(np.float32)
    state = vectors, np.ones_like(vectors), np.zeros(size), np.ones(size)
    state[1][counts.paired :] = first_squares(counts)[:, None]
    state[3][counts.paired :] = FIRST_BIAS_SQUARES
    weights = np.minimum(1, (counts.count / model.x_max) ** model.alpha)
    rows = counts.left, counts.right, counts.context, np.log(counts.count), weights
    usable = np.flatnonzero(counts.left != counts.right)
    for _ in range(model.epochs):
        loss = _epoch(state, rows, tuple(counts.contexts), rng.permutation(usable), model.learning_rate)
    return loss / len(usable)


@kernel
def _epoch(state: tuple, rows: tuple, contexts: tuple, order: np.ndarray, rate: float) -> float:
    vectors, squares, biases, bias_squares = state
    left, right, context, targets, weights = rows
    offsets, attributes, values = contexts
    loss, total = 0.0, np.empty(vectors.shape[1], np.float32)
    for row in order:
        terms = [(left[row], np.float32(1)), (right[row], np.float32(1))]
        for entry in range(offsets[context[row]], offsets[context[row] + 1]):
            terms.append((attributes[entry], values[entry]))
        total[:], miss = 0, np.float64(-targets[row])
        for v, x in terms:
            with_earlier = np.float32(0)
            for d in range(len(total)):
                with_earlier += total[d] * vectors[v, d]
                total[d] += x * vectors[v, d]
            miss += x * (biases[v] + with_earlier)
        loss += weights[row] * miss**2
        for v, x in terms:
            slope = weights[row] * miss * x
            for d in range(len(total)):
                step = np.float32(rate * slope) * (total[d] - x * vectors[v, d])
                vectors[v, d] -= step / np.sqrt(squares[v, d])
                squares[v, d] += step * step
            biases[v] -= slope / np.sqrt(bias_squares[v])
            bias_squares[v] += slope**2
    return loss
