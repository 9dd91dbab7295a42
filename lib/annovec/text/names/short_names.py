"""Resolve a surname or acronym that its own document never spells out, using the full names in similar documents."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np
from scipy import sparse

from annovec.text.names import name_rules
from annovec.text.names.name_rules import LOCATION, PERSON, fold

MARGIN = 2.0
"""The best full name must score this many times the second best. Otherwise the short name stays its own entity."""
PERSONAL = 0.15
"""A word may be a surname if this share of its bare mentions are labelled or titled as a person."""
FEW = 3
"""Up to this number of documents is too little evidence to judge a name by."""


class Form(NamedTuple):
    """The drafted fields of a mention, without its position in the text."""

    spelling: str
    name: str
    kind: str
    id: str
    titled: bool
    settled: bool

    @property
    def is_full(self) -> bool:
        """Whether the document has no fuller name for it."""
        return fold(self.spelling) == fold(self.name)


class Name(NamedTuple):
    folded: str
    kind: str


def follow_short_names(
    forms: list[Form], form_names: list[Name], rows: np.ndarray, documents: np.ndarray
) -> tuple[list[Form], list[Name], np.ndarray]:
    """Add forms that join a short spelling to a full name, and point the mentions in `rows` at them."""
    corpus = _Corpus(form_names, rows, documents)
    bare: dict[str, list[int]] = defaultdict(list)
    explained: dict[str, list[int]] = defaultdict(list)
    bearers: dict[str, set[Name]] = defaultdict(set)
    examples: dict[Name, int] = {}
    for at, (form, name) in enumerate(zip(forms, form_names, strict=True)):
        if form.settled:
            continue
        short = fold(form.spelling)
        if form.is_full:
            bare[short].append(at)
        elif name.kind:
            explained[short].append(at)
        if name.kind == PERSON:
            for surname in name_rules.surnames(form.name)[:2]:
                bearers[surname].add(name)
        if name not in examples or corpus.counts[at] > corpus.counts[examples[name]]:
            examples[name] = at

    forms, form_names, rows = list(forms), list(form_names), rows.copy()
    for short, own in bare.items():
        if " " in short and short.split()[0] not in name_rules.PARTICLES:
            continue
        full_names = sorted({form_names[at] for at in explained.get(short, ())} | bearers.get(short, set()))
        if not full_names:
            continue
        uses = _Uses(corpus, [(at, forms[at], form_names[at]) for at in own], explained.get(short, []))
        for kind in sorted({form_names[at].kind for at in own}):
            candidates = uses.plausible(kind, short, full_names)
            for at in (at for at in own if candidates and form_names[at].kind == kind):
                mentions = corpus.mentions([at])
                choices = corpus.choose(documents[mentions], candidates)
                for choice in np.unique(choices[choices >= 0]).tolist():
                    full = candidates[choice]
                    if forms[at].id and (full.kind != PERSON or corpus.size([full]) < FEW):
                        continue  # keep the id that the alias table gave
                    rows[mentions[choices == choice]] = len(forms)
                    example = forms[examples[full]]
                    forms.append(forms[at]._replace(name=example.name, id=example.id))
                    form_names.append(full)
    return forms, form_names, rows


class _Corpus:
    """An index of which names occur in which documents."""

    def __init__(self, form_names: list[Name], rows: np.ndarray, documents: np.ndarray) -> None:
        self._columns = {name: column for column, name in enumerate(sorted({Name("", ""), *form_names}))}
        columns = np.array([self._columns[name] for name in form_names], np.int32)[rows]
        shape = (int(documents.max(initial=0)) + 1, len(self._columns))
        holds = sparse.csr_array((np.ones(len(rows), np.float32), (documents, columns)), shape).sign()
        self._sizes = holds.sum(axis=0)
        rarity = np.log1p(shape[0] / np.maximum(self._sizes, 1)) * [bool(name.kind) for name in self._columns]
        weighted = holds.multiply(rarity).tocsr()
        lengths = np.sqrt(weighted.power(2).sum(axis=1)) + 1e-9
        self._profiles = weighted.multiply(1 / lengths[:, None]).tocsr()
        self._holders = holds.T.tocsr()
        self._centres: tuple[list[Name], sparse.csr_array | None] = [], None
        self._documents = documents
        self._order = np.argsort(rows, kind="stable")
        self.counts = np.bincount(rows, minlength=len(form_names))
        self._edges = np.concatenate([[0], np.cumsum(self.counts)])

    def mentions(self, forms: list[int]) -> np.ndarray:
        return np.concatenate([self._order[:0], *(self._order[self._edges[at] : self._edges[at + 1]] for at in forms)])

    def spread(self, forms: list[int]) -> int:
        """The number of documents that hold one of these forms."""
        return len(np.unique(self._documents[self.mentions(forms)]))

    def size(self, full_names: list[Name]) -> float:
        """Count the documents that hold each of these names, and return the sum."""
        return float(self._sizes[[self._columns[name] for name in full_names]].sum())

    def choose(self, documents: np.ndarray, candidates: list[Name]) -> np.ndarray:
        """For each document, pick the candidate found in the most similar documents.

        If none leads by `MARGIN`, pick the commonest candidate if it leads by that much, and otherwise give -1.
        """
        if len(candidates) == 1:
            return np.zeros(len(documents), np.int64)
        columns = [self._columns[name] for name in candidates]
        if self._centres[0] is not candidates:
            self._centres = candidates, self._holders[columns] @ self._profiles
        sizes = self._sizes[columns]
        own, places = np.unique(documents, return_inverse=True)
        likeness = (self._centres[1] @ self._profiles[own].T).toarray().T / np.sqrt(sizes)
        by_company = _clear_winner(likeness)
        return np.where(by_company >= 0, by_company, _clear_winner(sizes[None, :]))[places]


def _clear_winner(scores: np.ndarray) -> np.ndarray:
    second, best = np.sort(scores, axis=1)[:, -2:].T
    return np.where((best > 0) & (best >= MARGIN * second), scores.argmax(axis=1), -1)


class _Uses:
    """How the corpus uses one short spelling: alone, and in documents that spell it out."""

    def __init__(self, corpus: _Corpus, bare: list[tuple[int, Form, Name]], explained: list[int]) -> None:
        self._corpus = corpus
        self._alone = corpus.spread([at for at, *_ in bare])
        self._explained = corpus.spread(explained)
        personal = sum(corpus.counts[at] for at, form, _ in bare if form.kind == PERSON)
        self._personal = personal / sum(corpus.counts[at] for at, *_ in bare)
        self._acronym = any(name_rules.is_acronym(form.spelling) for _, form, _ in bare)

    def plausible(self, kind: str, short: str, full_names: list[Name]) -> list[Name]:
        """The full names that bare mentions of this kind may stand for."""
        people = [name for name in full_names if name.kind == PERSON]
        others = [name for name in full_names if name.kind != PERSON]
        shortened = 20 * self._explained >= self._alone and kind != PERSON and (self._acronym or kind != LOCATION)
        if (
            others
            and shortened
            and (self._personal < PERSONAL or self._corpus.size(others) >= self._corpus.size(people))
        ):
            return others
        borne = self._corpus.size(people) / self._alone
        if kind == PERSON:
            first_name_only = not any(name.folded.endswith(short.lower()) for name in people)
            return people if borne >= (1 if first_name_only else 0.1) else []
        sometimes_personal = self._personal >= PERSONAL or self._alone <= FEW
        return people if sometimes_personal and borne >= (4 if kind == LOCATION else 1) else []
