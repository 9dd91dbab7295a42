"""Claims with their tests, as tables and as HTML."""

from collections.abc import Iterable, Mapping, Sequence
from html import escape
from string import digits
from typing import NamedTuple
from urllib.parse import quote

import numpy as np
import pandas as pd

from annovec.evaluate import intervals
from annovec.evaluate.intervals import Test
from annovec.runtime.errors import InputError

_COLOURS = {"holds": "#0a7a4b", "contradicted": "#b3401c", "inconclusive": "#68707a"}


class Claim(NamedTuple):
    name: str
    text: str
    tests: Sequence[Test]

    @property
    def verdict(self) -> str:
        return intervals.verdict(self.tests)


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
    """A row for each claim, with the test that comes nearest to failing or that fails by most."""
    rows = []
    for claim in claims:
        deciding = [test for test in claim.tests if test.verdict == claim.verdict]
        worst = min(deciding, key=lambda test: np.nan_to_num(test.interval[0]), default=None)
        shown = ("", np.nan, np.nan, np.nan) if worst is None else (worst.name, worst.difference[0], *worst.interval)
        holding = sum(test.verdict == "holds" for test in claim.tests)
        rows.append((claim.name, claim.text, claim.verdict, f"{holding} of {len(claim.tests)}", *shown))
    columns = ["id", "claim", "verdict", "tests_holding", "deciding_test", "difference", "low", "high"]
    return pd.DataFrame(rows, columns=columns)


def all_tests(claims: Iterable[Claim]) -> pd.DataFrame:
    tables = {claim.name: intervals.describe(claim.tests) for claim in claims}
    return pd.concat(tables, names=["id"]).reset_index(level=0)


def verdict_html(verdict: str) -> str:
    return f'<b style="color:{_COLOURS[verdict]}">{verdict}</b>'


def html_table(heads: Iterable[str], rows: Iterable[Iterable[str]]) -> str:
    """A table of cells that are HTML already."""
    lines = ["".join(f"<th>{head}</th>" for head in heads), *("".join(f"<td>{c}</td>" for c in row) for row in rows)]
    return "<table>" + "".join(f"<tr>{line}</tr>" for line in lines) + "</table>"


def _interval(difference: float, low: float, high: float) -> str:
    text = f"{difference:+.3f} ({low:+.3f} to {high:+.3f})" if pd.notna(low) else "–"
    return f'<span style="white-space:nowrap">{text}</span>'


def claim_html(claim: Claim) -> str:
    rows = [
        (escape(test.name), _interval(test.difference[0], *test.interval), verdict_html(test.verdict))
        for test in claim.tests
    ]
    head = f"<b>{escape(claim.name)}. {escape(claim.text)}:</b> {verdict_html(claim.verdict)}"
    table = html_table(["test", "difference (95% interval)", "verdict"], rows) if rows else ""
    return f'<p id="{escape(quote(claim.name))}">{head}</p>{table}'


def verdicts_html(table: pd.DataFrame, pages: Mapping[str, str]) -> str:
    """The table of `verdicts`. Each claim links to the page that `pages` names for it."""
    rows = [
        (f'<a href="{quote(pages[name])}.html#{quote(name)}">{escape(name)}</a>', escape(text), verdict_html(verdict))
        + (holding, escape(test), _interval(*numbers))
        for name, text, verdict, holding, test, *numbers in table.to_numpy().tolist()
    ]
    return html_table(["", "claim", "verdict", "tests that hold", "deciding test", "difference (95% interval)"], rows)
