"""Our scores beside the papers'."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from html import escape
from typing import Any

import pandas as pd

from annovec.io.files import PROJECT
from annovec.report import glossary, markup
from annovec.report.output import show_html


def reported(name: str) -> pd.DataFrame:
    """A table of one of the papers, as printed."""
    return pd.read_csv(PROJECT / "data" / "reported" / f"{name}.csv")


def stacked(parts: Mapping[Any, pd.DataFrame], name: str) -> pd.DataFrame:
    """Several tables as one, with each one's key in a first column `name`."""
    return pd.concat(parts, names=[name]).reset_index(level=0).reset_index(drop=True)


def over_seeds(runs: pd.DataFrame, keys: Sequence[str], score: str) -> pd.DataFrame:
    """The mean of every number over seeds, and `sd`, the standard deviation of `score`."""
    groups = runs.drop(columns="seed").groupby(list(keys), sort=False)
    table = groups.mean()
    table.insert(list(table).index(score) + 1, "sd", groups[score].std())
    return table.reset_index()


def with_average(runs: pd.DataFrame, keys: Sequence[str], sets: Collection[str] | None = None) -> pd.DataFrame:
    """Add, for each seed, the mean over these data sets, or over all, as the set "average". Counts are added up."""
    chosen = runs if sets is None else runs[runs["dataset"].isin(sets)]
    groups = chosen.drop(columns="dataset").groupby([*keys, "seed"], sort=False)
    average = groups.mean().assign(**{name: groups[name].sum() for name in ("found", "shared_found", "total")})
    return pd.concat([runs, average.reset_index().assign(dataset="average")], ignore_index=True)


def beside(ours: pd.DataFrame, paper: pd.DataFrame, score: str) -> pd.DataFrame:
    """Add the column `paper`, matching on the columns of text that both tables have."""
    keys = [name for name in paper if name in ours and not pd.api.types.is_numeric_dtype(paper[name])]
    return ours.merge(paper[[*keys, score]].rename(columns={score: "paper"}), how="left", on=keys)


def show_scores(
    table: pd.DataFrame,
    rows: str | Sequence[str],
    columns: str,
    score: str,
    caption: str = "",
    *,
    anchor: str = "",
    digits: int = 3,
) -> None:
    """A grid like the paper's. A cell has our score and its spread, then the paper's, chance and the coverage."""
    rows, heads, lines = [rows] if isinstance(rows, str) else list(rows), list(dict.fromkeys(table[columns])), []
    for names, group in table.groupby(rows, sort=False):
        cells = {cell[columns]: _cell(cell, score, digits, group[score].max()) for cell in group.to_dict("records")}
        lines.append([escape(glossary.renamed(str(name))) for name in names] + [cells.get(head, "") for head in heads])
    show_html(markup.table([*rows, *heads], lines, caption, table.attrs.get("csv"), anchor, len(rows), "scores"))


def _cell(cell: dict, score: str, digits: int, best: float) -> str:
    def has(name: str) -> bool:
        return pd.notna(cell.get(name))

    value = f"{cell[score]:z.{digits}f}" if has(score) else "not scorable"
    head = f"<b>{value}</b>" if value == f"{best:z.{digits}f}" else value
    head += f" <small>±{cell['sd']:z.{digits}f}</small>" if has("sd") else ""
    notes = [f"{name} {cell[name]:z.{digits}f}" for name in ("paper", "chance") if has(name)]
    notes += [f"{cell['found']:,.0f}/{cell['total']:,.0f}"] if has("found") else []
    return head + "".join(f'<br><small style="color:#68707a">{note}</small>' for note in notes)


def ranking(table: pd.DataFrame, score: str, name: str = "model") -> str:
    """Such as "VRS (0.512), rW2V (0.498)", best first."""
    ordered = table.dropna(subset=score).sort_values(score, ascending=False)
    return ", ".join(f"{row[name]} ({row[score]:z.3f})" for row in ordered.to_dict("records")) or "none"


def markdown(table: pd.DataFrame) -> str:
    def line(cells: Iterable[Any]) -> str:
        texts = (f"{cell:z.3f}" if isinstance(cell, float) else escape(str(cell), False) for cell in cells)
        return "| " + " | ".join(text.replace("|", "\\|") for text in texts) + " |\n"

    return (
        line(map(glossary.heading, table.columns))
        + line(["---"] * table.shape[1])
        + "".join(map(line, table.to_numpy().tolist()))
    )
