"""The cells of an xlsx file, as text."""

import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any, NamedTuple

from annovec.io.files import PathLike
from annovec.io.streams import open_bytes
from annovec.runtime.errors import InputError

_ESCAPED = re.compile(r"_x(00[01][0-9A-F]|005F)_", re.IGNORECASE)
"""How xlsx stores a control character. openpyxl leaves it so."""


class Sheet(NamedTuple):
    rows: list[list[str]]
    """From row 1 on. Those that hold anything are of one length."""
    valueless: set[str]
    """The cells, such as B2, that are stored without a value: they have only a style, or only a formula."""


def read_sheets(path: PathLike, sheet: str | int | None) -> dict[str, Sheet | None]:
    """Each visible sheet by its name. If `sheet` picks one, the others are None."""
    with _book(path, values=True) as book:
        pages = [page for page in book.worksheets if page.sheet_state == "visible"]
        return {page.title: _sheet(page) if sheet in (None, at, page.title) else None for at, page in enumerate(pages)}


def check_formulas(path: PathLike, name: str, sheet: Sheet) -> None:
    """Refuse a formula that was never calculated, as a script writes it. It would pass for an empty cell."""
    if not sheet.valueless:
        return
    with _book(path, values=False) as book:
        formulas = [cell.coordinate for row in _rows(book[name]) for cell in row if cell.data_type == "f"]
    if place := next((place for place in formulas if place in sheet.valueless), None):
        raise InputError(
            f"{path}, cell {place} has a formula without a stored value."
            " Open the file in Excel or LibreOffice, and save it again."
        )


@contextmanager
def _book(path: PathLike, values: bool) -> Iterator[Any]:
    import openpyxl

    with open_bytes(path) as stream, warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="openpyxl")  # It warns of styles and other parts that are not read.
        try:
            with closing(openpyxl.load_workbook(stream, read_only=True, data_only=values, keep_links=False)) as book:
                yield book
        except (zipfile.BadZipFile, KeyError, ValueError, SyntaxError) as error:
            raise InputError(f"{path} is damaged, has a password, or is not an xlsx file ({error}).") from None


def _rows(page: Any) -> Iterator[tuple[Any, ...]]:
    page.reset_dimensions()  # Some programs state a wrong size.
    return page.rows


def _sheet(page: Any) -> Sheet:
    rows, valueless = [], set()
    for cells in _rows(page):
        rows.append(texts := [_text(cell) for cell in cells])
        while texts and not texts[-1]:
            texts.pop()
        # A formula whose value is empty text has the type "str".
        empty = (cell for cell in cells if cell.value is None and cell.data_type == "n")
        valueless |= {cell.coordinate for cell in empty if hasattr(cell, "coordinate")}
    width = max(map(len, rows), default=0)
    return Sheet([row + [""] * (width - len(row)) if row else row for row in rows], valueless)


def _text(cell: Any) -> str:
    if (value := cell.value) is None or cell.data_type == "e":
        return ""
    if isinstance(value, str):
        return re.sub(r"\r\n?", "\n", _ESCAPED.sub(lambda found: chr(int(found[1], 16)), value))
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)
