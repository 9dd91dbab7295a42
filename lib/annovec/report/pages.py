"""Executed notebooks as pages that open offline, with their code folded away."""

import re
from html import escape
from pathlib import Path
from typing import Any
from urllib.parse import quote

_BODY = """
{% extends 'base.html.j2' %}
{% block input_group %}<details><summary>code</summary><pre>{{ cell.source | e }}</pre></details>{% endblock %}
{% block in_prompt %}{% endblock %}{% block empty_in_prompt %}{% endblock %}{% block output_area_prompt %}{% endblock %}
"""
HIDDEN = "annovec-hidden"
"""The tag of a cell that stays out of the page."""
_STATUS = {
    "new": "trained with today's code",
    "reused": "reused from the stored results",
    "reused values": "stored values that need no training",
    "other code": "stored by other code than today's",
    "missing": "missing",
}
_STYLE = Path(__file__).with_name("page.css")


def page(notebook: Any, heading: str, runs: dict[str, list[str]], moved: dict[str, float]) -> str:
    """The HTML of an executed notebook, after a note on its runs. Widgets are left out, as they need a live kernel."""
    from nbconvert import HTMLExporter

    hidden = {"injected-parameters", HIDDEN}
    notebook.cells = [cell for cell in notebook.cells if hidden.isdisjoint(cell.metadata.get("tags", []))]
    notebook.metadata.pop("widgets", None)
    for cell in notebook.cells:
        if "outputs" in cell:
            cell.outputs = [output for output in cell.outputs if output.get("name") != "stderr"]
    exporter = HTMLExporter(template_name="classic", raw_template=_BODY, exclude_anchor_links=True)
    body, _ = exporter.from_notebook_node(notebook)
    return frame(heading, _runs_note(runs, moved) + re.sub(r'href="([\w-]+)\.ipynb"', r'href="\1.html"', body))


def _runs_note(runs: dict[str, list[str]], moved: dict[str, float]) -> str:
    if not (found := {words: runs[status] for status, words in _STATUS.items() if runs.get(status)}):
        return ""
    summary = ", ".join(f"{len(names):,} {words}" for words, names in found.items())
    lines = [f"{words.capitalize()}: {', '.join(names)}." for words, names in found.items()]
    if moved:
        summary += "; compared with the stored results"
        distances = ", ".join(f"{name.replace('_', ' ')} {distance:.2g}" for name, distance in moved.items())
        lines.append(f"Mean absolute difference from the stored scores, in the run that differs most: {distances}.")
    alert = " alert" if runs.get("missing") or runs.get("other code") else ""
    body = "".join(f"<p>{escape(line)}</p>" for line in lines)
    return f'<details class="runs{alert}"><summary>Runs behind this page: {summary}</summary>{body}</details>'


def frame(heading: str, body: str) -> str:
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8"><link rel="icon" href="data:,">'
        f'<meta name="viewport" content="width=device-width, initial-scale=1"><title>{escape(heading)}</title>'
        f"<style>{_STYLE.read_text()}</style></head>"
        f'<body><nav><a href="index.html">annovec report</a></nav><main>{body}</main></body></html>\n'
    )


def links(titles: dict[str, str], suffix: str = "html") -> str:
    items = (f'<li><a href="{escape(quote(name))}.{suffix}">{escape(text)}</a></li>' for name, text in titles.items())
    return f"<ol>{''.join(items)}</ol>"
