"""Merge the copies of a table that several threads have trained separately."""

import numpy as np

from annovec.kernels.jit import kernel
from annovec.kernels.simd import load, store


@kernel
def merge_copies(agreed: np.ndarray, copies: np.ndarray, weights: np.ndarray) -> None:
    """Add to `agreed` each copy's change, times `weights[copy, row]`, and reset the copies.

    `copies` is one table with the copies end to end. A row whose weights are all zero was not touched.
    """
    size = len(agreed)
    for row in range(size):
        before = after = load(agreed, row)
        touched = False
        for copy in range(len(weights)):
            if weights[copy, row]:
                after += weights[copy, row] * (load(copies, copy * size + row) - before)
                touched = True
        if touched:
            store(agreed, row, after)
            for copy in range(len(weights)):
                store(copies, copy * size + row, after)
