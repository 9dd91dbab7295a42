"""Across the corpus, give every entity one key, one kind and one label."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from annovec.text.kinds import KINDS, LOCATION, ORGANIZATION, PERSON
from annovec.text.names import gazetteer
from annovec.text.names.aliases import Aliases
from annovec.text.names.evidence import NONE
from annovec.text.names.forms import Form, Name, commonest
from annovec.text.names.identities import names_of, part_spouses, with_usual_names
from annovec.text.names.lexicon import GENERATIONS
from annovec.text.names.name_rules import fold, is_company, key_part, plain
from annovec.text.names.short_names import follow_short_names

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


@dataclass
class Entity:
    kind: str
    id: str
    label: str
    forms: dict[int, tuple[str, int]] = field(default_factory=dict)
    """Its forms by number, each with its spelling and its number of mentions."""
    listed: set[str] = field(default_factory=set)
    """Further names by which it can be looked up."""

    @property
    def key(self) -> str:
        return f"{self.kind}/{self.id}"

    @property
    def spellings(self) -> Counter[str]:
        counts = Counter[str]()
        for spelling, mentions in self.forms.values():
            counts[spelling] += mentions
        return counts


def merge(
    forms: list[Form], rows: np.ndarray, documents: np.ndarray, aliases: Aliases, lower_case: Counter[str]
) -> tuple[list[Entity], np.ndarray]:
    """Group the mentions into entities. `rows` and `documents` hold each mention's form and document.

    Returns the entities and each mention's new form. A form that no entity holds is no name after all.
    """
    forms = with_usual_names(forms)
    names = names_of(forms, np.bincount(rows, minlength=len(forms)).tolist(), lower_case)
    forms, names, rows = follow_short_names(forms, names, rows, documents)
    counts = np.bincount(rows, minlength=len(forms)).tolist()
    part_spouses(forms, names, counts)
    usual_ids = _usual_ids(forms, names, counts)
    groups: dict[object, list[_Member]] = defaultdict(list)
    uses = Counter[str]()
    for at, (form, name, count) in enumerate(zip(forms, names, counts, strict=True)):
        if count and form.settled:
            groups[form.kind, form.id, "settled"].append(_Member(form, at, count, form.kind))
        elif count:
            id_ = form.id if form.id or form.fixed or name.kind == NONE else usual_ids.get(name, "")
            kind = form.kind if form.id and form.fixed else name.kind
            groups[id_ or name].append(_Member(form._replace(id=id_), at, count, kind))
            uses[form.spelling] += count

    entities: dict[tuple[str, str], Entity] = {}
    for group in groups.values():
        form = group[0].form
        entry = None if form.settled else aliases.entries.get(form.id)
        if kind := form.kind if form.settled else (entry and entry.kind) or _kind(group):
            label = (entry and entry.label) or _label(group, kind, uses)
            entity = entities.setdefault((kind, id_ := form.id or key_part(label)), Entity(kind, id_, label))
            entity.forms |= {member.at: (member.form.spelling, member.mentions) for member in group}
            entity.listed |= {label, *(entry.aliases if entry else ()), *_surname(label, kind)}
    return list(entities.values()), rows


def tabulate(entities: list[Entity], rows: np.ndarray) -> tuple[pa.Table, np.ndarray]:
    """The entity table, commonest first, and for each mention its row in it, or -1."""
    owners = np.full(rows.max(initial=0) + 1, -1, np.int32)
    table = []
    for row, entity in enumerate(sorted(entities, key=lambda entity: (-entity.spellings.total(), entity.key))):
        owners[list(entity.forms)], spellings = row, entity.spellings
        values = entity.key, entity.kind, entity.label, spellings.total(), sorted({*spellings, *entity.listed})
        table.append(dict(zip(ENTITIES.names, values, strict=True)))
    return pa.Table.from_pylist(table, ENTITIES), owners[rows]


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
            usual[name] = commonest(vote)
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
    del votes[""], labels[""], votes[NONE], labels[NONE]
    kind, personal = commonest(votes), labels.pop(PERSON, 0)
    lone = not any(member.form.sure or " " in fold(member.form.name) for member in group)
    return commonest(labels) if kind == PERSON and lone and labels.total() >= max(2, 0.1 * personal) else kind


def _label(group: list[_Member], kind: str, uses: Counter[str]) -> str:
    """The entity's label: its commonest full name, or a company's short name if that is usual and rarely ambiguous."""
    full, spellings = Counter[str](), Counter[str]()
    for form, _, mentions, _ in group:
        full[form.name] += mentions * (form.settled or form.is_full)
        spellings[form.spelling] += mentions
    if group[0].form.settled:
        return commonest(full)
    for name in [name for name in full if name.endswith("'s")]:
        if kind != ORGANIZATION or full[name] < 5 + 2 * full[name[:-2]]:
            full[name[:-2]] += full.pop(name)
    if kind == PERSON:
        full = Counter({name: count for name, count in full.items() if " " in fold(name)}) or full
    label, short = commonest(full), commonest(spellings)
    if label.isupper() and kind in KINDS and (kind != ORGANIZATION or " " in label):  # as in a dateline
        usual_case = Counter({name: count for name, count in full.items() if not name.isupper()})
        place = gazetteer.known(label) if kind == LOCATION and len(fold(label)) > 3 else None
        label = commonest(usual_case) if len(fold(label)) > 3 and usual_case else label.title() if place else label
    usual = spellings[short] >= max(2 * spellings[label], 0.8 * uses[short])
    return short if kind == ORGANIZATION and is_company(label) and label.startswith(short) and usual else label


def _surname(label: str, kind: str) -> list[str]:
    """A person's surname, as an alias, so that a lookup by surname works even if the corpus never uses it alone."""
    return [word for word in label.split()[-1:] if kind == PERSON and plain(word) not in GENERATIONS]
