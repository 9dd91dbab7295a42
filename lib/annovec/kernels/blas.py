"""The two routines of BLAS that spaCy's parser calls at every transition, on a few short rows, as C functions."""

from typing import Any

import numpy as np
from numba.core.types import CPointer, float32, intc, void

from annovec.kernels.jit import callback

_ARRAY = CPointer(float32), intc
"""The first number, and the step from one row or number to the next."""


@callback(void(intc, intc, intc, intc, intc, float32, *_ARRAY, *_ARRAY, float32, *_ARRAY))
def sgemm(
    flip_a: int, flip_b: int, m: int, n: int, k: int, alpha: Any, a: Any, a_step: int, b: Any, b_step: int, beta: Any,
    c: Any, c_step: int,
) -> None:  # fmt: skip
    """c = alpha a b + beta c, for matrices stored by row. A flip says that a or b is stored transposed."""
    a_down, a_across = (1, a_step) if flip_a else (a_step, 1)
    b_down, b_across = (1, b_step) if flip_b else (b_step, 1)
    for i in range(m):
        for j in range(n):
            total, row, column = np.float32(0), i * a_down, j * b_across
            if a_across == 1 and b_down == 1:  # The parser's case, apart so that it vectorises.
                for at in range(k):
                    total += a[row + at] * b[column + at]
            else:
                for at in range(k):
                    total += a[row + at * a_across] * b[column + at * b_down]
            c[i * c_step + j] = alpha * total + (beta * c[i * c_step + j] if beta else np.float32(0))


@callback(void(intc, float32, *_ARRAY, *_ARRAY))
def saxpy(n: int, alpha: Any, x: Any, x_step: int, y: Any, y_step: int) -> None:
    """y += alpha x."""
    if x_step == 1 and y_step == 1:
        for at in range(n):
            y[at] += alpha * x[at]
    else:
        for at in range(n):
            y[at * y_step] += alpha * x[at * x_step]
