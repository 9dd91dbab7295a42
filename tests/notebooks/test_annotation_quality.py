"""The starter table and the benchmarks of annotation."""

import os

import pytest
from reports import assert_released_files, run, table

from annovec.datasets import gold
from annovec.evaluate.mention_scores import linking
from annovec.pipeline import Study
from annovec.text.annotate import annotate

pytestmark = pytest.mark.skipif(not os.environ.get("ANNOVEC_MIRROR"), reason="ANNOVEC_MIRROR is not set")


def test_the_scorer_gives_ambiverse_its_known_score():
    benchmark = gold.linking("news-fair")
    score = linking(gold.ambiverse(), benchmark.mentions, benchmark.documents)
    assert score.total == 616
    assert score.f1 == pytest.approx(0.634, abs=0.003)


def test_the_starter_table_knows_the_usual_names(tmp_path):
    texts = ["Obama left the U.S. for Britain.", "The US is America.", "Voters in Georgia and Ohio agree."]
    keys = list(annotate(texts, tmp_path, "wikidata", workers=1).mentions()["key"])
    assert keys == ["person/Q76", *(f"location/Q{number}" for number in (30, 145, 30, 30, 1428, 1397))]


def test_another_countrys_congress_is_not_the_american_one(tmp_path):
    texts = [
        "Congress passed the bill in Washington, and Republicans praised India.",
        "India's Congress party lost the vote, as the United States had expected.",
        "Rahul Gandhi spoke in Mumbai. He said that Congress would win.",
    ]
    mentions = annotate(texts, tmp_path, "wikidata", workers=1).mentions().query("text == 'Congress'")
    assert [key == "organization/Q11268" for key in mentions["key"]] == [True, False, False]


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    return run(tmp_path_factory.mktemp("report"), "annotation-quality")


def test_the_annotation_notebook_shows_no_loss_of_quality(report):
    assert_released_files(report, "annotation-quality")
    links, merging, dates = (
        table(report, f"annotation_{name}", index_col=[0, 1]) for name in ("linking", "merging", "dates")
    )
    assert links["precision"]["news-fair", "annovec"] >= 0.7
    assert links["F1"]["news-fair", "annovec"] >= 0.48
    for name in ("news-fair", "reuters-128"):
        assert merging["F1"][name, "our keys, with the table"] > merging["F1"][name, "exact string of our mentions"]
    assert (dates["F1"] >= 0.8).all()


def test_errors_account_for_every_missed_name(report):
    ours, ceiling = table(report, "annotation_linking", index_col=0).loc["reuters-128"].to_dict("records")
    errors = table(report, "annotation_linking_errors", index_col=0)["mentions"].drop("linked where the gold has no id")
    assert 0 < ours["recall"] <= ceiling["recall"]
    assert errors.sum() == round(ours["gold mentions"] * (1 - ours["recall"]))


def test_dates_of_the_development_articles(report):
    date_errors, truth, unlinked = Study({"profile": "quick"}).take(
        "annotation-quality", "date_errors", "truth", "unlinked"
    )
    benchmark = truth["aquaint"].value
    assert benchmark.mentions.iloc[0][["text", "id"]].tolist() == ["Friday", "1998-08-07"]
    assert 0 < date_errors(benchmark, unlinked["aquaint"].value)["mentions"].sum() < len(benchmark.mentions) / 2
