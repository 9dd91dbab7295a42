"""Analogies: a is to b as x is to which y?"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from annovec.datasets import benchmarks
from annovec.evaluate import set_files, sets
from annovec.vectors.embeddings import Embeddings

_BLOCK = 4096


@dataclass(frozen=True, repr=False, eq=False)
class Analogy:
    """The share of right answers among the `found` questions of `total`. `items.correct` is NaN for the others."""

    accuracy: float
    found: int
    total: int
    items: pd.DataFrame

    def __repr__(self) -> str:
        return sets.coverage(self.found, self.total, self.found > 0, f"accuracy {self.accuracy:.3f}")


def analogy(
    vectors: Embeddings,
    questions: sets.TestSet,
    *,
    typed: bool = False,
    as_printed: bool = False,
    locations: bool = False,
    shared_with: Sequence[Embeddings] = (),
) -> Analogy:
    """Answer with the nearest neighbour of b - a + x other than those three.

    `typed` admits only answers of the right one's kind. `as_printed` uses a - b + x, as the entity paper prints it.
    `locations` keeps the sections whose answers are places. A question counts if every model knows its four words.
    """
    table = sets.load(questions, benchmarks.ANALOGY, benchmarks.questions, set_files.read_questions)
    if locations:
        table = table[table["section"].isin(benchmarks.LOCATION_SECTIONS)].reset_index(drop=True)
    every = [question_rows(model, table) for model in sets.everyone(vectors, shared_with)]
    known = (np.array(every) >= 0).all(axis=(0, 2))
    correct = np.full(len(table), np.nan)
    correct[known] = answer(vectors, every[0][known], as_printed)[typed]
    accuracy = float(correct[known].mean()) if known.any() else math.nan
    return Analogy(accuracy, int(known.sum()), len(table), table.assign(correct=correct))


def question_rows(vectors: Embeddings, questions: pd.DataFrame) -> np.ndarray:
    return sets.rows_of(vectors, questions[["a", "b", "x", "y"]])


def answer(vectors: Embeddings, rows: np.ndarray, as_printed: bool) -> tuple[np.ndarray, np.ndarray]:
    """Whether each question is answered rightly: among all keys, and among the keys of the right kind.

    Questions share a few hundred words, so each word meets the vocabulary once, and a question adds three cosines.
    """
    from annovec.kernels.analogy import best_rivals

    a, b, x, y = rows.T
    asked = np.stack([b, a, x] if as_printed else [a, b, x], axis=1)
    words, places = np.unique(asked, return_inverse=True)
    unit, (kinds, names) = vectors.unit, pd.factorize(np.array(vectors.vocabulary.kinds))
    rivals = np.full((len(rows), len(names)), -np.inf, np.float32)
    own = np.full(len(rows), -np.inf, np.float32)
    for kind in np.unique(kinds[vectors.ranked]):
        members = np.flatnonzero((kinds == kind) & vectors.ranked)
        for block in np.split(members, range(_BLOCK, len(members), _BLOCK)):
            column = np.full(len(vectors), -1)
            column[block] = np.arange(len(block))
            best = best_rivals(unit[words] @ unit[block].T, places.reshape(-1, 3), column[rows], own)
            rivals[:, kind] = np.maximum(rivals[:, kind], best)
    own[(y[:, None] == asked).any(axis=1)] = -np.inf
    return own > rivals.max(axis=1), own > rivals[np.arange(len(rows)), kinds[y]]
