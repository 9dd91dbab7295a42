"""Annotations that users already have: spans in a table, spaCy's DocBin, and wiki links."""

import json
import re
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from annovec.io.files import PathLike
from annovec.io.streams import open_bytes, whole_characters
from annovec.io.table_files import place
from annovec.runtime.errors import InputError
from annovec.text.kinds import KINDS, kind_named
from annovec.text.offsets import Given, offset_unit, positions

Span = dict[str, Any]
"""A dict of start, end, kind, id and label. The id is "" where the mention is not linked.

A span of none of annovec's kinds has the kind "entity", and keeps what it was called as `own_kind`.
"""

_LISTS = list | tuple | np.ndarray
_AMOUNTS = {"cardinal", "ordinal", "percent", "money", "quantity", "time"}
_LINK = re.compile(r"(!?)\[\[([^\[\]|\n]+)(?:\|([^\[\]]*))?\]\]")
_NOT_A_PAGE = re.compile(r"\s*(?:file|image|category):", re.IGNORECASE)


def holds_spans(column: pd.Series) -> bool:
    """Whether a column such as `entities` or `labels` lists spans, and not just names."""
    if column.dtype != object:
        return False
    first = next((cell[0] for cell in column if isinstance(cell, _LISTS) and len(cell)), None)
    if isinstance(first, list | tuple):
        return len(first) > 2 and isinstance(first[0], int)
    return isinstance(first, Mapping) and any(str(name).lower().startswith("start") for name in first)


def read_spans(column: pd.Series, texts: Sequence[str], origin: str) -> tuple[list[list[Span]], list[str]]:
    """Each document's spans, in order, and notes for the user. Unlinked amounts, such as CARDINAL, are left out."""

    def each(work: Callable[..., Any], *lists: Iterable[Any]) -> list[Any]:
        done: list[Any] = []
        try:
            for arguments in zip(*lists, strict=True):
                done.append(work(*arguments))
        except InputError as error:
            where = place(origin, column, len(done))
            raise InputError(f"{where}: {error} To ignore all spans, set spans=False.") from None
        return done

    listed = each(_listed, column)
    unit = offset_unit(texts, [[_given(one, text) for one in own] for own, text in zip(listed, texts, strict=True)])
    notes = [f"The spans fit the text only if their offsets count {unit}, so they were read that way."] if unit else []
    return each(partial(_spans, unit), listed, texts), notes


def _listed(cell: Any) -> list[dict[str, Any]]:
    """The fields of each span in a cell, with `start` and `end` as numbers. One that is no number becomes -1."""
    if isinstance(cell, str):
        try:
            cell = json.loads(cell.strip() or "[]")
        except (ValueError, RecursionError):
            raise InputError("the spans are not JSON.") from None
    if not isinstance(cell, _LISTS):
        if pd.isna(cell):
            return []
        raise InputError('the spans must be a list, such as [{"start": 0, "end": 5, "kind": "person", "id": "Q76"}].')
    return [_fields(given) for given in cell]


def _fields(given: Any) -> dict[str, Any]:
    if isinstance(given, _LISTS):
        given = dict(zip(("start", "end", "kind", "id"), given, strict=False))
    if not isinstance(given, Mapping):
        raise InputError(f"the span {given!r:.80} needs a start and an end.")
    texts = {str(name).lower(): str(value) for name, value in given.items() if pd.isna(value) is not True}
    fields: dict[str, Any] = {name: whole_characters(text) for name, text in texts.items() if text}
    for edge in ("start", "end"):
        offset = _first(fields, f"{edge}_char", f"{edge}_offset", edge).removesuffix(".0")
        fields[edge] = int(offset) if offset.isdecimal() and len(offset) < 12 else -1
    return fields | {"given": given}


def _given(fields: dict[str, Any], text: str) -> Given:
    """A label that is spelt as the characters under the span vouches for its offsets, as its `text` would."""
    start, end, label = fields["start"], fields["end"], fields.get("label")
    return start, end, fields.get("text", label if label == text[start:end] else None)


def _first(fields: Mapping[str, Any], *names: str) -> str:
    return next((fields[name] for name in names if name in fields), "")


def _spans(unit: str, listed: list[dict[str, Any]], text: str) -> list[Span]:
    position = positions(text, unit)
    spans = (_span(fields, text, position(fields["start"]), position(fields["end"])) for fields in listed)
    return sorted(filter(None, spans), key=lambda span: (span["start"], -span["end"]))


def _span(fields: dict[str, Any], text: str, start: int, end: int) -> Span | None:
    if not 0 <= start < end <= len(text):
        raise InputError(
            f"the span {fields['given']!r:.100} needs a start and an end among the text's {len(text):,} characters."
        )
    shown = text[start:end]
    if fields.get("text", shown).split() != shown.split():
        raise InputError(
            f"the span from {fields['start']} to {fields['end']} covers {shown!r:.60}, not {fields['text']!r:.60}."
            " Offsets count characters from 0, and the end is not included."
        )
    # In spaCy, Prodigy and doccano, `label` is the type. It is the entity's name only if `kind` or `type` is given.
    named = _first(fields, "label") if _first(fields, "kind", "type") else ""
    kind = _first(fields, "kind", "type", "label").lower()
    # doccano's `id` numbers the span itself.
    link = _first(fields, "kb_id", "wikidata_id", "qid", "entity_id", *(() if "start_offset" in fields else ("id",)))
    link = "" if link == "NIL" else link
    if kind in _AMOUNTS and not link:
        return None
    kind = kind_named(_first(fields, "own_kind") or kind)
    span = {"start": start, "end": end, "kind": kind if kind in (*KINDS, "date") else "entity", "id": link}
    label = " ".join(named.split() or shown.split())
    return span | {"label": label} | ({} if kind in ("", span["kind"]) else {"own_kind": kind})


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
    table = pd.DataFrame(rows, pd.RangeIndex(1, len(rows) + 1, name="document"), dtype=object)
    if docs and not any(doc.ents for doc in docs):
        table = table.drop(columns="spans")
        table.attrs["notes"] = ["The DocBin has nothing in doc.ents, so annovec will find the names itself."]
    elif bare := sum(len(doc) > 0 and not doc.has_annotation("ENT_IOB") for doc in docs):
        table.attrs["notes"] = [f"Documents that were saved without entities, and so have no names: {bare:,}."]
    for note in table.attrs.get("notes", []):
        warnings.warn(note, stacklevel=4)
    return table
