"""Choose an id from the alias table for each name of a document."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from annovec.text.names.aliases import Aliases, Entry
from annovec.text.names.mentions import Mention
from annovec.text.names.name_rules import ORGANIZATION, PERSON, fold, has_legal_form, is_company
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
LEAST_DOUBT = 0.02
"""The lowest probability that is given to a name meaning something that is not in the table."""


def link(passage: Passage, mentions: list[Mention], aliases: Aliases) -> None:
    """Set the `id` of each mention whose best candidate is likelier than "none of these"."""
    groups: dict[str, list[Mention]] = defaultdict(list)
    for mention in mentions:
        groups[fold(mention.name)].append(mention)
    qualified = {
        fold(mention.name): both
        for mention, after in zip(mentions, mentions[1:], strict=False)
        if after.first == mention.stop + 1
        and passage.words[mention.stop] == ","
        and (both := f"{mention.name}, {after.name}") in aliases
    }
    weights, doubts = {}, {}
    for folded, group in groups.items():
        listed = next((name for name in _variants(group, aliases) if name in aliases), "")
        if priors := aliases.candidates(qualified.get(folded, listed)):
            weights[folded] = {id_: prior * _fit(passage, group, aliases.entries[id_]) for id_, prior in priors.items()}
            doubts[folded] = max(LEAST_DOUBT, 1 - sum(priors.values()))
    sure = {
        folded: id_
        for folded, candidates in weights.items()
        for id_, weight in candidates.items()
        if weight > SURE_SHARE * (sum(candidates.values()) + doubts[folded])
    }
    company = {folded.lower() for folded, group in groups.items() if group[0].kind}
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


def _variants(group: list[Mention], aliases: Aliases) -> Iterator[str]:
    """Yield a name, then forms that a table may list instead: Toyota for Toyota Motor Corp, or no middle initial."""
    name = group[0].name
    yield name
    words = fold(name).split()
    if len(words) > 1 and is_company(" ".join(words)) and aliases.kind(" ".join(words[:-1])) == ORGANIZATION:
        yield " ".join(words[:-1])
    if len(words) > 2 and any(mention.kind == PERSON for mention in group):
        yield " ".join(word for word in words if len(word) > 1)


def _fit(passage: Passage, group: list[Mention], entry: Entry) -> float:
    """How well an entry suits the kinds of a name's mentions."""
    if any(mention.title for mention in group):
        return 1.0 if entry.kind in ("", PERSON) else 0.0
    if has_legal_form(group[0].name):
        return 1.0 if entry.kind in ("", ORGANIZATION) else 0.0
    single = " " not in group[0].name
    kinds = Counter(mention.kind for mention in group if mention.kind)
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
