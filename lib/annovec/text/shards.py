"""Store documents in shards that are named by their content, and parse the documents that are new."""

import contextlib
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
from annovec.runtime.errors import DamagedCorpusError
from annovec.runtime.fingerprint import code_digest
from annovec.runtime.parallel import spread
from annovec.text.corpus import Corpus, intact, read_stored, write_table
from annovec.text.documents import read_documents
from annovec.text.parse import parse, pipeline_version

SHARD_CHARACTERS = 400_000
"""The usual size of a shard. It takes about ten seconds to parse, which is what an interrupted worker loses."""

Skipped = Sequence[Sequence[tuple[int, int]]]
"""For each document, the stretches of text that are left out."""


def parse_only(documents: pd.DataFrame, folder: Path) -> Corpus:
    """Parse documents into a corpus without entities. Models trained on it stay valid when the linker changes."""
    records = store_and_parse(read_documents(documents), home := claim_folder(folder, "corpus"), "en_core_web_sm", None)
    return Corpus(home, {"provenance": {}, "entities": None, "shards": records})


def store_and_parse(
    documents: pd.DataFrame, folder: Path, pipeline: str, workers: int | None, skipped: Skipped = ()
) -> list[dict]:
    """Return a record for each shard: its number of documents, and its `documents` and `tokens` files."""
    version, texts = pipeline_version(pipeline), list(documents["text"])
    parser, skipped = code_digest("annovec.text.parse"), skipped or [[]] * len(texts)
    keys = [digest(text, gaps, version, parser) for text, gaps in zip(texts, skipped, strict=True)]
    shards, missing = [], {}
    for part in _cuts(texts):
        stored = store_table(pa.Table.from_pandas(documents.iloc[part], preserve_index=False), folder, "documents")
        tokens = f"tokens/{digest(keys[part])}.parquet"
        if not intact(folder / tokens):
            missing[tokens] = stored, part
        shards.append({"size": part.stop - part.start, "documents": stored, "tokens": tokens})
    known = _parsed_before(folder, {key for _, part in missing.values() for key in keys[part]})
    jobs = [
        (folder / stored, folder / tokens, pipeline, version, keys[part], skipped[part], [*map(known.get, keys[part])])
        for tokens, (stored, part) in missing.items()
    ]
    # Starting a process and its spaCy takes longer than parsing a few documents.
    new = sum(
        len(texts[at]) for _, part in missing.values() for at in range(part.start, part.stop) if keys[at] not in known
    )
    list(spread(parse_shard, jobs, "Parsing", workers=1 if new < SHARD_CHARACTERS / 2 else workers))
    return shards


def _cuts(texts: Sequence[str]) -> Iterator[slice]:
    """A text's own checksum decides whether a shard ends with it, so a new document moves only the cuts near it."""
    start = size = 0
    for stop, text in enumerate(texts, 1):
        size += len(text)
        chosen = zlib.crc32(text.encode()) / 2**32 < 3 * len(text) / SHARD_CHARACTERS
        if chosen and size >= 2 / 3 * SHARD_CHARACTERS or size >= 2 * SHARD_CHARACTERS or stop == len(texts):
            yield slice(start, stop)
            start, size = stop, 0


def _parsed_before(folder: Path, keys: set[str]) -> dict[str, tuple[Path, int]]:
    """The token table that holds each of these documents, if any does, and the document's number in it."""
    known: dict[str, tuple[Path, int]] = {}
    for path in sorted(folder.glob("tokens/*.parquet")) if keys else ():
        with contextlib.suppress(OSError, ValueError):
            listed = (pq.read_schema(path).metadata or {}).get(b"documents", b"").decode().split()
            known |= {key: (path, at) for at, key in enumerate(listed) if key in keys}
    return known


def parse_shard(
    documents: Path, tokens: Path, pipeline: str, version: str, keys: list[str], skipped: Skipped,
    sources: list[tuple[Path, int] | None],
) -> None:  # fmt: skip
    """Write a shard's token table. A document with a source is copied from there, and the others are parsed."""
    tables: dict[Path, pa.Table] = {}
    for path in {source[0] for source in sources if source}:
        with contextlib.suppress(DamagedCorpusError):
            tables[path] = read_stored(path)
    places = {at: source for at, source in enumerate(sources) if source and source[0] in tables}
    if new := [at for at in range(len(keys)) if at not in places]:
        texts = read_stored(documents, ["text"])["text"].take(new).to_pylist()
        tables[documents] = parse(texts, pipeline, version, [skipped[at] for at in new])
        places |= {at: (documents, number) for number, at in enumerate(new)}

    whole = pa.concat_tables(tables.values())
    firsts = dict(zip(tables, np.cumsum([0, *map(len, tables.values())]).tolist(), strict=False))
    owners = {path: table["document"].to_numpy() for path, table in tables.items()}
    rows = [
        firsts[path] + np.arange(*np.searchsorted(owners[path], np.array([number, number + 1], np.int32)))
        for path, number in (places[at] for at in range(len(keys)))
    ]
    table = whole.take(np.concatenate(rows))
    document = np.repeat(np.arange(len(keys), dtype=np.int32), [len(own) for own in rows])
    opens = (np.diff(document, prepend=-1) != 0) | (np.diff(table["sentence"].to_numpy(), prepend=-1) != 0)
    columns = {name: _compact(table[name]) for name in table.column_names}
    columns |= {"document": document, "sentence": (np.cumsum(opens) - 1).astype(np.int32)}
    write_table(pa.table(columns, metadata={**whole.schema.metadata, b"documents": " ".join(keys)}), tokens)


def _compact(column: pa.ChunkedArray) -> pa.Array:
    """Keep only the strings that are used, in the order of use, so that a table does not depend on its sources."""
    whole = column.combine_chunks()
    return whole.dictionary_decode().dictionary_encode() if pa.types.is_dictionary(whole.type) else whole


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
