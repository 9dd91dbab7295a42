"""The dates of documents, in the spellings that exports and spreadsheets use."""

import re
from datetime import datetime, timedelta

import pandas as pd
from dateutil import parser

from annovec.io.table_files import place
from annovec.runtime.errors import InputError

_UNIT = "datetime64[us]"
_ABSENT = {"", "-", "?", "na", "n/a", "#n/a", "nan", "nat", "none", "null", "unknown", "undated", "0000-00-00"}
_SWAPPABLE = re.compile(r"(?<![\d:./-])(\d\d?)([./ -]) ?(\d\d?)\2 ?(?:\d{4}|\d\d)(?![\d:])")
_NUMBER = re.compile(r"(\d+)(?:[.,](\d+))?")
_EXCEL_DAY_0, _UNIX_DAY_0 = datetime(1899, 12, 30), datetime(1970, 1, 1)


def read_dates(column: pd.Series, source: object, dayfirst: bool | None) -> pd.Series:
    """Parse a column of dates. Time zones are dropped, not converted, since "today" in a text is the local day."""
    if pd.api.types.is_datetime64_any_dtype(column):
        return column.dt.tz_localize(None).astype(_UNIT)
    cells = [" ".join(str(cell).split()) for cell in column.astype(object).where(column.notna(), "")]
    spellings = [cell for cell in dict.fromkeys(cells) if cell.lower() not in _ABSENT]

    def where(cell: str) -> str:
        return f"{place(source, column, cells.index(cell))}: the date {cell[:60]!r}"

    pairs = {cell: (int(found[1]), int(found[3])) for cell in spellings if (found := _SWAPPABLE.search(cell))}
    if dayfirst is None:
        orders = {first > 12 for first, second in pairs.values() if max(first, second) > 12}
        doubtful = [cell for cell, (first, second) in pairs.items() if first != second]
        if doubtful and len(orders) != 1:
            cause = "the column mixes both orders" if orders else "no other date tells"
            raise InputError(
                f"{where(doubtful[0])} may have the day or the month first, and {cause}."
                " Set dayfirst=True or dayfirst=False."
            )
        dayfirst = True in orders
    dates = {}
    for cell in spellings:
        if cell in pairs and pairs[cell][dayfirst] > 12:
            raise InputError(f"{where(cell)} has no valid month with dayfirst={dayfirst}. Correct one or the other.")
        try:
            dates[cell] = _parse(cell, dayfirst and cell in pairs)
        except (ValueError, OverflowError):
            raise InputError(
                f"{where(cell)} cannot be read. Write it like 2016-11-08, name another column with date=,"
                " or go without dates with date=False."
            ) from None
    return pd.Series([dates.get(cell) for cell in cells], column.index, _UNIT)


def _parse(cell: str, dayfirst: bool) -> datetime:
    if number := _NUMBER.fullmatch(cell):
        digits, amount = len(number[1]), float(cell.replace(",", "."))
        if digits == 5:
            return _EXCEL_DAY_0 + timedelta(seconds=round(amount * 86_400))
        if digits in (9, 10, 12, 13) and not (digits == 12 and cell.startswith(("19", "20"))):
            return _UNIX_DAY_0 + timedelta(seconds=amount if digits < 12 else amount / 1000)
        if digits not in (4, 8, 12, 14) or not amount.is_integer():
            raise ValueError(cell)
        cell = number[1]
    try:
        return datetime.fromisoformat(cell).replace(tzinfo=None)
    except ValueError:
        date = parser.parse(cell, default=datetime(4, 1, 1), dayfirst=dayfirst, ignoretz=True)
    year_first = re.match(r"\d{4}[./-]?(\d\d?)", cell)
    if date.year < 1000 or (year_first and int(year_first[1]) != date.month):
        raise ValueError(cell)
    return date
