"""The files that the papers' own code reads, as input for `fit`. docs/formats.md describes them."""

import csv
import math
import re
from array import array
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from annovec.counts.graph import Graph
from annovec.counts.rows import Counts
from annovec.io.files import PathLike
from annovec.io.streams import read_lines
from annovec.kernels.factorize import Contexts
from annovec.runtime.errors import InputError
from annovec.text.sentences import Sentences, as_sentences
from annovec.vectors.vocabulary import TERM, Vocabulary, term_key

__all__ = ["read_annotated_text", "read_cooccurrences", "read_graph"]

_ENTITY = re.compile(r"([ALOD])_(\d+)")
_KINDS = {"A": "person", "L": "location", "O": "organization", "D": "date"}
_GROUPS = {0: TERM, 1: "topic", 2: "pos", 3: "year", 4: "product", 5: "context", 7: "sense"}
_PAIRED = (TERM, "context")


def read_annotated_text(path: PathLike, *, encoding: str = "utf-8") -> Sentences:
    """`corpus_annotated.txt`: a sentence on each line. `A_12` becomes `person/12`, and terms stay as they are."""
    sentences = as_sentences(line.split() for _, line in _lines(path, encoding))
    keys = [_key(token) for token in sentences.vocabulary.keys]
    if not keys:
        raise InputError(f"{path} is empty.")
    return replace(sentences, vocabulary=Vocabulary.of(keys, sentences.vocabulary.counts))


def read_graph(nodes: PathLike, edges: PathLike, *, encoding: str = "utf-8") -> Graph:
    """`node_list.txt`, with `edge_list.txt` or `edge_list_raw.txt`. A term's key is its word, so that it can be scored.

    An edge that is listed twice, in either direction, has its last weight.
    """
    rows: dict[str, int] = {}
    labels: dict[str, str] = {}
    for number, line in _lines(nodes, encoding):
        index, name, label = (*line.split(None, 2), "", "")[:3]
        if not index.isdecimal() or not name or name == index:
            raise InputError(
                f"{nodes}, line {number}: expected a number, an id such as L_11 and a label, and no header."
            )
        if index in rows or name in rows:
            raise InputError(f"{nodes}, line {number}: the node {index} or {name} is listed already. Remove one.")
        rows[index] = rows[name] = len(labels)
        word = term_key(label) if label and not _ENTITY.fullmatch(name) else None
        if (key := word if word and word not in labels else _key(name)) in labels:
            raise InputError(f"{nodes}, line {number}: an earlier node has the key {key} too. Change this id.")
        labels[key] = label or name
    ends, weights = array("q"), array("d")
    for number, line in _lines(edges, encoding):
        cells = line.split()
        weight = _number(cells[2]) if len(cells) == 3 else 1.0
        if len(cells) not in (2, 3) or not 0 <= weight < math.inf:
            raise InputError(f"{edges}, line {number}: expected two nodes and a weight of 0 or more, such as 0 7 1.5.")
        if unknown := [cell for cell in cells[:2] if cell not in rows]:
            raise InputError(f"{edges}, line {number}: the node {unknown[0]} is not in {nodes}. Add it there.")
        ends.extend(sorted((rows[cells[0]], rows[cells[1]])))
        weights.append(weight)
    first, second = np.array(ends, np.int64).reshape(-1, 2).T
    last = len(first) - 1 - np.unique((first * len(labels) + second)[::-1], return_index=True)[1]
    vocabulary = replace(Vocabulary.of(labels), labels=list(labels.values()))
    return Graph.from_edges(vocabulary, first[last], second[last], np.array(weights)[last])


def read_cooccurrences(cooccur: PathLike, word2id: PathLike, *, encoding: str = "utf-8") -> Counts:
    """attr2vec's `Cooccur.csv` and `Word2Id.csv`. Each row needs two words, or a word and a dependency context."""
    vocabulary, variables = _read_symbols(word2id, encoding)
    paired = sum(kind in _PAIRED for kind in vocabulary.kinds)
    sets: dict[tuple[tuple[int, float], ...], int] = {(): 0}
    rows, counts, seen = array("i"), array("f"), [0.0] * len(vocabulary)
    for number, line in _lines(cooccur, encoding):
        first, *items = line.split()
        count, pair, attributes = _number(first), [], []
        for name, _, cell in (item.partition(":") for item in items):
            if name not in variables or not math.isfinite(value := _number(cell)):
                raise InputError(f"{cooccur}, line {number}: {name}:{cell} is not id:value with an id from {word2id}.")
            seen[variables[name]] += count
            if variables[name] >= paired:
                attributes.append((variables[name], value))
            else:  # A word that is paired with itself is listed once, with the value 2.
                pair += [variables[name]] * (int(value) if value in (1, 2) else 3)
        if not 0 < count < math.inf or len(pair) != 2:
            raise InputError(
                f"{cooccur}, line {number}: expected a count above 0, then two words or a word and a context, each of"
                " value 1, and any attributes, such as 1.5 17:1 31:1 7:1."
            )
        rows.extend([*sorted(pair), sets.setdefault(tuple(sorted(attributes)), len(sets))])
        counts.append(count)
    if not counts:
        raise InputError(f"{cooccur} is empty, so there are no pairs to train on.")
    contexts = Contexts(
        np.cumsum([0, *map(len, sets)], dtype=np.int64),
        np.array([variable for members in sets for variable, _ in members], np.int32),
        np.array([value for members in sets for _, value in members], np.float32),
    )
    left, right, context = np.array(rows, np.int32).reshape(-1, 3).T.copy()
    vocabulary = replace(vocabulary, counts=np.ceil(seen).astype(np.int64))
    return Counts(vocabulary, paired, left, right, context, np.array(counts, np.float32), contexts)


def _read_symbols(path: PathLike, encoding: str) -> tuple[Vocabulary, dict[str, int]]:
    """Read the symbols, ordered as in `Counts` with words and contexts first. Also return the row of each id."""
    symbols: dict[str, tuple[str, str, str]] = {}
    names = set()
    for number, line in _lines(path, encoding):
        if not (found := re.fullmatch(r"(.+?)[,;\t] ?\"?(\d+)\"?[,;\t] ?\"?(\d+)\"?", line)):
            raise InputError(f'{path}, line {number}: expected a symbol, an id and a group, such as "cat",12,0.')
        label = next(csv.reader([found[1]], delimiter="\t"))[0] if len(found[1]) > 1 else found[1]
        kind = _GROUPS.get(int(found[3]), f"group{found[3]}")
        key = label.replace("/", "∕") if kind == TERM else f"{kind}/{label}"
        if key in symbols or found[2] in names:
            raise InputError(f"{path}, line {number}: the symbol {label!r} or its id is listed already. Remove one.")
        symbols[key] = found[2], kind, label
        names.add(found[2])
    keys = sorted(symbols, key=lambda key: symbols[key][1] not in _PAIRED)
    ids, kinds, labels = ([symbols[key][part] for key in keys] for part in range(3))
    return Vocabulary(keys, kinds, labels, np.zeros(len(keys), np.int64)), {name: row for row, name in enumerate(ids)}


def _lines(path: PathLike, encoding: str) -> Iterator[tuple[int, str]]:
    return ((number, line.strip()) for number, line in enumerate(read_lines(path, encoding), 1) if line.strip())


def _key(token: str) -> str:
    return f"{_KINDS[found[1]]}/{found[2]}" if (found := _ENTITY.fullmatch(token)) else token


def _number(cell: str) -> float:
    try:
        return float(cell)
    except ValueError:
        return math.nan
