"""Across the corpus, give every entity one key, one kind and one label.

Mentions with identical drafts share a `Form`, so the corpus is held as two arrays: each mention's form and document.
"""

from collections import Counter, defaultdict
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from annovec.text.names.aliases import Aliases
from annovec.text.names.name_rules import GENERATIONS, ORGANIZATION, PERSON, fold, is_company, key_part, plain
from annovec.text.names.short_names import Form, Name, follow_short_names

ENTITIES = pa.schema(
    {
        "key": pa.string(),
        "kind": pa.string(),
        "label": pa.string(),
        "count": pa.int64(),
        "aliases": pa.list_(pa.string()),
    }
)


class _Member(NamedTuple):
    """One of the forms that make up an entity."""

    form: Form
    at: int
    mentions: int
    kind: str
    """The kind of its name across the corpus."""


def merge(forms: list[Form], rows: np.ndarray, documents: np.ndarray, aliases: Aliases) -> tuple[pa.Table, np.ndarray]:
    """Group the mentions into entities. `rows` and `documents` hold each mention's form and document.

    Returns the entity table and each mention's row in it, or -1 for a mention that is no entity after all.
    """
    counts = np.bincount(rows, minlength=len(forms)).tolist()
    names = _plainest(_names(forms, counts), forms, counts)
    forms, names, rows = follow_short_names(forms, names, rows, documents)
    counts = np.bincount(rows, minlength=len(forms)).tolist()
    usual_ids = _usual_ids(forms, names, counts)
    groups: dict[object, list[_Member]] = defaultdict(list)
    uses = Counter[str]()
    for at, (form, name, count) in enumerate(zip(forms, names, counts, strict=True)):
        if count and form.settled:
            groups[form.kind, form.id, "settled"].append(_Member(form, at, count, form.kind))
        elif count:
            id_ = form.id or usual_ids.get(name, "")
            groups[id_ or name].append(_Member(form._replace(id=id_), at, count, name.kind))
            uses[form.spelling] += count

    entities: dict[str, dict] = {}
    keys = [""] * len(forms)
    for group in groups.values():
        form = group[0].form
        entry = None if form.settled else aliases.entries.get(form.id)
        if kind := (entry and entry.kind) or _kind(group):
            label = (entry and entry.label) or _label(group, kind, uses)
            key = f"{kind}/{form.id or key_part(label)}"
            entity = entities.setdefault(key, {"key": key, "kind": kind, "label": label, "count": 0, "aliases": []})
            entity["count"] += sum(member.mentions for member in group)
            spellings = [label, *(member.form.spelling for member in group), *(entry.aliases if entry else ())]
            entity["aliases"] = sorted({*entity["aliases"], *spellings, *_surname(label, kind)})
            for member in group:
                keys[member.at] = key
    table = sorted(entities.values(), key=lambda entity: (-entity["count"], entity["key"]))
    places = {entity["key"]: row for row, entity in enumerate(table)}
    return pa.Table.from_pylist(table, ENTITIES), np.array([places.get(key, -1) for key in keys], np.int32)[rows]


def _commonest(votes: Counter[str]) -> str:
    """The value with most votes. Ties go to the shorter, then by alphabet, so the order of documents is irrelevant."""
    return min(votes, key=lambda value: (-votes[value], len(value), value), default="")


def _names(forms: list[Form], counts: list[int]) -> list[Name]:
    """Each form's name, with the kind that most of its mentions have. "Mr Ford" is a person whatever "Ford" is."""
    votes: dict[str, Counter[str]] = defaultdict(Counter)
    totals, titled = Counter[str](), Counter[str]()
    for form, count in zip(forms, counts, strict=True):
        # A short form's label says little: spaCy takes many a surname for a company.
        if not form.settled and (form.is_full or form.kind == PERSON):
            folded = fold(form.name)
            totals[folded] += count
            titled[folded] += count * form.titled
            if form.kind:
                votes[folded][form.kind] += count
    kinds = {
        folded: PERSON if " " in folded and titled[folded] >= 0.05 * vote.total() else _commonest(vote)
        for folded, vote in votes.items()
        # spaCy rarely labels some names, such as Facebook, so a few labelled mentions are enough.
        if vote.total() >= (0.25 if vote.total() < 3 else 0.02) * totals[folded]
    }

    def name(form: Form) -> Name:
        folded = "" if form.settled else fold(form.name)
        return Name(folded, PERSON if form.titled and " " not in folded else kinds.get(folded, ""))

    return [name(form) for form in forms]


def _plainest(names: list[Name], forms: list[Form], counts: list[int]) -> list[Name]:
    """Simplify people's names to a form that the corpus also has: usual order, no middle name or stray first word.

    Donald J. Trump is Donald Trump. George W. Bush is not George Bush, if there is also a George H. W. Bush.
    """
    people = Counter[Name]()
    for name, form, count in zip(names, forms, counts, strict=True):
        if name.kind == PERSON and form.is_full:
            people[name] += count
    longer: dict[Name, dict[Name, str]] = defaultdict(dict)
    shorter = {}
    for name in (name for name in people if name.folded.count(" ") > 1):
        first, *middle, last = name.folded.split()
        if (short := Name(f"{first} {last}", PERSON)) in people and last not in GENERATIONS:
            longer[short][name] = "".join(word if len(word) == 2 else word[0] for word in middle)
        elif people[ending := Name(f"{middle[-1]} {last}", PERSON)] > people[name] and len(middle[-1]) > 3:
            shorter[name] = ending
    for name in (name for name in people if name.folded.count(" ") == 1):
        if people[turned := Name(" ".join(name.folded.split()[::-1]), PERSON)] >= 5 * people[name]:
            shorter[name] = turned
    for short, middles in longer.items():
        votes = Counter[str]()
        for name, initials in middles.items():
            votes[initials] += people[name]
        usual = _commonest(votes)
        if votes[usual] >= 0.9 * votes.total() or people[short] >= 5 * votes.total():
            shorter |= {name: short for name, initials in middles.items() if initials == usual}
    return [shorter.get(name, name) for name in names]


def _usual_ids(forms: list[Form], names: list[Name], counts: list[int]) -> dict[Name, str]:
    """The commonest id of each name, if at least a third of its mentions are linked. The unlinked ones then get it."""
    votes: dict[Name, Counter[str]] = defaultdict(Counter)
    for form, name, count in zip(forms, names, counts, strict=True):
        if count and not form.settled:
            votes[name][form.id] += count
    usual = {}
    for name, vote in votes.items():
        unlinked = vote.pop("", 0)
        if vote and 2 * vote.total() >= unlinked:
            usual[name] = _commonest(vote)
    return usual


def _kind(group: list[_Member]) -> str:
    """The kind that most of an entity's mentions have.

    spaCy guesses "person" for words that it does not know. So a single word that never has a title gets its commonest
    other kind, if enough mentions have other kinds.
    """
    votes, labels = Counter[str](), Counter[str]()
    for member in group:
        votes[member.kind] += member.mentions
        labels[member.form.kind] += member.mentions
    del votes[""], labels[""]
    kind, personal = _commonest(votes), labels.pop(PERSON, 0)
    lone = not any(member.form.titled or " " in fold(member.form.name) for member in group)
    return _commonest(labels) if kind == PERSON and lone and labels.total() >= max(2, 0.1 * personal) else kind


def _label(group: list[_Member], kind: str, uses: Counter[str]) -> str:
    """The entity's label: its commonest full name, or a company's short name if that is usual and rarely ambiguous."""
    full, spellings = Counter[str](), Counter[str]()
    for form, _, mentions, _ in group:
        full[form.name] += mentions * (form.settled or form.is_full)
        spellings[form.spelling] += mentions
    if group[0].form.settled:
        return _commonest(full)
    for name in [name for name in full if name.endswith("'s")]:
        if kind != ORGANIZATION or full[name] < 5 + 2 * full[name[:-2]]:
            full[name[:-2]] += full.pop(name)
    if kind == PERSON:
        full = Counter({name: count for name, count in full.items() if " " in fold(name)}) or full
    label, short = _commonest(full), _commonest(spellings)
    usual = spellings[short] >= max(2 * spellings[label], 0.8 * uses[short])
    return short if kind == ORGANIZATION and is_company(label) and label.startswith(short) and usual else label


def _surname(label: str, kind: str) -> list[str]:
    """A person's surname, as an alias, so that a lookup by surname works even if the corpus never uses it alone."""
    return [word for word in label.split()[-1:] if kind == PERSON and plain(word) not in GENERATIONS]
