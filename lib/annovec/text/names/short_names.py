"""Resolve a surname or acronym that its own document never spells out, if other documents give good evidence."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np
from scipy import sparse

from annovec.text.kinds import LOCATION, ORGANIZATION, PERSON
from annovec.text.names import gazetteer, name_rules
from annovec.text.names.evidence import NONE
from annovec.text.names.forms import Form, Name
from annovec.text.names.lexicon import HOUSEHOLD, PARTICLES, SEX_OF_TITLE
from annovec.text.names.name_rules import fold

MARGIN = 2.0
"""The best full name must score this many times the second best. Otherwise the short name stays its own entity."""
COMPANY, CLOSE_COMPANY = 0.4, 0.75
"""The share of a document's other names, weighed by rarity, that must also occur with the full name. The higher share
is for a surname that many people have, and for a full name that few documents hold."""
ESTABLISHED = 5
"""A full name is established if this many documents hold it, and at least half as many as have the short name alone."""
CROWDED = 3
"""A surname is one that many people have if this many countries list it as usual."""
RIVALS = 12
"""Only this many of the commonest full names are weighed for one short name."""
_HOUSEHOLD = frozenset(map(fold, HOUSEHOLD.values()))


class _Full(NamedTuple):
    name: Name
    example: int
    """Its commonest form."""
    sex: str
    size: int
    """The number of documents that hold it."""
    listed: bool


def follow_short_names(
    forms: list[Form], form_names: list[Name], rows: np.ndarray, documents: np.ndarray
) -> tuple[list[Form], list[Name], np.ndarray]:
    """Add forms that join a short spelling to a full name, and point the mentions in `rows` at them."""
    corpus = _Corpus(form_names, rows, documents)
    bare: dict[str, list[int]] = defaultdict(list)
    meanings: dict[str, set[Name]] = defaultdict(set)
    examples: dict[Name, int] = {}
    sexes: dict[Name, str] = {}
    for at, (form, name) in enumerate(zip(forms, form_names, strict=True)):
        if form.settled:
            continue
        short = fold(form.spelling)
        if form.is_full and not form.fixed and (" " not in short or short.split()[0] in PARTICLES):
            bare[short].append(at)
        elif not form.is_full and _is_shortened(form, name):
            meanings[short].add(name)
        if name.kind == PERSON and not name_rules.is_surname(form.name):
            for surname in name_rules.surnames(form.name):
                meanings[surname].add(name)
            sexes[name] = gazetteer.sex(form.name) or sexes.get(name) or SEX_OF_TITLE.get(form.title, "")
        if name not in examples or corpus.counts[at] > corpus.counts[examples[name]]:
            examples[name] = at

    forms, form_names, rows = list(forms), list(form_names), rows.copy()
    for short in sorted(bare.keys() & meanings.keys()):
        rivals = sorted(meanings[short], key=lambda name: (-corpus.size(name), name))[:RIVALS]
        fulls = [
            _Full(name, examples[name], sexes.get(name, ""), corpus.size(name), bool(forms[examples[name]].id))
            for name in rivals
        ]
        alone = len(np.unique(documents[np.concatenate([corpus.mentions(at) for at in bare[short]])]))
        for at in bare[short]:
            if not (candidates := [full for full in fulls if _may_mean(forms[at], form_names[at], full)]):
                continue
            mentions = corpus.mentions(at)
            choices = corpus.choose(documents[mentions], form_names[at], candidates, alone)
            for choice in np.unique(choices[choices >= 0]).tolist():
                full = candidates[choice]
                if forms[at].id and (full.name.kind != PERSON or full.size < 3):
                    continue  # keep the id that the alias table gave
                rows[mentions[choices == choice]] = len(forms)
                forms.append(forms[at]._replace(name=forms[full.example].name, id=forms[full.example].id))
                form_names.append(full.name)
    return forms, form_names, rows


def _is_shortened(form: Form, name: Name) -> bool:
    """Whether the spelling is the acronym of a place or an organization, or the start of a company's name."""
    company = name.kind == ORGANIZATION and name_rules.is_company(form.name)
    return company or (name.kind in (ORGANIZATION, LOCATION) and name_rules.is_acronym(form.spelling))


def _may_mean(form: Form, name: Name, full: _Full) -> bool:
    """A place is not the club or the person of its name, a Mrs is no man, and a common noun is nobody."""
    if form.title:
        return full.name.kind == PERSON and {full.sex, SEX_OF_TITLE.get(form.title)} != set(SEX_OF_TITLE.values())
    if NONE in (name.kind, form.kind) or gazetteer.known(form.spelling) and name.kind != PERSON:
        return full.name.kind == name.kind and name_rules.is_acronym(form.spelling)
    if full.name.kind == PERSON:
        personal = name.kind in (PERSON, "") or (full.size >= ESTABLISHED and not form.sure)
        return personal and not name_rules.is_acronym(form.spelling)
    return name_rules.is_acronym(form.spelling) or name.kind == full.name.kind == ORGANIZATION


class _Corpus:
    """An index of which names occur in which documents."""

    def __init__(self, form_names: list[Name], rows: np.ndarray, documents: np.ndarray) -> None:
        self._columns = {name: column for column, name in enumerate(sorted({Name("", ""), *form_names}))}
        columns = np.array([self._columns[name] for name in form_names], np.int32)[rows]
        shape = (int(documents.max(initial=0)) + 1, len(self._columns))
        self._holds = sparse.csr_array((np.ones(len(rows), np.float32), (documents, columns)), shape).sign()
        self._holders = self._holds.T.tocsr()
        self._sizes = self._holds.sum(axis=0)
        named = [name.kind not in ("", NONE) for name in self._columns]
        self._rarity = np.log1p(shape[0] / np.maximum(self._sizes, 1)) * named
        self._company: dict[Name, tuple[np.ndarray, np.ndarray]] = {}
        self._order = np.argsort(rows, kind="stable")
        self.counts = np.bincount(rows, minlength=len(form_names))
        self._edges = np.concatenate([[0], np.cumsum(self.counts)])

    def mentions(self, form: int) -> np.ndarray:
        return self._order[self._edges[form] : self._edges[form + 1]]

    def size(self, name: Name) -> int:
        """The number of documents that hold the name."""
        return int(self._sizes[self._columns[name]])

    def choose(self, documents: np.ndarray, short: Name, fulls: list[_Full], alone: int) -> np.ndarray:
        """For each document, the candidate that keeps its company, or -1. `alone` documents have the short name."""
        own, places = np.unique(documents, return_inverse=True)
        candidates = [full.name for full in fulls]
        held, columns = self._holds[own].tocoo(), [self._columns[name] for name in candidates]
        weights = self._rarity[held.col] * (held.col != self._columns[short])
        together = np.array([self._together(name, held.col) for name in candidates])

        def summed(values: np.ndarray) -> np.ndarray:
            """Sum over each document's names. The result has a row for each document."""
            return np.array([np.bincount(held.row, row, len(own)) for row in np.atleast_2d(values)]).T

        # A document that has a full name, and did not join the short one to it, may mean somebody else.
        possible, sizes = summed(held.col == np.array(columns)[:, None]) == 0, self._sizes[columns]
        likeness = summed(weights * together / self._sizes[held.col] ** 0.5) / sizes**0.25
        best = _clear_winner(likeness * possible)
        best = np.where(best >= 0, best, _clear_winner(sizes * possible))
        # A name that only this document has is weak evidence against every candidate.
        total = summed(weights * np.where(self._sizes[held.col] > 1, 1, 0.25)) + 1e-9
        share = (summed(weights * (together > 0)) / total)[np.arange(len(own)), best]
        shared = summed((weights > 0) * (together > 0))[np.arange(len(own)), best]

        crowded = short.kind == PERSON and gazetteer.bearers(short.folded) >= CROWDED
        established = (sizes[best] >= max(ESTABLISHED, alone / 2)) & (not crowded)
        # The alias table lists only notable people. It is enough that one alone bears a rare surname.
        established |= len(fulls) == 1 and fulls[0].listed and not gazetteer.bearers(short.folded)
        evident = (established & (share >= COMPANY)) | ((share >= CLOSE_COMPANY) & (shared >= 2))
        chosen = np.where(evident & (best >= 0), best, _clear_winner(1.0 * ~possible) if short.kind == PERSON else -1)
        household = [at for at, name in enumerate(candidates) if name.folded in _HOUSEHOLD]
        if len(household) == 1 and not crowded:
            chosen[:] = household[0]
        elif short.folded.title() in HOUSEHOLD:  # "President Trump" is not the only Trump whom the corpus names.
            chosen[~evident] = -1
        return chosen[places]

    def _together(self, name: Name, others: np.ndarray) -> np.ndarray:
        """The number of documents that hold the name together with each of the others."""
        if name not in self._company:
            column = self._columns[name]
            holders = self._holders.indices[self._holders.indptr[column] : self._holders.indptr[column + 1]]
            self._company[name] = np.unique(self._holds[holders].indices, return_counts=True)
        columns, counts = self._company[name]
        at = np.searchsorted(columns, others).clip(max=len(columns) - 1)
        return counts[at] * (columns[at] == others)


def _clear_winner(scores: np.ndarray) -> np.ndarray:
    second, best = np.sort(np.pad(scores, ((0, 0), (1, 0))), axis=1)[:, -2:].T
    return np.where((best > 0) & (best >= MARGIN * second), scores.argmax(axis=1), -1)
