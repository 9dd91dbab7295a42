"""Tests between two scores, and what their intervals say of a claim."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import pandas as pd

from annovec.runtime.errors import InputError

if TYPE_CHECKING:
    from annovec.evaluate.intervals import Sample

VERDICTS = ("holds", "contradicted", "no effect as large as the paper's", "too little data to tell")
HOLDS, CONTRADICTED, SMALLER, UNDECIDED = VERDICTS


@dataclass(frozen=True, eq=False)
class Test:
    """That `first` is above `second` or, given a `margin`, within that margin of it."""

    first: "Sample"
    second: "Sample"
    where: str = ""
    margin: float | None = None

    @cached_property
    def difference(self) -> "Sample":
        return self.first - self.second

    @property
    def name(self) -> str:
        sign = ">" if self.margin is None else "≈"
        return f"{self.first.name} {sign} {self.second.name}" + f" ({self.where})" * bool(self.where)

    def __bool__(self) -> bool:
        raise InputError("A test is not true or false. Read its verdict, and write a > b > c as two tests.")

    def verdict(self, tests: int = 1) -> str:
        """Any one of a claim's `tests` can bring it down, so the interval that speaks against it is widened.

        It holds only if all of them do, which needs no such correction.
        """
        least, most = (0, float("inf")) if self.margin is None else (-self.margin, self.margin)
        low, high = self.difference.interval()
        if least < low and high < most:
            return HOLDS
        low, high = self.difference.interval(tests)
        if high < least or low > most:
            return CONTRADICTED
        return SMALLER if self.margin is None and high < self.difference.paper else UNDECIDED


def verdict(tests: Sequence[Test]) -> str:
    """A claim holds if all its tests do. Otherwise it gets the verdict of the test that goes most against it."""
    found = {test.verdict(len(tests)) for test in tests}
    return next((one for one in (CONTRADICTED, SMALLER, UNDECIDED, HOLDS) if one in found), UNDECIDED)


def describe(tests: Iterable[Test], together: bool = True) -> pd.DataFrame:
    """A row for each test. If they stand `together`, `wide_low` and `wide_high` allow for their number."""
    listed = list(tests)
    count = len(listed) if together else 1
    rows = [
        (test.name, test.first.estimate, test.second.estimate, test.difference.estimate, *test.difference.interval())
        + (*test.difference.interval(count), test.margin, test.difference.paper, test.verdict(count))
        for test in listed
    ]
    numbers = ["first", "second", "difference", "low", "high", "wide_low", "wide_high", "margin", "paper"]
    return pd.DataFrame(rows, columns=["test", *numbers, "verdict"]).astype(dict.fromkeys(numbers, float))
