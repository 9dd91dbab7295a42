"""Training examples for negative sampling: windows of text, edges and walks of a graph, and their split by block."""

from typing import NamedTuple

import numpy as np

from annovec.kernels.jit import kernel
from annovec.kernels.random import advance, below, choose, low_bits
from annovec.kernels.simd import prefetch


class Text(NamedTuple):
    tokens: np.ndarray
    offsets: np.ndarray
    rows: np.ndarray
    """Each token number's row in the model."""
    keep: np.ndarray
    """Each token number's chance to survive subsampling, times 2^32."""


@kernel
def sample_windows(text: Text, stretches: np.ndarray, window: int, state: np.uint64) -> tuple[np.ndarray, np.ndarray]:
    """Subsample the given ranges of sentences, and draw each word's window size from 1 to `window`, as in word2vec.

    Returns the words that are kept, and a (start, centre, stop) for each of them that has a neighbour.
    """
    tokens, offsets, rows, keep = text
    most = (offsets[stretches[:, 1]] - offsets[stretches[:, 0]]).sum()
    words, spans = np.empty(most + 1, np.int32), np.empty((most, 3), np.int32)
    end = count = 0
    for stretch in range(len(stretches)):
        for sentence in range(stretches[stretch, 0], stretches[stretch, 1]):
            begin = end
            for at in range(offsets[sentence], offsets[sentence + 1]):
                state, bits = advance(state)
                words[end] = rows[tokens[at]]
                end += low_bits(bits) < keep[tokens[at]]
            if end - begin < 2:
                continue
            for centre in range(begin, end):
                state, bits = advance(state)
                reach = 1 + below(bits, window)
                spans[count, 0] = max(begin, centre - reach)
                spans[count, 1] = centre
                spans[count, 2] = min(end, centre + reach + 1)
                count += 1
    return words[:end], spans[:count]


@kernel
def window_pairs(words: np.ndarray, spans: np.ndarray) -> np.ndarray:
    """A (neighbour, centre) pair for each neighbour in each window."""
    pairs = np.empty(((spans[:, 2] - spans[:, 0] - 1).sum() + 1, 2), np.int32)
    count = np.uint64(0)
    for span in range(len(spans)):
        centre = spans[span, 1]
        for at in range(spans[span, 0], spans[span, 2]):
            pairs[count, 0], pairs[count, 1] = words[np.uint64(at)], words[np.uint64(centre)]
            count += np.uint64(at != centre)
    return pairs[:-1]


@kernel
def walk(offsets: np.ndarray, edges: np.ndarray, walks: np.ndarray, state: np.uint64) -> None:
    """Fill in walks whose first column is given. `edges` holds an alias table of neighbours for each node.

    All walks take one step before any takes the next, so that their cache misses overlap.
    """
    chosen, draws = np.empty(256, np.uint64), np.empty(256, np.uint64)
    for first in range(0, len(walks), 256):
        size = min(256, len(walks) - first)
        for step in range(1, walks.shape[1]):
            for at in range(size):
                node = np.uint64(walks[first + at, step - 1])
                state, draws[at] = advance(state)
                chosen[at] = offsets[node] + below(draws[at], offsets[node + np.uint64(1)] - offsets[node])
                prefetch(edges, chosen[at])
            for at in range(size):
                walks[first + at, step] = choose(edges[chosen[at]], draws[at])


@kernel
def block_sizes(pairs: np.ndarray, part_of: np.ndarray, parts: int) -> np.ndarray:
    """How many pairs fall in each block. Block `a * parts + b` has sources in part a and targets in part b."""
    sizes = np.zeros(parts * parts, np.int64)
    for at in range(len(pairs)):
        sizes[np.uint64(part_of[np.uint64(pairs[at, 0])] * parts + part_of[np.uint64(pairs[at, 1])])] += 1
    return sizes


@kernel
def sort_into_blocks(pairs: np.ndarray, part_of: np.ndarray, parts: int, places: np.ndarray, out: np.ndarray) -> None:
    """Copy each pair to the next free place of its block in `out`."""
    places = places.copy()
    for at in range(len(pairs)):
        source, target = pairs[at, 0], pairs[at, 1]
        block = np.uint64(part_of[np.uint64(source)] * parts + part_of[np.uint64(target)])
        place = np.uint64(places[block])
        out[place, 0], out[place, 1] = source, target
        places[block] += 1
