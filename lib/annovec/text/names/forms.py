"""Mentions with identical drafts share a `Form`, so a corpus is two arrays: each mention's form and document."""

from collections import Counter
from typing import NamedTuple

from annovec.text.names.name_rules import fold


class Form(NamedTuple):
    """The drafted fields of a mention, without its position in the text. `Mention` explains them."""

    spelling: str
    name: str
    kind: str
    id: str
    title: str = ""
    sure: bool = False
    fixed: bool = False
    settled: bool = False
    """Whether it is a date or a span that came with the document, and so has its final kind, id and name."""

    @property
    def is_full(self) -> bool:
        """Whether the document has no fuller name for it."""
        return fold(self.spelling) == fold(self.name)


class Name(NamedTuple):
    folded: str
    kind: str


def commonest(votes: Counter[str]) -> str:
    """The value with most votes. Ties go to the shorter, then by alphabet, so the order of documents is irrelevant."""
    return min(votes, key=lambda value: (-votes[value], len(value), value), default="")
