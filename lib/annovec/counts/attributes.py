"""Attributes of tokens and documents. Each distinct combination of values is numbered, and called a class."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from annovec.kernels.factorize import Contexts
from annovec.runtime.errors import InputError
from annovec.text.corpus import Shard
from annovec.text.selection import cell_values
from annovec.text.sentences import CorpusSentences, Numbering, Sentences, mention_of_tokens
from annovec.vectors.vocabulary import Vocabulary

OF_TOKENS = ("pos", "tag", "entity", "entity_kind")
"""`pos` and `tag` are the same fine-grained tag, under either name."""
_NOT_ATTRIBUTES = {"id", "text", "spans"}


@dataclass(frozen=True)
class Attributes:
    """Each token's and each sentence's class, and for each class its variables with their values."""

    vocabulary: Vocabulary
    token_class: np.ndarray
    sentence_class: np.ndarray
    token_sets: list[dict[int, float]]
    document_sets: list[dict[int, float]]

    @classmethod
    def read(cls, sentences: Sentences, names: Sequence[str]) -> "Attributes":
        names = list(dict.fromkeys([names] if isinstance(names, str) else names))
        if not names:
            return cls(Vocabulary.of([]), np.empty(0, np.int32), np.zeros(len(sentences), np.int32), [{}], [{}])
        if not isinstance(sentences, CorpusSentences):
            raise InputError("Lists of tokens have no attributes. Annotate the text, and give corpus.sentences().")
        columns = [name for name in sentences.shards[0].read("documents").column_names if name not in _NOT_ATTRIBUTES]
        known = list(dict.fromkeys([*OF_TOKENS, *columns, "year"]))
        spelling = {name.lower(): name for name in known} | {name: name for name in known}
        if unknown := [name for name in names if name not in spelling and str(name).lower() not in spelling]:
            raise InputError(f"Unknown attribute {unknown[0]!r}. This corpus has: {', '.join(known)}.")
        names = [spelling.get(name) or spelling[name.lower()] for name in names]
        variables: dict[tuple[str, str], int] = {}

        def number(name: str, values: Sequence[str]) -> dict[int, float]:
            return {variables.setdefault((name, value), len(variables)): 1 / len(values) for value in values}

        by_token = set(OF_TOKENS) - ({"entity_kind"} & set(columns))  # A column of that name keeps its meaning.
        of_tokens = {name: _token_values(sentences, name) for name in names if name in by_token}
        of_documents = {name: _document_values(sentences, name, columns) for name in names if name not in by_token}
        token_class, token_sets = _combine(of_tokens, len(sentences.tokens), number)
        document_class, document_sets = _combine(of_documents, int(sentences.documents.max(initial=0)) + 1, number)
        keys = [f"{name}/{value}" for name, value in variables]
        kinds, labels = [name for name, _ in variables], [value for _, value in variables]
        vocabulary = Vocabulary(keys, kinds, labels, np.zeros(len(keys), np.int64))
        return cls(vocabulary, token_class, document_class[sentences.documents], token_sets, document_sets)

    def __post_init__(self) -> None:
        if len(self.document_sets) * len(self.token_sets) ** 2 >= 2**63:
            raise InputError("These attributes have too many combinations to count. Use fewer at once.")

    def contexts(self, paired: Vocabulary, codes: np.ndarray, weights: np.ndarray) -> tuple[Vocabulary, Contexts]:
        """`paired` and the attributes that are used, and the set of attributes for each of `codes`.

        A code holds a sentence class and two token classes, as in `count_windows`. `weights` is each one's total count.
        """
        size = len(self.token_sets)
        first, second = (_matrix(self.token_sets, self)[classes] for classes in (codes // size % size, codes % size))
        # An attribute that both words have is set to 1, as §3.1 says. The authors' code sets it to 2.
        sets = first.maximum(second) + _matrix(self.document_sets, self)[codes // size**2]
        seen = np.ceil(sets.sign().T @ weights).astype(np.int64)
        used, variables = np.unique(sets.indices, return_inverse=True)
        vocabulary = paired + replace(self.vocabulary, counts=seen).take(used)
        return vocabulary, Contexts(sets.indptr.astype(np.int64), (variables + len(paired)).astype(np.int32), sets.data)


def _matrix(sets: list[dict[int, float]], attributes: Attributes) -> Any:
    from scipy.sparse import csr_array

    values = np.array([value for one in sets for value in one.values()], np.float32)
    variables = np.array([variable for one in sets for variable in one], np.int32)
    offsets = np.cumsum([0, *map(len, sets)])
    return csr_array((values, variables, offsets), shape=(len(sets), len(attributes.vocabulary)))


Coded = tuple[np.ndarray, list[tuple[str, ...]]]
"""A code for each item, and the values that each code stands for."""


def _combine(
    columns: dict[str, Coded], size: int, number: Callable[[str, Sequence[str]], dict[int, float]]
) -> tuple[np.ndarray, list[dict[int, float]]]:
    classes: np.ndarray = np.zeros(size, np.int32)
    sets: list[dict[int, float]] = [{}]
    for name, (codes, values) in columns.items():
        classes, pairs = pd.factorize(classes.astype(np.int64) * len(values) + codes[:size])
        sets = [sets[pair // len(values)] | number(name, values[pair % len(values)]) for pair in pairs.tolist()]
    return classes.astype(np.int32), sets or [{}]


def _token_values(sentences: CorpusSentences, name: str) -> Coded:
    numbering = Numbering()
    numbering.number("")

    def column(shard: Shard) -> np.ndarray:
        tags = shard.read("tokens", ["tag"])["tag"]
        if name in ("pos", "tag"):
            return numbering(tags)
        mentions = shard.read("mentions", ["first", "stop", "key" if name == "entity" else "kind"])
        return np.append(numbering(mentions[2]), 0).astype(np.int32)[mention_of_tokens(mentions, len(tags))]

    return sentences.select(column), [(value,) if value else () for value in numbering.keys]


def _document_values(sentences: CorpusSentences, name: str, columns: list[str]) -> Coded:
    column = name if name in columns else "date"
    parts = [shard.read("documents", [column]) for shard in sentences.shards]
    cells = pa.concat_tables(parts, promote_options="permissive")[column].to_pylist()
    if column == "date":
        cells = [cell and cell.strftime("%Y" if name == "year" else "%Y-%m-%d") for cell in cells]
    distinct: dict[tuple[str, ...], int] = {}
    codes = [distinct.setdefault(cell_values(cell), len(distinct)) for cell in cells]
    return np.array(codes), list(distinct)
