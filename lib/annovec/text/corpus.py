"""A stored corpus: documents, tokens and mentions in Parquet shards, and a manifest that names them."""

import json
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from annovec.io.files import PathLike, atomic, write_text
from annovec.io.hashing import digest
from annovec.runtime import checks
from annovec.runtime.errors import DamagedCorpusError, InputError
from annovec.text.sentences import CorpusSentences, Numbering, mention_of_tokens
from annovec.vectors.summary import summary_html
from annovec.vectors.vocabulary import Vocabulary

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
        if part not in self.record:
            raise InputError(f"This corpus was only parsed, so it has no {part}. Use the annotated one.")
        return read_stored(self.folder / self.record[part], columns)


def read_stored(path: Path, columns: list[str] | None = None) -> pa.Table:
    try:
        with pq.ParquetFile(path, page_checksum_verification=True) as file:
            return file.read(columns, use_threads=False).combine_chunks()
    except (OSError, pa.ArrowException) as error:
        raise DamagedCorpusError(f"{path} is missing or damaged. Run annotate again to mend it.") from error


def intact(path: Path) -> bool:
    """Whether a stored table is there and can be read whole."""
    try:
        read_stored(path)
    except DamagedCorpusError:
        return False
    return True


def write_table(table: pa.Table, path: Path) -> None:
    with atomic(path) as scratch:
        pq.write_table(table, scratch, compression="zstd", write_page_checksum=True)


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
        return self._entity_table().to_pandas()

    def mentions(self) -> pd.DataFrame:
        """One row for each mention: the document's id, character offsets, text, kind, key and label."""
        parts = []
        for shard in self._shards:
            table = shard.read("mentions", ["document", "start", "end", "text", "kind", "key"])
            ids = shard.read("documents", ["id"])["id"].take(table["document"])
            parts.append(table.set_column(0, "document", ids))
        mentions = pa.concat_tables(parts, promote_options="permissive").to_pandas()
        return mentions.assign(label=mentions["key"].map(self.entities().set_index("key")["label"]))

    def tags(self, kind: str = "pos") -> CorpusSentences:
        """`sentences(stop_words=True)` with each word replaced by its "pos" tag or by its "entity_kind"."""
        checks.one_of("kind", kind, ["pos", "entity_kind"])
        text, numbering = self.sentences(stop_words=True), Numbering(lambda value: f"{kind}/{value}")

        def column(shard: Shard) -> np.ndarray:
            tags = shard.read("tokens", ["tag"])["tag"]
            if kind == "pos":
                return numbering(tags)
            mentions = shard.read("mentions", ["first", "stop", "kind"])
            numbers = np.append(numbering(mentions["kind"]), numbering.number("none")).astype(np.int32)
            return numbers[mention_of_tokens(mentions, len(tags))]

        tokens = text.select(column)
        counts = np.bincount(tokens, minlength=len(numbering.keys))
        return replace(text, vocabulary=Vocabulary.of(numbering.keys, counts, kind), tokens=tokens)

    def sentences(self, entities: bool = False, *, stop_words: bool = False) -> CorpusSentences:
        """Sentences of normalised words.

        With `entities`, each mention is one token, its entity's key. Stop word classes, numbers and punctuation are
        left out unless `stop_words` is true.
        """
        return CorpusSentences.read(self._shards, self._entity_vocabulary if entities else None, stop_words)

    def _entity_table(self) -> pa.Table:
        if not self._manifest["entities"]:
            raise InputError("This corpus was only parsed, so it has no entities. Use the annotated one.")
        return read_stored(self.folder / self._manifest["entities"])

    @cached_property
    def _entity_vocabulary(self) -> Vocabulary:
        table = self._entity_table().to_pydict()
        aliases = dict(zip(table["key"], table["aliases"], strict=True))
        return Vocabulary(table["key"], table["kind"], table["label"], np.array(table["count"], np.int64), aliases)

    @property
    def tokens(self) -> int:
        """The number of tokens."""
        return sum(len(shard.read("tokens", ["begins"])) for shard in self._shards)

    def _title(self) -> str:
        entities = len(self._entity_vocabulary) if self._manifest["entities"] else 0
        return f"Corpus of {len(self):,} documents, {self.tokens:,} tokens and {entities:,} entities"

    def __repr__(self) -> str:
        return f"<{self._title()}>"

    def _repr_html_(self) -> str:
        return summary_html(self._title(), self._entity_vocabulary)


def shards(corpus: Corpus) -> list[Shard]:
    if not isinstance(corpus, Corpus):
        raise InputError(f"Expected a Corpus, not a {type(corpus).__name__}. Make one with annotate.")
    return corpus._shards


def content_key(corpus: Corpus) -> str:
    """A key for the corpus's content. Its files are named by hashes of their content, so the names are enough."""
    return digest(corpus._manifest["shards"], corpus._manifest["entities"])


def publish(folder: Path, records: list[dict[str, Any]], entities: str, provenance: dict[str, Any]) -> Corpus:
    """Make these files the folder's corpus, in one atomic step. Until then the earlier corpus stays whole."""
    manifest = {"format": FORMAT, "provenance": provenance, "entities": entities, "shards": records}
    write_text(folder / MANIFEST, json.dumps(manifest, indent=1))
    return Corpus(folder, manifest)
