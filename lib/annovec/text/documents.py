"""Read a user's documents, from any supported source, into one table of id, text, date and attributes."""

import json
import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Literal

import numpy as np
import pandas as pd

from annovec.io.files import PathLike, expanded, missing
from annovec.io.streams import MAX_CELL, TOO_LONG, format_of, open_text, whole_characters
from annovec.io.table_files import SEPARATORS, place, read_table, simple_name
from annovec.runtime.errors import InputError
from annovec.text.dates.document_dates import read_dates
from annovec.text.spans import holds_spans, read_docbin, read_spans, resolve_wiki_links

_USUAL = {
    "id": "id doc_id document_id article_id text_id post_id uid uuid guid identifier",
    "text": "text body content contents article document full_text article_text body_text story message sentence",
    "date": "date published published_at publish_date published_date publication_date date_published pub_date"
    " created created_at datetime timestamp datum fecha",
    "spans": "spans ents entities mentions annotations label labels",
}
_TEXT_FILES = (".txt", ".text", ".md")
_LISTS = list | tuple | np.ndarray

Column = str | Literal[False] | None


def read_documents(
    source: PathLike | pd.DataFrame | Iterable[str],
    *,
    text: str | None = None,
    date: Column = None,
    id: Column = None,
    spans: Column = None,
    dayfirst: bool | None = None,
    wiki_links: bool = False,
    encoding: str = "utf-8",
    sheet: str | int | None = None,
) -> pd.DataFrame:
    """Read a table, a folder of text files, a spaCy DocBin, a DataFrame or a list of strings.

    The result has the columns id, text and date, `spans` if the source is annotated, and the others as attributes.
    `text`, `date`, `id` and `spans` name columns that lack a usual name; False goes without one. `attrs["report"]`
    says in sentences what was read and what was skipped.
    """
    asked: dict[str, Column] = {"id": id, "text": text, "date": date, "spans": spans}
    known = [*" ".join(_USUAL.values()).split(), *(name for name in asked.values() if name)]
    table, origin = _load(source, known, encoding, sheet)
    if not len(table):
        raise InputError(f"{origin} holds no documents.")
    table = _unnested(_plain(table), asked)
    chosen = {role: name for role in asked if (name := _choose(table, origin, role, asked)) is not None}
    notes = list(table.attrs.get("notes", []))

    texts = _texts(table[chosen["text"]], origin)
    if halved := [row for row, cell in enumerate(texts) if "\ufffd" in cell]:
        notes.append(
            f"A broken character, shown as \ufffd, is in {_count(len(halved), 'text')}, "
            f"first at {place(origin, table, halved[0])}."
        )
    links = [resolve_wiki_links(marked) for marked in texts] if wiki_links else []
    texts = [shown for shown, _ in links] or texts
    kept = [row for row, content in enumerate(texts) if content and not content.isspace()]
    if not kept:
        raise InputError(f"{origin} has no text in the column {chosen['text']!r}. Name another with text=.")
    if skipped := sorted(set(range(len(table))) - set(kept)):
        notes.append(
            f"Skipped {_count(len(skipped), 'row')} with no text, first at {place(origin, table, skipped[0])}."
        )
    table, texts = table.iloc[kept], [texts[row] for row in kept]

    columns: dict[str, Any] = {
        "id": _ids(table[chosen["id"]], origin) if "id" in chosen else [str(row) for row in kept],
        "text": texts,
        "date": read_dates(table.get(chosen.get("date"), pd.Series([None] * len(kept))), origin, dayfirst).to_numpy(),
    }
    if "spans" in chosen and wiki_links:
        raise InputError(f"{origin} has spans already. Leave out wiki_links=True, or set spans=False.")
    if "spans" in chosen:
        columns["spans"], counted = read_spans(table[chosen["spans"]], texts, origin)
        notes += counted
    elif wiki_links:
        columns["spans"] = [links[row][1] for row in kept]
    elif any("[[" in content and resolve_wiki_links(content)[1] for content in texts[:20]):
        notes.append("The text has [[wiki links]]. Set wiki_links=True to take them as the annotation.")
    for name in table.columns.drop(list(chosen.values())):
        free = name
        while free in _USUAL or (free != name and free in table.columns):
            free = f"original_{free}"
        columns[free] = _attribute(table[name])
    documents = pd.DataFrame(columns)
    documents.attrs["report"] = [*_describe(documents, origin, chosen), *notes]
    return documents


def as_documents(source: Any) -> pd.DataFrame:
    """`read_documents` for a call that does not take its options."""
    try:
        return read_documents(source)
    except InputError as error:
        if not re.search(r"\b(text|date|id|spans|dayfirst|wiki_links|encoding|sheet)=", str(error)):
            raise
        raise InputError(
            f"{error} That is an option of read_documents: pass on its result, or a Parquet file saved from it."
        ) from None


def _load(source: Any, known: list[str], encoding: str, sheet: str | int | None) -> tuple[pd.DataFrame, str]:
    """Return the source as a table, and a name for it to use in messages."""
    if isinstance(source, pd.DataFrame):
        indexed = simple_name(source.index.name) in map(simple_name, known) and source.index.name not in source.columns
        table = (source.reset_index() if indexed else source).rename(columns=str)
        if table.columns.has_duplicates:
            raise InputError(f"The DataFrame has two columns named {table.columns[table.columns.duplicated()][0]!r}.")
        return table, "the DataFrame"
    if isinstance(source, str | os.PathLike):
        path = expanded(source)
        if not source or not os.path.exists(path):
            cause = missing(source) if source else "The path is empty."
            raise InputError(f"{cause} Name a file or a folder, or give a list of texts.")
        if path.is_dir():
            return _read_folder(path, encoding), str(source)
        if format_of(path) == ".spacy":
            return read_docbin(path), str(source)
        if format_of(path) in _TEXT_FILES and not _has_header(path, known, encoding):
            raise InputError(
                f"{source} has no header with a text column. For plain text, name a folder with a file for each"
                " document, or give a list of strings. For a table, name its column with text=."
            )
        return read_table(source, known=known, encoding=encoding, sheet=sheet), str(source)
    if isinstance(source, bytes | Mapping) or not isinstance(source, Iterable):
        raise InputError(
            f"Documents come from a path, a DataFrame or a list of strings, not a {type(source).__name__}."
        )
    return pd.DataFrame({"text": pd.Series(list(source), dtype=object)}), "the list"


def _has_header(path: Path, known: list[str], encoding: str) -> bool:
    with open_text(path, encoding) as stream:
        cells = re.split(f"[\n{SEPARATORS}]", stream.read(10_000))
    return not set(map(simple_name, known)).isdisjoint(map(simple_name, cells))


def _read_folder(folder: Path, encoding: str) -> pd.DataFrame:
    names = sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())
    names = [name for name in names if "/." not in f"/{name}"]
    texts = {}
    for name in names:
        if format_of(name) in _TEXT_FILES:
            with open_text(folder / name, encoding) as stream:
                texts[name] = stream.read(MAX_CELL + 1)
            if len(texts[name]) > MAX_CELL:
                raise InputError(f"{folder / name} {TOO_LONG}")
    if not texts:
        raise InputError(f"{folder} holds no {', '.join(_TEXT_FILES)} files. For a table, name the file itself.")
    table = pd.DataFrame({"id": list(texts), "text": list(texts.values())}, pd.Index(texts, name="file"), dtype=object)
    if any("/" in name for name in texts):
        table["folder"] = [name.rpartition("/")[0] for name in texts]
    if others := [name for name in names if name not in texts]:
        table.attrs["notes"] = [f"Skipped {_count(len(others), 'file')} of other types, such as {others[0]}."]
    return table


def _plain(table: pd.DataFrame) -> pd.DataFrame:
    """Columns that Arrow holds become Python's values, unless they are numbers or text."""
    arrow = [name for name, kind in table.dtypes.items() if isinstance(kind, pd.ArrowDtype) and kind.kind not in "iufU"]
    return table.assign(**{name: pd.Series(table[name].tolist(), table.index, object) for name in arrow})


def _unnested(table: pd.DataFrame, asked: dict[str, Column]) -> pd.DataFrame:
    """Split a column of objects into columns such as `fields.body`, if one is asked for or no text is found."""
    wanted = [simple_name(name) for name in asked.values() if name]
    names = {simple_name(name) for name in table.columns}
    has_text = asked["text"] is not None or not names.isdisjoint(map(simple_name, _USUAL["text"].split()))
    for name in list(table.columns):
        below = any(one.startswith(simple_name(name)) and one not in names for one in wanted)
        if (below or not has_text) and any(isinstance(cell, dict) for cell in table[name]):
            cells = pd.Series([cell if isinstance(cell, dict) else {} for cell in table[name]], table.index)
            fields = dict.fromkeys(field for cell in cells for field in cell)
            inner = {f"{name}.{field}".lower(): [cell.get(field) for cell in cells] for field in fields}
            parts = _unnested(pd.DataFrame(inner, table.index, dtype=object), asked)
            table = table.drop(columns=name).assign(**{part: parts[part].to_numpy() for part in parts})
    return table


def _choose(table: pd.DataFrame, origin: str, role: str, asked: dict[str, Column]) -> str | None:
    """Find the column for `role` (id, text, date or spans): the one asked for, or the only one with a usual name."""
    if (wanted := asked[role]) is False and role != "text":
        return None
    if wanted in list(table.columns):
        return str(wanted)
    names = {simple_name(name) for name in (_USUAL[role].split() if wanted is None else [wanted])}
    taken = {simple_name(name) for other, name in asked.items() if name and other != role}
    found = [name for name in table.columns if simple_name(name) in names - taken]
    if wanted is None and role == "spans":
        found = [name for name in found if simple_name(name) == role or holds_spans(table[name])]
    elif wanted is None and list(table.columns[:3]) == ["id", "text", "date"] and table["date"].dtype.kind == "M":
        found = [name for name in found if name == role]  # The table came from read_documents already.
    if role != "text":
        found = [name for name in found if simple_name(name) == role] or found
    if len(found) > 1:
        raise InputError(f"{origin}: the {role} could be in {_listed(found)}. Choose with {role}={found[0]!r}.")
    if not found and (wanted is not None or role == "text"):
        raise InputError(
            f"{origin} has no column named {wanted or role!r}. Its header gives {_listed(table.columns)}."
            f" Name the {role} column with {role}=."
        )
    return found[0] if found else None


def _texts(column: pd.Series, origin: str) -> list[str]:
    texts = []
    for row, cell in enumerate(column.tolist()):
        if not pd.api.types.is_scalar(cell) or isinstance(cell, bytes):
            raise InputError(f"{place(origin, column, row)}: the text is a {type(cell).__name__}. Give one string.")
        if len((content := _string(cell)).encode()) > MAX_CELL:
            raise InputError(f"{place(origin, column, row)}: the document {TOO_LONG}")
        texts.append(content)
    return texts


def _ids(column: pd.Series, origin: str) -> list[str]:
    rows: dict[str, int] = {}
    for row, cell in enumerate(column.tolist()):
        name = _string(cell).strip()
        if not name or rows.setdefault(name, row) != row:
            fault = f"the id {name!r} is also at {place(origin, column, rows[name])}" if name else "the id is empty"
            raise InputError(
                f"{place(origin, column, row)}: {fault}. Name a column of distinct values with id=,"
                " or number the documents with id=False."
            )
    return list(rows)


def _attribute(column: pd.Series) -> Any:
    """Convert a column to a single type, as Parquet requires: numbers, strings or lists of strings."""
    if column.dtype == object and column.notna().all():
        column = column.infer_objects()
    if column.dtype.kind in "iuf":
        return column.array
    cells = column.tolist()
    if any(isinstance(cell, _LISTS) for cell in cells):
        lists = (cell if isinstance(cell, _LISTS) else [cell] for cell in cells)
        return [[string for item in items if (string := _string(item).strip())] for items in lists]
    return [_string(cell).strip() for cell in cells]


def _string(cell: Any) -> str:
    if isinstance(cell, str):
        return whole_characters(cell)
    if isinstance(cell, dict | _LISTS):
        return whole_characters(json.dumps(cell, ensure_ascii=False, default=str))
    if pd.isna(cell):
        return ""
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)


def _describe(documents: pd.DataFrame, origin: str, chosen: dict[str, str]) -> list[str]:
    roles = ", ".join(f"{role} from {name!r}" for role, name in chosen.items())
    report = [f"Read {_count(len(documents), 'document')} from {origin}: {roles}."]
    if "id" not in chosen:
        report.append("There is no id column, so the documents are numbered from 0.")
    if len(dates := documents["date"].dropna()):
        undated = f", with none for {_count(lack, 'document')}" if (lack := len(documents) - len(dates)) else ""
        report.append(f"The dates run from {dates.min().date()} to {dates.max().date()}{undated}.")
    else:
        report.append("There are no dates.")
    if "spans" in documents:
        report.append(f"The annotation is the source's own: {_count(sum(map(len, documents['spans'])), 'span')}.")
    if attributes := [name for name in documents.columns if name not in _USUAL]:
        report.append(f"Kept as attributes: {_listed(attributes)}.")
    return report


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _listed(names: Iterable[str]) -> str:
    return ", ".join(repr(name[:40]) for name in names)
