"""Find the dates in a document, and normalise each to a year, a month or a day.

Every token becomes one letter for its class, and the patterns are regular expressions over those letters.
"""

import datetime
import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import accumulate

from annovec.text.names.lexicon import word_set
from annovec.text.names.name_rules import plain
from annovec.text.passage import Passage


def _numbered(words: str, first: int) -> dict[str, int]:
    return {word: number for number, word in enumerate(words.split(), first)}


_FULL_MONTHS = _numbered("january february march april may june july august september october november december", 1)
_MONTHS = {**_FULL_MONTHS, **{name[:3]: number for name, number in _FULL_MONTHS.items()}, "sept": 9}
_WEEKDAYS = _numbered("monday tuesday wednesday thursday friday saturday sunday", 0)
_COUNTS = {"a": 1, "twenty": 20, "thirty": 30, "forty": 40, "fifty": 50} | _numbered(
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen "
    "eighteen nineteen", 1,
)  # fmt: skip
_NEAR_DAYS = {"yesterday": -1, "today": 0, "tonight": 0, "tomorrow": 1}
_STEPS = {"last": -1, "this": 0, "next": 1}
_LETTERS = {
    **dict.fromkeys(_COUNTS, "n"), **dict.fromkeys(_NEAR_DAYS, "T"), **dict.fromkeys(_STEPS, "L"),
    **dict.fromkeys(word_set("year years month months day days"), "U"), "ago": "A", "of": "o", "the": "t",
    **dict.fromkeys(word_set("to through thru until till and or &"), "r"),
}  # fmt: skip
_BEFORE_MONTH = word_set("in since until till through from early late mid - during before after between and to of by")
_BEFORE_YEAR = word_set("the in since until for his her its their 's ’s")
_AHEAD = word_set("scheduled expected due set slated planned plans plan expects going begin start")
_PUT_OFF = ("postpon", "delay", "adjourn", "remand", "extend", "has", "have")
_NAME_LABELS = word_set("PERSON PER ORG GPE LOC FAC WORK_OF_ART PRODUCT")
_AMOUNT_LABELS = word_set("MONEY QUANTITY PERCENT TIME")
_NUMERIC = re.compile(r"(\d{1,4})([-/.])(\d\d?)\2(\d{1,4})")


@lru_cache(1 << 16)
def _letter(word: str, english: bool) -> str:
    """A word's class: Y year, D day, n other count, X numeric date, M month, W weekday, or else one from `_LETTERS`."""
    if word in ("-", ",", "/", "–", "—", "--"):
        return word if word in ",/" else "-"
    if word[0].isdigit():
        if re.fullmatch(r"(1[0-9]|20)[0-9][0-9]", word):
            return "Y"
        if re.fullmatch(r"(0?[1-9]|[12][0-9]|3[01])(st|nd|rd|th)?", word):
            return "D"
        return "X" if _NUMERIC.fullmatch(word) else "n" if re.fullmatch("[0-9]{2,3}", word) else "."
    if not english:
        return "."
    if not word.islower():
        if _month(word):
            return "M"
        if word.lower() in _WEEKDAYS:
            return "W"
    return _LETTERS.get(word.lower(), ".")


def _is_count(word: str) -> bool:
    return word.isdigit() or word in _COUNTS or word == "-"


def _month(word: str) -> int:
    return _MONTHS.get(plain(word).removeprefix("mid-"), 0)


class _Expression:
    """Tokens that match a pattern. The methods in `_READINGS` return their date, or None if they are not a date."""

    def __init__(self, passage: Passage, first: int, letters: str) -> None:
        self.passage, self.first, self.stop, self.letters = passage, first, first + len(letters), letters
        self.today = passage.date
        self.before = passage.word(first - 1)

    def part(self, letter: str) -> str:
        return self.passage.word(self.first + self.letters.index(letter)) if letter in self.letters else ""

    @property
    def day(self) -> int:
        return int(self.part("D").rstrip("stndrh") or 0)

    def numeric(self) -> str | None:
        """Read a date like 2016-11-08 or 25/12/2016. If day and month could be swapped, return only the year."""
        if not (match := _NUMERIC.fullmatch(self.passage.slice(self.first, self.stop))):
            return self.part("Y") or None
        first, second, third = (int(match[group]) for group in (1, 3, 4))
        if _letter(match[1], False) == "Y":
            return _value(first, second, third) if second and third else None
        if _letter(match[4], False) != "Y" or not first or not second:
            return None
        month, day = sorted((first, second))
        return _value(third, month, day) if day > 12 or day == month else _value(third)

    def year(self) -> str | None:
        passage, at = self.passage, self.first
        label, year = passage.labels[at], int(self.part("Y"))
        if label in _AMOUNT_LABELS or self.before in ("$", "£", "€", "#") or passage.word(at + 1) == "gmt":
            return None
        counts = (
            passage.tags[at + 1 : at + 2] == ["NNS"] if passage.english else passage.pos[at + 1 : at + 2] == ["NOUN"]
        )
        if counts and self.before not in _BEFORE_YEAR:
            return None
        earliest = 1900 if label != "DATE" else 1000 if self.before == "in" else 1500
        return _value(year) if year >= earliest else None

    def calendar(self) -> str | None:
        """A month with or without its day and year."""
        month, day, step = _month(self.part("M")), self.day, _STEPS.get(self.part("L"))
        if year := self.part("Y"):
            return _value(int(year), month, day)
        if not self.today or (self.letters == "M" and not self._is_month()):
            return None
        if "U" in self.letters:
            return _value(self.today.year + (step or 0), month, day) if self.part("U") == "year" else None
        days_ahead = (month - self.today.month) * 30.5 + (day - self.today.day if day else 0)
        options = {shift: days_ahead + 366 * shift for shift in (0, -1, 1)}
        if step:
            options = {shift: days for shift, days in options.items() if days * step > 0}
        elif step is None and (tense := self._tense()):
            # Allow a date slightly against the tense: a misread tense is likelier than a date eleven months away.
            options = {shift: days for shift, days in options.items() if days * tense > -(45 if day else 15)}
        return _value(self.today.year + min(options, key=lambda shift: abs(options[shift])), month, day)

    def _is_month(self) -> bool:
        """Whether a month's name on its own means the month. "May" and "April" may be people, and "March" a protest."""
        word, label = self.part("M"), self.passage.labels[self.first]
        if word.removeprefix("mid-") not in _FULL_MONTHS or label in _NAME_LABELS and self.before != "in":
            return False
        if word == "march" and self.passage.word(self.stop) in ("for", "on") and self.before != "in":
            return False
        if word == "may":
            possessive = self.passage.word(self.stop) in ("'s", "’s")
            return self.before in _BEFORE_MONTH - {"and", "to", "of", "by"} and not possessive
        return self.before in _BEFORE_MONTH or label == "DATE" or word.startswith("mid-")

    def weekday(self) -> str | None:
        if not self.today:
            return None
        back = (self.today.weekday() - _WEEKDAYS[self.part("W")]) % 7
        step = _STEPS.get(self.part("L"))
        if step:
            return _shift(self.today, "day", -(back or 7) if step < 0 else 7 - back)
        tense = self._tense()
        ahead = tense > 0 or (tense == 0 and back > 3)
        return _shift(self.today, "day", -back % 7 if ahead else -back)

    def near_day(self) -> str | None:
        return _shift(self.today, "day", _NEAR_DAYS[self.part("T")])

    def step(self) -> str | None:
        """Read a phrase like "this year" or "last month", but not "the last year", which is a length of time."""
        if self.part("U") not in ("year", "month") or self.before in ("the", "his", "her", "its", "their", "my", "our"):
            return None
        return _shift(self.today, self.part("U"), _STEPS[self.part("L")])

    def ago(self) -> str | None:
        words = [self.passage.word(at) for at in range(self.first, self.stop - 2)]
        if self.before in ("hundred", "thousand", "half") or not all(map(_is_count, words)):
            return None
        count = sum(int(word) if word.isdigit() else _COUNTS.get(word, 0) for word in words)
        return _shift(self.today, self.part("U").rstrip("s"), -count)

    def _tense(self) -> int:
        """-1 if the governing verb is in the past, 1 if it looks ahead, and 0 if it does not say."""
        passage, at = self.passage, self.first + max(self.letters.find("M"), self.letters.find("W"))
        if self.before == "since":
            return -1
        if self.before == "until" and self.passage.word(self.first - 2).startswith(_PUT_OFF):
            return 1
        for _ in range(12):
            if passage.heads[at] == at:
                break
            at = passage.heads[at]
            if passage.pos[at] not in ("VERB", "AUX"):
                continue
            helpers = {
                passage.word(near): passage.tags[near]
                for near in range(max(0, at - 5), at)
                if passage.heads[near] == at and passage.deps[near].startswith("aux")
            }
            if "have" in helpers or "had" in helpers or "has" in helpers:
                return 1 if passage.word(at) in _AHEAD else -1
            if passage.tags[at] == "VBN" and not helpers and passage.word(at) not in _AHEAD:
                return -1
            if ("MD" in helpers.values() and "could" not in helpers) or (
                passage.word(at) in _AHEAD and passage.tags[at] != "VBD"
            ):
                return 1
            if "to" in helpers and passage.word(passage.heads[at]) in _AHEAD | {"is", "are"}:
                return 1
            if passage.tags[at] == "VBD" or "VBD" in helpers.values():
                return -1
            if passage.tags[at] in ("VBZ", "VBP") or {"VBZ", "VBP"} & set(helpers.values()):
                return 0
        return 0


_READINGS: dict[str, Callable[[_Expression], str | None]] = {
    "Y-D-D|D-D-Y|X": _Expression.numeric,
    "(?:W,?)?(?:MD(?!U)|t?Do?M)(?:,?Y|o?LU)?|LMD?|M,?o?Y|Mo?LU|M": _Expression.calendar,
    "(?:n-?n|[nD])UA": _Expression.ago,
    "L?W": _Expression.weekday,
    "LU": _Expression.step,
    "T": _Expression.near_day,
    "Y": _Expression.year,
}
_PATTERN = re.compile("|".join(f"({pattern})" for pattern in _READINGS))
_READERS = dict(enumerate(_READINGS.values(), 1))
_END = re.compile("(?:W,?)?(?:MD(?!U)|t?Do?M|M|t?D(?!U))(?:,?o?Y)?")
_RANGE = re.compile(f"{_END.pattern}(?:,{_END.pattern}){{0,9}}(?:,?r|[-/]){_END.pattern}")


def find_dates(passage: Passage) -> Iterator[tuple[int, int, str]]:
    """Yield each date's first token, stop and value. Relative dates are found only if the document has a date."""
    letters = "".join([_letter(word, passage.english) for word in passage.words])
    ranges = [end for match in _RANGE.finditer(letters) for end in _range(passage, match)]
    yield from ranges
    unread = bytearray(letters, "ascii")
    for first, stop, _ in ranges:
        unread[first:stop] = b"." * (stop - first)
    for match in _PATTERN.finditer(unread.decode()):
        first, stop = match.span()
        if _inside_name(passage, first, stop):
            continue
        if value := _READERS[match.lastindex or 0](_Expression(passage, first, match[0])):
            yield first, stop, value


def _range(passage: Passage, match: re.Match[str]) -> list[tuple[int, int, str]]:
    """The ends of a range or a list, such as "March 3-5, 2016", each with the month and year that are written once."""
    ends = [_Expression(passage, end.start(), end[0]) for end in _END.finditer(match.string, *match.span())]
    while ends and not _is_end(ends, -1):
        ends.pop()
    while ends and not _is_end(ends, 0):
        del ends[0]
    if len(ends) < 2 or all(end.part("M") and end.part("Y") for end in ends):
        return []
    months = [_month(end.part("M")) for end in ends]
    day_first = not months[0] or ends[0].letters.lstrip("W,")[0] != "M"
    order = range(len(ends))[:: -1 if day_first else 1]
    for earlier, at in zip(order, order[1:], strict=False):
        months[at] = months[at] or months[earlier]
    parts = [(month, end.day) for month, end in zip(months, ends, strict=True)]
    if not all(months) or len({bool(day) for _, day in parts}) > 1 and not all(end.part("M") for end in ends):
        return []
    # The year turns where an end comes before the one that it follows, as from December to February.
    turns = list(accumulate((later < earlier for earlier, later in zip(parts, parts[1:], strict=False)), initial=0))
    if dated := [at for at, end in enumerate(ends) if end.part("Y")]:
        anchors = {at: int(ends[at].part("Y")) for at in dated}
    elif not all(end.part("M") for end in ends) and (value := ends[order[0]].calendar()):
        anchors = {order[0]: int(value[:4])}
    else:
        return []  # Each end is read by itself.
    if passage.word(ends[-1].first - 1) in ("and", "or") and passage.word(ends[0].first - 1) != "between":
        turns = [0] * len(ends)
    found = []
    for at, end in enumerate(ends):
        anchor = min(anchors, key=lambda other: (other < at, abs(other - at)))
        if value := _value(anchors[anchor] + turns[at] - turns[anchor], *parts[at]):
            found.append((end.first, end.stop, value))
    return found


def _is_end(ends: list[_Expression], at: int) -> bool:
    """Whether the first or last part is a date. In "on March 3 and 5 people died", the 5 is not."""
    end, passage = ends[at], ends[at].passage
    if end.part("M"):
        named = end.part("M") == "may" and passage.is_capital(end.first - 1) and end.before not in _BEFORE_MONTH
        return end.letters != "M" or not (named or _inside_name(passage, end.first, end.stop))
    if len(ends) < 2 or not (other := ends[1 if at == 0 else -2]).day:
        return False
    if at == 0:
        return (
            end.day < other.day and other.letters.lstrip("W,")[0] != "M" and end.before not in ("$", "£", "€", "aged")
        )
    counts = (
        passage.pos[end.stop : end.stop + 1] in (["NOUN"], ["NUM"], ["ADJ"], ["SYM"]) or passage.word(end.stop) == "per"
    )
    dashed = end.before in ("-", "–") and passage.starts[end.first] - passage.ends[other.stop - 1] == 1
    ranged = dashed or ends[0].before in ("from", "between", "on") and end.before != "," and not counts
    month_first = other.letters.lstrip("W,").startswith(("MD", "D", "t")) and other.letters[-1] == "D"
    return month_first and other.day < end.day and (bool(end.part("Y")) or ranged)


def _inside_name(passage: Passage, first: int, stop: int) -> bool:
    """Whether the word is part of a name, as in USA Today, the Sunday Times and Theresa May."""
    labels, begins = passage.labels, passage.begins
    if stop - first > 1 or labels[first] not in _NAME_LABELS:
        return False
    return not begins[first] or (stop < len(labels) and bool(labels[stop]) and not begins[stop])


def _value(year: int, month: int = 0, day: int = 0) -> str | None:
    try:
        text = datetime.date(year, month or 1, day or 1).isoformat()
    except ValueError:
        return None
    return text[: 10 if day else 7 if month else 4]


def _shift(today: datetime.date | None, unit: str, count: int) -> str | None:
    if today is None:
        return None
    if unit == "day":
        ordinal = today.toordinal() + count
        return datetime.date.fromordinal(ordinal).isoformat() if 0 < ordinal <= datetime.date.max.toordinal() else None
    if unit == "month":
        year, month = divmod(today.year * 12 + today.month - 1 + count, 12)
        return _value(year, month + 1)
    return _value(today.year + count)
