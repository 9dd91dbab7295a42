"""From what a user types to the rows of a vocabulary."""

import difflib
import warnings
from collections.abc import Iterable, Iterator
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from annovec.runtime.errors import InputError, UnknownNameError
from annovec.vectors.vocabulary import ENTITY_KINDS, TERM, Vocabulary, lookup_key

STRAY = 10
"""A spelling is taken for a slip if another reading of it is this many times as common."""
WORD = f"{TERM}/"
"""The prefix that asks for the word, where a name is spelt alike."""
_SHORTLIST = 1000

Kinds = str | Iterable[str] | None


def exactly(key: str) -> str:
    """The name that means this key and no other."""
    return key if "/" in key else WORD + key


class Lookup:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self.rows = {key: row for row, key in enumerate(vocabulary.keys)}

    def matches(self, name: str) -> Iterator[int]:
        """Every row that `name` could mean. An exact spelling comes first, then a label, then the commoner entity."""
        if name in self.rows:
            yield self.rows[name]
        exact, folded = self._names
        yield from (*exact.get(name, ()), *folded.get(lookup_key(name), ()))

    def likeliest(self, name: str) -> int | None:
        """The first match, unless it is a stray beside the commonest. A doubt between entities gives a warning."""
        if not isinstance(name, str):
            raise UnknownNameError(f"Look up a word or a name, not {name!r}.")
        if name.startswith(WORD):
            return self.rows.get(lookup_key(name.removeprefix(WORD)))
        if not (rows := list(dict.fromkeys(self.matches(name)))):
            return None
        words, counts = self.vocabulary, self.vocabulary.counts
        if name in self.rows and words.kinds[rows[0]] != TERM:
            return rows[0]
        best, *others = [row for row in rows if counts[row] * STRAY >= counts[rows].max()]
        rivals = [row for row in others if words.kinds[row] != TERM]
        if rivals and words.kinds[best] != TERM:
            warnings.warn(
                f"{name!r} is taken to mean {words.labels[best]} ({words.keys[best]}). "
                f"It could also be {', '.join(words.keys[row] for row in rivals[:5])}.",
                stacklevel=3,
            )
        return best

    def missing(self, name: str, lack: str) -> UnknownNameError:
        """An error that opens with `lack` and lists the labels that are spelt most like `name`."""
        return UnknownNameError(f"{lack} {name!r}.", lambda: self._nearest_labels(lookup_key(name)))

    def _nearest_labels(self, name: str) -> str:
        """difflib is slow, so it reads only the names that share the most pairs of letters with this one."""
        folded, counts, names = self._names[1], self.vocabulary.counts, self._spellings
        if len(names) > _SHORTLIST:
            pairs = list(dict.fromkeys(name[at : at + 2] for at in range(len(name))))[:20]
            shared = sum((pc.match_substring(names, pair).to_numpy(False) for pair in pairs), np.zeros(len(names)))
            likeness = shared / (pc.utf8_length(names).to_numpy() + len(name) + 1)
            names = names.take(np.argpartition(-likeness, _SHORTLIST)[:_SHORTLIST])
        close = difflib.get_close_matches(name, names.to_pylist(), n=5, cutoff=0.5)
        labels = dict.fromkeys(self.vocabulary.labels[max(folded[one], key=counts.__getitem__)] for one in close)
        return f" Nearest labels: {', '.join(labels)}." if labels else ""

    def of_kind(self, kind: Kinds) -> np.ndarray:
        """Whether each key has this kind, or one of these."""
        if kind is None:
            return np.ones(len(self.vocabulary), bool)
        asked = list(kind) if isinstance(kind, Iterable) and not isinstance(kind, str) else [kind]
        names, codes = self._kinds
        for one in asked:
            if one not in (*names, TERM, *ENTITY_KINDS):
                raise InputError(f"No key has the kind {one!r}. The kinds here are: {', '.join(names)}.")
        return np.array([name in asked for name in names], bool)[codes]

    @cached_property
    def _spellings(self) -> pa.Array:
        return pa.array(list(self._names[1]), pa.large_string())

    @cached_property
    def _kinds(self) -> tuple[list[str], np.ndarray]:
        names, codes = np.unique(self.vocabulary.kinds, return_inverse=True)
        return names.tolist(), codes

    @cached_property
    def _names(self) -> tuple[dict[str, list[int]], dict[str, list[int]]]:
        """Map exact names, and normalised names, to their rows. The best match comes first."""
        vocabulary, keys = self.vocabulary, self.vocabulary.keys
        rows = np.argsort(-vocabulary.counts, kind="stable").tolist()
        named = [row for row in rows if vocabulary.kinds[row] != TERM]
        names = [(vocabulary.labels[row], row) for row in named]
        names += [(alias, row) for row in named for alias in vocabulary.aliases.get(keys[row], ())]
        names += [(keys[row].partition("/")[2], row) for row in named]
        exact: dict[str, list[int]] = {}
        folded: dict[str, list[int]] = {}
        for name, row in names:
            exact.setdefault(name, []).append(row)
        for name, row in [(keys[row], row) for row in rows] + names:
            folded.setdefault(lookup_key(name), []).append(row)
        return exact, folded
