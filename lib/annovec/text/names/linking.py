"""Choose an id from the alias table for each name of a document."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property

from annovec.text.kinds import ORGANIZATION, PERSON
from annovec.text.names import gazetteer, name_rules
from annovec.text.names.aliases import Aliases, Entry
from annovec.text.names.evidence import NONE
from annovec.text.names.lexicon import COUNTRY_WORDS, CROWNS, RANKS, THINGS, TITLES
from annovec.text.names.mentions import Mention
from annovec.text.names.name_rules import POSSESSIVES, fold, has_legal_form, is_company
from annovec.text.passage import Passage

# Each factor multiplies a candidate's prior.
NAMED_ELSEWHERE = 20.0
"""The factor for a candidate that another name in the document surely means."""
COMPANION = 8.0
"""The factor for a candidate with an alias that holds another name of the document, as "Paris, Texas" holds Texas."""
OTHER_KIND, PERSON_OR_NOT = 0.3, 0.1
"""The factors for a candidate of another kind. spaCy confuses places with organizations more than with people."""
UNLABELLED, UNLABELLED_OPENER = 0.5, 0.1
"""The factors for one word that spaCy did not label. The second applies if it is always first in its sentence."""
LEAST_SHARE, SURE_SHARE = 0.4, 0.7
"""The share of all the weight that a candidate needs to be chosen, and to count as evidence for other names."""
ABROAD = 8
"""A document is about another country if it names that one more than this many times as often as the entry's."""
LEAST_DOUBT = 0.02
"""The lowest probability that is given to a name meaning something that is not in the table."""
_NEVER_SHORT = TITLES | RANKS | THINGS


def link(passage: Passage, mentions: list[Mention], aliases: Aliases) -> None:
    """Set the `id` of each mention whose best candidate is likelier than "none of these"."""
    groups: dict[str, list[Mention]] = defaultdict(list)
    for mention in mentions:
        if not (mention.id or _is_refused(mention, aliases)):
            groups[fold(mention.name)].append(mention)
    qualified = {
        fold(mention.name): both
        for mention, after in zip(mentions, mentions[1:], strict=False)
        if after.first == mention.stop + 1
        and passage.words[mention.stop] == ","
        and (both := f"{mention.name}, {after.name}") in aliases
    }
    weights, doubts, countries = {}, {}, _Countries(passage, mentions)
    for folded, group in groups.items():
        listed = next((name for name in _variants(group, aliases) if name in aliases), "")
        if priors := aliases.candidates(qualified.get(folded, listed)):
            entries = {id_: aliases.entries[id_] for id_ in priors}
            weights[folded] = {id_: priors[id_] * _fit(passage, group, entry) for id_, entry in entries.items()}
            doubts[folded] = max(LEAST_DOUBT, 1 - sum(priors.values()))
            if abroad := [id_ for id_ in priors if countries.rule_out(entries[id_], group)]:
                # Their weight goes to the body of the document's own country, or else to "none of these".
                freed = sum(weights[folded][id_] for id_ in abroad)
                weights[folded] |= dict.fromkeys(abroad, 0.0)
                local = [id_ for id_ in priors if id_ not in abroad and _homes(entries[id_])]
                if local:
                    weights[folded][max(local, key=priors.__getitem__)] += freed
                else:
                    doubts[folded] += freed
                for mention in group:
                    mention.fixed = True
    sure = {
        folded: id_
        for folded, candidates in weights.items()
        for id_, weight in candidates.items()
        if weight > SURE_SHARE * (sum(candidates.values()) + doubts[folded])
    }
    company = {folded.lower() for folded, group in groups.items() if group[0].kind not in ("", NONE)}
    # An alias such as "Ohio, United States" makes the United States count as named in the document.
    brought = {
        id_: {fold(alias.rpartition(", ")[2]).lower() for alias in aliases.entries[id_].aliases if " " in alias}
        for id_ in sure.values()
    }
    company = company.union(*brought.values())
    for folded, candidates in weights.items():
        if folded not in sure:
            for id_ in candidates:
                candidates[id_] *= NAMED_ELSEWHERE if id_ in brought else 1
        if len(candidates) > 1:
            for id_ in candidates:
                candidates[id_] *= COMPANION if _keeps_company(aliases.entries[id_], folded.lower(), company) else 1
        best = max(candidates, key=candidates.__getitem__)
        if candidates[best] > max(doubts[folded], LEAST_SHARE * (sum(candidates.values()) + doubts[folded])):
            for mention in groups[folded]:
                mention.id = best


class _Countries:
    """The countries that a document speaks of, by their places and nationalities."""

    def __init__(self, passage: Passage, mentions: list[Mention]) -> None:
        self._passage, self._mentions = passage, mentions

    @cached_property
    def _named(self) -> Counter[str]:
        adjectives = (word for word in self._passage.words if word in COUNTRY_WORDS)
        places = (mention.name for mention in self._mentions if mention.name not in COUNTRY_WORDS)
        return Counter(filter(None, map(gazetteer.country, (*adjectives, *places))))

    def rule_out(self, entry: Entry, group: list[Mention]) -> bool:
        """Whether the entry is one country's body, as the US Congress is, and the document means another country's."""
        passage = self._passage
        if entry.kind == PERSON or not name_rules.is_generic(group[0].name) or not (homes := _homes(entry)):
            return False
        owners = set()
        for first in (mention.first - (passage.word(mention.first - 1) in POSSESSIVES) for mention in group):
            before = (gazetteer.country(passage.slice(at, first)) for at in range(max(0, first - 2), first))
            owners.add(next(filter(None, before), ""))
        if owners - {""}:
            return homes.isdisjoint(owners)
        at_home, most = sum(self._named[home] for home in homes), max(self._named.values(), default=0)
        return most > ABROAD * at_home


def _homes(entry: Entry) -> set[str]:
    """The countries that an entry's names begin or end with, as "U.S. Senate" and "Parliament of Canada" do."""
    names = [name.split() for name in (entry.label, *entry.aliases) if " " in name]
    ends = {" ".join(part).strip("()") for words in names for part in (words[:1], words[:2], words[-1:], words[-2:])}
    return set(map(gazetteer.country, ends)) - {""}


def _is_refused(mention: Mention, aliases: Aliases) -> bool:
    """A common noun may be short for a name in its document, as "Palace" for Crystal Palace. A title never is."""
    if mention.kind != NONE or mention.name != mention.spelling:
        return False
    return aliases.is_likely(mention.name) or not mention.label or name_rules.plain(mention.name) in _NEVER_SHORT


def _variants(group: list[Mention], aliases: Aliases) -> Iterator[str]:
    """Yield a name, then forms that a table may list instead: Toyota for Toyota Motor Corp, or no middle initial."""
    name = group[0].name
    yield name
    if group[0].title in CROWNS and " " in group[0].spelling:
        yield group[0].spelling
    words = fold(name).split()
    if len(words) > 1 and is_company(" ".join(words)) and aliases.kind(" ".join(words[:-1])) == ORGANIZATION:
        yield " ".join(words[:-1])
    if len(words) > 2 and any(mention.kind == PERSON for mention in group):
        yield " ".join(word for word in words if len(word) > 1)
    if len(words) > 1 and any(mention.kind == PERSON for mention in group):  # Bashar Assad for Bashar al-Assad
        for entry in (aliases.entries[id_] for id_ in aliases.candidates(words[-1])):
            parts = ((alias, fold(alias).split()) for alias in entry.aliases if " " in alias)
            yield from (alias for alias, own in parts if (own[0], own[-1]) == (words[0], words[-1]))


def _fit(passage: Passage, group: list[Mention], entry: Entry) -> float:
    """How well an entry suits the kinds of a name's mentions."""
    if any(mention.title for mention in group):
        return 1.0 if entry.kind in ("", PERSON) else 0.0
    if has_legal_form(group[0].name):
        return 1.0 if entry.kind in ("", ORGANIZATION) else 0.0
    single = " " not in group[0].name
    # For one word, spaCy's label is the better guide: it can tell the club from its city, which the gazetteer cannot.
    kinds = Counter((mention.label or mention.sure * mention.kind) if single else mention.kind for mention in group)
    del kinds[""], kinds[NONE]
    if not kinds:
        if single and {group[0].name, group[0].name.title()}.isdisjoint((entry.label, *entry.aliases)):
            return 0.0  # "News" is too little to go on for News Corp
        opens = all(passage.opens_sentence(mention.first) for mention in group)
        return 1.0 if not single else UNLABELLED_OPENER if opens else UNLABELLED
    fit = 0.0
    for kind, count in kinds.items():
        clash = PERSON_OR_NOT if single and PERSON in (kind, entry.kind) else OTHER_KIND
        fit += count * (1.0 if entry.kind in ("", kind) else clash)
    return fit / kinds.total()


def _keeps_company(entry: Entry, name: str, company: set[str]) -> bool:
    for alias in (entry.label, *entry.aliases):
        before, found, after = f" {fold(alias).lower()} ".partition(f" {name} ")
        if found and (before.strip() in company or after.strip().removeprefix("of ").removeprefix("the ") in company):
            return True
    return False
