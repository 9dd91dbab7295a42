"""Test sets in files or DataFrames: word pairs, analogy questions and categories."""

import math
import unicodedata
from dataclasses import dataclass
from typing import TypeAlias

import pandas as pd

from annovec.io.files import PathLike
from annovec.io.streams import format_of
from annovec.io.table_files import Row, read_rows, read_table, simple_name
from annovec.runtime.errors import InputError, without_options

Source: TypeAlias = PathLike | pd.DataFrame

_PAIRS = {
    "word1": "word1 w1 term1 entity1 item1 first left a",
    "word2": "word2 w2 term2 entity2 item2 second right b",
    "score": "score human humanmean humanscore similarity sim relatedness rating gold simlex999 mean",
}
_QUESTIONS = {
    "a": "a set1word1 word1",
    "b": "b set1word2 word2",
    "x": "x c set2word1 word3",
    "y": "y d set2word2 word4 target answer",
    "section": "section type category relation pos",
}
_CATEGORIES = {
    "label": "label word name entity term item",
    "category": "category class group cluster",
    "id": "wikiid wikidataid qid id",
    "kind": "kind",
}


def read_pairs(source: Source) -> pd.DataFrame:
    """word1, word2 and score. Without a header, the score is the last of three cells, or else the first."""
    grid = _grid(source, _PAIRS, 3)
    columns = grid.take_header(_PAIRS, needs=1)
    if len(columns) < 3:
        grid.check_width(3, "two words and a score")
        first, last = (sum(math.isfinite(_score(cells[at])) for _, cells in grid.rows) for at in (0, 2))
        at = columns.get("score", 0 if first > last else 2)
        columns = dict(zip(_PAIRS, [*(other for other in range(3) if other != at), at], strict=True))
    pairs = grid.frame(columns, list(_PAIRS))
    scores = [_score(cell) for cell in pairs["score"]]
    for (line, _), cell, score in zip(grid.rows, pairs["score"], scores, strict=True):
        if not math.isfinite(score):
            raise grid.error(line, f"the score {cell[:40]!r} is not a number. The columns are word1, word2 and score.")
    return pairs.assign(score=scores)


def read_questions(source: Source) -> pd.DataFrame:
    """`a` is to `b` as `x` is to `y`, and the section, from a column or from word2vec's `: section` lines."""
    grid = _grid(source, _QUESTIONS, 4)
    if any(cells[0].startswith(":") for _, cells in grid.rows[:1]):
        section, rows = "", []
        for line, cells in grid.rows:
            if cells[0].startswith(":") and sum(map(bool, cells)) != 4:
                section = " ".join(cells)[1:].strip()
            else:
                rows.append((line, cells, section))
        grid.rows = [(line, cells) for line, cells, _ in rows]
        grid.check_width(4, "four words")
        return grid.frame(dict(zip("abxy", range(4), strict=True)), list("abxy")).assign(section=[s for *_, s in rows])
    columns = grid.take_header(_QUESTIONS, needs=4)
    if not columns:
        width = 5 if grid.rows and len(grid.rows[0][1]) == 5 else 4
        grid.check_width(width, "four words, and a section on every line or on none")
        columns = dict(zip(_QUESTIONS, range(width), strict=False))
    questions = grid.frame(columns, list("abxy"))
    return questions if "section" in columns else questions.assign(section="")


def read_categories(source: Source) -> pd.DataFrame:
    """label and category, and `id` and `kind` where the source has them. Only a header tells the first two apart."""
    grid = _grid(source, _CATEGORIES, 2)
    members = grid.frame(grid.take_header(_CATEGORIES, needs=2), ["label", "category"])
    spellings: dict[str, str] = {}
    return members.assign(category=[spellings.setdefault(name.casefold(), name) for name in members["category"]])


@dataclass
class _Grid:
    origin: str
    unit: str
    rows: list[Row]
    named: bool = False
    """Whether the first row is a header for certain."""

    def error(self, line: int, fault: str) -> InputError:
        return InputError(f"{self.origin}, {self.unit} {line}: {fault}")

    def take_header(self, usual: dict[str, str], needs: int) -> dict[str, int]:
        """Drop the header and any title above it, and return the places of the columns that it names."""
        for at, (_, cells) in enumerate(self.rows[: 1 if self.named else 10]):
            if not self.named and any(math.isfinite(_score(cell)) for cell in cells) and len(cells) > 2:
                break
            names = [simple_name(cell) for cell in cells]
            found = {role: [names.index(name) for name in usual[role].split() if name in names] for role in usual}
            columns = {role: places[0] for role, places in found.items() if places}
            titles = all(sum(map(bool, above)) < len(cells) for _, above in self.rows[:at])
            if len(columns) >= needs and titles and (len(cells) > 2 or len(columns) > 1):
                self.rows = [row for row in self.rows[at + 1 :] if row[1] != cells]
                for line, row in self.rows:
                    if len(row) > len(cells):
                        raise self.error(line, f"there are {len(row)} cells, but the header has {len(cells)}.")
                return columns
        self.rows = self.rows[self.named :]
        return {}

    def check_width(self, width: int, expected: str) -> None:
        for line, cells in self.rows:
            if len(cells) != width:
                raise self.error(line, f"expected {expected}, but found {cells!r:.100}. Correct it, or add a header.")

    def frame(self, columns: dict[str, int], required: list[str]) -> pd.DataFrame:
        if not set(required) <= set(columns):
            raise InputError(f"{self.origin} needs a header with the columns {', '.join(required)}.")
        if not self.rows:
            raise InputError(f"{self.origin} has no rows to score.")
        table = {role: ["".join(cells[at : at + 1]) for _, cells in self.rows] for role, at in columns.items()}
        for role in required:
            if "" in table[role]:
                line, cells = self.rows[table[role].index("")]
                raise self.error(line, f"{role} is missing from {cells!r:.100}. Fill it in, or remove the {self.unit}.")
        return pd.DataFrame(table)


@without_options()
def _grid(source: Source, usual: dict[str, str], width: int) -> _Grid:
    if isinstance(source, pd.DataFrame) or format_of(source) in (".parquet", ".jsonl", ".ndjson", ".json"):
        table = source if isinstance(source, pd.DataFrame) else read_table(source)
        cells = [["" if pd.isna(cell) is True else str(cell) for cell in row] for row in table.to_numpy(object)]
        rows = [(0, [str(name) for name in table.columns]), *zip(table.index, cells, strict=True)]
        unit = "line" if table.index.name == "line" else "row"
        return _Grid("the DataFrame" if table is source else str(source), unit, _tidy(rows), named=True)
    if format_of(source) == ".xlsx":
        return _Grid(str(source), "row", _tidy(read_rows(source, known=" ".join(usual.values()).split())))
    # There may be no header to go by, so the separator is the one that fills the most rows.
    readings, errors = [], []
    for separator in "\t;,| ":
        try:
            rows = _tidy(read_rows(source, separators=separator))
        except InputError as error:
            errors.append(error)
        else:
            readings.append([row for row in rows if not " ".join([*row[1], ""]).startswith("# ")])
    best = max(readings, key=lambda rows: sum(len(cells) >= width for _, cells in rows), default=[])
    if errors and not any(len(cells) >= width for _, cells in best):
        raise errors[0]
    return _Grid(str(source), "line", best)


def _tidy(rows: list[Row]) -> list[Row]:
    """Rows without spaces around cells, and without empty cells at the end."""
    tidy = [(line, [unicodedata.normalize("NFC", cell).strip() for cell in cells]) for line, cells in rows]
    for _, cells in tidy:
        while cells and not cells[-1]:
            cells.pop()
    return [row for row in tidy if row[1]]


def _score(cell: str) -> float:
    """NaN unless the cell is a number. Scores are small, so a comma is a decimal mark."""
    try:
        return float(cell.replace(",", ".").replace("−", "-"))
    except ValueError:
        return math.nan
