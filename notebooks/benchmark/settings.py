"""The benchmark's parameters."""

import os
import shutil
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any

from annovec.pipeline.profiles import check_values
from annovec.runtime import checks
from annovec.runtime.errors import InputError

PROGRAMS = ("peers", "glove", "cooccur", "verse", "pword2vec")
TINY: dict[str, Any] = {
    "documents": 40, "seeds": 1, "epochs": 1, "walks": 2, "steps": 20, "batches": 1, "growth_corpus": "news-articles",
    "words": 4000, "count_epochs": 1, "parse_words": 2000, "articles": 6, "thread_seeds": 1,
}  # fmt: skip
"""Sizes that only show that everything runs."""


@dataclass(frozen=True)
class Settings:
    """notebooks/speed.ipynb explains each parameter."""

    peers: str | None = None
    glove: str | None = None
    cooccur: str | None = None
    verse: str | None = None
    pword2vec: str | None = None
    corpus: str = "news-articles"
    documents: int | None = None
    seeds: int = 3
    thread_seeds: int = 5
    articles: int = 600
    epochs: int = 2
    count_epochs: int = 5
    walks: int = 55
    steps: int = 600
    batches: int = 3
    rows: list[str] = field(default_factory=list)
    growth_corpus: str = "allsides-bbc"
    words: int = 2_000_000
    parse_words: int = 8_000
    cap: float = 0.8
    stages: list[str] = field(default_factory=list)
    attempt: int = 1

    def __post_init__(self) -> None:
        checks.number("cap", self.cap)
        for name in TINY.keys() - {"documents", "growth_corpus"}:
            checks.whole(name, getattr(self, name))
        for name in PROGRAMS:
            self.program(name)

    @classmethod
    def of(cls, tiny: bool, given: Collection[str], **values: Any) -> "Settings":
        """None keeps a default. `tiny` shrinks the sizes that are neither changed nor `given` from outside."""
        chosen = {name: value for name, value in values.items() if value is not None}
        check_values(chosen, usual := vars(cls()))
        changed = {name: value for name, value in chosen.items() if name in given or value != usual[name]}
        return cls(**(TINY if tiny else {}) | changed)

    def program(self, name: str) -> str | None:
        """Links stay unresolved: a virtual environment's Python is a link, and its target lacks the packages."""
        if not (path := getattr(self, name)):
            return None
        if not (found := shutil.which(os.path.expanduser(path))):
            raise InputError(f"The parameter {name} names {path}, which is no program. Mend it, or leave it out.")
        return os.path.abspath(found)
