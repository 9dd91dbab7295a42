"""Executed notebooks as pages that open offline, with their code folded away."""

import re
from html import escape
from pathlib import Path
from typing import Any

from annovec.report import glossary

_BODY = """
{% extends 'base.html.j2' %}
{% block input_group %}<details class="code"><summary>code</summary><pre>{{ cell.source | e }}</pre></details>
{% endblock %}
{% block in_prompt %}{% endblock %}{% block empty_in_prompt %}{% endblock %}{% block output_area_prompt %}{% endblock %}
"""
HIDDEN = "annovec-hidden"
"""The tag of a cell that stays out of the page."""
FIRST = "annovec-first"
"""The tag of a cell that the page shows right under its opening."""
_STATUS = {
    "new": "trained with today's code",
    "reused": "reused from the stored results",
    "reused values": "stored without training",
    "other code": "stored by other code than today's",
    "missing": "missing",
}
_STYLE = Path(__file__).with_name("page.css")


def body(notebook: Any, runs: dict[str, list[str]], moved: dict[str, float], explain: bool) -> str:
    """The HTML of an executed notebook, with a note on its runs. Widgets are left out, as they need a live kernel."""
    from nbconvert import HTMLExporter

    hidden = {"injected-parameters", HIDDEN}
    cells = [cell for cell in notebook.cells if hidden.isdisjoint(cell.metadata.get("tags", []))]
    notebook.cells = _folded(cells[:1] + sorted(cells[1:], key=lambda cell: FIRST not in cell.metadata.get("tags", [])))
    notebook.metadata.pop("widgets", None)
    if explain:
        _explain_codes(notebook.cells)
    exporter = HTMLExporter(template_name="classic", raw_template=_BODY, exclude_anchor_links=True)
    html, _ = exporter.from_notebook_node(notebook)
    note = _runs_note(runs, moved)
    return note + html if _is_alarming(runs) else html + note


def _folded(cells: list[Any]) -> list[Any]:
    """Code that shows nothing shares the fold of the code after it."""
    kept: list[Any] = []
    for cell in cells:
        if cell.cell_type == "code":
            cell.outputs = [output for output in cell.outputs if output.get("name") != "stderr"]
            if kept and kept[-1].cell_type == "code" and not kept[-1].outputs:
                cell.source = f"{kept.pop().source}\n\n{cell.source}"
        kept.append(cell)
    return kept


def _explain_codes(cells: list[Any]) -> None:
    """Put a key under the first table or figure that uses a code, or else under the first text that does."""
    shown = [
        output.data for cell in cells for output in cell.get("outputs", []) if "text/html" in output.get("data", {})
    ]
    shown.sort(key=lambda data: not re.search("<table|<figure", data["text/html"]))
    places = [(data, "text/html") for data in shown] + [
        (cell, "source") for cell in cells if cell.cell_type == "markdown"
    ]
    explained: set[str] = set()
    for holder, field in places:
        codes = glossary.codes_in(re.sub("<[^>]*>", " ", holder[field]))
        if new := [f"<b>{code}</b>: {escape(meaning)}" for code, meaning in codes.items() if code not in explained]:
            holder[field] += f'\n\n<p class="key">{". ".join(new)}.</p>'
        explained |= set(codes)


def _is_alarming(runs: dict[str, list[str]]) -> bool:
    return bool(runs.get("missing") or runs.get("other code"))


def _runs_note(runs: dict[str, list[str]], moved: dict[str, float]) -> str:
    if not (found := {words: runs[status] for status, words in _STATUS.items() if runs.get(status)}):
        return ""
    summary = ", ".join(f"{len(names):,} {words}" for words, names in found.items())
    lines = [f"{words.capitalize()}: {', '.join(names)}." for words, names in found.items()]
    if moved:
        summary += "; compared with the stored results"
        distances = ", ".join(f"{name.replace('_', ' ')} {distance:.2g}" for name, distance in moved.items())
        lines.append(f"Mean absolute difference from the stored scores, in the run that differs most: {distances}.")
    if runs.get("missing"):
        summary += ". So a table may rest on fewer seeds than the text says."
    alert = " alert" * _is_alarming(runs)
    text = "".join(f"<p>{escape(line)}</p>" for line in lines)
    return f'<details class="runs{alert}"><summary>Runs behind this page: {summary}</summary>{text}</details>'


def frame(heading: str, content: str, alone: bool = False) -> str:
    """A whole page. One that stands `alone` has no link to a front page, so it can be renamed and sent."""
    nav = "" if alone else '<nav><a href="index.html">annovec report</a></nav>'
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8"><link rel="icon" href="data:,">'
        f'<meta name="viewport" content="width=device-width, initial-scale=1"><title>{escape(heading)}</title>'
        f"<style>{_STYLE.read_text()}</style></head>"
        f"<body>{nav}<main>{content}</main></body></html>\n"
    )
