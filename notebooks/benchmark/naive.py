"""attr2vec without blocks, threads or vector code: the yardstick for the real trainer's loss."""

import numpy as np
from scipy import sparse
from scipy.sparse import linalg

from annovec.counts.rows import Counts
from annovec.kernels.jit import kernel
from annovec.models.attr2vec import FIRST_BIAS_SQUARES, Attr2Vec, first_squares


def vector_loss(model: Attr2Vec, counts: Counts, vectors: np.ndarray) -> float:
    """The mean loss of a row with these finished vectors, and the biases that suit them best.

    The loss that a trainer reports as it goes can flatter it: it falls when like rows follow each other.
    """
    (offsets, variables, values), size = counts.contexts, len(counts.vocabulary)
    usable = np.flatnonzero(counts.left != counts.right)
    one = sparse.eye_array(size, dtype=np.float32, format="csr")
    attributes = sparse.csr_array((values, variables, offsets), (len(offsets) - 1, size))
    x = one[counts.left[usable]] + one[counts.right[usable]] + attributes[counts.context[usable]]
    sums = [((x[first : first + 20_000] @ vectors) ** 2).sum(axis=1) for first in range(0, len(usable), 20_000)]
    left_over = np.log(counts.count[usable]) - (np.concatenate(sums) - x.power(2) @ (vectors**2).sum(axis=1)) / 2
    roots = np.minimum(1, counts.count[usable] / model.x_max).astype(float) ** (model.alpha / 2)
    weighted = sparse.diags_array(roots) @ x
    weighted = weighted @ sparse.diags_array(1 / np.maximum(linalg.norm(weighted, axis=0), 1e-9))
    return float(linalg.lsqr(weighted, roots * left_over, atol=1e-5, btol=1e-5)[3] ** 2 / len(usable))


def naive_vectors(model: Attr2Vec, counts: Counts, seed: int) -> np.ndarray:
    """Train with the rows in a new random order in each epoch."""
    rng, size = np.random.default_rng(seed), len(counts.vocabulary)
    vectors = ((rng.random((size, model.dim)) - 0.5) / model.dim).astype(np.float32)
    state = vectors, np.ones_like(vectors), np.zeros(size), np.ones(size)
    state[1][counts.paired :] = first_squares(counts)[:, None]
    state[3][counts.paired :] = FIRST_BIAS_SQUARES
    weights = np.minimum(1, (counts.count / model.x_max) ** model.alpha)
    rows = counts.left, counts.right, counts.context, np.log(counts.count), weights
    usable = np.flatnonzero(counts.left != counts.right)
    for _ in range(model.epochs):
        _epoch(state, rows, tuple(counts.contexts), rng.permutation(usable), model.learning_rate)
    return vectors


@kernel
def _epoch(state: tuple, rows: tuple, contexts: tuple, order: np.ndarray, rate: float) -> None:
    vectors, squares, biases, bias_squares = state
    left, right, context, targets, weights = rows
    offsets, attributes, values = contexts
    total = np.empty(vectors.shape[1], np.float32)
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
        for v, x in terms:
            slope = weights[row] * miss * x
            for d in range(len(total)):
                step = np.float32(rate * slope) * (total[d] - x * vectors[v, d])
                vectors[v, d] -= step / np.sqrt(squares[v, d])
                squares[v, d] += step * step
            biases[v] -= slope / np.sqrt(bias_squares[v])
            bias_squares[v] += slope**2
