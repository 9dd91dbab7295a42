"""A column of numbers, as people and spreadsheets write them."""

import math
import re

import pandas as pd

_FORMS = {
    point: re.compile(rf"(?:\d*|[1-9]\d{{0,2}}(?:[{group} '’]\d{{3}})+)(?:[{point}]\d*)?(?:[eE][-+]?\d+)?")
    for point, group in (".,", ",.")
}


def read_numbers(cells: pd.Series, separator: str) -> tuple[pd.Series, pd.Series]:
    """Each cell's number, or NaN, and whether it is in doubt. `separator` is that of the file, if it has one.

    `1.200` and `1,200` have two readings. The other cells settle the decimal mark. If none does, it is a point, except
    between semicolons, tabs or bars, which are used with both marks.
    """
    readings = {cell: {point: _number(cell, point) for point in _FORMS} for cell in cells.unique()}
    possible = ([point for point in one if not math.isnan(one[point])] for one in readings.values())
    shown = {points[0] for points in possible if len(points) == 1}
    settled = len(shown) == 1 or (not shown and separator in ("", ","))
    settled |= separator != ";" and set(readings) == {"1.000"}  # A program wrote three decimals.
    first, second = ",." if shown == {","} else ".,"
    values = {cell: one[second] if math.isnan(one[first]) else one[first] for cell, one in readings.items()}
    doubts = {cell: not settled and abs(one["."] - one[","]) > 0 for cell, one in readings.items()}
    return cells.map(values).astype(float), cells.map(doubts).astype(bool)


def _number(cell: str, point: str) -> float:
    digits = cell.removesuffix("%").removeprefix("+").strip()
    if not _FORMS[point].fullmatch(digits) or not re.match(r"[.,]?\d", digits):
        return math.nan
    return float(re.sub(rf"[^\d{point}eE+-]", "", digits).replace(",", ".")) / (100 if cell.endswith("%") else 1)
