"""Verdicts as a reader sees them: a card for each claim."""

from collections.abc import Iterable, Mapping
from html import escape
from urllib.parse import quote

import pandas as pd

from annovec.evaluate.verdicts import VERDICTS
from annovec.report import markup
from annovec.report.claims import Claim
from annovec.report.glossary import renamed

COLOURS = dict(zip(VERDICTS, ("#0a7a4b", "#b3401c", "#8a5a00", "#5c646e"), strict=True))


def coloured(verdict: str) -> str:
    return f'<b style="color:{COLOURS[verdict]}">{escape(verdict)}</b>'


def _card(claim: Claim, links: Mapping[str, str], attributes: str = "") -> str:
    caveat = f"<i>Caveat:</i> {escape(claim.caveats)} " * bool(claim.caveats)
    return (
        f'<div class="claim"{attributes} id="{quote(claim.name)}" style="border-color:{COLOURS[claim.verdict]}">'
        f"<p><b>{escape(claim.name)}. {escape(claim.text)}:</b> {coloured(claim.verdict)}.</p>"
        f"<p>{escape(claim.finding)}</p><p>{caveat}"
        + " · ".join(f'<a href="{target}">{text}</a>' for text, target in links.items())
        + "</p></div>"
    )


def with_tests(claim: Claim, listing: pd.DataFrame) -> str:
    """For the claim's own page."""

    def span(low: float, high: float) -> str:
        return f"{claim.number(low)}&nbsp;to&nbsp;{claim.number(high)}" if pd.notna(low) else "–"

    rows = [
        (
            escape(renamed(test["test"])),
            coloured(test["verdict"]) if test["decides"] else f"{escape(test['verdict'])} (decides nothing)",
            claim.number(test["difference"]),
            claim.number(test["paper"]),
            span(test["low"], test["high"]),
            span(test["wide_low"], test["wide_high"]) if test["decides"] else "",
        )
        for test in listing.to_dict("records")
    ]
    heads = ["test", "verdict", "effect", "paper's effect", "95% interval", "widened for the number of tests"]
    table = markup.table(heads, rows, f"The tests of {claim.name}, in {claim.measure}.", listing.attrs["csv"])
    links = {"Its table": f"#{quote(claim.table)}"} if claim.table else {}
    links["All verdicts"] = f"index.ipynb#{quote(claim.name)}"
    return _card(claim, links, f' data-table="{quote(claim.table)}"') + table * bool(rows)


def cards(claims: Iterable[Claim], homes: Mapping[str, str]) -> str:
    """For the front page. Each claim links to the page that `homes` names for it."""
    found = []
    for claim in claims:
        page = f"{quote(homes[claim.name])}.ipynb"
        links = {"Its table": f"{page}#{quote(claim.table)}"} if claim.table else {}
        found.append(_card(claim, links | {"Its tests": f"{page}#{quote(claim.name)}"}))
    return "".join(found)


def tally(verdicts: pd.DataFrame) -> str:
    """The claims under each verdict, as links to their cards."""
    items = []
    for verdict in VERDICTS:
        names = verdicts["id"][verdicts["verdict"] == verdict]
        links = ", ".join(f'<a href="#{quote(name)}">{escape(name)}</a>' for name in names)
        items.append(f"<li>{coloured(verdict)}: {len(names)}{f' ({links})' * bool(links)}</li>")
    return f"<ul>{''.join(items)}</ul>"
