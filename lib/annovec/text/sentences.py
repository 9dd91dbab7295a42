"""Sentences as flat arrays of token numbers, from a corpus or from lists of tokens."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from annovec.runtime.errors import InputError
from annovec.vectors.vocabulary import Vocabulary, term_key

if TYPE_CHECKING:
    from annovec.text.corpus import Shard

STOP_CLASSES = frozenset({"ADP", "AUX", "CCONJ", "DET", "PART", "PRON", "SCONJ", "PUNCT", "SYM"})
"""Universal tags for the classes of §4.2 of the entity paper, and for the other determiners and conjunctions."""


@dataclass(frozen=True, repr=False, eq=False)
class Sentences:
    """Sentence `s` is `tokens[offsets[s]:offsets[s + 1]]`. Iterating gives lists of keys, as gensim expects."""

    vocabulary: Vocabulary
    tokens: np.ndarray
    offsets: np.ndarray

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, at: int) -> list[str]:
        at = range(len(self))[at]
        return [self.vocabulary.keys[token] for token in self.tokens[self.offsets[at] : self.offsets[at + 1]].tolist()]

    def __iter__(self) -> Iterator[list[str]]:
        return (self[at] for at in range(len(self)))

    def __repr__(self) -> str:
        distinct = np.count_nonzero(self.vocabulary.counts)
        return f"<{len(self):,} sentences of {len(self.tokens):,} tokens, {distinct:,} of them distinct>"

    def frequent(self, min_count: int) -> tuple[Vocabulary, np.ndarray]:
        """As `Vocabulary.frequent`, but an empty result is an error."""
        vocabulary, new_rows = self.vocabulary.frequent(min_count)
        if not len(vocabulary):
            raise InputError(
                f"The vocabulary is empty: of {len(self.tokens):,} tokens read, no word occurs "
                f"min_count={min_count} times. Lower min_count, or give more text."
            )
        return vocabulary, new_rows

    def stretches(self, size: int) -> list[tuple[int, int]]:
        """Ranges of sentences, each of about `size` tokens, that cover the text."""
        cuts = np.searchsorted(self.offsets, np.arange(size, len(self.tokens), size))
        edges = np.unique([0, *cuts.tolist(), len(self)]).tolist()
        return list(zip(edges, edges[1:], strict=False))


class Numbering:
    """Numbers strings in the order they first appear. `rename` may merge strings, or drop one by returning None."""

    def __init__(self, rename: Callable[[str], str | None] = lambda string: string, first: int = 0) -> None:
        self.keys: dict[str, int] = {}
        self._rename = rename
        self._first = first
        self._seen: dict[str, int] = {}

    def __call__(self, column: Any) -> np.ndarray:
        encoded = pc.dictionary_encode(column)
        encoded = encoded.combine_chunks() if isinstance(encoded, pa.ChunkedArray) else encoded
        numbers = np.array([self.number(string) for string in encoded.dictionary.to_pylist()], np.int32)
        return numbers[encoded.indices.to_numpy()]

    def number(self, string: str) -> int:
        if (number := self._seen.get(string)) is None:
            key = self._rename(string)
            number = -1 if key is None else self.keys.setdefault(key, self._first + len(self.keys))
            self._seen[string] = number
        return number


def any_token(text: str) -> str | None:
    return term_key(text) if text.strip() else None


def word_token(text: str) -> str | None:
    return term_key(text) if any(map(str.isalpha, text)) else None


@dataclass(frozen=True, repr=False, eq=False)
class CorpusSentences(Sentences):
    """Sentences with their positions in a corpus. A sentence is left out only if none of its tokens was kept."""

    shards: Sequence["Shard"]
    documents: np.ndarray
    """Each sentence's document."""
    places: np.ndarray
    """Each sentence's number. Omitted sentences count too, so differences are distances within a document."""
    kept: Sequence[np.ndarray]
    """For each shard, one bit for each row of its token table: whether the row is among `tokens`."""

    @classmethod
    def read(cls, shards: Sequence["Shard"], entities: Vocabulary | None, stop_words: bool) -> "CorpusSentences":
        known = entities or Vocabulary.of([])
        entity_rows = {key: row for row, key in enumerate(known.keys)}
        terms = Numbering(any_token if stop_words else word_token, first=len(known))
        content = Numbering(lambda tag: None if tag in STOP_CLASSES and not stop_words else tag)
        tokens, lengths, documents, places, kept = [], [], [], [], []
        for shard in shards:
            table = shard.read("tokens", ["document", "sentence", "text", "pos"])
            numbers = np.where(content(table["pos"]) < 0, np.int32(-1), terms(table["text"]))
            if entities:
                mentions = shard.read("mentions", ["first", "stop", "key"])
                numbers[mention_of_tokens(mentions, len(table)) >= 0] = -1
                numbers[mentions["first"].to_numpy()] = [entity_rows[key] for key in mentions["key"].to_pylist()]
            keep = numbers >= 0
            sentence = table["sentence"].to_numpy()[keep]
            starts = np.flatnonzero(np.diff(sentence, prepend=-1))
            tokens.append(numbers[keep])
            lengths.append(np.diff(starts, append=len(sentence)))
            documents.append(table["document"].to_numpy()[keep][starts] + shard.first_document)
            places.append(sentence[starts])
            kept.append(np.packbits(keep))
        whole = _assemble(known + Vocabulary.of(terms.keys), tokens, lengths)
        arrays = np.concatenate(documents), np.concatenate(places)
        return cls(whole.vocabulary, whole.tokens, whole.offsets, shards, *arrays, kept)

    def select(self, column: Callable[["Shard"], np.ndarray]) -> np.ndarray:
        """Return a value for each of `tokens`. `column(shard)` gives one for each row of the shard's token table."""
        parts = []
        for shard, bits in zip(self.shards, self.kept, strict=True):
            values = column(shard)
            parts.append(values[np.unpackbits(bits, count=len(values)).view(bool)])
        return np.concatenate(parts)


def mention_of_tokens(mentions: pa.Table, size: int) -> np.ndarray:
    """For each of a shard's `size` tokens, the row of the mention that covers it, or -1. Mentions never overlap."""
    steps = np.zeros(size + 1, np.int64)
    rows = np.arange(1, len(mentions) + 1)
    steps[mentions["first"].to_numpy()] += rows
    steps[mentions["stop"].to_numpy()] -= rows
    return np.cumsum(steps[:-1]) - 1


def as_sentences(text: Sentences | Iterable[Sequence[str]]) -> Sentences:
    """Store lists of tokens as arrays. They are read once, so a generator will do."""
    if isinstance(text, Sentences):
        return text
    remedy = 'Give lists of tokens, such as [["the", "cat"]], or annotate the text and give corpus.sentences().'
    if isinstance(text, str) or not isinstance(text, Iterable):
        raise InputError(f"Expected sentences, not a {type(text).__name__}. {remedy}")
    # The lists are not kept: with thousands of them alive, garbage collection would take a quarter of the time.
    numbers: dict[Any, int] = defaultdict(count().__next__)
    tokens, lengths, number = array("i"), array("q"), numbers.__getitem__
    for sentence in text:
        if isinstance(sentence, str | bytes):
            raise InputError(f"A sentence is one string, not tokens. {remedy}")
        try:
            row = list(map(number, sentence))
        except TypeError as error:
            raise InputError(f"A sentence must be a list of strings ({error}). {remedy}") from None
        tokens.fromlist(row)
        lengths.append(len(row))
    if None in numbers:
        raise InputError(f"A token is None. {remedy}")
    try:
        keys = pa.array(list(numbers), pa.large_string()).to_pylist()
    except (pa.ArrowException, TypeError, UnicodeError) as error:
        raise InputError(f"Every token must be a string ({error}). {remedy}") from None
    sentences = _assemble(Vocabulary.of(keys), [np.asarray(tokens, np.int32)], [np.asarray(lengths, np.int64)])
    if np.diff(sentences.offsets).max(initial=0) == 1 and any(" " in key for key in keys):
        raise InputError(f"Each sentence is a single token with spaces in it, so the text is not tokenised. {remedy}")
    return sentences


def _assemble(vocabulary: Vocabulary, tokens: list[np.ndarray], lengths: list[np.ndarray]) -> Sentences:
    flat = np.concatenate(tokens)
    counts = np.zeros(len(vocabulary), np.int64)
    for start in range(0, len(flat), 1 << 22):  # bincount copies its input to 64 bits
        counts += np.bincount(flat[start : start + (1 << 22)], minlength=len(counts))
    offsets = np.concatenate([[0], np.cumsum(np.concatenate(lengths))]).astype(np.int64)
    return Sentences(replace(vocabulary, counts=counts), flat, offsets)
