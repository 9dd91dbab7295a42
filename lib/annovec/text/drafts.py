"""Draft a shard's mentions, looking at one document at a time. `merging` then sets their keys across the corpus."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterator
from operator import itemgetter
from pathlib import Path
from typing import Any

import pyarrow as pa

from annovec.text.cleaning import clean
from annovec.text.corpus import Shard, write_table
from annovec.text.dates.expressions import find_dates
from annovec.text.names.aliases import Aliases, load_aliases
from annovec.text.names.coreference import follow_full_names
from annovec.text.names.forms import Form
from annovec.text.names.linking import link
from annovec.text.names.mentions import find_names
from annovec.text.names.name_rules import key_part
from annovec.text.passage import Passage, passages
from annovec.text.reuse import Source, gather

SCHEMA = pa.schema(
    [(name, pa.int32()) for name in ("document", "first", "stop", "start", "end")]
    + [(name, pa.string()) for name in ("text", "spelling", "name", "kind", "id", "title")]
    + [(name, pa.bool_()) for name in ("sure", "fixed", "settled")]
)

_PLAIN = re.compile(r"[^&<\u00a0\u00ad\u0300-\u036f\u200b-\u200f\u2060\ufb00-\ufeff]*")
"""A span without these characters is its own spelling."""
_Row = tuple[int, int, Form]


def draft_shard(
    shard: Shard, aliases: Path | None, kinds: Collection[str], keys: list[str], sources: list[Source | None]
) -> None:
    """Write a shard's drafts. Their `first` and `stop` count tokens from the start of their own document."""

    def drafted(new: list[int]) -> pa.Table:
        documents = shard.read("documents")
        given = documents["spans"].to_pylist() if "spans" in documents.column_names else None
        rows = []
        for number, (at, passage) in enumerate(zip(new, passages(documents, shard.read("tokens"), new), strict=True)):
            found = _given(passage, given[at] or [], kinds) if given else _found(passage, load_aliases(aliases), kinds)
            for first, stop, form in sorted(found, key=itemgetter(0)):
                start, end = passage.starts[first], passage.ends[stop - 1]
                places = passage.rows[first], passage.rows[stop - 1] + 1, start, end
                rows.append((number, *places, passage.text[start:end], *form))
        return pa.table(list(zip(*rows, strict=True)), schema=SCHEMA) if rows else SCHEMA.empty_table()

    write_table(gather(keys, sources, drafted), shard.folder / shard.record["drafts"])


def _found(passage: Passage, aliases: Aliases, kinds: Collection[str]) -> Iterator[_Row]:
    dates = list(find_dates(passage))
    for first, stop, value in dates:
        yield first, stop, Form(value, value, "date", value, settled=True)
    mentions = find_names(passage, aliases, [(first, stop) for first, stop, _ in dates], kinds)
    follow_full_names(passage, mentions)
    link(passage, mentions, aliases)
    for one in mentions:
        yield one.first, one.stop, Form(one.spelling, one.name, one.kind, one.id, one.title, one.sure, one.fixed)


def _given(passage: Passage, spans: list[dict[str, Any]], kinds: Collection[str]) -> Iterator[_Row]:
    """Turn given spans into mentions of the tokens they touch. If spans overlap, the first, then the longest, wins."""
    reached = 0
    for span in sorted(spans, key=lambda span: (span["start"], -span["end"])):
        first, stop = bisect_right(passage.ends, span["start"]), bisect_left(passage.starts, span["end"])
        if reached <= first < stop:
            reached = stop
            shown = passage.text[span["start"] : span["end"]]
            spelling = " ".join((shown if _PLAIN.fullmatch(shown) else clean(shown).text or shown).split())
            label = span["label"] if span["label"] not in ("", shown) else spelling
            kind = span["own_kind"] if span.get("own_kind") in kinds else key_part(span["kind"])
            yield first, stop, Form(spelling, label, kind, key_part(span["id"] or label), settled=True)
