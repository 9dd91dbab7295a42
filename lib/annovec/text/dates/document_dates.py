"""The dates of documents, in the spellings that exports and spreadsheets use."""

import re
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime, timedelta

import pandas as pd
from dateutil import parser

from annovec.io.table_files import place
from annovec.runtime.errors import InputError

_UNIT = "datetime64[us]"
_ABSENT = {"", "-", "?", "na", "n/a", "#n/a", "nan", "nat", "none", "null", "unknown", "undated", "0000-00-00"}
_SWAPPABLE = re.compile(r"(?<![\d:./-])(\d\d?)([./ -]) ?(\d\d?)\2 ?(?:\d{4}|\d\d)(?![\d:])")
_NUMBER = re.compile(r"-?(\d{1,19})(?:[.,]\d+)?")
_EXCEL_DAY_0, _UNIX_DAY_0 = datetime(1899, 12, 30), datetime(1970, 1, 1)


class _PastYears(parser.parserinfo):
    def convertyear(self, year: int, century_specified: bool = False) -> int:
        """No document comes from the future, so 68 is 1968."""
        now = datetime.now().year
        return year if century_specified or year > 99 else now - (now - year) % 100


_PARSER = parser.parser(_PastYears())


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
    dates = _unix_times([cell for cell in spellings if _NUMBER.fullmatch(cell)], where)
    for cell in (cell for cell in spellings if cell not in dates):
        if cell in pairs and pairs[cell][dayfirst] > 12:
            raise InputError(f"{where(cell)} has no valid month with dayfirst={dayfirst}. Correct one or the other.")
        try:
            dates[cell] = _parse(cell, dayfirst and cell in pairs)
        except (ValueError, ArithmeticError):
            raise InputError(
                f"{where(cell)} cannot be read. Write it like 2016-11-08, name another column with date=,"
                " or go without dates with date=False."
            ) from None
    return pd.Series([dates.get(cell) for cell in cells], column.index, _UNIT)


def _unix_times(cells: list[str], where: Callable[[str], str]) -> dict[str, datetime]:
    """The dates of a column's numbers, if they are Unix times. The unit is the longest that puts none in the future."""
    amounts = {cell: float(cell.replace(",", ".")) for cell in cells}
    latest = datetime.now() + timedelta(days=366)
    rivals = {}
    for cell in cells:
        with suppress(ValueError, ArithmeticError):
            rivals[cell] = _parse(cell, False)
    if not (largest := max((abs(amounts[cell]) for cell in cells if cell not in rivals), default=0)) >= 1e8:
        return {}
    most = (latest - _UNIX_DAY_0).total_seconds()
    fitting = (unit for unit in (1, 1e3, 1e6, 1e9) if largest / unit < 1e10 and max(amounts.values()) / unit < most)
    if not (unit := next(fitting, None)):
        return {}
    dates = {cell: _UNIX_DAY_0 + timedelta(seconds=amount / unit) for cell, amount in amounts.items()}
    seconds = (cell for cell in cells if unit > 1 and cell not in rivals and 1e8 <= amounts[cell] < most)
    rivals |= {cell: _UNIX_DAY_0 + timedelta(seconds=amounts[cell]) for cell in seconds}
    certain = sorted(date for cell, date in dates.items() if cell not in rivals) or sorted(dates.values())
    middle = certain[len(certain) // 2]
    for cell, rival in rivals.items():
        if abs(rival - middle) < abs(dates[cell] - middle):
            raise InputError(
                f"{where(cell)} is {dates[cell].date()} in the unit of the column's other numbers, but may mean"
                f" {rival.date()}. Give all in one unit, or write it like 2016-11-08."
            )
    return dates


def _parse(cell: str, dayfirst: bool) -> datetime:
    if number := _NUMBER.fullmatch(cell):
        digits, amount = len(number[1]), float(cell.replace(",", "."))
        if digits == 5 and amount > 0:
            return _EXCEL_DAY_0 + timedelta(seconds=round(amount * 86_400))
        compact = digits in (4, 8, 14) or (digits == 12 and cell.startswith(("19", "20")))
        if not compact or amount < 0 or not amount.is_integer():
            raise ValueError(cell)
        cell = number[1]
    try:
        return datetime.fromisoformat(cell).replace(tzinfo=None)
    except ValueError:
        date = _PARSER.parse(cell, default=datetime(4, 1, 1), dayfirst=dayfirst, ignoretz=True)
    year_first = re.match(r"\d{4}[./-]?(\d\d?)", cell)
    if date.year < 1000 or (year_first and int(year_first[1]) != date.month):
        raise ValueError(cell)
    return date
