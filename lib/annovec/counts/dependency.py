"""Dependency contexts (§3.1 of Petroni et al. 2018, after Levy and Goldberg 2014)."""

import warnings
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
import pyarrow as pa

from annovec.counts.attributes import Attributes
from annovec.counts.bands import Band, band_edges, each_band, summed
from annovec.counts.rows import Counts, collect
from annovec.counts.window import check_count_settings
from annovec.io.spill import Scratch, Shelf
from annovec.kernels.tally import Rows
from annovec.runtime.errors import InputError
from annovec.text.corpus import Corpus, shards
from annovec.text.sentences import Numbering, any_token
from annovec.vectors.vocabulary import Vocabulary

# The paper writes Stanford's labels. These are spaCy's where they differ; the rest are the same.
STANFORD = {
    "compound": "nn", "nummod": "num", "nmod": "nn", "relcl": "rcmod", "acl": "vmod", "dative": "iobj",
    "case": "possessive", "attr": "xcomp", "oprd": "xcomp", "intj": "discourse", "meta": "dep",
}  # fmt: skip
_PREPOSITIONS, _OBJECTS = ("prep", "agent", "dative"), ("pobj", "pcomp")
_LABELS = 1 << 18
"""The most labels there can be, inverses included. It is large because each preposition makes its own label."""


def dependency_counts(
    corpus: Corpus, attributes: Sequence[str] = (), *, min_count: int = 5, min_weight: float = 0.0
) -> Counts:
    """Count each word with its head and its modifiers, as contexts such as `context/discovered/dobj-1`.

    The -1 marks an inverse arc. A preposition collapses into the label, as in `prep_with`. Token attributes are those
    of both ends of the arc. Words and contexts rarer than `min_count` are left out.
    """
    check_count_settings(1, min_count, min_weight)
    parts, text = shards(corpus), corpus.sentences(stop_words=True)
    classes = Attributes.read(text, attributes)
    words, new_rows = text.frequent(max(min_count, 1))
    labels, size, linked = Numbering(), len(classes.token_sets), 0

    def shard_rows() -> Iterator[Rows]:
        """Yield each shard's rows. For now `right` is the other word, and the label is `context % _LABELS`."""
        nonlocal linked
        first = 0
        for shard, bits in zip(parts, text.kept, strict=True):
            table = shard.read("tokens", ["text", "dep", "head"])
            kept = np.unpackbits(bits, count=len(table)).astype(np.int64)
            place = np.where(kept, first + np.cumsum(kept) - 1, -1)
            first += int(kept.sum())
            modifiers, heads, label = arcs(table, labels)
            ends = place[np.stack([np.append(heads, modifiers), np.append(modifiers, heads)])]
            label = np.append(2 * label, 2 * label + 1)
            known = (ends >= 0).all(axis=0)
            known[known] = (new_rows[text.tokens[ends[:, known]]] >= 0).all(axis=0)
            ends, label = ends[:, known], label[known]
            code = classes.sentence_class[np.searchsorted(text.offsets, ends[0], "right") - 1].astype(np.int64)
            if size > 1:
                pair = classes.token_class[ends]
                code = (code * size + pair.max(axis=0)) * size + pair.min(axis=0)
            left, right = new_rows[text.tokens[ends]]
            linked += len(code)
            yield Rows(left, right, code * _LABELS + label, np.ones(len(code)))

    if len(classes.document_sets) * size**2 * _LABELS >= 2**63:
        raise InputError("These attributes have too many combinations to count. Use fewer at once.")
    with Scratch() as scratch:
        bands = summed(shard_rows(), band_edges(2 * words.counts), scratch)
        if not linked:
            raise InputError("There are no dependency arcs to count. Use a pipeline with a parser, or lower min_count.")
        _warn_of_labels(_language(parts[0].read("tokens", ["head"])), labels)
        common = each_band(partial(_common_contexts, min_count), bands, scratch)
        codes, seen = map(np.concatenate, zip(*common, strict=True))
        order = np.argsort(-seen, kind="stable")
        names = [name + inverse for name in labels.keys for inverse in ("", "-1")]
        keys = [f"{words.keys[code // _LABELS]}/{names[code % _LABELS]}" for code in codes[order].tolist()]
        contexts = replace(Vocabulary.of((f"context/{key}" for key in keys), seen[order]), labels=keys)
        named = [partial(_with_contexts, band, codes[order], len(words)) for band in bands]
        return collect(named, words + contexts, classes, min_weight)


def _common_contexts(min_count: int, rows: Rows, _: Shelf) -> tuple[np.ndarray, np.ndarray]:
    """The codes and counts of the contexts that name this band's words.

    Each arc has a row for both its ends, so a context is as common as its word is with the inverse label.
    """
    codes, numbers = np.unique(rows.left.astype(np.int64) * _LABELS + (rows.context % _LABELS ^ 1), return_inverse=True)
    seen = np.bincount(numbers, rows.weight).astype(np.int64)
    return codes[seen >= min_count], seen[seen >= min_count]


def _with_contexts(band: Band, codes: np.ndarray, first: int) -> Rows:
    """The band's rows that have one of these contexts. `right` becomes the context's variable, counted from `first`."""
    rows = band()
    numbers = pd.Index(codes).get_indexer(rows.right.astype(np.int64) * _LABELS + rows.context % _LABELS)
    keep = np.flatnonzero(numbers >= 0)
    variables = (first + numbers[keep]).astype(np.int32)
    return Rows(rows.left[keep], variables, rows.context[keep] // _LABELS, rows.weight[keep])


def _warn_of_labels(language: str, labels: Numbering) -> None:
    if language != "en" and not any(label.startswith("prep_") for label in labels.keys):
        warnings.warn(
            f"The arcs of this pipeline ({language}) mark no preposition as English or Universal Dependencies do. "
            "The contexts keep its own labels, and no preposition is collapsed into one.",
            stacklevel=3,
        )


def arcs(tokens: pa.Table, labels: Numbering) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The modifier, head and label number of every arc. A preposition's object is linked to the preposition's head.

    spaCy's English pipelines hang the object from its preposition. Most others follow Universal Dependencies, where
    the preposition hangs from its object as `case`, and their other labels stay as they are.
    """
    names, words = Numbering(), Numbering(any_token)
    dep, word = names(tokens["dep"]), words(tokens["text"])
    modifiers = np.arange(len(tokens))
    heads = modifiers + tokens["head"].to_numpy()
    english = _language(tokens) == "en"

    def among(choices: Sequence[str]) -> np.ndarray:
        return np.isin(dep, [number for name, number in names.keys.items() if name.partition(":")[0] in choices])

    renamed = STANFORD if english else {}
    label = np.array([labels.number(renamed.get(name, name)) for name in names.keys], np.int64)[dep]
    if english:
        objects = np.flatnonzero(among(_OBJECTS) & among(_PREPOSITIONS)[heads] & (word[heads] >= 0))
        prepositions = heads[objects]
    else:
        prepositions = np.flatnonzero(among(["case"]) & among(["obl", "nmod"])[heads] & (word >= 0))
        objects = heads[prepositions]
    spelled = list(words.keys)
    label[objects] = [labels.number(f"prep_{spelled[number]}") for number in word[prepositions].tolist()]
    keep = heads != modifiers
    keep[prepositions] = False
    if english:
        heads[objects] = heads[prepositions]
    return modifiers[keep], heads[keep], label[keep]


def _language(tokens: pa.Table) -> str:
    return (tokens.schema.metadata or {}).get(b"language", b"en").decode()
