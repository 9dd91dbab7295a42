"""What the evaluators share: a named or given test set, how its words are looked up, and one model or several."""

import os
from collections.abc import Callable, Mapping, Sequence
from typing import TypeAlias

import numpy as np
import pandas as pd

from annovec.io.files import PathLike, expanded, missing
from annovec.runtime.errors import InputError
from annovec.vectors.embeddings import Embeddings

TestSet: TypeAlias = PathLike | pd.DataFrame


def load(
    given: TestSet, names: Sequence[str], named: Callable[[str], pd.DataFrame], read: Callable[[TestSet], pd.DataFrame]
) -> pd.DataFrame:
    if isinstance(given, str):
        by_lower_case = {name.lower(): name for name in names}
        if given.lower() in by_lower_case:
            return named(by_lower_case[given.lower()])
        if not os.path.exists(expanded(given)):
            raise InputError(
                f"{given!r} is neither a file nor a known test set. {missing(given)} Known: {', '.join(names)}."
            )
    return read(given).reset_index(drop=True)


def reading(vectors: Embeddings, word: str) -> int | None:
    """The row that a test's word means. Most sets are in lower case, so such a word means its commonest reading."""
    if not word.islower():
        return vectors.find(word)
    return max(vectors.matches(word), key=lambda row: vectors.vocabulary.counts[row], default=None)


def rows_of(vectors: Embeddings, words: pd.DataFrame) -> np.ndarray:
    """The `reading` of each cell, or -1."""
    rows = {word: reading(vectors, word) for word in set(words.to_numpy().flat)}
    return words.map(lambda word: -1 if rows[word] is None else rows[word]).to_numpy(np.int64)


def everyone(vectors: Embeddings, shared_with: Sequence[Embeddings] | Mapping[str, Embeddings]) -> list[Embeddings]:
    models = [vectors, *(shared_with.values() if isinstance(shared_with, Mapping) else shared_with)]
    if wrong := [model for model in models if not isinstance(model, Embeddings)]:
        raise InputError(f"Expected Embeddings, not a {type(wrong[0]).__name__}. Wrap them: Embeddings(keys, matrix).")
    return models


def coverage(found: int, total: int, scorable: bool, score: str) -> str:
    return f"<{score if scorable else 'not scorable'}, {found:,} of {total:,} items known>"
