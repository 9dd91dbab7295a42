"""What a notebook shows and saves. Users' text stays text: in the page, in a plot and in a spreadsheet."""

import base64
import os
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from html import escape
from pathlib import Path
from typing import Any
from urllib.parse import quote
from warnings import catch_warnings, filterwarnings

import pandas as pd
from IPython.display import HTML, display

from annovec.evaluate.verdicts import Test
from annovec.io.files import PROJECT, atomic, claim_folder, write_text
from annovec.report import glossary, markup, verdict_cards
from annovec.report.claims import Claim
from annovec.runtime.errors import InputError
from annovec.vectors.summary import NO_MATH

_quiet = ContextVar("quiet", default=False)


def reports_folder() -> Path:
    """`reports/` in the working folder, or beside `notebooks/` for a notebook that runs there."""
    here = Path.cwd()
    return (PROJECT if here == PROJECT / "notebooks" else here) / "reports"


@contextmanager
def quietly() -> Iterator[None]:
    """Within the block, nothing is shown and no table or figure is saved."""
    token = _quiet.set(True)
    try:
        yield
    finally:
        _quiet.reset(token)


class Report:
    """A report's tables, figures and claims. `place` says which folder they go to."""

    def __init__(self, place: Callable[[], Path], claims: dict[str, Claim]) -> None:
        self._place, self.claims = place, claims

    @property
    def folder(self) -> Path:
        return claim_folder(self._place(), "report")

    def text(self, name: str, text: str) -> None:
        """Save a file of text."""
        if not _quiet.get():
            write_text(self.folder / name, text)

    def table(self, name: str, table: pd.DataFrame) -> pd.DataFrame:
        """Save `tables/<name>.csv`. The table that is returned, and any part of it, links to that file when shown."""
        safe = table.map(as_cell).rename(columns=as_cell)
        self.text(f"tables/{name}.csv", safe.to_csv(index=False, float_format="%.5g"))
        (linked := table.copy()).attrs["csv"] = name
        return linked

    def figure(self, name: str, figure: Any, description: str = "", caption: str = "") -> None:
        """Save `figures/<name>.png`, and show it. The `description` is for those who cannot see it."""
        if _quiet.get():
            return
        with atomic(path := self.folder / "figures" / f"{name}.png") as scratch, catch_warnings(record=True) as raised:
            filterwarnings("always", "Glyph")
            figure.savefig(scratch, format="png", dpi=130, metadata={"Software": None})
        if glyphs := [int(glyph[1]) for one in raised if (glyph := re.match(r"Glyph (\d+)", str(one.message)))]:
            lacking = " ".join(list(dict.fromkeys(map(chr, glyphs)))[:10])
            warn(f"The fonts here lack characters such as {lacking}, so the figure shows boxes. The tables have them.")
        labels = " ".join(one.get_text() for one in figure.findobj(lambda one: hasattr(one, "get_text")))
        width = int(figure.get_figwidth() * (100 if figure.get_figwidth() > 5 else 130))
        codes = " ".join(glossary.codes_in(labels))  # The page explains the codes that it finds in its text.
        show_html(
            f'<figure><img alt="{escape(description or name)}" width="{width}" '
            f'src="data:image/png;base64,{base64.b64encode(path.read_bytes()).decode()}">'
            f"<figcaption>{escape(caption)}</figcaption><span hidden>{codes}</span></figure>"
        )

    def claim(
        self,
        name: str,
        text: str,
        *tests: Test,
        measure: str = "score",
        table: str = "",
        caveat: str = "",
        beside: Sequence[Test] = (),
    ) -> None:
        """Show a claim with its verdict and its tests. The front page collects the claims of all pages.

        `table` is the anchor of the table that it rests on. The tests `beside` it are listed, and decide nothing.
        """
        if not all(isinstance(test, Test) for test in (*tests, *beside)):
            raise InputError(f'The tests of claim {name} must compare scores, as in scores["rW2V"] > scores["aW2V"].')
        if name in self.claims and self.claims[name].text != text and "ANNOVEC_OUT" in os.environ:
            raise InputError(f"Two claims are called {name}. Give each a name of its own.")
        self.claims[name] = claim = Claim(name, text, tests, measure, table, caveat, beside)
        if not _quiet.get():
            show_html(verdict_cards.with_tests(claim, self.table(f"claim_{quote(name, safe='')}", claim.listing)))


def as_cell(value: Any) -> Any:
    """A spreadsheet runs text that starts like a formula. A leading apostrophe keeps it text."""
    return f"'{value}" if isinstance(value, str) and value.lstrip(" ").startswith(tuple("=+-@\t\r")) else value


def say(*paragraphs: str) -> None:
    """Show computed prose. It is plain text, never markup."""
    if any(paragraphs):
        show_html("".join(f"<p>{escape(paragraph)}</p>" for paragraph in paragraphs if paragraph))


def show(table: pd.DataFrame, caption: str = "", *, anchor: str = "", names: int = 1, digits: int = 3) -> None:
    """Show every row of a table. Its first columns, as many as `names`, name the rows."""

    def cell(value: Any) -> str:
        if pd.api.types.is_scalar(value) and pd.isna(value):
            return "–"
        if isinstance(value, bool):
            return "yes" if value else "no"
        return (
            f"{value:z,.{digits if isinstance(value, float) else 0}f}" if isinstance(value, int | float) else str(value)
        )

    rows = [[escape(glossary.renamed(cell(value))) for value in row] for row in table.astype(object).to_numpy()]
    show_html(markup.table(table.columns, rows, caption, table.attrs.get("csv"), anchor, names))


def show_html(html: str) -> None:
    if not _quiet.get():
        display(HTML(f'<div class="{NO_MATH}">{html}</div>'))


def warn(message: str) -> None:
    show_html(f'<p style="background:#fdf3d7;color:#1d232a;padding:.4em .8em">{escape(message)}</p>')
