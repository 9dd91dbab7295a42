"""Store documents in shards that are named by their content, and parse the documents that are new."""

import hashlib
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from annovec.io.files import atomic, claim_folder
from annovec.io.hashing import digest
from annovec.runtime.fingerprint import code_digest
from annovec.runtime.parallel import spread
from annovec.text.cleaning import Stretches
from annovec.text.corpus import Corpus, intact, read_stored, write_table
from annovec.text.documents import read_documents
from annovec.text.parse import Marks, parse, pipeline_version
from annovec.text.reuse import Source, gather, sources_in

SHARD_CHARACTERS = 400_000
"""The usual size of a shard. It takes about five seconds to parse, which is what an interrupted worker loses."""


def parse_only(documents: pd.DataFrame, folder: Path) -> Corpus:
    """Parse documents into a corpus without entities. Models trained on it stay valid when the linker changes."""
    records = store_and_parse(read_documents(documents), home := claim_folder(folder, "corpus"), "en_core_web_sm", None)
    return Corpus(home, {"provenance": {}, "entities": None, "shards": records})


def store_and_parse(
    documents: pd.DataFrame, folder: Path, pipeline: str, workers: int | None, skipped: Sequence[Stretches] = ()
) -> list[dict]:
    """Return a record for each shard: its number of documents, and its `documents` and `tokens` files."""
    version, parser, texts = pipeline_version(pipeline), code_digest("annovec.text.parse"), list(documents["text"])
    kept = map(_like_markup, texts, documents.get("spans", [[]] * len(texts)))
    marks = list(zip(skipped or [[]] * len(texts), kept, strict=True))
    keys = [digest(text, marked, version, parser) for text, marked in zip(texts, marks, strict=True)]
    shards, missing = [], {}
    for part in _cuts(texts):
        stored = store_table(pa.Table.from_pandas(documents.iloc[part], preserve_index=False), folder, "documents")
        tokens = f"tokens/{digest(keys[part])}.parquet"
        if not intact(folder / tokens):
            missing[tokens] = stored, part
        shards.append({"size": part.stop - part.start, "documents": stored, "tokens": tokens})
    wanted = {key: len(text) for _, part in missing.values() for key, text in zip(keys[part], texts[part], strict=True)}
    known = sources_in(folder / "tokens", wanted)
    jobs = [
        (folder / stored, folder / tokens, pipeline, version, keys[part], marks[part], [*map(known.get, keys[part])])
        for tokens, (stored, part) in missing.items()
    ]
    # Starting a process and its spaCy takes longer than parsing a few documents.
    few = sum(size for key, size in wanted.items() if key not in known) < SHARD_CHARACTERS / 2
    list(spread(parse_shard, jobs, "Parsing", workers=1 if few else workers))
    return shards


def _like_markup(text: str, spans: list[dict]) -> Stretches:
    """The user's spans that cleaning might remove. The others are no part of a key, so new spans parse nothing."""
    return [(span["start"], span["end"]) for span in spans if text[span["start"]] in "<["]


def _cuts(texts: Sequence[str]) -> Iterator[slice]:
    """A text's own checksum decides whether a shard ends with it, so a new document moves only the cuts near it."""
    start = size = 0
    for stop, text in enumerate(texts, 1):
        size += len(text)
        chosen = zlib.crc32(text.encode()) / 2**32 < 3 * len(text) / SHARD_CHARACTERS
        if chosen and size >= 2 / 3 * SHARD_CHARACTERS or size >= 2 * SHARD_CHARACTERS or stop == len(texts):
            yield slice(start, stop)
            start, size = stop, 0


def parse_shard(
    documents: Path, tokens: Path, pipeline: str, version: str, keys: list[str], marks: list[Marks],
    sources: list[Source | None],
) -> None:  # fmt: skip
    """Write a shard's token table. A document with a source is copied from there, and the others are parsed."""

    def parsed(new: list[int]) -> pa.Table:
        texts = read_stored(documents, ["text"])["text"].take(new).to_pylist()
        return parse(texts, pipeline, version, [marks[at] for at in new])

    table = gather(keys, sources, parsed)
    document, sentence = (np.diff(table[name].to_numpy(), prepend=-1) for name in ("document", "sentence"))
    numbers = (np.cumsum((document != 0) | (sentence != 0)) - 1).astype(np.int32)
    write_table(table.set_column(table.column_names.index("sentence"), "sentence", [numbers]), tokens)


def store_table(table: pa.Table, folder: Path, part: str) -> str:
    """Write a table under a name made from its bytes, so that no earlier file is ever changed."""
    sink = pa.BufferOutputStream()
    pq.write_table(table.replace_schema_metadata(), sink, compression="zstd", write_page_checksum=True)
    content = sink.getvalue().to_pybytes()
    name = f"{part}/{hashlib.sha256(content).hexdigest()[:24]}.parquet"
    if not (folder / name).exists() or (folder / name).read_bytes() != content:
        with atomic(folder / name) as scratch:
            scratch.write_bytes(content)
    return name
