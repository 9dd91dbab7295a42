"""Claims with their tests, as tables and as sentences."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from string import digits
from typing import Any

import numpy as np
import pandas as pd

from annovec.evaluate.verdicts import HOLDS, Test, describe, verdict
from annovec.report.glossary import in_words
from annovec.runtime.errors import InputError


@dataclass(frozen=True)
class Claim:
    name: str
    text: str
    tests: Sequence[Test]
    measure: str = "score"
    table: str = ""
    caveat: str = ""
    beside: Sequence[Test] = ()

    @cached_property
    def verdict(self) -> str:
        return verdict(self.tests)

    @cached_property
    def listing(self) -> pd.DataFrame:
        """A row for each test, with those that decide nothing last."""
        parts = [describe(self.tests).assign(decides=True), describe(self.beside, together=False).assign(decides=False)]
        return pd.concat(parts, ignore_index=True).assign(measure=self.measure)

    @cached_property
    def deciding(self) -> Test | None:
        """Of the tests that have the claim's verdict, the one with the least room, in widths of its interval."""

        def room(test: Test) -> float:
            effect, (low, high) = test.difference.estimate, test.difference.interval()
            spare = effect if test.margin is None else test.margin - abs(effect)
            return np.nan_to_num(spare / (high - low + 1e-12), nan=np.inf)

        return min(
            (test for test in self.tests if test.verdict(len(self.tests)) == self.verdict), key=room, default=None
        )

    @property
    def holding(self) -> str:
        return f"{sum(test.verdict() == HOLDS for test in self.tests)} of {len(self.tests)}"

    def number(self, value: float, sign: str = "+") -> str:
        places = 1 if "%" in self.measure else 3
        return "–" if np.isnan(value) else f"{value:{sign}z.{places}f}".replace("-", "−")

    @property
    def finding(self) -> str:
        """The deciding test in plain words: the effect, its interval, and the paper's effect."""
        if (test := self.deciding) is None or np.isnan(test.difference.estimate):
            return "The models know too few of the test items to be compared."
        first, second = (f"{self.number(one.estimate, '')} for {one.name}" for one in (test.first, test.second))
        scores = [text for text, one in ((first, test.first), (second, test.second)) if one.seeds]
        effect, (low, high) = test.difference, test.difference.interval()
        span = (
            "too few items for an interval"
            if np.isnan(low)
            else f"95% interval {self.number(low)} to {self.number(high)}"
        )
        paper = f"the paper's is {self.number(effect.paper)}"
        parts = [
            in_words(f"We find {' and '.join(scores)} ({'; '.join(filter(None, [self.measure, test.where]))})."),
            f"The effect is {self.number(effect.estimate)} ({span}), and",
            "the paper has no figure for this very test." if np.isnan(effect.paper) else f"{paper}.",
            f"We count up to {test.margin:g} either way as alike." if test.margin is not None else "",
        ]
        if (count := len(self.tests)) > 1:
            parts.append(f"This is the least favourable of its {count} tests; {self.holding} hold.")
        if test.verdict() != self.verdict:
            parts.append("Alone it would count against the claim, but among so many tests it may be chance.")
        return " ".join(filter(None, parts))

    @property
    def caveats(self) -> str:
        single = any(len(runs) == 1 for test in self.tests for runs in test.difference.seeds.values())
        return (self.caveat + " With one seed, an interval covers only the choice of items." * single).strip()


def collect(pages: Mapping[str, Mapping[str, Claim]]) -> tuple[list[Claim], dict[str, str]]:
    """The claims of all pages, with E2 before E10, and the page of each."""
    homes: dict[str, str] = {}
    for page, name in ((page, name) for page, claims in pages.items() for name in claims):
        if homes.setdefault(name, page) != page:
            raise InputError(f"Both {homes[name]} and {page} have a claim called {name}. Rename one.")
    series = [name.rstrip(digits) for name in homes]
    names = sorted(homes, key=lambda name: (series.index(name.rstrip(digits)), len(name), name))
    return [pages[homes[name]][name] for name in names], homes


def verdicts(claims: Iterable[Claim]) -> pd.DataFrame:
    """A row for each claim, with its deciding test."""
    rows = []
    for claim in claims:
        row: dict[str, Any] = {
            "id": claim.name,
            "claim": claim.text,
            "verdict": claim.verdict,
            "tests_holding": claim.holding,
        }
        if (test := claim.deciding) is not None:
            effect, (low, high) = test.difference, test.difference.interval()
            row |= {"deciding_test": test.name, "difference": effect.estimate, "low": low, "high": high}
            row |= {"margin": test.margin, "paper": effect.paper}
        rows.append(row | {"measure": claim.measure, "finding": claim.finding, "caveat": claim.caveats})
    numbers = ["difference", "low", "high", "margin", "paper"]
    columns = ["id", "claim", "verdict", "tests_holding", "deciding_test", *numbers, "measure", "finding", "caveat"]
    return pd.DataFrame(rows, columns=columns).astype(dict.fromkeys(numbers, float))


def all_tests(claims: Iterable[Claim]) -> pd.DataFrame:
    return pd.concat({claim.name: claim.listing for claim in claims}, names=["id"]).reset_index(level=0)
