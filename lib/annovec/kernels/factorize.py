"""Weighted least squares on log counts: GloVe, and attr2vec's factorization machine (Petroni et al. 2018, §3.2-3.3).

Both minimise ½ f(y) (score - log y)² with AdaGrad as Stanford's GloVe does it, so the same learning rates work. A
vector's AdaGrad sum starts at 1 and adds its squared *steps* (rate times gradient). A bias uses no learning rate.
"""

from typing import NamedTuple

import numpy as np

from annovec.kernels.jit import kernel
from annovec.kernels.random import advance, below
from annovec.kernels.simd import descend, dot, load, prefetch, rsqrt, store

CELL = np.dtype([("left", "i4"), ("right", "i4"), ("context", "i4"), ("target", "f4"), ("weight", "f4")])
"""One row of the data: two variables, the number of its set of attributes, log y and f(y)."""
_AHEAD = 6


class Factors(NamedTuple):
    vectors: np.ndarray
    squares: np.ndarray
    biases: np.ndarray
    """Column 0 is the bias, and column 1 its sum of squares."""


class Contexts(NamedTuple):
    """Set c of attributes is `variables[offsets[c]:offsets[c + 1]]`, with these `values`."""

    offsets: np.ndarray
    variables: np.ndarray
    values: np.ndarray


@kernel
def glove(words: Factors, contexts: Factors, cells: np.ndarray, spans: np.ndarray, rate: np.float32) -> float:
    """Train on the cells in each (start, stop) of `spans`, with score = b_i + b_j + f_i·f_j.

    Returns Σ f(y) (score - log y)².
    """
    left_vectors, left_squares, left_biases = words
    right_vectors, right_squares, right_biases = contexts
    loss, fetched = 0.0, -1
    for span in range(len(spans)):
        at, stop = spans[span, 0], spans[span, 1]
        while at < stop:
            # The cells of one word i follow each other, so its rows stay in registers until the word changes.
            i = np.uint64(cells[at].left)
            left, squares = load(left_vectors, i), load(left_squares, i)
            bias, bias_squares = left_biases[i, 0], left_biases[i, 1]
            while at < stop and cells[np.uint64(at)].left == np.int64(i):
                cell, later = cells[np.uint64(at)], cells[np.uint64(min(at + _AHEAD, len(cells) - 1))]
                if later.left != fetched:
                    fetched = later.left
                    prefetch(left_vectors, fetched)
                    prefetch(left_squares, fetched)
                prefetch(right_vectors, later.right)
                prefetch(right_squares, later.right)
                j = np.uint64(cell.right)
                right = load(right_vectors, j)
                miss = dot(left, right) + (bias + right_biases[j, 0] - cell.target)  # score - log y
                slope = cell.weight * miss  # the derivative of ½ f(y) (score - log y)² by the score
                loss += slope * miss

                # The gradient is slope · f_j for f_i, slope · f_i for f_j, and slope for each bias.
                descend(right_vectors, right_squares, j, rate * slope * left)
                step = rate * slope * right
                left, squares = left - step * rsqrt(squares), squares + step * step
                bias, bias_squares = bias - slope / np.sqrt(bias_squares), bias_squares + slope * slope
                right_biases[j, 0] -= slope / np.sqrt(right_biases[j, 1])
                right_biases[j, 1] += slope * slope
                at += 1
            store(left_vectors, i, left)
            store(left_squares, i, squares)
            left_biases[i, 0], left_biases[i, 1] = bias, bias_squares
    return loss


@kernel
def machine(
    factors: Factors, contexts: Contexts, shift: int, cells: np.ndarray, spans: np.ndarray, rate: np.float32
) -> float:
    """As `glove`, but with score = Σ x_v b_v + Σ_{u<v} x_u x_v f_u·f_v, computed in time linear in the variables.

    Attribute v lives in row v + `shift`, which lets each thread train its own copy.
    """
    vectors, squares, biases = factors
    offsets, variables, values = contexts
    most = 2 + (offsets[1:] - offsets[:-1]).max()
    rows, xs = np.empty(most, np.uint64), np.ones(most, np.float32)
    loss = 0.0
    for span in range(len(spans)):
        for at in range(spans[span, 0], spans[span, 1]):
            cell, later = cells[np.uint64(at)], cells[np.uint64(min(at + _AHEAD, len(cells) - 1))]
            prefetch(vectors, later.left)
            prefetch(vectors, later.right)
            prefetch(squares, later.left)
            prefetch(squares, later.right)
            rows[0], rows[1], count = cell.left, cell.right, 2
            for entry in range(offsets[cell.context], offsets[cell.context + 1]):
                rows[count], xs[count] = variables[entry] + shift, values[entry]
                count += 1

            # `total` is Σ x_u f_u over the variables before v, so one dot product gives all of v's pairs with u < v.
            total, score = load(vectors, rows[0]), biases[rows[0], 0]
            for v in range(1, count):
                vector = load(vectors, rows[v])
                score += xs[v] * (biases[rows[v], 0] + dot(total, vector))
                total += xs[v] * vector
            miss = score - cell.target  # score - log y
            loss += cell.weight * miss * miss

            # With slope = f(y) (score - log y) x_v, the gradient is slope · Σ_{u≠v} x_u f_u for f_v, and slope for b_v.
            for v in range(count):
                row, slope = rows[v], cell.weight * miss * xs[v]
                descend(vectors, squares, row, rate * slope * (total - xs[v] * load(vectors, row)))
                biases[row, 0] -= slope / np.sqrt(biases[row, 1])
                biases[row, 1] += slope * slope
    return loss


@kernel
def arrange(columns: tuple, part_size: int, turn: np.ndarray, cells: np.ndarray) -> np.ndarray:
    """Fill `cells` from their five columns, block after block, and return where each starts. Weight 0 is left out.

    The block of parts a and b comes `turn[a, b]`-th. Within a block the cells keep their order, so those of one word
    follow each other while its row is in the cache. Variable v moves to row `v % parts * part_size + v // parts`, so
    each part is one stretch of memory.
    """
    left, right, context, target, weight = columns
    parts = len(turn)
    part = (np.arange(parts * part_size) % parts).astype(np.uint32)
    row = (part * part_size + np.arange(parts * part_size) // parts).astype(np.int32)
    starts = np.zeros(parts * parts + 1, np.int64)
    for at in range(len(left)):
        starts[turn[part[np.uint32(left[at])], part[np.uint32(right[at])]] + np.uint32(1)] += weight[at] > 0
    starts = np.cumsum(starts)
    places = starts.astype(np.uint64)
    for at in range(len(left)):
        if weight[at] > 0:
            i, j = np.uint32(left[at]), np.uint32(right[at])
            block = turn[part[i], part[j]]
            cell = cells[places[block]]
            cell.left, cell.right, cell.context = row[i], row[j], context[at]
            cell.target, cell.weight = target[at], weight[at]
            places[block] += np.uint64(1)
    return starts


@kernel
def shuffle_blocks(cells: np.ndarray, starts: np.ndarray, state: np.uint64) -> None:
    spare = np.empty(1, CELL)
    for block in range(len(starts) - 1):
        for at in range(starts[block] + 1, starts[block + 1]):
            state, bits = advance(state)
            other = starts[block] + below(bits, at + 1 - starts[block])
            spare[0] = cells[at]
            cells[at] = cells[other]
            cells[other] = spare[0]
