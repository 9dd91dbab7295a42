"""The HTML of a table."""

import os
from collections.abc import Iterable, Sequence
from html import escape
from typing import Any
from urllib.parse import quote

from annovec.report import glossary

RESTING = "<!--claims on {}-->"
"""Stands in a caption, until the page is put together and it is known which claims rest on that table."""


def table(
    columns: Iterable[Any],
    rows: Iterable[Sequence[str]],
    caption: str = "",
    csv: str | None = None,
    anchor: str = "",
    names: int = 1,
    kind: str = "plain",
) -> str:
    """The cells are HTML already. The first `names` of each row become one, which stays in view on a narrow screen."""

    def line(cells: Sequence[str], scope: str, tag: str) -> str:
        first = f'<th scope="{scope}">{", ".join(cells[:names])}</th>' * bool(names)
        return f"<tr>{first}{''.join(f'<{tag}>{cell}</{tag}>' for cell in cells[names:])}</tr>"

    head = line([escape(glossary.heading(name)) for name in columns], "col", "th")
    notes = [escape(caption), RESTING.format(quote(anchor)) * bool(anchor), csv_link(csv) if csv else ""]
    identity = f' id="{quote(anchor)}"' * bool(anchor)
    return (
        f'<div class="table {kind}"{identity}><p class="caption">{" ".join(filter(None, notes))}</p>'
        f'<div class="scroll"><table><thead>{head}</thead>'
        f"<tbody>{''.join(line(row, 'row', 'td') for row in rows)}</tbody></table></div></div>"
    )


def csv_link(name: str) -> str:
    """A live notebook is not beside its tables, so only a page gets a link."""
    return f'<a class="csv" href="tables/{quote(name)}.csv">CSV</a>' if "ANNOVEC_OUT" in os.environ else ""
