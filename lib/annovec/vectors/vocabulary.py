"""How words, entities and attributes are named, and the vocabulary that lists them."""

import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

TERM = "term"
ENTITY_KINDS = ("person", "location", "organization", "date")
_PREFIXED_KINDS = {*ENTITY_KINDS, "pos", "entity", "entity_kind", "context", "topic", "outlet", "year"}


def term_key(word: str) -> str:
    """The normalised word. A slash becomes U+2215, so no term can collide with a key like `person/Q76`."""
    return unicodedata.normalize("NFKC", word).lower().replace("’", "'").replace("/", "∕")


def lookup_key(name: str) -> str:
    """The form in which a user's name for something is compared: no case, and spaces for underscores."""
    return " ".join(term_key(name).replace("_", " ").split())


def kind_of(key: str) -> str:
    """Infer a key's kind from its prefix, for sources such as word2vec files that have none. `and/or` is a term."""
    prefix, _, rest = key.partition("/")
    return prefix if rest and prefix in _PREFIXED_KINDS else TERM


@dataclass(frozen=True)
class Vocabulary:
    """Parallel lists with an item for each key. `counts` says how often the key was seen, or is 0 if unknown."""

    keys: list[str]
    kinds: list[str]
    labels: list[str]
    counts: np.ndarray
    aliases: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """The other names of an entity, by its key."""

    @classmethod
    def of(cls, keys: Iterable[str], counts: np.ndarray | None = None, kind: str | None = None) -> "Vocabulary":
        """Make a vocabulary from keys alone. Labels are derived from the keys, as are kinds unless `kind` is given."""
        keys = list(keys)
        kinds = [kind or kind_of(key) for key in keys]
        labels = [
            key if kind == TERM else key[len(kind) + 1 :].replace("_", " ")
            for key, kind in zip(keys, kinds, strict=True)
        ]
        return cls(keys, kinds, labels, np.zeros(len(keys), np.int64) if counts is None else counts)

    def __len__(self) -> int:
        return len(self.keys)

    def __add__(self, other: "Vocabulary") -> "Vocabulary":
        counts = np.concatenate([self.counts, other.counts])
        lists = self.keys + other.keys, self.kinds + other.kinds, self.labels + other.labels
        return Vocabulary(*lists, counts, {**self.aliases, **other.aliases})

    def take(self, rows: np.ndarray) -> "Vocabulary":
        at = rows.tolist()
        keys = [self.keys[row] for row in at]
        aliases = {key: self.aliases[key] for key in keys if key in self.aliases}
        kinds, labels = [self.kinds[row] for row in at], [self.labels[row] for row in at]
        return Vocabulary(keys, kinds, labels, self.counts[rows], aliases)

    def frequent(self, min_count: int) -> tuple["Vocabulary", np.ndarray]:
        """Keep the keys seen at least `min_count` times, commonest first. Also map old rows to new ones, or to -1."""
        order = np.argsort(-self.counts, kind="stable")
        order = order[self.counts[order] >= min_count]
        new_rows = np.full(len(self), -1, np.int32)
        new_rows[order] = np.arange(len(order))
        return self.take(order), new_rows
