"""The starter alias table, built from public extracts of Wikidata. No entry comes from a benchmark."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import yaml

from annovec.datasets.sources import checksum, fetch
from annovec.io.files import data_home
from annovec.io.hashing import digest
from annovec.runtime.fingerprint import code_digest
from annovec.text.corpus import intact, write_table
from annovec.text.kinds import LOCATION, ORGANIZATION, PERSON
from annovec.text.names.aliases import SCHEMA
from annovec.text.names.lexicon import COMMON_NOUNS, NAMED_THINGS, NATIONALITIES, PRESS_STATES, THINGS, word_set
from annovec.text.names.name_rules import acronyms, could_be_person, fold, has_legal_form

SOURCES = ("x-factr", "fb15k", "legislators")
_YAML = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_OTHER = "other"
_HEADS = {
    PERSON: "human actor actress politician singer singer-songwriter musician writer author player footballer director "
    "producer composer journalist businessman comedian president screenwriter novelist",
    LOCATION: "city town village capital country state nation republic municipality comune commune county province "
    "region district island islands archipelago peninsula continent river lake sea ocean bay gulf strait mountain "
    "range volcano desert valley airport settlement borough neighborhood territory prefecture canton oblast seat "
    "suburb area stadium arena square park street road kingdom empire emirate metropolis realm",
    ORGANIZATION: "business enterprise company corporation manufacturer bank airline conglomerate subsidiary retailer "
    "publisher label developer university college school institution institute academy party organization "
    "organisation agency ministry legislature parliament house senate court club team league federation association "
    "body union alliance band group newspaper magazine network channel broadcaster museum force forces chain",
    _OTHER: "film series album song single program programme sitcom miniseries show game novel book work opera play "
    "language dialect genre award prize model software system position office profession occupation war battle "
    "disease compound element discipline sport season character month name currency religion people population "
    "ethnicity treaty event holiday degree title period ideology instrument planet flag text",
}
_KIND_OF_HEAD = {head: kind for kind, heads in _HEADS.items() for head in word_set(heads)}
_NATIONALITY_PRIOR = 0.9
_COMMON_PRIOR = 0.1
"""The most for a common noun, such as "Palace". It is then linked only if its document also has the full name."""
_HOUSEHOLD_NAME = 300
"""From this `fame` upwards, a person's surname alone becomes an alias."""
_NOT_GIVEN = word_set("The King Queen Prince Saint St. San")
_EVERY_COUNTRY = word_set("ministry department party assembly council court")
_BAND = re.compile(r"musical group|\bband\b")
_AFTER_HEAD = re.compile(r" (?:of|in|with|by|for|from|on|and|that|which|who|based|located|founded)\b|[,;(]")


@dataclass
class _Item:
    aliases: set[str] = field(default_factory=set)
    label: str = ""
    types: list[str] = field(default_factory=list)
    fame: float = 0.0


def starter_table() -> pa.Table:
    """The table that `aliases="wikidata"` stands for. It is built once and kept."""
    key = digest(checksum(*SOURCES), code_digest(__name__))
    path = data_home() / "work" / "aliases" / f"{key}.parquet"
    if not intact(path):
        write_table(_table(_items()), path)
    return pq.read_table(path)


def _lines(path: Path) -> Iterator[list[str]]:
    with path.open(encoding="utf-8") as stream:
        yield from (line.rstrip("\n").split("\t") for line in stream)


def _items() -> dict[str, _Item]:
    """Collect the sources' items. No source has link counts, so `fame` is estimated from the lists and triples."""
    items: dict[str, _Item] = defaultdict(_Item)
    for add in (_add_x_factr, _add_fb15k, _add_legislators, _add_press_usage):
        add(items)
    for id_, item in items.items():
        # Short ids and many aliases both suggest fame: Wikidata numbered the best-known items first.
        item.fame *= max(1, 2 ** (8 - len(id_))) * min(len(item.aliases), 9) ** 0.5
    return items


def _add_x_factr(items: dict[str, _Item]) -> None:
    for name, path in fetch("x-factr").items():
        for id_, *cells in _lines(path):
            if name.startswith("alias/"):
                items[id_].aliases.update(cells)
                items[id_].fame += 1
            else:
                items[id_].types += [cell.partition(",")[2] for cell in cells]


def _add_fb15k(items: dict[str, _Item]) -> None:
    files = fetch("fb15k")
    degrees = Counter(node for head, _, tail in _lines(files["valid.txt"]) for node in (head, tail))
    for node, record in json.loads(files["entity2wikidata.json"].read_text(encoding="utf-8")).items():
        item = items[record["wikidata_id"]]
        item.label = record["label"] or ""
        item.aliases.update(filter(None, [item.label, *(record["alternatives"] or ())]))
        item.types = item.types or [record["description"] or ""]
        item.fame += 4 + degrees[node]


def _add_legislators(items: dict[str, _Item]) -> None:
    for path in fetch("legislators").values():
        for person in yaml.load(path.read_text(encoding="utf-8"), _YAML):
            if id_ := person["id"].get("wikidata"):
                item, name = items[id_], person["name"]
                usual = person["id"].get("wikipedia", "").partition(" (")[0]
                item.label = item.label or usual
                item.aliases.update(f"{name[given]} {name['last']}" for given in ("first", "nickname") if given in name)
                item.aliases.update(filter(None, [usual, name.get("official_full")]))
                item.types, item.fame = ["human"], item.fame + 2


def _add_press_usage(items: dict[str, _Item]) -> None:
    items["Q145"].aliases.add("Britain")
    states = {item.label: item for item in items.values() if "state of the United States" in item.types}
    for abbreviation, state in PRESS_STATES.items():
        if state in states:
            states[state].aliases.add(abbreviation)
    for item in items.values():
        item.aliases |= {re.sub("^United States (?=[A-Z])", "U.S. ", alias) for alias in item.aliases}


def _kind(item: _Item, given_names: set[str]) -> str:
    """The kind that an item's types name, or else that its aliases suggest, or else ""."""
    if any("ethnic" in phrase for phrase in item.types):
        return _OTHER
    if kind := _kind_of_heads(item.types):
        return kind
    phrases = [alias for alias in item.aliases if " " in alias]
    people = [alias for alias in phrases if alias.partition(" ")[0] in given_names and could_be_person(alias)]
    if people and 2 * len(people) >= len(phrases):
        return PERSON
    if any(map(has_legal_form, phrases)):
        return ORGANIZATION
    kind = _kind_of_heads(phrases)
    return kind if kind in (LOCATION, ORGANIZATION) else ""


def _kind_of_heads(phrases: list[str]) -> str:
    """The kind that most of these phrases name in their head noun, as "city" in "big city of Spain"."""
    heads = (_AFTER_HEAD.split(phrase.lower())[0].rpartition(" ")[2] for phrase in phrases)
    votes = Counter(_KIND_OF_HEAD[head] for head in heads if head in _KIND_OF_HEAD)
    return min(votes, key=lambda kind: (-votes[kind], kind), default="")


def _is_common(alias: str) -> bool:
    return (word := alias.lower()) in COMMON_NOUNS or (word in THINGS and word not in NAMED_THINGS)


def _used_in_prose(item: _Item, kind: str) -> Iterator[str]:
    """An item's aliases without the codes of places (IT, CAN) and the nicknames of people (Money, Fish)."""
    short = {fold(alias.rpartition(" ")[2]) for alias in item.aliases if " " in alias} | {fold(item.label)}
    short |= {acronym for alias in item.aliases for acronym in acronyms(alias)}
    for alias in sorted(item.aliases):
        folded = fold(alias)
        code = kind == LOCATION and len(folded) <= 3 and folded.isupper()
        nickname = kind == PERSON and " " not in folded and item.label != ""
        if len(folded) > 1 and folded[0].isalnum() and (folded in short or not (code or nickname)):
            yield alias


def _table(items: dict[str, _Item]) -> pa.Table:
    ordinary = {alias for item in items.values() for alias in item.aliases if alias.islower()}
    people = (item for item in items.values() if item.types == ["human"])
    givens = Counter(word for item in people for word in {alias.partition(" ")[0] for alias in item.aliases})
    given_names = {word for word, count in givens.items() if count >= 3} - _NOT_GIVEN
    kinds: dict[str, str] = {}
    weights: dict[str, dict[str, float]] = defaultdict(dict)
    for id_, item in items.items():
        item.aliases -= ordinary
        kinds[id_] = _kind(item, given_names)
        if kinds[id_] == PERSON and item.fame >= _HOUSEHOLD_NAME and item.label.count(" ") == 1:
            item.aliases.add(item.label.split()[1])
        label = fold(item.label)
        for folded in {fold(alias) for alias in item.aliases}:
            weights[folded][id_] = item.fame * (1.0 if folded == label else 0.3 if label else 0.6)
    firsts = Counter(folded.partition(" ")[0] for folded in weights if " " in folded)
    lasts = Counter(folded.rpartition(" ")[2] for folded in weights if " " in folded)

    def unlisted(alias: str, item: _Item, kind: str) -> float:
        """Estimate the weight of namesakes not in the sources. Short names, surnames and common words have many."""
        first, *rest = fold(alias).split()
        if not rest and first in ordinary and any(_BAND.search(phrase) for phrase in item.types):
            return 3 * item.fame  # The Police
        if not rest:
            doubtful = first != fold(item.label) and (kind == PERSON or alias.istitle() and alias.lower() in ordinary)
            return {2: 5.0, 3: 2.0}.get(len(first), 0.5) + (firsts[first] + lasts[first]) / 6 + 12 * doubtful
        if len(rest) <= 2 and (first in _EVERY_COUNTRY or rest[-1] in _EVERY_COUNTRY):
            return 4.0
        return 0.2 + (firsts[first] * lasts[rest[0]] / 20_000 if len(rest) == 1 else 0)

    rows = []
    for adjective, place in NATIONALITIES.items():
        if places := {id_: weight for id_, weight in weights[fold(place)].items() if kinds[id_] == LOCATION}:
            id_ = max(sorted(places), key=places.__getitem__)
            items[id_].label = items[id_].label or place
            rows.append((adjective, id_, items[id_].label, LOCATION, _NATIONALITY_PRIOR))
    for id_, item in sorted(items.items()):
        if kinds[id_] == _OTHER or item.label.islower() or _is_common(item.label):
            continue  # a film or a language lowers the priors of its namesakes, but gets no row itself
        for alias in _used_in_prose(item, kinds[id_]):
            rivals = weights[fold(alias)]
            prior = rivals[id_] / (sum(rivals.values()) + unlisted(alias, item, kinds[id_]))
            prior = min(prior, _COMMON_PRIOR) if _is_common(alias) else prior
            rows.append((alias, id_, item.label, kinds[id_], round(prior, 4)))
    return pa.table(list(zip(*rows, strict=True)), schema=SCHEMA)
