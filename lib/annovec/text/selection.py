"""Choosing documents by their columns: a condition on them, or the groups that one of them makes."""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from annovec.runtime.errors import InputError

PERIODS = {"year": "%Y", "month": "%Y-%m"}


def queried(documents: pd.DataFrame, query: str, variables: Mapping[str, Any]) -> Any:
    """What a pandas query gives. A CSV file's numbers are text, so they are converted unless the query quotes them."""
    numbers = {}
    for name, cells in documents.items():
        as_text = re.search(rf"{re.escape(str(name))}(\W*((not\s+)?in\W*|\.isin\W*)?['\"]|`?\.str\b)", query)
        if name != "id" and str(name) in query and not as_text and pd.api.types.is_string_dtype(cells):
            values = pd.to_numeric(cells, errors="coerce")
            if values.notna().any() and (values.notna() | (cells == "")).all():
                numbers[str(name)] = values
    try:
        return documents.assign(**numbers).eval(query, engine="python", local_dict=dict(variables))
    except Exception as error:  # A query is an expression, and can raise anything.
        raise InputError(f"Cannot apply {query!r}: {error}. The columns are: {', '.join(documents)}.") from None


def as_mask(condition: Any, size: int) -> np.ndarray:
    """True or False for each document. A Series is matched by its index, and a missing value counts as False."""
    if isinstance(condition, pd.Series) and condition.index.sort_values().equals(pd.RangeIndex(size)):
        condition = condition.sort_index()
    if np.shape(condition) != (size,) or pd.api.types.infer_dtype(condition) != "boolean":
        raise InputError(f"A condition must give True or False for each of the {size:,} documents.")
    return pd.array(condition, "boolean").to_numpy(bool, na_value=False)


def cell_values(cell: Any) -> tuple[str, ...]:
    """A cell's values: a list, or text split at `;` and `|`. An empty cell has none."""
    items = re.split(r"[;|]", cell) if isinstance(cell, str) else cell if pd.api.types.is_list_like(cell) else [cell]
    whole = (int(item) if isinstance(item, float) and item.is_integer() else item for item in items)
    return tuple(sorted({" ".join(str(item).split()) for item in whole if not pd.isna(item)} - {""}))


def groups_of(documents: pd.DataFrame, by: str) -> pd.Series:
    """The groups of each document, a row for each, indexed by its number. `by` is a column, "year" or "month"."""
    known = list(dict.fromkeys([*documents.columns.difference(["id", "text", "spans"], sort=False), *PERIODS]))
    spelling = {name.lower(): name for name in known} | {name: name for name in known}
    if not isinstance(by, str) or not (column := spelling.get(by) or spelling.get(by.lower())):
        raise InputError(f"There is no column {by!r} to group by. These documents have: {', '.join(known)}.")
    if column == "date" or column not in documents:
        cells = documents["date"].dt.strftime(PERIODS.get(column, "%Y-%m-%d"))
    else:
        cells = documents[column].astype(object).map(cell_values).explode()
    if not cells.count():
        raise InputError(f"No document has a value for {column!r}, so there is nothing to group by.")
    cells = cells.dropna().rename(column)
    usual = {value.casefold(): value for value in cells.value_counts().index[::-1]}  # "bbc" joins a commoner "BBC".
    cells = cells.map(lambda value: usual[value.casefold()])
    return cells[~pd.MultiIndex.from_arrays([cells.index, cells]).duplicated()]
