"""One set of vectors on every item of several test sets. A report stores these, and computes its tables from them."""

import zlib
from typing import Any

import numpy as np
import pandas as pd

from annovec.datasets import benchmarks
from annovec.evaluate import analogies, categories, set_files, sets, word_pairs
from annovec.vectors.embeddings import Embeddings, unit_rows
from annovec.vectors.vocabulary import ENTITY_KINDS

Tables = dict[str, pd.DataFrame]
FORMULAS = ("b-a+x", "a-b+x")


def read_pairs(given: sets.TestSet) -> pd.DataFrame:
    return sets.load(given, benchmarks.SIMILARITY, benchmarks.word_pairs, set_files.read_pairs)


def read_questions(given: sets.TestSet) -> pd.DataFrame:
    return sets.load(given, benchmarks.ANALOGY, benchmarks.questions, set_files.read_questions)


def read_categories(given: sets.TestSet) -> pd.DataFrame:
    names = benchmarks.CATEGORIES + benchmarks.OUR_CATEGORIES
    return sets.load(given, names, benchmarks.categories, set_files.read_categories)


def ratings(tables: Tables) -> dict[str, np.ndarray]:
    return {name: table["score"].to_numpy() for name, table in tables.items()}


def question_facts(tables: Tables) -> dict[str, pd.DataFrame]:
    """For each question: whether its answer is a place, and a number for each of its two pairs, in either order."""

    def numbers(pairs: pd.DataFrame) -> list[int]:
        return [zlib.crc32("\t".join(sorted(pair)).encode()) for pair in pairs.to_numpy()]

    return {
        name: pd.DataFrame({"place": table["section"].isin(benchmarks.LOCATION_SECTIONS).to_numpy()}).assign(
            first=numbers(table[["a", "b"]]), second=numbers(table[["x", "y"]])
        )
        for name, table in tables.items()
    }


def classes(tables: Tables) -> dict[str, np.ndarray]:
    return {name: table["category"].to_numpy(str) for name, table in tables.items()}


def has_entities(vectors: Embeddings) -> bool:
    return not set(ENTITY_KINDS).isdisjoint(vectors.vocabulary.kinds)


def cosines(vectors: Embeddings, tables: Tables) -> dict[str, Any]:
    """The cosine of each pair, or NaN where a word is unknown."""
    found = {name: word_pairs.cosines(vectors, table).astype(np.float32) for name, table in tables.items()}
    return {"items": found, "entities": has_entities(vectors)}


def answers(vectors: Embeddings, tables: Tables) -> dict[str, Any]:
    """By (formula, variant, set): 1 for a right answer, 0 for a wrong one, and NaN for an unknown word."""
    found = {}
    for name, questions in tables.items():
        rows = analogies.question_rows(vectors, questions)
        known = (rows >= 0).all(axis=1)
        for formula in FORMULAS:
            both = analogies.answer(vectors, rows[known], as_printed=formula == "a-b+x")
            for variant, right in zip(("normal", "typed"), both, strict=True):
                found[formula, variant, name] = correct = np.full(len(rows), np.nan, np.float16)
                correct[known] = right
    return {"items": found, "entities": has_entities(vectors)}


def item_vectors(vectors: Embeddings, tables: Tables) -> dict[str, Any]:
    """The unit vector of each item, or NaN. Half precision keeps the stored results small."""
    found = {name: unit_rows(categories.item_vectors(vectors, table)) for name, table in tables.items()}
    return {"items": {name: rows.astype(np.float16) for name, rows in found.items()}, "entities": has_entities(vectors)}


def clusters(truth: dict[str, np.ndarray], matrices: dict[str, np.ndarray], seed: int) -> dict[tuple[str, str], Any]:
    """Cluster what `item_vectors` gave, by each algorithm and for each set."""
    return {
        (short, name): categories.cluster(pd.DataFrame({"category": truth[name]}), matrix.astype(np.float32), way, seed)
        for name, matrix in matrices.items()
        for way, short in zip(categories.ALGORITHMS, ("k-means", "AC"), strict=True)
    }
