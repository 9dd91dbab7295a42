"""A first look at an archive: its commonest names, the neighbours of one, and a map of many."""

from typing import Any

import numpy as np
import pandas as pd

from annovec.counts.graph import Graph
from annovec.evaluate.maps import project
from annovec.runtime.errors import InputError
from annovec.text.corpus import Corpus
from annovec.vectors.embeddings import Embeddings
from annovec.vectors.vocabulary import TERM


def subject(vectors: Embeddings, focus: str | None) -> str:
    """The key to take as an example: that of `focus`, or else the commonest name, or else the commonest word."""
    try:
        return vectors.key(focus) if focus else vectors.keys[next(iter(_named(vectors)), 0)]
    except KeyError as error:
        raise InputError(f"{error.args[0]} Set focus to one of those, or leave it out.") from None


def _named(vectors: Embeddings) -> np.ndarray:
    return np.flatnonzero(~np.isin(vectors.vocabulary.kinds, [TERM, "date"]))


def side_by_side(columns: dict[str, pd.Series]) -> pd.DataFrame:
    return pd.DataFrame({name: column.reset_index(drop=True) for name, column in columns.items()}).fillna("")


def commonest(corpus: Corpus, k: int = 10) -> pd.DataFrame:
    entities = corpus.entities()
    text = pd.Series(
        [f"{label} ({count:,})" for label, count in zip(entities["label"], entities["count"], strict=True)],
        dtype=object,
    )
    return side_by_side({str(kind): column[:k] for kind, column in text.groupby(entities["kind"], sort=False)})


def neighbours_by_kind(vectors: Embeddings, key: str, k: int = 10, rare: int = 5) -> pd.DataFrame:
    """A key that was seen once lies close to whatever stood beside it, so rare keys come only after the others."""
    seen, parts = dict(zip(vectors.keys, vectors.vocabulary.counts.tolist(), strict=True)), []
    for kind in dict.fromkeys(vectors.vocabulary.kinds):
        near = vectors.most_similar(key, len(vectors), kind)
        parts.append(near.sort_values("key", key=lambda keys: keys.map(seen) < rare, kind="stable")[:k])
    return pd.concat(parts)


def surroundings(graph: Graph, key: str, k: int = 16) -> Any:
    """The node with its `k` heaviest named neighbours, or failing those its terms, as a networkx graph."""
    near = graph.neighbours(key)
    return graph.to_networkx([key, *near.sort_values("kind", key=lambda kind: kind == TERM, kind="stable")["key"][:k]])


def entity_map(vectors: Embeddings, most: int = 500) -> pd.DataFrame:
    """t-SNE of the commonest names, or of the commonest keys where there are hardly any names."""
    rows = _named(vectors)[:most]
    rows = rows if len(rows) >= 3 else np.arange(min(most, len(vectors)))
    shown, (x, y) = vectors.vocabulary.take(rows), project(vectors.matrix[rows]).T
    return pd.DataFrame({"key": shown.keys, "label": shown.labels, "kind": shown.kinds, "x": x, "y": y})
