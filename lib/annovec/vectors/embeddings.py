"""The Embeddings class, which every model returns and every evaluator takes. It is immutable, so caches stay valid."""

import difflib
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from typing import Any

import numpy as np
import pandas as pd

from annovec.io.files import PathLike
from annovec.runtime.errors import InputError
from annovec.vectors import formats, store
from annovec.vectors.summary import summary_html
from annovec.vectors.vocabulary import ENTITY_KINDS, TERM, Vocabulary, lookup_key


class Embeddings:
    """Keys and a row of `matrix` for each. `history` is the mean loss of each epoch."""

    def __init__(
        self,
        keys: Iterable[str] | Vocabulary,
        matrix: Any,
        *,
        history: Sequence[float] = (),
        provenance: Mapping[str, Any] | None = None,
    ) -> None:
        self.vocabulary = keys if isinstance(keys, Vocabulary) else Vocabulary.of(str(key) for key in keys)
        self.keys = list(self.vocabulary.keys)
        try:
            self.matrix = np.array(matrix, dtype=np.float32, order="C")
        except (TypeError, ValueError) as error:
            raise InputError(f"The matrix must be a table of numbers ({error}).") from None
        self.matrix.flags.writeable = False
        self.history = [float(loss) for loss in history]
        self.provenance = dict(provenance or {})
        self._rows = {key: row for row, key in enumerate(self.keys)}
        if self.matrix.ndim != 2 or len(self.matrix) != len(self.keys) or not self.matrix.size:
            raise InputError(f"{len(self.keys):,} keys need a matrix with a row for each, not {self.matrix.shape}.")
        if len(self._rows) < len(self.keys):
            raise InputError(f"The key {Counter(self.keys).most_common(1)[0][0]!r} occurs twice. Keys must differ.")
        if not (finite := np.isfinite(self.matrix).all(axis=1)).all():
            raise InputError(f"The vector of {self.keys[int(finite.argmin())]!r} holds NaN or infinity.")

    @property
    def dim(self) -> int:
        return self.matrix.shape[1]

    def __len__(self) -> int:
        return len(self.keys)

    def __iter__(self) -> Iterator[str]:
        return iter(self.keys)

    def __contains__(self, name: object) -> bool:
        return isinstance(name, str) and self.find(name) is not None

    def __getitem__(self, name: str) -> np.ndarray:
        return self.matrix[self._row(name)]

    def find(self, name: str, kind: str | None = None) -> int | None:
        """The row of a key, label or alias, or None. An exact spelling wins, then a label, then the commoner entity."""
        return next(self.matches(name, kind), None)

    def matches(self, name: str, kind: str | None = None) -> Iterator[int]:
        """Every row that `name` could mean, best first."""
        kinds = self.vocabulary.kinds
        if (row := self._rows.get(name)) is not None and kind in (None, kinds[row]):
            yield row
        exact, folded = self._names
        for row in (*exact.get(name, ()), *folded.get(lookup_key(name), ())):
            if kind in (None, kinds[row]):
                yield row

    def key(self, name: str) -> str:
        """The key that a key, label or alias stands for."""
        return self.keys[self._row(name)]

    def similarity(self, first: str, second: str) -> float:
        """The cosine between two vectors."""
        return float(self.unit[self._row(first)] @ self.unit[self._row(second)])

    def most_similar(self, query: str | np.ndarray, k: int = 10, kind: str | None = None) -> pd.DataFrame:
        """The `k` nearest neighbours of a name or a vector, by cosine. With `kind`, only keys of that kind count."""
        if isinstance(query, str):
            row = self._row(query)
            return self._nearest(self.unit[row], k, kind, [row])
        if np.shape(query) != (self.dim,):
            raise InputError(f"The query must be a name or a vector of {self.dim} numbers.")
        return self._nearest(np.asarray(query, np.float32), k, kind, [])

    def analogy(self, a: str, b: str, x: str, k: int = 10, kind: str | None = None) -> pd.DataFrame:
        """`a` is to `b` as `x` is to what? Returns the neighbours of b - a + x, other than those three."""
        rows = [self._row(name) for name in (a, b, x)]
        return self._nearest(self.unit[rows[1]] - self.unit[rows[0]] + self.unit[rows[2]], k, kind, rows)

    @cached_property
    def unit(self) -> np.ndarray:
        """The matrix with rows of length 1. A zero row stays zero."""
        unit = unit_rows(self.matrix)
        unit.flags.writeable = False
        return unit

    def to_frame(self) -> pd.DataFrame:
        """A row for each key: its label, its kind, and a column for each dimension."""
        frame = pd.DataFrame(self.matrix.copy(), index=pd.Index(self.keys, name="key"))
        frame.insert(0, "kind", self.vocabulary.kinds)
        frame.insert(0, "label", self.vocabulary.labels)
        return frame

    @classmethod
    def from_frame(cls, frame: pd.DataFrame) -> "Embeddings":
        """The reverse of `to_frame`. Keys are the column `key`, or else the index; `label` and `kind` are optional."""
        if "key" not in frame and pd.api.types.is_numeric_dtype(frame.index):
            raise InputError("The DataFrame needs its keys as the index, or in a column named 'key'.")
        names = frame.set_index("key") if "key" in frame else frame
        if names.index.hasnans:
            raise InputError("A key is missing. Give pandas keep_default_na=False, or it drops words such as 'null'.")
        known = Vocabulary.of(map(str, names.index))
        kinds = [str(kind) for kind in names.get("kind", known.kinds)]
        labels = [str(label) for label in names.get("label", known.labels)]
        matrix = names.drop(columns=["kind", "label"], errors="ignore")
        return cls(Vocabulary(known.keys, kinds, labels, known.counts), matrix)

    def save(self, path: PathLike) -> None:
        """Write everything to one file, in annovec's own format."""
        store.write(path, self.vocabulary, self.matrix, self.history, self.provenance)

    @classmethod
    def load(cls, path: PathLike) -> "Embeddings":
        vocabulary, matrix, history, provenance = store.read(path)
        return cls(vocabulary, matrix, history=history, provenance=provenance)

    def to_word2vec(self, path: PathLike, binary: bool = False) -> None:
        """Write keys and vectors as gensim reads them. A space in a key becomes ␠, which `from_word2vec` undoes."""
        formats.write_word2vec(path, self.keys, self.matrix, binary=binary)

    @classmethod
    def from_word2vec(cls, path: PathLike, binary: bool = False, *, encoding: str = "utf-8") -> "Embeddings":
        return cls(*formats.read_word2vec(path, binary=binary, encoding=encoding))

    def to_glove(self, path: PathLike) -> None:
        """Write word2vec's text format without its size line."""
        formats.write_glove(path, self.keys, self.matrix)

    @classmethod
    def from_glove(cls, path: PathLike, *, encoding: str = "utf-8") -> "Embeddings":
        return cls.from_word2vec(path, encoding=encoding)

    def to_projector(self, folder: PathLike) -> None:
        """Write `vectors.tsv` and `metadata.tsv` for TensorFlow's Embedding Projector."""
        labels, kinds = self.vocabulary.labels, self.vocabulary.kinds
        more = {} if set(kinds) == {TERM} else {"kind": kinds, "key": self.keys}
        formats.write_projector(folder, {"label": labels, **more}, self.matrix)

    def _row(self, name: str) -> int:
        if not isinstance(name, str):
            raise KeyError(f"Look up a key, a label or an alias, not {name!r}.")
        if (row := self.find(name)) is None:
            folded = self._names[1]
            close = difflib.get_close_matches(lookup_key(name), folded, n=5, cutoff=0.5)
            labels = dict.fromkeys(self.vocabulary.labels[folded[spelling][0]] for spelling in close)
            raise KeyError(f"No vector for {name!r}." + (f" Nearest labels: {', '.join(labels)}." if labels else ""))
        return row

    @cached_property
    def _names(self) -> tuple[dict[str, list[int]], dict[str, list[int]]]:
        """Map exact names, and normalised names, to their rows. The best match comes first."""
        vocabulary = self.vocabulary
        rows = np.argsort(-vocabulary.counts, kind="stable").tolist()
        named = [row for row in rows if vocabulary.kinds[row] != TERM]
        names = [(vocabulary.labels[row], row) for row in named]
        names += [(alias, row) for row in named for alias in vocabulary.aliases.get(self.keys[row], ())]
        names += [(self.keys[row].partition("/")[2], row) for row in named]
        exact: dict[str, list[int]] = {}
        folded: dict[str, list[int]] = {}
        for name, row in names:
            exact.setdefault(name, []).append(row)
        for name, row in [(self.keys[row], row) for row in rows] + names:
            folded.setdefault(lookup_key(name), []).append(row)
        return exact, folded

    def _nearest(self, vector: np.ndarray, k: int, kind: str | None, without: list[int]) -> pd.DataFrame:
        kinds = self.vocabulary.kinds
        if k < 1:
            raise InputError(f"k must be at least 1, not {k}.")
        allowed = np.ones(len(self), bool) if kind is None else np.array(kinds, object) == kind
        if not allowed.any() and kind not in (TERM, *ENTITY_KINDS):
            raise InputError(f"No key has the kind {kind!r}. These vectors have: {', '.join(sorted(set(kinds)))}.")
        allowed[without] = False
        cosines = self.unit @ unit_rows(vector)
        rows = np.flatnonzero(allowed)
        if k < len(rows):
            rows = rows[cosines[rows] >= np.partition(cosines[rows], -k)[-k]]
        rows = rows[np.argsort(-cosines[rows], kind="stable")[:k]]
        near = self.vocabulary.take(rows)
        return pd.DataFrame({"key": near.keys, "label": near.labels, "kind": near.kinds, "similarity": cosines[rows]})

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(Embeddings, history=self.history, provenance=self.provenance), (self.vocabulary, self.matrix)

    def __repr__(self) -> str:
        model = self.provenance.get("model")
        return f"<{len(self):,} vectors of {self.dim} dimensions" + (f" from {model}>" if model else ">")

    def _repr_html_(self) -> str:
        return summary_html(repr(self)[1:-1], self.vocabulary)


def unit_rows(matrix: np.ndarray) -> np.ndarray:
    lengths = np.linalg.norm(matrix, axis=-1, keepdims=True)
    return matrix / np.where(lengths > 0, lengths, 1)
