"""One document of a shard as plain lists, which is how the rules for names and dates read it."""

import datetime
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa


@dataclass(frozen=True)
class Passage:
    """A document's tokens, without whitespace tokens. Every list has one item for each token."""

    text: str
    """The text as it was given. `starts` and `ends` point into it, and `words` are cleaned."""
    date: datetime.date | None
    english: bool
    rows: list[int]
    """Each token's row in the token table, counted from the document's first."""
    starts: list[int]
    ends: list[int]
    spaced: list[bool]
    """Whether white space follows the token."""
    sentences: list[int]
    heads: list[int]
    """The index, in these lists, of each token's syntactic head."""
    begins: list[bool]
    words: list[str]
    tags: list[str]
    pos: list[str]
    deps: list[str]
    labels: list[str]
    links: list[str]

    def slice(self, first: int, stop: int) -> str:
        """The cleaned text of these tokens."""
        if stop == first + 1:
            return self.words[first]
        return "".join([self.words[at] + " " * self.spaced[at] for at in range(first, stop)]).rstrip()

    def word(self, at: int) -> str:
        """The lower-case word, or "" beyond either end of the document."""
        return self.words[at].lower() if 0 <= at < len(self.words) else ""

    def is_capital(self, at: int) -> bool:
        return 0 <= at < len(self.words) and self.words[at][0].isupper()

    def is_hyphen(self, at: int) -> bool:
        """Whether the token is a hyphen that joins two words, and so no dash."""
        return at > 0 and self.word(at) == "-" and not (self.spaced[at - 1] or self.spaced[at])

    def opens_sentence(self, at: int) -> bool:
        return at == 0 or self.sentences[at] != self.sentences[at - 1] or self.words[at - 1] in ('"', "“", "``", ":")

    @cached_property
    def vocabulary(self) -> frozenset[str]:
        return frozenset(self.words)

    def entities(self) -> Iterator[tuple[int, int, str]]:
        """spaCy's entities as first, stop and label."""
        for first in np.flatnonzero(self.begins).tolist():
            stop = first + 1
            while stop < len(self.words) and self.labels[stop] and not self.begins[stop]:
                stop += 1
            yield first, stop, self.labels[first]


def passages(documents: pa.Table, tokens: pa.Table, wanted: Iterable[int]) -> Iterator[Passage]:
    """The documents of a shard that have these numbers."""
    strings = [_strings(tokens[name]) for name in ("text", "tag", "pos", "dep", "entity", "link")]
    visible = np.array([not word.isspace() for word in strings[0]], bool)
    rows = np.flatnonzero(visible)
    begins, spaced = tokens["begins"].to_numpy().copy(), tokens["spaced"].to_numpy().copy()
    begins[1:] |= begins[:-1] & ~visible[:-1] & (strings[4][1:] != "")  # an entity that opens with whitespace
    spaced[:-1] |= ~visible[1:]
    heads = np.searchsorted(rows, rows + tokens["head"].to_numpy()[rows])
    edges = np.searchsorted(tokens["document"].to_numpy()[rows], np.arange(len(documents) + 1)).tolist()
    starts, ends, sentences = (tokens[name].to_numpy() for name in ("start", "end", "sentence"))
    english = tokens.schema.metadata[b"language"] == b"en"
    dates = [None if pd.isna(date) else date.date() for date in documents["date"].to_pandas()]
    texts, opening = documents["text"].to_pylist(), np.searchsorted(tokens["document"].to_numpy(), range(len(dates)))
    for at in wanted:
        first, stop = edges[at : at + 2]
        own = rows[first:stop]
        own_heads = np.clip(heads[first:stop], first, stop - 1) - first
        columns = [own - opening[at], starts[own], ends[own], spaced[own], sentences[own], own_heads, begins[own]]
        yield Passage(
            texts[at], dates[at], english, *(column.tolist() for column in columns + [one[own] for one in strings])
        )


def _strings(column: pa.ChunkedArray) -> np.ndarray:
    """Decode a dictionary column into an array of strings, creating each distinct string only once."""
    encoded = column.combine_chunks()
    return np.array(encoded.dictionary.to_pylist(), object)[encoded.indices.to_numpy()]
