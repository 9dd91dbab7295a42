"""Judge a name's kind by its words, the words around it and the gazetteer, which are often surer than spaCy."""

import re
from dataclasses import dataclass

from annovec.text.kinds import LOCATION, ORGANIZATION, PERSON
from annovec.text.names import gazetteer, lexicon, name_rules
from annovec.text.names.lexicon import COMMON_NOUNS, COURTESIES, CROWNS, HEADS, RANKS, THINGS, TITLES, word_set
from annovec.text.names.name_rules import POSSESSIVES, could_be_person, is_acronym, plain
from annovec.text.passage import Passage

NONE = "none"
"""The kind of something that has a capital, but is no person, place or organization."""

OTHER = "entity"
"""The kind of such a thing if the alias table knows it."""

PLACING = word_set("in near outside across northern southern eastern western central")
_KIND_OF_HEAD = {head: kind for kind, heads in HEADS.items() for head in heads}
_PLACE_NOUNS = word_set("province district region city town village county prefecture island governorate township")
_FIRM_NOUNS = word_set("shares stock ceo subsidiary employees customers")
_FIRM_ROLES = word_set("company firm giant maker retailer group startup operator lender airline club agency newspaper")
_OFFICES = word_set("secretary minister")
_ENDS_DATELINE = word_set(", ( - – — -- :")
_AFTER_HEAD = re.compile(r" (?:of|for|on|against) .*")
_THING = re.compile(
    r"covid.*|(?:sars|cop|fy|h\d+n)[\d-].*|\w{0,3}[$€£¥₹₦]?\d[\d.,]+\w{0,8}|(?:pre|post|anti|pro|non)-.*"
)

Verdict = tuple[str, bool]
"""A kind, and whether the evidence for it is firm."""


def title_before(passage: Passage, first: int, name: str, label: str) -> str:
    """The title before a name, or "" if there is none.

    A short title such as "Mr" makes any name a person's. An office such as "Governor" does not count before a place.
    """
    at = first - 3 if passage.word(first - 1) == "elect" else first - 1
    at -= passage.word(at) == "." and plain(passage.word(at - 1)) in COURTESIES
    word = plain(passage.word(at))
    if word not in TITLES and word not in CROWNS or passage.words[at].islower():
        return ""
    if word in COURTESIES and " " not in name:  # Mr King, but not Mr Justice Kelly or Mr President
        office = plain(name) in TITLES or plain(name) in RANKS and passage.is_capital(first + 1)
        return "" if office else word
    if is_acronym(passage.words[first]) or gazetteer.famous(name) or plain(name) in lexicon.NO_SURNAMES:
        return ""
    abbreviated = len(word) <= 4 and word not in CROWNS
    adjacent = passage.sentences[at] == passage.sentences[first] and label != LOCATION
    return word if could_be_person(name) and (abbreviated or adjacent) else ""


def judge(passage: Passage, first: int, stop: int, name: str, label: str) -> Verdict:
    """The kind of a name to which spaCy gave the kind `label`. The first rule that applies decides."""
    case = _Case(passage, first, stop, name, name.split(), label, gazetteer.known(name))
    for rule in _RULES if passage.english else _RULES[:1]:
        if verdict := rule(case):
            return verdict
    return label, False


@dataclass(slots=True)
class _Case:
    passage: Passage
    first: int
    stop: int
    name: str
    words: list[str]
    label: str
    known: gazetteer.Known | None

    def before(self, distance: int = 1) -> str:
        return self.passage.word(self.first - distance)

    def after(self, distance: int = 1) -> str:
        return self.passage.word(self.stop - 1 + distance)

    def is_placed(self) -> bool:
        """Whether it stands where places do: "in X", "X province", "the city of X", or in a dateline."""
        dateline = self.name.isupper() and len(self.name) > 3 and self.after() in _ENDS_DATELINE
        described = self.after() in _PLACE_NOUNS or self.before() == "of" and self.before(2) in _PLACE_NOUNS
        return self.before() in PLACING or described or dateline

    def well_known(self) -> Verdict | None:
        """A company, or a famous name. Sofia is a person if spaCy says so, but Jordan only if the text does too."""
        if name_rules.has_legal_form(self.name):
            return ORGANIZATION, True
        if self.name in lexicon.HOUSEHOLD:
            return PERSON, False
        if not (self.known and self.known.famous):
            return None
        personal = self.label == PERSON and self.known.kind == LOCATION and gazetteer.is_usual_given(self.words[0])
        personal = personal and (not self.known.sovereign or self.described_person() is not None)
        return (
            None
            if personal and not self.is_placed()
            else (self.known.kind, not gazetteer.is_usual_given(self.name) or self.is_placed())
        )

    def common_noun(self) -> Verdict | None:
        """A common noun, an office, a people, a disease or the like."""
        lower, common = plain(self.name), False
        if len(self.words) == 1:
            portfolio = self.after() in _OFFICES or self.before() in ("of", "for") and self.before(2) in _OFFICES
            common = lower in COMMON_NOUNS or lower in THINGS or portfolio and self.name.istitle() and not self.known
            plural = self.passage.tags[self.first] == "NNS" and self.passage.opens_sentence(self.first)
            common = common or (plural and self.label != PERSON and not gazetteer.bearers(self.name))
        elif self.words[1] == "and":
            common = len(self.words) == 3 and COMMON_NOUNS.issuperset(map(plain, self.words[::2]))
        elif self.label == PERSON:
            common = plain(self.words[-1]) in THINGS and not gazetteer.is_given(self.words[0])
        thing = len(lower) > 3 and _THING.fullmatch(lower)
        return (NONE, False) if common or thing or gazetteer.is_nationality(self.name) else None

    def technical_acronym(self) -> Verdict | None:
        """One that has a plural or takes "a", or that abbreviates words in lower case: "rapid test kit (RTK)"."""
        if not is_acronym(letters := self.name.removesuffix("s")):
            return None
        counted = self.before() in ("a", "an") and self.passage.deps[self.first] in ("dobj", "pobj", "nsubj", "attr")
        earlier = self.passage.words[max(0, self.first - 2 * len(letters) - 1) : self.first]
        initials = "".join(word[0] for word in earlier if word.isalpha())
        spelt_out = self.before() == "(" and initials.endswith((letters.lower(), letters.capitalize()))
        return (NONE, spelt_out) if letters != self.name or counted or spelt_out else None

    def head_noun(self) -> Verdict | None:
        """Kano State University, the Volta River, the Clean Air Act and Lake Kivu, but not Michael Bay."""
        if len(self.words) == 1:
            return None
        if name_rules.is_family_first(self.name) and "-" in self.name and not self.known:
            return PERSON, True
        if self.label == PERSON and len(self.words) == 2 and gazetteer.is_usual_given(self.words[0]) and not self.known:
            return None
        if head := _KIND_OF_HEAD.get(plain(_AFTER_HEAD.sub("", self.name).rpartition(" ")[2])):
            return head, head != NONE
        return (LOCATION, False) if plain(self.words[0]) in lexicon.PLACE_OPENERS else None

    def listed_place(self) -> Verdict | None:
        """A lesser town or region, unless people have its name too."""
        if not self.known:
            return None
        personal = gazetteer.is_given(self.words[0]) or gazetteer.bearers(self.words[-1])
        doubtful = personal or not self.label and self.passage.opens_sentence(self.first)
        return (LOCATION, True) if self.is_placed() else None if doubtful else (LOCATION, False)

    def described_person(self) -> Verdict | None:
        """An age or "who" follows the name, or a rank stands before it."""
        if not could_be_person(self.name) or is_acronym(self.name):
            return None
        aged = self.after(2).isdigit() and len(self.after(2)) == 2 and self.after(3) in (",", ".")
        related = self.after(2) == "who" and self.passage.deps[self.stop - 1] != "pobj"
        ranked = plain(self.before()) in RANKS and self.passage.deps[self.first - 1] == "compound"
        if ranked or self.after() == "," and (aged or related):
            return PERSON, self.label == PERSON or len(self.words) > 1 and gazetteer.is_given(self.words[0])
        return None

    def given_name(self) -> Verdict | None:
        """A given name, and then words that are no ordinary ones."""
        if not (1 < len(self.words) < 5 and could_be_person(self.name) and self.name[0].isupper()):
            return None
        first, last, passage = self.words[0], self.words[-1], self.passage
        capitals = [word.lower() for word in self.words if word.isalpha() and word[0].isupper() and not word.isupper()]
        if any(word in passage.vocabulary or word in COMMON_NOUNS or word in THINGS for word in capitals):
            return None
        if last.isupper() or (passage.tags[self.stop - 1] == "NNPS" and not gazetteer.bearers(last)):
            return None
        if gazetteer.is_usual_given(first) or (gazetteer.is_given(first) and gazetteer.bearers(last)):
            return (PERSON, False) if self.label or not gazetteer.famous(first) else None
        # Two proper nouns that spaCy took for nothing at all are mostly a person of a part of the world it knows less.
        unknown = not self.label and not any(passage.labels[self.first : self.stop])
        likely = gazetteer.is_given(first) or len(capitals) == len(self.words) == 2
        return (PERSON, False) if unknown and likely and not any(map(gazetteer.famous, self.words)) else None

    def described_place(self) -> Verdict | None:
        if self.after() in _PLACE_NOUNS and not is_acronym(self.name):
            return LOCATION, True
        lone = self.label in ("", PERSON) and self.name.isalpha() and self.name.istitle()
        return (LOCATION, False) if lone and self.is_placed() and self.after() not in POSSESSIVES else None

    def described_company(self) -> Verdict | None:
        """As in "X's shares" and "the retailer X". A supposed person with a word like "of" is one too."""
        owner = self.after(1 + (self.after() in POSSESSIVES)) in _FIRM_NOUNS and self.label != PERSON
        described = len(self.words) == 1 and (owner or self.before() in _FIRM_ROLES)
        impersonal = self.label == PERSON and not could_be_person(self.name) and not gazetteer.is_given(self.words[0])
        return (ORGANIZATION, False) if described or impersonal else None


_RULES = [
    _Case.well_known, _Case.common_noun, _Case.technical_acronym, _Case.head_noun, _Case.listed_place,
    _Case.described_person, _Case.given_name, _Case.described_place, _Case.described_company,
]  # fmt: skip
