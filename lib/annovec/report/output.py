"""What a notebook shows and saves. Users' text stays text: in the page, in a plot and in a spreadsheet."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from html import escape
from pathlib import Path
from typing import Any

import pandas as pd
from IPython.display import HTML, Image, display

from annovec.evaluate.intervals import Test
from annovec.io.files import PROJECT, atomic, claim_folder, write_text
from annovec.report.claims import Claim, claim_html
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
        """Save `tables/<name>.csv`, and return the table."""
        safe = table.map(as_cell).rename(columns=as_cell)
        self.text(f"tables/{name}.csv", safe.to_csv(index=False, float_format="%.5g"))
        return table

    def figure(self, name: str, figure: Any, description: str = "") -> None:
        """Save `figures/<name>.png`, and show it."""
        if not _quiet.get():
            with atomic(path := self.folder / "figures" / f"{name}.png") as scratch:
                figure.savefig(scratch, format="png", dpi=130, metadata={"Software": None})
            display(Image(path.read_bytes(), width=int(100 * figure.get_figwidth()), alt=description or name))

    def claim(self, name: str, text: str, *tests: Test) -> None:
        """Show a claim with its tests and its verdict. The front page collects the claims of all pages."""
        if not all(isinstance(test, Test) for test in tests):
            raise InputError(f'The tests of claim {name} must compare scores, as in scores["rW2V"] > scores["aW2V"].')
        if name in self.claims and self.claims[name].text != text and "ANNOVEC_OUT" in os.environ:
            raise InputError(f"Two claims are called {name}. Give each a name of its own.")
        self.claims[name] = claim = Claim(name, text, tests)
        show_html(claim_html(claim))


def as_cell(value: Any) -> Any:
    """A spreadsheet runs text that starts like a formula. A leading apostrophe keeps it text."""
    return f"'{value}" if isinstance(value, str) and value.lstrip(" ").startswith(tuple("=+-@\t\r")) else value


def say(*paragraphs: str) -> None:
    """Show computed prose. It is plain text, never markup."""
    show_html("".join(f"<p>{escape(paragraph)}</p>" for paragraph in paragraphs if paragraph))


def show(table: pd.DataFrame, *, index: bool = False, digits: int = 3) -> None:
    """Show every row of a table."""
    whole = {name: "{:,}".format for name in table if pd.api.types.is_integer_dtype(table[name])}
    with pd.option_context("display.max_colwidth", None):
        show_html(
            table.to_html(index=index, border=0, na_rep="–", float_format=f"{{:,.{digits}f}}".format, formatters=whole)
        )


def show_html(html: str) -> None:
    if not _quiet.get():
        display(HTML(f'<div class="{NO_MATH}">{html}</div>'))


def warn(message: str) -> None:
    show_html(f'<p style="background:#fdf3d7;color:#1d232a;padding:.4em .8em">{escape(message)}</p>')
