"""What can be told from a name's spelling: its titles, its initials, and which spellings are the same name."""

import re
import unicodedata
from functools import lru_cache

PERSON, LOCATION, ORGANIZATION = "person", "location", "organization"
KINDS = (PERSON, LOCATION, ORGANIZATION)
POSSESSIVES = frozenset({"'s", "’s", "'S", "’S", "'", "’"})


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


TITLES = word_set(
    "mr mrs ms miss dr prof sen rep gov lt col sgt capt adm rev maj president president-elect senator congressman "
    "congresswoman governor mayor chancellor minister premier secretary secretary-general ambassador chairman "
    "chairwoman spokesman spokeswoman speaker professor judge taoiseach ceo herr frau mme monsieur madame señor señora"
)
"""Words after which a name is a person's."""
RANKS = word_set(
    "sir dame lord lady gen general colonel captain lieutenant sergeant admiral commander officer detective justice "
    "director chief leader coach attorney adviser advisor commissioner representative ayatollah sheikh cardinal "
    "bishop archbishop father reverend democrat republican elect"
)
"""Titles that also begin other names, such as General Motors."""
PARTICLES = word_set("al el bin ibn van von de da del della di du der den la le dos ben")
GENERATIONS = word_set("jr sr ii iii iv")
LEGAL_FORMS = word_set("inc incorporated corp corporation co ltd limited plc llc lp ag sa nv gmbh")
_TRADES = word_set("company group holdings industries motor motors airlines airways technologies systems electronics")
_INSTITUTIONS = word_set(
    "administration agency airport army association avenue bank campaign center centre church city club college "
    "commission committee council county court department force foundation fund hall hospital hotel house institute "
    "island journal ministry museum news office organisation organization park party post press river road school "
    "service square state states street times tower union university of for and the"
)
_NOT_PEOPLE = _INSTITUTIONS | _TRADES | LEGAL_FORMS
_MINOR = word_set("of the and for on in de")
_DROPPED = re.compile(r"['’]s$|[.'’\u0300-\u036f\u00ad\u200b]")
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


def plain(word: str) -> str:
    return word.lower().rstrip(".")


def is_acronym(name: str) -> bool:
    letters = name.replace(".", "")
    return 2 <= len(letters) <= 6 and letters.isalpha() and letters.isupper()


def has_legal_form(name: str) -> bool:
    return " " in name and plain(name.rpartition(" ")[2]) in LEGAL_FORMS


def is_company(name: str) -> bool:
    return has_legal_form(name) or (name.count(" ") < 3 and plain(name.rpartition(" ")[2]) in _TRADES)


def could_be_person(name: str) -> bool:
    words = [plain(word) for word in name.split()]
    return len(words) <= 5 and _NOT_PEOPLE.isdisjoint(words)


@lru_cache(1 << 16)
def surnames(name: str) -> tuple[str, ...]:
    """The surnames, folded, by which a person may be called: "Assad" and "al-Assad" for Bashar al-Assad."""
    words = name.replace(",", " ").split()
    if len(words) > 2 and plain(words[-1]) in GENERATIONS:
        return fold(words[-2]), fold(" ".join(words[-2:]))
    if len(words) < 2 or plain(words[-1]) in GENERATIONS:
        return ()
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
