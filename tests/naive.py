"""Slow and obvious versions of the papers' equations. Nothing here imports annovec."""

from collections import Counter
from itertools import combinations

import numpy as np


def sigmoid(x):
    return 1 / (1 + np.exp(-x))


def gradient(function, point, step=1e-5):
    """By central differences."""
    found = np.zeros_like(point)
    for at in np.ndindex(point.shape):
        nudge = np.zeros_like(point)
        nudge[at] = step
        found[at] = (function(point + nudge) - function(point - nudge)) / (2 * step)
    return found


def contrast_loss(source, target, noise, weight=1.0, shift=0.0, noise_shift=0.0):
    negatives = sum(np.log(sigmoid(-(source @ vector - noise_shift))) for vector in noise)
    return -np.log(sigmoid(source @ target - shift)) - weight * negatives


def machine_score(vectors, biases, row):
    """Equation 4 of attr2vec, with each pair once. `row` maps variables to their values."""
    pairs = sum(row[u] * row[v] * vectors[u] @ vectors[v] for u, v in combinations(row, 2))
    return sum(value * biases[v] for v, value in row.items()) + pairs


def window_counts(sentences, window):
    counts = Counter()
    for sentence in sentences:
        for first, second in combinations(range(len(sentence)), 2):
            if second - first <= window:
                counts[tuple(sorted((sentence[first], sentence[second])))] += 1 / (second - first)
    return counts


def analogy(matrix, a, b, x, allowed):
    unit = matrix / np.linalg.norm(matrix, axis=1, keepdims=True)
    return max(
        (row for row in allowed if row not in (a, b, x)), key=lambda row: unit[row] @ (unit[b] - unit[a] + unit[x])
    )
