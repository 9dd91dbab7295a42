"""Reuters-21578 (Lewis) in the ApteMod split, for topic classification. No vectors may see its test articles."""

import html
import re
from collections.abc import Iterator

import pandas as pd

from annovec.datasets.sources import fetch

_LEFT_OUT = {"1199"}
"""The usual distribution of ApteMod lacks this training article, and the published counts follow it."""
_CONTROL = re.compile(r"&#(?:[0-8]|1[1-9]|2\d|3[01]|127);")
_SIGN_OFF = re.compile(r"\breuters?\s*$", re.IGNORECASE)


def aptemod() -> pd.DataFrame:
    """7,769 training and 3,019 test articles on 90 topics: id, text (title and body), date, topics and split."""
    files = fetch("reuters")
    return apte_split("".join(files[name].read_text(encoding="latin-1") for name in sorted(files)))


def apte_split(sgml: str) -> pd.DataFrame:
    """Keep the topics that occur in both training and test articles, and the articles that have such a topic."""
    table = pd.DataFrame(_articles(sgml), columns=["id", "text", "date", "topics", "split"])
    table["date"] = pd.to_datetime(table["date"], format="%d-%b-%Y", errors="coerce")
    train, test = (set().union(*table["topics"][table["split"] == split]) for split in ("train", "test"))
    table["topics"] = [sorted(topics & train & test) for topics in table["topics"]]
    return table[table["topics"].map(len) > 0].reset_index(drop=True)


def _articles(sgml: str) -> Iterator[tuple[str, str, str | None, set[str], str]]:
    for header, article in re.findall(r"<REUTERS ([^>]*)>(.*?)</REUTERS>", sgml, re.DOTALL):
        fields = dict(re.findall(r'(\w+)="([^"]*)"', header))
        if fields["TOPICS"] == "YES" and fields["LEWISSPLIT"] in ("TRAIN", "TEST") and fields["NEWID"] not in _LEFT_OUT:
            day = re.search(r"\d+-[A-Za-z]+-\d{4}", _element("DATE", article))
            topics = set(re.findall(r"<D>(.*?)</D>", _element("TOPICS", article)))
            yield fields["NEWID"], _text(article), day[0] if day else None, topics, fields["LEWISSPLIT"].lower()


def _text(article: str) -> str:
    """An article's title and body. Brief articles have only a title, and unprocessed ones only a TEXT element."""
    parts = [_element("TITLE", article), _element("BODY", article)]
    if not any(parts):
        parts = [_element("TEXT", article)]
    lines = (" ".join(html.unescape(_CONTROL.sub(" ", part)).split()) for part in parts)
    return _SIGN_OFF.sub("", "\n\n".join(lines)).strip()


def _element(name: str, article: str) -> str:
    found = re.search(rf"<{name}\b[^>]*>(.*?)</{name}>", article, re.DOTALL)
    return found[1] if found else ""
