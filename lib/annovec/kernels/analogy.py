"""The search behind analogy questions."""

import numpy as np

from annovec.kernels.jit import kernel


@kernel
def best_rivals(cosines: np.ndarray, words: np.ndarray, columns: np.ndarray, own: np.ndarray) -> np.ndarray:
    """Question q scores candidate c as cosines[b, c] - cosines[a, c] + cosines[x, c], where (a, b, x) = words[q].

    `columns[q]` holds the candidate number of each of the question's four words, or -1. The score of the fourth, the
    answer, is written to `own[q]`. Returns each question's best score among the other candidates.
    """
    best, scores = np.empty(len(words), np.float32), np.empty(cosines.shape[1], np.float32)
    bits = scores.view(np.int32)
    for question in range(len(words)):
        a, b, x = cosines[words[question, 0]], cosines[words[question, 1]], cosines[words[question, 2]]
        for candidate in range(len(scores)):
            scores[candidate] = b[candidate] - a[candidate] + x[candidate] + np.float32(4)
        if columns[question, 3] >= 0:
            own[question] = scores[columns[question, 3]]
        for column in columns[question]:
            if column >= 0:
                scores[column] = 0
        # The 4 made every score positive. Positive floats order as their bits do, and an integer maximum vectorises.
        top = np.int32(0)
        for candidate in range(len(bits)):
            top = max(top, bits[candidate])
        bits[0] = top
        best[question] = scores[0]
    return best
