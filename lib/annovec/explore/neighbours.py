"""A name's neighbours, with what speaks for each: its documents, and the runs that agree on it."""

import numpy as np
import pandas as pd

from annovec.explore.usage import Runs, Usage
from annovec.runtime import checks
from annovec.runtime.errors import UnknownNameError
from annovec.text.corpus import Corpus
from annovec.vectors.embeddings import highest
from annovec.vectors.lookup import Kinds


def evidence(
    corpus: Corpus, vectors: Runs, name: str, k: int = 10, kind: Kinds = None, min_documents: int = 3
) -> pd.DataFrame:
    """The `k` nearest to a name, among the keys of `kind` that are in at least `min_documents` documents.

    `vectors` is one run or several, and `similarity` is their mean cosine. `together` counts the documents that have
    both. `agreement` is the share of the runs that have the neighbour among their own `k` nearest.
    """
    checks.whole("k", k)
    checks.whole("min_documents", min_documents, least=0)
    usage = Usage(corpus, vectors)
    if not usage.known[row := usage.row(name)]:
        raise UnknownNameError(
            f"{usage.vocabulary.keys[row]!r} has no vector. Its mentions as a name or a content word: "
            f"{usage.mentions[row]:,}. corpus.concordance shows where it stands."
        )
    allowed = usage.known & usage.lookup.of_kind(kind) & (usage.documents >= min_documents)
    return Candidates(usage, np.flatnonzero(allowed)).table(row, k)


class Candidates:
    """The keys among which neighbours are sought."""

    def __init__(self, usage: Usage, rows: np.ndarray) -> None:
        units = usage.units(rows)
        ranked = np.all([one.any(axis=1) for one in units], axis=0)  # A zero vector is near nothing.
        self.usage, self.rows, self._units = usage, rows[ranked], [one[ranked] for one in units]

    def nearest(self, row: int, k: int) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
        """The neighbours' rows, their similarity, the documents that they share with `row`, and the agreement."""
        usage, others = self.usage, np.flatnonzero(self.rows != row)
        cosines = [units @ own[0] for units, own in zip(self._units, usage.units(np.array([row])), strict=True)]
        best = highest(similarity := np.mean(cosines, axis=0), others, k)
        agreement = np.mean([np.isin(best, highest(one, others, k), kind="table") for one in cosines], axis=0)
        has = np.zeros(len(usage.members), bool)
        has[usage.having(row)] = True
        together = [np.count_nonzero(has[usage.having(other)]) for other in self.rows[best].tolist()]
        return self.rows[best], similarity[best], np.array(together, np.int64), agreement

    def table(self, row: int, k: int) -> pd.DataFrame:
        usage, (rows, similarity, together, agreement) = self.usage, self.nearest(row, k)
        counts = {"mentions": usage.mentions[rows], "documents": usage.documents[rows], "together": together}
        table = pd.DataFrame(usage.named(rows) | {"similarity": similarity} | counts | {"agreement": agreement})
        table.attrs["key"] = usage.vocabulary.keys[row]
        return table
