"""What can be told from a name's spelling: its titles, its initials, and which spellings are the same name."""

import re
import unicodedata
from functools import lru_cache

from annovec.text.kinds import LOCATION, ORGANIZATION
from annovec.text.names.lexicon import (
    FAMILY_FIRST,
    GENERATIONS,
    HEADS,
    INSTITUTIONS,
    LEGAL_FORMS,
    PARTICLES,
    TRADES,
    word_set,
)

POSSESSIVES = frozenset({"'s", "’s", "'S", "’S", "'", "’"})
_NOT_PEOPLE = INSTITUTIONS | LEGAL_FORMS | HEADS[ORGANIZATION] | HEADS[LOCATION] | word_set("of for and the")
_BODIES = word_set("army assembly congress court department house ministry navy parliament party senate treasury")
_MINOR = word_set("of the and for on in de")
_DROPPED = re.compile(r"['’]s$|[.'’\u0300-\u036f\u00ad\u200b]")
_SYLLABLES = re.compile(r"([A-Z][a-z]+) [A-Z][a-z]{0,5}[- ][A-Za-z][a-z]{0,5}")
_WORD = re.compile(r"[^\s\-‐‑–—,_\"“”]+")


@lru_cache(1 << 17)
def fold(name: str) -> str:
    """The form in which names are compared: no case, accents, dots, article, possessive or legal form.

    Names of up to three letters keep their case, so that "US" is not "Us".
    """
    words = _WORD.findall(_DROPPED.sub("", unicodedata.normalize("NFKD", name)).replace("&", " and "))
    if len(words) > 1 and words[0].lower() == "the":
        del words[0]
    while len(words) > 1 and words[-1].lower() in LEGAL_FORMS:
        words.pop()
        if len(words) > 1 and words[-1] == "and":
            words.pop()
    folded = ("" if all(len(word) == 1 for word in words) else " ").join(words)
    return folded if len(folded) <= 3 else folded.casefold()


@lru_cache(1 << 16)
def plain(word: str) -> str:
    return word.lower().rstrip(".")


def is_acronym(name: str) -> bool:
    letters = name.replace(".", "")
    return 2 <= len(letters) <= 6 and letters.isalpha() and letters.isupper()


def has_legal_form(name: str) -> bool:
    return " " in name and plain(name.rpartition(" ")[2]) in LEGAL_FORMS


def is_company(name: str) -> bool:
    return has_legal_form(name) or (name.count(" ") < 3 and plain(name.rpartition(" ")[2]) in TRADES)


@lru_cache(1 << 16)
def could_be_person(name: str) -> bool:
    words = [plain(word) for word in name.split()]
    short = sum(word not in PARTICLES for word in words) <= 5
    return short and _NOT_PEOPLE.isdisjoint(words[is_family_first(name) :])


@lru_cache(1 << 16)
def is_family_first(name: str) -> bool:
    """Whether the name is Chinese or Korean, with a given name of two syllables, as Park Geun-hye is."""
    match = _SYLLABLES.fullmatch(name)
    return match is not None and match[1].lower() in FAMILY_FIRST


def is_generic(name: str) -> bool:
    """Whether any country could have a body of this name, as with "Senate" and "Labour Party"."""
    words = [plain(word) for word in name.split()]
    if "state" in words or "white" in words:
        return False  # Only one country has a State Department or a White House.
    return len(words) <= 4 and not _BODIES.isdisjoint((words[0], words[-1])) or words == ["labour"]


def is_surname(name: str) -> bool:
    """Whether the name is one word, apart from particles."""
    return all(word.lower() in PARTICLES for word in name.split()[:-1])


@lru_cache(1 << 16)
def surnames(name: str) -> tuple[str, ...]:
    """The surnames, folded, by which a person may be called: "Assad" and "al-Assad" for Bashar al-Assad."""
    words = name.replace(",", " ").split()
    if len(words) > 2 and plain(words[-1]) in GENERATIONS:
        return *surnames(" ".join(words[:-1])), fold(" ".join(words[-2:])), fold(f"{words[0]} {words[-1]}")
    if len(words) < 2 or plain(words[-1]) in GENERATIONS:
        return ()
    if is_family_first(name) or len(words) == 2 and words[0].lower() in FAMILY_FIRST:
        return fold(words[0]), fold(" ".join(words[1:]))
    endings = [" ".join(words[at:]) for at in range(len(words) - 1, 0, -1)]
    particle, _, rest = words[-1].partition("-")
    return tuple(fold(ending) for ending in ([rest] if rest and particle.lower() in PARTICLES else []) + endings)


@lru_cache(1 << 16)
def acronyms(name: str) -> frozenset[str]:
    """A name's possible acronyms. Two letters often match by chance, so only a name of two words may have them."""
    words = [word for word in _WORD.findall(name) if word[0].isalpha()]
    major = [word for word in words if word.lower() not in _MINOR]
    forms = [words, major, major[1:] if major and is_acronym(major[0]) else major]
    initials = {"".join(word[0] for word in form).upper() for form in forms}
    return frozenset(fold(letters) for letters in initials if len(letters) > 2 or len(letters) == len(words) == 2)


def key_part(name: str) -> str:
    """Write a name or an id as it appears in a key, with underscores for white space."""
    return "_".join(name.split())
