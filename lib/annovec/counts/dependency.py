"""Dependency contexts (§3.1 of Petroni et al. 2018, after Levy and Goldberg 2014)."""

import warnings
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa

from annovec.counts.attributes import Attributes
from annovec.counts.rows import Counts, total
from annovec.counts.window import check_count_settings
from annovec.kernels.tally import Rows, sum_rows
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
    labels, size = Numbering(), len(classes.token_sets)

    def shard_rows() -> Iterator[Rows]:
        """Yield each shard's rows. For now `right` is the other word, and the label is `context % _LABELS`."""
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
            yield sum_rows(Rows(left, right, code * _LABELS + label, np.ones(len(code))), len(words))

    if len(classes.document_sets) * size**2 * _LABELS >= 2**63:
        raise InputError("These attributes have too many combinations to count. Use fewer at once.")
    rows = total(shard_rows(), len(words))
    if not len(rows.left):
        raise InputError("There are no dependency arcs to count. Use a pipeline with a parser, or lower min_count.")
    language = _language(parts[0].read("tokens", ["head"]))
    if language != "en" and not any(label.startswith("prep_") for label in labels.keys):
        warnings.warn(
            f"The arcs of this pipeline ({language}) mark no preposition as English or Universal Dependencies do. "
            "The contexts keep its own labels, and no preposition is collapsed into one.",
            stacklevel=2,
        )
    numbers, codes = pd.factorize(rows.right.astype(np.int64) * _LABELS + rows.context % _LABELS)
    seen = np.bincount(numbers, rows.weight).astype(np.int64)
    common = np.flatnonzero(seen >= min_count)
    common = common[np.argsort(-seen[common], kind="stable")]
    names = [name + inverse for name in labels.keys for inverse in ("", "-1")]
    keys = [f"{words.keys[code // _LABELS]}/{names[code % _LABELS]}" for code in codes[common].tolist()]
    contexts = replace(Vocabulary.of((f"context/{key}" for key in keys), seen[common]), labels=keys)
    variable = np.full(len(codes), -1, np.int32)
    variable[common] = len(words) + np.arange(len(common))
    keep = variable[numbers] >= 0
    rows = Rows(rows.left[keep], variable[numbers[keep]], rows.context[keep] // _LABELS, rows.weight[keep])
    return classes.counts(words + contexts, rows, min_weight)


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
