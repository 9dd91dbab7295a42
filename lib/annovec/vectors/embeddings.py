"""The Embeddings class, which every model returns and every evaluator takes. It is immutable, so caches stay valid."""

import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from typing import Any

import numpy as np
import pandas as pd

from annovec.io.files import PathLike
from annovec.runtime import checks
from annovec.runtime.errors import InputError
from annovec.vectors import formats, store
from annovec.vectors.lookup import Kinds, Lookup
from annovec.vectors.summary import summary_html
from annovec.vectors.vocabulary import TERM, Vocabulary


class _Keys(list[str]):
    """A list that cannot be changed. A copy or a slice of it is an ordinary list."""

    def _refuse(self, *_: Any, **__: Any) -> Any:
        raise TypeError("The keys of Embeddings cannot be changed. Take a copy with list(vectors.keys).")

    append = extend = insert = remove = pop = clear = sort = reverse = _refuse
    __setitem__ = __delitem__ = __iadd__ = __imul__ = _refuse

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (self[:],)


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
        self._keys = _Keys(self.vocabulary.keys)
        try:
            self._matrix = np.array(matrix, dtype=np.float32, order="C")
        except (TypeError, ValueError) as error:
            raise InputError(f"The matrix must be a table of numbers ({error}).") from None
        self._matrix.flags.writeable = False
        self.history = [float(loss) for loss in history]
        self.provenance = dict(provenance or {})
        self.lookup = Lookup(self.vocabulary)
        if self.matrix.ndim != 2 or len(self.matrix) != len(self.keys) or not self.matrix.size:
            raise InputError(f"{len(self.keys):,} keys need a matrix with a row for each, not {self.matrix.shape}.")
        if len(self.lookup.rows) < len(self.keys):
            raise InputError(f"The key {Counter(self.keys).most_common(1)[0][0]!r} occurs twice. Keys must differ.")
        if not (finite := np.isfinite(self.matrix).all(axis=1)).all():
            raise InputError(f"The vector of {self.keys[int(finite.argmin())]!r} holds NaN or infinity.")

    @property
    def keys(self) -> list[str]:
        return self._keys

    @property
    def matrix(self) -> np.ndarray:
        return self._matrix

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
        return (row for row in self.lookup.matches(name) if kind in (None, self.vocabulary.kinds[row]))

    def key(self, name: str) -> str:
        """The key that a key, label or alias stands for."""
        return self.keys[self._row(name)]

    def similarity(self, first: str, second: str) -> float:
        """The cosine between two vectors."""
        return float(self.unit[self._row(first)] @ self.unit[self._row(second)])

    def most_similar(self, query: str | np.ndarray, k: int = 10, kind: Kinds = None) -> pd.DataFrame:
        """The `k` nearest neighbours of a name or a vector, by cosine, among the keys of a kind or a list of kinds."""
        if isinstance(query, str):
            row = self._row(query)
            return self._nearest(self.unit[row], k, kind, [row])
        try:
            vector = np.asarray(query, np.float64).reshape(self.dim)
        except (TypeError, ValueError):
            raise InputError(f"The query must be a name or a vector of {self.dim} numbers.") from None
        if not np.isfinite(vector).all():
            raise InputError("The query holds NaN or infinity, so it has no neighbours.")
        return self._nearest(unit_rows(vector).astype(np.float32), k, kind, [])

    def analogy(self, a: str, b: str, x: str, k: int = 10, kind: Kinds = None) -> pd.DataFrame:
        """`a` is to `b` as `x` is to what? Returns the neighbours of b - a + x, other than those three."""
        rows = [self._row(name) for name in (a, b, x)]
        return self._nearest(self.unit[rows[1]] - self.unit[rows[0]] + self.unit[rows[2]], k, kind, rows)

    @cached_property
    def unit(self) -> np.ndarray:
        """The matrix with rows of length 1. A zero row stays zero."""
        unit = unit_rows(self.matrix)
        unit.flags.writeable = False
        return unit

    @cached_property
    def ranked(self) -> np.ndarray:
        """Whether each row can be a neighbour. A zero vector has no direction, so it cannot."""
        return np.asarray(self.unit.any(axis=1))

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
            raise self.lookup.missing(name, "No vector for")
        return row

    def _nearest(self, vector: np.ndarray, k: int, kind: Kinds, without: list[int]) -> pd.DataFrame:
        if isinstance(k, str | list):
            raise InputError(f"k is the number of neighbours. To choose their kind, write kind={k!r}.")
        checks.whole("k", k, most=sys.maxsize)
        allowed = self.lookup.of_kind(kind) & self.ranked & vector.any()
        allowed[without] = False
        cosines = self.unit @ unit_rows(vector)
        rows = highest(cosines, np.flatnonzero(allowed), k)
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


def highest(scores: np.ndarray, rows: np.ndarray, k: int) -> np.ndarray:
    """The `k` of `rows` that score highest, best first. Of two that tie, the earlier wins."""
    if k < len(rows):
        rows = rows[scores[rows] >= np.partition(scores[rows], -k)[-k]]
    return rows[np.argsort(-scores[rows], kind="stable")[:k]]
