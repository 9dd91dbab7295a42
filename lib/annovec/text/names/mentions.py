"""Find the names in a document: spaCy's entities with corrected boundaries, and names that spaCy missed."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import partial

from annovec.text.kinds import KINDS, LOCATION, ORGANIZATION, PERSON, kind_named
from annovec.text.names import gazetteer, name_rules
from annovec.text.names.aliases import Aliases
from annovec.text.names.boundaries import Span, cut, trim
from annovec.text.names.evidence import NONE, OTHER, judge, title_before
from annovec.text.names.growth import grow
from annovec.text.names.lexicon import CROWNS, PARTICLES, TITLES, word_set
from annovec.text.names.name_rules import fold, key_part, plain
from annovec.text.passage import Passage

_ADJECTIVES = ("NORP", "LANGUAGE")
_JOINERS = word_set("of the and for on do & - 's ’s") | PARTICLES
_AMERICAN = word_set("U.S. USA America American Washington States")
_WRAPPING = name_rules.POSSESSIVES | word_set('the " “ ” ‘')
_LONGEST = 9


@dataclass(slots=True)
class Mention:
    """Tokens `first` to `stop` of a passage. `kind` is "" where nothing but capitals suggests a name."""

    first: int
    stop: int
    spelling: str
    name: str
    """The fullest name that the document has for it."""
    kind: str
    id: str = ""
    title: str = ""
    sure: bool = False
    """Whether more than spaCy's label speaks for the kind."""
    fixed: bool = False
    """Whether the document has decided its name and id, so that other documents must not change them."""
    label: str = ""
    """The kind that spaCy gave it."""


def find_names(
    passage: Passage, aliases: Aliases, dates: Iterable[tuple[int, int]], kinds: Collection[str] = ()
) -> list[Mention]:
    """The possible names in order. None overlaps another, or one of `dates`. `kinds` are further labels to keep."""
    free = bytearray(b"\1") * len(passage.words)
    for first, stop in dates:
        free[first:stop] = bytes(stop - first)
    _restore_capitals(passage, aliases)
    mentions = []

    def claim(first: int, stop: int, kind: str, id_: str = "") -> None:
        spelling = passage.slice(first, stop)
        if all(free[first:stop]) and len(fold(spelling)) > spelling.isascii():
            free[first:stop] = bytes(stop - first)
            mentions.append(
                mention := Mention(first, stop, spelling, spelling, kind, key_part(id_), "", False, bool(id_))
            )
            _describe(passage, mention, aliases)

    labelled, further = [], []
    for first, stop, label in passage.entities():
        kind, id_ = kind_named(label), passage.links[first].removeprefix("NIL")
        if kind in kinds and kind not in KINDS:
            further.append((*_unwrapped(passage, first, stop), kind, id_))
        elif kind in KINDS and id_:
            claim(*trim(passage, first, stop, kind) or (first, stop, kind), id_)
        elif kind in KINDS or (label == "NORP" and _names_a_place(passage.slice(first, stop), aliases)):
            labelled.append((first, stop, kind if kind in KINDS else LOCATION))
    people = [passage.slice(first, stop) for first, stop, kind in labelled if kind == PERSON]
    seen = {surname: PERSON for name in people for surname in name_rules.surnames(name)}
    personal = {*seen, *(fold(name.split()[0]) for name in people if " " in name)}
    seen |= {fold(passage.slice(first, stop)): kind for first, stop, kind in labelled}
    for first, stop, kind, id_ in further:
        if id_ or fold(passage.slice(first, stop)) not in personal:  # spaCy takes many a surname for a product.
            claim(first, stop, kind, id_)

    def known(name: str) -> str:
        return _listed(name, aliases) or seen.get(fold(name), "")

    parts = (part for span in labelled for part in cut(passage, span, free, partial(_listed, aliases=aliases), known))
    tidy = [span for part in parts if (span := trim(passage, *part))]
    capitals = [at for at, word in enumerate(passage.words) if not word.islower() and word[0].isalpha()]
    for listed in (*_listed_names(passage, capitals, aliases, tidy), *_own_kinds(passage, aliases)):
        claim(*listed)
    for first, stop, kind in tidy:
        start = free.find(1, first, stop)  # An earlier name may have grown into this one.
        span = (first, stop, kind) if start == first else trim(passage, start, stop, kind) if start > 0 else None
        if span and all(free[start:stop]):
            claim(*grow(passage, *span, free))
    for first, stop in _runs(passage, [at for at in capitals if free[at]], aliases):
        if all(free[first:stop]) and (span := trim(passage, first, stop, "")):
            claim(*grow(passage, *span, free))
    return sorted(mentions, key=lambda mention: mention.first)


def _unwrapped(passage: Passage, first: int, stop: int) -> tuple[int, int]:
    """A span without its article, its quotation marks and its possessive."""
    while stop - first > 1 and passage.word(first) in _WRAPPING:
        first += 1
    while stop - first > 1 and passage.word(stop - 1) in _WRAPPING:
        stop -= 1
    return first, stop


def _describe(passage: Passage, mention: Mention, aliases: Aliases) -> None:
    """Set a mention's title and kind."""
    name, label = mention.spelling, mention.kind
    mention.label = label
    if label not in ("", *KINDS):
        mention.sure = True
    elif title := title_before(passage, mention.first, name, label):
        mention.title, mention.kind, mention.sure = title, PERSON, True
        if title in CROWNS and " " not in name.rstrip("IVX "):
            mention.name = f"{title.capitalize()} {name}"
    elif mention.fixed:
        mention.sure = True
    elif passage.word(mention.first - 1) == "#":  # A hashtag is a name only if something else says so.
        mention.kind = _listed(name, aliases)
    else:
        mention.kind, mention.sure = judge(passage, mention.first, mention.stop, name, label)
        if mention.kind == NONE and aliases.lists(name) and not gazetteer.is_nationality(name):
            mention.kind = label and (aliases.kind(name) or OTHER)
        elif mention.kind == NONE and _names_a_place(name, aliases):
            mention.kind = LOCATION
        elif mention.kind != NONE and label and aliases.is_likely(name) and aliases.kind(name):
            mention.kind, mention.sure = label, False  # The table will decide, and it knows better than these rules.


def _listed(name: str, aliases: Aliases) -> str:
    """The kind of a name that the alias table or the gazetteer is fairly sure of, or ""."""
    famous = gazetteer.famous(name)
    return (aliases.kind(name) if aliases.is_likely(name) else "") or (famous.kind if famous else "")


def _names_a_place(nationality: str, aliases: Aliases) -> bool:
    """Whether the alias table says that a word such as "French" means a place. If not, the word stays a term."""
    return aliases.is_likely(nationality) and aliases.kind(nationality) == LOCATION


def _restore_capitals(passage: Passage, aliases: Aliases) -> None:
    """Headlines were put in lower case for the parser. Give the well-known names in them their capitals back."""
    words, text = passage.words, passage.text
    lowered = {at for at, start in enumerate(passage.starts) if text[start].isupper() and words[at].islower()}
    for first in sorted(lowered):
        word = words[first]
        # "US" is the country if the document speaks of it.
        if len(word) <= 3 and gazetteer.famous(word.upper()) and (word != "us" or passage.vocabulary & _AMERICAN):
            words[first], passage.pos[first] = word.upper(), "PROPN"
        for stop in range(min(first + 4, len(words)), first, -1):
            name = passage.slice(first, stop)
            person = stop - first == 2 and gazetteer.is_usual_given(word) and passage.pos[stop - 1] == "PROPN"
            if person or gazetteer.famous(name.title()) or (" " in name and aliases.is_likely(name)):
                for at in lowered.intersection(range(first, stop)):
                    words[at], passage.pos[at] = words[at] if words[at] in _JOINERS else words[at].title(), "PROPN"
                break


def _listed_names(passage: Passage, capitals: list[int], aliases: Aliases, labelled: list[Span]) -> Iterator[Span]:
    """Find the longest listed names of several words, except those that would split one of spaCy's entities."""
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
            if (aliases.is_likely(name) or gazetteer.famous(name)) and plain(words[stop - 1]) not in TITLES:
                if span := trim(passage, first, stop, kinds.get((first, stop)) or _listed(name, aliases)):
                    reached = stop
                    yield span
                break


def _own_kinds(passage: Passage, aliases: Aliases) -> Iterator[Span]:
    """Find the aliases of the user's own kinds. They need no capital, and no label from spaCy."""
    for first, word in enumerate(passage.words if aliases.openers else ()):
        if fold(word).casefold() in aliases.openers:
            for stop in range(min(first + _LONGEST, len(passage.words)), first, -1):
                if passage.words[stop - 1][-1].isalnum() and (kind := aliases.own_kind(passage.slice(first, stop))):
                    yield first, stop, kind
                    break


def _runs(passage: Passage, capitals: list[int], aliases: Aliases) -> Iterator[tuple[int, int]]:
    """Find runs of proper nouns. A listed word counts too, unless it is clearly another part of speech."""
    first = stop = 0
    for at in capitals:
        word, pos = passage.words[at], passage.pos[at]
        # A language or a creed stays a term, but "Republicans" may be a party.
        if (
            passage.labels[at] in _ADJECTIVES
            and (pos == "ADJ" or aliases.kind(word) != ORGANIZATION)
            and not gazetteer.famous(word)
        ):
            continue
        listed = word in aliases and (pos in ("", "NOUN", "X") or not passage.opens_sentence(at) and pos != "PRON")
        before = next((near for near in range(at - 1, at - 4, -1) if passage.word(near) not in PARTICLES), at)
        titled = plain(passage.word(before)) in TITLES and not passage.opens_sentence(at)
        if pos == "PROPN" or listed or titled or pos and passage.english and gazetteer.famous(word):
            if at != stop or passage.opens_sentence(at):
                if stop:
                    yield first, stop
                first = at
            stop = at + 1
    if stop:
        yield first, stop
