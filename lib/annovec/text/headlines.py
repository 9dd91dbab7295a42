"""Write headlines as ordinary sentences, since a capital in a headline says nothing about a name."""

from collections import Counter
from collections.abc import Iterator

import regex

from annovec.text.cleaning import Edit, outside

_WORD = regex.compile(r"\p{L}+")
_CAPITALS = r"\p{Lu}[\p{Lu}\d'’.&-]*+(?!\p{Ll})"
_SHOUTED = regex.compile(rf"(?<![\w#@'’.-])(?=\p{{Lu}}){_CAPITALS}(?:[ ,:;!?\"“”'‘’\d$%–—-]{{1,6}}{_CAPITALS})+")
_TITLE = regex.compile(r"\s*([^\n]{15,200}[^\n.])(?<!\.\s*)\n\s*\S")
_IN_A_ROW = regex.compile(r"\p{Lu}{2}\S* \p{Lu}+ \p{Lu}{2}")
_AFTER_A_STOP = regex.compile(r"(?<=(?:^|[.!?:\n])[\s\"“'‘]{0,9})")


def recased(text: str) -> Iterator[Edit]:
    """Spell each word of a headline as the rest of the document does, or else in lower case."""
    if not (headlines := _headlines(text)):
        return
    spellings = Counter[str]()
    for start, end in outside(headlines, len(text)):
        for word in _WORD.finditer(text, start, end):
            # A capital that opens a sentence is weak evidence.
            spellings[word[0]] += 1 if word[0].istitle() and _AFTER_A_STOP.match(text, word.start()) else 100
    usual = {spelling.lower(): spelling for spelling, _ in reversed(spellings.most_common())}
    for start, end in headlines:
        words = list(_WORD.finditer(text, start, end))
        shouted = text[start:end].isupper()
        if not shouted and not any(len(word[0]) > 3 and word[0].lower() in spellings for word in words):
            continue  # It may be a long name.
        for word in words:
            lower = word[0].lower()
            initial = len(lower) == 1 and text.startswith(".", word.end())
            yield *word.span(), word[0] if initial or not (shouted or word[0].istitle()) else usual.get(lower, lower)
        if _is_line(text, start, end) and not text[end : end + 200].lstrip().partition("\n")[0].isupper():
            yield end, end, "\n" if text.startswith(("\n", "\r\n"), end) else ""


def _headlines(text: str) -> list[tuple[int, int]]:
    """A first line in Title Case, three words in capitals in a row, and a line of several words in capitals."""
    found = []
    if (title := _TITLE.match(text)) and not title[1].isupper():
        long = [word for word in _WORD.findall(title[1]) if len(word) > 3]
        if len(long) > 2 and all(word[0].isupper() for word in long):
            found.append(title.span(1))
    for run in _SHOUTED.finditer(text, found[0][1] if found else 0):
        wordy = max(map(len, _WORD.findall(run[0]))) > 4  # and not "US FDA CEO"
        if wordy and _IN_A_ROW.search(run[0]) or len(run[0]) > 8 and _is_line(text, *run.span()):
            found.append(run.span())
    return found


def _is_line(text: str, start: int, end: int) -> bool:
    before, after = text[max(0, start - 9) : start].rpartition("\n")[2], text[end : end + 9].partition("\n")[0]
    return not any(map(str.isalpha, before + after))
