"""Across the corpus, give every entity one key, one kind and one label.

Mentions that were drafted alike share a `Form`, so the corpus itself is only two arrays of numbers.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from annovec.text import names
from annovec.text.aliases import Aliases
from annovec.text.names import ORGANIZATION, PERSON, fold, key_part
from annovec.text.short_names import Form, Name, follow_short_names

LEAST_LABELLED = 0.25
"""A name is an entity if spaCy took this share of its mentions for one."""
ENTITIES = pa.schema(
    [
        *((name, pa.string()) for name in ("key", "kind", "label")),
        ("count", pa.int64()),
        ("aliases", pa.list_(pa.string())),
    ]
)
_Identity = tuple[str, str, bool] | str | Name
"""A settled kind and id, an id of the alias table, or an unlinked name."""


class Entity(NamedTuple):
    key: str
    kind: str
    label: str


def merge(forms: list[Form], rows: np.ndarray, documents: np.ndarray, aliases: Aliases) -> tuple[pa.Table, np.ndarray]:
    """`rows` and `documents` hold each mention's form and document.

    Returns the entity table and each mention's row in it, or -1 for a mention that is no entity after all.
    """
    counts = np.bincount(rows, minlength=len(forms)).tolist()
    form_names = _plainest(_names(forms, counts), forms, counts)
    forms, form_names, rows = follow_short_names(forms, form_names, rows, documents)
    counts = np.bincount(rows, minlength=len(forms)).tolist()
    members: dict[_Identity, list[tuple[Form, int, int]]] = defaultdict(list)
    kinds: dict[_Identity, Counter[str]] = defaultdict(Counter)
    usual_ids = _usual_ids(forms, form_names, counts)
    for at, (form, name, count) in enumerate(zip(forms, form_names, counts, strict=True)):
        if count:
            id_ = form.id or usual_ids.get(name, "")
            identity: _Identity = (form.kind, form.id, True) if form.settled else id_ or name
            members[identity].append((form._replace(id=id_), at, count))
            kinds[identity][form.kind if form.settled else name.kind] += count

    found: dict[str, tuple[Entity, list[tuple[Form, int, int]]]] = {}
    for identity, group in members.items():
        if entity := _entity(group, kinds[identity], aliases):
            found.setdefault(entity.key, (entity, []))[1].extend(group)
    totals = {key: sum(count for *_, count in group) for key, (_, group) in found.items()}
    table, entity_rows = [], np.full(len(forms), -1, np.int32)
    for row, key in enumerate(sorted(found, key=lambda key: (-totals[key], key))):
        entity, group = found[key]
        entity_rows[[at for _, at, _ in group]] = row
        spellings = _spellings(entity, (form for form, *_ in group), aliases)
        table.append({**entity._asdict(), "count": totals[key], "aliases": spellings})
    return pa.Table.from_pylist(table, ENTITIES), entity_rows[rows]


def _commonest(votes: Counter[str]) -> str:
    """Ties go to the shorter, and then by the alphabet, so the order of documents plays no part."""
    return min(votes, key=lambda value: (-votes[value], len(value), value), default="")


def _names(forms: list[Form], counts: list[int]) -> list[Name]:
    """Each form's name, with the kind that most of its mentions have. "Mr Ford" stays a person all the same."""
    votes: dict[str, Counter[str]] = defaultdict(Counter)
    totals: Counter[str] = Counter()
    for form, count in zip(forms, counts, strict=True):
        folded = fold(form.name)
        if not form.settled:
            # A short form says little: spaCy takes many a surname for a company.
            weight = count if fold(form.spelling) == folded or form.kind == PERSON else 0
            totals[folded] += weight
            if form.kind and weight:
                votes[folded][form.kind] += weight
    kinds = {
        folded: _commonest(vote) for folded, vote in votes.items() if vote.total() >= LEAST_LABELLED * totals[folded]
    }
    return [
        Name("", "")
        if form.settled
        else Name(fold(form.name), PERSON if form.titled else kinds.get(fold(form.name), ""))
        for form in forms
    ]


def _plainest(form_names: list[Name], forms: list[Form], counts: list[int]) -> list[Name]:
    """People's names without middle names or stray first words, where the corpus has them so.

    Donald J. Trump is Donald Trump. George W. Bush is not George Bush, if there is also a George H. W. Bush.
    """
    people = Counter[Name]()
    for name, form, count in zip(form_names, forms, counts, strict=True):
        if name.kind == PERSON and fold(form.spelling) == name.folded:
            people[name] += count
    longer: dict[Name, dict[Name, str]] = defaultdict(dict)
    shorter = {}
    for name in people:
        first, *middle, last = name.folded.split() if name.folded.count(" ") > 1 else ["", ""]
        if (short := Name(f"{first} {last}", PERSON)) in people and last not in names.GENERATIONS:
            longer[short][name] = "".join(word if len(word) == 2 else word[0] for word in middle)
        elif middle and people[ending := Name(f"{middle[-1]} {last}", PERSON)] > people[name] and len(middle[-1]) > 3:
            shorter[name] = ending
    for short, middles in longer.items():
        votes = Counter[str]()
        for name, initials in middles.items():
            votes[initials] += people[name]
        usual = _commonest(votes)
        if votes[usual] >= 0.9 * votes.total() or people[short] >= 5 * votes.total():
            shorter |= {name: short for name, initials in middles.items() if initials == usual}
    return [shorter.get(name, name) for name in form_names]


def _usual_ids(forms: list[Form], form_names: list[Name], counts: list[int]) -> dict[Name, str]:
    """A mention that its own document could not link follows the other mentions of its name, if enough are linked."""
    votes: dict[Name, Counter[str]] = defaultdict(Counter)
    for form, name, count in zip(forms, form_names, counts, strict=True):
        if count and not form.settled:
            votes[name][form.id] += count
    usual = {}
    for name, vote in votes.items():
        unlinked = vote.pop("", 0)
        if vote and 2 * vote.total() >= unlinked:
            usual[name] = _commonest(vote)
    return usual


def _entity(group: list[tuple[Form, int, int]], kinds: Counter[str], aliases: Aliases) -> Entity | None:
    form = group[0][0]
    entry = None if form.settled else aliases.entries.get(form.id)
    del kinds[""]
    if not (kind := (entry and entry.kind) or _commonest(kinds)):
        return None
    votes = Counter[str]()
    for member, _, count in group:
        votes[member.name] += count if form.settled or fold(member.spelling) == fold(member.name) else 0
    if not form.settled:
        for name in [name for name in votes if name.endswith("'s")]:
            if kind != ORGANIZATION or votes[name] < 5 + 2 * votes[name[:-2]]:
                votes[name[:-2]] += votes.pop(name)
        full = Counter({name: count for name, count in votes.items() if " " in name})
        if kind == PERSON and full:
            votes = full
        elif kind == PERSON and not (entry and entry.kind):
            kind = _kind_of_single_name(group)
    label = (entry and entry.label) or _commonest(votes)
    return Entity(f"{kind}/{form.id or key_part(label)}", kind, label)


def _kind_of_single_name(group: list[tuple[Form, int, int]]) -> str:
    """spaCy guesses "person" for words it does not know. A common name with no title or first name is seldom one."""
    votes = Counter[str]()
    for form, _, count in group:
        if form.titled:
            return PERSON
        votes[form.kind] += count
    del votes[""]
    personal = votes.pop(PERSON, 0)
    return _commonest(votes) if personal >= 10 and votes.total() >= 0.1 * personal else PERSON


def _spellings(entity: Entity, forms: Iterable[Form], aliases: Aliases) -> list[str]:
    spellings = {entity.label}
    for form in forms:
        spellings.add(form.spelling)
        if not form.settled and form.id:
            spellings.update(aliases.entries[form.id].aliases)
    if entity.kind == PERSON and (words := entity.label.split()) and names.plain(words[-1]) not in names.GENERATIONS:
        spellings.add(words[-1])
    return sorted(spellings)
