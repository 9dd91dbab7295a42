"""The links of a page: to other pages, from a table back to its claims, and to the next page."""

import re
from collections import defaultdict
from collections.abc import Callable, Mapping
from html import escape
from urllib.parse import quote, unquote

from annovec.report.markup import RESTING


def resolved(body: str, name: str, contents: Mapping[str, str], exists: Callable[[str], bool]) -> str:
    """Finish the links of the page `name`. One to a page or another report that is not there becomes plain text."""

    def link(found: re.Match[str]) -> str:
        target, fragment, text = found.groups("")
        page = unquote(target.removesuffix(".ipynb"))
        if not (page in contents if target.endswith(".ipynb") else exists(page)):
            return f'<span class="absent">{text}</span>'
        return f'<a href="{target.replace(".ipynb", ".html")}{fragment}">{text}</a>'

    body = re.sub(r'<a href="([^"#/]+\.ipynb|\.\./[^"#]+)(#[^"]*)?">(.*?)</a>', link, body)
    resting = defaultdict(list)
    for table, claim in re.findall(r'<div class="claim" data-table="([^"]+)" id="([^"]*)"', body):
        resting[table].append(f'<a href="#{claim}">{escape(unquote(claim))}</a>')
    for table, claims in resting.items():
        body = body.replace(RESTING.format(table), f"Verdicts that rest on it: {', '.join(claims)}.")
    if len(order := list(contents)) > 1:
        after = order[(order.index(name) + 1) % len(order)]
        body += f'<p class="next">Next: <a rel="next" href="{quote(after)}.html">{escape(contents[after])}</a></p>'
    return body


def listed(titles: Mapping[str, str], suffix: str = "html") -> str:
    items = (f'<li><a href="{quote(name)}.{suffix}">{escape(text)}</a></li>' for name, text in titles.items())
    return f"<ol>{''.join(items)}</ol>"
