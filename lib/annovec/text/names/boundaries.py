"""Narrow spaCy's entities: cut names that ran together, and trim the words that are no part of a name."""

import re
from collections.abc import Callable, Iterator

from annovec.text.kinds import LOCATION, ORGANIZATION, PERSON
from annovec.text.names import gazetteer, lexicon
from annovec.text.names.lexicon import CROWNS, NO_SURNAMES, PARTICLES, RANKS, TITLES, word_set
from annovec.text.names.name_rules import POSSESSIVES, could_be_person, is_acronym, plain
from annovec.text.passage import Passage

Span = tuple[int, int, str]
"""The first token, the stop and the kind, which is "" if it is unknown."""
Kinds = Callable[[str], str]
"""Gives the kind of a name that it knows, and otherwise an empty string."""

_BREAKS = word_set("/ | : ; ( ) [ ] { } < > # • · – — ― -- --- … ... ! ? = + * ‘ at")
_SCHOOLS = word_set("University College School")
_IN_NAMES = PARTICLES | {"of"}
_QUOTES = word_set('" “ ” ``')
_BETWEEN_NAMES = POSSESSIVES | word_set(", and - of")
_LAST_FORMS = word_set("inc ltd plc llc ag gmbh")
_CLOSERS = lexicon.GENERATIONS | lexicon.LEGAL_FORMS
_OPENERS = word_set("VERB ADV ADP SCONJ CCONJ INTJ PRON")
_NUMBER = re.compile(r"\d{1,4}")


def cut(passage: Passage, span: Span, free: bytearray, listed: Kinds, known: Kinds) -> Iterator[Span]:
    """Cut a span at dates, dashes and other signs, and between two names, as in "Russia's Gazprom".

    `listed` knows the names of the alias table and the gazetteer, and `known` also those of the document.
    """
    first, stop, kind = span
    words = passage.words[first:stop]
    campus = "at" in words and not _SCHOOLS.isdisjoint(words[:2])
    whole = campus or (len(words) > 2 and "," not in words and listed(passage.slice(first, stop)))
    if whole and all(free[first:stop]):
        yield span
        return
    for at in range(first, stop):
        if not free[at] or _is_break(passage, at, kind):
            if first < at:
                yield from _apart(passage, first, at, kind, listed, known)
                kind = ""
            first = at + 1
    if first < stop:
        yield from _apart(passage, first, stop, kind, listed, known)


def _is_break(passage: Passage, at: int, kind: str) -> bool:
    """Whether no name of this kind holds the token: a sign, a handle, an address, or a small word in a person's."""
    word = passage.words[at]
    if word in _BREAKS or (word == "-" and not passage.is_hyphen(at)) or "@" in word or ("/" in word and "." in word):
        return True
    stray = passage.english and word.islower() and passage.pos[at] in ("ADP", "VERB", "AUX") and word not in _IN_NAMES
    doubled = word == passage.words[at - 1] and word in lexicon.HOUSEHOLD
    return kind == PERSON and (word in _QUOTES or doubled or (stray and not passage.is_hyphen(at - 1)))


def _apart(passage: Passage, first: int, stop: int, kind: str, listed: Kinds, known: Kinds) -> Iterator[Span]:
    for at in range(first + 1, stop - 1):
        word, following = passage.words[at], plain(passage.words[at + 1])
        if at == first or word not in _BETWEEN_NAMES or following in _CLOSERS:
            continue
        if word != "," and listed(passage.slice(first, stop)):
            continue
        left, right = known(passage.slice(first, at)), known(passage.slice(at + 1, stop))
        if word == "of":  # Simon Parke of England
            named = at - first > 1 and gazetteer.is_given(passage.words[first])
            apart, left = named and right == LOCATION and could_be_person(passage.slice(first, at)), PERSON
        elif word in POSSESSIVES:
            owner = left and passage.tags[at - 1] == "NNP" and passage.word(at - 1) != "people"
            apart = bool(owner or (left and right) or (stop - at > 2 and gazetteer.is_usual_given(following)))
        elif word == "-":  # Trump-Putin, but not Alexandria Ocasio-Cortez
            apart = bool(left and right) and (kind != PERSON or stop - first == 3)
        else:
            ended = plain(passage.words[at - 1]) in lexicon.ENDINGS
            apart = kind == PERSON or bool(right and (left or ended)) or (word == "," and LOCATION in (kind, right))
        if apart:
            yield first, at, left or kind
            first, kind = at + 1, right or kind
    yield first, stop, kind


def trim(passage: Passage, first: int, stop: int, kind: str) -> Span | None:
    """A span without articles, titles, possessives and stray punctuation, or None if nothing is left."""
    if stop == first + 1 and passage.words[first].isalpha() and not passage.words[first].islower():
        return None if passage.word(first) == "the" else (first, stop, kind)
    words, stop = passage.words, _stop(passage, first, stop, kind)
    for at in range(stop - 2, first - 1, -1):
        word = plain(words[at])
        if word in TITLES or (
            word in RANKS and (kind not in (ORGANIZATION, LOCATION) or _is_full(passage, at + 1, stop))
        ):
            after = at + 3 if passage.word(at + 2) == "elect" else at + 1
            if after < stop and _is_personal(passage.slice(after, stop)):
                first, kind = after, kind and PERSON
                break
    while first < stop and (_is_filler(words[first]) or words[first].lower() == "the"):
        if words[first] in PARTICLES and first + 1 < stop:
            break
        first += 1
    while first < stop - 1 and passage.english and _is_epithet(passage, first, stop, kind):
        first += 1
    if stop - first > 1 and _is_office(passage, first, stop):  # Keep what "US President" and "CIA Director" are of.
        ends = (end for end in range(stop - 1, first, -1) if _is_employer(passage, first, end))
        stop, kind = next(ends, first), ""
    if first == stop or any(mark in words[first] for mark in '@:"?'):
        return None
    return (first, stop, kind) if any(map(str.isalpha, passage.slice(first, stop))) else None


def _stop(passage: Passage, first: int, stop: int, kind: str) -> int:
    words = passage.words
    if kind == PERSON:
        stop = next((at for at in range(first + 1, stop) if words[at] in POSSESSIVES), stop)
        if stop - first > 1 and words[first].istitle() and words[stop - 1].isupper() and len(words[stop - 1]) > 3:
            stop -= words[stop - 1].strip("IVX.") != ""  # a caption or a link runs into the name
        end = stop
        while end - first > 1 and _is_ordinary(passage, end - 1):
            end -= 1
        stop = end if stop - first > 2 else stop  # "Obama Job Approval", but not Usain Bolt
    elif kind == ORGANIZATION:  # what follows "Inc" is a ticker, a place or the next company
        stop = next((at for at in range(first + 1, stop - 1) if plain(words[at]) in _LAST_FORMS), stop - 1) + 1
    while first < stop:
        last = words[stop - 1]
        numbered = kind == ORGANIZATION and _NUMBER.fullmatch(last) and passage.is_capital(stop - 2)  # Channel 4
        syllable = stop - first > 2 and passage.is_hyphen(stop - 2) and is_syllable(passage, stop - 1, kind)
        if numbered or syllable or (any(map(str.isalpha, last)) and not last.islower() and last not in POSSESSIVES):
            break
        stop -= 1
    return stop


def _is_office(passage: Passage, first: int, stop: int) -> bool:
    last = plain(passage.words[stop - 1])
    if not {"of", "for", "and"}.isdisjoint(passage.words[first:stop]):
        return False  # the Court of Justice
    return last in TITLES or (last in RANKS and not gazetteer.is_given(passage.words[first]))


def _is_employer(passage: Passage, first: int, stop: int) -> bool:
    name = passage.slice(first, stop)
    return bool(is_acronym(name) or gazetteer.famous(name) or plain(passage.words[stop - 1]) in lexicon.ENDINGS)


def _is_ordinary(passage: Passage, at: int) -> bool:
    """Whether a word is no surname. A word like "Foundation" ends what is named after a person, and so stays."""
    lower = plain(passage.words[at])
    head = lower in lexicon.ENDINGS or lower in lexicon.HEADS["none"] or passage.is_hyphen(at - 1)
    common = lower in NO_SURNAMES or (lower in passage.vocabulary and len(lower) > 2 and lower.isalpha())
    surname = lower in CROWNS or lower == "may" or gazetteer.bearers(lower)
    return common and not head and (not surname or passage.words[at - 1] in lexicon.HOUSEHOLD)


def _is_filler(word: str) -> bool:
    return (word.islower() and not word.startswith(("d'", "d’"))) or not any(map(str.isalnum, word))


def _is_personal(name: str) -> bool:
    opens = name[0].isupper() or re.split("[- ]", name)[0] in PARTICLES
    return opens and not is_acronym(name) and could_be_person(name)


def _is_full(passage: Passage, first: int, stop: int, kind: str = "") -> bool:
    """Whether the tokens are a given name and a surname."""
    given = gazetteer.is_given if kind == PERSON else gazetteer.is_usual_given
    return stop - first > 1 and given(passage.words[first]) and _is_personal(passage.slice(first, stop))


def _is_epithet(passage: Passage, at: int, stop: int, kind: str) -> bool:
    """Whether a span's first word only leads up to the name, as in "Russian Igor Petrov" and "As Trump"."""
    word, lower, rest = passage.words[at], plain(passage.words[at]), passage.slice(at + 1, stop)
    if not passage.is_capital(at + 1) or lower in PARTICLES or lower in lexicon.FAMILY_FIRST:
        return False
    if gazetteer.is_usual_given(word) or gazetteer.known(passage.slice(at, stop)):
        return False
    used = lower in passage.vocabulary
    if passage.pos[at] in _OPENERS and passage.opens_sentence(at) and (used or not gazetteer.is_given(word)):
        return used or word.endswith("ing") or passage.pos[at] != "VERB" or _is_full(passage, at + 1, stop)
    if lower in CROWNS:
        return (kind in (PERSON, "") and _is_personal(rest)) or gazetteer.is_given(rest)
    if len(lower) < 3 or gazetteer.is_given(word):
        return False
    describes = gazetteer.is_nationality(word) or passage.labels[at] == "NORP" or lower in NO_SURNAMES
    if _is_full(passage, at + 1, stop, kind):
        posted = passage.word(at - 1) in ("to", "for") and gazetteer.famous(word)  # ambassador to Ukraine Jane Doe
        return bool(describes or posted or (kind == PERSON and (used or word.isupper() or gazetteer.famous(word))))
    return describes and kind == PERSON and _is_personal(rest) and passage.tags[stop - 1] != "NNPS"


def is_syllable(passage: Passage, at: int, kind: str) -> bool:
    """Whether a word after a hyphen ends a given name, as in Ban Ki-moon, and is no suffix, as in Obama-era."""
    word, earlier = passage.word(at), passage.word(at - 2)
    if not word.isalpha() or word in lexicon.SUFFIXES or word.endswith("ed") or not passage.is_capital(at - 2):
        return False
    family = any(passage.word(near) in lexicon.FAMILY_FIRST and passage.is_capital(near) for near in (at - 3, at + 1))
    return max(len(word), len(earlier)) <= (6 if family else 4 if kind == PERSON and passage.is_capital(at - 3) else 0)
