"""From documents to a stored corpus: parse, link, publish."""

import json
from collections import Counter
from typing import Any

import pyarrow as pa

from annovec import __version__
from annovec.files import PathLike, claim_folder, write_text
from annovec.fingerprint import code_digest, digest
from annovec.text import mentions
from annovec.text.corpus import Corpus, publish, shards_of
from annovec.text.documents import read_documents
from annovec.text.parse import pipeline_version
from annovec.text.shards import store_and_parse, store_table


def annotate(
    documents: Any, folder: PathLike, aliases: PathLike | None = None, *, pipeline: str = "en_core_web_sm",
    workers: int | None = None,
) -> Corpus:  # fmt: skip
    """Parse and link `documents` into `folder`."""
    provenance = {"annovec": __version__, "pipeline": pipeline_version(pipeline), "aliases": None}
    documents = read_documents(documents)
    home = claim_folder(folder, "corpus")
    records = store_and_parse(documents, home, pipeline, workers)
    done = home / "links" / f"{digest(records, code_digest('annovec.text.mentions'))}.json"
    if not done.exists():
        drafts = [mentions.draft(shard) for shard in shards_of(home, records)]
        votes = Counter((row[8], row[6], row[7]) for rows in drafts for row in rows)
        keys = mentions.keys(votes)
        entities: dict[str, dict] = {}
        for (name, _, spelling), count in votes.items():
            kind, key = keys[name]
            entity = entities.setdefault(key, {"key": key, "kind": kind, "label": name, "count": 0, "aliases": []})
            entity["count"] += count
            entity["aliases"] = sorted({*entity["aliases"], spelling})
        for record, rows in zip(records, drafts, strict=True):
            found = [dict(zip(mentions.SCHEMA.names, (*row[:6], *keys[row[8]]), strict=True)) for row in rows]
            record["mentions"] = store_table(pa.Table.from_pylist(found, mentions.SCHEMA), home, "mentions")
        strings = [(name, pa.string()) for name in ("key", "kind", "label")]
        schema = pa.schema([*strings, ("count", pa.int64()), ("aliases", pa.list_(pa.string()))])
        table = pa.Table.from_pylist(sorted(entities.values(), key=lambda entity: -entity["count"]), schema)
        write_text(done, json.dumps([records, store_table(table, home, "entities")]))
    records, stored = json.loads(done.read_text(encoding="utf-8"))
    return publish(home, records, stored, provenance)
