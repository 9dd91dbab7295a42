"""The convolution of Kim (2014), its gradient and Adam's step.

A filter of width `w` has `w` taps, each as long as an input vector `x`. Its response at position `p` of an article is

    c[p] = sum over k < w of tap[k] · x[p - k]

with `x` zero outside the article, and its feature is the largest `c[p]`. Two facts save most of the arithmetic. The
product `tap · x` depends on the token and not on its place, so it is taken once for each distinct token of a batch.
And only the position of the maximum has a gradient.

Taps are the rows of one matrix, ordered by width, then by `k`, then by filter. Article `a` is the tokens from
`offsets[a]` up to `offsets[a + 1]`.
"""

import numpy as np

from annovec.kernels.jit import kernel

BETA1, BETA2, EPSILON = 0.9, 0.999, 1e-8


@kernel
def max_over_time(
    products: np.ndarray, tokens: np.ndarray, offsets: np.ndarray, widths: np.ndarray, maps: int
) -> tuple[np.ndarray, np.ndarray]:
    """Each filter's largest response in each article, and its position. An empty article gives minus infinity.

    `tokens[table, t]` is the row of `products` that holds the product of every tap with that table's part of `x[t]`.
    """
    articles = len(offsets) - 1
    largest = np.full((articles, len(widths) * maps), -np.inf, np.float32)
    positions = np.zeros(largest.shape, np.int32)
    responses = np.empty((np.diff(offsets).max() + widths.max()) * maps, np.float32)
    for article in range(articles):
        start, length = offsets[article], offsets[article + 1] - offsets[article]
        first_tap = 0
        for group, width in enumerate(widths):
            responses[: (length + width) * maps] = 0
            for t in range(length):
                reached = responses[t * maps : (t + width) * maps]  # c[t + k] for every k and filter
                for table in range(len(tokens)):
                    product = products[tokens[table, start + t], first_tap : first_tap + width * maps]
                    for at in range(len(reached)):
                        reached[at] += product[at]  # c[t + k] += tap[k] · x[t]
            best = largest[article, group * maps : (group + 1) * maps]
            where = positions[article, group * maps : (group + 1) * maps]
            for p in range(length + width - 1 if length else 0):
                response = responses[p * maps : (p + 1) * maps]
                for f in range(len(response)):
                    where[f] = np.int32(p) if response[f] > best[f] else where[f]
                    best[f] = max(best[f], response[f])  # the largest c[p] so far
            first_tap += width * maps
    return largest, positions


@kernel
def tap_tokens(positions: np.ndarray, offsets: np.ndarray, widths: np.ndarray, upstream: np.ndarray) -> tuple:
    """List the products `tap · x` that affect the loss, by tap, as arrays of tap, token position and gradient.

    `upstream[article, filter]` is the gradient of the largest response, which the ReLU often makes zero.
    """
    articles, maps = len(positions), positions.shape[1] // len(widths)
    most = articles * maps * widths.sum()
    taps, places, slopes = np.empty(most, np.int32), np.empty(most, np.int32), np.empty(most, np.float32)
    tap = found = 0
    for group, width in enumerate(widths):
        for k in range(width):
            for f in range(group * maps, (group + 1) * maps):
                for article in range(articles):
                    place = offsets[article] + positions[article, f] - k  # in the largest c[p], tap[k] meets x[p - k]
                    taps[found], places[found], slopes[found] = tap, place, upstream[article, f]
                    found += (upstream[article, f] != 0) & (offsets[article] <= place) & (place < offsets[article + 1])
                tap += 1
    return taps[:found], places[:found], slopes[:found]


@kernel
def add_rows(target: np.ndarray, to: np.ndarray, source: np.ndarray, of: np.ndarray, scales: np.ndarray) -> None:
    """`target[to[i]] += scales[i] * source[of[i]]`: the gradient of a dot product with respect to one of its sides."""
    for i in range(len(scales)):
        into, row, scale = target[to[i]], source[of[i]], scales[i]
        for d in range(len(row)):
            into[d] += scale * row[d]


@kernel
def adam(
    values: np.ndarray, moments: np.ndarray, rows: np.ndarray, gradient: np.ndarray, rate: float, step: int
) -> None:
    """Algorithm 1 of Kingma and Ba (2015) on `values[rows]`. `moments[row]` holds the first and the second moment."""
    beta1, beta2, epsilon, one = np.float32(BETA1), np.float32(BETA2), np.float32(EPSILON), np.float32(1)
    size, unbias = np.float32(rate / (1 - BETA1**step)), np.float32(1 / (1 - BETA2**step))
    tiny = np.float32(1e-30)  # a moment that decayed into the subnormal numbers would slow every later step
    for at, row in enumerate(rows):
        value, m, v, g = values[row], moments[row, 0], moments[row, 1], gradient[at]
        for d in range(len(g)):
            m[d] = beta1 * m[d] + (one - beta1) * g[d] + tiny
            v[d] = beta2 * v[d] + (one - beta2) * g[d] * g[d] + tiny
            # value -= rate · m̂ / (√v̂ + ε), where m̂ = m / (1 - β1^step) and v̂ = v / (1 - β2^step).
            value[d] -= size * m[d] / (np.sqrt(unbias * v[d]) + epsilon)
