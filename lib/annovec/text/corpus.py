"""A stored corpus: documents, tokens and mentions in Parquet shards, and a manifest that names them."""

import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from annovec.display import summary_html
from annovec.errors import InputError
from annovec.files import PathLike, write_text
from annovec.fingerprint import digest
from annovec.keys import Vocabulary
from annovec.text.sentences import CorpusSentences

FORMAT = 1
MANIFEST = "corpus.json"


@dataclass(frozen=True)
class Shard:
    """Consecutive documents of a corpus. Its tables number documents, sentences and tokens from 0."""

    folder: Path
    record: dict[str, Any]
    first_document: int

    def read(self, part: str, columns: list[str] | None = None) -> pa.Table:
        """The shard's "documents", "tokens" or "mentions"."""
        return _read(self.folder / self.record[part], columns)


def _read(path: Path, columns: list[str] | None = None) -> pa.Table:
    try:
        with pq.ParquetFile(path) as file:
            return file.read(columns, use_threads=False).combine_chunks()
    except (OSError, pa.ArrowException) as error:
        raise InputError(f"{path} is missing or damaged. Delete it, and run annotate again.") from error


def shards_of(folder: Path, records: list[dict[str, Any]]) -> list[Shard]:
    firsts = np.cumsum([0, *(record["size"] for record in records)]).tolist()
    return [Shard(folder, record, first) for record, first in zip(records, firsts, strict=False)]


class Corpus:
    """Annotated documents in a folder. Make one with `annotate`; sentences, counts and the graph are views of it."""

    def __init__(self, folder: Path, manifest: dict[str, Any]) -> None:
        self.folder = folder
        self._manifest = manifest
        self._shards = shards_of(folder, manifest["shards"])

    @classmethod
    def open(cls, folder: PathLike) -> "Corpus":
        path = Path(folder).expanduser().resolve()
        try:
            manifest = json.loads((path / MANIFEST).read_text(encoding="utf-8"))
            version = manifest["format"]
        except (OSError, ValueError, KeyError, TypeError):
            raise InputError(f"{path} holds no finished corpus. Make or finish one with annotate.") from None
        if version > FORMAT:
            raise InputError(f"{path} has corpus format {version}, and this annovec reads {FORMAT}. Upgrade annovec.")
        return cls(path, manifest)

    @property
    def provenance(self) -> dict[str, Any]:
        """The versions and settings that made the corpus."""
        return dict(self._manifest["provenance"])

    def __len__(self) -> int:
        return sum(shard.record["size"] for shard in self._shards)

    def documents(self, columns: list[str] | None = None) -> pd.DataFrame:
        """The documents, or only some of their columns."""
        parts = [shard.read("documents", columns) for shard in self._shards]
        return pa.concat_tables(parts, promote_options="permissive").to_pandas()

    def entities(self) -> pd.DataFrame:
        """One row for each entity, commonest first: key, kind, label, count, aliases."""
        return _read(self.folder / self._manifest["entities"]).to_pandas()

    def mentions(self) -> pd.DataFrame:
        """One row for each mention: the document's id, character offsets, text, kind, key and label."""
        parts = []
        for shard in self._shards:
            table = shard.read("mentions", ["document", "start", "end", "text", "kind", "key"])
            ids = shard.read("documents", ["id"])["id"].take(table["document"])
            parts.append(table.set_column(0, "document", ids))
        mentions = pa.concat_tables(parts, promote_options="permissive").to_pandas()
        return mentions.assign(label=mentions["key"].map(self.entities().set_index("key")["label"]))

    def sentences(self, entities: bool = False, *, stop_words: bool = False) -> CorpusSentences:
        """Sentences of normalised words.

        With `entities`, each mention is one token, its entity's key. Stop word classes, numbers and punctuation are
        left out unless `stop_words` is true.
        """
        return CorpusSentences.read(self._shards, self._entity_vocabulary if entities else None, stop_words)

    @cached_property
    def _entity_vocabulary(self) -> Vocabulary:
        table = _read(self.folder / self._manifest["entities"]).to_pydict()
        aliases = dict(zip(table["key"], table["aliases"], strict=True))
        return Vocabulary(table["key"], table["kind"], table["label"], np.array(table["count"], np.int64), aliases)

    def _title(self) -> str:
        tokens = sum(pq.read_metadata(self.folder / shard.record["tokens"]).num_rows for shard in self._shards)
        return f"Corpus of {len(self):,} documents, {tokens:,} tokens and {len(self._entity_vocabulary):,} entities"

    def __repr__(self) -> str:
        return f"<{self._title()}>"

    def _repr_html_(self) -> str:
        return summary_html(self._title(), self._entity_vocabulary)


def shards(corpus: Corpus) -> list[Shard]:
    if not isinstance(corpus, Corpus):
        raise InputError(f"Expected a Corpus, not a {type(corpus).__name__}. Make one with annotate.")
    return corpus._shards


def content_key(corpus: Corpus, *, mentions: bool = True) -> str:
    """A key for the corpus, or for its documents and tokens alone. Files are named by content, so names suffice."""
    parts = ["documents", "tokens", "mentions"] if mentions else ["documents", "tokens"]
    names = [shard.record[part] for shard in corpus._shards for part in parts]
    return digest(names, corpus._manifest["entities"] if mentions else None)


def publish(folder: Path, records: list[dict[str, Any]], entities: str, provenance: dict[str, Any]) -> Corpus:
    """Make these files the folder's corpus, in one atomic step. Until then the earlier corpus stays whole."""
    manifest = {"format": FORMAT, "provenance": provenance, "entities": entities, "shards": records}
    write_text(folder / MANIFEST, json.dumps(manifest, indent=1))
    return Corpus(folder, manifest)
