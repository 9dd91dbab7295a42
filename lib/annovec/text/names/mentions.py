"""Find the names in a document: spaCy's entities with corrected boundaries, and names that spaCy missed."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from annovec.text.names import name_rules
from annovec.text.names.aliases import Aliases
from annovec.text.names.name_rules import (
    LOCATION,
    ORGANIZATION,
    PERSON,
    POSSESSIVES,
    RANKS,
    TITLES,
    fold,
    plain,
    word_set,
)
from annovec.text.passage import Passage

KINDS = {"PERSON": PERSON, "PER": PERSON, "GPE": LOCATION, "LOC": LOCATION, "FAC": LOCATION, "ORG": ORGANIZATION}
_ADJECTIVES = ("NORP", "LANGUAGE")
_JOINERS = word_set("of the and for on & - 's ’s") | name_rules.PARTICLES
_ENDS_PERSON = POSSESSIVES | word_set('" “ ” ( ] : / , – —')
_BETWEEN_NAMES = POSSESSIVES | word_set(", and - /")
_LAST_FORMS = word_set("inc ltd plc llc ag gmbh")
_OFFICES = word_set("secretary minister")
_PORTFOLIOS = word_set(
    "state defense defence education finance health transport justice energy commerce labor labour agriculture "
    "interior foreign home housing trade treasury transportation environment"
)
_ABBREVIATIONS = word_set("GMT UTC ET EST EDT BST CET PT PST AM PM MP MPs TV CEO GDP DNA OK LLC")
_LONGEST = 9


@dataclass(slots=True)
class Mention:
    """Tokens `first` to `stop` of a passage. `kind` is "" where nothing but capitals suggests a name."""

    first: int
    stop: int
    spelling: str
    kind: str
    title: str
    name: str
    """The fullest name that the document has for it."""
    id: str = ""


def find_names(passage: Passage, aliases: Aliases, dates: Iterable[tuple[int, int]]) -> list[Mention]:
    """The possible names in order. None overlaps another, or one of `dates`."""
    free = bytearray(b"\1") * len(passage.words)
    for first, stop in dates:
        free[first:stop] = bytes(stop - first)
    labelled = [
        (first, stop, KINDS.get(label, LOCATION))
        for first, stop, label in passage.entities()
        if label in KINDS or label == "NORP" and _names_a_place(passage.slice(first, stop), aliases)
    ]
    seen = {fold(passage.slice(first, stop)): kind for first, stop, kind in labelled}
    parts = (part for entity in labelled for part in _split(passage, *entity, seen, aliases))
    tidy = [span for part in parts if (span := _trim(passage, *part))]
    capitals = [at for at, word in enumerate(passage.words) if not word.islower() and word[0].isalpha()]
    known = list(_known(passage, capitals, aliases, tidy)) if aliases.entries else []
    mentions = []

    def claim(first: int, stop: int, kind: str) -> None:
        spelling = " ".join(passage.slice(first, stop).split())
        if all(free[first:stop]) and len(fold(spelling)) > spelling.isascii():
            free[first:stop] = bytes(stop - first)
            title = _title(passage, first, kind) if name_rules.could_be_person(spelling) else ""
            mentions.append(Mention(first, stop, spelling, PERSON if title else kind, title, spelling))

    for span in (*known, *tidy):
        claim(*span)
    for first, stop in _runs(passage, [at for at in capitals if free[at]], aliases):
        if span := _trim(passage, first, stop, ""):
            claim(*span)
    return sorted(mentions, key=lambda mention: mention.first)


def _names_a_place(nationality: str, aliases: Aliases) -> bool:
    """Whether the alias table says that a word such as "French" means a place. If not, the word stays a term."""
    return aliases.is_likely(nationality) and aliases.kind(nationality) == LOCATION


def _split(
    passage: Passage, first: int, stop: int, kind: str, seen: dict[str, str], aliases: Aliases
) -> Iterator[tuple[int, int, str]]:
    """Split names that spaCy joined, as in "Russia's Gazprom", if the document or the alias table knows the parts."""

    def known(first: int, stop: int) -> str:
        name = passage.slice(first, stop)
        return (aliases.kind(name) if aliases.is_likely(name) else "") or seen.get(fold(name), "")

    for at in range(first + 1, stop - 1):
        word = passage.words[at]
        if at == first or word not in _BETWEEN_NAMES:
            continue
        if word != "," and aliases.is_likely(passage.slice(first, stop)):
            continue
        left, right = known(first, at), known(at + 1, stop)
        owned = word in POSSESSIVES and left and passage.tags[at - 1] == "NNP" and passage.word(at - 1) != "people"
        placed = word == "," and LOCATION in (kind, right)
        if owned or placed or (left and right and kind != PERSON):
            yield first, at, left or kind
            first, kind = at + 1, right or kind
    yield first, stop, kind


def _trim(passage: Passage, first: int, stop: int, kind: str) -> tuple[int, int, str] | None:
    """A span without articles, titles, possessives and stray punctuation, or None if nothing is left."""
    words = passage.words
    if kind == PERSON:
        stop = next((at for at in range(first + 1, stop) if words[at] in _ENDS_PERSON), stop)
        if stop - first > 1 and words[first].istitle() and words[stop - 1].isupper() and len(words[stop - 1]) > 3:
            stop -= words[stop - 1].strip("IVX.") != ""  # a caption or a link runs into the name
        while first < stop - 1 and passage.pos[first] in ("ADJ", "VERB") and words[first + 1] != "-":
            first += 1
    elif kind == ORGANIZATION:  # what follows "Inc" is a ticker, a place or the next company
        forms = (at for at in range(first + 1, stop - 1) if plain(words[at]) in _LAST_FORMS or words[at + 1] == "(")
        stop = next(forms, stop - 1) + 1
    while first < stop and (_is_filler(words[stop - 1]) or words[stop - 1] in POSSESSIVES):
        if stop - first > 2 and words[stop - 2] == "-" and words[stop - 1].isalpha() and kind == PERSON:
            break  # Ban Ki-moon
        stop -= 1
    for at in range(stop - 2, first - 1, -1):
        word = plain(words[at])
        if word in TITLES or (word in RANKS and kind != ORGANIZATION and kind != LOCATION):
            after = at + 3 if passage.word(at + 2) == "elect" else at + 1
            if after < stop and _is_personal(passage.slice(after, stop)):
                first = after
                break
    while first < stop and (_is_filler(words[first]) or words[first].lower() == "the"):
        if words[first] in name_rules.PARTICLES and first + 1 < stop:
            break
        first += 1
    if first == stop or (plain(words[stop - 1]) in TITLES | RANKS and (kind in ("", PERSON) or stop - first == 1)):
        return None
    if kind == PERSON:
        comma = passage.word(stop) == ","
        stop += 1 + comma if plain(passage.word(stop + comma)) in ("jr", "sr") else 0
    if any(mark in words[first] for mark in '@:"?') or (stop - first == 1 and _is_no_name(passage, first)):
        return None
    return first, stop, ORGANIZATION if name_rules.has_legal_form(passage.slice(first, stop)) else kind


def _is_personal(name: str) -> bool:
    return name[0].isupper() and not name_rules.is_acronym(name) and name_rules.could_be_person(name)


def _is_no_name(passage: Passage, at: int) -> bool:
    """Whether the word only looks like a name: an abbreviation like "CEO", or "State" in "Secretary of State"."""
    office = passage.word(at - 2) in _OFFICES and passage.word(at - 1) in ("of", "for")
    portfolio = plain(passage.word(at)) in _PORTFOLIOS and (office or passage.word(at + 1) in _OFFICES)
    return portfolio or passage.words[at] in _ABBREVIATIONS


def _is_filler(word: str) -> bool:
    return word.islower() or not any(map(str.isalnum, word))


def _title(passage: Passage, first: int, kind: str) -> str:
    """The title before a name, or "" if there is none.

    A short title such as "Mr" makes any name a person's. An office such as "Governor" does not count before a place.
    """
    at = first - 3 if passage.word(first - 1) == "elect" else first - 1
    word = plain(passage.word(at))
    if word not in TITLES or passage.words[at].islower() or name_rules.is_acronym(passage.words[first]):
        return ""
    abbreviated = len(word) <= 4
    return word if abbreviated or passage.sentences[at] == passage.sentences[first] and kind != LOCATION else ""


def _known(
    passage: Passage, capitals: list[int], aliases: Aliases, labelled: list[tuple[int, int, str]]
) -> Iterator[tuple[int, int, str]]:
    """Find the longest aliases of several words in the text, except those that would split one of spaCy's entities."""
    words, reached = passage.words, 0
    inside = {at for first, stop, _ in labelled for at in range(first + 1, stop)}
    kinds = {(first, stop): kind for first, stop, kind in labelled}
    capital = set(capitals)
    for first in capitals:
        if first < reached or first in inside or plain(words[first]) in TITLES or words[first].lower() == "the":
            continue
        stops = []
        for at in range(first + 1, min(first + _LONGEST, len(words))):
            if passage.sentences[at] != passage.sentences[first] or not (at in capital or words[at] in _JOINERS):
                break
            if at in capital and at + 1 not in inside:
                stops.append(at + 1)
        for stop in reversed(stops):
            name = passage.slice(first, stop)
            if aliases.is_likely(name):
                if span := _trim(passage, first, stop, kinds.get((first, stop)) or aliases.kind(name)):
                    reached = stop
                    yield span
                break


def _runs(passage: Passage, capitals: list[int], aliases: Aliases) -> Iterator[tuple[int, int]]:
    """Find runs of proper nouns. A word in the alias table counts too, unless it is clearly another part of speech."""
    first = stop = 0
    for at in capitals:
        word, pos = passage.words[at], passage.pos[at]
        # A language or a creed stays a term, but "Republicans" may be a party.
        if passage.labels[at] in _ADJECTIVES and (pos == "ADJ" or aliases.kind(word) != ORGANIZATION):
            continue
        listed = word in aliases and (pos in ("", "NOUN", "X") or not passage.opens_sentence(at) and pos != "PRON")
        if pos == "PROPN" or listed or plain(passage.word(at - 1)) in TITLES and not passage.opens_sentence(at):
            if at != stop or passage.opens_sentence(at):
                if stop:
                    yield first, stop
                first = at
            stop = at + 1
    if stop:
        yield first, stop
