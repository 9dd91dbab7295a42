"""The one place that reads users' tables: CSV, TSV, JSON Lines, Parquet and xlsx."""

import csv
import io
import json
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from itertools import islice
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from annovec.io.files import PathLike
from annovec.io.streams import (
    MAX_CELL,
    TOO_LONG,
    format_of,
    not_text,
    open_bytes,
    open_text,
    read_lines,
    whole_characters,
)
from annovec.io.workbooks import check_formulas, read_sheets
from annovec.runtime.errors import InputError, OptionError

SEPARATORS = ",\t;|"
_SAMPLE_CHARACTERS, _SAMPLE_ROWS = 200_000, 50

Row = tuple[int, list[str]]
"""The line on which a row starts, and its cells."""


def read_table(
    path: PathLike, *, known: Collection[str] = (), encoding: str = "utf-8", sheet: str | int | None = None
) -> pd.DataFrame:
    """Read a table. Its column names are in lower case, and its index holds line numbers, for `place`.

    Cells of CSV, TSV and xlsx are strings, and "" when empty. JSON Lines and Parquet keep their types. `known` lists
    column names that the caller expects, which tell the header from a title above it. `attrs["notes"]` holds
    sentences about anything that was passed over, and `attrs["separator"]` that of a text file.
    """
    ending = format_of(path)
    if ending == ".parquet":
        return _read_parquet(path)
    if ending in (".jsonl", ".ndjson", ".json"):
        return _read_json_lines(path, encoding)
    rows, separator = _rows(path, known, encoding, sheet, SEPARATORS)
    at = _header(rows[:_SAMPLE_ROWS], known)
    line, header = rows[at]
    unit, width = "row" if ending == ".xlsx" else "line", len(header)
    body = [(number, cells) for number, cells in rows[at + 1 :] if cells != header]
    for number, cells in body:
        if _width(cells) > width:
            raise InputError(
                f"{path}, {unit} {number}: {_width(cells)} cells, but the header on {unit} {line} has {width}."
                " Put double quotes around a cell that holds the separator."
            )
    padded = [cells[:width] + [""] * (width - len(cells)) for _, cells in body]
    table = pd.DataFrame(padded, pd.Index([number for number, _ in body], name=unit), range(width), dtype=object)
    used = [column for column in range(width) if header[column].strip() or any(map(str.strip, table[column]))]
    table = _named(table[used], [header[column].strip() or f"column_{column + 1}" for column in used], path)
    table.attrs["separator"] = separator.strip(" ")
    table.attrs["notes"] = [f"Skipped what stands above the header on {unit} {line}."] if at else []
    if short := [number for number, cells in body if len(cells) <= max(used)]:
        table.attrs["notes"].append(f"Filled {len(short):,} short rows with empty cells, first on {unit} {short[0]}.")
    return table


def read_rows(path: PathLike, *, known: Collection[str] = (), separators: str = SEPARATORS) -> list[Row]:
    """The non-empty rows of a CSV, TSV or xlsx file. A header is returned like any other row."""
    return _rows(path, known, "utf-8", None, separators)[0]


def _rows(
    path: PathLike, known: Collection[str], encoding: str, sheet: str | int | None, separators: str
) -> tuple[list[Row], str]:
    if (ending := format_of(path)) in (".xls", ".xlsb", ".ods", ".numbers", ".docx", ".pdf"):
        raise InputError(f"{path}: annovec does not read {ending} files. Save the table as .csv or .xlsx.")
    if ending == ".xlsx":
        rows, separator = _read_sheet(path, sheet, known), ""
    else:
        rows = _read_separated(path, encoding, separator := _separator(path, encoding, known, separators))
    if not rows:
        raise InputError(f"{path} is empty.")
    return rows, separator


def place(source: object, table: pd.DataFrame | pd.Series, row: int) -> str:
    """Where the row at position `row` came from, for a message: "news.csv, line 12"."""
    unit = table.index.name if table.index.name in ("line", "file", "document") else "row"
    return f"{source}, {unit} {table.index[row]}"


def simple_name(name: object) -> str:
    """A column name without case, spaces or punctuation, so that `Full Text` matches `full_text`."""
    return re.sub(r"[\W_]+", "", str(name).lower())


def _named(table: pd.DataFrame, names: Iterable[object], path: PathLike) -> pd.DataFrame:
    lowered = [str(name).strip().lower() for name in names]
    if repeated := [name for name, count in Counter(lowered).items() if count > 1]:
        raise InputError(f"{path} has two columns named {repeated[0][:60]!r}. Give each column a name in a header row.")
    return table.set_axis(lowered, axis="columns")


def _width(cells: list[str]) -> int:
    return next((at for at in range(len(cells), 0, -1) if cells[at - 1].strip()), 0)


def _known_cells(cells: list[str], known: Collection[str]) -> int:
    return len({simple_name(cell) for cell in cells if len(cell) < 100} & {simple_name(name) for name in known})


def _header(rows: list[Row], known: Collection[str]) -> int:
    """The index of the header: the first row of the usual width, unless a nearby row has more `known` names."""
    widths = [_width(cells) for _, cells in rows]
    usual = max(Counter(widths).items(), key=lambda item: (item[1], item[0]))[0]
    full = next(at for at, width in enumerate(widths) if width >= usual)
    below = [at for at in range(full + 1, min(len(rows), 10)) if at == full + 1 or rows[at][0] > rows[at - 1][0] + 1]
    scores = {at: _known_cells(rows[at][1], known) for at in [full, *range(full)]}
    scores |= {at: score for at in below if (score := _known_cells(rows[at][1], known)) > 1}
    return max(scores, key=scores.__getitem__)


def _split(lines: Iterable[str], separator: str, **dialect: Any) -> Iterator[Row]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_CELL))
    reader, start = csv.reader(lines, delimiter=separator[0], skipinitialspace=separator[-1] == " ", **dialect), 1
    try:
        for cells in reader:
            if _width(cells):
                yield start, cells
            start = reader.line_num + 1
    except csv.Error as error:
        if "limit" in str(error):
            raise csv.Error(f"line {start}: a cell {TOO_LONG}") from None
        raise csv.Error(
            f'line {start}: a cell that opens with a double quote does not end with one. Inside it, write " as "".'
        ) from None


def _separator(path: PathLike, encoding: str, known: Collection[str], separators: str) -> str:
    """Guess the separator: the one that finds most `known` names in the header, then gives the most even rows."""
    with open_text(path, encoding) as stream:
        sample = stream.read(_SAMPLE_CHARACTERS)
    if "\0" in sample[:4]:
        raise not_text(path, encoding, '"utf-16-le"')

    merits = {}
    for separator in separators:
        rows = list(islice(_split(io.StringIO(sample), separator), _SAMPLE_ROWS)) or [(1, [""])]
        rows = rows[_header(rows, known) :]
        header = rows[0][1]
        alike = sum(_width(cells) <= len(header) <= len(cells) for _, cells in rows) / len(rows)
        spaced = len(header) > 1 and all(cell.startswith(" ") for cell in header[1:])
        merits[separator + " " * spaced] = _known_cells(header, known), len(header) > 1, alike, len(header)
    return max(merits, key=merits.__getitem__)


def _read_separated(path: PathLike, encoding: str, separator: str) -> list[Row]:
    def plain() -> list[Row]:
        """Read tab-separated rows without quoting, as many programs write them. Return [] if their widths differ."""
        rows = list(_split(read_lines(path, encoding), separator, quoting=csv.QUOTE_NONE)) if separator == "\t" else []
        return rows if len({len(cells) for _, cells in rows}) == 1 and len(rows[0][1]) > 1 else []

    try:
        rows = list(_split(read_lines(path, encoding), separator, strict=True))
    except csv.Error as error:
        if rows := plain():
            return rows
        raise InputError(f"{path}, {error}") from None
    swallowed = any("\n" in cell and "\t" in cell for _, cells in rows for cell in cells)
    return (swallowed and plain()) or rows


def _read_json_lines(path: PathLike, encoding: str) -> pd.DataFrame:
    records = {}
    for number, line in enumerate(read_lines(path, encoding), 1):
        if not line.strip():
            continue
        try:
            record = json.loads(line)
            if re.search(r"\\u[dD][89a-fA-F]", line):
                record = json.loads(whole_characters(json.dumps(record, ensure_ascii=False)))
        except (ValueError, RecursionError) as error:
            record = getattr(error, "msg", error)
        if not isinstance(record, dict):
            cause = f" ({record})" if isinstance(record, str) and line.lstrip().startswith("{") else ""
            raise InputError(f"{path}, line {number} is not a JSON object{cause}. Write one on each line.")
        records[number] = {name.strip().lower(): value for name, value in record.items()}
        if len(records[number]) < len(record):
            raise InputError(f"{path}, line {number} has two fields whose names differ only in case. Rename one.")
    if not records:
        raise InputError(f"{path} is empty.")
    names = dict.fromkeys(name for record in records.values() for name in record)
    columns = {name: [record.get(name) for record in records.values()] for name in names}
    return pd.DataFrame(columns, pd.Index(list(records), name="line"), dtype=object)


def _read_parquet(path: PathLike) -> pd.DataFrame:
    with open_bytes(path) as stream:
        try:
            table = pq.read_table(stream).to_pandas(integer_object_nulls=True)
        except pa.ArrowException as error:
            raise InputError(f"{path} is damaged, or is not a Parquet file ({error}).") from None
    table = table.reset_index(drop=not any(table.index.names))
    return _named(table, table.columns, path).set_axis(pd.RangeIndex(1, len(table) + 1, name="row"))


def _read_sheet(path: PathLike, sheet: str | int | None, known: Collection[str]) -> list[Row]:
    """Read the sheet asked for, or else the only non-empty one, or the only one with a `known` name near its top."""
    sheets = read_sheets(path, sheet)
    read = {name: one for name, one in sheets.items() if one is not None}
    filled = {name: rows for name in read if (rows := [row for row in enumerate(read[name].rows, 1) if _width(row[1])])}
    likely = [name for name in filled if any(_known_cells(cells, known) for _, cells in filled[name][:10])] or [*filled]
    if len(likely) > 1 or not read:
        raise OptionError(
            f"{path} has the sheets {', '.join(map(repr, sheets))}. Save the one that you mean alone.",
            "Or name it with sheet=.",
        )
    for name in likely or read:
        check_formulas(path, name, read[name])
    return filled[likely[0]] if likely else []
