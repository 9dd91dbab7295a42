"""Counts: the rows of attr2vec's feature matrix (§3.1 of Petroni et al. 2018), and how shards of them are summed."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from annovec.kernels.factorize import Contexts
from annovec.kernels.tally import Rows, empty_rows, sum_rows
from annovec.vectors.summary import summary_html
from annovec.vectors.vocabulary import Vocabulary


def no_contexts() -> Contexts:
    """One set of attributes, the empty one."""
    return Contexts(np.zeros(2, np.int64), np.empty(0, np.int32), np.empty(0, np.float32))


@dataclass(frozen=True, repr=False, eq=False)
class Counts:
    """Row r says that variables `left[r]` and `right[r]` met `count[r]` times with the attributes `context[r]`.

    The first `paired` keys of the vocabulary are the words and dependency contexts, and the rest are attributes.
    `left`, `right` and `context` are int32, and `count` is float32 and above zero. A pair has no order.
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


def total(shards: Iterable[Rows], variables: int) -> Rows:
    """Sum the shards' rows. To bound time and memory, shards are merged in once they are as large as the sum so far."""
    held: list[Rows] = []

    def merge() -> None:
        joined = Rows(*map(np.concatenate, zip(*held, strict=True)))
        held.clear()
        held.append(sum_rows(joined, variables))

    for shard in shards:
        held.append(shard)
        if len(held) > 1 and sum(len(rows.left) for rows in held[1:]) >= len(held[0].left):
            merge()
    if len(held) > 1:
        merge()
    return held[0] if held else empty_rows(0)
