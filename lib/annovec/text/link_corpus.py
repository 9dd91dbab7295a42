"""The stage after parsing: draft each shard's mentions, merge them across the corpus, and store the result."""

import contextlib
import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from annovec.io.files import write_text
from annovec.io.hashing import digest
from annovec.runtime.fingerprint import code_digest
from annovec.runtime.parallel import spread
from annovec.text.corpus import Shard, intact, shards_of
from annovec.text.drafts import draft_shard
from annovec.text.names import gazetteer
from annovec.text.names.aliases import load_aliases
from annovec.text.names.corrections import Correction, correct
from annovec.text.names.forms import Form
from annovec.text.names.merging import merge, tabulate
from annovec.text.reuse import keys_of, sources_in
from annovec.text.shards import store_table

FEW_SHARDS = 8
"""Drafting this many takes about as long as starting a process and loading its gazetteer, so they get none."""
_PLACES = ["document", "first", "stop", "start", "end", "text"]


class Linked(NamedTuple):
    records: list[dict[str, Any]]
    """The shards' records, with `mentions` added."""
    entities: str
    """The entity file's name."""
    unmatched: list[str]
    """A sentence for each correction that matched nothing."""


def link_corpus(
    folder: Path, records: list[dict[str, Any]], aliases: str | None, workers: int | None,
    kinds: Sequence[str] = (), corrections: Sequence[Correction] = (),
) -> Linked:  # fmt: skip
    """Find and merge the mentions of parsed shards. `aliases` is a file in `folder`."""
    settings = aliases, kinds, gazetteer.versions()
    receipt = folder / "links" / f"{digest(records, settings, corrections, code_digest(__name__))}.json"
    with contextlib.suppress(OSError, ValueError, KeyError, TypeError):  # A missing or damaged receipt is made again.
        done = Linked(*json.loads(receipt.read_text(encoding="utf-8")))
        if all(intact(folder / name) for name in (done.entities, *(record["mentions"] for record in done.records))):
            return done

    table, code = folder / aliases if aliases else None, digest(settings, code_digest("annovec.text.drafts"))
    shards, missing = [], []
    for parsed in shards_of(folder, records):
        keys = _keys(parsed, code)
        shards.append(shard := replace(parsed, record={**parsed.record, "drafts": f"drafts/{digest(keys)}.parquet"}))
        missing += [] if intact(folder / shard.record["drafts"]) else [(shard, keys)]
    known = sources_in(folder / "drafts", (key for _, keys in missing for key in keys))
    jobs = [(shard, table, kinds, keys, [*map(known.get, keys)]) for shard, keys in missing]
    work = sum(sum(key not in known for key in keys) / len(keys) for _, keys in missing)
    list(spread(draft_shard, jobs, "Linking", workers=workers if work > FEW_SHARDS else 1))

    forms: dict[tuple[Any, ...], int] = {}
    rows, documents, lower_case = [], [], Counter[str]()
    for shard in shards:
        drafts = shard.read("drafts", ["document", *Form._fields])
        drafted_forms = zip(*(drafts[field].to_pylist() for field in Form._fields), strict=True)
        rows.append(np.array([forms.setdefault(form, len(forms)) for form in drafted_forms], np.int32))
        documents.append(drafts["document"].to_numpy() + shard.first_document)
        lower_case.update(_lower_case(shard))
    everything = np.concatenate(rows), np.concatenate(documents)
    entities, final_forms = merge([Form(*form) for form in forms], *everything, load_aliases(table), lower_case)
    load_aliases.cache_clear()
    entities, unmatched = correct(entities, corrections)
    entity_table, owners = tabulate(entities, final_forms)

    linked, edges = [], np.cumsum([len(part) for part in rows])
    for record, shard, own in zip(records, shards, np.split(owners, edges[:-1]), strict=True):
        places = _places(shard).filter(pa.array(own >= 0))
        named = entity_table.select(["kind", "key"]).take(own[own >= 0])
        mentions = pa.table([*places.columns, *named.columns], [*_PLACES, "kind", "key"])
        linked.append({**record, "mentions": store_table(mentions, folder, "mentions")})
    done = Linked(linked, store_table(entity_table, folder, "entities"), unmatched)
    write_text(receipt, json.dumps(done))
    return done


def _keys(shard: Shard, settings: str) -> list[str]:
    """A key for each document's drafts. Its id is no part of that, since a new first document changes every id."""
    documents = shard.read("documents")
    spans = documents["spans"].to_pylist() if "spans" in documents.column_names else [None] * len(documents)
    dates, parsed = documents["date"].cast(pa.string()).to_pylist(), keys_of(shard.folder / shard.record["tokens"])
    return [digest(*inputs, settings) for inputs in zip(parsed, dates, spans, strict=True)]


def _places(shard: Shard) -> pa.Table:
    """Where the drafted mentions stand, with their tokens counted from the start of the shard."""
    drafts, owners = shard.read("drafts", _PLACES), shard.read("tokens", ["document"])["document"].to_numpy()
    opening = pa.array(np.searchsorted(owners, drafts["document"].to_numpy()), pa.int32())
    return pa.table(
        {name: pc.add(drafts[name], opening) if name in ("first", "stop") else drafts[name] for name in _PLACES}
    )


def _lower_case(shard: Shard) -> dict[str, int]:
    """How often the shard has each word in lower case."""
    counted = pc.value_counts(shard.read("tokens", ["text"])["text"].cast(pa.string()))
    counted = counted.filter(pc.utf8_is_lower(counted.field("values")))
    return dict(zip(counted.field("values").to_pylist(), counted.field("counts").to_pylist(), strict=True))
