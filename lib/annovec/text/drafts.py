"""Draft a shard's mentions, looking at one document at a time. `merging` then sets their keys across the corpus."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pyarrow as pa

from annovec.text.corpus import Shard, write_table
from annovec.text.dates.expressions import find_dates
from annovec.text.names.aliases import Aliases, load_aliases
from annovec.text.names.coreference import follow_full_names
from annovec.text.names.linking import link
from annovec.text.names.mentions import find_names
from annovec.text.names.name_rules import key_part
from annovec.text.passage import Passage, passages

SCHEMA = pa.schema(
    [(name, pa.int32()) for name in ("document", "first", "stop", "start", "end")]
    + [(name, pa.string()) for name in ("text", "spelling", "name", "kind", "id")]
    + [("titled", pa.bool_()), ("settled", pa.bool_())]
)
"""A `settled` mention, a date or a span that came with the document, already has its final kind, id and name."""

_Row = tuple[int, int, str, str, str, str, bool, bool]


def draft_shard(shard: Shard, aliases: Path | None, target: Path) -> None:
    documents = shard.read("documents")
    given = documents["spans"].to_pylist() if "spans" in documents.column_names else None
    rows = []
    for document, passage in enumerate(passages(documents, shard.read("tokens"))):
        found = _found(passage, load_aliases(aliases)) if given is None else _given(passage, given[document] or [])
        for first, stop, *rest in sorted(found):
            places = passage.rows[first], passage.rows[stop - 1] + 1, passage.starts[first], passage.end(stop)
            rows.append((document, *places, passage.slice(first, stop), *rest))
    table = pa.table(list(zip(*rows, strict=True)), schema=SCHEMA) if rows else SCHEMA.empty_table()
    write_table(table, target)


def _found(passage: Passage, aliases: Aliases) -> Iterator[_Row]:
    dates = list(find_dates(passage))
    for first, stop, value in dates:
        yield first, stop, value, value, "date", value, False, True
    mentions = find_names(passage, aliases, [(first, stop) for first, stop, _ in dates])
    follow_full_names(passage, mentions)
    link(passage, mentions, aliases)
    for found in mentions:
        yield found.first, found.stop, found.spelling, found.name, found.kind, found.id, bool(found.title), False


def _given(passage: Passage, spans: list[dict[str, Any]]) -> Iterator[_Row]:
    """Turn given spans into mentions of the tokens they touch. If spans overlap, the first, then the longest, wins."""
    reached = 0
    for span in sorted(spans, key=lambda span: (span["start"], -span["end"])):
        first = max(0, bisect_right(passage.starts, span["start"]) - 1)
        stop = bisect_left(passage.starts, span["end"])
        if first < stop and passage.end(first + 1) <= span["start"]:
            first += 1
        if reached <= first < stop:
            reached = stop
            spelling = " ".join(passage.text[span["start"] : span["end"]].split())
            id_ = key_part(span["id"] or span["label"] or spelling)
            yield first, stop, spelling, span["label"] or spelling, key_part(span["kind"]), id_, False, True
