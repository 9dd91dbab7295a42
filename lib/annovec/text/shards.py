"""Store documents in shards that are named by their content, and parse the shards that are new."""

import hashlib
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from annovec.io.files import atomic, claim_folder
from annovec.io.hashing import digest
from annovec.runtime.fingerprint import code_digest
from annovec.runtime.parallel import spread
from annovec.text.corpus import Corpus, intact
from annovec.text.documents import read_documents
from annovec.text.parse import parse_shard, pipeline_version

SHARD_CHARACTERS = 400_000
"""About six seconds of parsing, which is the most that an interrupted worker loses."""


def parse_only(documents: pd.DataFrame, folder: Path) -> Corpus:
    """Parse documents into a corpus without entities. Models trained on it stay valid when the linker changes."""
    records = store_and_parse(read_documents(documents), home := claim_folder(folder, "corpus"), "en_core_web_sm", None)
    return Corpus(home, {"provenance": {}, "entities": None, "shards": records})


def store_and_parse(documents: pd.DataFrame, folder: Path, pipeline: str, workers: int | None) -> list[dict]:
    """Return a record for each shard: its number of documents, and its `documents` and `tokens` files."""
    version = pipeline_version(pipeline)
    parser = code_digest("annovec.text.parse")
    shards, jobs, start, size = [], {}, 0, 0
    for stop, text in enumerate(documents["text"], 1):
        size += len(text)
        if size < SHARD_CHARACTERS and stop < len(documents):
            continue
        part = documents.iloc[start:stop]
        stored = store_table(pa.Table.from_pandas(part, preserve_index=False), folder, "documents")
        tokens = f"tokens/{digest(list(part['text']), version, parser)}.parquet"
        if not intact(folder / tokens):
            jobs[tokens] = (folder / stored, folder / tokens, pipeline, version)
        shards.append({"size": stop - start, "documents": stored, "tokens": tokens})
        start, size = stop, 0
    list(spread(parse_shard, list(jobs.values()), "Parsing", workers=workers))
    return shards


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
