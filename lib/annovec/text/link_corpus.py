"""The stage after parsing: draft each shard's mentions, merge them across the corpus, and store the result."""

import contextlib
import json
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from annovec.io.files import write_text
from annovec.io.hashing import digest
from annovec.runtime.fingerprint import code_digest
from annovec.runtime.parallel import spread
from annovec.text.corpus import intact, shards_of
from annovec.text.drafts import draft_shard
from annovec.text.names.aliases import load_aliases
from annovec.text.names.merging import merge
from annovec.text.names.short_names import Form
from annovec.text.shards import store_table

_PLACES = ["document", "first", "stop", "start", "end", "text"]


def link_corpus(
    folder: Path, records: list[dict[str, Any]], aliases: str | None, workers: int | None
) -> tuple[list[dict[str, Any]], str]:
    """Return the shards' records with `mentions` added, and the entity file's name. `aliases` is a file in `folder`."""
    receipt = folder / "links" / f"{digest(records, aliases, code_digest(__name__))}.json"
    with contextlib.suppress(OSError, ValueError, KeyError, TypeError):  # A missing or damaged receipt is made again.
        linked, entities = json.loads(receipt.read_text(encoding="utf-8"))
        if all(intact(folder / name) for name in (entities, *(record["mentions"] for record in linked))):
            return linked, entities

    table, code = folder / aliases if aliases else None, code_digest("annovec.text.drafts")
    drafted = [{**record, "drafts": f"drafts/{digest(record, aliases, code)}.parquet"} for record in records]
    shards = shards_of(folder, drafted)
    jobs = [(shard, table, path) for shard in shards if not intact(path := folder / shard.record["drafts"])]
    list(spread(draft_shard, jobs, "Linking", workers=workers))

    forms: dict[tuple[Any, ...], int] = {}
    rows, documents = [], []
    for shard in shards:
        drafts = shard.read("drafts", ["document", *Form._fields])
        drafted_forms = zip(*(drafts[field].to_pylist() for field in Form._fields), strict=True)
        rows.append(np.array([forms.setdefault(form, len(forms)) for form in drafted_forms], np.int32))
        documents.append(drafts["document"].to_numpy() + shard.first_document)
    everything = np.concatenate(rows), np.concatenate(documents)
    entity_table, owners = merge([Form(*form) for form in forms], *everything, load_aliases(table))
    load_aliases.cache_clear()

    linked, edges = [], np.cumsum([len(part) for part in rows])
    for record, shard, own in zip(records, shards, np.split(owners, edges[:-1]), strict=True):
        places = shard.read("drafts", _PLACES).filter(pa.array(own >= 0))
        named = entity_table.select(["kind", "key"]).take(own[own >= 0])
        mentions = pa.table([*places.columns, *named.columns], [*_PLACES, "kind", "key"])
        linked.append({**record, "mentions": store_table(mentions, folder, "mentions")})
    entities = store_table(entity_table, folder, "entities")
    write_text(receipt, json.dumps([linked, entities]))
    return linked, entities
