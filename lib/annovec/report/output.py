"""What a notebook shows and saves. Users' text stays text: in the page, in a plot and in a spreadsheet."""

import os
from html import escape
from pathlib import Path
from typing import Any

import matplotlib
import pandas as pd
from IPython.display import HTML, Image, display

from annovec.io.files import PROJECT, atomic, claim_folder, write_text
from annovec.vectors.summary import NO_MATH

matplotlib.rcParams.update(
    {
        "text.parse_math": False,
        "font.size": 9,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "legend.frameon": False,
        "figure.constrained_layout.use": True,
    }
)


def reports_folder() -> Path:
    """`reports/` in the working folder, or beside `notebooks/` for a notebook that runs there."""
    here = Path.cwd()
    return (PROJECT if here == PROJECT / "notebooks" else here) / "reports"


class Report:
    """The folder `reports/<name>`, or the one that `annovec run` names in ANNOVEC_OUT."""

    def __init__(self, name: str) -> None:
        self.folder = claim_folder(os.environ.get("ANNOVEC_OUT") or reports_folder() / name, "report")

    def table(self, name: str, table: pd.DataFrame) -> pd.DataFrame:
        """Save `tables/<name>.csv`, and return the table."""
        safe = table.map(as_cell).rename(columns=as_cell)
        write_text(self.folder / "tables" / f"{name}.csv", safe.to_csv(index=False, float_format="%.5g"))
        return table

    def figure(self, name: str, figure: Any, description: str = "") -> None:
        """Save `figures/<name>.png`, and show it."""
        path = self.folder / "figures" / f"{name}.png"
        with atomic(path) as scratch:
            figure.savefig(scratch, format="png", dpi=130, metadata={"Software": None})
        display(Image(path.read_bytes(), width=int(100 * figure.get_figwidth()), alt=description or name))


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
    display(HTML(f'<div class="{NO_MATH}">{html}</div>'))
