"""Find what an archive repeats: lines that many documents share, and articles that are there twice."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import pandas as pd

from annovec.text.cleaning import outside
from annovec.text.documents import as_documents

COPY = 0.8
"""An article is a repeat if this share of its text is in the sentences of one earlier article."""
FRINGE = 6
"""In a text without line breaks, this many sentences at either end are taken for its lines."""

_LINE_END = re.compile(r"\n|</(?:p|div|li|h\d)>|<br ?/?>", re.IGNORECASE)
_SENTENCE_END = re.compile(rf"[.!?)](?<![A-Z].)(?<![A-Z][a-z].)[\"”’]?\s|\s\s|\s(?=https?:)|{_LINE_END.pattern}")
_NOT_WORDS = re.compile(r"<[^<>]*>|[\W_]+")

Stretch = tuple[int, int]


class Repeats(NamedTuple):
    table: pd.DataFrame
    stretches: list[list[Stretch]]
    """For each document, where its repeats start and end."""


def find_repeats(documents: Any) -> pd.DataFrame:
    """One row for each line that recurs in many documents, and for each article that is repeated.

    The columns are `repeat` ("line" or "article"), `text`, `documents` (how many hold it), `first` (the id of the
    first of them) and `copies` (the ids of an article's repeats). `annotate(..., skip_repeats=True)` leaves them out.
    """
    return repeats_in(as_documents(documents)).table


def repeats_in(documents: pd.DataFrame) -> Repeats:
    texts, ids = list(documents["text"]), list(documents["id"])
    lines = [_lines(text) for text in texts]
    # An article that is there ten times does not make its lines recur, so copies are set aside first.
    distinct: dict[int, list[tuple[int, Stretch]]] = {}
    for text, own in zip(texts, lines, strict=True):
        distinct.setdefault(hash("".join(text.split())), own)
    holders = Counter(key for own in distinct.values() for key in {key for key, _ in own})
    least = max(3, min(5, len(distinct) // 2), len(distinct) / 200)
    stretches: list[list[Stretch]] = []
    found: dict[int, dict[str, Any]] = {}
    for id_, text, own in zip(ids, texts, lines, strict=True):
        shared = [(key, stretch) for key, stretch in own if holders[key] >= least]
        shared = [] if _are_the_article(text, own, shared) else shared
        stretches.append([stretch for _, stretch in shared])
        for key, (start, end) in dict(shared).items():
            found.setdefault(key, _row("line", text[start:end], id_, 0))["documents"] += 1
    articles: dict[int, dict[str, Any]] = {}
    for at, original in enumerate(_originals(texts, stretches)):
        if original != at:
            stretches[at] = [(0, len(texts[at]))]
            row = articles.setdefault(original, _row("article", texts[original], ids[original], 1))
            row["documents"] += 1
            row["copies"].append(ids[at])
    table = pd.DataFrame([*found.values(), *articles.values()], columns=list(_row("", "", "", 0)))
    return Repeats(table.sort_values("documents", ascending=False, kind="stable", ignore_index=True), stretches)


def _are_the_article(text: str, lines: list[tuple[int, Stretch]], shared: list[tuple[int, Stretch]]) -> bool:
    """Whether the shared lines are no fringe. An agency's story recurs too, under many headlines."""
    size = sum(end - start for _, (start, end) in shared)
    if not _LINE_END.search(text.strip()):
        return 2 * size > len(text)
    rest = [text[start:end] for _, (start, end) in set(lines) - set(shared)]
    return not rest or (size >= COPY * len(text) and not any("." in line for line in rest))


def _row(repeat: str, text: str, first: str, documents: int) -> dict[str, Any]:
    return {
        "repeat": repeat,
        "text": " ".join(text[:200].split()),
        "documents": documents,
        "first": first,
        "copies": [],
    }


def _units(text: str, ends: re.Pattern[str]) -> Iterator[tuple[int, Stretch]]:
    """Cut a text after each match. Units that differ only in case, spacing, tags or punctuation share their key."""
    start = 0
    for end in [*(match.end() for match in ends.finditer(text)), len(text)]:
        if words := _NOT_WORDS.sub("", text[start:end]).casefold():
            yield hash(words), (start, end)
        start = end


def _lines(text: str) -> list[tuple[int, Stretch]]:
    if _LINE_END.search(text.strip()):
        return list(_units(text, _LINE_END))
    sentences = list(_units(text, _SENTENCE_END))
    fringe = sentences[:FRINGE] + sentences[FRINGE:][-FRINGE:]
    return [(key, (start, end)) for key, (start, end) in fringe if end - start > 12]


def _originals(texts: Sequence[str], skipped: list[list[Stretch]]) -> list[int]:
    """For each text, the earlier text that it repeats, or else itself."""
    first_holders: dict[int, int] = {}
    originals = []
    for at, (text, gaps) in enumerate(zip(texts, skipped, strict=True)):
        own = "\n".join(text[start:end] for start, end in outside(gaps, len(text)))
        units = list(_units(own, _SENTENCE_END))
        sizes = Counter[int]()
        for key, (start, end) in units:
            sizes[first_holders.get(key, at)] += end - start
        source, size = max(sizes.items(), key=lambda item: item[1], default=(at, 0))
        originals.append(source if size >= COPY * sizes.total() else at)
        if originals[-1] == at:
            for key, _ in units:
                first_holders.setdefault(key, at)
    return originals
