"""The small HTML summary that a corpus, a graph or a set of vectors shows in a notebook."""

from collections import Counter
from html import escape

import numpy as np

from annovec.vectors.vocabulary import Vocabulary

NO_MATH = "tex2jax_ignore mathjax_ignore"
"""CSS classes that keep a name such as `$x$` from being typeset."""


def summary_html(title: str, vocabulary: Vocabulary, examples: int = 6) -> str:
    """A title, then for each kind its number of keys and its commonest labels."""
    commonest: dict[str, list[str]] = {}
    for row in np.argsort(-vocabulary.counts, kind="stable").tolist():
        shown = commonest.setdefault(vocabulary.kinds[row], [])
        if len(shown) < examples:
            shown.append(vocabulary.labels[row])
    rows = "".join(
        f"<tr><th>{escape(kind)}</th><td>{count:,}</td>"
        f'<td style="text-align:left">{escape(", ".join(commonest[kind]))}</td></tr>'
        for kind, count in Counter(vocabulary.kinds).most_common()
    )
    head = '<tr><th>kind</th><th>keys</th><th style="text-align:left">commonest</th></tr>'
    return f'<div class="{NO_MATH}"><b>{escape(title)}</b><table>{head}{rows}</table></div>'
