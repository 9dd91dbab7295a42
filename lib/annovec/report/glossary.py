"""Plain words for the codes and column names of a report, from `notebooks/glossary.yml`."""

import re
from functools import cache
from typing import Any

import yaml

from annovec.io.files import PROJECT


@cache
def _part(name: str) -> dict[str, str]:
    return yaml.safe_load((PROJECT / "notebooks" / "glossary.yml").read_bytes())[name]


@cache
def _pattern(part: str) -> re.Pattern[str]:
    longest_first = sorted(_part(part), key=len, reverse=True)
    return re.compile(rf"(?<![\w/+])(?:{'|'.join(map(re.escape, longest_first))})(?![\w/+])")


def codes_in(text: str) -> dict[str, str]:
    """The meaning of each code in the text."""
    return {code: _part("codes")[code] for code in _pattern("codes").findall(text)}


def renamed(text: str) -> str:
    """The text with each raw name replaced by the one that readers see."""
    return _pattern("names").sub(lambda found: _part("names")[found[0]], text)


def in_words(text: str) -> str:
    """As `renamed`, and each code is replaced by its meaning."""
    return _pattern("codes").sub(lambda found: _part("codes")[found[0]], renamed(text))


def heading(name: Any) -> str:
    """What stands above a column or beside an axis."""
    text = _part("headings").get(name) or renamed(str(name))
    return text if codes_in(text) else text.replace("_", " ")
