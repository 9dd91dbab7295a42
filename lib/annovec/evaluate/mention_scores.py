"""Score mentions against gold ones. Both are tables of document, start, end, text and id."""

from dataclasses import dataclass

import pandas as pd


@dataclass(frozen=True)
class Score:
    precision: float
    recall: float
    total: int
    """The number of gold mentions."""

    @property
    def f1(self) -> float:
        both = self.precision + self.recall
        return 2 * self.precision * self.recall / both if both else 0.0


def counted(mentions: pd.DataFrame, documents: pd.DataFrame) -> pd.DataFrame:
    """The capitalised mentions inside each document's evaluation span, which runs from `first` to `last`."""
    spans = documents.set_index("id").loc[mentions["document"]]
    inside = (mentions["start"] >= spans["first"].to_numpy()) & (mentions["end"] <= spans["last"].to_numpy())
    return mentions[inside & mentions["text"].map(lambda text: text[:1].isupper()).astype(bool)]


def linking(found: pd.DataFrame, gold: pd.DataFrame, documents: pd.DataFrame) -> Score:
    """`matching`, where only the `counted` mentions are judged or required."""
    required = gold["required"] & gold.index.isin(counted(gold, documents).index)
    return matching(counted(found, documents), gold.assign(required=required))


def overlaps(found: pd.DataFrame, gold: pd.DataFrame) -> pd.DataFrame:
    """Each pair that shares a character, with the two index labels as `row` and `row_gold`."""
    tables = (table.reset_index(names="row") for table in (found, gold))
    pairs = pd.merge(*tables, on="document", suffixes=("", "_gold"))
    shared = pairs[["end", "end_gold"]].min(axis=1) - pairs[["start", "start_gold"]].max(axis=1)
    return pairs.assign(shared=shared)[shared > 0]


def matching(found: pd.DataFrame, gold: pd.DataFrame) -> Score:
    """A mention is right if it overlaps a gold mention with its id. Recall is over the `required` gold mentions."""
    pairs = overlaps(found, gold)
    right = pairs[pairs["id"] == pairs["id_gold"]]
    total = int(gold["required"].sum())
    recalled = right.loc[right["required"], "row_gold"].nunique()
    return Score(right["row"].nunique() / max(len(found), 1), recalled / max(total, 1), total)


def b_cubed(clusters: pd.Series, truth: pd.Series) -> Score:
    """B-cubed (Bagga and Baldwin 1998): for each mention, how far its cluster and its gold entity agree."""
    table = pd.DataFrame({"cluster": clusters, "truth": truth})
    both = table.groupby(["cluster", "truth"])["truth"].transform("size")
    precision, recall = ((both / table.groupby(by)[by].transform("size")).mean() for by in ("cluster", "truth"))
    return Score(float(precision), float(recall), len(table))


def assigned(found: pd.DataFrame, gold: pd.DataFrame, column: str) -> pd.Series:
    """For each gold mention, `column` of the found mention that overlaps it most. A missed one is alone."""
    pairs = overlaps(found.assign(value=found[column]), gold).sort_values("shared", ascending=False, kind="stable")
    values = pairs.drop_duplicates("row_gold").set_index("row_gold")["value"].reindex(gold.index).astype(object)
    return values.fillna(gold.index.to_series().map("missed {}".format))
