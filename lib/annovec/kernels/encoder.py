"""The loops around the matrix products of spaCy's convolutional encoder.

A layer multiplies each token's window, x[t-1], x[t] and x[t+1], by three matrices w0, w1 and w2. Winograd's F(2, 3)
gives the sums of two neighbouring windows, over the tokens a, b, c and d, from four products instead of six:

    m0 = (a - c) w0,    m1 = (b + c) (w0 + w1 + w2) / 2,    m2 = (c - b) (w0 - w1 + w2) / 2,    m3 = (d - b) w2

    a w0 + b w1 + c w2 = m0 + m1 + m2,    b w0 + c w1 + d w2 = m1 - m2 + m3
"""

import numpy as np

from annovec.kernels.jit import kernel


def winograd_weights(w0: np.ndarray, w1: np.ndarray, w2: np.ndarray) -> np.ndarray:
    return np.ascontiguousarray(np.stack([w0, (w0 + w1 + w2) / 2, (w0 - w1 + w2) / 2, w2]), np.float32)


@kernel
def winograd_inputs(rows: np.ndarray, inputs: np.ndarray) -> None:
    """Fill in the left sides of m0 to m3, for each pair of `rows` but the first row and the last."""
    for pair in range(inputs.shape[1]):
        a, b, c, d = rows[2 * pair], rows[2 * pair + 1], rows[2 * pair + 2], rows[2 * pair + 3]
        first, second, third, fourth = inputs[0, pair], inputs[1, pair], inputs[2, pair], inputs[3, pair]
        for at in range(len(a)):
            first[at], second[at] = a[at] - c[at], b[at] + c[at]
        for at in range(len(a)):
            third[at], fourth[at] = c[at] - b[at], d[at] - b[at]


@kernel
def finish_layer(products: np.ndarray, bias: np.ndarray, gain: np.ndarray, shift: np.ndarray, rows: np.ndarray) -> None:
    """Add to each of `rows` the layer's output: the largest of its pieces, normalised.

    `products` holds m0 to m3 for each pair of rows. They and `bias` have the pieces one after the other.
    """
    width = len(gain)
    sums, best = np.empty(len(bias), np.float32), np.empty(width, np.float32)
    for token in range(len(rows)):
        pair, odd, row = token // 2, token % 2, rows[token]
        outer, m1, m2, sign = products[3 * odd, pair], products[1, pair], products[2, pair], np.float32(1 - 2 * odd)
        for at in range(len(sums)):
            sums[at] = outer[at] + m1[at] + sign * m2[at] + bias[at]
        for at in range(width):
            best[at] = sums[at]
        for first in range(width, len(sums), width):
            piece = sums[first : first + width]
            for at in range(width):
                best[at] = piece[at] if piece[at] > best[at] else best[at]
        total = spread = np.float32(0)
        for at in range(width):
            total += best[at]
        mean = total / np.float32(width)
        for at in range(width):
            spread += (best[at] - mean) * (best[at] - mean)
        scale = np.float32(1) / np.sqrt(spread / np.float32(width) + np.float32(1e-8))
        for at in range(width):
            row[at] += (best[at] - mean) * scale * gain[at] + shift[at]
