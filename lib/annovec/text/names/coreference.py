"""Within one document, resolve each short name to the full name that it stands for."""

from bisect import bisect_left
from collections import defaultdict

from annovec.text.names import name_rules
from annovec.text.names.mentions import Mention
from annovec.text.names.name_rules import LOCATION, ORGANIZATION, PERSON, fold, plain, word_set
from annovec.text.passage import Passage

_PLACING = word_set("in near outside across")
_COURTESIES = word_set("mr mrs ms miss dr")

Group = list[Mention]
"""The mentions of one name, in order."""


class _FullNames:
    """A document's names of several words, indexed by each short form that they may have."""

    def __init__(self, groups: dict[str, Group]) -> None:
        self.surnames: dict[str, list[Group]] = defaultdict(list)
        self.first_names: dict[str, list[Group]] = defaultdict(list)
        self.acronyms: dict[str, list[Group]] = defaultdict(list)
        self.companies: dict[str, list[Group]] = defaultdict(list)
        self._kinds = {folded: {mention.kind for mention in group} for folded, group in groups.items()}
        for folded, group in groups.items():
            full = max((mention.spelling for mention in group), key=len)
            if " " in full:
                self._add(full, self._kinds[folded], group)

    def _add(self, full: str, kinds: set[str], group: Group) -> None:
        words = full.split()
        if self._is_person(full, kinds):
            for mention in group:
                mention.kind = mention.kind or PERSON
            for surname in name_rules.surnames(full):
                self.surnames[surname].append(group)
            if name_rules.could_be_person(words[-1]) and not name_rules.is_acronym(words[0]):
                self.first_names[fold(words[0])].append(group)
            return
        if kinds != {""}:
            for acronym in name_rules.acronyms(full):
                self.acronyms[acronym].append(group)
        if name_rules.is_company(full):
            for length in range(1, len(words)):
                self.companies[fold(" ".join(words[:length]))].append(group)

    def _is_person(self, full: str, kinds: set[str]) -> bool:
        """Whether a full name is a person's. It is enough that spaCy labelled it, or its surname, as one once."""
        if full.isupper() or not (name_rules.could_be_person(full) or (kinds == {PERSON} and full.count(" ") == 1)):
            return False
        vouched = any(PERSON in self._kinds.get(surname, ()) for surname in name_rules.surnames(full))
        return PERSON in kinds or (vouched and kinds != {LOCATION})


def follow_full_names(passage: Passage, mentions: list[Mention]) -> None:
    """Set the `name` of surnames, first names, acronyms and short company names."""
    groups: dict[str, Group] = defaultdict(list)
    for mention in mentions:
        groups[fold(mention.spelling)].append(mention)
    full = _FullNames(groups)
    # Longest first, so that "Le Pen" is resolved to "Marine Le Pen" before "Pen" is looked up.
    for short, group in sorted(groups.items(), key=lambda item: -len(item[0])):
        bearers = _Bearers(passage, group, full.surnames[short]) if short in full.surnames else None
        placed = any(use.kind == LOCATION and passage.word(use.first - 1) in _PLACING for use in group)
        for mention in (use for use in group if not name_rules.has_legal_form(use.spelling)):
            place = mention.kind == LOCATION
            if short in full.acronyms and name_rules.is_acronym(mention.spelling):
                fitting = (named[0] for named in full.acronyms[short] if not place or named[0].kind == LOCATION)
                mention.name = min(fitting, key=lambda named: abs(named.first - group[0].first), default=mention).name
            elif short in full.companies and (mention.kind == ORGANIZATION or not (bearers or place or mention.title)):
                mention.name = full.companies[short][0][0].name
            elif bearers and not (placed and place):
                mention.name = bearers.of(mention)
            elif len(full.first_names.get(short, ())) == 1 and not place:
                mention.name = full.first_names[short][0][0].name
    for group in groups.values():
        _keep_possessive(passage, group)


class _Bearers:
    """The people in a document who share a surname."""

    def __init__(self, passage: Passage, uses: Group, people: list[Group]) -> None:
        people = [group for group in people if plain(group[0].name.split()[-1]) != "jr"] or people
        self._passage = passage
        self._named = sorted((mention for group in people for mention in group), key=lambda mention: mention.first)
        self._titled = {mention.title: mention.name for mention in reversed(self._named) if mention.title}
        # "President Trump" and then "Ivanka Trump": the document never names the first bearer in full.
        office = uses[0].title not in {"", *_COURTESIES, *self._titled}
        self._unnamed = office and uses[0].first < self._named[0].first

    def of(self, mention: Mention) -> str:
        """The full name that a mention of the surname stands for.

        That is the person with the same title, or else the subject of the previous sentence, or else the first person
        named, because news articles keep giving the others their full names.
        """
        if mention.title in self._titled:
            return self._titled[mention.title]
        if earlier := bisect_left(self._named, mention.first, key=lambda named: named.first):
            latest, sentences = self._named[earlier - 1], self._passage.sentences
            subject = self._passage.deps[latest.stop - 1].startswith("nsubj")
            if subject and sentences[mention.first] - sentences[latest.first] == 1:
                return latest.name
        return mention.name if self._unnamed else self._named[0].name


def _keep_possessive(passage: Passage, group: Group) -> None:
    """Add "'s" to an organization's name if the document always writes it so, as with McDonald's.

    It may still be a mere possessive, so `merging` later picks the form that is usual in the corpus.
    """
    alone = all(mention.kind == ORGANIZATION and mention.name == mention.spelling for mention in group)
    owning = alone and all(passage.word(mention.stop) in ("'s", "’s") for mention in group)
    if owning and not name_rules.is_acronym(group[0].spelling):
        for mention in group:
            mention.name += "'s"
