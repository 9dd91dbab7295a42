"""Within one document, resolve each short name to the full name that it stands for."""

from bisect import bisect_left
from collections import defaultdict

from annovec.text.kinds import KINDS, LOCATION, ORGANIZATION, PERSON
from annovec.text.names import gazetteer, name_rules
from annovec.text.names.evidence import NONE, PLACING
from annovec.text.names.lexicon import COURTESIES, CROWNS, HOUSEHOLD, RANKS, SEX_OF_TITLE, TITLES, word_set
from annovec.text.names.mentions import Mention
from annovec.text.names.name_rules import fold, plain
from annovec.text.passage import Passage

_OFFICES = TITLES | RANKS
_BODIES = word_set("assembly commission congress council senate")
"""Last words by which an organization is called once it has been named."""

Group = list[Mention]
"""The mentions of one name, in order."""


class _FullNames:
    """A document's names of several words, indexed by each short form that they may have."""

    def __init__(self, groups: dict[str, Group]) -> None:
        self.surnames: dict[str, list[Group]] = defaultdict(list)
        self.first_names: dict[str, list[Group]] = defaultdict(list)
        self.acronyms: dict[str, list[Group]] = defaultdict(list)
        self.companies: dict[str, list[Group]] = defaultdict(list)
        self.bodies: dict[str, list[Group]] = defaultdict(list)
        self._kinds = {folded: {mention.kind for mention in group} for folded, group in groups.items()}
        for folded, group in groups.items():
            full = max((mention.name for mention in group), key=len)
            if " " in full:
                self._add(full, self._kinds[folded], group)

    def _add(self, full: str, kinds: set[str], group: Group) -> None:
        words = full.split()
        if self._is_person(full, kinds):
            for mention in group:
                mention.kind = PERSON if mention.kind in ("", NONE) else mention.kind
            for surname in name_rules.surnames(full):
                self.surnames[surname].append(group)
            crowned = plain(words[0]) in CROWNS
            if name_rules.could_be_person(words[-1]) and not name_rules.is_acronym(words[0]) and not crowned:
                self.first_names[fold(words[0])].append(group)
            return
        if kinds != {""}:
            for acronym in name_rules.acronyms(full):
                self.acronyms[acronym].append(group)
        if plain(words[-1]) in _BODIES and "of" not in words:
            self.bodies[fold(words[-1])].append(group)
        if name_rules.is_company(full):
            for length in range(1, len(words)):
                self.companies[fold(" ".join(words[:length]))].append(group)

    def _is_person(self, full: str, kinds: set[str]) -> bool:
        """Whether a full name is a person's. It is enough that spaCy labelled it, or its surname, as one once."""
        if full.isupper() or not (name_rules.could_be_person(full) or (kinds == {PERSON} and full.count(" ") == 1)):
            return False
        vouched = any(PERSON in self._kinds.get(surname, ()) for surname in name_rules.surnames(full))
        return PERSON in kinds or (vouched and kinds.isdisjoint({LOCATION, NONE}) and not gazetteer.known(full))


def follow_full_names(passage: Passage, mentions: list[Mention]) -> None:
    """Set the `name` of surnames, first names, acronyms and short company names."""
    groups: dict[str, Group] = defaultdict(list)
    for mention in mentions:
        if mention.kind in ("", NONE, *KINDS):
            groups[fold(mention.name)].append(mention)
    full = _FullNames(groups)
    # Longest first, so that "Le Pen" is resolved to "Marine Le Pen" before "Pen" is looked up.
    for short, group in sorted(groups.items(), key=lambda item: -len(item[0])):
        bearers = _Bearers(passage, group, full.surnames[short]) if short in full.surnames else None
        placed = any(use.kind == LOCATION and passage.word(use.first - 1) in PLACING for use in group)
        for mention in (use for use in group if not (use.fixed or name_rules.has_legal_form(use.spelling))):
            place, definite = mention.kind == LOCATION, passage.word(mention.first - 1) == "the"
            surely_place = place and (placed or mention.sure or _is_well_known(mention))
            if short in full.acronyms and name_rules.is_acronym(mention.spelling):
                fitting = (named[0] for named in full.acronyms[short] if not place or named[0].kind == LOCATION)
                mention.name = min(fitting, key=lambda named: abs(named.first - group[0].first), default=mention).name
            elif short in full.companies and (
                mention.kind == ORGANIZATION or not (bearers or surely_place or mention.title)
            ):
                mention.name = full.companies[short][0][0].name
            elif len(full.bodies.get(short, ())) == 1 and (definite or mention.kind != NONE):
                body = full.bodies[short][0][0]
                mention.name = body.name if body.first < mention.first else mention.name
            elif mention.kind == NONE and (definite or passage.word(mention.first - 1) in PLACING):
                continue  # "the King" is not Stephen King, and "in May" is not Theresa May
            elif bearers and not (placed and place):
                mention.name = bearers.of(mention)
            elif len(full.first_names.get(short, ())) == 1 and not surely_place:
                mention.name = full.first_names[short][0][0].name
    linked = {mention.name: mention.id for mention in mentions if mention.id}
    for mention in mentions:
        if not mention.id and mention.name in linked:
            mention.id, mention.fixed = linked[mention.name], True
    for group in groups.values():
        _keep_possessive(passage, group)
        _mark_unresolved(passage, group)


def _is_well_known(mention: Mention) -> bool:
    return mention.label != PERSON and bool(gazetteer.famous(mention.name) or gazetteer.is_nationality(mention.name))


def _mark_unresolved(passage: Passage, group: Group) -> None:
    """Tell other documents what this one knows of a one-word name: its title, or that it ends a longer name."""
    bare = [mention for mention in group if mention.name == mention.spelling and name_rules.is_surname(mention.name)]
    titles = [mention.title for mention in bare if mention.title]
    title = next((title for title in titles if title in SEX_OF_TITLE), titles[0] if titles else "")
    longer = False
    for mention in bare:
        before = mention.first - 1
        named = passage.is_capital(before) and not passage.opens_sentence(mention.first) and mention.kind == PERSON
        ordinary = plain(passage.word(before)) in _OFFICES or passage.pos[before] not in ("PROPN", "ADJ")
        longer = longer or (named and not ordinary and mention.name not in HOUSEHOLD)
        if (
            title
            and mention.title not in SEX_OF_TITLE
            and mention.kind != NONE
            and not (mention.sure and mention.kind != PERSON)
        ):
            mention.title, mention.kind = title, PERSON
    for mention in bare if longer else ():
        mention.fixed = True


class _Bearers:
    """The people in a document who share a surname."""

    def __init__(self, passage: Passage, uses: Group, people: list[Group]) -> None:
        people = [group for group in people if plain(group[0].name.split()[-1]) != "jr"] or people
        self._passage = passage
        named = sorted((mention for group in people for mention in group), key=lambda mention: mention.first)
        self._titled = {mention.title: mention.name for mention in reversed(named) if mention.title}
        titled = {mention.name: SEX_OF_TITLE[mention.title] for mention in named if mention.title in SEX_OF_TITLE}
        sexes = [titled.get(mention.name) or gazetteer.sex(mention.name) for mention in named]
        self._named = {"": named}
        """By the sex that a title gives, the mentions of those who have it, or else of those who may."""
        for wanted in set(SEX_OF_TITLE.values()):
            fitting = [[one for one, sex in zip(named, sexes, strict=True) if sex == fit] for fit in (wanted, "")]
            self._named[wanted] = fitting[0] or fitting[1]
        # "President Trump" and then "Ivanka Trump": the document never names the first bearer in full.
        earlier = [use for use in uses if use.first < named[0].first]
        office = any(use.title not in {"", *COURTESIES, *self._titled} for use in earlier)
        famous = HOUSEHOLD.get(uses[0].spelling, "")
        other = bool(famous) and all(fold(one.name.split()[0]) != fold(famous.split()[0]) for one in named)
        self._unnamed = office or (other and bool(earlier))

    def of(self, mention: Mention) -> str:
        """The full name that a mention of the surname stands for.

        That is the person with the same title, or else the subject of the previous sentence, or else the first person
        named, because news articles keep giving the others their full names. A Mrs is never a man.
        """
        if mention.title in self._titled:
            return self._titled[mention.title]
        named = self._named[SEX_OF_TITLE.get(mention.title, "")]
        if earlier := bisect_left(named, mention.first, key=lambda one: one.first):
            latest, sentences = named[earlier - 1], self._passage.sentences
            subject = self._passage.deps[latest.stop - 1].startswith("nsubj")
            if subject and sentences[mention.first] - sentences[latest.first] == 1:
                return latest.name
        return mention.name if self._unnamed or not named else named[0].name


def _keep_possessive(passage: Passage, group: Group) -> None:
    """Add "'s" to an organization's name if the document always writes it so, as with McDonald's.

    It may still be a mere possessive, so `merging` later picks the form that is usual in the corpus.
    """
    alone = all(mention.kind == ORGANIZATION and mention.name == mention.spelling for mention in group)
    owning = alone and all(passage.word(mention.stop) in ("'s", "’s") for mention in group)
    if owning and not name_rules.is_acronym(group[0].spelling):
        for mention in group:
            mention.name += "'s"
