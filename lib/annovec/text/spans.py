"""Annotations that users already have: spans in a table, spaCy's DocBin, and wiki links."""

import json
import re
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from annovec.io.files import PathLike
from annovec.io.table_files import open_bytes
from annovec.runtime.errors import InputError
from annovec.text.kinds import KINDS, kind_named

Span = dict[str, Any]
"""A dict of start, end, kind, id and label. The id is "" where the mention is not linked.

A span of none of annovec's kinds has the kind "entity", and keeps what it was called as `own_kind`.
"""

_AMOUNTS = {"cardinal", "ordinal", "percent", "money", "quantity", "time"}
_LINK = re.compile(r"(!?)\[\[([^\[\]|\n]+)(?:\|([^\[\]]*))?\]\]")
_NOT_A_PAGE = re.compile(r"\s*(?:file|image|category):", re.IGNORECASE)


def holds_spans(column: pd.Series) -> bool:
    """Whether a column such as `entities` or `labels` lists spans, and not just names."""
    if column.dtype != object:
        return False
    first = next((cell[0] for cell in column if isinstance(cell, list | tuple | np.ndarray) and len(cell)), None)
    if isinstance(first, list | tuple):
        return len(first) > 2 and isinstance(first[0], int)
    return isinstance(first, Mapping) and any(str(name).lower().startswith("start") for name in first)


def read_spans(cell: object, text: str) -> list[Span]:
    """Read one document's spans, in order. Unlinked amounts, such as spaCy's CARDINAL, are left out."""
    if isinstance(cell, str):
        try:
            cell = json.loads(cell.strip() or "[]")
        except ValueError:
            raise InputError("the spans are not JSON.") from None
    if not isinstance(cell, list | tuple | np.ndarray):
        if pd.isna(cell):
            return []
        raise InputError('the spans must be a list, such as [{"start": 0, "end": 5, "kind": "person", "id": "Q76"}].')
    spans = [span for given in cell if (span := _span(given, text))]
    return sorted(spans, key=lambda span: (span["start"], -span["end"]))


def _span(given: Any, text: str) -> Span | None:
    if isinstance(given, list | tuple):
        given = dict(zip(("start", "end", "kind", "id"), given, strict=False))
    if not isinstance(given, Mapping):
        raise InputError(f"the span {given!r:.80} needs a start and an end.")
    fields = {str(name).lower(): value for name, value in given.items() if value not in (None, "")}

    def field(*names: str) -> Any:
        return next((fields[name] for name in names if name in fields), "")

    offsets = (str(field(f"{edge}_char", f"{edge}_offset", edge)).removesuffix(".0") for edge in ("start", "end"))
    start, end = (int(offset) if offset.isdecimal() else -1 for offset in offsets)
    if not 0 <= start < end <= len(text):
        raise InputError(f"the span {given!r:.100} needs a start and an end among the text's {len(text):,} characters.")
    shown = text[start:end]
    if fields.get("text", shown) != shown:
        raise InputError(
            f"the span from {start} to {end} covers {shown!r:.60}, not {fields['text']!r:.60}."
            " Offsets count characters from 0, and the end is not included."
        )
    # In spaCy, Prodigy and doccano, `label` is the type. It is the entity's name only if `kind` or `type` is given.
    named = str(field("label")) if field("kind", "type") else ""
    kind = str(field("kind", "type", "label")).lower()
    # doccano's `id` numbers the span itself.
    link = str(field("kb_id", "wikidata_id", "qid", "entity_id", *(() if "start_offset" in fields else ("id",))))
    link = "" if link == "NIL" else link
    if kind in _AMOUNTS and not link:
        return None
    kind = kind_named(str(field("own_kind")) or kind)
    span = {"start": start, "end": end, "kind": kind if kind in (*KINDS, "date") else "entity", "id": link}
    return span | {"label": named or shown} | ({} if kind in ("", span["kind"]) else {"own_kind": kind})


def resolve_wiki_links(marked: str) -> tuple[str, list[Span]]:
    """Return the text without link markup, and a span for each link. Categories and embedded files are removed."""
    parts, spans, read, written = [], [], 0, 0
    for link in _LINK.finditer(marked):
        target, shown = link[2], (link[3] or "").strip() or link[2].strip()
        embedded = link[1] and re.search(r"\.\w{3,4}$", target)
        before = marked[read : link.start() if embedded else link.end(1)]
        shown = "" if embedded or _NOT_A_PAGE.match(target) else shown
        parts += [before, shown]
        read, written = link.end(), written + len(before) + len(shown)
        title = " ".join(target.partition("#")[0].replace("_", " ").split())
        if shown and title:
            page = (title[0].upper() + title[1:]).replace(" ", "_")
            spans.append({"start": written - len(shown), "end": written, "kind": "entity", "id": page, "label": title})
    return "".join([*parts, marked[read:]]), spans


def read_docbin(path: PathLike) -> pd.DataFrame:
    """The text, the entities and the plain user data of each Doc in a `.spacy` file."""
    from spacy.tokens import DocBin
    from spacy.vocab import Vocab

    with open_bytes(path) as stream:
        content = stream.read()
    try:
        docs = list(DocBin(store_user_data=True).from_bytes(content).get_docs(Vocab()))
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(f"{path} is damaged, or is not a file that spaCy's DocBin.to_disk wrote.") from error
    rows = []
    for doc in docs:
        # spaCy keeps the extension `doc._.name` under the key ("._.", name, None, None).
        data = {key[1] if key[2:] == (None, None) else key: value for key, value in doc.user_data.items()}
        spans = [[span.start_char, span.end_char, span.label_, span.kb_id_ or span.id_] for span in doc.ents]
        plain = {name.lower(): value for name, value in data.items() if isinstance(name, str)}
        rows.append({**plain, "text": doc.text, "spans": spans})
    return pd.DataFrame(rows, pd.RangeIndex(1, len(rows) + 1, name="document"), dtype=object)
