"""Executed notebooks as pages that open offline, with their code folded away."""

import re
from html import escape
from pathlib import Path
from typing import Any

from nbconvert import HTMLExporter

_BODY = """
{% extends 'base.html.j2' %}
{% block input_group %}<details><summary>code</summary><pre>{{ cell.source | e }}</pre></details>{% endblock %}
{% block in_prompt %}{% endblock %}{% block empty_in_prompt %}{% endblock %}{% block output_area_prompt %}{% endblock %}
"""
_STYLE = Path(__file__).with_name("page.css")


def page(notebook: Any) -> str:
    """The HTML of a notebook. The injected parameters are in the report's record, and widgets need a live kernel."""
    notebook.cells = [cell for cell in notebook.cells if "injected-parameters" not in cell.metadata.get("tags", [])]
    notebook.metadata.pop("widgets", None)
    for cell in notebook.cells:
        if "outputs" in cell:
            cell.outputs = [output for output in cell.outputs if output.get("name") != "stderr"]
    exporter = HTMLExporter(template_name="classic", raw_template=_BODY, exclude_anchor_links=True)
    body, _ = exporter.from_notebook_node(notebook)
    return frame(title(notebook), re.sub(r'href="([\w-]+)\.ipynb"', r'href="\1.html"', body))


def title(notebook: Any) -> str:
    return str(notebook.cells[0].source).partition("\n")[0].lstrip("# ")


def frame(heading: str, body: str) -> str:
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8"><link rel="icon" href="data:,">'
        f'<meta name="viewport" content="width=device-width, initial-scale=1"><title>{escape(heading)}</title>'
        f"<style>{_STYLE.read_text()}</style></head>"
        f'<body><nav><a href="index.html">annovec report</a></nav><main>{body}</main></body></html>\n'
    )


def links(titles: dict[str, str], suffix: str = "html") -> str:
    items = (f'<li><a href="{escape(name)}.{suffix}">{escape(text)}</a></li>' for name, text in titles.items())
    return f"<ol>{''.join(items)}</ol>"
