"""The user's corrections, which have the last word on the entities."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from annovec.io.files import PathLike
from annovec.io.table_files import place, read_table
from annovec.runtime.errors import InputError, without_options
from annovec.text.kinds import checked_kind
from annovec.text.names.aliases import cell_text
from annovec.text.names.forms import commonest
from annovec.text.names.merging import Entity
from annovec.text.names.name_rules import key_part
from annovec.vectors.vocabulary import lookup_key

COLUMNS = ["name", "action", "value"]
_NEEDS = {
    "drop": "",
    "merge": "the entity to merge it into",
    "split": "",
    "kind": "the new kind",
    "label": "the new label",
}


class Correction(NamedTuple):
    name: str
    action: str
    value: str
    place: str
    """Its line and the name of its file, without the folder, since a shared page may show it."""


@without_options()
def read_corrections(path: PathLike) -> list[Correction]:
    """Read and check a table of corrections. Rows without an action or a value, and further columns, are ignored."""
    table = read_table(path, known=COLUMNS)
    if not {"name", "action"} <= set(table.columns):
        raise InputError(f"{path} has the columns {', '.join(table.columns)}. Corrections need name, action and value.")
    corrections = []
    for at, cells in enumerate(table.reindex(columns=COLUMNS).astype(object).itertuples(index=False)):
        name, action, value = map(cell_text, cells)
        where, action = place(path, table, at), action.lower()
        if not (action or value):
            continue
        if action not in _NEEDS:
            raise InputError(f"{where}: the action is {action!r}. Use one of {', '.join(_NEEDS)}.")
        if not name or _NEEDS[action] and not value:
            raise InputError(
                f"{where}: {action} needs a name" + (f", and as its value {_NEEDS[action]}." if name else ".")
            )
        if value and not _NEEDS[action]:
            raise InputError(f"{where}: {action} takes no value. Put what you want to {action} under name.")
        try:
            value = checked_kind(value) if action == "kind" else value
        except InputError as error:
            raise InputError(f"{where}: the kind is {value!r}. {error}") from None
        corrections.append(Correction(_unguarded(name), action, _unguarded(value), place(Path(path).name, table, at)))
    return corrections


def _unguarded(cell: str) -> str:
    """A cell without the apostrophe that keeps a spreadsheet from running it."""
    return cell[1:] if cell[:2] in ("'=", "'+", "'-", "'@") else cell


def correct(entities: list[Entity], corrections: Sequence[Correction]) -> tuple[list[Entity], list[str]]:
    """Apply the corrections in order. Also return a sentence for each that matched nothing."""
    if not corrections:
        return entities, []
    index, unmatched = _Index(entities), []
    for fix in corrections:
        if fix.action == "split":
            missing = "" if index.split(fix.name) else f"no mention is spelt {fix.name!r}"
        elif not (entity := index.find(fix.name, fix)):
            missing = f"{fix.name!r} matches no entity"
        elif fix.action == "merge" and not index.find(fix.value, fix):
            missing = f"{fix.value!r} matches no entity"
        else:
            missing = ""
            index.change(entity, fix)
        if missing:
            unmatched.append(f"{fix.place}: {missing}, so the row was not applied.")
    return list(index.by_key.values()), unmatched


class _Index:
    """The entities by key, label and alias. An earlier key or label goes on meaning what the entity has become."""

    def __init__(self, entities: list[Entity]) -> None:
        self.by_key: dict[str, Entity] = {}
        self._named: dict[str, list[tuple[int, str, Entity]]] = defaultdict(list)
        self._heirs: dict[int, Entity] = {}
        for entity in entities:
            self._add(entity)

    def _add(self, entity: Entity) -> None:
        """List an entity under its names. If its key is taken, it joins the entity that has it."""
        for rank, names in enumerate([[entity.key], [entity.label], entity.spellings, entity.listed]):
            for name in names:
                self._named[lookup_key(name)].append((rank, name, entity))
        if (holder := self.by_key.setdefault(entity.key, entity)) is not entity:
            self._join(entity, holder)

    def _join(self, entity: Entity, heir: Entity) -> None:
        heir.forms |= entity.forms
        heir.listed |= entity.listed
        self._heirs[id(entity)] = heir

    def _matches(self, name: str) -> dict[str, tuple[int, bool]]:
        """The keys that a name may mean, each with its rank: a key first, then a label, then an alias."""
        ranks: dict[str, tuple[int, bool]] = {}
        for rank, written, entity in self._named.get(lookup_key(name), ()):
            while id(entity) in self._heirs:
                entity = self._heirs[id(entity)]
            if self.by_key.get(entity.key) is entity:
                ranks[entity.key] = min((rank, written != name), ranks.get(entity.key, (rank, True)))
        return ranks

    def find(self, name: str, fix: Correction) -> Entity | None:
        ranks = self._matches(name)
        first = min(ranks.values(), default=None)
        best = sorted(key for key, rank in ranks.items() if rank == first)
        if len(best) > 1:
            raise InputError(f"{fix.place}: {name!r} could be {' or '.join(best[:5])}. Write the key that you mean.")
        return self.by_key[best[0]] if best else None

    def change(self, entity: Entity, fix: Correction) -> None:
        heir = self.find(fix.value, fix) if fix.action == "merge" else None
        if heir is entity:
            return
        del self.by_key[entity.key]
        if heir:
            self._join(entity, heir)
        elif fix.action != "drop":
            setattr(entity, fix.action, fix.value)  # its kind or its label
            entity.listed.add(entity.label)
            self._add(entity)

    def split(self, name: str) -> bool:
        """Give a spelling an entity of its own. Return whether any mention is spelt so."""
        holders = [self.by_key[key] for key in sorted(self._matches(name))]
        found = False
        for entity in holders:
            spelling = lookup_key(entity.label if lookup_key(name) == lookup_key(entity.key) else name)
            own = {at: form for at, form in entity.forms.items() if lookup_key(form[0]) == spelling}
            found = found or bool(own)
            if own and len(own) == len(entity.forms) and lookup_key(entity.label) == spelling:
                continue
            entity.listed = {alias for alias in entity.listed if lookup_key(alias) != spelling}
            if not own:
                continue
            del self.by_key[entity.key]
            self._named[spelling] = [entry for entry in self._named[spelling] if entry[2] is not entity]
            entity.forms = {at: form for at, form in entity.forms.items() if at not in own}
            apart = Entity(entity.kind, "", "", own)
            apart.id = key_part(label := commonest(apart.spellings))
            apart.label = label
            if entity.forms:
                if lookup_key(entity.id) == spelling:  # The spelling takes its key with it.
                    entity.label = commonest(entity.spellings)
                    entity.id = key_part(entity.label)
                self._add(entity)
            self._add(apart)
        return found
