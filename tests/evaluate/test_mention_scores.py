import pandas as pd
import pytest

from annovec.evaluate.mention_scores import assigned, b_cubed, linking

COLUMNS = ["document", "start", "end", "text", "id"]
DOCUMENTS = pd.DataFrame({"id": ["a", "b"], "first": [0, 0], "last": [50, 50]})
GOLD = pd.DataFrame(
    [
        ("a", 0, 10, "Bank of X", "Q1", True),
        ("a", 8, 10, "X", "Q2", False),
        ("a", 20, 25, "Paris", "Q3", True),
        ("a", 30, 35, "chess", "Q4", True),
        ("b", 0, 5, "Paris", "Q3", True),
        ("b", 10, 15, "Rome", "Q5", True),
    ],
    columns=[*COLUMNS, "required"],
)
FOUND = pd.DataFrame(
    [
        ("a", 8, 10, "X", "Q2"),  # nested: right, but recalls nothing
        ("a", 22, 28, "Ris", "Q3"),  # overlaps: right
        ("a", 30, 35, "chess", "Q9"),  # not capitalised: not counted
        ("a", 60, 65, "Oslo", "Q9"),  # outside the span: not counted
        ("b", 5, 10, "Near", "Q3"),  # touches, but does not overlap
        ("b", 10, 15, "Rome", "Q9"),  # the wrong id
        ("b", 20, 25, "Paris", "Q3"),  # the right place in the other document
    ],
    columns=COLUMNS,
)


def test_linking_counts_what_it_should():
    score = linking(FOUND, GOLD, DOCUMENTS)
    assert (score.precision, score.recall, score.total) == (2 / 5, 1 / 4, 4)
    assert score.f1 == pytest.approx(4 / 13)
    assert linking(FOUND[:0], GOLD, DOCUMENTS).f1 == 0


def test_b_cubed_of_two_entities_run_together():
    score = b_cubed(pd.Series(list("xxxxxyyxxxxx")), pd.Series(list("aaaaabbccccc")))
    assert (score.precision, score.recall) == pytest.approx((7 / 12, 1))


def test_missed_mentions_are_clusters_of_one():
    assert list(assigned(FOUND[1:2], GOLD, "id")) == ["missed 0", "missed 1", "Q3", "missed 3", "missed 4", "missed 5"]
