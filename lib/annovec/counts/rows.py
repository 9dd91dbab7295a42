"""Counts: the rows of attr2vec's feature matrix (§3.1 of Petroni et al. 2018), and how they are put together."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from annovec.counts.attributes import Attributes
from annovec.counts.bands import Band, each_band
from annovec.io.spill import Scratch, Shelf, joined, rewrite
from annovec.kernels.factorize import Contexts
from annovec.kernels.tally import Rows
from annovec.runtime.errors import InputError
from annovec.vectors.summary import summary_html
from annovec.vectors.vocabulary import Vocabulary


def no_contexts() -> Contexts:
    """One set of attributes, the empty one."""
    return Contexts(np.zeros(2, np.int64), np.empty(0, np.int32), np.empty(0, np.float32))


@dataclass(frozen=True, repr=False, eq=False)
class Counts:
    """Row r says that variables `left[r]` and `right[r]` met `count[r]` times with the attributes `context[r]`.

    The first `paired` keys of the vocabulary are the words and dependency contexts, and the rest are attributes.
    `left`, `right` and `context` are int32, and `count` is float32 and above zero. A pair has no order. Columns that
    are too large for the memory are on disk: a slice of one is an array.
    """

    vocabulary: Vocabulary
    paired: int
    left: np.ndarray
    right: np.ndarray
    context: np.ndarray
    count: np.ndarray
    contexts: Contexts = field(default_factory=no_contexts)

    def __len__(self) -> int:
        return len(self.count)

    def columns(self, start: int, stop: int) -> tuple[np.ndarray, ...]:
        return tuple(column[start:stop] for column in (self.left, self.right, self.context, self.count))

    def to_frame(self, rows: int | None = None) -> pd.DataFrame:
        """The rows, or the first few, by name: left, right, attributes (a dict of values) and count."""
        keys, (offsets, variables, values) = np.array(self.vocabulary.keys, object), self.contexts
        spans = (slice(offsets[context], offsets[context + 1]) for context in self.context[:rows])
        attributes = [dict(zip(keys[variables[span]], values[span].tolist(), strict=True)) for span in spans]
        columns = {"left": keys[self.left[:rows]], "right": keys[self.right[:rows]], "attributes": attributes}
        return pd.DataFrame({**columns, "count": self.count[:rows]})

    def __repr__(self) -> str:
        return f"<{len(self):,} rows of counts over {len(self.vocabulary):,} variables>"

    def _repr_html_(self) -> str:
        return summary_html(repr(self)[1:-1], self.vocabulary)


def collect(
    bands: Sequence[Band], paired: Vocabulary, classes: Attributes, min_weight: float, threads: int | None = None
) -> Counts:
    """Count the bands, and number their contexts in the order in which they first appear."""
    owner, finish = Scratch(), partial(_finish, min_weight, len(classes.vocabulary) > 0)
    left, right, context, count, codes, weights = zip(*each_band(finish, bands, owner, threads), strict=True)
    if not sum(map(len, count)):
        raise InputError("There are no pairs to count: no two words that reach min_count occur together.")
    vocabulary, contexts = paired, no_contexts()
    if len(classes.vocabulary):
        numbers, distinct = pd.factorize(np.concatenate(codes))
        vocabulary, contexts = classes.contexts(paired, distinct, np.bincount(numbers, np.concatenate(weights)))
        tables = np.split(numbers.astype(np.int32), np.cumsum([len(own) for own in codes])[:-1])
        for table, piece in zip(tables, context, strict=True):
            rewrite(piece, table[np.asarray(piece)])
    left, right, context, count = (joined(column, owner) for column in (left, right, context, count))
    return Counts(vocabulary, len(paired), left, right, context, count, contexts)


def _finish(min_weight: float, attributes: bool, rows: Rows, shelf: Shelf) -> tuple[Any, ...]:
    """A band's four columns, the code of each of its own contexts, and the contexts' total counts."""
    if min_weight:
        keep = np.flatnonzero(rows.weight >= min_weight - 1e-9)
        rows = Rows(*(column[keep] for column in rows))
    count = rows.weight.astype(np.float32)
    if not attributes:
        return *shelf.keep(rows.left, rows.right, np.zeros(len(count), np.int32), count), None, None
    context, codes = pd.factorize(rows.context)
    return *shelf.keep(rows.left, rows.right, context.astype(np.int32), count), codes, np.bincount(context, count)
