"""The your-corpus notebook: its parameters, and the steps from a user's file to vectors."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from annovec.counts.graph import Graph
from annovec.evaluate.maps import project
from annovec.io.files import data_home
from annovec.io.hashing import digest
from annovec.models.fusion import Fusion
from annovec.runtime import checks
from annovec.runtime.errors import InputError
from annovec.runtime.parallel import cores, use_cluster
from annovec.study.cache import Given, Step
from annovec.study.parameters import check_values, from_namespace
from annovec.text.annotate import annotate
from annovec.text.corpus import Corpus, shards
from annovec.text.documents import read_documents
from annovec.vectors.embeddings import Embeddings
from annovec.vectors.vocabulary import TERM

_SMALL = 200_000
"""In a corpus of fewer tokens, every word gets a vector."""
RARE = 5


@dataclass(frozen=True)
class Mine:
    """notebooks/your-corpus.ipynb explains each parameter."""

    corpus: str | None = None
    text: str | None = None
    date: str | bool | None = None
    id: str | bool | None = None
    spans: str | bool | None = None
    dayfirst: bool | None = None
    wiki_links: bool = False
    encoding: str = "utf-8"
    sheet: str | int | None = None
    pipeline: str = "en_core_web_sm"
    aliases: str | None = None
    folder: str | None = None
    focus: str | None = None
    dim: int = 100
    epochs: int | None = None
    min_count: int | None = None
    seed: int = 0
    threads: int | None = None
    scheduler: str | None = None

    def __post_init__(self) -> None:
        if not self.corpus:
            raise InputError("Name your documents: set the parameter corpus, as in `make mine CORPUS=news.csv`.")
        checks.whole("seed", self.seed, least=0)
        checks.whole("threads", 1 if self.threads is None else self.threads, most=1024)
        self.model(_SMALL)

    @classmethod
    def open(cls, namespace: dict[str, Any]) -> "Mine":
        check_values(cls, given := from_namespace(cls, namespace))
        use_cluster(given.get("scheduler"))
        return cls(**given)

    @property
    def name(self) -> str:
        """Of the report's folder."""
        return "mine-" + re.sub(r"[^\w-]+", "-", Path(str(self.corpus)).resolve().name.partition(".")[0])

    def documents(self) -> pd.DataFrame:
        options = ("text", "date", "id", "spans", "dayfirst", "wiki_links", "encoding", "sheet")
        return read_documents(Path(str(self.corpus)).expanduser(), **{name: getattr(self, name) for name in options})

    def annotate(self, documents: pd.DataFrame) -> Corpus:
        own = data_home() / "work" / "corpora" / f"{self.name}-{digest(str(Path(str(self.corpus)).resolve()))}"
        return annotate(documents, self.folder or own, self.aliases, pipeline=self.pipeline)

    def model(self, tokens: int) -> Fusion:
        """Unless told otherwise, a small corpus keeps its rare words and is read more often."""
        epochs = int(np.clip(30e6 / max(tokens, 1), 10, 100)) if self.epochs is None else self.epochs
        min_count = (1 if tokens < _SMALL else 3) if self.min_count is None else self.min_count
        return Fusion(self.dim, epochs, min_count=min_count)

    def train(self, corpus: Corpus) -> Embeddings:
        model = self.model(sum(len(shard.read("tokens", ["begins"])) for shard in shards(corpus)))
        return Step(_fit, model, Given.corpus(corpus), self.seed, self.threads or cores()).value

    def subject(self, vectors: Embeddings) -> str:
        """The key to take as an example: `focus`, or else the commonest name, or else the commonest word."""
        if self.focus:
            try:
                return vectors.key(self.focus)
            except KeyError as error:
                raise InputError(f"{error.args[0]} Set focus to one of those, or leave it out.") from None
        return vectors.keys[next(iter(_named(vectors)), 0)]


def _fit(model: Fusion, corpus: Corpus, seed: int, threads: int) -> Embeddings:
    return model.fit(corpus, seed, threads)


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


def neighbours_by_kind(vectors: Embeddings, key: str, k: int = 10) -> pd.DataFrame:
    """A key that was seen once lies close to whatever stood beside it, so rare keys come only after the others."""
    seen, parts = dict(zip(vectors.keys, vectors.vocabulary.counts.tolist(), strict=True)), []
    for kind in dict.fromkeys(vectors.vocabulary.kinds):
        near = vectors.most_similar(key, len(vectors), kind)
        parts.append(near.sort_values("key", key=lambda keys: keys.map(seen) < RARE, kind="stable")[:k])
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
