"""Find a shard's mentions and give each its entity's key."""

import re
from collections import Counter

import numpy as np
import pyarrow as pa

from annovec.text.corpus import Shard

SCHEMA = pa.schema(
    [(name, pa.int32()) for name in ("document", "first", "stop", "start", "end")]
    + [(name, pa.string()) for name in ("text", "kind", "key")]
)
KINDS = {"PERSON": "person", "GPE": "location", "LOC": "location", "ORG": "organization", "DATE": "date"}


def draft(shard: Shard) -> list[tuple]:
    """Rows of document, first, stop, start, end, text, kind, spelling and fullest name."""
    tokens, texts = shard.read("tokens"), shard.read("documents", ["text"])["text"].to_pylist()
    words, labels = (tokens[name].cast(pa.string()).to_pylist() for name in ("text", "entity"))
    owners, starts, begins = (tokens[name].to_pylist() for name in ("document", "start", "begins"))
    rows, full = [], {}
    for first in np.flatnonzero(begins).tolist():
        stop, kind = first + 1, KINDS.get(labels[first])
        while stop < len(words) and labels[stop] and not begins[stop]:
            stop += 1
        first += words[first].lower() == "the"
        stop -= words[stop - 1] in ("'s", "’s", "'")
        if not kind or first >= stop:
            continue
        document, start, end = owners[first], starts[first], starts[stop - 1] + len(words[stop - 1])
        text = texts[document][start:end]
        spelling = " ".join(text.split())
        if not spelling or (kind == "date" and not re.fullmatch(r"(19|20)\d\d", spelling)):
            continue
        if kind == "person" and " " in spelling:
            full.setdefault((document, spelling.split()[-1]), spelling)
        rows.append((document, first, stop, start, end, text, kind, spelling))
    return [(*row, full.get((row[0], row[7]), row[7])) for row in rows]


def keys(votes: Counter) -> dict[str, tuple[str, str]]:
    kinds: dict[str, tuple[str, str]] = {}
    for (name, kind, _), _count in votes.most_common():
        kinds.setdefault(name, (kind, f"{kind}/{name.replace(' ', '_')}"))
    return kinds
