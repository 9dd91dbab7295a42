"""A stored corpus: documents, tokens and mentions in Parquet shards, and a manifest that names them."""

import json
import sys
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from annovec.io.files import PathLike, atomic, expanded, read_json, write_text
from annovec.io.hashing import digest
from annovec.runtime import checks
from annovec.runtime.errors import DamagedCorpusError, InputError
from annovec.text.concordance import Concordancer
from annovec.text.selection import as_mask, queried
from annovec.text.sentences import CorpusSentences, Numbering, mention_of_tokens
from annovec.vectors.summary import summary_html
from annovec.vectors.vocabulary import Vocabulary

FORMAT = 1
MANIFEST = "corpus.json"
_MEND = "Run annotate again to mend it."


@dataclass(frozen=True)
class Shard:
    """Consecutive documents of a corpus. Its tables number documents and tokens from 0."""

    folder: Path
    record: dict[str, Any]
    first_document: int
    chosen: np.ndarray | None = None
    """The stored documents that belong to the shard, if not all do."""

    def read(self, part: str, columns: list[str] | None = None) -> pa.Table:
        """The shard's "documents", "tokens" or "mentions"."""
        if part not in self.record:
            raise InputError(f"This corpus was only parsed, so it has no {part}. Use the annotated one.")
        if self.chosen is None:
            return read_stored(self.folder / self.record[part], columns)
        if part == "documents":
            return read_stored(self.folder / self.record[part], columns).take(self.chosen)
        table = read_stored(self.folder / self.record[part], columns and list({"document": 0} | dict.fromkeys(columns)))
        table = table.filter(np.isin(table["document"], self.chosen))
        numbers = {"document": np.searchsorted(self.chosen, table["document"])}
        if places := {"first", "stop"}.intersection(table.column_names):
            owners = read_stored(self.folder / self.record["tokens"], ["document"])["document"]
            before = np.append(0, np.cumsum(np.isin(owners, self.chosen)))
            numbers |= {name: before[table[name].to_numpy()] for name in places}
        for name, values in numbers.items():
            table = table.set_column(table.column_names.index(name), name, pa.array(values, table[name].type))
        return table.select(columns or table.column_names)


def read_stored(path: Path, columns: list[str] | None = None) -> pa.Table:
    try:
        with pq.ParquetFile(path, page_checksum_verification=True) as file:
            return file.read(columns, use_threads=False).combine_chunks()
    except (OSError, pa.ArrowException) as error:
        raise DamagedCorpusError(f"{path} is missing or damaged. {_MEND}") from error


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


def _narrowed(whole: list[Shard], members: np.ndarray) -> list[Shard]:
    parts = []
    for shard in whole:
        first, stop = np.searchsorted(members, [shard.first_document, shard.first_document + shard.record["size"]])
        if first < stop:
            record = shard.record | {"size": int(stop - first)}
            parts.append(Shard(shard.folder, record, int(first), members[first:stop] - shard.first_document))
    return parts


class Corpus:
    """Annotated documents in a folder. Make one with `annotate`; sentences, counts and the graph are views of it."""

    def __init__(self, folder: Path, manifest: dict[str, Any], part: "tuple[Corpus, np.ndarray] | None" = None) -> None:
        self.folder, self._manifest, self._part = folder, manifest, part
        self._shards = shards_of(folder, manifest["shards"])
        if part:
            self._shards = _narrowed(self._shards, part[1])

    @classmethod
    def open(cls, folder: PathLike) -> "Corpus":
        path = expanded(folder).resolve()
        try:
            manifest = read_json(path / MANIFEST, _MEND)
            version = manifest["format"]
        except (OSError, KeyError, TypeError):
            raise InputError(f"{path} holds no finished corpus. Make or finish one with annotate.") from None
        if version > FORMAT:
            raise InputError(f"{path} has corpus format {version}, and this annovec reads {FORMAT}. Upgrade annovec.")
        for name in _files(manifest):
            read_stored(path / name, [])  # This reads only the file's end, which a cut file lacks.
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

    def where(self, condition: Any) -> "Corpus":
        """The documents that meet a pandas query, or that a Boolean mask marks. Nothing is parsed or copied."""
        if isinstance(query := condition, str):
            caller = sys._getframe(1)
            table = self.documents() if "text" in query else attributes(self)
            condition = queried(table, query, {**caller.f_globals, **caller.f_locals})
        if not (mask := as_mask(condition, len(self))).any():
            raise InputError("No document meets the condition. Look at corpus.documents() for how values are spelt.")
        whole, members = origin(self)
        return Corpus(self.folder, self._manifest, (whole, members[mask]))

    def concordance(self, name: str, near: str | None = None, k: int | None = 10) -> pd.DataFrame:
        """Sentences that have a name, a word or a phrase, as document, left, text and right.

        With `near`, they have that too. `k` of them are spread over the documents, and None gives all.
        """
        checks.whole("k", 1 if k is None else k)
        lines = concordancer(self)
        hits = lines.find(name)
        hits = hits.take(np.isin(lines.documents(hits), origin(self)[1]))
        hits = hits if near is None else lines.beside(hits, lines.find(near))
        return lines.quote(hits if k is None or k >= len(hits.first) else lines.sample(hits, k))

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
        table = read_stored(self.folder / self._manifest["entities"])
        if not self._part:
            return table
        keys = pa.concat_tables(shard.read("mentions", ["key"]) for shard in self._shards)["key"].to_pandas()
        counts = keys.value_counts().reindex(table["key"].to_pylist(), fill_value=0).to_numpy()
        table = table.set_column(table.column_names.index("count"), "count", pa.array(counts, table["count"].type))
        return table.take(np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)])

    @cached_property
    def _attributes(self) -> pd.DataFrame:
        columns = self._shards[0].read("documents").column_names
        return self.documents([name for name in columns if name not in ("text", "spans")])

    @cached_property
    def _concordancer(self) -> Concordancer:
        return Concordancer(self._shards, self._entity_vocabulary)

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

    def __reduce__(self) -> tuple[Any, ...]:
        return Corpus, (self.folder, self._manifest, self._part)

    def __repr__(self) -> str:
        return f"<{self._title()}>"

    def _repr_html_(self) -> str:
        return summary_html(self._title(), self._entity_vocabulary)


def shards(corpus: Corpus) -> list[Shard]:
    if not isinstance(corpus, Corpus):
        raise InputError(f"Expected a Corpus, not a {type(corpus).__name__}. Make one with annotate.")
    return corpus._shards


def origin(corpus: Corpus) -> tuple[Corpus, np.ndarray]:
    """The stored corpus that this one is all or part of, and the numbers that its documents have there."""
    shards(corpus)
    return corpus._part or (corpus, np.arange(len(corpus)))


def attributes(corpus: Corpus) -> pd.DataFrame:
    """The documents without their text and spans. They are read once."""
    whole, members = origin(corpus)
    return whole._attributes.iloc[members].reset_index(drop=True)


def concordancer(corpus: Corpus) -> Concordancer:
    """That of the whole stored corpus, so that a name means the same in every part. It is built once."""
    return origin(corpus)[0]._concordancer


def content_key(corpus: Corpus) -> str:
    """A key for the corpus's content. Its files are named by hashes of their content, so the names are enough."""
    members = [corpus._part[1].tolist()] if corpus._part else []
    return digest(corpus._manifest["shards"], corpus._manifest["entities"], *members)


def _files(manifest: dict[str, Any]) -> list[str]:
    parts = ("documents", "tokens", "mentions")
    return [manifest["entities"], *(shard[part] for shard in manifest["shards"] for part in parts)]


def unused_files(folder: Path) -> list[Path]:
    """What earlier runs left in a corpus's folder. Files newer than the corpus stay: an `annotate` is not finished."""
    manifest, published = read_json(folder / MANIFEST, _MEND), (folder / MANIFEST).stat().st_mtime
    if manifest["format"] > FORMAT:
        return []
    used = {folder / name for name in _files(manifest)}
    parts = ("documents", "tokens", "mentions", "entities", "aliases", "drafts", "links")
    ours = (path for part in parts for path in (folder / part).glob("[0-9a-f]" * 24 + ".*"))
    return [path for path in ours if path not in used and path.stat().st_mtime <= published]


def publish(folder: Path, records: list[dict[str, Any]], entities: str, provenance: dict[str, Any]) -> Corpus:
    """Make these files the folder's corpus, in one atomic step. Until then the earlier corpus stays whole."""
    manifest = {"format": FORMAT, "provenance": provenance, "entities": entities, "shards": records}
    write_text(folder / MANIFEST, json.dumps(manifest, indent=1))
    return Corpus(folder, manifest)
