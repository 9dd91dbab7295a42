"""Widen a name over the parts that spaCy left out."""

from annovec.text.kinds import LOCATION, PERSON
from annovec.text.names import gazetteer, lexicon, name_rules
from annovec.text.names.boundaries import Span, is_syllable
from annovec.text.names.lexicon import CROWNS, FAMILY_FIRST, NO_SURNAMES, PARTICLES, word_set
from annovec.text.names.name_rules import plain
from annovec.text.passage import Passage

_DETERMINERS = word_set("a an the his her their its")
_LONGEST = 12


def grow(passage: Passage, first: int, stop: int, kind: str, free: bytearray) -> Span:
    """Extend a name over its particles, hyphens, given names and "Jr.", or to a word like "County" that follows."""
    if passage.english:
        name = _Name(passage, first, stop, kind, free)
        while name.stop - name.first < _LONGEST and (name.grow_right() or name.grow_left()):
            pass
        first, stop, kind = name.first, name.stop, name.kind
    comma = passage.word(stop) == ","
    if plain(passage.word(stop + comma)) in ("jr", "sr") and name_rules.could_be_person(passage.slice(first, stop)):
        return first, stop + comma + 1, PERSON
    return first, stop, kind


class _Name:
    def __init__(self, passage: Passage, first: int, stop: int, kind: str, free: bytearray) -> None:
        self.passage, self.first, self.stop, self.kind, self._free = passage, first, stop, kind, free

    def grow_right(self) -> bool:
        passage, stop = self.passage, self.stop
        initial = stop - self.first > 1 and len(passage.words[stop - 1].rstrip(".")) == 1  # It may end a sentence.
        if (
            not self._is_free(stop, anywhere=initial and self.kind == PERSON)
            or plain(passage.words[stop - 1]) in lexicon.COURTESIES
        ):
            return False
        after = stop
        while passage.word(after) in PARTICLES and after - stop < 4:
            after += 1 + passage.is_hyphen(after + 1)
        if after > stop and passage.is_capital(after) and self._is_free(after):
            self.stop = after + 1
        elif passage.is_hyphen(stop) and self._is_free(stop + 1):
            doubled = self.kind == PERSON and stop - self.first > 1 and self._is_part(stop + 1)
            if doubled or is_syllable(passage, stop + 1, self.kind) or passage.word(stop - 1) in PARTICLES:
                self.stop += 2
        elif passage.is_capital(stop) and self._is_unfinished() and self._is_part(stop):
            self.stop, self.kind = stop + 1, PERSON
        elif self.kind != PERSON and passage.is_capital(stop) and plain(passage.words[stop]) in lexicon.ENDINGS:
            name = passage.slice(self.first, stop)
            goes_on = passage.word(stop + 1) == "of" or passage.is_capital(stop + 1)
            self.stop += not (goes_on or gazetteer.is_nationality(name) or gazetteer.famous(name))
        return self.stop > stop

    def grow_left(self) -> bool:
        passage, first = self.passage, self.first
        hyphen = passage.is_hyphen(first - 1)
        if not self._is_free(before := first - 1 - hyphen):
            return False
        word = passage.word(before)
        if word in PARTICLES:
            vehicle = word == "van" and passage.word(before - 1) in _DETERMINERS
            titled = plain(passage.word(before - 1)) in lexicon.TITLES
            wanted = not vehicle and (
                self.kind != LOCATION or titled or hyphen or passage.is_capital(before) or word[0] == "d"
            )
        elif word in FAMILY_FIRST and "-" in passage.words[first : self.stop]:
            wanted = name_rules.is_family_first(passage.slice(before, self.stop))
        else:
            personal = self.kind == PERSON and gazetteer.is_given(passage.words[before])
            wanted = not hyphen and (personal or passage.words[first] in PARTICLES) and self._is_part(before)
        self.first = before if wanted else first
        return wanted

    def _is_free(self, at: int, anywhere: bool = False) -> bool:
        sentences = self.passage.sentences
        return (
            0 <= at < len(sentences) and bool(self._free[at]) and (anywhere or sentences[at] == sentences[self.first])
        )

    def _is_part(self, at: int) -> bool:
        """Whether the word may be more of a person's name."""
        word, lower = self.passage.words[at], plain(self.passage.words[at])
        if (
            word.isupper()
            or not word[0].isupper()
            or self.passage.pos[at] != "PROPN"
            or lower in NO_SURNAMES
            or lower in CROWNS
        ):
            return False
        ordinary = lower in self.passage.vocabulary and not gazetteer.is_given(word)
        return not (ordinary or gazetteer.famous(word) or gazetteer.is_nationality(word))

    def _is_unfinished(self) -> bool:
        """Whether it is a person's name that may go on: one word, or one that ends in an initial or a given name."""
        passage, size, last = self.passage, self.stop - self.first, self.passage.words[self.stop - 1]
        if last in lexicon.HOUSEHOLD:
            return False
        if self.kind != PERSON:
            return size == 1 and gazetteer.is_usual_given(last) and not gazetteer.famous(last)
        short = size == 1 or len(last.rstrip(".")) == 1 or last.lower() in PARTICLES
        family_first = size == 2 and passage.word(self.first) in FAMILY_FIRST and len(passage.words[self.stop]) <= 5
        return size < 4 and (short or family_first or (not passage.begins[self.stop] and gazetteer.is_given(last)))
